"""Writes the files of docs/equivalents.md ("write FOLDER"), and judges what Zarrjet made of each row ("compare FOLDER")."""
import json
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import xarray as xr
import zarr

os.chdir(sys.argv[2])


def lines(name):
    return Path(name).read_text().splitlines()


def run(code, names):
    """The value of an expression, or None for a statement."""
    try:
        return eval(code, names)
    except SyntaxError:
        return exec(code, names)


def write():
    time = xr.date_range("2019-12-01", "2021-02-01", freq="60h")
    lat, lon = np.arange(-75.0, 90, 15), np.arange(0.0, 360, 20)
    axes, shape = ("time", "lat", "lon"), (len(time), len(lat), len(lon))
    t2m, u10 = np.random.default_rng(1).normal(size=(2, *shape))
    every = xr.Dataset(
        {"t2m": (axes, 280 + 10 * t2m, {"units": "K"}), "u10": (axes, u10)},
        {"time": time, "lat": ("lat", lat, {"units": "degrees_north"}), "lon": ("lon", lon, {"units": "degrees_east"})})
    every.t2m.encoding = {"dtype": "i2", "scale_factor": 0.01, "add_offset": 280.0, "_FillValue": -32767}
    every.time.encoding = {"units": "hours since 2019-01-01", "dtype": "f8"}
    os.mkdir("parts")
    for name, part in ("in", np.s_[5:]), ("past", np.s_[:5]), ("parts/a", np.s_[:9]), ("parts/b", np.s_[9:]):
        every.isel(time=part).to_netcdf(name + ".nc", unlimited_dims="time")
    xr.load_dataset("past.nc").to_zarr("past.zarr")
    shutil.copytree("past.zarr", "python/past.zarr")


def describe(node):
    if isinstance(node, zarr.Group):
        return node.metadata.consolidated_metadata is None, {name: describe(member) for name, member in node.members()}
    return node.shape, node.dtype, dict(node.attrs), node.shards and (node.shards, node.chunks), node[...].tolist()


def compare_calls():
    rows, names, values = list(zip(lines("../zarr.txt"), lines("../java.txt"), strict=True)), {"zarr": zarr}, 0
    for code, java in rows:
        value = run(code, names)
        if java or isinstance(value, np.ndarray):
            assert java == str(np.ravel(value).tolist()).replace("'", ""), (code, value, java)
            values += 1
    assert values >= 9
    for name in "a.zarr", "b.zarr", "g.zarr":
        assert describe(zarr.open(name, mode="r")) == describe(zarr.open("../" + name, mode="r")), name
    return len(rows)


def compare_command(code, row):
    ds, printed = xr.load_dataset("../in.nc"), Path(f"../{row}.txt").read_text()
    if code.endswith(".plot()"):  # Matplotlib is not among the peers.
        assert os.path.getsize("../map.png") > 0
        return
    if code == "print(ds)":
        assert all(name in printed for name in ds.variables)
        return
    value = run(code.replace("parts/", "../parts/"), {"ds": ds, "xr": xr, "np": np})
    if ".attrs[" in code:
        assert ds.attrs and ds.attrs == xr.open_zarr("../past.zarr").attrs
    elif "past.zarr" in code:
        xr.testing.assert_equal(xr.open_zarr("past.zarr"), xr.open_zarr("../past.zarr"))
    elif os.path.exists(f"../{row}.zarr"):
        ours = xr.open_zarr(f"../{row}.zarr", consolidated="to_zarr" in code)
        theirs = xr.open_zarr("out.zarr") if "to_zarr" in code else value
        theirs = theirs if isinstance(theirs, xr.Dataset) else theirs.to_dataset(name="t2m")
        xr.testing.assert_allclose(ours, theirs, rtol=1e-7)
        assert ours.t2m.dtype == theirs.t2m.dtype
        assert ".chunk(" not in code or ours.chunks["time"] == theirs.chunks["time"]
    elif isinstance(value, dict):
        assert value.items() <= json.loads(printed).items()
    elif isinstance(value, tuple):
        np.testing.assert_allclose([float(re.search(name + r" +(\S+)", printed)[1]) for name in ("min", "max")], value)
    else:
        np.testing.assert_allclose(np.array(printed.split(), float), np.ravel(value))


if sys.argv[1] == "write":
    write()
else:
    os.chdir("python")
    commands = lines("../xarray.txt")
    for row, code in enumerate(commands):
        print(code, file=sys.stderr)
        compare_command(code, row)
    print(compare_calls(), len(commands))

"""Makes sources.zip: one made-up array in every format, written by each format's own library where there is one.

Usage: sources.py OUTPUT.zip COMMIT...

COMMIT... is a command that takes a new Icechunk repository and a Zarr folder, and commits the one's keys to the other.
The array t is int16 [4, 5, 6] and counts from 1. In a dataset its axes are z, y, x, with the coordinates 0, 10, 20, ...
"""
import gzip, json, os, pathlib, shutil, struct, subprocess, sys, tempfile
import h5py, netCDF4, numpy as np, tifffile, zarr
from kerchunk.df import refs_to_dataframe
from kerchunk.hdf import SingleHdf5ToZarr

output = os.path.abspath(sys.argv[1])
os.chdir(tempfile.mkdtemp())
t = np.arange(1, 121, dtype="<i2").reshape(4, 5, 6)
CHUNKS = (2, 3, 6)
AXES = ("z", "y", "x")
VARIABLES = {"t": (t, AXES), "u": (-t[0], AXES[1:])} | {a: (10.0 * np.arange(n), (a,)) for a, n in zip(AXES, t.shape)}
MEANING = {"scale_factor": 0.5, "add_offset": 100.0}

for version in 2, 3:
    group = zarr.create_group(f"v{version}.zarr", zarr_format=version)
    for name, (values, axes) in VARIABLES.items():
        names = {"attributes": {"_ARRAY_DIMENSIONS": axes}, "fill_value": None} if version == 2 else {"dimension_names": axes}
        array = group.create_array(name, data=values, chunks=CHUNKS if name == "t" else values.shape, **names)
        array.attrs.update(MEANING if name == "t" else {})
    if version == 3:
        subprocess.run([*sys.argv[2:], "repo", "v3.zarr"], check=True)
    zarr.consolidate_metadata(group.store)
shutil.make_archive("v3", "zip", "v3.zarr")
for unread in "overwritten", "transactions":
    shutil.rmtree(f"repo/{unread}", ignore_errors=True)

for file, form in ("3.nc", "NETCDF3_CLASSIC"), ("4.nc", "NETCDF4"):
    with netCDF4.Dataset(file, "w", format=form) as data:
        for axis, length in zip(AXES, t.shape):
            data.createDimension(axis, length)
        for name, (values, axes) in VARIABLES.items():
            layout = {"zlib": True, "chunksizes": CHUNKS} if (name, form) == ("t", "NETCDF4") else {}
            data.createVariable(name, values.dtype, axes, **layout)[...] = values
        data["t"].setncatts(MEANING)
references = SingleHdf5ToZarr("4.nc", inline_threshold=0).translate()
pathlib.Path("refs.json").write_text(json.dumps(references))
refs_to_dataframe(references, "refs.parq", record_size=10)

np.save("t.npy", t)
with h5py.File("plain.h5", "w") as file:
    file.create_dataset("t", data=t, chunks=CHUNKS, compression="gzip")
tifffile.imwrite("stack.tif", t, compression="zlib", photometric="minisblack")
tifffile.imwrite("stack.ome.tif", t, photometric="minisblack", metadata={"axes": "ZYX"})
os.mkdir("planes")
for z, plane in enumerate(t):
    tifffile.imwrite(f"planes/z{z}.tif", plane)

os.makedirs("a.n5/t/0/0")
pathlib.Path("a.n5/attributes.json").write_text('{"n5": "2.5.1"}')
pathlib.Path("a.n5/t/attributes.json").write_text(json.dumps(
    {"dimensions": [6, 5, 4], "blockSize": [6, 5, 2], "dataType": "int16", "compression": {"type": "gzip"}}))
for z in range(2):
    block = gzip.compress(t[2 * z:2 * z + 2].astype(">i2").tobytes())
    pathlib.Path(f"a.n5/t/0/0/{z}").write_bytes(struct.pack(">HHIII", 0, 3, 6, 5, 2) + block)

ROOT = {"openPMD": "1.1.0", "iterationEncoding": "fileBased", "meshesPath": "meshes/"}
os.mkdir("diags")
with h5py.File("diags/data_0.h5", "w") as file:
    file.attrs.update({name: np.bytes_(text) for name, text in ROOT.items()})
    file.create_dataset("data/0/meshes/t", data=t).attrs["axisLabels"] = np.array(AXES, "S")
pathlib.Path("series.json").write_text(json.dumps({
    "attributes": {name: {"datatype": "STRING", "value": text} for name, text in ROOT.items()},
    "data": {"0": {"meshes": {"t": {"attributes": {"axisLabels": AXES}, "data": t.tolist(), "datatype": "SHORT"}}}}}))

shutil.make_archive(output.removesuffix(".zip"), "zip")

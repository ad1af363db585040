"""Writes small HDF5 files into a folder, each with few features, for a fuzzer to start from."""

import os
import sys

import netCDF4
import h5py
import numpy as np

os.chdir(sys.argv[1])
VALUES = (np.arange(48) % 11).reshape(3, 16).astype(">i2")
TEXT = h5py.string_dtype()


def chunked(data=VALUES, **options):
    return lambda file: file.create_dataset("a", data=data, **{"chunks": (2, 8), **options})


def low_level(kind, choose):
    def write(file):
        options = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        choose(options)
        h5py.Dataset(h5py.h5d.create(file.id, b"a", kind, h5py.h5s.create_simple(VALUES.shape), options))[...] = VALUES

    return write


def types(file):
    file["type"] = np.dtype([("name", TEXT), ("rank", "f2", (2,)), ("kind", h5py.enum_dtype({"a": 1}, "u1"))])
    file.create_dataset("a", data=np.array([("x", (1, 2), 1)], file["type"].dtype), dtype=file["type"])
    file["a"].attrs.update({"names": ["a", "b"], "flag": True, "wide": np.longdouble(2), "z": 1j, "none": h5py.Empty("f4")})


def links(file):
    file["g/a"] = np.array([b"ab", b"c"])
    file["soft"] = h5py.SoftLink("/g/a")
    file["outer"] = h5py.ExternalLink("a.nc", "/g")
    file["g"].attrs["reference"] = file["g/a"].ref


def crowded(file):
    file["a"] = 1.5
    for number in range(10):
        file[f"link{number}"] = h5py.SoftLink("a")
        file.attrs[f"a{number}"] = number
    file.attrs["huge"] = np.zeros(4200, "u1")


def scales(file):
    file["x"] = [1, 2]
    file["x"].make_scale("x")
    file.create_dataset("a", (2,), "f4", fillvalue=3).dims[0].attach_scale(file["x"])


def virtual(file):
    file["a"] = VALUES
    layout = h5py.VirtualLayout((4, 16), "i2")
    layout[::2] = h5py.VirtualSource(".", "a", VALUES.shape)[1:3]
    layout[1, :3] = h5py.VirtualSource("a.nc", "a", VALUES.shape)[0, [1, 2, 7]]
    file.create_virtual_dataset("v", layout, fillvalue=-4)


def paged(maxshape):
    def write(file):
        file.create_dataset("a", (1100,), "u1", chunks=(1,), maxshape=maxshape)[[0, 300, 1099]] = 1

    return write


narrow = h5py.h5t.STD_I32BE.copy()
narrow.set_precision(17)
narrow.set_offset(3)
CASES = [
    chunked(),
    chunked(chunks=(3, 16), compression="lzf"),
    chunked(compression="gzip", shuffle=True, fletcher32=True, maxshape=(None, 16)),
    chunked(compression="szip", maxshape=(None, None)),
    chunked(scaleoffset=0, fillvalue=1),
    chunked(VALUES / 7, scaleoffset=2),
    chunked(np.arange(100, dtype="u1").reshape(10, 10), chunks=(1, 1), maxshape=(None, None)),
    low_level(narrow, lambda options: (options.set_chunk((2, 8)), options.set_filter(h5py.h5z.FILTER_NBIT))),
    low_level(narrow, lambda options: (options.set_chunk((2, 8)), options.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY))),
    low_level(h5py.h5t.IEEE_F64BE, lambda options: options.set_layout(h5py.h5d.COMPACT)),
    paged(None),
    paged((None,)),
    types,
    links,
    crowded,
    scales,
    virtual,
]
for libver in "earliest", "latest":
    for number, case in enumerate(CASES):
        with h5py.File(f"{libver}-{number:02}.h5", "w", libver=libver, meta_block_size=64) as file:
            case(file)

with netCDF4.Dataset("padded.nc", "w") as file:
    file.createDimension("t", None)
    file.createVariable("t", "f4", ("t",), chunksizes=(2,))[:] = range(3)
    file.createGroup("g").createVariable("v", "i2", ("t",), chunksizes=(2,), fill_value=-1)[:1] = 1

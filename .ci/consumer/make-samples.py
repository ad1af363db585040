"""Writes the folder `samples`, in which every array counts from 0 to 11 in three rows.

Run it in this folder with the Python of `.ci/install-peers xarray`. The result is committed, so that trying a release
needs no Python.
"""

import json
import os
import struct
from pathlib import Path

import kerchunk.df
import kerchunk.hdf
import netCDF4
import numpy
import tifffile

os.makedirs("samples", exist_ok=True)
os.chdir("samples")
values = numpy.arange(12, dtype="int16").reshape(3, 4)

for name, form in {"classic.nc": "NETCDF3_CLASSIC", "zipped.nc": "NETCDF4"}.items():
    with netCDF4.Dataset(name, "w", format=form) as file:
        file.createDimension("y", 3)
        file.createDimension("x", 4)
        file.createVariable("t", "i2", ("y", "x"), zlib=form == "NETCDF4")[:] = values

references = kerchunk.hdf.SingleHdf5ToZarr("zipped.nc", inline_threshold=0).translate()
Path("references.json").write_text(json.dumps(references, indent=1) + "\n")
kerchunk.df.refs_to_dataframe(references, "references.parq", record_size=1)

tifffile.imwrite("plane.tif", values, photometric="minisblack", compression="zlib")
numpy.save("table.npy", values)

os.makedirs("volume.n5/t/0", exist_ok=True)
Path("volume.n5/attributes.json").write_text('{"n5": "2.5.1"}\n')
layout = {"dimensions": [4, 3], "blockSize": [4, 3], "dataType": "int16", "compression": {"type": "raw"}}
Path("volume.n5/t/attributes.json").write_text(json.dumps(layout) + "\n")
Path("volume.n5/t/0/0").write_bytes(struct.pack(">HHII", 0, 2, 4, 3) + values.astype(">i2").tobytes())

mesh = {"datatype": "SHORT", "data": values.tolist(), "attributes": {}}
text = {"openPMD": "1.1.0", "basePath": "/data/%T/", "meshesPath": "meshes/", "iterationEncoding": "groupBased"}
series = {
    "attributes": {name: {"datatype": "STRING", "value": value} for name, value in text.items()},
    "data": {"1": {"meshes": {"rho": mesh}}},
}
Path("series.json").write_text(json.dumps(series) + "\n")

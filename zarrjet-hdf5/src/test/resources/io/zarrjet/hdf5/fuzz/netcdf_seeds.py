"""Writes tiny netCDF-3 files of each form into a folder, for a fuzzer to start from."""

import os
import sys

import netCDF4
import numpy as np

os.chdir(sys.argv[1])
for form, kinds in {"CLASSIC": "i1 S1 f4", "64BIT_OFFSET": "i2 f8 i4", "64BIT_DATA": "u8 u1 i8"}.items():
    for growing in range(3):
        with netCDF4.Dataset(f"{form}-{growing}.nc", "w", format="NETCDF3_" + form) as file:
            for name, length in {"t": None, "y": 2, "x": 3}.items():
                file.createDimension(name, length)
            file.setncatts({"title": "ü", "many": np.array([0.5, -2], "f4")})
            for number, kind in enumerate(kinds.split()):
                axes = ("t", "x") if number < growing else ("y", "x")[:number]
                variable = file.createVariable(kind, kind, axes, fill_value=np.array(1).astype(kind))
                variable[...] = np.zeros([3 if axis == "x" else 2 for axis in axes], kind)

"""Writes a tiny TIFF file of each form into a folder, for a fuzzer to start from."""

import itertools
import os
import sys

import numpy as np
import tifffile

os.chdir(sys.argv[1])
names = (f"{number:02}.tif" for number in itertools.count())


def values(dtype, *shape):
    return (np.arange(np.prod(shape)) % 11 // 2).astype(dtype).reshape(shape)


def write(data, **options):
    tifffile.imwrite(next(names), data, **{"photometric": "minisblack", "metadata": None, "software": False, **options})


for compression in [None, "zlib", "lzw", "packbits", "zstd", "lzma"]:
    write(values("u2", 2, 5, 6), compression=compression, rowsperstrip=2)
    write(values("u1", 3, 5, 18), compression=compression, tile=(16, 16), photometric="rgb", planarconfig="separate", bigtiff=True, byteorder=">")
for dtype in ["i2", "u4", "f4"]:
    write(values(dtype, 3, 4, 3), compression="lzw", predictor=True, photometric="rgb", byteorder=">")
write(values("?", 5, 11))
write(values("c8", 2, 3), resolution=(20000, 40000), resolutionunit="centimeter")
write(values("u2", 3, 5), bitspersample=12)
write(values("u1", 3, 5), photometric="palette", colormap=values("u2", 3, 256))
write(values("u1", 9, 9), compression="jpeg")
write(values("u1", 17, 9, 3), compression="jpeg", photometric="rgb", rowsperstrip=16)
write(iter([np.ones((16, 16), "i2"), None]), shape=(20, 9), dtype="i2", tile=(16, 16), compression="zlib", extratags=[(42113, "s", 0, "-99", True)])
write(values("u1", 2, 2, 3, 2), metadata={"axes": "TZYX"})
write(values("u1", 3, 3, 2), metadata={}, truncate=True)
write(values("u1", 2, 3, 2), metadata={}, truncate=True, extratags=[(33629, 5, 2, [1, 1] * 2, True)])
about = {"axes": "TZCYX", "unit": "\\u00B5m", "spacing": 1.5, "finterval": 30, "Labels": ["a", "b"] * 2, "Info": "i", "Ranges": (0.0, 1.0, 0.0, 2.0)}
write(values("u2", 2, 1, 2, 3, 2), imagej=True, resolution=(4, 2), metadata=dict(about))
write(values("u1", 2, 1, 2, 3, 2), imagej=True, truncate=True, metadata={**about, "LUTs": [values("u1", 3, 256)] * 2})
about = {"axes": "ZCYX", "PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm", "Channel": {"Name": ["a", "b"], "Color": [65535, -65281]}}
write(values("u2", 2, 2, 3, 2), ome=True, metadata={**about, "UUID": "urn:uuid:1"})
with tifffile.TiffWriter(next(names), ome=True) as file:
    for _ in range(2):
        file.write(values("u1", 4, 4, 3), subifds=1, metadata={"axes": "YXS", "UUID": "urn:uuid:1"})
        file.write(values("u1", 2, 2, 3), subfiletype=1)
with tifffile.TiffWriter(next(names)) as file:
    for options in [{}, {"compression": "lzw"}, {"subfiletype": 1}]:
        file.write(values("u1", 3, 2), metadata=None, **options)
    file.write(values("u2", 2, 2), metadata=None)
runs = '<TiffData IFD="0" PlaneCount="1"/><TiffData FirstZ="1" FirstT="0" IFD="0"><UUID FileName="z2.tif">a</UUID></TiffData>'
pixels = f'<Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="2" SizeY="3" SizeZ="3" SizeC="1" SizeT="1">{runs}</Pixels>'
write(values("u1", 3, 2), description=f'<OME UUID="a"><Image>{pixels}</Image></OME>')

"""Makes one of the benchmark's arrays, in TensorStore's environment. Usage: arrays.py NAME FOLDER

| Name  | Values                     | Chunks         | Codecs                       |
|-------|----------------------------|----------------|------------------------------|
| raw   | uint16 cube, 1024 (2 GiB)  | 256^3          | none                         |
| zstd  | the same                   | 256^3          | zstd                         |
| shard | the same                   | 64^3 in 256^3  | zstd                         |
| blosc | float32, 240 x 720 x 1440  | 8 x 180 x 360  | Blosc: LZ4 with byte shuffle |
| gzip  | float32, 96 x 720 x 1440   | 8 x 180 x 360  | gzip 5                       |
| tiny  | uint16 cube, 512 (256 MiB) | 16^3           | zstd                         |
| wide  | the same                   | 16^3 in 512^3  | none                         |
| small | uint16 cube, 64 (512 KiB)  | 32^3           | zstd                         |
"""

import sys

import numpy
import tensorstore


def codec(name, **settings):
    return {"name": name, "configuration": settings} if settings else {"name": name}


def cube(edge):
    """The values of the zarr_benchmarks suite: z^3 + y^2 // 32 + x, wrapped to 16 bits."""
    z, y, x = (axis.astype(numpy.uint64) for axis in numpy.ogrid[:edge, :edge, :edge])
    return (z**3).astype(numpy.uint16) + (y**2 // 32).astype(numpy.uint16) + x.astype(numpy.uint16)


def temperatures(hours):
    """Waves and seeded noise on a quarter-degree grid, rounded to 1/64 K."""
    hour, row, column = numpy.ogrid[:hours, :720, :1440]
    field = (30 * numpy.sin(row / 229) + 5 * numpy.cos(column / 90)).astype(numpy.float32)
    field = field + numpy.sin(hour / 4).astype(numpy.float32) + 260
    field += numpy.random.default_rng(1).standard_normal(field.shape, dtype=numpy.float32) / 8
    return numpy.round(field * 64) / 64


def describe(name):
    """The values, the shape of a stored value, and the codecs."""
    plain = [codec("bytes", endian="little")]
    zstd = [*plain, codec("zstd", level=0, checksum=False)]

    def shards(edge, inner):
        return [codec("sharding_indexed", chunk_shape=[edge] * 3, codecs=inner, index_codecs=[*plain, codec("crc32c")])]

    if name in ("raw", "zstd", "shard"):
        return cube(1024), [256] * 3, {"raw": plain, "zstd": zstd, "shard": shards(64, zstd)}[name]
    if name == "blosc":
        blosc = codec("blosc", cname="lz4", clevel=5, shuffle="shuffle", typesize=4, blocksize=0)
        return temperatures(240), [8, 180, 360], [*plain, blosc]
    if name == "gzip":
        return temperatures(96), [8, 180, 360], [*plain, codec("gzip", level=5)]
    edge, stored, codecs = {"tiny": (512, 16, zstd), "wide": (512, 512, shards(16, plain)), "small": (64, 32, zstd)}[name]
    return cube(edge), [stored] * 3, codecs


def make(name, folder):
    values, stored_shape, codecs = describe(name)
    metadata = dict(
        shape=values.shape,
        data_type=values.dtype.name,
        fill_value=0,
        chunk_grid=codec("regular", chunk_shape=stored_shape),
        codecs=codecs,
    )
    spec = dict(driver="zarr3", kvstore=dict(driver="file", path=folder), metadata=metadata, context=dict(file_io_sync=False))
    tensorstore.open(spec, create=True).result().write(values).result()


if __name__ == "__main__":
    make(*sys.argv[1:])

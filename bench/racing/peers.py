"""Does one job in TensorStore or zarr-python, with the flags of `zarrjet bench`. It runs in that peer's environment.

Each peer has the fastest settings that we know of, and does not sync. Only the peer in use is imported.
"""

import argparse
import itertools
import math
import time
from concurrent.futures import ThreadPoolExecutor

import numpy


def is_url(place):
    return place.startswith(("http://", "https://"))


class TensorStoreArray:
    def __init__(self, place, keep_indexes=False, schema=None):
        import tensorstore

        store = dict(driver="http", base_url=place) if is_url(place) else dict(driver="file", path=place)
        spec = dict(driver="zarr3", kvstore=store, context=dict(file_io_sync=False))
        if keep_indexes:
            # Otherwise every inner chunk would cost another read of its shard's index.
            spec["context"]["cache_pool"] = dict(total_bytes_limit=16 << 20)
            spec["recheck_cached_data"] = "open"
        opening = tensorstore.open(spec) if schema is None else tensorstore.open(spec, create=True, schema=schema)
        self.handle = opening.result()
        layout = self.handle.chunk_layout
        self.shape, self.shards, self.chunks = self.handle.shape, layout.write_chunk.shape, layout.read_chunk.shape
        self.dtype = self.handle.dtype.numpy_dtype

    def empty_twin(self, place):
        return TensorStoreArray(place, schema=self.handle.schema)

    def __getitem__(self, box):
        return self.handle[box].read().result()

    def __setitem__(self, box, values):
        self.handle[box].write(values, can_reference_source_data_indefinitely=True).result()


class ZarrPythonArray:
    def __init__(self, place, keep_indexes=False):
        import zarr

        zarr.config.set({"async.concurrency": 32, "codec_pipeline.path": "zarr.core.codec_pipeline.FusedCodecPipeline"})
        self.handle = handle = zarr.open_array(place, zarr_format=3, mode="r" if is_url(place) else "r+")
        self.shape, self.shards, self.chunks = handle.shape, handle.shards or handle.chunks, handle.chunks
        self.dtype = handle.dtype

    def empty_twin(self, place):
        import zarr

        zarr.from_array(place, data=self.handle, write_data=False)
        return ZarrPythonArray(place)

    def __getitem__(self, box):
        return self.handle[box]

    def __setitem__(self, box, values):
        self.handle[box] = values


def cells(array, cell_shape):
    """The slices of each cell of a grid, the last axis varying fastest."""
    cuts = []
    for extent, edge in zip(array.shape, cell_shape):
        cuts.append([slice(low, min(low + edge, extent)) for low in range(0, extent, edge)])
    return list(itertools.product(*cuts))


def spread(threads, step, boxes):
    with ThreadPoolExecutor(threads) as pool:
        for _ in pool.map(step, boxes):
            pass


# Each job prepares, and returns the part that it times.


def read(array, given):
    def visit(box):
        array[box]  # not returned, or the pool would keep every result

    if given.read_all:
        return lambda: visit(cells(array, array.shape)[0])
    boxes = cells(array, array.chunks if given.inner_chunks else array.shards)
    return lambda: spread(given.concurrent_chunks, visit, boxes)


def write(array, given):
    twin = array.empty_twin(given.output)
    (whole,) = cells(array, array.shape)
    values = array[whole]
    return lambda: twin.__setitem__(whole, values)


def update(array, given):
    boxes = cells(array, array.chunks)
    values = (numpy.arange(math.prod(array.chunks)) % 251).astype(array.dtype).reshape(array.chunks)

    def timed():
        for turn in range(given.count):
            array[boxes[37 * turn % len(boxes)]] = values

    return timed


def copy(array, given):
    twin = array.empty_twin(given.output)
    return lambda: spread(4, lambda box: twin.__setitem__(box, array[box]), cells(array, array.shards))


def main():
    peers = dict(tensorstore=TensorStoreArray, zarr=ZarrPythonArray)
    jobs = {job.__name__: job for job in (read, write, update, copy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("array")
    parser.add_argument("output", nargs="?")
    for switch in ("--read_all", "--inner_chunks"):
        parser.add_argument(switch, action="store_true")
    parser.add_argument("--concurrent_chunks", type=int, default=32)
    parser.add_argument("--count", type=int, default=10)
    given = parser.parse_args()

    timed = jobs[given.job](peers[given.peer](given.array, keep_indexes=given.inner_chunks), given)
    began = time.perf_counter()
    timed()
    print(f"{given.job} in {1e3 * (time.perf_counter() - began):.2f}ms")


if __name__ == "__main__":
    main()

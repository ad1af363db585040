"""Usage: bench/pyramid/run codec|stack [--gib N] [--source ARRAY] [--runs N] [--folder FOLDER]

codec  Makes four levels of a 1 GiB Zarr volume, in zstd chunks of 64,64,64. It also times zstd alone on all cores, in
       a warm JVM and in memory: decoding each chunk of the source, and encoding each chunk of each level.
       It fails if the whole process takes over 20% longer. --source names another uint16 volume with such chunks.
stack  Makes a pyramid, with no options, of a folder of 10 GiB of uncompressed TIFF planes of 2048 x 2048.
       It fails if the peak resident memory passes 650 MiB. It needs 8 GiB free.

The planes look like fluorescence with shot noise. They are links to 64 files, so they are read from the page cache.
Nothing waits for the disk.
"""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile

DISTINCT_PLANES = 64
MOST_MIB = 650
MOST_OVER_CODEC = 1.2


def planes(folder, gib, edge):
    folder.mkdir()
    noise, (y, x) = np.random.default_rng(1), np.ogrid[:edge, :edge]
    waves = (np.sin(y / 20) + np.sin(x / 23)).astype("f4")
    for z in range(round(gib * 2**29 / edge**2)):
        if z >= DISTINCT_PLANES:
            os.link(folder / f"z{z % DISTINCT_PLANES}.tif", folder / f"z{z}.tif")
            continue
        light = 12 + 1000 * np.maximum(waves + np.float32(np.sin(2 * np.pi * z / DISTINCT_PLANES) - 0.9), 0)
        pixels = 100 + light + np.sqrt(light) * noise.standard_normal(light.shape, dtype="f4")
        tifffile.imwrite(folder / f"z{z}.tif", pixels.astype("u2"))
    return folder


def pyramid(args, source, image, *options):
    """The seconds and the peak MiB of the whole process."""
    shutil.rmtree(image, ignore_errors=True)
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([args.zarrjet, "pyramid", source, image, "--no-sync", *options]).pid, 0)
    seconds, peak = time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    if status:
        sys.exit("the pyramid failed")
    print(f"pyramid: {seconds:.2f} s, {usage.ru_utime + usage.ru_stime:.2f} s of processor time, peak {peak:.0f} MiB")
    return seconds, peak


def codec(args, folder):
    layout, image = ["--chunks", "64,64,64", "--compressor", "zstd:3"], folder / "image.zarr"
    source = args.source or folder / "volume.zarr"
    if not args.source:
        stack = planes(folder / "planes", args.gib or 1, 1024)
        subprocess.run([args.zarrjet, "copy", stack, source, "--no-sync", *layout], check=True)
    runs = [pyramid(args, source, image, "--levels", "4", "--factors", "2,2,2", *layout) for _ in range(args.runs)]
    timer = Path(__file__).with_name("CodecTime.java")
    java = [args.java, "--enable-native-access=ALL-UNNAMED", "-cp", args.class_path, timer, source, image]
    decoding, encoding, plain = map(float, subprocess.check_output(java, text=True).split())
    whole = statistics.median(seconds for seconds, _ in runs)
    ratio = whole / (decoding + encoding)
    print(f"zstd alone: {decoding:.2f} s to decode and {encoding:.2f} s to encode; the pyramid takes {ratio:.2f} times that")
    print(f"libzstd takes {plain:.2f} s to encode; with that, the pyramid takes {whole / (decoding + plain):.2f} times as long")
    return ratio <= MOST_OVER_CODEC


def stack(args, folder):
    source, image = planes(folder / "planes", args.gib or 10, 2048), folder / "image.zarr"
    _, peak = pyramid(args, source, image)
    subprocess.run([args.zarrjet, "cat", image / "0", "--slice=-1", "-o", folder / "last.npy"], check=True)
    last = tifffile.imread(source / f"z{len(os.listdir(source)) - 1}.tif")
    if not np.array_equal(np.load(folder / "last.npy"), last):
        sys.exit("the last plane differs from its file")
    return peak <= MOST_MIB


def main():
    parser = argparse.ArgumentParser(usage=__doc__.removeprefix("Usage: "))
    parser.add_argument("job", choices=["codec", "stack"])
    parser.add_argument("--gib", type=float)
    parser.add_argument("--source", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", help="for the temporary files")
    for given_by_run in ("--zarrjet", "--java", "--class-path"):
        parser.add_argument(given_by_run, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        return 0 if {"codec": codec, "stack": stack}[args.job](args, Path(folder)) else "short of the target"


sys.exit(main())

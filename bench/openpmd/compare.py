"""Writes the series, runs each reader on each task in a process of its own, and prints a table. See ./run."""
import math
import os
import statistics
import subprocess
import sys
import time

QUANTITIES = ["x", "y", "z", "ux", "uy", "uz", "w"]
TASKS = {"field": "whole field", "columns": "seven particle columns", "filtered": "the same, ux > 1"}
WARM_UP_SECONDS, TIMED = 1.5, 7


def write(path, chunks):
    import numpy as np
    import openpmd_api as io

    random, count = np.random.default_rng(0), 2_600_000
    series = io.Series(path, io.Access.create, {"hdf5": {"dataset": {"chunks": chunks}}})
    iteration = series.iterations[0]

    def store(component, values, constant=None):
        component.reset_dataset(io.Dataset(values.dtype, values.shape))
        component.store_chunk(values) if constant is None else component.make_constant(constant)

    mesh = iteration.meshes["E"]
    mesh.axis_labels, mesh.grid_spacing, mesh.grid_global_offset = list("xyz"), [1.0] * 3, [0.0] * 3
    store(mesh["x"], random.normal(size=(192, 192, 192)))
    mesh["x"].position = [0.0] * 3
    species, mass = iteration.particles["electrons"], 9.1093837e-31
    for axis in "xyz":
        store(species["position"][axis], random.normal(size=count))
        store(species["positionOffset"][axis], np.empty(count), 0.5)
        store(species["momentum"][axis], random.normal(size=count) * mass * 299_792_458)
    store(species["weighting"][io.Record_Component.SCALAR], random.uniform(size=count))
    store(species["mass"][io.Record_Component.SCALAR], np.empty(count), mass)
    series.close()


def megabytes(name):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(name)) * 1024 / 1e6


def view(backend, path, task):
    """The counterpart of Reader.java."""
    from openpmd_viewer import OpenPMDTimeSeries

    series = OpenPMDTimeSeries(path, backend=backend)
    before, times = megabytes("VmRSS"), []
    warm = time.perf_counter() + WARM_UP_SECONDS
    while len(times) < TIMED:
        start = time.perf_counter()
        if task == "field":
            result = [series.get_field("E", "x", iteration=0)[0]]
        else:
            select = {"ux": [1, None]} if task == "filtered" else None
            result = series.get_particle(QUANTITIES, "electrons", iteration=0, select=select)
        if start > warm:
            times.append(time.perf_counter() - start)
        total = sum(float(values.sum()) for values in result)
        del result
    print(1e3 * statistics.median(times), before, megabytes("VmHWM"), total)


def compare(path, chunks, *java):
    write(path, chunks)
    print(f"{os.path.getsize(path) / 1e6:.0f} MB, chunks: {chunks}, {os.cpu_count()} cores\n")
    print("| Task | Reader | Median ms | Peak MB | Of that, since opening |\n|---|---|--:|--:|--:|")
    viewer = [sys.executable, "-W", "ignore", __file__, "--view"]
    readers = {"Zarrjet": list(java), "viewer, h5py": viewer + ["h5py"], "viewer, openPMD-api": viewer + ["openpmd-api"]}
    for task, title in TASKS.items():
        totals = []
        for name, command in readers.items():
            millis, before, peak, total = map(float, subprocess.check_output(command + [path, task]).split())
            print(f"| {title} | {name} | {millis:.1f} | {peak:.0f} | {peak - before:.0f} |", flush=True)
            totals.append(total)
        if not all(math.isclose(total, totals[0], rel_tol=1e-9) for total in totals):
            sys.exit(f"the readers' sums differ: {totals}")


if sys.argv[1] == "--view":
    view(*sys.argv[2:])
else:
    compare(*sys.argv[1:])

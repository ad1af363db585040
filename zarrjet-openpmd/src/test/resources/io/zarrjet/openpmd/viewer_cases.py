"""Writes series with openPMD-api, and what openPMD-viewer reads from them.

Usage: viewer_cases.py FOLDER [SAMPLES]. Each line of FOLDER/cases.tsv names a series, a request, and the place of the
answer's float64 values in FOLDER/expected.bin.
"""
import os
import sys
from unittest import mock

import numpy as np
import openpmd_api as io
from openpmd_viewer import OpenPMDTimeSeries

SCALAR = io.Mesh_Record_Component.SCALAR
COUNT = 300
os.chdir(sys.argv[1])
cases, expected = open("cases.tsv", "w"), open("expected.bin", "wb")


def store(component, values, boxes=None, unit=1.0):
    component.reset_dataset(io.Dataset(values.dtype, values.shape))
    component.unit_SI = unit
    for box in boxes or [tuple(slice(0, n) for n in values.shape)]:
        block = np.ascontiguousarray(values[box])
        component.store_chunk(block, [s.start for s in box], block.shape)


def constant(component, value, shape, unit=1.0):
    component.reset_dataset(io.Dataset(np.dtype("f8"), shape))
    component.make_constant(value)
    component.unit_SI = unit


def mesh(iteration, name, labels, theta=False):
    record = iteration.meshes[name]
    record.axis_labels = list(labels)
    record.grid_spacing = [0.5, 0.25, 2.0][: len(labels)]
    record.grid_global_offset = [0.0 if label == "r" else 3.0 - i for i, label in enumerate(labels)]
    record.grid_unit_SI = 1e-6
    record.time_offset = 0.25
    if theta:
        record.geometry = io.Geometry.thetaMode
    return record


def write_meshes(iteration, random, partial):
    # The viewer fails on complex values in JSON.
    imaginary = 0 if partial == "apart" else 1j
    shape = (6, 7, 9)
    record = mesh(iteration, "E", "xyz")
    store(record["x"], random.normal(size=shape), unit=3.5)
    store(record["y"], random.normal(size=shape).astype("f4"), [np.s_[0:2, 0:7, 0:9], np.s_[2:6, 0:7, 0:9]], 1e9)
    constant(record["z"], 2.5, shape, 2.0)
    for name in "xyz":
        record[name].position = [0.5, 0.0, 0.25]
    record = mesh(iteration, "counts", "zx")
    record.data_order = "F"
    store(record[SCALAR], random.integers(-99, 99, (5, 8), "i4"), unit=0.5)
    record[SCALAR].position = [0.5, 0.0]
    record = mesh(iteration, "line", "z")
    store(record[SCALAR], random.normal(size=11) + imaginary * random.normal(size=11), unit=2.0)
    for name, labels, shape in ("B", "rz", (5, 6, 8)), ("J", "zr", (3, 7, 5)):
        record = mesh(iteration, name, labels, theta=True)
        for part in "rtz":
            store(record[part], random.normal(size=shape), unit=1.5)
            record[part].position = [0.5, 0.0] if name == "B" else [0.0, 0.0]
    record = mesh(iteration, "envelope", "rz", theta=True)
    store(record[SCALAR], random.normal(size=(3, 4, 5)) + imaginary * random.normal(size=(3, 4, 5)))
    record[SCALAR].position = [0.5, 0.0]
    if partial:
        boxes = [np.s_[0:3, 0:4, 0:9], np.s_[3:5, 1:3, 2:6], np.s_[5:6, 5:7, 0:4]]
        overlapping = [np.s_[0:4, 0:5, 0:5], np.s_[2:5, 3:7, 3:8]] if partial == "overlapping" else []
        for name, kind, written in ("sparse", "f8", boxes), ("cells", "i2", boxes), ("guarded", "f4", overlapping):
            if written:
                record = mesh(iteration, name, "xyz")
                store(record[SCALAR], (99 * random.normal(size=(6, 7, 9))).astype(kind), written)
                record[SCALAR].position = [0.0] * 3


def write_particles(iteration, random):
    runs = [(slice(0, 70),), (slice(70, 71),), (slice(71, COUNT),)]
    for name in "electrons", "ions", "photons", "mixed":
        species = iteration.particles[name]
        for axis in "xyz":
            store(species["position"][axis], random.normal(size=COUNT), runs, 1e-6)
            store(species["momentum"][axis], random.normal(size=COUNT).astype("f4"), runs, 2.7e-22)
            if name == "ions":
                store(species["positionOffset"][axis], random.integers(0, 9, COUNT, "i4"), unit=1e-6)
            else:
                constant(species["positionOffset"][axis], 4.0, [COUNT], 1e-6)
        store(species["weighting"][SCALAR], random.uniform(1, 2, COUNT), runs)
        store(species["id"][SCALAR], np.arange(COUNT, dtype="u8") * 1_000_003)
        constant(species["charge"][SCALAR], -1.0, [COUNT], 1.6e-19)
        if name in ("ions", "mixed"):
            masses = random.uniform(1, 2, COUNT)
            masses[-1] *= name == "ions"
            store(species["mass"][SCALAR], masses, unit=9e-31)
        else:
            constant(species["mass"][SCALAR], float(name == "electrons"), [COUNT], 9e-31)
        for record_name, record in species.items():
            power = {"momentum": 1.0, "charge": 0.5, "weighting": 1.0}.get(record_name, 0.0)
            record.set_attribute("macroWeighted", np.uint32(name == "ions"))
            record.set_attribute("weightingPower", power)


def write(path, encoding, partial):
    series = io.Series(path, io.Access.create, {"iteration_encoding": encoding})
    series.set_openPMD_extension(1)
    for number in 5, 100:
        iteration = series.write_iterations()[number]
        iteration.time, iteration.time_unit_SI = number * 0.5, 1e-15
        random = np.random.default_rng(number)
        write_meshes(iteration, random, partial)
        write_particles(iteration, random)
        if number == 5:
            store(mesh(iteration, "early", "z")[SCALAR], np.arange(4.0))
        iteration.close()
    series.close()


def note(location, iteration, request, values):
    values = np.asarray(values)
    flat = np.ascontiguousarray(values, "c16" if np.iscomplexobj(values) else "f8").reshape(-1).view("f8")
    print(location, iteration, request, list(values.shape), expected.tell() // 8, flat.size, sep="\t", file=cases)
    expected.write(flat.tobytes())


def field(series, locations, iteration, name, m="all", theta=0.0, **slices):
    record, _, part = name.partition("/")
    values, info = series.get_field(record, part or None, iteration=iteration, m=m, theta=theta,
                                    slice_across=list(slices), slice_relative_position=list(slices.values()))
    request = " ".join([name, f"m={m}", f"theta={theta}"] + [f"{axis}={at}" for axis, at in slices.items()])
    for location in locations:
        note(location, iteration, "field " + request, values)
        # After a slice the viewer gives an axis the staggering of another, so only whole grids are compared.
        for axis in () if slices else info.axes.values():
            note(location, iteration, f"axis {axis} {request}", getattr(info, axis))
        if not slices:
            note(location, iteration, "time " + record, info.time)


def compare(source, locations, partial):
    series = OpenPMDTimeSeries(source, check_all_files=False, backend="openpmd-api")
    for location in locations:
        note(location, 0, "iterations", series.iterations)
        note(location, 0, "times", series.t)
    for n in series.iterations:
        boxes = ["E/x", "E/y", "E/z"] + ["sparse", "cells"] * bool(partial) + ["guarded"] * (partial == "overlapping")
        for name in boxes:
            for slices in {}, {"y": 0.0}, {"z": -1.0}, {"x": 1.0}, {"x": 0.3, "z": -0.2}:
                field(series, locations, n, name, **slices)
        field(series, locations, n, "counts")
        field(series, locations, n, "counts", x=0.5)
        field(series, locations, n, "line")
        for name in "B/r", "B/x", "J/y", "J/z", "envelope":
            for m, theta in ("all", 0.0), ("all", 0.7), (0, 0.0), (1, 2.0), ("all", None), (1, None):
                field(series, locations, n, name, m, theta)
            field(series, locations, n, name, "all", 0.7, z=0.4)
        field(series, locations, n, "B/t", 2, 1.0, r=-0.5)
        field(series, locations, n, "J/t", 1, 1.0, r=0.5)
        names = ["x", "y", "z", "ux", "uy", "uz", "w", "id", "charge", "mass"]
        for species in series.avail_species:
            for select in None, {"ux": [0.0, None]}, {"x": [3e-6, 5e-6], "w": [None, 1.5]}, {"id": [0, 3000009]}, {"w": [9, None]}:
                ranges = [f"{key}={'' if low is None else low}:{'' if high is None else high}"
                          for key, (low, high) in (select or {}).items()]
                values = series.get_particle(names, species, iteration=n, select=select)
                for location in locations:
                    note(location, n, " ".join(["particles", species, ",".join(names)] + ranges), values)


for extension, partial in ("h5", None), ("json", "apart"), ("bp4", "overlapping"), ("bp5", "overlapping"):
    write(f"{extension}/data_%04T.{extension}", "file_based", partial)
    write(f"groups.{extension}", "group_based", partial)
    twins = [f"{extension}/data_%T.{extension}"]
    if extension.startswith("bp"):
        # The viewer cannot jump between the steps of these, which hold the same values.
        write(f"steps.{extension}", "variable_based", partial)
        twins.append(f"steps.{extension}")
    if extension == "json":
        # openPMD-api 0.17 fails to parse this one in a process that has used other JSON series.
        twins.append("groups.json")
    else:
        # The viewer would take a BP folder for a folder of files.
        with mock.patch("os.path.isfile", return_value=True):
            compare(f"groups.{extension}", [f"groups.{extension}"], partial)
    compare(extension, [extension] + twins, partial)

for sample in sys.argv[2:]:
    for backend in "h5py", "openpmd-api":
        path = os.path.join(sample, "example-femm-3d.h5")
        series = OpenPMDTimeSeries(path, backend=backend)
        for name in [f"{record}/{part}" for record in "BE" for part in "xyz"]:
            for slices in {}, {"y": 0.0}, {"x": -0.4, "z": 0.9}:
                field(series, [path], 1, name, **slices)
        path = os.path.join(sample, "example-femm-thetaMode.h5")
        series = OpenPMDTimeSeries(path, backend=backend)
        for name in [f"{record}/{part}" for record in "BE" for part in "rtzxy"]:
            for m, theta in ("all", 0.0), (0, 1.1):
                field(series, [path], 1, name, m, theta)
            # Through h5py the viewer cannot make a volume of a constant component.
            if backend != "h5py" and name in ("B/r", "B/y"):
                field(series, [path], 1, name, "all", None)
            field(series, [path], 1, name, z=0.2)

# Blocks that are large, compressed and irregular, for the tests that count reads.
for extension, options in ("h5", {"hdf5": {"dataset": {"chunks": "auto"}}}), ("bp4", {}), ("bp5", {}), (
        "zip.bp5", {"adios2": {"dataset": {"operators": [{"type": "blosc"}]}}}):
    series = io.Series(f"large.{extension}", io.Access.create, {**options, "iteration_encoding": "group_based"})
    species = series.iterations[0].particles["beam"]
    runs = [(slice(0, 50_000),), (slice(50_000, 50_001),), (slice(50_001, 200_000),)]
    store(species["position"]["x"], np.arange(200_000.0), runs)
    store(species["weighting"][SCALAR], -np.arange(200_000.0), runs)
    series.close()
cases.close()
expected.close()

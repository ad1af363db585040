"""Runs the programs and measures them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from .object_store import ObjectStore
from .table import PROGRAMS, Cost

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
DATA = Path(os.environ.get("ZARRJET_BENCH_DATA") or Path.home() / ".cache" / "zarrjet-bench").resolve()
RSS_PER_MIB = 1 << (20 if sys.platform == "darwin" else 10)


class Track(ExitStack):
    """Holds the peers, the arrays and the HTTP server for the length of a `with` block."""

    def __enter__(self):
        installed = subprocess.run([PROJECT / ".ci/install-peers", "tensorstore", "zarr"], stdout=subprocess.PIPE, text=True)
        if installed.returncode:
            sys.exit("race: cannot install the peers")
        self.peers = Path(installed.stdout.strip())
        DATA.mkdir(parents=True, exist_ok=True)
        self.url = self.enter_context(ObjectStore(DATA)).url
        self.small = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="zarrjet-race-")))
        return self

    def race(self, workload, runs):
        """The median cost for each program that takes part."""
        array = self.array(workload.array)
        costs = {program: [] for program in (("zarr", "zarrjet") if workload.job == "start" else PROGRAMS)}
        # Not counted: it fills the page cache, and lets the launcher build.
        self.lap("zarrjet", workload, array)
        for _ in range(runs):
            for program, laps in costs.items():
                laps.append(self.lap(program, workload, array))
        return {
            program: Cost(median(lap.seconds for lap in laps), median(lap.mebibytes for lap in laps))
            for program, laps in costs.items()
        }

    def python(self, peer):
        return self.peers / peer / "bin" / "python"

    def array(self, name):
        folder = self.small if name == "small" else DATA
        path = folder / f"{name}.zarr"
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=folder) as draft:
                measure([self.python("tensorstore"), HERE / "arrays.py", name, Path(draft, "array")])
                Path(draft, "array").rename(path)
        return path

    def lap(self, program, workload, array):
        with ExitStack() as cleanup:
            if workload.job in ("read", "start"):
                places = [f"{self.url}/{array.name}" if workload.over_http else array]
            else:
                # Beside the arrays, so that reads and writes use the same disk.
                output = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=DATA)), "output.zarr")
                places = [shutil.copytree(array, output)] if workload.job == "update" else [array, output]
            cost, printed = measure(self.command(program, workload, places))
        if workload.times_itself:
            return cost._replace(seconds=float(re.findall(r" in ([0-9.]+)ms", printed)[-1]) / 1e3)
        return cost

    def command(self, program, workload, places):
        job = workload.job
        if program != "zarrjet":
            if job == "start":
                return [self.python(program), "-c", f"import {program}"]
            return [self.python(program), HERE / "peers.py", program, job, *places, *workload.flags]
        words = {"start": ["info"], "copy": ["copy"]}.get(job, ["bench", job])
        # Neither peer waits for the disk.
        unsynced = [] if job in ("read", "start") else ["--no-sync"]
        return [PROJECT / "zarrjet", *words, *places, *workload.flags, *workload.zarrjet_flags, *unsynced]


def measure(command):
    """Runs a command to its end, and gives its cost and what it printed. A failure ends the race."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        printed = child.stdout.read()
        _, status, resources = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{printed}race: status {child.returncode} from: {' '.join(map(str, command))}")
    return Cost(seconds, resources.ru_maxrss / RSS_PER_MIB), printed

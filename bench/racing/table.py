"""The table that bench/race prints and bench/chart reads."""

import re
from typing import NamedTuple

PEERS = ("tensorstore", "zarr")
PROGRAMS = (*PEERS, "zarrjet")
HEADER = "workload".ljust(20) + "".join(name.rjust(22) for name in PROGRAMS) + "ratio".rjust(8) + "target".rjust(8)

# A name, a time and a size or else a dash for each program, the ratio and the target.
LINE = re.compile(r"(\S+)(?:\s+(?:[\d.]+ s +\d+ MiB|-)){3}\s*(\d+\.\d+)x\s+(\d+\.\d+)x\s*")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float

    def __str__(self):
        return f"{self.seconds:.3f} s {self.mebibytes:5.0f} MiB"


class Row(NamedTuple):
    name: str
    target: float
    costs: dict  # by program; a peer that does not take part is absent

    @property
    def ratio(self):
        return min(self.costs[peer].seconds for peer in PEERS if peer in self.costs) / self.costs["zarrjet"].seconds

    def __str__(self):
        cells = "".join(str(self.costs.get(program, "-")).rjust(22) for program in PROGRAMS)
        return f"{self.name:20}{cells}{self.ratio:7.2f}x{self.target:7.1f}x"


def ratios(lines):
    """The ratio of each workload, in the table's order. Other lines are passed over, and a later row wins."""
    return {row[1]: float(row[2]) for row in map(LINE.fullmatch, lines) if row}

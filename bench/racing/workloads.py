"""What is raced, and the ratio that Zarrjet must reach on each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    target: float
    job: str  # read, write, update, copy or start
    array: str  # a name from arrays.py
    flags: tuple = ()  # for every program
    zarrjet_flags: tuple = ()
    over_http: bool = False

    @property
    def times_itself(self):
        """A write must first load its values, so it reports its own time. All else is timed from start to exit."""
        return self.job in ("write", "update")


def family(prefix, job, flags, targets, **more):
    return [Workload(f"{prefix}-{array}", target, job, array, flags, **more) for array, target in targets.items()]


def at_once(count):
    return ("--concurrent_chunks", str(count))


WHOLE = ("--read_all",)
INNER = ("--inner_chunks",)
TEN = ("--count", "10")

ALL = [
    *family("read-all", "read", WHOLE, dict(raw=2.5, zstd=1.8, shard=1.4, blosc=1.1, gzip=1.5, tiny=1.1)),
    *family("read-chunks1", "read", at_once(1), dict(raw=4.0, zstd=3.0, shard=1.6)),
    *family("read-chunks4", "read", at_once(4), dict(raw=2.5, zstd=2.0, shard=1.3)),
    *family("read-inner1", "read", INNER + at_once(1), dict(shard=1.4)),
    *family("read-inner4", "read", INNER + at_once(4), dict(shard=1.1)),
    *family("http-all", "read", WHOLE, dict(shard=1.1), over_http=True),
    *family("http-inner32", "read", INNER + at_once(32), dict(shard=1.3), over_http=True),
    *family("write", "write", (), dict(raw=1.2, zstd=1.1, shard=1.1, blosc=1.0, wide=1.5)),
    *family("update", "update", TEN, dict(wide=2.0)),
    # The peers cannot append to a shard, so they do the same update as above.
    *family("append", "update", TEN, dict(wide=30.0), zarrjet_flags=("--append",)),
    # Without --reencode, Zarrjet would move the stored bytes, while the peers decode and encode them.
    *family("copy", "copy", (), dict(zstd=1.4, shard=1.2), zarrjet_flags=("--reencode",)),
    Workload("start-up", 2.0, "start", "small"),
]

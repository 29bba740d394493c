"""The programs of bench/real on each library, for the real-use set and the sweep."""

import signal
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from clients.environments import HDF5_1_14, HDF5_2

from .peers import BENCH, BUILD, HDF5_VERSIONS, build_on_libhdf5
from .programs import BenchError, Result, run


@dataclass(frozen=True)
class Side:
    command: tuple[str | Path, ...]
    settings: Mapping[str, str] = field(default_factory=dict)
    words: tuple[str, ...] = ()

    def having(self, *words: str, **settings: str) -> "Side":
        return replace(self, words=(*self.words, *words), settings={**self.settings, **settings})

    def output(self, row: str, folder: Path) -> str:
        return run([*self.command, "run", row, folder, "0", *self.words], self.settings)

    def digest(self, row: str, folder: Path) -> str:
        """Does the row once, and returns a sum of checksums of what it read."""
        return self.output(row, folder).split()[-1]

    def time(self, row: str, folder: Path, result: Result, limit_ms: int = 0) -> None:
        """A repetition that reaches the limit counts as having taken that long."""
        try:
            result.add(run([*self.command, "time", row, folder, str(limit_ms), *self.words], self.settings))
        except BenchError as error:
            if error.status != -signal.SIGALRM:
                raise
            if limit_ms < result.ms:
                result.ms, result.was_cut = limit_ms, True


@cache
def stock(version: str) -> Side:
    """libhdf5, with the filter plugins of the hdf5plugin package."""
    environment = HDF5_1_14 if version == HDF5_VERSIONS[0] else HDF5_2
    environment.install()
    plugins = next(environment.prefix.glob("lib/python3.*/site-packages/hdf5plugin/plugins"))
    sources = [BENCH / "real/on_hdf5.cpp", BUILD / "bench/libbench_real_rows.a"]
    flags = ["-std=c++20", *run(["pkg-config", "--cflags", "--libs", "liblzf", "libdeflate"]).split()]
    return Side((build_on_libhdf5(version, "bench_real", "c++", sources, flags),), {"HDF5_PLUGIN_PATH": str(plugins)})


def reference() -> Side:
    """Makes the files that are read, and checks those that are written."""
    return stock(HDF5_VERSIONS[-1]).having("tuned")


# Edits are held to the targets without the barriers against power cuts, which libhdf5 does not have.
LIKE_LIBHDF5 = {"PENTAD_DURABILITY": "process"}


def cpp_api() -> Side:
    return Side((BUILD / "bin/bench_real",), LIKE_LIBHDF5)


def c_api() -> Side:
    """libhdf5's program, unchanged, on the drop-in."""
    return Side(stock(HDF5_VERSIONS[-1]).command, {"LD_LIBRARY_PATH": str(BUILD / "lib/pentad/hdf5-2"), **LIKE_LIBHDF5})

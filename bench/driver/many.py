"""`./dev bench many`: thousands of small JLD files from Python, beside h5py."""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .peers import BENCH, BUILD
from .programs import run
from .python import ENVIRONMENT
from .report import TIE, number, print_list, table

WAYS = ("h5py", "loop", "read_each", "read_many")
REPS = 3
MOST_SLOWDOWN = 1.1
# What `read_each` may come to hold ahead of its caller, with files as small as these.
MOST_GROWTH = 4 << 20

LEGEND = (
    "Best times in milliseconds to read every variable and keep it, with the ratio to a loop over\n"
    "h5py. The loop calls `pentad.jld.load`. Cold files were dropped from the page cache with `posix_fadvise`."
)


def _side(*arguments: object) -> Any:
    command: list[str | Path] = [ENVIRONMENT.python, BENCH / "many_side.py", *map(str, arguments)]
    return json.loads(run(command, {"PYTHONPATH": str(BUILD / "python")}))


@dataclass(frozen=True)
class Files:
    count: int
    side: int = 5
    names: Sequence[str] = ("x",)

    def made_in(self, parent: Path) -> tuple[Path, int]:
        folder = parent / f"{self.count}-of-{self.side}"
        if not folder.exists():
            folder.mkdir()
            _side("make", folder, self.count, self.side, *self.names)
        return folder, self.count


@dataclass(frozen=True)
class Speed:
    files: Files
    cache: str = "warm"
    targets: Mapping[str, float] = field(default_factory=dict)


SMALL = Files(10_000)
LARGE = Files(500, side=160, names=("a", "b", "c", "d", "e"))
SPEEDS = {
    "5x5": Speed(SMALL, targets={"loop": 15, "read_many": 40}),
    "5x5-cold": Speed(SMALL, "cold"),
    "1MB": Speed(LARGE),
    "1MB-cold": Speed(LARGE, "cold"),
}
# The files, and how often each is loaded.
BATCHES = {"flat-many": (SMALL, 1), "flat-one": (Files(1), 20_000)}
ROWS = (*SPEEDS, *BATCHES, "memory")


def _speed(name: str, folder: Path, reps: int, rounds: int, misses: list[str]) -> dict[str, str]:
    row = SPEEDS[name]
    files = row.files.made_in(folder)
    best = dict.fromkeys(WAYS, float("inf"))
    for round_number in range(rounds):
        for way in WAYS[:: -1 if round_number % 2 else 1]:
            best[way] = min(best[way], _side("time", *files, way, row.cache, reps))
    cells = {"Row": name, "Files": f"{row.files.count:,}", "h5py": number(best["h5py"])}
    for way in WAYS[1:]:
        speedup = best["h5py"] / best[way]
        cells[way] = f"{number(best[way])} ({number(speedup)}x)"
        if speedup < row.targets.get(way, TIE):
            misses.append(f"{name}: {way} is {speedup:.2f}x h5py, where the target is {row.targets.get(way, 1)}x")
    return cells


def _batches(name: str, folder: Path, processes: int, misses: list[str]) -> str:
    files, times = BATCHES[name]
    runs = [_side("batches", *files.made_in(folder), times) for _ in range(processes)]
    first, last = min(each[0] for each in runs), min(each[-1] for each in runs)
    if last > MOST_SLOWDOWN * first:
        misses.append(f"{name}: the last batch takes {last / first:.2f} times as long as the first")
    return (
        f"{name}: of {files.count * times:,} loads, the first 500 take {number(first)} ms and the last {number(last)}"
    )


def _memory(folder: Path, misses: list[str]) -> Iterator[str]:
    for way in ("loop", "read_each"):
        early, late = _side("memory", *Files(100_000).made_in(folder), way)
        if late - early > MOST_GROWTH:
            misses.append(f"memory: {way} grows by {late - early:,} bytes")
        yield f"memory: {way} peaks at {early / 2**20:.1f} MiB after 10,000 files and {late / 2**20:.1f} after 100,000"


def compare(options: argparse.Namespace) -> bool:
    folder, reps, rounds = options.dir, options.reps, options.rounds
    ENVIRONMENT.install()
    records: list[dict[str, str]] = []
    notes: list[str] = []
    misses: list[str] = []
    for name in options.rows:
        print(f"Measuring {name}", file=sys.stderr)
        if name in SPEEDS:
            records.append(_speed(name, folder, reps or REPS, rounds, misses))
        elif name in BATCHES:
            notes.append(_batches(name, folder, (reps or REPS) * rounds, misses))
        else:
            notes += _memory(folder, misses)
    if records:
        print(*table(records, options.markdown), "", LEGEND, "", sep="\n")
    print(*(f"- {note}" for note in notes), sep="\n")
    print_list("Missed targets", misses)
    return not misses

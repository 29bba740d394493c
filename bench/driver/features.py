"""Runs bench/features.py on both versions of libhdf5, and on Pentad in place of each."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from clients.environments import HDF5_1_14, HDF5_2

from .peers import BENCH, BUILD
from .programs import run
from .report import TIE, number, table


def _improve(best: dict[str, list[float]], prefix: Sequence[str | Path], folder: Path, names: Sequence[str]) -> None:
    for environment in (HDF5_1_14, HDF5_2):
        environment.install()
        output = run([*prefix, environment.python, BENCH / "features.py", folder, *names])
        for name, times in json.loads(output).items():
            best[name] = list(map(min, times, best.get(name, times)))


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cases", metavar="A,B", help="run only the cases whose names hold one of these")


def compare(options: argparse.Namespace) -> bool:
    folder, names = options.dir, options.cases.split(",") if options.cases else []
    print("Measuring each type, filter and selection", file=sys.stderr)
    theirs: dict[str, list[float]] = {}
    ours: dict[str, list[float]] = {}
    for _ in range(options.rounds):
        _improve(theirs, [], folder, names)
        _improve(ours, [BUILD / "bin/pentad", "run"], folder, names)
    records: list[dict[str, str]] = []
    slower: list[str] = []
    for name in ours:
        records.append({"Case": name})
        for way, peer, own in zip(("Write", "Read"), theirs[name], ours[name], strict=True):
            records[-1] |= {f"{way}: libhdf5": number(1000 * peer), f"{way}: Pentad": number(1000 * own)}
            records[-1][f"{way} ratio"] = f"{number(peer / own)}x"
            if peer / own < TIE:
                slower.append(f"{name} ({way.lower()})")
    print(*table(records, options.markdown), sep="\n")
    print(f"\nBest times in milliseconds. Slower than libhdf5: {'; '.join(slower) or 'none'}")
    return not slower

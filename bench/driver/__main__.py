"""The command line of `./dev bench`."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from . import core, features, many, netcdf, python, real, scale, sweep
from .peers import BUILD
from .programs import BenchError, positive


@dataclass(frozen=True)
class BenchSet:
    summary: str
    # Gets the options, with `dir` an empty folder. Prints its results, and returns whether every target was met.
    compare: Callable[[argparse.Namespace], bool]
    # What `--rows` chooses from.
    rows: Collection[str] = ()
    add_options: tuple[Callable[[argparse.ArgumentParser], None], ...] = ()


def add_rounds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="processes per contestant (default: 3)")


def add_reps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reps", type=positive, metavar="N", help="repetitions in each process (default: by row)")


SETS = {
    "core": BenchSet("beside libhdf5 and rust-hdf5", core.compare, core.ROWS, (add_rounds, add_reps, core.add_options)),
    "real": BenchSet("what users report, through each interface", real.compare, real.ROWS, (real.add_options,)),
    "python": BenchSet("the Python package and xarray", python.compare, python.ROWS, (add_rounds, add_reps)),
    "many": BenchSet("thousands of JLD files", many.compare, many.ROWS, (add_rounds, add_reps)),
    "netcdf": BenchSet("beside libnetcdf", netcdf.compare, netcdf.ALL_ROWS, (add_rounds,)),
    "features": BenchSet("each type, filter and selection", features.compare, (), (add_rounds, features.add_options)),
    "sweep": BenchSet("random datasets and access patterns", sweep.compare, (), (sweep.add_options,)),
    "scale": BenchSet("ten times the items, and a stream of 20 GB", scale.compare, scale.ROWS),
}


def parse_options(name: str, words: list[str]) -> argparse.Namespace:
    chosen = SETS[name]
    parser = argparse.ArgumentParser(prog=f"./dev bench {name}", description=f"Measures {chosen.summary}.")
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a target is missed")
    parser.add_argument("--dir", type=Path, default=BUILD, metavar="D", help="where files go (default: build folder)")
    parser.add_argument("--markdown", action="store_true", help="print tables as Markdown")
    if chosen.rows:
        parser.add_argument("--rows", metavar="A,B", default=",".join(chosen.rows), help="run only these rows")
    for add in chosen.add_options:
        add(parser)
    options = parser.parse_args(words)
    if not options.dir.is_dir():
        parser.error(f"{options.dir} is not a folder")
    if chosen.rows:
        options.rows = list(dict.fromkeys(options.rows.split(",")))
        if unknown := [row for row in options.rows if row not in chosen.rows]:
            parser.error(f"no row {', '.join(unknown)}; choose from {', '.join(chosen.rows)}")
    return options


def passes(name: str, options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory(prefix="pentad-bench-", dir=options.dir) as folder:
        options.dir = Path(folder)
        return SETS[name].compare(options) or not options.check


def main(words: list[str]) -> int:
    if words and words[0] in SETS:
        return 0 if passes(words[0], parse_options(words[0], words[1:])) else 1
    if not words or "--help" in words or not words[0].startswith("--"):
        print("Usage: ./dev bench SET [OPTIONS]. With options and no set, such as --check, it runs every set.\n")
        print(*(f"  {name:10}{each.summary}" for name, each in SETS.items()), sep="\n")
        print("\nPeers are installed with micromamba, cargo and pip, in build/peers or in $PENTAD_BENCH_PEERS.")
        return 0 if "--help" in words else 2
    missed = []
    for name, options in [(name, parse_options(name, words)) for name in SETS]:
        print(f"\n== {name}\n", flush=True)
        if not passes(name, options):
            missed.append(name)
    if missed:
        print(f"\nSets with missed targets: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(2)

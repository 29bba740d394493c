"""The command line of `./dev bench`."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from . import many, netcdf, python
from .features import compare_features
from .measure import Line, measure, modes, reference_writer
from .peers import BUILD, PENTAD
from .programs import BenchError
from .report import report
from .rows import SETS, Row


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def chosen_rows(parser: argparse.ArgumentParser, listed: str | None, rows: Collection[str]) -> list[str]:
    names = list(dict.fromkeys(listed.split(",") if listed else rows))
    if unknown := [name for name in names if name not in rows]:
        parser.error(f"no row {', '.join(unknown)}; choose from {', '.join(rows)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Measures Pentad beside libhdf5 and rust-hdf5, which it installs with micromamba and cargo.",
        epilog="The peers go to build/peers, or to the folder $PENTAD_BENCH_PEERS.",
    )
    parser.add_argument(
        "set", choices=[*SETS, "python", "many", "features"], help="or netcdf, which has options of its own"
    )
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a target is missed")
    parser.add_argument("--rows", metavar="A,B", help="run only these rows")
    parser.add_argument("--reps", type=positive, metavar="N", help="repetitions in each process (default: by row)")
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="processes per contestant (default: 3)")
    parser.add_argument("--dir", type=Path, default=BUILD, metavar="D", help="where files go (default: build folder)")
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    parser.add_argument(
        "--profile",
        nargs="?",
        const="",
        metavar="COMMAND",
        help="run only Pentad's program, in this environment, and under COMMAND if given: --profile 'perf record -g'",
    )
    arguments = parser.parse_args()

    if not arguments.dir.is_dir():
        parser.error(f"{arguments.dir} is not a folder")
    if arguments.set == "features":
        arguments.rows = arguments.rows.split(",") if arguments.rows else []
        return arguments

    if arguments.set == "many":
        if arguments.profile is not None:
            parser.error("--profile is for the C++ sets; bench/many_side.py runs one row of this one")
        arguments.rows = chosen_rows(parser, arguments.rows, many.ROWS)
        return arguments

    if arguments.set == "python" and arguments.profile is not None:
        parser.error("--profile is for the C++ sets; `python -m python_side` runs one Python row")
    rows = {row.name: row for row in (python.ROWS if arguments.set == "python" else SETS[arguments.set].rows)}
    arguments.rows = [rows[name] for name in chosen_rows(parser, arguments.rows, rows)]
    return arguments


def profile(row: Row, folder: Path, reps: int, wrapper: str) -> None:
    file = folder / "data.h5"
    if not row.writes:
        reference_writer().make(row.name, file)
    for _, mapped in modes(row):
        program = replace(PENTAD, variant="mapped" if mapped else "")
        command = [*shlex.split(wrapper), *map(str, program.time_command(row.name, file, reps))]
        print(shlex.join(command), file=sys.stderr)
        subprocess.run(command, check=True)


def main() -> int:
    if sys.argv[1:2] == ["netcdf"]:
        return netcdf.main(sys.argv[2:])
    arguments = parse_arguments()
    if arguments.set in ("features", "many"):
        with tempfile.TemporaryDirectory(prefix="pentad-bench-", dir=arguments.dir) as folder:
            if arguments.set == "many":
                met = many.compare(arguments.rows, Path(folder), arguments.reps, arguments.rounds, arguments.markdown)
            else:
                met = compare_features(Path(folder), arguments.rows, arguments.markdown)
        return 1 if arguments.check and not met else 0

    if arguments.set == "python":
        met = python.compare(arguments.rows, arguments.dir, arguments.reps, arguments.rounds, arguments.markdown)
        return 1 if arguments.check and not met else 0

    lines: list[Line] = []
    for row in arguments.rows:
        reps = arguments.reps or row.reps
        with tempfile.TemporaryDirectory(prefix="pentad-bench-", dir=arguments.dir) as folder:
            if arguments.profile is not None:
                profile(row, Path(folder), reps, arguments.profile)
            else:
                print(f"Measuring {row.name}", file=sys.stderr)
                lines += measure(row, Path(folder), reps, arguments.rounds)
    met = not lines or report(SETS[arguments.set], lines, arguments.markdown)
    return 1 if arguments.check and not met else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(2)

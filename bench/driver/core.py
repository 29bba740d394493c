"""`./dev bench core`: the core set, through C++ and the C API."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from . import chart
from .measure import Line, measure, modes, reference_writer
from .peers import PENTAD
from .report import report, speedup_over
from .rows import CORE, Row

ROWS = {row.name: row for row in CORE.rows}


def add_options(parser: argparse.ArgumentParser) -> None:
    chart.add_option(parser)
    parser.add_argument(
        "--profile",
        nargs="?",
        const="",
        metavar="COMMAND",
        help="run only Pentad's program, in this environment, and under COMMAND if given: --profile 'perf record -g'",
    )


def profile(row: Row, folder: Path, reps: int, wrapper: str) -> None:
    file = folder / "data.h5"
    if not row.writes:
        reference_writer().make(row.name, file)
    for _, mapped in modes(row):
        program = replace(PENTAD, variant="mapped" if mapped else "")
        command = [*shlex.split(wrapper), *map(str, program.time_command(row.name, file, reps))]
        print(shlex.join(command), file=sys.stderr)
        subprocess.run(command, check=True)


def compare(options: argparse.Namespace) -> bool:
    lines: list[Line] = []
    for row in (ROWS[name] for name in options.rows):
        reps = options.reps or row.reps
        with tempfile.TemporaryDirectory(dir=options.dir) as folder:
            if options.profile is not None:
                profile(row, Path(folder), reps, options.profile)
            else:
                print(f"Measuring {row.name}", file=sys.stderr)
                lines += measure(row, Path(folder), reps, options.rounds)
    if options.chart and lines:
        bars = [chart.Bar(line.row.name, speedup_over(line.pentad, line.libhdf5)) for line in lines if line.leads]
        chart.draw(options.chart, "Core set: times as fast as libhdf5", bars)
    return not lines or report(CORE, lines, options.markdown)

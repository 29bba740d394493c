"""`./dev bench python`: the Python package and its xarray engine, beside their peers."""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from clients.environments import HDF5_1_14, Environment
from python_side import LIMIT_SECONDS

from .peers import BENCH, BUILD
from .programs import Result, run
from .report import TIE, number, print_list, table
from .rows import CORE, Row

ENVIRONMENT = Environment(
    "python-peers",
    ("numpy==2.4.6", "h5py==3.16.0", "netCDF4==1.7.6", "xarray==2026.9.0", "hidefix==0.12.0", "pyfive==1.3.1"),
    conda=False,
)

XARRAY_ROWS = (Row("satellite", 3, reps=2, compressed=True), Row("climate", 3, reps=2, compressed=True))
ROWS = {row.name: row for row in (*CORE.rows, *XARRAY_ROWS)}
# Against h5py on the core set, and against the netcdf4 engine in xarray.
TARGETS = {"many-files": 15, "satellite": 3, "climate": 3}
MEAN_TARGET = 4
COMPRESSED_RUN_TARGET = 3

LEGEND = (
    "Best times in milliseconds. A blank is a row that the library cannot do. The ratio is to h5py, or in xarray\n"
    "to the netcdf4 engine. Run is the library under `pentad run`, with its ratio to the same library without it.\n"
    "h5py is the faster of those on libhdf5 1.14.6 and 2.0."
)


@dataclass(frozen=True)
class Contestant:
    library: str
    under_run: bool = False
    environment: Environment = ENVIRONMENT

    def __call__(self, *arguments: str | Path) -> str:
        prefix: list[str | Path] = [BUILD / "bin/pentad", "run"] if self.under_run else []
        command = [*prefix, self.environment.python, "-P", "-m", "python_side", *arguments]
        return run(command, {"PYTHONPATH": f"{BENCH}:{BUILD / 'python'}"})


PENTAD, H5PY, NETCDF4 = Contestant("pentad"), Contestant("h5py"), Contestant("netCDF4")
PEERS = (H5PY, NETCDF4, Contestant("hidefix"), Contestant("pyfive"))
UNDER_RUN = {peer: Contestant(peer.library, under_run=True) for peer in (H5PY, NETCDF4)}

Times = Mapping[Contestant, float]


def measure(row: Row, folder: Path, reps: int, rounds: int) -> Times:
    """The best time of each contestant that can do the row. `folder` is empty, and takes the row's files."""
    file = folder / "data.h5"
    if not row.writes:
        H5PY("make", row.name, file)
    results = {contestant: Result() for contestant in (PENTAD, *PEERS, *UNDER_RUN.values())}
    # PyPI's h5py has libhdf5 2.0, which is much slower than 1.14 on some rows. The faster of the two counts.
    for newer in H5PY, UNDER_RUN[H5PY]:
        results[replace(newer, environment=HDF5_1_14)] = results[newer]
    for round_number in range(rounds):
        for contestant in list(results)[:: -1 if round_number % 2 else 1]:
            output = contestant("write" if row.writes else "read", row.name, file, contestant.library, str(reps))
            if not output:
                del results[contestant]
                continue
            results[contestant].add(output)
            if row.writes:
                if round_number == 0 and (contestant == PENTAD or contestant.under_run):
                    H5PY("check", row.name, file)
                file.unlink()
    return {contestant: result.ms for contestant, result in results.items()}


def _speedup(times: Times) -> float:
    return times[H5PY if H5PY in times else NETCDF4] / times[PENTAD]


def _misses(row: Row, times: Times) -> Iterator[str]:
    if (speedup := _speedup(times)) < TARGETS.get(row.name, 0):
        yield f"{speedup:.2f}x, where the target is {TARGETS[row.name]}x"
    for peer in PEERS:
        if peer in times and (speedup := times[peer] / times[PENTAD]) < TIE:
            yield f"slower than {peer.library}, at {speedup:.2f}x"
    target = COMPRESSED_RUN_TARGET if row.compressed else 1
    for peer, ours in UNDER_RUN.items():
        if peer in times and (speedup := times[peer] / times[ours]) < (target if row.compressed else TIE):
            yield f"{peer.library} under `pentad run` gains {speedup:.2f}x, where the target is {target}x"


def _cells(row: Row, times: Times) -> dict[str, str]:
    cells = {"Row": row.name + ", in xarray" * (row in XARRAY_ROWS)}
    cells |= {
        peer.library: "> " * (times.get(peer) == 1000 * LIMIT_SECONDS) + number(times.get(peer)) for peer in PEERS
    }
    cells |= {"Pentad": number(times[PENTAD]), "Ratio": f"{number(_speedup(times))}x"}
    cells["Target"] = f"{TARGETS[row.name]}x" if row.name in TARGETS else ""
    for peer, ours in UNDER_RUN.items():
        gain = f"{number(times[ours])} ({number(times[peer] / times[ours])}x)" if peer in times else ""
        cells[f"Run: {peer.library}"] = gain
    return cells | {"Result": "MISSED" if any(_misses(row, times)) else "met"}


def report(lines: Sequence[tuple[Row, Times]], markdown: bool) -> bool:
    """Prints the table, the geometric mean and the missed targets. Returns whether every target was met."""
    print(*table([_cells(*line) for line in lines], markdown), "", LEGEND, sep="\n")
    misses = [f"{row.name}: {miss}" for row, times in lines for miss in _misses(row, times)]
    if speedups := [_speedup(times) for row, times in lines if row in CORE.rows]:
        mean = geometric_mean(speedups)
        print(f"\nGeometric mean: {mean:.2f}x h5py over {len(speedups)} rows (target {MEAN_TARGET}x)")
        if mean < MEAN_TARGET and len(speedups) == len(CORE.rows):
            misses.append(f"geometric mean: {mean:.2f}x h5py, where the target is {MEAN_TARGET}x")
    print_list("Missed targets", misses)
    return not misses


def compare(options: argparse.Namespace) -> bool:
    ENVIRONMENT.install()
    HDF5_1_14.install()
    lines = []
    for row in (ROWS[name] for name in options.rows):
        print(f"Measuring {row.name}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=options.dir) as folder:
            lines.append((row, measure(row, Path(folder), options.reps or row.reps, options.rounds)))
    return report(lines, options.markdown)

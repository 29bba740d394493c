"""`./dev bench real`: what users of the peers report, through C++, the C API, Python, and h5py under `pentad run`."""

import argparse
import shutil
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from clients.environments import PYPI

from . import chart
from .peers import BENCH, BUILD, HDF5_VERSIONS
from .programs import BenchError, Result, positive
from .report import TIE, number, print_list, table
from .rows import SIZE_MARGIN
from .sides import LIKE_LIBHDF5, Side, c_api, cpp_api, reference, stock

ROW_TARGET = 2
MEAN_TARGET = 6


@dataclass(frozen=True)
class Row:
    """bench/real/real_use.cpp says what work each does. The row `KIND-write` makes the file of `KIND-...`."""

    name: str
    # For a row that changes the file: the row that reads the result.
    checked_by: str | None = None
    compressed: bool = False
    in_python: bool = True

    @property
    def maker(self) -> str:
        return self.name.split("-")[0] + "-write"


_ROWS = (
    Row("satellite-all"),
    Row("satellite-windows"),
    Row("climate-write", "climate-all", compressed=True),
    Row("climate-all"),
    Row("climate-series"),
    Row("planes-write", "planes-all", compressed=True),
    Row("planes-all"),
    Row("cube-stride"),
    Row("line-points"),
    Row("line-blocks", in_python=False),
    Row("loader-threads"),
    Row("loader-forks"),
    Row("detector-write", "detector-all", compressed=True),
    Row("detector-all"),
    Row("group-write", "group-open"),
    Row("group-list"),
    Row("group-open"),
    Row("events-write", "events-all"),
    Row("events-member"),
    Row("strings-write", "strings-all", compressed=True),
    Row("strings-all"),
    Row("strings-random"),
    Row("virtual-frames"),
    Row("edit", "edit-all"),
)
ROWS = {row.name: row for row in _ROWS}

# Each of Pentad's contestants, and the peer that it is compared with.
PEER_OF = {"C++": "libhdf5", "One thread": "libhdf5", "C API": "libhdf5", "Python": "h5py", "Run": "h5py"}
LEGEND = (
    "Best times in milliseconds, and ratios to libhdf5, or for Python and Run (h5py under `pentad run`) to h5py.\n"
    "A peer marked > was stopped at the limit. Tuned is libhdf5 2.2 with a cache of 1 GiB. Peak and File are those of\n"
    "Pentad and libhdf5. Edits run with PENTAD_DURABILITY=process."
)

Results = Mapping[str, Result]


def contestants(row: Row, source: Path, interfaces: list[str]) -> Iterator[tuple[str, Side]]:
    if "c" in interfaces:
        yield from (("libhdf5", stock(version)) for version in HDF5_VERSIONS)
        yield from {"Tuned": reference(), "C++": cpp_api(), "C API": c_api()}.items()
        yield "One thread", cpp_api().having(PENTAD_THREADS="1")
        if row.name == "edit":
            yield "Power", Side(cpp_api().command)
    if "python" in interfaces and row.in_python:
        PYPI.install()
        script = (PYPI.python, "-P", BENCH / "real_use.py")
        yield "h5py", Side(script, {}, ("h5py", str(source)))
        yield "Python", Side(script, {"PYTHONPATH": str(BUILD / "python"), **LIKE_LIBHDF5}, ("pentad", str(source)))
        yield "Run", Side((BUILD / "bin/pentad", "run", *script), LIKE_LIBHDF5, ("h5py", str(source)))


def _fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def measure(row: Row, root: Path, interfaces: list[str], limit_ms: int, checks: bool) -> Results:
    source = root / row.maker
    if not source.exists():
        reference().output(row.maker, _fresh(source))
    writes = row.name == row.maker

    def folder() -> Path:
        return _fresh(root / "written") if writes else source

    def digest(side: Side) -> str:
        place = folder()
        own = side.digest(row.name, place)
        return reference().digest(row.checked_by, place) if row.checked_by else own

    results: dict[str, Result] = {}
    for name, side in contestants(row, source, interfaces):
        side.time(row.name, folder(), results.setdefault(name, Result()), 0 if name in ("C++", "Python") else limit_ms)
    if not checks:
        return results

    expected = reference().digest(row.checked_by, source) if writes and row.checked_by else digest(reference())
    for name, side in contestants(row, source, interfaces):
        if name == "libhdf5":
            results[name].file_bytes = (source / "data.h5").stat().st_size
        elif name in PEER_OF and name != "One thread" and not results[name].was_cut:
            if digest(side) != expected:
                raise BenchError(f"{row.name}: {name} gives other values than libhdf5")
            results[name].file_bytes = (root / "written/data.h5").stat().st_size if writes else 0
    return results


def _ratio(results: Results, name: str) -> float:
    return results[PEER_OF[name]].ms / results[name].ms


def _misses(row: Row, results: Results) -> Iterator[str]:
    for name in PEER_OF.keys() & results.keys():
        target = ROW_TARGET if name in ("C++", "C API") else TIE
        if not results[name].was_cut and _ratio(results, name) < target:
            yield f"{name} is {_ratio(results, name):.2f}x {PEER_OF[name]}, where the target is {target}x"
    if row.compressed and "C++" in results and results["C++"].file_bytes > SIZE_MARGIN * results["libhdf5"].file_bytes:
        yield "the file is more than 3% larger than libhdf5's"


def _cells(row: Row, results: Results, interfaces: list[str]) -> dict[str, str]:
    def time(name: str) -> str:
        if name not in results:
            return ""
        text = ">" * results[name].was_cut + number(results[name].ms)
        if name not in PEER_OF or results[name].was_cut:
            return text
        return f"{text} ({'>' * results[PEER_OF[name]].was_cut}{number(_ratio(results, name))}x)"

    cells = {"Row": row.name}
    if "c" in interfaces:
        cells |= {name: time(name) for name in ("libhdf5", "Tuned", "C++", "One thread", "C API")}
        both = results["C++"], results["libhdf5"]
        cells["Peak MiB"] = " / ".join(f"{each.peak_bytes / 2**20:.0f}" if each.peak_bytes else "-" for each in both)
        cells["File MiB"] = " / ".join(number(each.file_bytes / 2**20) for each in both) if both[0].file_bytes else ""
    if "python" in interfaces:
        cells |= {name: time(name) for name in ("h5py", "Python", "Run")}
    return cells


def report(lines: Mapping[Row, Results], interfaces: list[str], markdown: bool) -> bool:
    """Prints the table, the missed targets and the geometric means. Returns whether every target was met."""
    print(*table([_cells(*line, interfaces) for line in lines.items()], markdown), "", LEGEND, sep="\n")
    for results in lines.values():
        if "Power" in results:
            print(f"At the default durability, the edits take {number(results['Power'].ms)} ms.")
    misses = [f"{row.name}: {miss}" for row, results in lines.items() for miss in _misses(row, results)]
    means = []
    for name, peer in PEER_OF.items():
        if ratios := [_ratio(each, name) for each in lines.values() if name in each and not each[name].was_cut]:
            means.append(f"{name}: {geometric_mean(ratios):.2f}x {peer} over {len(ratios)} rows")
            if name in ("C++", "C API") and len(ratios) == len(ROWS) and geometric_mean(ratios) < MEAN_TARGET:
                misses.append(f"{means[-1]}, where the target is {MEAN_TARGET}x")
    print_list("Missed targets", misses)
    print_list("Geometric means", means)
    return not misses


def add_options(parser: argparse.ArgumentParser) -> None:
    chart.add_option(parser)
    parser.add_argument("--only", choices=["c", "python"], help="run only C++ and the C API, or only Python")
    parser.add_argument("--limit", type=positive, default=5, metavar="S", help="stop a peer after S seconds (5)")
    parser.add_argument("--no-values", action="store_true", help="only time, without comparing the values")


def compare(options: argparse.Namespace) -> bool:
    interfaces = [options.only] if options.only else ["c", "python"]
    lines = {}
    for row in (ROWS[name] for name in options.rows):
        print(f"Measuring {row.name}", file=sys.stderr)
        lines[row] = measure(row, options.dir, interfaces, 1000 * options.limit, not options.no_values)
    if options.chart and "c" in interfaces:
        bars = [chart.Bar(row.name, _ratio(each, "C++"), each["libhdf5"].was_cut) for row, each in lines.items()]
        chart.draw(options.chart, "Real-use set: times as fast as libhdf5", bars)
    return report(lines, interfaces, options.markdown)

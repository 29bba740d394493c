"""`./dev bench netcdf`: one program on libnetcdf and on Pentad's stand-in for it."""

import argparse
import math
import sys
from functools import cache
from pathlib import Path

from .peers import BENCH, BUILD, PEERS, install_from_conda
from .programs import BenchError, run

VERSION = "4.10.1"
# The fastest release at variable-length attributes. It does not copy the strings in a sequence, so it sits those out.
OLD_VERSION = "4.8.1"
OURS = {"LD_LIBRARY_PATH": str(BUILD / "lib/pentad/hdf5-2")}

VLEN_ROW = "vlen-attribute"
VLEN_TARGET = 1.2
VLEN_BASES = {"byte": 1, "char": 2, "ushort": 8, "double": 6, "string": 12}
# The base type, how many sequences, and their length.
VLEN_SHAPES = [*((base, 100, 100) for base in VLEN_BASES), ("byte", 1, 100), ("byte", 1000, 4), ("double", 10, 1000)]

# Each row with the speed-up that it aims for, and the row that makes the file which it reads.
ROWS: dict[str, tuple[float, str | None]] = {
    "wide-define": (10, None),
    "wide-read-one": (10, "wide-define"),
    "wide-list": (10, "wide-define"),
    "wide-every-fourth": (10, "wide-define"),
    "strided-put": (5, None),
    "strided-get": (5, "strided-put"),
    "classic-write": (2, None),
    "classic-read": (2, "classic-write"),
    "classic-series": (2, "classic-write"),
}
ALL_ROWS = (VLEN_ROW, *ROWS)


@cache
def build_program(version: str) -> Path:
    prefix = PEERS / f"netcdf-{version}"
    if not (prefix / "include/netcdf.h").exists():
        install_from_conda(f"libnetcdf {version}", prefix, f"libnetcdf={version}=nompi*")
    program = BUILD / f"bin/bench_netcdf-{version}"
    linking = [f"-L{prefix}/lib", "-lnetcdf", f"-Wl,--enable-new-dtags,-rpath,{prefix}/lib"]
    run(["cc", "-O3", f"-I{prefix}/include", BENCH / "netcdf_side.c", *linking, "-o", program])
    return program


def measure(row: str, folder: Path, rounds: int) -> list[float]:
    """The best milliseconds of libnetcdf, of Pentad, and of Pentad on one thread."""
    program = build_program(VERSION)
    maker = ROWS[row][1]
    file = folder / f"{maker or 'written'}.nc"
    if maker and not file.exists():
        run([program, maker, file])

    def once(settings: dict[str, str]) -> float:
        if not maker:
            file.unlink(missing_ok=True)
        return int(run([program, row, file], settings)) / 1e6

    times = [[once(settings) for settings in ({}, OURS, OURS | {"PENTAD_THREADS": "1"})] for _ in range(rounds)]
    # libnetcdf checks what Pentad wrote last.
    if reader := next((name for name, (_, source) in ROWS.items() if source == row), None):
        run([program, reader, file])
    return [min(column) for column in zip(*times, strict=True)]


def report_rows(rows: list[str], folder: Path, rounds: int) -> list[str]:
    """Prints a table, and returns the rows that miss their targets. So does the next."""
    missed = []
    print(f"{'row':18}{'libnetcdf ms':>14}{'Pentad ms':>12}{'one thread':>12}{'speed-up':>10}{'target':>8}")
    for row in rows:
        theirs, ours, one_thread = measure(row, folder, rounds)
        target = ROWS[row][0]
        print(f"{row:18}{theirs:14.2f}{ours:12.2f}{one_thread:12.2f}{theirs / ours:9.1f}x{target:7}x", flush=True)
        if theirs / ours < target:
            missed.append(row)
    return missed


def measure_vlens(base: str, count: int, length: int, folder: Path, rounds: int) -> dict[str, tuple[float, float]]:
    """By contestant, the best milliseconds with and without the freeing."""
    program = build_program(VERSION)
    contestants = {
        VERSION: (program, VLEN_ROW, {}),
        "ours": (program, VLEN_ROW, OURS),
        "floor": (program, "vlen-floor", {}),
    }
    if base != "string":
        contestants[OLD_VERSION] = (build_program(OLD_VERSION), VLEN_ROW, {})
    arguments = [str(word) for word in (folder / "vlen.nc", VLEN_BASES[base], count, length)]
    best = dict.fromkeys(contestants, (math.inf, math.inf))
    for _ in range(rounds):
        for name, (binary, row, settings) in contestants.items():
            whole, get = (int(word) / 1e6 for word in run([binary, row, *arguments], settings).split())
            best[name] = min(best[name][0], whole), min(best[name][1], get)
    return best


def report_vlens(folder: Path, rounds: int) -> list[str]:
    missed = []
    titles = (f"{OLD_VERSION} ms (get)", VERSION, "Pentad", "malloc, free")
    print(f"{VLEN_ROW:18}{''.join(f'{title:>16}' for title in titles)}{'speed-up':>10}{'of floor':>10}")
    for base, count, length in VLEN_SHAPES:
        times = measure_vlens(base, count, length, folder, rounds)
        cells = [
            "{:.2f} ({:.2f})".format(*times[key]) if key in times else ""
            for key in (OLD_VERSION, VERSION, "ours", "floor")
        ]
        ours, floor = times.pop("ours")[0], times.pop("floor")[0]
        gain = min(times.values())[0] / ours
        name = f"{base} {count}x{length}"
        print(f"{name:18}{''.join(f'{cell:>16}' for cell in cells)}{gain:9.2f}x{ours / floor:9.2f}x", flush=True)
        if gain < VLEN_TARGET and ours > 1.1 * floor:
            missed.append(name)
    return missed


def compare(options: argparse.Namespace) -> bool:
    if not (BUILD / "lib/pentad/hdf5-2/libnetcdf.so.22").exists():
        raise BenchError("Pentad's libnetcdf is not built")
    missed = report_vlens(options.dir, options.rounds) if VLEN_ROW in options.rows else []
    if others := [row for row in options.rows if row != VLEN_ROW]:
        missed += report_rows(others, options.dir, options.rounds)
    if missed:
        print(f"Missed: {', '.join(missed)}", file=sys.stderr)
    return not missed

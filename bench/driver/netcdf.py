"""`./dev bench netcdf`: one program on libnetcdf and on Pentad's stand-in for it."""

import argparse
import sys
import tempfile
from pathlib import Path

from .peers import BENCH, BUILD, PEERS, install_from_conda
from .programs import BenchError, run

VERSION = "4.10.1"

# Each row with the speed-up that it aims for, and the row that makes the file which it reads.
ROWS: dict[str, tuple[float, str | None]] = {
    "vlen-attribute": (1.2, None),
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


def build_program() -> Path:
    prefix = PEERS / f"netcdf-{VERSION}"
    if not (prefix / "include/netcdf.h").exists():
        install_from_conda(f"libnetcdf {VERSION}", prefix, f"libnetcdf={VERSION}=nompi*")
    program = BUILD / "bin/bench_netcdf"
    linking = [f"-L{prefix}/lib", "-lnetcdf", f"-Wl,--enable-new-dtags,-rpath,{prefix}/lib"]
    run(["cc", "-O3", f"-I{prefix}/include", BENCH / "netcdf_side.c", *linking, "-o", program])
    return program


def measure(program: Path, row: str, folder: Path, rounds: int) -> list[float]:
    """The best milliseconds of libnetcdf, of Pentad, and of Pentad on one thread."""
    ours = {"LD_LIBRARY_PATH": str(BUILD / "lib/pentad/hdf5-2")}
    maker = ROWS[row][1]
    file = folder / f"{maker or 'written'}.nc"
    if maker and not file.exists():
        run([program, maker, file])

    def once(settings: dict[str, str]) -> float:
        if not maker:
            file.unlink(missing_ok=True)
        return int(run([program, row, file], settings)) / 1e6

    times = [[once(settings) for settings in ({}, ours, ours | {"PENTAD_THREADS": "1"})] for _ in range(rounds)]
    # libnetcdf checks what Pentad wrote last.
    if reader := next((name for name, (_, source) in ROWS.items() if source == row), None):
        run([program, reader, file])
    return [min(column) for column in zip(*times, strict=True)]


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench netcdf", description=f"Measures beside libnetcdf {VERSION}.")
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a target is missed")
    parser.add_argument("--rows", metavar="A,B", default=",".join(ROWS), help="run only these rows")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="processes per contestant (default: 3)")
    parser.add_argument("--dir", type=Path, default=BUILD, metavar="D", help="where files go (default: build folder)")
    arguments = parser.parse_args(words)
    if unknown := set(arguments.rows.split(",")) - set(ROWS):
        parser.error(f"no row {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    if not (BUILD / "lib/pentad/hdf5-2/libnetcdf.so.22").exists():
        raise BenchError("Pentad's libnetcdf is not built")

    program = build_program()
    missed = []
    print(f"{'row':18}{'libnetcdf ms':>14}{'Pentad ms':>12}{'one thread':>12}{'speed-up':>10}{'target':>8}")
    with tempfile.TemporaryDirectory(prefix="pentad-bench-", dir=arguments.dir) as folder:
        for row in arguments.rows.split(","):
            theirs, ours, one_thread = measure(program, row, Path(folder), max(arguments.rounds, 1))
            target = ROWS[row][0]
            print(f"{row:18}{theirs:14.2f}{ours:12.2f}{one_thread:12.2f}{theirs / ours:9.1f}x{target:7}x", flush=True)
            if theirs / ours < target:
                missed.append(row)
    if missed:
        print(f"Missed: {', '.join(missed)}", file=sys.stderr)
    return 1 if arguments.check and missed else 0

"""Finds the programs to compare, and installs the peers on first use."""

import os
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .programs import BenchError, Program, run

BENCH = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", BENCH.parent / "build/release"))
PEERS = Path(os.environ.get("PENTAD_BENCH_PEERS", BENCH.parent / "build/peers")).resolve()

PENTAD = Program(BUILD / "bin/bench_pentad")
FLOOR = Program(BUILD / "bin/bench_floor")

HDF5_VERSIONS = ("1.14.6", "2.2")
RUST_HDF5_VERSION = "0.8.7"
# Cargo features, by whether the build reads through a memory map.
RUST_BUILDS = {False: ("default", "parallel"), True: ("mmap", "parallel,mmap")}


def _install(what: str, *command: str | Path) -> None:
    if shutil.which(command[0]) is None:
        raise BenchError(f"{what} is installed with {command[0]}, which is not on the PATH")
    print(f"Installing {what} in {PEERS}", file=sys.stderr)
    run(command)


def install_from_conda(what: str, prefix: Path, package: str) -> None:
    channel = ("--override-channels", "--channel", "conda-forge")
    _install(what, "micromamba", "create", "--yes", "--prefix", prefix, *channel, package)


def build_on_libhdf5(
    version: str, name: str, compiler: str, sources: Sequence[Path], flags: Sequence[str] = ()
) -> Path:
    """Builds a program against that version from conda-forge."""
    prefix = PEERS / f"hdf5-{version}"
    if not (prefix / "include/hdf5.h").exists():
        install_from_conda(f"libhdf5 {version}", prefix, f"hdf5={version}=nompi*")

    program = BUILD / f"bin/{name}-{version}"
    newest = max(path.stat().st_mtime for path in [*sources, *BENCH.glob("harness/*.h")])
    if not program.exists() or program.stat().st_mtime < newest:
        # A RUNPATH yields to LD_LIBRARY_PATH, so the same binary can run on another library with this ABI.
        linking = [f"{prefix}/lib/libhdf5.so", f"-Wl,--enable-new-dtags,-rpath,{prefix}/lib"]
        run([compiler, "-O3", f"-I{prefix}/include", *sources, *flags, *linking, "-o", program])
    return program


@cache
def libhdf5(version: str) -> Program:
    return Program(build_on_libhdf5(version, "bench_hdf5", "cc", [BENCH / "hdf5_side.c", *BENCH.glob("harness/*.c")]))


@cache
def rust_probe(features: str) -> Path:
    """The perf_probe program that ships with rust-hdf5."""
    root = PEERS / f"rust-hdf5-{RUST_HDF5_VERSION}-{features.replace(',', '-')}"
    probe = root / "bin/perf_probe"
    if not probe.exists():
        crate = f"rust-hdf5@{RUST_HDF5_VERSION}"
        options = ("--bin", "perf_probe", "--features", features, "--root", str(root))
        _install(f"{crate} ({features})", "cargo", "install", crate, *options)
    return probe

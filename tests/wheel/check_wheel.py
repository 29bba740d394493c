"""Tries the wheel $PENTAD_WHEEL in a clean virtual environment. `./dev wheel` runs this."""

import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# What every manylinux system has.
SYSTEM_LIBRARIES = {"libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6", "libz.so.1"}


class Environment:
    def __init__(self, prefix):
        self.prefix = prefix
        venv.create(prefix, symlinks=True)

    def install(self, *packages):
        pip = [sys.executable, "-m", "pip", "--python", self.prefix / "bin/python", "--disable-pip-version-check"]
        options = ["--quiet", "--no-compile", "--constraint", ROOT / "requirements/test.txt"]
        subprocess.run([*pip, "install", *options, *packages], check=True)

    def run(self, *command, status=0):
        """Returns the output of a command that sees nothing of the checkout, and must not complain."""
        variables = {"PATH": f"{self.prefix}/bin:{os.defpath}"}
        done = subprocess.run(command, env=variables, cwd=self.prefix, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (status, "")
        return done.stdout


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("wheel") / "with a space")
    environment.install(os.environ["PENTAD_WHEEL"])
    return environment


@pytest.fixture(scope="module")
def with_peers(clean):
    """Tests of the wheel on its own come before those that use this."""
    clean.install("h5py", "netCDF4", "xarray")
    return clean


def test_the_readme_example(clean):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[0]
    assert clean.run("python", "-c", example) == example.partition("  # ")[2]
    assert "samples" in clean.run("pentad", "ls", "run.h5")
    clean.run("pentad", "check", "run.h5")


def test_needs_nothing_from_the_system(clean):
    (package,) = clean.prefix.glob("lib/*/site-packages/pentad")
    binaries = [package / "bin/pentad", *package.rglob("*.so*")]
    assert {"libpentad_run.so", "libhdf5.so.310", "libhdf5.so.320", "libnetcdf.so.22"} < {
        path.name for path in binaries
    }
    for binary in binaries:
        needed = re.findall(r"(\S+) => (.*)", clean.run("ldd", binary))
        outside = {name for name, place in needed if not place.startswith(str(package))}
        assert outside <= SYSTEM_LIBRARIES - (set() if binary.parent == package else {"libstdc++.so.6"}), binary


@pytest.mark.parametrize("number", [signal.SIGPIPE, signal.SIGTERM])
def test_signals_reach_what_the_command_runs(clean, number):
    clean.run("pentad", "run", "sh", "-c", f"kill -{number.value} $$", status=-number)


@pytest.mark.parametrize("order", ["pentad, h5py, netCDF4", "netCDF4, h5py, pentad"])
@pytest.mark.parametrize("prefix", [(), ("pentad", "run")], ids=["stock", "run"])
def test_works_beside_h5py_and_netcdf4(with_peers, prefix, order):
    script = f"""import {order}, xarray
with h5py.File("a.h5", "w") as file: file.create_dataset("a", data=[1, 2], compression="gzip")
with pentad.File("a.h5", "a") as file: file["b"] = file["a"][()] * 2
with netCDF4.Dataset("a.h5") as file: print(file["b"][:], xarray.load_dataset("a.h5", engine="pentad").b.values)
mapped = open("/proc/self/maps").read()
print("/pentad/hdf5-2/libhdf5.so" in mapped, "/pentad/hdf5-2/libnetcdf.so" in mapped, ".libs/libhdf5-" in mapped)
"""
    libraries = "True True False" if prefix else "False False True"
    assert with_peers.run(*prefix, "python", "-c", script) == f"[2 4] [2 4]\n{libraries}\n"


def test_a_build_from_source_names_all_missing_packages(tmp_path):
    """Hides what pkg-config finds, and one of CMake's packages."""
    hidden = {
        "PKG_CONFIG_LIBDIR": str(tmp_path),
        "PKG_CONFIG_PATH": "",
        "CMAKE_ARGS": "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON",
    }
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", ROOT]
    done = subprocess.run(command, env=os.environ | hidden, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    assert re.search(r"apt-get install libfmt-dev libhwy-dev .* libutf8proc-dev\n", done.stderr)

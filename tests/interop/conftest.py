"""Fixtures that find Pentad's programs, h5dump and the corpus."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

import hdf5plugin  # noqa: F401  Importing it gives h5py the filters.
import pytest
from reader import Reader

pytest.register_assert_rewrite("h5dump_values", "values")


class Command:
    """Runs a program and checks how it ends."""

    def __init__(self, program):
        self.program = program

    def run(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
        return subprocess.run([self.program, *arguments], check=False, **options)

    def __call__(self, *arguments, **options):
        """Returns the output of a run that has to succeed in silence."""
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout.decode()

    def error(self, *arguments, status=1, **options):
        """Returns the message of a run that has to fail with one line."""
        result = self.run(*arguments, **options)
        message = result.stderr.decode()
        assert result.returncode == status, message
        assert re.fullmatch(r"pentad: [^\x00-\x1f\x7f-\x9f]+\n", message)
        return message


@pytest.fixture(scope="session")
def programs():
    """The folder of the programs that were built."""
    build = os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build" / "release")
    return Path(build).resolve() / "bin"


@pytest.fixture(scope="session")
def pentad(programs):
    return Command(programs / "pentad")


@pytest.fixture(scope="session")
def open_reader(programs):
    """Makes a `Reader` for a file."""
    return functools.partial(Reader, programs / "interop_reader")


@pytest.fixture(scope="session")
def h5dump():
    program = os.environ.get("PENTAD_H5DUMP") or shutil.which("h5dump")
    if not program:
        pytest.skip("needs h5dump, on the PATH or as PENTAD_H5DUMP")
    return Command(program)


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("PENTAD_CORPUS")
    if not folder:
        pytest.skip("needs PENTAD_CORPUS")
    return Path(folder).resolve(strict=True)


@pytest.fixture
def path(tmp_path):
    """Where a test can make its HDF5 file."""
    return tmp_path / "test.h5"

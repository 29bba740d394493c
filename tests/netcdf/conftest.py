"""Fixtures for our libnetcdf and for Unidata's."""

import os
from importlib.metadata import files
from pathlib import Path

import pytest
from libnetcdf import Library


@pytest.fixture(scope="session")
def ours():
    build = Path(os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build" / "release"))
    return Library(build / "lib" / "pentad" / "hdf5-2" / "libnetcdf.so.22")


@pytest.fixture(scope="session")
def stock():
    """The one in PENTAD_LIBNETCDF, or else the one in netCDF4's wheel."""
    path = os.environ.get("PENTAD_LIBNETCDF")
    library = Library(path or next(file for file in files("netCDF4") if file.name.startswith("libnetcdf")).locate())
    # netCDF4, which other tests use, changes this for the whole process.
    library("set_default_format", 1, None)
    return library

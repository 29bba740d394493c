"""The drop-in libraries define what real clients import, by the table in PENTAD_ABI_TABLES."""

import ctypes
import os
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build" / "release"))
CLIENTS = ("h5py", "pytables", "libnetcdf", "hdf5plugin", "netcdf4-python")

pytestmark = pytest.mark.parametrize("abi", ["1.14", "2"])


def library(abi):
    return ctypes.CDLL(str(BUILD / "lib" / "pentad" / f"hdf5-{abi}" / "libhdf5.so"))


def test_every_imported_symbol_exists(abi):
    if "PENTAD_ABI_TABLES" not in os.environ:
        pytest.skip("PENTAD_ABI_TABLES is not set")
    users = {"HDF5.jl", *(f"{client}@{abi}" for client in CLIENTS)}
    rows = [
        line.split("\t") for line in Path(os.environ["PENTAD_ABI_TABLES"], "hdf5-symbols.tsv").read_text().splitlines()
    ]
    wanted = [symbol for symbol, importers in rows if users & set(importers.split(","))]
    assert len(wanted) > 500
    ours = library(abi)
    assert [symbol for symbol in wanted if not hasattr(ours, symbol)] == []


def test_mpi_is_refused_in_words(abi, capfd):
    assert library(abi).H5Pset_fapl_mpio(0, 0, 0) < 0
    assert "does not support MPI" in capfd.readouterr().err

"""The commands on classic netCDF files."""

import json

import h5py
import numpy as np
import pytest

VALUES = np.arange(6000, dtype="i2").reshape(2, 3000)


def words(*numbers):
    return np.array(numbers, ">i4").tobytes()


def name(text):
    return words(len(text)) + text.ljust(-(-len(text) // 4) * 4, b"\0")


@pytest.fixture
def classic(tmp_path):
    """A CDF-1 file, put together from the specification: short v(t, x), with t unlimited and v:units = "m"."""
    dimensions = words(10, 2) + name(b"t") + words(0) + name(b"x") + words(3000)
    attributes = words(12, 1) + name(b"units") + words(2) + name(b"m")
    variables = words(11, 1) + name(b"v") + words(2, 0, 1) + attributes + words(3, 6000)
    header = b"CDF\1" + words(2) + dimensions + words(0, 0) + variables
    (tmp_path / "classic.nc").write_bytes(header + words(len(header) + 4) + VALUES.astype(">i2").tobytes())
    return tmp_path / "classic.nc"


def test_ls(pentad, classic):
    root, variable = json.loads(pentad("ls", "--json", "-a", classic))
    assert root["dimensions"][0] == {"name": "t", "length": 2, "unlimited": True}
    assert (variable["path"], variable["shape"], variable["dimensions"]) == ("/v", [2, 3000], ["t", "x"])
    assert variable["attributes"][0]["value"] == "m"
    assert "t = 2 (unlimited), x = 3000" in pentad("ls", classic)


def test_cat(pentad, classic):
    assert json.loads(pentad("cat", "--format", "json", classic, "v")) == VALUES.tolist()
    assert "no variable named w" in pentad.error("cat", classic, "w")


def test_copy_converts(pentad, classic, path):
    pentad("copy", "--filters", "deflate:4", classic, path)
    with h5py.File(path) as file:
        assert (file["v"][...] == VALUES).all()
        assert (file["v"].compression, file["v"].maxshape) == ("gzip", (None, 3000))
        assert [axis[0].name for axis in file["v"].dims] == ["/t", "/x"]

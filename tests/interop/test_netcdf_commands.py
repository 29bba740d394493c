"""The commands on netCDF files."""

import json

import h5py
import netCDF4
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


@pytest.fixture
def enhanced(tmp_path):
    """`lag` has fewer records than `t`, and the variable `x` is not the coordinate of the dimension `x`."""
    with netCDF4.Dataset(tmp_path / "enhanced.nc", "w") as file:
        file.title = "run 7"
        file.createDimension("t", None)
        file.createDimension("x", 2000)
        file.createVariable("t", "f8", ("t",))[:] = [0.5, 1.5, 2.5]
        file.createVariable("x", "i2", ("t", "x"), zlib=True)[:] = VALUES.reshape(3, 2000)
        inner = file.createGroup("inner")
        inner.createDimension("y", 2)
        inner.createVariable("lag", "i4", ("t", "y"), fill_value=-1)[:2] = [[1, 2], [3, 4]]
        inner.createVariable("lists", inner.createVLType("i4", "list"), ("y",))[0] = np.arange(3, dtype="i4")
        inner.createVariable("words", str, ("y",))[1] = "word"
    return tmp_path / "enhanced.nc"


def paths(pentad, *arguments):
    return [entry["path"] for entry in json.loads(pentad("ls", "--json", *arguments))]


def test_ls_shows_netcdf4_in_its_own_terms(pentad, enhanced):
    entries = {entry["path"]: entry for entry in json.loads(pentad("ls", "--json", "-a", enhanced))}
    assert list(entries) == ["/", "/t", "/x", "/inner", "/inner/list", "/inner/lag", "/inner/lists", "/inner/words"]
    assert [entries[path]["kind"] for path in ("/x", "/inner", "/inner/list")] == ["dataset", "group", "datatype"]
    assert entries["/inner"]["dimensions"] == [{"name": "y", "length": 2, "unlimited": False}]
    assert (entries["/inner/lag"]["dimensions"], entries["/inner/lag"]["shape"]) == (["t", "y"], [3, 2])
    assert [each["name"] for entry in entries.values() for each in entry.get("attributes", [])] == [
        "title",
        "_FillValue",
    ]
    with h5py.File(enhanced) as file:
        assert entries["/x"]["stored_size"] == file["_nc4_non_coord_x"].id.get_storage_size()
    lines = [" ".join(line.split()) for line in pentad("ls", enhanced).splitlines()]
    assert (lines[1], lines[4]) == ("/ t = 3 (unlimited), x = 2000", "└── inner/ y = 2")
    assert "(t, x), max [unlimited, 2000], chunks [1, 2000], shuffle, deflate" in lines[3]
    assert paths(pentad, enhanced, "inner/lag") == ["/inner/lag"]
    assert "/_nc4_non_coord_x" in paths(pentad, "--hdf5", enhanced)


def test_only_netcdf_files_are_shown_as_such(pentad, enhanced, path):
    with h5py.File(enhanced, "r+") as file:
        del file.attrs["_NCProperties"]
    assert "/_nc4_non_coord_x" not in paths(pentad, enhanced)
    with h5py.File(path, "w", track_order=True) as file:
        file.create_dataset("x", (2,), "f4").make_scale("x")
    assert "dimensions" not in pentad("ls", "--json", path)


def test_cat_reads_variables(pentad, enhanced):
    def cat(*arguments):
        return json.loads(pentad("cat", "--format", "json", enhanced, *arguments))

    assert cat("x", "--slice", "-1, -1") == 5999
    assert cat("/inner/lag") == [[1, 2], [3, 4], [-1, -1]]
    assert cat("/inner/lag", "--slice", "::-1, ::-1") == [[-1, -1], [4, 3], [2, 1]]
    assert cat("/inner/lag", "--slice", "::-1, 1") == [-1, 4, 2]
    assert cat("/inner/lag", "--hdf5") == [[1, 2], [3, 4]]
    assert (cat("inner/lists"), cat("inner/words")) == ([[0, 1, 2], []], ["", "word"])
    assert (cat("/", "--attribute", "title"), cat("inner/lag", "--attribute", "_FillValue")) == ("run 7", [-1])
    assert "no variable named y" in pentad.error("cat", enhanced, "inner/y")
    assert "it is a group" in pentad.error("cat", enhanced, "inner")


def contents(group):
    group.set_auto_mask(False)
    return (
        [(name, len(axis), axis.isunlimited()) for name, axis in group.dimensions.items()],
        [(name, v.dimensions, v.__dict__, repr(v[...].tolist())) for name, v in group.variables.items()],
        group.__dict__,
        {name: contents(child) for name, child in group.groups.items()},
    )


@pytest.mark.parametrize("options", [[], ["--filters", "shuffle,deflate:1"], ["--chunks", "auto"]])
@pytest.mark.parametrize("kind", ["classic", "enhanced"])
def test_libnetcdf_reads_and_extends_a_copy(pentad, request, kind, path, options):
    source = request.getfixturevalue(kind)
    pentad("copy", *options, source, path)
    with netCDF4.Dataset(source, "a") as original, netCDF4.Dataset(path, "a") as copy:
        for file in original, copy:
            file.createVariable("added", "i4", ("t",))[:4] = range(4)
        assert contents(copy) == contents(original)


def test_copy_of_a_variable_brings_its_dimensions(pentad, enhanced, path):
    pentad("copy", "--path", "/inner/lag", enhanced, path)
    with netCDF4.Dataset(path) as copy:
        assert copy["inner/lag"].dimensions == ("t", "y")
        assert copy["inner/lag"][:].tolist() == [[1, 2], [3, 4], [None, None]]
        assert (copy.title, list(copy.variables), copy["t"][:].tolist()) == ("run 7", ["t"], [0.5, 1.5, 2.5])
        assert list(copy["inner"].variables) == ["lag"]


def test_copy_of_a_group_keeps_its_types_and_filters(pentad, enhanced, path):
    pentad("copy", "--path", "inner", enhanced, path)
    with netCDF4.Dataset(enhanced) as original, netCDF4.Dataset(path) as copy:
        assert repr(contents(copy["inner"])) == repr(contents(original["inner"]))
    pentad("copy", "--path", "x", "--force", enhanced, path)
    with netCDF4.Dataset(enhanced) as original, netCDF4.Dataset(path) as copy:
        assert (copy["x"].filters(), copy["x"].chunking()) == (original["x"].filters(), original["x"].chunking())

"""What either package writes, both read alike, and no value is stored wrongly in silence."""

import h5py
import hdf5plugin
import numpy as np
import pentad
import pytest
from as_in_h5py import Comparison, differences_in


def ragged(dtype, *rows):
    array = np.empty(len(rows), dtype)
    array[:] = [np.array(row, dtype.metadata["vlen"]) for row in rows]
    return array


def fill(file, dtypes):
    """The same calls, for either package's file and either's dtypes."""
    text, sequence = dtypes.string_dtype(), dtypes.vlen_dtype(np.dtype("i2"))
    record = np.dtype([("id", "u1"), ("name", text), ("hits", sequence), ("to", dtypes.ref_dtype), ("v", ">f4", (2,))])
    group = file.create_group("ordered", track_order=True)
    samples = {
        "int": 7,
        "float": 2.5,
        "bool": [True, False],
        "complex": np.array([1 + 2j], ">c8"),
        "half": np.arange(3, dtype="f2"),
        "long": np.array([1, 3], np.longdouble) / 7,
        "transposed": np.arange(6).reshape(2, 3).T,
        "str": "naïve",
        "strs": [["a", ""], ["ç", "d"]],
        "bytes": b"\xff",
        "fixed": np.array([b"ab", b"a\0c"]),
        "utf8": np.array(["é".encode()], dtypes.string_dtype(length=4)),
        "numpy strings": np.array(["x", "long enough to leave the array's own bytes"], "T"),
        "enum": np.array([1, -1], dtypes.enum_dtype({"up": 1, "down": -1}, "i2")),
        "opaque": np.void(b"\0\1"),
        "time": np.array(["2020-02-29"], "M8[s]").astype(dtypes.opaque_dtype("M8[s]")),
        "aligned": np.array([(1, 2.0)], np.dtype([("a", "u1"), ("b", "f8")], align=True)),
        "ragged": ragged(sequence, [1, 2], [], [3]),
        "records": np.array([(1, "one", np.array([4, 5], "i2"), group.ref, (1, 2))], record),
        "reference": group.ref,
        "nothing": np.zeros((0, 3)),
        "empty": (pentad if isinstance(file, pentad.File) else h5py).Empty("i4"),
    }
    for name, value in samples.items():
        group[name] = value
        if name != "numpy strings":
            group.attrs[name] = value
    file["type"] = np.dtype("u2")
    grid = file.create_dataset("a/grid", (4, 6), file["type"], chunks=(2, 3), maxshape=(None, 6), fillvalue=9)
    grid[1:3, ::2] = [1, 2, 3]
    grid.resize(5, axis=0)
    grid.attrs.create("pairs", np.array([[1, 2]], "i1"), dtype="(2,)i1")
    file["regions"] = [grid.regionref[1:3, 2], grid.regionref[[0, 1, 4], :2], grid.regionref[grid[...] == 2]]
    file["x"] = np.arange(6.0)
    file["x"].make_scale("x")
    grid.dims[1].attach_scale(file["x"])
    grid.dims[0].label = "row"
    table = file.create_dataset("table", (3,), [("a", "i4"), ("b", "S2"), ("c", "f4")], compression="gzip", chunks=2)
    table[0] = (1, b"x", 0.5)
    table["a", 1:] = [7, 8]
    table["c", "b", 2] = np.array((2.5, b"yz"), [("c", "f4"), ("b", "S2")])
    file.create_dataset("vectors", (2,), "(3,)f4")[1] = [1, 2, 3]
    file.create_dataset("words", (2,), text, fillvalue="none")[0] = "one"
    file.create_dataset("rows", (3,), sequence)[:2] = [[1, 2], [3, 4]]


@pytest.mark.parametrize("dtypes", [pentad, h5py], ids=["own dtypes", "h5py's dtypes"])
def test_the_same_calls_make_the_same_file(tmp_path, dtypes):
    with pentad.File(tmp_path / "ours.h5", "w") as ours, h5py.File(tmp_path / "theirs.h5", "w") as theirs:
        fill(ours, dtypes)
        fill(theirs, h5py)
    assert differences_in(tmp_path / "ours.h5") == {}
    assert differences_in(tmp_path / "theirs.h5") == {}

    class ByName(Comparison):
        def assert_same_target(self, got, expected):
            assert self.ours[got].name == self.theirs[expected].name
            if isinstance(expected, h5py.RegionReference):
                self.assert_same(self.ours[got][got], self.theirs[expected][expected])

    with h5py.File(tmp_path / "ours.h5") as ours, h5py.File(tmp_path / "theirs.h5") as theirs:
        assert dict(ByName(ours, theirs).differences()) == {}


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("i1", 300),
        ("i1", [1, 300]),
        ("u4", np.array([1, -1])),
        ("i8", 2**64),
        ("i4", 2.5),
        ("i4", [1, 2.5]),
        ("i4", np.nan),
        ("?", [0, 2]),
        ("f4", 1e300),
        ("f4", [1, 1e300]),
        ("S2", b"abc"),
        ("S2", ["a", "abc"]),
        ("S2", np.array([b"a", b"abc"])),
        (pentad.string_dtype(length=2), "éa"),
        (pentad.string_dtype(), "a\0b"),
        ([("a", "i1"), ("b", "S1")], (1.5, b"x")),
        ([("a", "i1"), ("b", "S1")], [(1, b"x"), (1, b"xy")]),
        (pentad.vlen_dtype("i1"), [[1], [2, 2.5]]),
    ],
)
def test_a_value_that_does_not_fit_is_refused_and_changes_nothing(file, dtype, value):
    dataset = file.create_dataset("x", (2,), dtype)
    before = repr(dataset[...])
    with pytest.raises(ValueError):
        dataset[:] = value
    assert repr(dataset[...]) == before
    with pytest.raises(ValueError):
        file.create_dataset("y", data=value, dtype=dtype)
    with pytest.raises(ValueError):
        file.attrs.create("y", value, dtype=dtype)
    assert (list(file), list(file.attrs)) == (["x"], [])


def test_values_that_fit_are_converted(file):
    assert file.create_dataset("a", data=[2**63 + 1, 1], dtype="u8")[...].tolist() == [2**63 + 1, 1]
    assert file.create_dataset("b", data=[2**53 + 1, 3.0], dtype="i8")[...].tolist() == [2**53 + 1, 3]
    assert file.create_dataset("c", data=np.array([2**24 + 1]), dtype="f4")[0] == 2**24
    assert file.create_dataset("d", data=np.array([0.0, 1.0]), dtype="?")[...].tolist() == [False, True]
    assert file.create_dataset("e", data=np.array(["é"]), dtype=pentad.string_dtype()).asstr()[0] == "é"


def test_reading_names_the_element_that_does_not_fit(file):
    file["x"] = [1, 2, 300]
    with pytest.raises(pentad.MisfitError, match=r"test.h5: /x: element \[2\].*300"):
        file["x"].astype("i1")[...]


def test_a_tag_cannot_turn_bytes_into_pointers(path):
    with h5py.File(path, "w") as file:
        for name, tag in ("objects", b"NUMPY:|O"), ("larger", b"NUMPY:<c16"):
            opaque = h5py.h5t.create(h5py.h5t.OPAQUE, 8)
            opaque.set_tag(tag)
            h5py.h5d.create(file.id, name.encode(), opaque, h5py.h5s.create_simple((2,)))
    with pentad.File(path) as file:
        assert [dataset[...].dtype for dataset in file.values()] == ["V8", "V8"]


PLUGINS = [hdf5plugin.Zstd(5), hdf5plugin.LZ4(), hdf5plugin.BZip2(), hdf5plugin.Blosc("zstd"), hdf5plugin.Bitshuffle()]
PLUGINS += [hdf5plugin.Blosc2("zstd")]


@pytest.mark.parametrize("keywords", PLUGINS, ids=lambda plugin: type(plugin).__name__)
def test_the_keywords_of_hdf5plugin(path, keywords):
    data = np.arange(100_000) // 100
    with pentad.File(path, "w") as file:
        file.create_dataset("unpacked", data=data, **keywords)
        file.create_dataset_like("like", file.create_dataset("given", data=data, compression=keywords))[...] = data
    with h5py.File(path) as file:
        for dataset in file.values():
            assert dataset.filter_ids == (keywords.filter_id,)
            assert dataset.id.get_storage_size() < data.nbytes / 4
            assert np.array_equal(dataset, data)


@pytest.mark.parametrize("dtype", ["u1", ">f8", "(3,)i2", "i1,f8", "S255"])
@pytest.mark.parametrize("chunks", [(700,), (30, 20), (7, 1, 50)])
def test_blosc2_is_set_up_as_by_libhdf5(tmp_path, chunks, dtype):
    dtype, shape = np.dtype(dtype), tuple(extent + 3 for extent in chunks)
    data = np.frombuffer(np.random.default_rng(0).integers(1, 4, np.prod(shape) * dtype.itemsize, "u1"), dtype)
    data = data.reshape(shape + dtype.shape)
    for package in h5py, pentad:
        with package.File(tmp_path / package.__name__, "w") as file:
            file.create_dataset("x", shape, dtype, chunks=chunks, **hdf5plugin.Blosc2("zstd", 3))[...] = data
    with h5py.File(tmp_path / "h5py") as theirs, h5py.File(tmp_path / "pentad") as ours:
        assert ours["x"]._filters == theirs["x"]._filters
        assert ours["x"].id.get_chunk_info(0).filter_mask == theirs["x"].id.get_chunk_info(0).filter_mask
        assert np.array_equal(ours["x"][...], data)


@pytest.mark.parametrize("dtype", ["S256", "S300", "(40,)f8"])
def test_blosc2_with_wide_elements(path, dtype):
    dtype = np.dtype(dtype)
    data = (np.arange(600 * dtype.itemsize) % 7 + 1).astype("u1").view(dtype.base).reshape(30, 20, *dtype.shape)
    with pentad.File(path, "w") as file:
        file.create_dataset("x", data=data, dtype=dtype, **hdf5plugin.Blosc2())
    with h5py.File(path) as file:
        assert np.array_equal(file["x"][...], data)


def test_none_is_not_stored_as_an_empty_string(path):
    with pentad.File(path, "w") as file:
        names = file.create_dataset("names", data=["a", "b"])
        with pytest.raises(TypeError, match="NoneType"):
            names[:] = ["c", None]
        assert names[...].tolist() == [b"a", b"b"]


def test_an_empty_list_makes_a_dataset_of_no_sequences(path):
    with pentad.File(path, "w") as file:
        file.create_dataset("hits", data=[], dtype=pentad.vlen_dtype("i4"), maxshape=(None,))
    with h5py.File(path) as file:
        assert file["hits"].shape == (0,)


def test_a_dataset_like_another_may_be_smaller_than_its_chunks(path):
    with pentad.File(path, "w") as file:
        other = file.create_dataset("other", (9000,), "f8", chunks=(5000,), compression="gzip")
        assert file.create_dataset_like("larger", other, shape=(6000,)).chunks == (5000,)
        smaller = file.create_dataset_like("smaller", other, shape=(4000,))
        assert (smaller.shape, smaller.compression) == ((4000,), "gzip")


def test_appending(path):
    with pentad.File(path, "w") as file:
        rows = file.create_dataset("rows", (0, 2), "i2", maxshape=(None, None))
        rows.append([1, 2])
        rows.append(np.array([[3, 4], [5, 6]]))
        rows.append([7, 8, 9], axis=-1)
        for wrong in [1, 2], [[1, 2, 2**20]]:
            with pytest.raises(ValueError):
                rows.append(wrong)
        events = file.create_dataset("events", (0,), [("t", "f8"), ("what", pentad.string_dtype())], maxshape=(None,))
        events.append((0.5, "start"))
        events.append([(1, "a"), (2, "b")])
    with h5py.File(path) as file:
        assert file["rows"][...].tolist() == [[1, 2, 7], [3, 4, 8], [5, 6, 9]]
        assert file["events"][...].tolist() == [(0.5, b"start"), (1, b"a"), (2, b"b")]


def test_a_view_maps_the_file_and_outlives_it(path):
    with h5py.File(path, "w") as file:
        file["x"] = np.arange(12, dtype=">f4").reshape(3, 4)
        file.create_dataset("packed", data=[1, 2], compression="gzip")
    with pentad.File(path) as file:
        view = file["x"].view()
        with pytest.raises(OSError, match="read it instead"):
            file["packed"].view()
    assert (view.dtype, view.flags.writeable, view.flags.owndata) == (">f4", False, False)
    assert view.tolist() == np.arange(12).reshape(3, 4).tolist()


def test_a_large_result_is_an_ordinary_array(file):
    file["x"] = np.arange(1_000_000)
    array = file["x"][...]
    assert array.flags.owndata
    array.resize(2_000_000, refcheck=False)
    assert np.array_equal(array[:1_000_000], np.arange(1_000_000))
    assert not array[1_000_000:].any()

"""`pentad cat --output x.npy` gives the array that h5py reads."""

import random

import h5py
import numpy as np
import pytest
from random_data import random_shape, random_type, random_values
from values import sequence_elements_in


@pytest.fixture
def export(pentad, path, tmp_path):
    """Stores the values, and returns Pentad's array and h5py's."""

    def run(values):
        with h5py.File(path, "w") as file:
            file["data"] = values
            expected = file["data"][...]
        pentad("cat", path, "data", "--output", tmp_path / "x.npy")
        return np.load(tmp_path / "x.npy", allow_pickle=False, max_header_size=10**6), expected

    return run


def assert_same_values(actual, expected):
    assert (actual.shape, actual.dtype.names) == (expected.shape, expected.dtype.names)
    if expected.dtype.names is not None:
        for name in expected.dtype.names:
            assert_same_values(actual[name], expected[name])
    elif expected.dtype.kind == "O":
        assert actual.tolist() == expected.tolist()
    else:
        assert actual.dtype == expected.dtype
        assert (
            np.array_equal(actual, expected) if expected.dtype.char == "g" else actual.tobytes() == expected.tobytes()
        )


@pytest.mark.parametrize("seed", range(100))
def test_random_types(export, seed):
    rng = random.Random(seed)
    while sequence_elements_in(dtype := random_type(rng)):
        pass
    actual, expected = export(random_values(rng, dtype, random_shape(rng, rng.randint(0, 3), 30)))
    assert_same_values(actual, expected)
    assert dtype.hasobject or actual.dtype == expected.dtype


@pytest.mark.parametrize(
    "values",
    [
        np.zeros((3, 0), ">f2"),
        np.array(["2020-01-02"], h5py.opaque_dtype(np.dtype("M8[D]"))),
        np.array([(1, 2)], [("it's \"\\\n", "u1"), ("名", ">i2")]),
        np.ones(1, {f"m{index}": ("u1", 2 * index) for index in range(2500)}),
    ],
    ids=["empty", "dates", "odd names", "long header"],
)
def test_special_cases(pentad, path, tmp_path, values):
    with h5py.File(path, "w", libver="latest") as file:
        file.attrs["data"] = values
    pentad("cat", path, "/", "--attribute", "data", "--output", tmp_path / "x.npy")
    assert_same_values(np.load(tmp_path / "x.npy", max_header_size=10**6), values)


def test_array_type_adds_axes(pentad, path, tmp_path):
    values = np.arange(24, dtype=">i2").reshape(4, 2, 3)
    with h5py.File(path, "w") as file:
        file.create_dataset("data", (4,), (">i2", (2, 3)))[...] = values
    pentad("cat", path, "data", "--slice", "1:", "--output", tmp_path / "x.npy")
    assert_same_values(np.load(tmp_path / "x.npy"), values[1:])


def test_members_out_of_order_are_packed(export):
    dtype = np.dtype({"names": ["b", "a"], "formats": ["u1", "i4"], "offsets": [4, 0]})
    actual, expected = export(np.array([(1, 2), (3, 4)], dtype))
    assert_same_values(actual, expected)
    assert actual.dtype == np.dtype([("b", "u1"), ("a", "i4")])


@pytest.mark.parametrize(
    ("shape", "dtype", "words"),
    [((2,), h5py.vlen_dtype("i4"), "pickling"), ((2,), [("to", h5py.ref_dtype)], "pickling"), (None, "f4", "null")],
)
def test_refuses_what_it_cannot_hold(pentad, path, tmp_path, shape, dtype, words):
    with h5py.File(path, "w") as file:
        file.create_dataset("data", shape, dtype)
    assert words in pentad.error("cat", path, "data", "--output", tmp_path / "x.npy")
    assert list(tmp_path.iterdir()) == [path]


def test_a_real_file(pentad, corpus, tmp_path):
    source = corpus / "wradlib" / "belgium.comp.hdf"
    pentad("cat", source, "/dataset1/data1/data", "--output", tmp_path / "x.npy")
    with h5py.File(source) as file:
        assert_same_values(np.load(tmp_path / "x.npy"), file["/dataset1/data1/data"][...])

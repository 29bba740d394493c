"""Reading and assignment under random keys do what they do to a NumPy array."""

import io

import h5py
import numpy as np
import pentad
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

DTYPES = ["i1", ">i4", "u8", "f4", "c16", "?", "S3", [("a", "i2"), ("b", "f8", (2,))], pentad.string_dtype()]
seeded = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def values(shape, dtype, seed):
    numbers = np.random.default_rng(seed).integers(0, 100, shape)
    dtype = np.dtype(dtype)
    if dtype.kind in "bO":
        return np.asarray(numbers % 2 == 0) if dtype.kind == "b" else np.asarray(numbers, "S3").astype(dtype)
    return np.asarray(numbers).astype(dtype)


@st.composite
def keys(draw, shape):
    """A key for Pentad, and the steps that do the same in NumPy, which would move a list's axis in front."""
    kind = draw(st.sampled_from(["basic", "list", "axis mask", "mask"])) if shape else "basic"
    if kind == "basic":
        key = draw(arrays.basic_indices(shape, allow_newaxis=True))
        return key, [key]
    if kind == "mask":
        key = draw(arrays.arrays(bool, shape))
        return key, [key]
    axis = draw(st.integers(0, len(shape) - 1))
    length = shape[axis]
    if kind == "list":
        listed = draw(st.lists(st.integers(-length, length - 1), max_size=8)) if length else []
    else:
        listed = draw(arrays.arrays(bool, length))
    items = [draw(st.slices(n) | st.integers(-n, n - 1) if n else st.slices(n)) for n in shape]
    before, after = tuple(items[:axis]), tuple(items[axis + 1 :])
    place = sum(isinstance(item, slice) for item in before)
    return (*before, listed, *after), [(*before, slice(None), *after), (*[slice(None)] * place, listed)]


@st.composite
def datasets(draw):
    """An array, and the keywords that store it."""
    shape = draw(arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=7))
    array = values(shape, draw(st.sampled_from(DTYPES)), 0)
    storage = {}
    if shape and draw(st.booleans()):
        storage["chunks"] = tuple(draw(st.integers(1, 4)) for _ in shape)
        storage["maxshape"] = (None,) * len(shape)
        storage["compression"] = draw(st.sampled_from([None, "gzip"]))
    return array, storage


@seeded
@given(datasets(), st.data())
def test_reading(stored, data):
    array, storage = stored
    with pentad.File.in_memory() as file:
        dataset = file.create_dataset("x", data=array, **storage)
        for _ in range(3):
            key, steps = data.draw(keys(array.shape))
            expected = array
            for step in steps:
                expected = expected[step]
            got = dataset[key]
            assert np.shape(got) == np.shape(expected)
            assert np.array_equal(got, expected)
            if np.ndim(expected) > 0:
                assert got.dtype == array.dtype


@seeded
@given(datasets(), st.data())
def test_assignment(stored, data):
    array, storage = stored
    image = io.BytesIO()
    with pentad.File(image, "w") as file:
        dataset = file.create_dataset("x", data=array, **storage)
        for seed in range(1, 4):
            key, steps = data.draw(keys(array.shape))
            shape = np.shape(dataset[key])
            # Any shape that broadcasts to the selection's.
            kept = shape[data.draw(st.integers(0, len(shape))) :]
            value = values(tuple(data.draw(st.sampled_from([n, 1])) for n in kept), array.dtype, seed)
            dataset[key] = value
            part = array[steps[0]] if len(steps) > 1 else array
            part[steps[-1]] = value if value.ndim else value[()]
            assert np.array_equal(dataset[...], array)
    with h5py.File(image) as file:
        assert np.array_equal(file["x"][...], array)


@pytest.mark.parametrize("chunks", [None, (7, 100, 64)])
@pytest.mark.parametrize(
    ("key", "shape"),
    [
        (np.s_[...], ()),
        (np.s_[::-1, 3:, ::2], (297, 1)),
        (np.s_[:, None], (40, 1, 1, 1)),
        (np.s_[list(range(39, 2, -1)), :, 1:], (499,)),
    ],
)
def test_broadcasting_over_more_than_is_spread_at_once(file, chunks, key, shape):
    array = np.zeros((40, 300, 500))
    dataset = file.create_dataset("x", array.shape, array.dtype, chunks=chunks)
    array[key] = dataset[key] = values(shape, "f8", 1) + 1
    assert np.array_equal(dataset[...], array)


@pytest.mark.parametrize(
    ("key", "error"),
    [
        (4, IndexError),
        (-5, IndexError),
        (2**70, IndexError),
        (np.s_[:, [0, 5]], IndexError),
        (np.array([2**64 - 1], "u8"), IndexError),
        (np.s_[0, 0, 0], ValueError),
        (np.s_[..., ...], ValueError),
        (np.s_[::0], ValueError),
        (1.0, TypeError),
        ([1.0], TypeError),
        ([[0, 1]], TypeError),
        (np.s_[[0], [1]], TypeError),
        (np.ones(3, bool), TypeError),
        (np.ones((5, 4), bool), TypeError),
    ],
)
def test_bad_keys_raise_what_they_do_in_h5py(file, key, error):
    dataset = file.create_dataset("x", data=np.ones((4, 5)))
    with pytest.raises(error):
        dataset[key]
    with pytest.raises(error):
        dataset[key] = 0
    assert dataset[...].all()


def test_reading_into_part_of_an_array(file):
    array = values((6, 8), "i4", 0)
    dataset = file.create_dataset("x", data=array, chunks=(4, 3))
    for source, dest in [(np.s_[1:4], np.s_[::2]), (np.s_[::-2, 2], np.s_[[5, 0, 1], 3]), (np.s_[0], np.s_[2:])]:
        got, expected = np.zeros((6, 8)), np.zeros((6, 8))
        dataset.read_direct(got, source, dest)
        expected[dest] = array[source]
        assert np.array_equal(got, expected)

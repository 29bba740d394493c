"""`read_many` and `read_each` in Python, against h5py, netCDF4 and NumPy."""

import os
import signal
import threading
import time
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pentad
import pentad.jld
import pytest
from numpy.testing import assert_array_equal

KEYS = [..., 1, -1, np.s_[1:], np.s_[..., 0], np.s_[::-1, 1:3], np.s_[:, ::2, -1], np.s_[5:], (0, 1, 2), ()]


def write_hdf5(path, array):
    with h5py.File(path, "w") as file:
        file["x"] = array


def write_netcdf(path, array, format):
    with netCDF4.Dataset(path, "w", format=format) as file:
        for axis, extent in enumerate(array.shape):
            file.createDimension(f"axis{axis}", extent if axis else None)
        file.createVariable("x", array.dtype, tuple(file.dimensions))[:] = array


def write_jld(path, array):
    """As JLD.jl does: the axes reversed, behind a header."""
    with h5py.File(path, "w", userblock_size=512) as file:
        file["x"] = array.T
    with open(path, "r+b") as file:
        file.write(b"Julia data file (HDF5), version 0.1.3")


WRITERS = [
    write_jld,
    write_hdf5,
    lambda path, array: write_netcdf(path, array, "NETCDF3_CLASSIC"),
    lambda path, array: write_netcdf(path, array, "NETCDF4"),
]


def make(folder, arrays, writers=(write_hdf5,)):
    paths = [str(folder / f"run{index}.h5") for index in range(len(arrays))]
    for index, (path, array) in enumerate(zip(paths, arrays, strict=True)):
        writers[index % len(writers)](path, array)
    return paths


@pytest.mark.parametrize("first", range(len(WRITERS)))
def test_keys_mean_what_they_do_in_numpy_in_every_format(tmp_path, first):
    arrays = list(np.random.default_rng(first).random((6, 2, 3, 4)))
    paths = make(tmp_path, arrays, WRITERS[first:] + WRITERS[:first])
    for key in KEYS:
        parts = [array[key] for array in arrays]
        assert_array_equal(pentad.read_many(paths, "x", key), np.stack(parts), strict=True)
        if parts[0].ndim > 0:
            assert_array_equal(pentad.read_many(paths, "x", key, concatenate=True), np.concatenate(parts), strict=True)
        for (_, found), part in zip(pentad.read_each(paths, "x", key), parts, strict=True):
            assert_array_equal(found, part, strict=True)


def test_keys_apply_to_each_files_own_shape(tmp_path):
    arrays = [np.arange(3.0 * rows).reshape(rows, 3) for rows in (4, 2, 7, 1)]
    paths = make(tmp_path, arrays, WRITERS)
    assert_array_equal(pentad.read_many(paths, "x", -1), [array[-1] for array in arrays])
    joined, counts = pentad.read_many(paths, "x", np.s_[1:], concatenate=True, return_counts=True)
    assert_array_equal(joined, np.concatenate([array[1:] for array in arrays]))
    assert counts.tolist() == [3, 1, 6, 0]
    for key in ([0, 1], np.arange(2), None, True, "x", 0.5):
        with pytest.raises(TypeError):
            pentad.read_many(paths, "x", key)


def test_julia_arrays_are_not_transposed(tmp_path):
    paths = make(tmp_path, [np.ones((3, 4))] * 2, [write_jld])
    stacked = pentad.read_many(paths, "x")
    assert stacked[0].flags.f_contiguous and stacked.flags.writeable
    assert next(pentad.read_each(paths, "x"))[1].flags.f_contiguous


def test_each_jld_sample_equals_what_load_gives():
    if "PENTAD_CORPUS" not in os.environ:
        pytest.skip("needs PENTAD_CORPUS")
    refused = []
    for path in Path(os.environ["PENTAD_CORPUS"], "jld-samples").glob("*.jld"):
        try:
            stacked = pentad.read_many([path, path], "x")
        except TypeError as error:
            assert str(error).startswith(f"{path}: x: it is a ")
            refused.append(path.stem)
            continue
        loaded = pentad.jld.load(path, "x")
        if path.stem == "struct_bits":
            assert stacked.tolist() == [(1.0, 2.0)] * 2
        else:
            assert_array_equal(stacked[1], loaded, strict=stacked.dtype != object)
    assert sorted(refused) == [
        *("dict", "dict_any", "nested_arrays", "nothing", "struct_refs", "tuple", "tuple_int", "vector_any")
    ]


@pytest.mark.parametrize(
    "array",
    [
        np.array([True, False]),
        np.array([1 + 2j], "c8"),
        np.array([1.5], "f2"),
        np.array([b"ab", b"c"]),
        np.array([(1, 0.5, [2, 3])], [("a", "i1"), ("b", "f8"), ("c", "u2", 2)]),
        np.zeros((0, 3)),
    ],
)
def test_types(tmp_path, array):
    stacked = pentad.read_many(make(tmp_path, [array, array]), "x")
    assert stacked.shape == (2, *array.shape)
    assert_array_equal(stacked[1].astype(array.dtype), array)
    assert stacked.dtype == array.dtype or stacked.dtype.names == array.dtype.names is not None


def test_strings_come_as_str(tmp_path):
    texts = np.array(["", "\u00dfeta"], h5py.string_dtype())
    assert pentad.read_many(make(tmp_path, [texts, texts[::-1]]), "x").tolist() == [
        ["", "\u00dfeta"],
        ["\u00dfeta", ""],
    ]


def test_types_differ_only_on_request(tmp_path):
    paths = make(tmp_path, [np.array([1], "<f4"), np.array([2], ">f4"), np.array([0.1])])
    assert_array_equal(pentad.read_many(paths[:2], "x"), np.array([[1], [2]], "f4"), strict=True)
    with pytest.raises(TypeError, match=r"run2\.h5: x: its type is float64, but in .*run0\.h5 it is float32"):
        pentad.read_many(paths, "x")
    assert pentad.read_many(paths, "x", dtype=float).tolist() == [[1], [2], [0.1]]
    with pytest.raises(ValueError, match=r"run2\.h5"):
        pentad.read_many(paths, "x", dtype=int)
    assert [array.dtype for _, array in pentad.read_each(paths, "x")] == ["f4", "f4", "f8"]


def test_folders_globs_and_iterables(tmp_path):
    paths = make(tmp_path, range(12))
    assert pentad.find_files(tmp_path) == paths
    assert pentad.read_many(tmp_path, "x").tolist() == list(range(12))
    assert list(pentad.read_each(f"{tmp_path}/run1*", "x")) == [(paths[index], index) for index in (1, 10, 11)]
    assert pentad.read_many(map(Path, reversed(paths[:2])), "x").tolist() == [1, 0]
    with pytest.raises(FileNotFoundError, match="no file matches"):
        pentad.read_many(tmp_path / "*.nc", "x")
    with pytest.raises(ValueError, match="no files"):
        pentad.read_many([], "x")
    assert list(pentad.read_each([], "x")) == []


def test_changing_folders_does_not_change_the_files(tmp_path, monkeypatch):
    for folder, value in ("a", 1), ("b", 2):
        (tmp_path / folder).mkdir()
        make(tmp_path / folder, [value])
    monkeypatch.chdir(tmp_path / "a")
    files = pentad.read_each(["run0.h5", "absent.h5"], "x")
    monkeypatch.chdir(tmp_path / "b")
    assert next(files) == ("run0.h5", 1)
    with pytest.raises(FileNotFoundError, match=r"\] absent\.h5: no such file"):
        next(files)


def test_bad_files(tmp_path):
    paths = make(tmp_path, [[0], [1], [2, 2], [3], [4]])
    os.remove(paths[1])
    Path(paths[3]).write_text("not HDF5")
    with pytest.raises(FileNotFoundError, match=r"run1\.h5"):
        pentad.read_many(paths, "x")
    with pytest.raises(KeyError, match=r"run0\.h5"):
        pentad.read_many(paths, "y")

    heard = {}
    stacked, counts = pentad.read_many(paths, "x", on_error=heard.__setitem__, return_counts=True)
    assert (stacked.tolist(), counts.tolist()) == ([[0], [4]], [1, 0, 0, 0, 1])
    assert [(path, type(error)) for path, error in heard.items()] == list(
        zip(paths[1:4], (FileNotFoundError, ValueError, OSError), strict=True)
    )
    with pytest.raises(ZeroDivisionError):
        pentad.read_many(paths * 500, "x", on_error=lambda *_: 1 / 0)

    assert [path for path, _ in pentad.read_each(paths, "x", on_error=heard.__setitem__)] == paths[::2]
    with pentad.read_each(paths, "x") as files:
        next(files)
        with pytest.raises(FileNotFoundError):
            next(files)
        assert next(files)[0] == paths[2]
    assert list(files) == []


def test_another_thread_can_run_and_interrupt(tmp_path):
    """The job would take minutes. Its first file is missing, which tells the other thread that it has begun."""
    path = tmp_path / "slow.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=np.random.default_rng(0).integers(9, size=1 << 18), chunks=1 << 18, compression=1)
    has_started = threading.Event()

    def interrupt():
        has_started.wait()
        time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    thread.start()
    heard = []
    with pytest.raises(KeyboardInterrupt):
        paths = ["absent"] + [path] * 100_000 + ["absent too"]
        pentad.read_many(paths, "x", -1, on_error=lambda path, _: (heard.append(path), has_started.set()))
    thread.join()
    assert heard == ["absent"]


@pytest.mark.parametrize(
    "names",
    [
        "run0 run01 run2 run09 run010 run11 run0099 run100",
        "t0.05 t0.1 t1.0 t1.05 t1.5 t10.0",
        "snap_099.0 snap_099.2 snap_099.10 snap_100.0",
    ],
)
def test_numbers_sort_by_value_however_they_are_padded(tmp_path, names):
    paths = [tmp_path / f"{name}.h5" for name in names.split()]
    for path in paths:
        path.touch()
    assert pentad.find_files(tmp_path) == pentad.find_files(tmp_path / "*.h5") == list(map(str, paths))


def test_two_stars_match_any_number_of_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["runs/1.h5", "runs/a[1]{x,y}/2.h5", "runs/a[1]{x,y}/b/3.h5", "runs/c/4.h5"]
    for path in map(Path, [*names, "runs/.trash/5.h5", "runs/c/notes.txt"]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("runs/c/loop").symlink_to("..")
    for pattern in "runs/**/*.h5", "**/*.h5", "r*/**/**/*.h5", "runs/**":
        assert pentad.find_files(pattern) == names
    assert pentad.find_files("runs/a*/**/*") == names[1:3]
    assert pentad.find_files("**/b/*") == [names[2]]

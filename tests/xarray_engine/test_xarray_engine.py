"""The engine against netcdf4's, on files that the netCDF4 package writes."""

import io
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from same_datasets import RAW, assert_same_dataset, assert_same_file, load_groups, plain

FORMATS = ["NETCDF4", "NETCDF4_CLASSIC", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
SHAPE = {"time": 6, "y": 7, "x": 8}


def write_field(path, file_format="NETCDF4", start=0):
    with netCDF4.Dataset(path, "w", format=file_format) as file:
        file.setncatts({"title": "Zürich", "empty": "", "numbers": [1.5, 2.5], "one": np.int16(3)})
        for name, length in SHAPE.items():
            file.createDimension(name, None if name == "time" else length)
        file.createVariable("time", "f8", "time")[:] = start + np.arange(6)
        file["time"].units = "days since 2001-01-01"
        storage = {"chunksizes": (2, 7, 3), "zlib": True} if file_format.startswith("NETCDF4") else {}
        values = np.random.default_rng(start).normal(size=(6, 7, 8))
        file.createVariable("field", "f4", tuple(SHAPE), fill_value=-9, **storage)[:] = np.ma.masked_less(values, -1)
        file.createVariable("short", "i2", tuple(SHAPE))[:3] = 100 * values[:3]
        file.createVariable("label", "S1", ("y", "x"), fill_value=b"?")[:2] = np.full((2, 8), b"a")
        file.createVariable("scalar", "i4")[...] = 7
    return path


def is_open(path):
    return any(os.path.realpath(link) == str(path) for link in Path("/proc/self/fd").iterdir())


@pytest.fixture
def path(tmp_path):
    return write_field(tmp_path / "a file ü.nc")


@pytest.mark.parametrize("options", [{}, RAW, {"drop_variables": ["short"], "mask_and_scale": {"field": False}}])
@pytest.mark.parametrize("file_format", FORMATS)
def test_every_format(tmp_path, file_format, options):
    assert_same_file(write_field(tmp_path / "a.nc", file_format), **options)


def test_decode_cf_turns_off_every_decoder(path):
    assert_same_dataset(*(xr.load_dataset(path, engine=engine, decode_cf=False) for engine in ("pentad", "netcdf4")))


def test_types_of_netcdf4(tmp_path):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("x", 2)
        file.createDimension("none", 0)
        file.setncattr_string("words", ["one", "twö"])
        file.createVariable("big", ">i4", "x", endian="big")[:] = [1, 2]
        file.createVariable("nothing", "u8", ("none", "x"))
        file.createVariable("words", str, "x")[0] = "Zürich"
        file.createVariable("word", str)[...] = "alone"
        file.createVariable("rounded", "f4", "x", least_significant_digit=1)[:] = [0.123, 4.567]
        cloud = file.createEnumType("u1", "cloud", {"clear": 0, "overcast": 200})
        file.createVariable("sky", cloud, "x", fill_value=0)[:] = [200, 0]
        file.createVariable("ragged", file.createVLType("i2", "list"), "x")[0] = np.arange(3, dtype="i2")
        record = np.dtype([("id", "i1"), ("place", "f8", (2,))], align=True)
        file.createVariable("records", file.createCompoundType(record, "record"), "x")[:] = np.ones(2, record)
    assert_same_file(tmp_path / "a.nc")


@pytest.mark.parametrize(
    "storage",
    [
        {"compression": "zlib", "complevel": 7, "shuffle": False, "fletcher32": True},
        {"compression": "zstd", "complevel": -2},
        {"compression": "bzip2", "complevel": 3},
        {"compression": "szip", "szip_coding": "ec", "szip_pixels_per_block": 16},
        {"compression": "blosc_lz4", "complevel": 2, "blosc_shuffle": 2},
    ],
    ids=lambda storage: storage["compression"],
)
def test_filters(tmp_path, storage):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("x", 4096)
        file.createVariable("data", "i4", "x", **storage)[:] = np.arange(4096)
    assert_same_file(tmp_path / "a.nc")


@pytest.mark.filterwarnings("ignore::xarray.SerializationWarning")
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "f4", "f8"])
@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"missing_value": [7.0, 9.0000001, np.nan]},
        {"scale_factor": np.float32(0.1), "add_offset": np.float32(273.15)},
        {"scale_factor": 0.3, "missing_value": [1, 2], "_Unsigned": "true"},
        {"units": "days since 2000-01-01", "scale_factor": 0.5},
    ],
    ids=["masked", "missing", "packed", "unsigned", "dates"],
)
def test_large_masked_and_packed_variables(tmp_path, dtype, attributes):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("x", 300_000)
        variable = file.createVariable("data", dtype, "x", fill_value=5)
        variable[:] = np.arange(300_000).astype(dtype)
        variable.setncatts(attributes)
    with (
        xr.open_dataset(tmp_path / "a.nc", engine="pentad") as ours,
        xr.open_dataset(tmp_path / "a.nc", engine="netcdf4", cache=False) as theirs,
    ):
        assert len(pickle.dumps(ours)) < 5000
        for key in 5, [9, 3, 9], slice(None, 10, -1000), slice(None):
            assert_same_dataset(pickle.loads(pickle.dumps(ours)).isel(x=key), theirs.isel(x=key))
    assert_same_file(tmp_path / "a.nc", mask_and_scale=False)


def indexers(length):
    index = st.integers(-length, length - 1)
    points = st.lists(index, min_size=3, max_size=3).map(lambda indices: xr.Variable("point", indices))
    # xarray's lazy indexing fails on an empty slice that runs backwards.
    slices = st.slices(length).filter(lambda part: (part.step or 1) > 0 or range(length)[part])
    return index | slices | st.lists(index, min_size=1, max_size=5) | points


@pytest.mark.parametrize("file_format", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_lazy_indexing(tmp_path, file_format):
    path = write_field(tmp_path / "a.nc", file_format)
    loaded = xr.load_dataset(path, engine="netcdf4")

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.fixed_dictionaries({name: indexers(length) for name, length in SHAPE.items()}))
    def check(key):
        for name in "field", "short":
            assert plain(lazy[name].isel(key).values) == plain(loaded[name].isel(key).values)

    with xr.open_dataset(path, engine="pentad", cache=False) as lazy:
        check()


@pytest.mark.parametrize("group", [None, "outer", "/outer/inner/"])
def test_trees(path, group):
    with netCDF4.Dataset(path, "a") as file:
        file.createGroup("outer").createVariable("row", "i4", "x")[:] = np.arange(8)
        file.createGroup("outer/inner").depth = 2
    assert_same_file(path, group=group)
    with (
        xr.open_datatree(path, engine="pentad", group=group) as ours,
        xr.open_datatree(path, engine="netcdf4", group=group) as theirs,
    ):
        xr.testing.assert_identical(ours, theirs)
    assert not is_open(path)


def test_chunks_follow_the_file(path):
    with xr.open_dataset(path, engine="pentad", chunks={}) as dataset:
        assert dataset.field.chunks == ((2, 2, 2), (7,), (3, 3, 2))


def test_more_files_than_xarray_keeps_open(tmp_path):
    paths = [write_field(tmp_path / f"{index}.nc", FORMATS[index], 6 * index) for index in range(5)]
    expected = xr.concat([xr.load_dataset(path, engine="netcdf4") for path in paths], "time", data_vars="minimal")
    with (
        xr.set_options(file_cache_maxsize=1),
        xr.open_mfdataset(paths, engine="pentad", parallel=True, data_vars="minimal", compat="equals") as dataset,
        ThreadPoolExecutor(8) as threads,
    ):
        xr.testing.assert_identical(dataset.compute(pool=threads), expected)
    assert not any(map(is_open, paths))


def test_closing_frees_the_file_and_reading_reopens_it(path):
    dataset = xr.open_dataset(path, engine="pentad")
    assert is_open(path)
    dataset.close()
    with netCDF4.Dataset(path, "a") as file:
        file["scalar"][...] = 8
    assert dataset.scalar == 8


def test_a_relative_path_survives_a_change_of_folder(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with xr.open_dataset(path.name, engine="pentad") as dataset:
        pickled = pickle.dumps(dataset)
    monkeypatch.chdir("/")
    assert pickle.loads(pickled).scalar == 7


@pytest.mark.parametrize("file_format", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_bytes(tmp_path, file_format):
    path = write_field(tmp_path / "a.nc", file_format)
    dataset = pickle.loads(pickle.dumps(xr.open_dataset(path.read_bytes(), engine="pentad")))
    xr.testing.assert_identical(dataset, xr.load_dataset(path, engine="netcdf4"))


def test_what_it_reads_can_be_written_back(path):
    xr.load_dataset(path, engine="pentad").to_netcdf(path.with_name("ours.nc"))
    xr.load_dataset(path, engine="netcdf4").to_netcdf(path.with_name("theirs.nc"))
    ours, theirs = (load_groups(path.with_name(name), "netcdf4")["/"] for name in ("ours.nc", "theirs.nc"))
    xr.testing.assert_identical(ours, theirs)
    assert ours.field.encoding["chunksizes"] == (2, 7, 3)
    assert ours.field.encoding["zlib"]


def test_recognizes_its_files(path, tmp_path):
    guess = xr.backends.list_engines()["pentad"].guess_can_open
    assert all(map(guess, [path, path.read_bytes(), write_field(tmp_path / "no extension", "NETCDF3_CLASSIC")]))
    assert not any(map(guess, [__file__, tmp_path, tmp_path / "missing.nc", "s3://bucket/a.nc", io.BytesIO(), {}]))


def test_errors_name_the_cause(path, tmp_path):
    (tmp_path / "cut.nc").write_bytes(path.read_bytes()[:1000])
    for source, options, error, words in [
        (tmp_path / "missing.nc", {}, FileNotFoundError, "missing.nc"),
        (__file__, {}, OSError, "test_xarray_engine.py"),
        (tmp_path / "cut.nc", {}, OSError, "cut.nc"),
        (path, {"group": "missing"}, OSError, "group not found: /missing"),
        ("s3://bucket/a.nc", {}, ValueError, "only local files"),
        (io.BytesIO(), {}, TypeError, "a path or a file's bytes"),
    ]:
        with pytest.raises(error, match=words):
            xr.open_dataset(source, engine="pentad", **options)
    assert not is_open(path)

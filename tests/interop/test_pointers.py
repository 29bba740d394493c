"""References, dimension scales, external storage and virtual datasets, each way between Pentad and libhdf5."""

import json
import os
import re

import h5py
import numpy as np
import pytest
from conftest import Command
from h5py import h5d, h5p, h5s, h5t

UNLIMITED = h5s.UNLIMITED
FORMATS = ["earliest", "v110", "latest"]
DATA = np.arange(20).reshape(4, 5)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def drive(programs):
    def run(*arguments):
        lines = Command(programs / "pointers_driver")(*arguments).splitlines()
        return [json.loads(line.replace("nan", "NaN")) for line in lines]

    return run


def values(drive, file, name):
    [[shape, flat]] = drive("print-values", file, name)
    return np.array(flat, float).reshape(shape)


def assert_both_ways(drive, file, name):
    """Pentad reads the dataset as libhdf5 does, and libhdf5 reads Pentad's restatement of it the same."""
    with h5py.File(file) as opened:
        expected = opened[name][()]
    np.testing.assert_array_equal(values(drive, file, name), expected.astype(float), strict=True)
    drive("restate", file, name)
    with h5py.File(file) as opened:
        np.testing.assert_array_equal(opened["again"][()], expected, strict=True)


def address_of(item):
    return h5py.h5o.get_info(item.id).addr


def described(dataset):
    """What the driver prints for old references."""
    rows = []
    for reference in dataset[...].ravel():
        target = dataset.file[reference] if reference else None
        is_region = reference and isinstance(reference, h5py.RegionReference)
        region = np.ravel(target[reference]).tolist() if is_region else None
        rows.append([address_of(target) if reference else 0, "", "", region])
    return rows


def space(shape, *slabs, maxshape=None):
    """Each slab is a start, a count, a stride and a block."""
    made = h5s.create_simple(shape, maxshape)
    for index, slab in enumerate(slabs):
        made.select_hyperslab(*slab, op=h5s.SELECT_OR if index else h5s.SELECT_SET)
    return made


def create_virtual(file, shape, mappings, maxshape=None):
    settings = h5p.create(h5p.DATASET_CREATE)
    settings.set_fill_value(np.array(-1, "i4"))
    for in_virtual, source_file, source, in_source in mappings:
        settings.set_virtual(in_virtual, source_file.encode(), source.encode(), in_source)
    h5d.create(file.id, b"v", h5t.STD_I32LE, h5s.create_simple(shape, maxshape), dcpl=settings)


@pytest.mark.parametrize("libver", FORMATS)
def test_old_references(drive, libver):
    with h5py.File("a.h5", "w", libver=libver) as file:
        data = file.create_dataset("data", data=DATA)
        long = file.create_dataset("long", (2**33,), "i1", chunks=(2**20,), compression="lzf")
        long[2**32 : 2**32 + 4] = [1, 2, 3, 4]
        file["objects"] = np.array([data.ref, file.ref, h5py.Reference()], h5py.ref_dtype)
        nothing, points = space((4, 5)), space((2**33,))
        nothing.select_none()
        points.select_elements([[2**32 + 2], [2**32]])
        far = [points, space((2**33,), ((2**32,), (2,), (2,))), space((2**33,), ((0,), (1,)), ((2**32,), (3,)))]
        regions = [data.regionref[index] for index in np.s_[..., 1, ::2, [0, 1, 3], DATA % 3 == 0]]
        regions += [data.regionref[::3, 1::2], h5py.RegionReference()]
        regions += [h5py.h5r.create(data.id, b".", h5py.h5r.DATASET_REGION, part) for part in (nothing, space((4, 5)))]
        regions += [h5py.h5r.create(long.id, b".", h5py.h5r.DATASET_REGION, part) for part in far]
        file["regions"] = np.array(regions, h5py.regionref_dtype)
    for name in ("objects", "regions"):
        drive("restate", "a.h5", name)
        with h5py.File("a.h5", "r+") as file:
            expected = described(file[name])
            assert described(file["again"]) == expected
            del file["again"]
        assert drive("print-references", "a.h5", name) == expected


def test_revised_references(drive, h5dump):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("data", data=DATA).attrs["unit"] = 77
    with h5py.File("b.h5", "w") as file:
        file["far"] = DATA
    drive("write-revised", "a.h5", "data")
    dump = h5dump("-d", "revised", "a.h5")
    wanted = [
        r'DATASET "a.h5/data"',
        r"\(1,0\)-\(1,0\), \(1,2\)-\(1,2\), \(1,4\)-\(1,4\)",
        'ATTRIBUTE "a.h5/data/unit"',
    ]
    wanted += ['DATASET "b.h5/far"', r"\(2,3\)-\(2,3\)", "NULL"]
    assert re.search(".*".join(wanted), dump, re.DOTALL), dump


def test_scales_by_pentad_are_as_libhdf5_writes_them(drive):
    for name in ("ours.h5", "theirs.h5"):
        with h5py.File(name, "w") as file:
            file.update(data=DATA, y=np.arange(4), x=np.arange(5))
    drive("write-scales", "ours.h5", "data")
    with h5py.File("theirs.h5", "r+") as file:
        file["y"].make_scale("north")
        for axis, scale, label in zip(file["data"].dims, "yx", ["rows", "columns"], strict=True):
            axis.attach_scale(file[scale])
            axis.label = label
    assert drive("print-scales", "theirs.h5", "data") == [["rows", ["north", 1]], ["columns", ["", 1]]]

    with h5py.File("ours.h5", "r+") as ours, h5py.File("theirs.h5") as theirs:
        for name, item in theirs.items():
            assert list(ours[name].attrs) == list(item.attrs)
            for attribute in item.attrs:
                a, b = ours[name].attrs.get_id(attribute), item.attrs.get_id(attribute)
                assert (a.get_type(), a.shape) == (b.get_type(), b.shape)
        dims = ours["data"].dims
        assert (dims[0].label, dims[0]["north"], dims[1][0]) == ("rows", ours["y"], ours["x"])
        dims[0].detach_scale(ours["y"])
    assert drive("print-scales", "ours.h5", "data") == [["rows"], ["columns", ["", 1]]]


def test_external_storage(drive):
    segments = [("one", 7, 21), ("two", 0, 30), ("one", 100, UNLIMITED)]
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("d", data=DATA, dtype=">i4", external=segments)
    os.truncate("two", 10)
    assert_both_ways(drive, "a.h5", "d")
    drive("write-ramp", "a.h5", "again")
    with h5py.File("a.h5") as file:
        assert file["again"].external == file["d"].external
        np.testing.assert_array_equal(file["d"], DATA + 1)


@pytest.mark.parametrize("libver", FORMATS)
def test_fixed_mappings(drive, libver):
    with h5py.File("a_source_with_a_long_name.h5", "w") as file:
        file.update(a_plane_of_numbers=DATA, line=np.arange(100.0, 112.0))
    with h5py.File("v.h5", "w", libver=libver) as file:
        file["a_plane_of_numbers"] = -DATA
        shape, source = (8, 6), "a_source_with_a_long_name.h5"
        corner = space(shape, ((4, 0), (1, 3)), ((5, 0), (1, 1)))
        mappings = [
            (space(shape, ((0, 0), (4, 3), (1, 2))), source, "line", space((12,))),
            (space(shape, ((0, 1), (2, 3), (2, 2))), source, "a_plane_of_numbers", space((4, 5), ((1, 1), (2, 3)))),
            (corner, ".", "a_plane_of_numbers", space((4, 5), ((0, 0), (2, 2), (2, 3)))),
            (space(shape, ((7, 0), (1, 6))), "missing.h5", "line", space((6,))),
        ]
        create_virtual(file, shape, mappings)
    assert_both_ways(drive, "v.h5", "v")


@pytest.mark.parametrize("lengths", [(0, 0), (3, 1), (1, 4), (5, 5)])
def test_growing_mappings(drive, lengths):
    maxshape = (UNLIMITED, 2)
    mappings = []
    for index, length in enumerate(lengths):
        with h5py.File(f"{index}.h5", "w") as file:
            file.create_dataset("d", data=np.arange(2 * length).reshape(length, 2) + 100 * index, maxshape=(None, 2))
        in_virtual = space((0, 2), ((1 + 2 * index, 0), (UNLIMITED, 1), (5, 1), (2, 2)), maxshape=maxshape)
        in_source = space((0, 2), ((0, 0), (1, 1), (1, 1), (UNLIMITED, 2)), maxshape=maxshape)
        mappings.append((in_virtual, f"{index}.h5", "d", in_source))
    with h5py.File("v.h5", "w") as file:
        create_virtual(file, (0, 2), mappings, maxshape)
    assert_both_ways(drive, "v.h5", "v")


@pytest.mark.parametrize("present", [[], [0], [0, 1, 2], [0, 1, 3]])
def test_numbered_mappings(drive, present):
    for block in present:
        with h5py.File(f"{block}%.h5", "w") as file:
            file[f"d{block}"] = DATA + 100 * block
    maxshape = (4, UNLIMITED)
    in_virtual = space((4, 0), ((0, 1), (1, UNLIMITED), (1, 6), (4, 5)), maxshape=maxshape)
    with h5py.File("v.h5", "w") as file:
        create_virtual(file, (4, 0), [(in_virtual, "%b%%.h5", "d%b", space((4, 5)))], maxshape)
    assert_both_ways(drive, "v.h5", "v")


def test_writing_through(drive):
    layout = h5py.VirtualLayout((4, 5), "i4")
    for parity in (0, 1):
        with h5py.File(f"{parity}.h5", "w") as file:
            layout[parity::2] = h5py.VirtualSource(file.create_dataset("d", (2, 5), "f4", compression="gzip"))
    with h5py.File("v.h5", "w") as file:
        file.create_virtual_dataset("v", layout)
    drive("write-ramp", "v.h5", "v")
    with h5py.File("1.h5") as file:
        np.testing.assert_array_equal(file["d"], DATA[1::2] + 1)


def pointing_datasets(path):
    found = []

    def visit(name, item):
        if isinstance(item, h5py.Dataset) and item.shape and item.size < 100_000:
            is_reference = item.id.get_type().get_class() == h5t.REFERENCE
            if is_reference or item.is_virtual or item.external:
                found.append(item)

    h5py.File(path).visititems(visit)
    return found


def test_corpus(drive, corpus, monkeypatch):
    compared = 0
    for path in sorted(path for path in corpus.rglob("*") if path.is_file() and h5py.is_hdf5(path)):
        monkeypatch.chdir(path.parent)
        try:
            # JLD and MATLAB files have thousands of datasets of references, all alike.
            datasets = pointing_datasets(path)[:12]
        except (OSError, RuntimeError, KeyError, TypeError, ValueError):
            continue
        for dataset in datasets:
            try:
                is_reference = h5py.check_ref_dtype(dataset.dtype)
                expected = described(dataset) if is_reference else dataset[()].astype(float)
            except (OSError, RuntimeError, KeyError, TypeError, ValueError):
                continue
            if is_reference:
                assert drive("print-references", path, dataset.name) == expected, (path, dataset.name)
            else:
                np.testing.assert_array_equal(
                    values(drive, path, dataset.name), expected, err_msg=f"{path}", strict=True
                )
            compared += 1
    print(compared, "datasets compared")
    assert compared > 0

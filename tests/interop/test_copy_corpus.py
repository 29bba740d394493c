"""Real files, by many writers, survive `pentad copy` and an edit. h5diff is the judge."""

import os
import shutil
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np
import pytest
import values
from conftest import Command
from same_contents import assert_same_contents, has_foreign_filter

# Files that Pentad refuses to copy, with words from its message.
REFUSED = {
    "hdf5-library/trefer_obj_del.h5": "is broken",  # It refers to a deleted object on purpose.
}
# Its REFERENCE_LIST was written with the wrong stride. The copy has null in place of what led nowhere.
BROKEN_SCALE = "netcdf-c/ref_tst_interops4.nc"
# Files that h5py compares, because h5diff fails on them. So too those with a filter that h5diff lacks.
BEYOND_H5DIFF = {
    "*.jld2": "it compares unset memory as the names of objects that have none",
    "anndata/adata-v0.7.?.h5ad": "it crashes on two copies of the original",
    "pytables/time-table-vlarray-1_x.h5": "it does not know the time class",
    "pytables/times-nested-be.h5": "it does not know the time class",
    "hdf5-library/tbigdims.h5": "it reads billions of unwritten elements",
    "jhdf/tiny_huge_1d_over_maxint.hdf5": "it reads billions of unwritten elements",
}
# libhdf5 refuses their heap collections, which are under 4 KiB. It reads the copies.
SMALL_COLLECTIONS = {"jhdf/globalheaps_test.hdf5", "jhdf/var-length-strings-reused.hdf5"}
# Files that cannot go through the edits.
OLD_FREE_LIST = "its root has a free-space list from before 1.8.0, which Pentad refuses and which crashes libhdf5"
CONSTANT_INFO = "libhdf5 cannot add attributes to the original, whose attribute info is marked constant"
UNDELETABLE = "libhdf5 fails to delete datasets from the original, and is unstable afterwards"
NOT_EDITED = {
    "hdf5-library/h5diff_types.h5": OLD_FREE_LIST,
    "hdf5-library/tfcontents1.h5": OLD_FREE_LIST,
    "jhdf/superblock-extension.hdf5": CONSTANT_INFO,
    "jhdf/test_attribute_with_creation_order.hdf5": CONSTANT_INFO,
    "jhdf/utf8-fixed-length.hdf5": CONSTANT_INFO,
    "ternarydiagrams-jl/data.jld2": UNDELETABLE,
    "ternarydiagrams-jl/data-f5d19cf.jld2": UNDELETABLE,
}


def hdf5_files():
    """Holds one name even without the corpus, so that the tests show as skipped."""
    folder = os.environ.get("PENTAD_CORPUS")
    if not folder:
        return ["corpus"]
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if h5py.is_hdf5(path))


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    """A copy of the corpus, in which results can lie beside the files that they link to."""
    folder = shutil.copytree(corpus, tmp_path_factory.mktemp("copy") / "corpus", copy_function=shutil.copyfile)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def h5diff(h5dump):
    return Command(Path(h5dump.program).with_name("h5diff"))


def needs_plugin(path):
    with h5py.File(path) as file:
        return file.visititems(lambda _, item: (isinstance(item, h5py.Dataset) and has_foreign_filter(item)) or None)


def assert_same(h5diff, name, first, second):
    if any(fnmatch(name, pattern) for pattern in BEYOND_H5DIFF):
        return assert_same_contents(first, second)
    result = h5diff.run(first.name, second.name, cwd=first.parent)
    if result.returncode == 2 and needs_plugin(first):
        return assert_same_contents(first, second)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")[:2000]


def assert_same_as_pentad_reads(original, copy):
    with original, h5py.File(copy) as file:
        for path, item in ("/", file), *file.items():
            if isinstance(item, h5py.Dataset):
                values.assert_same(original.read(path), item[...], item.dtype)
            for name, value in item.attrs.items():
                dtype = item.attrs.get_id(name).dtype
                values.assert_same(original.read(path, name), np.array(value, dtype), dtype)


def repeat_edits(file, log):
    """Does with h5py what copy_driver.cpp has done."""
    for entry in log.split(b"\0")[:-1]:
        verb, path = entry.split(b" ", 1)
        item = file[path]
        if verb == b"annotate":
            item.attrs["added note"] = "edited"
        elif verb == b"add":
            item.create_dataset("added data", data=[1, 2, 3], dtype="i4", maxshape=(None,), chunks=(2,))
            item.create_group("added group")
        elif verb == b"overwrite":
            item[(0,) * item.ndim] = 1
        elif verb == b"resize":
            length = len(item)
            item.resize(length // 2 + 1, axis=0)
            item.resize(min(length + 1, item.maxshape[0] or length + 1), axis=0)
        else:
            del file[path]


def edit_again(file, log):
    """Changes with h5py what has been changed before."""
    for entry in log.split(b"\0")[:-1]:
        verb, path = entry.split(b" ", 1)
        if path not in file:
            continue
        item = file[path]
        item.attrs[b"after " + verb] = 1.5
        if verb == b"add":
            item["added data"].resize(5, axis=0)
            item["added data"][3:] = [4, 5]
            item["added later"] = [6]
        elif verb == b"resize":
            item.resize(max(len(item) - 1, 1), axis=0)


@pytest.mark.parametrize("name", hdf5_files())
def test_copy_has_equal_contents(pentad, h5diff, open_reader, folder, name):
    original, copy = folder / name, folder / (name + ".copy")
    if name in REFUSED:
        assert REFUSED[name] in pentad.error("copy", original, copy)
        assert not copy.exists()
        return
    pentad("copy", original, copy)
    if name in SMALL_COLLECTIONS:
        assert_same_as_pentad_reads(open_reader(original), copy)
    elif name == BROKEN_SCALE:
        report = h5diff.run(original, copy).stdout.decode().splitlines()
        differences = [place for place, count in pairwise(report) if "differences found" in count]
        assert differences == ["attribute: <REFERENCE_LIST of </dim_0>> and <REFERENCE_LIST of </dim_0>>"]
    else:
        assert_same(h5diff, name, original, copy)


@pytest.mark.parametrize(
    "name", [name for name in hdf5_files() if name not in {*REFUSED, *SMALL_COLLECTIONS, BROKEN_SCALE}]
)
def test_edit_matches_the_same_edit_by_libhdf5(programs, h5diff, folder, name):
    if name in NOT_EDITED:
        pytest.skip(NOT_EDITED[name])
    ours, theirs = (shutil.copyfile(folder / name, folder / (name + suffix)) for suffix in (".ours", ".theirs"))
    result = Command(programs / "copy_driver").run("edit", ours, env=os.environ | {"PENTAD_DURABILITY": "process"})
    assert result.returncode == 0, result.stderr.decode()
    with h5py.File(theirs, "r+") as file:
        repeat_edits(file, result.stdout)
        edit_again(file, result.stdout)
    with h5py.File(ours, "r+") as file:
        edit_again(file, result.stdout)
    assert_same(h5diff, name, theirs, ours)

"""h5py and h5dump read every kind of object that Pentad writes, and h5py can go on editing them."""

import subprocess

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal

RAMP = np.arange(3000).reshape(60, 50)


@pytest.fixture(params=[("1.8", 0), ("1.8", 1024), ("1.10", 0)], ids=str)
def samples(request, programs, path):
    version, user_block = request.param
    subprocess.run([programs / "interop_write_samples", path, version, str(user_block)], check=True)
    with h5py.File(path.with_name("other.h5"), "w") as other:
        other["value"] = 7
    # A file opens under these bounds only if its superblock is no newer.
    with h5py.File(path, "r+", libver=("earliest", {"1.8": "v108", "1.10": "v110"}[version])) as file:
        assert file.userblock_size == user_block
    return path


@pytest.mark.parametrize("kind", ["datasets", "attributes"])
def test_types(samples, kind):
    with h5py.File(samples) as file:
        group = file["types"]
        read = (lambda name: group[name][()]) if kind == "datasets" else group.attrs.get
        numbers = [name for name in group if name[0] in "<>"]
        assert len(numbers) == 22
        for name in numbers:
            assert read(name).dtype == np.dtype(name)
        for name in [*numbers, "long double", "24 bits", "bitfield"]:
            assert read(name).tolist() == [0, 1, 100]
        assert read("fixed text").tolist() == [b"ab", b""]
        assert read("arrays").tolist() == [[1, 2]]
        assert read("bool").tolist() == [True, False]
        assert read("complex").tolist() == [1 - 2j]
        assert read("enum").tolist() == [300, -1]
        assert h5py.check_enum_dtype(group["enum"].dtype) == {"solid": -1, "liquid": 300}
        assert group["opaque"].id.get_type().get_tag() == b"three bytes"
        assert group["text ✓"].asstr()[:].tolist() == group.attrs["text ✓"].tolist() == ["αβ", "", "x" * 70_000]
        assert [row.tolist() for row in read("ragged")] == [[1, 2], [], [3]]
        record = read("records")[0]
        assert (record["id"], record["place"].tolist(), record["phase"]) == (1, [2, 3], 300)
        assert record["label"] in ("four", b"four")


def test_layouts_and_filters(samples):
    with h5py.File(samples) as file:
        assert len(file["ramps"]) == 21
        for name, dataset in file["ramps"].items():
            assert_array_equal(dataset, RAMP, name)
        assert file["ramps/one unlimited"].maxshape == (60, None)
        assert file["ramps/filter 1"].compression_opts == 9
        assert file["ramps/named type"].id.get_type().committed()
        assert file["filled"][:].tolist() == file["filled chunks"][:].tolist() == [2.5, 7, 2.5, 2.5]
        assert file["unwritten"][:].tolist() == [0, 0]
        assert file["empty"].shape == (0, 3)
        assert file["null"][()] == h5py.Empty("f4")
        assert file["null"].attrs["null"] == h5py.Empty("i4")


def test_links_and_order(samples):
    with h5py.File(samples) as file:
        assert file["soft"] == file["hard"] == file["filled"]
        assert h5py.h5o.get_info(file["hard"].id).rc == 2
        assert file["external"][()] == 7
        assert file.attrs["large"].sum() == 50_000
        made = [str(i) for i in reversed(range(400))]
        assert list(file["ordered"]) == list(file["ordered"].attrs) == made
        assert list(file["many"]) == list(file["many"].attrs) == sorted(made)
        assert all(file["many"][name][()] == file["many"].attrs[name] == int(name) for name in made)


def test_h5dump_reads_it_all(samples, h5dump):
    # These filters are plugins to h5dump.
    with h5py.File(samples, "r+") as file:
        for name in list(file["ramps"]):
            if name.startswith("filter") and int(name.split()[1]) > 255:
                del file["ramps"][name]
    dump = h5dump(samples)
    assert dump.count("2998, 2999") + dump.count("): 2999") == 15


def test_h5py_edits_it(samples, pentad):
    with h5py.File(samples, "r+") as file:
        for dataset in file["ramps"].values():
            dataset[10:50, 5] = 1
        for name in ("one unlimited", "two unlimited"):
            file["ramps"][name].resize(7, axis=1)
            file["ramps"][name].resize(90, axis=1)
            file["ramps"][name][:, 80] = 2
        for group in (file["many"], file["ordered"]):
            for i in range(390):
                del group[str(i)], group.attrs[str(i)]
                group[f"new {i}"] = group.attrs[f"new {i}"] = i
        del file["types"], file["hard"], file.attrs["large"]

    expected = RAMP.copy()
    expected[10:50, 5] = 1
    with h5py.File(samples) as file:
        assert_array_equal(file["ramps/filter 1"], expected)
        assert_array_equal(file["ramps/one unlimited"][:, :7], expected[:, :7])
        assert file["ramps/two unlimited"][:, 7:].sum() == 120
        assert len(file["many"]) == len(file["ordered"].attrs) == 400
    pentad("check", samples)

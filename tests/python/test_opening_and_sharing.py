"""Where files come from, how their objects travel, and how they look."""

import collections.abc
import io
import pickle
import sys

import dask.array
import fsspec
import h5py
import numpy as np
import pentad
import pytest
from dask.base import tokenize

DATA = np.arange(50_000).reshape(100, 500)


@pytest.fixture
def sample(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("g/x", data=DATA, chunks=(10, 100), compression="gzip").attrs["units"] = "m"
    return path


class Trickle:
    """The least that a file object can be, and it gives a few bytes at a time."""

    def __init__(self, path):
        self.inner = io.BytesIO(path.read_bytes())
        self.seek, self.tell = self.inner.seek, self.inner.tell

    def read(self, size):
        return self.inner.read(min(size, 100))


SOURCES = {
    "str": str,
    "path": lambda path: path,
    "path as bytes": bytes,
    "bytes": lambda path: path.read_bytes(),
    "memoryview": lambda path: memoryview(path.read_bytes()),
    "BytesIO": lambda path: io.BytesIO(path.read_bytes()),
    "fsspec": lambda path: fsspec.filesystem("file").open(str(path)),
    "trickle": Trickle,
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_reading_and_pickling_from_any_source(sample, source):
    with pentad.File(source(sample)) as file:
        assert np.array_equal(file["g/x"], DATA)
        pickled = pickle.dumps((file, file["g"], file["g/x"], file["g/x"].astype("f4")))
    file, group, dataset, floats = pickle.loads(pickled)
    assert (type(file), list(group), dataset.attrs["units"], floats[0].dtype) == (pentad.File, ["x"], "m", "f4")
    assert np.array_equal(dataset[::-7], DATA[::-7])


def test_editing_through_a_file_object(sample):
    with open(sample, "r+b") as raw, pentad.File(raw, "r+") as file:
        file["y"] = [1, 2]
        file.flush()
        with h5py.File(io.BytesIO(sample.read_bytes())) as seen:
            assert seen["y"][1] == 2


@pytest.mark.parametrize(("opened_as", "mode"), [("a+b", "a"), ("rb", "r+"), ("r", "r"), ("r+b", "x")])
def test_a_file_object_that_would_do_harm_is_refused(sample, opened_as, mode):
    before = sample.read_bytes()
    with open(sample, opened_as) as raw, pytest.raises((OSError, TypeError, ValueError)):
        pentad.File(raw, mode)
    assert sample.read_bytes() == before


def test_the_exception_of_a_file_object_gets_through(sample):
    source = Trickle(sample)
    dataset = pentad.File(source)["g/x"]
    source.read = lambda size: 1 / 0
    with pytest.raises(ZeroDivisionError):
        dataset[-1]
    del source.read
    assert np.array_equal(dataset, DATA)


def test_errors_have_the_classes_of_h5py_and_name_the_cause(sample, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.h5"):
        pentad.File(tmp_path / "missing.h5")
    with pytest.raises(FileExistsError):
        pentad.File(sample, "x")
    with pytest.raises(OSError, match="HDF5"):
        pentad.File(__file__)
    with pentad.File(sample) as file:
        dataset = file["g/x"]
        with pytest.raises(KeyError, match="/g/y"):
            file["g/y"]
        with pytest.raises(OSError, match="reading only"):
            dataset[0] = 0
    with pytest.raises(RuntimeError, match="closed"):
        dataset[0]
    assert not dataset


def test_a_pickle_holds_from_another_folder_and_process(sample, monkeypatch, run_python):
    monkeypatch.chdir(sample.parent)
    dataset = pentad.File(sample.name)["g/x"]
    monkeypatch.chdir("/")
    script = """
        import pickle, sys
        from dask.base import tokenize
        dataset = pickle.loads(bytes.fromhex(sys.argv[1]))
        print(dataset[3, 4], tokenize(dataset))
    """
    assert run_python(script, pickle.dumps(dataset).hex()).split() == [str(DATA[3, 4]), tokenize(dataset)]


def test_tokens_follow_the_data(sample):
    with pentad.File(sample) as file:
        dataset = file["g/x"]
        before = tokenize(dataset)
        assert before == tokenize(file["g"]["x"])
        assert len({before, tokenize(file["g"]), tokenize(dataset.astype("f4")), tokenize(dataset.astype("f8"))}) == 4
        assert dask.array.from_array(dataset).sum().compute() == DATA.sum()
    with pentad.File(sample, "r+") as file:
        assert tokenize(file["g/x"]) != tokenize(file["g/x"])
        file["more"] = DATA
        with pytest.raises(TypeError, match="open for writing"):
            pickle.dumps(file["g/x"])
    with pentad.File(sample) as file:
        assert tokenize(file["g/x"]) != before


def test_names_follow_moves_and_links(file, tmp_path):
    with pentad.File(tmp_path / "other.h5", "w") as other:
        other["deep/x"] = 1
    file["link"] = pentad.ExternalLink("other.h5", "/deep")
    linked = file["link/x"]
    assert (linked.name, linked.file.filename) == ("/deep/x", str(tmp_path / "other.h5"))
    linked.file.close()
    assert file["link/x"][()] == 1
    group = file.create_group("a/b")
    file.move("a", "c")
    assert (group.name, file[group.ref].parent.name) == ("/c/b", "/c")
    del file["c/b"]
    assert group.name is None


def test_groups_and_attributes_are_mappings(file):
    for mapping in file, file.attrs:
        assert isinstance(mapping, collections.abc.MutableMapping)
        mapping.update(b=1, a=2)
        assert (list(reversed(mapping)), mapping.pop("c", 3), len(mapping)) == (["b", "a"], 3, 2)
        with pytest.raises(KeyError):
            mapping.pop("c")
        mapping.clear()
        assert dict(mapping) == {}


def test_opening_looking_up_and_reading_run_no_python_code(sample):
    name, calls = str(sample), []

    def read():
        with pentad.File(name, "r") as file:
            return file["g"]["x"][2:4, ...]

    read()
    sys.setprofile(lambda frame, event, _: calls.append(frame.f_code.co_name) if event == "call" else None)
    try:
        read()
    finally:
        sys.setprofile(None)
    assert calls == ["read"]


@pytest.mark.parametrize("order", ["pentad, h5py, netCDF4", "netCDF4, h5py, pentad"])
def test_importing_beside_h5py_and_netcdf4(path, run_python, order):
    script = f"""
        import sys, {order}
        with netCDF4.Dataset(sys.argv[1], "w") as file:
            file.title = "one"
        with pentad.File(sys.argv[1], "r+") as file:
            file["x"] = file.attrs["title"]
        print(h5py.File(sys.argv[1])["x"][()])
    """
    assert run_python(script, path) == "b'one'\n"


def test_descriptions_keep_names_as_text(file):
    name = "<script>\x1b[2J"
    dataset = file.create_dataset(f"g/{name}", (4, 2), "f4", chunks=(2, 2), compression="gzip")
    dataset.attrs[name] = name
    file["g/loop"] = file
    file["dangling"] = pentad.SoftLink("/nowhere")
    assert repr(file) == '<HDF5 file "test.h5" (mode r+): 2 members (dangling, g)>'
    assert repr(dataset) == r'<HDF5 dataset "/g/<script>\x1b[2J": shape (4, 2), float32, chunks (2, 2), deflate>'
    tree = file._repr_html_()
    assert (tree.count("&lt;script&gt;"), tree.count("<details")) == (4, 3)
    assert "<script>" not in tree and "\x1b" not in tree and "/nowhere" in tree


def test_the_tree_of_a_huge_group_stays_small(file):
    for number in range(3000):
        file.create_group(str(number))
    tree = file._repr_html_()
    assert "2900 more members" in tree and len(tree) < 20_000


def test_a_nul_in_a_name_is_refused_with_the_cause(file):
    with pytest.raises(ValueError, match=r"a\\0b: .*NUL"):
        file["a\0b"] = 1


def test_stored_chunks_are_where_h5py_finds_them(sample):
    with pentad.File(sample) as ours, h5py.File(sample) as theirs:
        got, expected = ours["g/x"].id, theirs["g/x"].id
        chunks = []
        got.chunk_iter(chunks.append)
        assert chunks == [expected.get_chunk_info(index) for index in range(expected.get_num_chunks())]
        assert chunks == [got.get_chunk_info(index) for index in range(got.get_num_chunks())]
        assert got.read_direct_chunk((10, 100)) == expected.read_direct_chunk((10, 100))


def test_with_calls_the_close_of_a_subclass(path):
    class Log(pentad.File):
        def close(self):
            self["pending"] = [1, 2]
            super().close()

    with Log(path, "w"):
        pass
    with h5py.File(path) as file:
        assert file["pending"][...].tolist() == [1, 2]

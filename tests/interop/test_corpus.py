"""Every object and attribute in the corpus that h5py or h5dump can read has the same values in Pentad."""

import os
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import pytest
from h5dump_values import assert_same_as_dump, dump
from listings import assert_same_listing, walk
from reader import ReadError
from values import assert_same, parse, sequence_elements_in, types_in

# Where Pentad differs, by file and object, and why. An entry that no longer differs fails the test.
EXCEPTIONS = {
    "hdf5plugin/test_zfp_be.h5": {"/compressed": "the ZFP plugin calls libhdf5 to swap the bytes of big-endian data"},
}

# Of a dataset with more elements, which a few sparse files hold billions of, both ends are compared.
MOST_ELEMENTS = 10_000_000
H5PY_ERRORS = (KeyError, OSError, TypeError, ValueError)


def corpus_files():
    """Holds one name even without the corpus, so that the test shows as skipped."""
    folder = os.environ.get("PENTAD_CORPUS")
    if not folder:
        return ["corpus"]
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if h5py.is_hdf5(path))


def parts_of(dataset):
    """Pairs of the same subscript, for h5py and for Pentad."""
    if (dataset.size or 0) <= MOST_ELEMENTS:
        return [(..., "")]
    ends = [(np.s_[:500], ":500"), (np.s_[-500:], "-500:")]
    return [((part,) * dataset.ndim, ",".join([text] * dataset.ndim)) for part, text in ends]


def trusted(dtype):
    """Leaves to h5dump the types for which h5py returns wrong values."""
    if any(not element.isnative and element.names is None for element in sequence_elements_in(dtype)):
        raise TypeError("h5py ignores the byte order of a sequence's elements")
    if any(each.char == "G" for each in types_in(dtype)):
        raise TypeError("h5py can return zeros for a complex long double")
    return dtype


def read_attribute(item, name):
    """As `item.attrs[name]`, but always an array."""
    attribute = item.attrs.get_id(name)
    if attribute.shape is None:
        return h5py.Empty(attribute.dtype), attribute.dtype
    values = np.zeros(attribute.shape, attribute.dtype)
    attribute.read(values, mtype=h5py.h5t.py_create(attribute.dtype))
    return values, trusted(attribute.dtype)


def read_dataset(dataset, part):
    return dataset[part], trusted(dataset.dtype)


class Comparison:
    def __init__(self, source, file, reader, h5dump):
        self.source, self.file, self.reader, self.h5dump = source, file, reader, h5dump

    def differences(self):
        """Yields the place and a message for each."""
        for path, item, _ in walk(self.file["/"]):
            if isinstance(item, h5py.Dataset):
                for part, text in parts_of(item):
                    yield from self.compare(path, None, text, read_dataset, item, part)
            for name in item.attrs if item is not None else ():
                yield from self.compare(path, name, "", read_attribute, item, name)

    def compare(self, path, attribute, text, read, *arguments):
        try:
            expected, tokens = read(*arguments), None
        except H5PY_ERRORS:
            expected, tokens = None, dump(self.h5dump, self.source, path, attribute)
        try:
            # Pentad tries even what neither can read, since it must not crash.
            printed = self.reader.read(path, attribute, slice=text)
            if expected:
                assert_same(printed, *expected, self.file)
            elif tokens:
                assert_same_as_dump(printed, tokens, self.source)
        except (AssertionError, ReadError) as error:
            if expected or tokens or isinstance(error, AssertionError):
                yield os.fsdecode(path) + ("" if attribute is None else f"@{attribute}"), str(error)


@pytest.mark.parametrize("name", corpus_files())
def test_same_values(name, corpus, pentad, open_reader, h5dump, monkeypatch):
    source = corpus / name
    # libhdf5 looks for external raw data in the working directory.
    monkeypatch.chdir(source.parent)
    monkeypatch.setenv("HDF5_PLUGIN_PATH", hdf5plugin.PLUGIN_PATH)
    with h5py.File(source) as file, open_reader(source) as reader:
        differences = dict(Comparison(source, file, reader, h5dump).differences())
        excepted = EXCEPTIONS.get(name, {})
        if unexpected := [f"{name}: {place}: {why}" for place, why in differences.items() if place not in excepted]:
            pytest.fail("\n".join(unexpected), pytrace=False)
        assert differences.keys() == excepted.keys()
        assert_same_listing(parse(pentad.run("ls", source, "--hdf5", "--json", "--attributes").stdout), file)
        assert pentad("ls", source).startswith("NAME")

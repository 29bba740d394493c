"""Compares two files with h5py, for those that h5diff cannot judge."""

import h5py
import numpy as np

# More elements than this are compared as stored.
MOST_READ = 10**8


def filters_of(dataset):
    settings = dataset.id.get_create_plist()
    return [settings.get_filter(n)[:3] for n in range(settings.get_nfilters())]


def has_foreign_filter(dataset):
    return any(number > h5py.h5z.FILTER_SCALEOFFSET for number, *_ in filters_of(dataset))


def stored_chunks(dataset):
    origins = []
    dataset.id.chunk_iter(lambda chunk: origins.append(chunk.chunk_offset))
    return {origin: dataset.id.read_direct_chunk(origin) for origin in origins}


def is_plain(kind):
    """Whether elements hold no variable-length data and no references."""
    if kind.get_class() == h5py.h5t.COMPOUND:
        return all(is_plain(kind.get_member_type(n)) for n in range(kind.get_nmembers()))
    if kind.get_class() == h5py.h5t.ARRAY:
        return is_plain(kind.get_super())
    if kind.get_class() == h5py.h5t.STRING:
        return not kind.is_variable_str()
    return kind.get_class() not in (h5py.h5t.VLEN, h5py.h5t.REFERENCE)


def is_readable(kind):
    """h5py fails on the sequences of references in which JLD2 keeps the parameters of Julia's types."""
    return kind.get_class() != h5py.h5t.VLEN or not kind.detect_class(h5py.h5t.REFERENCE)


def memory_type(kind):
    """A type that h5py can read elements as: plain members become their bytes."""
    if is_plain(kind):
        return kind.copy(), np.dtype(f"V{kind.get_size()}")
    if kind.get_class() != h5py.h5t.COMPOUND:
        dtype = h5py.ref_dtype if kind.get_class() == h5py.h5t.REFERENCE else kind.dtype
        return h5py.h5t.py_create(dtype), dtype
    members = {kind.get_member_name(n): kind.get_member_type(n) for n in range(kind.get_nmembers())}
    members = {name: memory_type(member) for name, member in members.items() if is_readable(member)}
    dtype = np.dtype([(name.decode(), member) for name, (_, member) in members.items()])
    compound = h5py.h5t.create(h5py.h5t.COMPOUND, dtype.itemsize)
    for name, (member, _) in members.items():
        compound.insert(name, dtype.fields[name.decode()][1], member)
    return compound, dtype


def read(data):
    """The elements of a low-level dataset or attribute."""
    kind, dtype = memory_type(data.get_type())
    values = np.zeros(data.shape, dtype)
    if isinstance(data, h5py.h5a.AttrID):
        data.read(values, kind)
    else:
        data.read(h5py.h5s.ALL, h5py.h5s.ALL, values, kind)
    return values


class Comparison:
    """Walks both files in step, through links and references."""

    def __init__(self, first, second):
        self.files = first, second
        self.partners = {}
        self.pending = []
        self.pair(first["/"], second["/"])
        while self.pending:
            self.objects(*self.pending.pop())

    def pair(self, a, b):
        if a.id not in self.partners:
            self.pending.append((a, b))
        assert self.partners.setdefault(a.id, b.id) == b.id

    def objects(self, a, b):
        assert type(a) is type(b)
        assert sorted(a.attrs) == sorted(b.attrs)
        for name in a.attrs:
            self.elements(a.attrs.get_id(name), b.attrs.get_id(name))
        if isinstance(a, h5py.Group):
            assert list(a) == list(b)
            for name in a:
                if isinstance(a.get(name, getlink=True), h5py.HardLink):
                    self.pair(a[name], b[name])
                else:
                    assert a.id.links.get_val(name.encode()) == b.id.links.get_val(name.encode())
        elif isinstance(a, h5py.Datatype):
            assert a.id.equal(b.id)
        elif a.external:
            assert a.external == b.external
        elif a.chunks and is_plain(a.id.get_type()) and (has_foreign_filter(a) or a.size > MOST_READ):
            assert (a.id.get_type(), a.shape, a.chunks) == (b.id.get_type(), b.shape, b.chunks)
            assert filters_of(a) == filters_of(b)
            assert stored_chunks(a) == stored_chunks(b)
        else:
            self.elements(a.id, b.id)

    def elements(self, a, b):
        assert a.get_type().equal(b.get_type()) and a.shape == b.shape
        if a.shape is not None and is_readable(a.get_type()) and (a.get_storage_size() or b.get_storage_size()):
            self.values(read(a), read(b))

    def values(self, a, b):
        if isinstance(a, h5py.Reference):
            assert bool(a) == bool(b)
            if a:
                self.pair(self.files[0][a], self.files[1][b])
        elif not isinstance(a, np.ndarray):
            assert a == b
        elif not a.dtype.hasobject:
            assert a.tobytes() == b.tobytes()
        elif a.dtype.names:
            for name in a.dtype.names:
                self.values(a[name], b[name])
        else:
            for x, y in zip(a.flat, b.flat, strict=True):
                self.values(x, y)


def assert_same_contents(first, second):
    with h5py.File(first) as a, h5py.File(second) as b:
        Comparison(a, b)

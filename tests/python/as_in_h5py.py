"""Compares what Pentad returns with what h5py does: classes, dtypes with their metadata, shapes and values."""

import h5py
import numpy as np
import pentad

H5PY_ERRORS = (KeyError, OSError, RuntimeError, TypeError, ValueError)
# Of a dataset with more elements, which a few sparse files hold billions of, both ends are compared.
MOST_ELEMENTS = 10_000_000
PROPERTIES = (
    *("shape", "maxshape", "ndim", "size", "chunks", "compression", "compression_opts", "shuffle", "fletcher32"),
    *("scaleoffset", "filter_ids", "external", "is_virtual", "is_scale"),
)


def described(dtype):
    """All that there is to a dtype. Its own equality leaves the metadata out."""
    if isinstance(dtype, type):
        return dtype.__name__
    if not isinstance(dtype, np.dtype):
        return dtype
    fields = [(name, dtype.fields[name][1], described(dtype[name])) for name in dtype.names or ()]
    hints = {key: described(value) for key, value in (dtype.metadata or {}).items()}
    return dtype.str, dtype.shape, described(dtype.base) if dtype.shape else None, fields, hints


class Comparison:
    def __init__(self, ours, theirs):
        self.ours, self.theirs = ours, theirs
        self.compared = 0

    def assert_same(self, got, expected):
        assert type(got).__name__ == type(expected).__name__
        if isinstance(expected, h5py.Reference):
            self.assert_same_target(got, expected)
        elif isinstance(expected, h5py.Empty):
            assert described(got.dtype) == described(expected.dtype)
        elif not isinstance(expected, np.ndarray | np.generic):
            assert got == expected
        else:
            assert (got.shape, described(got.dtype)) == (expected.shape, described(expected.dtype))
            self.assert_same_elements(np.asarray(got), np.asarray(expected))

    def assert_same_elements(self, got, expected):
        if expected.dtype.names is not None:
            for name in expected.dtype.names:
                self.assert_same_elements(got[name], expected[name])
        elif expected.dtype.kind == "O":
            for ours, theirs in zip(got.flat, expected.flat, strict=True):
                if isinstance(theirs, np.ndarray):
                    # h5py labels a sequence with the machine's byte order, but leaves its bytes as they are stored.
                    is_swapped = not ours.dtype.isnative and ours.dtype.names is None
                    assert ours.shape == theirs.shape
                    self.assert_same_elements(ours, theirs.view(ours.dtype) if is_swapped else theirs)
                else:
                    self.assert_same(ours, theirs)
        else:
            assert np.array_equal(got, expected, equal_nan=expected.dtype.kind in "fcmM")

    def assert_same_target(self, got, expected):
        assert bool(got) == bool(expected)
        try:
            target = self.theirs[expected]
        except H5PY_ERRORS:
            return
        assert self.ours[got]._identity()[1] == h5py.h5o.get_info(target.id).addr
        if isinstance(expected, h5py.RegionReference):
            self.assert_same(self.ours[got][got], target[expected])

    def differences(self):
        """Yields a place and a message for each thing that h5py reads, and Pentad reads differently or not at all."""
        paths = []
        self.theirs.visit_links(paths.append)
        ours = []
        self.ours.visit_links(ours.append)
        assert ours == paths
        for path in ["/", *paths]:
            try:
                theirs = self.theirs[path]
            except H5PY_ERRORS:
                continue
            for part, read in self.parts_of(theirs):
                try:
                    expected = read(theirs)
                except H5PY_ERRORS:
                    continue
                try:
                    self.assert_same(read(self.ours[path]), expected)
                    self.compared += 1
                except (AssertionError, *H5PY_ERRORS) as error:
                    yield f"{path} {part}", f"{type(error).__name__}: {error}"

    @staticmethod
    def parts_of(item):
        yield "class", lambda it: type(it).__name__
        yield "attributes", lambda it: list(it.attrs)
        for name in item.attrs:
            yield f"@{name}", lambda it, name=name: it.attrs[name]
        if isinstance(item, h5py.Group):
            yield "members", list
            yield "links", lambda it: [link_fields(it.get(name, getlink=True)) for name in it]
            return
        yield "dtype", lambda it: described(it.dtype)
        if isinstance(item, h5py.Dataset):
            yield "properties", lambda it: {name: getattr(it, name) for name in PROPERTIES}
            if (item.size or 0) <= MOST_ELEMENTS:
                yield "values", lambda it: it[()]
            else:
                yield "start", lambda it: it[(np.s_[:500],) * it.ndim]
                yield "end", lambda it: it[(np.s_[-500:],) * it.ndim]
            if item.shape is not None and not has_objects(item):
                yield "fillvalue", lambda it: it.fillvalue


def has_objects(dataset):
    try:
        return dataset.dtype.hasobject
    except H5PY_ERRORS:
        return True


def link_fields(link):
    return type(link).__name__, getattr(link, "path", None), getattr(link, "filename", None)


def differences_in(path, **options):
    with pentad.File(path, **options) as ours, h5py.File(path) as theirs:
        comparison = Comparison(ours, theirs)
        differences = dict(comparison.differences())
        assert comparison.compared > 0
        return differences

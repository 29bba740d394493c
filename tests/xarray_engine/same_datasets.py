"""Compares what two xarray engines give, more strictly than `assert_identical` does."""

import numpy as np
import xarray as xr

RAW = dict.fromkeys(["mask_and_scale", "decode_times", "decode_timedelta", "concat_characters", "decode_coords"], False)


def plain(value):
    """Something that `==` compares exactly, with its type. NaNs are equal, and padding does not count."""
    if isinstance(value, np.dtype):
        fields = value.names and [(name, plain(value[name]), value.fields[name][1]) for name in value.names]
        return fields or value.str, value.shape, value.itemsize, plain(dict(value.metadata or {}))
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.names:
            elements = [plain(array[name]) for name in array.dtype.names]
        elif array.dtype == object:
            elements = [plain(element) for element in array.flat]
        else:
            elements = (np.where(np.isnan(array), np.nan, array) if array.dtype.kind == "f" else array).tobytes()
        return isinstance(value, np.ndarray), array.dtype.str, array.shape, elements
    if isinstance(value, dict):
        return [(key, plain(entry)) for key, entry in value.items()]
    return type(value), repr(sorted(value) if isinstance(value, set) else value)


def assert_same_dataset(ours, theirs):
    assert list(ours.variables) == list(theirs.variables)
    assert (list(ours.coords), dict(ours.sizes)) == (list(theirs.coords), dict(theirs.sizes))
    assert plain(ours.attrs) == plain(theirs.attrs)
    assert plain(ours.encoding) == plain(theirs.encoding)
    for name, expected in theirs.variables.items():
        found = ours.variables[name]
        assert found.dims == expected.dims, name
        assert plain(found.attrs) == plain(expected.attrs), name
        assert plain(found.encoding) == plain(expected.encoding), name
        assert plain(found.values) == plain(expected.values), name


def load_groups(path, engine, **options):
    groups = xr.open_groups(path, engine=engine, **options)
    try:
        return {name: group.compute() for name, group in groups.items()}
    finally:
        for group in groups.values():
            group.close()


def assert_same_groups(ours, theirs):
    assert list(ours) == list(theirs)
    for name in theirs:
        assert_same_dataset(ours[name], theirs[name])


def assert_same_file(path, **options):
    assert_same_groups(load_groups(path, "pentad", **options), load_groups(path, "netcdf4", **options))

"""Compares the JSON that Pentad prints with the arrays that h5py reads."""

import itertools
import json

import h5py
import numpy as np


def parse(text, **options):
    """Takes strict JSON only."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse, **options)


def as_bytes(string):
    """Undoes Pentad's JSON form of a string."""
    return bytes.fromhex(string["hex"]) if isinstance(string, dict) else string.encode()


def encoded(string):
    """The bytes behind a name or string from h5py."""
    return string.encode(errors="surrogateescape") if isinstance(string, str) else bytes(string)


def innermost(dtype):
    """The elements of an array type, however deep it nests."""
    return innermost(dtype.base) if dtype.subdtype else dtype


def types_in(dtype):
    """Yields the type and all that are nested in it, with arrays as their elements."""
    yield (dtype := innermost(dtype))
    for name in dtype.names or ():
        yield from types_in(dtype[name])
    if isinstance(element := h5py.check_vlen_dtype(dtype), np.dtype):
        yield from types_in(element)


def sequence_elements_in(dtype):
    return [element for element in map(h5py.check_vlen_dtype, types_in(dtype)) if isinstance(element, np.dtype)]


def assert_same(text, expected, dtype, file=None):
    """`dtype` is the dataset's or attribute's own, which knows enumerations and sequences. References need `file`."""
    has_long_double = any(each.char in "gG" for each in types_in(dtype))
    printed = parse(text, parse_float=str if has_long_double else None)
    if isinstance(expected, h5py.Empty):
        assert printed is None
    elif expected.size == 0:
        assert printed == []
    else:
        _compare([printed], expected[np.newaxis], dtype, file)


def _compare(items, expected, dtype, file):
    """`items` has an entry for each index of the first axis."""
    assert len(items) == len(expected)
    for extent in expected.shape[1:]:
        assert set(map(len, items)) <= {extent}
        items = list(itertools.chain.from_iterable(items))
    expected, dtype = expected.reshape(-1), innermost(dtype)

    if dtype.names is not None:
        assert all(tuple(item) == dtype.names for item in items)
        for name in dtype.names:
            _compare([item[name] for item in items], expected[name], dtype[name], file)
    elif dtype.kind == "V" or h5py.check_opaque_dtype(dtype):
        _compare_lists(items, ["0x" + element.tobytes().hex() for element in expected.view(f"V{dtype.itemsize}")])
    elif dtype.kind == "c":
        for name, part in ("r", expected.real), ("i", expected.imag):
            _compare([item[name] for item in items], part, part.dtype, file)
    elif dtype.kind == "f":
        _compare_floats(np.array(items, dtype), expected)
    elif dtype.kind == "b":
        assert items == [bool(byte) if byte in (0, 1) else byte for byte in expected.view("i1").tolist()]
    elif dtype.kind in "iu":
        names = {value: name for name, value in (h5py.check_enum_dtype(dtype) or {}).items()}
        _compare_lists(items, [names.get(value, value) for value in expected.tolist()] if names else expected.tolist())
    elif h5py.check_string_dtype(dtype):
        _compare_lists([as_bytes(item) for item in items], [encoded(string) for string in expected])
    elif h5py.check_ref_dtype(dtype):
        for item, reference in zip(items, expected, strict=True):
            _compare_reference(item, reference, file)
    else:
        element = h5py.check_vlen_dtype(dtype)
        for item, sequence in zip(items, expected, strict=True):
            _compare(item, sequence, element, file)


def _compare_lists(actual, expected):
    """Spares pytest from diffing millions of elements."""
    if actual != expected:
        index, pair = next((i, pair) for i, pair in enumerate(zip(actual, expected, strict=True)) if pair[0] != pair[1])
        raise AssertionError(f"element {index} is {pair[0]!r}, not {pair[1]!r}")


def _compare_floats(actual, expected):
    same = (actual == expected) & (np.signbit(actual) == np.signbit(expected)) | np.isnan(actual) & np.isnan(expected)
    assert same.all(), f"{actual[~same][:3]} in place of {expected[~same][:3]}"


def _compare_reference(item, reference, file):
    if not reference:
        assert item is None
        return
    try:
        target = file[reference]
    except (KeyError, OSError, ValueError):
        assert "path" not in item
        return
    assert item["address"] == h5py.h5o.get_info(target.id).addr
    if "path" in item:
        assert file[as_bytes(item["path"])] == target
    else:
        assert target.name is None
    if isinstance(reference, h5py.RegionReference):
        _compare_region(item, h5py.h5r.get_region(reference, target.id))


def _compare_region(item, space):
    assert item["elements"] == space.get_select_npoints()
    if "points" in item:
        assert item["points"] == space.get_select_elem_pointlist().tolist()
    if item.get("slices"):
        printed = np.ones((), bool)
        for axis, extent in zip(item["slices"], space.shape, strict=True):
            index = np.arange(extent)
            is_taken = (index >= axis["start"]) & (index < axis["stop"])
            printed = printed[..., np.newaxis] & is_taken & ((index - axis["start"]) % axis["step"] < axis["block"])
        selected = np.zeros(space.shape, bool)
        for first, last in space.get_select_hyper_blocklist():
            selected[tuple(map(slice, first, last + 1))] = True
        assert np.array_equal(printed, selected)

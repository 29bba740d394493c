"""Turns what a program hands over into arrays. NumPy would wrap numbers, drop fractions and cut strings on the way."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pentad._core import Reference, RegionReference
from pentad._dtypes import (
    DType,
    check_enum_dtype,
    check_string_dtype,
    check_vlen_dtype,
    ref_dtype,
    regionref_dtype,
    string_dtype,
)
from pentad._errors import MisfitError

Array = NDArray[Any]

_DTYPES_OF_CLASSES = {
    str: string_dtype(),
    bytes: string_dtype("ascii"),
    Reference: ref_dtype,
    RegionReference: regionref_dtype,
}


class Empty:
    """The value of a dataset or an attribute that has a type and no elements at all."""

    shape = None
    size = None

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype: DType = np.dtype(dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Empty) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        return f"Empty(dtype={self.dtype!r})"


def new_array(value: object, dtype: DType | None) -> Array:
    """The data of a new dataset or attribute. Without a dtype, strings and references get the special ones."""
    if dtype is not None:
        # Here `[]` is no sequences, where in an assignment it is one empty sequence.
        has_no_objects = dtype.kind == "O" and isinstance(value, list | tuple) and not value
        return array_for(np.empty(0, object) if has_no_objects else value, dtype)
    classes = _classes_in(value)
    guess = _DTYPES_OF_CLASSES.get(classes.pop()) if len(classes) == 1 else None
    return np.asarray(value) if guess is None else exact_array(value, guess)


def _classes_in(value: object) -> set[type]:
    """The classes of the innermost items."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "O" and value.dtype.metadata is None:
        return set(map(type, value.flat))
    if not isinstance(value, list | tuple):
        return {type(value)}
    # The first item spares a long list of numbers the search.
    if value and _DTYPES_OF_CLASSES.keys().isdisjoint(first := _classes_in(value[0])):
        return first
    classes = set(map(type, value))
    return classes if classes <= _DTYPES_OF_CLASSES.keys() else set().union(*map(_classes_in, value))


def array_for(value: Any, dtype: DType) -> Array:
    """An array that the engine can convert to `dtype`, checking every value. One that is given is not copied."""
    dtype = _innermost(dtype)
    element = check_vlen_dtype(dtype)
    if element is not None and check_string_dtype(dtype) is None:
        return _sequences(value, np.dtype(element))
    if isinstance(value, np.generic) or hasattr(value, "__array__"):
        value = np.asarray(value)
        if _family(value.dtype) == _family(dtype) and value.dtype.kind not in "OU":
            return np.asarray(value)
    return exact_array(value, dtype)


def _family(dtype: DType) -> str:
    """The engine converts within a family."""
    if dtype.names is not None:
        return "record"
    if check_string_dtype(dtype) is not None:
        return "text"
    # It would refuse an integer that an enumeration has no name for, and h5py stores those.
    if check_enum_dtype(dtype) is not None:
        return "enum"
    return "number" if dtype.kind in "iufc" else dtype.str


def _innermost(dtype: DType) -> DType:
    return dtype if dtype.subdtype is None else _innermost(dtype.base)


def _sequences(value: Any, element: DType) -> Array:
    """An array of objects, each of which is a sequence. The last axis of rectangular data runs along them."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "O" and all(map(_is_sequence, value.flat[:1])):
        return value if value.dtype.metadata is None else value.view(np.dtype(object))
    try:
        rectangle = np.atleast_1d(exact_array(value, element))
    except ValueError:
        ragged = np.empty(len(value), object)
        for index, item in enumerate(value):
            ragged[index] = item
        if not all(map(_is_sequence, ragged)):
            raise
        return ragged
    rows = np.empty(rectangle.shape[: -1 - element.ndim], object)
    for position in np.ndindex(rows.shape):
        rows[position] = rectangle[position]
    return rows


def _is_sequence(item: object) -> bool:
    return item is None or isinstance(item, list | tuple | range | np.ndarray)


def exact_array(value: Any, dtype: DType) -> Array:
    """A contiguous array of `dtype` that holds the same values. Floats may round."""
    dtype = _innermost(dtype)
    if dtype.names is not None:
        return _records(value, dtype)
    if dtype.kind in "biufc":
        return _numbers(value, dtype)
    if dtype.kind == "S":
        return _fixed_strings(value, dtype)
    if dtype.kind == "O":
        return np.asarray(value, object, order="C").view(dtype)
    return np.asarray(value, dtype, order="C")


def _numbers(value: Any, dtype: DType) -> Array:
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        value = value.tolist()
    given = np.asarray(value)
    if given.dtype.kind == "c" and dtype.kind != "c":
        raise TypeError(f"{dtype} cannot hold complex numbers")
    if given.dtype.kind in "SUTV" and isinstance(value, np.ndarray):
        raise TypeError(f"cannot convert {given.dtype} to {dtype}")
    # Large integers in a list of floats have been rounded in `given`.
    is_faithful = given.dtype.kind in ("biu" if dtype.kind in "iu" else "biufc")
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            result = np.asarray(given if is_faithful else value, dtype, order="C")
    except OverflowError as error:
        raise MisfitError(str(error)) from None
    if given.dtype.kind in "biufc" and given.dtype != dtype:
        lost = result != given if dtype.kind in "biu" else np.isinf(result) & np.isfinite(given)
        if lost.any():
            raise MisfitError(f"{dtype} cannot hold the value {given[lost].flat[0]}")
    return result.view(dtype)


def _fixed_strings(value: Any, dtype: DType) -> Array:
    try:
        whole = np.array(value, "S", order="C")
    except UnicodeEncodeError:
        if check_string_dtype(dtype) != ("utf-8", dtype.itemsize):
            raise
        given = np.asarray(value, object)
        encoded = [item.encode() if isinstance(item, str) else item for item in given.flat]
        whole = np.array(encoded, "S").reshape(given.shape)
    if whole.itemsize > dtype.itemsize and whole.size and (longest := np.strings.str_len(whole).max()) > dtype.itemsize:
        raise MisfitError(f"{dtype} has room for {dtype.itemsize} bytes of text, not {longest}")
    return whole.astype(dtype).view(dtype)


def _records(value: Any, dtype: DType) -> Array:
    if isinstance(value, tuple | list) and not dtype.hasobject:
        # Usually NumPy's own result turns back into what was given.
        with contextlib.suppress(ValueError, OverflowError), np.errstate(all="ignore"):
            if (result := np.array(value, dtype)).tolist() == value:
                return result
    loose = np.asarray(value, _loosened(dtype))
    result = np.zeros(loose.shape, dtype)
    for name in dtype.names or ():
        field = _innermost(dtype[name])
        result[name] = loose[name] if field.kind == "O" or not loose.size else exact_array(loose[name], field)
    return result


def _loosened(dtype: DType) -> DType:
    """The same structure, with objects in place of whatever could lose a value."""
    if dtype.subdtype is not None:
        return np.dtype((_loosened(dtype.base), dtype.shape))
    if dtype.names is not None:
        return np.dtype([(name, _loosened(dtype[name])) for name in dtype.names])
    return np.dtype(object) if dtype.kind in "biufcS" else dtype


def element_axes(dtype: DType) -> tuple[int, ...]:
    """The axes that a dtype which is itself an array adds to its data."""
    return () if dtype.subdtype is None else dtype.shape + element_axes(dtype.base)


def outer_shape(shape: tuple[int, ...], dtype: DType) -> tuple[int, ...]:
    """The shape of data, without the axes that belong to its elements."""
    inner = element_axes(dtype)
    outer = shape[: max(len(shape) - len(inner), 0)]
    if outer + inner != shape:
        raise ValueError(f"data of the shape {shape} does not end in the axes of {dtype}")
    return outer

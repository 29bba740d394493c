"""Dtypes for what NumPy has no word for. Their metadata is h5py's, so either package understands the other's."""

import codecs
import operator
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from pentad._core import Reference, RegionReference, get_config

DType = np.dtype[Any]


class StringInfo(NamedTuple):
    encoding: str
    length: int | None


def _hinted(base: DTypeLike, **metadata: object) -> DType:
    return np.dtype(np.dtype(base), metadata=metadata)


def _hint(dtype: DType, key: str) -> Any:
    return dtype.metadata.get(key) if dtype.metadata else None


ref_dtype: DType = _hinted(object, ref=Reference)
regionref_dtype: DType = _hinted(object, ref=RegionReference)


def string_dtype(encoding: str = "utf-8", length: int | None = None) -> DType:
    """UTF-8 or ASCII strings, of any length or else of `length` bytes."""
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        name = encoding
    if name not in ("utf-8", "ascii"):
        raise ValueError(f"HDF5 strings are 'utf-8' or 'ascii', not {encoding!r}")
    if length is None:
        return vlen_dtype(str if name == "utf-8" else bytes)
    return _hinted(f"S{operator.index(length)}", h5py_encoding=name)


def vlen_dtype(basetype: DTypeLike) -> DType:
    """Elements that are each an array of `basetype`, of any length."""
    return _hinted(object, vlen=basetype)


def enum_dtype(values_dict: Mapping[Any, int], basetype: DTypeLike = np.uint8) -> DType:
    """Integers with names."""
    if np.dtype(basetype).kind not in "iu":
        raise TypeError(f"an enumeration is made of integers, not {np.dtype(basetype)}")
    return _hinted(basetype, enum=values_dict)


def opaque_dtype(np_dtype: DTypeLike) -> DType:
    """Stores a dtype that HDF5 lacks, such as `datetime64`, as bytes that only h5py and Pentad give a meaning."""
    dtype = np.dtype(np_dtype)
    if dtype.hasobject or dtype.names is not None or dtype.subdtype is not None or dtype.itemsize == 0:
        raise TypeError(f"opaque elements are single values of a known size, which {dtype} is not")
    return _hinted(dtype, h5py_opaque=True)


def complex_compat_dtype(complex_dtype: DTypeLike, names: tuple[str, str] | None = None) -> DType:
    """The record of two floats that has the layout of a complex dtype."""
    dtype = np.dtype(complex_dtype)
    if dtype.kind != "c":
        raise TypeError(f"{dtype} is not complex")
    real, imaginary = names or get_config().complex_names
    part = np.zeros((), dtype).real.dtype
    return np.dtype([(real, part), (imaginary, part)])


def special_dtype(**kwds: Any) -> DType:
    """One of `vlen=basetype`, `enum=(basetype, values)` and `ref=Reference` or `RegionReference`."""
    match _one_keyword(kwds):
        case "vlen", basetype:
            return vlen_dtype(basetype)
        case "enum", (basetype, values):
            return enum_dtype(values, basetype)
        case "ref", kind:
            if kind not in (Reference, RegionReference):
                raise ValueError("ref is Reference or RegionReference")
            return _hinted(object, ref=kind)
    raise TypeError("enum is a pair of a dtype and a dict")


def check_dtype(**kwds: DType) -> Any:
    """What `special_dtype` was given for a dtype, which is passed as `vlen`, `enum` or `ref`."""
    key, dtype = _one_keyword(kwds)
    return check_vlen_dtype(dtype) if key == "vlen" else _hint(dtype, key)


def _one_keyword(keywords: dict[str, Any]) -> tuple[str, Any]:
    if len(keywords) != 1 or not keywords.keys() <= {"vlen", "enum", "ref"}:
        raise TypeError("exactly one of vlen, enum and ref is needed")
    return keywords.popitem()


def check_vlen_dtype(dt: DType) -> Any:
    """What variable-length elements are made of: `str`, `bytes` or a dtype. None for other dtypes."""
    return str if dt.kind == "T" else _hint(dt, "vlen")


def check_string_dtype(dt: DType) -> StringInfo | None:
    """The encoding and length of strings. None for other dtypes."""
    if dt.kind == "S":
        return StringInfo(_hint(dt, "h5py_encoding") or "ascii", dt.itemsize)
    element = check_vlen_dtype(dt)
    if element is str or element is bytes:
        return StringInfo("utf-8" if element is str else "ascii", None)
    return None


def check_enum_dtype(dt: DType) -> dict[Any, int] | None:
    """An enumeration's values by name. None for other dtypes."""
    values: dict[Any, int] | None = _hint(dt, "enum")
    return values


def check_ref_dtype(dt: DType) -> type[Reference] | None:
    """`Reference` or `RegionReference`. None for other dtypes."""
    kind: type[Reference] | None = _hint(dt, "ref")
    return kind


def check_opaque_dtype(dt: DType) -> bool:
    """Whether it came from `opaque_dtype`."""
    return bool(_hint(dt, "h5py_opaque"))


def check_complex_dtype(dt: DType, names: tuple[str, str] | None = None) -> DType | None:
    """The complex dtype whose layout this has. None if there is none."""
    if dt.kind == "c":
        return dt
    if dt.names != tuple(names or get_config().complex_names) or dt[0].kind != "f" or dt[0].itemsize < 4:
        return None
    whole = np.dtype(f"{dt[0].byteorder}c{2 * dt[0].itemsize}")
    return whole if dt == complex_compat_dtype(whole, names) else None

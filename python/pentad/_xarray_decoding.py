"""Faster ways to the values that xarray's masking and scaling give, which copy a large array once or twice.

xarray's own decoder says what each stored value stands for, so the results are the same to the bit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from xarray import Variable
from xarray.backends import BackendArray
from xarray.conventions import decode_cf_variable
from xarray.core import indexing

from pentad._core import look_up

if TYPE_CHECKING:
    from pentad._xarray_store import LazyArray

# Elements. Below this many, preparing costs more than it saves, and this many stay in the CPU's cache.
_BLOCK = 1 << 18


@dataclass
class _EveryValue(BackendArray):
    """In the order of their bit patterns. It is lazy so that a pickled dataset stays small."""

    dtype: np.dtype[Any]
    shape: tuple[int]

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return np.arange(*self.shape, dtype=f"u{self.dtype.itemsize}").view(self.dtype)[key.tuple]


@dataclass
class _Decoded(BackendArray):
    stored: "LazyArray"
    decode: Callable[[NDArray[Any]], NDArray[Any]]
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return self.decode(self.stored[key])


def _by_table(table: Variable, packed: NDArray[Any]) -> NDArray[Any]:
    return look_up(table.values, packed)


def _mask_in_place(missing: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    values = np.asarray(values, order="C")
    flat = values.reshape(-1)
    for start in range(0, flat.size, _BLOCK):
        block = flat[start : start + _BLOCK]
        for value in missing:
            block[block == value] = np.nan
    return values


def speed_up_decoding(name: str, decoded: Variable, stored: "LazyArray", attributes: dict[str, Any]) -> None:
    """Replaces the lazy data of `decoded` if it comes from short integers, or from floats that are only masked."""
    if decoded.dtype.kind != "f" or decoded.size < _BLOCK:
        return

    def by_xarray(values: Any) -> Variable:
        variable = Variable("value", values, attributes)
        return decode_cf_variable(name, variable, decode_times=False, decode_timedelta=False)

    applied = (attributes.keys() - decoded.attrs.keys()) & {"_FillValue", "missing_value", "scale_factor", "add_offset"}
    if stored.dtype.kind in "iu" and stored.dtype.itemsize <= 2:
        table = by_xarray(indexing.LazilyIndexedArray(_EveryValue(stored.dtype, (256**stored.dtype.itemsize,))))
        if table.dtype != decoded.dtype:
            return
        decode = partial(_by_table, table)
    elif stored.dtype == decoded.dtype and applied and applied <= {"_FillValue", "missing_value"}:
        given = np.concatenate([np.ravel(attributes[key]) for key in applied])
        if given.dtype.kind not in "iuf":
            return
        with np.errstate(over="ignore"):
            candidates = np.unique(given[~np.isnan(given)].astype(stored.dtype))
        if candidates.size == 0:
            return
        decode = partial(_mask_in_place, candidates[np.isnan(by_xarray(candidates).values)])
    else:
        return
    decoded.data = indexing.LazilyIndexedArray(_Decoded(stored, decode, decoded.dtype, decoded.shape))

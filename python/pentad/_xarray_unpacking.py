"""Unpacks 8-bit and 16-bit integers in one parallel pass, where xarray would mask and scale them in several.

xarray's own decoder makes a table of what each possible value stands for, so the result is the same to the bit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from xarray import Variable
from xarray.backends import BackendArray
from xarray.conventions import decode_cf_variable
from xarray.core import indexing

from pentad._core import look_up

# Below this many elements, the table costs more than it saves.
_SMALLEST = 1 << 18


@dataclass
class _EveryValue(BackendArray):
    """In the order of their bit patterns. It is lazy so that a pickled dataset stays small."""

    dtype: np.dtype[Any]
    shape: tuple[int]

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return np.arange(*self.shape, dtype=f"u{self.dtype.itemsize}").view(self.dtype)[key.tuple]


@dataclass
class _Unpacked(BackendArray):
    packed: BackendArray
    table: Variable
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return look_up(self.table.values, self.packed[key])  # type: ignore[index]


def unpack_by_table(name: str, decoded: Variable, packed: Any, attributes: dict[str, Any]) -> None:
    """Replaces the lazy data of `decoded`, if that is `packed` as floats and it pays."""
    if (
        packed.dtype.kind not in "iu"
        or packed.dtype.itemsize > 2
        or decoded.dtype.kind != "f"
        or decoded.size < _SMALLEST
    ):
        return
    every_value = indexing.LazilyIndexedArray(_EveryValue(packed.dtype, (256**packed.dtype.itemsize,)))
    table = decode_cf_variable(
        name, Variable("value", every_value, attributes), decode_times=False, decode_timedelta=False
    )
    if table.dtype == decoded.dtype:
        decoded.data = indexing.LazilyIndexedArray(_Unpacked(packed, table, decoded.dtype, decoded.shape))

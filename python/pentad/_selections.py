"""Selections that NumPy has no notation for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

UNLIMITED = 2**64 - 1


@dataclass(frozen=True)
class MultiBlockSlice:
    """`count` blocks of `block` indices, one every `stride` from `start`. Without a count, as many as fit."""

    start: int = 0
    stride: int = 1
    count: int | None = None
    block: int = 1

    def __post_init__(self) -> None:
        if self.start < 0:
            raise ValueError("the start cannot be negative")
        if min(self.stride, self.block, 1 if self.count is None else self.count) < 1:
            raise ValueError("the stride, count and block must be at least 1")
        if self.block > self.stride:
            raise ValueError(f"blocks of {self.block} overlap at a stride of {self.stride}")

    def indices(self, length: int) -> tuple[int, int, int, int]:
        """The start, stride, count and block on an axis of `length`."""
        fitting = len(range(self.start, length - self.block + 1, self.stride))
        if (self.count or 1) > fitting:
            raise ValueError(f"{self} reaches beyond the length {length}")
        return self.start, self.stride, self.count or fitting, self.block


def chunk_slices(shape: tuple[int, ...], chunks: tuple[int, ...], box: Any) -> Iterator[tuple[slice, ...]]:
    """The part of each chunk that lies in `box`, which has an index or a slice for every axis, or is None for all."""
    if box is None:
        spans = [(0, length) for length in shape]
    else:
        items = list(box) if isinstance(box, tuple | list) else [box]
        if len(items) != len(shape):
            raise ValueError(f"the selection needs an index or a slice for each of {len(shape)} axes")
        spans = list(map(_span, items, shape))
    return product(*map(_pieces, spans, chunks))


def _span(item: int | slice, length: int) -> tuple[int, int]:
    if isinstance(item, slice):
        start, stop = item.start or 0, length if item.stop is None else item.stop
    else:
        start, stop = item, item + 1
    if not 0 <= start < stop <= length:
        raise ValueError(f"the selection {start}:{stop} is not inside an axis of {length}")
    return start, stop


def _pieces(span: tuple[int, int], chunk: int) -> list[slice]:
    start, stop = span
    return [slice(max(edge, start), min(edge + chunk, stop), 1) for edge in range(start - start % chunk, stop, chunk)]

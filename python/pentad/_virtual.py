"""Virtual datasets, whose elements are those of other datasets."""

import copy
import os
from typing import Any, NamedTuple, Self

from pentad import _core
from pentad._attributes import ShapeLike, as_shape
from pentad._core import Handle, Space
from pentad._selections import UNLIMITED


class VDSmap(NamedTuple):
    """Part of a virtual dataset, and the part of a source that it shows."""

    vspace: Space
    file_name: str
    dset_name: str
    src_space: Space


def _space(shape: tuple[int, ...], key: Any) -> Space:
    """A slice that stops at `UNLIMITED` follows the dataset as it grows."""
    items = key if isinstance(key, tuple) else (key,)
    endless = {}
    skipped = 0
    for place, item in enumerate(items):
        if item is Ellipsis:
            skipped = len(shape) - len(items)
        elif isinstance(item, slice) and item.stop == UNLIMITED:
            endless[place + skipped] = (item.start or 0, item.step or 1)
    return _core.select(shape, key, endless)


class VirtualSource:
    """A dataset for a `VirtualLayout` to show: an open one, or else its file, name and shape. Index it for a part."""

    def __init__(
        self,
        path_or_dataset: Any,
        name: str | None = None,
        shape: ShapeLike | None = None,
        dtype: Any = None,
        maxshape: Any = None,
    ) -> None:
        self.path: Any = path_or_dataset
        if isinstance(path_or_dataset, Handle):
            if any(given is not None for given in (name, shape, dtype, maxshape)):
                raise TypeError("a dataset brings its own name, shape, dtype and maxshape")
            dataset: Any = path_or_dataset
            self.path, name = dataset.file.filename, dataset.name
            shape, dtype, maxshape = dataset.shape, dataset.dtype, dataset.maxshape
        if name is None or shape is None:
            raise TypeError("a source needs a name and a shape")
        self.name = name
        self.dtype = dtype
        limits = as_shape(shape if maxshape is None else maxshape)
        self.maxshape = tuple(UNLIMITED if limit is None else limit for limit in limits)
        self._space = _core.select(as_shape(shape), None, {})
        self._is_sliced = False

    @property
    def shape(self) -> tuple[int, ...]:
        return self._space.array_shape

    def __getitem__(self, key: Any) -> Self:
        if self._is_sliced:
            raise RuntimeError("a VirtualSource can be sliced only once")
        part = copy.copy(self)
        part._space = _space(self.shape, key)
        part._is_sliced = True
        return part


class VirtualLayout:
    """The shape and dtype of a virtual dataset. Assign `VirtualSource`s to its parts."""

    def __init__(self, shape: ShapeLike, dtype: Any, maxshape: Any = None, filename: Any = None) -> None:
        self.shape = as_shape(shape)
        self.dtype = dtype
        self.maxshape = None if maxshape is None else as_shape(maxshape)
        self._mappings: list[VDSmap] = []

    def __setitem__(self, key: Any, source: VirtualSource) -> None:
        space = _space(self.shape, key)
        if not space.is_endless and space.get_select_npoints() != source._space.get_select_npoints():
            raise ValueError(f"a source of the shape {source.shape} does not fill the shape {space.array_shape}")
        self._mappings.append(VDSmap(space, os.fsdecode(source.path), source.name, source._space))

    def _mappings_in(self, filename: str) -> list[VDSmap]:
        """Sources in the same file call it `.`, so that it can be renamed."""
        return [entry._replace(file_name=".") if entry.file_name == filename else entry for entry in self._mappings]

"""Datasets."""

import math
import threading
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from pentad import _display, filters
from pentad._attributes import Name, ShapeLike, as_shape
from pentad._core import Handle
from pentad._dims import DimensionManager
from pentad._dtypes import DType, check_string_dtype
from pentad._ids import DatasetID
from pentad._object import HLObject
from pentad._selections import chunk_slices
from pentad._values import Array, array_for, exact_array
from pentad._views import AsStrView, AsTypeView, FieldsView, split_fields, whole_array
from pentad._virtual import VDSmap

# Writing some fields reads the others and puts them back, so two threads must not do it at once.
_field_writes = threading.RLock()


class Dataset(HLObject):
    """An array in a file. Index it as a NumPy array, to read or to write."""

    _KIND = Handle.DATASET

    __getitem__ = Handle._read
    __setitem__ = Handle._write
    read_direct = Handle._read_direct

    @property
    def id(self) -> DatasetID:
        return DatasetID(self)

    @property
    def dtype(self) -> DType:
        return self._dtype()

    @property
    def shape(self) -> Any:
        """A tuple, or None if the dataset is `Empty`. Setting it resizes the dataset."""
        return self._shape()

    @shape.setter
    def shape(self, shape: ShapeLike) -> None:
        self.resize(shape)

    @property
    def ndim(self) -> int:
        return len(self._shape() or ())

    @property
    def size(self) -> Any:
        """The number of elements, or None if the dataset is `Empty`."""
        shape = self._shape()
        return None if shape is None else math.prod(shape)

    @property
    def nbytes(self) -> int:
        return self.dtype.itemsize * int(self.size or 0)

    @property
    def maxshape(self) -> tuple[int | None, ...] | None:
        """How far each axis can grow, with None for no limit."""
        return None if self._shape() is None else self._max_shape()

    @property
    def chunks(self) -> tuple[int, ...] | None:
        return self._chunks() or None

    @property
    def fillvalue(self) -> Any:
        """What elements read as until they are written."""
        return self._fill_value()

    def _stages(self) -> list[filters.Stage]:
        return [filters.Stage(*stage) for stage in self._pipeline()]

    @property
    def _filters(self) -> dict[str, Any]:
        """Private in h5py too, but programs have come to use it."""
        return filters.settings_by_name(self._stages())

    @property
    def compression(self) -> str | None:
        """`gzip`, `lzf` or `szip`, or `unknown` for a filter that only `filter_names` can name."""
        used = self._filters
        for name in ("gzip", "lzf", "szip"):
            if name in used:
                return name
        return "unknown" if used.keys() - filters.encode else None

    @property
    def compression_opts(self) -> Any:
        return self._filters.get(self.compression or "")

    @property
    def shuffle(self) -> bool:
        return filters.SHUFFLE in self.filter_ids

    @property
    def fletcher32(self) -> bool:
        return filters.FLETCHER32 in self.filter_ids

    @property
    def scaleoffset(self) -> int | None:
        parameters = self._filters.get("scaleoffset")
        return None if parameters is None else int(parameters[1])

    @property
    def filter_ids(self) -> tuple[int, ...]:
        return tuple(stage.id for stage in self._stages())

    @property
    def filter_names(self) -> tuple[str, ...]:
        return tuple(stage.name for stage in self._stages())

    @property
    def external(self) -> list[tuple[str, int, int]] | None:
        """The name, offset and size of each part of another file that holds the elements."""
        return self._external_segments() or None

    @property
    def is_virtual(self) -> bool:
        return self._is_virtual()

    def virtual_sources(self) -> list[VDSmap]:
        if not self.is_virtual:
            raise RuntimeError("the dataset is not virtual")
        return [VDSmap(*mapping) for mapping in self._virtual_sources()]

    @property
    def dims(self) -> DimensionManager:
        """The labels and dimension scales of the axes."""
        return DimensionManager(self)

    @property
    def is_scale(self) -> bool:
        return self._is_scale()

    def make_scale(self, name: Name = "") -> None:
        """Marks the dataset as a dimension scale, which gives the coordinates along an axis of others."""
        self._make_scale(name)

    def astype(self, dtype: DTypeLike) -> Self | AsTypeView:
        """Index the result to read as another dtype. A value that does not fit raises `MisfitError`."""
        wanted = np.dtype(dtype)
        if wanted.kind == "T":
            self._string_encoding()
        return AsTypeView(self, wanted) if not self._has_dtype(wanted) else self

    def _has_dtype(self, dtype: DType) -> bool:
        try:
            return self.dtype == dtype
        except TypeError:  # NumPy has none for it.
            return False

    def asstr(self, encoding: str | None = None, errors: str = "strict") -> AsStrView:
        """Index the result to read strings as `str`."""
        own = self._string_encoding()
        return AsStrView(self, encoding or own, errors)

    def _string_encoding(self) -> str:
        info = check_string_dtype(self.dtype)
        if info is None:
            raise TypeError(f"the dataset holds {self.dtype}, not strings")
        return info.encoding

    def fields(self, names: str | list[str] | tuple[str, ...]) -> FieldsView:
        """Index the result to read some fields of records, or the values of one."""
        return FieldsView(self, self.dtype, names)

    def view(self) -> Array:
        """The elements as a read-only array that is mapped from the file, and outlives its closing.

        They must be unfiltered and in one piece, or this raises `OSError`.
        """
        return self._view()

    def _read_fields(self, key: Any) -> Any:
        names, rest = split_fields(key)
        return self.fields(names[0] if len(names) == 1 else names)[rest]

    def _write_fields(self, key: Any, value: Any) -> None:
        """Writes the fields that the key names, or else those that the value has."""
        names, rest = split_fields(key)
        if self.dtype.names is None:
            raise TypeError(f"the dataset holds {self.dtype}, which has no fields")
        offered = getattr(getattr(value, "dtype", None), "names", None)
        if names:
            chosen = self.fields(names).dtype
        if len(names) == 1 and (offered is None or names[0] not in offered):
            columns = {names[0]: value}
        else:
            records = value if offered else exact_array(value, chosen if len(names) > 1 else self.dtype)
            columns = {name: records[name] for name in names or self.dtype.names if name in (offered or (name,))}
        if not columns:
            raise ValueError(f"the data has none of the fields {names or self.dtype.names}")
        with _field_writes:
            current = np.array(self[rest])
            for name, column in columns.items():
                field = self.dtype[name]
                current[name] = array_for(column, field) if field.base.kind == "O" else exact_array(column, field)
            self[rest] = current

    def write_direct(self, source: Array, source_sel: Any = None, dest_sel: Any = None) -> None:
        """`self[dest_sel] = source[source_sel]`."""
        self[... if dest_sel is None else dest_sel] = source if source_sel is None else source[source_sel]

    def append(self, data: object, axis: int = 0) -> None:
        """Grows an axis by as much as `data` fills, and writes it there. Threads may append at once."""
        self._require_chunks()
        self._append(data, self._axis(axis + self.ndim if axis < 0 else axis))

    def resize(self, size: ShapeLike, axis: int | None = None) -> None:
        """Changes the shape within `maxshape`, or the length of one axis. Elements keep their positions."""
        self._require_chunks()
        shape = list(self.shape)
        if axis is not None:
            shape[self._axis(axis)] = size
        elif len(extents := as_shape(size)) == len(shape):
            shape[:] = extents
        else:
            raise TypeError(f"the shape {extents} does not have the dataset's {len(shape)} axes")
        if any(limit is not None and length > limit for length, limit in zip(shape, self._max_shape(), strict=True)):
            raise RuntimeError(f"the shape {tuple(shape)} does not fit the maxshape {self.maxshape}")
        self._resize(shape)

    def _axis(self, axis: int) -> int:
        if axis not in range(self.ndim):
            raise ValueError(f"a dataset of the shape {self.shape} has no axis {axis}")
        return axis

    def _require_chunks(self) -> tuple[int, ...]:
        if not (chunks := self._chunks()):
            raise TypeError("the dataset is not chunked: create it with chunks or a maxshape")
        return chunks

    def iter_chunks(self, sel: Any = None) -> Iterator[tuple[slice, ...]]:
        """The slices of each chunk, or of its part in a box."""
        return chunk_slices(self.shape, self._require_chunks(), sel)

    def refresh(self) -> None:
        """Shows what the writer of a file in SWMR mode has flushed since."""
        self._refresh()

    def flush(self) -> None:
        """Flushes the file."""
        self._flush()

    def __len__(self) -> int:
        shape = self._shape()
        if not shape:
            raise TypeError("a scalar or empty dataset has no length")
        return shape[0]

    len = __len__

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.len()))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if dtype is None or np.dtype(dtype).kind in "OU":
            return whole_array(self, dtype, copy)
        return whole_array(self.astype(dtype), None, copy)

    def __repr__(self) -> str:
        if not self:
            return "<Closed HDF5 dataset>"
        return f"<HDF5 dataset {_display.quoted(self.name)}: {_display.summary(self)}>"

"""The parts of h5py's low-level identifiers that programs reach for from the high level."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from pentad._core import Handle
from pentad._dtypes import DType

Result = TypeVar("Result")


class StoreInfo(NamedTuple):
    """Where a chunk is stored. The offsets are None for one that has never been written."""

    chunk_offset: tuple[int, ...] | None
    filter_mask: int
    byte_offset: int | None
    size: int


class AttributeID(NamedTuple):
    name: bytes
    dtype: DType
    shape: tuple[int, ...] | None


class ObjectID:
    """Equal for all handles to one object, and true while its file is open."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @property
    def valid(self) -> bool:
        return self._handle._is_open()

    def __bool__(self) -> bool:
        return self.valid

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ObjectID) and self._handle._identity() == other._handle._identity()

    def __hash__(self) -> int:
        return hash(self._handle._identity())


class FileID(ObjectID):
    def get_file_image(self) -> bytes:
        """Flushes, and returns the whole file."""
        return self._handle._file_image()


class TypeID(ObjectID):
    @property
    def dtype(self) -> DType:
        return self._handle._dtype()


class DatasetID(TypeID):
    @property
    def shape(self) -> tuple[int, ...] | None:
        return self._handle._shape()

    @property
    def rank(self) -> int:
        return len(self.shape or ())

    def get_storage_size(self) -> int:
        """The bytes that the elements take in the file."""
        return self._handle._stored_size()

    def get_offset(self) -> int | None:
        """Where a contiguous dataset's elements start in the file."""
        return self._handle._offset()

    def get_num_chunks(self) -> int:
        return self._handle._stored_chunk_count()

    def get_chunk_info(self, index: int) -> StoreInfo:
        if not (found := self._handle._stored_chunks(index, 1)):
            raise IndexError(f"there is no chunk {index} among {self.get_num_chunks()}")
        return StoreInfo(*found[0])

    def get_chunk_info_by_coord(self, chunk_offset: Sequence[int]) -> StoreInfo:
        return StoreInfo(*(self._handle._stored_chunk(chunk_offset) or (None, 0, None, 0)))

    def chunk_iter(self, func: Callable[[StoreInfo], Result | None]) -> Result | None:
        """Calls `func` with each chunk that has been written, until it returns something."""
        results = (func(StoreInfo(*chunk)) for chunk in self._handle._stored_chunks(0, sys.maxsize))
        return next((result for result in results if result is not None), None)

    def read_direct_chunk(self, offsets: Sequence[int], out: Any = None) -> tuple[int, bytes | memoryview]:
        """A chunk's filter mask and its bytes as stored, which go to the start of `out` if that is given."""
        filter_mask, data = self._handle._read_raw_chunk(offsets)
        if out is None:
            return filter_mask, data
        room = memoryview(out)
        if room.readonly:
            raise BufferError("out is read-only")
        if not room.c_contiguous or room.nbytes < len(data):
            raise ValueError(f"out must be contiguous, with room for {len(data)} bytes")
        filled = room.cast("B")[: len(data)]
        filled[:] = data
        return filter_mask, filled

    def write_direct_chunk(self, offsets: Sequence[int], data: Any, filter_mask: int = 0) -> None:
        """Stores bytes that have been through the filters already, except for those set in `filter_mask`."""
        self._handle._write_raw_chunk(offsets, data, filter_mask)

    def refresh(self) -> None:
        self._handle._refresh()

    def flush(self) -> None:
        self._handle._flush()

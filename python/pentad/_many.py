"""One array from each of many HDF5, JLD or netCDF files."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from types import EllipsisType
from typing import Any, Literal, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pentad import _core

_Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_Term = SupportsIndex | slice | EllipsisType
_Key = _Term | tuple[_Term, ...]
_OnError = Callable[[Any, Exception], object]


def find_files(place: _Path) -> list[str]:
    """The HDF5, JLD and netCDF files in a folder, or the files that a glob matches, with 2 sorted before 10."""
    paths: list[str] = _core.find_files(place)
    return paths


def _listed(paths: _Path | Iterable[_Path]) -> list[Any]:
    return find_files(paths) if isinstance(paths, str | bytes | os.PathLike) else list(paths)


def _term_text(term: _Term) -> str:
    if term is Ellipsis:
        return "..."
    if isinstance(term, slice):
        return ":".join(
            "" if part is None else str(operator.index(part)) for part in (term.start, term.stop, term.step)
        )
    if isinstance(term, bool) or not isinstance(term, SupportsIndex) or np.ndim(term) != 0:  # type: ignore[arg-type]
        raise TypeError(f"a key is made of integers, slices and '...', not {type(term).__name__}")
    return str(operator.index(term))


def _key_text(key: _Key) -> str:
    """The engine applies the key to each file's own shape, on threads that cannot run Python."""
    return ",".join(map(_term_text, key if isinstance(key, tuple) else (key,)))


@overload
def read_many(
    paths: _Path | Iterable[_Path],
    name: str,
    key: _Key = ...,
    *,
    concatenate: bool = False,
    dtype: DTypeLike | None = None,
    on_error: _OnError | None = None,
    return_counts: Literal[False] = False,
) -> NDArray[Any]: ...
@overload
def read_many(
    paths: _Path | Iterable[_Path],
    name: str,
    key: _Key = ...,
    *,
    concatenate: bool = False,
    dtype: DTypeLike | None = None,
    on_error: _OnError | None = None,
    return_counts: Literal[True],
) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
def read_many(
    paths: _Path | Iterable[_Path],
    name: str,
    key: _Key = ...,
    *,
    concatenate: bool = False,
    dtype: DTypeLike | None = None,
    on_error: _OnError | None = None,
    return_counts: bool = False,
) -> Any:
    """Reads `name[key]` from every file, on all cores, and stacks the arrays in the order of the paths.

    One path in place of a list is passed to `find_files`. A JLD array has Julia's shape. With `concatenate`, arrays are
    joined along their first axis. The files must agree on a type, unless `dtype` names one to convert to.

    A bad or mismatched file raises an error that names it. If `on_error` is given, that gets the path and the error,
    and the file is left out. With `return_counts`, a second array tells how many rows each path gave.
    """
    listed = _listed(paths)
    report = None if on_error is None else lambda index, error: on_error(listed[index], error)
    array, counts = _core.read_many(listed, name, _key_text(key), dtype, bool(concatenate), report)
    return (array, counts) if return_counts else array


class ManyReader(Iterator[tuple[Any, Any]]):
    """What `read_each` returns. Closing it, or leaving its `with` block, stops the threads that read ahead."""

    def __init__(self, paths: list[Any], reader: Any, on_error: _OnError | None) -> None:
        self._paths = paths
        self._reader = reader
        self._on_error = on_error

    def __next__(self) -> tuple[Any, Any]:
        while found := self._reader.next():
            index, result = found
            if not isinstance(result, Exception):
                return self._paths[index], result
            if self._on_error is None:
                raise result
            self._on_error(self._paths[index], result)
        raise StopIteration

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_each(
    paths: _Path | Iterable[_Path],
    name: str,
    key: _Key = ...,
    *,
    dtype: DTypeLike | None = None,
    on_error: _OnError | None = None,
    read_ahead: int = 64 << 20,
) -> ManyReader:
    """Yields each path with its `name[key]`, in order, while other threads read up to `read_ahead` bytes ahead.

    The arguments are those of `read_many`, but shapes and types may differ. After raising an error about one file, the
    iterator can go on with the next.
    """
    if read_ahead < 0:
        raise ValueError(f"read_ahead is a number of bytes, and cannot be {read_ahead}")
    listed = _listed(paths)
    return ManyReader(listed, _core.ManyReader(listed, name, _key_text(key), dtype, int(read_ahead)), on_error)

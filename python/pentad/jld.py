"""Julia's JLD files, and the plain values of JLD2 files. Nothing in a file is evaluated."""

import os
from collections.abc import Mapping
from typing import Any, overload

from pentad import _core
from pentad._jld_values import Record, RecordArray, Symbol, Unloadable, undef

__all__ = ["Record", "RecordArray", "Symbol", "Unloadable", "load", "save", "undef"]

_Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


@overload
def load(path: _Path) -> dict[str, Any]: ...
@overload
def load(path: _Path, name: str) -> Any: ...
def load(path: _Path, name: str | None = None) -> Any:
    """Returns one variable, or a dict of them all.

    An array has Julia's shape, so Julia's `a[i, j]` is `a[i - 1, j - 1]`. A variable that cannot be loaded is an error
    if it is asked for by name, and otherwise an `Unloadable` and a warning.
    """
    return _core.load_jld(path, name)


@overload
def save(path: _Path, variables: Mapping[str, Any], /, *, compress: bool = ..., compatible: bool = ...) -> None: ...
@overload
def save(path: _Path, name: str, value: Any, /, *more: Any, compress: bool = ..., compatible: bool = ...) -> None: ...
def save(path: _Path, /, *variables: Any, compress: bool = False, compatible: bool = False) -> None:
    """Writes a JLD file, from a dict or from names and values in turn: `save(path, "x", x, "y", y)`.

    A file that exists is replaced once the new one is whole. As in JLD.jl, `compress` uses Blosc, or with `compatible`
    the deflate filter that every HDF5 reader has.
    """
    if len(variables) == 1 and isinstance(variables[0], Mapping):
        pairs = list(variables[0].items())
    elif variables and len(variables) % 2 == 0:
        pairs = list(zip(variables[::2], variables[1::2], strict=True))
    else:
        raise TypeError("save takes a dict of variables, or names and values in turn")
    _core.save_jld(path, pairs, bool(compress), bool(compatible))

"""Lets the objects of a read-only file travel to other processes, which open the file for themselves."""

import dataclasses
import os
import uuid
from typing import TYPE_CHECKING, Any

from pentad._settings import Settings

if TYPE_CHECKING:
    from pentad._object import HLObject


def reduce(item: "HLObject") -> tuple[Any, ...]:
    from pentad._file import File

    label, path, writable, *_ = item._describe_file()
    if writable:
        raise TypeError(f"{label} is open for writing, and only what is in a file opened with mode 'r' can be pickled")
    name = None if isinstance(item, File) else item.name
    if name is None and not isinstance(item, File):
        raise TypeError("an object without a name cannot be pickled")
    settings = item._settings() or Settings()
    source = settings.source if path is None else path
    if isinstance(source, memoryview):
        source = source.tobytes()
    folders = tuple(os.path.abspath(os.fsdecode(folder)) for folder in settings.external_folders)
    return reopen, (source, dataclasses.replace(settings, source=None, external_folders=folders), name)


def reopen(source: Any, settings: Settings, name: str | bytes | None) -> Any:
    from pentad._file import File

    file = File.__new__(File)
    file._open_source(source, "r", settings)
    return file if name is None else file[name]


def token(item: "HLObject") -> object:
    """The same in every process for as long as the data is, so that Dask shares work and never reuses stale results."""
    _, path, writable, live, _ = item._describe_file()
    if writable or live or item.name is None:
        return uuid.uuid4().hex
    settings = item._settings() or Settings()
    if path is None:
        from dask.base import tokenize

        version: object = tokenize(settings.source)
    else:
        status = os.stat(path)
        version = (path, status.st_size, status.st_mtime_ns)
    return ("pentad", type(item).__name__, version, item.name, settings.fill_missing_sources)

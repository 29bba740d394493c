"""Assign one of these to a name in a group to make a link, or get one from `Group.get(name, getlink=True)`."""

import os
from dataclasses import dataclass

StrPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


@dataclass(frozen=True)
class HardLink:
    """An object's own name. To make one, assign the object itself."""


@dataclass(frozen=True)
class SoftLink:
    """Leads to a path in the same file, which need not exist."""

    path: str

    def __init__(self, path: object) -> None:
        object.__setattr__(self, "path", path if isinstance(path, bytes) else str(path))


@dataclass(frozen=True)
class ExternalLink:
    """Leads to a path in another file, which need not exist."""

    filename: str
    path: str

    def __init__(self, filename: StrPath, path: str) -> None:
        object.__setattr__(self, "filename", os.fsdecode(filename))
        object.__setattr__(self, "path", path)


Link = HardLink | SoftLink | ExternalLink

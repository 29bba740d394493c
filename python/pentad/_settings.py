"""How a file was opened, from the keywords of `File`."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from pentad._links import StrPath

_VERSIONS = ("earliest", "v108", "v110", "v112", "v114", "v200")

# The keywords that each driver takes. All but `backing_store` and `fileobj` tune libhdf5's own I/O.
_DRIVERS: dict[str | None, set[str]] = {
    None: set(),
    "sec2": set(),
    "stdio": set(),
    "direct": {"alignment", "block_size", "cbuf_size"},
    "core": {"backing_store", "block_size"},
    "fileobj": {"fileobj"},
}


@dataclass(frozen=True)
class Settings:
    """The native module reads these by name."""

    driver: str = "sec2"
    libver: tuple[str, str] = (_VERSIONS[0], _VERSIONS[-1])
    swmr: bool = False
    locking: bool = True
    userblock_size: int = 0
    track_order: bool = False
    cache_size: int | None = None
    meta_block_size: int = 2048
    mapped: bool = False
    durability: str | None = None
    external_folders: tuple[StrPath, ...] = ()
    fill_missing_sources: bool = False
    # What holds a read-only file that is not on disk.
    source: Any = None

    def __post_init__(self) -> None:
        if self.durability not in (None, "process", "power"):
            raise ValueError(f"durability is 'process' or 'power', not {self.durability!r}")

    @property
    def newer_format(self) -> bool:
        return _VERSIONS.index(self.libver[0]) >= _VERSIONS.index("v110")

    def for_linked_file(self) -> "Settings":
        return dataclasses.replace(self, driver="sec2", source=None, userblock_size=0)


def version_bounds(libver: str | tuple[str, str] | None) -> tuple[str, str]:
    if libver is None or isinstance(libver, str):
        libver = (libver or "earliest", "latest")
    low, high = (_VERSIONS[-1] if name == "latest" else name for name in libver)
    if not {low, high} <= set(_VERSIONS) or _VERSIONS.index(high) < max(_VERSIONS.index(low), 1):
        raise ValueError(f"libver is one of {', '.join(_VERSIONS)} and latest, or a rising pair, not {libver!r}")
    return low, high


def wants_locking(locking: bool | str | None) -> bool:
    if locking not in (None, True, False, "true", "false", "best-effort"):
        raise ValueError(f"locking is True, False or 'best-effort', not {locking!r}")
    return locking not in (False, "false")


def check_driver(driver: str | None, keywords: dict[str, Any]) -> None:
    if driver not in _DRIVERS:
        remedy = ": open the URL with fsspec, and pass the file object" if driver == "ros3" else ""
        raise ValueError(f"Pentad has no driver {driver!r}{remedy}")
    if unknown := keywords.keys() - _DRIVERS[driver]:
        raise TypeError(f"File() got an unexpected keyword argument {min(unknown)!r}")


def registered_drivers() -> frozenset[str]:
    """The names that `File` takes as its `driver`."""
    return frozenset(name for name in _DRIVERS if name is not None)

"""Files."""

import dataclasses
import errno
import io
import operator
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pentad import _display
from pentad._core import Handle, get_config
from pentad._group import Group
from pentad._ids import FileID, ObjectID
from pentad._links import StrPath
from pentad._settings import Settings, check_driver, version_bounds, wants_locking

_CREATING_MODES = ("w", "w-", "x")
_MODES = ("r", "r+", "a", *_CREATING_MODES)
_SIGNATURE = b"\x89HDF\r\n\x1a\n"


class File(Group):
    """An HDF5 file, which is also its root group.

    `File(name, mode="r", ...)` takes a path, a binary file object, or the bytes of a file. The modes are `r` to read,
    `r+` to edit, `w` to create or replace, `x` or `w-` to create, and `a` to edit or create. It has h5py's keywords,
    and also `mapped`, `durability`, `external_folders` and `fill_missing_sources`.
    """

    def __init__(
        self,
        name: Any,
        mode: str = "r",
        driver: str | None = None,
        libver: str | tuple[str, str] | None = None,
        userblock_size: int | None = None,
        swmr: bool = False,
        rdcc_nslots: int | None = None,
        rdcc_nbytes: int | None = None,
        rdcc_w0: float | None = None,
        track_order: bool | None = None,
        fs_strategy: str | None = None,
        fs_persist: bool = False,
        fs_threshold: int = 1,
        fs_page_size: int | None = None,
        page_buf_size: int | None = None,
        min_meta_keep: int = 0,
        min_raw_keep: int = 0,
        locking: bool | str | None = None,
        alignment_threshold: int = 1,
        alignment_interval: int = 1,
        meta_block_size: int | None = None,
        *,
        track_times: bool | None = False,
        mapped: bool = False,
        durability: Literal["process", "power"] | None = None,
        external_folders: Iterable[StrPath] = (),
        fill_missing_sources: bool = False,
        **kwds: Any,
    ) -> None:
        if mode not in _MODES:
            raise ValueError(f"the mode is r, r+, w, w-, x or a, not {mode!r}")
        if fs_strategy not in (None, "fsm", "page", "aggregate", "none"):
            raise ValueError(f"there is no fs_strategy {fs_strategy!r}")
        if fs_strategy and (mode not in _CREATING_MODES or isinstance(name, ObjectID)):
            raise ValueError("fs_strategy is for a new file")
        if alignment_interval.bit_count() != 1:
            raise ValueError(f"alignment_interval is a power of two, not {alignment_interval}")
        if isinstance(name, ObjectID):
            return self._open_root_of(name._handle)
        if _is_file_object(name):
            if driver not in (None, "fileobj") or kwds.get("fileobj", name) is not name:
                raise ValueError("a file object needs no driver or fileobj keyword")
            driver = "fileobj"
        elif driver == "fileobj":
            name = kwds.get("fileobj")
            if not _is_file_object(name):
                raise ValueError("the fileobj driver needs an object with read and seek")
        check_driver(driver, kwds)
        if swmr and mode != "r":
            warnings.warn("swmr=True is for reading; a writer sets swmr_mode once the file is open", stacklevel=2)
        if isinstance(external_folders, str | bytes | os.PathLike):
            external_folders = [external_folders]
        settings = Settings(
            driver=driver or "sec2",
            libver=version_bounds(libver),
            swmr=bool(swmr) and mode == "r",
            locking=wants_locking(locking),
            userblock_size=_user_block(userblock_size, mode),
            track_order=get_config().track_order if track_order is None else bool(track_order),
            cache_size=None if rdcc_nbytes is None else int(rdcc_nbytes),
            meta_block_size=meta_block_size or Settings.meta_block_size,
            mapped=mapped,
            durability=durability,
            external_folders=tuple(external_folders),
            fill_missing_sources=fill_missing_sources,
        )
        if driver == "core" and mode != "r" and not kwds.get("backing_store", True) and not _is_image(name):
            self._open_unsaved(name, mode, settings)
        else:
            self._open_source(name, mode, settings)
        if alignment_interval > 1 and mode != "r":
            self._align(alignment_threshold, alignment_interval)
        if userblock_size is not None and (found := self.userblock_size) != settings.userblock_size:
            self.close()
            raise ValueError(f"the file's user block has {found} bytes, not {userblock_size}")

    if not TYPE_CHECKING:
        # A path and a mode are handled natively, and anything more comes back to the above.
        _open_with, __init__ = __init__, Handle._open
    __enter__ = Handle._enter
    __exit__ = Handle._exit
    close = Handle._close

    def _open_source(self, source: Any, mode: str, settings: Settings) -> None:
        if not _is_file_object(source) and not _is_image(source):
            return self._open_path(source, mode, settings)
        if mode == "r":
            settings = dataclasses.replace(settings, source=source)
        if _is_image(source):
            if mode != "r":
                raise ValueError("bytes can only be read; File.in_memory edits a copy of them")
            self._open_image(source, "(memory)", False, dataclasses.replace(settings, driver="core"))
        elif mode == "r" and type(source) is io.BytesIO:
            # Its bytes are shared until it changes, and any number of threads can read them.
            self._open_image(source.getvalue(), repr(source), False, settings)
        else:
            _prepare_file_object(source, mode)
            self._open_file_object(source, repr(source), mode != "r", settings)

    def _open_unsaved(self, name: StrPath, mode: str, settings: Settings) -> None:
        """A file in memory that starts as the one on disk, if the mode says so, and never goes back there."""
        path = Path(os.fsdecode(name))
        starts_empty = mode in _CREATING_MODES or (mode == "a" and not path.exists())
        self._open_image(b"" if starts_empty else path.read_bytes(), name, True, settings)

    def _opened_as(self, mode: str | None, locking: bool | str | None, swmr: bool | None) -> "File":
        """The same file with other settings, which those that it links to then take over."""
        path = self._describe_file()[1]
        if mode not in (None, "r", self.mode):
            raise ValueError(f"links from a file in mode {self.mode} cannot be followed in mode {mode!r}")
        if path is None or (self.mode == "r+" and self.swmr_mode and (mode == "r" or swmr is False)):
            raise ValueError("a file in memory, or one being written in SWMR mode, follows links in its own mode only")
        own = self._settings() or Settings()
        settings = dataclasses.replace(
            own.for_linked_file(),
            locking=own.locking if locking is None else wants_locking(locking),
            swmr=own.swmr if swmr is None else swmr,
        )
        file = File.__new__(File)
        file._open_path(path, mode or self.mode, settings)
        return file

    @classmethod
    def in_memory(cls, file_image: Any = None, **kwargs: Any) -> Self:
        """A writable file in memory: a new one, or a copy of `file_image`. `id.get_file_image()` gives its bytes."""
        if unwanted := kwargs.keys() & {"driver", "locking", "backing_store"}:
            raise TypeError(f"File.in_memory() got an unexpected keyword argument {min(unwanted)!r}")
        file = cls("(memory)", "w", driver="core", backing_store=False, **kwargs)
        if file_image is not None and len(file_image) > 0:
            file._open_image(file_image, "(memory)", True, file._settings() or Settings())
        return file

    @property
    def id(self) -> FileID:
        return FileID(self)

    @property
    def filename(self) -> str:
        return self._describe_file()[0]

    @property
    def mode(self) -> Literal["r", "r+"]:
        return "r+" if self._describe_file()[2] else "r"

    @property
    def userblock_size(self) -> int:
        return self._describe_file()[4]

    @property
    def driver(self) -> str:
        return (self._settings() or Settings).driver

    @property
    def libver(self) -> tuple[str, str]:
        return (self._settings() or Settings).libver

    @property
    def meta_block_size(self) -> int:
        return (self._settings() or Settings).meta_block_size

    @property
    def swmr_mode(self) -> bool:
        """Set it to let other processes read the file while this one writes. That needs `libver="latest"`."""
        return self._describe_file()[3] or (self._settings() or Settings).swmr

    @swmr_mode.setter
    def swmr_mode(self, value: bool) -> None:
        if not value:
            raise ValueError("SWMR mode ends only when the file is closed")
        self._go_live()

    def flush(self) -> None:
        """Makes what has been written survive the death of this process."""
        self._flush()

    def sync(self) -> None:
        """A flush that also survives a power cut."""
        self._sync()

    def __repr__(self) -> str:
        if not self:
            return "<Closed HDF5 file>"
        name = _display.quoted(os.path.basename(self.filename))
        return f"<HDF5 file {name} (mode {self.mode}): {_display.summary(self)}>"


def _is_file_object(source: object) -> bool:
    return hasattr(source, "read") and hasattr(source, "seek")


def _is_image(source: object) -> bool:
    """No path has a NUL in it, and every HDF5 file does."""
    return isinstance(source, bytearray | memoryview) or (isinstance(source, bytes) and b"\0" in source)


def _user_block(size: Any, mode: str) -> int:
    if size is not None and mode in ("r", "r+"):
        raise ValueError("userblock_size is for a new file")
    try:
        number = operator.index(size or 0)
    except TypeError:
        number = -1
    if number < 0:
        raise ValueError(f"userblock_size is a number of bytes, not {size!r}")
    return number


def _prepare_file_object(file: Any, mode: str) -> None:
    if isinstance(file, io.TextIOBase):
        raise TypeError(f"{file!r} is open as text, so open it with 'b' in its mode")
    if mode == "r":
        return
    if "a" in str(getattr(file, "mode", "")):
        raise ValueError(f"{file!r} only appends, so open it with the mode 'r+b' or 'w+b'")
    if isinstance(file, io.IOBase) and not file.writable():
        raise io.UnsupportedOperation(f"{file!r} is not open for writing")
    file.seek(0, os.SEEK_END)
    if file.tell() == 0:
        return
    if mode == "w":
        file.truncate(0)
    elif mode in _CREATING_MODES:
        raise FileExistsError(errno.EEXIST, f"{file!r} is not empty")


def is_hdf5(fname: StrPath) -> bool:
    """Whether there is a file of that name with HDF5's signature, at its start or after a user block."""
    if not os.path.isfile(fname):
        return False
    with open(fname, "rb") as file:
        offset = 0
        while start := os.pread(file.fileno(), len(_SIGNATURE), offset):
            if start == _SIGNATURE:
                return True
            offset = max(2 * offset, 512)
    return False

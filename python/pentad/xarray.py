"""xarray's `engine="pentad"`, for reading netCDF-4 and classic files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from xarray import Dataset, DataTree
from xarray.backends import BackendEntrypoint, CachingFileManager

from pentad._xarray_store import SharedFile, Store

__all__ = ["PentadBackend"]

_SIGNATURES = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF\r\n\x1a\n")


def _source_of(filename_or_obj: Any) -> str | bytes:
    """A path that means the same in any folder, or the file's contents."""
    if isinstance(filename_or_obj, bytes | bytearray | memoryview):
        return bytes(filename_or_obj)
    if not isinstance(filename_or_obj, str | os.PathLike):
        raise TypeError(f"the pentad engine opens a path or a file's bytes, not a {type(filename_or_obj).__name__}")
    path = os.fsdecode(filename_or_obj)
    if "://" in path and not os.path.exists(path):
        raise ValueError(f"{path}: the pentad engine opens only local files")
    return os.path.abspath(os.path.expanduser(path))


def _store_of(filename_or_obj: Any, group: str | None) -> Store:
    source = _source_of(filename_or_obj)
    name = source if isinstance(source, str) else "<xarray-in-memory-read>"
    return Store(CachingFileManager(SharedFile, source, mode="r"), name, PurePosixPath("/", group or ""))


def _walk(store: Store) -> Iterator[Store]:
    yield store
    for child in store.children():
        yield from _walk(child)


class PentadBackend(BackendEntrypoint):
    """Gives the datasets that the netcdf4 engine would, and reads them with every core and no lock."""

    description = "Read netCDF-4 and classic netCDF files with Pentad"
    supports_groups = True

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        try:
            source = _source_of(filename_or_obj)
            if isinstance(source, bytes):
                return source.startswith(_SIGNATURES)
            with open(source, "rb") as file:
                return file.read(8).startswith(_SIGNATURES)
        except (TypeError, ValueError, OSError):
            return False

    # xarray looks at these names to learn which decoders `decode_cf=False` must turn off.
    def open_dataset(
        self,
        filename_or_obj: Any,
        *,
        drop_variables: str | Iterable[str] | None = None,
        mask_and_scale: Any = True,
        decode_times: Any = True,
        concat_characters: Any = True,
        decode_coords: Any = True,
        use_cftime: Any = None,
        decode_timedelta: Any = None,
        group: str | None = None,
    ) -> Dataset:
        return _store_of(filename_or_obj, group).to_dataset(
            drop_variables=drop_variables,
            mask_and_scale=mask_and_scale,
            decode_times=decode_times,
            concat_characters=concat_characters,
            decode_coords=decode_coords,
            use_cftime=use_cftime,
            decode_timedelta=decode_timedelta,
        )

    def open_groups_as_dict(
        self, filename_or_obj: Any, *, group: str | None = None, **decoders: Any
    ) -> dict[str, Dataset]:
        top = _store_of(filename_or_obj, group)
        return {
            str(store.group.relative_to(top.group) if group else store.group): store.to_dataset(**decoders)
            for store in _walk(top)
        }

    def open_datatree(self, filename_or_obj: Any, **options: Any) -> DataTree:
        datasets = self.open_groups_as_dict(filename_or_obj, **options)
        # They share one file, so closing any closes it.
        close = next(iter(datasets.values())).close
        try:
            tree = DataTree.from_dict(datasets)
        except BaseException:
            close()
            raise
        for path, dataset in datasets.items():
            tree[path].set_close(dataset._close)
        return tree

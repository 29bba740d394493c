"""A netCDF group as xarray's variables, with the encodings that its netcdf4 engine gives them."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np
from xarray import Dataset, Variable
from xarray.backends import AbstractDataStore, BackendArray, CachingFileManager, StoreBackendEntrypoint
from xarray.core import indexing

from pentad._core import NetcdfFile
from pentad._dtypes import check_vlen_dtype
from pentad._xarray_decoding import speed_up_decoding

if TYPE_CHECKING:
    from pentad._core import VariableDescription

_DEFLATE, _SHUFFLE, _FLETCHER32, _SZIP, _BZIP2, _BLOSC, _ZSTD = 1, 2, 3, 4, 307, 32001, 32015
_BLOSC_COMPRESSORS = dict(
    enumerate(["blosc_lz", "blosc_lz4", "blosc_lz4hc", "blosc_snappy", "blosc_zlib", "blosc_zstd"])
)
_SZIP_NEAREST_NEIGHBOR = 32


class SharedFile(NetcdfFile):
    def __init__(self, source: str | bytes, mode: str) -> None:
        super().__init__(source)

    def close(self) -> None:
        """The file closes with its last reference, so xarray's cache may drop it while another thread reads."""


@dataclass
class LazyArray(BackendArray):
    manager: CachingFileManager[SharedFile]
    group: str
    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    text_encoding: str

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.OUTER, self._read)

    def _read(self, key: tuple[Any, ...]) -> Any:
        return self.manager.acquire().read(self.group, self.name, key, self.text_encoding)


def _filter_encoding(filters: dict[int, list[int]]) -> dict[str, Any]:
    def parameter(filter_id: int, index: int) -> int:
        parameters = filters[filter_id]
        return parameters[index] if index < len(parameters) else 0

    levels = [
        parameter(*place) for place in [(_DEFLATE, 0), (_ZSTD, 0), (_BZIP2, 0), (_BLOSC, 4)] if place[0] in filters
    ]
    return {
        "zlib": _DEFLATE in filters,
        "szip": _SZIP in filters
        and {
            "coding": "nn" if parameter(_SZIP, 0) & _SZIP_NEAREST_NEIGHBOR else "ec",
            "pixels_per_block": parameter(_SZIP, 1),
        },
        "zstd": _ZSTD in filters,
        "bzip2": _BZIP2 in filters,
        "blosc": _BLOSC in filters
        and {"compressor": _BLOSC_COMPRESSORS.get(parameter(_BLOSC, 6)), "shuffle": parameter(_BLOSC, 5)},
        "shuffle": _SHUFFLE in filters,
        # Zstandard's may be negative.
        "complevel": int(np.uint32(levels[-1]).view(np.int32)) if levels else 0,
        "fletcher32": _FLETCHER32 in filters,
    }


def _storage_encoding(described: VariableDescription) -> dict[str, Any]:
    chunks = described["chunks"]
    encoding = _filter_encoding(described["filters"]) | {"contiguous": not chunks, "chunksizes": chunks or None}
    if chunks:
        encoding["preferred_chunks"] = dict(zip(described["dimensions"], chunks, strict=True))
    return encoding


def _dtypes(described: VariableDescription, read_as: np.dtype[Any]) -> tuple[np.dtype[Any], Any]:
    """The dtype of the array, and the one for its encoding."""
    element = check_vlen_dtype(read_as)
    if element in (str, bytes):
        return np.dtype(object, metadata={"element_type": str}), str
    if element is not None:
        return np.dtype(object), np.dtype(element)
    stored = read_as.newbyteorder(">") if described["is_big_endian"] else read_as
    return read_as, np.dtype(stored, metadata=described["enumeration"]) if described["enumeration"] else stored


class Store(AbstractDataStore):
    def __init__(self, manager: CachingFileManager[SharedFile], source: str, group: PurePosixPath) -> None:
        self.manager = manager
        self.source = source
        self.group = group
        self._stored: dict[str, tuple[LazyArray, dict[str, Any]]] = {}

    def to_dataset(self, **decoders: Any) -> Dataset:
        try:
            dataset = StoreBackendEntrypoint().open_dataset(self, **decoders)
        except BaseException:
            self.close()
            raise
        while self._stored:
            name, (array, attributes) = self._stored.popitem()
            if name in dataset.variables:
                speed_up_decoding(name, dataset.variables[name], array, attributes)
        return dataset

    def children(self) -> list[Store]:
        names = self.manager.acquire().groups(str(self.group))
        return [Store(self.manager, self.source, self.group / name) for name in names]

    def get_attrs(self) -> dict[str, Any]:
        return self.manager.acquire().attributes(str(self.group))

    def get_encoding(self) -> dict[str, Any]:
        return {"unlimited_dims": self.manager.acquire().unlimited_dimensions(str(self.group))}

    def get_variables(self) -> dict[str, Variable]:
        is_classic = self.manager.acquire().is_classic
        variables = {}
        for described in self.manager.acquire().variables(str(self.group)):
            name, dtype = described["name"], described["dtype"]
            if dtype is None:
                warnings.warn(f"{self.source}: leaving out {name!r}, whose type xarray cannot hold", stacklevel=2)
            else:
                variables[name] = self._variable(described, dtype, is_classic)
        return variables

    def close(self) -> None:
        self.manager.close()

    def _variable(self, described: VariableDescription, read_as: np.dtype[Any], is_classic: bool) -> Variable:
        attributes, shape = described["attributes"], described["shape"]
        dtype, stored_dtype = _dtypes(described, read_as)
        if dtype.kind == "S" and "_FillValue" in attributes:
            attributes["_FillValue"] = np.bytes_(attributes["_FillValue"])
        encoding = {"dtype": stored_dtype} | ({} if is_classic else _storage_encoding(described))
        if "least_significant_digit" in attributes:
            encoding["least_significant_digit"] = attributes.pop("least_significant_digit")
        encoding |= {"source": self.source, "original_shape": shape}
        text_encoding = str(attributes.get("_Encoding", "utf-8"))
        array = LazyArray(self.manager, str(self.group), described["name"], shape, dtype, text_encoding)
        self._stored[array.name] = array, attributes
        return Variable(described["dimensions"], indexing.LazilyIndexedArray(array), attributes, encoding)

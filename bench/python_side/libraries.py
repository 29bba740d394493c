"""Each library behind the few calls that the rows need. One that cannot do a row raises `NotImplementedError`."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Key = Any

SMALL_CACHE_BYTES, SMALL_CACHE_SLOTS, SMALL_CACHE_PREEMPTION = 10 << 20, 5, 0.75


class Library:
    """An open file gives datasets by name, and those give arrays by index."""

    def __init__(self, name: str) -> None:
        self.module = importlib.import_module(name)

    def open(self, path: str, small_cache: bool = False) -> Any:
        raise NotImplementedError

    def create(self, path: str) -> Any:
        raise NotImplementedError

    def add(self, file: Any, name: str, data: Array, **storage: Any) -> None:
        raise NotImplementedError

    def append(self, file: Any, batch: Array, count: int) -> None:
        raise NotImplementedError

    def attributes(self, file: Any) -> Any:
        """A mapping to store the root's attributes in."""
        raise NotImplementedError

    def read_into(self, dataset: Any, kept: Array, key: Key) -> None:
        kept[...] = dataset[key]

    def view(self, path: str, dataset: Any) -> Array:
        raise NotImplementedError


class H5py(Library):
    def open(self, path: str, small_cache: bool = False) -> Any:
        if not small_cache:
            return self.module.File(path, "r")
        cache = {"rdcc_nbytes": SMALL_CACHE_BYTES, "rdcc_nslots": SMALL_CACHE_SLOTS, "rdcc_w0": SMALL_CACHE_PREEMPTION}
        return self.module.File(path, "r", **cache)

    def create(self, path: str) -> Any:
        return self.module.File(path, "w")

    def add(self, file: Any, name: str, data: Array, **storage: Any) -> None:
        file.create_dataset(name, data=data, **storage)

    def append(self, file: Any, batch: Array, count: int) -> None:
        rows, columns = batch.shape
        dataset = file.create_dataset("data", (0, columns), batch.dtype, maxshape=(None, columns), chunks=batch.shape)
        for start in range(0, count * rows, rows):
            dataset.resize(start + rows, axis=0)
            dataset[start:] = batch

    def attributes(self, file: Any) -> Any:
        return file.attrs

    def read_into(self, dataset: Any, kept: Array, key: Key) -> None:
        dataset.read_direct(kept, key)

    def view(self, path: str, dataset: Any) -> Array:
        return np.memmap(path, dataset.dtype, "r", dataset.id.get_offset(), dataset.shape)


class Pentad(H5py):
    def view(self, path: str, dataset: Any) -> Array:
        return dataset.view()  # type: ignore[no-any-return]


class NetCDF4(Library):
    class Attributes:
        def __init__(self, file: Any) -> None:
            self._file = file

        def __setitem__(self, name: str, value: float) -> None:
            self._file.setncattr(name, value)

    @contextmanager
    def open(self, path: str, small_cache: bool = False) -> Iterator[Any]:
        with self.module.Dataset(path) as file:
            file.set_auto_maskandscale(False)
            if small_cache:
                file["data"].set_var_chunk_cache(SMALL_CACHE_BYTES, SMALL_CACHE_SLOTS, SMALL_CACHE_PREEMPTION)
            yield file.variables

    def create(self, path: str) -> Any:
        return self.module.Dataset(path, "w")

    def add(self, file: Any, name: str, data: Array, **storage: Any) -> None:
        self._define(file, name, data.dtype, data.shape, **storage)[...] = data

    def append(self, file: Any, batch: Array, count: int) -> None:
        rows, columns = batch.shape
        variable = self._define(file, "data", batch.dtype, (None, columns), chunks=batch.shape)
        for start in range(0, count * rows, rows):
            variable[start : start + rows] = batch

    def attributes(self, file: Any) -> Any:
        return self.Attributes(file)

    @staticmethod
    def _define(file: Any, name: str, dtype: Any, shape: Any, chunks: Any = None, compression: int = 0) -> Any:
        dimensions = [f"axis{axis}" for axis in range(len(shape))]
        if not file.dimensions:
            for dimension, length in zip(dimensions, shape, strict=True):
                file.createDimension(dimension, length)
        deflate = {"zlib": compression > 0, "complevel": compression, "shuffle": False}
        return file.createVariable(name, dtype, dimensions, chunksizes=chunks, fill_value=False, **deflate)


class Lookup:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __getitem__(self, key: Any) -> Any:
        return self._function(key)


class Hidefix(Library):
    @contextmanager
    def open(self, path: str, small_cache: bool = False) -> Iterator[Any]:
        if small_cache:
            raise NotImplementedError("it lacks Fletcher-32, which those files have")
        index = self.module.Index(path)

        def find(name: str) -> Lookup:
            dataset = index.dataset(name)
            return Lookup(lambda key: dataset[(key,) if key else ()])

        yield Lookup(find)


class Pyfive(Library):
    """It returns contiguous data as a map of the file, which is not yet a read."""

    @contextmanager
    def open(self, path: str, small_cache: bool = False) -> Iterator[Any]:
        with self.module.File(path) as file:

            def find(name: str) -> Lookup:
                dataset = file[name]
                return Lookup(dataset.__getitem__ if dataset.chunks else lambda key: np.array(dataset[key]))

            yield Lookup(find)


LIBRARIES = {"pentad": Pentad, "h5py": H5py, "netCDF4": NetCDF4, "hidefix": Hidefix, "pyfive": Pyfive}

"""Ways to read a dataset as something other than its own dtype."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from pentad._dtypes import DType
from pentad._values import Array, Empty

if TYPE_CHECKING:
    from pentad._dataset import Dataset


def split_fields(key: Any) -> tuple[tuple[str, ...], tuple[Any, ...]]:
    """The field names in an index, and the rest of it."""
    items = key if isinstance(key, tuple) else (key,)
    return tuple(i for i in items if isinstance(i, str)), tuple(i for i in items if not isinstance(i, str))


def whole_array(source: "Dataset | View", dtype: DTypeLike | None, copy: bool | None) -> Array:
    if copy is False:
        raise ValueError("reading makes a new array, so copy=False cannot be met")
    values = source[...]
    if isinstance(values, Empty):
        raise TypeError("an empty dataset has no elements to read")
    return np.asarray(values, dtype)


class View(ABC):
    def __init__(self, dataset: "Dataset", dtype: DType) -> None:
        self._dataset = dataset
        self.dtype = dtype

    @abstractmethod
    def __getitem__(self, key: Any) -> Any: ...

    @property
    def shape(self) -> Any:
        return self._dataset.shape

    @property
    def ndim(self) -> int:
        return self._dataset.ndim

    @property
    def size(self) -> Any:
        return self._dataset.size

    def __len__(self) -> int:
        return len(self._dataset)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return whole_array(self, dtype, copy)

    def __dask_tokenize__(self) -> object:
        settings = {name: repr(value) for name, value in vars(self).items() if name != "_dataset"}
        return type(self).__name__, self._dataset.__dask_tokenize__(), sorted(settings.items())


class AsTypeView(View):
    def __getitem__(self, key: Any) -> Any:
        names, rest = split_fields(key)
        if names:
            return FieldsView(self._dataset, self.dtype, names[0] if len(names) == 1 else names)[rest]
        return self._dataset._read_as(key, self.dtype)


class AsStrView(View):
    def __init__(self, dataset: "Dataset", encoding: str, errors: str) -> None:
        super().__init__(dataset, np.dtype(object))
        self.encoding = encoding
        self.errors = errors

    def __getitem__(self, key: Any) -> Any:
        return self._dataset._read_text(key, self.encoding, self.errors)


class FieldsView(View):
    def __init__(self, dataset: "Dataset", records: DType, names: str | Sequence[str]) -> None:
        self._alone = names if isinstance(names, str) else None
        wanted = [names] if isinstance(names, str) else names
        if missing := [name for name in wanted if name not in (records.names or ())]:
            raise ValueError(f"{records} has no field {missing[0]!r}")
        self._records = np.dtype([(name, records[name]) for name in wanted])
        super().__init__(dataset, self._records if self._alone is None else self._records[0])

    def __getitem__(self, key: Any) -> Any:
        records = self._dataset._read_as(key, self._records)
        return records if self._alone is None else records[self._alone]

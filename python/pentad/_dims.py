"""The axes of a dataset, with their labels and dimension scales."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pentad._dataset import Dataset


@dataclass(unsafe_hash=True, repr=False)
class DimensionProxy:
    """One axis. Index it by position or by name for its scales."""

    _dataset: "Dataset"
    _axis: int

    @property
    def label(self) -> Any:
        return self._dataset._label(self._axis)

    @label.setter
    def label(self, label: str | bytes) -> None:
        self._dataset._set_label(self._axis, label)

    def attach_scale(self, dset: "Dataset") -> None:
        self._dataset._set_scale_attached(self._axis, dset, True)

    def detach_scale(self, dset: "Dataset") -> None:
        self._dataset._set_scale_attached(self._axis, dset, False)

    def values(self) -> list["Dataset"]:
        return self._dataset._scales(self._axis)

    def items(self) -> list[tuple[Any, "Dataset"]]:
        return [(scale._scale_name(), scale) for scale in self.values()]

    def keys(self) -> list[Any]:
        return [name for name, _ in self.items()]

    def __getitem__(self, item: int | str | bytes) -> "Dataset":
        if not isinstance(item, str | bytes):
            return self.values()[item]
        for name, scale in self.items():
            if item in (name, name.encode() if isinstance(name, str) else name):
                return scale
        raise KeyError(item)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.values())

    def __repr__(self) -> str:
        if not self._dataset:
            return "<Dimension of closed HDF5 dataset>"
        return f"<HDF5 dimension {self._axis} of {self._dataset.name!r}: label {self.label!r}, scales {self.keys()}>"


class DimensionManager:
    """`Dataset.dims`: a sequence of its axes."""

    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __getitem__(self, index: int) -> DimensionProxy:
        return DimensionProxy(self._dataset, range(len(self))[index])

    def __iter__(self) -> Iterator[DimensionProxy]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return self._dataset.ndim

    def __repr__(self) -> str:
        if not self._dataset:
            return "<Dimensions of closed HDF5 dataset>"
        return f"<HDF5 dimensions {[axis.label for axis in self]}>"

"""An object's attributes."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pentad._core import Handle
from pentad._dtypes import DType
from pentad._ids import AttributeID, TypeID
from pentad._mapping import NameMapping
from pentad._values import Array, Empty, array_for, element_axes, new_array, outer_shape

Name = str | bytes
ShapeLike = int | Sequence[int]


def as_shape(shape: Any) -> tuple[Any, ...]:
    """One extent stands for a shape of one axis."""
    return tuple(shape) if np.iterable(shape) else (operator.index(shape),)


def type_and_dtype(description: Any) -> tuple[Handle | DType, DType]:
    """The type to store, which is a named datatype or a dtype, and the dtype that goes with it."""
    if isinstance(description, TypeID):
        description = description._handle
    if isinstance(description, Handle):
        dtype = description._dtype()
        # A dataset lends only its dtype.
        return (description if description._kind() == Handle.DATATYPE else dtype), dtype
    dtype = np.dtype(description)
    return dtype, dtype


def reshaped(data: Array, shape: tuple[int, ...]) -> Array:
    if data.size != math.prod(shape):
        raise ValueError(f"data of the shape {data.shape} does not fill the shape {shape}")
    return data.reshape(shape)


class AttributeManager(Handle, NameMapping):
    """Small named values on a group, a dataset or a named datatype: `obj.attrs`."""

    __getitem__ = Handle._attribute
    __setitem__ = Handle._set_attribute
    __delitem__ = Handle._remove_attribute
    __contains__ = Handle._has_attribute
    __eq__ = Mapping.__eq__

    def __iter__(self) -> Iterator[Any]:
        return iter(self._attribute_names())

    def __len__(self) -> int:
        return len(self._attribute_names())

    def create(
        self, name: Name, data: object, shape: ShapeLike | None = None, dtype: DTypeLike | Handle | None = None
    ) -> None:
        """Adds or replaces an attribute, in another shape or type than its data's if those are given."""
        stored, dtype = (None, None) if dtype is None else type_and_dtype(dtype)
        if isinstance(data, Empty):
            return self._create_attribute(name, None, data.dtype if stored is None else stored)
        array = new_array(data, dtype)
        if shape is not None:
            array = reshaped(array, as_shape(shape))
        if dtype is not None:
            outer_shape(array.shape, dtype)
        self._create_attribute(name, array, array.dtype if stored is None else stored)

    def modify(self, name: Name, value: object) -> None:
        """Changes an attribute's value but not its type or shape, or adds it if there is none."""
        if name not in self:
            self[name] = value
            return
        dtype, shape = self._describe_attribute(name)
        if shape is None:
            raise OSError(f"the attribute {name!r} is empty, so it has no value to modify")
        shape += element_axes(dtype)
        array = array_for(value, dtype)
        if array.shape != shape and not array.size == math.prod(shape) == 1:
            raise TypeError(f"the attribute {name!r} has the shape {shape}, not {array.shape}")
        self._modify_attribute(name, array.reshape(shape))

    def get_id(self, name: Name) -> AttributeID:
        """An attribute's dtype and shape, without reading it."""
        return AttributeID(name.encode() if isinstance(name, str) else name, *self._describe_attribute(name))

    def __repr__(self) -> str:
        return f"<HDF5 attributes {list(self)}>" if self._is_open() else "<Attributes of closed HDF5 object>"

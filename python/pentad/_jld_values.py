"""The Julia values that Python has no class for."""

import enum
import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np


class Symbol(str):
    """Julia's `:name`. It equals the string, so `settings["name"]` finds it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Symbol({super().__repr__()})"


class Record:
    """A struct. Its fields are attributes, and items: `point.x` or `point["x"]`."""

    __slots__ = ("fields", "type_name")

    def __init__(self, type_name: str, fields: dict[str, Any]) -> None:
        self.type_name = type_name
        self.fields = fields

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def __getattr__(self, name: str) -> Any:
        # The slots are still empty while a copy is being made.
        if name not in Record.__slots__ and name in self.fields:
            return self.fields[name]
        raise AttributeError(f"the record has no field {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        return (
            self.type_name == other.type_name
            and self.fields.keys() == other.fields.keys()
            and all(_are_equal(value, other.fields[name]) for name, value in self.fields.items())
        )

    def __hash__(self) -> int:
        return hash((self.type_name, frozenset(self.fields.items())))

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        return f"Record({self.type_name!r}, {self.fields!r})"


def _are_equal(a: Any, b: Any) -> bool:
    return a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) or isinstance(b, np.ndarray) else bool(a == b))


class RecordArray(np.ndarray[Any, Any]):
    """Structs whose fields are all numbers. `points[0]` is a `Record`, and `points["x"]` a plain array."""

    @property
    def type_name(self) -> str:
        """That of the elements."""
        return str((self.dtype.metadata or {}).get("type_name", "NamedTuple"))

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        if isinstance(found, np.void):
            return Record(self.type_name, dict(zip(self.dtype.names or (), found.item(), strict=True)))
        return found.view(np.ndarray) if isinstance(found, np.ndarray) and found.dtype.names is None else found

    def __repr__(self) -> str:
        return f"RecordArray({self.type_name!r}, {self.view(np.ndarray)!r})"

    def __str__(self) -> str:
        return str(self.view(np.ndarray))


@dataclass(frozen=True)
class Unloadable:
    """Stands where a file has a value that cannot be loaded."""

    type_name: str


class _Undefined(enum.Enum):
    undef = enum.auto()

    def __repr__(self) -> str:
        return "undef"


undef = _Undefined.undef
"""An element or a field that was never assigned: Julia's `#undef`."""

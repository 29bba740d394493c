"""What makes groups and attributes mappings. A native class cannot have `MutableMapping` for a base."""

from collections.abc import ItemsView, Iterator, KeysView, MutableMapping, ValuesView
from typing import TYPE_CHECKING, Any


class Keys(KeysView[Any]):
    _mapping: Any

    def __reversed__(self) -> Iterator[Any]:
        yield from reversed(self._mapping)

    def __repr__(self) -> str:
        return f"<KeysViewHDF5 {list(self)}>"


class Values(ValuesView[Any]):
    """Has None for a link that leads nowhere, as `Items` does."""

    _mapping: Any

    def __iter__(self) -> Iterator[Any]:
        return map(self._mapping.get, self._mapping)

    def __reversed__(self) -> Iterator[Any]:
        return map(self._mapping.get, reversed(self._mapping))

    def __contains__(self, value: object) -> bool:
        return any(value == candidate for candidate in self)


class Items(ItemsView[Any, Any]):
    _mapping: Any

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return ((name, self._mapping.get(name)) for name in self._mapping)

    def __reversed__(self) -> Iterator[tuple[Any, Any]]:
        return ((name, self._mapping.get(name)) for name in reversed(self._mapping))

    def __contains__(self, item: Any) -> bool:
        name, value = item
        return name in self._mapping and bool(value == self._mapping.get(name))


if TYPE_CHECKING:
    _Mixins = MutableMapping[Any, Any]
else:

    @MutableMapping.register
    class _Mixins:
        __slots__ = ()
        # `pop` looks for its own default under this name.
        _MutableMapping__marker = MutableMapping.pop.__defaults__[0]
        get = MutableMapping.get
        pop = MutableMapping.pop
        popitem = MutableMapping.popitem
        setdefault = MutableMapping.setdefault
        update = MutableMapping.update


class NameMapping(_Mixins):
    """Names are `str`, except for those that are not UTF-8, which are `bytes`."""

    __slots__ = ()

    def keys(self) -> Keys:
        return Keys(self)

    def values(self) -> Values:
        return Values(self)

    def items(self) -> Items:
        return Items(self)

    def clear(self) -> None:
        for name in self:
            del self[name]

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self)[::-1])

    def _ipython_key_completions_(self) -> list[str]:
        return sorted(name for name in self if isinstance(name, str))

"""What groups, datasets and named datatypes have in common."""

import posixpath
from typing import TYPE_CHECKING, Any, ClassVar

from pentad import _core, _display, _remote
from pentad._attributes import AttributeManager
from pentad._core import Handle, Reference, RegionReference
from pentad._dtypes import DType
from pentad._ids import ObjectID, TypeID

if TYPE_CHECKING:
    from pentad._file import File
    from pentad._group import Group


class HLObject(Handle):
    """An object in a file. It is true while the file is open, and equal to every other handle to the same object."""

    _KIND: ClassVar[int]

    def __init__(self, bind: ObjectID) -> None:
        """Another handle to the object with this `id`, which is how a subclass gets one."""
        if not isinstance(bind, ObjectID) or bind._handle._kind() != self._KIND:
            raise ValueError(f"{bind!r} is not the id of a {type(self).__name__}")
        super().__init__(bind._handle)

    @property
    def id(self) -> ObjectID:
        return ObjectID(self)

    @property
    def file(self) -> "File":
        from pentad._file import File

        return File(self.id)

    @property
    def name(self) -> Any:
        """A path from the root of its file. None if no link leads to it, or the file is closed."""
        return self._name()

    @property
    def parent(self) -> "Group":
        file, name = self.file, self.name
        if name is None:
            raise ValueError("an object without a name has no parent")
        parent: Group = file[posixpath.dirname(name)]
        return parent

    @property
    def attrs(self) -> AttributeManager:
        return AttributeManager(self)

    @property
    def ref(self) -> Reference:
        return self._reference()

    @property
    def regionref(self) -> "RegionProxy":
        """Index it as you would the dataset, to get a reference to that part."""
        return RegionProxy(self)

    def __bool__(self) -> bool:
        return self._is_open()

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, HLObject) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _remote.reduce(self)

    def __dask_tokenize__(self) -> object:
        return _remote.token(self)

    def _repr_html_(self) -> str | None:
        return _display.html_tree(self) if self else None


class RegionProxy:
    def __init__(self, owner: HLObject) -> None:
        self._owner = owner

    def __getitem__(self, key: Any) -> RegionReference:
        return self._owner._region_reference(key)

    def shape(self, ref: RegionReference) -> tuple[int, ...]:
        """The shape of the dataset that a reference points into."""
        shape: tuple[int, ...] = self._owner.file[ref].shape
        return shape

    def selection(self, ref: RegionReference) -> tuple[int, ...]:
        """The shape of what a reference selects."""
        return _core.region_shape(ref, self.shape(ref))


class Datatype(HLObject):
    """A type stored under a name. Assign a dtype to a name to make one, and pass it as a `dtype` to share it."""

    _KIND = Handle.DATATYPE

    @property
    def id(self) -> TypeID:
        return TypeID(self)

    @property
    def dtype(self) -> DType:
        return self._dtype()

    def __repr__(self) -> str:
        if not self:
            return "<Closed HDF5 named type>"
        return f"<HDF5 named type {_display.quoted(self.name)}: {_display.summary(self)}>"

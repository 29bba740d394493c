"""Groups."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from pentad import _display
from pentad._attributes import Name, ShapeLike, as_shape, reshaped, type_and_dtype
from pentad._core import Handle, Reference, get_config
from pentad._creation import Access, Storage, describe_storage, fill_array, storage_like
from pentad._dataset import Dataset
from pentad._errors import ExistsError
from pentad._links import ExternalLink, HardLink, Link, SoftLink
from pentad._mapping import NameMapping
from pentad._object import HLObject
from pentad._values import Empty, element_axes, new_array, outer_shape
from pentad._virtual import VirtualLayout

Result = TypeVar("Result")
TypeLike = DTypeLike | Handle


class Group(HLObject, NameMapping):
    """A folder of named objects. Paths are relative to it, or to the file's root if they start with `/`."""

    _KIND = Handle.GROUP

    __getitem__ = Handle._member
    __contains__ = Handle._has_member
    __delitem__ = Handle._remove
    __len__ = Handle._member_count

    def __iter__(self) -> Iterator[Any]:
        """In the order of creation if the group tracks that, and else by name."""
        return iter(self._member_names())

    def __setitem__(self, name: Name, obj: object) -> None:
        """Makes a link to an object or from a link, a named datatype from a dtype, and a dataset from data."""
        if isinstance(obj, HLObject):
            self._link_hard(name, obj)
        elif isinstance(obj, SoftLink):
            self._link_soft(name, obj.path)
        elif isinstance(obj, ExternalLink):
            self._link_external(name, obj.filename, obj.path)
        elif isinstance(obj, np.dtype):
            self._create_named_type(name, obj)
        elif name is None:
            raise TypeError("a name is a str or bytes, not None")
        else:
            self.create_dataset(name, data=obj)

    def get(
        self,
        name: Name | Reference,
        default: Any = None,
        getclass: bool = False,
        getlink: bool = False,
        elink_mode: str | None = None,
        elink_locking: bool | str | None = None,
        elink_swmr: bool | None = None,
    ) -> Any:
        """The object, or its link, or the class of either. `default` if there is none.

        A file that an external link leads to is opened as this one was, except for what the last three say.
        """
        start = self
        if elink_mode is not None or elink_locking is not None or elink_swmr is not None:
            start = self.file._opened_as(elink_mode, elink_locking, elink_swmr)[self.ref]
        # Asking is far cheaper than an exception.
        if not isinstance(name, Reference) and name not in start and start:
            return default
        try:
            found = start._link_at(name) if getlink else start[name]
        except KeyError:
            return default
        if start is not self and isinstance(found, HLObject) and found.file == self.file:
            found = self[name]
        return type(found) if getclass else found

    def _link_at(self, name: Any) -> Link:
        match self._link(name):
            case 0, _, _:
                return HardLink()
            case 1, path, _:
                return SoftLink(path)
            case 2, path, file:
                return ExternalLink(file, path)
            case None if name in self:
                return HardLink()
            case None:
                raise KeyError(name)
        raise TypeError(f"{name!r} is a link of a user-defined kind")

    def create_group(self, name: Name | None, track_order: bool | None = None, *, track_times: Any = False) -> "Group":
        """Makes a group, and any on the way to it. With `track_order` it lists members in the order of creation."""
        if track_times not in (None, True, False):
            raise TypeError("track_times is True or False")
        return self._create_group(name, get_config().track_order if track_order is None else bool(track_order))

    def require_group(self, name: Name) -> "Group":
        """The group, which is made if there is none."""
        found = self._require(name, lambda: self.create_group(name))
        if not isinstance(found, Group):
            raise TypeError(f"{name!r} is a {type(found).__name__}, not a Group")
        return found

    def _require(self, name: Name, create: Callable[[], HLObject]) -> Any:
        try:
            return self[name] if name in self else create()
        except ExistsError:  # Another thread was first.
            return self[name]

    def create_dataset(
        self,
        name: Name | None,
        shape: ShapeLike | None = None,
        dtype: TypeLike | None = None,
        data: object = None,
        **kwds: Any,
    ) -> Dataset:
        """Makes a dataset that holds `data`, or else the fill value. If that fails, nothing is left behind.

        The keywords are `chunks`, `maxshape`, `compression`, `compression_opts`, `shuffle`, `fletcher32`,
        `scaleoffset`, `fillvalue`, `external`, `track_order`, and the rest of h5py's.
        """
        if isinstance(data, Empty):
            if shape is not None:
                raise ValueError("Empty data has no shape")
            dtype = data.dtype if dtype is None else dtype
            data = None
        elif data is None and dtype is None:
            if shape is None:
                raise TypeError("a dataset needs data, a shape or a dtype")
            dtype = np.float32
        stored, dtype = (None, None) if dtype is None else type_and_dtype(dtype)
        extents = None if shape is None else as_shape(shape)
        array = None if data is None else new_array(data, dtype)
        if array is not None:
            if stored is None or dtype is None:
                stored = dtype = array.dtype
            if extents is None:
                extents = outer_shape(array.shape, dtype)
            else:
                array = reshaped(array, extents + element_axes(dtype))
        assert stored is not None and dtype is not None
        if not kwds:
            return self._create_dataset(name, stored, extents, array, None)
        access = Access.taken_from(kwds)
        storage = describe_storage(extents, dtype, **kwds)
        # The prefix says where the data goes, and there must be a dataset to give it to.
        is_filled_later = array is not None and bool(storage.external and access.efile_prefix)
        dataset = self._create_dataset(name, stored, extents, None if is_filled_later else array, storage)
        dataset._set_access(access)
        if is_filled_later:
            try:
                dataset[...] = array
            except BaseException:
                if name is not None:
                    del self[name]
                raise
        return dataset

    def require_dataset(
        self, name: Name, shape: ShapeLike | None, dtype: TypeLike, exact: bool = False, **kwds: Any
    ) -> Dataset:
        """The dataset, which is made if there is none. One that exists must have the shape or `maxshape` given, and a
        dtype that holds this one's values, or with `exact` the same."""
        found = self._require(name, lambda: self.create_dataset(name, shape, dtype, **kwds))
        if not isinstance(found, Dataset):
            raise TypeError(f"{name!r} is a {type(found).__name__}, not a Dataset")
        extents = None if shape is None else as_shape(shape)
        limits = kwds.get("maxshape")
        if extents != found.shape and (limits is None or as_shape(limits) != found.maxshape):
            raise TypeError(f"{name!r} has the shape {found.shape} and the maxshape {found.maxshape}, not {extents}")
        if dtype is not None:
            wanted = type_and_dtype(dtype)[1]
            if wanted != found.dtype and (exact or not np.can_cast(wanted, found.dtype)):
                raise TypeError(f"{name!r} has the dtype {found.dtype}, not {wanted}")
        found._set_access(Access.taken_from(kwds))
        return found

    def create_dataset_like(self, name: Name | None, other: Dataset, **kwupdate: Any) -> Dataset:
        """Makes a dataset with the shape, type and storage of another, except for what the keywords change."""
        return self.create_dataset(name, **storage_like(other, kwupdate))

    def create_virtual_dataset(self, name: Name | None, layout: VirtualLayout, fillvalue: object = None) -> Dataset:
        """Makes a dataset whose elements are those of the layout's sources."""
        stored, dtype = type_and_dtype(layout.dtype)
        storage = Storage(
            maxshape=layout.maxshape or (),
            fill=fill_array(fillvalue, dtype),
            mappings=layout._mappings_in(self.file.filename),
            track_order=get_config().track_order,
        )
        return self._create_dataset(name, stored, layout.shape, None, storage)

    @contextmanager
    def build_virtual_dataset(
        self, name: Name, shape: ShapeLike, dtype: TypeLike, maxshape: Any = None, fillvalue: object = None
    ) -> Iterator[VirtualLayout]:
        """Gives a layout to fill in, and makes its dataset at the end of the `with` block."""
        layout = VirtualLayout(shape, dtype, maxshape)
        yield layout
        self.create_virtual_dataset(name, layout, fillvalue)

    def move(self, source: Name, dest: Name) -> None:
        """Renames a link, or moves it to another group."""
        if source not in self and self:
            raise ValueError(f"there is no {source!r} to move")
        if source != dest:
            self._move(source, dest)

    def copy(
        self,
        source: Name | HLObject,
        dest: "Name | Group",
        name: Name | None = None,
        shallow: bool = False,
        expand_soft: bool = False,
        expand_external: bool = False,
        expand_refs: bool = False,
        without_attrs: bool = False,
    ) -> None:
        """Copies an object of any file, with all that it holds, to a path, or into a group under `name` or its own."""
        copied = source if isinstance(source, HLObject) else self.get(source)
        if copied is None:
            raise RuntimeError(f"there is no {source!r} to copy")
        if isinstance(dest, Group):
            group, path = dest, name
            if path is None:
                own = copied.name if isinstance(source, HLObject) else source
                path = posixpath.basename(posixpath.normpath(own))
        elif isinstance(dest, HLObject):
            raise TypeError("the destination is a path or a Group")
        else:
            group, path = self, dest
        choices = map(bool, (shallow, not without_attrs, expand_soft, expand_external, expand_refs))
        group._copy(copied, path, *choices)

    def visit(self, func: Callable[[Any], Result | None]) -> Result | None:
        """Calls `func` with the path of each object below, once and by name, until it returns something."""
        return self._walk(func, False)

    def visititems(self, func: Callable[[Any, Any], Result | None]) -> Result | None:
        """As `visit`, with each path and its object."""
        return self._walk(lambda path: func(path, self[path]), False)

    def visit_links(self, func: Callable[[Any], Result | None]) -> Result | None:
        """As `visit`, with the path of every link, of whatever kind."""
        return self._walk(func, True)

    def visititems_links(self, func: Callable[[Any, Link], Result | None]) -> Result | None:
        """As `visit_links`, with each path and its link."""
        return self._walk(lambda path: func(path, self._link_at(path)), True)

    def __repr__(self) -> str:
        if not self:
            return "<Closed HDF5 group>"
        return f"<HDF5 group {_display.quoted(self.name)}: {_display.summary(self)}>"

"""Puts the package `pentad` in h5py's place, under h5py's own tests.

Those tests also use h5py's low-level and private modules, which Pentad does not have. A test that touches one is
skipped, so the failures that are left are differences in the high-level interface. The wording of errors is not
compared.
"""

import importlib.util
import math
import os
import sys
import threading
import unittest
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import pentad
import pytest
from pentad._ids import AttributeID, ObjectID


def skip(name: str) -> NoReturn:
    pytest.skip(f"needs {name}")


class Absent:
    """Can be imported and passed around, but not used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self._name}.{name}")

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        skip(self._name)

    __eq__ = __instancecheck__ = __call__
    __hash__ = object.__hash__


def add_module(name: str, **members: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __getattr__=Absent(name).__getattr__, __path__=[])
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
    return module


def missing_method(owner: object, name: str) -> NoReturn:
    """All of an identifier is low-level. Of other classes only the private names are."""
    if name.startswith("__") or not (name.startswith("_") or isinstance(owner, ObjectID | AttributeID)):
        raise AttributeError(name)
    skip(f"{type(owner).__name__}.{name}")


def adapt_classes() -> None:
    changes: list[tuple[Any, str, object]] = [
        # Every indexing test tries this private reader as well.
        (pentad.Dataset, "_fast_reader", property(lambda dataset: SimpleNamespace(read=dataset.__getitem__))),
        (pytest, "raises", lambda expected, match=None, raises=pytest.raises: raises(expected)),
        (unittest.TestCase, "assertRaisesRegex", lambda case, expected, _: case.assertRaises(expected)),
    ]
    for feature in ("mpi", "ros3", "direct_vfd", "has_native_complex"):
        changes.append((type(pentad.get_config()), feature, False))
    for owner in (ObjectID, AttributeID, pentad.HLObject, pentad.SoftLink):
        changes.append((owner, "__getattr__", missing_method))
    for owner, name, value in changes:
        setattr(owner, name, value)


def install() -> None:
    found = importlib.util.find_spec("h5py")
    assert found is not None and found.origin is not None
    public = {name: getattr(pentad, name) for name in pentad.__all__}
    package = add_module("h5py", **public)
    package.__path__ = [str(Path(found.origin).parent)]
    package.__spec__ = found
    del package.__getattr__  # A public name that is missing is a failure.

    for name in (
        "h5a",
        "h5d",
        "h5ds",
        "h5fd",
        "h5g",
        "h5i",
        "h5l",
        "h5o",
        "h5p",
        "h5pl",
        "_errors",
        "_selector",
        "_hl",
    ):
        add_module(f"h5py.{name}")
    for name in ("selections", "selections2", "dataset"):
        add_module(f"h5py._hl.{name}")
    # What follows has a public name too, or only decides which tests apply.
    add_module("h5py.h5", get_config=pentad.get_config)
    add_module("h5py.h5t", **{name: value for name, value in public.items() if name.endswith("dtype")})
    add_module("h5py.h5r", Reference=pentad.Reference, RegionReference=pentad.RegionReference)
    add_module("h5py.h5f", UNLIMITED=pentad.UNLIMITED)
    add_module("h5py.h5s", UNLIMITED=pentad.UNLIMITED)
    add_module("h5py.h5z", filter_avail=lambda number: True, FILTER_DEFLATE=1, FILTER_SZIP=4, FILTER_LZF=32000)
    add_module("h5py.version", hdf5_version_tuple=(2, 0, 0))
    add_module("h5py.h5py_warnings", H5pyDeprecationWarning=DeprecationWarning)
    add_module("h5py._objects", phil=threading.RLock())
    add_module("h5py._hl.files", direct_vfd=False, File=pentad.File)
    add_module("h5py._hl.vds", vds_support=True)
    add_module("h5py._hl.compat", filename_encode=os.fsencode)
    add_module("h5py._hl.filters", **{name: getattr(pentad.filters, name) for name in ("Gzip", "encode", "decode")})
    add_module(
        "h5py._hl.base",
        Empty=pentad.Empty,
        is_hdf5=pentad.is_hdf5,
        product=math.prod,
        is_empty_dataspace=lambda identifier: identifier.shape is None,
    )
    adapt_classes()

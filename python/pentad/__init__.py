"""HDF5 files with h5py's interface: `import pentad as h5py`."""

from pentad import filters, jld
from pentad._attributes import AttributeManager
from pentad._core import Reference, RegionReference, get_config
from pentad._core import version as __version__
from pentad._dataset import Dataset
from pentad._dtypes import (
    check_complex_dtype,
    check_dtype,
    check_enum_dtype,
    check_opaque_dtype,
    check_ref_dtype,
    check_string_dtype,
    check_vlen_dtype,
    complex_compat_dtype,
    enum_dtype,
    opaque_dtype,
    ref_dtype,
    regionref_dtype,
    special_dtype,
    string_dtype,
    vlen_dtype,
)
from pentad._errors import ClosedError, ExistsError, MisfitError, ReadOnlyError
from pentad._file import File, is_hdf5
from pentad._group import Group
from pentad._links import ExternalLink, HardLink, SoftLink
from pentad._many import find_files, read_each, read_many
from pentad._object import Datatype, HLObject
from pentad._selections import UNLIMITED, MultiBlockSlice
from pentad._settings import registered_drivers
from pentad._values import Empty
from pentad._virtual import VirtualLayout, VirtualSource

__all__ = [
    "UNLIMITED",
    "AttributeManager",
    "ClosedError",
    "Dataset",
    "Datatype",
    "Empty",
    "ExistsError",
    "ExternalLink",
    "File",
    "Group",
    "HLObject",
    "HardLink",
    "MisfitError",
    "MultiBlockSlice",
    "ReadOnlyError",
    "Reference",
    "RegionReference",
    "SoftLink",
    "VirtualLayout",
    "VirtualSource",
    "__version__",
    "check_complex_dtype",
    "check_dtype",
    "check_enum_dtype",
    "check_opaque_dtype",
    "check_ref_dtype",
    "check_string_dtype",
    "check_vlen_dtype",
    "complex_compat_dtype",
    "enum_dtype",
    "filters",
    "find_files",
    "get_config",
    "is_hdf5",
    "jld",
    "opaque_dtype",
    "read_each",
    "read_many",
    "ref_dtype",
    "regionref_dtype",
    "registered_drivers",
    "special_dtype",
    "string_dtype",
    "vlen_dtype",
]

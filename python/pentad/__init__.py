"""HDF5 files with h5py's interface: `import pentad as h5py`."""

from pentad import jld
from pentad._core import Reference, RegionReference, get_config
from pentad._core import version as __version__
from pentad._errors import ClosedError, ExistsError, ReadOnlyError
from pentad._many import find_files, read_each, read_many

__all__ = [
    "ClosedError",
    "ExistsError",
    "ReadOnlyError",
    "Reference",
    "RegionReference",
    "__version__",
    "find_files",
    "get_config",
    "jld",
    "read_each",
    "read_many",
]

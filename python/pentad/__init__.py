"""HDF5 files with h5py's interface: `import pentad as h5py`."""

from pentad import jld
from pentad._core import Reference, RegionReference, get_config
from pentad._core import version as __version__
from pentad._errors import ClosedError, ExistsError, ReadOnlyError

__all__ = [
    "ClosedError",
    "ExistsError",
    "ReadOnlyError",
    "Reference",
    "RegionReference",
    "__version__",
    "get_config",
    "jld",
]

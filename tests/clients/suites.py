"""The clients' own test suites, and the failures that we know of."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from .environments import HDF5_1_14, HDF5_2, PYPI, Environment

CONDA = (HDF5_1_14, HDF5_2)


@dataclass(frozen=True)
class Suite:
    name: str
    runner: str  # "pytest", "unittest" for a module with a `suite()` function, or "as_h5py".
    module: str
    environments: tuple[Environment, ...]
    quick: bool
    # A pytest -k expression. Not every test that reaches for the network is marked as such.
    selection: str = "not ros3"

    def known_failures(self, environment: Environment) -> set[str]:
        """Reads known/NAME.toml, whose form README.md gives."""
        path = Path(__file__).parent / f"known/{self.name}.toml"
        known: set[str] = set()
        for failure in tomllib.loads(path.read_text()).get("failure", []):
            if not failure.get("reason"):
                raise ValueError(f"{path}: no reason is given for {failure['tests']}")
            if environment.name in failure.get("environments", [environment.name]):
                known.update(failure["tests"])
        return known


XARRAY_SELECTION = (
    "(TestNetCDF or TestGenericNetCDF or TestH5NetCDF or TestOpenMFDataset or TestDask or TestDataArrayToNetCDF)"
    " and not ros3"
)
LOW_LEVEL = ("h5", "h5f", "h5o", "h5p", "h5pl", "h5s", "h5t", "h5z", "objects", "selections", "lowlevel_vds")
HIGH_LEVEL_SELECTION = "not ros3" + "".join(f" and not test_{name}.py" for name in LOW_LEVEL)

SUITES = (
    Suite("h5py", "pytest", "h5py", (*CONDA, PYPI), quick=True),
    Suite("python", "as_h5py", "h5py.tests", (PYPI,), quick=True, selection=HIGH_LEVEL_SELECTION),
    Suite("hdf5plugin", "unittest", "hdf5plugin.test", (*CONDA, PYPI), quick=True),
    Suite("h5netcdf", "pytest", "h5netcdf", CONDA, quick=True),
    Suite("xarray", "pytest", "xarray.tests.test_backends", CONDA, quick=False, selection=XARRAY_SELECTION),
    Suite("pytables", "unittest", "tables.tests.test_suite", CONDA, quick=False),
)

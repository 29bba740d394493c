"""The clients' own test suites, and the failures that we know of."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .environments import HDF5_1_14, HDF5_2, PYPI, PYPI_NETCDF, TOOLS, Environment, netcdf4_tests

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
    # Those that the suite's process must have mapped, and only from Pentad.
    ours: tuple[str, ...] = ("libhdf5",)
    keeps_libnetcdf: bool = False
    # For tests that are not installed: the folder that holds them. They run in a copy of it.
    folder: Callable[[Environment], Path] | None = None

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

XARRAY = Suite("xarray", "pytest", "xarray.tests.test_backends", CONDA, quick=False, selection=XARRAY_SELECTION)
WITH_NETCDF = ("libhdf5", "libnetcdf")

SUITES = (
    Suite("h5py", "pytest", "h5py", (*CONDA, PYPI), quick=True),
    Suite("python", "as_h5py", "h5py.tests", (PYPI,), quick=True, selection=HIGH_LEVEL_SELECTION),
    Suite("hdf5plugin", "unittest", "hdf5plugin.test", (*CONDA, PYPI), quick=True),
    Suite("h5netcdf", "pytest", "h5netcdf", CONDA, quick=True),
    replace(XARRAY, ours=WITH_NETCDF),
    replace(XARRAY, name="xarray-libhdf5", keeps_libnetcdf=True),
    Suite(
        "netcdf4",
        "pytest",
        ".",
        (*CONDA, PYPI_NETCDF),
        quick=False,
        selection="not test_dap",
        ours=WITH_NETCDF,
        folder=netcdf4_tests,
    ),
    Suite(
        "tools",
        "pytest",
        "comparisons.py",
        (TOOLS,),
        quick=False,
        ours=(),
        folder=lambda _: Path(__file__).with_name("tools"),
    ),
    Suite("pytables", "unittest", "tables.tests.test_suite", CONDA, quick=False),
)

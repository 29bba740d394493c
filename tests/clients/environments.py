"""The Python environments that hold the clients, installed on first use."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLIENTS = Path(os.environ.get("PENTAD_CLIENTS", ROOT / "build/clients")).resolve()

# Plain `dask` would bring in Arrow, and with it a much older xarray.
CONDA_PACKAGES = (
    "python=3.13",
    "numpy=2.5.4",
    "pandas=3.0.6",
    "h5py=3.16.0",
    "h5netcdf=1.8.1",
    "hdf5plugin=6.0.0",
    "pytables=3.11.1",
    "libnetcdf=4.10.1",
    "netcdf4=1.7.4",
    "xarray=2026.9.0",
    "dask-core=2026.8.0",
    "pytest=9.1.1",
    "pytest-asyncio=1.4.0",
    "pytest-mpi=0.6",
    "pytz",
)
WHEELS = ("numpy==2.4.6", "h5py==3.16.0", "hdf5plugin==7.1.0", "pytest==9.2.0", "pytest-mpi==0.6")
NETCDF_WHEELS = ("numpy==2.4.6", "netCDF4==1.7.6", "pytest==9.2.0", "typing-extensions")
# conda-forge has no NCO for libhdf5 2.
NETCDF_TOOLS = ("libnetcdf=4.10.0", "nco=5.3.7", "netcdf-fortran=4.6.2", "gfortran=14", "python=3.13", "pytest=9.1.1")


@dataclass(frozen=True)
class Environment:
    name: str
    packages: tuple[str, ...]
    conda: bool

    @property
    def prefix(self) -> Path:
        return CLIENTS / self.name

    @property
    def python(self) -> Path:
        return self.prefix / "bin/python"

    @property
    def available(self) -> bool:
        return self._installed() or not self.conda or shutil.which("micromamba") is not None

    def install(self) -> None:
        if self._installed():
            return
        print(f"Installing the clients in {self.prefix}", file=sys.stderr)
        if self.conda:
            create = ("micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
            subprocess.run([*create, "--prefix", self.prefix, *self.packages], check=True)
        else:
            subprocess.run([sys.executable, "-m", "venv", "--clear", self.prefix], check=True)
            install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:")
            subprocess.run([self.python, *install, *self.packages], check=True)
        self._receipt.write_text("\n".join(self.packages))

    @property
    def _receipt(self) -> Path:
        return self.prefix / "installed.txt"

    def _installed(self) -> bool:
        return self._receipt.exists() and self._receipt.read_text() == "\n".join(self.packages)


HDF5_1_14 = Environment("hdf5-1.14", ("hdf5=1.14.6=nompi*", *CONDA_PACKAGES), conda=True)
HDF5_2 = Environment("hdf5-2", ("hdf5=2.2.0=nompi*", *CONDA_PACKAGES), conda=True)
PYPI = Environment("pypi", WHEELS, conda=False)
PYPI_NETCDF = Environment("pypi-netcdf", NETCDF_WHEELS, conda=False)
TOOLS = Environment("netcdf-tools", ("hdf5=1.14.6=nompi*", *NETCDF_TOOLS), conda=True)
ENVIRONMENTS = (HDF5_1_14, HDF5_2, PYPI, PYPI_NETCDF, TOOLS)


def netcdf4_tests(environment: Environment) -> Path:
    """The folder of netCDF4's tests, which only its source package has."""
    version = next(package for package in environment.packages if package.lower().startswith("netcdf4")).split("=")[-1]
    source = CLIENTS / f"netcdf4-{version}"
    if not source.exists():
        # To describe the package, pip runs its build script, which looks for libnetcdf.
        HDF5_2.install()
        path = {"PATH": f"{HDF5_2.python.parent}:{os.environ['PATH']}"}
        with tempfile.TemporaryDirectory(dir=CLIENTS) as folder:
            download = ("-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "netcdf4", "--dest", folder)
            subprocess.run([HDF5_2.python, *download, f"netCDF4=={version}"], env=os.environ | path, check=True)
            subprocess.run(["tar", "-xf", f"{source.name}.tar.gz"], cwd=folder, check=True)
            Path(folder, source.name).rename(source)
    return source / "test"

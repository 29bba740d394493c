"""The Python environments that hold the clients, installed on first use."""

import os
import shutil
import subprocess
import sys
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

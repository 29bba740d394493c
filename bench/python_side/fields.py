"""The xarray rows: netCDF-4 files of smooth fields with noise, which are opened, decoded and loaded."""

import time
import zlib
from collections.abc import Callable
from typing import Any

import netCDF4
import numpy as np
import xarray as xr

ENGINES = {"pentad": "pentad", "netCDF4": "netcdf4", "hidefix": "hidefix"}


def _satellite(file: Any) -> None:
    """Packed counts of a full disc, with the fill value for space."""
    side = 5424
    for name in "yx":
        file.createDimension(name, side)
        file.createVariable(name, "f4", name)[:] = np.linspace(-0.15, 0.15, side)
    y, x = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    counts = 2000 + 900 * np.sin(9 * x) * np.cos(7 * y) + np.random.default_rng(1).normal(0, 8, (side, side))
    storage = {"chunksizes": (226, 226), "zlib": True, "complevel": 1, "shuffle": False}
    variable = file.createVariable("data", "i2", ("y", "x"), fill_value=-1, **storage)
    variable[...] = np.where(x * x + y * y < 1, counts, -1).astype("i2")
    variable.setncatts({"scale_factor": np.float32(0.04), "add_offset": np.float32(173.15), "units": "K"})


def _climate(file: Any) -> None:
    shape = {"time": 2920, "lat": 143, "lon": 144}
    for name, length in shape.items():
        file.createDimension(name, None if name == "time" else length)
        file.createVariable(name, "f8", name)[:] = np.arange(length)
    file["time"].units = "hours since 2000-01-01"
    storage = {"chunksizes": (1, 143, 144), "zlib": True, "complevel": 4, "shuffle": True}
    variable = file.createVariable("data", "f4", tuple(shape), fill_value=1e20, **storage)
    step, lat, lon = np.ogrid[:2920, :143, :144]
    field = 280 + 25 * np.sin(lat / 45) + 5 * np.sin(lon / 23 + step / 8)
    variable[...] = field + np.random.default_rng(1).normal(0, 0.3, field.shape)


ROWS: dict[str, Callable[[Any], None]] = {"satellite": _satellite, "climate": _climate}


def _load(engine: str, path: str) -> Any:
    with xr.open_dataset(path, engine=engine) as dataset:
        return dataset.load()


def make(row: str, path: str) -> None:
    with netCDF4.Dataset(path, "w") as file:
        ROWS[row](file)
    checksum = zlib.crc32(_load("netcdf4", path)["data"].values)
    with netCDF4.Dataset(path, "a") as file:
        file.checksum = checksum


def time_load(row: str, library: str, path: str, reps: int) -> list[int]:
    """Checks the values, and returns the nanoseconds of each repetition."""
    # hidefix fails on integers that have a fill value.
    if library not in ENGINES or (row, library) == ("satellite", "hidefix"):
        raise NotImplementedError
    xr.backends.list_engines()
    times = []
    for _ in range(reps):
        started = time.perf_counter_ns()
        dataset = _load(ENGINES[library], path)
        times.append(time.perf_counter_ns() - started)
        if zlib.crc32(dataset["data"].values) != dataset.checksum:
            raise AssertionError(f"{library} and the netcdf4 engine read different values in {path}")
        del dataset
    return times

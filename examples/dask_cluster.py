"""Averages a variable over the time steps of many netCDF files, on a Dask cluster.

    python dask_cluster.py temperature mean.npy 'archive/*.nc' [--scheduler tcp://HOST:8786]

Without a scheduler it starts worker processes on this machine. The workers of a real cluster need Pentad installed, and
must see the files at the same paths.
"""

import argparse
import glob
from typing import Any

import numpy as np
import xarray as xr
from dask.distributed import Client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variable")
    parser.add_argument("output")
    parser.add_argument("files", nargs="+", help="paths or patterns")
    parser.add_argument("--scheduler")
    arguments = parser.parse_args()
    paths = sorted(path for pattern in arguments.files for path in glob.glob(pattern) or [pattern])

    # Files are joined in the order of their names, and must all have the same grid.
    joining: dict[str, Any] = {"combine": "nested", "concat_dim": "time", "data_vars": "minimal", "join": "exact"}
    with (
        Client(arguments.scheduler) if arguments.scheduler else Client(dashboard_address=None),
        # The workers open the files too. Each task reads whole chunks of one file, up to about 128 MiB.
        xr.open_mfdataset(paths, engine="pentad", chunks="auto", parallel=True, compat="equals", **joining) as dataset,
    ):
        variable = dataset[arguments.variable]
        np.save(arguments.output, variable.mean("time").values)
    print(f"Averaged {variable.sizes['time']} steps from {len(paths)} files")


if __name__ == "__main__":
    main()

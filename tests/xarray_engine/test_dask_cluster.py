"""Dask's distributed scheduler, with two worker processes on loopback."""

import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import dask.array
import netCDF4
import numpy as np
import pentad
import pytest
from dask.distributed import Client, LocalCluster

EXAMPLE = Path(__file__).parents[2] / "examples/dask_cluster.py"
# Each file is large enough that a process of its own would read it with several threads.
VALUES = np.random.default_rng(1).integers(0, 100, (4, 16, 256, 256)).astype("f4")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    addresses = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    scratch = tmp_path_factory.mktemp("workers")
    with (
        # A cluster sets variables for its workers in this process, where they would reach later tests.
        mock.patch.dict(os.environ),
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=scratch, **addresses) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    for index, values in enumerate(VALUES):
        with netCDF4.Dataset(folder / f"{index}.nc", "w") as file:
            for name, length in zip(("time", "y", "x"), values.shape, strict=True):
                file.createDimension(name, length)
            storage = {"chunksizes": (1, 256, 256), "zlib": True, "complevel": 1}
            file.createVariable("rain", "f4", ("time", "y", "x"), **storage)[:] = values
    return sorted(folder.iterdir())


def test_the_example(client, paths, tmp_path):
    arguments = ["rain", tmp_path / "mean.npy", paths[0].with_name("*.nc"), "--scheduler", client.scheduler.address]
    output = subprocess.check_output([sys.executable, EXAMPLE, *arguments], text=True, timeout=120)
    assert output == "Averaged 64 steps from 4 files\n"
    np.testing.assert_allclose(np.load(tmp_path / "mean.npy"), VALUES.mean((0, 1)))


def test_from_array(client, paths):
    def lazily():
        return dask.array.stack(
            [dask.array.from_array(pentad.File(path)["rain"], chunks=(8, -1, -1)) for path in paths]
        )

    assert lazily().name == lazily().name
    np.testing.assert_array_equal(lazily().max((1, 2)).compute(), VALUES.max((1, 2)))


def test_workers_start_no_threads_of_their_own(client, paths):
    def pool_size(path):
        pentad.File(path)["rain"][()]
        return [thread.read_text() for thread in Path("/proc/self/task").glob("*/comm")].count("pentad\n")

    assert list(client.run(pool_size, paths[0]).values()) == [0, 0]
    assert os.getpid() not in client.run(os.getpid).values()

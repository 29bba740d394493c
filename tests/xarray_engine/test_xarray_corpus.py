"""Every netCDF file of the corpus, with our engine and with netcdf4."""

import os
from pathlib import Path

import pytest
from same_datasets import RAW, assert_same_groups, load_groups

pytestmark = pytest.mark.filterwarnings("ignore")


def netcdf_files():
    def is_netcdf(path):
        contents = path.read_bytes()
        return path.suffix.startswith(".nc") or contents.startswith(b"CDF") or b"_NCProperties" in contents

    folder = os.environ.get("PENTAD_CORPUS")
    return [path for path in sorted(Path(folder).rglob("*")) if path.is_file() and is_netcdf(path)] if folder else []


@pytest.mark.parametrize("options", [{}, RAW], ids=["decoded", "raw"])
@pytest.mark.parametrize("path", netcdf_files(), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_reads_the_same(path, options):
    if path.name == "f03tst_open_mem.nc":
        # It was never written or filled, and libnetcdf returns whatever was in memory.
        options = options | {"drop_variables": "var2"}
    try:
        expected = load_groups(path, "netcdf4", **options)
    except Exception as error:
        pytest.skip(f"the netcdf4 engine cannot read it: {str(error)[:100]}")
    assert_same_groups(load_groups(path, "pentad", **options), expected)

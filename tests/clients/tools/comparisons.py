"""NCO and a Fortran program give the same results under `pentad run` as without it. Runs in their environment."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

STOCK = {name: value for name, value in os.environ.items() if name != "LD_AUDIT"}
KINDS = ("classic", "64-bit offset", "cdf5", "netCDF-4 classic model", "netCDF-4")


def run(command: str, folder: Path, environment: dict[str, str] = STOCK) -> str:
    result = subprocess.run(shlex.split(command), cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def outcome(command: str, folder: Path, environment: dict[str, str]) -> list[str]:
    """What the command prints, and what the stock ncdump makes of any out.nc, storage included."""
    output = folder / "out.nc"
    output.unlink(missing_ok=True)
    printed = run(command, folder, environment | {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(folder / "loader")})
    loaded = ""
    for log in folder.glob("loader.*"):
        loaded += log.read_text()
        log.unlink()
    is_ours = re.search(r"calling init: .*/pentad/hdf5-[^/]+/libnetcdf", loaded) is not None
    assert is_ours == ("LD_AUDIT" in environment)
    if output.exists():
        storage = "" if output.read_bytes().startswith(b"CDF") else "-s"  # With -s it fails on CDF-5.
        printed += run("ncdump -k out.nc", folder) + run(f"ncdump {storage} -p 9,17 out.nc", folder)
    return [line for line in printed.splitlines() if not re.search("_NCProperties|_SuperblockVersion", line)]


def assert_same(command: str, folder: Path) -> None:
    expected = outcome(command, folder, STOCK)
    assert len(expected) > 5
    assert outcome(command, folder, dict(os.environ)) == expected


def cdl(first: int, kind: str) -> str:
    def numbers(count: int, scale: float) -> str:
        return ", ".join("_" if index % 17 == 5 else str(scale * (first + index)) for index in range(count))

    group = f"""group: inner {{
      dimensions: band = 2;
      variables: uint64 counts(time, band); counts:_DeflateLevel = 2; string names(band); string :tags = "a", "b";
      data: counts = {numbers(6, 1000)}; names = "red", "green";
    }}"""
    return f"""netcdf input {{
      dimensions: time = unlimited; lat = 4; lon = 5;
      variables:
        double time(time); time:units = "days since 2000-01-01";
        float lat(lat); float lon(lon); char code(lon); int version;
        float heat(time, lat, lon); heat:_FillValue = -999.f; heat:units = "K";
        short rain(time, lat, lon); rain:scale_factor = 0.1f; rain:add_offset = 5.f; rain:_FillValue = -1s;
        :title = "sample";
      data:
        time = {first}, {first + 1}, {first + 2}; lat = -45, -15, 15, 45; lon = 0, 72, 144, 216, 288;
        code = "abcde"; version = 3; heat = {numbers(60, 0.37)}; rain = {numbers(60, 3)};
      {group if kind == "netCDF-4" else ""}
    }}"""


@pytest.fixture(scope="module", params=KINDS)
def inputs(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("inputs")
    for name, first in ("a", 0), ("b", 3):
        (folder / "input.cdl").write_text(cdl(first, request.param))
        run(f"ncgen -k '{request.param}' -o {name}.nc input.cdl", folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "ncks a.nc",
        "ncks --json a.nc",
        "ncks -h a.nc out.nc",
        "ncks -h -v heat -d time,0,2,2 -d lon,200.,100. a.nc out.nc",
        "ncks -h -4 -L 3 --cnk_dmn time,2 --cnk_dmn lat,2 a.nc out.nc",
        "ncks -h -4 -L 1 --ppc heat=3 a.nc out.nc",
        "ncks -h -5 -v heat,rain --fix_rec_dmn time a.nc out.nc",
        "ncra -h a.nc b.nc out.nc",
        "ncra -h -y max -d time,1,,2 a.nc b.nc out.nc",
        "ncrcat -h a.nc b.nc out.nc",
        "ncrcat -h -7 -L 2 -v heat,rain -d time,1,4 a.nc b.nc out.nc",
        "ncecat -h a.nc b.nc out.nc",
        "ncdiff -h -v heat,rain a.nc b.nc out.nc",
        "ncwa -h -a lat,lon -v heat a.nc out.nc",
        "ncpdq -h -a lon,lat a.nc out.nc",
        "ncatted -h -a units,heat,o,c,kelvin -a title,global,d,, a.nc out.nc",
        "ncrename -h -v heat,warmth -a global@title,name a.nc out.nc",
    ],
)
def test_nco(inputs: Path, command: str) -> None:
    assert_same(command, inputs)


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("fortran")
    paths = [f"-I{sys.prefix}/include", f"-L{sys.prefix}/lib", f"-Wl,-rpath,{sys.prefix}/lib"]
    run(
        shlex.join(["gfortran", str(Path(__file__).with_name("model.f90")), *paths, "-lnetcdff", "-o", "model"]), folder
    )
    return folder


@pytest.mark.parametrize("mode", [0, 0x200, 0x20, 0x1100, 0x1000])
def test_fortran(model: Path, mode: int) -> None:
    assert_same(f"./model {mode}", model)

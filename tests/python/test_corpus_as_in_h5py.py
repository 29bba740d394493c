"""Everything that h5py reads in the corpus comes back the same."""

import os
from pathlib import Path

import h5py
import hdf5plugin  # noqa: F401  Importing it gives both packages the filters.
import pytest
from as_in_h5py import differences_in

# Where Pentad differs, by file and place, and why. An entry that no longer differs fails the test.
EXCEPTIONS = {
    "hdf5-library-2/tcomplex.h5": dict.fromkeys(
        ["DatasetLongDoubleComplex values", "DatasetLongDoubleComplex fillvalue"],
        "h5py returns garbage for complex IEEE quads, and Pentad the values that h5dump prints",
    ),
}

CORPUS = Path(os.environ["PENTAD_CORPUS"]) if os.environ.get("PENTAD_CORPUS") else None
NAMES = sorted(str(path.relative_to(CORPUS)) for path in CORPUS.rglob("*") if h5py.is_hdf5(path)) if CORPUS else []


@pytest.mark.parametrize("name", NAMES or [pytest.param("", marks=pytest.mark.skip(reason="needs PENTAD_CORPUS"))])
def test_same_as_in_h5py(name, monkeypatch):
    source = (CORPUS / name).resolve()
    # libhdf5 looks for external raw data in the working directory.
    monkeypatch.chdir(source.parent)
    differences = differences_in(source)
    excepted = EXCEPTIONS.get(name, {})
    if unexpected := [f"{name}: {place}: {why}" for place, why in differences.items() if place not in excepted]:
        pytest.fail("\n".join(unexpected), pytrace=False)
    assert differences.keys() == excepted.keys()

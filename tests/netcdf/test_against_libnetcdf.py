"""The same calls on our libnetcdf and on Unidata's have the same results."""

import ctypes as c
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from libnetcdf import CHAR, FORMATS, GLOBAL, NUMBERS, STRING, WRITE, Failure, ints, size_t, sizes
from random_calls import Author

every_format = pytest.mark.parametrize("file_format", FORMATS)


@pytest.fixture(scope="session")
def ncdump():
    program = shutil.which("ncdump")
    if not program:
        pytest.skip("needs ncdump")

    def dump(path):
        """Everything, how it is stored included, except for what names the library."""
        storage = [] if Path(path).read_bytes().startswith(b"CDF") else ["-s"]  # With -s it fails on CDF-5.
        command = [program, *storage, "-n", "file", "-l", "100000", "-p", "9,17", path]
        output = subprocess.run(command, check=False, capture_output=True, text=True)
        # Version 4.9 gives up on the data of some files with two unlimited dimensions, whoever wrote them.
        lines = [*output.stdout.splitlines(), *output.stderr.splitlines()]
        assert "data:" in lines, output.stderr
        return [line for line in lines if ":_NCProperties" not in line and ":_SuperblockVersion" not in line]

    return dump


def differences(found, expected, place=""):
    if isinstance(found, dict):
        return [line for key in found for line in differences(found[key], expected[key], f"{place}/{key}")]
    if isinstance(found, list) and len(found) == len(expected):
        pairs = enumerate(zip(found, expected, strict=True))
        return [line for index, pair in pairs for line in differences(*pair, f"{place}/{index}")]
    return [] if found == expected else [f"{place}: {found!r:.100} is not {expected!r:.100}"]


def assert_same(found, expected):
    lines = differences(found, expected)
    assert not lines, "\n".join(lines[:10])


def corpus_files():
    folder = os.environ.get("PENTAD_CORPUS")
    return sorted(Path(folder).rglob("*.nc*")) if folder else []


@pytest.mark.parametrize("path", corpus_files(), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_corpus_reads_the_same(ours, stock, path):
    try:
        expected = stock.describe(path)
    except Failure as failure:
        pytest.skip(f"libnetcdf cannot read it: {failure}")
    assert_same(ours.describe(path), expected)


SEEDS = [(name, seed) for name in FORMATS for seed in range(10 if name == "netcdf4" else 3)]


@pytest.mark.parametrize(("file_format", "seed"), SEEDS)
def test_random_files_dump_the_same(ours, stock, ncdump, tmp_path, file_format, seed):
    """Each library makes a file, and then each edits a copy of both."""
    libraries = {"stock": stock, "ours": ours}
    for maker, library in libraries.items():
        Author(library, file_format, seed).create(tmp_path / maker)
    assert ncdump(tmp_path / "ours") == ncdump(tmp_path / "stock")
    expected = None
    for maker in libraries:
        for editor, library in libraries.items():
            path = shutil.copy(tmp_path / maker, tmp_path / f"{maker}_then_{editor}")
            Author(library, file_format, 1000 + seed).edit(path)
            lines = sorted(ncdump(path))  # In a file that it has reopened, libnetcdf loses the order of attributes.
            expected = expected or lines
            assert lines == expected, path
            assert_same(ours.describe(path), stock.describe(path))


def misuse(nc, path, file_format):
    """Yields calls, most of which break a rule, with their results."""

    def attempt(*calls):
        return [(call[0], index, nc.status(call[0], ncid, *call[1:])) for index, call in enumerate(calls)]

    ncid = nc("create", str(path), FORMATS[file_format], int)
    out = c.create_string_buffer(256)
    nc("def_dim", ncid, "t", size_t(0), int)
    nc("def_dim", ncid, "x", size_t(3), int)
    nc("def_var", ncid, "v", 3, 2, ints([0, 1]), int)
    nc("def_var", ncid, "text", CHAR, 1, ints([1]), int)
    names = ["x", "", "a/b", "a ", "-a", "a\x01", b"\xff", "n" * 257, "e\u0301", "\u00e9"]
    yield from attempt(*(("def_dim", name, size_t(1), out) for name in names))
    yield from attempt(
        ("def_dim", "u", size_t(0), out),
        ("def_var", "v", 4, 0, None, out),
        ("def_var", "w", 4, 1, ints([99]), out),
        ("def_var", "w", 0, 0, None, out),
        ("def_var", "wide", 10, 0, None, out),
        ("def_var", "words", 12, 0, None, out),
        ("def_grp", "g", out),
        ("def_opaque", size_t(4), "o", out),
        ("def_var_chunking", 0, 0, sizes([1, 4])),
        ("def_var_chunking", 0, 1, None),
        ("def_var_deflate", 0, 0, 1, 10),
        ("put_att_int", 0, "big", 1, size_t(1), ints([300])),
        ("put_att_int", 0, "letter", CHAR, size_t(1), ints([3])),
        ("put_att_text", GLOBAL, "NAME", size_t(1), "n"),
        ("inq_att", 0, "missing", out, out),
        ("inq_att", 99, "big", out, out),
        ("inq_attname", 0, 9, out),
        ("inq_varid", "missing", out),
        ("inq_dimid", "missing", out),
        ("inq_dim", 99, out, out),
        ("redef",),
        ("enddef",),
        ("enddef",),
        ("put_vara_int", 0, sizes([1, 0]), sizes([1, 3]), ints([1, 1 << 20, 3])),
        ("put_vara_int", 0, sizes([0, 1]), sizes([1, 3]), out),
        ("put_vara_int", 0, sizes([0, 4]), sizes([1, 1]), out),
        ("get_vara_int", 0, sizes([2, 0]), sizes([1, 1]), out),
        ("get_vara_int", 0, sizes([1, 0]), sizes([2, 1]), out),
        ("get_vara_int", 0, sizes([0, 3]), sizes([1, 0]), out),
        ("get_vars_int", 0, sizes([0, 0]), sizes([1, 1]), sizes([1, 0]), out),
        ("get_var_schar", 0, out),
        ("get_var_text", 0, out),
        ("get_var_int", 1, out),
        ("def_var_deflate", 0, 0, 1, 1),
        ("def_dim", "late", size_t(1), out),
        ("close",),
        ("close",),
    )
    yield "create", 0, nc.status("create", str(path), FORMATS[file_format] | 4, out)
    yield "open", 0, nc.status("open", f"{path}.missing", 0, out)
    yield "open", 1, nc.status("open", __file__, 0, out)
    ncid = nc("open", str(path), 0, int)
    yield from attempt(("redef",), ("put_att_text", 0, "a", size_t(1), "a"), ("close",))


@every_format
def test_misuse_gives_the_same_errors(ours, stock, tmp_path, file_format):
    found = list(misuse(ours, tmp_path / "ours", file_format))
    assert_same(found, list(misuse(stock, tmp_path / "stock", file_format)))


@every_format
def test_mapped_access_transposes(ours, stock, tmp_path, file_format):
    values = np.arange(12, dtype=NUMBERS[4][1]).reshape(4, 3)
    place = (0, sizes([0, 0]), sizes([3, 4]), None, sizes([1, 3]))
    ncid = ours("create", str(tmp_path / "file"), FORMATS[file_format], int)
    dimids = [ours("def_dim", ncid, name, size_t(length), int) for name, length in (("y", 3), ("x", 4))]
    ours("def_var", ncid, "v", 4, 2, ints(dimids), int)
    ours("enddef", ncid)
    ours("put_varm_int", ncid, *place, values.ctypes)
    back = np.zeros((4, 3))
    ours("get_varm_double", ncid, *place, back.ctypes)
    ours("close", ncid)
    assert (back == values).all()
    assert stock.describe(tmp_path / "file")["variables"][0]["values"] == values.T.tobytes()


@pytest.mark.parametrize("file_format", ["cdf1", "netcdf4"])
def test_renames_keep_dimensions_and_values(ours, stock, tmp_path, file_format):
    """A coordinate variable and its dimension part, and then meet again under another name."""
    path = tmp_path / "file"
    ncid = ours("create", str(path), FORMATS[file_format], int)
    ours("def_dim", ncid, "x", size_t(2), int)
    for varid, name in enumerate(("x", "v")):
        ours("def_var", ncid, name, 4, 1, ints([0]), int)
        ours("enddef", ncid)
        ours("put_var_int", ncid, varid, ints([varid, 7]))
        ours("redef", ncid)
    for function, name, dimension in (("rename_var", "y", b"x"), ("rename_dim", "z", b"z"), ("rename_dim", "y", b"y")):
        ours(function, ncid, 0, name)
        ours("enddef", ncid)
        ours("sync", ncid)
        found = stock.describe(shutil.copy(path, tmp_path / "snapshot"))
        assert found["dimensions"] == [(0, [dimension, 2])]
        assert {v["name"]: (v["dimensions"], v["values"]) for v in found["variables"]} == {
            b"y": ([0], bytes(ints([0, 7]))),
            b"v": ([0], bytes(ints([1, 7]))),
        }
        ours("redef", ncid)
    ours("close", ncid)


def test_a_variable_shorter_than_an_inner_dimension_reads_with_fill(ours, tmp_path):
    ncid = ours("create", str(tmp_path / "file"), FORMATS["netcdf4"], int)
    dimids = [ours("def_dim", ncid, name, size_t(length), int) for name, length in (("x", 2), ("t", 0))]
    for varid, length in enumerate((2, 3)):
        ours("def_var", ncid, f"v{varid}", 4, 2, ints(dimids), int)
        ours("def_var_fill", ncid, varid, 0, ints([-1]))
        ours("put_vara_int", ncid, varid, sizes([0, 0]), sizes([2, length]), ints(range(6)))
    assert ours.fetch(ncid, 4, 6, "get_var", 0) == bytes(ints([0, 1, -1, 2, 3, -1]))
    ours("close", ncid)


def test_libnetcdf_can_overwrite_filled_strings(ours, stock, tmp_path):
    path, text = str(tmp_path / "file"), c.byref(c.c_char_p(b"text"))
    ncid = ours("create", path, FORMATS["netcdf4"], int)
    ours("def_var", ncid, "v", STRING, 1, ints([ours("def_dim", ncid, "x", size_t(3), int)]), int)
    ours("def_var_fill", ncid, 0, 0, c.byref(c.c_char_p(b"missing")))
    ours("put_var1", ncid, 0, sizes([0]), text)
    ours("close", ncid)
    ncid = stock("open", path, WRITE, int)
    stock("put_var1", ncid, 0, sizes([1]), text)
    stock("close", ncid)
    assert stock.describe(path)["variables"][0]["values"] == [b"text", b"text", b"missing"]

"""The calls that clients import and the random files leave out have the same results as in Unidata's library."""

import ctypes as c
import os

import numpy as np
import pytest
from libnetcdf import CHAR, FORMATS, GLOBAL, NUMBERS, STRING, WRITE, ints, size_t, sizes

OUT = object()
INT, DOUBLE = 4, 6
MEMORY = dict(NUMBERS.values()) | {"long": "l", "ubyte": "u1"}


class Transcript:
    """Makes calls, and notes the result of each, with what it put in each `OUT` if it succeeded."""

    def __init__(self, library, folder):
        self.library, self.lines = library, []
        self.path, self.other_path = (str(folder / name) for name in ("a.nc", "b.nc"))
        folder.mkdir()

    def __call__(self, function, *arguments):
        rooms = {place: c.create_string_buffer(512) for place, each in enumerate(arguments) if each is OUT}
        status = self.library.status(function, *(rooms.get(place, each) for place, each in enumerate(arguments)))
        self.lines.append((function, status, [room.raw.rstrip(b"\0") for room in rooms.values() if status in (0, -60)]))

    def version_2(self, function, *arguments):
        rooms = {place: c.create_string_buffer(512) for place, each in enumerate(arguments) if each is OUT}
        result = getattr(self.library.dll, function)(*(rooms.get(place, each) for place, each in enumerate(arguments)))
        self.lines.append((function, result % (1 << 16), [room.raw.rstrip(b"\0") for room in rooms.values()]))
        return result

    def create(self, file_format="netcdf4", path=None):
        """With the dimensions y and x, and the variable v."""
        ncid = self.library("create", path or self.path, FORMATS[file_format], int)
        dimids = [self.library("def_dim", ncid, name, size_t(length), int) for name, length in (("y", 4), ("x", 8))]
        self.library("def_var", ncid, "v", INT, 2, ints(dimids), int)
        return ncid

    def close(self, ncid, path=None):
        self("close", ncid)
        self.lines.append(self.library.describe(path or self.path))


def typed_forms(call, file_format):
    ncid = call.create(file_format)
    for suffix, dtype in MEMORY.items():
        call(f"put_att_{suffix}", ncid, 0, suffix, DOUBLE, size_t(3), np.arange(3, dtype=dtype).ctypes)
        call(f"get_att_{suffix}", ncid, 0, suffix, OUT)
    call("def_var", ncid, "letters", CHAR, 2, ints([0, 1]), OUT)
    call("enddef", ncid)
    block = (sizes([1, 2]), sizes([2, 3]))
    forms = {"": (), "1": block[:1], "a": block, "s": (*block, sizes([2, 2])), "m": (*block, None, sizes([1, 2]))}
    for first, (suffix, dtype) in enumerate((MEMORY | {"text": "u1"}).items()):
        varid = int(suffix == "text")
        for form, place in forms.items():
            call(f"put_var{form}_{suffix}", ncid, varid, *place, np.arange(first, first + 32, dtype=dtype).ctypes)
            call(f"get_var{form}_{suffix}", ncid, varid, *place, OUT)
            call("get_var", ncid, varid, OUT)
    call.close(ncid)


def attributes_and_copies(call, file_format):
    ncid, other = call.create(file_format), call.create(file_format, call.other_path)
    for name in "abc":
        call("put_att_int", ncid, 0, name, INT, size_t(2), ints([ord(name), 2]))
    call("copy_att", ncid, 0, "b", other, GLOBAL)
    call("del_att", ncid, 0, "a")
    call("rename_att", ncid, 0, "c", "d")
    for name in "abcd":
        for function in "inq_attid", "inq_attlen", "inq_atttype":
            call(function, ncid, 0, name, OUT)
    call("set_fill", ncid, 0x100, OUT)
    call("set_fill", ncid, 0, OUT)
    call("rename_var", ncid, 0, "w")
    call("_enddef", ncid, *map(size_t, (100, 4, 0, 4)))
    call("put_var_int", ncid, 0, ints(range(32)))
    call("copy_var", ncid, 0, other)
    call("inq", ncid, OUT, OUT, OUT, OUT)
    for function in "inq_ndims", "inq_nvars", "inq_natts", "inq_unlimdim", "inq_base_pe":
        call(function, ncid, OUT)
    call("inq_format_extended", ncid, OUT, None)
    call("inq_dimname", ncid, 1, OUT)
    call("inq_var", ncid, 0, OUT, OUT, OUT, OUT, OUT)
    call("inq_var_endian", ncid, 0, OUT)
    call("set_base_pe", ncid, 0)
    assert call.library("inq_path", ncid, None, bytes).decode() == call.path
    call.close(ncid)
    call.close(other, call.other_path)


def files(call, file_format):
    nc, mode, hint = call.library, FORMATS[file_format], c.byref(size_t(0))
    call("abort", call.create(file_format))
    call.lines.append(os.path.exists(call.path))
    for more, suffix in ((), ""), ((0,), "_mp"):
        call.close(nc(f"_create{suffix}", call.path, mode, size_t(0), *more, hint, int))
        call.close(nc(f"_open{suffix}", call.path, WRITE, *more, hint, int))
        call(f"delete{suffix}", call.path, *more)
        call.lines.append(os.path.exists(call.path))

    ncid = nc("create_mem", "name", mode, size_t(0), int)
    call("put_att_text", ncid, GLOBAL, "a", size_t(3), "abc")
    # libnetcdf reads beyond the end of a short classic image, and then fails.
    call("def_var", ncid, "v", INT, 1, ints([nc("def_dim", ncid, "x", size_t(5000), int)]), OUT)
    image = sizes([0, 0, 0])
    call("close_memio", ncid, image)
    ncid = nc("open_mem", "name", 0, size_t(image[0]), c.c_void_p(image[1]), int)
    call("get_att_text", ncid, GLOBAL, "a", OUT)
    call("close", ncid)
    ncid = nc("open_memio", "name", 0, image, int)
    call("get_att_text", ncid, GLOBAL, "a", OUT)
    call("close", ncid)


def version_2(call, file_format):
    old, options = call.version_2, c.c_int.in_dll(call.library.dll, "ncopts")
    options.value = 0
    ncid = old("nccreate", call.path.encode(), FORMATS[file_format])
    old("ncdimdef", ncid, b"x", c.c_long(3))
    call("def_var", ncid, "v", INT, 1, ints([0]), OUT)
    call("put_att_text", ncid, 0, "a", size_t(2), "ab")
    for function, *arguments in (
        ("ncsetfill", 0),
        ("ncdimrename", 0, b"y"),
        ("ncdimid", b"y"),
        ("ncdiminq", 0, OUT, OUT),
        ("ncvarrename", 0, b"w"),
        ("ncvarid", b"w"),
        ("ncvarinq", 0, OUT, OUT, OUT, OUT, OUT),
        ("ncattcopy", 0, b"a", ncid, GLOBAL),
        ("ncattrename", 0, b"a", b"b"),
        ("ncattname", 0, 0, OUT),
        ("ncattinq", 0, b"b", OUT, OUT),
        ("ncattdel", 0, b"b"),
        ("ncinquire", OUT, OUT, OUT, OUT),
        ("ncendef",),
        ("ncsync",),
        ("ncredef",),
        ("ncvarid", b"missing"),
        ("ncclose",),
    ):
        old(function, ncid, *arguments)
    call.lines.append(c.c_int.in_dll(call.library.dll, "ncerr").value)
    old("ncabort", old("ncopen", call.path.encode(), 0))
    for kind in range(1, STRING + 1):
        old("nctypelen", kind)
    call.lines.append(call.library.describe(call.path))


def groups_and_types(call, _):
    nc, ncid = call.library, call.create()
    inner = nc("def_grp", nc("def_grp", ncid, "a", int), "b", int)
    call("rename_grp", inner, "c")
    call("inq_grpname_full", inner, OUT, OUT)
    call("inq_grpname_len", inner, OUT)
    outer = nc("inq_grp_parent", inner, int)
    assert nc("inq_ncid", ncid, "a", int) == nc("inq_grp_ncid", ncid, "a", int) == outer
    assert nc("inq_grp_full_ncid", ncid, "/a/c", int) == inner
    call("inq_grp_parent", ncid, OUT)

    pair = nc("def_compound", ncid, size_t(32), "pair", int)
    call("insert_compound", ncid, pair, "one", size_t(0), DOUBLE)
    call("insert_array_compound", ncid, pair, "more", size_t(8), INT, 2, ints([2, 3]))
    call("inq_compound", ncid, pair, OUT, OUT, OUT)
    for part in "name", "size", "nfields":
        call(f"inq_compound_{part}", ncid, pair, OUT)
    for part in "name", "offset", "type", "ndims", "dim_sizes":
        for field in 0, 1, 2:
            call(f"inq_compound_field{part}", ncid, pair, field, OUT)
    call("inq_compound_fieldindex", ncid, pair, "more", OUT)
    colour = nc("def_enum", ncid, INT, "colour", int)
    call("insert_enum", ncid, colour, "red", ints([-5]))
    call("inq_enum", ncid, colour, OUT, OUT, OUT, OUT)
    for value in -5, 0, 1:
        call("inq_enum_ident", ncid, colour, c.c_longlong(value), OUT)
    call("inq_opaque", ncid, nc("def_opaque", ncid, size_t(5), "blob", int), OUT, OUT)
    numbers = nc("def_vlen", ncid, "numbers", INT, int)
    call("inq_vlen", ncid, numbers, OUT, OUT, OUT)
    for name in "colour", "float", "missing":
        call("inq_typeid", inner, name, OUT)

    element, values = sizes([0, 0]), ints([1, 2, 3])
    call("put_vlen_element", ncid, numbers, element, size_t(3), values)
    call("put_att", ncid, GLOBAL, "list", numbers, size_t(1), element)
    for free in ("free_vlen",), ("free_vlens", size_t(1)):
        call("get_att", ncid, GLOBAL, "list", element)
        call("get_vlen_element", ncid, numbers, element, OUT, OUT)
        call(*free, element)
    call.close(ncid)


def filters_and_caches(call, _):
    nc, ncid = call.library, call.create()
    call("def_var_chunking_ints", ncid, 0, 0, ints([2, 8]))
    call("inq_var_chunking_ints", ncid, 0, OUT, OUT)
    call("def_var_filter", ncid, 0, 1, size_t(1), ints([3]))
    call("def_var_fletcher32", ncid, 0, 1)
    call("def_var_szip", ncid, nc("def_var", ncid, "packed", INT, 2, ints([0, 1]), int), 32, 8)
    call("def_var_quantize", ncid, nc("def_var", ncid, "rounded", DOUBLE, 2, ints([0, 1]), int), 3, 9)
    for varid in range(3):
        call("inq_var_filter", ncid, varid, OUT, OUT, OUT)
        call("inq_var_filter_ids", ncid, varid, OUT, OUT)
        call("inq_var_filter_info", ncid, varid, 1, OUT, OUT)
        call("inq_var_fletcher32", ncid, varid, OUT)
        call("inq_var_szip", ncid, varid, OUT, OUT)
        call("inq_var_quantize", ncid, varid, OUT, OUT)
    for filter_id in 1, 40000:
        call("inq_filter_avail", ncid, filter_id)
    call("set_var_chunk_cache_ints", ncid, 0, 3, 11, 50)
    call("get_var_chunk_cache_ints", ncid, 0, OUT, OUT, OUT)
    call("get_var_chunk_cache", ncid, 0, OUT, OUT, OUT)
    for settings in (5000, 7, 101), (5000, 7, 25), (64 << 20, 1000, 75):
        call("set_chunk_cache_ints", *settings)
        if settings[2] <= 100:
            call("get_chunk_cache_ints", OUT, OUT, OUT)
            call("get_chunk_cache", OUT, OUT, OUT)
    call.close(ncid)


SCRIPTS = [
    *((each, name) for each in (typed_forms, attributes_and_copies, files, version_2) for name in ("cdf2", "netcdf4")),
    (groups_and_types, "netcdf4"),
    (filters_and_caches, "netcdf4"),
]


@pytest.mark.parametrize(("script", "file_format"), SCRIPTS)
def test_same_results(ours, stock, tmp_path, script, file_format):
    found, expected = Transcript(ours, tmp_path / "ours"), Transcript(stock, tmp_path / "stock")
    script(expected, file_format)
    script(found, file_format)
    assert [pair for pair in zip(found.lines, expected.lines, strict=True) if pair[0] != pair[1]] == []


def test_libhdf5_leaves_the_names_to_whichever_libnetcdf_a_program_has(ours):
    assert not hasattr(c.CDLL(str(ours.path.with_name("libhdf5.so"))), "nc_open")


def test_plugin_folders_can_be_replaced_and_read_back(ours):
    before, found = sizes([0, 0]), sizes([0, 0])
    ours("plugin_path_get", before)
    names = (c.c_char_p * 2)(b"/one", b"/t w o")
    ours("plugin_path_set", sizes([2, c.addressof(names)]))
    ours("plugin_path_get", found)
    assert list((c.c_char_p * found[0]).from_address(found[1])) == list(names)
    ours("plugin_path_set", before)
    assert ours("plugin_path_ndirs", size_t) == before[0]
    assert (ours.dll.ncaux_plugin_path_clear(found), list(found)) == (0, [0, 0])

"""Drives any libnetcdf through ctypes, so that one piece of code can be run on ours and on Unidata's."""

import ctypes as c
import struct
from pathlib import Path

import numpy as np

GLOBAL, WRITE = -1, 1
CHAR, STRING, VLEN, OPAQUE, ENUM, COMPOUND = 2, 12, 13, 14, 15, 16
NUMBERS = {
    1: ("schar", "i1"),
    3: ("short", "i2"),
    4: ("int", "i4"),
    5: ("float", "f4"),
    6: ("double", "f8"),
    7: ("uchar", "u1"),
    8: ("ushort", "u2"),
    9: ("uint", "u4"),
    10: ("longlong", "i8"),
    11: ("ulonglong", "u8"),
}
FORMATS = {"cdf1": 0, "cdf2": 0x200, "cdf5": 0x20, "netcdf4": 0x1000, "netcdf4_classic": 0x1100}
size_t = c.c_size_t


class Failure(Exception):
    pass


def sizes(values):
    return (size_t * len(values))(*values)


def ints(values):
    return (c.c_int * len(values))(*values)


class Library:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.dll = c.CDLL(str(path))

    def status(self, function, *arguments):
        return getattr(self.dll, "nc_" + function)(*(a.encode() if isinstance(a, str) else a for a in arguments))

    def __call__(self, function, *arguments):
        """The types int, size_t and bytes stand for results, which are returned."""
        rooms = {int: c.c_int, size_t: size_t, bytes: lambda: c.create_string_buffer(1024)}
        outs = {i: rooms[a]() for i, a in enumerate(arguments) if isinstance(a, type)}
        status = self.status(function, *(c.byref(outs[i]) if i in outs else a for i, a in enumerate(arguments)))
        if status != 0:
            raise Failure(function, status)
        values = [out.value for out in outs.values()]
        return values[0] if len(values) == 1 else values

    def listed(self, function, ncid, *more):
        room = ints([0] * self(function, ncid, int, None, *more))
        self(function, ncid, int, room, *more)
        return list(room)

    def size_of(self, ncid, kind):
        return self("inq_type", ncid, kind, None, size_t)

    def user_type(self, ncid, kind):
        name, size, base, parts, kind_class = self("inq_user_type", ncid, kind, bytes, size_t, int, size_t, int)
        details = []
        for part in range(parts):
            if kind_class == ENUM:
                details.append(self("inq_enum_member", ncid, kind, part, bytes, size_t))
            else:
                lengths = ints([0] * 32)
                *field, rank = self("inq_compound_field", ncid, kind, part, bytes, size_t, int, int, lengths)
                details.append((*field, lengths[:rank]))
        return name, size, base, kind_class, details

    def decode(self, ncid, kind, address, count):
        """Elements in C's layout, without their padding or pointers."""
        size = self.size_of(ncid, kind)
        places = range(address, address + count * size, size) if count else []
        if kind == STRING:
            return [c.c_char_p.from_address(place).value or b"" for place in places]
        if kind > STRING:
            _, _, base, kind_class, fields = self.user_type(ncid, kind)
            if kind_class == VLEN:
                sequences = (struct.unpack("NP", c.string_at(place, size)) for place in places)
                return [self.decode(ncid, base, data, length) for length, data in sequences]
            if kind_class == COMPOUND:
                return [
                    [self.decode(ncid, part, place + offset, int(np.prod(shape))) for _, offset, part, shape in fields]
                    for place in places
                ]
        return c.string_at(address, count * size) if count else b""

    def fetch(self, ncid, kind, count, function, *arguments):
        room = c.create_string_buffer(max(count * self.size_of(ncid, kind), 1))
        self(function, ncid, *arguments, room)
        values = self.decode(ncid, kind, c.addressof(room), count)
        self("reclaim_data", ncid, kind, room, size_t(count))
        return values

    def attributes(self, ncid, varid):
        result = []
        for index in range(self("inq_varnatts", ncid, varid, int)):
            name = self("inq_attname", ncid, varid, index, bytes)
            kind, length = self("inq_att", ncid, varid, name, int, size_t)
            result.append((name, kind, self.fetch(ncid, kind, length, "get_att", varid, name)))
        return result

    def shape(self, ncid, varid):
        dimids = ints([0] * self("inq_varndims", ncid, varid, int))
        self("inq_vardimid", ncid, varid, dimids)
        return list(dimids), [self("inq_dimlen", ncid, dimid, size_t) for dimid in dimids]

    def values(self, ncid, varid, kind, shape, unlimited_axes):
        if any(unlimited_axes[1:]):
            # libnetcdf misplaces the elements of a block if the variable is shorter than an inner dimension.
            return [self.fetch(ncid, kind, 1, "get_var1", varid, sizes(index)) for index in np.ndindex(*shape)]
        return self.fetch(ncid, kind, int(np.prod(shape)), "get_var", varid)

    def variable(self, ncid, varid, unlimited):
        kind = self("inq_vartype", ncid, varid, int)
        dimids, shape = self.shape(ncid, varid)
        chunks = sizes([0] * len(shape))
        return {
            "name": self("inq_varname", ncid, varid, bytes),
            "type": kind,
            "dimensions": dimids,
            "attributes": self.attributes(ncid, varid),
            "storage": (self("inq_var_chunking", ncid, varid, int, chunks), list(chunks)),
            "deflate": self("inq_var_deflate", ncid, varid, int, int, int),
            "no_fill": self("inq_var_fill", ncid, varid, int, None),
            "values": self.values(ncid, varid, kind, shape, [dimid in unlimited for dimid in dimids]),
        }

    def group(self, ncid, outer_unlimited=()):
        unlimited = [*outer_unlimited, *self.listed("inq_unlimdims", ncid)]
        return {
            "name": self("inq_grpname", ncid, bytes),
            "dimensions": [(i, self("inq_dim", ncid, i, bytes, size_t)) for i in self.listed("inq_dimids", ncid, 0)],
            "unlimited": sorted(unlimited),
            "types": [(kind, self.user_type(ncid, kind)) for kind in self.listed("inq_typeids", ncid)],
            "attributes": self.attributes(ncid, GLOBAL),
            "variables": [self.variable(ncid, varid, unlimited) for varid in self.listed("inq_varids", ncid)],
            "groups": [self.group(child, unlimited) for child in self.listed("inq_grps", ncid)],
        }

    def describe(self, path):
        """All that a file holds."""
        ncid = self("open", str(path), 0, int)
        try:
            return {"format": self("inq_format", ncid, int), **self.group(ncid)}
        finally:
            self("close", ncid)

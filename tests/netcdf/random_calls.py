"""Seeded sequences of calls that build and edit a netCDF file, the same on whichever library."""

import ctypes as c
import random
import struct

import numpy as np
from libnetcdf import CHAR, COMPOUND, ENUM, FORMATS, GLOBAL, NUMBERS, STRING, VLEN, WRITE, ints, size_t, sizes


class Author:
    def __init__(self, library, file_format, seed):
        self.nc = library
        self.random = random.Random(seed)
        self.prefix = f"s{seed}"
        self.format = file_format
        self.is_enhanced = file_format == "netcdf4"
        self.types = list(range(1, {"netcdf4": 13, "cdf5": 12}.get(file_format, 7)))
        self.names = 0
        self.alive = []

    def create(self, path):
        root = self.nc("create", str(path), FORMATS[self.format], int)
        self.nc("def_dim", root, "time", size_t(0), int)
        if self.is_enhanced:
            self.nc("def_dim", root, "step", size_t(0), int)
            self.define_types(root)
        self.define(root)
        self.finish(root)

    def edit(self, path):
        root = self.nc("open", str(path), WRITE, int)
        self.types += self.nc.listed("inq_typeids", root)
        self.write(root)
        self.nc("redef", root)
        self.define(root)
        self.finish(root)

    def finish(self, root):
        self.nc("enddef", root)
        self.write(root)
        self.nc("close", root)

    def name(self):
        self.names += 1
        return f"{self.random.choice(['a', 'é', '_x y'])}{self.prefix}_{self.names}"

    def define_types(self, ncid):
        enumeration = self.nc("def_enum", ncid, self.random.choice([1, 3, 7, 9, 10]), self.name(), int)
        for value in range(3):
            self.nc("insert_enum", ncid, enumeration, self.name(), c.byref(c.c_longlong(value)))
        self.types += [enumeration, self.nc("def_opaque", ncid, size_t(8), self.name(), int)]
        for fields in (2, 3):
            parts = [(self.random.choice(self.types), self.random.choice([[], [], [2]])) for _ in range(fields)]
            # Readers lay a compound out as a C compiler would, which this is when it ends in a multiple of 8.
            offsets, end = [], 0
            for kind, shape in [*parts, (6, [])]:
                size = self.nc.size_of(ncid, kind)
                alignment = 1 if kind == enumeration + 1 else min(size, 8)
                offsets.append(-(-end // alignment) * alignment)
                end = offsets[-1] + size * int(np.prod(shape))
            compound = self.nc("def_compound", ncid, size_t(end), self.name(), int)
            for (kind, shape), offset in zip([*parts, (6, [])], offsets, strict=True):
                place = (ncid, compound, self.name(), size_t(offset), kind)
                self.nc("insert_array_compound", *place, len(shape), ints(shape))
            base = self.random.choice([3, 6]) if fields == 2 else compound
            self.types += [compound, self.nc("def_vlen", ncid, self.name(), base, int)]

    def keep(self, data):
        self.alive.append(c.create_string_buffer(data))
        return self.alive[-1]

    def elements(self, ncid, kind, count):
        if kind in NUMBERS:
            values = [self.random.uniform(0, 120) for _ in range(count)]
            return np.array(values).astype(NUMBERS[kind][1]).tobytes()
        if kind == CHAR:
            return bytes(self.random.choices(b"abc xyz", k=count))
        return b"".join(self.element(ncid, kind) for _ in range(count))

    def element(self, ncid, kind):
        length = self.random.randrange(4)
        if kind == STRING:
            return struct.pack("P", c.addressof(self.keep(self.elements(ncid, CHAR, length))))
        _, size, base, kind_class, fields = self.nc.user_type(ncid, kind)
        if kind_class == VLEN:
            return struct.pack("NP", length, c.addressof(self.keep(self.elements(ncid, base, length))))
        if kind_class == ENUM:
            return self.random.randrange(3).to_bytes(size, "little")
        if kind_class != COMPOUND:
            return self.random.randbytes(size)
        data = b""
        for _, offset, part, shape in fields:
            data = data.ljust(offset, b"\0") + self.elements(ncid, part, int(np.prod(shape)))
        return data

    def add_attributes(self, ncid, varid):
        for _ in range(self.random.choice([0, 1, 2, 10])):
            kind = self.random.choice(self.types)
            length = self.random.randrange(0 if kind == CHAR else 1, 4)
            data = self.keep(self.elements(ncid, kind, length))
            self.nc("put_att", ncid, varid, self.name(), kind, size_t(length), data)

    def define(self, ncid, depth=0):
        for _ in range(2):
            name = self.name()
            dimid = self.nc("def_dim", ncid, name, size_t(self.random.randint(1, 5)), int)
            if self.random.random() < 0.5:
                self.nc("def_var", ncid, name, 5, 1, ints([dimid]), int)
        self.add_attributes(ncid, GLOBAL)
        for _ in range(5):
            self.define_variable(ncid)
        if self.is_enhanced and depth < 2 and self.random.random() < 0.6:
            self.define(self.nc("def_grp", ncid, self.name(), int), depth + 1)

    def define_variable(self, ncid):
        known = self.nc.listed("inq_dimids", ncid, 1)
        dimids = self.random.sample(known, self.random.randint(0, 3))
        if not self.is_enhanced:
            dimids.sort()
        kind = self.random.choice(self.types)
        varid = self.nc("def_var", ncid, self.name(), kind, len(dimids), ints(dimids), int)
        is_enum = kind > STRING and self.nc.user_type(ncid, kind)[3] == ENUM
        if is_enum or (kind <= STRING and self.random.random() < 0.3):
            self.nc("def_var_fill", ncid, varid, 0, self.keep(self.elements(ncid, kind, 1)))
        self.add_attributes(ncid, varid)
        if "netcdf4" in self.format and dimids and set(dimids) <= {0, 1} and any(self.nc.shape(ncid, varid)[1]):
            # libnetcdf's default would be chunks as short as the dimensions are now.
            self.nc("def_var_chunking", ncid, varid, 0, sizes([1] * len(dimids)))
        if "netcdf4" not in self.format or not dimids or kind not in NUMBERS:
            return
        choices = [
            ("def_var_deflate", self.random.randrange(2), 1, self.random.randint(1, 9)),
            ("def_var_chunking", 0, sizes([1] * len(dimids))),
            ("def_var_fletcher32", 1),
            ("def_var_endian", 2),
        ]
        if kind in (5, 6):
            choices.append(("def_var_quantize", self.random.randint(1, 3), self.random.randint(1, 6)))
        for function, *arguments in self.random.sample(choices, 2):
            self.nc(function, ncid, varid, *arguments)

    def write(self, ncid):
        for varid in self.nc.listed("inq_varids", ncid):
            kind = self.nc("inq_vartype", ncid, varid, int)
            dimids, shape = self.nc.shape(ncid, varid)
            unlimited = (0, 1) if self.is_enhanced else (0,)
            shape = [n + 2 if i in unlimited else n for i, n in zip(dimids, shape, strict=True)]
            start = [self.random.choice([0, self.random.randrange(min(n, 3))]) for n in shape]
            stride = [self.random.choice([1, 1, 2]) for _ in shape]
            count = [len(range(a, min(n, 6), s)) for a, n, s in zip(start, shape, stride, strict=True)]
            converts = kind in NUMBERS and self.random.random() < 0.5
            held = self.random.choice(list(NUMBERS)) if converts else kind
            data = self.keep(self.elements(ncid, held, int(np.prod(count))))
            function = f"put_vars_{NUMBERS[held][0]}" if converts else "put_vars"
            if self.random.random() < 0.8:
                self.nc(function, ncid, varid, sizes(start), sizes(count), sizes(stride), data)
        for child in self.nc.listed("inq_grps", ncid):
            self.write(child)

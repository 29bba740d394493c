"""Random types, values, storage and files for h5py to write. Everything is drawn from a `random.Random`."""

import math
import os

import h5py
import hdf5plugin
import numpy as np
from h5py import h5d, h5f, h5p

WORD_PARTS = ["a", "Z", "0", " ", "=", '"', "\\", "\n", "é", "名", "🙂", "longer piece "]


def random_number_type(rng):
    kind = rng.choice(["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"])
    return np.dtype(rng.choice("<>") + kind)


def random_type(rng, depth=0, in_sequence=False):
    kinds = ["number"] * 4 + ["bool", "long double", "enum", "fixed string", "opaque"]
    # h5py cannot write variable-length data that holds more of it.
    kinds += [] if in_sequence else ["string", "sequence"]
    kinds += ["compound", "compound", "array"] if depth < 3 else []
    match rng.choice(kinds):
        case "number":
            dtype = random_number_type(rng)
            # h5py ignores the byte order of a sequence's elements when it reads them.
            return dtype.newbyteorder("=") if in_sequence else dtype
        case "bool":
            return np.dtype(bool)
        case "long double":
            return np.dtype(np.longdouble)
        case "enum":
            members = {f"name{value}": value for value in rng.sample(range(100), rng.randint(1, 5))}
            return h5py.enum_dtype(members, rng.choice(["u1", "<i2"] + ([] if in_sequence else [">i4", ">u8"])))
        case "fixed string":
            return h5py.string_dtype(rng.choice(["ascii", "utf-8"]), rng.randint(1, 20))
        case "opaque":
            return np.dtype(f"V{rng.randint(1, 9)}")
        case "string":
            return h5py.string_dtype()
        case "sequence":
            return h5py.vlen_dtype(random_type(rng, depth + 1, in_sequence=True).base)
        case "array":
            return np.dtype((random_type(rng, depth + 1, in_sequence).base, random_shape(rng, rng.randint(1, 2), 6)))
        case _:
            return random_compound(rng, depth, in_sequence)


def random_compound(rng, depth, in_sequence):
    formats = [random_type(rng, depth + 1, in_sequence) for _ in range(rng.randint(1, 4))]
    names = [f"m{index}{rng.choice(['', ' é'])}" for index in rng.sample(range(10), len(formats))]
    gaps = rng.choice([[0], [0, 1, 5]])
    offsets, size = [], 0
    for member in formats:
        offsets.append(size + rng.choice(gaps))
        size = offsets[-1] + member.itemsize
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size + rng.choice(gaps)})


def random_shape(rng, rank, elements):
    """Has about that many elements at most, and at least one."""
    return tuple(rng.randint(1, math.ceil(elements ** (1 / rank))) for _ in range(rank))


def random_values(rng, dtype, shape):
    values = np.zeros(shape, dtype)
    _fill(rng, values, dtype.base)
    return values


def _fill(rng, values, dtype):
    generator = np.random.default_rng(rng.getrandbits(64))
    if dtype.names is not None:
        for name in dtype.names:
            _fill(rng, values[name], dtype[name].base)
    elif members := h5py.check_enum_dtype(dtype):
        values[...] = generator.choice(list(members.values()), values.shape)
    elif h5py.check_string_dtype(dtype):
        for index in np.ndindex(values.shape):
            values[index] = "".join(rng.choices(WORD_PARTS, k=rng.randint(0, 4))).encode()
    elif dtype.kind == "O":
        for index in np.ndindex(values.shape):
            values[index] = random_values(rng, h5py.check_vlen_dtype(dtype), (rng.randint(1, 4),))
    elif dtype.char == "g":
        values[...] = generator.normal(size=values.shape).astype(dtype) / 3
    elif dtype.kind != "V" and (dtype.kind == "b" or rng.random() < 0.5):
        # Small values give the compressors something to do.
        values[...] = generator.integers(0, 4, values.shape)
    else:
        values[...] = np.frombuffer(generator.bytes(values.nbytes), dtype).reshape(values.shape)


def random_filters(rng, dtype, chunks):
    """Arguments of `create_dataset`."""
    compressors = [{}, {"compression": "gzip", "compression_opts": rng.randint(0, 9)}, {"compression": "lzf"}]
    options = {"shuffle": rng.random() < 0.3}
    if not dtype.hasobject:
        options["fletcher32"] = rng.random() < 0.3
        compressors += [hdf5plugin.Zstd(), hdf5plugin.LZ4(), hdf5plugin.BZip2()]
        compressors += [hdf5plugin.Blosc(rng.choice(["blosclz", "lz4", "zlib", "zstd"]), shuffle=rng.randint(0, 2))]
    if dtype.kind in "iuf" and dtype.itemsize <= 8 and not h5py.check_enum_dtype(dtype):
        compressors += [hdf5plugin.Bitshuffle(cname=rng.choice(["none", "lz4", "zstd"]))]
        if math.prod(chunks) >= 8 and "szip" in h5py.filters.encode:
            compressors += [{"compression": "szip", "compression_opts": (rng.choice(["ec", "nn"]), 8)}]
        if dtype.kind != "f" and rng.random() < 0.2:
            return {"scaleoffset": 0, **rng.choice(compressors[:2])}
    return {**options, **rng.choice(compressors)}


def random_storage(rng, dtype, shape, can_be_unlimited):
    """Arguments of `create_dataset`. Between them, they lead to every layout and chunk index."""
    dcpl = h5p.create(h5p.DATASET_CREATE)
    options = {"dcpl": dcpl, "track_order": rng.random() < 0.3}
    if dtype.kind in "iuf" and not h5py.check_enum_dtype(dtype) and rng.random() < 0.5:
        options["fillvalue"] = 7
    if not shape or 0 in shape or rng.random() < 0.25:
        if math.prod(shape) * dtype.itemsize < 20_000 and rng.random() < 0.5:
            dcpl.set_layout(h5d.COMPACT)
        return options

    options["chunks"] = shape if rng.random() < 0.15 else tuple(rng.randint(1, max(n // 2, 1)) for n in shape)
    if rng.random() < 0.5:
        options["maxshape"] = tuple(rng.choice([n, n + 5] + [None] * can_be_unlimited) for n in shape)
    if rng.random() < 0.25:
        dcpl.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    return options | (random_filters(rng, dtype, options["chunks"]) if rng.random() < 0.6 else {})


def create_random_file(rng, path):
    """Returns the file, and its sizes of offsets and lengths."""
    fcpl = h5p.create(h5p.FILE_CREATE)
    sizes = rng.choice([(8, 8)] * 5 + [(offsets, lengths) for offsets in (2, 4, 8) for lengths in (2, 4, 8)])
    fcpl.set_sizes(*sizes)
    if rng.random() < 0.3:
        fcpl.set_userblock(rng.choice([512, 1024, 4096]))
    if rng.random() < 0.25:
        fcpl.set_file_space_strategy(h5f.FSPACE_STRATEGY_PAGE, rng.random() < 0.5, 1)
        fcpl.set_file_space_page_size(512)
    if rng.random() < 0.3:
        fcpl.set_link_creation_order(h5p.CRT_ORDER_TRACKED | h5p.CRT_ORDER_INDEXED)

    fapl = h5p.create(h5p.FILE_ACCESS)
    versions = [
        h5f.LIBVER_EARLIEST,
        h5f.LIBVER_V18,
        h5f.LIBVER_V110,
        h5f.LIBVER_V112,
        h5f.LIBVER_V114,
        h5f.LIBVER_LATEST,
    ]
    low = rng.choice(versions)
    fapl.set_libver_bounds(low, rng.choice([high for high in versions[2:] if high >= low]))
    return h5py.File(h5f.create(os.fsencode(path), h5f.ACC_TRUNC, fcpl=fcpl, fapl=fapl)), sizes

"""Prints vectors.inc: chunks as libhdf5 and the filters' own plugins store them. Needs h5py and hdf5plugin."""

import textwrap

import h5py
import hdf5plugin
import numpy as np


def hex_literal(data):
    return "\n".join(f' "{line}"' for line in textwrap.wrap(data.hex(), 112))


def emit(file, name, data, **options):
    dataset = file.create_dataset(name, data=data, chunks=data.shape, **options)
    plist = dataset.id.get_create_plist()
    filters = [plist.get_filter(i) for i in range(plist.get_nfilters())]
    listed = ", ".join(f"{{{number}, {{{', '.join(map(str, values))}}}}}" for number, _, values, _ in filters)
    mask, stored = dataset.id.read_direct_chunk((0,) * data.ndim)
    assert mask == 0
    decoded = np.empty(data.shape, f"V{dataset.id.get_type().get_size()}")
    dataset.id.close()
    dataset = file[name]
    dataset.id.read(h5py.h5s.ALL, h5py.h5s.ALL, decoded, dataset.id.get_type())
    print(f'{{"{name}",\n {{{listed}}},\n{hex_literal(stored)},\n{hex_literal(decoded.tobytes())}}},')


def narrow(base, precision, offset):
    result = base.copy()
    result.set_precision(precision)
    result.set_offset(offset)
    return result


def committed(file, name, datatype):
    datatype.commit(file.id, name.encode())
    return file[name]


def nbit():
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    plist.set_filter(h5py.h5z.FILTER_NBIT, h5py.h5z.FLAG_OPTIONAL)
    return plist


def main():
    steps = (np.arange(45) // 4 * 3).astype("<i2")
    record = h5py.h5t.create(h5py.h5t.COMPOUND, 9)
    record.insert(b"count", 0, narrow(h5py.h5t.STD_U16BE, 9, 3))
    record.insert(b"tag", 3, h5py.h5t.py_create(np.dtype("S2")))
    record.insert(b"pair", 5, h5py.h5t.array_create(narrow(h5py.h5t.STD_U16LE, 11, 0), (2,)))
    records = np.array(
        [(300 + i, b"ab", (i, 2000 - i)) for i in range(5)], [("count", "u2"), ("tag", "S2"), ("pair", "u2", 2)]
    )
    print("// Printed by make_vectors.py.")
    with h5py.File("vectors", "w", driver="core", backing_store=False) as file:
        emit(file, "deflate", steps, shuffle=True, compression="gzip", fletcher32=True)
        emit(file, "fletcher32", steps[:7].view("u1")[:13], fletcher32=True)
        emit(file, "szip", steps.reshape(5, 9), compression="szip")
        emit(file, "szip_planes", steps.astype(">i4"), compression="szip", compression_opts=("ec", 16))
        emit(file, "nbit", steps, dtype=committed(file, "a", narrow(h5py.h5t.STD_I16LE, 7, 2)), dcpl=nbit())
        emit(file, "nbit_compound", records, dtype=committed(file, "b", record), dcpl=nbit())
        emit(file, "scale_offset", (steps - 9).astype(">i2"), scaleoffset=0)
        emit(file, "scale_offset_fill", steps.astype("<u4") + 1000, scaleoffset=0, fillvalue=1003)
        emit(file, "scale_offset_decimal", (steps[::3] / 7 - 1).astype("<f4"), scaleoffset=2)
        emit(file, "lzf", steps, compression="lzf")
        emit(file, "lz4", steps, **hdf5plugin.LZ4(nbytes=40))
        emit(file, "zstd", steps, **hdf5plugin.Zstd())
        emit(file, "bzip2", steps, **hdf5plugin.BZip2())
        emit(file, "blosc", steps.astype("<i4"), **hdf5plugin.Blosc())
        emit(file, "bitshuffle", steps, **hdf5plugin.Bitshuffle(nelems=16, cname="none"))
        emit(file, "bitshuffle_lz4", steps, **hdf5plugin.Bitshuffle())
        emit(file, "bitshuffle_zstd", steps, **hdf5plugin.Bitshuffle(nelems=32, cname="zstd"))


if __name__ == "__main__":
    main()

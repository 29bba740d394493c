"""Has libhdf5 write the small files beside this script, which between them hold the structures that Pentad reads."""

from pathlib import Path

import h5py
import numpy as np

HERE = Path(__file__).parent


def add_layouts(file):
    ramp = np.arange(48, dtype="<i2").reshape(6, 8)
    file["contiguous"] = ramp
    file.create_dataset("fixed", data=ramp, chunks=(4, 3), compression="gzip", shuffle=True, fletcher32=True)
    file.create_dataset("single", data=ramp, chunks=(6, 8), compression="lzf")
    file.create_dataset("extensible", data=np.arange(300, dtype="u1"), chunks=(1,), maxshape=(None,))
    file.create_dataset("tree", data=ramp, chunks=(2, 4), maxshape=(None, None), scaleoffset=0, fillvalue=7)

    compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    compact.set_layout(h5py.h5d.COMPACT)
    file.create_dataset("compact", data=ramp, dcpl=compact)
    early = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    early.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    file.create_dataset("implicit", data=ramp, chunks=(3, 4), dcpl=early)

    file.create_dataset("external", shape=(4,), dtype="u1", external=[("absent.raw", 0, 4)])
    layout = h5py.VirtualLayout((6, 8), "<i2")
    layout[::2] = h5py.VirtualSource(".", "contiguous", (6, 8))[:3]
    file.create_virtual_dataset("virtual", layout)


def add_types(file):
    colour = h5py.enum_dtype({"red": 0, "green": 1}, "u1")
    file["record"] = np.dtype([("x", ">f4", (2,)), ("colour", colour), ("tag", "S3"), ("name", h5py.string_dtype())])
    records = file.create_dataset("records", (2,), dtype=file["record"])
    records[0] = ((1, 2), 1, b"abc", "first")
    file.create_dataset("words", data=["one", "two", "three"], chunks=(2,), compression="gzip", maxshape=(None,))
    file.create_dataset("filled", (3,), dtype=h5py.string_dtype(), fillvalue="nothing")
    file.create_dataset("ragged", (2,), dtype=h5py.vlen_dtype("i4"))[1] = [1, 2, 3]
    file.attrs["object"] = records.ref
    file.attrs["region"] = file["contiguous"].regionref[1:3, ::2]
    file.attrs["null"] = h5py.Empty("f8")


def add_names(file, has_dense_storage):
    group = file.create_group("many", track_order=has_dense_storage)
    for number in range(60 if has_dense_storage else 20):
        group[f"link {number}"] = file["contiguous"]
    for number in range(10):
        group.attrs[f"attribute {number}"] = number
    if has_dense_storage:
        group.attrs["huge"] = np.zeros(4200, "u1")
    group["cycle"] = file
    file["soft"] = h5py.SoftLink("/nowhere")
    if has_dense_storage:
        file["outside"] = h5py.ExternalLink("absent.h5", "/")


def main():
    for version in ("earliest", "latest"):
        with h5py.File(HERE / f"{version}.h5", "w", libver=version) as file:
            add_layouts(file)
            add_types(file)
            add_names(file, version == "latest")
    with h5py.File(HERE / "recorded_space.h5", "w", fs_strategy="fsm", fs_persist=True, userblock_size=512) as file:
        file["gone"] = np.ones(2000, "u1")
        file["kept"] = np.ones(10, "u1")
        del file["gone"]


if __name__ == "__main__":
    main()

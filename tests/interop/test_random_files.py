"""h5py writes random files, and Pentad reads random selections from them."""

import math
import os
import random

import h5py
import numpy as np
import pytest
from listings import assert_same_listing
from random_data import create_random_file, random_shape, random_storage, random_type, random_values
from selections import random_memory, random_selection
from values import assert_same, parse, sequence_elements_in

SEEDS = range(int(os.environ.get("PENTAD_SEEDS", "200")))


def write_dataset(rng, group, name, sizes):
    """Two-byte offsets or lengths leave 64 KiB for the whole file."""
    is_tiny = 2 in sizes
    dtype = random_type(rng)
    budget = (1500 if is_tiny else 100_000) // (dtype.itemsize * (10 if dtype.hasobject else 1))
    shape = random_shape(rng, rng.choice([0, 1, 1, 2, 2, 2, 3, 4]), max(1, min(budget, 40 if is_tiny else 3000)))
    if shape and rng.random() < 0.03:
        shape = (0, *shape[1:])
    # libhdf5 cannot read back an unlimited extent that it wrote in fewer than 8 bytes.
    dataset = group.create_dataset(name, shape, dtype, **random_storage(rng, dtype, shape, sizes[1] == 8))

    # Leaving part unwritten gives fill values and missing chunks. h5py fails on an empty sequence of compounds.
    skip_chance = 0 if any(element.names for element in sequence_elements_in(dtype)) else 0.2
    written = tuple(slice(rng.randrange(n), n) if n and rng.random() < skip_chance else slice(0, n) for n in shape)
    values = random_values(rng, dtype, tuple(part.stop - part.start for part in written))
    if values.size:
        space = dataset.id.get_space()
        if shape:
            space.select_hyperslab(tuple(part.start for part in written), values.shape[: len(shape)])
        dataset.id.write(h5py.h5s.create_simple(values.shape[: len(shape)]), space, values, h5py.h5t.py_create(dtype))
    for index in range(rng.choice([0, 1, 1 if is_tiny else 12])):
        dataset.attrs[f"attribute {rng.random():.3} {index}"] = random_values(rng, random_type(rng, depth=2), (2,))


def check_selections(rng, reader, dataset, whole):
    flat = whole.reshape(-1, *dataset.dtype.shape)
    for _ in range(6):
        selection, taken = random_selection(rng, dataset.shape)
        packed = reader.read(dataset.name, selection=selection)
        assert_same(packed, flat[taken], dataset.dtype)
        if len(taken) == 0:
            continue

        shape, part, places = random_memory(rng, len(taken))
        memory = parse(reader.read(dataset.name, selection=selection, memory={"shape": shape, "selection": part}))
        assert len(memory) == math.prod(shape)
        assert [memory[place] for place in places] == parse(packed)
        # The memory starts as zeros, so whatever was not selected is all alike.
        assert len({repr(memory[place]) for place in np.setdiff1d(range(len(memory)), places)}) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_reads_what_h5py_reads(seed, path, pentad, open_reader):
    rng = random.Random(seed)
    file, sizes = create_random_file(rng, path)
    with file:
        group = file.create_group("group", track_order=rng.random() < 0.5)
        # With 2-byte lengths, libhdf5 cannot read back the heap that holds more than 8 links.
        for index in range(rng.choice([0, 3, 7 if sizes[1] == 2 else 40])):
            group[f"link {rng.random():.3} {index}"] = h5py.SoftLink("/nowhere")
        names = [f"{rng.choice(['', 'group/'])}data{index}" for index in range(1 if 2 in sizes else 3)]
        for name in names:
            write_dataset(rng, file, name, sizes)

    with h5py.File(path) as file, open_reader(path) as reader:
        assert_same_listing(parse(pentad("ls", path, "--json", "--attributes")), file)
        for dataset in (file[name] for name in names):
            whole = dataset[...]
            assert_same(reader.read(dataset.name), whole, dataset.dtype)
            for name, value in dataset.attrs.items():
                assert_same(reader.read(dataset.name, name), value, dataset.attrs.get_id(name).dtype)
            if dataset.shape and dataset.size:
                check_selections(rng, reader, dataset, whole)

"""Random selections, each as a request for reader.cpp and as the row-major positions that NumPy says it takes."""

import math

import numpy as np

SET_OPERATIONS = {"|": np.logical_or, "&": np.logical_and, "^": np.logical_xor, "-": lambda a, b: a & ~b}


def random_axis(rng, extent):
    """Returns a slice in one of its three forms, and its indices."""
    start = rng.randrange(extent) if rng.random() < 0.6 else 0
    match rng.choice(["index", "slice", "slice", "blocks", "all"]):
        case "index":
            return [start], [start]
        case "slice":
            stop, step = rng.randint(start + (rng.random() < 0.95), extent), rng.choice([1, 1, 2, 3, 7])
            return [start, stop, step], list(range(start, stop, step))
        case "blocks":
            block = rng.randint(1, min(extent - start, 4))
            step = block + rng.randint(0, 3)
            count = rng.randint(1, (extent - start - block) // step + 1)
            return [start, step, count, block], [start + i * step + j for i in range(count) for j in range(block)]
        case _:
            return [0, extent, 1], list(range(extent))


def positions(shape, indices):
    return np.ravel_multi_index(np.ix_(*indices), shape).reshape(-1)


def random_slices(rng, shape, list_chance=0):
    slices, lists, indices = [], [], []
    for axis, extent in enumerate(shape):
        form, taken = random_axis(rng, extent)
        if rng.random() < list_chance:
            form, taken = [0, extent, 1], rng.choices(range(extent), k=rng.randint(1, 6))
            lists.append([axis, taken])
        slices.append(form)
        indices.append(taken)
    return {"slices": slices, "lists": lists}, positions(shape, indices)


def random_region(rng, shape):
    steps, mask = [], np.zeros(math.prod(shape), bool)
    for operation in ["|", *rng.choices("||&^-", k=rng.randint(1, 4))]:
        box, taken = random_slices(rng, shape)
        steps.append([operation, box["slices"]])
        mask = SET_OPERATIONS[operation](mask, np.isin(np.arange(mask.size), taken))
    return {"region": steps}, np.flatnonzero(mask)


def points_at(shape, taken):
    coordinates = np.stack(np.unravel_index(np.array(taken, int), shape), axis=-1)
    return {"rank": len(shape), "points": coordinates.reshape(-1).tolist()}, np.array(taken, int)


def random_selection(rng, shape):
    """`shape` has axes, and none is empty."""
    match rng.choice(["slices", "lists", "points", "region"]):
        case "slices":
            return random_slices(rng, shape)
        case "lists":
            return random_slices(rng, shape, list_chance=0.6)
        case "points":
            return points_at(shape, rng.choices(range(math.prod(shape)), k=rng.randint(1, 30)))
        case _:
            return random_region(rng, shape)


def random_memory(rng, count):
    """Returns a shape, and a selection of `count` distinct elements in it with their positions."""
    rows = rng.choice([n for n in range(1, count + 1) if count % n == 0])
    columns = count // rows
    shape = (2 * rows + 1, columns + rng.randint(0, 3))
    block = rng.choice([n for n in (1, 2, 3) if rows % n == 0])
    slices = [[1, 2 * block, rows // block, block], [shape[1] - columns, shape[1], 1]]
    indices = [[1 + row + row // block * block for row in range(rows)], range(shape[1] - columns, shape[1])]
    match rng.choice(["slices", "lists", "points", "region"]):
        case "slices":
            return shape, {"slices": slices, "lists": []}, positions(shape, indices)
        case "lists":
            taken = rng.sample(range(shape[0]), rows)
            selection = {"slices": [[0, shape[0], 1], slices[1]], "lists": [[0, taken]]}
            return shape, selection, positions(shape, [taken, indices[1]])
        case "points":
            return shape, *points_at(shape, rng.sample(range(math.prod(shape)), count))
        case _:
            # Its first element moves to the corner, which makes the region ragged.
            first = [[1], [shape[1] - columns]]
            steps = [["|", slices], ["-", first], ["^", [[0], [0]]]]
            return shape, {"region": steps}, np.concatenate([[0], positions(shape, indices)[1:]])

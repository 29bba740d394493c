"""Makes edits: singly for scripts, and at random."""

import itertools
import math
import random


class Editor:
    """Collects edits and applies them to a model. No two elements or names that it makes are equal."""

    def __init__(self, model):
        self.model = model
        self.keeps_places = True
        self.edits = []
        self.serial = itertools.count(1000)

    def take(self):
        edits, self.edits = self.edits, []
        return edits

    def do(self, op, path, **arguments):
        self.edits.append({"op": op, "path": path, **arguments})
        self.model.apply(self.edits[-1:], self.keeps_places)

    def name(self, length=0):
        return f"n{next(self.serial)}".ljust(length, "_")

    def values(self, shape, text):
        numbers = list(itertools.islice(self.serial, math.prod(shape)))
        return {"shape": list(shape), "values": [f"é{n}" * (n % 7 + 1) for n in numbers] if text else numbers}

    def set_attribute(self, path, name, size=1, text=False):
        self.do("set_attribute", path, name=name, **self.values([size], text))

    def soft_link(self, path):
        self.do("soft_link", path, target=self.name())

    def dataset(self, path, shape, **options):
        """Creates one, and fills it."""
        self.do("dataset", path, shape=shape, **options)
        self.write(path, [0] * len(shape), shape)

    def write(self, path, start, shape):
        self.do("write", path, start=start, **self.values(shape, self.model[path].values.dtype == object))

    def append(self, path, count, axis=0):
        old = self.model[path].values
        shape = [count if number == axis else extent for number, extent in enumerate(old.shape)]
        self.do("append", path, axis=axis, **self.values(shape, old.dtype == object))


class RandomEditor(Editor):
    """`scale` is about the most names or chunks that one edit adds."""

    def __init__(self, model, seed, scale):
        super().__init__(model)
        self.random = random.Random(seed)
        self.scale = scale

    def edit(self, count):
        weights = {
            self.add_group: 3,
            self.add_dataset: 5,
            self.add_type: 1,
            self.add_hard_link: 2,
            self.add_soft_links: 3,
            self.move: 4,
            self.swap: 2,
            self.remove_links: 4,
            self.set_attributes: 6,
            self.rename_attribute: 2,
            self.remove_attributes: 4,
            self.overwrite: 6,
            self.extend: 6,
            self.reshape: 4,
        }
        for action in self.random.choices(list(weights), list(weights.values()), k=count):
            action()
        return self.take()

    def chance(self, probability):
        return self.random.random() < probability

    def how_many(self):
        return self.random.choice([1, 1, 1, 2, 3, 9, self.random.randint(1, self.scale)])

    def some_of(self, names):
        count = self.random.choice([1, 1, 2, len(names) // 2, len(names) * 9 // 10, len(names)])
        return self.random.sample(sorted(names), min(count, len(names)))

    def pick(self, wanted):
        """Favours the first few, so that they grow large."""
        paths = [path for key, path in self.model.paths().items() if wanted(self.model.nodes[key])]
        return self.random.choice(paths[: self.random.choice([3, None])]) if paths else None

    def pick_group(self):
        return self.pick(lambda node: node.kind == "group")

    def pick_link(self):
        group = self.pick(lambda node: node.links)
        if group is None:
            return None
        links = self.model[group].links
        hard = [name for name, target in links.items() if isinstance(target, int)]
        return f"{group.rstrip('/')}/{self.random.choice(sorted(hard if hard and self.chance(0.8) else links))}"

    def new_path(self, group=None):
        length = self.random.choices([0, 40, 300, 5000], [300, 30, 10, 1])[0]
        return f"{(group or self.pick_group()).rstrip('/')}/{self.name(length)}"

    def would_loop(self, link, to):
        return isinstance(self.model.key(link), int) and self.model.key(to.rpartition("/")[0]) in self.model.paths(link)

    def add_group(self):
        self.do("group", self.new_path(), ordered=self.chance(0.3))

    def add_type(self):
        self.do("type", self.new_path())

    def add_dataset(self):
        rank = self.random.choice([1, 1, 2])
        shape = [self.random.randint(1, 12) for _ in range(rank)]
        options = {"ordered": self.chance(0.2), "text": self.chance(0.2)}
        if not options["text"] and self.chance(0.4):
            options["fill"] = -7
        if not options["text"] and self.chance(0.3) and (named := self.pick(lambda node: node.kind == "type")):
            options["named_type"] = named
        layout = self.random.choice(["compact", "contiguous", "single", "early", "fixed", "one", "one", "all", "all"])
        if layout == "compact":
            options["compact"] = True
        elif layout != "contiguous":
            options["chunks"] = shape if layout == "single" else [self.random.randint(1, min(n, 3)) for n in shape]
            options["early"] = layout == "early"
            options["filtered"] = layout != "early" and self.chance(0.5)
            limits = options["max_shape"] = [None] * rank if layout == "all" else list(shape)
            if layout in ("fixed", "one"):
                limits[self.random.randrange(rank)] = None if layout == "one" else self.random.choice([20, 5000])
        # Without a fill value, libhdf5 leaves whatever was in the file around a first, partial write.
        if self.chance(0.4) or (layout == "contiguous" and "fill" not in options):
            self.dataset(self.new_path(), shape, **options)
        else:
            self.do("dataset", self.new_path(), shape=shape, **options)

    def add_hard_link(self):
        target, path = self.pick(lambda _: True), self.new_path()
        if not self.would_loop(target, path):
            self.do("hard_link", path, target=target)

    def add_soft_links(self):
        group = self.pick_group()
        for _ in range(self.how_many()):
            self.soft_link(f"{group.rstrip('/')}/{self.name(self.random.choice([0, 0, 200]))}")

    def move(self):
        link, to = self.pick_link(), self.new_path()
        if link and not self.would_loop(link, to):
            self.do("move", link, to=to)

    def swap(self):
        a, b, spare = self.pick_link(), self.pick_link(), "/" + self.name()
        if a and self.model.key(a) != self.model.key(b) and not self.would_loop(a, b) and not self.would_loop(b, a):
            for old, new in (a, spare), (b, a), (spare, b):
                self.do("move", old, to=new)

    def remove_links(self):
        if self.chance(0.5) and (link := self.pick_link()):
            self.do("remove", link)
        elif group := self.pick(lambda node: node.links):
            for name in self.some_of([name for name, to in self.model[group].links.items() if isinstance(to, str)]):
                self.do("remove", f"{group.rstrip('/')}/{name}")

    def set_attributes(self):
        path, count = self.pick(lambda _: True), self.how_many()
        names = sorted(self.model[path].attributes)
        for _ in range(count):
            name = self.random.choice(names) if names and self.chance(0.3) else self.name()
            size = self.random.choice([1, 1, 3, 50, 1500 if count < 10 else 1])
            self.set_attribute(path, name, size, text=size < 50 and self.chance(0.3))

    def rename_attribute(self):
        if path := self.pick(lambda node: node.attributes):
            name = self.random.choice(sorted(self.model[path].attributes))
            self.do("rename_attribute", path, name=name, to=self.name(self.random.choice([0, 30])))

    def remove_attributes(self):
        if path := self.pick(lambda node: node.attributes):
            for name in self.some_of(self.model[path].attributes):
                self.do("remove_attribute", path, name=name)

    def pick_dataset(self, wanted=lambda _: True):
        return self.pick(lambda node: node.kind == "dataset" and node.values.size > 0 and wanted(node))

    def overwrite(self):
        if path := self.pick_dataset():
            extents = self.model[path].values.shape
            start = [self.random.randrange(extent) for extent in extents]
            self.write(
                path, start, [self.random.randint(1, n - first) for first, n in zip(start, extents, strict=True)]
            )

    def room(self, node, axis):
        """How far an axis can grow now, while the dataset stays of a size that is quick to compare."""
        shape, limit = node.values.shape, node.max_shape[axis]
        most = max(4 * self.scale // max(math.prod(shape[:axis] + shape[axis + 1 :]), 1), shape[axis])
        return min(most, limit or most) - shape[axis]

    def extend(self):
        if path := self.pick_dataset(lambda node: node.max_shape != node.values.shape):
            axis = self.random.randrange(self.model[path].values.ndim)
            if count := min(self.how_many(), self.room(self.model[path], axis)):
                self.append(path, count, axis)

    def reshape(self):
        if path := self.pick(lambda node: node.kind == "dataset" and node.max_shape != node.values.shape):
            node = self.model[path]
            shape, axis = list(node.values.shape), self.random.randrange(node.values.ndim)
            grown = shape[axis] + min(self.how_many(), self.room(node, axis))
            shape[axis] = self.random.choice([grown, self.random.randint(0, shape[axis])])
            self.do("resize", path, shape=shape)

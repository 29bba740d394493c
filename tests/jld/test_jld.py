"""pentad.jld against the files of the real JLD.jl and JLD2.jl, with h5py as the second reader."""

import gc
import os
import pickle
import re
import warnings
import weakref

import h5py
import hdf5plugin  # noqa: F401
import numpy as np
import pytest

jld = pytest.importorskip("pentad.jld")
Record, Symbol = jld.Record, jld.Symbol

PATTERN = np.fromfunction(lambda i, j: (i + 1 + 3 * (j + 1)) % 16, (100, 200))
SAMPLES = {
    "float64": 3.25,
    "int64": -42,
    "bool": True,
    "complex": 1.5 - 2j,
    "vector_float64": np.array([1.0, 2.5, -3.0]),
    "vector_int64": np.array([1, 2, 3, 4]),
    "vector_bool": np.array([True, False, True]),
    "vector_complex": np.array([1 + 2j, 3 - 4j]),
    "matrix_float64": np.array([[1.0, 2, 3], [4, 5, 6]]),
    "matrix_5x5": np.arange(1.0, 26).reshape((5, 5), order="F"),
    "matrix_int64": np.array([[1, 2], [3, 4], [5, 6]]),
    "array3d": np.arange(1.0, 25).reshape((2, 3, 4), order="F"),
    "empty_vector": np.zeros(0),
    "empty_matrix": np.zeros((0, 3), np.int64),
    "string": "hello",
    "string_utf8": "\u03b1\u03b2\u03b3 ✓",
    "string_empty": "",
    "string_vector": ["a", "", "ßeta"],
    "string_matrix": np.array([["a", "b", "c"], ["d", "e", "f"]], object),
    "symbol": Symbol("alpha"),
    "tuple": (1, 2.5, "three"),
    "tuple_int": (1, 2, 3),
    "dict": {"b": 2, "a": 1},
    "dict_any": {Symbol("n"): 1, Symbol("s"): "x", Symbol("v"): np.array([1.0, 2.0])},
    "vector_any": [1, 2.5, "three", np.array([4, 5]), Symbol("six"), None],
    "nested_arrays": [np.array([1.0, 2.0]), np.zeros(0), np.array([3.0])],
    "struct_bits": Record("Point", {"x": 1.0, "y": 2.0}),
    "struct_vector": [Record("Point", {"x": 1.0, "y": 2.0}), Record("Point", {"x": 3.0, "y": 4.0})],
    "struct_refs": Record("Sample", {"id": 7, "name": "probe", "values": np.array([0.5, 1.5])}),
    "nothing": None,
    "compressed_blosc": PATTERN,
    "compressed_compatible": PATTERN,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.jld"


def spelled(value):
    """Equal only for values that agree in their types too."""
    if isinstance(value, jld.RecordArray):
        value = list(value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, spelled(value.tolist())
    if isinstance(value, Record):
        return value.type_name, spelled(value.fields)
    if isinstance(value, dict):
        return dict, spelled(list(value.items()))
    return type(value), [spelled(item) for item in value] if isinstance(value, list | tuple) else value


def stored(file, item):
    """What libhdf5 sees of a dataset and all that it refers to, whatever the addresses and the numbers of types."""
    if isinstance(item, h5py.Reference):
        return stored(file, file[item])
    if isinstance(item, h5py.Dataset):
        kind = item.id.get_type()
        named = dict(h5py.Datatype(kind).attrs) if kind.committed() else None
        fields = [re.sub(r"\d+$", "", name) for name in item.dtype.names or ()]
        attributes = {name: np.asarray(value).tolist() for name, value in item.attrs.items()}
        filters = [
            item.id.get_create_plist().get_filter(i)[0] for i in range(item.id.get_create_plist().get_nfilters())
        ]
        return kind.get_class(), kind.get_size(), named, fields, attributes, filters, item.shape, stored(file, item[()])
    if isinstance(item, np.void) and item.dtype.names is None:
        return "the unset byte of a type without fields"
    if isinstance(item, np.ndarray | np.generic):
        item = item.tolist()
    return [stored(file, part) for part in item] if isinstance(item, list | tuple) else item


def test_every_sample_is_listed(corpus):
    assert {file.stem for file in (corpus / "jld-samples").glob("*.jld")} == set(SAMPLES)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_loads_as_its_readme_says(corpus, name):
    file = corpus / "jld-samples" / f"{name}.jld"
    assert spelled(jld.load(file, "x")) == spelled(SAMPLES[name])
    assert spelled(jld.load(file)) == spelled({"x": SAMPLES[name]})


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.startswith("struct")])
def test_a_value_is_saved_as_jld_jl_saves_it(corpus, path, name):
    theirs = corpus / "jld-samples" / f"{name}.jld"
    jld.save(path, "x", SAMPLES[name], compress=name.startswith("compressed"), compatible=name.endswith("compatible"))
    assert path.read_bytes()[:512] == theirs.read_bytes()[:512]
    with h5py.File(path) as ours, h5py.File(theirs) as reference:
        assert stored(ours, ours["x"]) == stored(reference, reference["x"])


def compare_with_h5py(group, loaded):
    """Returns how many variables were plain numbers, which h5py can judge."""
    assert list(loaded) == [name for name in group if name not in ("_refs", "_types", "_creator", "_require")]
    count = 0
    for name, value in loaded.items():
        item = group[name]
        if isinstance(item, h5py.Group):
            count += compare_with_h5py(item, value)
        elif item.shape is not None and item.id.get_type().get_class() in (h5py.h5t.INTEGER, h5py.h5t.FLOAT):
            np.testing.assert_array_equal(np.asarray(value).astype(item.dtype), item[()].T, strict=True)
            count += 1
    return count


@pytest.mark.filterwarnings("error")
def test_every_jld_file_in_the_corpus_loads(corpus):
    compared = 0
    for file in sorted(corpus.rglob("*.jld")):
        with h5py.File(file) as reference:
            compared += compare_with_h5py(reference, jld.load(file))
    assert compared > 60


def test_files_of_early_versions(corpus):
    assert spelled(jld.load(corpus / "jld-jl/require.jld", "x").fields) == spelled({"data": np.int16(5)})
    assert jld.load(corpus / "quantecon-jl/testing_data-25264c1.jld", "odu/phi_vfi").dtype == bool
    parameters = jld.load(corpus / "benchmarktools-jl/new_data.jld")
    assert "'gctrial': True" in repr(parameters)
    assert "'uplo': 'U'" in repr(jld.load(corpus / "statespaceroutines-jl/tpf_main_inputs.jld"))


def test_every_jld2_file_in_the_corpus_loads_or_names_what_it_cannot(corpus):
    compared = 0
    for file in sorted(corpus.rglob("*.jld2")):
        with warnings.catch_warnings(record=True) as caught, h5py.File(file) as reference:
            warnings.simplefilter("always")
            loaded = jld.load(file)
            compared += compare_with_h5py(reference, loaded)
        for name, value in loaded.items():
            if isinstance(value, jld.Unloadable):
                assert value.type_name in str(caught[0].message)
                with pytest.raises(OSError, match=re.escape(f"/{name}: cannot load a {value.type_name}: from JLD2")):
                    jld.load(file, name)
    assert compared > 50
    with pytest.raises(OSError, match=r"Dict\{Symbol, Any\}"):
        jld.load(corpus / "statespaceroutines-jl/tpf_poolmodel.jld2", "tuning")


def test_an_array_is_column_major_and_the_callers_own(path):
    jld.save(path, "a", np.arange(24).reshape(2, 3, 4)[:, ::-1].astype(">i4"))
    loaded = jld.load(path, "a")
    assert loaded.flags.f_contiguous and loaded.flags.writeable and loaded.flags.aligned
    with h5py.File(path) as file:
        assert file["a"][3, 0, 1] == loaded[1, 0, 3] == 23


def test_an_array_of_structs_has_columns_and_records(corpus):
    points = jld.load(corpus / "jld-samples/struct_vector.jld", "x")
    assert spelled(points["y"]) == spelled(np.array([2.0, 4.0]))
    assert (points.type_name, points[1:][0].type_name, points[1].x) == ("Point", "Point", 3.0)
    assert pickle.loads(pickle.dumps(points))[0] == pickle.loads(pickle.dumps(points[0]))


def test_other_values_come_back(path):
    numbers = [np.dtype(code).type(1) for code in "bhiBHILefF"]
    variables = {
        "arrays": [np.full((2, 1), number) for number in numbers],
        "empty": [(), {}, [], np.zeros((2, 0), complex)],
        "gaps": [jld.undef, "a"],
        "group": {(1, Symbol("b")): None, 2.5: [None, None]},
        "numbers": (*numbers, 2**100, -(2**63), Symbol("s"), None, 1j, False),
        "text_that_is_not_utf8": b"\xff".decode(errors="surrogateescape"),
    }
    jld.save(path, variables)
    assert spelled(jld.load(path)) == spelled(variables)


def test_shared_values_stay_shared(path):
    shared = np.zeros(1000)
    jld.save(path, "x", [shared, (shared,), {"k": shared}])
    x = jld.load(path, "x")
    assert x[0] is x[1][0] is x[2]["k"]
    assert path.stat().st_size < 2 * shared.nbytes


@pytest.mark.parametrize("shape", [(2,), (1, 2)])
def test_a_cycle_is_loaded_and_collected(path, shape):
    items = np.empty(2, object)
    items[:] = np.ones(3), (["placeholder", 1],)
    jld.save(path, "x", items.reshape(shape))
    with h5py.File(path, "r+") as file:
        inner = file[file[file["x"][()].flat[1]][()][0]]
        inner[0] = file["x"].ref
    x = jld.load(path, "x")
    elements = x if len(shape) == 1 else x.elements
    assert elements[1][0][0] is x
    witness = weakref.ref(elements[0])
    del x, elements
    gc.collect()
    assert witness() is None


@pytest.mark.parametrize("wrap", [lambda v: [v, 0], lambda v: (v,), lambda v: {"k": v}], ids=["list", "tuple", "dict"])
def test_deep_data_takes_no_stack(path, wrap):
    value = "bottom"
    for _ in range(20_000):
        value = wrap(value)
    jld.save(path, "x", value)
    value, depth = jld.load(path, "x"), 0
    while value != "bottom":
        value, depth = value["k" if isinstance(value, dict) else 0], depth + 1
    assert depth == 20_000


def test_keys_that_python_cannot_hold_are_not_lost(path):
    jld.save(path, "x", {"a": 1, "b": 2, 3: 3}, "symbol", Symbol("a"), "vector", [1.0])
    for replacement in ("symbol", "vector"):
        with h5py.File(path, "r+") as file:
            file[file["x"][()][0]][1] = file[replacement].ref
        x = jld.load(path, "x")
        assert (x.type_name, x["values"]) == ("Dict{Any, Int64}", [1, 2, 3])
        assert spelled(x["keys"][1]) == spelled(jld.load(path, replacement))


def test_bad_calls_are_named_and_lose_nothing(path):
    with pytest.raises(FileNotFoundError, match=r"data\.jld"):
        jld.load(path)
    jld.save(path, {"kept": 1})
    cycle = []
    cycle.append(cycle)
    for value, error, message in [
        (cycle, ValueError, "cycle"),
        ({1, 2}, TypeError, "cannot save a set"),
        (Record("Point", {}), TypeError, "Point"),
        (np.zeros(2, "M8[s]"), TypeError, "datetime64"),
        (np.ma.array([1, 2], mask=[0, 1]), TypeError, "masked"),
        (2**200, OverflowError, "too big"),
        ("a\0b", ValueError, "NUL"),
    ]:
        with pytest.raises(error, match=message):
            jld.save(path, "x", value)
    with pytest.raises(KeyError, match="absent"):
        jld.load(path, "absent")
    assert jld.load(path) == {"kept": 1}


@pytest.mark.filterwarnings("ignore:.*cannot load")
@pytest.mark.parametrize(
    "name", ["jld-samples/dict_any.jld", "jld-samples/struct_refs.jld", "jld-jl/require.jld", "jld2-jl/test.jld2"]
)
def test_a_damaged_file_loads_or_raises(corpus, path, name):
    original = np.fromfile(corpus / name, np.uint8)
    random = np.random.default_rng(8)
    refused = 0
    with path.open("wb", buffering=0) as file:
        for _ in range(500):
            damaged = original.copy()
            damaged[random.choice(np.flatnonzero(original), 2)] = random.integers(0, 256, 2)
            os.pwrite(file.fileno(), damaged, 0)
            try:
                jld.load(path)
            except (OSError, KeyError, TypeError, ValueError, MemoryError):
                refused += 1
    assert 0 < refused < 500


def test_jld2s_empty_string_has_no_bytes(path):
    compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    compact.set_layout(h5py.h5d.COMPACT)
    # The earliest format has no checksums, so the sizes can be patched to what JLD2 writes and libhdf5 refuses.
    with h5py.File(path, "w", userblock_size=512, libver="earliest") as file:
        scalar = h5py.h5s.create(h5py.h5s.SCALAR)
        h5py.Dataset(h5py.h5d.create(file.id, b"x", h5py.h5t.py_create("S1"), scalar, compact))[()] = b"Q"
    image = b"HDF5-based Julia Data Format, version 0.2.0".ljust(512, b"\0") + path.read_bytes()[512:]
    for old, new in [(b"\x13\1\0\0\1\0\0\0", b"\x13\1\0\0\0\0\0\0"), (b"\3\0\1\0Q", b"\3\0\0\0\0")]:
        assert image.count(old) == 1
        image = image.replace(old, new)
    path.write_bytes(image)
    assert jld.load(path) == {"x": ""}

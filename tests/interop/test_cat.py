"""The values that `pentad cat` prints."""

import csv
import io
import random
from fractions import Fraction

import h5py
import numpy as np
import pytest
from h5py import h5d, h5s, h5t
from values import assert_same, parse

RECORD = np.dtype([("id", "i2"), ("at", [("x", "f4"), ("z", "c8")]), ("v", "u1", (2,)), ("name", "S4")])
RECORDS = np.array([(-1, (0.1, 1 - 2j), [3, 4], b'a,"b')], RECORD)
COLOURS = np.array([0, 1, 5], h5py.enum_dtype({"red": 0, "=green": 1}, "u1"))


@pytest.fixture
def cat(pentad, path):
    """Stores the values and prints them."""

    def run(values, *arguments):
        with h5py.File(path, "w") as file:
            file["data"] = values
        return pentad("cat", path, "data", *arguments)

    return run


@pytest.fixture
def cat_raw(pentad, path):
    """The same for the bytes of a type that NumPy lacks, as a list of lines."""

    def run(datatype, elements):
        with h5py.File(path, "w") as file:
            dataset = h5d.create(file.id, b"data", datatype, h5s.create_simple((len(elements),)))
            dataset.write(h5s.ALL, h5s.ALL, np.frombuffer(b"".join(elements), f"V{datatype.get_size()}"), datatype)
        return pentad("cat", path, "data").splitlines()

    return run


def sequences(*rows):
    values = np.empty(len(rows), h5py.vlen_dtype("i4"))
    values[:] = [np.array(row, "i4") for row in rows]
    return values


# Each row: the values, then as text, JSON and CSV.
@pytest.mark.parametrize(
    ("values", "text", "as_json", "as_csv"),
    [
        (7, "7", "7", "7"),
        ([1, -2], "1\n-2", "[1,\n -2]", "1\n-2"),
        (np.arange(4).reshape(2, 2), "0 1\n2 3", "[[0, 1],\n [2, 3]]", "0,1\n2,3"),
        (np.arange(4).reshape(2, 1, 2), "0 1\n\n2 3", "[[[0, 1]],\n [[2, 3]]]", "0,1\n2,3"),
        ([[np.nan, np.inf, -np.inf]], "nan inf -inf", '[["NaN", "Infinity", "-Infinity"]]', "nan,inf,-inf"),
        ([[-0.0, 1e16]], "-0.0 1e+16", "[[-0.0, 1e+16]]", "-0.0,1e+16"),
        ([[True, False]], "true false", "[[true, false]]", "true,false"),
        (COLOURS[None], "red =green 5", '[["red", "=green", 5]]', '"red","\'=green",5'),
        (-1 + 2j, "-1.0+2.0j", '{"r": -1.0, "i": 2.0}', '"r","i"\n-1.0,2.0'),
        ("a b", "a b", '"a b"', '"a b"'),
        ([["a b", ""]], '"a b" ""', '[["a b", ""]]', '"a b",""'),
        ("é\n\x1b\x7f\x9b\\", r"é\n\x1b\x7f\u009b\\", r'"é\n\u001b\u007f\u009b\\"', r'"é\n\x1b\x7f\u009b\\"'),
        (np.bytes_(b"a\xff\xed\xa0\x80"), r"a\xff\xed\xa0\x80", '{"hex": "61ffeda080"}', r'"a\xff\xed\xa0\x80"'),
        (np.void(b"\x00\xfe"), "0x00fe", '"0x00fe"', "0x00fe"),
        (sequences([1, 2], []), "[1, 2]\n[]", "[[1, 2],\n []]", '"[1, 2]"\n"[]"'),
        (
            RECORDS,
            r'{id: -1, at: {x: 0.1, z: 1.0-2.0j}, v: [3, 4], name: "a,\"b"}',
            r'[{"id": -1, "at": {"x": 0.1, "z": {"r": 1.0, "i": -2.0}}, "v": [3, 4], "name": "a,\"b"}]',
            '"id","at.x","at.z.r","at.z.i","v[0]","v[1]","name"\n-1,0.1,1.0,-2.0,3,4,"a,""b"',
        ),
        (np.zeros((3, 0)), "", "[]", ""),
        (h5py.Empty("f4"), "", "null", ""),
    ],
)
def test_formats(cat, values, text, as_json, as_csv):
    for name, expected in ("text", text), ("json", as_json), ("csv", as_csv):
        assert cat(values, "--format", name) == (expected and expected + "\n")


def test_attribute(pentad, path):
    with h5py.File(path, "w") as file:
        file.attrs["a/b"] = [[1, 2], [3, 4]]
    assert pentad("cat", path, "/", "--attribute", "a/b", "--slice", "::-1, 0") == "3\n1\n"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("[ -1 , 1 : 3 ]", np.s_[-1, 1:3]),
        ("(2,)", np.s_[2]),
        ("-2:", np.s_[-2:]),
        ("..., +1", np.s_[..., 1]),
        ("0, ..., 1, 2", np.s_[0, 1, 2]),
        ("-99999999999999999999999:99999999999999999999999:99999999999999999999999", np.s_[:1]),
        ("", np.s_[...]),
    ],
)
def test_slices_as_people_type_them(cat, text, meaning):
    values = np.arange(60).reshape(3, 4, 5)
    assert parse(cat(values, "--slice", text, "--format", "json")) == values[meaning].tolist()


def test_random_slices_match_numpy(path, open_reader):
    def term():
        bounds = [rng.choice(["", str(rng.randint(-9, 9))]) for _ in range(2)]
        return rng.choice([str(rng.randint(-5, 4)), ":".join([*bounds, rng.choice(["", "2", "3", "-1", "-2", "-9"])])])

    rng = random.Random(1)
    values = np.arange(210).reshape(5, 6, 7)
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=values, chunks=(2, 4, 3))
    with open_reader(path) as reader:
        for _ in range(1000):
            terms = [term() for _ in range(rng.randint(1, 3))]
            if rng.random() < 0.3:
                terms.insert(rng.randint(0, len(terms)), "...")
            text = ",".join(terms)
            assert_same(reader.read("data", slice=text), np.asarray(eval(f"values[{text}]")), values.dtype)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g"])
def test_floats_are_as_short_as_numpys(cat, dtype):
    if dtype == "f2":
        values = np.arange(2**16, dtype="u2").view(dtype)
    else:
        generator, limits = np.random.default_rng(1), np.finfo(dtype)
        values = np.ldexp(
            generator.uniform(-1, 1, 2000).astype(dtype) / 3, generator.integers(limits.minexp, limits.maxexp, 2000)
        )
    values = values[np.isfinite(values)]
    printed = [Fraction(line) for line in cat(values).splitlines()]
    assert printed == [Fraction(np.format_float_scientific(value)) for value in values]


def test_quadruple_floats(cat_raw):
    quad = h5t.IEEE_F64LE.copy()
    quad.set_size(16)
    quad.set_precision(128)
    quad.set_fields(127, 112, 15, 0, 112)
    quad.set_ebias(16383)
    expected = {
        0x3FFB_9999_9999_9999_9999_9999_9999_999A: "0.1",
        0xC000_0000_0000_0000_0000_0000_0000_0000: "-2.0",
        0x3FFF_0000_0000_0000_0000_0000_0000_0001: "1.0000000000000000000000000000000002",
        0x7FFE_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF: "1.189731495357231765085759326628007e+4932",
        0x0000_0000_0000_0000_0000_0000_0000_0001: "6e-4966",
        0xFFFF_0000_0000_0000_0000_0000_0000_0000: "-inf",
    }
    assert cat_raw(quad, [bits.to_bytes(16, "little") for bits in expected]) == list(expected.values())


@pytest.mark.parametrize("size", [3, 12, 16, 32])
@pytest.mark.parametrize("order", ["little", "big"])
def test_integers_of_any_width(cat_raw, size, order):
    integer = (h5t.STD_I16LE if order == "little" else h5t.STD_I16BE).copy()
    integer.set_size(size)
    integer.set_precision(8 * size)
    numbers = [0, -1, 12345, -(2 ** (8 * size - 1)), 2 ** (8 * size - 1) - 1]
    assert cat_raw(integer, [n.to_bytes(size, order, signed=True) for n in numbers]) == [str(n) for n in numbers]


def test_times(cat_raw):
    assert cat_raw(h5t.UNIX_D32BE, [(-5).to_bytes(4, "big", signed=True)]) == ["-5"]


@pytest.mark.parametrize(
    ("padding", "expected"),
    [(h5t.STR_NULLTERM, ["a", "b   "]), (h5t.STR_NULLPAD, [r"a\x00b", "b   "]), (h5t.STR_SPACEPAD, [r"a\x00b", "b"])],
)
def test_padding_is_dropped(cat_raw, padding, expected):
    string = h5t.C_S1.copy()
    string.set_size(4)
    string.set_strpad(padding)
    assert cat_raw(string, [b"a\0b\0", b"b   "]) == expected


def test_references(pentad, path):
    with h5py.File(path, "w") as file:
        target = file.create_dataset("group/target", (4, 6), "u1")
        file.create_dataset("objects", data=[target.ref, file.ref, h5py.Reference()], dtype=h5py.ref_dtype)
        regions = [target.regionref[1:3, ::2], target.regionref[np.eye(4, 6, 4, bool)], target.regionref[[0, 1, 3]]]
        file.create_dataset("regions", data=regions, dtype=h5py.regionref_dtype)
    assert pentad("cat", path, "objects") == "/group/target\n/\nnull\n"
    assert pentad("cat", path, "regions").splitlines()[1] == "/group/target[[0, 4], [1, 5]]"
    with h5py.File(path) as file:
        for dataset in file["objects"], file["regions"]:
            assert_same(pentad("cat", path, dataset.name, "--format", "json"), dataset[...], dataset.dtype, file)


def test_csv_makes_no_formulas(cat, tmp_path):
    strings = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "\uff1d1"]
    values = np.array([(string, -1.5) for string in strings], [("=name", h5py.string_dtype()), ("-", "f4")])
    printed = list(csv.reader(io.StringIO(cat(values, "--format", "csv"))))
    assert [row[0] for row in printed[5:8]] == ["' =1", r"\t=1", r"\r=1"]

    cat(values, "--output", tmp_path / "x.csv")
    with open(tmp_path / "x.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["'=name", "'-"], *(["'" + string, "-1.5"] for string in strings)]

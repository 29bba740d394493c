"""`pentad ls` and `pentad cat` on the files of the real JLD.jl."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build" / "release"))

# What Julia's `typeof` and `show` print, except that fields are named and real arrays are a grid.
SHOWN = {
    "bool": ("Bool", "true"),
    "complex": ("ComplexF64", "1.5 - 2.0im"),
    "vector_complex": ("Vector{ComplexF64}", "ComplexF64[1.0 + 2.0im, 3.0 - 4.0im]"),
    "matrix_float64": ("Matrix{Float64}", "1.0 2.0 3.0\n4.0 5.0 6.0"),
    "string": ("String", "hello"),
    "string_matrix": ("Matrix{String}", '["a" "b" "c"; "d" "e" "f"]'),
    "symbol": ("Symbol", ":alpha"),
    "tuple": ("Tuple{Int64, Float64, String}", '(1, 2.5, "three")'),
    "dict_any": ("Dict{Symbol, Any}", 'Dict{Symbol, Any}(:n => 1, :s => "x", :v => [1.0, 2.0])'),
    "vector_any": ("Vector{Any}", 'Any[1, 2.5, "three", [4, 5], :six, nothing]'),
    "nested_arrays": ("Vector{Vector{Float64}}", "Vector{Float64}[[1.0, 2.0], Float64[], [3.0]]"),
    "struct_refs": ("Sample", 'Sample(id = 7, name = "probe", values = [0.5, 1.5])'),
    "nothing": ("Nothing", "nothing"),
}


def run(*arguments):
    return subprocess.run([BUILD / "bin/pentad", *arguments], capture_output=True, text=True, timeout=60, check=False)


def pentad(*arguments):
    result = run(*arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture
def samples(corpus):
    return corpus / "jld-samples"


@pytest.mark.parametrize("name", SHOWN)
def test_values_are_shown_as_julia_names_them(samples, name):
    type_name, text = SHOWN[name]
    listed = json.loads(pentad("ls", samples / f"{name}.jld", "--json"))
    assert [(entry["path"], entry.get("type")) for entry in listed] == [("/", None), ("/x", type_name)]
    assert pentad("cat", samples / f"{name}.jld", "x") == text + "\n"


def test_axes_are_julias_unless_hdf5_is_asked_for(samples, tmp_path):
    file = samples / "array3d.jld"
    assert "Array{Float64, 3}  [2, 3, 4]" in pentad("ls", file)
    assert "[4, 3, 2]" in pentad("ls", file, "--hdf5")
    expected = np.arange(1.0, 25).reshape((2, 3, 4), order="F")
    assert json.loads(pentad("cat", file, "x", "--hdf5", "-f", "json")) == expected.T.tolist()
    pentad("cat", file, "x", "--slice", "::-1, 1, 1:", "--output", tmp_path / "part.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "part.npy"), expected[::-1, 1, 1:], strict=True)


def test_other_formats(samples):
    def cat(name, *options):
        return pentad("cat", samples / f"{name}.jld", "x", *options)

    assert json.loads(cat("string_matrix", "-f", "json")) == [["a", "b", "c"], ["d", "e", "f"]]
    assert json.loads(cat("dict_any", "-f", "json")) == {"n": 1, "s": "x", "v": [1.0, 2.0]}
    assert json.loads(cat("struct_bits", "-f", "json")) == {"type": "Point", "fields": {"x": 1.0, "y": 2.0}}
    assert cat("string_matrix", "-f", "csv", "-s", ":, 1:") == '"b","c"\n"e","f"\n'
    assert cat("struct_vector", "-f", "csv") == '"x","y"\n1.0,2.0\n3.0,4.0\n'
    assert cat("vector_any", "-s", "3") == "[4, 5]\n"
    assert "a Tuple{Int64, Int64, Int64} is no array" in run("cat", samples / "tuple_int.jld", "x", "-f", "csv").stderr


def test_every_file_of_the_corpus_is_listed_and_printed(corpus):
    for file in corpus.rglob("*.jld*"):
        assert "/_" not in " ".join(entry["path"] for entry in json.loads(pentad("ls", file, "--json")))
        if file.suffix == ".jld":
            json.loads(pentad("cat", file, "/", "-f", "json"))
    assert "cannot load a NTuple{2, Int64}" in run("cat", corpus / "jld2-jl/test.jld2", "c").stderr


def test_cycles_and_endless_sharing_end(samples, tmp_path):
    path = tmp_path / "tangled.jld"
    path.write_bytes((samples / "vector_any.jld").read_bytes())
    with h5py.File(path, "r+") as file:
        inner = file["x"].ref
        for level in range(64):
            inner = file.create_dataset(f"level{level}", data=[inner, inner], dtype=h5py.ref_dtype).ref
        file["cycle"] = np.array([inner], h5py.ref_dtype)
        file["cycle"][0] = file["cycle"].ref
    assert pentad("cat", path, "cycle") == "Any[#= circular reference =#]\n"
    assert "/cycle: it holds a cycle" in run("cat", path, "/cycle", "-f", "json").stderr
    assert "shared too often" in run("cat", path, "level63", "-o", tmp_path / "out.txt").stderr

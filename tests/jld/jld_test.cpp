// What only the C++ API has. test_jld.py has the files of the real JLD.jl, and checks ours with h5py.

#include "pentad/jld.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "model/failure.hpp"
#include "support/temporary_folder.hpp"

namespace pentad::jld {
namespace {

using Jld = InTemporaryFolder;

Value nested(std::size_t depth) {
  Value value = 7;
  for (std::size_t level = 0; level < depth; ++level)
    value = level % 2 == 0 ? Value::tuple({value}) : Value::array({value, "beside"});
  return value;
}

TEST_F(Jld, AMatrixHasJuliasShapeAndIndexing) {
  save(path, {{"m", Value::array(std::vector<double>{1, 4, 2, 5, 3, 6}, {2, 3})}});
  EXPECT_EQ(File(path).dataset("m").shape(), Shape(3, 2));

  const ColumnMajor<double> matrix = load(path, "m").view<double>();
  EXPECT_EQ(matrix.shape(), Shape(2, 3));
  EXPECT_EQ(matrix(0, 2), 3);
  EXPECT_EQ(matrix(1, 0), 4);
  EXPECT_FAILURE(type_mismatch, "Matrix{Float64} is not an array of float32", load(path, "m").view<float>());

  const PlainArray plain = find_plain_array(File(path), "m");
  EXPECT_EQ(plain.shape, Shape(2, 3));
  EXPECT_EQ(plain.type, type_of<double>());
}

TEST_F(Jld, ValuesKeepTheirTypes) {
  const Value settings = Value::dictionary({{Value::symbol("n"), 300}, {Value::symbol("z"), std::complex(1.0, -2.0)}});
  save(path,
       {{"run/settings", settings}, {"flags", Value::array({true, false})}, {"t", Value::tuple({{}, "é", 1.5F})}});

  const Value all = load(path);
  EXPECT_EQ(all.size(), 3);
  EXPECT_EQ(all["flags"].type_name(), "Vector{Bool}");
  EXPECT_EQ(all["t"].type_name(), "Tuple{Nothing, String, Float32}");
  EXPECT_EQ(all["t"][1].text(), "é");
  const Value loaded = all["run"]["settings"];
  EXPECT_EQ(loaded.type_name(), "Dict{Symbol, Any}");
  EXPECT_EQ(loaded["z"].as<std::complex<double>>(), std::complex(1.0, -2.0));
  EXPECT_EQ(loaded["n"].as<double>(), 300);
  EXPECT_FAILURE(value_overflow, "300", loaded["n"].as<std::int8_t>());
  EXPECT_FAILURE(not_found, "nothing named q", loaded["q"]);
  EXPECT_FAILURE(out_of_range, "no item 2", loaded[2]);
  EXPECT_FAILURE(type_mismatch, "/t: it is a Tuple{", find_plain_array(File(path), "t"));

  save(path, {{"again", all}});
  EXPECT_EQ(load(path, "again")["run"]["settings"]["n"].as<int>(), 300);
}

TEST_F(Jld, DeepDataTakesNoStack) {
  EXPECT_EQ(nested(300'000).depth(), 300'000);
  save(path, {{"deep", nested(30'000)}});
  Value value = load(path, "deep");
  EXPECT_EQ(value.depth(), 30'000);
  while (value.kind() != Kind::number) value = value[0];
  EXPECT_EQ(value.as<int>(), 7);
}

TEST_F(Jld, SharedValuesAreStoredAndLoadedOnce) {
  Value value = "leaf";
  for (int level = 0; level < 100; ++level) value = Value::tuple({value, value});
  save(path, {{"doubling", value}});
  EXPECT_EQ(File(path).group("_refs").size(), 99);
  const Value loaded = load(path, "doubling");
  EXPECT_EQ(loaded[0].identity(), loaded[1].identity());
  EXPECT_NE(loaded[0].identity(), loaded.identity());
}

TEST_F(Jld, ACycleIsLoadedAndFreed) {
  save(path, {{"x", Value::array({Value::array({1.0, 2.0}), "placeholder"})}});
  {
    const Dataset x = File(path, Mode::edit).dataset("x");
    x.write(x.reference(), {1});
  }
  std::weak_ptr<const void> numbers;
  {
    const Value x = load(path, "x");
    EXPECT_EQ(x[1][1][1].identity(), x.identity());
    EXPECT_EQ(x.depth(), std::nullopt);
    numbers = x[0].numbers().value_or(Numbers()).data;
    EXPECT_FALSE(numbers.expired());
    EXPECT_FAILURE(unsupported, "/y: it holds a cycle", save(folder / "cycle.jld", {{"y", x}}));
  }
  EXPECT_TRUE(numbers.expired());
}

TEST_F(Jld, AFailedSaveChangesNothing) {
  const Variables bad{{"a", 1}, {"b", std::string("x\0y", 3)}};
  EXPECT_FAILURE(value_overflow, "/b: a string has a NUL", save(path, bad));
  EXPECT_FALSE(std::filesystem::exists(path));

  save(path, {{"kept", 5}});
  EXPECT_FAILURE(value_overflow, "NUL", save(path, bad));
  EXPECT_FAILURE(invalid_argument, "_refs", save(path, {{"_refs", 1}}));
  EXPECT_FAILURE(already_exists, "a", save(path, {{"a", 1}, {"a", 2}}));
  EXPECT_EQ(load(path, "kept").as<int>(), 5);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST_F(Jld, ADictionaryWithTooFewValuesIsDamage) {
  save(path, {{"d", Value::dictionary({{"a", 1}, {"b", 2}})}, {"short", Value::array({Value(1)})}});
  {
    const File file(path, Mode::edit);
    const Dataset d = file.dataset("d");
    const Values fields = d.read_values();
    const_cast<Reference*>(reinterpret_cast<const Reference*>(fields.bytes.data()))[1] =
        file.object("short").reference();
    d.write(Source{fields.type, fields.bytes.data()});
  }
  EXPECT_FAILURE(corrupt, "/d: a Dict{String, Int32} lacks", load(path, "d"));
}

}  // namespace
}  // namespace pentad::jld

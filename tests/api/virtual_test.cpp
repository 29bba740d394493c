#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdlib>
#include <random>
#include <set>

#include "api/with_files.hpp"

namespace pentad {
namespace {

using Virtual = WithFiles;

/// Random selections, with the offsets of their elements worked out index by index.
class Picker {
 public:
  struct Pick {
    Selection selection;
    std::vector<std::uint64_t> offsets{0};
  };

  explicit Picker(unsigned seed) : random_(seed) {}
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  Shape shape() {
    Shape made;
    for (std::uint64_t rank = 1 + below(3); made.rank() < rank;) made.push_back(1 + below(rank == 1 ? 90 : 9));
    return made;
  }

  Pick slices(const Shape& extent) {
    std::vector<Slice> taken;
    for (const std::uint64_t length : extent) {
      const std::uint64_t start = below(2) * below(length);
      Slice slice(start, length - below(2) * below(length - start), 1 + below(2) * below(4));
      slice.block = 1 + below(slice.step);
      taken.push_back(slice);
    }
    return listed(Selection(taken), extent);
  }

  Pick region(const Shape& extent) {
    Region united;
    std::set<std::uint64_t> offsets;
    for (int part = 0; part < 2; ++part) {
      const Pick pick = slices(extent);
      united |= Region(pick.selection.slices());
      offsets.insert(pick.offsets.begin(), pick.offsets.end());
    }
    return {united, {offsets.begin(), offsets.end()}};
  }

  Pick any(const Shape& extent) {
    if (const std::uint64_t kind = below(6); kind < 4) return kind == 0 ? region(extent) : slices(extent);
    std::vector<std::uint64_t> indices;
    if (below(2) == 0) {
      const std::size_t axis = below(extent.rank());
      for (std::uint64_t count = 1 + below(6); indices.size() < count;) indices.push_back(below(extent[axis]));
      return listed(slices(extent).selection.along(axis, indices), extent);
    }
    std::vector<std::uint64_t> offsets(1 + below(20));
    for (std::uint64_t& offset : offsets) {
      for (const std::uint64_t length : extent) offset = offset * length + indices.emplace_back(below(length));
    }
    return {Selection::points(extent.rank(), indices), offsets};
  }

  /// An array, and `counts` of its elements: in that shape or flat, with gaps or without.
  std::pair<Shape, Pick> holding(Shape counts) {
    if (below(3) == 0) counts = {counts.elements()};
    Shape extent;
    std::vector<Slice> taken;
    for (const std::uint64_t count : counts) {
      if (count == 1 && below(2) == 0) continue;
      const std::uint64_t block = count % 2 == 0 ? 1 + below(2) : 1;
      taken.push_back(Slice::blocks(below(2), block + below(2), count / block, block));
      extent.push_back(taken.back().stop + below(2));
    }
    return {extent, listed(Selection(taken), extent)};
  }

 private:
  static Pick listed(const Selection& selection, const Shape& extent) {
    Pick pick{selection};
    for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
      const Slice slice = selection.slices()[axis];
      std::vector<std::uint64_t> indices;
      for (std::uint64_t index = slice.start; index < std::min(slice.stop, extent[axis]); ++index) {
        if ((index - slice.start) % slice.step < slice.block) indices.push_back(index);
      }
      if (selection.indices_along(axis) != nullptr) indices = *selection.indices_along(axis);
      for (const std::uint64_t outer : std::exchange(pick.offsets, {})) {
        for (const std::uint64_t index : indices) pick.offsets.push_back(outer * extent[axis] + index);
      }
    }
    return pick;
  }

  std::mt19937 random_;
};

TEST_F(Virtual, AgreesWithAModelOnAnySelections) {
  constexpr int fill = -1;
  const File file = create("a.h5");
  for (unsigned seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Picker picker(seed);
    const Group group = file.create_group(std::to_string(seed));
    const Shape extent = picker.shape();
    Numbers model(extent.elements(), fill);
    DatasetOptions options{.type = type_of<float>(), .fill = fill};
    for (int index = 0, count = 1 + static_cast<int>(picker.below(3)); index < count; ++index) {
      const Picker::Pick mapped = picker.below(4) == 0 ? picker.region(extent) : picker.slices(extent);
      const auto [shape, taken] = picker.holding(mapped.selection.shape_in(extent));
      const Dataset source = group.write(std::to_string(index), ramp(shape, 100000 * index));
      options.sources.push_back({".", source.path(), taken.selection, mapped.selection});
      for (std::size_t i = 0; i < mapped.offsets.size(); ++i) {
        model[mapped.offsets[i]] = 100000 * index + static_cast<int>(taken.offsets[i]);
      }
    }
    const Dataset data = group.create_dataset<int>("v", extent, options);
    for (int round = 0; round < 8; ++round) {
      const Picker::Pick request = picker.any(extent);
      const auto [shape, part] = picker.holding(request.selection.shape_in(extent));
      Array<int> memory = ramp(shape, -9000000);
      Numbers expected(memory.begin(), memory.end());
      Numbers dense;
      for (std::size_t i = 0; i < part.offsets.size(); ++i) {
        expected[part.offsets[i]] = dense.emplace_back(model[request.offsets[i]]);
      }
      ASSERT_EQ(numbers(data, request.selection), dense);
      data.read_into(target(memory, &part.selection), request.selection);
      ASSERT_EQ(Numbers(memory.begin(), memory.end()), expected);

      memory = ramp(shape, 1000 * round + 7);
      const auto write = [&] { data.write(source(memory, &part.selection), request.selection); };
      if (std::ranges::count(dense, fill) > 0) {
        EXPECT_FAILURE(out_of_range, "mapped to no source", write());
      } else {
        write();
        for (std::size_t i = 0; i < part.offsets.size(); ++i) model[request.offsets[i]] = memory[part.offsets[i]];
      }
      ASSERT_EQ(numbers(data), model);
    }
  }
}

TEST_F(Virtual, ConvertsEachSourceByItself) {
  save(path_of("wide.h5"), "d", std::vector<double>{1, 300});
  save(path_of("narrow.h5"), "d", std::vector<std::uint8_t>{3, 4});
  save(path_of("text.h5"), "d", std::vector<std::string>{"a", "text that is too long to lie in its string"});
  const File file = create("a.h5");
  const Dataset data =
      file.create_dataset<int>("v", {2, 2}, {.sources = {{"wide.h5", "d", {}, {0}}, {"narrow.h5", "d", {}, {1}}}});
  EXPECT_FAILURE(value_overflow, "source d in wide.h5", data.read<std::uint8_t>());
  EXPECT_FAILURE(value_overflow, "source d in narrow.h5", data.write(Numbers{9, 9, 9, 256}));
  EXPECT_EQ(numbers(data), (Numbers{1, 300, 3, 4}));
  data.write(Numbers{7, 8}, {all, 0});
  const Dataset text = file.create_dataset<std::string>("t", {3}, {.sources = {{"text.h5", "d", {}, {{0, 3, 2}}}}});
  EXPECT_EQ(text.read_as<std::vector<std::string>>(),
            (std::vector<std::string>{"a", "", "text that is too long to lie in its string"}));
  file.close();
  EXPECT_EQ(load<int>(path_of("narrow.h5"), "d")[0], 8);
}

TEST_F(Virtual, NamesAMissingSourceOrFillsIt) {
  std::filesystem::create_directory(path_of("far"));
  save(path_of("one.h5"), "d", ramp({2}, 1));
  save(path_of("far/two.h5"), "d", ramp({2}, 3));
  create("a.h5").create_dataset<int>("v", {2, 2},
                                     {.fill = 9, .sources = {{"one.h5", "d", {}, {0}}, {"two.h5", "d", {}, {1}}}});
  const Dataset data = File(path_of("a.h5")).dataset("v");
  EXPECT_EQ(numbers(data, {0}), (Numbers{1, 2}));
  EXPECT_FAILURE(not_found, "source d in two.h5 is missing", numbers(data));
  EXPECT_EQ(numbers(File(path_of("a.h5"), Mode::read, {.fill_missing_sources = true}).dataset("v")),
            (Numbers{1, 2, 9, 9}));
  setenv("HDF5_VDS_PREFIX", "${ORIGIN}/far", 1);
  EXPECT_EQ(numbers(data), (Numbers{1, 2, 3, 4}));
  unsetenv("HDF5_VDS_PREFIX");
  EXPECT_FAILURE(read_only, "reading only", data.write(1, {0, 0}));
}

TEST_F(Virtual, FollowsSourcesAsTheyGrow) {
  const File file = create("a.h5");
  const Dataset even = file.write("even", ramp({1}), {.max_shape = {unlimited}});
  const Dataset odd = file.write("odd", ramp({2}, 10), {.max_shape = {unlimited}});
  const Dataset turns = file.create_dataset<int>(
      "turns", {0},
      {.max_shape = {unlimited},
       .fill = -1,
       .sources = {{".", "even", {all}, {{0, Slice::end, 2}}}, {".", "odd", {all}, {{1, Slice::end, 2}}}}});
  EXPECT_EQ(numbers(turns), (Numbers{0, 10, -1, 11}));
  even.append(Numbers{1, 2});
  EXPECT_EQ(numbers(turns, {2}), Numbers{1});
  EXPECT_EQ(turns.shape(), Shape(5));

  const Dataset blocks = file.create_dataset<int>(
      "blocks", {0}, {.max_shape = {unlimited}, .sources = {{".", "%%%b", {}, {Slice::blocks(1, 3, unlimited, 2)}}}});
  EXPECT_EQ(blocks.shape(), Shape(0));
  for (const int block : {0, 1, 3}) file.write(fmt::format("%{}", block), ramp({2}, 10 * block + 1));
  EXPECT_EQ(numbers(blocks), (Numbers{0, 1, 2, 0, 11, 12}));
}

TEST_F(Virtual, NestsButRefusesCycles) {
  const File file = create("a.h5");
  create("b.h5").create_dataset<int>("inner", {2}, {.sources = {{"a.h5", "data", {{1, 3}}, {}}}});
  const Dataset data = file.write("data", ramp({3}));
  const Dataset outer = file.create_dataset<int>("outer", {2}, {.sources = {{"b.h5", "inner", {}, {}}}});
  outer.write(7, {1});
  EXPECT_EQ(numbers(outer), (Numbers{1, 7}));
  EXPECT_EQ(numbers(data), (Numbers{0, 1, 7}));

  create("c.h5").create_dataset<int>("pong", {2}, {.sources = {{"a.h5", "ping", {}, {}}}});
  const Dataset ping = file.create_dataset<int>("ping", {2}, {.sources = {{"c.h5", "pong", {}, {}}}});
  EXPECT_FAILURE(corrupt, "cycle", numbers(ping));
  EXPECT_FAILURE(corrupt, "cycle", ping.write(1, {0}));
  const Dataset self =
      file.create_dataset<int>("self", {0}, {.max_shape = {unlimited}, .sources = {{".", "self", {all}, {all}}}});
  EXPECT_FAILURE(corrupt, "cycle", self.shape());
}

TEST_F(Virtual, RefusesMappingsThatMakeNoSense) {
  const File file = create("a.h5");
  const auto make = [&](const VirtualSource& source) { file.create_dataset<int>("v", {4}, {.sources = {source}}); };
  EXPECT_FAILURE(invalid_argument, "3 of its elements", make({".", "d", {{0, 3}}, {}}));
  EXPECT_FAILURE(invalid_argument, "unlimited axis", make({".", "d%b", {}, {}}));
  EXPECT_FAILURE(invalid_argument, "%%", make({"100%.h5", "d", {}, {}}));
  EXPECT_FAILURE(invalid_argument, "points", make({".", "d", {}, Selection::points(1, {1})}));
  EXPECT_FAILURE(out_of_range, "outside", make({".", "d", {}, {4}}));
  file.write("d", ramp({3}));
  make({".", "d", {}, {}});
  EXPECT_FAILURE(out_of_range, "3 of its elements are mapped to 4", file.read<int>("v"));
}

TEST_F(Virtual, ReadsAndWritesManySourcesWithFewDescriptors) {
  constexpr int count = 300;
  constexpr int width = 4096;
  DatasetOptions options;
  for (int row = 0; row < count; ++row) {
    options.sources.push_back({std::to_string(row), "d", {}, {row}});
    save(path_of(std::to_string(row)), "d", ramp({width}, row * width), {.filters = {lz4()}});
  }
  create("a.h5").create_dataset<int>("v", {count, width}, options);

  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few{64, before.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  EXPECT_TRUE(std::ranges::equal(load<int>(path_of("a.h5"), "v"), ramp({count, width})));
  File(path_of("a.h5"), Mode::edit, {.durability = Durability::process})
      .dataset("v")
      .write(Numbers(count, -1), {all, 5});
  setrlimit(RLIMIT_NOFILE, &before);

  // A read that opened any other source would find that it is no longer HDF5.
  for (int row = 1; row < count; ++row) std::filesystem::resize_file(path_of(std::to_string(row)), 1);
  EXPECT_EQ(numbers(File(path_of("a.h5")).dataset("v"), {0, {4, 6}}), (Numbers{4, -1}));
}

}  // namespace
}  // namespace pentad

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

constexpr int fill = -7;

/// A selection, and the positions that it takes, worked out one by one.
struct Pick {
  Selection selection;
  std::vector<Shape> positions;
};

std::vector<Shape> product(const std::vector<std::vector<std::uint64_t>>& axes) {
  std::vector<Shape> positions(1);
  for (const auto& indices : axes) {
    std::vector<Shape> longer;
    for (const Shape& position : positions) {
      for (const std::uint64_t index : indices) longer.emplace_back(position).push_back(index);
    }
    positions = std::move(longer);
  }
  return positions;
}

/// A dataset under random changes, beside a plain array that goes through the same.
class Trial {
 public:
  Trial(const File& file, unsigned seed) : file_(file), random_(seed), dataset_(create(std::to_string(seed))) {}

  void step() {
    switch (below(10)) {
      case 0: file_.flush(); break;
      case 1: resize(); break;
      case 2: scan(); break;
      case 3:
      case 4:
      case 5: write(pick()); break;
      default: check(pick());
    }
  }

  void check_all() { check({{}, everything()}); }
  void reopen(const File& file) { dataset_ = file.dataset(dataset_.path()); }

 private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  Dataset create(const std::string& name) {
    const std::size_t rank = 1 + below(3);
    DatasetOptions options{.fill = fill};
    const bool is_chunked = below(4) != 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      limits_.push_back(std::array{3000, 60, 14}[rank - 1]);
      shape_.push_back(1 + below(limits_.back()));
      if (is_chunked) options.chunks.push_back(1 + below(limits_.back()) / (1 + below(6)));
      if (is_chunked) options.max_shape.push_back(below(2) == 0 ? unlimited : limits_.back());
    }
    if (is_chunked && below(2) == 0) options.filters = {shuffle(), deflate(1)};
    options.compact = !is_chunked && below(3) == 0;
    options.type = below(2) == 0 ? type_of<int>() : Datatype::integer(8, true, ByteOrder::big);
    if (below(2) == 0) options.fill = fill_ = 0;
    model_.assign(limits_.elements(), fill_);
    const Dataset dataset = file_.create_dataset<int>(name, shape_, options);
    if (below(2) == 0) dataset.set_cache({.size = below(3) * 3000, .preemption = 0.5 * static_cast<double>(below(3))});
    return dataset;
  }

  int& at(const Shape& position) {
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < position.rank(); ++axis) index = index * limits_[axis] + position[axis];
    return model_[index];
  }

  static std::vector<std::uint64_t> indices_of(const Slice& slice) {
    std::vector<std::uint64_t> indices;
    for (std::uint64_t index = slice.start; index < slice.stop; ++index) {
      if ((index - slice.start) % slice.step < slice.block) indices.push_back(index);
    }
    return indices;
  }

  static Pick pick_of(const std::vector<Slice>& slices) {
    std::vector<std::vector<std::uint64_t>> axes(slices.size());
    std::ranges::transform(slices, axes.begin(), indices_of);
    return {Selection(slices), product(axes)};
  }

  std::vector<Shape> everything() const {
    std::vector<Slice> slices;
    for (const std::uint64_t extent : shape_) slices.emplace_back(0, extent);
    return pick_of(slices).positions;
  }

  std::vector<Slice> any_slices() {
    std::vector<Slice> slices;
    for (const std::uint64_t extent : shape_) {
      const std::uint64_t start = below(3) == 0 ? 0 : below(extent);
      Slice& slice = slices.emplace_back(start, below(3) == 0 ? extent : start + 1 + below(extent - start));
      if (below(2) == 0) slice.step = 1 + below(7);
      if (below(2) == 0) slice.block = 1 + below(slice.step);
    }
    return slices;
  }

  Pick pick() {
    const std::vector<Slice> slices = any_slices();
    Pick picked = pick_of(slices);
    const std::uint64_t kind = below(6);
    if (kind == 0) {
      std::vector<std::uint64_t> coordinates;
      picked.positions.assign(1 + below(50), {});
      for (Shape& position : picked.positions) {
        for (const std::uint64_t extent : shape_) position.push_back(coordinates.emplace_back(below(extent)));
      }
      picked.selection = Selection::points(shape_.rank(), coordinates);
    } else if (kind == 1) {
      std::vector<std::vector<std::uint64_t>> axes(slices.size());
      std::ranges::transform(slices, axes.begin(), indices_of);
      const std::size_t axis = below(shape_.rank());
      axes[axis].resize(1 + below(20));
      for (std::uint64_t& index : axes[axis]) index = below(shape_[axis]);
      if (below(2) == 0) std::ranges::sort(axes[axis]);
      picked = {picked.selection.along(axis, axes[axis]), product(axes)};
    } else if (kind == 2) {
      const std::vector<Slice> others = any_slices();
      std::vector<Shape> both;
      std::ranges::set_union(picked.positions, pick_of(others).positions, std::back_inserter(both),
                             std::ranges::lexicographical_compare);
      picked = {Region(slices) | Region(others), both};
    }
    return picked;
  }

  void write(const Pick& picked) {
    std::vector<int> values;
    values.reserve(picked.positions.size());
    for (const Shape& position : picked.positions) values.push_back(at(position) = static_cast<int>(below(1000)));
    if (below(4) != 0) return dataset_.write(values, picked.selection);
    std::vector<int> spread(2 * values.size());
    for (std::size_t i = 0; i < values.size(); ++i) spread[2 * i] = values[i];
    const Selection evens{{0, spread.size(), 2}};
    dataset_.write(source(spread, &evens), picked.selection);
  }

  void check(const Pick& picked) {
    std::vector<int> expected;
    expected.reserve(picked.positions.size());
    for (const Shape& position : picked.positions) expected.push_back(at(position));
    ASSERT_EQ(dataset_.read_as<std::vector<int>>(picked.selection), expected) << dataset_.path();
  }

  /// The same selection index by index along one axis, which is what reading ahead and shifted plans serve.
  void scan() {
    std::vector<Slice> slices = any_slices();
    const std::size_t axis = below(shape_.rank());
    const bool backwards = below(2) == 0;
    for (std::uint64_t index = 0; index < std::min<std::uint64_t>(shape_[axis], 40); ++index) {
      slices[axis] = backwards ? shape_[axis] - 1 - index : index;
      below(20) == 0 ? write(pick_of(slices)) : check(pick_of(slices));
    }
  }

  void resize() {
    if (dataset_.layout() != Layout::chunked) return;
    const std::vector<Shape> before = everything();
    const std::size_t axis = below(shape_.rank());
    shape_[axis] = 1 + below(limits_[axis]);
    dataset_.resize(shape_);
    for (const Shape& position : before) {
      if (position[axis] >= shape_[axis]) at(position) = fill_;
    }
  }

  const File& file_;
  std::mt19937 random_;
  Shape limits_;
  Shape shape_;
  int fill_ = fill;
  std::vector<int> model_;
  Dataset dataset_;
};

class ElementsTest : public InTemporaryFolder, public testing::WithParamInterface<Format> {};

TEST_P(ElementsTest, FollowAPlainArrayThroughAnySelectionsResizesAndCacheSizes) {
  const File file(path, Mode::create, {.format = GetParam()});
  std::vector<Trial> trials;
  trials.reserve(80);
  for (unsigned seed = 0; seed < 80; ++seed) trials.emplace_back(file, seed);
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    for (Trial& trial : trials) trial.step();
  }
  file.close();
  for (const bool mapped : {false, true}) {
    const File reopened(path, Mode::read, {.mapped = mapped});
    for (Trial& trial : trials) {
      trial.reopen(reopened);
      trial.check_all();
    }
    reopened.close();
  }
}

TEST_P(ElementsTest, SurviveTransfersThatAreSharedAmongThreads) {
  const Shape shape{37, 200, 150};
  Array<float> data(shape);
  std::iota(data.begin(), data.end(), 0.0F);
  const std::vector<DatasetOptions> layouts{{},
                                            {.type = Datatype::floating(8, ByteOrder::big)},
                                            {.chunks = shape},
                                            {.chunks = {1, 200, 150}},
                                            {.chunks = {3, 11, 7}},
                                            {.chunks = {10, 64, 64}, .filters = {shuffle(), lz4()}}};
  {
    const File file(path, Mode::create, {.format = GetParam()});
    for (std::size_t i = 0; i < layouts.size(); ++i) file.write(std::to_string(i), data, layouts[i]);
  }
  const File file(path);
  for (const Link& link : file.links()) {
    const Dataset dataset = file.dataset(link.name);
    EXPECT_TRUE(std::ranges::equal(dataset.read<float>(), data)) << link.name;
    EXPECT_TRUE(std::ranges::equal(dataset.read<double>(), data)) << link.name;
    EXPECT_EQ(dataset.read<float>({{1, 37, 2}, {0, 200, 2}, {1, 150, 2}})(17, 99, 74), data(35, 198, 149));
    for (int plane = 0; plane < 37; ++plane) ASSERT_EQ(dataset.read<float>({plane})(199, 3), data(plane, 199, 3));
  }
}

TEST_P(ElementsTest, KeepWhatLiesBetweenClustersOfShortRuns) {
  const std::vector<DatasetOptions> layouts{
      {}, {.type = Datatype::integer(8, true, ByteOrder::big)}, {.chunks = {300, 900}}};
  const Selection clusters{{3, 600, 97}, {5, 900, 83}};
  // A lone point waits to be merged while the cluster around it is read.
  const Selection points = Selection::points(2, {500, 11, 500, 10, 500, 12, 500, 14, 500, 12});
  Array<int> expected({600, 900});
  std::iota(expected.begin(), expected.end(), 0);
  const File file(path, Mode::create, {.format = GetParam()});
  for (std::size_t i = 0; i < layouts.size(); ++i) file.write(std::to_string(i), expected, layouts[i]);

  for (int row = 3; row < 600; row += 97) {
    for (int column = 5; column < 900; column += 83) expected(row, column) = -1;
  }
  std::ranges::copy(std::array{-3, -2, -6}, &expected(500, 10));
  expected(500, 14) = -5;
  for (const Link& link : file.links()) {
    const Dataset dataset = file.dataset(link.name);
    dataset.write(std::vector(77, -1), clusters);
    dataset.write(std::array{-2, -3, -4, -5, -6}, points);
    EXPECT_EQ(dataset.read_as<std::vector<int>>(clusters), std::vector(77, -1)) << link.name;
    EXPECT_TRUE(std::ranges::equal(dataset.read<int>(), expected)) << link.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, ElementsTest, testing::Values(Format::v1_8, Format::v1_10));

}  // namespace
}  // namespace pentad

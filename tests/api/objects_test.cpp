#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <string>
#include <vector>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace {

enum class Phase : std::uint8_t { solid, liquid };

struct Sample {
  double time = 0;
  Phase phase = Phase::solid;
  std::string label;
  std::vector<int> counts;
  bool operator==(const Sample&) const = default;
};

struct Padded {
  char small;
  long double large;
};

/// A user's own container.
struct Matrix {
  std::size_t rows = 0;
  std::vector<float> cells;
};

}  // namespace

template <>
struct pentad::Describe<Phase> {
  static Datatype type() { return enumeration<Phase>({{"solid", Phase::solid}, {"liquid", Phase::liquid}}); }
};

template <>
struct pentad::Describe<Sample> {
  static Datatype type() {
    return compound<Sample>(
        {{"time", &Sample::time}, {"phase", &Sample::phase}, {"label", &Sample::label}, {"counts", &Sample::counts}});
  }
};

template <>
struct pentad::Describe<Padded> {
  static Datatype type() { return compound<Padded>({{"small", &Padded::small}, {"large", &Padded::large}}); }
};

template <>
struct pentad::Describe<Matrix> {
  using Element = float;
  static Shape shape(const Matrix& m) { return {m.rows, m.rows == 0 ? 0 : m.cells.size() / m.rows}; }
  static auto* data(auto& m) { return m.cells.data(); }
  static void resize(Matrix& m, const Shape& shape) { m = {shape[0], std::vector<float>(shape.elements())}; }
};

namespace pentad {
namespace {

class ObjectsTest : public InTemporaryFolder {
 protected:
  std::vector<std::string> names(const Group& group) const {
    std::vector<std::string> all;
    for (const Link& link : group.links()) all.push_back(link.name);
    return all;
  }

  const File file{path, Mode::create};
};

TEST_F(ObjectsTest, TakeAUsersStructsAndContainers) {
  const std::vector<Sample> samples{{1.5, Phase::liquid, "wet", {1, 2}}, {2.5, Phase::solid, "", {}}};
  EXPECT_EQ(file.write("samples", samples).read_as<std::vector<Sample>>(), samples);

  const Dataset matrix = file.write("matrix", Matrix{2, {1, 2, 3, 4, 5, 6}});
  EXPECT_EQ(matrix.shape(), Shape(2, 3));
  EXPECT_EQ(matrix.read_as<Matrix>({all, {1, 3}}).cells, (std::vector<float>{2, 3, 5, 6}));
  EXPECT_EQ((matrix.read_as<std::vector<std::array<int, 3>>>()[1]), (std::array{4, 5, 6}));
  EXPECT_EQ(matrix.read_as<std::complex<double>>({1, 0}), 4.0);

  const Array<std::string_view> words =
      file.write("words", std::vector<std::string>{"α", "beta"}).read<std::string_view>();
  EXPECT_EQ(words[0], "α");
}

TEST_F(ObjectsTest, NeverStoreAStructsPadding) {
  std::array<Padded, 1> values{};
  std::memset(values.data(), 0xff, sizeof values);
  values[0].small = 1;
  values[0].large = 0;
  const RawChunk stored = file.write("padded", values, {.chunks = {1}}).read_raw_chunk({0}).value();
  EXPECT_EQ(std::ranges::count(stored.bytes, std::byte{0}), sizeof(Padded) - 1);
}

TEST_F(ObjectsTest, AreUnchangedByAWriteThatIsRefused) {
  const Dataset bytes = file.write("bytes", std::vector<std::uint8_t>{1, 2}, {.max_shape = {4}});
  EXPECT_FAILURE(value_overflow, "/bytes: element [1]", bytes.write(std::vector{7, 300}));
  EXPECT_FAILURE(value_overflow, "300", bytes.append(std::vector{7, 300}));
  EXPECT_FAILURE(out_of_range, "maximum shape [4]", bytes.append(std::vector{7, 8, 9}));
  EXPECT_FAILURE(invalid_argument, "shape [3]", bytes.write(std::vector{7, 8, 9}));
  EXPECT_FAILURE(out_of_range, "", bytes.write(7, {2}));
  EXPECT_FAILURE(type_mismatch, "cannot convert", bytes.write("text", {0}));
  EXPECT_EQ(bytes.read_as<std::vector<int>>(), (std::vector{1, 2}));

  EXPECT_FAILURE(value_overflow, "", file.write("new/bytes", 300, {.type = type_of<std::uint8_t>()}));
  EXPECT_FAILURE(already_exists, "/bytes", file.write("bytes", 1));
  EXPECT_EQ(names(file), std::vector<std::string>{"bytes"});

  const std::array<int, 6> six{};
  EXPECT_FAILURE(invalid_argument, "[3, 2]", file.create_dataset<int>("wide", {2, 3}).write(Span(six.data(), {3, 2})));
}

TEST_F(ObjectsTest, AreFoundThroughEveryKindOfLink) {
  save(folder / "other.h5", "far/value", 7);
  file.write("a/b/value", 3);
  file.link_hard("hard", file.group("a/b"));
  file.link_soft("a/soft", "b/value");
  file.link_external("external", "other.h5", "/far");
  file.link_soft("loop", "loop");
  EXPECT_EQ(file.dataset("//hard/./value"), file.dataset("a/soft"));
  EXPECT_EQ(file.group("hard").link_count(), 2U);
  EXPECT_EQ(file.group("a").dataset("/external/value").read_as<int>(), 7);
  EXPECT_FALSE(file.contains("loop"));
  EXPECT_FAILURE(not_found, "cycle", file.object("loop"));
  EXPECT_FAILURE(not_found, "/a/c/d: no object named c", file.object("a/c/d"));
  EXPECT_FAILURE(type_mismatch, "a group, not a dataset", file.dataset("a"));

  file.write("external/added", 8);
  file.close();
  EXPECT_EQ(load<int>(folder / "other.h5", "far/added")[0], 8);
}

TEST_F(ObjectsTest, MoveButNotIntoThemselves) {
  const Dataset value = file.write("a/b/value", 3);
  EXPECT_FAILURE(invalid_argument, "into itself", file.move("a", "a/b/c"));
  file.link_soft("shortcut", "a/b");
  EXPECT_FAILURE(invalid_argument, "into itself", file.move("a", "shortcut/c"));
  EXPECT_FAILURE(invalid_argument, "into itself", file.group("a/b").move("/a", "c"));
  file.remove("shortcut");
  file.move("a/b", "c/d");
  file.remove("a");
  EXPECT_EQ(file.dataset("c/d/value"), value);
  EXPECT_EQ(names(file), std::vector<std::string>{"c"});
}

TEST_F(ObjectsTest, KeepTheirOrderOfCreationOnRequest) {
  const Group group = file.create_group("ordered", {.track_order = true});
  std::vector<std::string> expected;
  for (int i = 30; i > 0; --i) {
    group.write(expected.emplace_back(std::to_string(i)), i);
    group.set_attribute(expected.back(), i);
  }
  group.set_attribute("30", std::vector(20'000, 1.0));
  group.rename_attribute("29", "renamed");
  file.close();

  const Group reopened = File(path).group("ordered");
  EXPECT_EQ(names(reopened), expected);
  const std::vector<Attribute> attributes = reopened.attributes();
  EXPECT_EQ(attributes[0].shape(), Shape(20'000));
  EXPECT_EQ(attributes[1].name(), "renamed");
  EXPECT_EQ(attributes[29].read_as<int>(), 1);
}

TEST_F(ObjectsTest, NameAFilterThatIsMissingAndUseOneThatIsRegistered) {
  const DatasetOptions options{.filters = {{.id = 411, .optional = false}}};
  EXPECT_FAILURE(missing_filter, "411", file.write("flipped", std::vector{1, 2}, options));
  const auto flip = [](Buffer& chunk, auto) { std::ranges::reverse(chunk); };
  register_filter({.id = 411, .name = "flip", .encode = flip, .decode = flip});
  const Dataset dataset = file.write("flipped", std::vector<std::uint8_t>{1, 2}, options);
  EXPECT_EQ(dataset.read_raw_chunk({0}).value().bytes.data()[0], std::byte{2});
  EXPECT_EQ(dataset.read<int>()[0], 1);
}

}  // namespace
}  // namespace pentad

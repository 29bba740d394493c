#include "pentad/many.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "api/with_files.hpp"
#include "many/read_ahead.hpp"
#include "pentad/jld.hpp"
#include "pentad/netcdf.hpp"

namespace pentad {
namespace {

using namespace std::chrono_literals;

template <class Range>
auto listed(const Range& range) {
  return std::vector(range.begin(), range.end());
}

class Many : public WithFiles {
 protected:
  /// A file whose `x` holds the numbers from `first` on.
  void add(const Shape& shape, int first, const DatasetOptions& options = {}) {
    save(next_path(), "x", ramp(shape, first), options);
  }
  /// The same in Julia's column-major order.
  void add_julia(const Shape& shape, int first) {
    jld::save(next_path(), {{"x", jld::Value::array(listed(ramp(shape, first)), shape)}});
  }
  const std::filesystem::path& next_path() { return paths.emplace_back(path_of(std::to_string(paths.size()))); }

  /// Enough opens for helper threads to start.
  std::vector<std::filesystem::path> repeated(std::size_t times) const {
    std::vector<std::filesystem::path> all_of_them;
    for (std::size_t i = 0; i < times; ++i) all_of_them.insert(all_of_them.end(), paths.begin(), paths.end());
    return all_of_them;
  }

  ManyOptions skipping(Join join) {
    skipped.clear();
    return {.join = join, .on_bad_file = [this](std::size_t index, const Error& error) {
              EXPECT_TRUE(std::string_view(error.what()).starts_with(paths[index % paths.size()].native() + ": "));
              skipped.push_back(index);
            }};
  }

  std::vector<std::filesystem::path> paths;
  std::vector<std::size_t> skipped;
};

TEST_F(Many, StacksInTheOrderGiven) {
  for (int file = 0; file < 50; ++file) add({2, 3}, 6 * file);
  const Array<double> stacked = read_many<double>(repeated(40), "x");
  ASSERT_EQ(stacked.shape(), Shape(2000, 2, 3));
  for (std::size_t i = 0; i < stacked.size(); ++i) ASSERT_EQ(stacked[i], static_cast<double>(i % 300));
  EXPECT_EQ(listed(read_many<int>({paths[2], paths[0]}, "x", {.selection = {all, 1}})), (Numbers{13, 16, 1, 4}));
}

TEST_F(Many, ConcatenatesAndTellsTheRows) {
  add({2, 2}, 0);
  add({0, 2}, 0);
  add({3, 2}, 4, {.filters = {deflate(1)}});
  Numbers rows;
  const Array<int> joined = read_many<int>(
      paths, "x", {.join = Join::concatenate, .on_read = [&](auto, auto count) { rows.push_back(int(count)); }});
  EXPECT_EQ(joined.shape(), Shape(5, 2));
  EXPECT_EQ(listed(joined), listed(ramp({10})));
  EXPECT_EQ(rows, (Numbers{2, 0, 3}));
}

TEST_F(Many, NamesTheFirstBadFile) {
  add({4}, 300);
  add({5}, 0);
  save(next_path(), "x", std::vector<float>(4));
  save(next_path(), "x", 1);
  EXPECT_FAILURE(invalid_argument, "/1: x: its shape [5] cannot be stacked with [4]",
                 read_many<int>(repeated(500), "x"));
  EXPECT_FAILURE(type_mismatch, "/2: x: its type is float32", read_many_values({paths[0], paths[2]}, "x"));
  EXPECT_FAILURE(value_overflow, "/0: /x: ", read_many<std::int8_t>({paths[2], paths[0]}, "x"));
  EXPECT_FAILURE(out_of_range, "/0: x: index 4", read_many<int>({paths[1], paths[0]}, "x", {.selection = {4}}));
  EXPECT_FAILURE(invalid_argument, "/3: x: it is a single",
                 read_many<int>({paths[3]}, "x", {.join = Join::concatenate}));
  EXPECT_FAILURE(invalid_argument, "no files", read_many<int>({}, "x"));
  EXPECT_FAILURE(not_found, "any of the 4 files", read_many<int>(paths, "y", skipping(Join::stack)));
}

TEST_F(Many, SkipsBadFilesAndClosesTheGaps) {
  next_path();
  add({2, 2}, 0);
  add({2, 3}, 0);
  add({2, 2}, 4);
  // This one opens, and fails only once its elements are read.
  add({2, 2}, 0, {.filters = {fletcher32()}});
  const std::uint64_t chunk = File(paths.back()).dataset("x").stored_chunks()[0].offset;
  std::fstream(paths.back()).seekp(static_cast<std::streamoff>(chunk)).put('!');
  add({2, 2}, 8);

  std::vector<std::size_t> bad;
  for (std::size_t index = 0; index < 1200; index += 2) bad.push_back(index);
  for (const Join join : {Join::stack, Join::concatenate}) {
    const Array<int> joined = read_many<int>(repeated(200), "x", skipping(join));
    ASSERT_EQ(joined.shape(), join == Join::stack ? Shape(600, 2, 2) : Shape(1200, 2));
    for (std::size_t i = 0; i < joined.size(); ++i) ASSERT_EQ(joined[i], int(i % 12));
    EXPECT_EQ(skipped, bad);
  }
  int first = 0;
  for (const FileValues& file : read_each<int>(repeated(200), "x", skipping(Join::stack))) {
    ASSERT_EQ(file.as<int>()[0], std::exchange(first, (first + 4) % 12));
  }
  EXPECT_EQ(skipped, bad);
}

TEST_F(Many, KeepsTheTextOfStrings) {
  save(next_path(), "x", "a string that is too long to lie in a small buffer");
  jld::save(next_path(), {{"x", "fixed"}});
  jld::save(next_path(), {{"x", jld::Value::symbol("symbol")}});
  const Array<std::string_view> texts = read_many<std::string_view>(repeated(300), "x");
  ASSERT_EQ(texts.shape(), Shape(900));
  EXPECT_EQ(texts[897], "a string that is too long to lie in a small buffer");
  EXPECT_EQ(texts[898], "fixed");
  EXPECT_EQ(texts[899], "symbol");
}

TEST_F(Many, GivesJuliaArraysJuliasAxes) {
  for (const Shape& shape : {Shape(2, 3), Shape(130, 1, 70), Shape(2, 3, 4, 5)}) {
    paths.clear();
    add_julia(shape, 0);
    const Array<int> array = read_many<int>(paths, "x");
    ASSERT_EQ(Shape(std::span<const std::uint64_t>(array.shape()).subspan(1)), shape);
    for (std::size_t i = 0; i < array.size(); ++i) {
      std::size_t column_major = 0;
      for (std::size_t axis = shape.rank(), rest = i; axis-- > 0; rest /= shape[axis]) {
        column_major = column_major * shape[axis] + rest % shape[axis];
      }
      ASSERT_EQ(array[i], int(column_major));
    }
  }
}

TEST_F(Many, SelectsAndJoinsByJuliasAxes) {
  add_julia({2, 3}, 0);  // [0 2 4; 1 3 5]
  add({2, 3}, 10);
  const auto read = [&](const ManyOptions& options) { return listed(read_many<int>(paths, "x", options)); };
  EXPECT_EQ(read({.join = Join::concatenate}), (Numbers{0, 2, 4, 1, 3, 5, 10, 11, 12, 13, 14, 15}));
  EXPECT_EQ(read({.selection = {1}}), (Numbers{1, 3, 5, 13, 14, 15}));
  EXPECT_EQ(read({.selection = Selection().along(1, {2, 0})}), (Numbers{4, 0, 5, 1, 12, 10, 15, 13}));
  EXPECT_EQ(read({.selection = Selection::points(2, {0, 2, 1, 0})}), (Numbers{4, 1, 12, 13}));

  const ManyValues kept = read_many_values(paths, "x", {.keep_column_major = true});
  EXPECT_TRUE(kept.is_column_major);
  EXPECT_EQ(kept.shape, Shape(2, 2, 3));
  EXPECT_EQ(listed(std::span(reinterpret_cast<const int*>(kept.bytes.data()), 12)),
            (Numbers{0, 1, 2, 3, 4, 5, 10, 13, 11, 14, 12, 15}));

  jld::save(next_path(), {{"x", jld::Value::tuple({1, "two"})}});
  EXPECT_FAILURE(type_mismatch, "/2: x: it is a Tuple{", read({}));
}

TEST_F(Many, ReadsNetcdfRecordsAsNetcdfDoes) {
  for (const netcdf::Format format : {netcdf::Format::cdf1, netcdf::Format::netcdf4, netcdf::Format::cdf5}) {
    const netcdf::File file(next_path(), Mode::create, {format});
    const int records = file.define_dimension("record", unlimited);
    const netcdf::Variable x = file.define_variable("x", netcdf::TypeId::int32, {records});
    const netcdf::Variable longer = file.define_variable("longer", netcdf::TypeId::int32, {records});
    x.write(Numbers{7}, {{0, 1}});
    longer.write(Numbers{1, 2}, {{0, 2}});
    file.close();
  }
  constexpr int fill = -2147483647;
  EXPECT_EQ(listed(read_many<int>(paths, "/x", {.join = Join::concatenate})), (Numbers{7, fill, 7, fill, 7, fill}));
  EXPECT_FAILURE(not_found, "record", read_many<int>({paths[1]}, "record"));
}

TEST_F(Many, RunsForeignFiltersOnTheCaller) {
  static std::atomic<int> elsewhere = 0;
  register_filter({.id = 40001,
                   .name = "watching",
                   .encode = [](Buffer&, auto) {},
                   .decode = [caller = std::this_thread::get_id()](
                                 Buffer&, auto) { elsewhere += std::this_thread::get_id() != caller ? 1 : 0; }});
  for (int file = 0; file < 4; ++file) add({3}, 3 * file, {.filters = {{.id = 40001}}});
  EXPECT_EQ(read_many<int>(repeated(300), "x")(1199, 2), 11);
  for (const FileValues& file : read_each<int>(repeated(300), "x"))
    ASSERT_EQ(file.as<int>()[0], 3 * int(file.index % 4));
  EXPECT_EQ(elsewhere, 0);
}

TEST_F(Many, AReaderGoesOnAfterAnErrorAnInterruptionOrAFork) {
  add({1}, 0);
  next_path();
  add({3, 1}, 0);
  bool interrupts = false;
  ManyReader reader(repeated(2000), "x", {.check_in = [&] {
                      if (std::exchange(interrupts, false)) throw std::runtime_error("interrupted");
                    }});
  const auto reads_three = [&](std::size_t first) {
    const std::optional<FileValues> one = reader.next();
    const bool has_failed = fails(Errc::not_found, "/1: no such file", [&] { reader.next(); });
    const std::optional<FileValues> three = reader.next();
    return one && one->index == first && one->shape == Shape(1) && has_failed && three && three->shape == Shape(3, 1);
  };
  std::size_t index = 0;
  for (; index < 600; index += 3) ASSERT_TRUE(reads_three(index));
#ifndef __SANITIZE_THREAD__  // It cannot start threads in a child.
  const pid_t child = fork();
  for (; child == 0 && index < 6000; index += 3) {
    if (!reads_three(index)) _exit(1);
  }
  if (child == 0) _exit(0);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
#endif
  std::this_thread::sleep_for(30ms);
  interrupts = true;
  while (index < 6000) {
    try {
      EXPECT_EQ(reader.next().value().index, index);  // NOLINT(bugprone-unchecked-optional-access)
      ++index;
    } catch (const Error&) {
      ASSERT_EQ(index++ % 3, 1U);
    } catch (const std::runtime_error&) {
      EXPECT_FALSE(interrupts);
    }
  }
  EXPECT_FALSE(interrupts);
  EXPECT_FALSE(reader.next());
}

TEST(ReadAhead, HoldsNoMoreThanItsBudgetWhenSizesJump) {
  constexpr std::uint64_t budget = 1000;
  const auto size_of = [](std::size_t index) -> std::uint64_t { return index % 100 < 90 ? 1 : 3 * (index % 500); };
  const ManyOptions options{.read_ahead = budget};
  std::atomic<std::uint64_t> held = 0;
  ReadAhead files(0, 2000, options, [&](FileValues& values, ReadAhead::Turn& turn) {
    if (!turn.reserve(size_of(values.index))) return false;
    std::this_thread::sleep_for(10us);
    held += size_of(values.index);
    return true;
  });
  for (std::size_t index = 0; index < 2000; ++index) {
    ASSERT_EQ(files.take().values.index, index);
    // One array may be larger than the budget.
    ASSERT_LE(held -= size_of(index), std::max(budget, size_of(499)));
  }
}

TEST(ReadAhead, KeepsManyRequestsInFlightWhenStorageIsSlow) {
  if (std::getenv("PENTAD_THREADS") != nullptr) GTEST_SKIP() << "PENTAD_THREADS caps them";
  const ManyOptions options;
  std::atomic<int> in_flight = 0;
  std::atomic<bool> was_deep = false;
  ReadAhead files(0, 4000, options, [&](FileValues& /*values*/, ReadAhead::Turn& /*turn*/) {
    if (++in_flight >= 16) was_deep = true;
    std::this_thread::sleep_for(2ms);
    --in_flight;
    return true;
  });
  while (!was_deep && files.position() < 4000) files.take();
  EXPECT_TRUE(was_deep);
}

}  // namespace
}  // namespace pentad

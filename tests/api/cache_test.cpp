#include <numeric>
#include <string>
#include <vector>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

/// A 3 by 6 grid of chunks, each of 40,000 bytes.
class CacheTest : public InTemporaryFolder {
 protected:
  static constexpr std::uint64_t chunk_size = 40'000;
  static constexpr std::uint64_t total_size = 18 * chunk_size;

  CacheTest() {
    std::iota(data.begin(), data.end(), 0);
    save(path, "filtered", data, {.chunks = {100, 100}, .filters = {fletcher32()}});
    save(path, "plain", data, {.chunks = {100, 100}});
  }
  ~CacheTest() override { set_default_cache({}); }

  void read_by_columns(const Dataset& dataset) const {
    for (int column = 0; column < 600; ++column) ASSERT_EQ(dataset.read<int>({all, column})[299], data(299, column));
  }

  Array<int> data{{300, 600}};
};

TEST_F(CacheTest, DecodesEachChunkOnceHoweverFewTheSlots) {
  const Dataset dataset = File(path).dataset("filtered");
  const CacheSettings settings{.size = 10 << 20, .slots = 1, .preemption = 0.75};
  dataset.set_cache(settings);
  const CacheCounters before = cache_counters();
  read_by_columns(dataset);
  const CacheCounters counters = dataset.cache_counters();
  EXPECT_EQ(dataset.cache(), settings);
  EXPECT_EQ(counters.decoded_bytes, total_size);
  EXPECT_EQ(counters.hits + counters.misses, 1800U);
  EXPECT_LE(counters.misses, 18U);
  EXPECT_EQ(cache_counters().hits - before.hits, counters.hits);
}

TEST_F(CacheTest, OfSizeZeroKeepsNothing) {
  const Dataset dataset = File(path).dataset("filtered");
  dataset.set_cache({.size = 0});
  read_by_columns(dataset);
  EXPECT_EQ(dataset.cache_counters().hits, 0U);
  EXPECT_EQ(dataset.cache_counters().decoded_bytes, 1800 * chunk_size);
}

TEST_F(CacheTest, ThatIsTooSmallForTheWorkingSetKeepsPartOfIt) {
  const Dataset dataset = File(path).dataset("filtered");
  dataset.set_cache({.size = 2 * chunk_size + 2000});
  read_by_columns(dataset);
  EXPECT_GT(dataset.cache_counters().hits, 1100U);
  EXPECT_LE(dataset.cache_counters().cached_bytes, 2 * chunk_size);
}

TEST_F(CacheTest, KeepsWhatIsReadWholeOnlyOnceItIsReadAgain) {
  const Dataset dataset = File(path).dataset("filtered");
  dataset.read<int>();
  EXPECT_EQ(dataset.cache_counters().cached_bytes, 0U);
  dataset.read<int>();
  dataset.read<int>();
  EXPECT_EQ(dataset.cache_counters().decoded_bytes, 2 * total_size);
}

TEST_F(CacheTest, WithFullPreemptionDropsFinishedChunks) {
  const Dataset dataset = File(path).dataset("filtered");
  dataset.set_cache({.preemption = 1});
  read_by_columns(dataset);
  EXPECT_EQ(dataset.cache_counters().decoded_bytes, total_size);
  EXPECT_EQ(dataset.cache_counters().cached_bytes, 0U);
  EXPECT_FAILURE(invalid_argument, "from 0 to 1", dataset.set_cache({.preemption = 1.5}));
}

TEST_F(CacheTest, TakesAnUnfilteredChunkOnlyOnceReusePays) {
  const Dataset dataset = File(path).dataset("plain");
  dataset.read<int>({5, 5});
  EXPECT_EQ(dataset.cache_counters().cached_bytes, 0U);
  for (int row = 0; row < 50; ++row) dataset.read<int>({row, 5});
  EXPECT_EQ(dataset.cache_counters().cached_bytes, chunk_size);
}

TEST_F(CacheTest, KeepsNothingOfAClosedFile) {
  const File file(path);
  const Dataset dataset = file.dataset("filtered");
  dataset.read<int>({0});
  EXPECT_GT(cache_counters().cached_bytes, 0U);
  file.close();
  EXPECT_EQ(cache_counters().cached_bytes, 0U);
}

TEST_F(CacheTest, HoldsManyWritersToOneBudgetAndLosesNothing) {
  constexpr std::size_t budget = 5 * chunk_size;
  set_default_cache({.size = budget});
  const File file(path, Mode::edit, {.durability = Durability::process});
  std::vector<Dataset> datasets;
  datasets.reserve(20);
  for (int i = 0; i < 20; ++i) {
    datasets.push_back(file.create_dataset<int>(
        std::to_string(i), {0}, {.max_shape = {unlimited}, .chunks = {10'000}, .filters = {fletcher32()}}));
  }
  for (int value = 0; value < 5; ++value) {
    for (const Dataset& dataset : datasets) {
      dataset.append(value);
      ASSERT_LE(cache_counters().cached_bytes, budget);
    }
  }
  datasets[19].set_cache({.size = 0});
  for (const Dataset& dataset : datasets) EXPECT_EQ(dataset.read_as<std::vector<int>>(), (std::vector{0, 1, 2, 3, 4}));
}

}  // namespace
}  // namespace pentad

#include "transaction/allocator.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "model/failure.hpp"

namespace pentad {
namespace {

constexpr Address no_limit = Address{1} << 60;

TEST(Allocator, NeverHandsOutSpaceThatIsInUseOrStillPublished) {
  Allocator space(512, true, no_limit);
  std::mt19937 random(2);
  std::vector<Extent> used;
  std::vector<Extent> published;
  for (int step = 0; step < 5000; ++step) {
    if (step % 50 == 0) {
      space.mark_published();
      space.reclaim();
      published = used;
    } else if (random() % 2 == 0 && !used.empty()) {
      std::swap(used[random() % used.size()], used.back());
      space.release(used.back());
      used.pop_back();
    } else {
      const bool is_slot = random() % 3 == 0;
      const Extent block = is_slot ? space.allocate_slot(random() % 2 == 0 ? 256 : 60 + random() % 196)
                                   : space.allocate(1 + random() % 3000, 1 << random() % 5);
      const auto clashes = [&](Extent other) { return other.overlaps(block); };
      ASSERT_TRUE(std::ranges::none_of(used, clashes) && std::ranges::none_of(published, clashes)) << step;
      ASSERT_FALSE(space.is_published(block.address));
      ASSERT_TRUE(!is_slot || is_in_one_sector(block));
      used.push_back(block);
    }
    for (const Extent block : published) ASSERT_TRUE(space.is_published(block.address));
  }
  EXPECT_LT(space.end(), 500'000U) << "space is reused";
}

TEST(Allocator, ReusesNothingWhilePinned) {
  Allocator space(512, true, no_limit);
  const Extent first = space.allocate(1000);
  std::shared_ptr<void> pin = space.pin();
  space.release(first);
  space.reclaim();
  EXPECT_FALSE(space.allocate(1000).overlaps(first));
  pin.reset();
  space.reclaim();
  EXPECT_EQ(space.allocate(1000), first);
}

TEST(Allocator, NoticesSpaceThatIsReleasedTwice) {
  Allocator space(512, false, no_limit);
  const Extent block = space.allocate(100);
  space.allocate(100);
  space.release(block);
  EXPECT_FAILURE(corrupt, "two structures", space.release({block.address + 10, 20}));
}

TEST(Allocator, StopsAtWhatAddressesCanReach) {
  Allocator space(512, true, 65535);
  EXPECT_FAILURE(out_of_range, "addresses", space.allocate(65100));
}

}  // namespace
}  // namespace pentad

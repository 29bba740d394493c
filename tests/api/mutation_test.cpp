#include <gtest/gtest.h>
#include <sys/resource.h>

#include "api/mutator.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t mutants = 400;

std::size_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * kib;
}

void mutate(const Image& sound) {
  Image edited = sound;
  exercise(edited);
  ASSERT_EQ(findings_in(edited), "");
  ASSERT_GT(check_image(edited).objects, check_image(sound).objects);

  const Mutator mutator(sound);
  std::uint64_t opened_and_damaged = 0;
  for (std::uint64_t seed = 0; seed < mutants; ++seed) {
    Image image = mutator.mutant(seed);
    try {
      if (!check_image(image).is_sound()) ++opened_and_damaged;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its superblock is lost.
    }
    const std::size_t before = peak_memory();
    ASSERT_NO_THROW(exercise(image)) << "seed " << seed;
    ASSERT_LT(peak_memory() - before, 128 * mib) << "seed " << seed;
  }
  EXPECT_GT(opened_and_damaged, mutants / 4);
}

TEST(Mutation, OldestFormat) { mutate(sample("earliest")); }
TEST(Mutation, NewestFormat) { mutate(sample("latest")); }
TEST(Mutation, RecordedFreeSpace) { mutate(sample("recorded_space")); }

TEST(Mutation, DeletingACycleWithALowCountEnds) {
  Image image;
  edit(image, [](const Group& root) {
    const Group group = root.create_group("group");
    group.link_hard("self", group);
    Handles::object(group).drop_link();
  });
  ASSERT_FALSE(check_image(image).is_sound());
  edit(image, [](const Group& root) { root.remove("group"); });
  EXPECT_EQ(findings_in(image), "");
}

TEST(Mutation, AUserBlockPutInFrontSurvivesAnEdit) {
  Image image = Image(512, 'u') + sample("earliest");
  edit(image, [](const Group& root) { root.write("bulk", std::vector<double>(1000)); });
  EXPECT_EQ(findings_in(image), "");
}

TEST(Mutation, OurOwnEdits) {
  Image image = sample("earliest");
  exercise(image);
  mutate(image);
}

}  // namespace
}  // namespace pentad

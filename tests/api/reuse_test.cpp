#include <gtest/gtest.h>

#include "api/mutator.hpp"
#include "pentad/pentad.hpp"

namespace pentad {
namespace {

const std::vector<std::uint8_t> bulk(80'000, 0xa5);

std::vector<Extent> holes_in(Image image) { return find_holes(ImageStorage(image), no_address).value(); }

/// Leaves a hole, with something behind it.
void make_hole(Image& image) {
  edit(image, [](const Group& root) {
    root.write("bulk", bulk);
    root.write("behind", std::vector<std::uint8_t>(90'000));
    root.remove("bulk");
  });
}

void add_and_delete(bool in_one_open) {
  Image image;
  for (int round = 0; round < 20; ++round) {
    edit(image, [&](const Group& root) {
      root.write("bulk", bulk);
      root.write(std::to_string(round), round);
      if (in_one_open) root.remove("bulk");
    });
    if (!in_one_open) edit(image, [](const Group& root) { root.remove("bulk"); });
  }
  EXPECT_LT(image.size(), 300'000);
  EXPECT_EQ(findings_in(image), "");
  with_root(image, false, [](const Group& root) {
    for (int round = 0; round < 20; ++round) EXPECT_EQ(root.dataset(std::to_string(round)).read_as<int>(), round);
  });
}

TEST(Reuse, OfSpaceDeletedInTheOpenThatAddedIt) { add_and_delete(true); }
TEST(Reuse, OfSpaceDeletedInALaterOpen) { add_and_delete(false); }

TEST(Reuse, BoundsWhatSmallEditsLeak) {
  Image image;
  for (int round = 0; round < 1000; ++round) {
    edit(image, [&](const Group& root) { root.set_attribute(std::to_string(round), round); });
  }
  const CheckReport report = check_image(image);
  EXPECT_TRUE(report.findings.empty());
  EXPECT_LT(image.size(), 4 * (image.size() - report.leaked_bytes));
  with_root(image, false, [](const Group& root) {
    for (int round = 0; round < 1000; ++round) EXPECT_EQ(root.attribute(std::to_string(round)).read_as<int>(), round);
  });
}

TEST(Reuse, KeepsAllThatIsPointedTo) {
  for (const char* name : {"earliest", "latest"}) {
    Image image = sample(name);
    make_hole(image);
    const std::vector<Extent> holes = holes_in(image);
    ASSERT_FALSE(holes.empty());
    for (const Extent hole : holes) image.replace(hole.address, hole.size, hole.size, '\xa5');
    EXPECT_EQ(findings_in(image), "");
    with_root(image, false, [](const Group& root) {
      EXPECT_EQ(root.dataset("words").read_as<std::string>({2}), "three");
      EXPECT_EQ(root.dataset("filled").read_as<std::string>({0}), "nothing");
      EXPECT_EQ(root.follow(root.attribute("region").read_as<Reference>()), root.object("contiguous"));
    });
  }
}

TEST(Reuse, KeepsEachKindOfHeapDataWhenItIsTheOnlyOne) {
  for (const std::string kept : {"words", "filled", "ragged", "virtual", "region"}) {
    Image image = sample("latest");
    edit(image, [&](const Group& root) {
      for (const char* name : {"words", "filled", "ragged", "virtual", "records"}) {
        if (name != kept && root.link(name)) root.remove(name);
      }
      root.remove_attribute("object");
      if (kept != "region") root.remove_attribute("region");
    });
    const std::vector<Extent> holes = holes_in(image);
    ASSERT_FALSE(holes.empty()) << kept;
    for (const Extent hole : holes) EXPECT_FALSE(hole.overlaps({image.find("GCOL"), 1})) << kept;
  }
}

TEST(Reuse, KeepsWhatNoLinkLeadsTo) {
  Image image;
  edit(image, [](const Group& root) {
    const Dataset target = root.write("target", std::vector<int>(20'000, 7));
    root.write("references", std::vector<std::vector<Reference>>{{target.reference()}});
    root.write("typed", 5, {.named_type = root.create_named_type("type", type_of<int>())});
    // With a count that is too high, the object outlives its link.
    Handles::object(target).add_link();
    root.remove("target");
    root.remove("type");
  });
  make_hole(image);
  const std::size_t size = image.size();
  edit(image, [](const Group& root) {
    root.write("first", bulk);
    root.write("second", bulk);
  });
  EXPECT_LT(image.size(), size + 2 * bulk.size());
  with_root(image, false, [](const Group& root) {
    const Reference reference = root.dataset("references").read_as<std::vector<std::vector<Reference>>>().at(0).at(0);
    EXPECT_EQ(root.follow(reference).as_dataset().read_as<std::vector<int>>(), std::vector<int>(20'000, 7));
    EXPECT_EQ(root.dataset("typed").read_as<int>(), 5);
  });
}

TEST(Reuse, StopsAtAnyDoubt) {
  Image recorded = sample("recorded_space");
  make_hole(recorded);
  EXPECT_TRUE(holes_in(recorded).empty());

  Image sound = sample("earliest");
  make_hole(sound);
  ASSERT_FALSE(holes_in(sound).empty());
  const Mutator mutator(sound);
  const auto holes_with = [&](std::size_t position, std::uint64_t value, std::size_t width) {
    Image image = sound;
    mutator.set(image, position, value, width);
    return holes_in(image).size();
  };
  EXPECT_EQ(holes_with(sound.find("GCOL"), 0, 1), 0) << "damage";
  EXPECT_EQ(holes_with(sound.find("TREE\x01") + 16, 12345, 8), 0) << "a stale sibling";
  EXPECT_EQ(holes_with(sound.find("lzf") - 24, 200, 2), 0) << "an unknown message";
  EXPECT_EQ(holes_with(48, 0, 8), 0) << "a driver's information";

  Image newer = sample("latest");
  make_hole(newer);
  Mutator(newer).set(newer, newer.find("EAHD") + 44, 1, 8);
  EXPECT_TRUE(holes_in(newer).empty()) << "chunks beyond an array's length";
}

TEST(Reuse, KeepsToItsBudget) {
  Image image = sample("latest");
  EXPECT_FALSE(find_holes(ImageStorage(image), 1000).has_value());
}

}  // namespace
}  // namespace pentad

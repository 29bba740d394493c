#include <gtest/gtest.h>

#include <numeric>

#include "api/mutator.hpp"
#include "pentad/pentad.hpp"

namespace pentad {
namespace {

#define EXPECT_FINDING(image, text) EXPECT_PRED_FORMAT2(testing::IsSubstring, text, findings_in(image))

std::uint64_t address_of(Image& image, std::string_view path) {
  std::uint64_t address = 0;
  with_root(image, false, [&](const Group& root) { address = root.object(path).address(); });
  return address;
}

ChunkInfo chunk_of(Image& image, std::string_view path, std::size_t number) {
  ChunkInfo chunk;
  with_root(image, false, [&](const Group& root) { chunk = root.dataset(path).stored_chunks().at(number); });
  return chunk;
}

/// Where the file points to an address.
std::size_t pointer_to(const Image& image, const std::uint64_t& address, std::size_t from = 0) {
  return image.find(as_text(std::as_bytes(std::span(&address, 1))), from);
}

Image with_field(const Image& sound, std::size_t position, std::uint64_t value, std::size_t width) {
  Image image = sound;
  Mutator(sound).set(image, position, value, width);
  return image;
}

TEST(Check, FindsNothingInWhatLibhdf5Wrote) {
  for (const char* name : {"earliest", "latest", "recorded_space"}) EXPECT_EQ(findings_in(sample(name)), "") << name;
  const CheckReport report = check(std::filesystem::path(PENTAD_TESTS_FOLDER "/api/samples/latest.h5"));
  EXPECT_EQ(report.objects, 16);
  EXPECT_EQ(report.chunks, 6 + 1 + 300 + 6 + 4 + 2);
}

TEST(Check, NamesEachDamagedPlaceAndGoesOn) {
  Image image = sample("latest");
  const ChunkInfo chunk = chunk_of(image, "fixed", 1);
  const std::uint64_t header = address_of(image, "compact");
  image[chunk.offset + 3] ^= 1;
  image[header + 30] ^= 1;
  EXPECT_FINDING(image, fmt::format("damage: /fixed: chunk [0, 3] at {:#x}: ", chunk.offset));
  EXPECT_FINDING(image, fmt::format("damage: /compact: object header at {:#x}: ", header));
  EXPECT_EQ(check_image(image).findings.size(), 2);
}

TEST(Check, FindsOneBadChunkAmongThoseDecodedInParallel) {
  Image image;
  std::vector<std::int32_t> values(1 << 20);
  std::iota(values.begin(), values.end(), 0);
  edit(image, [&](const Group& root) { root.write("d", values, {.chunks = {512}, .filters = {fletcher32()}}); });
  image[chunk_of(image, "d", 1500).offset] ^= 1;
  EXPECT_FINDING(image, "damage: /d: chunk [768000] at ");
  EXPECT_EQ(check_image(image).findings.size(), 1);
}

TEST(Check, FindsSpaceUsedTwice) {
  Image image = sample("earliest");
  const std::size_t pointer = pointer_to(image, chunk_of(image, "implicit", 1).offset);
  EXPECT_FINDING(with_field(image, pointer, chunk_of(image, "implicit", 0).offset + 1, 8), "overlaps the chunk at ");
}

TEST(Check, FindsSpaceBeyondTheRecordedEnd) {
  const Image image = sample("earliest");
  EXPECT_FINDING(with_field(image, 40, image.size() - 3000, 8), "past the recorded end of the file");
}

TEST(Check, FindsKeysOutOfOrder) {
  Image image = sample("earliest");
  // In front of a chunk's address are its three coordinates.
  const std::size_t pointer = pointer_to(image, chunk_of(image, "implicit", 1).offset);
  EXPECT_FINDING(with_field(image, pointer - 24, 300, 8), "is listed and cannot be found");
  const std::size_t last = pointer_to(image, chunk_of(image, "implicit", 3).offset);
  EXPECT_FINDING(with_field(image, last + 16, 0, 8), "its last key is too low");
}

TEST(Check, FindsNamesThatTheirIndexHides) {
  for (const char* name : {"earliest", "latest"}) {
    const Image image = sample(name);
    EXPECT_FINDING(with_field(image, image.find("link 11"), 'z', 1), "is listed and cannot be found");
  }
}

TEST(Check, FindsAWrongCountOfRecords) {
  const Image image = sample("latest");
  EXPECT_FINDING(with_field(image, image.find("BTHD") + 26, 999, 8), "should lead to 999 records");
}

TEST(Check, FindsFreeSpaceOnTopOfAHeapsObjects) {
  const Image image = sample("latest");
  EXPECT_FINDING(with_field(image, image.find("FSSE") + 17, 30, 2), "is given out twice");
}

TEST(Check, TellsLowLinkCountsFromHighOnes) {
  Image image = sample("earliest");
  const std::size_t count = address_of(image, "contiguous") + 4;
  EXPECT_FINDING(with_field(image, count, 20, 4), "damage: /contiguous: object header");
  EXPECT_FINDING(with_field(image, count, 22, 4), "remark: /contiguous: object header");
  EXPECT_FINDING(with_field(image, address_of(image, "record") + 4, 1, 4), "its link count is 1 and should be 2");
}

TEST(Check, FindsLostVariableLengthData) {
  const Image image = sample("latest");
  EXPECT_FINDING(with_field(image, image.find("three") - 16, 900, 2), "damage: /words: chunk [2] at ");
  EXPECT_FINDING(with_field(image, image.find("nothing") - 8, 1, 8), "damage: /filled: fill value at ");
}

TEST(Check, ForgivesStaleSiblingsAndDanglingReferences) {
  Image image = sample("earliest");
  const std::size_t node = image.rfind("TREE", pointer_to(image, chunk_of(image, "implicit", 1).offset));
  image = with_field(image, node + 16, 12345, 8);
  edit(image, [](const Group& root) { root.remove("records"); });
  EXPECT_FINDING(image, "remark: /implicit: chunk index");
  EXPECT_FINDING(image, "it may have been deleted");
  EXPECT_TRUE(check_image(image).is_sound());
}

TEST(Check, DoesNotTakeAMissingFilterForDamage) {
  Image image = sample("earliest");
  image = with_field(image, image.find("deflate") - 8, 40000, 2);
  EXPECT_FINDING(image, "not verified: /fixed: chunk [0, 0]");
  EXPECT_TRUE(check_image(image).is_sound());
}

TEST(Check, WalksAnyDepth) {
  Image image;
  std::string path;
  for (int level = 0; level < 20000; ++level) path += "/g";
  edit(image, [&](const Group& root) { root.create_group(path); });
  const CheckReport report = check_image(image);
  EXPECT_EQ(report.objects, 20001);
  EXPECT_TRUE(report.findings.empty());
}

}  // namespace
}  // namespace pentad

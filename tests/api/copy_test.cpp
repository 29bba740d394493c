#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

namespace fs = std::filesystem;
using Numbers = std::vector<int>;

class Copy : public InTemporaryFolder {
 protected:
  File create(const char* name) const { return File(folder / name, Mode::overwrite); }
};

Array<int> ramp(const Shape& shape) {
  Array<int> values(shape);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

Numbers numbers(const Object& dataset) { return dataset.as_dataset().read_as<Numbers>(); }

Object target_of(const Object& holder, const char* attribute) {
  return holder.follow(holder.attribute(attribute).read_as<Reference>());
}

CopyOptions rechunking(const Chunking& wanted) {
  return {.choose_chunking = [wanted](const Dataset&, Chunking& chunking) { chunking = wanted; }};
}

/// `/part/holder` refers to `/part/later` and to `/outside`.
void add_references(const File& file) {
  const Group holder = file.create_group("part/holder");
  holder.set_attribute("in", Reference{file.write("part/later", Numbers{1}).address()});
  holder.set_attribute("out", Reference{file.write("outside", Numbers{2}).address()});
}

TEST_F(Copy, KeepsSharingAndCycles) {
  const File file = create("a");
  const Group top = file.create_group("top");
  top.link_hard("b/second", top.write("a/first", Numbers{1, 2}));
  top.link_hard("b/up", top);
  file.link_hard("elsewhere", top.object("a/first"));

  const Group copy = file.copy(top, "new/copy").as_group();
  EXPECT_NE(copy.object("a/first"), top.object("a/first"));
  EXPECT_EQ(copy.object("b/second"), copy.object("a/first"));
  EXPECT_EQ(copy.object("b/up"), copy);
  EXPECT_EQ(copy.link_count(), 2U);
  EXPECT_EQ(copy.object("a/first").link_count(), 2U);
  EXPECT_EQ(numbers(copy.object("b/second")), (Numbers{1, 2}));
}

TEST_F(Copy, IntoItselfTakesTheGroupAsItWas) {
  const File file = create("a");
  file.write("g/d", Numbers{7});
  file.copy(file, "g/root");
  EXPECT_EQ(numbers(file.object("g/root/g/d")), Numbers{7});
  EXPECT_FALSE(file.contains("g/root/g/root"));
}

TEST_F(Copy, NeedsNoStackForDeepGroupsOrLongChainsOfReferences) {
  constexpr int length = 20000;
  const File file = create("a");
  Object deep = file.create_group("deep");
  Object chain = file.create_group("chain/start");
  for (int step = 0; step < length; ++step) {
    // A handle that came from a reference has no path to grow.
    deep = file.follow({deep.as_group().create_group("g").address()});
    const Group next = file.create_group("chain/" + std::to_string(step));
    std::exchange(chain, next).set_attribute("next", Reference{next.address()});
  }
  const File other = create("b");
  deep = other.copy(file.object("deep"), "deep");
  chain = other.copy(file.object("chain/start"), "start");
  for (int step = 0; step < length; ++step) {
    deep = other.follow({deep.as_group().object("g").address()});
    chain = target_of(chain, "next");
  }
  EXPECT_EQ(deep.as_group().size(), 0U);
  EXPECT_FALSE(chain.has_attribute("next"));
}

TEST_F(Copy, WithinAFileOnlyReferencesToCopiedObjectsMove) {
  const File file = create("a");
  add_references(file);
  file.copy(file.object("part"), "copy");
  EXPECT_EQ(target_of(file.object("copy/holder"), "in"), file.object("copy/later"));
  EXPECT_EQ(target_of(file.object("copy/holder"), "out"), file.object("outside"));

  file.copy(file.object("part"), "expanded", {.outside_references = OutsideReferences::copy_targets});
  const Object target = target_of(file.object("expanded/holder"), "out");
  EXPECT_NE(target, file.object("outside"));
  EXPECT_EQ(numbers(target), Numbers{2});
}

TEST_F(Copy, BetweenFilesTargetsComeAlongOrReferencesBecomeNull) {
  const File file = create("a");
  add_references(file);
  {
    const File other = create("b");
    other.copy(file.object("part"), "along");
    other.copy(file.object("part"), "nulled", {.outside_references = OutsideReferences::null_between_files});
  }
  const File other(folder / "b");
  EXPECT_EQ(numbers(target_of(other.object("along/holder"), "out")), Numbers{2});
  EXPECT_FALSE(other.object("nulled/holder").attribute("out").read_as<Reference>());
  EXPECT_EQ(target_of(other.object("nulled/holder"), "in"), other.object("nulled/later"));
}

TEST_F(Copy, ABrokenReferenceIsAnErrorUnlessItMayBeNulled) {
  const File file = create("a");
  add_references(file);
  file.remove("outside");
  const File other = create("b");
  EXPECT_FAILURE(corrupt, "/part/holder: attribute out: the reference to", other.copy(file.object("part"), "part"));
  other.copy(file.object("part"), "part", {.null_broken_references = true});
  EXPECT_FALSE(other.object("part/holder").attribute("out").read_as<Reference>());
}

TEST_F(Copy, NamedTypesAreSharedAsBefore) {
  const File file = create("a");
  const Object inside = file.create_named_type("g/z", type_of<int>());
  const Object outside = file.create_named_type("t", type_of<int>());
  file.write("g/a", Numbers{1}, {.named_type = inside});
  file.write("g/b", Numbers{2}, {.named_type = outside}).set_attribute("x", 3, outside);

  file.copy(file.object("g"), "h");
  EXPECT_EQ(file.dataset("h/a").named_type(), file.object("h/z"));
  EXPECT_EQ(file.dataset("h/b").named_type(), outside);

  const File other = create("b");
  const Dataset user = other.copy(file.object("g"), "g").as_group().dataset("b");
  EXPECT_EQ(other.dataset("g/a").named_type(), other.object("g/z"));
  ASSERT_TRUE(user.named_type());
  EXPECT_EQ(user.attribute("x").named_type(), user.named_type());
}

TEST_F(Copy, TakesTheOptionsOfLibhdf5) {
  create("far").write("d", Numbers{5});
  const File file = create("a");
  file.write("g/sub/d", Numbers{1}).set_attribute("note", 1);
  file.link_soft("g/soft", "sub/d");
  file.link_soft("g/nowhere", "/missing");
  file.link_external("g/external", "far", "/d");
  const Group source = file.group("g");

  const Group plain = file.copy(source, "plain", {.shallow = true}).as_group();
  EXPECT_EQ(plain.group("sub").size(), 0U);
  EXPECT_EQ(plain.link("soft")->path, "sub/d");
  EXPECT_EQ(plain.link("external")->file, "far");

  const CopyOptions options{.attributes = false, .expand_soft_links = true, .expand_external_links = true};
  const Group expanded = file.copy(source, "expanded", options).as_group();
  EXPECT_EQ(expanded.link("soft")->address, expanded.object("sub/d").address());
  EXPECT_EQ(expanded.link("nowhere")->kind, Link::Kind::soft);
  EXPECT_EQ(expanded.link("external")->kind, Link::Kind::hard);
  EXPECT_EQ(numbers(expanded.object("external")), Numbers{5});
  EXPECT_FALSE(expanded.object("sub/d").has_attribute("note"));
}

TEST_F(Copy, AFailureLeavesNothingAndItsSpaceIsReused) {
  const File file = create("a");
  for (const char* name : {"g/a", "g/b/c", "g/d"}) file.write(name, ramp({100000}));
  file.link_hard("g/b/up", file.object("g"));
  const File other = create("b");
  const auto stop = [](const CopyProgress& progress) {
    if (progress.path == "/g/d") throw std::runtime_error("stop");
  };
  for (int round = 0; round < 5; ++round) {
    EXPECT_THROW(other.copy(file.object("g"), "x/y", {.progress = stop}), std::runtime_error);
  }
  EXPECT_EQ(other.size(), 0U);
  other.close();
  EXPECT_LT(fs::file_size(folder / "b"), 1500000U);

  EXPECT_FAILURE(already_exists, "/g/a", file.copy(file.object("g/d"), "g/a"));
  EXPECT_THROW(copy_file(file, folder / "c", {.progress = stop}), std::runtime_error);
  EXPECT_THROW(File{folder / "c"}, Error);
}

TEST_F(Copy, HoldsNoLockInCallbacks) {
  const File file = create("a");
  add_references(file);
  for (int index = 0; index < 200; ++index) {
    const Dataset dataset = file.write("part/" + std::to_string(index), Numbers{index}, {.filters = {deflate()}});
    dataset.set_attribute("self", Reference{dataset.address()});
  }
  CopyProgress last;
  const auto flush = [&](const CopyProgress& progress) {
    if (progress.objects % 50 == 1) std::thread([&] { file.flush(); }).join();
    last = progress;
  };
  file.copy(file.object("part"), "copy", {.progress = flush});
  file.close();
  EXPECT_EQ(last.objects, 203U);
  EXPECT_EQ(last.total_objects, 203U);
  EXPECT_EQ(last.bytes, last.total_bytes);

  const File again(folder / "a");
  for (int index = 0; index < 200; ++index) {
    const Object copy = again.object("copy/" + std::to_string(index));
    EXPECT_EQ(numbers(target_of(copy, "self")), Numbers{index});
    EXPECT_EQ(target_of(copy, "self"), copy);
    EXPECT_EQ(copy.link_count(), 1U);
  }
}

TEST_F(Copy, DecodesEachChunkAboutOnceWhateverTheShapes) {
  const Shape shape{96, 100, 100};
  const Array<int> values = ramp(shape);
  create("a").write("d", values, {.chunks = {1, 100, 100}, .filters = {lz4()}});
  const CacheSettings usual = default_cache();
  set_default_cache({.size = 0});
  for (const Shape& chunks : {Shape{96, 2, 2}, Shape{7, 30, 30}, Shape{1, 100, 100}}) {
    CopyOptions options = rechunking({chunks, {lz4()}});
    options.working_memory = 400000;
    const File source(folder / "a");
    const std::uint64_t before = cache_counters().decoded_bytes;
    const File copy = copy_file(source, folder / "b", options, Mode::overwrite);
    const bool passes_through = chunks == source.dataset("d").chunks();
    EXPECT_EQ(cache_counters().decoded_bytes - before, passes_through ? 0 : values.size() * sizeof(int));
    EXPECT_EQ(copy.dataset("d").chunks(), chunks);
    EXPECT_TRUE(std::ranges::equal(copy.read<int>("d"), values));
  }
  set_default_cache(usual);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Copy, RechunksSparseDataAtRandom) {
  std::mt19937_64 random(4);
  const auto below = [&](std::uint64_t limit) { return random() % limit; };
  const File file = create("a");
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    Shape shape;
    Shape old_chunks;
    Shape new_chunks;
    for (std::uint64_t axes = 1 + below(3); axes > 0; --axes) {
      shape.push_back(1 + below(30));
      old_chunks.push_back(1 + below(1 + below(shape.back())));
      new_chunks.push_back(1 + below(1 + below(shape.back())));
    }
    const std::string name = std::to_string(round);
    const Dataset source = file.create_dataset<int>(name, shape, {.chunks = old_chunks, .fill = -1});
    Numbers expected(shape.elements(), -1);
    std::set<std::vector<std::uint64_t>> written;
    const auto position_of = [&](std::uint64_t index, const Shape& unit) {
      std::vector<std::uint64_t> position(shape.rank());
      for (std::size_t axis = shape.rank(); axis-- > 0; index /= shape[axis]) {
        position[axis] = index % shape[axis] / unit[axis];
      }
      return position;
    };
    for (std::uint64_t left = below(60); left > 0; --left) {
      const std::uint64_t index = below(expected.size());
      expected[index] = static_cast<int>(left);
      source.write(expected[index],
                   Selection::points(shape.rank(), position_of(index, Shape::filled(shape.rank(), 1))));
      written.insert(position_of(index, old_chunks));
    }
    std::set<std::vector<std::uint64_t>> needed;
    for (std::uint64_t index = 0; index < expected.size(); ++index) {
      if (written.contains(position_of(index, old_chunks))) needed.insert(position_of(index, new_chunks));
    }

    const bool in_one_piece = round % 5 == 0;
    CopyOptions options = rechunking(in_one_piece ? Chunking() : Chunking{new_chunks, {shuffle()}});
    options.working_memory = below(2000);
    const Dataset copy = file.copy(source, name + " copy", options).as_dataset();
    ASSERT_EQ(numbers(copy), expected);
    ASSERT_EQ(copy.layout() == Layout::contiguous, in_one_piece);
    if (!in_one_piece) {
      ASSERT_EQ(copy.stored_chunks().size(), needed.size());
    }
  }
}

}  // namespace
}  // namespace pentad

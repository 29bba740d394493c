#include <algorithm>
#include <stdexcept>

#include "filters/support.hpp"

namespace pentad::test {
namespace {

const Datatype int32 = Datatype::integer(4, true);

TEST(Pipeline, UndoesAnyTwoFilters) {
  const std::vector<Filter> filters = {
      deflate(),    shuffle(),
      fletcher32(), szip(),
      lzf(),        lz4(64),
      zstd(),       bzip2(1),
      blosc(),      bitshuffle({.compressor = BitshuffleCompressor::zstd, .block_size = 8})};
  for (const Data& chunk : {random_bytes(4004), random_bytes(4004, 3)}) {
    for (const Filter& first : filters) {
      for (const Filter& second : filters) {
        const Pipeline pipeline = configured({mandatory(first), second}, int32, 1001);
        EXPECT_EQ(round_trip(pipeline, chunk), chunk) << to_string(first) << ", " << to_string(second);
      }
    }
  }
}

TEST(Pipeline, SkipsAnOptionalFilterThatGainsNothing) {
  const Data noise = random_bytes(4000);
  for (const Filter& filter : {lzf(), blosc(), szip()}) {
    const RawChunk raw = configured({shuffle(), filter}, Datatype(), 4000).encode(noise);
    EXPECT_EQ(raw.filter_mask, 2) << to_string(filter);
    EXPECT_EQ(bytes_of(raw.bytes), noise);
  }
}

TEST(Pipeline, NamesAChecksumMismatch) {
  const Pipeline pipeline({fletcher32()});
  Data stored = bytes_of(pipeline.encode(random_bytes(100)).bytes);
  stored[50] ^= std::byte{1};
  EXPECT_TRUE(fails(Errc::corrupt, "fletcher32: checksum is", [&] { decoded(pipeline, stored, 100); }));
}

TEST(Pipeline, BoundsIntermediateSizesByTheChunk) {
  const RawChunk bomb = Pipeline({zstd()}).encode(Data(1 << 20));
  EXPECT_TRUE(fails(Errc::corrupt, "zstd: data decodes to more than",
                    [&] { decoded(Pipeline({deflate(), zstd()}), bomb.bytes, 100); }));
}

TEST(Pipeline, NeedsAMissingFilterOnlyForChunksThatUsedIt) {
  const Pipeline pipeline({Filter{.id = 32013}});
  const Data chunk = random_bytes(10);
  EXPECT_FALSE(pipeline.runs_on_any_thread());
  EXPECT_EQ(decoded(pipeline, chunk, 10, 1), chunk);
  const std::string_view message =
      "filter 32013 (zfp) is not available: put its plugin in a folder that HDF5_PLUGIN_PATH";
  EXPECT_TRUE(fails(Errc::missing_filter, message, [&] { decoded(pipeline, chunk, 10); }));
  EXPECT_TRUE(fails(Errc::missing_filter, message, [&] { pipeline.encode(chunk); }));
  EXPECT_TRUE(fails(Errc::missing_filter, message, [&] { pipeline.require_encoders(); }));
}

TEST(CustomFilter, RunsWithItsParametersAmongBuiltInOnes) {
  register_filter({.id = 400,
                   .name = "tail",
                   .encode =
                       [](Buffer& chunk, auto parameters) {
                         const std::size_t size = chunk.size();
                         chunk.resize(size + parameters[0]);
                         std::fill(chunk.begin() + size, chunk.end(), std::byte{7});
                       },
                   .decode = [](Buffer& chunk, auto parameters) { chunk.resize(chunk.size() - parameters[0]); }});
  const Pipeline pipeline = configured({{.id = 400, .parameters = {3}}, deflate(), fletcher32()}, int32, 25);
  EXPECT_EQ(to_string(pipeline.filters()[0]), "tail(3)");
  const Data chunk = random_bytes(100);
  EXPECT_EQ(decoded(pipeline, pipeline.encode(chunk).bytes, 103, 1).back(), std::byte{7});
  EXPECT_EQ(round_trip(pipeline, chunk), chunk);
}

TEST(CustomFilter, FailuresNameTheFilter) {
  const auto spoil = [](Buffer& chunk, auto) {
    chunk = Buffer();
    throw std::runtime_error("no key");
  };
  register_filter({.id = 401, .name = "cipher", .encode = spoil, .decode = spoil});
  const Data chunk = random_bytes(100);
  const Pipeline pipeline({Filter{.id = 401, .optional = false}});
  EXPECT_TRUE(fails(Errc::corrupt, "filter 401 (cipher): no key", [&] { decoded(pipeline, chunk, 100); }));
  EXPECT_TRUE(fails(Errc::invalid_argument, "filter 401 (cipher): no key", [&] { pipeline.encode(chunk); }));
  EXPECT_EQ(round_trip(configured({shuffle(), {.id = 401}}, int32, 25), chunk), chunk);
}

TEST(CustomFilter, MayOnlyRead) {
  register_filter({.id = 402, .decode = [](Buffer&, auto) {}});
  EXPECT_TRUE(fails(Errc::missing_filter, "can only decode", [] { configured({{.id = 402}}, int32, 1); }));
}

TEST(CustomFilter, YieldsToABuiltInOne) {
  const auto refuse = [](Buffer&, auto) { FAIL(); };
  register_filter({.id = lzf().id, .encode = refuse, .decode = refuse});
  const Pipeline pipeline = configured({lzf()}, int32, 100);
  EXPECT_TRUE(pipeline.runs_on_any_thread());
  EXPECT_EQ(round_trip(pipeline, Data(400)), Data(400));
}

TEST(Filter, PrintsOnlyWhatWasChosen) {
  const Pipeline pipeline =
      configured({scale_offset(), shuffle(), deflate(6), zstd(-2), blosc(), bitshuffle()}, int32, 8);
  std::string text;
  for (const Filter& filter : pipeline.filters()) text += to_string(filter) + " ";
  EXPECT_EQ(text, "scaleoffset shuffle deflate(6) zstd(-2) blosc(lz4 5, shuffle) bitshuffle(lz4) ");
  EXPECT_EQ(to_string(Filter{.id = 999, .parameters = {1, 2}}), "filter 999(1, 2)");
}

}  // namespace
}  // namespace pentad::test

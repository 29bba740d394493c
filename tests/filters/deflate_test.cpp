#include <zlib.h>

#include <cmath>
#include <map>
#include <thread>

#include "filters/deflate_encoders.hpp"
#include "filters/deflate_history.hpp"
#include "filters/support.hpp"

namespace pentad::test {
namespace {

Data by_zlib(const Data& chunk, int level) {
  uLongf size = compressBound(chunk.size());
  Data stored(size);
  EXPECT_EQ(compress2(reinterpret_cast<Bytef*>(stored.data()), &size, reinterpret_cast<const Bytef*>(chunk.data()),
                      chunk.size(), level),
            Z_OK);
  stored.resize(size);
  return stored;
}

Data inflated_by_zlib(Bytes stored, uLongf size) {
  Data chunk(size);
  EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(chunk.data()), &size, reinterpret_cast<const Bytef*>(stored.data()),
                       stored.size()),
            Z_OK);
  chunk.resize(size);
  return chunk;
}

template <class T, class Function>
std::vector<T> series(std::size_t count, const Function& function) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(function(i));
  return values;
}

/// Among them are those on which libdeflate or ISA-L alone breaks the promise.
std::map<std::string, Data> varied_chunks() {
  std::mt19937 random(1);
  std::map<std::string, Data> chunks;
  const auto add = [&]<class T>(const std::string& name, const std::vector<T>& values) {
    chunks[name] = bytes_of(values);
    chunks[name + ", shuffled"] =
        bytes_of(configured({shuffle()}, Datatype::fixed_string(sizeof(T)), 1).encode(chunks[name]).bytes);
  };
  std::normal_distribution noise(0.0, 0.2);
  std::poisson_distribution counts(0.2);
  const auto row = series<double>(2500, [&](std::size_t) { return noise(random); });
  add("tiny", series<std::int32_t>(10, [](std::size_t) { return 1; }));
  add("zeros", std::vector<std::int16_t>(200'000));
  add("ramp", series<std::int32_t>(10'000, [](std::size_t i) { return i; }));
  add("saw", series<double>(70'000, [](std::size_t i) { return i % 300; }));
  add("broadcast row", series<double>(40'000, [&](std::size_t i) { return row[i % row.size()]; }));
  add("field", series<float>(25'000, [&](std::size_t i) { return 280 + 20 * std::sin(i / 300.0) + noise(random); }));
  add("counts", series<std::uint16_t>(30'000, [&](std::size_t) { return counts(random); }));
  chunks["noise"] = random_bytes(100'000);
  return chunks;
}

TEST(Deflate, AgreesWithZlibAndKeepsItsSize) {
  for (const auto& [name, chunk] : varied_chunks()) {
    for (const int level : {0, 1, 4, 6, 9}) {
      SCOPED_TRACE(name + ", level " + std::to_string(level));
      const Pipeline pipeline({deflate(level)});
      const Data reference = by_zlib(chunk, level);
      const RawChunk raw = pipeline.encode(chunk);
      EXPECT_EQ(decoded(pipeline, reference, chunk.size()), chunk);
      EXPECT_EQ(inflated_by_zlib(raw.bytes, chunk.size()), chunk);
      EXPECT_LE(100 * raw.bytes.size(), 103 * reference.size());
    }
  }
}

TEST(Deflate, TakesTheFastestEncoderWhereItSuffices) {
  for (const Data& chunk :
       {random_bytes(100'000), bytes_of(series<double>(1 << 18, [](std::size_t i) { return i % 256; }))}) {
    Data by_isal(deflate_bound(chunk.size()));
    by_isal.resize(deflate_with_isal(chunk, by_isal));
    EXPECT_EQ(bytes_of(Pipeline({deflate(6)}).encode(chunk).bytes), by_isal);
  }
}

/// Returns how many chunks are not as zlib makes them.
int encode_in_turn(const std::vector<Data>& chunks, int level) {
  const Pipeline pipeline({deflate(level)});
  DeflateHistory history;
  std::size_t size = 0;
  std::size_t reference = 0;
  int by_others = 0;
  for (const Data& chunk : chunks) {
    history.advance(chunk.size());
    const Data stored = bytes_of(pipeline.encode(chunk, &history).bytes);
    const Data expected = by_zlib(chunk, level);
    EXPECT_EQ(inflated_by_zlib(stored, chunk.size()), chunk);
    size += stored.size();
    reference += expected.size();
    by_others += stored != expected ? 1 : 0;
  }
  EXPECT_LE(100 * size, 103 * reference);
  return by_others;
}

TEST(Deflate, SmallChunksLearnFromEarlierOnesAndKeepTheirSizeTogether) {
  constexpr std::size_t size = 4000;
  for (const auto& [name, data] : varied_chunks()) {
    SCOPED_TRACE(name);
    // The empty start misleads.
    std::vector<Data> chunks(20, Data(size));
    for (auto next = data.begin(); data.end() - next >= std::ptrdiff_t{size}; next += size) {
      chunks.emplace_back(next, next + size);
    }
    encode_in_turn(chunks, 1);
    const int by_others = encode_in_turn(chunks, 6);
    EXPECT_TRUE(name != "field" || by_others >= 15) << by_others;
  }
}

TEST(Deflate, DoesNotDependOnEarlierChunks) {
  const Pipeline pipeline({deflate(4)});
  for (const auto& entry : varied_chunks()) {
    Data on_fresh_thread;
    std::thread([&] { on_fresh_thread = bytes_of(pipeline.encode(entry.second).bytes); }).join();
    EXPECT_EQ(bytes_of(pipeline.encode(entry.second).bytes), on_fresh_thread) << entry.first;
  }
}

}  // namespace
}  // namespace pentad::test

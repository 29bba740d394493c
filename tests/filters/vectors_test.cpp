#include <algorithm>
#include <ostream>

#include "filters/support.hpp"

namespace pentad::test {
namespace {

/// A chunk as another implementation stored it and read it back, in hexadecimal.
struct Vector {
  std::string name;
  std::vector<Filter> filters;
  std::string stored;
  std::string chunk;

  friend std::ostream& operator<<(std::ostream& out, const Vector& vector) { return out << vector.name; }
};

const std::vector<Vector> vectors = {
#include "filters/vectors.inc"
};

Data from_hex(const std::string& text) {
  Data data;
  for (std::size_t at = 0; at < text.size(); at += 2)
    data.push_back(static_cast<std::byte>(std::stoi(text.substr(at, 2), nullptr, 16)));
  return data;
}

class Vectors : public testing::TestWithParam<Vector> {
 protected:
  const Pipeline pipeline{GetParam().filters};
  const Data stored = from_hex(GetParam().stored);
  const Data chunk = from_hex(GetParam().chunk);

  /// Any result will do for damage that no checksum covers, as long as it stays in bounds.
  void expect_survival(const Pipeline& damaged_pipeline, const Data& damaged) const {
    try {
      decoded(damaged_pipeline, damaged, chunk.size());
    } catch (const Error& error) {
      EXPECT_TRUE(error.code() == Errc::corrupt || error.code() == Errc::unsupported) << error.what();
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Libhdf5, Vectors, testing::ValuesIn(vectors), testing::PrintToStringParamName());

TEST_P(Vectors, Decode) { EXPECT_EQ(decoded(pipeline, stored, chunk.size()), chunk); }

TEST_P(Vectors, Encode) {
  const std::string& name = GetParam().name;
  // Its origin is on the decimal grid, unlike libhdf5's.
  if (name == "scale_offset_decimal") return;
  EXPECT_EQ(round_trip(pipeline, chunk), chunk);
  // The bytes of the others vary with the version of their library.
  if (name == "fletcher32" || name == "bitshuffle" || name.starts_with("szip") || name.starts_with("nbit") ||
      name.starts_with("scale")) {
    EXPECT_EQ(bytes_of(pipeline.encode(chunk).bytes), stored);
  }
}

TEST_P(Vectors, RefuseAnotherSize) {
  EXPECT_TRUE(fails(Errc::corrupt, "", [&] { decoded(pipeline, stored, chunk.size() - 4); }));
  EXPECT_TRUE(fails(Errc::corrupt, "", [&] { decoded(pipeline, stored, chunk.size() + 4); }));
}

TEST_P(Vectors, NeverMisreadACutChunk) {
  for (std::size_t size = 0; size < stored.size(); ++size) {
    try {
      // Some chunks end in padding.
      EXPECT_EQ(decoded(pipeline, bytes_of(std::span(stored).first(size)), chunk.size()), chunk) << size;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), Errc::corrupt) << error.what();
    }
  }
}

TEST_P(Vectors, SurviveDamagedBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Data damaged = stored;
    for (int hit = 0; hit <= round % 3; ++hit) damaged[random() % damaged.size()] = static_cast<std::byte>(random());
    expect_survival(pipeline, damaged);
  }
}

TEST_P(Vectors, SurviveDamagedParameters) {
  for (std::size_t index = 0; index < GetParam().filters[0].parameters.size(); ++index) {
    std::vector<Filter> filters = GetParam().filters;
    for (const std::uint32_t value : {0U, 1U, 2U, 3U, 4U, 8U, 24U, 64U, 65U, 4096U, 1U << 29, 1U << 31, ~0U}) {
      filters[0].parameters[index] = value;
      const Pipeline damaged(filters);
      expect_survival(damaged, stored);
      // These filters are optional, so one that cannot work is skipped.
      EXPECT_NO_THROW(damaged.encode(chunk));
    }
    filters[0].parameters.resize(index);
    expect_survival(Pipeline(filters), stored);
  }
}

std::vector<std::uint32_t> recorded(std::string_view name) {
  return std::ranges::find(vectors, name, &Vector::name)->filters[0].parameters;
}

std::vector<std::uint32_t> completed(const Filter& filter, const Datatype& type, const Shape& shape = 45,
                                     Bytes fill = {}) {
  const std::vector<Filter> filters = configured({filter}, type, shape, fill).filters();
  EXPECT_EQ(configure_filters(filters, {type, shape, fill}), filters);
  return filters[0].parameters;
}

TEST(Configure, CompletesParametersAsLibhdf5Does) {
  const Datatype int16 = Datatype::integer(2, true);
  EXPECT_EQ(completed(shuffle(), int16), recorded("deflate"));
  EXPECT_EQ(completed(szip(), int16, {5, 9}), recorded("szip"));
  EXPECT_EQ(completed(szip(SzipCoding::entropy, 16), Datatype::integer(4, true, ByteOrder::big)),
            recorded("szip_planes"));
  EXPECT_EQ(completed(nbit(), Datatype(2, IntegerType{{.offset = 2, .precision = 7}, true})), recorded("nbit"));
  const CompoundType record = {{{"count", 0, Datatype(2, IntegerType{{ByteOrder::big, 3, 9}})},
                                {"tag", 3, Datatype::fixed_string(2)},
                                {"pair", 5, Datatype::array(Datatype(2, IntegerType{{.precision = 11}}), 2)}}};
  EXPECT_EQ(completed(nbit(), Datatype(9, record), 5), recorded("nbit_compound"));
  EXPECT_EQ(completed(scale_offset(), Datatype::integer(2, true, ByteOrder::big)), recorded("scale_offset"));
  EXPECT_EQ(completed(scale_offset(), Datatype::integer(4, false), 45, bytes_of(std::vector{1003})),
            recorded("scale_offset_fill"));
  EXPECT_EQ(completed(scale_offset_decimal(2), Datatype::floating(4), 15), recorded("scale_offset_decimal"));
  EXPECT_EQ(completed(lzf(), int16), recorded("lzf"));
  EXPECT_EQ(completed(lz4(40), int16), recorded("lz4"));
  EXPECT_EQ(completed(zstd(), int16), recorded("zstd"));
  EXPECT_EQ(completed(bzip2(), int16), recorded("bzip2"));
  EXPECT_EQ(completed(blosc(), Datatype::integer(4, true)), recorded("blosc"));
  EXPECT_EQ(completed(bitshuffle(), int16), recorded("bitshuffle_lz4"));
  EXPECT_EQ(completed({.id = 32008, .parameters = {32, 3, 3}}, int16), recorded("bitshuffle_zstd"));
}

TEST(Configure, RefusesWhatCannotWork) {
  const auto refuses = [](const std::vector<Filter>& filters, const Datatype& type, std::string_view text) {
    return fails(Errc::invalid_argument, text, [&] { configured(filters, type, 20); });
  };
  const Datatype byte;
  EXPECT_TRUE(refuses({deflate(10)}, byte, "deflate: level 10 is not from 0 to 9"));
  EXPECT_TRUE(refuses({deflate(-1)}, byte, "level -1"));
  EXPECT_TRUE(refuses({zstd(23)}, byte, "level 23"));
  EXPECT_TRUE(refuses({bzip2(0)}, byte, "level 0"));
  EXPECT_TRUE(refuses({blosc({.level = 10})}, byte, "level 10"));
  EXPECT_TRUE(refuses({bitshuffle({.block_size = 12})}, byte, "multiple of 8"));
  EXPECT_TRUE(refuses({szip(SzipCoding::entropy, 7)}, byte, "even number"));
  EXPECT_TRUE(refuses({szip(SzipCoding::entropy, 32)}, byte, "fewer elements"));
  EXPECT_TRUE(refuses({szip()}, Datatype::fixed_string(4), "cannot compress"));
  EXPECT_TRUE(refuses({scale_offset(9)}, byte, "9 bits"));
  EXPECT_TRUE(refuses({scale_offset()}, Datatype::floating(4), "decimal places"));
  EXPECT_TRUE(refuses({scale_offset_decimal(2)}, byte, "no decimal places"));
  EXPECT_TRUE(refuses({scale_offset_decimal(50)}, Datatype::floating(4), "out of range"));
  EXPECT_TRUE(refuses({scale_offset_decimal(1)}, Datatype::floating(2), "cannot scale"));
  EXPECT_TRUE(refuses({shuffle(), nbit()}, byte, "first filter"));
  EXPECT_TRUE(refuses(std::vector(33, shuffle()), byte, "limit of 32"));
}

}  // namespace
}  // namespace pentad::test

#include "format/selection_encoding.hpp"

#include <vector>

#include "model/failure.hpp"

namespace pentad::format {
namespace {

Selection decoded(Bytes bytes) {
  Cursor in(bytes, {}, "selection");
  return decode_selection(in);
}

Selection decoded_words(const std::vector<std::uint32_t>& words) { return decoded(std::as_bytes(std::span(words))); }

TEST(SelectionEncoding, RefusesCountsThatTheBytesDoNotHold) {
  EXPECT_FAILURE(corrupt, "ends early", decoded_words({1, 1, 0, 0, 2, 0xffffffff}));
  EXPECT_FAILURE(corrupt, "ends early", decoded_words({2, 1, 0, 0, 32, 0xffffffff}));
  EXPECT_FAILURE(corrupt, "33 axes", decoded_words({2, 1, 0, 0, 33, 0}));
  EXPECT_FAILURE(corrupt, "ends before it starts", decoded_words({2, 1, 0, 0, 1, 1, 5, 4}));
}

TEST(SelectionEncoding, RefusesManyBlocksThatCross) {
  const auto lattice = [](std::uint32_t lines) {
    std::vector<std::uint32_t> words{2, 1, 0, 0, 2, 2 * lines};
    for (std::uint32_t at = 0; at < 2 * lines; at += 2) {
      words.insert(words.end(), {at, 0, at, 2 * lines - 1, 0, at, 2 * lines - 1, at});
    }
    return decoded_words(words);
  };
  EXPECT_EQ(lattice(5).shape_in({10, 10}), Shape(75));
  EXPECT_FAILURE(unsupported, "out of order", lattice(5000));
}

TEST(SelectionEncoding, DecodesOrReportsDamageWhicheverByteChanges) {
  const std::uint64_t far = std::uint64_t{1} << 40;
  for (const Selection& selection :
       {Selection{{1, 9, 2}, Slice::blocks(0, 4, unlimited, 3)}, Selection::points(2, {1, 2, far, 0}),
        Selection(Region{{0, 2}, {0, 2}} | Region{{1, far}, {1, 3}})}) {
    Encoder out({});
    encode(out, selection, Format::v1_10);
    const Shape extent(far + 1, 8);
    EXPECT_EQ(decoded(out.view()).shape_in(extent), selection.shape_in(extent));
    for (std::size_t at = 0; at < out.size(); ++at) {
      for (const std::byte value : {std::byte{0}, std::byte{3}, std::byte{0xff}}) {
        std::vector<std::byte> bytes(out.view().begin(), out.view().end());
        bytes[at] = value;
        try {
          EXPECT_LE(rank_of(decoded(bytes)), max_rank);
        } catch (const Error& error) {
          EXPECT_EQ(error.code(), Errc::corrupt) << error.what();
        }
      }
    }
  }
}

}  // namespace
}  // namespace pentad::format

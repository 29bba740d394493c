#include "format/datatype_message.hpp"

#include <gtest/gtest.h>

namespace pentad {
namespace {

TEST(DatatypeMessage, ReferencesInASequenceArePackedWhateverSizeIsDeclared) {
  // As libhdf5 writes a sequence of H5T_STD_REF.
  Encoder out({});
  for (const std::uint32_t word : {0x49U, 16U, 0x1247U, 64U}) out.u32(word);
  EXPECT_EQ(format::decode_datatype({out.view(), {}, "datatype"}), Datatype::sequence(Datatype::reference()));
}

}  // namespace
}  // namespace pentad

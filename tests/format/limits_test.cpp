#include "format/dataspace_message.hpp"
#include "format/datatype_message.hpp"
#include "model/failure.hpp"

namespace pentad {
namespace {

/// A byte inside `depth` sequences.
Encoder nested_type(int depth) {
  Encoder out({});
  for (int level = 0; level < depth; ++level) {
    out.u32(0x10 | static_cast<unsigned>(TypeClass::sequence));
    out.u32(16);
  }
  format::encode(out, Datatype());
  return out;
}

TEST(Limits, TypesNestSixtyFourDeep) {
  EXPECT_EQ(format::decode_datatype({nested_type(63).view(), {}, "datatype"}).type_class(), TypeClass::sequence);
  for (const int depth : {64, 1'000'000}) {
    EXPECT_FAILURE(unsupported, "nested over 64", format::decode_datatype({nested_type(depth).view(), {}, "datatype"}));
  }
}

TEST(Limits, ShapesHaveThirtyTwoAxes) {
  const auto decode = [](std::size_t rank) {
    Encoder out({});
    encode(out, format::Dataspace{Shape::filled(rank, 1), Shape::filled(rank, 1)});
    return format::decode_dataspace({out.view(), {}, "dataspace"});
  };
  EXPECT_EQ(decode(32).shape.rank(), 32U);
  EXPECT_FAILURE(corrupt, "33 axes", decode(33));
}

}  // namespace
}  // namespace pentad

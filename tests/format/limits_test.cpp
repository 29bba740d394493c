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

TEST(Limits, TypesThatCouldNotBeReadBackAreNotWritten) {
  Datatype nested = format::decode_datatype({nested_type(63).view(), {}, "datatype"});
  Encoder out({});
  format::encode(out, nested);
  EXPECT_FAILURE(unsupported, "nested over 64", format::encode(out, Datatype::array(nested, {1})));
}

// libhdf5 finds no native type for these, so h5dump cannot read their data.
TEST(Limits, EnumerationsRepeatNoNameOrValue) {
  const auto encode = [](std::vector<Enumerator> members) {
    Encoder out({});
    format::encode(out, Datatype(1, EnumType{Datatype(), std::move(members)}));
  };
  const std::vector one{std::byte{1}};
  const std::vector two{std::byte{2}};
  const std::vector three{std::byte{3}};
  EXPECT_FAILURE(invalid_argument, "'a' and 'c' have the same value", encode({{"a", one}, {"b", two}, {"c", one}}));
  EXPECT_FAILURE(invalid_argument, "two members are named 'a'", encode({{"a", one}, {"b", two}, {"a", three}}));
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

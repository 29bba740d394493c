#include "pentad/datatype.hpp"

#include "model/failure.hpp"
#include "model/storage_type.hpp"
#include "pentad/describe.hpp"

namespace pentad {
namespace {

constexpr ByteOrder big = ByteOrder::big;
const Datatype int32 = Datatype::integer(4, true);
const Datatype float64 = Datatype::floating(8);

Datatype changed_float(std::size_t size, void (*change)(FloatType&)) {
  FloatType layout = *Datatype::floating(size).as<FloatType>();
  change(layout);
  return {size, layout};
}

TEST(Datatype, CommonNumbersShareOneNode) {
  EXPECT_EQ(Datatype(4, IntegerType{{.precision = 32}, true}).as<IntegerType>(), int32.as<IntegerType>());
  EXPECT_EQ(Datatype(1, IntegerType{{.precision = 8}}).as<IntegerType>(), Datatype().as<IntegerType>());
  const FloatType binary64{{.precision = 64}, 63, 52, 11, 0, 52, 1023};
  EXPECT_EQ(Datatype(8, binary64).as<FloatType>(), float64.as<FloatType>());
  EXPECT_NE(Datatype(4, IntegerType{{.precision = 31}, true}), int32);
  EXPECT_NE(Datatype::integer(4, true, big), int32);
}

TEST(Datatype, RefusesNumbersThatContradictThemselves) {
  EXPECT_FAILURE(invalid_argument, "size of zero", Datatype::fixed_string(0));
  EXPECT_FAILURE(invalid_argument, "16 significant bits at bit 1", Datatype(2, IntegerType{{big, 1, 16}}));
  EXPECT_FAILURE(invalid_argument, "0 significant", Datatype(2, BitfieldType{}));
  EXPECT_FAILURE(invalid_argument, "endian", Datatype::integer(4, true, ByteOrder::vax));
  EXPECT_FAILURE(invalid_argument, "8193 bytes", Datatype::integer(8193, true));
  EXPECT_FAILURE(invalid_argument, "not 3", Datatype::floating(3));
  EXPECT_FAILURE(invalid_argument, "sign", changed_float(4, [](FloatType& type) { type.sign_position = 32; }));
  EXPECT_FAILURE(invalid_argument, "overlap", changed_float(4, [](FloatType& type) { type.mantissa_size = 24; }));
}

TEST(Datatype, RefusesCompositesThatContradictThemselves) {
  EXPECT_FAILURE(invalid_argument, "'a'", Datatype(4, CompoundType{{{"a", 1, int32}}}));
  EXPECT_FAILURE(invalid_argument, "'a'", Datatype(4, CompoundType{{{"a", SIZE_MAX, int32}}}));
  EXPECT_FAILURE(invalid_argument, "overlap", Datatype(8, CompoundType{{{"a", 3, int32}, {"b", 0, int32}}}));
  EXPECT_FAILURE(invalid_argument, "named 'a'", Datatype(8, CompoundType{{{"a", 0, int32}, {"a", 4, int32}}}));
  EXPECT_FAILURE(invalid_argument, "float64", Datatype(8, EnumType{float64}));
  EXPECT_FAILURE(invalid_argument, "'a'", Datatype(4, EnumType{int32, {{"a", {std::byte{1}}}}}));
  EXPECT_FAILURE(invalid_argument, "20 bytes", Datatype(20, ArrayType{int32, {2, 3}}));
  EXPECT_FAILURE(invalid_argument, "64 bits", Datatype::array(int32, {1ULL << 62}));
  EXPECT_FAILURE(invalid_argument, "pair", Datatype(8, ComplexType{float64}));
  EXPECT_FAILURE(invalid_argument, "15 bytes", Datatype(15, SequenceType{int32}));
  EXPECT_FAILURE(invalid_argument, "text", Datatype(16, SequenceType{int32, true}));
  EXPECT_FAILURE(invalid_argument, "8 bytes", Datatype(8, ReferenceType{ReferenceType::Form::in_memory}));
}

TEST(Datatype, HasShortNames) {
  EXPECT_EQ(to_string(Datatype::integer(2, true, big)), "int16 big-endian");
  EXPECT_EQ(to_string(Datatype(4, IntegerType{{.offset = 3, .precision = 17}})), "uint32 (17 bits at 3)");
  EXPECT_EQ(to_string(Datatype::bfloat16()), "bfloat16");
  EXPECT_EQ(to_string(Datatype::boolean()), "bool");
  EXPECT_EQ(to_string(Datatype::complex(float64)), "complex128");
  EXPECT_EQ(to_string(Datatype::sequence(Datatype::array(Datatype::fixed_string(5), {2, 3}))),
            "sequence<string(5)[2, 3]>");
  EXPECT_EQ(to_string(Datatype(24, CompoundType{{{"x", 0, float64}, {"name", 8, Datatype::variable_string()}}})),
            "{x: float64, name: string}");
}

TEST(NativeType, WidensNumbers) {
  EXPECT_EQ(Datatype(3, IntegerType{{big, 2, 17}, true}).native(), int32);
  EXPECT_EQ(Datatype::integer(16, true, big).native(), Datatype::integer(16, true));
  EXPECT_EQ(Datatype::floating(2, big).native(), Datatype::floating(2));
  EXPECT_EQ(Datatype::bfloat16().native(), Datatype::floating(4));
  EXPECT_EQ(Datatype::long_double().native(), Datatype::long_double());
  EXPECT_EQ(Datatype::floating(16, big).native(), Datatype::floating(16));
  EXPECT_EQ(changed_float(4, [](FloatType& type) { type.exponent_bias = 129; }).native(), float64);

  const std::byte ones{0xff};
  const std::byte low{0xfe};
  EXPECT_EQ(Datatype(3, EnumType{Datatype::integer(3, true, big), {{"a", {ones, ones, low}}}}).native(),
            Datatype(4, EnumType{int32, {{"a", {low, ones, ones, ones}}}}));
}

struct Record {
  std::uint8_t flag = 0;
  Reference link;
  std::string name;
  std::int32_t number = 0;
};

Datatype record_type() {
  return compound<Record>(
      {{"flag", &Record::flag}, {"link", &Record::link}, {"name", &Record::name}, {"number", &Record::number}});
}

TEST(StoredType, PacksWhatIsNotPlain) {
  const Datatype stored = stored_type(record_type(), 8);
  EXPECT_EQ(stored, Datatype(29, CompoundType{{{"flag", 0, Datatype()},
                                               {"link", 1, Datatype(8, ReferenceType{})},
                                               {"name", 9, Datatype::variable_string()},
                                               {"number", 25, int32}}}));
  EXPECT_EQ(stored_type(stored, 4).size(), 21U);
  EXPECT_TRUE(has_gaps(Datatype::array(record_type(), {2})));
  EXPECT_FALSE(has_gaps(stored));

  const Datatype roomy(32, CompoundType{{{"name", 8, Datatype::variable_string()}}});
  EXPECT_EQ(stored_type(roomy, 8), roomy);
}

TEST(NativeType, LaysOutCompoundsLikeStructs) {
  struct Native {
    std::uint8_t flag;
    Reference link;
    SequenceView name;
    std::int32_t number;
  };
  const Datatype native = stored_type(record_type(), 8).native();
  ASSERT_EQ(native.size(), sizeof(Native));
  EXPECT_EQ(native.as<CompoundType>()->members[3].offset, offsetof(Native, number));

  const auto region = std::make_shared<const Selection>();
  {
    Arena arena;
    auto* elements = reinterpret_cast<Native*>(construct_native(Datatype::array(native, {2}), 2, arena).data());
    EXPECT_EQ(elements[3].name.size, 0U);
    elements[3].link.file = "a name that is too long to sit inside the string";
    elements[3].link.region = region;
  }
  EXPECT_EQ(region.use_count(), 1);
}

}  // namespace
}  // namespace pentad

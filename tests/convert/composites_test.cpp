#include <array>
#include <complex>
#include <cstring>
#include <numeric>

#include "convert/converting.hpp"
#include "convert/fake_heap.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

struct Hit {
  std::uint8_t channel;
  std::int32_t energy;
};

}  // namespace

template <>
struct Describe<Hit> {
  static Datatype type() { return compound<Hit>({{"channel", &Hit::channel}, {"energy", &Hit::energy}}); }
};

namespace {

const Datatype int16 = Datatype::integer(2, true);
const Datatype int32 = Datatype::integer(4, true);
const Datatype float32 = Datatype::floating(4);
const Datatype float64 = Datatype::floating(8);

Datatype packed(std::vector<std::pair<std::string, Datatype>> members) {
  CompoundType layout;
  std::size_t size = 0;
  for (auto& [name, type] : members) layout.members.push_back({name, std::exchange(size, size + type.size()), type});
  return {size, std::move(layout)};
}

TEST(Compounds, MatchMembersByName) {
  const Datatype from = packed({{"a", int32}, {"b", int32}, {"c", int32}, {"skipped", int32}});
  const Conversion conversion(from, packed({{"c", float32}, {"a", int32}, {"b", int32}}));
  std::vector<int> input(4 * 3000);
  std::iota(input.begin(), input.end(), 0);
  std::vector<int> expected;
  for (int i = 0; i < 4 * 3000; i += 4)
    expected.insert(expected.end(), {std::bit_cast<int>(static_cast<float>(i + 2)), i, i + 1});
  EXPECT_EQ(convert<int>(conversion, input), expected);

  input[4 * 2500 + 2] = (1 << 24) + 1;
  EXPECT_EQ(refused_index([&] { convert<int>(conversion, input); }), 2500U);
  EXPECT_FAILURE(value_overflow, "member 'c': float32 cannot hold", convert<int>(conversion, input));
}

TEST(Compounds, LeaveOtherBytesAlone) {
  const Datatype from = packed({{"a", int32}});
  const Datatype to(12, CompoundType{{{"a", 4, int32}, {"b", 8, int32}}});
  EXPECT_FAILURE(type_mismatch, "no member 'b'", Conversion(from, to));
  EXPECT_FAILURE(type_mismatch, "member 'a': cannot convert",
                 Conversion(from, packed({{"a", Datatype::fixed_string(4)}})));

  const int input = 5;
  std::array output{7, 8, 9};
  Conversion(from, to, Misfit::clamp)
      .run({reinterpret_cast<const std::byte*>(&input), 4}, {reinterpret_cast<std::byte*>(output.data()), 12}, 1);
  EXPECT_EQ(output, (std::array{7, 5, 9}));
}

TEST(Compounds, WithTheSameBytesAreCopied) {
  EXPECT_TRUE(
      Conversion(packed({{"a", int32}, {"b", int16}}), Datatype(6, CompoundType{{{"b", 4, int16}, {"a", 0, int32}}}))
          .is_copy());
}

TEST(Compounds, CanKeepPaddingOutOfACopy) {
  const Datatype& hit = type_of<Hit>();
  EXPECT_TRUE(Conversion(hit, hit).is_copy());
  EXPECT_EQ(convert<int>(Conversion::skipping_gaps(hit, hit), std::vector{-1, -1}), (std::vector{0xff, -1}));
}

TEST(Arrays, ConvertEveryElementAtAnyStride) {
  constexpr std::size_t count = 100;
  for (const std::size_t length : {3U, 40U}) {
    for (const std::size_t stride : {length, length + 1}) {
      const Conversion conversion(Datatype::array(int32, {length}), Datatype::array(int16, {length}));
      std::vector<int> input(count * stride);
      std::iota(input.begin(), input.end(), 0);
      std::vector<std::int16_t> output(count * length);
      const auto run = [&] {
        conversion.run({reinterpret_cast<std::byte*>(input.data()), 4 * stride},
                       {reinterpret_cast<std::byte*>(output.data()), 2 * length}, count);
      };
      run();
      for (std::size_t i = 0; i < output.size(); ++i) ASSERT_EQ(output[i], input[i / length * stride + i % length]);
      input[77 * stride + 2] = 1 << 20;
      EXPECT_EQ(refused_index(run), 77U);
    }
  }
  EXPECT_TRUE(Conversion(Datatype::array(Datatype::array(int32, {3}), {2}), Datatype::array(int32, {2, 3})).is_copy());
  EXPECT_FAILURE(type_mismatch, "[3, 2]", Conversion(Datatype::array(int32, {3, 2}), Datatype::array(int32, {2, 3})));
}

TEST(Complex, ConvertsBetweenItsForms) {
  using Complex = std::complex<double>;
  const Datatype complex64(8, ComplexType{float32});
  const std::vector<float> parts{1, 2, 3, 4};
  EXPECT_TRUE(Conversion(complex64, type_of<std::complex<float>>()).is_copy());
  EXPECT_EQ(convert<Complex>({complex64, type_of<Complex>()}, parts), (std::vector<Complex>{{1, 2}, {3, 4}}));
  EXPECT_EQ(convert<float>({packed({{"imag", float32}, {"real", float32}}), complex64}, parts),
            (std::vector<float>{2, 1, 4, 3}));
  EXPECT_EQ(convert<double>({complex64, float64, Misfit::clamp}, parts), (std::vector<double>{1, 3}));
  EXPECT_FAILURE(type_mismatch, "complex64 to float64", Conversion(complex64, float64));

  const int real = 5;
  Complex output(9, 9);
  Conversion(int32, type_of<Complex>())
      .run({reinterpret_cast<const std::byte*>(&real), 4}, {reinterpret_cast<std::byte*>(&output), 16}, 1);
  EXPECT_EQ(output, Complex(5, 0));
}

TEST(Sequences, NestAndConvertTheirElements) {
  using Lists = std::vector<std::vector<int>>;
  FakeHeap heap;
  Arena arena;
  const Datatype stored = Datatype::sequence(Datatype::sequence(Datatype::integer(2, true, ByteOrder::big)));
  const Conversion store(type_of<Lists>(), stored);
  const std::vector<Lists> input{{{0x6162, 0x6364}, {}}, {}};
  const auto pointers = convert<char>(store, input, {&heap});
  EXPECT_EQ(heap.objects[0], "abcd");
  EXPECT_EQ(convert<Lists>({stored, type_of<Lists>()}, pointers, {&heap}), input);

  const auto views = convert<SequenceView>({stored, stored.native()}, pointers, {&heap, &arena});
  ASSERT_EQ(views[0].size, 2U);
  const SequenceView first = *static_cast<const SequenceView*>(views[0].data);
  ASSERT_EQ(first.size, 2U);
  EXPECT_EQ(static_cast<const std::int16_t*>(first.data)[1], 0x6364);

  EXPECT_EQ(refused_index([&] { convert<char>(store, std::vector<Lists>{{}, {{}, {}, {1, 2, 3, 1 << 20}}}, {&heap}); }),
            1U);
  EXPECT_FAILURE(invalid_argument, "need a file", convert<char>(store, input));
  EXPECT_EQ(convert<Lists>({type_of<Lists>(), type_of<Lists>()}, input), input);
}

TEST(Sequences, StoreGapsAsZeros) {
  std::vector<std::vector<Hit>> input(1, std::vector<Hit>(1));
  std::memset(input[0].data(), 0x61, sizeof(Hit));
  FakeHeap heap;
  const Datatype& type = type_of<std::vector<Hit>>();
  convert<char>({type, stored_type(type, 8)}, input, {&heap});
  EXPECT_EQ(heap.objects[0], std::string("a\0\0\0aaaa", 8));
}

TEST(References, GoThroughTheHeap) {
  FakeHeap heap;
  const Datatype stored = stored_type(type_of<Reference>(), 4);
  EXPECT_EQ(convert<int>({type_of<Reference>(), stored}, std::vector<Reference>{{96}, {}}, {&heap}),
            (std::vector{96, 0}));
  EXPECT_EQ(convert<Reference>({stored, type_of<Reference>()}, std::vector{0, 800}, {&heap})[1].address, 800U);
  EXPECT_FAILURE(unsupported, "stored forms", Conversion(stored, stored));
}

}  // namespace
}  // namespace pentad

#include "convert/converting.hpp"
#include "convert/fake_heap.hpp"

namespace pentad {
namespace {

using namespace std::string_literals;
using enum StringPadding;

Datatype fixed(std::size_t size, StringPadding padding) { return Datatype::fixed_string(size, padding); }

std::vector<char> chars(const std::string& text) { return {text.begin(), text.end()}; }

std::string read_fixed(const std::string& bytes, StringPadding padding, Misfit misfit = Misfit::refuse) {
  return convert<std::string>({fixed(bytes.size(), padding), type_of<std::string>(), misfit}, chars(bytes)).at(0);
}

std::vector<char> write_fixed(const std::string& text, StringPadding padding, Misfit misfit = Misfit::refuse) {
  return convert<char>({type_of<std::string>(), fixed(4, padding), misfit}, std::vector{text});
}

TEST(Strings, FixedTextEndsAtItsPadding) {
  EXPECT_EQ(read_fixed("ab\0x"s, null_terminated), "ab");
  EXPECT_EQ(read_fixed("full", null_terminated), "full");
  EXPECT_EQ(read_fixed("a\0b\0"s, null_padded), "a\0b"s);
  EXPECT_EQ(read_fixed("a\0b\0"s, null_padded, Misfit::clamp), "a");
  EXPECT_EQ(read_fixed(" a  ", space_padded), " a");
  EXPECT_EQ(read_fixed("    ", space_padded), "");
}

TEST(Strings, FixedTextIsNotCut) {
  EXPECT_EQ(write_fixed("ab", space_padded), chars("ab  "));
  EXPECT_EQ(write_fixed("a\0cd"s, null_padded), chars("a\0cd"s));
  EXPECT_EQ(write_fixed("abcd", null_terminated, Misfit::clamp), chars("abc\0"s));
  EXPECT_FAILURE(value_overflow, "room for 3 bytes of text, not 4", write_fixed("abcd", null_terminated));
  EXPECT_FAILURE(value_overflow, "NUL at byte 1", write_fixed("a\0b"s, null_terminated));
  EXPECT_FAILURE(value_overflow, "NUL at byte 1", write_fixed("a\0"s, null_padded));

  const Conversion shorten(fixed(4, space_padded), fixed(2, null_padded));
  EXPECT_EQ(convert<char>(shorten, chars("a   bc  ")), chars("a\0bc"s));
  EXPECT_EQ(refused_index([&] { convert<char>(shorten, chars("a   bcd ")); }), 1U);
}

TEST(Strings, VariableTextGoesThroughTheHeap) {
  FakeHeap heap;
  Arena arena;
  const Datatype stored = Datatype::variable_string();
  const std::vector<std::string> words{"one", "", "drei"};
  const auto pointers = convert<char>({type_of<std::string>(), stored}, words, {&heap});
  EXPECT_TRUE(std::ranges::equal(heap.objects, words));
  EXPECT_EQ(convert<std::string>({stored, type_of<std::string>()}, pointers, {&heap}), words);
  EXPECT_EQ(convert<char>({stored, fixed(4, space_padded)}, pointers, {&heap}), chars("one     drei"));

  const Conversion to_views(stored, type_of<std::string_view>());
  const auto views = convert<std::string_view>(to_views, pointers, {&heap, &arena});
  EXPECT_FAILURE(invalid_argument, "arena", convert<std::string_view>(to_views, pointers, {&heap}));
  heap.objects.clear();
  EXPECT_TRUE(std::ranges::equal(views, words));
  EXPECT_EQ(views[2].data(), views[0].data() + 3);

  convert<char>({fixed(3, space_padded), stored}, chars("ab "), {&heap});
  EXPECT_EQ(heap.objects.back(), "ab");
  EXPECT_FAILURE(value_overflow, "NUL at byte 1",
                 convert<char>({fixed(3, null_padded), stored}, chars("a\0b"s), {&heap}));
  EXPECT_FAILURE(unsupported, "stored forms", Conversion(stored, stored));
  EXPECT_FAILURE(type_mismatch, "string to uint8", Conversion(stored, Datatype()));
}

}  // namespace
}  // namespace pentad

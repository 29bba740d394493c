#include "chunking_rules.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <string_view>

#include "failure.hpp"
#include "pentad/dataset.hpp"

namespace pentad::cli {
namespace {

/// An index of chunks takes some kilobytes, which is more than compressing a smaller dataset would save.
constexpr std::uint64_t smallest_worth_chunking = 4096;

auto split_at_commas(std::string_view text) {
  return text | std::views::split(',') |
         std::views::transform([](auto piece) { return std::string_view(piece.begin(), piece.end()); });
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  if (text == "auto") return shape;
  for (const std::string_view piece : split_at_commas(text)) {
    shape.push_back(parse_number<std::uint64_t>(piece).value_or(0));
  }
  if (shape.empty() || std::ranges::count(shape, 0U) > 0) {
    throw UsageError(fmt::format("--chunks takes auto or a shape such as 64,64, and not '{}'", text));
  }
  return shape;
}

Filter parse_filter(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  const auto level = [&](int lowest, int highest, int usual) {
    const std::optional<int> given = name == text ? usual : parse_number<int>(text.substr(name.size() + 1));
    if (!given || *given < lowest || *given > highest) {
      throw UsageError(fmt::format("the level of {} runs from {} to {}", name, lowest, highest));
    }
    return *given;
  };
  if (name == "deflate") return deflate(level(0, 9, 4));
  if (name == "zstd") return zstd(level(1, 22, 3));
  if (name == "bzip2") return bzip2(level(1, 9, 9));
  if (name == "blosc") return blosc({.level = level(0, 9, 5)});
  if (text == "shuffle") return shuffle();
  if (text == "bitshuffle") return bitshuffle();
  if (text == "lz4") return lz4();
  if (text == "lzf") return lzf();
  if (text == "fletcher32") return fletcher32();
  throw UsageError(fmt::format("--filters does not know '{}'", text));
}

}  // namespace

ChunkingRules::ChunkingRules(std::span<const std::string> chunks, const std::optional<std::string>& filters) {
  for (const std::string& text : chunks) {
    const std::size_t sign = text.rfind('=');
    ChunkRule& rule = rules_.emplace_back(ChunkRule{.text = text, .shape = parse_shape(text.substr(sign + 1))});
    if (sign != std::string::npos) rule.dataset.assign(text.starts_with('/') ? 0 : 1, '/').append(text, 0, sign);
  }
  // The last rule that suits a dataset wins.
  std::ranges::stable_partition(rules_, [](const ChunkRule& rule) { return rule.dataset.empty(); });

  if (!filters) return;
  if (filters->empty()) throw UsageError("--filters takes none or a list such as shuffle,deflate:4");
  std::vector<Filter>& list = filters_.emplace();
  if (*filters == "none") return;
  for (const std::string_view piece : split_at_commas(*filters)) list.push_back(parse_filter(piece));
}

void ChunkingRules::apply(const std::string& path, const Shape& shape, std::size_t element_size, Chunking& chunking) {
  bool is_left_alone = chunking.chunks.empty() && shape.elements() * element_size < smallest_worth_chunking;
  for (ChunkRule& rule : rules_) {
    const bool is_named = !rule.dataset.empty();
    if (is_named ? rule.dataset != path : !rule.shape.empty() && rule.shape.rank() != shape.rank()) continue;
    rule.is_used = true;
    is_left_alone = is_left_alone && !is_named;
    if (!is_left_alone) chunking.chunks = rule.shape;
  }
  if (filters_ && !is_left_alone) chunking.filters = *filters_;
}

void ChunkingRules::require_all_used() const {
  const auto unused = std::ranges::find(rules_, false, &ChunkRule::is_used);
  if (unused != rules_.end()) fail(Errc::not_found, "--chunks {} suits none of the datasets", unused->text);
}

}  // namespace pentad::cli

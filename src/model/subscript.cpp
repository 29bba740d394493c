#include "model/subscript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"

namespace pentad {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

[[noreturn]] void refuse(std::string_view reason) { fail(Errc::invalid_argument, "{}", reason); }

std::optional<__int128> parse_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::string_view digits = text.substr(text[0] == '-' || text[0] == '+' ? 1 : 0);
  // A number too large to hold leaves this as it is, which lies beyond every axis too.
  std::uint64_t magnitude = unlimited;
  const char* end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), end, magnitude).ptr != end) {
    refuse(fmt::format("'{}' is not a whole number", text));
  }
  return text[0] == '-' ? -__int128{magnitude} : __int128{magnitude};
}

}  // namespace

Subscript::Term Subscript::Term::parse(std::string_view text) {
  if (text.empty()) refuse("an index is missing before a comma");
  std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) refuse(fmt::format("'{}' has more than two colons", text));
  const bool is_index = parts.size() == 1;
  parts.resize(3);
  const Term term{parse_number(parts[0]), parse_number(parts[1]), parse_number(parts[2]).value_or(1), is_index};
  if (term.step == 0) refuse("a step cannot be zero");
  return term;
}

Stride Subscript::Term::resolve(std::size_t axis, Number extent) const {
  const auto from_start = [&](Number index) { return index < 0 ? index + extent : index; };
  if (is_index) {
    const Number index = from_start(*start);
    if (index < 0 || index >= extent) {
      fail(Errc::out_of_range, "index {} is outside axis {}, whose extent is {}", *start, axis, extent);
    }
    return {.first = static_cast<std::uint64_t>(index), .count = 1, .keeps_axis = false};
  }

  // Going down, the bounds run from the last index to one before the first.
  const bool descends = step < 0;
  const Number low = descends ? -1 : 0;
  const Number high = extent + low;
  const Number first = start ? std::clamp(from_start(*start), low, high) : descends ? high : low;
  const Number limit = stop ? std::clamp(from_start(*stop), low, high) : descends ? low : high;
  const Number distance = descends ? first - limit : limit - first;
  if (distance <= 0) return {};
  const Number stride = std::min(descends ? -step : step, distance);
  return {.first = static_cast<std::uint64_t>(first),
          .count = static_cast<std::uint64_t>((distance - 1) / stride + 1),
          .step = static_cast<std::uint64_t>(stride),
          .descends = descends};
}

Subscript::Subscript(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view pair : {"[]", "()"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1])) text = trimmed(text.substr(1, text.size() - 2));
  }
  std::vector<std::string_view> parts = split(text, ',');
  if (parts.back().empty()) parts.pop_back();
  for (const std::string_view part : parts) {
    if (part != "...") {
      terms_.push_back(Term::parse(part));
    } else if (ellipsis_) {
      refuse("there can be only one '...'");
    } else {
      ellipsis_ = terms_.size();
    }
  }
}

std::vector<Stride> Subscript::resolve(const Shape& shape) const {
  if (terms_.size() > shape.rank()) {
    fail(Errc::out_of_range, "too many indices: {} for the shape {}", terms_.size(), to_string(shape));
  }
  std::vector<Term> terms = terms_;
  const auto gap = terms.begin() + static_cast<std::ptrdiff_t>(ellipsis_.value_or(terms.size()));
  terms.insert(gap, shape.rank() - terms.size(), Term{});

  std::vector<Stride> strides;
  strides.reserve(shape.rank());
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) strides.push_back(terms[axis].resolve(axis, shape[axis]));
  return strides;
}

Selection Subscript::select(const Shape& shape) const {
  return terms_.empty() ? Selection() : selection_of(resolve(shape));
}

Selection selection_of(std::span<const Stride> strides) {
  SmallVector<Slice, 4> slices;
  for (const Stride& stride : strides) {
    if (!stride.keeps_axis) {
      slices.push_back(stride.first);
    } else if (stride.count == 0 || stride.descends) {
      slices.push_back({0, 0});
    } else {
      slices.push_back({stride.first, stride.index(stride.count - 1) + 1, stride.step});
    }
  }
  Selection selection(slices);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (!strides[axis].descends) continue;
    std::vector<std::uint64_t> indices(strides[axis].count);
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = strides[axis].index(i);
    selection = selection.along(axis, std::move(indices));
  }
  return selection;
}

}  // namespace pentad

#include "jld/type_names.hpp"

#include <fmt/format.h>

namespace pentad::jld {
namespace {

/// Deeper parameters are shown as they are stored.
constexpr int deepest_parameter = 32;

/// Without `Core.` or `Base.`, which early JLD2 files have twice.
std::string_view unqualified(std::string_view name) {
  while (name.starts_with("Core.") || name.starts_with("Base.")) name.remove_prefix(5);
  return name;
}

std::string display(std::string_view stored, int depth) {
  const TypeName name(stored);
  if (name.bracket == 0) {
    if (name.is("ASCIIString") || name.is("UTF8String") || name.is("ByteString")) return "String";
    return std::string(name.is("Void") ? "Nothing" : unqualified(stored));
  }
  if (depth == deepest_parameter) return std::string(stored);
  const std::size_t count = name.parameters.size();
  if (name.head == dictionary_wrapper && count == 3) return display(name.parameters[2], depth + 1);

  std::vector<std::string> shown;
  shown.reserve(count);
  for (const std::string_view parameter : name.parameters) shown.push_back(display(parameter, depth + 1));
  if (count == 2 && name.is("Array") && shown[1] == "1") return fmt::format("Vector{{{}}}", shown[0]);
  if (count == 2 && name.is("Array") && shown[1] == "2") return fmt::format("Matrix{{{}}}", shown[0]);
  if (count == 1 && name.is("BitArray") && shown[0] == "1") return "BitVector";
  if (count == 1 && name.is("BitArray") && shown[0] == "2") return "BitMatrix";
  if (count == 1 && name.is("Complex") && shown[0].starts_with("Float")) return "ComplexF" + shown[0].substr(5);
  if (count == 2 && name.head == "@where") return fmt::format("{} where {}", shown[0], shown[1]);
  if (name.bracket == '(' && !name.is("Union")) return fmt::format("{}({})", name.head, fmt::join(shown, ", "));
  return fmt::format("{}{{{}}}", unqualified(name.head), fmt::join(shown, ", "));
}

}  // namespace

TypeName::TypeName(std::string_view name) : head(name) {
  const std::size_t open = name.find_first_of("{(");
  if (open == std::string_view::npos || name.back() != (name[open] == '{' ? '}' : ')')) return;
  head = name.substr(0, open);
  bracket = name[open];
  const std::string_view list = name.substr(open + 1, name.size() - open - 2);
  std::size_t start = 0;
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i] == '{' || list[i] == '(') ++depth;
    if (list[i] == '}' || list[i] == ')') --depth;
    if (list[i] != ',' || depth != 0) continue;
    parameters.push_back(list.substr(start, i - start));
    start = list.find_first_not_of(' ', i + 1);
  }
  if (start < list.size()) parameters.push_back(list.substr(start));
}

bool TypeName::is(std::string_view built_in) const { return unqualified(head) == built_in; }

std::string array_name(std::string_view element, std::size_t rank) {
  return fmt::format("Core.Array{{{},{}}}", element, rank);
}

std::string display_name(std::string_view stored) { return display(stored, 0); }

}  // namespace pentad::jld

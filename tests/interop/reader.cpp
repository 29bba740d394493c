// Reads values for the Python tests, which make too many requests to start a process for each.
//
// A request is a line of JSON; see reader.py. The reply is the values as `pentad cat --format json` prints them, a null
// byte, and a line that holds the error if there was one.

#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

#include "arrays.hpp"
#include "escape.hpp"
#include "failure.hpp"
#include "pentad/file.hpp"
#include "printer.hpp"

namespace {

using namespace pentad;
using namespace pentad::cli;
using Json = nlohmann::json;
using Numbers = std::vector<std::uint64_t>;

/// Names come as hexadecimal digits, since they need not be UTF-8.
std::string name_from(const std::string& hex) {
  std::string name;
  for (std::size_t i = 0; i < hex.size(); i += 2) name += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return name;
}

/// One index, `[start, stop, step]` or `[start, step, count, block]` for each axis.
std::vector<Slice> slices_from(const Json& axes) {
  std::vector<Slice> slices;
  for (const Json& axis : axes) {
    const Numbers n = axis;
    slices.push_back(n.size() == 1   ? Slice(n[0])
                     : n.size() == 3 ? Slice(n[0], n[1], n[2])
                                     : Slice::blocks(n[0], n[1], n[2], n[3]));
  }
  return slices;
}

Region region_from(const Json& steps) {
  Region region;
  for (const Json& step : steps) {
    const Region operand(slices_from(step[1]));
    if (step[0] == "|") region |= operand;
    if (step[0] == "&") region &= operand;
    if (step[0] == "-") region -= operand;
    if (step[0] == "^") region ^= operand;
  }
  return region;
}

Selection selection_from(const Json& json) {
  if (json.contains("points")) return Selection::points(json["rank"], json["points"]);
  if (json.contains("region")) return region_from(json["region"]);
  Selection selection(slices_from(json["slices"]));
  for (const Json& list : json["lists"]) selection = selection.along(list[0], list[1]);
  return selection;
}

/// Prints a flat list of the selected elements, or of the zeroed memory into part of which they were read.
void print_selection(const Readable& source, const Json& request, References& references, std::string& out) {
  const Selection selection = selection_from(request["selection"]);
  const Datatype type = source.type().native();
  const auto print = [&](Bytes elements) {
    const Printer element = make_printer(type, Syntax::json, references);
    make_array_printer(element, type.size(), {elements.size() / type.size()})(out, elements.data());
  };
  if (!request.contains("memory")) {
    print(source.read_values(selection).bytes);
    return;
  }
  const Shape shape(request["memory"]["shape"].get<Numbers>());
  const Selection part = selection_from(request["memory"]["selection"]);
  Buffer memory = Buffer::zeroed(shape.elements() * type.size());
  Arena arena;
  source.read_into(Target{.type = type, .data = memory.data(), .shape = shape, .part = &part, .arena = &arena},
                   selection);
  print(memory);
}

void answer(const File& file, References& references, const Json& request, Output& output) {
  const Object object = file.object(name_from(request["path"]));
  const auto print = [&](const auto& source) {
    if (request.contains("selection")) {
      print_selection(source, request, references, output.text());
    } else {
      write_json(Excerpt(source, Subscript(request.value("slice", ""))), references, output);
    }
  };
  if (request.contains("attribute")) {
    print(object.attribute(name_from(request["attribute"])));
  } else {
    print(object.as_dataset());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ios::sync_with_stdio(false);
  Output output;
  std::optional<File> file;
  std::optional<References> references;
  for (std::string line; std::getline(std::cin, line);) {
    std::string error;
    attempt(error, [&] {
      if (!file) references.emplace(file.emplace(argv[1]));
      answer(*file, *references, Json::parse(line), output);
    });
    output.write('\0' + visible(error) + '\n');
  }
}

// Edits and describes files for the tests beside it. Each line of input is a JSON list of commands. It is answered by a
// line that holds the last one's result, or the first error.

#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "api/handles.hpp"
#include "faulty_storage.hpp"
#include "pentad/check.hpp"
#include "pentad/pentad.hpp"

namespace pentad {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<std::uint64_t>;

std::string text(const Json& command, const char* key) { return command.at(key).get<std::string>(); }
Numbers numbers(const Shape& shape) { return {shape.begin(), shape.end()}; }

/// Null stands for `unlimited`.
Shape shape_from(const Json& extents) {
  Shape shape;
  for (const Json& extent : extents) shape.push_back(extent.is_null() ? unlimited : extent.get<std::uint64_t>());
  return shape;
}

/// Elements are 32-bit integers or variable-length strings.
void with_values(const Json& command, FunctionRef<void(const Input&)> use) {
  const Json& values = command.at("values");
  const Shape shape = shape_from(command.at("shape"));
  if (values.at(0).is_string()) {
    use(Span<const std::string>(values.get<std::vector<std::string>>().data(), shape));
  } else {
    use(Span<const std::int32_t>(values.get<std::vector<std::int32_t>>().data(), shape));
  }
}

void create_dataset(const Group& root, const Json& command) {
  DatasetOptions options{.max_shape = shape_from(command.value("max_shape", Json())),
                         .chunks = shape_from(command.value("chunks", Json())),
                         .compact = command.value("compact", false),
                         .track_order = command.value("ordered", false)};
  if (command.value("filtered", false)) options.filters = {deflate(1)};
  if (const int fill = command.value("fill", 0); fill != 0) options.fill = fill;
  if (command.contains("named_type")) options.named_type = root.object(text(command, "named_type"));
  root.create_dataset(text(command, "path"), command.value("text", false) ? type_of<std::string>() : type_of<int>(),
                      shape_from(command.at("shape")), options);
}

void write_block(const Dataset& dataset, const Json& command) {
  const Shape start = shape_from(command.at("start"));
  const Shape shape = shape_from(command.at("shape"));
  std::vector<Slice> block;
  block.reserve(shape.rank());
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) block.emplace_back(start[axis], start[axis] + shape[axis]);
  with_values(command, [&](const Input& values) { dataset.write(values, Selection(block)); });
}

void edit(const Group& root, const std::string& op, const Json& command) {
  const std::string path = text(command, "path");
  if (op == "group") {
    root.create_group(path, {.track_order = command.value("ordered", false)});
  } else if (op == "dataset") {
    create_dataset(root, command);
  } else if (op == "type") {
    root.create_named_type(path, type_of<int>());
  } else if (op == "hard_link") {
    root.link_hard(path, root.object(text(command, "target")));
  } else if (op == "soft_link") {
    root.link_soft(path, text(command, "target"));
  } else if (op == "move") {
    root.move(path, text(command, "to"));
  } else if (op == "remove") {
    root.remove(path);
  } else if (op == "write") {
    write_block(root.dataset(path), command);
  } else if (op == "append") {
    with_values(command, [&](const Input& values) { root.dataset(path).append(values, command.at("axis")); });
  } else if (op == "resize") {
    root.dataset(path).resize(shape_from(command.at("shape")));
  } else if (op == "set_attribute") {
    with_values(command, [&](const Input& values) { root.object(path).set_attribute(text(command, "name"), values); });
  } else if (op == "rename_attribute") {
    root.object(path).rename_attribute(text(command, "name"), text(command, "to"));
  } else if (op == "remove_attribute") {
    root.object(path).remove_attribute(text(command, "name"));
  } else {
    fail(Errc::invalid_argument, "there is no command {}", op);
  }
}

bool holds_text(const Readable& source) { return source.type().type_class() != TypeClass::integer; }

Json values_of(const Readable& source) {
  if (holds_text(source)) return source.read_as<std::vector<std::string>>();
  return source.read_as<std::vector<std::int32_t>>();
}

/// Adds an object and all below it to `objects`, by address.
void describe(const Object& object, Json& objects) {
  const std::string key = std::to_string(object.address());
  if (objects.contains(key)) return;
  Json& entry = objects[key] = {{"kind", "type"}, {"link_count", object.link_count()}, {"attributes", Json::array()}};
  for (const Attribute& attribute : object.attributes()) {
    entry["attributes"].push_back(Json::array({attribute.name(), values_of(attribute)}));
  }
  if (object.kind() == ObjectKind::dataset) {
    const Dataset dataset = object.as_dataset();
    entry.update({{"kind", "dataset"},
                  {"text", holds_text(dataset)},
                  {"shape", numbers(dataset.shape())},
                  {"values", values_of(dataset)}});
  } else if (object.kind() == ObjectKind::group) {
    const Group group = object.as_group();
    entry.update({{"kind", "group"}, {"ordered", group.tracks_link_order()}, {"links", Json::array()}});
    for (const Link& link : group.links()) {
      const bool is_hard = link.kind == Link::Kind::hard;
      entry["links"].push_back(Json::array({link.name, is_hard ? Json(link.address) : Json(link.path)}));
      if (is_hard) describe(group.object(link.name), objects);
    }
  }
}

/// All but remarks.
Json findings_in(const std::string& file) {
  Json lines = Json::array();
  for (const Finding& finding : check(file).findings) {
    if (finding.kind != Finding::Kind::remark) lines.push_back(to_string(finding));
  }
  return lines;
}

class Driver {
 public:
  Json run(const Json& command) {
    const std::string op = text(command, "op");
    if (op == "describe") {
      const File file(text(command, "file"));
      Json objects = Json::object();
      describe(file, objects);
      return {{"root", file.address()}, {"objects", std::move(objects)}};
    }
    if (op == "check") return findings_in(text(command, "file"));
    if (op == "journal") return journal();
    if (op == "create") {
      const FileOptions options{.format = command.value("latest", false) ? Format::v1_10 : Format::v1_8,
                                .user_block = command.value("user_block", 0U),
                                .root = {.track_order = command.value("ordered", false)}};
      root_ = File(text(command, "file"), Mode::overwrite, options);
    } else if (op == "open") {
      root_ = File(text(command, "file"), Mode::edit);
    } else if (op == "open_recorded") {
      open_recorded(command);
    } else if (op == "flush") {
      Handles::call(root(), [&] { Handles::access(root()).flush(false); });
    } else if (op == "close") {
      const Group closing = root();
      root_.reset();
      Handles::access(closing).close();
    } else {
      edit(root(), op, command);
    }
    return journal_.operations.size();
  }

 private:
  const Group& root() const {
    if (!root_) fail(Errc::closed, "no file is open");
    return *root_;
  }

  void open_recorded(const Json& command) {
    journal_ = {.error = command.value("error", 0)};
    if (command.contains("failing")) journal_.failing = command.at("failing").get<std::size_t>();
    const std::string name = text(command, "file");
    const auto access = FileAccess::open(std::make_unique<FaultyStorage>(name, journal_), name, {}, true);
    root_ = Handles::make_group({access, access->file().root()}, "/");
  }

  Json journal() const {
    Json all = Json::array();
    for (const auto& [kind, position, bytes] : journal_.operations) {
      all.push_back(Json::array({kind, position, fmt::format("{:02x}", fmt::join(bytes, ""))}));
    }
    return all;
  }

  Journal journal_;
  std::optional<Group> root_;
};

}  // namespace
}  // namespace pentad

int main() {  // NOLINT(bugprone-exception-escape): a malformed command is a bug in the test.
  std::ios::sync_with_stdio(false);
  pentad::Driver driver;
  for (std::string line; std::getline(std::cin, line);) {
    pentad::Json reply;
    try {
      for (const pentad::Json& command : pentad::Json::parse(line)) reply["result"] = driver.run(command);
    } catch (const pentad::Error& error) {
      reply["error"] = error.what();
    }
    std::cout << reply << '\n' << std::flush;
  }
}

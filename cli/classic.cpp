#include "classic.hpp"

#include <fmt/core.h>

#include "chunking_rules.hpp"
#include "listing.hpp"
#include "pentad/netcdf/copy.hpp"

namespace pentad::cli {
namespace {

/// Empty for the root.
std::string_view name_in(std::string_view path) {
  return path.substr(std::min(path.find_first_not_of('/'), path.size()));
}

std::string path_of(const netcdf::Variable& variable) { return fmt::format("/{}", variable.name()); }

/// Text is shown as one string, and not as so many characters.
void with_value(const netcdf::Elements& value, const ArrayUser& use) {
  if (value.netcdf_type()->id != netcdf::TypeId::text) return use(value, {value.size()});
  const std::string text(value.text());
  const char* const first = text.c_str();
  use(netcdf::Elements(netcdf::atomic_type(netcdf::TypeId::string), static_cast<const void*>(&first), 1), {});
}

std::vector<AttributeFacts> describe(const netcdf::Attributes& attributes, const Listing& listing) {
  std::vector<AttributeFacts> described;
  References none;
  for (int index = 0; index < attributes.size(); ++index) {
    const netcdf::Attribute attribute = attributes.at(index);
    with_value(attribute.value, [&](const Readable& value, const Shape& shape) {
      described.push_back({attribute.name, Contents{value.type(), shape},
                           shape.elements() > 0 ? listing.short_value(value, shape, none) : ""});
    });
  }
  return described;
}

DatasetFacts describe(const netcdf::File& file, const netcdf::Variable& variable) {
  DatasetFacts facts{.contents = {variable.type(), variable.shape()}, .max_shape = variable.max_shape()};
  facts.size = facts.stored_size = variable.shape().elements() * variable.type().size();
  for (const int id : variable.dimension_ids()) facts.dimensions.push_back(file.dimension(id).name);
  return facts;
}

}  // namespace

void list_classic(const netcdf::File& file, const std::string& path, bool with_attributes, Listing& listing) {
  const auto add_variable = [&](const netcdf::Variable& variable, std::size_t depth, bool is_last) {
    const std::string its_path = path_of(variable);
    Facts facts{.dataset = describe(file, variable)};
    if (with_attributes) facts.attributes = describe(variable.attributes(), listing);
    listing.add({Link{.name = depth == 0 ? its_path : variable.name()}, its_path, depth, is_last}, facts);
  };
  if (!name_in(path).empty()) {
    add_variable(file.variable(name_in(path)), 0, true);
    return listing.finish();
  }
  Facts root;
  root.dimensions.emplace();
  for (const int id : file.dimension_ids()) {
    const netcdf::Dimension dimension = file.dimension(id);
    root.dimensions->push_back({dimension.name, dimension.length, dimension.is_unlimited});
  }
  if (with_attributes) root.attributes = describe(file.attributes(), listing);
  const int count = file.variable_count();
  listing.add({.link = Link{.name = path}, .path = path, .link_count = static_cast<std::size_t>(count)}, root);
  for (int id = 0; id < count; ++id) add_variable(file.variable(id), 1, id == count - 1);
  listing.finish();
}

void with_classic_array(const netcdf::File& file, const std::string& path, const std::optional<std::string>& attribute,
                        const ArrayUser& use) {
  if (attribute && name_in(path).empty()) return with_value(file.attributes().at(*attribute).value, use);
  const netcdf::Variable variable = file.variable(name_in(path));
  attribute ? with_value(variable.attributes().at(*attribute).value, use) : use(variable, variable.shape());
}

void convert_classic(const netcdf::File& file, const std::filesystem::path& output, ChunkingRules& rules) {
  const netcdf::File copy(output, Mode::overwrite);
  netcdf::copy_classic(file, copy, [&](const netcdf::Variable& variable) {
    const Shape shape = file.variable(variable.id()).shape();
    if (shape.empty()) return;
    Chunking chunking{variable.encoding().chunks};
    rules.apply(path_of(variable), shape, variable.type().size(), chunking);
    if (!chunking.chunks.empty()) {
      const Shape limits = variable.max_shape();
      for (std::size_t axis = 0; axis < std::min(limits.rank(), chunking.chunks.rank()); ++axis) {
        chunking.chunks[axis] = std::min(chunking.chunks[axis], limits[axis]);
      }
      variable.set_layout(Layout::chunked, chunking.chunks);
    }
    for (const Filter& filter : chunking.filters) variable.add_filter(filter);
  });
  copy.close();
}

}  // namespace pentad::cli

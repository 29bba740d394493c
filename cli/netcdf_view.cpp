#include "netcdf_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "chunking_rules.hpp"
#include "failure.hpp"
#include "listing.hpp"
#include "pentad/file.hpp"
#include "pentad/netcdf/copy.hpp"

namespace pentad::cli {
namespace {

/// A group, or a variable in it.
struct Member {
  netcdf::Group group;
  std::optional<netcdf::Variable> variable;
};

Member find_member(const netcdf::File& file, const std::filesystem::path& path) {
  Member member{file};
  for (const std::filesystem::path& name : path.relative_path()) {
    if (name.empty() || name == ".") continue;
    if (member.variable) fail(Errc::type_mismatch, "{}: {} is not a group", path.native(), member.variable->name());
    if (std::optional<netcdf::Group> group = member.group.find_group(name.native())) {
      member.group = std::move(*group);
    } else {
      member.variable = member.group.variable(name.native());
    }
  }
  return member;
}

/// Text is shown as one string, and not as so many characters.
void with_value(const netcdf::Elements& value, const ArrayUser& use) {
  if (value.netcdf_type()->id != netcdf::TypeId::text) return use(value, {value.size()}, {});
  const std::string text(value.text());
  const char* const first = text.c_str();
  use(netcdf::Elements(netcdf::atomic_type(netcdf::TypeId::string), static_cast<const void*>(&first), 1), {}, {});
}

std::vector<AttributeFacts> describe(const netcdf::Attributes& attributes, const Listing& listing) {
  std::vector<AttributeFacts> described;
  References none;
  for (int index = 0; index < attributes.size(); ++index) {
    const netcdf::Attribute attribute = attributes.at(index);
    with_value(attribute.value, [&](const Readable& value, const Shape& shape, const Shape& /*chunks*/) {
      described.push_back({attribute.name, Contents{value.type(), shape},
                           shape.elements() > 0 ? listing.short_value(value, shape, none) : ""});
    });
  }
  return described;
}

Facts describe(const netcdf::Group& group, const netcdf::Variable& variable) {
  Facts facts;
  const std::optional<Dataset> dataset = variable.dataset();
  if (dataset) attempt(facts.error, [&] { describe_dataset(*dataset, facts); });
  DatasetFacts& found = facts.dataset ? *facts.dataset : facts.dataset.emplace(DatasetFacts{{variable.type()}});
  found.contents.shape = variable.shape();
  found.max_shape = variable.max_shape();
  found.size = logical_size(found.contents);
  if (!dataset) found.stored_size = found.size;
  for (const int id : variable.dimension_ids()) found.dimensions.push_back(group.dimension(id).name);
  return facts;
}

std::vector<DimensionFacts> dimensions_of(const netcdf::Group& group) {
  std::vector<int> ids = group.dimension_ids();
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  std::vector<DimensionFacts> dimensions;
  for (const int id : ids) {
    const netcdf::Dimension dimension = group.dimension(id);
    dimensions.push_back({dimension.name, dimension.length, dimension.is_unlimited});
  }
  return dimensions;
}

class Lister {
 public:
  Lister(bool with_attributes, Listing& listing) : with_attributes_(with_attributes), listing_(listing) {}

  std::size_t failures() const { return failures_; }

  void add_variable(const Entry& entry, const netcdf::Group& group, const netcdf::Variable& variable) {
    add(entry, describe(group, variable), variable.attributes());
  }

  /// Its types, variables and groups follow it, as in CDL.
  void add_group(Entry entry, const netcdf::Group& group) {
    const std::vector<netcdf::TypeId> types = group.type_ids();
    const std::vector<netcdf::Group> groups = group.groups();
    std::size_t left = entry.link_count = types.size() + group.variable_count() + groups.size();
    add(entry, {.dimensions = dimensions_of(group)}, group.attributes());

    Link link;
    std::string path;
    const auto next = [&](std::string name) {
      path = fmt::format("{}/{}", entry.path == "/" ? "" : entry.path, name);
      link.name = std::move(name);
      return Entry{link, path, entry.depth + 1, --left == 0};
    };
    for (const netcdf::TypeId id : types) {
      const netcdf::TypePtr type = group.type(id);
      listing_.add(next(type->name), {.named_type = type->memory});
    }
    for (int id = 0; id < group.variable_count(); ++id) {
      const netcdf::Variable variable = group.variable(id);
      add_variable(next(variable.name()), group, variable);
    }
    for (const netcdf::Group& child : groups) add_group(next(child.name()), child);
  }

 private:
  void add(const Entry& entry, Facts facts, const netcdf::Attributes& attributes) {
    if (with_attributes_) attempt(facts.error, [&] { facts.attributes = describe(attributes, listing_); });
    if (!facts.error.empty()) ++failures_;
    listing_.add(entry, facts);
  }

  bool with_attributes_;
  Listing& listing_;
  std::size_t failures_ = 0;
};

}  // namespace

std::optional<netcdf::File> open_as_netcdf(const std::string& name, bool wants_hdf5) {
  if (!wants_hdf5 && netcdf::is_classic_file(name)) return netcdf::File(name);
  // As HDF5, a damaged file shows where the damage is, and what is whole can still be read.
  std::optional<netcdf::File> file;
  std::string ignored;
  attempt(ignored, [&] {
    if (!wants_hdf5 && netcdf::is_netcdf4(File(name))) file.emplace(name);
  });
  return file;
}

std::size_t list_netcdf(const netcdf::File& file, const std::string& path, bool with_attributes, Listing& listing) {
  const auto [group, variable] = find_member(file, path);
  Lister lister(with_attributes, listing);
  const Link link{.name = path};
  variable ? lister.add_variable({link, path}, group, *variable) : lister.add_group({link, path}, group);
  return lister.failures();
}

void with_netcdf_array(const netcdf::File& file, const std::string& path, const std::optional<std::string>& attribute,
                       const ArrayUser& use) {
  const auto [group, variable] = find_member(file, path);
  if (attribute) return with_value((variable ? variable->attributes() : group.attributes()).at(*attribute).value, use);
  if (!variable) fail(Errc::type_mismatch, "{}: it is a group, not a variable", path);
  use(*variable, variable->shape(), variable->encoding().chunks);
}

void copy_netcdf(const netcdf::File& file, const std::string& path, const std::filesystem::path& output,
                 ChunkingRules& rules) {
  const auto [group, variable] = find_member(file, path);
  const netcdf::File copy(output, Mode::overwrite, {is_hdf5(file.format()) ? file.format() : netcdf::Format::netcdf4});
  netcdf::copy_part(group, variable, copy,
                    [&](const std::string& at, const netcdf::Variable& source, Chunking& chunking) {
                      rules.apply(at, source.shape(), source.type().size(), chunking);
                    });
  copy.close();
}

}  // namespace pentad::cli

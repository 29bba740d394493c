#include "ls.hpp"

#include "element.hpp"
#include "failure.hpp"
#include "jld_view.hpp"
#include "listing.hpp"
#include "netcdf_view.hpp"
#include "pentad/file.hpp"

namespace pentad::cli {
namespace {

std::vector<AttributeFacts> describe_attributes(const Object& object, const Listing& listing, References& references) {
  std::vector<AttributeFacts> described;
  for (const Attribute& attribute : object.attributes()) {
    AttributeFacts& facts = described.emplace_back(AttributeFacts{.name = attribute.name()});
    attempt(facts.error, [&] {
      facts.contents = {attribute.type(), attribute.shape(), attribute.is_null()};
      if (!is_empty(facts.contents->shape)) facts.value = listing.short_value(attribute, attribute.shape(), references);
    });
  }
  return described;
}

Facts describe(const Entry& entry, bool is_julia) {
  Facts facts{.error = entry.error};
  if (!entry.object) return facts;
  attempt(facts.error, [&] {
    if (entry.object->kind() == ObjectKind::dataset) describe_dataset(entry.object->as_dataset(), facts);
    if (is_julia && facts.dataset) restate_for_julia(entry.object->as_dataset(), *facts.dataset);
    if (entry.object->kind() == ObjectKind::datatype) facts.named_type = entry.object->as_datatype();
  });
  return facts;
}

/// Returns how many there are. They lose the names of the file and of the handle that the walk opens objects through,
/// since an entry's row says better where its error is.
std::size_t shorten_errors(Facts& facts, const Object& start) {
  std::size_t count = 0;
  const auto shorten = [&](std::string& error) {
    if (error.empty()) return;
    ++count;
    for (const std::string& place : {start.file_name() + ": ", start.path() + ": "}) {
      if (error.starts_with(place)) error.erase(0, place.size());
    }
  };
  shorten(facts.error);
  if (!facts.attributes) return count;
  for (AttributeFacts& attribute : *facts.attributes) shorten(attribute.error);
  return count;
}

/// With one slash before each name.
std::string absolute(std::string_view path) {
  std::string result = "/";
  for (const char c : path) {
    if (c != '/' || result.back() != '/') result += c;
  }
  if (result.size() > 1 && result.back() == '/') result.pop_back();
  return result;
}

/// Returns how many entries could not be read.
std::size_t list_hdf5(const LsOptions& options, const std::string& path, Listing& listing) {
  const Object start = File(options.file).object(path);
  References references(start);

  std::size_t failures = 0;
  const bool is_julia = !options.hdf5 && is_julia_variable(start, path);
  const auto add = [&](const Entry& entry) {
    Facts facts = describe(entry, is_julia);
    if (options.attributes && entry.object) {
      attempt(facts.error, [&] { facts.attributes = describe_attributes(*entry.object, listing, references); });
    }
    failures += shorten_errors(facts, start);
    listing.add(entry, facts);
  };
  walk(start, path, add, is_julia ? jld::is_reserved : nullptr);
  return failures;
}

}  // namespace

std::optional<std::uint64_t> logical_size(const Contents& contents) {
  if (is_empty(contents.shape)) return 0;
  std::uint64_t size = contents.type.size();
  for (const std::uint64_t extent : contents.shape) {
    if (__builtin_mul_overflow(size, extent, &size)) return std::nullopt;
  }
  return size;
}

void describe_dataset(const Dataset& dataset, Facts& facts) {
  DatasetFacts& found =
      facts.dataset.emplace(DatasetFacts{.contents = {dataset.type(), dataset.shape(), dataset.is_null()},
                                         .max_shape = dataset.max_shape(),
                                         .layout = dataset.layout(),
                                         .chunks = dataset.chunks(),
                                         .filters = dataset.filters()});
  found.size = logical_size(found.contents);
  found.external_segments = dataset.external_segments();
  found.virtual_sources = dataset.virtual_sources();
  found.stored_size = dataset.stored_size();
}

void ls(const LsOptions& options) {
  const std::string path = absolute(options.path);
  Output output;
  const std::unique_ptr<Listing> listing = options.json ? json_listing(output) : tree_listing(output);
  const std::optional<netcdf::File> view = open_as_netcdf(options.file, options.hdf5);
  const std::size_t failures =
      view ? list_netcdf(*view, path, options.attributes, *listing) : list_hdf5(options, path, *listing);
  listing->finish();
  output.flush();
  if (failures != 0) {
    fail(Errc::corrupt, "{}: {} {} could not be read", options.file, failures, failures == 1 ? "entry" : "entries");
  }
}

}  // namespace pentad::cli

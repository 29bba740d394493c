#include <array>

#include "json_object.hpp"
#include "listing.hpp"

namespace pentad::cli {
namespace {

constexpr std::uint64_t most_attribute_elements = 64;

void add_shape(JsonObject& json, std::string_view name, const Shape& shape, bool is_null = false) {
  if (is_null) {
    json.key(name) += "null";
    return;
  }
  json.add_list(name, shape, [](std::string& out, std::uint64_t extent) {
    out += extent == unlimited ? "null" : fmt::format_int(extent).c_str();
  });
}

void add_contents(JsonObject& json, const Contents& contents) {
  json.add("type", contents.shown_type());
  add_shape(json, "shape", contents.shape, contents.is_null);
}

void add_filter(JsonObject& json, const Filter& filter) {
  json.add("id", filter.id);
  json.add("description", to_string(filter));
  json.key("parameters") += fmt::format("[{}]", fmt::join(filter.parameters, ", "));
}

void add_segment(JsonObject& json, const ExternalSegment& segment) {
  json.add("file", segment.file);
  json.add("offset", segment.offset);
  if (segment.size != unlimited) json.add("size", segment.size);
}

void add_source(JsonObject& json, const VirtualSource& source) {
  json.add("file", source.file);
  json.add("dataset", source.dataset);
}

void add_dataset(JsonObject& json, const DatasetFacts& dataset) {
  constexpr std::array layouts{"compact", "contiguous", "chunked", "virtual"};
  add_contents(json, dataset.contents);
  add_shape(json, "max_shape", dataset.max_shape, dataset.contents.is_null);
  if (!dataset.dimensions.empty()) json.add_list("dimensions", dataset.dimensions, append_json);
  json.add("layout", layouts.at(static_cast<std::size_t>(dataset.layout)));
  if (!dataset.chunks.empty()) add_shape(json, "chunks", dataset.chunks);
  json.add_objects("filters", dataset.filters, add_filter);
  if (!dataset.external_segments.empty()) json.add_objects("external", dataset.external_segments, add_segment);
  if (!dataset.virtual_sources.empty()) json.add_objects("sources", dataset.virtual_sources, add_source);
  if (dataset.size) json.add("size", *dataset.size);
  if (dataset.stored_size) json.add("stored_size", *dataset.stored_size);
}

void add_attribute(JsonObject& json, const AttributeFacts& attribute) {
  json.add("name", attribute.name);
  if (attribute.contents) add_contents(json, *attribute.contents);
  if (!attribute.value.empty()) json.key("value") += attribute.value;
  if (!attribute.error.empty()) json.add("error", visible(attribute.error));
}

void add_dimension(JsonObject& json, const DimensionFacts& dimension) {
  json.add("name", dimension.name);
  json.add("length", dimension.length);
  json.key("unlimited") += dimension.is_unlimited ? "true" : "false";
}

const char* kind_name(const Entry& entry, const Facts& facts) {
  if (facts.dimensions) return "group";
  if (facts.dataset) return "dataset";
  if (facts.named_type) return "datatype";
  constexpr std::array objects{"group", "dataset", "datatype"};
  constexpr std::array links{"hard_link", "soft_link", "external_link", "user_defined_link"};
  return entry.object ? objects.at(static_cast<std::size_t>(entry.object->kind()))
                      : links.at(static_cast<std::size_t>(entry.link.kind));
}

/// One flat list, since JSON parsers give up on deep nesting.
class JsonListing final : public Listing {
 public:
  explicit JsonListing(Output& output) : output_(output) {}

  std::string short_value(const Readable& attribute, const Shape& shape, References& references) const override {
    std::string value;
    if (shape.elements() > most_attribute_elements) return value;
    const Datatype type = attribute.type().native();
    const Printer print = make_array_printer(make_printer(type, Syntax::json, references), type.size(), shape);
    print(value, attribute.read_values().bytes.data());
    return value;
  }

  void add(const Entry& entry, const Facts& facts) override {
    const Link& link = entry.link;
    JsonObject json(output_.text() += entry.depth == 0 ? "[" : ",\n ");
    json.add("path", entry.path);
    json.add("kind", kind_name(entry, facts));
    if (link.kind == Link::Kind::hard && link.address != 0) json.add("address", link.address);
    if (link.kind == Link::Kind::external) json.add("file", link.file);
    if (link.kind == Link::Kind::external || link.kind == Link::Kind::soft) json.add("target", link.path);
    if (!entry.same_as.empty()) json.add("target", entry.same_as);
    if (facts.dataset) add_dataset(json, *facts.dataset);
    if (facts.dimensions) json.add_objects("dimensions", *facts.dimensions, add_dimension);
    if (facts.named_type) json.add("type", to_string(*facts.named_type));
    if (facts.attributes) json.add_objects("attributes", *facts.attributes, add_attribute);
    if (!facts.error.empty()) json.add("error", visible(facts.error));
    json.close();
    output_.drain();
  }

  void finish() override { output_.text() += "]\n"; }

 private:
  Output& output_;
};

}  // namespace

std::unique_ptr<Listing> json_listing(Output& output) { return std::make_unique<JsonListing>(output); }

}  // namespace pentad::cli

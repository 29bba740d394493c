#include "references.hpp"

#include <fmt/format.h>

#include <span>
#include <vector>

#include "failure.hpp"
#include "json_object.hpp"
#include "pentad/file.hpp"
#include "walk.hpp"

namespace pentad::cli {
namespace {

std::string slice_text(const Slice& slice) {
  std::string text = fmt::format("{}:{}", slice.start, slice.stop == Slice::end ? "" : std::to_string(slice.stop));
  if (slice.step != slice.block) text += fmt::format(":{}", slice.step);
  if (slice.step != slice.block && slice.block != 1) text += fmt::format(" in blocks of {}", slice.block);
  return text;
}

void add_slice(JsonObject& json, const Slice& slice) {
  json.add("start", slice.start);
  if (slice.stop != Slice::end) json.add("stop", slice.stop);
  json.add("step", slice.step);
  json.add("block", slice.block);
}

std::string point_list(const Selection::Points& points) {
  std::string text;
  for (std::span rest(points.coordinates); points.rank != 0 && !rest.empty(); rest = rest.subspan(points.rank)) {
    text += fmt::format("{}[{}]", text.empty() ? "" : ", ", fmt::join(rest.first(points.rank), ", "));
  }
  return "[" + text + "]";
}

}  // namespace

const std::string* References::path_of(const Reference& reference) {
  const auto [place, is_new] = paths_.try_emplace(reference.file);
  Paths& paths = place->second;
  if (is_new) {
    std::string ignored;
    attempt(ignored, [&] {
      const File file((reference.file.empty() ? owner_.value() : owner_.value().follow(reference)).file_name());
      walk(file, "/", [&](const Entry& entry) {
        if (entry.link.kind == Link::Kind::hard) paths.try_emplace(entry.link.address, entry.path);
      });
    });
  }
  const auto found = paths.find(reference.address);
  return found != paths.end() ? &found->second : nullptr;
}

std::optional<std::uint64_t> References::count_selected(const Reference& reference) const {
  std::optional<std::uint64_t> count;
  std::string ignored;
  attempt(ignored, [&] {
    count = reference.region->shape_in(owner_.value().follow(reference).as_dataset().shape()).elements();
  });
  return count;
}

void References::append_text(std::string& out, const Reference& reference) {
  if (!reference) {
    out += "null";
    return;
  }
  if (!reference.file.empty()) append_visible(out, reference.file + ":");
  const std::string* path = path_of(reference);
  append_visible(out, path != nullptr ? *path : fmt::format("{:#x}", reference.address));
  if (!reference.attribute.empty()) append_visible(out, "@" + reference.attribute);
  if (!reference.region) return;

  if (const Selection::Points* points = reference.region->as_points()) {
    out += point_list(*points);
  } else if (reference.region->is_only_slices()) {
    std::vector<std::string> slices;
    for (const Slice& slice : reference.region->slices()) slices.push_back(slice_text(slice));
    out += slices.empty() ? "[...]" : fmt::format("[{}]", fmt::join(slices, ", "));
  } else {
    const std::optional<std::uint64_t> count = count_selected(reference);
    out += count ? fmt::format("[{} elements]", *count) : "[some elements]";
  }
}

void References::append_json(std::string& out, const Reference& reference) {
  if (!reference) {
    out += "null";
    return;
  }
  JsonObject json(out);
  if (!reference.file.empty()) json.add("file", reference.file);
  if (const std::string* path = path_of(reference)) json.add("path", *path);
  json.add("address", reference.address);
  if (!reference.attribute.empty()) json.add("attribute", reference.attribute);
  if (reference.region) {
    if (const std::optional<std::uint64_t> count = count_selected(reference)) json.add("elements", *count);
    if (const Selection::Points* points = reference.region->as_points()) json.key("points") += point_list(*points);
    if (reference.region->is_only_slices()) json.add_objects("slices", reference.region->slices(), add_slice);
  }
  json.close();
}

}  // namespace pentad::cli

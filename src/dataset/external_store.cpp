#include "dataset/external_store.hpp"

#include <algorithm>
#include <limits>

#include "base/process.hpp"
#include "format/external_message.hpp"
#include "format/symbol_table.hpp"
#include "storage/file_storage.hpp"

namespace pentad {
namespace {

using Path = std::filesystem::path;

/// As many as fit in one message.
constexpr std::size_t most_segments = 2700;
constexpr std::uint64_t largest_file = std::numeric_limits<std::int64_t>::max();

std::vector<std::uint64_t> ends_of(const std::vector<ExternalSegment>& segments) {
  std::vector<std::uint64_t> ends;
  ends.reserve(segments.size());
  std::uint64_t end = 0;
  for (const ExternalSegment& segment : segments) {
    const std::uint64_t size = std::min(segment.size, largest_file - std::min(segment.offset, largest_file));
    ends.push_back(end += std::min(size, largest_file - end));
  }
  return ends;
}

/// Tiles keep their shape when the dataset grows.
Shape tiled_shape(const format::Dataspace& space) {
  Shape shape = space.shape;
  if (!shape.empty()) shape[0] = std::max(shape[0], space.max_shape[0]);
  return shape;
}

Path prefix_for(const Path& folder, const std::string& given) {
  constexpr std::string_view origin = "${ORIGIN}";
  std::string prefix(environment("HDF5_EXTFILE_PREFIX"));
  if (prefix.empty()) prefix = given;
  if (prefix.starts_with(origin)) {
    if (folder.empty()) return {};
    prefix.replace(0, origin.size(), folder.native());
  }
  return prefix;
}

/// Where a relative name leads: to the first folder that has it, or else to the first folder.
Path seek(const Path& name, std::span<const Path> folders) {
  const auto found = std::ranges::find_if(folders, [&](const Path& folder) { return file_exists(folder / name); });
  return folders.empty() ? name : (found != folders.end() ? *found : folders[0]) / name;
}

bool is_inside(const Path& place, const Path& folder) {
  const std::optional<Path> real = true_place(folder);
  return real && std::mismatch(real->begin(), real->end(), place.begin(), place.end()).first == real->end();
}

}  // namespace

ExternalStore::ExternalStore(const StoreContext& context, Cursor message)
    : TiledStore(context, tiled_shape(context.space)),
      file_(context.file),
      heap_{format::decode_external_heap(message), format::local_heap_header_size(file_.widths())},
      names_(format::decode_local_heap({file_.read_block(heap_), file_.widths(), "local heap"})),
      segments_(format::decode_external_segments(message, file_.read_block(names_))),
      ends_(ends_of(segments_)),
      places_(segments_.size()) {}

void ExternalStore::create(Transaction& file, const format::Dataspace& space, std::size_t element_size,
                           const std::vector<ExternalSegment>& segments, Extent& heap, Encoder& out) {
  constexpr Errc invalid = Errc::invalid_argument;
  if (segments.size() > most_segments) fail(Errc::out_of_range, "there can be {} segments at most", most_segments);
  if (std::ranges::count(std::span(segments).first(segments.size() - 1), unlimited, &ExternalSegment::size) > 0) {
    fail(invalid, "only the last external segment can be unlimited");
  }
  const Shape largest = tiled_shape(space);
  if (largest != space.max_shape) fail(invalid, "external storage can grow only along the first axis");
  if (segments.back().size != unlimited) {
    if (std::ranges::count(largest, unlimited) > 0) fail(invalid, "an unlimited axis needs an unlimited last segment");
    const std::uint64_t size = checked_multiply(largest.elements(), element_size, Errc::out_of_range);
    const std::uint64_t room = ends_of(segments).back();
    if (room < size) fail(invalid, "the external segments hold {} of the dataset's {} bytes", room, size);
  }
  record(file, segments, heap, out);
  for (const ExternalSegment& segment : segments) file.external_files().trust(segment.file);
}

void ExternalStore::record(Transaction& file, const std::vector<ExternalSegment>& segments, Extent& heap,
                           Encoder& out) {
  Encoder names(file.widths());
  format::encode_external_names(names, segments);
  const std::size_t header_size = format::local_heap_header_size(file.widths());
  heap = file.space().allocate(header_size + names.size());
  Encoder block(file.widths());
  format::encode_local_heap(block, {heap.address + header_size, names.size()});
  block.bytes(names.view());
  file.write(heap.address, block.view());
  format::encode_external_segments(out, segments, heap.address);
}

void ExternalStore::set_prefix(std::string prefix) {
  const std::lock_guard lock(mutex_);
  prefix_ = std::move(prefix);
}

void ExternalStore::admit(const Path& folder, const FileOptions& options) {
  const std::lock_guard lock(mutex_);
  const Path prefix = prefix_for(folder, prefix_);
  std::vector<Path> folders{prefix, options.external_in_working_folder ? working_folder() : "", folder};
  folders.insert(folders.end(), options.external_folders.begin(), options.external_folders.end());
  std::erase(folders, Path());

  if (admitted_ == folders) return;
  for (std::size_t index = 0; index < segments_.size(); ++index) {
    const std::string& name = segments_[index].file;
    const Path sought = places_[index].is_found ? places_[index].path
                        : prefix.empty()        ? seek(name, folders)
                                                : prefix / name;
    const std::optional<Path> place = true_place(sought);
    if (!place) fail(Errc::not_found, "external file {}: its path leads nowhere", sought.native());
    if (!file_.external_files().is_trusted(name) &&
        std::ranges::none_of(folders, [&](const Path& allowed) { return is_inside(*place, allowed); })) {
      fail(Errc::permission,
           "its data is in {}, outside the file's folder; allow that with HDF5_EXTFILE_PREFIX or "
           "FileOptions::external_folders",
           place->native());
    }
    places_[index] = {*place, file_exists(*place)};
  }
  if (std::ranges::all_of(places_, &Place::is_found)) admitted_ = std::move(folders);
}

Path ExternalStore::path_of(std::size_t segment) {
  if (segment >= segments_.size()) fail(Errc::corrupt, "damaged layout: its external segments end before it does");
  const std::lock_guard lock(mutex_);
  if (places_[segment].path.empty()) fail(Errc::unsupported, "external storage cannot be reached by this call");
  return places_[segment].path;
}

void ExternalStore::prepare(const Shape& shape) {
  const std::uint64_t size = checked_multiply(shape.elements(), element_size(), Errc::out_of_range);
  for (; (prepared_ == 0 ? 0 : ends_[prepared_ - 1]) < size; ++prepared_) {
    file_.external_files().prepare(path_of(prepared_));
  }
}

template <class Part, class Move>
void ExternalStore::split(Address address, std::span<const Part> parts, const Move& move) {
  Part rest;
  while (!rest.empty() || !parts.empty()) {
    const auto segment = static_cast<std::size_t>(std::ranges::upper_bound(ends_, address) - ends_.begin());
    const Path path = path_of(segment);
    const std::uint64_t offset = segments_[segment].offset + address - (segment == 0 ? 0 : ends_[segment - 1]);
    SmallVector<Part, 4> taken;
    while (address < ends_[segment] && (!rest.empty() || !parts.empty())) {
      if (rest.empty()) {
        rest = parts[0];
        parts = parts.subspan(1);
      }
      taken.push_back(rest.first(std::min(rest.size(), ends_[segment] - address)));
      rest = rest.subspan(taken.back().size());
      address += taken.back().size();
    }
    move(path, offset, std::span<const Part>(taken));
  }
}

void ExternalStore::read(Address address, std::span<const MutableBytes> parts) {
  split(address, parts, ExternalFiles::read);
}

void ExternalStore::write(Address address, std::span<const Bytes> parts) {
  split(address, parts, [&](const Path& path, std::uint64_t offset, std::span<const Bytes> taken) {
    file_.external_files().write(path, offset, taken);
  });
}

void ExternalStore::for_each_block(BlockVisitor visit) {
  visit(heap_, "local heap");
  visit(names_, "local heap data");
}

bool ExternalStore::write_out(format::DataLayout& layout, Annex /*annex*/) {
  layout.size = total_size();
  return false;
}

}  // namespace pentad

#include "places.hpp"

#include "api/handles.hpp"
#include "datasets.hpp"
#include "drivers.hpp"
#include "file/linking.hpp"
#include "links.hpp"
#include "lists.hpp"
#include "objects/header_details.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

std::shared_ptr<Resident> resident_of(hid_t id) {
  const H5I_type_t type = type_of_id(id);
  const bool may_reside =
      type == H5I_FILE || type == H5I_GROUP || type == H5I_DATASET || type == H5I_DATATYPE || type == H5I_ATTR;
  auto resident = std::static_pointer_cast<Resident>(may_reside ? find_id(id) : nullptr);
  if (!resident || !resident->opening()) refuse_id(id, H5I_BADID);
  return resident;
}

Object object_at(const Object& start, std::string_view path) {
  return Handles::make(Handles::call(start, path, [&] { return resolve(Handles::location(start), path); }),
                       join_paths(start.path(), path));
}

std::optional<Object> find_object(const Object& start, std::string_view path) {
  std::optional<Location> found =
      Handles::call(start, path, [&] { return try_resolve(Handles::location(start), path); });
  if (!found) return std::nullopt;
  return Handles::make(std::move(*found), join_paths(start.path(), path));
}

}  // namespace

Place::Place(hid_t id) : start_(resident_of(id)) {}

Place::Place(hid_t id, const char* path, hid_t link_access) : Place(id) {
  if (link_access != H5P_DEFAULT) link_access_ = list_of<LinkAccessList>(link_access);
  if (link_access_ && !link_access_->external_link_prefix.empty()) {
    fail(Errc::unsupported, "Pentad does not support a prefix for external links in a list: set HDF5_EXT_PREFIX");
  }
  const std::string_view name = name_from(path);
  if (name == ".") return;
  found_ = object_at(object(), name);
}

Place Place::at(std::string_view path) const { return {*this, object_at(object(), path)}; }

std::optional<Place> Place::find(std::string_view path) const {
  std::optional<Object> found = find_object(object(), path);
  return found ? std::optional(Place(*this, std::move(*found))) : std::nullopt;
}

unsigned long Place::file_number() const {
  const std::shared_ptr<FileAccess>& access = Handles::location(object()).access;
  return access == opening()->access ? opening()->file_number() : Opening(access, 0, nullptr).file_number();
}

std::pair<Object, std::shared_ptr<Opening>> Place::for_new_id() const {
  const Location& location = Handles::location(object());
  if (location.access == opening()->access) return {object(), opening()};
  // The linking file's own open of this one ends when it closes, and the ID may last longer.
  const FileAccess& linked = *location.access;
  const auto& settings =
      link_access_ && link_access_->external_link_access ? link_access_->external_link_access : opening()->settings;
  unsigned flags = link_access_ && link_access_->external_link_flags != H5F_ACC_DEFAULT
                       ? link_access_->external_link_flags
                       : opening()->flags.load();
  flags &= linked.is_writable() ? H5F_ACC_RDWR | H5F_ACC_SWMR_READ : H5F_ACC_SWMR_READ;
  FileOptions options = linked.options();
  options.locking = settings->locking[0];
  auto access = open_again(linked, (flags & H5F_ACC_RDWR) != 0 ? Mode::edit : Mode::read, options);
  auto on_disk = std::make_shared<FileAccessList>();
  on_disk->locking = settings->locking;
  on_disk->chunk_cache = settings->chunk_cache;
  auto own = std::make_shared<Opening>(access, flags, std::move(on_disk));
  return {Handles::make({access, access->file().open(object().address())}, {}), std::move(own)};
}

hid_t Place::open(hid_t access) const {
  const bool is_here = Handles::location(object()).access == opening()->access;
  if (is_here && object().kind() == ObjectKind::dataset) return add_dataset(object(), opening(), access);
  auto [held, keeper] = for_new_id();
  switch (held.kind()) {
    case ObjectKind::group:
      return add_resident(H5I_GROUP, std::make_shared<GroupHandle>(std::move(held)), std::move(keeper));
    case ObjectKind::dataset: return add_dataset(held, std::move(keeper), access);
    case ObjectKind::datatype: break;
  }
  return add_named_type(std::move(held), std::move(keeper));
}

hid_t Place::open_as(ObjectKind kind, hid_t access) const {
  if (object().kind() != kind) Handles::call(object(), [&] { require_kind(Handles::object(object()), kind); });
  return open(access);
}

void check_link_creation(const Place& start, std::string_view path, hid_t link_creation) {
  const std::string_view parent = SplitPath(path).parent;
  if (parent.size() > 1 && !list_or_default<LinkCreationList>(link_creation)->creates_groups) start.at(parent);
}

Place create_at(const Place& start, const char* path, hid_t link_creation, const ObjectCreationList& creation,
                FunctionRef<ObjectHeader(FileState&)> make) {
  const auto make_header = [&](FileState& file) {
    ObjectHeader header = make(file);
    if (creation.tracks_times.value_or(false)) header.record_times();
    return header;
  };
  const Object& from = start.object();
  const Location& location = Handles::location(from);
  if (path == nullptr) {
    return {start,
            Handles::make(Handles::call(from, [&] { return create_unlinked_object(location, make_header); }), {})};
  }
  const std::string_view name = name_from(path);
  check_link_creation(start, name, link_creation);
  Location made =
      Handles::call(from, name, [&] { return create_object(location, name, make_header, [](StoredObject&) {}); });
  return {start, Handles::make(std::move(made), join_paths(from.path(), name))};
}

void describe_creation(const Object& object, ObjectCreationList& creation) {
  const format::HeaderPrefix prefix =
      Handles::call(object, [&] { return summarize_header(Handles::object(object)).prefix; });
  creation.attribute_order = (prefix.tracks_attribute_order ? H5P_CRT_ORDER_TRACKED : 0U) |
                             (prefix.indexes_attribute_order ? H5P_CRT_ORDER_INDEXED : 0U);
  creation.attribute_phases = {prefix.attribute_phases.most_compact, prefix.attribute_phases.fewest_dense};
  creation.tracks_times = prefix.times.has_value();
  auto* group = dynamic_cast<GroupCreationList*>(&creation);
  if (group != nullptr)
    group->link_order = object.as_group().tracks_link_order() ? H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED : 0;
}

void flush_file_of(const Object& object) {
  Handles::call(object, [&] {
    Handles::access(object).flush(false);
    // A program's own driver may hold writes back until it is told to flush.
    if (auto* driver = dynamic_cast<DriverStorage*>(&Handles::object(object).file().transaction.storage()))
      driver->barrier();
  });
}

Ordering::Ordering(H5_index_t index, H5_iter_order_t direction)
    : order(index == H5_INDEX_NAME ? Order::name : Order::natural), is_reversed(direction == H5_ITER_DEC) {
  require(index == H5_INDEX_NAME || index == H5_INDEX_CRT_ORDER, "there is no such kind of index");
  require(direction >= H5_ITER_INC && direction < H5_ITER_N, "there is no such order");
}

std::size_t Ordering::position(hsize_t step, std::size_t count) const {
  if (step >= count) fail(Errc::out_of_range, "there is no entry {} among {}", step, count);
  return is_reversed ? count - 1 - step : step;
}

herr_t Ordering::iterate(std::size_t count, hsize_t* step, FunctionRef<herr_t(std::size_t)> visit) const {
  hsize_t next = step != nullptr ? *step : 0;
  if (next > 0) position(next, count);
  herr_t result = 0;
  while (result == 0 && next < count) result = visit(position(next++, count));
  set_if_wanted(step, next);
  return visitor_result(result);
}

}  // namespace pentad::hdf5

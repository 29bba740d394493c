#include "pentad/scales.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "api/handles.hpp"
#include "api/scale_attributes.hpp"

namespace pentad {
namespace {

constexpr std::string_view labels_attribute = "DIMENSION_LABELS";
constexpr std::string_view scale_class = "DIMENSION_SCALE";

}  // namespace

template <>
struct Describe<ScaleUser> {
  static Datatype type() {
    return compound<ScaleUser>({{"dataset", &ScaleUser::dataset}, {"dimension", &ScaleUser::axis}});
  }
};

namespace {

template <class... Args>
[[noreturn]] void refuse(const Dataset& dataset, Errc code, fmt::format_string<const Args&...> format,
                         const Args&... arguments) {
  Handles::call(dataset, [&] { fail(code, format, arguments...); });
  __builtin_unreachable();
}

std::unique_lock<std::mutex> begin_edit(const Dataset& dataset) {
  return std::unique_lock(Handles::object(dataset).file().scales_mutex);
}

template <class T>
std::vector<T> read_list(const Dataset& dataset, std::string_view name) {
  return dataset.has_attribute(name) ? dataset.attribute(name).read_as<std::vector<T>>() : std::vector<T>();
}

/// A list keeps the type that another writer gave it.
void write_list(const Dataset& dataset, std::string_view name, const Input& list, const Datatype& usual_type) {
  dataset.set_attribute(name, list, dataset.has_attribute(name) ? dataset.attribute(name).type() : usual_type);
}

/// An attribute that has an element for each axis, of which `axis` must be one.
template <class T>
std::vector<T> read_by_axis(const Dataset& dataset, std::string_view name, std::size_t axis) {
  const std::size_t rank = std::max<std::size_t>(dataset.max_shape().rank(), 1);
  if (axis >= rank) refuse(dataset, Errc::out_of_range, "it has no axis {}", axis);
  std::vector<T> list = read_list<T>(dataset, name);
  list.resize(rank);
  return list;
}

ScalesByAxis read_scales(const Dataset& dataset, std::size_t axis) {
  return read_by_axis<std::vector<Reference>>(dataset, scale_attribute::scales, axis);
}

void remove_if_present(const Dataset& dataset, std::string_view name) {
  if (dataset.has_attribute(name)) dataset.remove_attribute(name);
}

bool lists(const std::vector<Reference>& scales, const Dataset& scale) {
  return std::ranges::count(scales, scale.address(), &Reference::address) > 0;
}

std::optional<std::string> read_text(const Dataset& dataset, std::string_view name) {
  if (!dataset.has_attribute(name)) return std::nullopt;
  const Attribute attribute = dataset.attribute(name);
  const Datatype type = attribute.type();
  const auto* sequence = type.as<SequenceType>();
  const bool is_text = sequence != nullptr ? sequence->is_string : type.type_class() == TypeClass::string;
  if (!is_text || attribute.shape().elements() != 1) return std::nullopt;
  return attribute.read_as<std::string>();
}

void write_text(const Dataset& dataset, std::string_view name, std::string_view text) {
  const std::string terminated(text);
  const Datatype type = Datatype::fixed_string(text.size() + 1, StringPadding::null_terminated, Charset::ascii);
  dataset.set_attribute(name, Source{type, terminated.c_str()});
}

void mark_as_scale(const Dataset& dataset) {
  if (dataset.has_attribute(scale_attribute::scales)) {
    refuse(dataset, Errc::invalid_argument, "it has dimension scales, and so cannot be one");
  }
  if (!is_scale(dataset)) write_text(dataset, scale_attribute::kind, scale_class);
}

void require_same_file(const Dataset& dataset, const Dataset& scale) {
  if (&Handles::object(dataset).file() != &Handles::object(scale).file()) {
    refuse(dataset, Errc::invalid_argument, "the dimension scale is in another file");
  }
}

void require_attachable(const DatasetAxis& user, const Dataset& scale) {
  require_same_file(user.dataset, scale);
  const std::string kind =
      user.dataset == scale ? std::string(scale_class) : read_text(user.dataset, scale_attribute::kind).value_or("");
  if (kind == scale_class || kind == "IMAGE" || kind == "PALETTE" || kind == "TABLE") {
    refuse(user.dataset, Errc::invalid_argument, "a dataset of the class {} cannot have dimension scales", kind);
  }
  read_scales(user.dataset, user.axis);
}

/// The usual case, of a new user for a scale that has some, without reading and rewriting their list.
bool try_attach_to_list(const DatasetAxis& user, const Dataset& scale) {
  const std::unique_lock lock = begin_edit(scale);
  require_attachable(user, scale);
  mark_as_scale(scale);
  ScalesByAxis scales = read_scales(user.dataset, user.axis);
  if (lists(scales[user.axis], scale)) return false;
  scales[user.axis].push_back(scale.reference());
  write_scales(user.dataset, scales);

  const ScaleUser entry{user.dataset.reference(), static_cast<std::uint32_t>(user.axis)};
  StoredObject& object = Handles::object(scale);
  bool is_listed = false;
  Handles::change(scale, [&] {
    is_listed = object.add_to_list(scale_attribute::users, [&](const Datatype& stored) {
      return to_stored(object.file(), stored, {type_of<ScaleUser>(), &entry});
    });
  });
  return is_listed;
}

}  // namespace

ScalesByAxis read_scales(const Dataset& dataset) {
  return read_list<std::vector<Reference>>(dataset, scale_attribute::scales);
}

void write_scales(const Dataset& dataset, const ScalesByAxis& scales) {
  if (std::ranges::all_of(scales, std::ranges::empty)) return remove_if_present(dataset, scale_attribute::scales);
  static const Datatype& lists = *new Datatype(Datatype::sequence(Datatype::object_reference()));
  write_list(dataset, scale_attribute::scales, scales, lists);
}

void write_users(const Dataset& scale, const std::vector<ScaleUser>& users) {
  if (users.empty()) return remove_if_present(scale, scale_attribute::users);
  // libhdf5 stores the padding of its C struct.
  const CompoundType layout{{{"dataset", 0, Datatype::object_reference()}, {"dimension", 8, type_of<std::uint32_t>()}}};
  write_list(scale, scale_attribute::users, users, {16, layout});
}

void unmake_scale(const Dataset& scale) {
  for (const std::string_view name : {scale_attribute::kind, scale_attribute::name, scale_attribute::users}) {
    remove_if_present(scale, name);
  }
}

void make_scale(const Dataset& dataset, std::optional<std::string_view> name) {
  const std::unique_lock lock = begin_edit(dataset);
  mark_as_scale(dataset);
  if (name) write_text(dataset, scale_attribute::name, *name);
}

bool is_scale(const Dataset& dataset) { return read_text(dataset, scale_attribute::kind) == scale_class; }
std::optional<std::string> scale_name(const Dataset& scale) { return read_text(scale, scale_attribute::name); }

void attach_scale(const Dataset& dataset, std::size_t axis, const Dataset& scale) {
  const DatasetAxis user{dataset, axis};
  if (!try_attach_to_list(user, scale)) attach_scale({&user, 1}, scale);
}

void attach_scale(std::span<const DatasetAxis> axes, const Dataset& scale) {
  const std::unique_lock lock = begin_edit(scale);
  std::set<std::pair<std::uint64_t, std::size_t>> unlisted;
  for (const DatasetAxis& user : axes) {
    require_attachable(user, scale);
    unlisted.emplace(user.dataset.address(), user.axis);
  }
  mark_as_scale(scale);
  std::vector<ScaleUser> users = read_list<ScaleUser>(scale, scale_attribute::users);
  for (const ScaleUser& user : users) unlisted.erase({user.dataset.address, user.axis});

  // Each side is mended by itself, since a crash may have left only one of them.
  const std::size_t listed = users.size();
  for (const auto& [dataset, axis] : axes) {
    if (ScalesByAxis scales = read_scales(dataset, axis); !lists(scales[axis], scale)) {
      scales[axis].push_back(scale.reference());
      write_scales(dataset, scales);
    }
    if (unlisted.erase({dataset.address(), axis}) > 0) {
      users.push_back({dataset.reference(), static_cast<std::uint32_t>(axis)});
    }
  }
  if (users.size() > listed) write_users(scale, users);
}

void detach_scale(const Dataset& dataset, std::size_t axis, const Dataset& scale) {
  require_same_file(dataset, scale);
  const std::unique_lock lock = begin_edit(scale);
  ScalesByAxis scales = read_scales(dataset, axis);
  std::vector<ScaleUser> users = read_list<ScaleUser>(scale, scale_attribute::users);
  const bool had_scale = std::erase_if(scales[axis], [&](const Reference& r) { return r.address == scale.address(); });
  const bool had_user = std::erase_if(
      users, [&](const ScaleUser& user) { return user.dataset.address == dataset.address() && user.axis == axis; });
  if (!had_scale && !had_user) refuse(dataset, Errc::not_found, "that scale is not attached to axis {}", axis);
  if (had_scale) write_scales(dataset, scales);
  if (had_user) write_users(scale, users);
}

std::vector<Dataset> scales_of(const Dataset& dataset, std::size_t axis) {
  const ScalesByAxis references = read_scales(dataset, axis);
  std::vector<Dataset> scales;
  for (const Reference& reference : references[axis]) scales.push_back(dataset.follow(reference).as_dataset());
  return scales;
}

std::vector<DatasetAxis> users_of(const Dataset& scale) {
  std::vector<DatasetAxis> users;
  for (const auto& [reference, axis] : read_list<ScaleUser>(scale, scale_attribute::users)) {
    // The place of a removed dataset holds garbage, or some other object.
    std::optional<Object> object;
    try {
      object = scale.follow(reference);
    } catch (const Error& error) {
      if (error.code() != Errc::not_found && error.code() != Errc::corrupt && error.code() != Errc::truncated) throw;
    }
    if (!object || object->kind() != ObjectKind::dataset) continue;
    Dataset dataset = object->as_dataset();
    const ScalesByAxis scales = read_scales(dataset);
    if (axis < scales.size() && lists(scales[axis], scale)) users.push_back({std::move(dataset), axis});
  }
  return users;
}

std::string axis_label(const Dataset& dataset, std::size_t axis) {
  return read_by_axis<std::string>(dataset, labels_attribute, axis)[axis];
}

void set_axis_label(const Dataset& dataset, std::size_t axis, std::string_view label) {
  const std::unique_lock lock = begin_edit(dataset);
  std::vector<std::string> labels = read_by_axis<std::string>(dataset, labels_attribute, axis);
  labels[axis] = label;
  dataset.set_attribute(labels_attribute, labels, Datatype::variable_string(Charset::ascii));
}

}  // namespace pentad

#include "pentad/group.hpp"

#include "api/handles.hpp"
#include "dataset/new_dataset.hpp"
#include "file/linking.hpp"

namespace pentad {
namespace {

Location open_as(const Group& group, std::string_view path, ObjectKind kind) {
  return Handles::call(group, path, [&] {
    Location found = resolve(Handles::location(group), path);
    require_kind(*found.object, kind);
    return found;
  });
}

Location create(const Group& group, std::string_view path, FunctionRef<ObjectHeader(FileState&)> make,
                FunctionRef<void(StoredObject&)> fill) {
  return Handles::call(group, path, [&] { return create_object(Handles::location(group), path, make, fill); });
}

ElementType element_for(FileState& file, const Datatype& type, const DatasetOptions& options) {
  return options.named_type ? Handles::element_for(file, *options.named_type)
                            : Handles::element_for(file, options.type ? *options.type : type);
}

/// Elements in other files are reached through a handle, so the dataset is linked before it is filled.
Dataset write_elsewhere(const Group& group, std::string_view path, const Source& source,
                        const DatasetOptions& options) {
  const Datatype type = options.named_type ? options.named_type->as_datatype() : options.type.value_or(source.type);
  Dataset dataset = group.create_dataset(path, type, shape_as(source, type), options);
  try {
    dataset.write(source);
  } catch (const Error&) {
    group.remove(path);
    throw;
  }
  return dataset;
}

}  // namespace

Object Group::object(std::string_view path) const {
  return Handles::make(Handles::call(*this, path, [&] { return resolve(Handles::location(*this), path); }),
                       join_paths(this->path(), path));
}

Group Group::group(std::string_view path) const {
  return Handles::make_group(open_as(*this, path, ObjectKind::group), join_paths(this->path(), path));
}

Dataset Group::dataset(std::string_view path) const {
  return Handles::make_dataset(open_as(*this, path, ObjectKind::dataset), join_paths(this->path(), path));
}

bool Group::contains(std::string_view path) const {
  return Handles::call(*this, path, [&] { return try_resolve(Handles::location(*this), path).has_value(); });
}

std::vector<Link> Group::links(Order order) const {
  return Handles::call(*this, [&] { return Handles::group(*this).links(order); });
}

std::optional<Link> Group::link(std::string_view path) const {
  return Handles::call(*this, path, [&] {
    const SplitPath split(path);
    const std::optional<Location> parent = try_resolve(Handles::location(*this), split.parent);
    std::optional<Link> link;
    if (parent && parent->object->kind() == ObjectKind::group) {
      const FileAccess::Call call(*parent->access);
      group_at(*parent).find(split.name, [&](const LinkView& found) { link = to_link(found); });
    }
    return link;
  });
}

std::uint64_t Group::size() const {
  return Handles::call(*this, [&] { return Handles::group(*this).size(); });
}

bool Group::tracks_link_order() const {
  return Handles::call(*this, [&] { return Handles::group(*this).tracks_order(); });
}

Group Group::create_group(std::string_view path, const GroupOptions& options) const {
  const auto make = [&](FileState& file) {
    return StoredGroup::new_header(file, file.transaction.space().allocate_slot(), options);
  };
  return Handles::make_group(create(*this, path, make, [](StoredObject&) {}), join_paths(this->path(), path));
}

Object Group::create_named_type(std::string_view path, const Datatype& type) const {
  const auto make = [&](FileState& file) { return new_named_type_header(file, Handles::element_for(file, type)); };
  return Handles::make(create(*this, path, make, [](StoredObject&) {}), join_paths(this->path(), path));
}

Dataset Group::create_dataset(std::string_view path, const Datatype& type, const Shape& shape,
                              const DatasetOptions& options) const {
  const auto make = [&](FileState& file) {
    return new_dataset_header(file, element_for(file, type, options), shape, options);
  };
  return Handles::make_dataset(create(*this, path, make, [](StoredObject&) {}), join_paths(this->path(), path));
}

Dataset Group::write(std::string_view path, const Input& data, const DatasetOptions& options) const {
  const Source& source = data.get();
  if (!options.external.empty() || !options.sources.empty() || options.is_virtual) {
    return write_elsewhere(*this, path, source, options);
  }
  const auto make = [&](FileState& file) {
    const ElementType element = element_for(file, source.type, options);
    return new_dataset_header(file, element, shape_as(source, element.type), options);
  };
  const auto fill = [&](StoredObject& object) { static_cast<StoredDataset&>(object).write(source, {}); };
  Location made = create(*this, path, make, fill);
  CacheBudget::instance().relieve();
  return Handles::make_dataset(std::move(made), join_paths(this->path(), path));
}

void Group::link_hard(std::string_view path, const Object& target) const {
  Handles::call(*this, path, [&] { link_object(Handles::location(*this), path, Handles::location(target).object); });
}

void Group::link_soft(std::string_view path, std::string_view target) const {
  Handles::call(*this, path,
                [&] { link_path(Handles::location(*this), path, {.kind = Link::Kind::soft, .path = target}); });
}

void Group::link_external(std::string_view path, std::string_view file, std::string_view target) const {
  Handles::call(*this, path, [&] {
    link_path(Handles::location(*this), path, {.kind = Link::Kind::external, .path = target, .file = file});
  });
}

void Group::move(std::string_view from, std::string_view to) const {
  Handles::call(*this, from, [&] {
    with_context(
        [&] { return fmt::format("moving it to {}", to); },
        [&] { move_link(Handles::location(*this), from, Handles::location(*this), to, join_paths(path(), to)); });
  });
}

void Group::remove(std::string_view path) const {
  Handles::call(*this, path, [&] { remove_link(Handles::location(*this), path); });
}

}  // namespace pentad

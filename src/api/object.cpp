#include "pentad/object.hpp"

#include "api/handles.hpp"

namespace pentad {
namespace {

void offer_collection(StoredObject& object, std::string_view attribute) {
  object.file().global_heap.offer([&] {
    const auto old = object.find_attribute(attribute);
    const bool has_one = old && old->element.type.as<SequenceType>() != nullptr && !old->data.empty();
    return has_one ? Buffer::copy_of(Bytes(old->data).last(old->element.type.size())) : Buffer();
  });
}

void store_attribute(const Object& owner, std::string_view name, const Source& source, const ElementType& element) {
  StoredObject& object = Handles::object(owner);
  with_context([&] { return fmt::format("attribute {}", name); },
               [&] {
                 const Shape shape = shape_as(source, element.type);
                 if (shape.rank() > max_rank) fail(Errc::out_of_range, "it can have {} axes at most", max_rank);
                 if (element.type.as<SequenceType>() != nullptr) offer_collection(object, name);
                 object.set_attribute(name, element, {shape, shape}, to_stored(object.file(), element.type, source));
               });
}

}  // namespace

ObjectKind Object::kind() const noexcept { return location_.object->kind(); }
const std::string& Object::file_name() const noexcept { return location_.access->name(); }
std::uint64_t Object::address() const noexcept { return location_.object->address(); }

Group Object::as_group() const {
  Handles::call(*this, [&] { require_kind(*location_.object, ObjectKind::group); });
  return Handles::make_group(Location(location_), path_);
}

Dataset Object::as_dataset() const {
  Handles::call(*this, [&] { require_kind(*location_.object, ObjectKind::dataset); });
  return Handles::make_dataset(Location(location_), path_);
}

Datatype Object::as_datatype() const {
  Handles::call(*this, [&] { require_kind(*location_.object, ObjectKind::datatype); });
  return location_.object->element().type;
}

Attribute Object::attribute(std::string_view name) const {
  return Handles::call(*this, [&] {
    std::shared_ptr<const StoredAttribute> stored = location_.object->find_attribute(name);
    if (!stored) fail(Errc::not_found, "no attribute named {}", name);
    return Attribute(*this, std::move(stored));
  });
}

bool Object::has_attribute(std::string_view name) const {
  return Handles::call(*this, [&] { return location_.object->has_attribute(name); });
}

std::vector<Attribute> Object::attributes(Order order) const {
  std::vector<Attribute> all;
  for (auto& stored : Handles::call(*this, [&] { return location_.object->attributes(order); })) {
    all.push_back(Attribute(*this, std::move(stored)));
  }
  return all;
}

void Object::set_attribute(std::string_view name, const Input& value) const {
  set_attribute(name, value, value.get().type);
}

void Object::set_attribute(std::string_view name, const Input& value, const Datatype& stored_type) const {
  Handles::change(*this, [&] {
    store_attribute(*this, name, value.get(), Handles::element_for(location_.object->file(), stored_type));
  });
}

void Object::set_attribute(std::string_view name, const Input& value, const Object& named_type) const {
  Handles::change(*this, [&] {
    store_attribute(*this, name, value.get(), Handles::element_for(location_.object->file(), named_type));
  });
}

void Object::set_null_attribute(std::string_view name, const Datatype& type) const {
  Handles::change(*this, [&] {
    location_.object->set_attribute(name, Handles::element_for(location_.object->file(), type),
                                    format::Dataspace::null(), {});
  });
}

void Object::rename_attribute(std::string_view name, std::string_view new_name) const {
  Handles::change(*this, [&] { location_.object->rename_attribute(name, new_name); });
}

void Object::remove_attribute(std::string_view name) const {
  Handles::change(*this, [&] { location_.object->remove_attribute(name); });
}

std::uint32_t Object::link_count() const {
  return Handles::call(*this, [&] { return location_.object->link_count(); });
}

bool Object::tracks_attribute_order() const {
  return Handles::call(*this, [&] { return location_.object->tracks_attribute_order(); });
}

void Object::refresh() {
  location_.object = Handles::call(*this, [&] {
    OpenFile& file = location_.access->file();
    if (!file.state().transaction.is_followed()) return location_.object;
    file.refresh();
    std::shared_ptr<StoredObject> fresh = file.open(address());
    require_kind(*fresh, kind());
    return fresh;
  });
}

bool Object::operator==(const Object& other) const noexcept {
  return &location_.object->file() == &other.location_.object->file() && address() == other.address();
}

Reference Object::reference() const noexcept {
  return {.address = address(), .origin = location_.object->file().identity};
}

Object Object::follow(const Reference& reference) const {
  return Handles::call(*this, [&] {
    if (!reference) fail(Errc::invalid_argument, "the reference is null");
    location_.object->file().require_own(reference);
    const std::shared_ptr<FileAccess> access =
        reference.file.empty() ? location_.access
                               : location_.access->open_other(reference.file, "HDF5_EXT_PREFIX", true);
    const FileAccess::Call call(*access);
    return Handles::make({access, access->file().open_referenced(reference.address)}, {});
  });
}

const std::string& Attribute::name() const noexcept { return stored_->name; }
Datatype Attribute::type() const { return stored_->element.type; }
Shape Attribute::shape() const { return stored_->space.shape; }
bool Attribute::is_null() const { return stored_->space.is_null; }
std::optional<Object> Attribute::named_type() const { return Handles::named_type_of(owner_, stored_->element); }

void Attribute::read_into(const Target& memory, const Selection& selection) const {
  Handles::call(owner_, [&] {
    const SelectedElements selected{Handles::object(owner_).file(), stored_->element.type, stored_->space.shape,
                                    selection};
    with_context([&] { return "attribute " + name(); }, [&] { read_resident(selected, stored_->data, memory); });
  });
}

}  // namespace pentad

// Compounds, enumerations, arrays, sequences and complex numbers.

#include <algorithm>

#include "types.hpp"

namespace pentad::hdf5 {
namespace {

template <class Entry>
const Entry& entry_at(const std::vector<Entry>& entries, unsigned index) {
  if (index >= entries.size()) fail(Errc::out_of_range, "there is no member {} among {}", index, entries.size());
  return entries[index];
}

Member member_of(hid_t type, unsigned index) {
  return entry_at(layout_of<CompoundType>(datatype_of(type)).members, index);
}

/// Calls `use` with the members of a compound or an enumeration.
template <class Use>
auto with_members(hid_t id, const Use& use) {
  const Datatype type = datatype_of(id);
  const auto* compound = type.as<CompoundType>();
  return compound != nullptr ? use(compound->members) : use(layout_of<EnumType>(type).members);
}

template <class Entry>
std::ptrdiff_t index_of(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found == entries.end()) fail(Errc::not_found, "no member is named {}", name);
  return found - entries.begin();
}

std::vector<std::byte> value_from(const void* value, const Datatype& type) {
  const std::byte* bytes = &given(static_cast<const std::byte*>(value));
  return {bytes, bytes + type.size()};
}

Datatype packed(const Datatype& type) {
  const auto* compound = type.as<CompoundType>();
  if (compound == nullptr) return base_of(type) != nullptr ? with_base(type, packed(*base_of(type))) : type;
  CompoundType tight = *compound;
  std::ranges::sort(tight.members, {}, &Member::offset);
  std::size_t size = 0;
  for (Member& member : tight.members) {
    member = {member.name, size, packed(member.type)};
    size += member.type.size();
  }
  return {std::max<std::size_t>(size, 1), std::move(tight)};
}

}  // namespace

extern "C" {

herr_t H5Tinsert(hid_t type, const char* name, size_t offset, hid_t member) {
  return edit_type(type, [&](const Datatype& old) {
    CompoundType compound = layout_of<CompoundType>(old);
    compound.members.push_back({std::string(name_from(name)), offset, datatype_of(member)});
    return Datatype(old.size(), std::move(compound));
  });
}

herr_t H5Tpack(hid_t type) {
  return edit_type(type, [](const Datatype& old) { return packed(old); });
}

int H5Tget_nmembers(hid_t type) {
  return api([&] { return with_members(type, [](const auto& members) { return members.size(); }); });
}

char* H5Tget_member_name(hid_t type, unsigned index) {
  return api([&] {
    return with_members(type, [&](const auto& members) { return allocate_text(entry_at(members, index).name); });
  });
}

int H5Tget_member_index(hid_t type, const char* name) {
  return api(
      [&] { return with_members(type, [&](const auto& members) { return index_of(members, name_from(name)); }); });
}

size_t H5Tget_member_offset(hid_t type, unsigned index) {
  return api([&] { return member_of(type, index).offset; });
}

H5T_class_t H5Tget_member_class(hid_t type, unsigned index) {
  return api([&] { return class_of(member_of(type, index).type); });
}

hid_t H5Tget_member_type(hid_t type, unsigned index) {
  return api([&] { return add_type(member_of(type, index).type); });
}

hid_t H5Tenum_create(hid_t base) {
  return api([&] {
    const Datatype integer = datatype_of(base);
    return add_type({integer.size(), EnumType{integer}});
  });
}

herr_t H5Tenum_insert(hid_t type, const char* name, const void* value) {
  return edit_type(type, [&](const Datatype& old) {
    EnumType enumeration = layout_of<EnumType>(old);
    const Enumerator added{std::string(name_from(name)), value_from(value, old)};
    for (const Enumerator& member : enumeration.members) {
      if (member.name == added.name || member.value == added.value)
        fail(Errc::already_exists, "{} repeats the name or value of {}", name, member.name);
    }
    enumeration.members.push_back(added);
    return Datatype(old.size(), std::move(enumeration));
  });
}

herr_t H5Tget_member_value(hid_t type, unsigned index, void* value) {
  return api([&] {
    std::ranges::copy(entry_at(layout_of<EnumType>(datatype_of(type)).members, index).value,
                      &given(static_cast<std::byte*>(value)));
  });
}

herr_t H5Tenum_valueof(hid_t type, const char* name, void* value) {
  return api([&] {
    const Datatype found = datatype_of(type);
    const std::vector<Enumerator>& members = layout_of<EnumType>(found).members;
    std::ranges::copy(members.begin()[index_of(members, name_from(name))].value,
                      &given(static_cast<std::byte*>(value)));
  });
}

herr_t H5Tenum_nameof(hid_t type, const void* value, char* name, size_t room) {
  return api([&] {
    const Datatype enumeration = datatype_of(type);
    const std::vector<Enumerator>& members = layout_of<EnumType>(enumeration).members;
    const auto found = std::ranges::find(members, value_from(value, enumeration), &Enumerator::value);
    if (found == members.end()) fail(Errc::not_found, "no member has that value");
    copy_text(found->name, name, room);
    require(found->name.size() < room, "the name does not fit");
  });
}

hid_t H5Tvlen_create(hid_t element) {
  return api([&] { return add_type(c_sequence_type(datatype_of(element))); });
}

hid_t H5Tcomplex_create(hid_t part) {
  return api([&] {
    const Datatype floating = datatype_of(part);
    return add_type({2 * floating.size(), ComplexType{floating}});
  });
}

hid_t H5Tarray_create2(hid_t element, unsigned rank, const hsize_t* shape) {
  return api([&] {
    require(rank > 0 && rank <= H5S_MAX_RANK, "an array has 1 to 32 axes");
    return add_type(Datatype::array(datatype_of(element), Shape(std::span(&given(shape), rank))));
  });
}

hid_t H5Tarray_create1(hid_t element, int rank, const hsize_t* shape, const int* /*permutation*/) {
  return H5Tarray_create2(element, static_cast<unsigned>(rank), shape);
}

int H5Tget_array_dims2(hid_t type, hsize_t* shape) {
  return api([&] {
    const Shape axes = layout_of<ArrayType>(datatype_of(type)).shape;
    if (shape != nullptr) std::ranges::copy(axes, shape);
    return axes.rank();
  });
}

int H5Tget_array_dims1(hid_t type, hsize_t* shape, int* /*permutation*/) { return H5Tget_array_dims2(type, shape); }

int H5Tget_array_ndims(hid_t type) { return H5Tget_array_dims2(type, nullptr); }

}  // extern "C"
}  // namespace pentad::hdf5

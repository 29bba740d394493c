#include "base/arithmetic.hpp"
#include "numbers.hpp"

namespace pentad::netcdf::c {
namespace {

/// Programs ask for many attributes that are not there, so that throws nothing.
template <class Use>
int with_attribute(int ncid, int varid, const char* name, const Use& use) {
  return call(ncid, [&](const Place& place) {
    const Attributes attributes = place.attributes(varid);
    require(name != nullptr, NC_EBADNAME);
    const std::optional<Attribute> found = attributes.find(name);
    return found ? use(place, *found) : NC_ENOTATT;
  });
}

std::uint64_t header_room(const Elements& value) { return round_up(value.size() * value.netcdf_type()->size, 4); }

void set(const Place& place, int varid, const char* name, Elements value) {
  const Attributes attributes = place.attributes(varid);
  require(name != nullptr, NC_EBADNAME);
  if (!place.opening->is_defining) {
    const std::optional<Attribute> old = attributes.find(name);
    place.opening->begin_change(!old || header_room(value) > header_room(old->value));
  }
  attributes.set(name, std::move(value));
  place.opening->end_change();
}

int put(int ncid, int varid, const char* name, nc_type stored, size_t length, const void* data, nc_type held) {
  return call(ncid, [&](const Place& place) {
    require(length <= INT_MAX && (data != nullptr || length == 0));
    const TypePtr type = place.group.use_type(type_id(stored));
    const TypeId memory = memory_type(*place.opening, type->id, held);
    Buffer converted(memory != type->id ? length * type->size : 0);
    const int status = converted.empty() ? NC_NOERR : cast_numbers(memory, data, type->id, converted.data(), length);
    set(place, varid, name, {type, converted.empty() ? data : converted.data(), length});
    return status;
  });
}

int get(int ncid, int varid, const char* name, void* data, nc_type wanted) {
  return with_attribute(ncid, varid, name, [&](const Place& place, const Attribute& attribute) {
    const Elements& value = attribute.value;
    const TypeId stored = value.netcdf_type()->id;
    const TypeId memory = memory_type(*place.opening, stored, wanted);
    if (data == nullptr) return NC_NOERR;
    if (memory != stored) return cast_numbers(stored, value.data(), memory, data, value.size());
    value.copy_to(data);
    return NC_NOERR;
  });
}

}  // namespace

extern "C" {

int nc_inq_att(int ncid, int varid, const char* name, nc_type* type, size_t* length) {
  return with_attribute(ncid, varid, name, [&](const Place& /*place*/, const Attribute& attribute) {
    give(type, attribute.value.netcdf_type()->id);
    give(length, attribute.value.size());
    return NC_NOERR;
  });
}

int nc_inq_atttype(int ncid, int varid, const char* name, nc_type* type) {
  return nc_inq_att(ncid, varid, name, type, nullptr);
}

int nc_inq_attlen(int ncid, int varid, const char* name, size_t* length) {
  return nc_inq_att(ncid, varid, name, nullptr, length);
}

int nc_inq_attid(int ncid, int varid, const char* name, int* index) {
  return with_attribute(ncid, varid, name, [&](const Place& /*place*/, const Attribute& attribute) {
    if (attribute.index < 0 && index != nullptr) return NC_EATTMETA;
    give(index, attribute.index);
    return NC_NOERR;
  });
}

int nc_inq_attname(int ncid, int varid, int index, char* name) {
  return call(ncid, [&](const Place& place) { give_text(name, place.attributes(varid).at(index).name); });
}

int nc_rename_att(int ncid, int varid, const char* name, const char* new_name) {
  return call(ncid, [&](const Place& place) {
    const Attributes attributes = place.attributes(varid);
    place.opening->begin_change(given(new_name).size() > attributes.at(given(name)).name.size());
    attributes.rename(name, new_name);
    place.opening->end_change();
  });
}

int nc_del_att(int ncid, int varid, const char* name) {
  return call(ncid, [&](const Place& place) {
    place.opening->begin_definition();
    place.attributes(varid).remove(given(name));
  });
}

int nc_copy_att(int ncid, int varid, const char* name, int to_ncid, int to_varid) {
  return with_attribute(ncid, varid, name, [&](const Place& place, const Attribute& attribute) {
    if (ncid == to_ncid && varid == to_varid) return NC_NOERR;
    const Place to(to_ncid);
    const Elements& value = attribute.value;
    set(to, to_varid, name, {counterpart(place, *value.netcdf_type(), to), value.data(), value.size()});
    return NC_NOERR;
  });
}

int nc_put_att_text(int ncid, int varid, const char* name, size_t length, const char* text) {
  return put(ncid, varid, name, NC_CHAR, length, text, NC_CHAR);
}

int nc_put_att_string(int ncid, int varid, const char* name, size_t length, const char** strings) {
  return put(ncid, varid, name, NC_STRING, length, static_cast<const void*>(strings), NC_STRING);
}

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)
#define DEFINE_GET(suffix, Out, In, held)                                    \
  int nc_get_att##suffix(int ncid, int varid, const char* name, Out* data) { \
    return get(ncid, varid, name, data, held);                               \
  }
#define DEFINE_PUT(suffix, Out, In, held)                                                                \
  int nc_put_att##suffix(int ncid, int varid, const char* name, nc_type type, size_t length, In* data) { \
    return put(ncid, varid, name, type, length, data, held);                                             \
  }
PENTAD_NC_FORMS(DEFINE_GET)
PENTAD_NC_CONVERTING_FORMS(DEFINE_PUT)
// NOLINTEND(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)

}  // extern "C"
}  // namespace pentad::netcdf::c

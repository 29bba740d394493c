#include "conversion.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "convert/c_memory.hpp"
#include "convert/conversion.hpp"
#include "convert/copy.hpp"
#include "lists.hpp"
#include "registered_conversions.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task find_conversion{&H5E_DATATYPE_g, &H5E_CANTINIT_g, "unable to convert between the datatypes"};

const Member* find_member(const Datatype& compound, const std::string& name) {
  const std::vector<Member>& members = compound.as<CompoundType>()->members;
  const auto found = std::ranges::find(members, name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

bool are_both(TypeClass type_class, const Datatype& a, const Datatype& b) {
  return a.type_class() == type_class && b.type_class() == type_class;
}

bool are_arrays_of_one_shape(const Datatype& a, const Datatype& b) {
  return are_both(TypeClass::array, a, b) && a.as<ArrayType>()->shape == b.as<ArrayType>()->shape;
}

Buffer earlier_values(const Datatype& type, std::size_t count, const std::byte* background) {
  const std::size_t size = count * type.size();
  return background != nullptr ? Buffer::copy_of({background, size}) : Buffer::zeroed(size);
}

void convert_members(const Datatype& from, const Datatype& to, std::size_t count, std::byte* elements,
                     std::byte* background, hid_t transfer) {
  Buffer results = earlier_values(to, count, background);
  for (const Member& member : to.as<CompoundType>()->members) {
    const Member* source = find_member(from, member.name);
    if (source == nullptr) continue;
    const std::size_t size = member.type.size();
    Buffer column = room_for(count, source->type, member.type);
    Buffer earlier(count * size);
    copy_strided({elements + source->offset, from.size()}, {column.data(), source->type.size()}, count,
                 source->type.size());
    copy_strided({results.data() + member.offset, to.size()}, {earlier.data(), size}, count, size);
    convert_in_place(source->type, member.type, count, column.data(), earlier.data(), transfer);
    copy_strided({column.data(), size}, {results.data() + member.offset, to.size()}, count, size);
  }
  copy_bytes(results, elements);
}

void convert_sequences(const SequenceType& from, const SequenceType& to, std::size_t size, std::size_t count,
                       std::byte* elements, hid_t transfer) {
  for (std::byte* element = elements; count-- > 0; element += size) {
    const SequenceView view = from.access->view(element);
    if (view.data == nullptr) {
      zero_bytes({element, size});
      continue;
    }
    Buffer values = room_for(view.size, from.element, to.element);
    copy_bytes({static_cast<const std::byte*>(view.data), view.size * from.element.size()}, values.data());
    convert_in_place(from.element, to.element, view.size, values.data(), nullptr, transfer);
    copy_bytes({values.data(), view.size * to.element.size()},
               static_cast<std::byte*>(to.access->resize(element, view.size, to.element, nullptr)));
  }
}

/// Throws unless `convert_in_place` can convert the types.
void require_conversion(const Datatype& from, const Datatype& to) {
  if (from == to || find_registered(from, to)) return;
  if (are_both(TypeClass::compound, from, to)) {
    for (const Member& member : to.as<CompoundType>()->members) {
      if (const Member* source = find_member(from, member.name)) require_conversion(source->type, member.type);
    }
  } else if (are_arrays_of_one_shape(from, to) ||
             (are_both(TypeClass::sequence, from, to) && class_of(from) == class_of(to))) {
    require_conversion(*base_of(from), *base_of(to));
  } else {
    Conversion(from, to, Misfit::clamp);
  }
}

/// What `H5Tfind` gives for a conversion that is not registered.
herr_t built_in_conversion(hid_t from, hid_t to, H5T_cdata_t* state, size_t count, size_t stride,
                           size_t background_stride, void* elements, void* background, hid_t transfer) {
  if (state != nullptr && state->command != H5T_CONV_CONV) return 0;
  if (stride != 0 || background_stride != 0) return unsupported("strides in a direct call of a conversion function");
  return H5Tconvert(from, to, count, elements, background, transfer);
}

}  // namespace

Buffer room_for(std::size_t count, const Datatype& a, const Datatype& b) {
  return Buffer(checked_multiply(count, std::max(a.size(), b.size()), Errc::out_of_range));
}

bool needs_registered_conversion(const Datatype& from, const Datatype& to) {
  if (from == to) return false;
  if (find_registered(from, to)) return true;
  if (are_both(TypeClass::array, from, to)) return needs_registered_conversion(*base_of(from), *base_of(to));
  return are_both(TypeClass::compound, from, to) &&
         std::ranges::any_of(to.as<CompoundType>()->members, [&](const Member& member) {
           const Member* source = find_member(from, member.name);
           return source != nullptr && needs_registered_conversion(source->type, member.type);
         });
}

void convert_in_place(const Datatype& from, const Datatype& to, std::size_t count, std::byte* elements,
                      std::byte* background, hid_t transfer) {
  if (count == 0 || (from == to && from.is_plain())) return;
  if (const auto registered = from == to ? nullptr : find_registered(from, to))
    return registered->run(count, elements, background, transfer);

  if (!from.is_plain() || !to.is_plain() || needs_registered_conversion(from, to)) {
    if (are_both(TypeClass::compound, from, to))
      return convert_members(from, to, count, elements, background, transfer);
    if (are_arrays_of_one_shape(from, to)) {
      return convert_in_place(*base_of(from), *base_of(to), count * from.as<ArrayType>()->shape.elements(), elements,
                              background, transfer);
    }
    if (are_both(TypeClass::sequence, from, to) && class_of(from) == class_of(to)) {
      return convert_sequences(*from.as<SequenceType>(), *to.as<SequenceType>(), to.size(), count, elements, transfer);
    }
  }
  const Conversion conversion(from, to, Misfit::clamp);
  Buffer results = earlier_values(to, count, to.type_class() == TypeClass::compound ? background : nullptr);
  conversion.run({elements, from.size()}, {results.data(), to.size()}, count);
  copy_bytes(results, elements);
}

OwnedElement::OwnedElement(const Datatype& type, const void* value)
    : type_(type), bytes_(Buffer::copy_of({static_cast<const std::byte*>(value), type.size()})) {
  convert_in_place(type, type, 1, bytes_.data(), nullptr);
}

OwnedElement::~OwnedElement() { free_c_elements(type_, bytes_.data(), 1); }

void OwnedElement::convert_to(const Datatype& type, std::byte* out) const {
  Buffer room = room_for(1, type_, type);
  copy_bytes(bytes_, room.data());
  // A registered function may free its source, and so gets one of its own.
  if (needs_registered_conversion(type_, type)) convert_in_place(type_, type_, 1, room.data(), nullptr);
  convert_in_place(type_, type, 1, room.data(), nullptr);
  copy_bytes({room.data(), type.size()}, out);
}

extern "C" {

herr_t H5Tconvert(hid_t from, hid_t to, size_t count, void* elements, void* background, hid_t transfer) {
  return api(find_conversion, [&] {
    require(count == 0 || elements != nullptr, "there is no buffer");
    const auto options = list_or_default<TransferList>(transfer);
    const CAllocatorScope allocator(options->allocator);
    convert_in_place(datatype_of(from), datatype_of(to), count, static_cast<std::byte*>(elements),
                     static_cast<std::byte*>(background), transfer);
  });
}

H5T_conv_t H5Tfind(hid_t from, hid_t to, H5T_cdata_t** state) {
  return api(find_conversion, [&]() -> H5T_conv_t {
    const Datatype source = datatype_of(from);
    const Datatype destination = datatype_of(to);
    if (const auto registered = source == destination ? nullptr : find_registered(source, destination)) {
      given(state) = &registered->state;
      return registered->function;
    }
    require_conversion(source, destination);
    static H5T_cdata_t without_background{.command = H5T_CONV_CONV, .need_bkg = H5T_BKG_NO};
    static H5T_cdata_t with_background{.command = H5T_CONV_CONV, .need_bkg = H5T_BKG_YES};
    given(state) = destination.type_class() == TypeClass::compound ? &with_background : &without_background;
    return built_in_conversion;
  });
}

}  // extern "C"
}  // namespace pentad::hdf5

// The fields of numbers, strings and opaque types. A type that is made of another passes these calls on to it.

#include <algorithm>

#include "model/type_forms.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

using Edit = FunctionRef<Datatype(const Datatype&)>;

Datatype innermost(const Datatype& type) {
  const Datatype* base = class_of(type) == H5T_STRING ? nullptr : base_of(type);
  return base != nullptr ? innermost(*base) : type;
}

Datatype with_innermost(const Datatype& type, Edit edit) {
  return base_of(type) == nullptr || class_of(type) == H5T_STRING
             ? edit(type)
             : with_base(type, with_innermost(*base_of(type), edit));
}

herr_t edit_innermost(hid_t id, Edit edit, const std::source_location& where = std::source_location::current()) {
  return edit_type(id, [&](const Datatype& type) { return with_innermost(type, edit); }, where);
}

template <class Layout, class Change>
herr_t edit_layout(hid_t id, const Change& change,
                   const std::source_location& where = std::source_location::current()) {
  return edit_innermost(
      id,
      [&](const Datatype& type) {
        Layout layout = layout_of<Layout>(type);
        change(layout);
        return Datatype(type.size(), std::move(layout));
      },
      where);
}

template <class Layout>
Layout layout_in(hid_t id) {
  return layout_of<Layout>(innermost(datatype_of(id)));
}

Bits bits_of(const Datatype& type) {
  const std::optional<Bits> bits = number_bits(type);
  if (!bits) fail(Errc::type_mismatch, "the operation is not defined for {}", to_string(type));
  return *bits;
}

Datatype with_bits(const Datatype& type, std::size_t size, const Bits& bits) {
  const auto changed = [&](auto layout) {
    layout.bits = bits;
    return Datatype(size, layout);
  };
  if (const auto* integer = type.as<IntegerType>()) return changed(*integer);
  if (const auto* floating = type.as<FloatType>()) return changed(*floating);
  if (const auto* time = type.as<TimeType>()) return changed(*time);
  return changed(layout_of<BitfieldType>(type));
}

template <class Field>
Field narrow(std::size_t value) {
  if (!std::in_range<Field>(value)) fail(Errc::out_of_range, "{} is too large for a datatype's field", value);
  return static_cast<Field>(value);
}

StringType text_of(const Datatype& type) {
  return type.type_class() == TypeClass::sequence ? type.as<SequenceType>()->text : layout_of<StringType>(type);
}

Datatype string_type(std::size_t size, StringType text) {
  return size == H5T_VARIABLE ? c_string_type(text) : Datatype(size, text);
}

Datatype with_text(const Datatype& type, StringType text) {
  return string_type(type.type_class() == TypeClass::sequence ? H5T_VARIABLE : type.size(), text);
}

Datatype with_size(const Datatype& type, std::size_t size) {
  if (class_of(type) == H5T_STRING) return string_type(size, text_of(type));
  require(size != H5T_VARIABLE, "only strings may be of variable length");
  if (const auto* compound = type.as<CompoundType>()) return {size, *compound};
  if (const auto* opaque = type.as<OpaqueType>()) return {size, *opaque};
  Bits bits = bits_of(type);
  const std::size_t room = 8 * size;
  bits.precision = narrow<std::uint16_t>(std::min<std::size_t>(bits.precision, room));
  bits.offset = narrow<std::uint16_t>(std::min<std::size_t>(bits.offset, room - bits.precision));
  return with_bits(type, size, bits);
}

H5T_order_t order_of(const Datatype& type) {
  const Datatype inner = innermost(type);
  if (const std::optional<Bits> bits = number_bits(inner)) return static_cast<H5T_order_t>(bits->order);
  H5T_order_t shared = H5T_ORDER_NONE;
  if (const auto* compound = inner.as<CompoundType>()) {
    for (const Member& member : compound->members) {
      const H5T_order_t order = order_of(member.type);
      if (order != H5T_ORDER_NONE) shared = shared == H5T_ORDER_NONE || shared == order ? order : H5T_ORDER_MIXED;
    }
  }
  return shared;
}

Datatype with_order(const Datatype& whole, H5T_order_t order) {
  return with_innermost(whole, [&](const Datatype& type) {
    if (const auto* compound = type.as<CompoundType>()) {
      CompoundType reordered = *compound;
      for (Member& member : reordered.members) member.type = with_order(member.type, order);
      return Datatype(type.size(), std::move(reordered));
    }
    std::optional<Bits> bits = number_bits(type);
    if (!bits) return type;
    require(order >= H5T_ORDER_LE && order <= H5T_ORDER_VAX, "a number cannot have that byte order");
    bits->order = static_cast<ByteOrder>(order);
    return with_bits(type, type.size(), *bits);
  });
}

bool padding_from(H5T_pad_t padding) {
  if (padding != H5T_PAD_ZERO && padding != H5T_PAD_ONE) fail(Errc::unsupported, "padding can only be zeros or ones");
  return padding == H5T_PAD_ONE;
}

/// The file format counts the other way.
constexpr int opposite_normalization(int value) { return H5T_NORM_NONE - value; }

}  // namespace

extern "C" {

size_t H5Tget_size(hid_t type) {
  return api([&] { return datatype_of(type).size(); });
}

herr_t H5Tset_size(hid_t type, size_t size) {
  return edit_innermost(type, [&](const Datatype& old) { return with_size(old, size); });
}

H5T_order_t H5Tget_order(hid_t type) {
  return api([&] { return order_of(datatype_of(type)); });
}

herr_t H5Tset_order(hid_t type, H5T_order_t order) {
  return edit_type(type, [&](const Datatype& old) { return with_order(old, order); });
}

size_t H5Tget_precision(hid_t type) {
  return api([&] {
    const Datatype inner = innermost(datatype_of(type));
    require(inner.type_class() != TypeClass::compound, "a compound has no precision");
    const std::optional<Bits> bits = number_bits(inner);
    return bits ? std::size_t{bits->precision} : 8 * inner.size();
  });
}

herr_t H5Tset_precision(hid_t type, size_t precision) {
  return edit_innermost(type, [&](const Datatype& old) {
    Bits bits = bits_of(old);
    const std::size_t size = std::max(old.size(), (precision + 7) / 8);
    bits.precision = narrow<std::uint16_t>(precision);
    bits.offset = narrow<std::uint16_t>(std::min<std::size_t>(bits.offset, 8 * size - precision));
    return with_bits(old, size, bits);
  });
}

int H5Tget_offset(hid_t type) {
  return api([&] { return number_bits(innermost(datatype_of(type))).value_or(Bits{}).offset; });
}

herr_t H5Tset_offset(hid_t type, size_t offset) {
  return edit_innermost(type, [&](const Datatype& old) {
    Bits bits = bits_of(old);
    bits.offset = narrow<std::uint16_t>(offset);
    return with_bits(old, std::max(old.size(), (offset + bits.precision + 7) / 8), bits);
  });
}

herr_t H5Tget_pad(hid_t type, H5T_pad_t* low, H5T_pad_t* high) {
  return api([&] {
    const Bits bits = number_bits(innermost(datatype_of(type))).value_or(Bits{});
    set_if_wanted(low, bits.low_padding);
    set_if_wanted(high, bits.high_padding);
  });
}

herr_t H5Tset_pad(hid_t type, H5T_pad_t low, H5T_pad_t high) {
  return edit_innermost(type, [&](const Datatype& old) {
    Bits bits = bits_of(old);
    bits.low_padding = padding_from(low);
    bits.high_padding = padding_from(high);
    return with_bits(old, old.size(), bits);
  });
}

H5T_sign_t H5Tget_sign(hid_t type) {
  return api([&] { return layout_in<IntegerType>(type).is_signed; });
}

herr_t H5Tset_sign(hid_t type, H5T_sign_t sign) {
  return edit_layout<IntegerType>(type, [&](IntegerType& integer) { integer.is_signed = sign == H5T_SGN_2; });
}

herr_t H5Tget_fields(hid_t type, size_t* sign, size_t* exponent, size_t* exponent_size, size_t* mantissa,
                     size_t* mantissa_size) {
  return api([&] {
    const auto floating = layout_in<FloatType>(type);
    set_if_wanted(sign, floating.sign_position);
    set_if_wanted(exponent, floating.exponent_position);
    set_if_wanted(exponent_size, floating.exponent_size);
    set_if_wanted(mantissa, floating.mantissa_position);
    set_if_wanted(mantissa_size, floating.mantissa_size);
  });
}

herr_t H5Tset_fields(hid_t type, size_t sign, size_t exponent, size_t exponent_size, size_t mantissa,
                     size_t mantissa_size) {
  return edit_layout<FloatType>(type, [&](FloatType& floating) {
    floating.sign_position = narrow<std::uint8_t>(sign);
    floating.exponent_position = narrow<std::uint8_t>(exponent);
    floating.exponent_size = narrow<std::uint8_t>(exponent_size);
    floating.mantissa_position = narrow<std::uint8_t>(mantissa);
    floating.mantissa_size = narrow<std::uint8_t>(mantissa_size);
  });
}

size_t H5Tget_ebias(hid_t type) {
  return api([&] { return layout_in<FloatType>(type).exponent_bias; });
}

herr_t H5Tset_ebias(hid_t type, size_t bias) {
  return edit_layout<FloatType>(type,
                                [&](FloatType& floating) { floating.exponent_bias = narrow<std::uint32_t>(bias); });
}

H5T_norm_t H5Tget_norm(hid_t type) {
  return api([&] { return opposite_normalization(static_cast<int>(layout_in<FloatType>(type).normalization)); });
}

herr_t H5Tset_norm(hid_t type, H5T_norm_t normalization) {
  return edit_layout<FloatType>(type, [&](FloatType& floating) {
    floating.normalization = static_cast<FloatType::Normalization>(opposite_normalization(normalization));
  });
}

H5T_pad_t H5Tget_inpad(hid_t type) {
  return api([&] { return layout_in<FloatType>(type).inner_padding; });
}

herr_t H5Tset_inpad(hid_t type, H5T_pad_t padding) {
  return edit_layout<FloatType>(type, [&](FloatType& floating) { floating.inner_padding = padding_from(padding); });
}

H5T_cset_t H5Tget_cset(hid_t type) {
  return api([&] { return text_of(innermost(datatype_of(type))).charset; });
}

herr_t H5Tset_cset(hid_t type, H5T_cset_t charset) {
  return edit_innermost(
      type, [&](const Datatype& old) { return with_text(old, {text_of(old).padding, static_cast<Charset>(charset)}); });
}

H5T_str_t H5Tget_strpad(hid_t type) {
  return api([&] { return text_of(innermost(datatype_of(type))).padding; });
}

herr_t H5Tset_strpad(hid_t type, H5T_str_t padding) {
  return edit_innermost(type, [&](const Datatype& old) {
    return with_text(old, {static_cast<StringPadding>(padding), text_of(old).charset});
  });
}

htri_t H5Tis_variable_str(hid_t type) {
  return api([&] {
    const Datatype found = datatype_of(type);
    return found.type_class() == TypeClass::sequence && class_of(found) == H5T_STRING;
  });
}

char* H5Tget_tag(hid_t type) {
  return api([&] { return allocate_text(layout_in<OpaqueType>(type).tag); });
}

herr_t H5Tset_tag(hid_t type, const char* tag) {
  return edit_layout<OpaqueType>(type, [&](OpaqueType& opaque) {
    opaque.tag = &given(tag);
    require(opaque.tag.size() < H5T_OPAQUE_TAG_MAX, "the tag is too long");
  });
}

}  // extern "C"
}  // namespace pentad::hdf5

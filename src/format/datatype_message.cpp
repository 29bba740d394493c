#include "format/datatype_message.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "model/storage_type.hpp"

namespace pentad::format {
namespace {

/// Far beyond any real type, and well within the stack.
constexpr int deepest_nesting = 64;

constexpr unsigned big_endian_bit = 0x01;
constexpr unsigned low_padding_bit = 0x02;
constexpr unsigned high_padding_bit = 0x04;
constexpr unsigned signed_bit = 0x08;
constexpr unsigned inner_padding_bit = 0x08;
constexpr unsigned vax_bit = 0x40;
constexpr unsigned homogeneous_bit = 0x01;
constexpr unsigned reference_encoding = 1;

/// The eight bytes that every type starts with.
struct Preamble {
  TypeClass type_class;
  unsigned version;
  std::uint32_t flags;
  std::size_t size;

  bool has(unsigned bit) const { return (flags & bit) != 0; }
  unsigned nibble(unsigned position) const { return flags >> (4 * position) & 0xf; }
  ByteOrder order() const { return has(big_endian_bit) ? ByteOrder::big : ByteOrder::little; }
};

void require_shallow(int depth) {
  if (depth > deepest_nesting) fail(Errc::unsupported, "a datatype is nested over {} deep", deepest_nesting);
}

Datatype decode_nested(Cursor& in, int depth);
void encode_nested(Encoder& out, const Datatype& type, int depth);

Bits decode_bits(Cursor& in, const Preamble& type) {
  return {type.order(), in.u16(), in.u16(), type.has(low_padding_bit), type.has(high_padding_bit)};
}

FloatType decode_float(Cursor& in, const Preamble& type) {
  FloatType layout{.bits = decode_bits(in, type),
                   .sign_position = static_cast<std::uint8_t>(type.flags >> 8),
                   .exponent_position = in.u8(),
                   .exponent_size = in.u8(),
                   .mantissa_position = in.u8(),
                   .mantissa_size = in.u8(),
                   .exponent_bias = in.u32(),
                   .normalization = static_cast<FloatType::Normalization>(type.nibble(1) & 3),
                   .inner_padding = type.has(inner_padding_bit)};
  if (layout.normalization > FloatType::Normalization::implied) in.corrupt("unknown normalization");
  if (type.version >= 3 && type.has(vax_bit)) layout.bits.order = ByteOrder::vax;
  return layout;
}

StringType decode_text(const Cursor& in, unsigned padding, unsigned charset) {
  if (padding > 2 || charset > 1) in.corrupt("unknown string padding {} or character set {}", padding, charset);
  return {static_cast<StringPadding>(padding), static_cast<Charset>(charset)};
}

std::string decode_name(Cursor& in, const Preamble& type) {
  const std::string_view name = in.c_string();
  if (type.version < 3) in.skip(7 - name.size() % 8);
  return std::string(name);
}

Shape decode_array_shape(Cursor& in, std::size_t rank) {
  if (rank > max_rank) in.corrupt("an array has {} axes", rank);
  Shape shape;
  for (std::size_t axis = 0; axis < rank; ++axis) shape.push_back(in.u32());
  return shape;
}

CompoundType decode_compound(Cursor& in, const Preamble& type, int depth) {
  CompoundType layout;
  for (unsigned left = type.flags & 0xffff; left > 0; --left) {
    Member member{.name = decode_name(in, type), .offset = in.uint(type.version < 3 ? 4 : byte_width(type.size))};
    Shape shape;
    if (type.version == 1) {
      const std::size_t rank = in.u8();
      in.skip(11);
      Cursor extents = in.take(16);
      shape = decode_array_shape(extents, rank);
    }
    member.type = decode_nested(in, depth);
    if (!shape.empty()) member.type = Datatype::array(member.type, shape);
    layout.members.push_back(std::move(member));
  }
  return layout;
}

EnumType decode_enum(Cursor& in, const Preamble& type, int depth) {
  EnumType layout{.base = decode_nested(in, depth)};
  for (unsigned left = type.flags & 0xffff; left > 0; --left) layout.members.push_back({.name = decode_name(in, type)});
  for (Enumerator& member : layout.members) {
    const Bytes value = in.bytes(layout.base.size());
    member.value.assign(value.begin(), value.end());
  }
  return layout;
}

SequenceType decode_sequence(Cursor& in, const Preamble& type, int depth) {
  if (type.nibble(0) > 1) in.corrupt("unknown kind {} of variable-length data", type.nibble(0));
  Datatype element = decode_nested(in, depth);
  // libhdf5 declares these with the size that they have in its memory, and stores them as it does any others.
  if (const auto* reference = element.as<ReferenceType>(); reference && reference->form > ReferenceType::Form::region)
    element = Datatype(stored_reference_size(reference->form, in.widths().offset), *reference);
  if (type.nibble(0) == 0) return {.element = std::move(element)};
  return {.is_string = true, .text = decode_text(in, type.nibble(1), type.nibble(2))};
}

ArrayType decode_array(Cursor& in, const Preamble& type, int depth) {
  const std::size_t rank = in.u8();
  if (type.version < 3) in.skip(3);
  Shape shape = decode_array_shape(in, rank);
  if (type.version < 3) in.skip(4 * rank);
  return {.element = decode_nested(in, depth), .shape = std::move(shape)};
}

Datatype decode_nested(Cursor& in, int depth) {
  require_shallow(++depth);
  const std::uint32_t word = in.u32();
  const Preamble type{static_cast<TypeClass>(word & 0xf), word >> 4 & 0xf, word >> 8, in.u32()};
  if (type.version < 1 || type.version > 5) in.corrupt("unknown version {}", type.version);
  switch (type.type_class) {
    case TypeClass::integer: return {type.size, IntegerType{decode_bits(in, type), type.has(signed_bit)}};
    case TypeClass::floating: return {type.size, decode_float(in, type)};
    case TypeClass::time: return {type.size, TimeType{{.order = type.order(), .precision = in.u16()}}};
    // JLD2 writes an empty string with no bytes.
    case TypeClass::string:
      return {depth == 1 && type.size == 0 ? 1 : type.size, decode_text(in, type.nibble(0), type.nibble(1))};
    case TypeClass::bitfield: return {type.size, BitfieldType{decode_bits(in, type)}};
    case TypeClass::opaque: return {type.size, OpaqueType{std::string(in.padded_string(type.flags & 0xff))}};
    case TypeClass::compound: return {type.size, decode_compound(in, type, depth)};
    case TypeClass::reference: {
      const auto form = static_cast<ReferenceType::Form>(type.nibble(0));
      if (form >= ReferenceType::Form::in_memory) in.corrupt("unknown kind {} of reference", type.nibble(0));
      return {type.size, ReferenceType{form}};
    }
    case TypeClass::enumeration: return {type.size, decode_enum(in, type, depth)};
    case TypeClass::sequence: return {type.size, decode_sequence(in, type, depth)};
    case TypeClass::array: return {type.size, decode_array(in, type, depth)};
    case TypeClass::complex:
      if (type.flags != homogeneous_bit) fail(Errc::unsupported, "complex numbers must be in rectangular form");
      return {type.size, ComplexType{decode_nested(in, depth)}};
  }
  in.corrupt("unknown class {}", word & 0xf);
}

/// A type's version is at least that of each type inside it.
unsigned version_of(const Datatype& type) {
  if (const auto* layout = type.as<FloatType>()) return layout->bits.order == ByteOrder::vax ? 3 : 1;
  if (const auto* layout = type.as<ReferenceType>()) return layout->form > ReferenceType::Form::region ? 4 : 1;
  if (const auto* layout = type.as<SequenceType>()) return version_of(layout->element);
  if (const auto* layout = type.as<ArrayType>()) return std::max(3U, version_of(layout->element));
  if (const auto* layout = type.as<CompoundType>()) {
    unsigned version = 3;
    for (const Member& member : layout->members) version = std::max(version, version_of(member.type));
    return version;
  }
  return type.type_class() == TypeClass::complex ? 5 : type.type_class() == TypeClass::enumeration ? 3 : 1;
}

void encode_preamble(Encoder& out, const Datatype& type, std::uint64_t flags) {
  out.u8(version_of(type) << 4 | static_cast<unsigned>(type.type_class()));
  out.uint(flags, 3);
  out.u32(type.size());
}

void encode_number(Encoder& out, const Datatype& type, const Bits& bits, unsigned flags) {
  encode_preamble(out, type,
                  flags | (bits.order != ByteOrder::little ? big_endian_bit : 0) |
                      (bits.order == ByteOrder::vax ? vax_bit : 0) | (bits.low_padding ? low_padding_bit : 0) |
                      (bits.high_padding ? high_padding_bit : 0));
  if (type.type_class() != TypeClass::time) out.u16(bits.offset);
  out.u16(bits.precision);
}

void encode_float(Encoder& out, const Datatype& type, const FloatType& layout) {
  encode_number(out, type, layout.bits,
                (layout.inner_padding ? inner_padding_bit : 0) | static_cast<unsigned>(layout.normalization) << 4 |
                    unsigned{layout.sign_position} << 8);
  out.u8(layout.exponent_position);
  out.u8(layout.exponent_size);
  out.u8(layout.mantissa_position);
  out.u8(layout.mantissa_size);
  out.u32(layout.exponent_bias);
}

unsigned text_flags(const StringType& text) {
  return static_cast<unsigned>(text.padding) | static_cast<unsigned>(text.charset) << 4;
}

void encode_opaque(Encoder& out, const Datatype& type, const OpaqueType& layout) {
  const std::size_t padded = round_up(layout.tag.size(), 8);
  if (padded > 0xff) fail(Errc::out_of_range, "an opaque type's tag is limited to 248 bytes");
  encode_preamble(out, type, padded);
  out.text(layout.tag);
  out.zeros(padded - layout.tag.size());
}

void encode_member_count(Encoder& out, const Datatype& type, std::size_t count) {
  if (count == 0 || count > 0xffff) fail(Errc::out_of_range, "a type needs 1 to 65535 members, and this has {}", count);
  encode_preamble(out, type, count);
}

void encode_name(Encoder& out, std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    fail(Errc::invalid_argument, "a member's name is empty or holds a NUL");
  }
  out.c_string(name);
}

void encode_compound(Encoder& out, const Datatype& type, const CompoundType& layout, int depth) {
  encode_member_count(out, type, layout.members.size());
  for (const Member& member : layout.members) {
    encode_name(out, member.name);
    out.uint(member.offset, byte_width(type.size()));
    encode_nested(out, member.type, depth);
  }
}

/// libhdf5 makes no such type, and programs that ask it for the native form of one cannot read the data.
void refuse_repeats(const EnumType& layout) {
  SmallVector<const Enumerator*, 16> members;
  for (const Enumerator& member : layout.members) members.push_back(&member);
  std::ranges::sort(members, {}, &Enumerator::name);
  const auto* twins = std::ranges::adjacent_find(members, {}, &Enumerator::name);
  if (twins != members.end()) fail(Errc::invalid_argument, "two members are named '{}'", twins[0]->name);
  std::ranges::sort(members, {}, [](const Enumerator* member) { return as_text(member->value); });
  twins = std::ranges::adjacent_find(members, {}, &Enumerator::value);
  if (twins != members.end()) {
    const auto [first, second] = std::minmax(twins[0], twins[1]);
    fail(Errc::invalid_argument, "members '{}' and '{}' have the same value", first->name, second->name);
  }
}

void encode_enum(Encoder& out, const Datatype& type, const EnumType& layout, int depth) {
  refuse_repeats(layout);
  encode_member_count(out, type, layout.members.size());
  encode_nested(out, layout.base, depth);
  for (const Enumerator& member : layout.members) encode_name(out, member.name);
  for (const Enumerator& member : layout.members) out.bytes(member.value);
}

void encode_array(Encoder& out, const Datatype& type, const ArrayType& layout, int depth) {
  encode_preamble(out, type, 0);
  out.u8(layout.shape.rank());
  for (const std::uint64_t extent : layout.shape) out.u32(extent);
  encode_nested(out, layout.element, depth);
}

void encode_nested(Encoder& out, const Datatype& type, int depth) {
  require_shallow(++depth);
  switch (type.type_class()) {
    case TypeClass::integer: {
      const IntegerType& layout = *type.as<IntegerType>();
      return encode_number(out, type, layout.bits, layout.is_signed ? signed_bit : 0);
    }
    case TypeClass::floating: return encode_float(out, type, *type.as<FloatType>());
    case TypeClass::time: return encode_number(out, type, type.as<TimeType>()->bits, 0);
    case TypeClass::string: return encode_preamble(out, type, text_flags(*type.as<StringType>()));
    case TypeClass::bitfield: return encode_number(out, type, type.as<BitfieldType>()->bits, 0);
    case TypeClass::opaque: return encode_opaque(out, type, *type.as<OpaqueType>());
    case TypeClass::compound: return encode_compound(out, type, *type.as<CompoundType>(), depth);
    case TypeClass::reference: {
      const ReferenceType::Form form = type.as<ReferenceType>()->form;
      const unsigned encoding = form > ReferenceType::Form::region ? reference_encoding : 0;
      return encode_preamble(out, type, static_cast<unsigned>(form) | encoding << 4);
    }
    case TypeClass::enumeration: return encode_enum(out, type, *type.as<EnumType>(), depth);
    case TypeClass::sequence: {
      const SequenceType& layout = *type.as<SequenceType>();
      encode_preamble(out, type, layout.is_string ? 1 | text_flags(layout.text) << 4 : 0);
      return encode_nested(out, layout.element, depth);
    }
    case TypeClass::array: return encode_array(out, type, *type.as<ArrayType>(), depth);
    case TypeClass::complex:
      encode_preamble(out, type, homogeneous_bit);
      return encode_nested(out, type.as<ComplexType>()->part, depth);
  }
}

}  // namespace

Datatype decode_datatype(Cursor in) {
  try {
    return decode_nested(in, 0);
  } catch (const Error& error) {
    // A layout that a program may not build is damage when a file holds it.
    if (error.code() == Errc::corrupt || error.code() == Errc::unsupported) throw;
    in.corrupt("{}", error.what());
  }
}

void encode(Encoder& out, const Datatype& type) { encode_nested(out, type, 0); }

}  // namespace pentad::format

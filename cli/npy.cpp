#include "npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "arrays.hpp"
#include "element.hpp"
#include "escape.hpp"
#include "failure.hpp"

// The array has the dtype that h5py would give it. The engine converts the elements to that layout as it reads them.

namespace pentad::cli {

NpyLayout::Widths::Widths(const Datatype& type) {
  Shape axes;
  const Datatype element = unfold_arrays(type, axes);
  if (const auto* compound = element.as<CompoundType>()) {
    for (const Member& member : compound->members) members.emplace_back(member.type);
  }
}

void NpyLayout::Widths::measure(const Datatype& native, Bytes elements) {
  if (native.is_plain()) return;
  if (const auto* array = native.as<ArrayType>()) {
    measure(array->element, elements);
    return;
  }
  for (; !elements.empty(); elements = elements.subspan(native.size())) {
    if (const auto* sequence = native.as<SequenceType>()) {
      longest = std::max(longest, sequence_at(*sequence, elements.data()).size());
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Member& member = native.as<CompoundType>()->members[i];
      members[i].measure(member.type, elements.subspan(member.offset, member.type.size()));
    }
  }
}

namespace {

using Widths = NpyLayout::Widths;

struct Dtype {
  Datatype layout;
  /// The Python literal for the header. That of an array type describes its innermost elements.
  std::string descr;
};

[[noreturn]] void refuse(const Datatype& type, std::string_view reason) {
  fail(Errc::unsupported, "a .npy file cannot hold {}{}", to_string(type), reason);
}

ByteOrder numpy_order(const Bits& bits) { return bits.order == ByteOrder::big ? ByteOrder::big : ByteOrder::little; }

std::string type_string(ByteOrder order, char kind, std::size_t size) {
  const bool has_order = size > 1 && kind != 'S' && kind != 'V';
  return fmt::format("'{}{}{}'", !has_order ? '|' : order == ByteOrder::big ? '>' : '<', kind, size);
}

Dtype integer(const Datatype& stored, const Bits& bits, bool is_signed) {
  const std::size_t size = stored.native().size();
  if (size > 8) refuse(stored, "");
  const ByteOrder order = numpy_order(bits);
  return {Datatype::integer(size, is_signed, order), type_string(order, is_signed ? 'i' : 'u', size)};
}

Dtype floating(const Datatype& stored) {
  Datatype native = stored.native();
  // As in h5py, a float never gets fewer bytes than it has in the file.
  while (native.size() < std::min<std::size_t>(stored.size(), 8)) native = Datatype::floating(2 * native.size());
  if (native.size() > 8 && native != Datatype::long_double()) refuse(stored, "");
  FloatType layout = *native.as<FloatType>();
  layout.bits.order = numpy_order(stored.as<FloatType>()->bits);
  return {{native.size(), layout}, type_string(layout.bits.order, 'f', native.size())};
}

Dtype complex(const Datatype& stored, const Datatype& stored_part) {
  Datatype part = floating(stored_part).layout;
  const ByteOrder order = part.as<FloatType>()->bits.order;
  if (part.size() < 4) part = Datatype::floating(4, order);
  const bool is_compound = stored.type_class() == TypeClass::compound;
  return {is_compound ? Datatype::complex(part) : Datatype(2 * part.size(), ComplexType{part}),
          type_string(order, 'c', 2 * part.size())};
}

Dtype text(std::size_t size, Charset charset) {
  return {Datatype::fixed_string(size, StringPadding::null_padded, charset), type_string({}, 'S', size)};
}

/// h5py stores dates, durations and sometimes strings as opaque, under a tag such as `NUMPY:<M8[s]`.
Dtype opaque(const Datatype& stored) {
  const std::string& tag = stored.as<OpaqueType>()->tag;
  for (const char* kind : {"<M8", ">M8", "<m8", ">m8"}) {
    for (const char* unit : {"Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns", "ps", "fs", "as"}) {
      const std::string time = fmt::format("{}[{}]", kind, unit);
      if (stored.size() == 8 && tag == "NUMPY:" + time) return {stored, "'" + time + "'"};
    }
  }
  return {stored, type_string({}, tag == fmt::format("NUMPY:|S{}", stored.size()) ? 'S' : 'V', stored.size())};
}

std::string tuple(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.rank() == 1 ? "," : "");
}

Dtype dtype_of(const Datatype& stored, const Widths& widths);

/// Members keep their offsets if they can: the header lists them in ascending order, and some may have grown.
Dtype record(const Datatype& stored, const Widths& widths) {
  CompoundType layout = *stored.as<CompoundType>();
  std::vector<std::string> fields;
  bool keeps_offsets = stored.is_plain();
  std::size_t end = 0;
  for (Member& member : layout.members) {
    if (member.name.empty() || !is_utf8(member.name)) refuse(stored, ", where a name is empty or not UTF-8");
    const Dtype dtype = dtype_of(member.type, widths.members[fields.size()]);
    Shape axes;
    unfold_arrays(member.type, axes);
    // Our JSON strings are Python's too.
    std::string name;
    append_json(name, member.name);
    fields.push_back(fmt::format("({}, {}{}), ", name, dtype.descr, axes.empty() ? "" : ", " + tuple(axes)));
    member.type = dtype.layout;
    keeps_offsets = keeps_offsets && member.offset >= end;
    end = member.offset + member.type.size();
  }
  keeps_offsets = keeps_offsets && end <= stored.size();

  std::string descr = "[";
  end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset > end) descr += fmt::format("('', '|V{}'), ", offset - end);
  };
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Member& member = layout.members[i];
    if (!keeps_offsets) member.offset = end;
    pad_to(member.offset);
    descr += fields[i];
    end = member.offset + member.type.size();
  }
  const std::size_t size = keeps_offsets ? stored.size() : end;
  pad_to(size);
  return {{size, std::move(layout)}, descr + "]"};
}

Dtype dtype_of(const Datatype& stored, const Widths& widths) {
  if (const auto part = complex_part(stored)) return complex(stored, *part);
  switch (stored.type_class()) {
    case TypeClass::integer:
      return integer(stored, stored.as<IntegerType>()->bits, stored.as<IntegerType>()->is_signed);
    case TypeClass::time: return integer(stored, stored.as<TimeType>()->bits, true);
    case TypeClass::bitfield: return integer(stored, stored.as<BitfieldType>()->bits, false);
    case TypeClass::floating: return floating(stored);
    case TypeClass::string: return text(stored.size(), stored.as<StringType>()->charset);
    case TypeClass::opaque: return opaque(stored);
    case TypeClass::compound: return record(stored, widths);
    case TypeClass::enumeration:
      if (is_bool(stored.native())) return {Datatype::integer(1, true), "'|b1'"};
      return dtype_of(stored.as<EnumType>()->base, widths);
    case TypeClass::array: {
      const Dtype element = dtype_of(stored.as<ArrayType>()->element, widths);
      return {Datatype::array(element.layout, stored.as<ArrayType>()->shape), element.descr};
    }
    default:
      if (!is_text(stored)) refuse(stored, " without pickling");
      return text(widths.longest, stored.as<SequenceType>()->text.charset);
  }
}

NpyLayout layout_for(const Excerpt& excerpt) {
  try {
    if (excerpt.is_null()) fail(Errc::unsupported, "a .npy file cannot hold a null dataspace");
    return NpyLayout(excerpt.type());
  } catch (const Error& error) {
    fail(error.code(), "{}; use JSON instead", error.what());
  }
}

}  // namespace

NpyLayout::NpyLayout(const Datatype& stored) : stored_(stored), native_(stored.native()), widths_(stored) {
  dtype_of(stored_, widths_);
}

Datatype NpyLayout::type() const { return dtype_of(stored_, widths_).layout; }

/// Version 1 is the one that every reader knows. Version 3 allows UTF-8, and headers beyond 64 KiB.
std::string NpyLayout::header(Shape shape) const {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t most_digits = 20;
  unfold_arrays(stored_, shape);
  std::string fields = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                                   dtype_of(stored_, widths_).descr, tuple(shape));
  if (!shape.empty()) fields.append(most_digits - fmt::formatted_size("{}", shape[0]), ' ');
  const bool is_basic = count_characters(fields) == fields.size() && fields.size() + alignment <= 0xffff;
  std::string start = std::string("\x93NUMPY") + (is_basic ? '\1' : '\3') + '\0';
  const std::size_t length_size = is_basic ? 2 : 4;
  fields.append(alignment - 1 - (start.size() + length_size + fields.size()) % alignment, ' ') += '\n';
  for (std::size_t i = 0; i < length_size; ++i) start += static_cast<char>(fields.size() >> 8 * i);
  return start + fields;
}

void write_npy(const Excerpt& excerpt, Output& output) {
  NpyLayout layout = layout_for(excerpt);
  if (!excerpt.type().is_plain()) excerpt.read_native([&](Bytes elements) { layout.measure(elements); });
  output.text() += layout.header(excerpt.shape());
  excerpt.read_as(layout.type(), [&](Bytes elements) { output.write(as_text(elements)); });
}

}  // namespace pentad::cli

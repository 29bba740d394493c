// A datatype in the words and the layout of libhdf5's DDL. HDF5.jl shows types with it, also in its error messages.

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <array>
#include <bit>

#include "model/bit_field.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

std::string standard_name(const char* family, const Datatype& type, ByteOrder order) {
  return fmt::format("H5T_{}{}{}", family, 8 * type.size(), order == ByteOrder::big ? "BE" : "LE");
}

std::string integer_text(const Datatype& type) {
  const auto* layout = type.as<IntegerType>();
  const bool is_standard = layout != nullptr && type.size() <= 8 && std::has_single_bit(type.size()) &&
                           type == Datatype::integer(type.size(), layout->is_signed, layout->bits.order);
  return is_standard ? standard_name(layout->is_signed ? "STD_I" : "STD_U", type, layout->bits.order)
                     : "undefined integer";
}

std::string float_text(const Datatype& type) {
  const ByteOrder order = type.as<FloatType>()->bits.order;
  for (const std::size_t size : {2U, 4U, 8U}) {
    if (order != ByteOrder::vax && type == Datatype::floating(size, order)) return standard_name("IEEE_F", type, order);
  }
  return type == Datatype::long_double() ? "H5T_NATIVE_LDOUBLE" : "undefined float";
}

std::vector<std::string> string_lines(const Datatype& type) {
  constexpr std::array paddings{"NULLTERM", "NULLPAD", "SPACEPAD"};
  const auto* variable = type.as<SequenceType>();
  const StringType text = variable != nullptr ? variable->text : *type.as<StringType>();
  return {fmt::format("STRSIZE {};", variable != nullptr ? "H5T_VARIABLE" : std::to_string(type.size())),
          fmt::format("STRPAD H5T_STR_{};", paddings.at(static_cast<std::size_t>(text.padding))),
          text.charset == Charset::utf8 ? "CSET H5T_CSET_UTF8;" : "CSET H5T_CSET_ASCII;", "CTYPE H5T_C_S1;"};
}

std::vector<std::string> enumeration_lines(const EnumType& type) {
  std::vector<std::string> lines{integer_text(type.base) + ';'};
  const IntegerType& base = *type.base.as<IntegerType>();
  for (const Enumerator& member : type.members) {
    const Uint128 value = load_integer(member.value, base);
    lines.push_back(
        fmt::format("{:16}   {};", fmt::format("\"{}\"", member.name),
                    base.is_signed ? fmt::format("{}", static_cast<__int128>(value)) : fmt::format("{}", value)));
  }
  return lines;
}

std::string type_text(const Datatype& type, std::size_t level) {
  const auto block = [&](const char* name, const std::vector<std::string>& lines) {
    std::string text = fmt::format("H5T_{} {{\n", name);
    for (const std::string& line : lines) text += fmt::format("{:{}}{}\n", "", 3 * (level + 2), line);
    return text.append(3 * (level + 1), ' ') + '}';
  };
  switch (class_of(type)) {
    case H5T_FLOAT: return float_text(type);
    case H5T_TIME: return "H5T_TIME: not yet implemented";
    case H5T_STRING: return block("STRING", string_lines(type));
    case H5T_ENUM: return block("ENUM", enumeration_lines(*type.as<EnumType>()));
    case H5T_VLEN: return block("VLEN", {type_text(*base_of(type), level + 1)});
    case H5T_COMPLEX: return block("COMPLEX", {type_text(*base_of(type), level + 1)});
    case H5T_OPAQUE:
      return block("OPAQUE", {fmt::format("OPQ_SIZE {};", type.size()),
                              fmt::format("OPQ_TAG \"{}\";", type.as<OpaqueType>()->tag)});
    case H5T_ARRAY:
      return block("ARRAY", {fmt::format("[{}] {}", fmt::join(type.as<ArrayType>()->shape, "]["),
                                         type_text(*base_of(type), level + 1))});
    case H5T_REFERENCE:
      return type.as<ReferenceType>()->form == ReferenceType::Form::region ? " H5T_REFERENCE { H5T_STD_REF_DSETREG }"
                                                                           : " H5T_REFERENCE { H5T_STD_REF_OBJECT }";
    case H5T_COMPOUND: {
      std::vector<std::string> lines;
      for (const Member& member : type.as<CompoundType>()->members) {
        const std::size_t inner = level + (member.type.type_class() == TypeClass::compound ? 2 : 1);
        lines.push_back(fmt::format("{} \"{}\" : {};", type_text(member.type, inner), member.name, member.offset));
      }
      return block("COMPOUND", lines);
    }
    default: return integer_text(type);
  }
}

}  // namespace

extern "C" herr_t H5LTdtype_to_text(hid_t type, char* text, H5LT_lang_t language, size_t* room) {
  return api([&] {
    require(language == H5LT_DDL, "the only language is DDL");
    const ssize_t length = copy_text(type_text(datatype_of(type), 0), text, text != nullptr ? given(room) : 0);
    if (text == nullptr) given(room) = static_cast<std::size_t>(length) + 1;
  });
}

}  // namespace pentad::hdf5

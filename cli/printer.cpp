#include "printer.hpp"

#include <fmt/compile.h>

#include <array>
#include <bit>
#include <map>
#include <vector>

#include "decimal.hpp"
#include "element.hpp"
#include "escape.hpp"

namespace pentad::cli {
namespace {

template <class Number>
void append_number(std::string& out, const std::byte* element) {
  std::array<char, 64> digits;
  const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), load_as<Number>(element));
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

Printer integer_printer(std::size_t size, const Bits& bits, bool is_signed) {
  switch (size) {
    case 1: return is_signed ? append_number<std::int8_t> : append_number<std::uint8_t>;
    case 2: return is_signed ? append_number<std::int16_t> : append_number<std::uint16_t>;
    case 4: return is_signed ? append_number<std::int32_t> : append_number<std::uint32_t>;
    case 8: return is_signed ? append_number<std::int64_t> : append_number<std::uint64_t>;
    default:
      return [=](std::string& out, const std::byte* element) {
        append_wide_integer(out, {element, size}, bits, is_signed);
      };
  }
}

Printer float_digits_printer(const Datatype& type) {
  if (type.size() == sizeof(float)) return append_number<float>;
  if (type.size() == sizeof(double)) return append_number<double>;
  if (type == Datatype::long_double()) return append_number<long double>;
  return [type](std::string& out, const std::byte* element) {
    append_ieee_float(out, {element, type.size()}, *type.as<FloatType>());
  };
}

void append_list(std::string& out, const Printer& print, std::size_t size, Bytes elements) {
  out += '[';
  for (std::size_t offset = 0; offset < elements.size(); offset += size) {
    if (offset != 0) out += ", ";
    print(out, elements.data() + offset);
  }
  out += ']';
}

class PrinterFactory {
 public:
  PrinterFactory(Syntax syntax, References& references) : is_json_(syntax == Syntax::json), references_(references) {}

  Printer make(const Datatype& type) const {
    if (is_text(type)) return text(type);
    if (const auto part = complex_part(type)) return complex(*part);
    switch (type.type_class()) {
      case TypeClass::integer:
        return integer_printer(type.size(), type.as<IntegerType>()->bits, type.as<IntegerType>()->is_signed);
      case TypeClass::time: return integer_printer(type.size(), type.as<TimeType>()->bits, true);
      case TypeClass::bitfield: return integer_printer(type.size(), type.as<BitfieldType>()->bits, false);
      case TypeClass::floating: return floating(type);
      case TypeClass::enumeration: return enumeration(type);
      case TypeClass::compound: return compound(type.as<CompoundType>()->members);
      case TypeClass::sequence: return sequence(*type.as<SequenceType>());
      case TypeClass::reference: return reference();
      case TypeClass::array: {
        const ArrayType& array = *type.as<ArrayType>();
        return make_array_printer(make(array.element), array.element.size(), array.shape);
      }
      default: return opaque(type.size());
    }
  }

 private:
  Printer text(const Datatype& type) const {
    return [type, append = is_json_ ? append_json : append_quoted](std::string& out, const std::byte* element) {
      append(out, text_at(type, element));
    };
  }

  Printer floating(const Datatype& type) const {
    return [digits = float_digits_printer(type), is_json = is_json_](std::string& out, const std::byte* element) {
      const std::size_t start = out.size();
      digits(out, element);
      const std::string_view number = std::string_view(out).substr(start);
      if (number.ends_with("nan")) {
        out.replace(start, number.size(), is_json ? "\"NaN\"" : "nan");
      } else if (number.ends_with("inf")) {
        if (is_json) out.replace(start, number.size(), number[0] == '-' ? "\"-Infinity\"" : "\"Infinity\"");
      } else if (std::ranges::none_of(number, [](char c) { return c == '.' || c == 'e'; })) {
        out += ".0";
      }
    };
  }

  Printer complex(const Datatype& part) const {
    if (is_json_) return compound(Datatype::complex(part).as<CompoundType>()->members);
    return [print = floating(part), size = part.size()](std::string& out, const std::byte* element) {
      print(out, element);
      const std::size_t imaginary = out.size();
      print(out, element + size);
      if (out[imaginary] != '-') out.insert(imaginary, 1, '+');
      out += 'j';
    };
  }

  Printer enumeration(const Datatype& type) const {
    const EnumType& layout = *type.as<EnumType>();
    auto* append_name = is_json_ ? append_json : append_visible;
    if (is_bool(type))
      append_name = [](std::string& out, std::string_view name) { out += name == "TRUE" ? "true" : "false"; };
    return make_enum_printer(layout, make(layout.base), append_name);
  }

  Printer compound(const std::vector<Member>& members) const {
    struct Part {
      std::string label;
      std::size_t offset;
      Printer print;
    };
    std::vector<Part> parts;
    for (const Member& member : members) {
      const std::string label = is_json_ ? json_key(member.name) : visible(member.name) + ": ";
      parts.push_back({(parts.empty() ? "" : ", ") + label, member.offset, make(member.type)});
    }
    return [parts = std::move(parts)](std::string& out, const std::byte* element) {
      out += '{';
      for (const Part& part : parts) part.print(out += part.label, element + part.offset);
      out += '}';
    };
  }

  Printer sequence(const SequenceType& type) const {
    return [type, print = make(type.element)](std::string& out, const std::byte* element) {
      append_list(out, print, type.element.size(), sequence_at(type, element));
    };
  }

  Printer reference() const {
    const auto append = is_json_ ? &References::append_json : &References::append_text;
    return [&references = references_, append](std::string& out, const std::byte* element) {
      (references.*append)(out, *reinterpret_cast<const Reference*>(element));
    };
  }

  Printer opaque(std::size_t size) const {
    return [size, quote = is_json_ ? "\"" : ""](std::string& out, const std::byte* element) {
      append_hex(out.append(quote).append("0x"), as_text({element, size}));
      out += quote;
    };
  }

  bool is_json_;
  References& references_;
};

}  // namespace

Printer make_printer(const Datatype& type, Syntax syntax, References& references) {
  return PrinterFactory(syntax, references).make(type);
}

Printer make_enum_printer(const EnumType& type, Printer number, TextPrinter append_name) {
  std::map<std::string, std::string, std::less<>> names;
  for (const Enumerator& member : type.members) {
    const auto [place, is_new] = names.try_emplace(std::string(as_text(member.value)));
    if (is_new) append_name(place->second, member.name);
  }
  return [names = std::move(names), number = std::move(number), size = type.base.size()](std::string& out,
                                                                                         const std::byte* element) {
    if (const auto found = names.find(as_text({element, size})); found != names.end()) {
      out += found->second;
    } else {
      number(out, element);
    }
  };
}

Printer make_array_printer(Printer element, std::size_t size, const Shape& shape) {
  for (std::size_t axis = shape.rank(); axis-- > 0; size *= shape[axis]) {
    element = [inner = std::move(element), size, count = shape[axis]](std::string& out, const std::byte* first) {
      append_list(out, inner, size, {first, size * count});
    };
  }
  return element;
}

}  // namespace pentad::cli

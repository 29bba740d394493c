#include <fmt/core.h>

#include <utility>
#include <vector>

#include "arrays.hpp"
#include "element.hpp"
#include "escape.hpp"
#include "grid.hpp"

namespace pentad::cli {
namespace {

/// The members of a compound, and the parts of a complex number.
std::optional<std::vector<Member>> members_of(const Datatype& type) {
  const auto* complex = type.as<ComplexType>();
  const Datatype record = complex != nullptr ? Datatype::complex(complex->part) : type;
  const auto* compound = record.as<CompoundType>();
  return compound != nullptr ? std::optional(compound->members) : std::nullopt;
}

void append_visible_cell(std::string& out, std::string_view text) { append_csv(out, visible(text)); }

/// Spreads records and arrays over one column for each value in them.
class Columns {
 public:
  Columns(References& references, TextPrinter append_cell) : references_(references), append_cell_(append_cell) {}

  void write_header(const Datatype& type, const std::string& name, Output& output) {
    Shape shape;
    const Datatype element = unfold_arrays(type, shape);
    if (!shape.empty()) {
      for (std::uint64_t i = 0; i < shape.elements(); ++i) write_header(element, name + indices(shape, i), output);
    } else if (const auto members = members_of(type); members && !members->empty()) {
      const std::string prefix = name.empty() ? "" : name + ".";
      for (const Member& member : *members) write_header(member.type, prefix + member.name, output);
    } else {
      if (std::exchange(has_columns_, true)) output.text() += ',';
      append_cell_(output.text(), name);
      output.drain();
    }
  }

  Printer printer(const Datatype& type) const {
    if (const auto members = members_of(type)) return record(*members);
    if (const auto* array = type.as<ArrayType>()) return repeated(array->element, type.size());
    if (is_text(type)) {
      return [type, append = append_cell_](std::string& out, const std::byte* element) {
        append(out, text_at(type, element));
      };
    }
    if (type.type_class() == TypeClass::enumeration && !is_bool(type)) return enumeration(type);
    if (type.is_plain()) return make_printer(type, Syntax::text, references_);
    const Syntax syntax = type.type_class() == TypeClass::sequence ? Syntax::json : Syntax::text;
    return [print = make_printer(type, syntax, references_)](std::string& out, const std::byte* element) {
      std::string cell;
      print(cell, element);
      append_csv(out, cell);
    };
  }

 private:
  static std::string indices(const Shape& shape, std::uint64_t position) {
    std::string text;
    for (std::size_t axis = shape.rank(); axis-- > 0; position /= shape[axis]) {
      text.insert(0, fmt::format("[{}]", position % shape[axis]));
    }
    return text;
  }

  Printer record(const std::vector<Member>& members) const {
    std::vector<std::pair<std::size_t, Printer>> parts;
    parts.reserve(members.size());
    for (const Member& member : members) parts.emplace_back(member.offset, printer(member.type));
    return [parts = std::move(parts)](std::string& out, const std::byte* element) {
      for (const auto& part : parts) {
        if (&part != parts.data()) out += ',';
        part.second(out, element + part.first);
      }
    };
  }

  Printer repeated(const Datatype& type, std::size_t total) const {
    return [print = printer(type), size = type.size(), total](std::string& out, const std::byte* first) {
      for (std::size_t offset = 0; offset < total; offset += size) {
        if (offset != 0) out += ',';
        print(out, first + offset);
      }
    };
  }

  Printer enumeration(const Datatype& type) const {
    const EnumType& layout = *type.as<EnumType>();
    return make_enum_printer(layout, printer(layout.base), append_cell_);
  }

  References& references_;
  TextPrinter append_cell_;
  bool has_columns_ = false;
};

}  // namespace

void write_csv(const Excerpt& excerpt, References& references, bool is_verbatim, Output& output) {
  Shape shape = excerpt.shape();
  const Datatype type = unfold_arrays(excerpt.type().native(), shape);
  Columns columns(references, is_verbatim ? append_csv : append_visible_cell);
  const bool is_table = members_of(type).has_value();
  if (is_table) {
    columns.write_header(type, "", output);
    output.text() += '\n';
  }
  write_grid(excerpt, Grid::lines(shape, is_table ? "\n" : ",", "\n"), type.size(), columns.printer(type), "\n",
             output);
}

}  // namespace pentad::cli

#include "jld_literal.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "escape.hpp"
#include "failure.hpp"

namespace pentad::cli {
namespace {

using jld::Kind;
using jld::Value;

constexpr std::uint64_t most_repeated_items = 10'000'000;

bool is_text(Kind kind) { return kind >= Kind::character && kind <= Kind::symbol; }

/// Julia leaves out an element type that it would infer from the elements.
bool needs_prefix(const std::string& element) {
  return element != "Float64" && element != "Int64" && element != "String" && element != "Symbol" && element != "Char";
}

bool has_text_keys(const Value& dictionary) {
  for (std::size_t i = 0; i < dictionary.size(); ++i) {
    if (!is_text(dictionary.key(i).kind())) return false;
  }
  return true;
}

/// Where the element that comes at `turn` in row-major order lies, and how many axes start over with it.
std::pair<std::size_t, std::size_t> in_row_order(const Shape& shape, std::size_t turn) {
  std::size_t position = 0;
  std::size_t restarted = 0;
  for (std::size_t axis = shape.rank(); axis-- > 0; turn /= shape[axis]) {
    position = position * shape[axis] + turn % shape[axis];
    if (position == 0) ++restarted;
  }
  return {position, restarted};
}

/// Keeps its own stack, since values can nest as deep as the file is large.
class LiteralWriter {
 public:
  LiteralWriter(Syntax syntax, Output& output) : is_json_(syntax == Syntax::json), syntax_(syntax), output_(output) {}

  void write(const Value& root) {
    start(root);
    while (!open_.empty()) {
      Container& inner = open_.back();
      if (inner.next < inner.count) {
        if (inner.is_repeat && ++repeated_ > most_repeated_items)
          fail(Errc::unsupported, "its parts are shared too often to write them all out");
        start(next_item(inner));
      } else {
        out_ += inner.end;
        if (const void* identity = inner.value.identity()) is_open_[identity] = false;
        open_.pop_back();
      }
      output_.drain();
    }
    out_ += '\n';
  }

 private:
  struct Container {
    Value value;
    std::string end;
    /// A dictionary's keys and values count apart, unless the keys are those of a JSON object.
    std::size_t count = 0;
    bool is_repeat = false;
    std::size_t next = 0;
  };

  void start(const Value& value) {
    if (value.kind() < Kind::array) return write_scalar(value);
    bool is_repeat = !open_.empty() && open_.back().is_repeat;
    if (value.identity() != nullptr) {
      const auto [entry, is_new] = is_open_.try_emplace(value.identity(), false);
      if (std::exchange(entry->second, true)) {
        if (is_json_) fail(Errc::unsupported, "it holds a cycle, which JSON cannot");
        out_ += "#= circular reference =#";
        return;
      }
      is_repeat = !is_new;
    }
    Container container{.value = value, .count = value.size(), .is_repeat = is_repeat};
    is_json_ ? open_json(container) : open_text(container);
    open_.push_back(std::move(container));
  }

  void open_text(Container& container) {
    const Value& value = container.value;
    container.end += value.kind() == Kind::tuple && value.size() == 1 ? ",)" : ")";
    if (value.kind() == Kind::dictionary) container.count *= 2;
    if (value.kind() != Kind::array) {
      if (value.kind() != Kind::tuple) append_visible(out_, value.type_name());
      out_ += '(';
      return;
    }
    const Shape& shape = value.shape();
    // Only these have a literal that keeps their shape.
    const bool is_literal = shape.rank() == 1 || (shape.rank() == 2 && shape[0] > 0 && shape[1] > 1);
    if (!is_literal) out_ += "reshape(";
    if (const std::string element = value.element_type_name(); value.size() == 0 || needs_prefix(element))
      append_visible(out_, element);
    out_ += '[';
    container.end = is_literal ? "]" : fmt::format("], ({}))", fmt::join(shape, ", "));
  }

  void open_json(Container& container) {
    const Value& value = container.value;
    std::size_t brackets = value.kind() == Kind::array && value.size() > 0 ? value.shape().rank() : 1;
    if (value.kind() == Kind::record) {
      append_json(out_ += "{\"type\": ", value.type_name());
      out_ += ", \"fields\": {";
      container.end += "}}";
      return;
    }
    if (value.kind() == Kind::dictionary && has_text_keys(value)) {
      out_ += '{';
      container.end += '}';
      return;
    }
    if (value.kind() == Kind::dictionary) {
      container.count *= 2;
      brackets = 2;
    }
    out_.append(brackets, '[');
    container.end.assign(brackets, ']');
  }

  /// Also writes what comes before it.
  Value next_item(Container& container) {
    const Value& value = container.value;
    const std::size_t turn = container.next++;
    if (value.kind() == Kind::array) return next_element(value, turn);
    if (container.count > value.size()) {
      if (turn % 2 == 1) out_ += is_json_ ? ", " : " => ";
      if (turn % 2 == 0 && turn > 0) out_ += is_json_ ? "], [" : ", ";
      return turn % 2 == 0 ? value.key(turn / 2) : value[turn / 2];
    }
    if (turn > 0) out_ += ", ";
    if (value.kind() != Kind::tuple) {
      const Value key = value.key(turn);
      out_ += is_json_ ? json_key(key.text()) : visible(key.text()) + " = ";
    }
    return value[turn];
  }

  Value next_element(const Value& array, std::size_t turn) {
    if (turn == 0) return array[0];
    const auto [position, restarted] = in_row_order(array.shape(), turn);
    if (is_json_) {
      out_.append(restarted, ']').append(", ").append(restarted, '[');
    } else if (array.shape().rank() == 2 && array.shape()[1] > 1) {
      out_ += restarted > 0 ? "; " : " ";
    } else {
      out_ += ", ";
      return array[turn];
    }
    return array[position];
  }

  void write_scalar(const Value& value) {
    if (const std::optional<jld::Numbers> number = value.numbers())
      return write_number(number->type, static_cast<const std::byte*>(number->data.get()));
    if (!is_text(value.kind())) {
      out_ += is_json_ ? "null" : value.kind() == Kind::nothing ? "nothing" : "#undef";
    } else if (is_json_) {
      append_json(out_, value.text());
    } else if (value.kind() == Kind::string) {
      append_quoted(out_, value.text());
    } else {
      out_ += fmt::format(fmt::runtime(value.kind() == Kind::symbol ? ":{}" : "'{}'"), visible(value.text()));
    }
  }

  void write_number(const Datatype& type, const std::byte* bytes) {
    const auto* complex = is_json_ ? nullptr : type.as<CompoundType>();
    if (complex == nullptr) {
      out_ += number_text(type, bytes);
      return;
    }
    const Datatype& part = complex->members[0].type;
    const std::string imaginary = number_text(part, bytes + part.size());
    const bool is_negative = imaginary.starts_with('-');
    out_ += fmt::format("{} {} {}im", number_text(part, bytes), is_negative ? '-' : '+',
                        imaginary.substr(is_negative ? 1 : 0));
  }

  std::string number_text(const Datatype& type, const std::byte* bytes) {
    if (!printer_ || type != printed_type_) printer_ = make_printer(printed_type_ = type, syntax_, references_);
    std::string text;
    printer_(text, bytes);
    return text == "nan" ? "NaN" : text == "inf" ? "Inf" : text == "-inf" ? "-Inf" : text;
  }

  bool is_json_;
  Syntax syntax_;
  Output& output_;
  std::string& out_ = output_.text();
  std::vector<Container> open_;
  /// Has every container that was met.
  std::unordered_map<const void*, bool> is_open_;
  std::uint64_t repeated_ = 0;
  References references_;
  Datatype printed_type_;
  Printer printer_;
};

}  // namespace

void write_literal(const Value& value, Syntax syntax, Output& output) { LiteralWriter(syntax, output).write(value); }

}  // namespace pentad::cli

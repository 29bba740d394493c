#include "pentad/jld/value.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/conversion.hpp"
#include "jld/node.hpp"
#include "jld/type_names.hpp"

namespace pentad::jld {
namespace {

[[noreturn]] void refuse(const Value& value, std::string_view wanted) {
  fail(Errc::type_mismatch, "a value of the type {} is not {}", value.type_name(), wanted);
}

FormPtr require_number_form(const Datatype& type) {
  FormPtr form = number_form(type);
  if (!form) fail(Errc::unsupported, "Julia has no number of the type {}", to_string(type));
  return form;
}

std::shared_ptr<Node> make_array(FormPtr element, const Shape& shape) {
  auto node = std::make_shared<Node>(std::move(element));
  node->kind = Kind::array;
  node->shape = shape;
  return node;
}

bool have_one_type(const Value& a, const Value& b) {
  const Node& x = Node::of(a);
  const Node& y = Node::of(b);
  return x.kind == y.kind && x.shape.rank() == y.shape.rank() && (x.form == y.form || x.form->name == y.form->name);
}

const Node& nothing() noexcept {
  static const Node& node = *new Node(basic_form(Kind::nothing));  // NOLINT(bugprone-unhandled-exception-at-new)
  return node;
}

}  // namespace

Value::Value() noexcept : Value(nothing().borrowed()) {}
Value::Value(std::string text) : node_(std::make_shared<Node>(basic_form(Kind::string), std::move(text))) {}
Value Value::undefined() { return Value(std::make_shared<Node>(basic_form(Kind::undefined))); }
Value Value::symbol(std::string name) {
  return Value(std::make_shared<Node>(basic_form(Kind::symbol), std::move(name)));
}

Value Value::number(const Datatype& type, const void* value) {
  return Value(
      std::make_shared<Node>(require_number_form(type), std::string(static_cast<const char*>(value), type.size())));
}

Shape Value::shape_for(std::size_t count, const Shape& wanted) {
  if (wanted.empty()) return {count};
  if (wanted.elements() != count)
    fail(Errc::invalid_argument, "{} elements do not fill the shape {}", count, to_string(wanted));
  return wanted;
}

Value Value::array(Numbers numbers) {
  const bool is_empty = numbers.shape.elements() == 0;
  if (!numbers.data && !is_empty) fail(Errc::invalid_argument, "an array has a shape and no data");
  const std::shared_ptr<Node> node = make_array(require_number_form(numbers.type), numbers.shape);
  node->packed = std::move(numbers.data);
  return Value(node);
}

Value Value::array(std::vector<Value> elements, const Shape& shape) {
  const Shape checked = shape_for(elements.size(), shape);
  const auto is_like_first = [&](const Value& element) { return have_one_type(element, elements[0]); };
  const bool is_uniform = !elements.empty() && std::ranges::all_of(elements, is_like_first);
  if (is_uniform && elements[0].kind() == Kind::number) {
    const Form& form = *elements[0].node_->form;
    std::vector<std::byte> bytes(elements.size() * form.size);
    for (std::size_t i = 0; i < elements.size(); ++i)
      copy_bytes(as_bytes(elements[i].node_->text), bytes.data() + i * form.size);
    return array({form.numbers.value(), checked, owning(std::move(bytes))});
  }
  const std::shared_ptr<Node> node =
      make_array(reference_form(is_uniform ? declared_name(*elements[0].node_) : std::string(any_name)), checked);
  node->items = std::move(elements);
  return Value(node);
}

Value Value::tuple(std::vector<Value> elements) {
  const auto node = std::make_shared<Node>(make_form({Kind::tuple, tuple_name(elements)}));
  node->items = std::move(elements);
  return Value(node);
}

Value Value::dictionary(std::vector<std::pair<Value, Value>> entries) {
  std::vector<Value> keys;
  std::vector<Value> values;
  keys.reserve(entries.size());
  values.reserve(entries.size());
  for (auto& [key, value] : entries) {
    keys.push_back(std::move(key));
    values.push_back(std::move(value));
  }
  std::vector items{array(std::move(keys)), array(std::move(values))};
  const std::string name = fmt::format("Base.Dict{{{},{}}}", items[0].node_->form->name, items[1].node_->form->name);
  const auto node = std::make_shared<Node>(make_form({Kind::dictionary, name}));
  node->items = std::move(items);
  return Value(node);
}

Kind Value::kind() const noexcept { return node_->kind; }
std::string Value::type_name() const { return display_name(node_->stored_name()); }
const void* Value::identity() const noexcept { return node_->is_part ? nullptr : node_.get(); }

std::string Value::element_type_name() const {
  if (kind() != Kind::array) refuse(*this, "an array");
  return display_name(node_->form->name);
}

void Value::convert(const Datatype& type, void* out) const {
  if (kind() != Kind::number) refuse(*this, "a number");
  const Datatype& own = node_->form->numbers.value();
  Conversion(own, type).run({as_bytes(node_->text).data(), own.size()}, {static_cast<std::byte*>(out), type.size()}, 1);
}

std::string_view Value::text() const {
  if (kind() != Kind::string && kind() != Kind::symbol && kind() != Kind::character) refuse(*this, "text");
  return node_->text;
}

std::optional<Numbers> Value::numbers() const {
  const std::optional<Datatype>& type = node_->form->numbers;
  if (type && kind() == Kind::array) return Numbers{*type, node_->shape, node_->packed};
  if (type && kind() == Kind::number) return Numbers{*type, {}, {node_, node_->text.data()}};
  return std::nullopt;
}

Numbers Value::numbers_of(const Datatype& type) const {
  std::optional<Numbers> found = numbers();
  if (!found || kind() != Kind::array || found->type != type) refuse(*this, "an array of " + to_string(type));
  return std::move(*found);
}

const Shape& Value::shape() const {
  if (kind() != Kind::array) refuse(*this, "an array");
  return node_->shape;
}

std::size_t Value::size() const noexcept {
  if (kind() == Kind::dictionary) return node_->items[0].size();
  return kind() == Kind::array ? node_->shape.elements() : node_->items.size();
}

Value Value::operator[](std::size_t position) const {
  if (position >= size()) fail(Errc::out_of_range, "a {} of size {} has no item {}", type_name(), size(), position);
  if (kind() == Kind::dictionary) return Node::within(*this, node_->items[1])[position];
  if (!node_->items.empty()) return Node::within(*this, node_->items[position]);
  return unpack_part(node_->form, node_->packed_bytes() + position * node_->form->size,
                     [](const Reference&) { return Value(); });
}

Value Value::key(std::size_t position) const {
  if (kind() == Kind::dictionary) return Node::within(*this, node_->items[0])[position];
  if (kind() != Kind::record) refuse(*this, "a dictionary or a record");
  if (position >= size()) fail(Errc::out_of_range, "{} has no field {}", type_name(), position);
  return symbol(node_->form->fields[position].name);
}

Value Value::operator[](std::string_view name) const {
  if (kind() != Kind::dictionary && kind() != Kind::record) refuse(*this, "a dictionary or a record");
  for (std::size_t position = 0; position < size(); ++position) {
    const Value found = key(position);
    if ((found.kind() == Kind::string || found.kind() == Kind::symbol) && found.text() == name)
      return (*this)[position];
  }
  fail(Errc::not_found, "a {} has nothing named {}", type_name(), name);
}

std::optional<std::size_t> Value::depth() const {
  std::unordered_map<const Node*, std::size_t> depths;
  const auto depth_of = [&](const Node& node) -> std::size_t {
    if (!node.items.empty()) return depths[&node];
    return node.kind >= Kind::array && node.kind <= Kind::record ? 1 : 0;
  };
  const bool is_finite = visit_inside_out(*node_, [&](const Node& node) {
    std::size_t deepest = 0;
    for (const Value& item : node.items) deepest = std::max(deepest, depth_of(*item.node_));
    // A dictionary and its two arrays are one container.
    depths[&node] = node.kind == Kind::dictionary ? deepest : deepest + 1;
  });
  return is_finite ? std::optional(depth_of(*node_)) : std::nullopt;
}

}  // namespace pentad::jld

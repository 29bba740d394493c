#include "jld/writer.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "jld/describer.hpp"
#include "jld/type_names.hpp"
#include "model/storage_type.hpp"

namespace pentad::jld {
namespace {

/// JLD.jl keeps this much in a dataset's header, and compresses only what is larger.
constexpr std::size_t largest_compact = 8 * kib;

std::string serial_name(std::size_t number) { return fmt::format("{:08}", number); }

/// Whether a tuple holds it in place, and not by reference.
bool is_inline(Kind kind) { return kind == Kind::nothing || (kind >= Kind::number && kind <= Kind::symbol); }

/// The form in which an array holds its elements in place. Null if it holds references.
FormPtr inline_element(const Node& array) {
  const FormPtr& form = array.form;
  if (form->kind == Kind::number) return form;
  if (is_inline(form->kind)) return basic_form(form->kind);
  if (array.items.empty() || !is_inline(array.items[0].kind()) || array.items[0].kind() == Kind::number) return nullptr;
  const FormPtr first = basic_form(array.items[0].kind());
  const auto is_like_first = [&](const Value& item) { return item.kind() == first->kind; };
  return form->name == first->name && std::ranges::all_of(array.items, is_like_first) ? first : nullptr;
}

std::string_view checked_text(const Node& node) {
  if (node.text.find('\0') != std::string::npos)
    fail(Errc::value_overflow, "a string has a NUL, at which JLD.jl would cut it");
  return node.text;
}

/// Text stays where it is, in the node.
void place_inline(const Node& node, std::byte* out) {
  if (node.kind == Kind::number) copy_bytes(as_bytes(node.text), out);
  if (node.kind == Kind::character) std::ranges::reverse_copy(as_bytes(node.text), out + 4 - node.text.size());
  if (node.kind == Kind::string || node.kind == Kind::symbol)
    store_unaligned(out, SequenceView{checked_text(node).data(), node.text.size()});
}

/// JLD.jl's attributes and lone strings are text of a fixed length.
Datatype fixed_text(std::string_view text) { return Datatype::fixed_string(std::max<std::size_t>(text.size(), 1)); }

void set_text(const Object& object, std::string_view name, std::string_view text) {
  object.set_attribute(name, text, fixed_text(text));
}

/// A member's name ends in the number of its type, if that has one.
void add_member(CompoundType& compound, std::string_view name, const Datatype& type, std::size_t index) {
  const std::size_t end =
      compound.members.empty() ? 0 : compound.members.back().offset + compound.members.back().type.size();
  const std::size_t offset = type.is_plain() ? end : round_up(end, alignof(Reference));
  compound.members.push_back({fmt::format("{}_{}", name, index > 0 ? std::to_string(index) : ""), offset, type});
}

Datatype finished(CompoundType compound) {
  const std::size_t size = compound.members.back().offset + compound.members.back().type.size();
  return {size, std::move(compound)};
}

}  // namespace

void Writer::write(std::string_view name, const Value& value) {
  const Node& node = Node::of(value);
  // With the innermost boxed first, `store` recurses only through the parts of one element.
  const auto box_inner = [&](const Node& inner) {
    if (&inner != &node && !inner.is_part) box(inner);
  };
  if (!visit_inside_out(node, box_inner)) fail(Errc::unsupported, "it holds a cycle, which JLD.jl could not load");
  store(root_, name, node);
}

Reference Writer::box(const Node& node) {
  if (node.kind == Kind::undefined) return {};
  if (const auto known = boxes_.find(&node); known != boxes_.end()) return {.address = known->second};
  if (!references_) references_ = root_.create_group(references_group);
  const std::uint64_t address = store(*references_, serial_name(++boxed_), node).address();
  // A part has one holder, and its node may be gone after this.
  if (!node.is_part) boxes_.emplace(&node, address);
  return {.address = address};
}

Dataset Writer::store(const Group& group, std::string_view name, const Node& node) {
  if (node.kind == Kind::array) return store_array(group, name, node);
  if (node.kind == Kind::tuple || node.kind == Kind::dictionary) return store_fields(group, name, node);
  if (node.kind == Kind::undefined) fail(Errc::invalid_argument, "the value is undefined");
  if (!is_inline(node.kind))
    fail(Errc::unsupported, "cannot save a {}: structs are only loaded", display_name(node.stored_name()));
  if (node.kind == Kind::string)
    return store_elements(group, name, {fixed_text(checked_text(node))}, node.text.c_str(), {});
  alignas(SequenceView) std::array<std::byte, 32> bytes{};
  place_inline(node, bytes.data());
  return store_elements(group, name, inline_type(*node.form), bytes.data(), {});
}

Dataset Writer::store_array(const Group& group, std::string_view name, const Node& node) {
  const std::size_t count = node.shape.elements();
  const FormPtr element = inline_element(node);
  const auto store_as = [&](const StoredType& type, const void* data) {
    Dataset dataset = store_elements(group, name, type, data, reversed(node.shape));
    if (count == 0) dataset.set_attribute(empty_shape_attribute, std::span(node.shape), Datatype::integer(8, true));
    return dataset;
  };
  if (element && element->kind == Kind::number) return store_as(inline_type(*element), node.packed.get());
  if (element) {
    std::vector<Value> held;
    held.reserve(count);
    Buffer bytes = Buffer::zeroed(count * element->size);
    for (std::size_t i = 0; i < count; ++i)
      place_inline(Node::of(held.emplace_back(node.borrowed()[i])), bytes.data() + i * element->size);
    return store_as(inline_type(*element), bytes.data());
  }
  if (node.form->kind == Kind::record || node.shape.empty())
    fail(Errc::unsupported, "cannot save a {}", display_name(node.stored_name()));

  std::vector<Reference> references;
  references.reserve(count);
  for (std::size_t i = 0; i < count; ++i) references.push_back(box(Node::of(node.borrowed()[i])));
  Dataset dataset = store_as({type_of<Reference>()}, references.data());
  set_text(dataset, element_type_attribute, node.form->name);
  return dataset;
}

Dataset Writer::store_fields(const Group& group, std::string_view name, const Node& node) {
  if (node.items.empty()) {
    const std::byte filler{};
    return store_elements(group, name, commit(tuple_name({}), Datatype(1, OpaqueType{}), true), &filler, {});
  }
  const bool is_tuple = node.kind == Kind::tuple;
  CompoundType compound;
  for (const Value& item : node.items) {
    const std::size_t position = compound.members.size();
    const StoredType field =
        is_inline(item.kind()) ? inline_type(*Node::of(item).form) : StoredType{type_of<Reference>()};
    add_member(compound,
               is_tuple        ? std::to_string(position + 1)
               : position == 0 ? "keys"
                               : "values",
               field.type, field.index);
  }
  const Datatype type = finished(std::move(compound));
  const std::string type_name =
      is_tuple ? tuple_name(node.items)
               : fmt::format("{}{{{},{},{}}}", dictionary_wrapper, Node::of(node.items[0]).form->name,
                             Node::of(node.items[1]).form->name, node.form->name);
  Arena arena;
  std::byte* bytes = arena.allocate(type.size(), alignof(Reference));
  zero_bytes({bytes, type.size()});
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    const Node& item = Node::of(node.items[i]);
    if (item.kind == Kind::undefined) fail(Errc::invalid_argument, "an element of a tuple is undefined");
    std::byte* place = bytes + type.as<CompoundType>()->members[i].offset;
    if (is_inline(item.kind)) {
      place_inline(item, place);
    } else {
      arena.construct_at<Reference>(place);
      *reinterpret_cast<Reference*>(place) = box(item);
    }
  }
  return store_elements(group, name, commit(type_name, type), bytes, {});
}

Dataset Writer::store_elements(const Group& group, std::string_view name, const StoredType& type, const void* data,
                               const Shape& shape) const {
  DatasetOptions options{.named_type = type.named};
  options.compact = shape.elements() * stored_type(type.type, sizeof(std::uint64_t)).size() <= largest_compact;
  // Filters cannot reach strings, which lie in a heap.
  const bool compresses =
      !options.compact && !shape.empty() && (type.type.is_plain() || type.type.type_class() == TypeClass::reference);
  if (compresses && compression_ == Compression::blosc) options.filters = {blosc()};
  if (compresses && compression_ == Compression::deflate) options.filters = {shuffle(), deflate(5)};
  return group.write(name, Source{type.type, data, shape}, options);
}

const Writer::StoredType& Writer::inline_type(const Form& form) {
  if (const auto known = types_.find(form.name); known != types_.end()) return known->second;
  const auto unnamed = [&](const Datatype& type) -> const StoredType& {
    return types_.emplace(form.name, StoredType{type}).first->second;
  };
  const Datatype text = Datatype::variable_string().native();
  if (form.kind == Kind::string) return unnamed(text);
  CompoundType compound;
  if (form.kind == Kind::symbol) add_member(compound, "symbol", text, 0);
  for (const FormField& field : form.fields) {
    const StoredType& part = inline_type(*field.form);
    add_member(compound, field.name, part.type, part.index);
  }
  if (!compound.members.empty()) return commit(form.name, finished(std::move(compound)));
  if (form.numbers == Datatype::boolean()) return unnamed(Datatype(1, BitfieldType{{.precision = 8}}));
  // JLD.jl has HDF5 types for neither `Float16` nor 128-bit integers.
  if (form.numbers && form.size <= 8 && form.numbers != Datatype::floating(2)) return unnamed(*form.numbers);
  return commit(form.name, Datatype(form.size, OpaqueType{}), form.kind == Kind::nothing);
}

const Writer::StoredType& Writer::commit(const std::string& name, const Datatype& type, bool is_empty) {
  if (const auto known = types_.find(name); known != types_.end()) return known->second;
  const Object named = root_.create_named_type(fmt::format("{}/{}", types_group, serial_name(++committed_)), type);
  set_text(named, type_attribute, name);
  if (is_empty) named.set_attribute("empty", std::uint8_t{1});
  return types_.emplace(name, StoredType{type, named, committed_}).first->second;
}

}  // namespace pentad::jld

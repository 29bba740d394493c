#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "jld/form.hpp"

namespace pentad::jld {

/// What a `Value` points to. A node owns the items that were built for it or unpacked from it. Those that it refers to
/// in a file belong to the load as a whole, which is how cycles are freed.
struct Node {
  Node() = default;
  explicit Node(FormPtr its_form, std::string its_text = {}) noexcept
      : kind(its_form->kind), form(std::move(its_form)), text(std::move(its_text)) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  /// Takes constant stack, however deep the items go.
  ~Node();

  static const Node& of(const Value& value) noexcept { return *value.node_; }
  static Value owning(std::shared_ptr<const Node> node) noexcept { return Value(std::move(node)); }
  /// A handle that keeps nothing alive.
  Value borrowed() const noexcept { return Value(std::shared_ptr<const Node>(std::shared_ptr<void>(), this)); }
  /// A handle to what `whole` holds, which keeps it alive as `whole` does.
  static Value within(const Value& whole, const Value& part) noexcept {
    return Value(std::shared_ptr<const Node>(whole.node_, part.node_.get()));
  }

  std::string stored_name() const;
  const std::byte* packed_bytes() const noexcept { return static_cast<const std::byte*>(packed.get()); }

  Kind kind = Kind::nothing;
  /// Whether it was unpacked from the bytes of another value.
  bool is_part = false;
  /// Of an array, that of its elements.
  FormPtr form;
  /// Also the bytes of a number.
  std::string text;
  Shape shape;
  /// Elements or fields. A dictionary has an array of keys and an array of values.
  std::vector<Value> items;
  /// In place of `items`, for an array whose form holds no references.
  std::shared_ptr<const void> packed;
};

using Resolver = FunctionRef<Value(const Reference&)>;

/// Makes `node` the value that lies at `bytes`.
void unpack(Node& node, const FormPtr& form, const std::byte* bytes, Resolver resolve);
/// The same, as a new part of some other value.
Value unpack_part(const FormPtr& form, const std::byte* bytes, Resolver resolve);

/// What an array or a tuple declares such an item to be. Long names become `Any`, or else they would grow with the
/// depth of the data.
std::string declared_name(const Node& item);
std::string tuple_name(const std::vector<Value>& items);

/// Visits each node that has items once, after those that it holds. Returns false, at once, on meeting a cycle.
bool visit_inside_out(const Node& root, FunctionRef<void(const Node&)> visit);

}  // namespace pentad::jld

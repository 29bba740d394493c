#include "jld/node.hpp"

#include <unordered_map>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "jld/type_names.hpp"

namespace pentad::jld {
namespace {

using Encoding = Form::Encoding;

constexpr std::size_t longest_declared_name = 256;

/// Julia's `Char` holds UTF-8, from its most significant byte down.
std::string text_of_char(std::uint32_t bits) {
  std::string text;
  do {
    text += static_cast<char>(bits >> 24);
    bits <<= 8;
  } while (bits != 0);
  return text;
}

std::string text_of_code_point(std::uint32_t point) {
  if (point > 0x1fffff) fail(Errc::corrupt, "{:#x} is no character", point);
  if (point < 0x80) return {static_cast<char>(point)};
  const std::size_t length = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  std::string text(length, '\0');
  for (std::size_t i = length - 1; i > 0; --i, point >>= 6) text[i] = static_cast<char>(0x80 | (point & 0x3f));
  text[0] = static_cast<char>(0xff00U >> length | point);
  return text;
}

std::string unpack_text(const Form& form, const std::byte* bytes) {
  const std::string_view in_place = as_text({bytes, form.size});
  switch (form.encoding) {
    case Encoding::sequence: {
      const auto view = load_unaligned<SequenceView>(bytes);
      return std::string(as_text({static_cast<const std::byte*>(view.data), view.size}));
    }
    case Encoding::terminated: return std::string(in_place.substr(0, in_place.find('\0')));
    case Encoding::exact: return std::string(in_place);
    case Encoding::code_point: return text_of_code_point(load_unaligned<std::uint32_t>(bytes));
    default: return text_of_char(load_unaligned<std::uint32_t>(bytes));
  }
}

/// A vector of numbers, copied out of the memory that its dataset was read into.
void unpack_vector(Node& node, const FormPtr& element, SequenceView view) {
  const Bytes bytes(static_cast<const std::byte*>(view.data), view.size * element->size);
  const auto copy = std::make_shared<const Buffer>(Buffer::copy_of(bytes));
  node.form = element;
  node.shape = {view.size};
  node.packed = {copy, copy->data()};
}

}  // namespace

Node::~Node() {
  if (items.empty()) return;
  // Only the outermost destructor on this thread frees items. Those inside it hand theirs over.
  thread_local std::vector<Value>* doomed = nullptr;
  if (doomed != nullptr) {
    for (Value& item : items) {
      if (item.node_.use_count() > 0) doomed->push_back(std::move(item));
    }
    return;
  }
  doomed = &items;
  while (!items.empty()) {
    const Value last = std::move(items.back());
    items.pop_back();
  }
  doomed = nullptr;
}

std::string Node::stored_name() const {
  return kind == Kind::array ? array_name(form->name, shape.rank()) : form->name;
}

void unpack(Node& node, const FormPtr& form, const std::byte* bytes, Resolver resolve) {
  node.kind = form->kind;
  node.form = form;
  switch (form->kind) {
    case Kind::number: node.text = as_text({bytes, form->size}); break;
    case Kind::character:
    case Kind::string:
    case Kind::symbol: node.text = unpack_text(*form, bytes); break;
    case Kind::array: unpack_vector(node, form->fields[0].form, load_unaligned<SequenceView>(bytes)); break;
    default:
      node.items.reserve(form->fields.size());
      for (const FormField& field : form->fields)
        node.items.push_back(unpack_part(field.form, bytes + field.offset, resolve));
  }
}

Value unpack_part(const FormPtr& form, const std::byte* bytes, Resolver resolve) {
  if (form->encoding == Encoding::reference) return resolve(*reinterpret_cast<const Reference*>(bytes));
  auto node = std::make_shared<Node>();
  node->is_part = true;
  unpack(*node, form, bytes, resolve);
  return Node::owning(std::move(node));
}

std::string declared_name(const Node& item) {
  return item.form->name.size() > longest_declared_name ? std::string(any_name) : item.stored_name();
}

std::string tuple_name(const std::vector<Value>& items) {
  std::string name = "Core.Tuple{";
  for (const Value& item : items) name.append(&item == items.data() ? "" : ",").append(declared_name(Node::of(item)));
  return name + '}';
}

bool visit_inside_out(const Node& root, FunctionRef<void(const Node&)> visit) {
  if (root.items.empty()) return true;
  std::unordered_map<const Node*, bool> is_finished{{&root, false}};
  std::vector<std::pair<const Node*, std::size_t>> path{{&root, 0}};
  while (!path.empty()) {
    auto& [node, next] = path.back();
    if (next == node->items.size()) {
      visit(*node);
      is_finished[node] = true;
      path.pop_back();
    } else if (const Node& item = Node::of(node->items[next++]); !item.items.empty()) {
      const auto [entry, is_new] = is_finished.try_emplace(&item, false);
      if (is_new) path.emplace_back(&item, 0);
      if (!is_new && !entry->second) return false;
    }
  }
  return true;
}

}  // namespace pentad::jld

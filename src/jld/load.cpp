#include <algorithm>
#include <deque>
#include <forward_list>
#include <unordered_map>

#include "api/handles.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "jld/describer.hpp"
#include "jld/node.hpp"
#include "jld/type_names.hpp"
#include "pentad/jld.hpp"

namespace pentad::jld {
namespace {

[[noreturn]] void refuse(const Object& object, Errc code, std::string_view problem) {
  fail(code, "{}: {}: {}", object.file_name(), object.path(), problem);
}

/// Strings and references take far more memory than their stored form, and no writer leaves them out of the file.
void require_stored(const Dataset& dataset) {
  constexpr std::uint64_t best_compression = 4096;
  const Datatype type = dataset.type();
  if (type.is_plain() || dataset.layout() == Layout::compact) return;
  const std::uint64_t count = dataset.shape().elements();
  if (count / best_compression > dataset.stored_size() / type.size())
    refuse(dataset, Errc::corrupt, fmt::format("it claims {} elements, and the file does not hold them", count));
}

/// Any other byte would be no valid `bool`.
void tidy_booleans(const Form& form, std::byte* first, std::size_t stride, std::size_t count) {
  for (const FormField& field : form.fields) {
    if (form.kind != Kind::array) tidy_booleans(*field.form, first + field.offset, stride, count);
  }
  if (form.size != 1 || form.numbers != Datatype::boolean()) return;
  for (std::size_t i = 0; i < count; ++i) first[i * stride] = std::byte{first[i * stride] != std::byte{0}};
}

/// Julia keeps a `BitArray` as a struct, with 64 elements in each word. Does nothing unless the node is one.
void expand_bit_array(Node& node) {
  const TypeName name(node.form->name);
  if (!name.is("BitArray") || name.parameters.size() != 1 || node.items.size() != 3) return;
  const ColumnMajor<std::uint64_t> words = node.items[0].view<std::uint64_t>();
  const auto count = node.items[1].as<std::uint64_t>();
  Shape shape{count};
  if (name.parameters[0] != "1") {
    shape.clear();
    for (std::size_t axis = 0; axis < node.items[2].size(); ++axis)
      shape.push_back(node.items[2][axis].as<std::uint64_t>());
  }
  if (shape.elements() != count || count > 64 * words.size()) fail(Errc::corrupt, "a BitArray's sizes do not agree");
  const auto bytes = std::make_shared<Buffer>(count);
  for (std::size_t i = 0; i < count; ++i) bytes->data()[i] = static_cast<std::byte>(words(i / 64) >> i % 64 & 1);
  node.kind = Kind::array;
  node.form = number_form(Datatype::boolean());
  node.shape = std::move(shape);
  node.packed = {bytes, bytes->data()};
  node.items.clear();
}

void check_dictionary(const Node& node) {
  const auto is_array = [](const Value& item) { return item.kind() == Kind::array; };
  if (node.items.size() != 2 || !std::ranges::all_of(node.items, is_array) ||
      node.items[0].size() != node.items[1].size()) {
    fail(Errc::corrupt, "a {} lacks a list of keys and as many values", display_name(node.form->name));
  }
}

/// Each object becomes one node, which is made when it is first met and filled later, so that nothing recurses.
class Loader {
 public:
  Loader(const Object& start, bool keeps_unsupported) : start_(start), keeps_unsupported_(keeps_unsupported) {}

  Value run() {
    const Node& root = nodes_->emplace_back();
    Source& source = source_of(start_);
    source.nodes.emplace(start_.address(), &root);
    fill(nodes_->front(), start_, source);
    while (!waiting_.empty()) {
      const Task task = waiting_.back();
      waiting_.pop_back();
      in_context([&] { fill(*task.node, task.source->anchor.follow({.address = task.address}), *task.source); });
    }
    in_context([&] {
      for (const Node* node : composites_) {
        if (node->kind == Kind::dictionary) check_dictionary(*node);
      }
      for (Node* node : composites_) {
        if (node->kind == Kind::record) expand_bit_array(*node);
      }
    });
    return Node::owning({nodes_, &root});
  }

 private:
  /// A file. External links lead to more than one.
  struct Source {
    Object anchor;
    Describer describer;
    std::unordered_map<std::uint64_t, const Node*> nodes;
  };
  struct Task {
    Node* node;
    Source* source;
    std::uint64_t address;
  };

  /// Names the file and the variable, in place of the file alone.
  void in_context(FunctionRef<void()> action) const {
    try {
      action();
    } catch (const Error& error) {
      std::string_view problem = error.what();
      for (const std::string& place : {start_.file_name() + ": ", start_.path() + ": ", std::string(": ")}) {
        if (problem.starts_with(place)) problem.remove_prefix(place.size());
      }
      refuse(start_, error.code(), problem);
    }
  }

  Source& source_of(const Object& object) {
    const auto holds_it = [&](const Source& source) {
      return &Handles::object(source.anchor).file() == &Handles::object(object).file();
    };
    const auto found = std::ranges::find_if(sources_, holds_it);
    return found != sources_.end() ? *found : sources_.emplace_front(Source{object});
  }

  Value enlist(Source& source, std::uint64_t address) {
    const Node*& known = source.nodes[address];
    if (known == nullptr) {
      Node& node = nodes_->emplace_back();
      known = &node;
      if (address != 0) {
        waiting_.push_back({&node, &source, address});
      } else {
        unpack(node, basic_form(Kind::undefined), nullptr, [](const Reference&) { return Value(); });
      }
    }
    return known->borrowed();
  }

  void fill(Node& node, const Object& object, Source& source) {
    if (object.kind() == ObjectKind::group) return fill_group(node, object.as_group(), source);
    if (object.kind() == ObjectKind::datatype) return fill_unsupported(node, object, "Core.DataType");
    const Dataset dataset = object.as_dataset();
    require_stored(dataset);
    Description found = source.describer.describe(dataset);
    if (found.form->kind == Kind::unsupported) return fill_unsupported(node, object, found.stored_name());

    const std::size_t count = found.shape ? found.shape->elements() : 1;
    const std::size_t size = found.form->size;
    const auto values = std::make_shared<Values>(count * size > 0 ? dataset.read_values() : Values());
    auto* bytes = const_cast<std::byte*>(values->bytes.data());
    if (count > 0) tidy_booleans(*found.form, bytes, size, count);
    const auto resolve = [&](const Reference& reference) {
      if (!reference.file.empty()) refuse(object, Errc::unsupported, "it refers to another file");
      return enlist(source, reference.address);
    };
    if (!found.shape) {
      unpack(node, found.form, bytes, resolve);
      if (node.kind == Kind::record || node.kind == Kind::dictionary) composites_.push_back(&node);
      return;
    }
    node.kind = Kind::array;
    node.form = std::move(found.form);
    node.shape = std::move(*found.shape);
    if (!node.form->holds_references) {
      node.packed = {values, bytes};
      return;
    }
    node.items.reserve(count);
    for (std::size_t i = 0; i < count; ++i) node.items.push_back(unpack_part(node.form, bytes + i * size, resolve));
  }

  void fill_group(Node& node, const Group& group, Source& source) {
    static const FormPtr form = make_form({Kind::dictionary, "Base.Dict{Core.String,Core.Any}"});
    const auto names = std::make_shared<Node>(basic_form(Kind::string));
    const auto values = std::make_shared<Node>(reference_form(any_name));
    for (Link& link : group.links()) {
      if (is_reserved(link.name)) continue;
      if (link.kind == Link::Kind::hard) {
        values->items.push_back(enlist(source, link.address));
      } else {
        const Object target = group.object(link.name);
        values->items.push_back(enlist(source_of(target), target.address()));
      }
      names->items.emplace_back(std::move(link.name));
    }
    names->kind = values->kind = Kind::array;
    names->shape = values->shape = {names->items.size()};
    node.kind = Kind::dictionary;
    node.form = form;
    node.items = {Node::owning(names), Node::owning(values)};
  }

  void fill_unsupported(Node& node, const Object& object, std::string_view name) const {
    node.kind = Kind::unsupported;
    node.form = unsupported_form(name);
    if (keeps_unsupported_) return;
    const bool is_jld2 = dialect_of(object) == Dialect::jld2;
    refuse(object, Errc::unsupported,
           fmt::format("cannot load a {}{}", display_name(name),
                       is_jld2 ? ": from JLD2 files, only numbers, strings and arrays are loaded" : ""));
  }

  const Object& start_;
  bool keeps_unsupported_;
  std::shared_ptr<std::deque<Node>> nodes_ = std::make_shared<std::deque<Node>>();
  std::forward_list<Source> sources_;
  std::vector<Task> waiting_;
  /// They can be checked only once what they refer to is filled.
  std::vector<Node*> composites_;
};

}  // namespace

Value load(const Object& object) { return Loader(object, false).run(); }
Value load(const std::filesystem::path& file, std::string_view name) { return load(File(file).object(name)); }

Value load_all(const Object& object) { return Loader(object, true).run(); }
Value load(const std::filesystem::path& file) { return load_all(File(file)); }

}  // namespace pentad::jld

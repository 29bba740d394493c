#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "jld/node.hpp"
#include "pentad/jld.hpp"

namespace pentad::jld {

/// Writes values into a new file as JLD.jl would, since it loads only types that it finds laid out as its own.
class Writer {
 public:
  Writer(Group root, Compression compression) noexcept : root_(std::move(root)), compression_(compression) {}

  /// The value must outlive the writer, which stores each boxed value once.
  void write(std::string_view name, const Value& value);

 private:
  struct StoredType {
    /// As it lies in memory.
    Datatype type;
    /// Set if it is in `/_types`, with its number there.
    std::optional<Object> named;
    std::size_t index = 0;
  };

  /// Stores the node in `/_refs`, unless it is there.
  Reference box(const Node& node);
  Dataset store(const Group& group, std::string_view name, const Node& node);
  Dataset store_array(const Group& group, std::string_view name, const Node& node);
  Dataset store_fields(const Group& group, std::string_view name, const Node& node);
  Dataset store_elements(const Group& group, std::string_view name, const StoredType& type, const void* data,
                         const Shape& shape) const;

  /// For a number, a character, a string, a symbol or `nothing`.
  const StoredType& inline_type(const Form& form);
  const StoredType& commit(const std::string& name, const Datatype& type, bool is_empty = false);

  Group root_;
  Compression compression_;
  std::optional<Group> references_;
  std::unordered_map<const Node*, std::uint64_t> boxes_;
  std::size_t boxed_ = 0;
  std::map<std::string, StoredType> types_;
  std::size_t committed_ = 0;
};

}  // namespace pentad::jld

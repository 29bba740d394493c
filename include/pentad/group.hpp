#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pentad/copy.hpp"
#include "pentad/dataset.hpp"
#include "pentad/link.hpp"
#include "pentad/object.hpp"

namespace pentad {

/// A folder of named objects. Paths are relative to the group, or to the file's root if they start with `/`. Soft and
/// external links are followed. Creating an object also creates any missing groups on the way to it.
class Group : public Object {
 public:
  Object object(std::string_view path) const;
  Group group(std::string_view path) const;
  Dataset dataset(std::string_view path) const;
  /// Whether `path` leads to an object.
  bool contains(std::string_view path) const;

  /// The group's own entries.
  std::vector<Link> links(Order order = Order::natural) const;
  /// The entry that `path` ends in, without following it.
  std::optional<Link> link(std::string_view path) const;
  std::uint64_t size() const;
  /// Whether the file records the order in which the group's links were made.
  bool tracks_link_order() const;

  Group create_group(std::string_view path, const GroupOptions& options = {}) const;
  /// Stores a type under a name, for datasets and attributes to share.
  Object create_named_type(std::string_view path, const Datatype& type) const;

  /// Gives an object of this file another name.
  void link_hard(std::string_view path, const Object& target) const;
  /// The targets of these need not exist.
  void link_soft(std::string_view path, std::string_view target) const;
  void link_external(std::string_view path, std::string_view file, std::string_view target) const;

  /// Renames a link, or moves it to another group of the same file. A crash leaves at least one of the two names.
  void move(std::string_view from, std::string_view to) const;
  /// Removes a link. An object is deleted, and its space reused, once it has no links and no handles.
  void remove(std::string_view path) const;

  /// Copies an object of any file to `path`, with all that it holds, and returns the copy. An object with several links
  /// is copied once, unwritten chunks stay unwritten, and references to objects that are copied lead to the copies.
  /// Soft and external links, virtual datasets and external storage keep the names that they hold. If the copy fails,
  /// nothing of it is left. The source should not change meanwhile.
  Object copy(const Object& source, std::string_view path, const CopyOptions& options = {}) const;

  /// Creates a dataset whose elements read as the fill value until they are written.
  Dataset create_dataset(std::string_view path, const Datatype& type, const Shape& shape,
                         const DatasetOptions& options = {}) const;
  template <Element T>
  Dataset create_dataset(std::string_view path, const Shape& shape, const DatasetOptions& options = {}) const {
    return create_dataset(path, type_of<T>(), shape, options);
  }

  /// Creates a dataset that holds `data`. If that fails, no dataset is left behind.
  Dataset write(std::string_view path, const Input& data, const DatasetOptions& options = {}) const;

  template <Element T>
  Array<T> read(std::string_view path, const Selection& selection = {}) const {
    return dataset(path).read<T>(selection);
  }

 protected:
  friend class Handles;
  explicit Group(Object&& object) noexcept : Object(std::move(object)) {}
};

}  // namespace pentad

#pragma once

#include <atomic>
#include <deque>
#include <forward_list>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/shared_mutex.hpp"
#include "netcdf/rules.hpp"
#include "pentad/netcdf.hpp"

// What a file holds, whatever its format. The file's lock guards all of it, and nodes never move or go away.
namespace pentad::netcdf {

/// Guards a part that is read from the file at its first use, which may be under the shared lock.
class Lazy {
 public:
  template <class Load>
  void ensure(const Load& load) {
    if (is_loaded_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex_);
    if (is_loaded_.load(std::memory_order_relaxed)) return;
    load();
    is_loaded_.store(true, std::memory_order_release);
  }
  /// Until this is called there is nothing to load.
  void defer() noexcept { is_loaded_.store(false, std::memory_order_relaxed); }

 private:
  std::atomic<bool> is_loaded_ = true;
  std::mutex mutex_;
};

/// Nodes in order, and by name.
template <class Node>
class Catalog {
 public:
  auto begin() const noexcept { return nodes_.begin(); }
  auto end() const noexcept { return nodes_.end(); }
  int size() const noexcept { return static_cast<int>(nodes_.size()); }
  Node& operator[](int index) const noexcept { return *nodes_[static_cast<std::size_t>(index)]; }

  Node* find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
  }
  void add(Node& node) {
    nodes_.push_back(&node);
    by_name_.emplace(node.name, &node);
  }
  void rename(Node& node, std::string name) {
    by_name_.erase(node.name);
    node.name = std::move(name);
    by_name_.emplace(node.name, &node);
  }
  /// Lists a node once more and renames it. Its earlier name still finds it.
  void add_again(Node& node, std::string name) {
    earlier_names_.push_front(node.name);
    rename(node, std::move(name));
    nodes_.push_back(&node);
    by_name_.emplace(earlier_names_.front(), &node);
  }

 private:
  std::forward_list<std::string> earlier_names_;
  std::vector<Node*> nodes_;
  std::unordered_map<std::string_view, Node*> by_name_;
};

struct AttributeNode {
  std::string name;
  Elements value;
  bool is_stored = false;
};

struct AttributeList {
  /// The place of the attribute with this composed name, or -1.
  int find(const std::string& name) const;
  void add(AttributeNode attribute);
  /// Follows any change to the names or their order.
  void reindex();

  GroupNode* group = nullptr;
  /// Null if they are the group's.
  VariableNode* variable = nullptr;
  Lazy lazy;
  std::vector<AttributeNode> entries;
  /// Those that are found only by name.
  std::vector<AttributeNode> unlisted;
  /// Names that the file may still have.
  std::vector<std::string> removed;
  bool has_changed = false;

 private:
  /// Kept only for long lists.
  std::unordered_map<std::string, int> places_;
};

struct DimensionNode {
  int id = 0;
  /// Its place in `FileNode::dimensions`. The IDs in an HDF5 file may have gaps.
  std::size_t serial = 0;
  std::string name;
  GroupNode* group = nullptr;
  std::uint64_t length = 0;
  bool is_unlimited = false;
};

struct TypeNode {
  std::string name;
  TypePtr type;
};

struct VariableNode {
  Shape shape() const;
  void set_dimensions(std::vector<DimensionNode*> nodes);

  int id = 0;
  /// Its place in `FileNode::variables`.
  std::size_t serial = 0;
  std::string name;
  GroupNode* group = nullptr;
  TypePtr type;
  std::vector<DimensionNode*> dimensions;
  std::vector<int> dimension_ids;
  AttributeList attributes;
  /// Whether its definition is in the file, which fixes its encoding.
  bool is_stored = false;
  /// Whether the file may hold elements, which fixes its fill value in netCDF-4.
  bool is_written = false;

  /// Guards the backend's handle to its elements.
  mutable Lazy opening;

  /// Guards the rest.
  Lazy lazy;
  Encoding encoding;
  bool is_filled = true;
  /// Of a netCDF-4 variable, if it is not the default. A classic one has only its attribute.
  std::optional<Elements> fill;
  bool has_new_fill = false;
  std::optional<CacheSettings> cache;
};

struct GroupNode {
  int id = 0;
  std::string name;
  GroupNode* parent = nullptr;
  Catalog<GroupNode> groups;
  Catalog<DimensionNode> dimensions;
  Catalog<VariableNode> variables;
  Catalog<TypeNode> types;
  AttributeList attributes;
};

/// Keeps the nodes in one format. Loading and reading run under the file's shared lock, and the rest exclusively.
class Backend {
 public:
  virtual ~Backend() = default;

  /// These fill in what was deferred.
  virtual void load(AttributeList& /*list*/) {}
  virtual void load(VariableNode& /*variable*/) {}

  /// Brings the file's definitions up to date with the nodes.
  virtual void commit(const Spacing& spacing) = 0;

  // The next five need the definitions to be committed. Selections have been checked, and are not empty.

  virtual bool is_readable(const VariableNode& /*variable*/) const { return true; }
  virtual void make_readable(VariableNode& /*variable*/) {}
  virtual void read(VariableNode& variable, const Target& memory, const Selection& selection) = 0;
  /// Lengthens unlimited dimensions so that the variable has at least the shape `reach`.
  virtual void write(VariableNode& variable, const Source& memory, const Selection& selection, const Shape& reach) = 0;
  virtual CacheCounters cache_counters(const VariableNode& /*variable*/) const { return {}; }

  virtual std::optional<Dataset> dataset(const VariableNode& /*variable*/) const { return std::nullopt; }
  virtual void apply_cache(VariableNode& /*variable*/) {}
  /// These two leave out definitions that have not been committed.
  virtual void flush() = 0;
  virtual void close() = 0;
};

struct FileNode {
  FileNode(std::string its_name, bool writable, const Options& its_options);
  FileNode(const FileNode&) = delete;
  FileNode& operator=(const FileNode&) = delete;
  /// Closes the file, and gives any failure to the handler of `set_close_failure_handler`.
  ~FileNode();

  GroupNode& root() noexcept { return groups.front(); }

  // These add a node without checking anything.
  GroupNode& add_group(GroupNode* parent, std::string group_name);
  DimensionNode& add_dimension(GroupNode& group, std::string dimension_name, std::uint64_t length, bool is_unlimited,
                               std::optional<int> id = {});
  VariableNode& add_variable(GroupNode& group, std::string variable_name, TypePtr type);
  TypeNode& add_type(GroupNode& group, Type type);

  /// These throw if there is none.
  DimensionNode& dimension(int id);
  TypeNode& user_type(TypeId id);
  const TypePtr& type(TypeId id);
  /// Needs the exclusive lock unless the type is complete already.
  const TypePtr& complete_type(TypeId id);
  /// Throws unless the format has the type.
  void require_storable(TypeId id) const;
  /// Throws unless the format is HDF5, or for the second, unless it has the whole data model as well.
  void require_hdf5(const char* feature) const;
  void require_enhanced(const char* feature) const;

  AttributeList& loaded(AttributeList& list);
  VariableNode& loaded(VariableNode& variable);
  Elements fill_value(VariableNode& variable);

  /// Does nothing unless definitions have changed.
  void commit(const Spacing& spacing = {});
  void close(bool commits);

  const std::string name;
  const bool is_writable;
  Format format;
  const Options options;
  bool is_filled = true;
  bool has_changed = false;
  SharedMutex mutex;

  std::deque<GroupNode> groups;
  std::deque<DimensionNode> dimensions;
  std::deque<VariableNode> variables;
  std::deque<TypeNode> types;
  std::unordered_map<int, DimensionNode*> dimensions_by_id;
  int next_dimension_id = 0;

  /// The bytes of a file that is written in memory.
  std::shared_ptr<Buffer> image;
  /// Null once the file is closed.
  std::unique_ptr<Backend> backend;
};

/// Holds the lock for one call, and throws if the file is closed, as do the next two.
[[nodiscard]] std::shared_lock<SharedMutex> inspect(FileNode& file);
[[nodiscard]] std::unique_lock<SharedMutex> exclude(FileNode& file);
/// For a change to the definitions. Throws if the file is read-only.
[[nodiscard]] std::unique_lock<SharedMutex> redefine(FileNode& file);
void require_writable(const FileNode& file);

/// The checked name for a new variable, type or group. They share their names, which are those of HDF5 links.
std::string free_member_name(const GroupNode& group, std::string_view name);

/// What unwritten elements of a complete type hold unless their variable says otherwise.
Elements default_fill(const TypePtr& type);
/// The first element of the caller's memory, once that has room for `shape`.
std::byte* make_room(const Target& memory, const Shape& shape);

inline constexpr std::string_view fill_attribute = "_FillValue";

}  // namespace pentad::netcdf

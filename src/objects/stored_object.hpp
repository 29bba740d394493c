#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "objects/attribute.hpp"
#include "objects/named_messages.hpp"
#include "pentad/link.hpp"

namespace pentad {

/// Throws `Errc::corrupt` if the header is that of no kind of object.
ObjectKind kind_of(const ObjectHeader& header);

ObjectHeader new_named_type_header(FileState& file, const ElementType& element);

using AttributeListing = std::vector<std::shared_ptr<const StoredAttribute>>;

/// The one in-memory state of an object, which all its handles share. By itself it is a named datatype. Thread-safe. A
/// caller that changes it holds the file's gate.
class StoredObject : public std::enable_shared_from_this<StoredObject> {
 public:
  StoredObject(FileState& file, ObjectHeader&& header, ObjectKind kind);
  StoredObject(const StoredObject&) = delete;
  StoredObject& operator=(const StoredObject&) = delete;
  virtual ~StoredObject();

  ObjectKind kind() const noexcept { return kind_; }
  Address address() const noexcept { return address_; }
  FileState& file() const noexcept { return file_; }
  /// Of a dataset or a named datatype.
  const ElementType& element() const noexcept { return element_; }
  bool has_unknown_messages();
  /// Nothing else uses the header meanwhile. For messages of which the object keeps no copy.
  void edit_header(FunctionRef<void(ObjectHeader&)> edit);
  /// Messages that describe links, attributes or a dataset's shape and storage may lag behind the object.
  ObjectHeader header_snapshot();

  /// Null if there is none.
  std::shared_ptr<const StoredAttribute> find_attribute(std::string_view name);
  bool has_attribute(std::string_view name);
  std::vector<std::shared_ptr<const StoredAttribute>> attributes(Order order);
  /// For access by position. It is kept until the attributes change. `Order::natural` is by creation, or as stored if
  /// that is not tracked.
  std::shared_ptr<const AttributeListing> attribute_listing(Order order);
  /// Those whose names are `wanted`, by creation, or as stored if that is not tracked.
  AttributeListing attributes_as_stored(FunctionRef<bool(std::string_view name)> wanted);
  std::uint64_t attribute_count();
  bool tracks_attribute_order();
  /// A replaced attribute keeps its place in the order of creation.
  void set_attribute(std::string_view name, const ElementType& element, const format::Dataspace& space, Bytes data);
  bool has_dense_attributes();
  /// For a name that is not there. It stays in the header however many that has, as the original of a copy did.
  void add_compact_attribute(std::string_view name, const ElementType& element, const format::Dataspace& space,
                             Bytes data);
  /// Appends a stored element to an attribute that has some along one axis, unless one has the same bytes. `make` gives
  /// it for the attribute's type. Calls in a row take constant time. False if there is no such attribute.
  bool add_to_list(std::string_view name, FunctionRef<Buffer(const Datatype&)> make);
  void rename_attribute(std::string_view name, std::string_view new_name);
  void remove_attribute(std::string_view name);

  std::uint32_t link_count();
  void add_link();
  /// Returns how many are left.
  std::uint32_t drop_link();
  bool is_deleted() const noexcept { return is_deleted_; }
  void set_deleted() noexcept { is_deleted_ = true; }
  /// Throws unless the object can be changed, and puts it among those that the next commit writes.
  void begin_change();
  bool has_changed() const noexcept { return place_among_changed_.load(std::memory_order_acquire) != 0; }

  /// The first round of a commit. If a published object has gained links, publishes its old state with a count that
  /// covers both old and new links, and returns true.
  bool raise_link_count();
  /// Stores all changes and stages the header. The stored link count drops only `once_unlinked`. The object stays among
  /// the changed ones if it needs another round.
  virtual void write_out(bool once_unlinked);

  /// All the space that the object owns.
  virtual void for_each_block(BlockVisitor visit);
  /// Whether dropping this state would lose something that is costly to get back.
  virtual bool is_worth_keeping() { return false; }
  /// Whether writing out now would be wasted, because the object is still being filled.
  virtual bool is_half_written() { return false; }
  /// Drops caches and pending work, when the file closes or the object is deleted.
  virtual void abandon() {}

 protected:
  /// Stores the object's structures and then its header, with `mutex` held. Returns whether to call it again after the
  /// round.
  virtual bool write_contents() {
    header_.write_out();
    return false;
  }

  /// `begin_change` with `mutex` held.
  void note_change();
  /// Guards the header, and whatever else a subclass keeps there.
  std::mutex& mutex() noexcept { return mutex_; }
  ObjectHeader& header() noexcept { return header_; }

 private:
  friend class ChangedObjects;

  struct GrowingList;

  NamedMessages& attribute_messages();
  std::shared_ptr<const StoredAttribute> load_attribute(NamedMessage message) const;
  void store_growing_list();
  void store_attribute(std::string_view name, const ElementType& element, const format::Dataspace& space, Bytes data);
  AttributeListing list_attributes(bool by_creation, FunctionRef<bool(Bytes body)> wanted);
  NamedMessage require_attribute(std::string_view name);

  FileState& file_;
  ObjectKind kind_;
  Address address_;
  ElementType element_;
  std::mutex mutex_;
  ObjectHeader header_;
  std::unique_ptr<NamedMessages> attributes_;
  std::unique_ptr<GrowingList> growing_;
  std::shared_ptr<const AttributeListing> attribute_listing_;
  Order attribute_listing_order_ = Order::name;
  std::uint32_t links_;
  /// Since the last commit.
  std::uint32_t links_gained_ = 0;
  std::atomic<bool> is_deleted_ = false;
  /// Counted from one, and zero if it is not among them.
  std::atomic<std::size_t> place_among_changed_ = 0;
};

}  // namespace pentad

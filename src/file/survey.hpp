#pragma once

#include <tsl/robin_map.h>

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <queue>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "objects/file_state.hpp"
#include "pentad/check.hpp"

namespace pentad {

/// The books of one walk over a stored file: the objects met, the space that they use, and what is wrong with them.
/// Not thread-safe.
class Survey {
 public:
  enum class Purpose : std::uint8_t {
    check,
    /// Reads only what may point to something, and ends at the first finding.
    find_holes,
  };
  /// These end the walk. They are no `Error`, so that nothing on the way takes them for damage in one place.
  struct OverBudget : std::exception {};
  struct Doubt : std::exception {};

  /// Numbers the objects in the order in which they are met.
  using ObjectId = std::size_t;
  static constexpr ObjectId whole_file = 0;

  struct Place {
    ObjectId object;
    std::string_view structure;
    Address address;
  };

  /// Reads no more than `budget` bytes.
  Survey(const Storage& storage, Purpose purpose, std::uint64_t budget);

  FileState& file() noexcept { return file_; }
  bool is_check() const noexcept { return purpose_ == Purpose::check; }
  /// Counts work that is not a read against the budget. Thread-safe.
  void spend(std::uint64_t bytes);

  void report(Finding::Kind kind, const Place& place, std::string message);
  void report(const Place& place, const Error& error);
  void report_untidy(const Place& place) {
    report(Finding::Kind::remark, place, "it holds stale pointers, as after a crash");
  }
  /// Reports what `step` throws, and returns whether it succeeded.
  bool attempt(const Place& place, FunctionRef<void()> step);

  /// Records used space. `what` is a literal.
  void claim(ObjectId owner, Extent block, const char* what);
  auto claims_of(ObjectId owner) {
    return [this, owner](Extent block, const char* what) { claim(owner, block, what); };
  }
  void count_chunk() noexcept { ++report_.chunks; }

  // The three ways to an object.
  void follow_link(ObjectId group, std::string_view name, Address target);
  void follow_shared_message(ObjectId user, Bytes location);
  void follow_reference(ObjectId holder, Address target);

  /// An object that was met and has not been handed out yet. Those that only references lead to come last.
  std::optional<ObjectId> next_object();
  Address address_of(ObjectId object) const { return objects_[object].address; }
  void set_link_count(ObjectId object, std::uint32_t count) { objects_[object].link_count = count; }

  // Once there are no more objects.
  void check_link_counts();
  /// Reports space that is used twice, and returns the space that is not used.
  std::vector<Extent> check_space();
  CheckReport take_report();

 private:
  struct Object {
    Address address = no_address;
    ObjectId parent = whole_file;
    /// Of the link from the parent, if it is one that leads here.
    std::string name;
    /// Deleting an object leaves the references to it, so what they alone lead to may be debris.
    bool may_be_deleted = false;
    std::uint64_t links = 0;
    std::uint64_t users = 0;
    std::optional<std::uint32_t> link_count;
  };
  struct Block {
    Extent extent;
    const char* what;
    ObjectId owner;
  };
  using Waiting = std::pair<Address, ObjectId>;

  Object& meet(ObjectId from, Address target);
  std::string path_of(ObjectId object) const;

  Purpose purpose_;
  std::uint64_t budget_;
  std::atomic<std::uint64_t> spent_ = 0;
  FileState file_;
  Address end_;
  /// JLD2 links only to the objects that the user named, counts nothing, and deletes nothing.
  bool is_jld2_;

  std::vector<Object> objects_{1};
  tsl::robin_map<Address, ObjectId, AddressHash> by_address_;
  /// In the order of their addresses, which lets neighbours share a read.
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
  /// Targets that had not been met, each with an object that refers to it.
  tsl::robin_map<Address, ObjectId, AddressHash> referenced_;
  std::vector<Block> blocks_;
  std::uint64_t claimed_ = 0;
  CheckReport report_;
};

}  // namespace pentad

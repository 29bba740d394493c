#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/cursor.hpp"
#include "base/encoder.hpp"
#include "base/function_ref.hpp"
#include "format/superblock.hpp"
#include "pentad/options.hpp"
#include "storage/external_files.hpp"
#include "transaction/allocator.hpp"
#include "transaction/buffered_storage.hpp"

namespace pentad {

/// The order of the in-place writes in one round of a commit.
enum class Step : std::uint8_t {
  /// Additions to a global heap collection, which the chunks of an array may point to.
  collection,
  /// Changes that serve the old object as well as the new one. So it is with the headers of heaps, which cannot move
  /// since their blocks point back to them.
  support,
  /// Object headers, and what must change at the same instant.
  object,
  /// Changes that are safe only once the object is published.
  mend,
  /// Those that are safe only after that.
  last,
};

/// What `PENTAD_DURABILITY` says. Throws if it makes no sense.
std::optional<Durability> durability_from_environment();

/// Receives the extent of a block of the file, and a name for its kind.
using BlockVisitor = FunctionRef<void(Extent, const char*)>;

/// A file's address space with all changes since the last commit. Nothing else writes to storage. It upholds:
///
/// 1. Published bytes change only through `publish`, or as plain elements of an unfiltered dataset.
/// 2. New blocks are stored, and the superblock covers them, before anything that refers to them is published.
/// 3. A publication is one write, and lies inside a sector wherever Pentad chose the place.
/// 4. Released space is reused only after the commit that stops referring to it.
/// 5. After a failure nothing more is written.
///
/// Thread-safe, except that no other write may overlap `publish_round`, `finish_commit` or `close`.
class Transaction {
 public:
  /// Opens an existing file.
  Transaction(std::unique_ptr<Storage> storage, bool writable, std::optional<Durability> durability);
  /// Starts a new file in empty storage. Its root group's header goes in `root_slot`.
  Transaction(std::unique_ptr<Storage> storage, const format::Superblock& superblock,
              std::optional<Durability> durability);

  Widths widths() const noexcept { return superblock_.widths; }
  /// Of its fields, `end` and `flags` change during commits.
  const format::Superblock& superblock() const noexcept { return superblock_; }
  const format::BTreeRanks& ranks() const noexcept { return superblock_.ranks; }
  void set_ranks(const format::BTreeRanks& ranks) noexcept { superblock_.ranks = ranks; }
  Extent root_slot() const noexcept { return {superblock_.root, sector_size - superblock_.root}; }
  bool is_writable() const noexcept { return allocator_ != nullptr; }
  Storage& storage() const noexcept { return file_.storage(); }
  /// What is written to these is synced whenever the storage is.
  ExternalFiles& external_files() noexcept { return external_files_; }

  /// The first address past the file.
  Address end() const noexcept { return allocator_ ? allocator_->end() : storage().size() - superblock_.base; }
  /// Throws unless the extent is inside the file. All reads check this.
  void require_inside(Extent extent) const {
    if (const Address limit = end(); extent.address > limit || extent.size > limit - extent.address) {
      refuse_outside(extent);
    }
  }

  /// For metadata and other small reads, through a cache.
  void read_small(Address address, MutableBytes out);
  Buffer read_block(Extent extent);
  ReadCache::Use cache_use(bool resets) { return file_.cache_use(resets); }
  /// For a structure whose size is in its first bytes: reads `extent`, or as much as the file has.
  void read_start(Extent extent, Blob& out);
  /// For a read-only file that is being opened: small reads find these bytes in place of those stored.
  void set_overlay(std::map<Address, Buffer> blocks) { overlay_ = std::move(blocks); }
  /// Through the same cache. `offset` counts from the start of the storage, and the bytes end before the superblock.
  void read_user_block(std::uint64_t offset, MutableBytes out) { file_.read_small(offset, out); }
  /// For bulk data.
  void read(Address address, std::span<const MutableBytes> parts);
  /// The bytes themselves if the file is in memory, or else nothing.
  Bytes resident(Extent extent) const;
  /// The mapping keeps the space from being reused.
  std::shared_ptr<const std::byte> map(Extent extent);
  /// Whether this is a reader of a file that was live when it was opened. Nothing of such a file is cached here.
  bool is_followed() const noexcept { return is_followed_; }

  /// Throws unless changes can still be committed.
  void require_writable() const;
  /// False in a forked child, whose pending writes belong to its parent.
  bool is_own() const noexcept;
  bool has_failed() const noexcept { return failed_.load(std::memory_order_acquire); }
  /// Runs part of a change that cannot be undone. If it throws, the file refuses further writes.
  template <class Change>
  decltype(auto) or_fail(const Change& change) {
    try {
      return change();
    } catch (const std::exception& cause) {
      record_failure(cause);
      throw;
    }
  }

  Allocator& space() const noexcept { return *allocator_; }
  /// Writes to unpublished space, or over plain elements.
  void write(Address address, std::span<const Bytes> parts);
  void write(Address address, Bytes bytes) { write(address, {&bytes, 1}); }
  void write_zeros(Extent extent);
  /// Hands the storage the small writes that were waiting to be merged. This publishes nothing.
  void send_writes() { file_.drain(); }
  /// `offset` counts from the start of the storage, and the bytes end before the superblock.
  void write_user_block(std::uint64_t offset, Bytes bytes);
  /// Stores a changed block in new space, releases `block` if it exists, and points it to the new place.
  void replace(Extent& block, Bytes bytes);
  /// Overwrites a header in the next round, or at once if it is not yet published. If the bytes end where those of the
  /// call before begin, in the same step and sector, both take one write.
  void publish(Step step, Address address, Bytes bytes);

  /// Stores all new blocks, and then the publications step by step. A commit may take several rounds.
  void publish_round();
  /// Frees what the rounds made unreachable. With `sync`, the file is from now on kept safe from power cuts.
  void finish_commit(bool sync);

  /// Keeps the end of the file at a multiple of this.
  void set_page_size(std::uint64_t size) noexcept { page_size_ = size; }
  /// Lets readers in other processes in, and from then on reuses no space. The file must have just been committed.
  void go_live();
  bool is_live() const noexcept { return live_pin_ != nullptr; }

  /// Gives back unused space at the end, and closes the storage. What was not committed is dropped.
  void close();

 private:
  struct Publication {
    Step step;
    Address address;
    std::vector<std::byte> bytes;
  };

  [[noreturn]] void refuse_outside(Extent extent) const;
  void record_failure(const std::exception& cause) noexcept;
  void start_allocator(Address end, bool published);
  Address rounded_end() const;
  void store_superblock();
  bool guards_against_power_cuts() const;
  void set_flags(std::uint32_t flags);
  void end_step();
  void trim();

  BufferedStorage file_;
  ExternalFiles external_files_;
  format::Superblock superblock_;
  std::map<Address, Buffer> overlay_;
  std::unique_ptr<Allocator> allocator_;
  std::optional<Durability> chosen_durability_;
  /// Whether the file holds data that a power cut must not take.
  bool is_precious_;
  bool is_new_;
  bool is_followed_ = false;
  std::shared_ptr<void> live_pin_;
  std::uint64_t page_size_ = 1;
  std::uint32_t generation_;

  mutable std::mutex mutex_;
  std::vector<Publication> publications_;
  std::string failure_;
  std::atomic<bool> failed_ = false;
};

}  // namespace pentad

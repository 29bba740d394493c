#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "dataset/tiled_store.hpp"
#include "pentad/options.hpp"

namespace pentad {

/// Elements that lie end to end in segments of other files. Only the first axis can change.
class ExternalStore final : public TiledStore {
 public:
  /// `message` is the External Data Files message.
  ExternalStore(const StoreContext& context, Cursor message);

  /// Checks a new dataset's segments, and trusts their names from now on. Stores the names in `heap`, and writes the
  /// message to `out`.
  static void create(Transaction& file, const format::Dataspace& space, std::size_t element_size,
                     const std::vector<ExternalSegment>& segments, Extent& heap, Encoder& out);
  /// The same with no checks and no trust, for names that came from a file.
  static void record(Transaction& file, const std::vector<ExternalSegment>& segments, Extent& heap, Encoder& out);

  const std::vector<ExternalSegment>& segments() const noexcept { return segments_; }

  /// Finds the files on behalf of one open of the HDF5 file, which is in `folder`. Throws `Errc::permission` if one is
  /// where that open may not go. It comes before every read and write. Thread-safe.
  void admit(const std::filesystem::path& folder, const FileOptions& options);
  /// What the program gives in place of `HDF5_EXTFILE_PREFIX`, for files that have not been found yet. Thread-safe.
  void set_prefix(std::string prefix);
  /// Makes sure that the files for the elements of `shape` exist and can be written.
  void prepare(const Shape& shape);

  void read(Address address, std::span<const MutableBytes> parts) override;
  void write(Address address, std::span<const Bytes> parts) override;
  Bytes resident(Extent /*extent*/) override { return {}; }
  bool runs_on_any_thread() const override { return true; }
  std::uint64_t stored_size() override { return 0; }
  void for_each_block(BlockVisitor visit) override;
  bool write_out(format::DataLayout& layout, Annex annex) override;

 private:
  struct Place {
    std::filesystem::path path;
    /// Once found, a file is not sought again, since the cache may hold its bytes.
    bool is_found = false;
  };

  Address start() const override { return 0; }
  std::filesystem::path path_of(std::size_t segment);
  template <class Part, class Move>
  void split(Address address, std::span<const Part> parts, const Move& move);

  Transaction& file_;
  Extent heap_;
  Extent names_;
  std::vector<ExternalSegment> segments_;
  /// Where each segment ends among the dataset's bytes.
  std::vector<std::uint64_t> ends_;
  std::size_t prepared_ = 0;

  /// Guards the rest.
  std::mutex mutex_;
  std::string prefix_;
  std::vector<Place> places_;
  /// The folders for which all files were last found and allowed.
  std::optional<std::vector<std::filesystem::path>> admitted_;
};

}  // namespace pentad

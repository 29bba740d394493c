#pragma once

#include <filesystem>
#include <memory>
#include <shared_mutex>
#include <string>

#include "dataset/stored_dataset.hpp"

namespace pentad {

/// A dataset together with the open through which it is reached, which decides where its external files and virtual
/// sources are sought. Unlike `StoredDataset`, it serves every layout. The caller holds no lock, not even the gate.
class DatasetAccess {
 public:
  explicit DatasetAccess(StoredDataset& dataset) noexcept : dataset_(dataset) {}
  DatasetAccess(const DatasetAccess&) = delete;
  DatasetAccess& operator=(const DatasetAccess&) = delete;
  virtual ~DatasetAccess() = default;

  StoredDataset& dataset() const noexcept { return dataset_; }

  /// A virtual dataset's unlimited axes reach as far as its sources do.
  format::Dataspace space() const;
  void read(const Target& target, const Selection& selection) const;
  void write(const Source& source, const Selection& selection) const;
  /// Throws what `write` would throw about the call and the values, and writes nothing.
  void rehearse_write(const Source& source, const Selection& selection) const;
  void append(const Source& source, std::size_t axis) const;
  void resize(const Shape& shape) const;
  /// Lets the `StoredDataset` reach its external storage, if it has any. The calls above do this by themselves.
  void admit() const;

  virtual const FileOptions& options() const = 0;
  /// That of the file, or empty if it is not on disk.
  virtual std::filesystem::path folder() const = 0;
  /// Takes the file's gate, or throws if the file cannot be changed.
  virtual std::shared_lock<SharedMutex> begin_change() const = 0;
  /// A source of this virtual dataset, or null if it is missing. Throws if sources form a cycle. The result keeps its
  /// file open, and must not outlive this object.
  virtual std::unique_ptr<DatasetAccess> open_source(const std::string& file, const std::string& path) const = 0;

 private:
  void change(FunctionRef<void()> action) const;

  StoredDataset& dataset_;
};

}  // namespace pentad

#pragma once

#include "dataset/dataset_access.hpp"
#include "file/file_access.hpp"
#include "pentad/location.hpp"

namespace pentad {

/// The way to a dataset's elements for one call. The caller is inside a `FileAccess::Call`.
class LocatedDataset : public DatasetAccess {
 public:
  /// The location is that of a dataset, and outlives this object.
  explicit LocatedDataset(const Location& location, const LocatedDataset* user = nullptr) noexcept
      : DatasetAccess(static_cast<StoredDataset&>(*location.object)), location_(location), user_(user) {}

  const FileOptions& options() const override { return location_.access->options(); }
  std::filesystem::path folder() const override { return location_.access->folder(); }
  std::shared_lock<SharedMutex> begin_change() const override { return location_.access->begin_change(); }
  std::unique_ptr<DatasetAccess> open_source(const std::string& file, const std::string& path) const override;

 private:
  void require_progress(const StoredObject& source) const;

  const Location& location_;
  /// The virtual dataset that this is a source of, if any.
  const LocatedDataset* user_;
  /// Counted in the dataset that has no user.
  mutable std::size_t deep_sources_ = 0;
};

}  // namespace pentad

#pragma once

#include <memory>

#include "lists.hpp"
#include "residents.hpp"

namespace pentad {
struct ElementType;
struct FileState;
}  // namespace pentad

namespace pentad::hdf5 {

struct TypeHandle;

inline constexpr Task inspect_dataset{&H5E_DATASET_g, &H5E_CANTGET_g, "unable to get information about dataset"};
inline constexpr Task read_dataset{&H5E_DATASET_g, &H5E_READERROR_g, "unable to read data"};
inline constexpr Task write_dataset{&H5E_DATASET_g, &H5E_WRITEERROR_g, "unable to write data"};

struct DatasetHandle final : Resident {
  static constexpr H5I_type_t id_type = H5I_DATASET;
  explicit DatasetHandle(Dataset&& its_dataset) : dataset(std::move(its_dataset)) {}
  const Object* object() const noexcept override { return &dataset; }
  void refresh() override;

  Space space() const;

  Dataset dataset;
  /// Null unless it was opened with one.
  std::unique_ptr<const DatasetAccessList> access;
  /// In a read-only file, the stored chunks once they have been listed.
  std::atomic<std::shared_ptr<const std::vector<ChunkInfo>>> chunks;
};

hid_t add_dataset(const Object& dataset, std::shared_ptr<Opening> opening, hid_t access_list);

/// The stored form of a type, for a new dataset or attribute. A named type of that file gains a user.
ElementType element_for(FileState& file, const TypeHandle& type);

}  // namespace pentad::hdf5

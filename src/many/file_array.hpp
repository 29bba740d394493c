#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "many/job.hpp"
#include "pentad/dataset.hpp"
#include "pentad/netcdf/variable.hpp"

namespace pentad {

/// What a job takes from one of its files, whatever the format. It keeps that file open.
class FileArray {
 public:
  FileArray(const ManyJob& job, std::size_t index);

  /// Both are those of the elements as they will be read.
  const Datatype& type() const noexcept { return type_; }
  const Shape& shape() const noexcept { return shape_; }
  /// Whether it is column-major, and the job wants it left so.
  bool stays_column_major() const noexcept;
  /// False if reading it may call code that is not ours.
  bool runs_on_any_thread() const noexcept { return runs_on_any_thread_; }

  /// `to` has room for the elements, and is ready as after `construct_native`.
  void read(std::byte* to, bool column_major, Arena& arena) const;

 private:
  /// What the file has under the job's name.
  struct Stored {
    /// The native type of its values.
    Datatype type;
    Shape shape;
  };

  Stored open(const std::filesystem::path& path);
  Stored open_hdf5(const std::filesystem::path& path);
  Stored open_netcdf(const std::filesystem::path& path);
  Stored describe_julia(const Dataset& dataset);
  void read_elements(const Datatype& type, std::byte* to, Arena& arena) const;
  void read_as_stored(std::byte* to, Arena& arena) const;

  const ManyJob& job_;
  std::optional<Dataset> dataset_;
  std::optional<netcdf::Variable> variable_;
  /// Set where Julia gives the dataset's native elements another meaning, such as `Bool` to a bit field.
  struct Meaning {
    Datatype native;
    Datatype meant;
  };
  std::optional<Meaning> meaning_;
  bool is_column_major_ = false;
  bool runs_on_any_thread_ = true;
  Datatype type_;
  Shape shape_;
  /// By the file's axes.
  Selection selection_;
};

}  // namespace pentad

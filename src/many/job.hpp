#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <string>
#include <utility>

#include "base/function_ref.hpp"
#include "pentad/many.hpp"

namespace pentad {

/// The working folder and a slash, or nothing if it cannot be reached from the root.
std::string working_prefix();

/// What all threads of one call or reader share.
struct ManyJob {
  /// Where to open a file.
  std::filesystem::path place_of(std::size_t index) const;
  /// Makes sure that an error from `action` names the file as the caller did. Running out of memory becomes one.
  void naming(std::size_t index, FunctionRef<void()> action) const;
  /// Passes a file's failure to `on_bad_file`, or else throws it.
  void report(std::size_t index, const std::exception_ptr& failure) const;

  Paths paths;
  std::string name;
  ManyOptions options;
  /// Put in front of relative paths, since the caller may change folders while files are being read ahead. It also
  /// spares each open asking for the working folder.
  std::string folder = working_prefix();
  /// Whether the latest file was classic netCDF, which would fail to open as HDF5.
  mutable std::atomic<bool> expects_classic = false;
};

/// The shape and type that arrays must have to be joined.
class Pattern {
 public:
  /// From the first array. Throws if that cannot be joined in this way at all.
  Pattern(Join join, std::string_view first_path, Datatype type, Shape shape);

  const Datatype& type() const noexcept { return type_; }
  /// Without the axis along which arrays are joined.
  const Shape& row() const noexcept { return row_; }

  /// The rows that an array adds. Throws if it does not match.
  std::uint64_t rows_of(const Datatype& type, const Shape& shape) const;

 private:
  Join join_;
  std::string_view first_path_;
  Datatype type_;
  Shape shape_;
  Shape row_;
};

}  // namespace pentad

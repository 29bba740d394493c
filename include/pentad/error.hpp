#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace pentad {

/// What went wrong, for programs.
enum class Errc : std::uint8_t {
  not_found,         ///< No such file, object or attribute.
  already_exists,    ///< The name is taken.
  permission,        ///< The system refused access, or a file points outside the folders that it may use.
  locked,            ///< Another opener holds the file.
  empty_file,        ///< The file has no bytes.
  not_hdf5,          ///< The file is in some other format.
  truncated,         ///< The file ends before its contents do.
  corrupt,           ///< A structure or checksum is wrong.
  unsupported,       ///< Valid HDF5 that Pentad cannot handle.
  missing_filter,    ///< The data needs a filter that is neither built in, registered nor found as a plugin.
  invalid_argument,  ///< The call makes no sense as given.
  out_of_range,      ///< A selection or size lies outside the dataset's extent or limits.
  type_mismatch,     ///< There is no conversion between the two types, or the object is of another kind.
  value_overflow,    ///< A number does not fit its destination, or a string would be cut.
  read_only,         ///< The file was opened for reading.
  closed,            ///< The file was closed.
  io,                ///< Storage failed.
};

/// The one exception that Pentad throws, besides `std::bad_alloc`. `what()` names the file, the object and the cause.
class Error : public std::exception {
 public:
  Error(Errc code, std::string message) : code_(code), message_(std::move(message)) {}

  Errc code() const noexcept { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

  /// Puts `context` and a colon in front of the message.
  void add_context(std::string_view context);

 private:
  Errc code_;
  std::string message_;
};

}  // namespace pentad

#pragma once

#include <memory>

#include "ids.hpp"
#include "pentad/datatype.hpp"

namespace pentad::hdf5 {

/// A program's conversion function, set up for one pair of types.
struct RegisteredConversion {
  /// `is_accepted` says whether the function agreed to serve.
  RegisteredConversion(H5T_conv_t its_function, const Datatype& its_from, const Datatype& its_to);
  RegisteredConversion(const RegisteredConversion&) = delete;
  RegisteredConversion& operator=(const RegisteredConversion&) = delete;
  ~RegisteredConversion();

  void run(std::size_t count, std::byte* elements, std::byte* background, hid_t transfer);

  H5T_conv_t function;
  LentId from;
  LentId to;
  std::size_t to_size;
  H5T_cdata_t state{.command = H5T_CONV_INIT};
  bool is_accepted;
};

/// The latest registration that accepts the types, or null. Thread-safe, and holds no lock while it asks them.
std::shared_ptr<RegisteredConversion> find_registered(const Datatype& from, const Datatype& to);

}  // namespace pentad::hdf5

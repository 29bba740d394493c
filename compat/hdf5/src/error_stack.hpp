#pragma once

#include <string>
#include <vector>

#include "ids.hpp"

namespace pentad::hdf5 {

/// An error code, or a class of them.
struct ErrorText final : Handle {
  static constexpr H5I_type_t id_type = H5I_ERROR_MSG;
  ErrorText(H5E_type_t its_level, std::string its_text) : level(its_level), text(std::move(its_text)) {}

  H5E_type_t level;
  std::string text;
};

struct ErrorRecord {
  hid_t error_class;
  hid_t major;
  hid_t minor;
  unsigned line;
  std::string function;
  std::string file;
  std::string description;
};

struct ErrorStack final : Handle {
  static constexpr H5I_type_t id_type = H5I_ERROR_STACK;

  /// The cause comes first.
  std::vector<ErrorRecord> records;
  /// What runs when a call fails: `printer` if `is_version_2`, and else `old_printer`.
  H5E_auto2_t printer = print_to;
  H5E_auto1_t old_printer = print_default_to;
  bool is_version_2 = true;
  void* printer_context = nullptr;

  /// A null stream is standard error.
  void print(std::FILE* stream) const;

 private:
  static herr_t print_to(hid_t stack, void* stream);
  static herr_t print_default_to(void* stream);
};

ErrorStack& thread_errors();

}  // namespace pentad::hdf5

#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "base/function_ref.hpp"

namespace pentad {

/// A shared library that expects libhdf5 to be in the process. Where it is not, the dynamic linker would end the
/// process at the library's first call to it, so those calls go to stand-ins instead. Never unloaded.
class PluginLibrary {
 public:
  /// Throws `Errc::missing_filter` with the dynamic linker's reason, which may be that the library reads a variable of
  /// libhdf5's.
  explicit PluginLibrary(const std::filesystem::path& path);

  /// Null if the library has no such function.
  template <class Function>
  Function* function(const char* name) const noexcept {
    return reinterpret_cast<Function*>(symbol(name));
  }

  /// Runs `action`, which calls the library and holds nothing with a destructor. One runs at a time, as under libhdf5's
  /// lock. Abandons it and throws `Errc::unsupported` if it needs more of libhdf5 than memory and error reporting.
  void call(FunctionRef<void()> action);

 private:
  void* symbol(const char* name) const noexcept;
  void bind_missing_functions();

  void* handle_;
  /// The names of the functions that end a call.
  std::string missing_;
  std::mutex mutex_;
};

}  // namespace pentad

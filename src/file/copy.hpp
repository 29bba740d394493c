#pragma once

#include <string_view>

#include "file/paths.hpp"
#include "pentad/copy.hpp"

// Object copy. It takes the gate for one step at a time, so that callbacks run without locks and other threads can
// write and flush meanwhile. Nothing links to what it has made until that is complete.
namespace pentad {

struct CopyRequest {
  const Location& source;
  /// May be empty.
  std::string_view source_path;
  const CopyOptions& options;
  /// Runs `options.choose_chunking`, which wants a handle that this layer cannot make.
  FunctionRef<void(const Location& dataset, std::string_view path, Chunking&)> choose_chunking;
};

void copy_object(const CopyRequest& request, const Location& start, std::string_view path);

/// Copies a root group and its file's user block into a new file, which is empty and has room for that block. It
/// gets a new root object. If this throws, the new file can no longer be written.
void copy_root(const CopyRequest& request, FileAccess& destination);

}  // namespace pentad

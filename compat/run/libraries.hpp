#pragma once

#include <link.h>

#include <cstdlib>
#include <memory>

#include "elf_file.hpp"
#include "list.hpp"

namespace pentad::run {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
using Text = std::unique_ptr<char, Free>;

[[gnu::format(printf, 1, 2)]] Text format(const char* pattern, ...);

/// A program or a library.
struct Object {
  Object(const char* file_path, link_map* search_owner)
      : path(format("%s", file_path)), file(file_path), searcher(search_owner) {}

  Text path;
  ElfFile file;
  /// The loaded object whose search path leads to this one's dependencies.
  link_map* searcher;
};

/// The file that `loaded` came from.
const char* path_of(const link_map& loaded);

/// Finds a library as the loader would for `searcher`, but without ld.so.cache and the folders for CPU features.
/// Returns null if it is not found.
Text locate(const char* name, link_map* searcher);

/// Adds all that the process has loaded beside `loaded`, and then whatever the whole list needs, directly or not.
/// The loader works breadth first, so it asks for libhdf5 before it has seen all that will use it.
void add_process(List<Object>& objects, link_map* loaded);

/// Adds each library in `folder`.
void add_folder(List<Object>& objects, const char* folder);

}  // namespace pentad::run

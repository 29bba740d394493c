#include "libraries.hpp"

#include <dirent.h>
#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace pentad::run {

Text format(const char* pattern, ...) {
  std::va_list arguments;
  va_start(arguments, pattern);
  char* text = nullptr;
  if (vasprintf(&text, pattern, arguments) < 0) std::abort();
  va_end(arguments);
  return Text(text);
}

const char* path_of(const link_map& loaded) { return loaded.l_name[0] == '\0' ? "/proc/self/exe" : loaded.l_name; }

Text locate(const char* name, link_map* searcher) {
  if (std::strchr(name, '/') != nullptr) return format("%s", name);
  Dl_serinfo size = {};
  if (dlinfo(searcher, RTLD_DI_SERINFOSIZE, &size) != 0) return nullptr;
  const std::unique_ptr<Dl_serinfo, Free> search(static_cast<Dl_serinfo*>(std::malloc(size.dls_size)));
  if (!search) std::abort();
  search->dls_size = size.dls_size;
  search->dls_cnt = size.dls_cnt;
  if (dlinfo(searcher, RTLD_DI_SERINFO, search.get()) != 0) return nullptr;
  for (const Dl_serpath& folder : std::span(&search->dls_serpath[0], search->dls_cnt)) {
    if (Text path = format("%s/%s", folder.dls_name, name); ElfFile(path.get())) return path;
  }
  return nullptr;
}

void add_process(List<Object>& objects, link_map* loaded) {
  while (loaded->l_prev != nullptr) loaded = loaded->l_prev;
  for (; loaded != nullptr; loaded = loaded->l_next) objects.add(path_of(*loaded), loaded);

  for (const Object& object : objects) {
    object.file.needs_any([&](std::string_view name) {
      if (objects.any([&](const Object& known) { return known.file.soname() == name; })) return false;
      if (const Text path = locate(name.data(), object.searcher)) {
        const FileId id = ElfFile(path.get()).id();
        if (!objects.any([&](const Object& known) { return known.file.id() == id; })) {
          objects.add(path.get(), object.searcher);
        }
      }
      return false;
    });
  }
}

void add_folder(List<Object>& objects, const char* folder) {
  DIR* const listing = opendir(folder);
  if (listing == nullptr) return;
  while (const dirent* const entry = readdir(listing)) {
    if (std::strstr(entry->d_name, ".so") != nullptr)
      objects.add(format("%s/%s", folder, entry->d_name).get(), nullptr);
  }
  closedir(listing);
}

}  // namespace pentad::run

#pragma once

#include <link.h>
#include <sys/types.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace pentad::run {

struct FileId {
  dev_t device = 0;
  ino_t inode = 0;

  bool operator==(const FileId&) const = default;
};

/// The dynamic symbols and dependencies of a program or library on disk. Every name ends in a null, and lives as long
/// as this object.
class ElfFile {
 public:
  /// A file that is missing, damaged or of another word size comes out empty, and tests as false.
  explicit ElfFile(const char* path);
  ~ElfFile();
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  explicit operator bool() const { return !names_.empty(); }
  FileId id() const { return id_; }
  std::string_view soname() const { return soname_; }
  bool has_symbol_versions() const;
  bool defines(std::string_view symbol) const;

  std::span<const ElfW(Sym)> symbols() const { return symbols_; }
  std::string_view name_of(const ElfW(Sym) & symbol) const { return name_at(symbol.st_name); }

  /// Calls `test` with the name of each library that this file needs, until it returns true.
  bool needs_any(const auto& test) const {
    for (const ElfW(Dyn) & entry : dynamic_) {
      if (entry.d_tag == DT_NEEDED && test(name_at(entry.d_un.d_val))) return true;
    }
    return false;
  }

 private:
  void read_sections();
  template <class T>
  std::span<const T> table(std::size_t offset, std::size_t size) const;
  std::string_view name_at(std::size_t offset) const { return offset < names_.size() ? &names_[offset] : ""; }

  FileId id_;
  std::span<std::byte> bytes_;
  std::span<const char> names_;
  std::span<const ElfW(Sym)> symbols_;
  std::span<const ElfW(Dyn)> dynamic_;
  std::string_view soname_ = "";
};

}  // namespace pentad::run

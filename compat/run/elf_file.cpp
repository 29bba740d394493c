#include "elf_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace pentad::run {

ElfFile::ElfFile(const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  struct stat status = {};
  if (fstat(descriptor, &status) == 0) {
    id_ = {status.st_dev, status.st_ino};
    const auto size = static_cast<std::size_t>(status.st_size);
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED) bytes_ = {static_cast<std::byte*>(start), size};
  }
  close(descriptor);
  read_sections();
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

bool ElfFile::has_symbol_versions() const {
  return std::ranges::any_of(dynamic_, [](const ElfW(Dyn) & entry) { return entry.d_tag == DT_VERDEF; });
}

bool ElfFile::defines(std::string_view symbol) const {
  return std::ranges::any_of(
      symbols_, [&](const ElfW(Sym) & own) { return own.st_shndx != SHN_UNDEF && name_of(own) == symbol; });
}

template <class T>
std::span<const T> ElfFile::table(std::size_t offset, std::size_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset || offset % alignof(T) != 0) return {};
  return {reinterpret_cast<const T*>(bytes_.data() + offset), size / sizeof(T)};
}

void ElfFile::read_sections() {
  constexpr int own_class = sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32;
  const auto header = table<ElfW(Ehdr)>(0, sizeof(ElfW(Ehdr)));
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return;
  if (header[0].e_ident[EI_CLASS] != own_class) return;

  const auto sections = table<ElfW(Shdr)>(header[0].e_shoff, header[0].e_shnum * sizeof(ElfW(Shdr)));
  for (const ElfW(Shdr) & section : sections) {
    if (section.sh_type == SHT_DYNAMIC) dynamic_ = table<ElfW(Dyn)>(section.sh_offset, section.sh_size);
    if (section.sh_type == SHT_DYNSYM && section.sh_link < sections.size()) {
      symbols_ = table<ElfW(Sym)>(section.sh_offset, section.sh_size);
      names_ = table<char>(sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    }
  }
  // Tools that edit libraries may leave padding after the last name.
  while (!names_.empty() && names_.back() != '\0') names_ = names_.first(names_.size() - 1);
  for (const ElfW(Dyn) & entry : dynamic_) {
    if (entry.d_tag == DT_SONAME) soname_ = name_at(entry.d_un.d_val);
  }
}

}  // namespace pentad::run

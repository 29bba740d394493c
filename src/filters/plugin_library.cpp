#include "filters/plugin_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <csetjmp>
#include <cstdlib>
#include <span>
#include <string_view>

#include "base/fail.hpp"

namespace pentad {
namespace {

thread_local std::jmp_buf* current_call = nullptr;

/// An exception would not do: the plugin's frames may have no unwind tables, or swallow it.
int abandon_call() {
  // A thread of the plugin's own has nowhere to jump to, and gets libhdf5's status for failure.
  if (current_call == nullptr) return -1;
  std::longjmp(*current_call, 1);
}

int succeed() { return 0; }
void* allocate_memory(std::size_t size, bool zeroed) { return zeroed ? std::calloc(1, size) : std::malloc(size); }
void* resize_memory(void* memory, std::size_t size) { return std::realloc(memory, size); }
int free_memory(void* memory) {
  std::free(memory);
  return 0;
}

/// Null for a function that needs the real libhdf5.
void* stand_in(std::string_view name) {
  if (name == "H5allocate_memory") return reinterpret_cast<void*>(allocate_memory);
  if (name == "H5resize_memory") return reinterpret_cast<void*>(resize_memory);
  if (name == "H5free_memory") return reinterpret_cast<void*>(free_memory);
  if (name == "H5open" || name == "H5check_version" || name.starts_with("H5Epush") || name.starts_with("H5Eprint")) {
    return reinterpret_cast<void*>(succeed);
  }
  return nullptr;
}

/// Zero if the library's dynamic section has no such entry.
ElfW(Addr) dynamic_value(const link_map& library, ElfW(Sxword) tag) {
  for (const ElfW(Dyn)* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

template <class T>
const T* dynamic_table(const link_map& library, ElfW(Sxword) tag) {
  // The loader makes these addresses absolute only where it can write to the section.
  const ElfW(Addr) address = dynamic_value(library, tag);
  return reinterpret_cast<const T*>(address < library.l_addr ? library.l_addr + address : address);
}

}  // namespace

PluginLibrary::PluginLibrary(const std::filesystem::path& path)
    : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail(Errc::missing_filter, "{}", dlerror());
  bind_missing_functions();
}

void* PluginLibrary::symbol(const char* name) const noexcept { return dlsym(handle_, name); }

void PluginLibrary::bind_missing_functions() {
  const link_map* library = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, &library) != 0 || dynamic_value(*library, DT_PLTREL) != DT_RELA) return;
  const auto* symbols = dynamic_table<ElfW(Sym)>(*library, DT_SYMTAB);
  const auto* names = dynamic_table<char>(*library, DT_STRTAB);
  const std::span calls(dynamic_table<ElfW(Rela)>(*library, DT_JMPREL),
                        dynamic_value(*library, DT_PLTRELSZ) / sizeof(ElfW(Rela)));
  for (const ElfW(Rela) & call : calls) {
    const ElfW(Sym) & callee = symbols[ELF64_R_SYM(call.r_info)];
    const char* name = names + callee.st_name;
    if (!std::string_view(name).starts_with("H5") || ELF64_ST_BIND(callee.st_info) == STB_WEAK) continue;
    if (symbol(name) != nullptr || dlsym(RTLD_DEFAULT, name) != nullptr) continue;
    void* replacement = stand_in(name);
    if (replacement == nullptr) {
      replacement = reinterpret_cast<void*>(abandon_call);
      missing_.append(missing_.empty() ? "" : ", ").append(name);
    }
    // The library loaded without this function, so its slot awaits lazy binding and is writable.
    *reinterpret_cast<void**>(library->l_addr + call.r_offset) = replacement;
  }
}

void PluginLibrary::call(FunctionRef<void()> action) {
  const std::scoped_lock lock(mutex_);
  std::jmp_buf escape;
  const struct Scope {
    ~Scope() { current_call = nullptr; }
  } scope;
  current_call = &escape;
  if (setjmp(escape) != 0) {
    fail(Errc::unsupported, "the plugin called libhdf5, which is not loaded (it uses {})", missing_);
  }
  action();
}

}  // namespace pentad

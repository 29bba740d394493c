// The auditor that `pentad run` names in LD_AUDIT; see rtld-audit(7). The loader calls it under its own lock.
//
// It has no hooks for symbols or the PLT, so calls cost what they did. It joins every process that the command starts,
// and so uses nothing of the C++ runtime, and no thread-local storage.

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "libraries.hpp"
#include "stand_ins.hpp"

namespace pentad::run {
namespace {

/// What became of a stock library. Its users share handles, so they must all get the same answer.
struct Verdict {
  Verdict(const Object& stock, const StandIn* ours, Text our_path)
      : id(stock.file.id()),
        path(format("%s", stock.path.get())),
        soname(format("%s", stock.file.soname().data())),
        stand_in(ours),
        replacement(std::move(our_path)) {}

  FileId id;
  Text path;
  Text soname;
  const StandIn* stand_in;
  /// Null if the library was left alone.
  Text replacement;
};

struct State {
  Text own_folder;
  List<Verdict> verdicts;
  /// The last answer of `bundled`, which the loader is done with by its next question.
  Text bundled;
  bool has_warned = false;
};

// Never destroyed, because a program may load libraries as it exits.
union Immortal {
  constexpr Immortal() : state() {}
  ~Immortal() {}
  State state;
};
constinit Immortal immortal;
constinit State& state = immortal.state;

void warn_once(const Text& message) {
  if (!std::exchange(state.has_warned, true)) dprintf(STDERR_FILENO, "pentad: %s\n", message.get());
}

Text folder_of(const StandIn& stand_in) { return format("%s/%s", state.own_folder.get(), stand_in.folder); }

bool is_program(const Object& object) { return std::strcmp(object.path.get(), "/proc/self/exe") == 0; }

bool share_an_engine(const Object& object, const StandIn& stand_in) {
  const StandIn* const own = stand_in_for(object.file.soname());
  return own != nullptr && std::strcmp(own->folder, stand_in.folder) == 0;
}

/// Names a symbol that `user` takes from `stock` and that `ours` lack. Returns null if there is none.
Text missing_symbol(const Object& user, const Object& stock, const List<Object>& ours, std::string_view prefix) {
  const bool program = is_program(user);
  for (const ElfW(Sym) & symbol : user.file.symbols()) {
    // A program seems to define the variables that it copies from a library.
    const bool imported = symbol.st_shndx == SHN_UNDEF || (program && ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT);
    if (!imported || ELF64_ST_BIND(symbol.st_info) == STB_WEAK) continue;
    const std::string_view name = user.file.name_of(symbol);
    if (!name.starts_with(prefix) || ours.any([&](const Object& own) { return own.file.defines(name); })) continue;
    if (stock.file.defines(name)) {
      return format("%s needs %s, which Pentad lacks", program ? program_invocation_name : user.path.get(),
                    name.data());
    }
  }
  return nullptr;
}

/// Says why we cannot stand in for `requested`, or returns null if we can. The libraries of one ABI are judged
/// together, since our libhdf5_hl does not work on another libhdf5.
Text objection(const Object& requested, const StandIn& stand_in) {
  List<Object> ours;
  add_folder(ours, folder_of(stand_in).get());
  List<Object> process;
  process.add(requested.path.get(), requested.searcher);
  add_process(process, requested.searcher);

  for (const Object& stock : process) {
    if (!share_an_engine(stock, stand_in)) continue;
    if (stock.file.needs_any([](std::string_view name) { return name.starts_with("libmpi"); })) {
      return format("%s is built for MPI", stock.file.soname().data());
    }
    if (stock.file.has_symbol_versions()) return format("%s has versioned symbols", stock.file.soname().data());
    for (const Object& user : process) {
      if (stand_in_for(user.file.soname()) != nullptr) continue;
      if (Text reason = missing_symbol(user, stock, ours, stand_in.symbol_prefix)) return reason;
    }
  }
  return nullptr;
}

/// Ours for a libnetcdf, or null. It brings in our libhdf5, so that must be able to stand in too. A program that needs
/// private symbols, as ncdump does, keeps its libnetcdf, which is then one more user of libhdf5.
const StandIn* netcdf_stand_in(const Object& stock) {
  const StandIn* hdf5 = nullptr;
  stock.file.needs_any([&](std::string_view name) { return (hdf5 = stand_in_for(name)) != nullptr; });
  const StandIn* const stand_in = hdf5 != nullptr ? netcdf_stand_in_for(stock.file.soname(), *hdf5) : nullptr;
  if (stand_in == nullptr || stock.file.has_symbol_versions() || objection(stock, *hdf5)) return nullptr;
  const auto keeps_hdf5 = [&](const Verdict& verdict) {
    return verdict.stand_in == nullptr && stand_in_for(verdict.soname.get()) == hdf5;
  };
  if (state.verdicts.any(keeps_hdf5)) return nullptr;

  List<Object> ours;
  add_folder(ours, folder_of(*stand_in).get());
  List<Object> process;
  process.add(stock.path.get(), stock.searcher);
  add_process(process, stock.searcher);
  const auto needs_more = [&](const Object& user) {
    return user.file.needs_any([&](std::string_view name) { return name == stock.file.soname(); }) &&
           missing_symbol(user, stock, ours, stand_in->symbol_prefix);
  };
  return process.any(needs_more) ? nullptr : stand_in;
}

const Verdict& judge(const Object& stock) {
  const auto leave_alone = [&](const Text& reason) -> const Verdict& {
    if (reason) warn_once(format("not replacing %s: %s", stock.path.get(), reason.get()));
    return state.verdicts.add(stock, nullptr, nullptr);
  };
  const StandIn* const hdf5 = stand_in_for(stock.file.soname());
  const StandIn* const stand_in = hdf5 != nullptr ? hdf5 : netcdf_stand_in(stock);
  if (stand_in == nullptr) {
    // The C++, Fortran and tools libraries are users like any other.
    return leave_alone(stock.file.defines("H5open") ? format("Pentad has no library with this ABI") : nullptr);
  }
  Text replacement = format("%s/%s.so.%s", folder_of(*stand_in).get(), stand_in->stem, stand_in->version);
  if (!ElfFile(replacement.get())) return leave_alone(format("cannot read %s", replacement.get()));
  if (const Text reason = hdf5 != nullptr ? objection(stock, *hdf5) : nullptr) return leave_alone(reason);
  return state.verdicts.add(stock, stand_in, std::move(replacement));
}

/// Our library for the file at `path`, or null.
const char* replacement_for(const char* path, link_map* requester) {
  const Object stock(path, requester);
  if (!stock.file) return nullptr;
  for (const Verdict& verdict : state.verdicts) {
    if (verdict.id == stock.file.id()) return verdict.replacement.get();
  }
  return judge(stock).replacement.get();
}

/// A wheel keeps the codecs that our libraries need beside the auditor, under names of their own. A library that was
/// swapped in mid-search has the `$ORIGIN` of the stock one, and would not find them. Returns null for any other name.
const char* bundled(const char* name) {
  state.bundled = format("%s/%s", state.own_folder.get(), name);
  return ElfFile(state.bundled.get()) ? state.bundled.get() : nullptr;
}

/// A swap cannot be undone. If a newcomer needs more than we have, the loader will refuse it, and this explains why.
void check_newcomer(link_map* loaded) {
  if (!state.verdicts.any([](const Verdict& verdict) { return verdict.stand_in != nullptr; })) return;
  const Object user(path_of(*loaded), loaded);
  // After a swap in mid-search, our library goes by the path of the stock one.
  if (state.verdicts.any([&](const Verdict& verdict) { return verdict.stand_in && verdict.id == user.file.id(); })) {
    return;
  }
  for (const Verdict& verdict : state.verdicts) {
    if (verdict.stand_in == nullptr) continue;
    const std::string_view our_soname = basename(verdict.replacement.get());
    const auto is_swapped = [&](std::string_view name) { return name == verdict.soname.get() || name == our_soname; };
    if (!user.file.needs_any(is_swapped)) continue;
    const Object stock(verdict.path.get(), loaded);
    if (stock.file.id() != verdict.id) continue;
    List<Object> ours;
    add_folder(ours, folder_of(*verdict.stand_in).get());
    if (const Text reason = missing_symbol(user, stock, ours, verdict.stand_in->symbol_prefix)) {
      warn_once(format("already replaced %s, but %s; load that first", verdict.path.get(), reason.get()));
    }
  }
}

}  // namespace
}  // namespace pentad::run

using namespace pentad::run;

#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned /*version*/) {
  Dl_info self = {};
  if (dladdr(&state, &self) == 0) return 0;
  state.own_folder.reset(realpath(self.dli_fname, nullptr));
  if (!state.own_folder) return 0;
  *std::strrchr(state.own_folder.get(), '/') = '\0';
  return 1;  // Every loader knows the first version, and the later ones only change hooks that we lack.
}

char* la_objsearch(const char* name, uintptr_t* cookie, unsigned flag) {
  const char* replacement = nullptr;
  auto* const requester = reinterpret_cast<link_map*>(*cookie);
  if (constexpr std::string_view own = "pentad:"; std::string_view(name).starts_with(own)) {
    // How julia/Project.toml names our libraries, wherever they are installed.
    replacement = bundled(name + own.size());
  } else if (is_of_interest(name)) {
    // A swap before the search gives our library its true name and $ORIGIN. What only the loader can find comes by
    // again, as a path.
    const Text path = flag == LA_SER_ORIG ? locate(name, requester) : format("%s", name);
    if (path) replacement = replacement_for(path.get(), requester);
  } else if (flag == LA_SER_ORIG && is_of_interest(requester->l_name)) {
    replacement = bundled(name);
  }
  return const_cast<char*>(replacement != nullptr ? replacement : name);
}

unsigned la_objopen(link_map* map, Lmid_t /*lmid*/, uintptr_t* /*cookie*/) {
  check_newcomer(map);
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop

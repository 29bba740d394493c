#include "stand_ins.hpp"

#include <algorithm>
#include <cstdlib>

namespace pentad::run {
namespace {

constexpr StandIn stand_ins[] = {
    {"hdf5-1.14", "libhdf5", "310", "H5"},
    {"hdf5-1.14", "libhdf5_hl", "310", "H5"},
    {"hdf5-2", "libhdf5", "320", "H5"},
    {"hdf5-2", "libhdf5_hl", "320", "H5"},
};

// Its soname does not tell the ABI, and its private names have no common prefix.
constexpr StandIn netcdf_stand_ins[] = {
    {"hdf5-1.14", "libnetcdf", "22", ""},
    {"hdf5-2", "libnetcdf", "22", ""},
};

bool consume(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool matches(std::string_view soname, const StandIn& stand_in) {
  constexpr std::size_t hash_digits = 8;
  if (!consume(soname, stand_in.stem)) return false;
  // auditwheel adds a hash each time that it bundles a library.
  while (consume(soname, "-")) {
    if (soname.find_first_not_of("0123456789abcdef") != hash_digits) return false;
    soname.remove_prefix(hash_digits);
  }
  return consume(soname, ".so.") && consume(soname, stand_in.version) && (soname.empty() || soname.starts_with('.'));
}

}  // namespace

bool is_of_interest(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  const auto is_like = [&](const StandIn& stand_in) { return path.starts_with(stand_in.stem); };
  return std::ranges::any_of(stand_ins, is_like) || std::ranges::any_of(netcdf_stand_ins, is_like);
}

const StandIn* stand_in_for(std::string_view soname) {
  for (const StandIn& stand_in : stand_ins) {
    if (matches(soname, stand_in)) return &stand_in;
  }
  return nullptr;
}

const StandIn* netcdf_stand_in_for(std::string_view soname, const StandIn& hdf5) {
  const char* const keep = std::getenv("PENTAD_KEEP_LIBNETCDF");
  if (keep != nullptr && std::string_view(keep) == "1") return nullptr;
  for (const StandIn& stand_in : netcdf_stand_ins) {
    if (matches(soname, stand_in) && std::string_view(stand_in.folder) == hdf5.folder) return &stand_in;
  }
  return nullptr;
}

}  // namespace pentad::run

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "call.hpp"
#include "filters/plugins.hpp"
#include "filters/registry.hpp"

namespace pentad::netcdf::c {
namespace {

enum : std::uint16_t {
  deflate_id = 1,
  shuffle_id,
  fletcher32_id,
  szip_id,
  bzip2_id = 307,
  blosc_id = 32001,
  zstd_id = 32015,
};

using Parameters = std::vector<std::uint32_t>;

bool is_available(unsigned id) {
  if (id > UINT16_MAX) return false;
  const Filter filter{.id = static_cast<std::uint16_t>(id)};
  return is_built_in_filter(filter.id) || call([&] { require_custom_filter(filter); }) == NC_NOERR;
}

std::optional<Parameters> parameters_of(const Variable& variable, unsigned id) {
  std::vector<Filter> filters = variable.encoding().filters;
  const auto found = std::ranges::find(filters, id, &Filter::id);
  if (found == filters.end()) return std::nullopt;
  return std::move(found->parameters);
}

void add(const Place& place, int varid, unsigned id, const Parameters& parameters) {
  require(!place.is_classic(), NC_ENOTNC4);
  const Variable variable = place.variable(varid);
  require(is_available(id), NC_ENOFILTER);
  if (id == deflate_id) {
    require(parameters.size() == 1, NC_EFILTER);
    require(parameters[0] <= NC_MAX_DEFLATE_LEVEL && !parameters_of(variable, szip_id));
  } else if (id == szip_id) {
    require(parameters.size() == 2, NC_EFILTER);
    std::uint64_t elements = 1;
    for (const std::uint64_t length : variable.shape()) elements *= std::max<std::uint64_t>(length, 1);
    require(parameters[1] % 2 == 0 && parameters[1] <= std::min<std::uint64_t>(elements, NC_MAX_PIXELS_PER_BLOCK));
    require(!parameters_of(variable, deflate_id));
  }
  variable.add_filter({static_cast<std::uint16_t>(id), parameters, id != fletcher32_id});
}

int define(int ncid, int varid, unsigned id, std::initializer_list<unsigned> parameters) {
  return nc_def_var_filter(ncid, varid, id, parameters.size(), parameters.begin());
}

/// Gives whether the variable has the filter, and then its parameters from number `first`, or zeros.
template <class Out>
int describe(int ncid, int varid, unsigned id, int* is_used, std::size_t first = 0,
             std::initializer_list<Out*> outs = {}) {
  return call(ncid, [&](const Place& place) {
    const std::optional<Parameters> found = parameters_of(place.variable(varid), id);
    give(is_used, found.has_value());
    for (Out* out : outs) {
      give(out, found && first < found->size() ? (*found)[first] : 0);
      ++first;
    }
  });
}

}  // namespace

extern "C" {

int nc_plugin_path_ndirs(size_t* count) {
  return call([&] { give(count, plugin_folders().size()); });
}

int nc_plugin_path_get(NCPluginList* folders) {
  return call([&] {
    if (folders == nullptr) return;
    const std::vector<std::string> names = plugin_folders();
    if (folders->dirs == nullptr && !names.empty()) {
      folders->dirs = static_cast<char**>(std::calloc(names.size(), sizeof(char*)));
      require(folders->dirs != nullptr, NC_ENOMEM);
    }
    for (folders->ndirs = 0; folders->ndirs < names.size(); ++folders->ndirs) {
      folders->dirs[folders->ndirs] = strdup(names[folders->ndirs].c_str());
      require(folders->dirs[folders->ndirs] != nullptr, NC_ENOMEM);
    }
  });
}

int nc_plugin_path_set(NCPluginList* folders) {
  return call([&] {
    require(folders != nullptr && (folders->dirs != nullptr || folders->ndirs == 0));
    std::vector<std::string> names;
    for (const char* name : std::span(folders->dirs, folders->ndirs)) names.emplace_back(given(name));
    set_plugin_folders(std::move(names));
  });
}

int ncaux_plugin_path_clear(NCPluginList* folders) {
  if (folders == nullptr || folders->dirs == nullptr) return NC_NOERR;
  nc_free_string(folders->ndirs, folders->dirs);
  std::free(static_cast<void*>(folders->dirs));
  *folders = {};
  return NC_NOERR;
}

int nc_inq_filter_avail(int ncid, unsigned id) {
  return call(ncid,
              [&](const Place& place) { return !place.is_classic() && is_available(id) ? NC_NOERR : NC_ENOFILTER; });
}

int nc_def_var_filter(int ncid, int varid, unsigned id, size_t count, const unsigned* parameters) {
  return call(ncid, [&](const Place& place) {
    require(parameters != nullptr || count == 0);
    add(place, varid, id, {parameters, parameters + count});
  });
}

int nc_inq_var_filter_ids(int ncid, int varid, size_t* count, unsigned* ids) {
  return call(ncid, [&](const Place& place) {
    const std::vector<Filter> filters = place.variable(varid).encoding().filters;
    give(count, filters.size());
    if (ids != nullptr) std::ranges::transform(filters, ids, &Filter::id);
  });
}

int nc_inq_var_filter_info(int ncid, int varid, unsigned id, size_t* count, unsigned* parameters) {
  return call(ncid, [&](const Place& place) {
    std::optional<Parameters> found = parameters_of(place.variable(varid), id);
    if (!found) return NC_ENOFILTER;
    // The file also records what these two work out from the variable.
    if (id == shuffle_id) found->clear();
    if (id == szip_id && found->size() > 2) *found = {(*found)[0] & (NC_SZIP_EC | NC_SZIP_NN), (*found)[1]};
    give(count, found->size());
    give_each(parameters, *found);
    return NC_NOERR;
  });
}

int nc_inq_var_filter(int ncid, int varid, unsigned* first_id, size_t* count, unsigned* parameters) {
  return call(ncid, [&](const Place& place) {
    const std::vector<Filter> filters = place.variable(varid).encoding().filters;
    give(first_id, filters.empty() ? 0 : filters[0].id);
    give(count, 0);
    return filters.empty() ? NC_NOERR : nc_inq_var_filter_info(ncid, varid, filters[0].id, count, parameters);
  });
}

int nc_def_var_deflate(int ncid, int varid, int shuffle, int deflate, int level) {
  return call(ncid, [&](const Place& place) {
    require(!place.is_classic(), NC_ENOTNC4);
    require(deflate == 0 || (level >= NC_MIN_DEFLATE_LEVEL && level <= NC_MAX_DEFLATE_LEVEL));
    if (shuffle != 0) add(place, varid, shuffle_id, {});
    if (deflate != 0 && level > 0) add(place, varid, deflate_id, {static_cast<unsigned>(level)});
  });
}

int nc_inq_var_deflate(int ncid, int varid, int* shuffle, int* deflate, int* level) {
  const int status = describe<int>(ncid, varid, shuffle_id, shuffle);
  return status != NC_NOERR ? status : describe(ncid, varid, deflate_id, deflate, 0, {level});
}

int nc_def_var_fletcher32(int ncid, int varid, int checksum) {
  return checksum != 0 ? define(ncid, varid, fletcher32_id, {}) : nc_inq_varname(ncid, varid, nullptr);
}

int nc_inq_var_fletcher32(int ncid, int varid, int* checksum) {
  return describe<int>(ncid, varid, fletcher32_id, checksum);
}

int nc_def_var_szip(int ncid, int varid, int options, int pixels_per_block) {
  return define(ncid, varid, szip_id, {static_cast<unsigned>(options), static_cast<unsigned>(pixels_per_block)});
}

int nc_inq_var_szip(int ncid, int varid, int* options, int* pixels_per_block) {
  const int status = describe(ncid, varid, szip_id, nullptr, 0, {options, pixels_per_block});
  if (status == NC_NOERR && options != nullptr) *options &= NC_SZIP_EC | NC_SZIP_NN;
  return status;
}

int nc_def_var_bzip2(int ncid, int varid, int level) {
  return level < 1 || level > 9 ? NC_EINVAL : define(ncid, varid, bzip2_id, {static_cast<unsigned>(level)});
}

int nc_inq_var_bzip2(int ncid, int varid, int* is_used, int* level) {
  return describe(ncid, varid, bzip2_id, is_used, 0, {level});
}

int nc_def_var_zstandard(int ncid, int varid, int level) {
  return level < -131072 || level > 22 ? NC_EINVAL : define(ncid, varid, zstd_id, {static_cast<unsigned>(level)});
}

int nc_inq_var_zstandard(int ncid, int varid, int* is_used, int* level) {
  return describe(ncid, varid, zstd_id, is_used, 0, {level});
}

int nc_def_var_blosc(int ncid, int varid, unsigned compressor, unsigned level, unsigned block_size, unsigned shuffle) {
  if (compressor > static_cast<unsigned>(BloscCompressor::zstd) ||
      shuffle > static_cast<unsigned>(BloscShuffle::bits)) {
    return NC_EINVAL;
  }
  return define(ncid, varid, blosc_id, {0, 0, 0, block_size, level, shuffle, compressor});
}

int nc_inq_var_blosc(int ncid, int varid, int* is_used, unsigned* compressor, unsigned* level, unsigned* block_size,
                     unsigned* shuffle) {
  return describe(ncid, varid, blosc_id, is_used, 3, {block_size, level, shuffle, compressor});
}

}  // extern "C"
}  // namespace pentad::netcdf::c

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "base/bytes.hpp"
#include "call.hpp"

namespace pentad::netcdf::c {
namespace {

struct Settings {
  std::mutex mutex;
  std::optional<CacheSettings> cache;
  int alignment_threshold = 0;
  int alignment = 0;
  std::map<std::string, std::string, std::less<>> named;
};

Settings& process_settings() {
  static Settings& settings = *new Settings;
  return settings;
}

template <class Use>
int with_settings(const Use& use) {
  return call([&] {
    Settings& settings = process_settings();
    const std::lock_guard lock(settings.mutex);
    return use(settings);
  });
}

CacheSettings checked_cache(size_t size, size_t slots, float preemption) {
  require(preemption >= 0 && preemption <= 1);
  return {size, slots, preemption};
}

void give_cache(const CacheSettings& cache, size_t* size, size_t* slots, float* preemption) {
  give(size, cache.size.value_or(0));
  give(slots, cache.slots);
  give(preemption, cache.preemption);
}

void give_cache_ints(const CacheSettings& cache, size_t unit, int* size, int* slots, int* percent) {
  give(size, cache.size.value_or(0) / unit);
  give(slots, cache.slots);
  give(percent, static_cast<float>(cache.preemption) * 100);
}

CacheSettings cache_of(const Place& place, int varid) {
  return place.variable(varid).cache().value_or(place.opening->reported_cache);
}

}  // namespace

Options chosen_options(Format format) {
  Options options{format};
  with_settings([&](const Settings& settings) {
    options.cache = settings.cache;
    options.alignment = std::max(settings.alignment, 1);
    options.aligned_from = std::max(settings.alignment_threshold, 0);
  });
  return options;
}

// Until a program chooses, it is told libnetcdf's defaults.
CacheSettings reported_cache() {
  return chosen_options(Format::netcdf4).cache.value_or(CacheSettings{64 * mib, 1000, 0.75});
}

extern "C" {

const char* nc_inq_libvers() { return "4.10.1 of Pentad " PENTAD_VERSION " $"; }
int nc_initialize() { return NC_NOERR; }
int nc_finalize() { return close_all(); }

// As in a libnetcdf that was built without logging.
int nc_set_log_level(int /*level*/) { return NC_NOERR; }

int nc_set_alignment(int threshold, int alignment) {
  return with_settings([&](Settings& settings) {
    settings.alignment_threshold = threshold;
    settings.alignment = alignment;
  });
}

int nc_get_alignment(int* threshold, int* alignment) {
  return with_settings([&](const Settings& settings) {
    give(threshold, settings.alignment_threshold);
    give(alignment, settings.alignment);
  });
}

int nc_rc_set(const char* key, const char* value) {
  return with_settings([&](Settings& settings) { settings.named[std::string(given(key))] = given(value); });
}

char* nc_rc_get(const char* key) {
  char* value = nullptr;
  with_settings([&](const Settings& settings) {
    if (const auto found = settings.named.find(given(key)); found != settings.named.end()) {
      value = strdup(found->second.c_str());
    }
  });
  return value;
}

int nc_set_chunk_cache(size_t size, size_t slots, float preemption) {
  return with_settings([&](Settings& settings) { settings.cache = checked_cache(size, slots, preemption); });
}

int nc_get_chunk_cache(size_t* size, size_t* slots, float* preemption) {
  return call([&] { give_cache(reported_cache(), size, slots, preemption); });
}

int nc_set_var_chunk_cache(int ncid, int varid, size_t size, size_t slots, float preemption) {
  return call(ncid,
              [&](const Place& place) { place.variable(varid).set_cache(checked_cache(size, slots, preemption)); });
}

int nc_get_var_chunk_cache(int ncid, int varid, size_t* size, size_t* slots, float* preemption) {
  return call(ncid, [&](const Place& place) { give_cache(cache_of(place, varid), size, slots, preemption); });
}

int nc_set_chunk_cache_ints(int size, int slots, int preemption) {
  if (size <= 0 || slots <= 0) return NC_EINVAL;
  return nc_set_chunk_cache(static_cast<size_t>(size), static_cast<size_t>(slots),
                            static_cast<float>(preemption) / 100);
}

int nc_get_chunk_cache_ints(int* size, int* slots, int* preemption) {
  return call([&] { give_cache_ints(reported_cache(), 1, size, slots, preemption); });
}

// A negative value stands for the process's setting.
int nc_set_var_chunk_cache_ints(int ncid, int varid, int size, int slots, int preemption) {
  const CacheSettings usual = reported_cache();
  return nc_set_var_chunk_cache(ncid, varid, size >= 0 ? static_cast<size_t>(size) * mib : usual.size.value_or(0),
                                slots >= 0 ? static_cast<size_t>(slots) : usual.slots,
                                static_cast<float>(preemption >= 0 ? preemption / 100.0 : usual.preemption));
}

int nc_get_var_chunk_cache_ints(int ncid, int varid, int* size, int* slots, int* preemption) {
  return call(ncid, [&](const Place& place) { give_cache_ints(cache_of(place, varid), mib, size, slots, preemption); });
}

}  // extern "C"
}  // namespace pentad::netcdf::c

#include "filters/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "filters/codec.hpp"
#include "filters/plugins.hpp"

namespace pentad {
namespace {

constexpr std::array codecs = {&deflate_codec, &shuffle_codec,      &fletcher32_codec, &szip_codec,
                               &nbit_codec,    &scale_offset_codec, &bzip2_codec,      &lzf_codec,
                               &blosc_codec,   &lz4_codec,          &bitshuffle_codec, &zstd_codec};

/// From The HDF Group's list of registered filters.
constexpr auto well_known = std::to_array<std::pair<std::uint16_t, std::string_view>>({
    {305, "lzo"},
    {32003, "snappy"},
    {32013, "zfp"},
    {32014, "fpzip"},
    {32017, "sz"},
    {32018, "fcidecomp"},
    {32019, "jpeg"},
    {32020, "vbz"},
    {32022, "bitgroom"},
    {32023, "granular bitround"},
    {32024, "sz3"},
    {32026, "blosc2"},
    {32028, "sperr"},
});

class Registrations {
 public:
  /// Never destroyed, because a filter may belong to an interpreter that is gone by then.
  static Registrations& instance() {
    static auto* registrations = new Registrations;
    return *registrations;
  }

  void add(std::shared_ptr<const CustomFilter> filter) {
    const std::scoped_lock lock(mutex_);
    // The replaced filter dies with the argument, outside the lock.
    filters_[filter->id].swap(filter);
  }

  std::shared_ptr<const CustomFilter> remove(std::uint16_t id) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(filters_[id], nullptr);
  }

  std::shared_ptr<const CustomFilter> find(std::uint16_t id) {
    const std::scoped_lock lock(mutex_);
    const auto found = filters_.find(id);
    return found == filters_.end() ? nullptr : found->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::uint16_t, std::shared_ptr<const CustomFilter>> filters_;
};

/// Empty if nobody knows it.
std::string custom_name(const Filter& filter) {
  // Plugins record names such as "bitshuffle; see https://...".
  if (!filter.name.empty()) return filter.name.substr(0, filter.name.find(';'));
  if (const auto registered = Registrations::instance().find(filter.id)) return registered->name;
  const auto known = std::ranges::find(well_known, filter.id, [](const auto& entry) { return entry.first; });
  return known == well_known.end() ? "" : std::string(known->second);
}

}  // namespace

const Codec* find_codec(std::uint16_t id) noexcept {
  const auto found = std::ranges::find(codecs, id, &Codec::id);
  return found == codecs.end() ? nullptr : *found;
}

bool is_built_in_filter(std::uint16_t id) noexcept { return find_codec(id) != nullptr; }

bool unregister_filter(std::uint16_t id) { return Registrations::instance().remove(id) != nullptr; }

void register_filter(CustomFilter filter) {
  if (filter.id == 0) fail(Errc::invalid_argument, "filter ID 0 is reserved");
  if (!filter.decode) fail(Errc::invalid_argument, "filter {} has no function to decode", filter.id);
  Registrations::instance().add(std::make_shared<const CustomFilter>(std::move(filter)));
}

std::shared_ptr<const CustomFilter> require_custom_filter(const Filter& filter) {
  if (auto registered = Registrations::instance().find(filter.id)) return registered;
  if (const Plugin* plugin = find_plugin(filter.id)) return plugin->filter;
  fail(Errc::missing_filter,
       "{} is not available: put its plugin in a folder that HDF5_PLUGIN_PATH names, or call register_filter ({})",
       filter_label(filter), describe_plugin_search());
}

std::shared_ptr<const CustomFilter> require_custom_encoder(const Filter& filter) {
  auto custom = require_custom_filter(filter);
  if (!custom->encode)
    fail(Errc::missing_filter, "{} can only decode: writing needs its encoder", filter_label(filter));
  return custom;
}

void configure_custom_filter(Filter& filter) {
  const bool is_registered = Registrations::instance().find(filter.id) != nullptr;
  if (!is_registered && filter.optional && !filter.name.empty() && find_plugin(filter.id) == nullptr) return;
  const auto custom = require_custom_encoder(filter);
  if (!is_registered && find_plugin(filter.id)->completes_parameters) {
    fail(Errc::unsupported, "the plugin for {} needs libhdf5 to set up a new dataset, so it serves only existing ones",
         filter_label(filter));
  }
  if (filter.name.empty()) filter.name = custom->name;
}

std::string filter_label(const Filter& filter) {
  if (const Codec* codec = find_codec(filter.id)) return std::string(codec->name);
  const std::string name = custom_name(filter);
  return name.empty() ? fmt::format("filter {}", filter.id) : fmt::format("filter {} ({})", filter.id, name);
}

std::string to_string(const Filter& filter) {
  std::string name;
  std::string settings;
  if (const Codec* codec = find_codec(filter.id)) {
    name = codec->name;
    if (codec->describe != nullptr) settings = codec->describe(filter);
  } else {
    name = custom_name(filter);
    if (name.empty()) name = filter_label(filter);
    settings = fmt::format("{}", fmt::join(filter.parameters, ", "));
  }
  return settings.empty() ? name : fmt::format("{}({})", name, settings);
}

}  // namespace pentad

#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pentad/filter.hpp"

namespace pentad {

/// The registration or else the plugin for a filter that is not built in. Throws `Errc::missing_filter`, with the
/// remedy, if there is none.
std::shared_ptr<const CustomFilter> require_custom_filter(const Filter& filter);

/// The same, for a filter that must also encode.
std::shared_ptr<const CustomFilter> require_custom_encoder(const Filter& filter);

bool is_built_in_filter(std::uint16_t id) noexcept;
/// Returns whether there was such a registration.
bool unregister_filter(std::uint16_t id);

/// Names a filter that is not built in, and checks that a new dataset can use it. An optional filter that has a name
/// already may be missing, for a dataset that is to be filled with raw chunks.
void configure_custom_filter(Filter& filter);

/// How errors refer to a filter: `deflate`, `filter 32013 (zfp)` or `filter 300`.
std::string filter_label(const Filter& filter);

}  // namespace pentad

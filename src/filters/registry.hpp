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

/// Names a filter that is not built in, and checks that a new dataset can use it.
void configure_custom_filter(Filter& filter);

/// How errors refer to a filter: `deflate`, `filter 32013 (zfp)` or `filter 300`.
std::string filter_label(const Filter& filter);

}  // namespace pentad

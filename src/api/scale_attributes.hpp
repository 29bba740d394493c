#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "pentad/scales.hpp"

// The attributes behind dimension scales, for a layer that keeps track of the attachments itself. It must keep the two
// sides in step.
namespace pentad {

namespace scale_attribute {
inline constexpr std::string_view kind = "CLASS";
inline constexpr std::string_view name = "NAME";
inline constexpr std::string_view scales = "DIMENSION_LIST";
inline constexpr std::string_view users = "REFERENCE_LIST";
}  // namespace scale_attribute

using ScalesByAxis = std::vector<std::vector<Reference>>;

/// An axis that a scale is attached to.
struct ScaleUser {
  Reference dataset;
  std::uint32_t axis = 0;
};

/// Empty if it has none.
ScalesByAxis read_scales(const Dataset& dataset);
/// These two remove the attribute if there is nothing to list.
void write_scales(const Dataset& dataset, const ScalesByAxis& scales);
void write_users(const Dataset& scale, const std::vector<ScaleUser>& users);
/// Makes a scale a plain dataset again.
void unmake_scale(const Dataset& scale);

}  // namespace pentad

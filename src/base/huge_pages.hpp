#pragma once

#include "base/bytes.hpp"
#include "pentad/buffer.hpp"

namespace pentad {

inline constexpr std::size_t huge_page = 2 * mib;

/// For a caller's memory that is about to be filled completely. If it is large and fresh, faulting it in then takes a
/// quarter of the time. The contents stay as they are.
void prefer_huge_pages(MutableBytes memory) noexcept;

}  // namespace pentad

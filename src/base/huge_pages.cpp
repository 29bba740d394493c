#include "base/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace pentad {

void prefer_huge_pages(MutableBytes memory) noexcept {
  void* start = memory.data();
  std::size_t size = memory.size();
  if (std::align(huge_page, 2 * huge_page, start, size) != nullptr)
    madvise(start, size - size % huge_page, MADV_HUGEPAGE);
}

}  // namespace pentad

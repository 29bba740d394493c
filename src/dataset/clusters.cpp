#include "dataset/clusters.hpp"

#include "dataset/chunked_array.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t largest_cluster = 64 * kib;

}  // namespace

void for_each_cluster(const Part& part, std::size_t element_size, FunctionRef<void(std::span<const Run>)> visit) {
  const std::uint64_t longest_short = shortest_direct_run / element_size;
  const std::uint64_t widest_gap = call_cost / element_size;
  const std::uint64_t widest = largest_cluster / element_size;
  SmallVector<Run, 4> cluster;
  part.for_each_run([&](std::uint64_t stored, std::uint64_t memory, std::uint64_t length) {
    // A run that goes back has a gap that wraps around.
    if (!cluster.empty() && (length >= longest_short || cluster.back().length >= longest_short ||
                             stored - cluster.back().end() > widest_gap || stored - cluster[0].stored > widest)) {
      visit(cluster);
      cluster.clear();
    }
    cluster.push_back({stored, memory, length});
  });
  visit(cluster);
}

}  // namespace pentad

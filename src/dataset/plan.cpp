#include "dataset/plan.hpp"

#include <algorithm>

namespace pentad {
namespace {

using RunVisitor = FunctionRef<void(std::uint64_t, std::uint64_t, std::uint64_t)>;

void visit_runs(std::span<const Loop> loops, std::uint64_t stored, std::uint64_t memory, std::uint64_t length,
                RunVisitor visit) {
  if (loops.empty()) return visit(stored, memory, length);
  const Loop& outer = loops.back();
  for (std::uint64_t turn = 0; turn < outer.count; ++turn) {
    visit_runs(loops.first(loops.size() - 1), stored + turn * outer.stored, memory + turn * outer.memory, length,
               visit);
  }
}

}  // namespace

std::uint64_t Part::runs() const {
  std::uint64_t total = 0;
  for (const Piece& piece : pieces) {
    std::uint64_t count = 1;
    for (const Loop& loop : loops_of(piece)) count *= loop.count;
    total += count;
  }
  return total;
}

Extent Part::span() const {
  std::uint64_t first = pieces[0].stored;
  std::uint64_t end = 0;
  for (const Piece& piece : pieces) {
    std::uint64_t reach = piece.stored + piece.length;
    for (const Loop& loop : loops_of(piece)) reach += (loop.count - 1) * loop.stored;
    first = std::min(first, piece.stored);
    end = std::max(end, reach);
  }
  return {first, end - first};
}

void Part::for_each_run(RunVisitor visit) const {
  for (const Piece& piece : pieces) visit_runs(loops_of(piece), piece.stored, piece.memory, piece.length, visit);
}

void plan(const PlanRequest& request, BatchVisitor run) {
  if (!request.selection.is_only_slices()) {
    if (const Selection::Points* points = request.selection.as_points()) return plan_points(*points, request.grid, run);
    if (const SpanTree* region = request.selection.as_region()) return plan_region(*region, request.grid, run);
  }
  plan_slices(request, run);
}

}  // namespace pentad

#pragma once

#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "dataset/chunk_grid.hpp"
#include "pentad/selection.hpp"

// A plan says which elements of which chunks go where in the caller's memory. It is pure arithmetic, counted in
// elements.
namespace pentad {

/// A repetition, and how far each turn moves in the chunk and in memory.
struct Loop {
  std::uint64_t count;
  std::uint64_t stored;
  std::uint64_t memory;
};

/// A run of elements that lie side by side both in a chunk and in memory, repeated by loops.
struct Piece {
  std::uint64_t stored;
  std::uint64_t memory;
  std::uint64_t length;
  std::size_t first_loop;
  std::size_t loops;
};

/// All that a selection takes from one chunk.
struct Part {
  ChunkCoordinates chunk;
  std::span<const Piece> pieces;
  const Loop* all_loops;
  std::uint64_t elements;
  /// Whether an element may be taken more than once, so that `elements` says nothing about covering the chunk.
  bool may_repeat;

  /// Innermost first.
  std::span<const Loop> loops_of(const Piece& piece) const { return {all_loops + piece.first_loop, piece.loops}; }
  bool is_one_run() const { return pieces.size() == 1 && pieces[0].loops == 0; }
  bool covers(std::uint64_t all) const { return !may_repeat && elements == all; }
  std::uint64_t runs() const;
  /// From the first element taken to the last.
  Extent span() const;
  void for_each_run(FunctionRef<void(std::uint64_t stored, std::uint64_t memory, std::uint64_t length)> visit) const;
};

/// The parts for some of a selection's chunks. A chunk appears once in a whole plan.
class Batch {
 public:
  Batch(std::size_t rank, bool may_repeat) noexcept : rank_(rank), may_repeat_(may_repeat) {}

  std::size_t size() const noexcept { return entries_.size(); }
  Part operator[](std::size_t index) const noexcept {
    const std::size_t first = index == 0 ? 0 : entries_[index - 1].pieces_end;
    return {{coordinates_.data() + index * rank_, rank_},
            {pieces_.data() + first, entries_[index].pieces_end - first},
            loops_.data(),
            entries_[index].elements,
            may_repeat_};
  }

  /// Starts a piece of one element.
  void add_piece(std::uint64_t stored, std::uint64_t memory) {
    pieces_.push_back({stored, memory, 1, loops_.size(), 0});
  }
  /// Puts a loop around the latest piece, or lengthens what it has where the two are one progression.
  void repeat(Loop loop) {
    if (loop.count == 1) return;
    Piece& piece = pieces_.back();
    if (piece.loops == 0 && loop.stored == piece.length && loop.memory == piece.length) {
      piece.length *= loop.count;
    } else if (piece.loops > 0 && loop.stored == loops_.back().count * loops_.back().stored &&
               loop.memory == loops_.back().count * loops_.back().memory) {
      loops_.back().count *= loop.count;
    } else {
      loops_.push_back(loop);
      ++piece.loops;
    }
  }
  /// Ends the part that the latest pieces belong to. The caller fills in the chunk's coordinates.
  std::uint64_t* end_part(std::uint64_t elements) {
    entries_.push_back({pieces_.size(), elements});
    return coordinates_.extend(rank_);
  }

  /// Batches keep the memory of a plan small however many chunks it touches.
  bool is_full() const noexcept { return entries_.size() >= 2048 || pieces_.size() >= 8192; }
  void clear() noexcept {
    entries_.clear();
    coordinates_.clear();
    pieces_.clear();
    loops_.clear();
  }

 private:
  struct Entry {
    std::size_t pieces_end;
    std::uint64_t elements;
  };

  std::size_t rank_;
  bool may_repeat_;
  SmallVector<Entry, 16> entries_;
  SmallVector<std::uint64_t, 48> coordinates_;
  SmallVector<Piece, 16> pieces_;
  SmallVector<Loop, 32> loops_;
};

using BatchVisitor = FunctionRef<void(const Batch&)>;

struct PlanRequest {
  /// Already checked against `extent`, and not empty.
  const Selection& selection;
  const Shape& extent;
  const ChunkGrid& grid;
  /// For a selection of slices: how far apart in memory the indices taken on each axis go. Null for dense memory.
  const Shape* memory_strides = nullptr;
};

/// Chunks come in row-major order.
void plan(const PlanRequest& request, BatchVisitor run);

void plan_slices(const PlanRequest& request, BatchVisitor run);
void plan_points(const Selection::Points& points, const ChunkGrid& grid, BatchVisitor run);
void plan_region(const SpanTree& region, const ChunkGrid& grid, BatchVisitor run);

}  // namespace pentad

#include "dataset/transfer.hpp"

#include <utility>

#include "convert/copy.hpp"

namespace pentad {
namespace {

enum class Direction : std::uint8_t { to_memory, to_chunk };

template <Direction Way>
class Transfer {
 public:
  /// A `from_size` of zero repeats one element.
  Transfer(const std::byte* from, std::size_t from_size, std::uint64_t first, std::byte* to,
           const Conversion& conversion, const ConversionContext& context)
      : from_(from), from_size_(from_size), first_(first), to_(to), conversion_(conversion), context_(context) {}

  void run(const Part& part) const {
    const bool copies_runs = conversion_.is_copy() && from_size_ != 0;
    for (const Piece& piece : part.pieces) {
      if (copies_runs && piece.loops == 0) {
        copy_run(input(piece.stored, piece.memory), output(piece.stored, piece.memory), piece.length * from_size_);
      } else {
        nest(part.loops_of(piece), piece.stored, piece.memory, piece.length, copies_runs);
      }
    }
  }

 private:
  static constexpr bool reads = Way == Direction::to_memory;

  const std::byte* input(std::uint64_t stored, std::uint64_t memory) const {
    return from_ + (reads ? stored - first_ : memory) * from_size_;
  }
  std::byte* output(std::uint64_t stored, std::uint64_t memory) const {
    return to_ + (reads ? memory : stored) * conversion_.to_size();
  }
  std::pair<StridedInput, StridedOutput> ends(std::uint64_t stored, std::uint64_t memory, const Loop& loop) const {
    return {{input(stored, memory), (reads ? loop.stored : loop.memory) * from_size_},
            {output(stored, memory), (reads ? loop.memory : loop.stored) * conversion_.to_size()}};
  }

  void nest(std::span<const Loop> loops, std::uint64_t stored, std::uint64_t memory, std::uint64_t length,
            bool copies_runs) const {
    if (loops.size() > 1) {
      const Loop& outer = loops.back();
      for (std::uint64_t turn = 0; turn < outer.count; ++turn) {
        nest(loops.first(loops.size() - 1), stored + turn * outer.stored, memory + turn * outer.memory, length,
             copies_runs);
      }
      return;
    }
    Loop across = loops.empty() ? Loop{1, 0, 0} : loops[0];
    if (copies_runs) {
      const auto [from, to] = ends(stored, memory, across);
      copy_strided(from, to, across.count, length * from_size_);
      return;
    }
    // Each call has a fixed cost, so short runs are converted across instead of along.
    Loop along{length, 1, 1};
    if (length < 8 && length < across.count) std::swap(along, across);
    for (std::uint64_t turn = 0; turn < across.count; ++turn) {
      convert(stored + turn * across.stored, memory + turn * across.memory, along);
    }
  }

  void convert(std::uint64_t stored, std::uint64_t memory, const Loop& loop) const {
    const auto [from, to] = ends(stored, memory, loop);
    try {
      conversion_.run(from, to, loop.count, context_);
    } catch (ValueError& error) {
      error.index = memory + error.index * loop.memory;
      throw;
    }
  }

  const std::byte* from_;
  std::size_t from_size_;
  std::uint64_t first_;
  std::byte* to_;
  const Conversion& conversion_;
  const ConversionContext& context_;
};

}  // namespace

void copy_to_memory(const Part& part, const std::byte* chunk, std::uint64_t first, std::byte* memory,
                    const Conversion& conversion, const ConversionContext& context) {
  Transfer<Direction::to_memory>(chunk, conversion.from_size(), first, memory, conversion, context).run(part);
}

void copy_to_chunk(const Part& part, const std::byte* memory, std::byte* chunk, const Conversion& conversion,
                   const ConversionContext& context) {
  Transfer<Direction::to_chunk>(memory, conversion.from_size(), 0, chunk, conversion, context).run(part);
}

void fill_memory(const Part& part, const std::byte* element, std::byte* memory, const Conversion& conversion) {
  const ConversionContext context;
  Transfer<Direction::to_memory>(element, 0, 0, memory, conversion, context).run(part);
}

void fill_elements(MutableBytes elements, Bytes element) {
  if (element.empty()) return zero_bytes(elements);
  copy_strided({element.data(), 0}, {elements.data(), element.size()}, elements.size() / element.size(),
               element.size());
}

}  // namespace pentad

#include "netcdf/classic_array.hpp"

#include <algorithm>

#include "base/thread_pool.hpp"
#include "dataset/chunked_array.hpp"
#include "dataset/transfer.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

/// The least work that is worth a task.
constexpr std::uint64_t task_bytes = mib;

bool is_interleaved(const ClassicArray& array) { return array.slab_stride != array.slab_elements * array.type.size(); }

/// Boxes that each lie in one piece in the file, for the planner to treat as chunks.
class Tiles {
 public:
  Tiles(const ClassicArray& array, const Shape& shape)
      : shape_(shape), grid_(ChunkGrid::tiling(unbroken(array, shape), array.type.size())) {}

  void for_each_batch(const Selection& selection, BatchVisitor run) const { plan({selection, shape_, grid_}, run); }
  std::uint64_t elements() const noexcept { return grid_.elements; }

  std::uint64_t first_element(const Part& part) const {
    std::uint64_t first = 0;
    for (std::size_t axis = 0; axis < shape_.rank(); ++axis) {
      first = first * shape_[axis] + part.chunk[axis] * grid_.chunk[axis];
    }
    return first;
  }

 private:
  static Shape unbroken(const ClassicArray& array, Shape shape) {
    if (is_interleaved(array)) shape[0] = 1;
    return shape;
  }

  const Shape& shape_;
  ChunkGrid grid_;
};

bool is_sparse(const Part& part, std::size_t element_size) {
  return part.runs() * call_cost < (part.span().size - std::min(part.span().size, part.elements)) * element_size;
}

/// Reads one tile's share of a selection. `tile` is the address of its first element.
void read_part(const Storage& storage, std::uint64_t tile, const Part& part, const Conversion& conversion,
               std::byte* memory, const ConversionContext& context, Buffer& room) {
  const std::size_t size = conversion.from_size();
  const auto fetch = [&](std::uint64_t first, std::uint64_t count) {
    room.resize(count * size);
    storage.read_one(tile + first * size, room);
    return room.data();
  };
  if (!part.is_one_run() && !is_sparse(part, size)) {
    const Extent span = part.span();
    return copy_to_memory(part, fetch(span.address, span.size), span.address, memory, conversion, context);
  }
  part.for_each_run([&](std::uint64_t stored, std::uint64_t place, std::uint64_t length) {
    std::byte* const out = memory + place * conversion.to_size();
    if (conversion.is_copy()) return storage.read_one(tile + stored * size, {out, length * size});
    conversion.run({fetch(stored, length), size}, {out, conversion.to_size()}, length, context);
  });
}

/// Throws what converting all the elements would throw.
void rehearse(const Conversion& conversion, const std::byte* memory, std::uint64_t count, Buffer& room) {
  const std::size_t batch = room.size() / conversion.to_size();
  for (std::uint64_t done = 0; done < count; done += batch) {
    conversion.run({memory + done * conversion.from_size(), conversion.from_size()},
                   {room.data(), conversion.to_size()}, std::min(batch, count - done));
  }
}

}  // namespace

void ClassicArray::read(const Storage& storage, const Shape& shape, const Target& memory,
                        const Selection& selection) const {
  const Conversion conversion(type, memory.type, memory.misfit);
  const Shape selected = selection.shape_in(shape);
  // A damaged header must not cause a huge allocation.
  require_inside(begin, std::min(selected.elements(), shape.elements()) * type.size(), storage.size());
  std::byte* const out = make_room(memory, selected);
  const Tiles tiles(*this, shape);
  tiles.for_each_batch(selection, [&](const Batch& batch) {
    const std::uint64_t cost = call_cost + batch[0].elements * type.size();
    const std::size_t share = memory.type.is_plain() ? divide_up(task_bytes, cost) : batch.size();
    const auto run = [&](std::size_t task) {
      Buffer room;
      for (std::size_t index = task * share; index < std::min(batch.size(), (task + 1) * share); ++index) {
        const Part part = batch[index];
        read_part(storage, address_of(tiles.first_element(part)), part, conversion, out, {.arena = memory.arena}, room);
      }
    };
    batch.size() <= share ? run(0) : parallel_for(divide_up(batch.size(), share), run);
  });
}

void ClassicArray::write(Storage& storage, const Shape& shape, const Source& memory, const Selection& selection) {
  if (memory.part != nullptr) fail(Errc::unsupported, "a classic file cannot be written from part of an array");
  const Conversion conversion(memory.type, type, memory.misfit);
  const auto* const in = static_cast<const std::byte*>(memory.data);
  const std::size_t size = type.size();
  const Tiles tiles(*this, shape);
  Buffer tile(tiles.elements() * size);
  if (conversion.can_refuse()) rehearse(conversion, in, memory.shape.elements(), tile);
  tiles.for_each_batch(selection, [&](const Batch& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Part part = batch[index];
      const std::uint64_t first = tiles.first_element(part);
      const Extent span = part.span();
      const auto bytes = [&](std::uint64_t start, std::uint64_t count) {
        return MutableBytes(tile).subspan(start * size, count * size);
      };
      const auto store = [&](std::uint64_t start, std::uint64_t /*place*/, std::uint64_t count) {
        storage.write_one(address_of(first + start), bytes(start, count));
      };
      const bool has_gaps = !part.covers(span.size);
      const bool by_runs = has_gaps && is_sparse(part, size);
      settle(storage, first + (has_gaps ? span.end() : span.address));
      if (has_gaps && !by_runs) storage.read_one(address_of(first + span.address), bytes(span.address, span.size));
      copy_to_chunk(part, in, tile.data(), conversion);
      by_runs ? part.for_each_run(store) : store(span.address, 0, span.size);
      settled = std::max(settled, first + span.end());
    }
  });
}

void ClassicArray::settle(Storage& storage, std::uint64_t count) {
  if (fill.empty()) settled = std::max(settled, count);
  if (settled >= count) return;
  const std::size_t size = type.size();
  const bool is_broken = is_interleaved(*this);
  Buffer block(std::min({count - settled, mib / size, is_broken ? slab_elements : count}) * size);
  fill_elements(block, fill);
  while (settled < count) {
    const std::uint64_t run = is_broken ? slab_elements - settled % slab_elements : count;
    const std::uint64_t length = std::min({count - settled, block.size() / size, run});
    storage.write_one(address_of(settled), Bytes(block).first(length * size));
    settled += length;
  }
}

}  // namespace pentad::netcdf

#include "dataset/chunk_store.hpp"

#include "base/arithmetic.hpp"

namespace pentad {

ChunkStore::ChunkStore(ChunkGrid grid, std::size_t element_size, Pipeline pipeline)
    : grid_(std::move(grid)),
      element_size_(element_size),
      chunk_size_(checked_multiply(grid_.elements, element_size)),
      pipeline_(std::move(pipeline)) {}

Bytes ChunkStore::fetch(Extent extent, Buffer& room) {
  if (const Bytes bytes = resident(extent); !bytes.empty()) return bytes;
  room.resize(0);
  room.resize(extent.size);
  const MutableBytes out = room;
  read(extent.address, {&out, 1});
  return out;
}

Extent ChunkStore::place(ChunkCoordinates /*chunk*/, std::uint64_t /*size*/, std::uint32_t /*filter_mask*/) {
  fail(Errc::invalid_argument, "the dataset is not chunked");
}

void ChunkStore::write_zeros(Extent /*extent*/) { fail(Errc::invalid_argument, "the dataset is not chunked"); }

}  // namespace pentad

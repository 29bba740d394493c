#include "dataset/chunked_array.hpp"

namespace pentad {

void ChunkedArray::decode(ChunkCoordinates chunk, const ChunkRecord& record, Bytes stored, MutableBytes out) {
  with_context(
      [&] {
        return fmt::format("chunk {} at {:#x}", to_string(store->grid().origin_of(chunk)), record.extent.address);
      },
      [&] { store->pipeline().decode(stored, record.filter_mask, out); });
  cache.count_decoded(out.size());
}

void ChunkedArray::load(ChunkCoordinates chunk, const ChunkRecord& record, MutableBytes out) {
  if (store->is_filtered()) {
    Buffer room;
    decode(chunk, record, store->fetch(record.extent, room), out);
  } else {
    const MutableBytes stored = out.first(record.extent.size);
    store->read(record.extent.address, {&stored, 1});
  }
}

void ChunkedArray::prepare_load(CachedChunk& entry, const ChunkRecord& record) {
  entry.task = Task([this, &entry, record] { load(entry.coordinates, record, entry.bytes); });
}

}  // namespace pentad

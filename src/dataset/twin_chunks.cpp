#include "dataset/twin_chunks.hpp"

#include <algorithm>
#include <vector>

#include "dataset/chunk_store.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t piece_size = 1 * mib;

}  // namespace

TwinChunks::~TwinChunks() {
  if (!file_.is_own()) return;
  for (const auto& [address, twin] : twins_) file_.space().release(twin.block);
}

bool TwinChunks::is_published(Extent stored) const {
  const auto found = twins_.find(stored.address);
  return found != twins_.end() ? !found->second.is_published : file_.space().is_published(stored.address);
}

Extent TwinChunks::swap(ChunkCoordinates chunk, Extent stored) {
  const auto old = twins_.extract(stored.address);
  const Extent block = old ? old.mapped().block : file_.space().allocate(stored.size, data_alignment(stored.size));
  const Extent lag = old ? old.mapped().lag : Extent{0, stored.size};
  Buffer room(std::min(lag.size, piece_size));
  for (std::uint64_t offset = lag.address; offset < lag.end(); offset += room.size()) {
    const MutableBytes piece = MutableBytes(room).first(std::min(room.size(), lag.end() - offset));
    file_.read(stored.address + offset, {&piece, 1});
    file_.write(block.address + offset, piece);
  }
  twins_.emplace(block.address, Twin{Shape(chunk), stored, {0, 0}});
  return block;
}

void TwinChunks::note_change(Extent stored, Extent bytes) {
  const auto found = twins_.find(stored.address);
  if (found == twins_.end()) return;
  Extent& lag = found->second.lag;
  const std::uint64_t start = lag.size > 0 ? std::min(lag.address, bytes.address) : bytes.address;
  lag = {start, std::max(lag.end(), bytes.end()) - start};
}

void TwinChunks::drop(Extent stored) {
  if (const auto old = twins_.extract(stored.address)) file_.space().release(old.mapped().block);
}

void TwinChunks::publish(FunctionRef<bool(ChunkCoordinates)> are_of_use) {
  for (auto next = twins_.begin(); next != twins_.end();) {
    Twin& twin = next->second;
    if (std::exchange(twin.is_published, false) && are_of_use(twin.chunk)) {
      ++next;
    } else {
      file_.space().release(twin.block);
      next = twins_.erase(next);
    }
  }
}

void TwinChunks::move_back(FunctionRef<void(ChunkCoordinates, Extent)> moved) {
  std::vector<std::pair<Shape, Extent>> late;
  for (const auto& [address, twin] : twins_) {
    if (twin.block.address < address) late.emplace_back(twin.chunk, Extent{address, twin.block.size});
  }
  for (const auto& [chunk, stored] : late) moved(chunk, swap(chunk, stored));
}

}  // namespace pentad

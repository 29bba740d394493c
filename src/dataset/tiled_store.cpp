#include "dataset/tiled_store.hpp"

#include <algorithm>
#include <utility>

namespace pentad {
namespace {

class ContiguousStore final : public TiledStore {
 public:
  explicit ContiguousStore(const StoreContext& context)
      : TiledStore(context),
        file_(context.file),
        data_{context.layout.address, total_size()},
        is_plain_(context.type.is_plain()) {
    if (data_.size == 0) data_.address = no_address;
    if (!data_.exists()) return;
    if (context.layout.size < data_.size) {
      fail(Errc::corrupt, "damaged layout: it has room for {} of the dataset's {} bytes", context.layout.size,
           data_.size);
    }
    file_.require_inside(data_);
  }

  void read(Address address, std::span<const MutableBytes> parts) override {
    // Small datasets lie side by side and among their headers, so they share the reads of metadata.
    if (data_.size <= 16 * kib && parts.size() == 1) return file_.read_small(address, parts[0]);
    file_.read(address, parts);
  }

  Bytes resident(Extent extent) override { return file_.resident(extent); }
  const Transaction* file() const override { return &file_; }
  bool runs_on_any_thread() const override { return file_.storage().runs_on_any_thread(); }

  void prepare_write(bool covers_everything, const FillValue& fill) override {
    // A torn pointer into a heap is garbage, so published ones are never overwritten.
    if (data_.exists() && (is_plain_ || !file_.space().is_published(data_.address))) return;
    const Extent old = std::exchange(data_, file_.space().allocate(data_.size, data_alignment(data_.size)));
    if (!covers_everything) initialize(old, fill);
    file_.space().release(old);
  }

  void write(Address address, std::span<const Bytes> parts) override { file_.write(address, parts); }
  std::uint64_t stored_size() override { return data_.exists() ? data_.size : 0; }

  void for_each_block(BlockVisitor visit) override {
    if (data_.exists()) visit(data_, "dataset");
  }

  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    layout.address = data_.address;
    layout.size = data_.size;
    return false;
  }

 private:
  Address start() const override { return data_.address; }

  /// Copies `old` if it exists, and fills otherwise.
  void initialize(Extent old, const FillValue& fill) {
    if (!old.exists() && fill.element.empty()) return file_.write_zeros(data_);
    Buffer tile(chunk_size());
    for (std::uint64_t done = 0; done < data_.size; done += tile.size()) {
      const MutableBytes part = MutableBytes(tile).first(std::min(tile.size(), data_.size - done));
      if (old.exists()) {
        file_.read(old.address + done, {&part, 1});
      } else {
        fill.spread(part);
      }
      file_.write(data_.address + done, part);
    }
  }

  Transaction& file_;
  Extent data_;
  bool is_plain_;
};

/// The elements are part of the layout message, so they are published with the header.
class CompactStore final : public TiledStore {
 public:
  explicit CompactStore(const StoreContext& context) : TiledStore(context) {
    // JLD2 writes an empty string with no bytes, which is taken for one NUL.
    static constexpr std::byte nul{};
    const bool is_empty_string = context.layout.compact.empty() && context.type.type_class() == TypeClass::string;
    const Bytes stored = is_empty_string ? Bytes(&nul, 1) : Bytes(context.layout.compact);
    if (stored.size() < total_size()) {
      fail(Errc::corrupt, "damaged layout: it holds {} of the dataset's {} bytes", stored.size(), total_size());
    }
    bytes_ = Buffer::copy_of(stored.first(total_size()));
  }

  void read(Address address, std::span<const MutableBytes> parts) override {
    for (const MutableBytes part : parts) {
      copy_bytes(resident({address, part.size()}), part.data());
      address += part.size();
    }
  }

  Bytes resident(Extent extent) override { return Bytes(bytes_).subspan(extent.address, extent.size); }
  bool runs_on_any_thread() const override { return true; }

  void write(Address address, std::span<const Bytes> parts) override {
    for (const Bytes part : parts) {
      copy_bytes(part, bytes_.data() + address);
      address += part.size();
    }
  }

  std::uint64_t stored_size() override { return bytes_.size(); }
  void for_each_block(BlockVisitor /*visit*/) override {}
  bool write_out(format::DataLayout& layout, Annex /*annex*/) override {
    layout.compact = bytes_;
    return false;
  }

 private:
  Address start() const override { return 0; }

  Buffer bytes_;
};

}  // namespace

TiledStore::TiledStore(const StoreContext& context, const Shape& largest)
    : ChunkStore(ChunkGrid::tiling(largest, context.type.size()), context.type.size()), shape_(context.space.shape) {}

std::optional<ChunkRecord> TiledStore::locate(ChunkCoordinates tile) {
  if (start() == no_address) return std::nullopt;
  std::uint64_t first = 0;
  for (std::size_t axis = 0; axis < tile.size(); ++axis) first = first * shape_[axis] + tile[axis] * grid().chunk[axis];
  return ChunkRecord{{start() + first * element_size(), grid().elements_inside(tile, shape_) * element_size()}};
}

std::unique_ptr<ChunkStore> open_contiguous_store(const StoreContext& context) {
  return std::make_unique<ContiguousStore>(context);
}

std::unique_ptr<ChunkStore> open_compact_store(const StoreContext& context) {
  return std::make_unique<CompactStore>(context);
}

}  // namespace pentad

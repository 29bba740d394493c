#include "structures/chunk_index.hpp"

#include <algorithm>

#include "format/btree2_node.hpp"

namespace pentad {

format::ChunkRecordFormat IndexedDataset::record_format() const {
  return format::ChunkRecordFormat::for_new_index(
      is_filtered, checked_multiply(layout.chunk.elements(), layout.element_size), layout.version, file.widths());
}

std::unique_ptr<ChunkIndex> open_chunk_index(const IndexedDataset& dataset) {
  switch (dataset.layout.index) {
    case format::IndexKind::btree1: return open_btree1_index(dataset);
    case format::IndexKind::single_chunk: return open_single_chunk_index(dataset);
    case format::IndexKind::implicit: return open_implicit_index(dataset);
    case format::IndexKind::fixed_array: return open_fixed_array_index(dataset);
    case format::IndexKind::extensible_array: return open_extensible_array_index(dataset);
    case format::IndexKind::btree2: break;
  }
  return open_btree2_index(dataset);
}

void choose_newer_index(format::DataLayout& layout, const Shape& max_shape, bool is_filtered) {
  Encoder parameters({});
  const auto unlimited_axes = std::ranges::count(max_shape, unlimited);
  if (unlimited_axes > 1) {
    const format::BTree2Header tree{.node_size = 2048};
    layout.index = format::IndexKind::btree2;
    parameters.u32(tree.node_size);
    parameters.u8(tree.split_percent);
    parameters.u8(tree.merge_percent);
  } else if (unlimited_axes == 1) {
    const format::ExtensibleArrayHeader array;
    layout.index = format::IndexKind::extensible_array;
    parameters.u8(array.index_bits);
    parameters.u8(array.inline_elements);
    parameters.u8(array.fewest_pointers);
    parameters.u8(array.smallest_block);
    parameters.u8(array.page_bits);
  } else if (max_shape == layout.chunk) {
    layout.index = format::IndexKind::single_chunk;
    layout.size = is_filtered ? 0 : format::unknown_size;
  } else {
    layout.index = format::IndexKind::fixed_array;
    parameters.u8(format::FixedArrayHeader().page_bits);
  }
  layout.version = std::max<std::uint8_t>(layout.version, 4);
  layout.index_parameters.clear();
  layout.index_parameters.append(parameters.view());
}

}  // namespace pentad

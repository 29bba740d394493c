// Where a dataset's bytes are, and chunks as they are stored.

#include <algorithm>

#include "api/handles.hpp"
#include "api/whereabouts.hpp"
#include "datasets.hpp"

namespace pentad::hdf5 {
namespace {

std::shared_ptr<const std::vector<ChunkInfo>> chunks_of(DatasetHandle& handle) {
  auto chunks = handle.chunks.load();
  if (!chunks) chunks = std::make_shared<const std::vector<ChunkInfo>>(handle.dataset.stored_chunks());
  if (!handle.opening()->access->file().is_writable()) handle.chunks = chunks;
  return chunks;
}

Shape origin_in(const Dataset& dataset, const hsize_t* origin) {
  return Shape(std::span(&given(origin), dataset.chunks().rank()));
}

/// The chunk that holds an element, if it is stored.
std::optional<ChunkInfo> chunk_at(const Dataset& dataset, const hsize_t* position) {
  Shape origin = origin_in(dataset, position);
  std::ranges::transform(origin, dataset.chunks(), origin.begin(),
                         [](std::uint64_t index, std::uint64_t chunk) { return index - index % chunk; });
  const bool is_inside =
      std::ranges::equal(origin, dataset.shape(), std::less()) || dataset.layout() != Layout::chunked;
  return is_inside ? dataset.stored_chunk(origin) : std::nullopt;
}

RawChunk read_chunk(hid_t id, const hsize_t* origin) {
  const auto handle = handle_of<DatasetHandle>(id);
  std::optional<RawChunk> chunk = handle->dataset.read_raw_chunk(origin_in(handle->dataset, origin));
  if (!chunk) fail(Errc::not_found, "the chunk's storage is not allocated");
  return std::move(*chunk);
}

void report(const ChunkInfo& chunk, unsigned* filter_mask, haddr_t* address, hsize_t* size) {
  set_if_wanted(filter_mask, chunk.filter_mask);
  set_if_wanted(address, chunk.offset);
  set_if_wanted(size, chunk.size);
}

}  // namespace

extern "C" {

hsize_t H5Dget_storage_size(hid_t dataset) {
  return api(inspect_dataset, [&] { return handle_of<DatasetHandle>(dataset)->dataset.stored_size(); });
}

herr_t H5Dget_space_status(hid_t id, H5D_space_status_t* status) {
  return api(inspect_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(id);
    const Dataset& dataset = handle->dataset;
    const bool has_space = dataset.stored_size() > 0 || !dataset.external_segments().empty() ||
                           dataset.layout() == Layout::virtual_sources;
    given(status) = has_space ? H5D_SPACE_STATUS_ALLOCATED : H5D_SPACE_STATUS_NOT_ALLOCATED;
    if (!has_space || dataset.layout() != Layout::chunked) return;
    Shape grid = dataset.shape();
    std::ranges::transform(grid, dataset.chunks(), grid.begin(),
                           [](std::uint64_t length, std::uint64_t chunk) { return divide_up(length, chunk); });
    if (chunks_of(*handle)->size() < grid.elements()) *status = H5D_SPACE_STATUS_PART_ALLOCATED;
  });
}

haddr_t H5Dget_offset(hid_t id) {
  haddr_t offset = HADDR_UNDEF;
  api(inspect_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(id);
    const Dataset& dataset = handle->dataset;
    offset = data_offset(dataset).value_or(HADDR_UNDEF);
    // The caller may be about to map the elements, as HDF5.jl and JLD.jl do, with no flush.
    if (offset != HADDR_UNDEF && Handles::access(dataset).is_writable())
      Handles::change(dataset, [&] { Handles::object(dataset).file().transaction.send_writes(); });
  });
  return offset;
}

herr_t H5Dget_num_chunks(hid_t dataset, hid_t /*space*/, hsize_t* count) {
  return api(inspect_dataset, [&] { given(count) = chunks_of(*handle_of<DatasetHandle>(dataset))->size(); });
}

herr_t H5Dget_chunk_info(hid_t dataset, hid_t /*space*/, hsize_t index, hsize_t* origin, unsigned* filter_mask,
                         haddr_t* address, hsize_t* size) {
  return api(inspect_dataset, [&] {
    const auto chunks = chunks_of(*handle_of<DatasetHandle>(dataset));
    if (index >= chunks->size()) fail(Errc::out_of_range, "there is no chunk {} among {}", index, chunks->size());
    if (origin != nullptr) std::ranges::copy((*chunks)[index].origin, origin);
    report((*chunks)[index], filter_mask, address, size);
  });
}

herr_t H5Dget_chunk_info_by_coord(hid_t id, const hsize_t* position, unsigned* filter_mask, haddr_t* address,
                                  hsize_t* size) {
  return api(inspect_dataset, [&] {
    const std::optional<ChunkInfo> chunk = chunk_at(handle_of<DatasetHandle>(id)->dataset, position);
    report(chunk.value_or(ChunkInfo{.offset = HADDR_UNDEF}), filter_mask, address, size);
  });
}

herr_t H5Dget_chunk_storage_size(hid_t dataset, const hsize_t* origin, hsize_t* size) {
  return api(inspect_dataset, [&] {
    const std::optional<ChunkInfo> chunk = chunk_at(handle_of<DatasetHandle>(dataset)->dataset, origin);
    if (!chunk) fail(Errc::not_found, "the chunk's storage is not allocated");
    given(size) = chunk->size;
  });
}

herr_t H5Dchunk_iter(hid_t dataset, hid_t /*transfer*/, H5D_chunk_iter_op_t visit, void* context) {
  return api({&H5E_DATASET_g, &H5E_BADITER_g, "iteration failed"}, [&] {
    require(visit != nullptr, "there is no visitor");
    const auto chunks = chunks_of(*handle_of<DatasetHandle>(dataset));
    for (const ChunkInfo& chunk : *chunks) {
      if (const herr_t result =
              visitor_result(visit(chunk.origin.data(), chunk.filter_mask, chunk.offset, chunk.size, context));
          result != 0)
        return result;
    }
    return 0;
  });
}

herr_t H5Dread_chunk2(hid_t dataset, hid_t /*transfer*/, const hsize_t* origin, uint32_t* filter_mask, void* bytes,
                      size_t* size) {
  return api(read_dataset, [&] {
    const RawChunk chunk = read_chunk(dataset, origin);
    if (bytes != nullptr && given(size) >= chunk.bytes.size()) copy_bytes(chunk.bytes, static_cast<std::byte*>(bytes));
    given(size) = chunk.bytes.size();
    given(filter_mask) = chunk.filter_mask;
  });
}

herr_t H5Dread_chunk1(hid_t dataset, hid_t transfer, const hsize_t* origin, uint32_t* filter_mask, void* bytes) {
  size_t room = SIZE_MAX;
  return H5Dread_chunk2(dataset, transfer, origin, filter_mask, bytes, &room);
}

herr_t H5Dwrite_chunk(hid_t id, hid_t /*transfer*/, uint32_t filter_mask, const hsize_t* origin, size_t size,
                      const void* bytes) {
  return api(write_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(id);
    handle->dataset.write_raw_chunk(origin_in(handle->dataset, origin),
                                    {&given(static_cast<const std::byte*>(bytes)), size}, filter_mask);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5

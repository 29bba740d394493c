#include "datasets.hpp"

#include "api/handles.hpp"
#include "dataset/external_store.hpp"
#include "dataset/virtual_store.hpp"
#include "places.hpp"
#include "transfer.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

ChunkCache cache_of(const DatasetHandle& handle, const Opening& opening) {
  const ChunkCache& of_file = opening.settings->chunk_cache;
  return handle.access ? handle.access->chunk_cache.over(of_file) : of_file;
}

void apply_access(const DatasetHandle& handle, const Opening& opening) {
  const StoredDataset& stored = Handles::dataset(handle.dataset);
  // h5py passes back the defaults that it has just read, which are no wish of its user's.
  if (const ChunkCache cache = cache_of(handle, opening);
      stored.layout() == Layout::chunked && cache != default_chunk_cache()) {
    handle.dataset.set_cache(
        {cache.size == abi.cache_size ? std::nullopt : std::optional(cache.size), cache.slots, cache.preemption});
  }
  if (!handle.access) return;
  if (ExternalStore* external = stored.external_store()) external->set_prefix(handle.access->external_prefix);
  if (VirtualStore* sources = stored.virtual_store()) {
    if (handle.access->virtual_view != H5D_VDS_LAST_AVAILABLE || handle.access->virtual_gap != 0) {
      fail(Errc::unsupported, "Pentad does not support other views of a virtual dataset, or gaps among its sources");
    }
    sources->set_prefix(handle.access->virtual_prefix);
  }
}

/// The two selections of a read or a write.
class Selections {
 public:
  Selections(const DatasetHandle& handle, hid_t memory_space, hid_t file_space)
      : file_(file_space == H5S_ALL ? nullptr : space_of(file_space)),
        memory_(memory_space == H5S_ALL     ? file_
                : memory_space == H5S_BLOCK ? nullptr
                                            : space_of(memory_space)) {
    if (file_ && file_->selection_type() != H5S_SEL_ALL) {
      count = file_->selected();
      in_file = file_->selection();
      return;
    }
    const Shape shape = handle.dataset.shape();
    count = file_ ? file_->elements() : shape.elements();
    // The space may be from before the dataset grew.
    if (count > 0 && count != shape.elements()) {
      require(file_->shape().rank() == shape.rank(), "the dataspace and the dataset differ in rank");
      in_file = file_->region();
    }
  }

  const Space* memory() const noexcept { return memory_.get(); }

  Selection in_file;
  std::uint64_t count = 0;

 private:
  std::shared_ptr<const Space> file_;
  std::shared_ptr<const Space> memory_;
};

void resize(const DatasetHandle& handle, const hsize_t* shape, bool only_grows) {
  const Shape old = handle.dataset.shape();
  Shape wanted(std::span(&given(shape), old.rank()));
  if (only_grows) std::ranges::transform(old, wanted, wanted.begin(), std::ranges::max);
  handle.dataset.resize(wanted);
}

constexpr Task resize_dataset{&H5E_DATASET_g, &H5E_CANTSET_g, "unable to set the dataset's extent"};

}  // namespace

void DatasetHandle::refresh() {
  dataset.refresh();
  chunks.store(nullptr);
  apply_access(*this, *opening());
}

Space DatasetHandle::space() const {
  if (dataset.layout() == Layout::virtual_sources && !dataset.is_null()) return {dataset.shape(), dataset.max_shape()};
  format::Dataspace stored = Handles::call(dataset, [&] { return Handles::dataset(dataset).space(); });
  return stored.is_null ? Space::null() : Space(std::move(stored.shape), std::move(stored.max_shape));
}

hid_t add_dataset(const Object& dataset, std::shared_ptr<Opening> opening, hid_t access_list) {
  auto handle =
      std::make_shared<DatasetHandle>(Handles::make_dataset(Location(Handles::location(dataset)), dataset.path()));
  if (access_list != H5P_DEFAULT)
    handle->access = std::make_unique<DatasetAccessList>(*list_of<DatasetAccessList>(access_list));
  apply_access(*handle, *opening);
  return add_resident(H5I_DATASET, std::move(handle), std::move(opening));
}

extern "C" {

hid_t H5Dopen2(hid_t location, const char* path, hid_t access) {
  return api(open_object, [&] { return Place(location, path, access).open_as(ObjectKind::dataset, access); });
}

hid_t H5Dopen1(hid_t location, const char* path) { return H5Dopen2(location, path, H5P_DEFAULT); }

herr_t H5Dclose(hid_t dataset) {
  return api([&] { close_id(dataset, H5I_DATASET); });
}

herr_t H5Dread(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t transfer, void* data) {
  return api(read_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(dataset);
    const Selections selections(*handle, memory_space, file_space);
    const auto read = [&](const Target& target) { handle->dataset.read_into(target, selections.in_file); };
    read_elements({Handles::object(handle->dataset).element().type, selections.count, read, handle->opening()},
                  {datatype_of(type), selections.memory(), transfer}, data);
  });
}

herr_t H5Dwrite(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t transfer, const void* data) {
  return api(write_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(dataset);
    const Selections selections(*handle, memory_space, file_space);
    const auto read = [&](const Target& target) { handle->dataset.read_into(target, selections.in_file); };
    write_elements({Handles::object(handle->dataset).element().type, selections.count, read, handle->opening()},
                   {datatype_of(type), selections.memory(), transfer}, data,
                   [&](const Source& source) { handle->dataset.write(source, selections.in_file); });
    // A program expects its own driver's failure from the call that caused it.
    if (handle->opening()->settings->own_driver) {
      Handles::change(handle->dataset, [&] { Handles::object(handle->dataset).file().transaction.send_writes(); });
    }
  });
}

herr_t H5Dvlen_get_buf_size(hid_t dataset, hid_t type, hid_t space, hsize_t* size) {
  return api(read_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(dataset);
    const Selections selections(*handle, H5S_BLOCK, space);
    const Datatype element = datatype_of(type);
    struct Tally {
      Arena arena;
      hsize_t total = 0;
    } tally;
    const auto allocate = [](std::size_t wanted, void* context) -> void* {
      static_cast<Tally*>(context)->total += wanted;
      return static_cast<Tally*>(context)->arena.allocate(wanted, alignof(std::max_align_t));
    };
    const CAllocator counting{allocate, &tally};
    const CAllocatorScope scope(counting);
    Buffer elements(checked_multiply(selections.count, element.size(), Errc::out_of_range));
    if (!elements.empty())
      handle->dataset.read_into(
          Target{.type = element, .data = elements.data(), .shape = {selections.count}, .misfit = Misfit::clamp},
          selections.in_file);
    given(size) = tally.total;
  });
}

herr_t H5Dset_extent(hid_t dataset, const hsize_t* shape) {
  return api(resize_dataset, [&] { resize(*handle_of<DatasetHandle>(dataset), shape, false); });
}

herr_t H5Dextend(hid_t dataset, const hsize_t* shape) {
  return api(resize_dataset, [&] { resize(*handle_of<DatasetHandle>(dataset), shape, true); });
}

hid_t H5Dget_space(hid_t dataset) {
  return api(inspect_dataset, [&] { return add_space(handle_of<DatasetHandle>(dataset)->space()); });
}

hid_t H5Dget_type(hid_t dataset) {
  return api(inspect_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(dataset);
    return add_stored_type(handle->dataset.type(), handle->dataset.named_type(), handle->opening());
  });
}

hid_t H5Dget_access_plist(hid_t dataset) {
  return api(inspect_dataset, [&] {
    const auto handle = handle_of<DatasetHandle>(dataset);
    DatasetAccessList access = handle->access ? *handle->access : DatasetAccessList();
    access.chunk_cache = cache_of(*handle, *handle->opening());
    for (std::string* prefix : {&access.external_prefix, &access.virtual_prefix}) {
      constexpr std::string_view origin = "${ORIGIN}";
      if (prefix->starts_with(origin)) prefix->replace(0, origin.size(), handle->opening()->access->folder().native());
    }
    return add_list(access);
  });
}

herr_t H5Dflush(hid_t dataset) { return H5Oflush(dataset); }

herr_t H5Drefresh(hid_t dataset) { return H5Orefresh(dataset); }

}  // extern "C"
}  // namespace pentad::hdf5

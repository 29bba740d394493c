#include "pentad/dataset.hpp"

#include "api/handles.hpp"
#include "dataset/external_store.hpp"
#include "dataset/virtual_store.hpp"
#include "file/located_dataset.hpp"
#include "model/selection_forms.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

/// For a call that looks at what is stored, and so needs pending writes to be stored first.
template <class Action>
decltype(auto) once_stored(const Dataset& handle, const Action& action) {
  return Handles::call(handle, [&] {
    StoredDataset& dataset = Handles::dataset(handle);
    if (dataset.has_changed() && dataset.is_worth_keeping()) {
      dataset.file().transaction.require_writable();
      const std::shared_lock gate(dataset.file().gate);
      dataset.drain();
    }
    return action(dataset);
  });
}

format::Dataspace space_of(const Dataset& handle) {
  return Handles::call(handle, [&] { return Handles::dataset(handle).space(); });
}

/// For a call whose elements may be in other files.
template <class Action>
decltype(auto) with_elements(const Dataset& handle, const Action& action) {
  return Handles::call(handle, [&] { return action(LocatedDataset(Handles::location(handle))); });
}

}  // namespace

Datatype Dataset::type() const { return Handles::object(*this).element().type; }
Shape Dataset::shape() const {
  return with_elements(*this, [](const DatasetAccess& access) { return access.space().shape; });
}
Shape Dataset::max_shape() const { return space_of(*this).max_shape; }
bool Dataset::is_null() const { return space_of(*this).is_null; }
std::optional<Object> Dataset::named_type() const {
  return Handles::named_type_of(*this, Handles::object(*this).element());
}
Layout Dataset::layout() const { return Handles::dataset(*this).layout(); }
Shape Dataset::chunks() const { return Handles::dataset(*this).chunks(); }
std::vector<Filter> Dataset::filters() const { return Handles::dataset(*this).filters(); }

Values Dataset::fill_value() const {
  return Handles::call(*this, [&] {
    const StoredDataset& dataset = Handles::dataset(*this);
    const Datatype& stored = dataset.element().type;
    const Buffer element = dataset.fill().empty() ? Buffer::zeroed(stored.size()) : Buffer::copy_of(dataset.fill());
    Values value{.type = stored.native()};
    const MutableBytes bytes = construct_native(value.type, 1, value.arena);
    value.bytes = bytes;
    read_resident({dataset.file(), stored, {}, {}}, element,
                  {.type = value.type, .data = bytes.data(), .arena = &value.arena});
    return value;
  });
}

std::uint64_t Dataset::stored_size() const {
  return once_stored(*this, [](StoredDataset& dataset) { return dataset.stored_size(); });
}

std::vector<ExternalSegment> Dataset::external_segments() const {
  const ExternalStore* store = Handles::dataset(*this).external_store();
  return store != nullptr ? store->segments() : std::vector<ExternalSegment>();
}

std::vector<VirtualSource> Dataset::virtual_sources() const {
  std::vector<VirtualSource> sources;
  if (VirtualStore* store = Handles::dataset(*this).virtual_store()) {
    Handles::call(*this, [&] {
      for (const Mapping& mapping : store->mappings().list) sources.push_back(mapping.stated());
    });
  }
  return sources;
}

Reference Dataset::reference(const Selection& selection) const {
  const Shape extent = shape();
  return Handles::call(*this, [&]() -> Reference {
    return {.address = address(),
            .region = std::make_shared<const Selection>(without_extent(selection, extent)),
            .origin = Object::reference().origin};
  });
}

void Dataset::read_into(const Target& memory, const Selection& selection) const {
  with_elements(*this, [&](const DatasetAccess& access) { access.read(memory, selection); });
}

std::shared_ptr<const void> Dataset::map(const Datatype& type, std::size_t alignment, Shape& shape) const {
  return once_stored(*this, [&](StoredDataset& dataset) -> std::shared_ptr<const void> {
    if (dataset.element().type != type || !type.is_plain()) {
      fail(Errc::unsupported, "its elements are {}, and cannot be viewed as {}, so read them instead",
           to_string(dataset.element().type), to_string(type));
    }
    Transaction& transaction = dataset.file().transaction;
    // Mapping may extend the file, so no write may overlap it.
    if (transaction.is_writable()) transaction.require_writable();
    const std::unique_lock gate =
        transaction.is_writable() ? std::unique_lock(dataset.file().gate) : std::unique_lock<SharedMutex>();
    const Extent extent = dataset.plain_extent(shape);
    if (extent.size == 0) return nullptr;
    std::shared_ptr<const std::byte> mapping = transaction.map(extent);
    if (reinterpret_cast<std::uintptr_t>(mapping.get()) % alignment != 0) {
      fail(Errc::unsupported, "its elements are not aligned in the file, so read them instead");
    }
    return mapping;
  });
}

void Dataset::write(const Input& data, const Selection& selection) const {
  with_elements(*this, [&](const DatasetAccess& access) { access.write(data.get(), selection); });
}

void Dataset::append(const Input& data, std::size_t axis) const {
  with_elements(*this, [&](const DatasetAccess& access) { access.append(data.get(), axis); });
}

void Dataset::resize(const Shape& shape) const {
  with_elements(*this, [&](const DatasetAccess& access) { access.resize(shape); });
}

std::vector<ChunkInfo> Dataset::stored_chunks() const {
  return once_stored(*this, [](StoredDataset& dataset) { return dataset.stored_chunks(); });
}

std::optional<ChunkInfo> Dataset::stored_chunk(const Shape& origin) const {
  return once_stored(*this, [&](StoredDataset& dataset) { return dataset.stored_chunk(origin); });
}

std::optional<RawChunk> Dataset::read_raw_chunk(const Shape& origin) const {
  return once_stored(*this, [&](StoredDataset& dataset) { return dataset.read_raw_chunk(origin); });
}

void Dataset::write_raw_chunk(const Shape& origin, Bytes bytes, std::uint32_t filter_mask) const {
  Handles::change(*this, [&] { Handles::dataset(*this).write_raw_chunk(origin, bytes, filter_mask); });
}

void Dataset::set_cache(const CacheSettings& settings) const {
  once_stored(*this, [&](StoredDataset& dataset) { dataset.set_cache(settings); });
}

CacheSettings Dataset::cache() const {
  return Handles::call(*this, [&] { return Handles::dataset(*this).cache_settings(); });
}

CacheCounters Dataset::cache_counters() const { return Handles::dataset(*this).cache_counters(); }

void set_default_cache(const CacheSettings& settings) { CacheBudget::instance().set_settings(settings); }
CacheSettings default_cache() { return CacheBudget::instance().settings(); }
CacheCounters cache_counters() { return CacheBudget::instance().counters(); }

}  // namespace pentad

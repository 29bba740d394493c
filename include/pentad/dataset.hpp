#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "pentad/array.hpp"
#include "pentad/cache.hpp"
#include "pentad/memory.hpp"
#include "pentad/object.hpp"
#include "pentad/options.hpp"

namespace pentad {

/// A dataset's fill value, from any number or plain struct.
class Fill {
 public:
  Fill() = default;
  template <Element T>
    requires std::is_trivially_copyable_v<T>
  Fill(const T& value) {
    const Bytes bytes = std::as_bytes(std::span(&value, 1));
    value_ = {type_of<T>(), {bytes.begin(), bytes.end()}};
  }
  Fill(Scalar value) : value_(std::move(value)) {}

  const std::optional<Scalar>& value() const noexcept { return value_; }

 private:
  std::optional<Scalar> value_;
};

struct DatasetOptions {
  /// The type in the file, if not that of the data.
  std::optional<Datatype> type;
  /// How far `resize` and `append` can take each axis; `unlimited` for no limit. The initial shape unless set.
  Shape max_shape;
  /// Chosen for you when filters or growth need chunks.
  Shape chunks;
  /// Applied in order, for example `{shuffle(), deflate(4)}`.
  std::vector<Filter> filters;
  /// What unwritten elements read as. Zero unless set.
  Fill fill;
  /// Keeps the data, at most 65,500 bytes, in the dataset's header.
  bool compact = false;
  /// A named datatype of this file, to use as the type.
  std::optional<Object> named_type;
  /// Gives the dataset a type and no elements at all. The shape is ignored.
  bool null = false;
  /// Records the order in which attributes are made, and lists them in that order.
  bool track_order = false;
  /// Keeps the elements as raw bytes, end to end in these parts of other files, which a write creates if need be. Only
  /// the first axis can grow. Whatever the files hold counts as written, and bytes past their ends read as zeros.
  std::vector<ExternalSegment> external;
  /// Makes the dataset virtual: its elements are those of other datasets, which need not exist yet. Where sources
  /// overlap the later one counts, and where there is none the fill value does. Readers need HDF5 1.10.
  std::vector<VirtualSource> sources;
  /// Makes it virtual even if there are no `sources`.
  bool is_virtual = false;
};

/// An n-dimensional array in a file. See `Readable` for reading. Reads run in parallel; a write has the dataset to
/// itself. Data is compressed behind the caller, so a failure can surface at a later write, flush or close.
class Dataset final : public Object, public Readable {
 public:
  Datatype type() const override;
  /// `[0]` if the dataset `is_null`. An unlimited virtual axis reaches as far as the longest of its sources.
  Shape shape() const;
  Shape max_shape() const;
  /// Whether it has a type but no elements at all.
  bool is_null() const;
  /// The named datatype that it uses, if any.
  std::optional<Object> named_type() const;

  Layout layout() const;
  /// Empty unless the layout is chunked.
  Shape chunks() const;
  std::vector<Filter> filters() const;
  /// One element, as `type().native()`.
  Values fill_value() const;
  /// The bytes that the elements take in this file.
  std::uint64_t stored_size() const;
  std::vector<ExternalSegment> external_segments() const;
  std::vector<VirtualSource> virtual_sources() const;

  using Object::reference;
  /// An element that points to part of this dataset, to be stored as `Datatype::region_reference()` or
  /// `Datatype::reference()`. Index lists become points, and no axis is dropped.
  Reference reference(const Selection& selection) const;

  using Readable::read_into;
  void read_into(const Target& memory, const Selection& selection = {}) const override;

  /// Maps the elements without copying them. They must be stored as `T`, aligned, unfiltered and in one piece, or this
  /// throws `Errc::unsupported`. The file stays locked against writers in other processes while a view lasts.
  template <Element T>
  View<T> view() const {
    Shape shape;
    std::shared_ptr<const void> mapping = map(type_of<T>(), alignof(T), shape);
    return {std::move(mapping), std::move(shape)};
  }

  /// Writes data that has the selection's shape, or is flat and has as many elements. If a value does not fit the
  /// dataset's type, throws `Errc::value_overflow` and writes nothing. A virtual dataset writes to its sources, and
  /// refuses elements that have none.
  void write(const Input& data, const Selection& selection = {}) const;

  /// Grows `axis` by as much as `data` fills, and writes it there.
  void append(const Input& data, std::size_t axis = 0) const;

  /// Changes the shape within `max_shape`. Elements keep their positions; those cut off are gone.
  void resize(const Shape& shape) const;

  /// The chunks that have been written, in row-major order.
  std::vector<ChunkInfo> stored_chunks() const;
  /// The chunk whose first element is at `origin`, or nothing if it was never written.
  std::optional<ChunkInfo> stored_chunk(const Shape& origin) const;
  std::optional<RawChunk> read_raw_chunk(const Shape& origin) const;
  /// Stores bytes that have been through the filters already, except for those set in `filter_mask`.
  void write_raw_chunk(const Shape& origin, Bytes bytes, std::uint32_t filter_mask = 0) const;

  /// Takes effect at once, for every handle to this dataset, and loses no pending write.
  void set_cache(const CacheSettings& settings) const;
  CacheSettings cache() const;
  CacheCounters cache_counters() const;

 private:
  friend class Handles;
  explicit Dataset(Object&& object) noexcept : Object(std::move(object)) {}
  std::shared_ptr<const void> map(const Datatype& type, std::size_t alignment, Shape& shape) const;
};

}  // namespace pentad

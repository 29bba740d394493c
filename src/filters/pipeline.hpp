#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pentad/buffer.hpp"
#include "pentad/datatype.hpp"
#include "pentad/filter.hpp"
#include "pentad/options.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// What a filter may need to know of a new dataset.
struct ChunkDescription {
  const Datatype& type;
  const Shape& shape;
  /// One element, or empty if the dataset has no fill value of its own.
  Bytes fill;
};

/// Checks the filters asked for on a new dataset, and completes their parameters and names as libhdf5 would record
/// them.
std::vector<Filter> configure_filters(std::span<const Filter> filters, const ChunkDescription& chunk);

struct Codec;
class DeflateHistory;

/// A dataset's filters, bound to their codecs. Immutable, so any number of threads may use it.
class Pipeline {
 public:
  /// No filters.
  Pipeline() = default;
  /// A filter without a codec is an error (`Errc::missing_filter`) only once a chunk needs it.
  explicit Pipeline(std::vector<Filter> filters);

  bool empty() const noexcept { return filters_.empty(); }
  const std::vector<Filter>& filters() const noexcept { return filters_; }

  /// False if a filter is not built in, in which case the pipeline must run on the calling thread during a call.
  bool runs_on_any_thread() const noexcept;

  /// Throws unless every filter can encode.
  void require_encoders() const;

  /// Undoes the filters that `filter_mask` does not skip. The result must fill `out` exactly, or it is `Errc::corrupt`.
  void decode(Bytes stored, std::uint32_t filter_mask, MutableBytes out) const;

  /// The result depends on nothing but the arguments and the filters. An optional filter that fails is skipped.
  /// LZF's bytes may vary between calls, though not what they decode to, because liblzf does not clear its hash table.
  RawChunk encode(Bytes chunk, DeflateHistory* history = nullptr) const;

 private:
  /// The size of what `stage` was given to encode, or a bound on it.
  std::size_t size_before(std::size_t stage, std::uint32_t filter_mask, std::size_t chunk_size) const noexcept;

  std::vector<Filter> filters_;
  /// One per filter; null where it is not built in.
  std::vector<const Codec*> built_in_;
};

}  // namespace pentad

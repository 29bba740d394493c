#pragma once

#include "dataset/caller_memory.hpp"
#include "dataset/chunk_store.hpp"
#include "dataset/clusters.hpp"

namespace pentad {

/// Writes parts of unfiltered chunks straight to storage, in as few calls as their runs allow.
class RunWriter {
 public:
  /// `has_gaps` says that some bytes of a stored element belong to no value.
  RunWriter(ChunkStore& store, const PlainInput& in, bool has_gaps) : store_(store), in_(in), has_gaps_(has_gaps) {}

  /// Bytes between the part's runs may be written too, with what they hold.
  void write(const Part& part, Address chunk);
  /// The caller's memory is needed until this has returned.
  void finish();

 private:
  void convert(const Run& run, std::byte* to) const;
  void write_alone(const Run& run, Address chunk);
  void write_cluster(std::span<const Run> runs, Address chunk);
  void queue(Address address, Bytes bytes);

  ChunkStore& store_;
  const PlainInput& in_;
  bool has_gaps_;
  Extent queued_range_{0, 0};
  SmallVector<Bytes, 4> queued_;
};

}  // namespace pentad

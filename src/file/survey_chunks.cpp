#include "file/survey_chunks.hpp"

#include <algorithm>
#include <utility>

#include "base/thread_pool.hpp"

namespace pentad {
namespace {

using Kind = Finding::Kind;

constexpr std::size_t most_jobs = 1024;
constexpr std::uint64_t most_kept_bytes = 32 * mib;
constexpr std::uint64_t least_parallel_bytes = 1 * mib;

}  // namespace

struct ChunkSurvey::Source {
  /// Whether the element with this number in its chunk lies inside the dataset.
  bool holds(const Shape& chunk, std::uint64_t element) const {
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      const std::uint64_t within = element / grid.strides[axis] % grid.chunk[axis];
      if (chunk[axis] * grid.chunk[axis] + within >= shape[axis]) return false;
    }
    return true;
  }

  Survey::ObjectId object;
  Datatype type;
  Shape shape;
  ChunkGrid grid;
  std::size_t chunk_size;
  Pipeline pipeline;
  bool runs_on_any_thread;
  /// A missing filter is reported once.
  bool lacks_filter = false;
};

void ChunkSurvey::add(const ChunkedDataset& dataset) {
  IndexedStore store({survey_.file().transaction, dataset.type, dataset.space, dataset.layout}, dataset.filters);
  const auto source =
      std::make_shared<Source>(Source{dataset.object, dataset.type, dataset.space.shape, store.grid(),
                                      store.chunk_size(), store.pipeline(), store.runs_on_any_thread()});
  const bool decodes = !dataset.type.is_plain() || (survey_.is_check() && store.is_filtered());
  // A search for holes holds the allocator's lock, under which no foreign code may run.
  if (decodes && !survey_.is_check() && !source->runs_on_any_thread) throw Survey::Doubt();

  const Survey::Place place{dataset.object, "chunk index", dataset.layout.address};
  const std::unique_ptr<ChunkIndex> index =
      open_chunk_index({survey_.file().transaction, dataset.layout, dataset.space.max_shape, store.is_filtered()});
  const bool is_whole = survey_.attempt(place, [&] {
    index->for_each([&](ChunkCoordinates chunk, const ChunkRecord& listed) {
      survey_.count_chunk();
      // An implicit index lists any number of chunks without a read.
      survey_.spend(sizeof listed);
      std::optional<ChunkRecord> found;
      const bool is_valid = survey_.attempt(place, [&] { found = store.locate(chunk); });
      if (is_valid && (!found || found->extent != listed.extent)) {
        survey_.report(Kind::damage, place,
                       fmt::format("its keys are out of order, so chunk {} is listed and cannot be found",
                                   to_string(store.grid().origin_of(chunk))));
      } else if (is_valid) {
        survey_.claim(dataset.object, listed.extent, "chunk");
        if (decodes) enqueue({source, Shape(chunk), *found});
      }
    });
    index->for_each_block(survey_.claims_of(dataset.object));
    index->verify();
  });
  if (is_whole && !index->is_tidy()) survey_.report_untidy(place);
}

void ChunkSurvey::enqueue(Job job) {
  const Source& source = *job.source;
  if (!survey_.is_check()) survey_.spend(source.chunk_size);
  decoded_bytes_ += source.chunk_size;
  if (!source.type.is_plain()) kept_bytes_ += source.chunk_size;
  jobs_.push_back(std::move(job));
  if (jobs_.size() >= most_jobs || kept_bytes_ >= most_kept_bytes) drain();
}

void ChunkSurvey::drain() {
  std::vector<Job> jobs = std::exchange(jobs_, {});
  // A thread that waits for the pool runs others' tasks, which may want the lock that a search for holes holds.
  const bool in_parallel = std::exchange(decoded_bytes_, 0) >= least_parallel_bytes && survey_.is_check();
  kept_bytes_ = 0;
  if (in_parallel) {
    parallel_for(jobs.size(), [&](std::size_t index) {
      if (jobs[index].source->runs_on_any_thread) decode(jobs[index]);
    });
  }
  for (Job& job : jobs) {
    if (!in_parallel || !job.source->runs_on_any_thread) decode(job);
    finish(job);
  }
}

void ChunkSurvey::decode(Job& job) noexcept {
  const Source& source = *job.source;
  if (source.lacks_filter) return;
  try {
    Buffer bytes(job.record.extent.size);
    const MutableBytes room = bytes;
    survey_.file().transaction.read(job.record.extent.address, {&room, 1});
    if (!source.pipeline.empty()) {
      const Buffer stored = std::exchange(bytes, Buffer(source.chunk_size));
      source.pipeline.decode(stored, job.record.filter_mask, bytes);
    }
    if (!source.type.is_plain()) job.elements = std::move(bytes);
  } catch (...) {
    job.failure = std::current_exception();
  }
}

void ChunkSurvey::finish(const Job& job) {
  Source& source = *job.source;
  if (!job.failure && job.elements.empty()) return;
  const std::string name = "chunk " + to_string(source.grid.origin_of(job.chunk));
  const Survey::Place place{source.object, name, job.record.extent.address};
  if (!job.failure) return follow_pointers(job, place);
  survey_.attempt(place, [&] {
    try {
      std::rethrow_exception(job.failure);
    } catch (const Error& error) {
      if (error.code() != Errc::missing_filter || !std::exchange(source.lacks_filter, true)) throw;
    }
  });
}

/// Elements beyond the dataset's edge count too, since growing the dataset would show them.
void ChunkSurvey::follow_pointers(const Job& job, const Survey::Place& place) {
  const Source& source = *job.source;
  const std::size_t size = source.type.size();
  bool has_debris = false;
  survey_.attempt(place, [&] {
    for (std::uint64_t element = 0; element < source.grid.elements; ++element) {
      if (has_debris && !source.holds(job.chunk, element)) continue;
      try {
        pointers_.follow(source.object, source.type, Bytes(job.elements).subspan(element * size, size));
      } catch (const Error&) {
        if (source.holds(job.chunk, element)) throw;
        has_debris = true;
        survey_.report(Kind::remark, place, "elements beyond the dataset's edge point to nothing");
      }
    }
  });
}

}  // namespace pentad

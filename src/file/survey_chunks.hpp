#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dataset/indexed_store.hpp"
#include "file/survey_pointers.hpp"

namespace pentad {

/// What a dataset's header says of its chunks.
struct ChunkedDataset {
  Survey::ObjectId object;
  Datatype type;
  format::Dataspace space;
  format::DataLayout layout;
  std::vector<Filter> filters;
};

/// Verifies chunk indexes and decodes chunks. Chunks wait in a batch, whichever datasets they belong to, so that many
/// small datasets keep the cores as busy as one large one.
class ChunkSurvey {
 public:
  ChunkSurvey(Survey& survey, PointerSurvey& pointers) : survey_(survey), pointers_(pointers) {}

  void add(const ChunkedDataset& dataset);
  /// Deals with the chunks that wait.
  void drain();

 private:
  struct Source;
  struct Job {
    std::shared_ptr<Source> source;
    Shape chunk;
    ChunkRecord record;
    /// Kept only if they point to something.
    Buffer elements;
    std::exception_ptr failure;
  };

  void enqueue(Job job);
  void decode(Job& job) noexcept;
  void finish(const Job& job);
  void follow_pointers(const Job& job, const Survey::Place& place);

  Survey& survey_;
  PointerSurvey& pointers_;
  std::vector<Job> jobs_;
  std::uint64_t decoded_bytes_ = 0;
  std::uint64_t kept_bytes_ = 0;
};

}  // namespace pentad

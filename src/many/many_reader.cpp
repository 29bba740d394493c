#include <optional>
#include <tuple>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "base/process.hpp"
#include "jld/describer.hpp"
#include "many/file_array.hpp"
#include "many/read_ahead.hpp"
#include "model/held_size.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

bool read_file(const ManyJob& job, FileValues& values, ReadAhead::Turn& turn) {
  const FileArray array(job, values.index);
  const std::uint64_t count = array.shape().elements();
  if (!turn.is_on_caller() && !array.runs_on_any_thread()) return false;
  if (!turn.reserve(checked_multiply(count, array.type().size(), Errc::out_of_range))) return false;
  values.type = array.type();
  values.shape = array.shape();
  values.is_column_major = array.stays_column_major();
  const MutableBytes elements = construct_native(values.type, count, values.arena);
  values.bytes = elements;
  array.read(elements.data(), values.is_column_major, values.arena);
  turn.add(held_size(values.type, elements));
  return true;
}

}  // namespace

Shape FileValues::shape_as(const Datatype& wanted) const {
  if (wanted != type) fail(Errc::type_mismatch, "the elements are {}, not {}", to_string(type), to_string(wanted));
  return is_column_major ? jld::reversed(shape) : shape;
}

struct ManyReader::State {
  State(Paths paths, std::string name, ManyOptions options)
      : job{std::move(paths), std::move(name), std::move(options)} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { leave_parents_threads(); }

  /// They do not exist in a forked child, and may have left anything half done.
  void leave_parents_threads() noexcept {
    if (std::exchange(generation, fork_generation()) != fork_generation()) std::ignore = files.release();
  }

  ReadAhead::Outcome take() {
    leave_parents_threads();
    if (!files) {
      files = std::make_unique<ReadAhead>(position, job.paths.size(), job.options,
                                          [this](FileValues& values, ReadAhead::Turn& turn) {
                                            bool is_read = false;
                                            job.naming(values.index, [&] { is_read = read_file(job, values, turn); });
                                            return is_read;
                                          });
    }
    ReadAhead::Outcome outcome = files->take();
    if (++position == job.paths.size()) files.reset();
    return outcome;
  }

  /// What keeps the array from being joined to the first, if anything.
  std::exception_ptr mismatch_of(const FileValues& values) {
    if (!job.options.join) return nullptr;
    try {
      job.naming(values.index, [&] {
        if (!pattern) pattern.emplace(*job.options.join, job.paths[values.index], values.type, values.shape);
        pattern->rows_of(values.type, values.shape);
      });
    } catch (const Error&) {
      return std::current_exception();
    }
    return nullptr;
  }

  const ManyJob job;
  std::size_t position = 0;
  std::optional<Pattern> pattern;
  std::uint32_t generation = fork_generation();
  std::unique_ptr<ReadAhead> files;
};

ManyReader::ManyReader(Paths paths, std::string name, ManyOptions options)
    : state_(std::make_unique<State>(std::move(paths), std::move(name), std::move(options))) {}
ManyReader::ManyReader(ManyReader&& other) noexcept = default;
ManyReader& ManyReader::operator=(ManyReader&& other) noexcept = default;
ManyReader::~ManyReader() = default;

const Paths& ManyReader::paths() const noexcept { return state_->job.paths; }

std::optional<FileValues> ManyReader::next() {
  while (state_->position < paths().size()) {
    ReadAhead::Outcome outcome = state_->take();
    if (!outcome.failure) outcome.failure = state_->mismatch_of(outcome.values);
    if (!outcome.failure) return std::move(outcome.values);
    state_->job.report(outcome.values.index, outcome.failure);
  }
  return std::nullopt;
}

}  // namespace pentad

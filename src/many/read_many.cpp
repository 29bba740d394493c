#include <cstring>
#include <optional>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "many/file_array.hpp"
#include "many/read_ahead.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

/// Finds each file's place in the result, and then has all files read straight into their places.
class Joiner {
 public:
  explicit Joiner(const ManyJob& job) : job_(job), join_(job.options.join.value_or(Join::stack)) {}

  ManyValues run() && {
    const Pattern pattern = find_pattern();
    if (join_ == Join::concatenate) measure(pattern);
    result_.type = pattern.type();
    result_.shape = {start_of(count())};
    result_.shape.append(pattern.row());
    fill(pattern);
    return std::move(result_);
  }

 private:
  std::size_t count() const noexcept { return job_.paths.size(); }
  std::uint64_t start_of(std::size_t index) const {
    return join_ == Join::stack ? index - first_ : starts_[index - first_];
  }

  [[noreturn]] void refuse_nothing() const {
    if (count() == 0) fail(Errc::invalid_argument, "there are no files to read {} from", job_.name);
    fail(Errc::not_found, "{} could not be read from any of the {} files", job_.name, count());
  }

  Pattern find_pattern() {
    for (std::optional<Pattern> pattern; first_ < count(); ++first_) {
      if (job_.options.check_in) job_.options.check_in();
      try {
        job_.naming(first_, [&] {
          const FileArray array(job_, first_);
          pattern.emplace(join_, job_.paths[first_], array.type(), array.shape());
          result_.is_column_major = array.stays_column_major();
        });
      } catch (const Error&) {
        job_.report(first_, std::current_exception());
      }
      if (pattern) return *pattern;
    }
    refuse_nothing();
  }

  /// Opening every file twice costs less than holding all the elements twice.
  void measure(const Pattern& pattern) {
    ReadAhead files(first_, count(), job_.options, [&](FileValues& values, ReadAhead::Turn& /*turn*/) {
      job_.naming(values.index, [&] {
        const FileArray array(job_, values.index);
        values.shape = {pattern.rows_of(array.type(), array.shape())};
      });
      return true;
    });
    starts_.reserve(count() - first_ + 1);
    starts_.push_back(0);
    if (job_.options.on_bad_file) failures_.resize(count());
    while (files.position() < count()) {
      const ReadAhead::Outcome outcome = files.take();
      if (outcome.failure && failures_.empty()) std::rethrow_exception(outcome.failure);
      if (outcome.failure) failures_[outcome.values.index] = outcome.failure;
      starts_.push_back(checked_add(starts_.back(), outcome.failure ? 0 : outcome.values.shape[0], Errc::out_of_range));
    }
  }

  bool read_into_place(const Pattern& pattern, std::byte* place, FileValues& values, bool is_on_caller) const {
    if (!failures_.empty() && failures_[values.index]) std::rethrow_exception(failures_[values.index]);
    const FileArray array(job_, values.index);
    if (pattern.rows_of(array.type(), array.shape()) != start_of(values.index + 1) - start_of(values.index)) {
      fail(Errc::io, "its shape changed while the files were being read");
    }
    if (!is_on_caller && !array.runs_on_any_thread()) return false;
    array.read(place, result_.is_column_major, values.arena);
    return true;
  }

  void fill(const Pattern& pattern) {
    using Arenas = std::vector<Arena>;
    void* const room = result_.arena.allocate(sizeof(Arenas), alignof(Arenas));
    result_.arena.construct_at<Arenas>(room);
    Arenas& variable_data = *static_cast<Arenas*>(room);
    std::byte* const data = construct_native(result_.type, result_.shape.elements(), result_.arena).data();
    const std::size_t row_size = pattern.row().elements() * result_.type.size();

    ReadAhead files(first_, count(), job_.options, [&](FileValues& values, ReadAhead::Turn& turn) {
      bool is_read = false;
      job_.naming(values.index, [&] {
        is_read = read_into_place(pattern, data + start_of(values.index) * row_size, values, turn.is_on_caller());
      });
      return is_read;
    });
    std::uint64_t filled = 0;
    bool has_read_any = false;
    for (std::size_t index = first_; index < count(); ++index) {
      ReadAhead::Outcome outcome = files.take();
      if (outcome.failure) {
        job_.report(index, outcome.failure);
        continue;
      }
      const std::uint64_t start = start_of(index);
      const std::uint64_t rows = start_of(index + 1) - start;
      // This closes the gaps that bad files have left. No thread is still at work below `start`.
      if (filled != start && row_size > 0)
        std::memmove(data + filled * row_size, data + start * row_size, rows * row_size);
      filled += rows;
      has_read_any = true;
      if (!result_.type.is_plain()) variable_data.push_back(std::move(outcome.values.arena));
      if (job_.options.on_read) job_.options.on_read(index, rows);
    }
    if (!has_read_any) refuse_nothing();
    result_.shape[0] = filled;
    result_.bytes = {data, filled * row_size};
  }

  const ManyJob& job_;
  const Join join_;
  /// The first file that opens.
  std::size_t first_ = 0;
  /// For concatenation: the row at which each file from `first_` starts, and then the number of rows.
  std::vector<std::uint64_t> starts_;
  /// Those that `measure` met, by file, if they are to be reported in their turn.
  std::vector<std::exception_ptr> failures_;
  ManyValues result_;
};

}  // namespace

ManyValues read_many_values(Paths paths, std::string name, ManyOptions options) {
  const ManyJob job{std::move(paths), std::move(name), std::move(options)};
  return Joiner(job).run();
}

}  // namespace pentad

#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "pentad/many.hpp"

namespace pentad {

/// Works on files ahead of a caller who takes the results in order, and who joins in whenever it would have to wait.
///
/// The helpers are threads of its own and not the pool's, because they block on storage. A short job starts none, a
/// longer one fills the cores, and one that is seen to wait for storage gets more, to keep many requests in flight.
class ReadAhead {
  struct Batch;

 public:
  struct Outcome {
    FileValues values;
    std::exception_ptr failure;
    bool is_done = false;
  };

  /// One attempt at one file.
  class Turn {
   public:
    bool is_on_caller() const noexcept { return is_on_caller_; }
    /// Asks for room for the result. It is never refused for the file that the caller is waiting for.
    bool reserve(std::uint64_t bytes);
    /// Counts bytes that could not be foreseen.
    void add(std::uint64_t bytes) noexcept;

   private:
    friend ReadAhead;
    Turn(ReadAhead& owner, Batch* batch, bool is_on_caller)
        : owner_(owner), batch_(batch), is_on_caller_(is_on_caller) {}

    ReadAhead& owner_;
    /// Null if the caller is waiting for this file.
    Batch* batch_;
    bool is_on_caller_;
  };

  /// Reads the file `values.index`, or returns false to have it tried again by the caller when that needs it.
  using Work = std::function<bool(FileValues& values, Turn& turn)>;

  /// For the files from `first` and below `end`. It refers to `options`.
  ReadAhead(std::size_t first, std::size_t end, const ManyOptions& options, Work work);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// The file that `take` gives next.
  std::size_t position() const noexcept { return position_; }
  /// The position is below the end. This throws only what `check_in` does, and can then be called again.
  Outcome take();

 private:
  using Clock = std::chrono::steady_clock;

  /// Consecutive files, which one thread reads.
  struct Batch {
    std::size_t first = 0;
    std::vector<Outcome> outcomes;
    /// Its share of `held_`, and how much of that its results take.
    std::uint64_t allowance = 0;
    std::uint64_t used = 0;
    /// The largest result for which there was no room.
    std::uint64_t refused = 0;
    bool is_done = false;
  };

  void check_in();
  void attempt(std::size_t index, Outcome& outcome, Turn turn) noexcept;
  void help();
  void await_first_batch();
  void retire_first_batch();

  // These are called with the lock held.
  std::size_t files_to_claim() const;
  void run_batch(std::unique_lock<std::mutex>& lock, bool is_on_caller);
  void add_helpers(bool is_waiting_for_storage);

  const std::size_t end_;
  const ManyOptions& options_;
  const Work work_;
  std::atomic<bool> is_stopping_ = false;

  // Only the caller uses these.
  alignas(64) std::size_t position_;
  /// The first batch, once it is done.
  Batch* current_ = nullptr;
  Clock::time_point next_check_in_;

  /// Guards the rest.
  alignas(64) std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_result_;
  std::deque<Batch> batches_;
  std::size_t unclaimed_;
  std::uint64_t held_ = 0;
  /// What a file of the latest batch took. The time is zero before that.
  std::uint64_t usual_size_ = 0;
  Clock::duration usual_time_{};
  std::vector<std::thread> helpers_;
  std::size_t idle_helpers_ = 0;
};

}  // namespace pentad

#include "many/read_ahead.hpp"

#include <algorithm>
#include <utility>

#include "base/process.hpp"
#include "base/threads.hpp"
#include "storage/file_storage.hpp"

namespace pentad {
namespace {

using namespace std::chrono_literals;

/// Long enough to hide the lock that a batch takes, and the start of a thread.
constexpr auto batch_time = 500us;
constexpr std::size_t largest_batch = 64;
constexpr std::size_t most_files_ahead = 4096;
constexpr auto check_in_period = 20ms;
/// The depth of queue at which a solid-state disk is usually at its best.
constexpr std::size_t requests_in_flight = 32;
/// A thread has one file open, or two if it follows an external link. The other half is left to the program.
constexpr std::uint64_t descriptors_per_thread = 4;

std::size_t wanted_threads(bool is_waiting_for_storage) {
  if (!is_waiting_for_storage || !environment("PENTAD_THREADS").empty()) return thread_count();
  return std::max(thread_count(), requests_in_flight);
}

}  // namespace

bool ReadAhead::Turn::reserve(std::uint64_t bytes) {
  if (batch_ == nullptr) return true;
  if (batch_->used > batch_->allowance || bytes > batch_->allowance - batch_->used) {
    const std::lock_guard lock(owner_.mutex_);
    const std::uint64_t others = owner_.held_ - batch_->allowance;
    const std::uint64_t taken = others + batch_->used;
    const std::uint64_t limit = owner_.options_.read_ahead;
    if (taken > 0 && (taken > limit || bytes > limit - taken)) {
      batch_->refused = std::max(batch_->refused, bytes);
      return false;
    }
    batch_->allowance = batch_->used + bytes;
    owner_.held_ = others + batch_->allowance;
  }
  add(bytes);
  return true;
}

void ReadAhead::Turn::add(std::uint64_t bytes) noexcept {
  if (batch_ != nullptr) batch_->used += bytes;
}

ReadAhead::ReadAhead(std::size_t first, std::size_t end, const ManyOptions& options, Work work)
    : end_(end),
      options_(options),
      work_(std::move(work)),
      position_(first),
      next_check_in_(Clock::now() + check_in_period),
      unclaimed_(first) {
  thread_count();  // A bad setting is thrown here, and not on a helper.
}

ReadAhead::~ReadAhead() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  has_room_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ReadAhead::check_in() {
  if (!options_.check_in || Clock::now() < next_check_in_) return;
  options_.check_in();
  next_check_in_ = Clock::now() + check_in_period;
}

void ReadAhead::attempt(std::size_t index, Outcome& outcome, Turn turn) noexcept {
  outcome.values.index = index;
  try {
    outcome.is_done = work_(outcome.values, turn);
  } catch (...) {
    outcome.failure = std::current_exception();
    outcome.is_done = true;
  }
}

ReadAhead::Outcome ReadAhead::take() {
  if (current_ == nullptr) await_first_batch();
  Outcome& ready = current_->outcomes[position_ - current_->first];
  if (!ready.is_done) {
    check_in();
    attempt(position_, ready, Turn(*this, nullptr, true));
  }
  Outcome outcome = std::move(ready);
  if (++position_ == current_->first + current_->outcomes.size()) retire_first_batch();
  return outcome;
}

void ReadAhead::await_first_batch() {
  for (;;) {
    check_in();
    std::unique_lock lock(mutex_);
    if (!batches_.empty() && batches_.front().is_done) {
      current_ = &batches_.front();
      return;
    }
    if (files_to_claim() > 0) {
      run_batch(lock, true);
    } else {
      has_result_.wait_for(lock, check_in_period);
    }
  }
}

void ReadAhead::retire_first_batch() {
  // The memory is freed once the lock has been released.
  const std::vector<Outcome> spent = std::move(current_->outcomes);
  const std::lock_guard lock(mutex_);
  held_ -= std::exchange(current_, nullptr)->allowance;
  batches_.pop_front();
  has_room_.notify_one();
}

std::size_t ReadAhead::files_to_claim() const {
  const std::size_t ahead = batches_.empty() ? 0 : unclaimed_ - batches_.front().first;
  const std::size_t in_time = usual_time_ == Clock::duration() ? 1 : static_cast<std::size_t>(batch_time / usual_time_);
  const std::uint64_t room = options_.read_ahead - std::min(held_, options_.read_ahead);
  const std::uint64_t in_room = usual_size_ == 0 ? largest_batch : room / usual_size_;
  return std::min({end_ - unclaimed_, most_files_ahead - ahead, std::clamp<std::size_t>(in_time, 1, largest_batch),
                   std::max<std::size_t>(in_room, held_ == 0 ? 1 : 0)});
}

void ReadAhead::run_batch(std::unique_lock<std::mutex>& lock, bool is_on_caller) {
  const std::size_t count = files_to_claim();
  Batch& batch = batches_.emplace_back(Batch{unclaimed_, std::vector<Outcome>(count), count * usual_size_});
  unclaimed_ += count;
  held_ += batch.allowance;
  if (idle_helpers_ > 0 && files_to_claim() > 0) has_room_.notify_one();
  lock.unlock();

  const Clock::time_point started = Clock::now();
  const std::uint64_t earlier_sleeps = sleeps_of_this_thread();
  std::exception_ptr interruption;
  try {
    for (std::size_t i = 0; i < count && !is_stopping_.load(std::memory_order_relaxed); ++i) {
      if (is_on_caller) check_in();
      attempt(batch.first + i, batch.outcomes[i], Turn(*this, &batch, is_on_caller));
    }
  } catch (...) {
    interruption = std::current_exception();
  }
  const bool slept_for_each = sleeps_of_this_thread() - earlier_sleeps >= count;
  const Clock::duration elapsed = Clock::now() - started;

  lock.lock();
  held_ = held_ - std::exchange(batch.allowance, batch.used) + batch.used;
  usual_size_ = std::max(batch.used / count, batch.refused);
  usual_time_ = elapsed / static_cast<Clock::rep>(count);
  batch.is_done = true;
  if (&batch == &batches_.front()) has_result_.notify_one();
  if (interruption) std::rethrow_exception(interruption);
  add_helpers(slept_for_each);
}

/// Two at a time, since each new helper goes on to add two more.
void ReadAhead::add_helpers(bool is_waiting_for_storage) {
  const auto is_needed = [&] {
    const std::size_t left = end_ - unclaimed_;
    const std::size_t threads = helpers_.size() + 1;
    return !is_stopping_ && idle_helpers_ == 0 && threads <= left && threads < wanted_threads(is_waiting_for_storage) &&
           usual_time_ * static_cast<Clock::rep>(left / threads) > batch_time &&
           threads < descriptor_limit() / descriptors_per_thread;
  };
  for (int added = 0; added < 2 && is_needed(); ++added) {
    helpers_.reserve(helpers_.size() + 1);
    if (std::optional<std::thread> helper = try_start_thread([this] { help(); }))
      helpers_.push_back(std::move(*helper));
  }
}

void ReadAhead::help() {
  std::unique_lock lock(mutex_);
  for (;;) {
    ++idle_helpers_;
    has_room_.wait(lock, [this] { return is_stopping_ || unclaimed_ == end_ || files_to_claim() > 0; });
    --idle_helpers_;
    if (is_stopping_ || unclaimed_ == end_) return;
    try {
      run_batch(lock, false);
    } catch (const std::bad_alloc&) {
      return;  // The caller can do without this thread, or else meets the same shortage.
    }
  }
}

}  // namespace pentad

#include "base/thread_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/fork_guard.hpp"
#include "base/interruption.hpp"
#include "base/process.hpp"
#include "base/threads.hpp"
#include "pentad/error.hpp"

namespace pentad {

struct TaskState {
  enum Status : int { unclaimed, running, succeeded, failed };

  bool claim() {
    Status expected = unclaimed;
    return status.compare_exchange_strong(expected, running);
  }

  /// Does nothing if another thread got there first.
  void run() {
    if (!claim()) return;
    // The work may be for another thread's call, which this thread's check must not end.
    const auto carry_on = [] {};
    const InterruptionScope uninterrupted(carry_on);
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    end();
  }

  void end() {
    work = nullptr;
    status = failure ? failed : succeeded;
    status.notify_all();
  }

  std::function<void()> work;
  std::exception_ptr failure;
  std::atomic<Status> status = unclaimed;
};

namespace {

/// Polls for about as long as it takes to wake a sleeping thread.
template <class Condition>
bool spin_until(const Condition& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

class Pool {
 public:
  /// Never destroyed, since its workers outlive `main`.
  static Pool& instance() {
    [[maybe_unused]] static const int created = [] {
      current = new Pool;
      // A child gets a new pool. Tasks that were queued in the parent run when someone waits for them.
      return pthread_atfork(pause_pool_for_fork, [] { current.load()->resume(); }, [] { current = new Pool; });
    }();
    return *current;
  }

  static void pause_if_any() {
    if (Pool* pool = current) pool->pause();
  }

  std::size_t backlog() const noexcept { return backlog_.load(std::memory_order_relaxed); }

  void push(std::shared_ptr<TaskState> task) {
    std::unique_lock lock(mutex_);
    queue_.push_back(std::move(task));
    backlog_ = queue_.size();
    // A sleeper takes a while to wake, and counts meanwhile for only one of the tasks.
    if (queue_.size() > sleepers_ && workers_ + 1 < thread_count()) add_worker();
    if (sleepers_ == 0) return;
    lock.unlock();
    wake_.notify_one();
  }

  bool run_one() {
    if (backlog() == 0) return false;
    std::unique_lock lock(mutex_);
    if (queue_.empty() || paused_) return false;
    const std::shared_ptr<TaskState> task = std::move(queue_.front());
    queue_.pop_front();
    backlog_ = queue_.size();
    ++busy_;
    lock.unlock();
    task->run();
    if (--busy_ == 0) busy_.notify_all();
    return true;
  }

 private:
  void add_worker() {
    if (std::optional<std::thread> worker = try_start_thread([this] { work(); })) {
      worker->detach();
      ++workers_;
    } else {
      workers_ = thread_count();  // Waiters run the tasks instead.
    }
  }

  [[noreturn]] void work() {
    ForkGuard::exempt_this_thread();
    for (;;) {
      if (run_one() || (spin_until([this] { return backlog() > 0; }) && run_one())) continue;
      std::unique_lock lock(mutex_);
      ++sleepers_;
      wake_.wait(lock, [this] { return !queue_.empty() && !paused_; });
      --sleepers_;
    }
  }

  /// Lets running tasks end, so that a child inherits none half done.
  void pause() {
    {
      const std::lock_guard lock(mutex_);
      paused_ = true;
    }
    for (int busy = busy_; busy != 0; busy = busy_) busy_.wait(busy);
  }

  void resume() {
    const std::lock_guard lock(mutex_);
    paused_ = false;
    wake_.notify_all();
  }

  static inline std::atomic<Pool*> current = nullptr;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::shared_ptr<TaskState>> queue_;
  std::size_t workers_ = 0;
  std::size_t sleepers_ = 0;
  bool paused_ = false;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<int> busy_ = 0;
};

void await(TaskState& task) {
  if (!spin_until([&] { return task.status != TaskState::running; })) task.status.wait(TaskState::running);
}

}  // namespace

void pause_pool_for_fork() {
  // Calls under way need the pool, and the locks that the caller is about to take.
  ForkGuard::await_others();
  Pool::pause_if_any();
}

Task::Task(std::function<void()> work) : state_(std::make_shared<TaskState>()) { state_->work = std::move(work); }

Task& Task::operator=(Task&& other) noexcept {
  Task old;
  old.state_ = std::exchange(state_, std::move(other.state_));
  return *this;
}

Task::~Task() {
  if (state_ == nullptr) return;
  if (state_->claim()) state_->end();
  if (state_->status == TaskState::running) await(*state_);
}

void Task::start() const {
  if (thread_count() > 1) Pool::instance().push(state_);
}

bool Task::has_succeeded() const noexcept { return state_->status == TaskState::succeeded; }

void Task::wait() const {
  if (done()) return;
  state_->run();
  while (state_->status == TaskState::running) {
    if (!Pool::instance().run_one()) await(*state_);
  }
  if (!state_->failure) return;
  try {
    std::rethrow_exception(state_->failure);
  } catch (const Error& error) {
    // Several threads may wait for one task, and each adds its own context to what it catches.
    throw Error(error);
  }
}

void help_with_backlog() {
  if (thread_count() == 1) return;
  Pool& pool = Pool::instance();
  while (pool.backlog() > 2 * thread_count() && pool.run_one()) {
  }
}

void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body) {
  if (count <= 1 || thread_count() == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }

  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::size_t failed_index = count;
  std::exception_ptr failure;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        body(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (index > failed_index) return;
        failed_index = index;
        failure = std::current_exception();
      }
    }
  };
  {
    std::vector<Task> helpers;
    for (std::size_t i = 1; i < std::min(count, thread_count()); ++i)
      helpers.emplace_back(std::ref(take_turns)).start();
    take_turns();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pentad

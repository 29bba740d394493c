#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "base/function_ref.hpp"

namespace pentad {

struct TaskState;

/// Work that runs once: on the process's pool if a worker gets to it first, or else on a thread that waits for it. So
/// no task depends on a worker, which is what makes one thread, and a forked child, work. The work must not wait for
/// other tasks. `done` and `wait` are thread-safe.
class Task {
 public:
  /// A task that is already done.
  Task() = default;
  explicit Task(std::function<void()> work);
  Task(Task&&) noexcept = default;
  Task& operator=(Task&& other) noexcept;
  /// Drops work that has not begun, and waits for work that has.
  ~Task();

  /// Offers the work to the pool.
  void start() const;
  /// Whether the work has ended without an exception.
  bool done() const noexcept { return state_ == nullptr || has_succeeded(); }
  /// Returns once the work has ended, running queued tasks meanwhile, and throws what the work threw.
  void wait() const;

 private:
  bool has_succeeded() const noexcept;

  std::shared_ptr<TaskState> state_;
};

/// Runs queued tasks on this thread until the workers have a short queue. It keeps a producer from outrunning them.
void help_with_backlog();

/// Calls `body` with each index below `count`, on all threads. If calls throw, it skips those not yet begun and throws
/// the exception of the lowest index. `body` may wait for tasks.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body);

}  // namespace pentad

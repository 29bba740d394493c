#include "base/fork_guard.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace pentad {
namespace {

using Clock = std::chrono::steady_clock;

/// A thread in a callback may be waiting for the one that forks, so neither waits for ever.
constexpr std::chrono::seconds patience(10);

struct Presence {
  std::atomic<bool> is_inside = false;
  bool is_listed = false;
  bool is_forking = false;
};

constinit thread_local Presence own;
constinit std::atomic<bool> is_fork_pending = false;
/// Guards the list, and is held across a fork.
constinit std::mutex mutex;

std::vector<const Presence*>& threads() {
  // Never destroyed, since threads may outlive `main`.
  static auto& all = *new std::vector<const Presence*>;
  return all;
}

struct Listing {
  Listing() {
    const std::lock_guard lock(mutex);
    threads().push_back(&own);
  }
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  ~Listing() {
    const std::lock_guard lock(mutex);
    std::erase(threads(), &own);
  }
};

/// Returns false at the deadline.
bool nap(Clock::time_point deadline) {
  std::this_thread::sleep_for(std::chrono::microseconds(50));
  return Clock::now() < deadline;
}

void resume() {
  own.is_forking = false;
  is_fork_pending = false;
  mutex.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork(ForkGuard::await_others, resume, [] {
  std::erase_if(threads(), [](const Presence* thread) { return thread != &own; });
  resume();
});

}  // namespace

void ForkGuard::enter() {
  Presence& self = own;
  if (self.is_inside.load(std::memory_order_relaxed) || self.is_forking) return;
  if (!std::exchange(self.is_listed, true)) {
    thread_local const Listing listing;
  }
  is_inside_ = &self.is_inside;
  // Each side sets its own flag and then reads the other's, so at least one of them waits.
  self.is_inside = true;
  if (!is_fork_pending) return;
  const Clock::time_point deadline = Clock::now() + 2 * patience;
  for (bool has_time = true; has_time && is_fork_pending; self.is_inside = true) {
    self.is_inside = false;
    while (has_time && is_fork_pending) has_time = nap(deadline);
  }
}

void ForkGuard::exempt_this_thread() noexcept { own.is_inside = true; }

void ForkGuard::await_others() {
  if (std::exchange(own.is_forking, true)) return;
  mutex.lock();
  // In a callback, this thread may hold what the others are waiting for.
  if (own.is_inside) return;
  is_fork_pending = true;
  const Clock::time_point deadline = Clock::now() + patience;
  while (std::ranges::any_of(threads(), [](const Presence* thread) { return thread->is_inside.load(); }) &&
         nap(deadline)) {
  }
}

}  // namespace pentad

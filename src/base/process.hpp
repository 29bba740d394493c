#pragma once

#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>

namespace pentad {

/// The variable's value, or nothing if it is not set.
std::string_view environment(const char* name);

/// How many threads work on one job, the caller included: `PENTAD_THREADS`, or else the cores that the CPU affinity,
/// the cgroup quota and `OMP_NUM_THREADS` allow.
std::size_t thread_count();

/// Differs between a process and its forked child. Far cheaper than `getpid`.
std::uint32_t fork_generation() noexcept;

/// Lets the pool's running tasks end, and starts no more until the fork is over. For the handlers of a fork.
void pause_pool_for_fork();

/// Makes `fork` wait for `Mutex`, so that no child inherits it locked. Call it once per mutex.
template <std::mutex& (*Mutex)()>
void hold_across_fork() {
  // A running task may need the mutex.
  const auto prepare = [] {
    pause_pool_for_fork();
    Mutex().lock();
  };
  pthread_atfork(prepare, [] { Mutex().unlock(); }, [] { Mutex().unlock(); });
}

}  // namespace pentad

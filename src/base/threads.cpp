#include "base/threads.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#include <system_error>
#include <utility>

namespace pentad {
namespace {

/// A new thread inherits the mask of the one that starts it.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

std::optional<std::thread> try_start_thread(std::function<void()> work) {
  const BlockedSignals blocked;
  try {
    return std::thread([work = std::move(work)] {
      pthread_setname_np(pthread_self(), "pentad");
      work();
    });
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::uint64_t sleeps_of_this_thread() noexcept {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return static_cast<std::uint64_t>(usage.ru_nvcsw);
}

}  // namespace pentad

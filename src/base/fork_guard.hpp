#pragma once

#include <sys/single_threaded.h>

#include <atomic>

namespace pentad {

/// A fork waits until no other thread holds one of these, so that the child inherits no lock that is held and no state
/// that is half changed. Threads share no memory for this. Guards nest, and the outermost ends on its own thread.
class ForkGuard {
 public:
  explicit ForkGuard(bool is_needed = true) {
    if (is_needed && __libc_single_threaded == 0) enter();
  }
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard() {
    if (is_inside_ != nullptr) is_inside_->store(false, std::memory_order_release);
  }

  /// For the pool's threads, which work for calls that are guarded already.
  static void exempt_this_thread() noexcept;
  /// For the handlers of a fork, before they take any lock.
  static void await_others();

 private:
  void enter();

  std::atomic<bool>* is_inside_ = nullptr;
};

}  // namespace pentad

#pragma once

#include "base/function_ref.hpp"

namespace pentad {

/// While it lives, this thread's reads call `check` every few megabytes, with the dataset's lock held. It throws to end
/// the read, and must not use the file.
class InterruptionScope {
 public:
  explicit InterruptionScope(FunctionRef<void()> check) noexcept;
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

 private:
  FunctionRef<void()> check_;
  const FunctionRef<void()>* outer_;
};

/// Marks a place where work can be given up with no harm done.
void check_interruption();

}  // namespace pentad

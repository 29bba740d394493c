#include "base/interruption.hpp"

#include <utility>

namespace pentad {
namespace {

thread_local const FunctionRef<void()>* current_check = nullptr;

}  // namespace

InterruptionScope::InterruptionScope(FunctionRef<void()> check) noexcept
    : check_(check), outer_(std::exchange(current_check, &check_)) {}

InterruptionScope::~InterruptionScope() { current_check = outer_; }

void check_interruption() {
  if (current_check != nullptr) (*current_check)();
}

}  // namespace pentad

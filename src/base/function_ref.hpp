#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace pentad {

template <class Signature>
class FunctionRef;

/// A callback parameter that neither owns nor allocates, like C++26's `std::function_ref`.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Function>
    requires(!std::same_as<Function, FunctionRef> && std::is_invocable_r_v<Result, const Function&, Args...>)
  FunctionRef(const Function& function) noexcept
      : function_(&function), call_([](const void* erased, Args... arguments) -> Result {
          return (*static_cast<const Function*>(erased))(std::forward<Args>(arguments)...);
        }) {}

  Result operator()(Args... arguments) const { return call_(function_, std::forward<Args>(arguments)...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Args...);
};

}  // namespace pentad

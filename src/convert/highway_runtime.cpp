// The four functions that Highway's dispatch needs from its shared library, which spends milliseconds calibrating a
// timer whenever it is loaded.

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "convert/targets.hpp"

// This must follow the choice of targets.
#include <hwy/targets.h>

namespace hwy {
namespace {

std::int64_t targets_for_test = 0;

}  // namespace

std::int64_t SupportedTargets() {
  if (targets_for_test != 0) return targets_for_test;
  std::int64_t targets = HWY_STATIC_TARGET;
#if HWY_ARCH_X86_64
  __builtin_cpu_init();
  if (__builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul")) {
    if (__builtin_cpu_supports("x86-64-v3")) targets |= HWY_AVX2;
    if (__builtin_cpu_supports("x86-64-v4")) targets |= HWY_AVX3;
  }
#endif
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

void SetSupportedTargetsForTest(std::int64_t targets) {
  targets_for_test = targets;
  GetChosenTarget().DeInit();
}

void Abort(const char* file, int line, const char* format, ...) {
  std::fprintf(stderr, "%s:%d: ", file, line);
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::abort();
}

}  // namespace hwy

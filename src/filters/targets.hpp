#pragma once

// Comes before Highway's headers. SSE4 adds nothing to SSSE3 here, and the kernels keep vectors in arrays, which the
// scalable ones of SVE and RISC-V do not allow.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

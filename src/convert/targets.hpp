#pragma once

// Include this before Highway. Kernels are compiled for the baseline, AVX2 and AVX-512, or for NEON: the targets in
// between would add build time and serve few machines.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

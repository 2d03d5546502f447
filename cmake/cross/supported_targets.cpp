// The one function that the runtime takes from Highway's library; see Findhwy.cmake.
#include <hwy/targets.h>

int64_t hwy::SupportedTargets() {
  int64_t targets = HWY_SCALAR;
  if (__builtin_cpu_supports("aes") == 0 || __builtin_cpu_supports("pclmul") == 0) return targets;
  if (__builtin_cpu_supports("x86-64-v2") != 0) targets |= HWY_SSE4;
  if (__builtin_cpu_supports("x86-64-v3") != 0) targets |= HWY_AVX2;
  if (__builtin_cpu_supports("x86-64-v4") != 0) targets |= HWY_AVX3;
  return targets;
}

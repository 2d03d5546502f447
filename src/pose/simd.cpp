#include "pose/dispatch.hpp"

#include <hwy/targets.h>

#include <atomic>
#include <cstdlib>

#include "base/names.hpp"

namespace lissom {
namespace {

constexpr int undecided = -1;
// The runtime's one piece of process-wide state. It cannot change a result.
std::atomic<int> chosen{undecided};

std::int64_t runnable_targets() {
#if HWY_ARCH_X86 && !defined(_MSC_VER)
  // Asking the compiler's own library spares a game Highway's, which takes milliseconds to start.
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return HWY_TARGETS & (HWY_SCALAR | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0));
#elif HWY_ARCH_X86
  return HWY_SUPPORTED_TARGETS & HWY_TARGETS;
#else
  return HWY_STATIC_TARGET | (HWY_TARGETS & HWY_SCALAR);
#endif
}

Error unsupported(Simd simd) {
  Error error(ErrorCode::unsupported, simd_name(simd), " is not supported here; use one of:");
  for (const Simd other : all_simd) {
    if (is_supported(other)) error.add(" ", simd_name(other));
  }
  return error;
}

Simd widest() {
  Simd best = Simd::scalar;
  for (const Simd simd : all_simd) best = is_supported(simd) ? simd : best;
  return best;
}

Result<Simd> from_environment() {
  const char* name = std::getenv("LISSOM_SIMD");
  if (name == nullptr || *name == '\0') return widest();
  Suggestion suggestion(name);
  for (const Simd simd : all_simd) {
    if (simd_name(simd) == name) return is_supported(simd) ? Result<Simd>(simd) : unsupported(simd);
    suggestion.consider(simd_name(simd));
  }
  return suggestion.not_found("instruction set");
}

HWY_NOINLINE Simd decide() {
  const Result<Simd> wanted = from_environment();
  int known = undecided;
  chosen.compare_exchange_strong(known, static_cast<int>(wanted ? *wanted : widest()));
  return static_cast<Simd>(chosen.load());
}

}  // namespace

std::string_view simd_name(Simd simd) noexcept {
  constexpr std::string_view names[] = {"scalar", "sse4", "avx2", "avx512", "neon", "wasm"};
  return names[static_cast<std::size_t>(simd)];
}

bool is_supported(Simd simd) noexcept {
  constexpr std::int64_t targets[] = {HWY_SCALAR, HWY_SSE4, HWY_AVX2, HWY_AVX3, 3LL << 28, HWY_WASM};
  return (runnable_targets() & targets[static_cast<std::size_t>(simd)]) != 0;
}

Simd active_simd() noexcept {
  const int known = chosen.load(std::memory_order_relaxed);
  return known != undecided ? static_cast<Simd>(known) : decide();
}

Status use_simd(Simd simd) noexcept {
  if (!is_supported(simd)) return unsupported(simd);
  chosen.store(static_cast<int>(simd));
  return {};
}

Status check_simd_environment() noexcept {
  const Result<Simd> wanted = from_environment();
  return wanted ? Status() : wanted.error().in("LISSOM_SIMD");
}

}  // namespace lissom

// Checks that the compiler has kept to IEEE 754. It is compiled for each instruction set, since only some of
// them can fuse a multiply and an add.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <atomic>
#include <bit>
#include <cmath>
#include <limits>

#include "base/float_mode.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

/// Hides a number from the optimiser.
template <class Number>
HWY_INLINE Number opaque(Number value) {
  const volatile Number hidden = value;
  return hidden;
}

HWY_INLINE bool has_bits(float value, std::uint32_t bits) {
  return std::bit_cast<std::uint32_t>(opaque(value)) == bits;
}

/// Null if there is none.
const char* find_arithmetic_fault() {
  namespace hn = hwy::HWY_NAMESPACE;
  const float big = opaque(0x1p30F);
  if (!has_bits((opaque(1.0F) + big) - big, 0)) return "reorders sums, or keeps extra precision as x87 does";
  // The square is 1 + 2^-12 + 2^-26, and rounding it drops the last term.
  constexpr float root = 1 + 0x1p-13F, square = 1 + 0x1p-12F;
  const hn::ScalableTag<float> d;
  const auto lanes =
      hn::Add(hn::Mul(hn::Set(d, opaque(root)), hn::Set(d, opaque(root))), hn::Set(d, opaque(-square)));
  if (!has_bits(opaque(root) * opaque(root) + opaque(-square), 0) || !has_bits(hn::GetLane(lanes), 0))
    return "fuses multiplies and adds";
  // A third rounds up, so 5 times it would end in 6.
  if (!has_bits(opaque(5.0F) / 3, 0x3FD55555))
    return "multiplies by reciprocals, or does not round to nearest";
  if (std::isfinite(opaque(std::numeric_limits<float>::quiet_NaN())))
    return "assumes that all numbers are finite";
  if (!has_bits(opaque(-0.0F) + 0.0F, 0)) return "ignores the sign of zero";
  if (!has_bits(hn::GetLane(hn::Mul(hn::Set(d, opaque(0x1p-126F)), hn::Set(d, opaque(0.5F)))), 0x00400000))
    return "flushes denormals to zero";
  return nullptr;
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

Status check_arithmetic() noexcept {
  // WebAssembly has one arithmetic, and the npm package is built with our own flags.
#if !defined(__wasm__)
  static std::atomic<bool> has_passed{false};
  if (has_passed.load(std::memory_order_relaxed)) return {};
  const StandardFloatMode mode;
  for (const Simd simd : all_simd) {
    if (!is_supported(simd)) continue;
    if (const char* fault = LISSOM_DISPATCH_FOR(simd, find_arithmetic_fault)()) {
      return Error(ErrorCode::unsupported, "this build of lissom ", fault, " (on ", simd_name(simd),
                   "), so its poses would differ from other machines'. Compile it with -ffp-contract=off and "
                   "without -ffast-math or /fp:fast; see docs/determinism.md");
    }
  }
  has_passed.store(true, std::memory_order_relaxed);
#endif
  return {};
}

}  // namespace lissom
#endif

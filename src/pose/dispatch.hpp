#pragma once
// Compiles a file once for each instruction set that we ship, and picks the active one. Include this before
// any of Highway's headers:
//
//   #include "pose/dispatch.hpp"
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "folder/this_file.cpp"
//   #include <hwy/foreach_target.h>
//   #include <hwy/highway.h>
//
//   HWY_BEFORE_NAMESPACE();
//   namespace lissom::HWY_NAMESPACE { void work(Arguments) { ... } }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   namespace lissom { void work(Arguments a) { LISSOM_DISPATCH(work)(a); } }
//   #endif
//
// A vector has 1 (scalar), 4, 8 or 16 floats, and always a size that is known when compiling.
#include "lissom/simd.hpp"

#ifdef HWY_STATIC_TARGET
#error "include pose/dispatch.hpp before Highway"
#endif

// Bits 28 and 29 are NEON with and without AES; older versions of Highway have no name for the second.
#if defined(__arm__)
// On 32-bit Arm, NEON always flushes denormals to zero, and only estimates quotients and square roots.
#define HWY_DISABLED_TARGETS (~HWY_SCALAR)
#else
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_WASM | (3LL << 28)))
#endif
// The kernels use neither AES nor carry-less multiplication, which some virtual machines hide.
#define HWY_DISABLE_PCLMUL_AES
// GCC 12 miscompiles the emulated vectors, so every compiler gets the one-lane fallback instead.
#define HWY_BROKEN_EMU128 1
// Highway's assertions would need its library, where we otherwise need only its headers.
#define HWY_IS_DEBUG_BUILD 0
#if defined(__aarch64__) && !defined(TOOLCHAIN_MISS_SYS_AUXV_H)
// Every 64-bit Arm has NEON. This is how all versions of Highway are told not to choose at run time, for
// which they would compile our kernels for extensions that some lack.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
#ifndef HWY_COMPILE_ALL_ATTAINABLE
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

namespace lissom {

template <class Function>
Function* for_simd(Simd simd, Function* baseline, decltype(baseline) scalar, decltype(baseline) sse4,
                   decltype(baseline) avx2, decltype(baseline) avx512) noexcept {
  switch (simd) {
    case Simd::scalar: return scalar;
    case Simd::sse4: return sse4;
    case Simd::avx2: return avx2;
    case Simd::avx512: return avx512;
    default: return baseline;
  }
}

}  // namespace lissom

/// A pointer to the function HWY_NAMESPACE::name of a supported instruction set, or of the active one.
#define LISSOM_DISPATCH_FOR(simd, name)                                                                  \
  ::lissom::for_simd(simd, &HWY_STATIC_DISPATCH(name), HWY_CHOOSE_FALLBACK(name), HWY_CHOOSE_SSE4(name), \
                     HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
#define LISSOM_DISPATCH(name) LISSOM_DISPATCH_FOR(::lissom::active_simd(), name)

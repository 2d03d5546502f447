#pragma once
// Which instruction set the kernels run on. Every one gives the same bits, so the choice only affects speed.
#include "lissom/detail/push_macros.hpp"

#include <cstdint>
#include <string_view>

#include "lissom/result.hpp"

namespace lissom {

enum class Simd : std::uint8_t { scalar, sse4, avx2, avx512, neon, wasm };

inline constexpr Simd all_simd[] = {Simd::scalar, Simd::sse4, Simd::avx2,
                                    Simd::avx512, Simd::neon, Simd::wasm};

/// Returns the null-terminated name that the environment variable LISSOM_SIMD uses.
LISSOM_API std::string_view simd_name(Simd simd) noexcept;

/// Whether this build has kernels for it and this processor can run them.
LISSOM_API bool is_supported(Simd simd) noexcept;

/// Returns the instruction set in use. It starts as the one that LISSOM_SIMD names, if that is supported, and
/// otherwise as the widest supported one.
LISSOM_API Simd active_simd() noexcept;

/// Switches the whole process; meant for tests and benchmarks. Any thread may call it between frames. Fails,
/// changing nothing, if `simd` is not supported.
LISSOM_API Status use_simd(Simd simd) noexcept;

/// Fails if LISSOM_SIMD is set to something unknown or unsupported, which the runtime itself ignores.
LISSOM_API Status check_simd_environment() noexcept;

/// Fails if this build's arithmetic would give other bits than lissom promises, as it does under -ffast-math
/// or with fused multiply-adds. Loading a graph and compressing a clip call it. Once it has passed, it costs
/// nothing.
LISSOM_API Status check_arithmetic() noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

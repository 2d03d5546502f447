#pragma once
#include "lissom/detail/attributes.hpp"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace lissom {

/// Asks for the cache line at an address, which need not be valid.
LISSOM_INLINE void prefetch_line(const void* address) noexcept {
#if !defined(_MSC_VER) || defined(__clang__)
  __builtin_prefetch(address);
#elif defined(_M_ARM64) || defined(_M_ARM64EC)
  __prefetch(address);
#else
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace lissom

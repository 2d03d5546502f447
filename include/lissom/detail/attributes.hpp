#pragma once

#if defined(_WIN32) && defined(LISSOM_EXPORTS)
#define LISSOM_API __declspec(dllexport)
#elif defined(_WIN32)
#define LISSOM_API
#else
#define LISSOM_API __attribute__((visibility("default")))
#endif

// Arithmetic in headers is always inlined, so that the linker can never hand the library a copy that the
// host compiled with other floating-point flags.
#if defined(_MSC_VER)
#define LISSOM_INLINE __forceinline
#elif defined(__wasm__) && defined(__OPTIMIZE_SIZE__)
// WebAssembly has no fused multiply-add to fear, and its size is a download.
#define LISSOM_INLINE inline
#else
#define LISSOM_INLINE inline __attribute__((always_inline))
#endif

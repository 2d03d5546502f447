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
#else
#define LISSOM_INLINE inline __attribute__((always_inline))
#endif

// The context, which owns all handles. Include lissom/lissom.h, which has the rules for every call.
#ifndef LISSOM_C_CONTEXT_H
#define LISSOM_C_CONTEXT_H

#include "lissom/c/convention.h"
#include "lissom/version.h"

/// Give both functions or neither. They are never called during a frame. `user` must outlive the context, and
/// any graph that was shared from it.
typedef struct lissom_allocator {
  /// Returns null to refuse, which comes back to the caller as LISSOM_OUT_OF_MEMORY.
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*deallocate)(void* user, LISSOM_OPAQUE void* memory, size_t size, size_t alignment);
  void* user;
} lissom_allocator;

typedef struct lissom_context_options {
  lissom_allocator allocator;
  /// The axes and the unit of all that the context's calls take and give. Null is lissom's own.
  LISSOM_IN LISSOM_OPTIONAL const lissom_convention* convention;
  uintptr_t reserved[7];
} lissom_context_options;

/// Any thread. On failure there is no context to hold a message, only the status.
LISSOM_C_API lissom_status lissom_context_create(
    LISSOM_IN LISSOM_OPTIONAL const lissom_context_options* options, LISSOM_OUT lissom_context** out);
/// Destroys all its handles too. Not from a callback, nor while lissom_crowd_evaluate runs. Null does
/// nothing.
LISSOM_C_API void lissom_context_destroy(lissom_context* context);

/// Why the context's last failed call failed. Never null; it lasts until the next failure.
LISSOM_C_API LISSOM_BORROWED(context) const char* lissom_error_message(const lissom_context* context);

/// The library's version, such as "0.2.0". Static text, for any thread.
LISSOM_C_API LISSOM_BORROWED(program) const char* lissom_version(void);
/// The instruction set in use, such as "avx2". Static text, for any thread.
LISSOM_C_API LISSOM_BORROWED(program) const char* lissom_active_simd(void);
/// Switches the whole process, between frames; meant for tests and benchmarks.
LISSOM_C_API lissom_status lissom_use_simd(lissom_context* context, const char* name);

#endif

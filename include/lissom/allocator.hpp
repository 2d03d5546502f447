#pragma once
#include "lissom/detail/push_macros.hpp"

#include <cstddef>

namespace lissom {

/// Where the runtime gets its memory. Left empty, it is the C++ heap. The functions are called from whichever
/// thread creates or drops an object, never during a frame, and `user` must outlive all that was made with
/// it. The message of a failed call is the exception: it is always on the C++ heap.
struct Allocator {
  /// Returns null to refuse, which comes back to the caller as ErrorCode::out_of_memory.
  void* (*allocate)(void* user, std::size_t size, std::size_t alignment) = nullptr;
  void (*deallocate)(void* user, void* memory, std::size_t size, std::size_t alignment) = nullptr;
  void* user = nullptr;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

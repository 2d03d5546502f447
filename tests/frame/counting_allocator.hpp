#pragma once
#include <cstdint>
#include <cstdlib>

#include "lissom/allocator.hpp"

namespace lissom::test {

struct CountingAllocator {
  Allocator get() {
    return {[](void* user, std::size_t size, std::size_t alignment) -> void* {
              auto& self = *static_cast<CountingAllocator*>(user);
              if (self.calls++ == self.refuse_at) return nullptr;
              self.held += size;
              return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
            },
            [](void* user, void* memory, std::size_t size, std::size_t) {
              static_cast<CountingAllocator*>(user)->held -= size;
              std::free(memory);
            },
            this};
  }
  std::size_t calls = 0, held = 0, refuse_at = SIZE_MAX;
};

}  // namespace lissom::test

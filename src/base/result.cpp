#include "lissom/result.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/arena.hpp"

namespace lissom::detail {

struct SharedError::Block {
  Error error;
  bool on_heap = false;
  std::atomic<std::size_t> references = 1;
};

SharedError::Block* SharedError::make(const Error& error) noexcept {
  // A Status may outlive the host's allocator, so the block is on the C++ heap.
  if (void* memory = allocate(Allocator(), sizeof(Block))) return new (memory) Block{error, true};

  // Without memory, a static block for each code keeps at least the code.
  constexpr std::size_t codes = static_cast<std::size_t>(ErrorCode::io) + 1;
  static auto fallbacks = []<std::size_t... Code>(std::index_sequence<Code...>) {
    return std::array{Block{Error(static_cast<ErrorCode>(Code), "no memory for this error's message")}...};
  }(std::make_index_sequence<codes>());
  const auto code = static_cast<std::size_t>(error.code());
  return &fallbacks[code < codes ? code : static_cast<std::size_t>(ErrorCode::out_of_memory)];
}

void SharedError::retain(Block* block) noexcept { block->references.fetch_add(1, std::memory_order_relaxed); }

void SharedError::release(Block* block) noexcept {
  if (block->references.fetch_sub(1, std::memory_order_acq_rel) == 1 && block->on_heap)
    deallocate(Allocator(), block, sizeof(Block));
}

const Error& SharedError::error_of(const Block* block) noexcept {
  static const Error none;
  return block != nullptr ? block->error : none;
}

void abort_without_value(const Error& error) noexcept {
  std::fputs("lissom: the value of a failed Result was taken: ", stderr);
  std::fwrite(error.message().data(), 1, error.message().size(), stderr);
  std::fputs("\n", stderr);
  std::abort();
}

}  // namespace lissom::detail

#include "base/arena.hpp"

#include <cstring>

namespace lissom {

void* allocate(const Allocator& allocator, std::size_t size) noexcept {
  if (allocator.allocate != nullptr) return allocator.allocate(allocator.user, size, cache_line);
  return ::operator new(size, std::align_val_t{cache_line}, std::nothrow);
}

void deallocate(const Allocator& allocator, void* memory, std::size_t size) noexcept {
  if (memory == nullptr) return;
  if (allocator.allocate == nullptr) {
    ::operator delete(memory, std::align_val_t{cache_line});
  } else if (allocator.deallocate != nullptr) {
    allocator.deallocate(allocator.user, memory, size, cache_line);
  }
}

Error out_of_memory() noexcept { return Error(ErrorCode::out_of_memory, "out of memory"); }

void detail::retain(const Counted* object) noexcept {
  if (object != nullptr) object->references.fetch_add(1, std::memory_order_relaxed);
}

void detail::release(const Counted* object) noexcept {
  if (object != nullptr && object->references.fetch_sub(1, std::memory_order_acq_rel) == 1)
    object->destroy(object);
}

struct Arena::Chunk {
  Chunk* next;
  std::size_t size;
};

struct Arena::Cleanup {
  Cleanup* next;
  void (*destroy)(void*, std::size_t);
  void* items;
  std::size_t count;
};

Arena::~Arena() {
  for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
    cleanup->destroy(cleanup->items, cleanup->count);
  }
  while (Chunk* chunk = chunks_) {
    chunks_ = chunk->next;
    deallocate(allocator_, chunk, chunk->size);
  }
}

void* Arena::bytes(std::size_t size, std::size_t alignment) noexcept {
  const std::size_t gap = (0 - reinterpret_cast<std::uintptr_t>(free_)) & (alignment - 1);
  std::byte* memory = nullptr;
  if (free_ != nullptr && gap <= room_ && size <= room_ - gap) {
    memory = free_ + gap;
    free_ = memory + size;
    room_ -= gap + size;
  } else {
    // Chunks grow with the arena, so that a small definition wastes little and a large one seldom allocates.
    const std::size_t usual = 1024 + size_ / 4;
    const std::size_t total = cache_line + (size > usual ? size : usual);
    memory = size < SIZE_MAX / 2 && !failed_ ? static_cast<std::byte*>(allocate(allocator_, total)) : nullptr;
    if (memory == nullptr) {
      failed_ = true;
      return nullptr;
    }
    chunks_ = new (memory) Chunk{chunks_, total};
    size_ += total;
    memory += cache_line;
    if (total - cache_line - size > room_) {
      free_ = memory + size;
      room_ = total - cache_line - size;
    }
  }
  return std::memset(memory, 0, size);
}

std::string_view Arena::copy(std::string_view text) noexcept {
  auto* letters = static_cast<char*>(bytes(text.size() + 1, 1));
  if (letters == nullptr) return "";
  if (!text.empty()) std::memcpy(letters, text.data(), text.size());
  return {letters, text.size()};
}

bool Arena::on_destruction(void (*destroy)(void*, std::size_t), void* items, std::size_t count) noexcept {
  auto* cleanup = make<Cleanup>();
  if (cleanup == nullptr) return false;
  *cleanup = {cleanups_, destroy, items, count};
  cleanups_ = cleanup;
  return true;
}

}  // namespace lissom

#pragma once
#include <cstring>

#include "base/arena.hpp"

namespace lissom {

/// Owns one allocation, aligned to a cache line and not cleared. It is false if the allocator refused.
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Allocator& allocator, std::size_t size) noexcept
      : data_(static_cast<std::byte*>(allocate(allocator, size))),
        size_(data_ != nullptr ? size : 0),
        allocator_(allocator) {}
  static Buffer zeroed(const Allocator& allocator, std::size_t size) noexcept {
    Buffer buffer(allocator, size);
    if (buffer) std::memset(buffer.data_, 0, size);
    return buffer;
  }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(allocator_, other.allocator_);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) deallocate(allocator_, data_, size_);
  }

  explicit operator bool() const noexcept { return data_ != nullptr; }
  std::size_t size() const noexcept { return size_; }
  template <class T = std::byte>
  T* at(std::size_t offset = 0) const noexcept {
    return reinterpret_cast<T*>(data_ + offset);
  }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  Allocator allocator_;
};

/// An object in memory of the host's; null if refused.
template <class T, class... Arguments>
T* create_object(const Allocator& allocator, Arguments&&... arguments) noexcept {
  void* memory = allocate(allocator, sizeof(T));
  return memory == nullptr ? nullptr : new (memory) T(std::forward<Arguments>(arguments)...);
}

/// The allocator is a copy, since the object may hold the original.
template <class T>
void destroy_object(Allocator allocator, T* object) noexcept {
  if (object == nullptr) return;
  object->~T();
  deallocate(allocator, object, sizeof(T));
}

}  // namespace lissom

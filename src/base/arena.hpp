#pragma once
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "lissom/allocator.hpp"
#include "lissom/detail/shared.hpp"
#include "lissom/result.hpp"

namespace lissom {

inline constexpr std::size_t cache_line = 64;

constexpr std::size_t round_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

/// Returns memory aligned to a cache line, or null if the allocator refuses.
void* allocate(const Allocator& allocator, std::size_t size) noexcept;
void deallocate(const Allocator& allocator, void* memory, std::size_t size) noexcept;
Error out_of_memory() noexcept;

/// A bump allocator whose memory is all freed together. A failed allocation gives an empty span or null and
/// is remembered, so a builder can loop over what it got and ask `failed()` once.
class Arena {
 public:
  explicit Arena(const Allocator& allocator = {}) noexcept : allocator_(allocator) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Returns zeroed memory. `alignment` is at most a cache line.
  void* bytes(std::size_t size, std::size_t alignment) noexcept;

  /// The items are value-initialised and are destroyed with the arena, so they may be handles.
  template <class T>
  std::span<T> array(std::size_t count, std::size_t alignment = alignof(T)) noexcept {
    if (count == 0) return {};
    constexpr std::size_t each = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    auto* items = static_cast<T*>(bytes(count > SIZE_MAX / each ? SIZE_MAX : count * each, alignment));
    if (items == nullptr) return {};
    if constexpr (!std::is_trivially_destructible_v<T>) {
      const auto destroy = [](void* first, std::size_t size) {
        for (T& item : std::span(static_cast<T*>(first), size)) item.~T();
      };
      if (!on_destruction(destroy, items, count)) return {};
    }
    for (std::size_t i = 0; i < count; ++i) new (static_cast<void*>(items + i)) T();
    return {items, count};
  }
  template <class T>
  T* make() noexcept {
    return array<T>(1).data();
  }
  template <class T, std::size_t Extent>
  std::span<std::remove_const_t<T>> copy(std::span<T, Extent> source,
                                         std::size_t alignment = alignof(T)) noexcept {
    const auto items = array<std::remove_const_t<T>>(source.size(), alignment);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = source[i];
    return items;
  }
  /// Returns a null-terminated copy.
  std::string_view copy(std::string_view text) noexcept;

  bool failed() const noexcept { return failed_; }
  /// The total number of bytes taken from the allocator.
  std::size_t size() const noexcept { return size_; }
  const Allocator& allocator() const noexcept { return allocator_; }

 private:
  struct Chunk;
  struct Cleanup;
  bool on_destruction(void (*destroy)(void*, std::size_t), void* items, std::size_t count) noexcept;

  Allocator allocator_;
  Chunk* chunks_ = nullptr;
  Cleanup* cleanups_ = nullptr;
  std::byte* free_ = nullptr;
  std::size_t room_ = 0;
  std::size_t size_ = 0;
  bool failed_ = false;
};

/// A list that grows inside an arena. If allocation fails, the item is dropped and the arena's `failed()` is
/// true.
template <class T>
class ArenaList {
 public:
  void push(Arena& arena, const T& item) noexcept {
    if (size_ == room_.size()) {
      const auto wider = arena.array<T>(size_ == 0 ? 4 : 2 * size_);
      if (wider.empty()) return;
      for (std::size_t i = 0; i < size_; ++i) wider[i] = room_[i];
      room_ = wider;
    }
    room_[size_++] = item;
  }
  std::span<T> items() const noexcept { return room_.first(size_); }
  std::size_t size() const noexcept { return size_; }

 private:
  std::span<T> room_;
  std::size_t size_ = 0;
};

/// The reference-counted base class of the objects that Shared handles point to.
struct detail::Counted {
  mutable std::atomic<std::uint32_t> references{1};
  void (*destroy)(const Counted*) = nullptr;
};

/// A shared definition whose arrays live in its own arena.
struct Definition : detail::Counted {
  explicit Definition(const Allocator& allocator) noexcept : arena(allocator) {}
  Arena arena;
};

/// Creates a Definition with one reference, which a handle should take over at once. Returns null if
/// allocation fails.
template <class Data>
Data* new_definition(const Allocator& allocator) noexcept {
  void* memory = allocate(allocator, sizeof(Data));
  if (memory == nullptr) return nullptr;
  auto* data = new (memory) Data(allocator);
  data->destroy = [](const detail::Counted* object) {
    auto* dying = const_cast<Data*>(static_cast<const Data*>(object));
    const Allocator owner = dying->arena.allocator();
    dying->~Data();
    deallocate(owner, dying, sizeof(Data));
  };
  return data;
}

}  // namespace lissom

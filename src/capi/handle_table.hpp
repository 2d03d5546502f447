#pragma once
#include <array>

#include "base/arena.hpp"

namespace lissom::capi {

enum class Kind : std::uint8_t {
  skeleton,
  clip,
  clip_set,
  pose,
  graph,
  character,
  crowd,
  script,
  buffer,
  load_cache,
  leader_pose,
  model,
  node_type
};

/// Owns objects, and finds them by ids that are never given out twice: an id has a slot's index in its low
/// bits and that slot's generation in its high bits. Slots never move, so one thread may find an object while
/// another adds others.
class HandleTable {
 public:
  explicit HandleTable(const Allocator& allocator) noexcept : allocator_(allocator) {}
  HandleTable(const HandleTable&) = delete;
  HandleTable& operator=(const HandleTable&) = delete;
  ~HandleTable();

  template <class Object>
  Result<std::uint32_t> add(Kind kind, Object object) noexcept {
    void* memory = allocate(allocator_, sizeof(Object));
    if (memory == nullptr) return out_of_memory();
    return adopt(kind, new (memory) Object(std::move(object)), [](const Allocator& allocator, void* dying) {
      static_cast<Object*>(dying)->~Object();
      deallocate(allocator, dying, sizeof(Object));
    });
  }

  /// Returns null unless `id` refers to a live object of this kind.
  void* find(Kind kind, std::uint32_t id) const noexcept {
    const Slot* slot = slot_of(id);
    return slot != nullptr && slot->id == id && slot->kind == kind ? slot->object : nullptr;
  }
  /// Returns the error that explains why `find` returned null.
  Error not_found(Kind kind, std::uint32_t id) const noexcept;
  /// Destroys the object with this id, which must be live.
  void remove(std::uint32_t id) noexcept;

  const Allocator& allocator() const noexcept { return allocator_; }

 private:
  using Destroy = void (*)(const Allocator&, void*);
  struct Slot {
    void* object = nullptr;
    Destroy destroy = nullptr;
    std::uint32_t id = 0;  ///< The id that this slot issued last.
    Kind kind{};
    Slot* next_free = nullptr;
  };
  static constexpr std::uint32_t page_size = 1024, max_slots = 1U << 20U;

  Slot* slot_of(std::uint32_t id) const noexcept {
    Slot* page = pages_[id % max_slots / page_size];
    return page != nullptr ? page + id % page_size : nullptr;
  }
  Result<Slot*> free_slot() noexcept;
  /// On failure, this destroys the object.
  Result<std::uint32_t> adopt(Kind kind, void* object, Destroy destroy) noexcept;

  Allocator allocator_;
  std::array<Slot*, max_slots / page_size> pages_{};
  std::uint32_t slot_count_ = 0;
  Slot* free_ = nullptr;
};

}  // namespace lissom::capi

#include "capi/handle_table.hpp"

namespace lissom::capi {
namespace {

std::string_view name_of(Kind kind) {
  constexpr std::string_view names[] = {"skeleton",    "clip",  "clip set", "pose",   "graph",
                                        "character",   "crowd", "script",   "buffer", "load cache",
                                        "leader pose", "model", "node type"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace

HandleTable::~HandleTable() {
  // Crowds are destroyed first, because a character may not be destroyed while its crowd has a frame open.
  for (const bool crowds_only : {true, false}) {
    for (std::uint32_t number = 0; number < slot_count_; ++number) {
      const Slot& slot = *slot_of(number);
      if (slot.object != nullptr && (slot.kind == Kind::crowd || !crowds_only)) remove(slot.id);
    }
  }
  for (Slot* page : pages_) {
    if (page != nullptr) deallocate(allocator_, page, page_size * sizeof(Slot));
  }
}

Error HandleTable::not_found(Kind kind, std::uint32_t id) const noexcept {
  Error error(ErrorCode::bad_argument, "the ", name_of(kind), " handle ");
  const Slot* slot = slot_of(id);
  if (id == 0) return error.add("is zero");
  if (id < max_slots || slot == nullptr || id > slot->id) return error.add("is not from this context");
  if (id < slot->id || slot->object == nullptr) return error.add("is stale: it was destroyed");
  return error.add("is that of a ", name_of(slot->kind));
}

void HandleTable::remove(std::uint32_t id) noexcept {
  Slot& slot = *slot_of(id);
  slot.destroy(allocator_, std::exchange(slot.object, nullptr));
  // A slot whose generation would wrap is never reused.
  if (slot.id <= UINT32_MAX - max_slots) slot.next_free = std::exchange(free_, &slot);
}

Result<HandleTable::Slot*> HandleTable::free_slot() noexcept {
  if (free_ != nullptr) return std::exchange(free_, free_->next_free);
  if (slot_count_ == max_slots)
    return Error(ErrorCode::over_limit, "a context holds at most ", max_slots, " handles");

  if (Slot*& page = pages_[slot_count_ / page_size]; page == nullptr) {
    page = static_cast<Slot*>(allocate(allocator_, page_size * sizeof(Slot)));
    if (page == nullptr) return out_of_memory();
    for (std::uint32_t i = 0; i < page_size; ++i) new (page + i) Slot{.id = slot_count_ + i};
  }
  return slot_of(slot_count_++);
}

Result<std::uint32_t> HandleTable::adopt(Kind kind, void* object, Destroy destroy) noexcept {
  const Result<Slot*> found = free_slot();
  if (!found) {
    destroy(allocator_, object);
    return found.error();
  }
  Slot& slot = **found;
  slot = {object, destroy, slot.id + max_slots, kind};
  return slot.id;
}

}  // namespace lissom::capi

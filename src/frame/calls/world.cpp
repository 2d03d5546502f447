// Gives the world's colliders to a character, or to a crowd.
#include <algorithm>

#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"

namespace lissom {

Status Character::set_world(std::span<const WorldCollider> colliders, std::uint32_t owner) noexcept {
  LISSOM_TRY(check_world(colliders, max_character_colliders));
  WorldInput& world = data_->world;
  LISSOM_TRY(world.allocate(data_->crowd().allocator));
  world.pending()->owner = owner;
  world.pending()->reserved = 0;
  std::copy(colliders.begin(), colliders.end(), world.pending()->colliders);
  data_->state.inputs.world_mark = static_cast<std::uint8_t>(colliders.size() + 1);
  data_->state.inputs.change_surroundings();
  return {};
}

Status Crowd::set_world(std::span<const WorldCollider> colliders) noexcept {
  if (data_ == nullptr) return Error(ErrorCode::bad_argument, "the crowd is an empty handle");
  LISSOM_TRY(data_->check_between_frames("set_world"));
  LISSOM_TRY(check_world(colliders, max_crowd_colliders));
  if (colliders.size_bytes() > data_->world_memory.size()) {
    Buffer wider(data_->allocator, 2 * colliders.size_bytes());
    if (!wider) return out_of_memory();
    data_->world_memory = std::move(wider);
  }
  const std::span kept(data_->world_memory.at<WorldCollider>(), colliders.size());
  std::copy(colliders.begin(), colliders.end(), kept.begin());
  if (kept.empty() != data_->world.colliders.empty()) {
    for (CharacterData* character : data_->members()) character->show_world(!kept.empty());
  }
  data_->world = {kept, sort_world(kept)};
  return {};
}

void CharacterData::show_world(bool crowd_has_one) noexcept {
  world.show(state.update.world_mark);
  world.view.shared = crowd_has_one ? &crowd().world : nullptr;
  world_in_use = crowd_has_one || !world.view.colliders.empty() ? &world.view : nullptr;
}

void CharacterData::show_world() noexcept { show_world(!crowd().world.colliders.empty()); }

}  // namespace lissom

// Gives the world's colliders to a character, or to a crowd.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"

namespace lissom {
namespace {

void copy_world(std::span<const WorldCollider> colliders, const Convention& convention, WorldCollider* kept) {
  std::copy(colliders.begin(), colliders.end(), kept);
  if (convention == Convention()) return;
  const StandardFloatMode mode;
  const Converter in = Converter::from_host(convention);
  for (WorldCollider& collider : std::span(kept, colliders.size())) collider = in.collider(collider);
}

}  // namespace

Status Character::set_world(std::span<const WorldCollider> colliders, std::uint32_t owner) noexcept {
  const Convention convention = data_->uses.convention ? data_->crowd().convention : Convention();
  LISSOM_TRY(check_world(colliders, max_character_colliders, convention));
  WorldInput& world = data_->world;
  LISSOM_TRY(world.allocate(data_->crowd().allocator));
  world.pending()->owner = owner;
  world.pending()->reserved = 0;
  copy_world(colliders, convention, world.pending()->colliders);
  data_->state.inputs.world_mark = static_cast<std::uint8_t>(colliders.size() + 1);
  data_->state.inputs.change_surroundings();
  return {};
}

Status Crowd::set_world(std::span<const WorldCollider> colliders) noexcept {
  if (data_ == nullptr) return Error(ErrorCode::bad_argument, "the crowd is an empty handle");
  LISSOM_TRY(data_->check_between_frames("set_world"));
  LISSOM_TRY(check_world(colliders, max_crowd_colliders, data_->convention));
  if (colliders.size_bytes() > data_->world_memory.size()) {
    Buffer wider(data_->allocator, 2 * colliders.size_bytes());
    if (!wider) return out_of_memory();
    data_->world_memory = std::move(wider);
  }
  const std::span kept(data_->world_memory.at<WorldCollider>(), colliders.size());
  copy_world(colliders, data_->convention, kept.data());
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

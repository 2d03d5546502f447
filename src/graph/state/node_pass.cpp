#include "lissom/passes.hpp"

#include "graph/state/inertial_state.hpp"
#include "graph/state/simulation_state.hpp"

namespace lissom {

const Clip& clip_of(ClipRef clip) noexcept { return clip->clip; }
float loop_start_of(ClipRef clip) noexcept { return clip->loop_start; }

NodePass::NodePass(const Tick& tick, const Instance& instance) noexcept
    : Parameters(tick.at<float>(tick.graph->layout.values), instance.value_slots),
      tick_(&tick),
      instance_(&instance),
      dt_(tick.dt) {}

std::uint32_t NodePass::tick() const noexcept { return tick_->number; }
std::uint32_t NodePass::frames() const noexcept { return tick_->frames; }
std::uint32_t NodePass::pose_number() const noexcept { return tick_->pose_number; }
bool NodePass::is_beyond_lod() const noexcept { return tick_->lod > node_->max_lod; }
bool NodePass::has_lod_limit() const noexcept { return node_->max_lod < max_lods; }
std::size_t NodePass::bones_at_next_lod() const noexcept {
  const std::size_t lod = tick_->surroundings->lod;
  return lod > node_->max_lod ? 0 : skeleton().bones_at_lod(lod);
}
const Disturbances* PosePass::disturbances() const noexcept {
  const Tick& tick = context();
  const SimulationState& state = SimulationState::of(tick);
  return tick.graph->simulates && state.pose == tick.pose_number ? &state.disturbances : nullptr;
}
std::span<const MontagePlay> NodePass::plays() const noexcept { return tick_->plays; }
bool NodePass::is_in(const MontagePlay& play, SlotRef slot) const noexcept {
  return play.slot == instance_->slots[slot.value];
}
std::string_view NodePass::file_of(LinkRef link) const noexcept {
  return instance_->links[link.value]->program->own().source.file;
}
float NodePass::inertial_progress() const noexcept {
  const InertialBlend blend = blend_of(*tick_, *instance_, *node_);
  return blend ? 1 - blend.clock->offset_weight() : 1;
}
float NodePass::time_offset() const noexcept { return tick_->time_offset; }
std::uint32_t NodePass::seed() const noexcept { return tick_->seed; }
const Skeleton& NodePass::skeleton() const noexcept { return tick_->graph->skeleton; }
const Surroundings& NodePass::surroundings() const noexcept { return *tick_->surroundings; }
const World* NodePass::world() const noexcept { return tick_->world; }
RootMotionMode NodePass::root_motion_mode() const noexcept { return tick_->root_motion; }
const void* detail::settings_at(const NodePass& pass) noexcept { return node_of(pass).settings; }
void* detail::state_at(const NodePass& pass) noexcept {
  return tick_of(pass).state_of(instance_of(pass), node_of(pass));
}

std::span<std::byte> NodePass::extra_bytes() const noexcept {
  return {tick_->state + instance_->state_offset + node_->extra_offset, node_->extra_size};
}

}  // namespace lissom

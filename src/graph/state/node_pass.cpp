#include "lissom/passes.hpp"

#include "graph/state/tick.hpp"

namespace lissom {

const Clip& clip_of(ClipRef clip) noexcept { return clip->clip; }

NodePass::NodePass(const Tick& tick, const Instance& instance) noexcept
    : Parameters(tick.at<float>(tick.graph->layout.values), instance.value_slots),
      tick_(&tick),
      instance_(&instance),
      dt_(tick.dt) {}

std::uint32_t NodePass::tick() const noexcept { return tick_->number; }
std::uint32_t NodePass::seed() const noexcept { return tick_->seed; }
const Skeleton& NodePass::skeleton() const noexcept { return tick_->graph->skeleton; }
const Surroundings& NodePass::surroundings() const noexcept { return *tick_->surroundings; }
const void* detail::settings_at(const NodePass& pass) noexcept { return node_of(pass).settings; }
void* detail::state_at(const NodePass& pass) noexcept {
  return tick_of(pass).state_of(instance_of(pass), node_of(pass));
}

std::span<std::byte> NodePass::extra_bytes() const noexcept {
  return {tick_->state + instance_->state_offset + node_->extra_offset, node_->extra_size};
}

}  // namespace lissom

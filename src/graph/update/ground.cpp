// How fast the clips under a node walk. It is worked out only when a node asks.
#include <algorithm>

#include "graph/controls/gait.hpp"
#include "graph/update/updater.hpp"

namespace lissom {
namespace {

/// The seconds of a clip that its root motion is averaged over: about a stride, or a short loop's whole lap.
constexpr float stride_seconds = 1, longest_whole_lap = 2.5F;

Vec3 ground_velocity_of(const Player& player, const GraphData& graph) {
  const ClipEntry& clip = player.clip();
  const auto time = static_cast<float>(player.playhead->time);
  const bool is_on_way_back = time > clip.duration;
  Vec3 velocity;
  if (clip.has_root_motion) {
    const bool is_one_lap = player.playback.looping != Looping::once && clip.lap() <= longest_whole_lap;
    const float at = is_on_way_back ? 2 * clip.duration - time : time;
    velocity = is_one_lap ? mean_root_velocity(clip.clip, clip.loop_start, clip.duration)
                          : mean_root_velocity(clip.clip, math::max(at - stride_seconds / 2, 0.0F),
                                               math::min(at + stride_seconds / 2, clip.duration));
  }
  for (const Treadmill& treadmill : graph.treadmills.items()) {
    if (treadmill.clip != &clip) continue;
    velocity = velocity + treadmill.velocity;
    break;
  }
  return velocity * (is_on_way_back ? -player.playhead->speed : player.playhead->speed);
}

}  // namespace

void Updater::forget_ground() noexcept { std::fill_n(ground_.begin(), tick_->graph->nodes.size(), Ground{}); }

Vec3 Updater::find_ground_velocity() noexcept {
  const auto add = [&](std::size_t node, Vec3 velocity) {
    if (!ground_[node].is_set) ground_[node].velocity = ground_[node].velocity + velocity;
  };
  for (Ground& ground : ground_.first(tick_->graph->nodes.size())) {
    if (!ground.is_set) ground.velocity = {};
  }
  for (const Player& player : players_.first(player_count_))
    add(player.node, ground_velocity_of(player, *tick_->graph) * player.playback.share);
  // In reverse, a node is complete before the first edge that leads to it.
  for (std::size_t i = edge_count_; i-- > 0;) {
    const WeightEdge& edge = edges_[i];
    Vec3 velocity = ground_[edge.to].velocity * edge.motion_share;
    if (edge.mirror_axis != WeightEdge::unmirrored) (edge.mirror_axis == 0 ? velocity.x : velocity.z) *= -1;
    add(edge.from, velocity);
  }
  return ground_[current_].velocity;
}

Vec3 WeightPass::ground_velocity() const noexcept {
  return context().graph->tracks_ground ? updater_->find_ground_velocity() : Vec3{};
}

void WeightPass::set_ground_velocity(Vec3 velocity) noexcept {
  updater_->ground_[updater_->current_] = {velocity, true};
}

}  // namespace lissom

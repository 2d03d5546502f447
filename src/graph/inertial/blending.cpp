#include "graph/inertial/blending.hpp"

#include <algorithm>
#include <cstring>

#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

/// Velocities are measured over this many seconds.
constexpr float moment = 1.0F / 240;
/// Scale is offset by a ratio, which must not blow a bone up that grows from nothing during the blend.
constexpr float largest_scale_ratio = 4;

/// In radians a second, about the parent's axes.
Vec3 angular_velocity(Quat now, Quat later) {
  const Quat turn = later * conjugate(now);
  return Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -2 / moment : 2 / moment);
}

/// Close to the rotation by that vector while it is small, and never beyond a half turn.
Quat small_turn(Vec3 radians) { return normalized(Quat{radians.x / 2, radians.y / 2, radians.z / 2, 1}); }

float scale_ratio(float old, float fresh) {
  return std::fabs(fresh) > 1e-5F ? math::clamp(old / fresh, -largest_scale_ratio, largest_scale_ratio) : 1;
}

/// A curve that `from` lacks gets its rest value, or no offset.
void copy_curves(const GraphData& from, const float* values, const GraphData& to,
                 const InertialBlend& blend) {
  for (std::size_t i = 0; i < to.curve_keys.size(); ++i) {
    const CurveId index = &from == &to ? CurveId(i) : from.find_curve(to.curve_keys[i]);
    const float absent = blend.clock->phase == InertialClock::captured ? to.curve_rests[i] : 0;
    blend.curves(to)[i] = index ? values[index.value] : absent;
  }
}

PoseRequest new_pose_of(const GraphBlend& blend) {
  return {.instance = blend.instance, .node = blend.settings->node, .skips_own_blend = true};
}

}  // namespace

/// Every byte is set, the lanes past the last bone included, since snapshots hold them.
void clear_blend(const GraphData& graph, const InertialBlend& blend) noexcept {
  std::memset(blend.memory, 0, InertialBlend::size(graph));
  const std::span<const BoneGroup> identity = graph.skeleton.data().identity;
  for (const std::size_t which : {0, 1})
    std::copy(identity.begin(), identity.end(), blend.pose(graph, which).groups());
}

void capture_old_pose(PoseProbe& probe, const Tick& tick, const PoseRequest& request, const GraphData& owner,
                      const InertialBlend& blend, float seconds) noexcept {
  // The old pose may itself come from this blend, so nothing is written until all has been read.
  const ConstPoseView poses[] = {probe.pose(tick, request, 0, 0), probe.pose(tick, request, moment, 1)};
  const std::span<const float> curves = probe.curves(tick, request, 0);
  clear_blend(owner, blend);
  *blend.clock = {0, seconds, InertialClock::captured};
  for (const std::size_t which : {0, 1}) {
    const PoseView kept = blend.pose(owner, which);
    for (CompactIndex bone(0); kept.has(bone); ++bone.value) kept.set(bone, poses[which].get(bone));
  }
  copy_curves(*tick.graph, curves.data(), owner, blend);
}

void measure_offsets(PoseProbe& probe, const Tick& tick, const PoseRequest& request,
                     const InertialBlend& blend) noexcept {
  const GraphData& graph = *tick.graph;
  blend.clock->phase = InertialClock::running;
  if (tick.dt >= blend.clock->duration) return;
  const ConstPoseView fresh = probe.pose(tick, request, 0, 0),
                      fresh_later = probe.pose(tick, request, moment, 1);
  const PoseView offsets = blend.pose(graph, 0), velocities = blend.pose(graph, 1);
  const float peak = blend.clock->duration * InertialClock::velocity_peak;
  for (CompactIndex bone(0); fresh.has(bone); ++bone.value) {
    const Transform old = offsets.get(bone), now = fresh.get(bone);
    const Vec3 old_velocity = (velocities.translation(bone) - old.translation) * (1 / moment);
    const Vec3 new_velocity = (fresh_later.translation(bone) - now.translation) * (1 / moment);
    const Vec3 old_spin = angular_velocity(old.rotation, velocities.rotation(bone));
    const Vec3 new_spin = angular_velocity(now.rotation, fresh_later.rotation(bone));
    // The old pose is from the start of the step, so the new one is taken back to there.
    const Quat turn = normalized(old.rotation * conjugate(small_turn(new_spin * -tick.dt) * now.rotation));
    offsets.set(bone, {old.translation - now.translation + new_velocity * tick.dt,
                       turn,
                       {scale_ratio(old.scale.x, now.scale.x), scale_ratio(old.scale.y, now.scale.y),
                        scale_ratio(old.scale.z, now.scale.z)}});
    velocities.set(
        bone, {(old_velocity - new_velocity) * peak, small_turn((old_spin - rotate(turn, new_spin)) * peak)});
  }
  const std::span<const float> curves = probe.curves(tick, request, 0);
  for (std::size_t i = 0; i < curves.size(); ++i) blend.curves(graph)[i] -= curves[i];
}

void advance_blends(PoseProbe& probe, const Tick& tick) noexcept {
  const std::span<const GraphBlend> blends = tick.graph->blends;
  InertialClocks& clocks = InertialClocks::of(tick);
  std::size_t captured = 0;
  for (std::size_t i = 0; i < blends.size(); ++i) {
    if (!has_bit(tick.visited(*blends[i].instance), blends[i].settings->node)) clocks[i] = {};
    if (clocks[i].phase == InertialClock::running) clocks[i].advance(tick.dt);
    captured += clocks[i].phase == InertialClock::captured ? 1 : 0;
  }
  // A blend's new pose includes the blends under it, so those are measured first. Nodes form no cycle, so
  // each round finds one that is ready.
  for (std::size_t round = captured; round > 0 && captured > 0; --round) {
    for (std::size_t i = 0; i < blends.size(); ++i) {
      if (clocks[i].phase != InertialClock::captured) continue;
      if (captured > 1 && round > 1 && probe.meets_captured_blend(tick, new_pose_of(blends[i]))) continue;
      measure_offsets(probe, tick, new_pose_of(blends[i]), InertialBlend::at(tick, i));
      clocks[i].advance(tick.dt);
      --captured;
    }
  }
  clocks.any_in_use = 0;
  for (std::size_t i = 0; i < blends.size(); ++i)
    clocks.any_in_use |= clocks[i].phase != InertialClock::idle ? 1 : 0;
}

void copy_blend(const GraphData& from_graph, const InertialBlend& from, const GraphData& to_graph,
                const InertialBlend& to) noexcept {
  clear_blend(to_graph, to);
  *to.clock = *from.clock;
  std::copy(from.pose(from_graph, 0).groups(), from.pose(from_graph, 2).groups(),
            to.pose(to_graph, 0).groups());
  copy_curves(from_graph, from.curves(from_graph), to_graph, to);
}

}  // namespace lissom

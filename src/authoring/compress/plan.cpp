#include "authoring/compress/plan.hpp"

#include <algorithm>
#include <map>

#include "skeleton/skeleton_data.hpp"

namespace lissom::compression {
namespace {

/// The share of the tolerance that holding nearly constant tracks still may take.
constexpr float constant_share = 0.4F;

/// About the angle between two rotations, if it is small.
float angle_between(Quat a, Quat b) {
  const Quat gap = a + b * (dot(a, b) < 0 ? 1.0F : -1.0F);
  return 2 * std::sqrt(dot(gap, gap));
}

/// Holds still, at rest if possible, each part that would move nothing by more than `allowance`.
BonePlan classify(const Rig::Joint& joint, const Frames& frames, std::size_t bone, float allowance) {
  const std::size_t count = joint.varies ? frames.size() : 1;
  const Levers levers = frames.levers[bone];
  // What is under a bone of no size shows as soon as the clip is blended, so it is never dropped as unseen.
  const auto within = [&](float gap, float lever) { return gap * lever <= allowance && gap <= 0.01F; };
  const Quat first = frames.at(0, bone).rotation;
  float from_rest = 0, from_first = 0;
  for (std::size_t frame = 0; frame < count; ++frame) {
    from_rest = math::max(from_rest, angle_between(frames.at(frame, bone).rotation, joint.rest.rotation));
    from_first = math::max(from_first, angle_between(frames.at(frame, bone).rotation, first));
  }
  BonePlan plan{joint.rest};
  const bool is_rest = from_first == 0 && from_rest < 5e-7F;  // Apart from how they were normalised.
  if (!is_rest && !within(from_rest, levers.rotation)) {
    plan.rotates = !within(from_first, levers.rotation);
    if (!plan.rotates) plan.constant.rotation = flush_tiny_parts(first);
  }
  for (std::size_t i = 0; i < vector_components; ++i) {
    float low = component(frames.at(0, bone), i), high = low;
    for (std::size_t frame = 1; frame < count; ++frame) {
      low = math::min(low, component(frames.at(frame, bone), i));
      high = math::max(high, component(frames.at(frame, bone), i));
    }
    const float rest = component(joint.rest, i);
    if (within(math::max(high - rest, rest - low), levers.of_component(i))) continue;
    plan.moves[i] = !within((high - low) / 2, levers.of_component(i));
    if (!plan.moves[i]) component(plan.constant, i) = low + (high - low) / 2;
  }
  return plan;
}

bool constants_fit(const Plan& plan) {
  const float limit = constant_share * plan.rig.tolerance;
  Meter meter(plan.rig);
  std::vector<Transform> pose(plan.rig.size());
  for (std::size_t frame = 0; frame < plan.frames.size(); ++frame) {
    plan.frames.get(frame, pose);
    meter.set_exact(pose);
    for (std::size_t bone = 0; bone < pose.size(); ++bone) {
      const BonePlan& parts = plan.bones[bone];
      if (!parts.rotates) pose[bone].rotation = parts.constant.rotation;
      for (std::size_t i = 0; i < vector_components; ++i) {
        if (!parts.moves[i]) component(pose[bone], i) = component(parts.constant, i);
      }
    }
    meter.set_lossy(pose);
    if (meter.error(limit) > limit) return false;
  }
  return true;
}

/// Keeps each quaternion on the side of the one before, so that the decoder need not. A track that would then
/// come near the projection's pole, as a wheel's does, keeps w positive instead.
void project(BonePlan& plan, const Frames& frames, std::size_t bone) {
  std::vector<Quat> turns;
  float lowest = 1, highest = -1;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const Quat turn = frames.at(frame, bone).rotation;
    turns.push_back(frame > 0 && dot(turn, turns.back()) < 0 ? turn * -1 : turn);
    const bool is_jump = frame == 0 || frames.times[frame] == frames.times[frame - 1];
    if (!is_jump && dot(turns[frame], turns[frame - 1]) < 1 - near_gap) plan.far_apart = true;
    lowest = math::min(lowest, turns.back().w);
    highest = math::max(highest, turns.back().w);
  }
  const bool wraps = math::max(lowest, -highest) < -0.5F;
  plan.far_apart |= wraps;
  for (Quat turn : turns) {
    if (wraps ? turn.w < 0 : -highest > lowest) turn = turn * -1;
    plan.points.push_back(Vec3{turn.x, turn.y, turn.z} * (1 / (1 + turn.w)));
  }
}

void list_lanes(Plan& plan) {
  plan.lanes.clear();
  for (std::size_t bone = 0; bone < plan.bones.size(); ++bone) {
    BonePlan& parts = plan.bones[bone];
    if (parts.rotates) set_rotating(plan, bone);
    for (std::size_t i = 0; i < 3 && parts.rotates; ++i) plan.lanes.push_back({bone, true, i, rotation_unit});
    for (std::size_t i = 0; i < vector_components; ++i) {
      if (parts.moves[i]) plan.lanes.push_back({bone, false, i});
    }
  }
}

/// Shorter segments have narrower ranges, but each has its own lane words and repeats a frame.
double estimated_bits(const Plan& plan, std::size_t span, double bits_of_lane_word) {
  double bits = 0;
  for (const Lane& lane : plan.lanes) {
    const float steps_to_a_unit = 4 * plan.lever(lane) / plan.rig.tolerance;
    for (std::size_t first = 0; first + 1 < plan.frames.size(); first += span) {
      const std::size_t last = std::min(first + span, plan.frames.size() - 1);
      float low = plan.value(lane, first), high = low;
      for (std::size_t frame = first + 1; frame <= last; ++frame) {
        const float value = plan.value(lane, frame);
        low = math::min(low, value);
        high = math::max(high, value);
      }
      // A float's bits are nearly its logarithm.
      const double width = std::bit_cast<std::int32_t>(1 + (high - low) * steps_to_a_unit) * 0x1p-23 - 127;
      bits += bits_of_lane_word + width * static_cast<double>(last - first + 1);
    }
  }
  return bits;
}

std::size_t best_span(const Plan& plan, Compression compression) {
  const std::size_t intervals = plan.frames.size() - 1;
  // Measuring holds a segment's matrices in memory.
  const std::size_t longest =
      std::min<std::size_t>(std::max<std::size_t>((1 << 18) / plan.rig.size(), 16), 512);
  const double lane_word =
      compression == Compression::fastest ? 8 * (sizeof(LaneWord) + sizeof(Unpacker) / row_lanes) : 32;
  std::size_t best = 0, tried = 0;
  double fewest = 0;
  for (std::size_t most = longest; most >= 6; most = most * 3 / 4) {
    const std::size_t segments = (intervals + most - 1) / most, span = (intervals + segments - 1) / segments;
    if (span == std::exchange(tried, span)) continue;
    const double bits = estimated_bits(plan, span, lane_word);
    if (best == 0 || bits < fewest) best = span, fewest = bits;
  }
  return best;
}

/// A row of constants takes 32 bytes; a few constants are smaller as lanes of no width.
void store_stray_constants_as_lanes(Plan& plan) {
  const std::size_t segments = (plan.frames.size() - 2) / plan.segment_span + 1;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<bool*>> rows;
  for (std::size_t bone = 0; bone < plan.bones.size(); ++bone) {
    BonePlan& parts = plan.bones[bone];
    const Rig::Joint& joint = plan.rig.joints[bone];
    const std::size_t group = joint.compact.value / row_lanes;
    if (parts.constant.rotation != joint.rest.rotation)
      rows[{group, vector_components}].push_back(&parts.rotates);
    for (std::size_t i = 0; i < vector_components; ++i) {
      if (component(parts.constant, i) != component(joint.rest, i))
        rows[{group, i}].push_back(&parts.moves[i]);
    }
  }
  for (const auto& [row, constants] : rows) {
    if (constants.size() * segments > (row.second == vector_components ? 10U : 7U)) continue;
    for (bool* moves : constants) *moves = true;
  }
}

}  // namespace

Plan::Plan(const Rig& bound, const Frames& taken, Compression compression)
    : rig(bound), frames(taken), bones(bound.size()) {
  for (const float share : {0.15F, 0.04F, 0.005F, 0.0002F, 0.0F}) {
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
      bones[bone] = classify(rig.joints[bone], frames, bone, share * rig.tolerance);
    }
    if (share == 0 || constants_fit(*this)) break;
  }
  list_lanes(*this);
  segment_span = best_span(*this, compression);
  if (compression == Compression::smallest) {
    store_stray_constants_as_lanes(*this);
    list_lanes(*this);
  }
  arrange(*this, compression);
}

void set_rotating(Plan& plan, std::size_t bone) {
  BonePlan& parts = plan.bones[bone];
  parts.rotates = true;
  if (parts.points.empty()) project(parts, plan.frames, bone);
}

float Plan::value(const Lane& lane, std::size_t frame) const {
  if (!lane.rotation) return component(frames.at(frame, lane.bone), lane.index);
  const Vec3 point = bones[lane.bone].points[frame];
  return lane.index == 0 ? point.x : lane.index == 1 ? point.y : point.z;
}

float Plan::lever(const Lane& lane) const {
  const Levers& levers = frames.levers[lane.bone];
  return lane.rotation ? 4 * levers.rotation : levers.of_component(lane.index);
}

}  // namespace lissom::compression

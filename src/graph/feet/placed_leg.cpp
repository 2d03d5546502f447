#include "graph/feet/placed_leg.hpp"

#include <algorithm>

namespace lissom {

bool PlacedLeg::find_limb(const RigLegs& found, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  for (const RigLeg& known : found.all()) {
    // The bone that marks the tip of such a shin stands for its foot.
    if (!has_loose_foot(skeleton, known) ||
        (limb.end != known.ankle && !is_above(skeleton, known.knee, limb.end)))
      continue;
    is_loose = true;
    own_parent = BonePath::to(skeleton.parent(known.ankle), builder);
    knee = BonePath::to(known.knee, builder);
    const std::span<CompactIndex> path = builder.array<CompactIndex>(knee.bones.size() + 1);
    if (path.size() < 3) return false;
    *std::copy(knee.bones.begin(), knee.bones.end(), path.begin()) = known.ankle;
    limb = {known.hip, known.knee, known.ankle, true};
    limb.fit(skeleton, {path});
    return true;
  }
  if (!toe) toe = toe_under(skeleton, limb.end);
  limb.is_knee = true;
  return limb.prepare(builder);
}

bool PlacedLeg::prepare(const RigLegs& found, NodeBuilder& builder) {
  if (!find_limb(found, builder)) return false;
  const auto at = [&](CompactIndex bone) { return column(rest_matrix(builder.skeleton(), bone), 3); };
  const Vec3 hip = at(limb.root), joint = at(limb.joint), ankle = at(limb.end);
  const float thigh = length(hip - joint), shin = length(joint - ankle);
  standing_height = length(hip - ankle);
  full_length = thigh + shin;
  least_reach = math::max(0.3F * full_length, 1.2F * std::fabs(thigh - shin) + 1e-6F);
  ankle_height = math::clamp(ankle.y, 0.0F, standing_height / 2);
  return true;
}

float PlacedLeg::headroom(Vec3 reach) const {
  // A leg that folds shut flips its knee, so the ankle stays under a parabola that clears a ball at the hip.
  const float ceiling = dot(flat(reach), flat(reach)) / (2 * least_reach) - least_reach;
  return math::max(ceiling - reach.y, 0.0F);
}

void PlacedLeg::place(const ControlledPose& pose, float pelvis, float height, Vec3 normal, Flat lag) const {
  const bool level = normal == upward;
  if ((height == pelvis && level && lag == Flat{}) || !pose.has(limb.joint)) return;
  if (is_loose && !pose.has(limb.end)) return;
  const Transform end = pose.get(limb.end);
  const Vec3 ankle = limb.carriers().point_out(pose, end.translation);
  Quat rotation = limb.carriers().orientation(pose).rotation * end.rotation;
  Vec3 shift = at_height(lag, height - pelvis);
  if (!level) {
    // A foot that is lifted by a third of its leg no longer tilts with the ground.
    const float lift = limb.above.point_out(pose, ankle).y - pelvis - ankle_height;
    const float contact = math::saturate(2 - 2 * lift / math::max(standing_height / 3, 1e-6F));
    const Quat tilt = nlerp({}, rotation_between(upward, normal), contact);
    // The foot rocks on the point of its sole that is under the ankle.
    shift = shift + (rotate(tilt, upward) - upward) * ankle_height;
    rotation = turned(limb.above.orientation(pose).rotation, tilt, rotation);
  }
  if (shift.y > 0) {
    const Vec3 reach = limb.above.vector_out(pose, ankle - pose.get(limb.root).translation);
    shift.y = math::min(shift.y, headroom(reach + at_height(flat(shift), 0)));
  }
  limb.reach(pose, {.target = ankle + limb.above.vector_in(pose, shift)});
  pose.rotate_to(limb.end, conjugate(limb.carriers().orientation(pose).rotation) * rotation);
}

void PlacedLeg::hang_loose_foot(const ControlledPose& pose, bool from_knee) const {
  const BonePath &from = from_knee ? own_parent : knee, &to = from_knee ? knee : own_parent;
  const Transform local = pose.get(limb.end);
  pose.move_to(limb.end, to.point_in(pose, from.point_out(pose, local.translation)));
  pose.rotate_to(limb.end,
                 conjugate(to.orientation(pose).rotation) * from.orientation(pose).rotation * local.rotation);
}

}  // namespace lissom

#include "authoring/retarget/limb_ik.hpp"

namespace lissom::retargeting {
namespace {

/// Distances between the wrists, in arm lengths.
constexpr float hands_together = 0.3F, hands_apart = 0.55F;

Vec3 square_to(Vec3 vector, Vec3 axis) { return vector - axis * dot(vector, axis); }

}  // namespace

void reach_for(const Stance& target, Part top, const ModelPose& pose, Vec3 goal, Posture& posture) {
  const LimbPose limb(target.body, top, pose);
  const float upper = length(limb.joint - limb.root), lower = length(limb.end - limb.joint);
  // A straight limb would turn a rounding error into a visible bend.
  if (!(length(goal - limb.end) > 2e-5F * limb.size()) || !(upper * lower > 0)) return;
  const BoneIndex first = target.body[top], second = target.body[top + 1];
  const Quat swing = rotation_between(limb.end - limb.root, goal - limb.root);
  const Vec3 axis = normalized(goal - limb.root);
  const float distance =
      math::clamp(length(goal - limb.root), limb.fold() + 1e-3F * limb.size(), limb.reach());
  const float along = (distance * distance + upper * upper - lower * lower) / (2 * distance);
  const float out = std::sqrt(math::max(0.0F, upper * upper - along * along));

  // A joint that is nearly straight shows no side, so it bends as knees and elbows do.
  const Vec3 was_upper = rotate(swing, limb.joint - limb.root), side = square_to(was_upper, axis);
  const Quat turn = swing * target.turn(pose, first);
  const Vec3 natural = square_to(rotate(turn, {0, 0, limb_of(top) == upper_leg ? 1.0F : -1.0F}), axis);
  const float straightness = math::saturate(1 - length(side) / (0.1F * limb.size()));
  const Vec3 outward =
      normalized(side + natural * (4 * straightness * math::max(0.0F, out - length(side))), {});

  const Vec3 joint = axis * along + outward * out;
  posture.turns[first.value] = rotation_between(was_upper, joint) * turn;
  posture.turns[second.value] =
      rotation_between(rotate(swing, limb.end - limb.joint), axis * distance - joint) * swing *
      target.turn(pose, second);
}

void join_hands(const Pairing& pairing, const ModelPose& from, const ModelPose& to, Posture& posture) {
  constexpr Part tops[] = {part(left, upper_arm), part(right, upper_arm)};
  if (pairing.target.stands_at_rest || !pairing.follows_limb(tops[0]) || !pairing.follows_limb(tops[1]))
    return;
  const LimbPose theirs[] = {{pairing.source.body, tops[0], from}, {pairing.source.body, tops[1], from}};
  const Vec3 gap = (theirs[0].end - theirs[1].end) * (1 / theirs[0].size());
  const float weight = smooth_step((hands_apart - length(gap)) / (hands_apart - hands_together));
  if (weight == 0) return;

  const LimbPose arms[] = {{pairing.target.body, tops[0], to}, {pairing.target.body, tops[1], to}};
  const Vec3 error = rotate(pairing.about_face(), gap) * arms[0].size() - (arms[0].end - arms[1].end);
  Vec3 goals[] = {arms[0].end + error * (weight / 2), arms[1].end - error * (weight / 2)};
  // Both hands come back together until each is within reach.
  for (std::size_t round = 0; round < 32; ++round) {
    const LimbPose& arm = arms[round % 2];
    const Vec3 out = goals[round % 2] - arm.root;
    const Vec3 back = normalized(out) * math::max(0.0F, length(out) - arm.reach());
    for (Vec3& goal : goals) goal = goal - back;
  }
  for (const Side side : sides) reach_for(pairing.target, tops[side], to, goals[side], posture);
}

}  // namespace lissom::retargeting

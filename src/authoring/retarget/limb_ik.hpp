#pragma once
#include "authoring/retarget/pairing.hpp"

namespace lissom::retargeting {

/// The three joints of an arm or a leg, as a pose has them.
struct LimbPose {
  LimbPose(const Body& body, Part top, const ModelPose& pose)
      : root(position(pose, body[top])),
        joint(position(pose, body[top + 1])),
        end(position(pose, body[top + 2])) {}

  float size() const { return length(joint - root) + length(end - joint); }
  /// How far IK may extend it: half way to straight, so that a bent knee or elbow never snaps straight.
  float reach() const { return (size() + length(end - root)) / 2; }
  /// How far it can fold.
  float fold() const { return std::fabs(length(joint - root) - length(end - joint)); }

  Vec3 root, joint, end;
};

/// Turns the two segments from `top` on, so that the limb ends as near `goal` as it may reach. The hand or
/// foot keeps its turn, and the joint its side.
void reach_for(const Stance& target, Part top, const ModelPose& pose, Vec3 goal, Posture& posture);

/// Where the source's hands are together, brings the target's as near each other.
void join_hands(const Pairing& pairing, const ModelPose& from, const ModelPose& to, Posture& posture);

}  // namespace lissom::retargeting

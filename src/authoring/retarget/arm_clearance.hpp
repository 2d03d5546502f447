#pragma once
#include "authoring/retarget/pairing.hpp"
#include "dynamics/definition/capsule.hpp"

namespace lissom::retargeting {

/// Capsules that are fitted to the skin of a rig's trunk. A rig with no skin has none.
class TrunkVolume {
 public:
  explicit TrunkVolume(const Stance& stance);

  /// How far a point is inside, or 0.
  float depth(const ModelPose& pose, Vec3 point) const;

 private:
  struct Piece {
    BoneIndex bone;
    dynamics::FittedCapsule capsule;  ///< Its ends are in the bone's own space.
  };
  std::vector<Piece> pieces_;
};

/// Keeps the target's hands and forearms from going deeper into its trunk than the source's go into its own.
class ArmClearance {
 public:
  /// The pairing must outlast it.
  explicit ArmClearance(const Pairing& pairing)
      : pairing_(pairing), source_(pairing.source), target_(pairing.target) {}

  /// Swings the arms out from the shoulders. The hands keep their turns. False if neither arm had to move.
  bool swing_out(const ModelPose& from, const ModelPose& to, Posture& posture) const;

 private:
  Vec3 swing_for(Part top, const ModelPose& from, const ModelPose& to) const;

  const Pairing& pairing_;
  TrunkVolume source_, target_;
};

}  // namespace lissom::retargeting

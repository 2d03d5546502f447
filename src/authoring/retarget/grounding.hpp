#pragma once
#include "authoring/retarget/handholds.hpp"
#include "authoring/retarget/planting.hpp"

namespace lissom::retargeting {

/// The least height of a wrist in one frame, and how far to enforce it, from 0 to 1.
struct WristFloor {
  float height = 0, weight = 0;
};
using WristFloors = std::array<WristFloor, 2>;  ///< By Side.

/// Stands the target on the ground in one frame, with the legs at the source's angles.
class Grounding {
 public:
  /// Both rigs have legs and hips. The pairing and the poser must outlast it.
  Grounding(const Pairing& pairing, const Poser& poser);

  /// The tops of the limbs that IK may plant, in the order of `stand`'s result.
  std::span<const Part> legs() const { return legs_; }

  /// Moves the hips, and tips the feet out of the ground. `to` is the posture's pose, before and after.
  std::vector<Footing> stand(const ModelPose& from, Posture& posture, ModelPose& to) const;

  /// Whether both rigs walk on two legs, and the arms and legs follow the source.
  bool can_hold() const;
  /// Needs `can_hold`. It leaves `stands` false.
  ScaledSource scaled_source(const ModelPose& from) const;

  WristFloors wrist_floors(const ModelPose& from) const;
  /// Bends an arm whose hand would be in the ground, as longer arms' are when the body crawls or gets up.
  void lift_hands(const WristFloors& floors, Posture& posture, ModelPose& to) const;

 private:
  Vec3 scaled(Vec3 source_point) const;
  void level_pelvis(const ModelPose& from, Posture& posture, ModelPose& to) const;
  Quat lifted(BoneIndex bone, const Matrix& placed, Vec3 instep, float ground) const;
  float tip_foot(Side side, float ground, Posture& posture, ModelPose& to) const;

  const Pairing& pairing_;
  const Stance &source_, &target_;
  const Poser& poser_;
  float scale_;
  bool with_toes_;
  std::vector<Part> legs_;
};

}  // namespace lissom::retargeting

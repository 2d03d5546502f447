#pragma once
// Two rigs can be compared once both stand the same way: in a T, palms down, facing +Z.
#include "authoring/retarget/body.hpp"

namespace lissom::retargeting {

using ModelPose = std::vector<Matrix>;

ModelPose model_pose(Bones bones, const BoundClip& clip, double time);

inline Vec3 position(const ModelPose& pose, BoneIndex bone) { return column(pose[bone.value], 3); }

inline Vec3 on_ground(Vec3 point) { return {point.x, 0, point.z}; }

/// Eases from 0 at 0 and below to 1 at 1 and above.
inline float smooth_step(float t) {
  t = math::saturate(t);
  return t * t * (3 - 2 * t);
}

/// From between the hip joints to between the shoulders, or as near to that as the body has parts for.
Vec3 trunk_line(const Body& body, const ModelPose& pose);

/// Where a limb's segment or a finger's points in the T.
Vec3 aim_of(Part part);

/// A point of a bone, in its own space, that touches the ground when the body stands.
struct SolePoint {
  BoneIndex bone;
  Vec3 at;
  float end = 1;  ///< 1 at the tip of the foot, and -1 at the heel.
};

struct Stance {
  /// `clips` are on `model`'s bones. They stand in for whatever its rest and bind poses do not tell. `given`
  /// is a pose that the user says stands upright, or empty.
  Stance(const Model& model, const Body& parts, std::span<const RawClip> clips, const ModelPose& given = {});

  /// Whether it rests with its hands on the ground, as an animal does.
  bool on_all_fours() const;
  /// Lets the rest pose stand in for the T, which suits two animals.
  void stand_at_rest();

  /// How far a bone has turned from the T.
  Quat turn(const ModelPose& pose, BoneIndex bone) const {
    return orientation(pose[bone.value]) * conjugate(t_pose[bone.value]);
  }
  /// From `anchor` to `bone` in the T, as the rest pose has them joined.
  Vec3 offset(BoneIndex anchor, BoneIndex bone) const;
  /// Midway between the tops of the legs, which rigs agree on better than on where the hips bone is.
  Vec3 seat(const ModelPose& pose) const;
  /// The height of the lowest foot above where it is when it stands flat on the ground. Needs legs.
  float clearance(const ModelPose& pose, bool with_toes) const;
  /// The same for one foot; infinite if there is none on that side.
  float clearance(const ModelPose& pose, Side side, bool with_toes) const;

  Bones bones;
  Body body;
  ModelPose rest;
  std::vector<Quat> t_pose;  ///< Each bone's orientation.
  Quat facing;               ///< From +Z to where the rest pose looks.
  bool upright = false;      ///< The file has a pose that stands straight and even on two legs.
  bool rests_upright = false, has_given_reference = false;
  bool stands_at_rest = false;  ///< The rest pose stands in for the T.
  Vec3 standing_line{0, 1, 0};  ///< The trunk's, in the T.
  float leg_length = 0;         ///< From the top of a leg to its ankle.
  float ankle_height = 0;
  std::vector<SolePoint> soles;  ///< The heels and the tips of the toes, if the file has a mesh to show them.
};

}  // namespace lissom::retargeting

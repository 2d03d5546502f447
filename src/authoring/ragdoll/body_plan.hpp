#pragma once
// Bodies as they are fitted: in model space, in the rest pose.
#include <functional>
#include <optional>

#include "authoring/retarget/stance.hpp"
#include "graph/controls/bone_path.hpp"
#include "graph/ragdoll/edits.hpp"

namespace lissom::ragdoll {

/// A model, and the skeleton and the clips that were made of it. Bones are numbered as the skeleton has them.
struct Figure {
  const Model& model;
  const Skeleton& skeleton;
  std::span<const Clip> clips;

  const Matrix& rest(BoneIndex bone) const { return skeleton.rest_matrices()[bone.value]; }
  Vec3 origin(BoneIndex bone) const { return column(rest(bone), 3); }
  BoneIndex parent(BoneIndex bone) const { return skeleton.bones()[bone.value].parent; }
  /// In model space, as the runtime finds it, which matters where the rig is mirrored.
  Quat rotation(BoneIndex bone, const ControlledPose& pose) const;
  /// From metres along the bone's axes.
  Vec3 point_on(BoneIndex bone, Vec3 metres) const;
  /// Puts moments from all over the clips into `pose`, and calls `visit` after each.
  void sample_clips(PoseView pose, const std::function<void()>& visit) const;
};

struct Capsule {
  Vec3 a, b;
  float radius = 0;
};

struct BodyPlan {
  BoneIndex bone;
  BoneIndex parent;  ///< The bone of the body that it is joined to, if no body's bone is above its own.
  Capsule capsule;
  float volume = 0;      ///< 0 takes the capsule's.
  float mass_share = 0;  ///< The bodies that have one share out their mass by it, and not by volume.
  /// The joint's axes at angles of 0, as the parent carries them and as this body does. X runs along the
  /// bone, and a bend turns it towards Y.
  Quat parent_axes, axes;
  AngleRange twist{{-20, 20}}, side{{-30, 30}}, bend{{-30, 30}};
  bool is_mirrored = false;  ///< Its twist and its side count the other way.
  bool is_trunk = false, lies_on_trunk = false;
};

/// The capsule that fit_capsule gives the bone's skin, if it has any.
std::optional<Capsule> skin_capsule(const Figure& figure, BoneIndex bone);
/// The rotation that takes X to `along`, and Y as near to `towards` as it can.
Quat axes_along(Vec3 along, Vec3 towards);

/// Empty unless the figure is a humanoid that stands on two legs.
std::vector<BodyPlan> plan_humanoid(const Figure& figure);
/// For each sizeable bone of the skin, whatever the creature; the largest first.
std::vector<BodyPlan> plan_by_skin(const Figure& figure);
BodyPlan plan_bone(const Figure& figure, BoneIndex bone);

}  // namespace lissom::ragdoll

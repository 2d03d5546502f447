#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

/// Points are in the frame of the limb's parent.
struct LimbGoal {
  Vec3 target, pole;
  bool has_pole = false;
  float softness = 0;  ///< The part of the reach over which the limb eases into straight.
  float stretch = 1;   ///< The most that its length is multiplied by.
  float weight = 1;
};

/// The turn about a unit `axis` between two unit directions at right angles to it.
Quat roll_between(Vec3 from, Vec3 to, Vec3 axis);

/// The bone's parent, passing over twist bones; none for none.
CompactIndex joint_above(const Skeleton& skeleton, CompactIndex bone);

/// An arm or a leg: a root, a joint and an end, perhaps with twist bones between.
struct Limb {
  /// The keys `bone`, `joint` and `root`.
  void describe(Fields& fields, std::string_view end_doc);
  /// False, with an error, if the bones do not make a limb.
  bool prepare(NodeBuilder& builder);
  /// Fills in the joint and the root where they are not given. False if the end has too few bones above it.
  bool find_joints(const Skeleton& skeleton);
  /// The rest of `prepare`, for bones that are known to make a limb. `path` runs down to the end.
  void fit(const Skeleton& skeleton, BonePath path);

  /// Turns the root and the joint so that the end comes as near the target as it can.
  void reach(const ControlledPose& pose, const LimbGoal& goal) const;
  /// Turns the end back to its rotation in model space, given that of the carriers before `reach`.
  void keep_end_rotation(const ControlledPose& pose, Quat carried) const {
    pose.rotate_to(end, conjugate(carriers().orientation(pose).rotation) * carried * pose.get(end).rotation);
  }
  /// From the root down to the end's parent.
  BonePath carriers() const { return BonePath{whole.bones.subspan(above.bones.size())}.without_last(); }
  void show(InspectPass& pass, int index) const;

  CompactIndex root, joint, end;
  /// Bend that is added turns the joint about its hinge, and not in the plane that the pose happens to have.
  bool is_knee = false;
  BonePath whole;  ///< From the skeleton's root to the end.
  BonePath above;  ///< To the root's parent.
  BonePath upper;  ///< From the root to the joint's parent.
  BonePath lower;  ///< From the joint to the end's parent.
  /// Where a straight limb's end goes as it bends, in the frame of the joint's parent.
  Vec3 fold;
  float rest_bend = 0;  ///< The sine of its angle at rest.
};

}  // namespace lissom

#pragma once
// The solver's working memory for one character, and what it keeps for the next pose.
#include "graph/body/rig.hpp"
#include "math/vectors.hpp"

namespace lissom::body_ik {

struct JointWork {
  Matrix matrix;  ///< The bone's in model space, as the pose has it.
  Orientation orientation;
  Quat base;       ///< The bone's local rotation at coordinates of zero.
  Vec3 ease;       ///< Zeros if the LOD drops the bone.
  Vec3 offset;     ///< From its parent, along the parent's joint axes.
  Vec3 animated;   ///< Its coordinates in the input pose.
  Vec3 change;     ///< What the solver adds to them.
  Vec3 low, high;  ///< The range of `change`.
  // In model space, as the solver has it so far.
  Vec3 place;
  Quat axes;
  Vec3 gain;        ///< Its ease, which falls to nothing at a limit.
  Vec3 columns[3];  ///< The turn that each coordinate gives, times its gain.
};

/// A limb in the input pose. Vectors and lengths are in the frame of its root's parent.
struct LimbShape {
  Vec3 top;            ///< Where the root is.
  Vec3 along, fold;    ///< The upper bone's direction, and the way that the lower one folds from it.
  Vec3 lower;          ///< The lower bone's direction.
  Vec3 tip;            ///< From the elbow to the point that is placed.
  float upper;         ///< The upper bone's length.
  float tip_x, tip_y;  ///< The tip along the lower bone, and at right angles to it in the plane of the bend.
  float animated, shortest, longest;  ///< From the root to the tip.
  float doubt;   ///< The change in that distance over which a wrong bend in the input is put right.
  Quat carried;  ///< The rotation of the end's parent in model space.
  Quat parent;   ///< The same for the root's parent.
  Vec3 end;      ///< Where the end is in model space.
  Vec3 hinge;    ///< The axis of the bend.

  Vec3 reach() const { return along * upper + tip; }
};

/// In model space.
struct GoalWork {
  Vec3 animated;  ///< Where the input pose has the point that is placed.
  Quat animated_rotation;
  bool is_reversed;  ///< Whether the bone's parent is a mirror image.
  Vec3 place;        ///< Where it is wanted.
  Quat turn;         ///< From the bone's rotation in the input pose to the one that is wanted.
  float strength;
  float hold, grip;  ///< How far its place and its rotation are held, and not left to ride on the body.
  float pull;
  float firmness;  ///< 1 for a foot that stays, and 0 for one that is sent somewhere, or for any other bone.
  LimbShape limb;
  // For the trunk.
  Vec3 point;       ///< What pulls, on the goal's joint.
  Vec3 target;      ///< What it pulls towards, on the carrier.
  Quat axes;        ///< What the joint's should be.
  float near, far;  ///< The distances between the two at which a limb is at ease.
  float strain;     ///< How far past its comfort the input pose has the limb.

  /// Where the limb must bring its tip, which is its end while the rotation is held.
  Vec3 tip_place() const { return place - rotate(turn, animated - limb.end) * grip; }
};

/// One constraint on a step of the trunk: a weighted sum of its coordinates must be from `low` to `high`.
struct Row {
  float low, high, most_force;
  float* force;
  std::uint64_t joints;
  Vec3 weights[max_joints];
};

struct Work {
  JointWork joints[max_joints];
  GoalWork goals[max_goals];
  Row rows[max_rows];
  float couplings[max_rows * max_rows];
};

/// What the last pose did about a goal.
struct GoalHistory {
  Vec3 shift, span;  ///< To its place: from the input's, and from the joint that it pulls on.
  Quat turn;
  float pull;
  float moved;  ///< How much all that changed since the pose before, in body sizes.
  Vec3 pole;
  Vec3 reach, animated_hinge;  ///< What its limb was given.
  Vec3 direction, hinge;       ///< What its limb did.
  Vec3 drawn_in;  ///< For a second hand: how far the thing that both hold was moved so that both reach it.
};

/// How this pose may differ from the last.
struct Pace {
  enum class Kind : std::uint8_t { free, limited, same };
  Kind kind = Kind::free;
  float dt = 0;
};

}  // namespace lissom::body_ik

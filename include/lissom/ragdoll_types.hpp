#pragma once
// What the calls of ragdoll.hpp take and give. Lengths are in metres, angles in radians and masses in
// kilograms. Under a convention, all but RagdollDrive have its unit in place of the metre.
#include "lissom/detail/push_macros.hpp"

#include "lissom/skeleton.hpp"

namespace lissom {

inline constexpr std::size_t max_ragdoll_bodies = 64;

/// A position and a rotation, in the frame of a bone or a body.
struct RigidTransform {
  Vec3 position;
  Quat rotation;
};

/// Where a body is in the world.
struct BodyTransform {
  WorldPoint position;
  Quat rotation;
};

/// A ball joint with limits. It twists about the X axis of its frames, and swings about Y and Z. The two
/// frames coincide in the middle of its range.
struct RagdollJoint {
  RigidTransform in_parent, in_child;  ///< In the frames of the two bodies.
  Vec3 limits;                         ///< The most that it turns either way, about X, Y and Z.
  float max_torque = 0;                ///< Of its motor at full strength, in newton metres.
};

/// A capsule along its own Y axis, or the up axis of the graph's convention, centred on its origin.
struct RagdollBody {
  static constexpr std::uint16_t no_parent = UINT16_MAX;

  BoneIndex bone;
  std::uint16_t parent = no_parent;  ///< An earlier body. Only the first body has none, and no joint.
  RigidTransform offset;             ///< From its bone, free of any scale that the rig has baked in.
  float radius = 0;
  float half_height = 0;  ///< From its centre to the centre of a cap.
  float mass = 0;
  RagdollJoint joint;  ///< To its parent.
};

struct BodyPair {
  std::uint16_t a = 0, b = 0;
};

/// What to create in the physics engine, for a character at a scale of 1. The views last as long as the
/// graph.
struct RagdollDescription {
  std::span<const RagdollBody> bodies;
  std::span<const BodyPair>
      ignored_pairs;  ///< These must not collide. Each joint's two bodies are among them.
};

enum class RagdollMode : std::uint32_t {
  kinematic,  ///< It follows the animation exactly, and pushes other things.
  powered,    ///< It is simulated, and motors pull it towards the animation.
  limp,       ///< It is simulated, with no motors.
};

/// How a body is simulated.
struct RagdollDrive {
  RagdollMode mode = RagdollMode::kinematic;
  float weight = 1;         ///< How much of the simulation shows in the pose, from 0 to 1.
  float frequency = 20;     ///< Of the springs of a powered body, in hertz.
  float damping_ratio = 1;  ///< Of those springs; 1 is critical damping.
  float strength = 1;       ///< Times the joint's `max_torque`.
  /// The most that a powered body may be accelerated towards its place in the world, in metres a second
  /// squared. This is what keeps a character upright; 0 leaves it to the joints.
  float pin = 200;
};

/// What the engine should do with one body in its next step.
struct RagdollTarget {
  BodyTransform transform;          ///< Where the animation has it at the end of the step.
  Vec3 velocity, angular_velocity;  ///< The animation's, in the world. A body starts to fall with these.
  Quat joint_rotation;              ///< The animation's, of the joint's child frame in its parent frame.
  /// In place of the joint's `in_parent.position`. It moves as bones with no body do, such as a collar bone.
  Vec3 joint_anchor;
  RagdollMode mode = RagdollMode::kinematic;
  float frequency = 0, damping_ratio = 0;
  float max_torque = 0, pin = 0;  ///< Both are 0 unless it is powered.
  /// 1 if the target has jumped, as in a teleport: put a kinematic body there, and do not sweep it.
  std::uint32_t has_jumped = 0;
  std::uint32_t reserved = 0;
};

/// How a fallen character lies.
struct RagdollPosture {
  /// The character's transform, moved under the pelvis and to the height of the ragdoll's lowest point.
  /// It is not moved while the ragdoll is still blending in.
  WorldTransform root;
  /// The upward part of the pelvis's forward direction: 1 when it lies face up, and -1 when face down.
  float face_up = 0;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

#pragma once
// How far the joints of a body turn, and how readily. Angles are degrees from the rest pose.
#include "lissom/math.hpp"

namespace lissom::body_ik {

/// Pitch, yaw and roll: about the character's left, up and forward axes at rest. Positive angles bow, turn to
/// the left, and lean to the right. Sided parts are the left ones.
struct JointRange {
  Vec3 low, high;
  Vec3 compliance;  ///< How readily it turns about each axis.
};

/// The last three are for rigs that are no humanoid: the root, a bone that carries a limb, and any other.
enum Part : std::uint8_t {
  pelvis,
  spine,
  neck,
  clavicle,
  ball_joint,
  hinge,
  other_root,
  other_back,
  other_bone
};

/// By Part. The bones of a spine or a neck share its range. The pelvis turns from its animated rotation.
inline constexpr JointRange joint_ranges[] = {
    {{-15, -40, -15}, {60, 40, 15}, {0.8F, 0.5F, 0.1F}}, {{-30, -55, -35}, {70, 55, 35}, {1.2F, 2, 0.9F}},
    {{-60, -80, -40}, {55, 80, 40}, {6, 9, 6}},          {{0, -25, -10}, {0, 20, 35}, {0, 3, 3}},
    {{-110, -120, -90}, {50, 50, 100}, {9, 9, 9}},       {},
    {{-25, -25, -15}, {25, 25, 15}, {0.2F, 0.2F, 0.1F}}, {{-20, -20, -20}, {20, 20, 20}, {1, 1, 1}},
    {{-30, -30, -30}, {30, 30, 30}, {6, 6, 6}},
};

/// How readily the pelvis moves along each axis of model space, in body sizes.
inline constexpr Vec3 shift_compliance{0.12F, 0.16F, 0.12F};

struct LimbRange {
  /// The middle of the directions from the shoulder or hip to the hand or foot, as left, up and forward.
  Vec3 centre;
  float cone;     ///< The most that the direction strays from `centre`.
  float comfort;  ///< Past this share of the cone, the trunk turns to help.
  float bend[2];  ///< Of the elbow or knee. One that straightened fully would snap.
  Vec3 pole;      ///< Where the joint prefers to point while the limb is along `centre`; zeros for nowhere.
};

inline constexpr LimbRange arm_range{{0.65F, -0.1F, 0.75F}, 140, 0.76F, {10, 150}, {0.5F, -0.75F, -0.45F}};
inline constexpr LimbRange leg_range{{0.3F, -0.85F, 0.42F}, 85, 0.85F, {10, 145}, {}};
/// Its centre is the limb's direction at rest.
inline constexpr LimbRange other_limb_range{{}, 90, 0.8F, {10, 150}, {}};

}  // namespace lissom::body_ik

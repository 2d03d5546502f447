#pragma once
// One plain humanoid, built under any convention.
#include "lissom/retarget.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {

/// From hips to head, then a leg and an arm, where "@" stands for the side.
struct Convention {
  std::array<const char*, 5> trunk;
  std::array<const char*, 8> limbs;
  std::array<const char*, 2> sides;
};

inline constexpr Convention mixamo{
    {"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Neck", "mixamorig:Head"},
    {"mixamorig:@UpLeg", "mixamorig:@Leg", "mixamorig:@Foot", "mixamorig:@ToeBase", "mixamorig:@Shoulder",
     "mixamorig:@Arm", "mixamorig:@ForeArm", "mixamorig:@Hand"},
    {"Left", "Right"}};
inline constexpr Convention unreal{
    {"pelvis", "spine_01", "spine_02", "neck_01", "head"},
    {"thigh_@", "calf_@", "foot_@", "ball_@", "clavicle_@", "upperarm_@", "lowerarm_@", "hand_@"},
    {"l", "r"}};

struct Build {
  float size = 1;      ///< At 1, the hips stand at 1 m and the ankles at 0.1 m.
  float arms = 1;      ///< At 1, each segment is 0.3 m.
  float arm_drop = 0;  ///< Degrees below the T.
  bool odd_axes = false;
  Transform armature;  ///< Above the hips. It changes the bones' own numbers, and not where they are.
  float yaw = 0;       ///< Degrees from facing +Z.
};

/// VRM's names for the bones after the armature, in order.
std::vector<std::string> humanoid_parts();
Model humanoid(const Convention& names, const Build& build = {});
const std::string& bone_of(const Model& humanoid, std::string_view part);

/// Keys that turn a part about an axis of the rest pose's model space, from none at 0 s to `by` at 1 s.
BoneTrack bend(const Model& humanoid, std::string_view part, Quat by);

/// `target`, with the clips of `from`.
Model playing(const Model& from, Model target, const RetargetOptions& options = {});

}  // namespace lissom::test

// Real clips on real characters, with no bone map. The bones are named here, so nothing rests on the guess.
#include "mocap/anatomy.hpp"

namespace lissom::test {
namespace {

struct Rig {
  const char* file;
  std::array<const char*, 6> left;  ///< Hip, knee, ankle, shoulder, elbow and wrist.
  const char* clip = nullptr;
  float yaw = 0;
};

constexpr Rig zombie{"bvh/fair_zombie_walk.bvh",
                     {"LeftUpLeg", "LeftLeg", "LeftFoot", "LeftArm", "LeftForeArm", "LeftHand"}};
constexpr Rig run{"fbx/pab_run.fbx",
                  {"LeftUpLeg", "LeftLeg", "LeftFoot", "LeftArm", "LeftForeArm", "Lefthand"}};
constexpr Rig jog{
    "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf",
    {"DEF-thigh.L", "DEF-shin.L", "DEF-foot.L", "DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L"},
    "Jog_Fwd_Loop"};
constexpr Rig godette{.file = "vrm/Godette.vrm",
                      .left = {"thigh.l_Armature", "shin.l_Armature", "foot.l_Armature",
                               "upper_arm.l_Armature", "lowerarm.l_Armature", "hand.l_Armature"},
                      .yaw = 180};
constexpr Rig knight{"characters/KayKit_Knight.glb",
                     {"upperleg.l", "lowerleg.l", "foot.l", "upperarm.l", "lowerarm.l", "wrist.l"}};

constexpr int samples = 48;

/// The lowest point of the skinned meshes.
float sole_height(const Model& model, double time) {
  const BoundClip clip(model.clips[0], model.bones, index_names(model.bones));
  float lowest = INFINITY;
  for (const Mesh& mesh : model.meshes) {
    if (mesh.skin < 0) continue;
    const ModelSkin& skin = model.skins[mesh.skin];
    std::vector<Matrix> palette;
    palette.reserve(skin.joints.size());
    for (const BoneIndex joint : skin.joints)
      palette.push_back(clip.model(joint, time) * skin.inverse_binds[palette.size()]);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      if (mesh.positions[vertex].y > 0.1F) continue;
      float height = 0;
      for (std::size_t i = 0; i < 4; ++i)
        height += mesh.weights[vertex][i] *
                  transform_point(palette[mesh.joints[vertex][i].value], mesh.positions[vertex]).y;
      lowest = std::min(lowest, height);
    }
  }
  return lowest;
}

/// How far a limb's middle joint has turned about the lower segment since the rest pose, in degrees.
float twist_of(const Model& model, const char* middle, const char* end, double time) {
  const BoneNames names = index_names(model.bones);
  const Quat now = BoundClip(model.clips[0], model.bones, names).local(names.at(middle), time).rotation;
  const Quat change = conjugate(model.bones[names.at(middle).value].rest.rotation) * now;
  const Vec3 along = normalized(model.bones[names.at(end).value].rest.translation);
  return math::degrees(2 * std::atan(std::fabs(dot({change.x, change.y, change.z}, along) / change.w)));
}

void expect_limbs_alike(const Model& source, const Rig& from, const Model& target, const Rig& to,
                        double time) {
  const auto direction = [&](const Model& model, const Rig& rig, std::size_t joint) {
    return rotate(turn(y_axis, rig.yaw), normalized(position_at(model, rig.left[joint + 1], time) -
                                                    position_at(model, rig.left[joint], time)));
  };
  const auto source_joint = [&](const char* part) {
    const std::vector<HumanoidBone> parts = guess_humanoid(source);
    return position_at(
        source, source.bones[std::ranges::find(parts, part, &HumanoidBone::part)->bone.value].name, time);
  };
  const Vec3 elbow = source_joint("leftLowerArm"), wrist = source_joint("leftHand");
  const bool hands_apart = length(wrist - source_joint("rightHand")) >
                           0.55F * (length(wrist - elbow) + length(elbow - source_joint("leftUpperArm")));
  // IK bends the legs, and arms whose hands meet, so those are compared over the whole clip instead.
  for (std::size_t joint = 3; hands_apart && joint <= 4; ++joint)
    EXPECT_TRUE(near(direction(target, to, joint), direction(source, from, joint), 0.02F))
        << to.left[joint] << " at " << time;
  EXPECT_LT(twist_of(target, to.left[1], to.left[2], time), 25) << time;
  EXPECT_LT(twist_of(target, to.left[4], to.left[5], time), 90) << time;
}

void expect_plays(const Rig& from, float highest_stride) {
  NEED_DATA(path, from.file);
  Model source = must(import_model(path, {.meshes = false}));
  std::erase_if(source.clips, [&](const RawClip& clip) { return from.clip && clip.name != from.clip; });
  for (const Rig& to : {godette, knight}) {
    SCOPED_TRACE(to.file);
    Model model = must(import_model(data_file(to.file)));
    const Model target = playing(source, model);
    // Arms keep their exact directions only where no trunk is in their way.
    for (const HumanoidBone& played : guess_humanoid(model)) {
      if (played.part == "hips" || played.part == "spine" || played.part == "chest")
        model.bones[played.bone.value].bounds = {};
    }
    const Model slim = playing(source, model);
    std::vector<float> soles;
    for (int i = 0; i < samples; ++i) {
      const double time = double{source.clips[0].duration} * i / samples;
      expect_limbs_alike(source, from, slim, to, time);
      soles.push_back(sole_height(target, time));
    }
    EXPECT_LT(compare(source, target).limb, 20);
    EXPECT_NEAR(std::ranges::min(soles), 0, 0.03);
    EXPECT_LT(std::ranges::max(soles), highest_stride);
  }
}

TEST(RealRigs, AZombieWalksWithAFootAlwaysDown) { expect_plays(zombie, 0.03F); }
TEST(RealRigs, ARunFromFbxLands) { expect_plays(run, 0.2F); }
TEST(RealRigs, AJogFromRigifyLands) { expect_plays(jog, 0.2F); }

TEST(RealRigs, AnFbxSavedMidStrideIsKnownByItsBindPoseWithOrWithoutItsMesh) {
  NEED_DATA(path, "fbx/maya_kenney_character.fbx");
  const Model with_mesh = playing(must(import_model(path)), humanoid(unreal));
  const Model without = playing(must(import_model(path, {.meshes = false})), humanoid(unreal));
  EXPECT_EQ(matrix_at(with_mesh, "hand_l", 0.3), matrix_at(without, "hand_l", 0.3));
}

}  // namespace
}  // namespace lissom::test

#include "mocap/humanoid.hpp"

namespace lissom::test {
namespace {

using PartBones = std::map<std::string, std::string>;

PartBones guessed(const Model& model) {
  PartBones map;
  for (const auto& [part, bone] : guess_humanoid(model)) map[part] = model.bones[bone.value].name;
  return map;
}

PartBones as_built(const Model& model) {
  PartBones map;
  for (const std::string& part : humanoid_parts()) map[part] = bone_of(model, part);
  return map;
}

void add_chain(Model& model, std::string_view parent, std::initializer_list<const char*> names) {
  BoneIndex above = index_names(model.bones).at(parent);
  for (const char* name : names) {
    model.bones.push_back({name, above, {{0.03F, 0, 0}}});
    above = BoneIndex(model.bones.size() - 1);
  }
}

TEST(BoneMap, KnowsTheCommonConventions) {
  const Convention conventions[] = {
      mixamo,
      unreal,
      // VRoid, and the names of VRM's own parts.
      {{"J_Bip_C_Hips", "J_Bip_C_Spine", "J_Bip_C_Chest", "J_Bip_C_Neck", "J_Bip_C_Head"},
       {"J_Bip_@_UpperLeg", "J_Bip_@_LowerLeg", "J_Bip_@_Foot", "J_Bip_@_ToeBase", "J_Bip_@_Shoulder",
        "J_Bip_@_UpperArm", "J_Bip_@_LowerArm", "J_Bip_@_Hand"},
       {"L", "R"}},
      {{"hips", "spine", "chest", "neck", "head"},
       {"@UpperLeg", "@LowerLeg", "@Foot", "@Toes", "@Shoulder", "@UpperArm", "@LowerArm", "@Hand"},
       {"left", "right"}},
      // Rigify.
      {{"DEF-hips", "DEF-spine.001", "DEF-spine.002", "DEF-neck", "DEF-head"},
       {"DEF-thigh.@", "DEF-shin.@", "DEF-foot.@", "DEF-toe.@", "DEF-shoulder.@", "DEF-upper_arm.@",
        "DEF-forearm.@", "DEF-hand.@"},
       {"L", "R"}},
      // CMU's own names, and those of its conversions for 3ds Max and for Daz.
      {{"root", "lowerback", "thorax", "lowerneck", "head"},
       {"@femur", "@tibia", "@foot", "@toes", "@clavicle", "@humerus", "@radius", "@wrist"},
       {"l", "r"}},
      {{"Hips", "Chest", "Chest2", "Neck", "Head"},
       {"@Hip", "@Knee", "@Ankle", "@Toe", "@Collar", "@Shoulder", "@Elbow", "@Wrist"},
       {"Left", "Right"}},
      {{"hip", "abdomen", "chest", "neck", "head"},
       {"@Thigh", "@Shin", "@Foot", "@Toe", "@Collar", "@Shldr", "@ForeArm", "@Hand"},
       {"l", "r"}},
      // Biped, Character Creator and SMPL.
      {{"Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head"},
       {"Bip01 @ Thigh", "Bip01 @ Calf", "Bip01 @ Foot", "Bip01 @ Toe0", "Bip01 @ Clavicle",
        "Bip01 @ UpperArm", "Bip01 @ Forearm", "Bip01 @ Hand"},
       {"L", "R"}},
      {{"CC_Base_Hip", "CC_Base_Waist", "CC_Base_Spine02", "CC_Base_NeckTwist01", "CC_Base_Head"},
       {"CC_Base_@_Thigh", "CC_Base_@_Calf", "CC_Base_@_Foot", "CC_Base_@_ToeBase", "CC_Base_@_Clavicle",
        "CC_Base_@_Upperarm", "CC_Base_@_Forearm", "CC_Base_@_Hand"},
       {"L", "R"}},
      {{"pelvis", "spine1", "spine3", "neck", "head"},
       {"@_hip", "@_knee", "@_ankle", "@_foot", "@_collar", "@_shoulder", "@_elbow", "@_wrist"},
       {"left", "right"}},
  };
  for (const Convention& convention : conventions) {
    // Lying down, so that its shape gives nothing away.
    Model model = humanoid(convention);
    model.bones[0].rest.rotation = turn(x_axis, 90);
    EXPECT_EQ(guessed(model), as_built(model));
  }
}

TEST(BoneMap, FindsTheHeadAtTheEndOfRigifysSpine) {
  Model model =
      humanoid({{"spine", "spine.001", "spine.003", "spine.004", "spine.005"},
                {"thigh.@", "shin.@", "foot.@", "toe.@", "shoulder.@", "upper_arm.@", "forearm.@", "hand.@"},
                {"L", "R"}});
  add_chain(model, "spine.005", {"spine.006"});
  PartBones expected = as_built(model);
  expected["head"] = "spine.006";
  EXPECT_EQ(guessed(model), expected);
}

TEST(BoneMap, PassesOverControlsTwistsAndMetacarpals) {
  Model model = humanoid(unreal);
  add_chain(model, "Armature", {"ik_foot_root", "ik_foot_l"});
  add_chain(model, "upperarm_l", {"upperarm_twist_01_l"});
  add_chain(model, "hand_l", {"index_metacarpal_l", "index_01_l", "index_02_l", "index_03_l"});
  PartBones expected = as_built(model);
  expected.insert({{"leftIndexProximal", "index_01_l"},
                   {"leftIndexIntermediate", "index_02_l"},
                   {"leftIndexDistal", "index_03_l"}});
  EXPECT_EQ(guessed(model), expected);
}

TEST(BoneMap, GoesByShapeWhereNamesSayNothing) {
  for (const float yaw : {0.0F, 90.0F, 180.0F}) {
    Model model = humanoid(unreal, {.arm_drop = 45, .odd_axes = true, .yaw = yaw});
    for (std::size_t i = 0; i < model.bones.size(); ++i) model.bones[i].name = "Bone." + std::to_string(i);
    EXPECT_EQ(guessed(model), as_built(model)) << yaw;
    model.bones[0].rest.rotation = turn(x_axis, 90);
    EXPECT_EQ(guessed(model), PartBones{}) << yaw;
  }
}

TEST(BoneMap, TakesAnAnimalsFrontLegsForArms) {
  NEED_DATA(path, "characters/Quaternius_Wolf.glb");
  const PartBones wolf = guessed(must(import_model(path, {.meshes = false})));
  EXPECT_EQ(wolf.at("leftUpperLeg"), "BackUpperLeg.L");
  EXPECT_EQ(wolf.at("rightLowerArm"), "FrontLowerLeg.R");
}

}  // namespace
}  // namespace lissom::test

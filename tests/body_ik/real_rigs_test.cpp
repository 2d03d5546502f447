#include "body_ik/figure.hpp"

namespace lissom::test {
namespace {

struct RealRig {
  const char *name, *file, *clip, *hand, *shoulder, *feet[2];
};

constexpr RealRig real_rigs[] = {
    {"Library",
     "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf",
     "Idle_Loop",
     "DEF-hand.L",
     "DEF-upper_arm.L",
     {"DEF-toe.L", "DEF-toe.R"}},
    {"Knight", "characters/KayKit_Knight.glb", "Idle", "hand.l", "upperarm.l", {"toes.l", "toes.r"}},
    {"Godette",
     "vrm/Godette.vrm",
     nullptr,
     "hand.l_Armature",
     "upper_arm.l_Armature",
     {"toes.l_Armature", "toes.r_Armature"}}};

/// With only that clip, which the node "in" plays.
Model load_with(const std::string& path, const char* clip, std::string& input) {
  Model model = must(import_model(path, {.meshes = false}));
  std::erase_if(model.clips, [&](const RawClip& each) { return clip == nullptr || each.name != clip; });
  model.bones.push_back({"root"});
  if (std::ranges::count(model.bones, "root", &ModelBone::name) > 1) model.bones.pop_back();
  input = clip == nullptr ? R"({"type": "rest"})" : fmt::format(R"({{"type": "clip", "clip": "{}"}})", clip);
  return model;
}

class RealHumanoid : public ::testing::TestWithParam<RealRig> {};
INSTANTIATE_TEST_SUITE_P(, RealHumanoid, ::testing::ValuesIn(real_rigs),
                         [](const auto& rig) { return rig.param.name; });

TEST_P(RealHumanoid, FollowsACircleFromItsKneesToItsShouldersWhileItsFeetStay) {
  const RealRig& rig = GetParam();
  NEED_DATA(path, rig.file);
  std::string input;
  const Model model = load_with(path, rig.clip, input);
  Puppet animated(model, R"("out": )" + input), puppet = reaching(model, effectors({rig.hand}), "", input);
  const Vec3 forward = puppet.graph().skeleton().forward(), side = cross(y_axis, forward);
  const float height = rest_of(puppet, rig.shoulder).y;
  puppet.with("w", 0.0F).step().with("w", 1.0F);
  Tracker tracker;
  for (int frame = 0; frame < 300; ++frame) {
    const float angle = static_cast<float>(frame) * 0.021F;
    const Vec3 target = (forward * 0.35F + side * (0.12F + 0.2F * std::sin(angle)) +
                         y_axis * (0.65F + 0.35F * std::cos(angle))) *
                        height;
    puppet.with("a", target).step(tick);
    animated.step(tick);
    ASSERT_TRUE(near(puppet.at(rig.hand), target, 0.005F)) << frame;
    for (const char* foot : rig.feet) ASSERT_TRUE(near(puppet.at(foot), animated.at(foot))) << frame;
    ASSERT_LT(tracker.step(puppet), 0.07F) << frame << tracker.fastest;
  }
}

TEST(RealWolf, LowersItsHeadAndLiftsAPawWithinItsOwnLimits) {
  NEED_DATA(path, "characters/Quaternius_Wolf.glb");
  std::string input;
  const Model model = load_with(path, nullptr, input);
  Puppet puppet = reaching(model, R"("limits": {"Neck1": {"pitch": [-30, 20], "yaw": [0, 0], "roll": [0, 0]},
      "FrontLowerLeg.L": {"bend": [5, 120]}},)" +
                                      effectors({"Head", "IKFrontLeg.L"}));
  const Vec3 head{0.2F, 1.2F, 1.75F}, paw = rest_of(puppet, "IKFrontLeg.L") + Vec3{0, 0.25F, 0.3F};
  puppet.with("a", head).with("b", paw).run(2);
  EXPECT_TRUE(near(puppet.at("Head"), head, 0.005F));
  EXPECT_TRUE(near(puppet.at("IKFrontLeg.L"), paw, 0.005F));
  const Vec3 nod = to_rotation_vector(conjugate(puppet.turn_of("Torso3")) * puppet.turn_of("Neck1"));
  EXPECT_TRUE(near(nod, x_axis * math::clamp(nod.x, math::radians(-30), math::radians(20))));
  // Its paws hang from the armature, and not from its legs, which must still end at them.
  for (const auto& [foot, shin] : {std::pair{"IKFrontLeg.L", "FrontLowerLeg.L"},
                                   {"IKFrontLeg.R", "FrontLowerLeg.R"},
                                   {"IKBackLeg.L", "BackLowerLeg.L"},
                                   {"IKBackLeg.R", "BackLowerLeg.R"}}) {
    const Vec3 on_shin = rotate(puppet.turn_of(shin), rest_of(puppet, foot) - rest_of(puppet, shin));
    EXPECT_TRUE(near(puppet.at(foot), puppet.at(shin) + on_shin)) << foot;
    if (foot != std::string_view("IKFrontLeg.L")) {
      EXPECT_TRUE(near(puppet.at(foot), rest_of(puppet, foot))) << foot;
    }
  }
}

}  // namespace
}  // namespace lissom::test

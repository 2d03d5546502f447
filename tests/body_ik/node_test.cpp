#include "body_ik/figure.hpp"
#include "lissom/retarget.hpp"

namespace lissom::test {
namespace {

constexpr Vec3 low_target{0.25F, 0.35F, 0.45F};

void expect_feet_stay(const Puppet& puppet, const Puppet& input) {
  for (const char* foot : {"foot_l", "foot_r"}) {
    EXPECT_TRUE(near(puppet.at(foot), input.at(foot), 0.001F)) << foot;
    EXPECT_TRUE(near(puppet.turn_of(foot), input.turn_of(foot))) << foot;
  }
}

Puppet at_rest(const Model& model) { return {model, R"("out": {"type": "rest"})"}; }

/// From the masses of a person's segments, in Winter's "Biomechanics and Motor Control of Human Movement".
Vec3 centre_of_mass(const Puppet& puppet) {
  Vec3 sum = puppet.at("head") * 0.081F;
  for (const std::string side : {"_l", "_r"}) {
    const auto segment = [&](const char* from, const char* to, float share, float along) {
      sum = sum + lerp(puppet.at(from + side), puppet.at(to + side), along) * share;
    };
    segment("thigh", "upperarm", 0.497F / 2, 0.5F);
    segment("upperarm", "lowerarm", 0.028F, 0.436F);
    segment("lowerarm", "hand", 0.022F, 0.682F);
    segment("thigh", "calf", 0.1F, 0.433F);
    segment("calf", "foot", 0.0465F, 0.433F);
    segment("foot", "ball", 0.0145F, 0.5F);
  }
  return sum;
}

class BodyIk : public OnEveryRig {};
ON_EVERY_RIG(BodyIk);

TEST_P(BodyIk, ReachesLowAndTurnsTheHandWhileTheFeetStay) {
  Puppet puppet =
      reaching(body, R"("effectors": [{"bone": "hand_l", "target": "a", "rotation_offset": [20, 0, 0]},
                                                 {"bone": "hand_r", "target": "b", "rotation": "model"}])");
  puppet.with("a", low_target + y_axis * 0.1F).with("b", Vec3{-0.3F, 0.6F, 0.4F}).run(1);
  EXPECT_TRUE(near(puppet.at("hand_l"), low_target + y_axis * 0.1F));
  EXPECT_TRUE(near(puppet.at("hand_r"), {-0.3F, 0.6F, 0.4F}));
  EXPECT_TRUE(near(to_transform(puppet.matrix("hand_l")).rotation, turn(x_axis, 20)));
  EXPECT_TRUE(near(puppet.turn_of("hand_r"), Quat{}));
  expect_feet_stay(puppet, at_rest(body));
  for (const std::string side : {"_l", "_r"}) {
    EXPECT_GT(bend_of(puppet, "thigh" + side, "shin" + side, "foot" + side, -z_axis), 20);
    EXPECT_GT(bend_of(puppet, "arm" + side, "forearm" + side, "hand" + side, z_axis), 5);
  }
}

TEST_P(BodyIk, PlacesAFingerTheHeadAndTheHips) {
  Puppet puppet = reaching(body, R"("effectors": [{"bone": "finger_r", "target": [-0.2, 1, 0.5]},
      {"bone": "head", "target": [0.05, 1.4, 0.2], "rotation": "model"}, {"bone": "hips", "target": [0, 0.9, -0.1]}])");
  EXPECT_TRUE(near(puppet.at("finger_r"), {-0.2F, 1, 0.5F}, 0.005F));
  EXPECT_TRUE(near(puppet.at("head"), {0.05F, 1.4F, 0.2F}, 0.005F));
  EXPECT_TRUE(near(puppet.turn_of("head"), Quat{}, 1));
  EXPECT_TRUE(near(puppet.at("hips"), {0, 0.9F, -0.1F}, 0.005F));
  expect_feet_stay(puppet, at_rest(body));
}

TEST(BodyIkPose, IsTheSameWhicheverWayTheRigFaces) {
  Puppet ahead_of_it = reaching(build({}), effectors({"hand_l"}));
  ahead_of_it.with("a", low_target).run(1);
  for (const float yaw : {90.0F, 180.0F}) {
    const Quat facing = turn(y_axis, yaw);
    Puppet turned = reaching(build({.yaw = yaw, .axes = 5}), effectors({"hand_l"}));
    turned.with("a", rotate(facing, low_target)).run(1);
    for (const char* bone : {"pelvis", "head", "calf_r", "lowerarm_l", "hand_l"})
      EXPECT_TRUE(near(turned.at(bone), rotate(facing, ahead_of_it.at(bone)), 0.003F)) << bone << yaw;
  }
}

/// The pose for a low target is that of a plain rig that faces +Z, turned by `facing`.
void expect_usual_pose(const Model& model, const Model& plain, Quat facing) {
  Puppet usual = reaching(plain, effectors({"hand_l"}));
  const std::string hand = model.bones[must(usual.graph().skeleton().find("hand_l")).value].name;
  Puppet puppet = reaching(model, effectors({hand.c_str()}));
  usual.with("a", low_target).run(1);
  puppet.with("a", rotate(facing, low_target)).run(1);
  for (std::size_t i = 0; i < plain.bones.size(); ++i) {
    const std::string& name = plain.bones[i].name;
    EXPECT_TRUE(near(puppet.at(model.bones[i].name), rotate(facing, usual.at(name)), 0.003F)) << name;
  }
}

TEST(BodyIkPose, GoesByTheLegsWhereTheRestPoseStandsAcrossTheModelsForward) {
  for (const float yaw : {90.0F, -90.0F}) {
    Model model = build({.yaw = yaw});
    model.forward = z_axis;
    expect_usual_pose(model, build({}), turn(y_axis, yaw));
  }
}

TEST(BodyIkPose, IsAHumanoidsWhereTheRestPoseLiesAndTheClipStands) {
  const Anatomy anatomy;
  const Model plain = build(anatomy, holding(anatomy, {}));
  const auto posed = [](const Model& model) {
    Puppet puppet = reaching(model, effectors({"hand_l"}), "", R"({"type": "clip", "clip": "move"})");
    puppet.with("a", low_target).run(1);
    return puppet;
  };
  const Puppet usual = posed(plain);
  for (const Quat tilt : {turn(x_axis, 90), turn(x_axis, -90), turn(z_axis, 90), turn(x_axis, 60)}) {
    Model model = plain;
    Quat& rest = std::ranges::find(model.bones, "pelvis", &ModelBone::name)->rest.rotation;
    rest = tilt * rest;
    const Puppet puppet = posed(model);
    for (const char* bone : {"pelvis", "head", "calf_r", "lowerarm_l", "hand_l"})
      EXPECT_TRUE(near(puppet.at(bone), usual.at(bone), 0.01F)) << bone;
  }
}

TEST(BodyIkPose, TakesTheLimbsThatAFileStatesWhateverTheirNamesAndWhateverElseHangsThere) {
  const Model plain = build({});
  Model model = plain;
  model.humanoid = guess_humanoid(plain);
  // By their shape, these pigtails would pass for the arms.
  const auto head = std::ranges::find(model.humanoid, "head", &HumanoidBone::part)->bone;
  for (const float side : {1.0F, -1.0F}) {
    for (int i = 0; i < 3; ++i)
      model.bones.push_back(
          {"", i == 0 ? head : BoneIndex(model.bones.size() - 1), {{0.3F * side, -0.3F, 0}}});
  }
  for (std::size_t i = 1; i < model.bones.size(); ++i) model.bones[i].name = fmt::format("bone{}", i);
  expect_usual_pose(model, plain, {});
}

TEST(BodyIkPose, LeavesAWalkAloneWhileTheTargetsAreWhereTheBonesAre) {
  const Anatomy anatomy = random_anatomy(4);
  const Model model = build(anatomy, walking(anatomy, true));
  const std::string walk = R"({"type": "clip", "clip": "move"})";
  Puppet input(model, R"("out": )" + walk);
  Puppet puppet =
      reaching(model, R"("effectors": [{"bone": "hand_l", "target": {"bone": "hand_l"}, "rotation": "target"},
      {"bone": "foot_r", "target": {"bone": "foot_r"}}, {"bone": "head", "target": {"bone": "head"}}])",
               "", walk);
  for (int frame = 0; frame < 60; ++frame) {
    input.step(tick);
    puppet.step(tick);
    for (const ModelBone& bone : model.bones)
      ASSERT_TRUE(near(puppet.at(bone.name), input.at(bone.name))) << bone.name << frame;
  }
}

TEST(BodyIkPose, HoldsAHandOnItsTargetThroughAWalk) {
  const Anatomy anatomy = random_anatomy(2);
  const Model model = build(anatomy, walking(anatomy, true));
  const std::string walk = R"({"type": "clip", "clip": "move"})";
  Puppet input(model, R"("out": )" + walk), puppet = reaching(model, effectors({"hand_r"}), "", walk);
  puppet.with("a", Vec3{-0.2F, 0.9F, 0.55F}).run(1);
  input.run(1);
  for (int frame = 0; frame < 60; ++frame) {
    EXPECT_TRUE(near(puppet.step(tick).at("hand_r"), {-0.2F, 0.9F, 0.55F}));
    expect_feet_stay(puppet, input.step(tick));
  }
}

TEST(BodyIkPose, LeansTowardsWhatIsOutOfReachWithItsWeightOverItsFeet) {
  for (int degrees = -90; degrees <= 180; degrees += 30) {
    Puppet puppet = reaching(build({}), effectors({"hand_l"}));
    const Vec3 out = rotate(turn(y_axis, degrees), z_axis), target = out * 3 + y_axis * 1.2F;
    puppet.with("a", target).run(1);
    const Vec3 shoulder = puppet.at("upperarm_l"), weight = centre_of_mass(puppet);
    EXPECT_GT(dot(shoulder - rest_of(puppet, "upperarm_l"), out), 0.08F) << degrees;
    EXPECT_LT(degrees_between(puppet.at("hand_l") - shoulder, target - shoulder), 1) << degrees;
    EXPECT_GT(length(puppet.at("hand_l") - shoulder), 0.535F) << degrees;
    // The soles run from 6 cm behind the ankles to the toes, and 14 cm to each side of the middle.
    EXPECT_LT(std::fabs(weight.x), 0.14F) << degrees;
    EXPECT_GT(weight.z, -0.06F) << degrees;
    EXPECT_LT(weight.z, 0.14F) << degrees;
  }
}

TEST(BodyIkPose, ShiftsItsWeightOffAFootThatIsLifted) {
  const auto weight_with = [](const std::string& keys) {
    Puppet puppet = reaching(build({}), keys + effectors({"foot_l"}));
    EXPECT_TRUE(near(puppet.with("a", Vec3{0.1F, 0.45F, 0.2F}).run(1).at("foot_l"), {0.1F, 0.45F, 0.2F}));
    return centre_of_mass(puppet).x;
  };
  EXPECT_NEAR(weight_with(""), -0.1F, 0.05F);
  EXPECT_NEAR(weight_with(R"("balance": 0,)"), 0, 0.01F);
}

TEST(BodyIkPose, FadesInEvenlyWithItsWeight) {
  Puppet puppet = reaching(build(random_anatomy(3)), effectors({"hand_l"}));
  puppet.with("a", low_target).with("w", 0.0F).step(tick);
  Tracker tracker;
  tracker.step(puppet);
  EXPECT_LT(tracker.step(puppet.with("w", 1e-5F).step(tick)), 0.002F);
  for (int frame = 1; frame <= 100; ++frame) {
    const float weight = static_cast<float>(frame) / 100;
    EXPECT_LT(tracker.step(puppet.with("w", weight).step(tick)), 0.06F) << frame;
    if (frame >= 25) {
      EXPECT_TRUE(near(puppet.at("hand_l"), lerp(rest_of(puppet, "hand_l"), low_target, weight), 0.005F))
          << frame;
    }
  }
}

TEST(BodyIkPose, MovesOnlyTheLimbOfAnEffectorThatDoesNotPull) {
  const Puppet puppet =
      reaching(build({}), R"("effectors": [{"bone": "hand_l", "target": [0.18, 1.44, 2], "pull": 0}])");
  EXPECT_TRUE(near(puppet.at("upperarm_l"), {0.18F, 1.44F, 0}, 1e-5F));
  EXPECT_TRUE(near(puppet.at("hand_l"), {0.18F, 1.44F, 0.54F}, 0.003F));
}

TEST(BodyIkPose, PointsAnElbowAtItsEffector) {
  Puppet puppet = reaching(build({}), effectors({"hand_l", "lowerarm_l"}));
  puppet.with("a", Vec3{0.18F, 1.44F, 0.4F});
  for (const Vec3 way : {x_axis, -y_axis}) {
    puppet.with("b", Vec3{0.18F, 1.44F, 0.2F} + way * 0.3F).run(1);
    EXPECT_LT(degrees_between((puppet.at("lowerarm_l") - puppet.at("upperarm_l")) * Vec3{1, 1, 0}, way), 2);
  }
}

TEST(BodyIkPose, TakesTargetsInTheWorld) {
  Puppet puppet = reaching(build({}), R"("space": "world", )" + effectors({"hand_l"}));
  must(puppet.set_transform({{5, 0, 2}, turn(y_axis, 90)}));
  puppet.with("a", Vec3{5, 0, 2} + rotate(turn(y_axis, 90), low_target)).run(1);
  EXPECT_TRUE(near(puppet.at("hand_l"), low_target));
}

TEST(BodyIkPose, StaysFiniteForTargetsAtItsJointsOrFarAway) {
  Puppet puppet = reaching(build({}), effectors({"hand_l", "head", "foot_r"}));
  for (const Vec3 target :
       {Vec3{1e9F, -1e9F, 1e9F}, rest_of(puppet, "upperarm_l"), rest_of(puppet, "thigh_r"), Vec3{}}) {
    puppet.with("a", target).with("b", target).with("c", target).run(0.2F);
    EXPECT_TRUE(puppet.is_finite());
    EXPECT_LT(stretch_of(puppet), 1e-5F);
    EXPECT_TRUE(near(puppet.at("foot_l"), rest_of(puppet, "foot_l")));
  }
}

TEST(TwoHands, StayOnOneWeaponWhereverItIsAimed) {
  const std::string socket = R"("sockets": {"foregrip": {"bone": "hand_r", "position": [0, 0, 0.3]}})";
  Puppet puppet =
      reaching(build({}), R"("effectors": [{"bone": "hand_r", "target": "a", "rotation_offset": "b"},
      {"bone": "hand_l", "target": {"socket": "foregrip"}, "rotation": "target"}])",
               socket);
  Random random(7);
  for (int i = 0; i < 60; ++i) {
    // The far ones are out of reach of either hand.
    const Vec3 aim{random.number(-50, 50), random.number(-60, 60), 0};
    const Quat turned = turn(y_axis, aim.y) * turn(x_axis, aim.x);
    const bool is_near = i % 2 == 0;
    const Vec3 grip = Vec3{-0.08F, 1.3F, 0} + rotate(turned, z_axis * (is_near ? 0.27F : 1.5F));
    puppet.with("a", grip).with("b", aim).run(0.5F);
    EXPECT_TRUE(near(puppet.at("hand_l"), transform_point(puppet.matrix("hand_r"), z_axis * 0.3F), 0.002F))
        << i;
    EXPECT_TRUE(near(puppet.turn_of("hand_l"), turned)) << i;
    if (is_near) {
      EXPECT_TRUE(near(puppet.at("hand_r"), grip, 0.005F)) << i;
    }
  }
}

TEST(TwoHands, StayOnAWeaponThatIsSwungRightRoundTheBody) {
  const std::string socket = R"("sockets": {"foregrip": {"bone": "hand_r", "position": [0, 0, 0.3]}})";
  for (const float height : {1.0F, 1.4F, 1.7F}) {
    for (const float step : {-1.0F, 1.0F, -4.0F, 4.0F}) {
      Puppet puppet =
          reaching(build({}), R"("effectors": [{"bone": "hand_r", "target": "a", "rotation_offset": "b"},
          {"bone": "hand_l", "target": {"socket": "foregrip"}, "rotation": "target"}])",
                   socket);
      Tracker tracker;
      float gap = 0, jump = 0;
      for (int frame = 0; frame * std::fabs(step) <= 400; ++frame) {
        const float yaw = step * static_cast<float>(frame);
        puppet.with("a", y_axis * height + rotate(turn(y_axis, yaw), z_axis * 0.35F)).with("b", y_axis * yaw);
        must(puppet.tick(tick));
        gap = std::max(gap,
                       length(puppet.at("hand_l") - transform_point(puppet.matrix("hand_r"), z_axis * 0.3F)));
        const float moved = tracker.step(puppet);
        if (frame > 0) jump = std::max(jump, moved);
      }
      EXPECT_LT(gap, 0.005F) << height << " m, " << step << " degrees a frame";
      // The foregrip is 0.65 m from the axis.
      EXPECT_LT(jump, 4 * 0.65F * math::radians(std::fabs(step)) + 0.04F) << height << " m, " << step;
    }
  }
}

TEST(TwoHands, TheBodyTurnsSoThatTheSecondReachesAnAnimatedWeapon) {
  const Anatomy anatomy;
  const Model model = build(anatomy, holding(anatomy, {{"upperarm_r", turn(y_axis, 55)}}));
  const std::string pose = R"({"type": "clip", "clip": "move"})",
                    keys = R"("bone": "hand_l", "target": {"bone": "hand_r", "offset": [0.1, 0, 0]})";
  const Puppet arm_alone(
      model, fmt::format(R"("in": {}, "out": {{"type": "two_bone_ik", "input": "in", {}}})", pose, keys));
  const Puppet puppet = reaching(model, R"("effectors": [{)" + keys + "}]", "", pose);
  const Vec3 grip = transform_point(arm_alone.matrix("hand_r"), x_axis * 0.1F);
  EXPECT_GT(length(arm_alone.at("hand_l") - grip), 0.1F);
  EXPECT_TRUE(near(puppet.at("hand_l"), grip));
  EXPECT_TRUE(near(puppet.at("hand_r"), arm_alone.at("hand_r")));
  EXPECT_TRUE(near(puppet.turn_of("hand_r"), arm_alone.turn_of("hand_r")));
}

TEST(BodyIkLimits, HoldOnARigWithNoLimbs) {
  Model crane;
  for (int i = 0; i < 5; ++i)
    crane.bones.push_back({i == 0 ? "root" : fmt::format("link{}", i),
                           i == 0 ? BoneIndex() : BoneIndex(i - 1),
                           {y_axis * 0.5F}});
  const std::string hinge = R"({"pitch": [0, 40], "yaw": [0, 0], "roll": [0, 0]})";
  Puppet puppet = reaching(
      crane, fmt::format(R"("root": "link1", "limits": {{"link1": {0}, "link2": {0}, "link3": {0}}}, {1})",
                         hinge, effectors({"link4"})));
  Vec3 reachable{0, 1, 0};
  for (const int degrees : {10, 40, 60}) reachable = reachable + rotate(turn(x_axis, degrees), y_axis * 0.5F);
  EXPECT_TRUE(near(puppet.with("a", reachable).run(2).at("link4"), reachable, 0.005F));
  for (const Vec3 target : {Vec3{2, 0, 1}, Vec3{0, 2, -2}}) {
    puppet.with("a", target).run(2);
    EXPECT_TRUE(near(puppet.at("link1"), y_axis, 1e-6F));
    for (int i = 1; i < 4; ++i) {
      const Vec3 turned = to_rotation_vector(conjugate(puppet.turn_of(crane.bones[i - 1].name)) *
                                             puppet.turn_of(crane.bones[i].name));
      EXPECT_TRUE(near(turned, x_axis * math::clamp(turned.x, 0.0F, math::radians(40)))) << i;
    }
  }
}

TEST(BodyIkLimits, TakeThePlaceOfAHumanoidsOwn) {
  Puppet puppet =
      reaching(build({}), R"("limits": {"spine_01": {"stiffness": 1}, "spine_02": {"stiffness": 1},
      "calf_l": {"bend": [0, 30]}, "calf_r": {"bend": [0, 30]}, "upperarm_l": {"cone": 20}},)" +
                              effectors({"hand_l"}));
  puppet.with("a", low_target).run(1);
  EXPECT_TRUE(near(puppet.turn_of("spine_02"), puppet.turn_of("pelvis")));
  EXPECT_LT(bend_of(puppet, "thigh_l", "calf_l", "foot_l", -z_axis), 30.1F);
  EXPECT_LT(degrees_between(puppet.at("hand_l") - puppet.at("upperarm_l"),
                            rotate(puppet.turn_of("clavicle_l"), x_axis)),
            20.1F);
  expect_feet_stay(puppet, at_rest(build({})));
}

TEST(BodyIkFrames, DroppedBonesRideAtRestAndTheOthersStillReach) {
  Puppet puppet = reaching(build({}), effectors({"hand_l", "hand_r"}),
                           R"("lods": [["hand_l", "ball_l", "neck_01"], ["clavicle_r"], ["pelvis"]])");
  puppet.with("a", low_target).with("b", Vec3{-0.3F, 0.6F, 0.4F});
  for (const std::size_t lod : {1, 2}) {
    puppet.set_lod(lod);
    EXPECT_TRUE(near(puppet.run(1).at("hand_l"), low_target)) << lod;
    expect_feet_stay(puppet, at_rest(build({})));
  }
  puppet.set_lod(3);
  EXPECT_TRUE(near(puppet.run(0.1F).at("hand_l"), rest_of(puppet, "hand_l")));
}

TEST(BodyIkFrames, ResumeExactlyFromASnapshotTakenWhileTheBodyCatchesUp) {
  Puppet puppet = reaching(build(random_anatomy(5)), effectors({"hand_l"})), restored(puppet.graph());
  for (int frame = 0; frame < 90; ++frame) {
    // Through the chest and out behind the other shoulder.
    const Vec3 target = lerp({0.4F, 1.4F, 0.3F}, {-0.4F, 1.45F, -0.5F}, static_cast<float>(frame) / 90);
    must(restored.restore(snapshot_of(puppet)));
    ASSERT_EQ(restored.with("a", target).step(tick).hash(), puppet.with("a", target).step(tick).hash())
        << frame;
  }
}

TEST(BodyIkFrames, ASlowUpdateRateComesToTheSamePose) {
  Puppet quick = reaching(build({}), effectors({"hand_l"})), slow(quick.graph());
  must(slow.set_update_rate({.every = 4}));
  for (Puppet* puppet : {&quick, &slow}) puppet->run(0.2F).with("a", low_target).run(1);
  for (const char* bone : {"pelvis", "head", "lowerarm_l", "hand_l"})
    EXPECT_TRUE(near(slow.at(bone), quick.at(bone)));
}

TEST(BodyIkErrors, NameTheirCause) {
  const auto load = [](const Model& model, const std::string& keys) {
    return graph_of(model,
                    R"("in": {"type": "rest"}, "out": {"type": "body_ik", "input": "in", )" + keys + "}",
                    R"("parameters": {"a": [0, 0, 0], "b": [0, 0, 0], "w": 1})");
  };
  const Model model = build({});
  const std::string hand = effectors({"hand_l"});
  EXPECT_TRUE(fails_with(load(model, effectors({"foot_l", "ball_l"})),
                         R"("ball_l" is on a limb that has an effector)"));
  EXPECT_TRUE(
      fails_with(load(model, R"("root": "clavicle_r",)" + hand), R"("clavicle_r" is not above "hand_l")"));
  EXPECT_TRUE(fails_with(load(model, R"("limits": {"head": {"bend": [0, 9]}},)" + hand), "no knee or elbow"));
  EXPECT_TRUE(fails_with(load(model, R"("limits": {"head": {"cone": 9}},)" + hand), "no hip or shoulder"));
  EXPECT_TRUE(fails_with(load(model, R"("limits": {"calf_l": {"yaw": [0, 9]}},)" + hand), "is in a limb"));
  EXPECT_TRUE(fails_with(load(model, R"("limits": {"head": {"yaw": [9, 0]}},)" + hand),
                         "least angle must come first"));
  Model stick;
  stick.bones = {{"root"}, {"tip", BoneIndex(0), {y_axis}}};
  EXPECT_TRUE(fails_with(load(stick, effectors({"tip"})), R"(name the topmost bone that moves as "root")"));
}

}  // namespace
}  // namespace lissom::test

// Posture, planted feet, hands, twist and helper bones between humanoids of different builds.
#include "lissom/clip_edit.hpp"
#include "mocap/anatomy.hpp"
#include "pose/random.hpp"

namespace lissom::test {
namespace {

/// Its own bone axes keep it from being taken for the source's rig.
constexpr Anatomy plain{.axes = 5};
constexpr Anatomy stocky{
    .thigh = 0.24F, .shin = 0.3F, .foot = 0.16F, .hip_width = 0.12F, .shoulder_width = 0.3F, .axes = 7};

/// How a bone has turned from its rest, in model space.
Quat turned(const Model& model, std::string_view bone, double time = 0.5) {
  return orientation(matrix_at(model, bone, time)) *
         conjugate(orientation(matrix_at(model.bones, {}, bone, 0)));
}

Anatomy random_anatomy(Random& random) {
  const float size = random.number(0.5F, 1.6F);
  const auto about = [&](float usual) { return usual * size * random.number(0.8F, 1.25F); };
  return {.thigh = about(0.44F),
          .shin = about(0.42F),
          .foot = about(0.14F),
          .upper_arm = about(0.28F),
          .forearm = about(0.26F),
          .hip_width = about(0.1F),
          .shoulder_width = about(0.18F),
          .trunk = about(0.5F),
          .spines = 1 + static_cast<int>(random.below(6)),
          .necks = static_cast<int>(random.below(3)),
          .hollow = random.number(0, 0.08F),
          .twists = static_cast<Twists>(random.below(3)),
          .arm_drop = random.number(0, 80),
          .yaw = 90.0F * static_cast<float>(random.below(4)),
          .axes = 1 + random.below(1000000)};
}

TEST(Posture, HoldsBetweenGeneratedHumanoids) {
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Anatomy from = random_anatomy(random);
    from.rests_unposed = random.one_in(3);
    const Anatomy to = random_anatomy(random);
    const Model source = build(from, walking(from, false, random.number(0, 40)), 2);
    Model model = build(to);
    const Retargeted result = must(retarget(source, model));
    EXPECT_TRUE(result.warnings.empty()) << result.warnings[0];
    model.clips = result.clips;
    const Likeness likeness = compare(source, model);
    EXPECT_LT(likeness.lean, 6.5);
    EXPECT_LT(likeness.limb, 10);
    EXPECT_LT(likeness.slide, 0.05);
    // With no upright pose to go by, a sole within 11.5 degrees of a bone's axis is taken to lie along it.
    EXPECT_NEAR(position_at(model, "foot_l", 0.3).y, ankle_height, from.rests_unposed ? 0.2 * to.foot : 1e-3);
    const Vec3 stride = position_at(model, "foot_l", 1.3) - position_at(model, "foot_l", 0.3);
    EXPECT_NEAR(length(stride), 0.8 * to.leg(), 0.02 * to.leg());
    if (from.rests_unposed) continue;
    EXPECT_TRUE(near(normalized(stride), rotate(turn(y_axis, to.yaw), z_axis), 0.02F));
    EXPECT_TRUE(near(turned(model, "foot_l", 0.3), {}, 0.5F));
  }
}

TEST(Posture, ARigWithNoTPoseStandsUprightThoughItsBackStartsBackwards) {
  const Anatomy from{.spines = 3, .hollow = 0.08F, .axes = 3, .rests_unposed = true};
  const Model model = playing(build(from, walking(from)), build(plain));
  for (const char* bone : {"pelvis", "spine_01", "spine_02", "neck_01"})
    EXPECT_TRUE(near(rotate(turned(model, bone, 0.25), y_axis), y_axis, 0.02F)) << bone;
}

TEST(Posture, ABendIsSpreadOverALongerBack) {
  const Anatomy from{.spines = 1};
  const Model model =
      playing(build(from, holding(from, {{"spine_01", turn(x_axis, 10)}})), build({.spines = 5, .axes = 2}));
  float below = rotate(turned(model, "pelvis"), y_axis).z;
  for (const char* bone : {"spine_01", "spine_02", "spine_03", "spine_04", "spine_05"}) {
    const float bow = rotate(turned(model, bone), y_axis).z;
    EXPECT_GT(bow, below + 0.01F) << bone;
    below = bow;
  }
  EXPECT_TRUE(near(conjugate(turned(model, "pelvis")) * turned(model, "spine_05"), turn(x_axis, 10)));
}

TEST(Posture, AReferenceFrameTakesThePlaceOfTheRestPose) {
  const Anatomy from{.axes = 3, .rests_unposed = true};
  const Model nodding =
      build(from, holding(from, {{"spine_02", turn(x_axis, 10)}, {"head", turn(x_axis, 50)}}));
  const Model standing = build(from, holding(from, {{"upperarm_l", turn(z_axis, -80)}}));
  const RetargetOptions options{.reference = standing.clips.data(), .reference_time = 0.5F};
  const Model model = playing(nodding, build(plain), options);
  const Quat back = conjugate(turned(model, "pelvis"));
  EXPECT_TRUE(near(back * turned(model, "head"), turn(x_axis, 50)));
  EXPECT_TRUE(near(back * turned(model, "hand_l"), turn(x_axis, 10)));
  EXPECT_TRUE(fails_with(retarget(nodding, model, {.reference = standing.clips.data(), .reference_time = 3}),
                         R"(3 s is outside clip "move")"));
  const RawClip stranger{.name = "wag", .tracks = {{"tail", spread<Vec3>({{}})}}};
  EXPECT_TRUE(
      fails_with(retarget(nodding, model, {.reference = &stranger}), "moves none of this rig's bones"));
}

TEST(Posture, AnOffsetTurnsABoneAboutItsOwnAxesAndCarriesThoseBelow) {
  const Model source = build(plain, holding(plain, {}));
  const Quat offset = turn(z_axis, 20);
  for (const Anatomy& anatomy : {plain, stocky}) {
    for (const char* key : {"upperarm_l", "leftUpperArm"}) {
      const Model model = playing(source, build(anatomy), {.offsets = {{key, offset}}});
      const Quat axes = orientation(matrix_at(model.bones, {}, "upperarm_l", 0));
      EXPECT_TRUE(near(turned(model, "hand_l"), axes * offset * conjugate(axes)));
      EXPECT_TRUE(near(turned(model, "hand_r"), {}));
    }
  }
  EXPECT_TRUE(
      fails_with(retarget(source, source, {.offsets = {{"haed", offset}}}), R"(did you mean "head"?)"));
  EXPECT_TRUE(fails_with(retarget(source, source, {.offsets = {{"leftUperArm", offset}}}),
                         R"(did you mean "leftUpperArm"?)"));
}

TEST(Posture, AResultThatIsFarOffIsAWarning) {
  const Model source = build({}, walking({})), target = build(stocky);
  const auto warnings = [&](const RetargetOptions& options) {
    std::string all;
    for (const std::string& warning : must(retarget(source, target, options)).warnings) all += warning;
    return all;
  };
  EXPECT_EQ(warnings({}), "");
  EXPECT_EQ(warnings({.map = {{"upperarm_l", ""}}, .offsets = {{"upperarm_r", turn(x_axis, 90)}}}), "");
  EXPECT_TRUE(contains(warnings({.translation = {{"*", TranslationMode::skeleton}}}), "the trunk leans"));
  EXPECT_TRUE(contains(warnings({.map = {{"upperarm_l", "thigh_l"}, {"lowerarm_l", "head"}}}),
                       R"(far off: in clip "move")"));
}

TEST(PlantedFeet, StayThroughASquatOnALongerShinAndAShorterThigh) {
  const Motion squat = [](float time) {
    const float depth = 0.43F * std::sin(static_cast<float>(math::pi) * time);
    Stand stand{y_axis * (ankle_height + plain.leg() - depth)};
    for (const char* top : {"thigh_l", "thigh_r"}) reach(plain, top, y_axis * (depth - plain.leg()), stand);
    return stand;
  };
  const Model model = playing(build(plain, squat), build({.thigh = 0.36F, .shin = 0.44F}));
  const Vec3 first = position_at(model, "foot_l");
  EXPECT_TRUE(near(first, {0.1F, ankle_height, 0}, 0.02F));
  for (int frame = 0; frame <= 30; ++frame)
    EXPECT_TRUE(near(position_at(model, "foot_l", frame / 30.0), first, 1e-4F));
  EXPECT_NEAR(position_at(model, "thigh_l", 0.5).y, ankle_height + 0.4, 0.01);
}

TEST(PlantedFeet, StayOnARigThatDiffersOnlyInItsShins) {
  const Model source = build({}, walking({}));
  EXPECT_EQ(must(retarget(source, build({}))).method, RetargetMethod::same_rig);
  const Model model = playing(source, build({.shin = 0.5F}));
  EXPECT_TRUE(near(position_at(model, "foot_l", 0.5), position_at(model, "foot_l", 0.1), 1e-4F));
  EXPECT_NEAR(position_at(model, "foot_l", 0.5).y, ankle_height, 1e-4);
}

TEST(PlantedFeet, ALiftingHeelTurnsALongerFootAboutItsToe) {
  const Motion tiptoe = [](float time) {
    const Quat foot = turn(x_axis, 150 * time);
    const Vec3 to_toe{0, -0.06F, plain.foot};
    Stand stand{y_axis * (ankle_height + 0.9F * plain.leg())};
    for (const std::string side : {"_l", "_r"}) {
      reach(plain, "thigh" + side, y_axis * ankle_height + to_toe - rotate(foot, to_toe) - stand.seat, stand);
      stand.turns["foot" + side] = foot;
      stand.turns["ball" + side] = {};
    }
    return stand;
  };
  const Model model = playing(build(plain, tiptoe, 0.4F), build({.foot = 0.28F}));
  for (int frame = 1; frame <= 12; ++frame)
    EXPECT_TRUE(near(position_at(model, "ball_l", frame / 30.0), position_at(model, "ball_l"))) << frame;
}

TEST(PlantedFeet, ALoopInPlaceKeepsItsSeamAndAnEvenGroundSpeed) {
  const Model model = playing(build(plain, walking(plain, true)), build(stocky));
  for (const ModelBone& bone : model.bones)
    EXPECT_TRUE(near(position_at(model, bone.name, 1), position_at(model, bone.name, 0), 2e-4F)) << bone.name;
  for (int frame = 2; frame < 16; ++frame) {
    const Vec3 step =
        position_at(model, "foot_l", (frame + 1) / 30.0) - position_at(model, "foot_l", frame / 30.0);
    EXPECT_TRUE(near(step * 30, z_axis * (-0.8F * stocky.leg()), 0.005F)) << frame;
  }
}

TEST(Hands, ThatMeetStillMeetOnWiderShoulders) {
  const auto clapping = [](float gap) {
    Stand stand = holding(plain, {})(0);
    reach(plain, "upperarm_l", {gap / 2 - plain.shoulder_width, -0.1F, 0.45F}, stand);
    reach(plain, "upperarm_r", {plain.shoulder_width - gap / 2, -0.1F, 0.45F}, stand);
    const Model model = playing(build(plain, [=](float) { return stand; }), build(stocky));
    return position_at(model, "hand_l") - position_at(model, "hand_r");
  };
  EXPECT_TRUE(near(clapping(0.06F), {0.06F, 0, 0}));
  // Hands that are apart keep the arms' angles.
  EXPECT_TRUE(near(clapping(0.5F), {0.5F + 2 * (stocky.shoulder_width - plain.shoulder_width), 0, 0}));
}

/// Gives the hips a barrel of skin, which is that many metres from the back's line.
Model with_barrel(Model model, float radius) {
  const auto hips = std::ranges::find(model.bones, "pelvis", &ModelBone::name);
  hips->bounds = {{-radius, -0.5F, -radius}, {radius, 0.7F, radius}};
  return model;
}

TEST(Hands, StayOutOfABroaderTrunkAsFarAsTheSourcesDo) {
  // The left arm hangs straight down, 0.18 m from the middle.
  const Model source = build({}, holding({}, {{"upperarm_l", turn(z_axis, -90)}}));
  const auto from_middle = [](const Model& from, float radius, const char* bone) {
    const Model model = playing(from, with_barrel(build({.thigh = 0.5F}), radius));
    return (position_at(model, bone).x + position_at(model, "hand_l").x) / 2;
  };
  EXPECT_NEAR(from_middle(source, 0.17F, "hand_l"), 0.18F, 1e-4F);
  EXPECT_NEAR(from_middle(source, 0.26F, "lowerarm_l"), 0.26F, 2e-3F);
  // The source's own arm is 3 cm into its trunk.
  EXPECT_NEAR(from_middle(with_barrel(source, 0.21F), 0.26F, "lowerarm_l"), 0.23F, 2e-3F);
  // No arm is swung by more than 18 degrees.
  EXPECT_NEAR(from_middle(source, 0.6F, "hand_l"), 0.18F + 0.54F * std::sin(math::radians(18.0F)), 2e-3F);
}

TEST(Hands, StayAboveTheFloorOnLongerArms) {
  constexpr Anatomy ape{.upper_arm = 0.36F, .forearm = 0.34F, .axes = 7};
  constexpr float hips = 0.15F, wrist = 0.04F, below_shoulder = 0.5F;
  // Sitting on the floor with the legs out in front, and reaching down with the left hand.
  const auto left_wrist = [&](float lowered_by) {
    Stand stand = holding(plain, {{"thigh_l", turn(x_axis, -90)}, {"thigh_r", turn(x_axis, -90)}})(0);
    stand.seat.y = hips;
    stand.turns["spine_01"] =
        turn(x_axis, math::degrees(std::acos((wrist + below_shoulder - hips) / plain.trunk)));
    reach(plain, "upperarm_l", {0.1F, -below_shoulder, 0}, stand);
    stand.seat.y -= lowered_by;
    const Model source = build(plain, [=](float) { return stand; });
    return std::pair(position_at(source, "hand_l").y, position_at(playing(source, build(ape)), "hand_l").y);
  };
  const auto [source, result] = left_wrist(0);
  ASSERT_GT(source, 0.01F);
  ASSERT_LT(source, 0.068F);
  EXPECT_NEAR(result, source, 1e-3F);
  // Under water there is no floor, and the arm keeps its angles.
  const auto [swimmer, swimming] = left_wrist(0.5F);
  EXPECT_NEAR(swimming, swimmer - below_shoulder * (0.7F / 0.54F - 1), 0.02F);
}

TEST(TwistBones, TakeHalfOfARollHalfWayAlongTheLimb) {
  const Model source =
      build({}, holding({}, {{"hand_l", turn(x_axis, 90)}, {"upperarm_r", turn(x_axis, 60)}}));
  for (const Twists twists : {Twists::within, Twists::hanging}) {
    const Model model = playing(source, build({.twists = twists, .axes = 2}));
    EXPECT_TRUE(near(turned(model, "lowerarm_l"), {}));
    EXPECT_TRUE(near(turned(model, "lowerarm_twist_01_l"), turn(x_axis, 45)));
    EXPECT_TRUE(near(turned(model, "hand_l"), turn(x_axis, 90)));
    // Within the upper arm, it is the twist bone that the elbow hinges on.
    const bool within = twists == Twists::within;
    EXPECT_TRUE(near(turned(model, "upperarm_r"), turn(x_axis, within ? 30 : 60)));
    EXPECT_TRUE(near(turned(model, "upperarm_twist_01_r"), turn(x_axis, within ? 60 : 30)));
    EXPECT_TRUE(near(turned(model, "lowerarm_r"), turn(x_axis, 60)));
    EXPECT_TRUE(near(position_at(model, "hand_r"), position_at(model.bones, {}, "hand_r", 0), 1e-4F));
  }
}

TEST(TwistBones, FollowAForearmThatIsTheirSibling) {
  Model target = build({.axes = 2});
  const BoneNames names = index_names(target.bones);
  const ModelBone forearm = target.bones[names.at("lowerarm_l").value];
  target.bones.push_back({"Bip01 L ForeTwist", forearm.parent, forearm.rest});
  const Model model = playing(build({}, holding({}, {{"lowerarm_l", turn(y_axis, -70)}})), target);
  EXPECT_TRUE(near(turned(model, "Bip01 L ForeTwist"), turn(y_axis, -70)));
}

TEST(TwistBones, OfTheSourceGiveTheirRollToTheLimb) {
  const Anatomy from{.twists = Twists::within};
  const Quat roll = turn(x_axis, 60), bent = roll * turn(y_axis, -90);
  const Model model = playing(
      build(from, holding(from, {{"upperarm_twist_01_l", roll}, {"lowerarm_l", bent}})), build(plain));
  EXPECT_TRUE(near(turned(model, "upperarm_l"), roll));
  EXPECT_TRUE(near(turned(model, "hand_l"), bent));
}

TEST(HelperBones, FollowWhatTheyStandFor) {
  Model target = build(stocky);
  const auto add = [&](const char* name, BoneIndex parent, const char* at) {
    target.bones.push_back({name, parent, to_transform(matrix_at(target, at))});
    return BoneIndex(target.bones.size() - 1);
  };
  const BoneIndex feet = add("ik_foot_root", BoneIndex(0), "root");
  add("ik_foot_l", feet, "foot_l");
  add("ik_foot_r", feet, "root");
  target.bones.back().rest.translation.x = -2;
  add("ik_hand_gun", BoneIndex(0), "hand_r");
  add("handIK.l", BoneIndex(0), "hand_l");
  add("footIK.l", {}, "foot_l");
  const Model model = playing(build(plain, walking(plain)), target);
  for (const auto& [helper, bone] : {std::pair("ik_foot_l", "foot_l"),
                                     {"ik_foot_r", "foot_r"},
                                     {"ik_hand_gun", "hand_r"},
                                     {"handIK.l", "hand_l"},
                                     {"footIK.l", "foot_l"},
                                     {"ik_foot_root", "root"}}) {
    EXPECT_TRUE(near(position_at(model, helper, 0.8), position_at(model, bone, 0.8), 1e-4F)) << helper;
    EXPECT_TRUE(near(turned(model, helper, 0.8), turned(model, bone, 0.8))) << helper;
  }
  EXPECT_EQ(model.bones[find_motion_bone(model.bones, model.clips).value].name, "pelvis");
}

TEST(RealRigs, EveryClipKeepsItsPostureAndPlantedFeetOnEveryBody) {
  NEED_DATA(library, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
  const auto load = [](const std::string& path) { return must(import_model(path, {.meshes = false})); };
  std::vector<Model> bodies{load(library)};
  for (const char* file : {"characters/KayKit_Knight.glb", "vrm/Godette.vrm", "fbx/maya_kenney_character.fbx",
                           "fbx/pab_run.fbx", "gltf/CesiumMan.gltf"}) {
    bodies.push_back(load(data_file(file)));
  }
  for (const char* file : {"locomotion/Male1_B2_WalkToStand.bvh", "locomotion/Male1_A7_Crouch.bvh",
                           "bvh/cmu_01_01_jumps_turn.bvh", "bvh/cmu_131_03_hop_max.bvh",
                           "bvh/fair_zombie_walk.bvh", "fbx/pab_run.fbx", "gltf/CesiumMan.gltf"}) {
    Model source = load(data_file(file));
    source.clips = {must(cut(source.clips[0], 0, 8))};
    for (const Model& body : bodies) {
      SCOPED_TRACE(std::string(file) + " on " + body.bones.back().name);
      const Likeness likeness = compare(source, playing(source, body));
      EXPECT_LT(likeness.lean, 10);
      EXPECT_LT(likeness.limb, 20);
      EXPECT_LT(likeness.slide, 2);
    }
  }
}

}  // namespace
}  // namespace lissom::test

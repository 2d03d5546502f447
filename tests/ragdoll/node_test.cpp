// Expected poses come from a twin whose ragdoll stays kinematic, and from the transforms handed in.
#include <cstring>

#include "lissom/network.hpp"
#include "ragdoll/dummy.hpp"

namespace lissom::test {
namespace {

constexpr RagdollDrive limp{RagdollMode::limp};
constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0};

/// Bodies in a pose that the joints allow, lying far from the character.
std::vector<BodyTransform> lying(std::string_view clip, double yaw, Vec3 place) {
  Dummy model;
  must(model.hero.play(clip, {.start = 0.1F, .blend_in = 0}));
  must(drive_ragdoll(model.hero, {}, limp, 0));
  must(model.hero.set_montage_rate(clip, 0));
  model.tick_for(0.4F);
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    const auto [position, rotation] = shown_body(model.hero, model.description.bodies[i]);
    model.bodies[i] = {{position.x, position.y, position.z}, rotation};
  }
  model.move_bodies(turn(y_axis, yaw), place);
  return model.bodies;
}

void knock_down(Dummy& dummy, const std::vector<BodyTransform>& fallen) {
  must(drive_ragdoll(dummy.hero, {}, limp));
  dummy.tick_for(0.5F, [&] { dummy.bodies = fallen; });
}

void expect_shows(const Dummy& dummy, const std::vector<BodyTransform>& fallen) {
  for (std::size_t i = 0; i < fallen.size(); ++i) {
    const RigidTransform shown = shown_body(dummy.hero, dummy.description.bodies[i]);
    EXPECT_TRUE(near(shown.position, in_floats(fallen[i].position))) << i;
    EXPECT_TRUE(near(shown.rotation, fallen[i].rotation)) << i;
  }
}

TEST(Ragdoll, KinematicBodiesFollowThisFramesPoseAndLeaveItAlone) {
  Dummy dummy;
  Character twin = must(Character::create(dummy_graph()));
  for (Character* each : {&dummy.hero, &twin})
    must(each->teleport({{5, 1, -3}, turn(y_axis, 70), {2, 2, 2}}));
  for (int frame = 0; frame < 10; ++frame) {
    dummy.tick([&] { dummy.move_bodies({}, y_axis); });
    must(twin.tick(frame_time));
    ASSERT_EQ(dummy.hero.hash(), twin.hash());
  }
  std::vector<RagdollTarget> afterwards(dummy.targets.size());
  must(ragdoll_targets(twin, afterwards));
  EXPECT_EQ(std::memcmp(afterwards.data(), dummy.targets.data(), std::span(afterwards).size_bytes()), 0);
  for (std::size_t i = 0; i < dummy.targets.size(); ++i) {
    const RigidTransform shown = shown_body(twin, dummy.description.bodies[i]);
    EXPECT_TRUE(near(in_floats(dummy.targets[i].transform.position), shown.position));
    EXPECT_TRUE(near(dummy.targets[i].transform.rotation, shown.rotation));
  }
}

TEST(Ragdoll, AJointsAnchorFollowsTheAnimationUntilItsBodyIsLimp) {
  // With no body on the chest, the run moves her shoulders on her spine.
  Dummy dummy(must(parse_dummy(R"(, "bodies": {"chest": false})")));
  must(dummy.hero.teleport({{5, 1, -3}, turn(y_axis, 70), {2, 2, 2}}));
  const std::size_t arm = dummy.body("upper_arm_l");
  const RagdollBody& body = dummy.description.bodies[arm];
  float strayed = 0;
  for (int frame = 0; frame < 30; ++frame) {
    dummy.tick();
    const Vec3 anchor = dummy.targets[arm].joint_anchor;
    const BodyTransform& parent = dummy.targets[body.parent].transform;
    EXPECT_TRUE(near(in_floats(parent.position) + rotate(parent.rotation, anchor * 2),
                     world_position(dummy.hero, "upper_arm_l")));
    strayed = std::max(strayed, length(anchor - body.joint.in_parent.position));
  }
  EXPECT_GT(strayed, 0.01F);
  must(drive_ragdoll(dummy.hero, body.bone, limp));
  dummy.tick_for(0.5F);
  EXPECT_TRUE(near(dummy.targets[arm].joint_anchor, body.joint.in_parent.position));
}

TEST(Ragdoll, TargetsHaveTheVelocityOfTheAnimationAndOfTheCharacter) {
  Dummy dummy;
  dummy.tick();
  EXPECT_EQ(dummy.targets[0].has_jumped, 1U);
  const std::size_t foot = dummy.body("foot_l");
  const RigidTransform before = shown_body(dummy.hero, dummy.description.bodies[foot]);
  must(dummy.hero.set_transform({{0, 0, 4 * frame_time}}));
  dummy.tick();
  const RigidTransform after = shown_body(dummy.hero, dummy.description.bodies[foot]);
  const RagdollTarget& target = dummy.targets[foot];
  EXPECT_EQ(target.has_jumped, 0U);
  EXPECT_NEAR(dummy.targets[0].velocity.z, 4, 0.1);
  EXPECT_TRUE(near(before.position + target.velocity * frame_time, after.position, 1e-5F));
  EXPECT_TRUE(
      near(from_rotation_vector(target.angular_velocity * frame_time) * before.rotation, after.rotation));

  must(dummy.hero.teleport_by({100, 0, 0}));
  dummy.tick();
  EXPECT_EQ(target.has_jumped, 1U);
  EXPECT_LT(length(dummy.targets[0].velocity), 1);
  must(dummy.hero.teleport({{0, 50, 0}}));
  dummy.tick();
  EXPECT_EQ(target.has_jumped, 1U);
  EXPECT_EQ(target.velocity, Vec3());
}

TEST(Ragdoll, ALimpPoseIsTheBodiesWhereverTheCharacterIsAndWhateverPlays) {
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Up", 130, {3, 0, -2});
  Dummy dummy;
  knock_down(dummy, fallen);
  expect_shows(dummy, fallen);
  must(dummy.hero.set_transform({{-1, 2, 4}, turn(y_axis, -50)}));
  dummy.tick_for(0.2F, [&] { dummy.bodies = fallen; });
  expect_shows(dummy, fallen);
}

TEST(Ragdoll, BonesKeepTheirLengthsWhenJointsComeApart) {
  Dummy dummy;
  must(drive_ragdoll(dummy.hero, {}, limp, 0));
  dummy.tick([&] { dummy.bodies[dummy.body("shin_l")].position.x += 0.3; });
  EXPECT_NEAR(length(world_position(dummy.hero, "shin_l") - world_position(dummy.hero, "thigh_l")), 0.38,
              1e-3);
}

TEST(Ragdoll, AnArmGoesLimpByItsWeightWhileTheRestRuns) {
  Dummy dummy, twin;
  must(drive_ragdoll(dummy.hero, dummy.bone("shoulder_l"), {RagdollMode::powered, 0.5F}, 0));
  dummy.tick([&] {
    for (const char* name : {"upper_arm_l", "forearm_l", "hand_l"}) {
      Quat& rotation = dummy.bodies[dummy.body(name)].rotation;
      rotation = turn(x_axis, 60) * rotation;
    }
  });
  twin.tick();
  for (std::size_t i = 0; i < dummy.targets.size(); ++i) {
    const bool is_arm = i >= dummy.body("upper_arm_l") && i <= dummy.body("hand_l");
    EXPECT_EQ(dummy.targets[i].mode, is_arm ? RagdollMode::powered : RagdollMode::kinematic);
    EXPECT_EQ(dummy.targets[i].max_torque > 0, is_arm);
    EXPECT_TRUE(near(shown_body(dummy.hero, dummy.description.bodies[i]).rotation,
                     turn(x_axis, is_arm ? 30 : 0) * twin.targets[i].transform.rotation));
  }
}

TEST(Ragdoll, AHalfBlendedArmDoesNotFlipAsItPassesOppositeItsAnimation) {
  Dummy dummy;
  must(dummy.hero.play("Run", {.start = 0.1F, .blend_in = 0}));
  must(dummy.hero.set_montage_rate("Run", 0));
  const std::size_t arm = dummy.body("upper_arm_l");
  const RagdollBody& body = dummy.description.bodies[arm];
  must(drive_ragdoll(dummy.hero, body.bone, {.mode = RagdollMode::powered, .weight = 0.5F}, 0));
  dummy.tick();
  const Vec3 animated = to_rotation_vector(dummy.targets[arm].joint_rotation);
  ASSERT_GT(math::degrees(length(animated)), 30);
  Quat last;
  // It turns a degree a frame away from the animation, so the bone turns half a degree.
  for (int degrees = 0; degrees <= 160; ++degrees) {
    dummy.tick([&] {
      dummy.bodies[arm].rotation = dummy.bodies[body.parent].rotation * body.joint.in_parent.rotation *
                                   turn(normalized(animated), -degrees) *
                                   conjugate(body.joint.in_child.rotation);
    });
    const Quat shown = shown_body(dummy.hero, body).rotation;
    if (degrees > 0) {
      ASSERT_NEAR(math::degrees(length(to_rotation_vector(shown * conjugate(last)))), 0.5, 0.05) << degrees;
    }
    last = shown;
  }
}

TEST(Ragdoll, ABodyIsSimulatedUntilItsWeightHasFadedAndThenLeavesNoTrace) {
  Dummy dummy, twin;
  const auto lift = [&] { dummy.move_bodies({}, y_axis); };
  must(drive_ragdoll(dummy.hero, {}, limp, 0));
  dummy.tick(lift);
  must(drive_ragdoll(dummy.hero, {}, {}, 0.5F));
  dummy.tick_for(0.25F, lift);
  twin.tick_for(0.25F + frame_time);
  EXPECT_EQ(dummy.targets[0].mode, RagdollMode::limp);
  EXPECT_NEAR(world_position(dummy.hero, "hips").y - world_position(twin.hero, "hips").y, 0.5, 1e-3);
  dummy.tick_for(0.3F, lift);
  twin.tick_for(0.3F);
  EXPECT_EQ(dummy.targets[0].mode, RagdollMode::kinematic);
  EXPECT_EQ(dummy.hero.hash(), twin.hero.hash());
  // The transforms of the last fall are not shown in the next.
  must(drive_ragdoll(dummy.hero, {}, limp, 0));
  must(dummy.crowd.tick(frame_time));
  twin.tick();
  EXPECT_EQ(dummy.hero.hash(), twin.hero.hash());
}

TEST(Ragdoll, TheHipsStayWhereTheyLieAsAGetUpBlendsIn) {
  for (const int every : {1, 4}) {
    for (const std::string_view clip : {"Get_Up_Face_Up", "Get_Up_Face_Down"}) {
      const std::vector<BodyTransform> fallen = lying(clip, 155, {3, 2, -2});
      Dummy dummy;
      must(dummy.hero.set_update_rate({every}));
      knock_down(dummy, fallen);
      const RagdollPosture posture = must(ragdoll_posture(dummy.hero));
      EXPECT_NEAR(posture.face_up, clip == "Get_Up_Face_Up" ? 1 : -1, 0.05);
      EXPECT_TRUE(near(in_floats(posture.root.position) * Vec3{1, 0, 1},
                       in_floats(fallen[0].position) * Vec3{1, 0, 1}));
      EXPECT_NEAR(posture.root.position.y, 2, 0.08);

      const Vec3 hips = world_position(dummy.hero, "hips");
      must(get_up(dummy.hero, clip, 2, 0.3F, {.rate = 0}));
      EXPECT_TRUE(near(dummy.hero.transform().rotation, turn(y_axis, 155), 1));
      for (int frame = 0; frame < 30; ++frame) {
        dummy.tick([&] { dummy.bodies = fallen; });
        ASSERT_TRUE(near(world_position(dummy.hero, "hips"), hips, 2e-3F)) << clip << every << " " << frame;
      }
      EXPECT_EQ(dummy.targets[0].mode, RagdollMode::kinematic);
    }
  }
}

TEST(Ragdoll, ARootThatFollowsTheFallDoesNotMoveTheBody) {
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Up", 0, {1, 0, 0});
  Dummy followed, fixed;
  for (Dummy* dummy : {&followed, &fixed}) must(drive_ragdoll(dummy->hero, {}, limp, 0.2F));
  for (int frame = 0; frame < 20; ++frame) {
    if (frame > 0) must(followed.hero.set_transform(must(ragdoll_posture(followed.hero)).root));
    for (Dummy* dummy : {&followed, &fixed}) dummy->tick([&] { dummy->bodies = fallen; });
    ASSERT_TRUE(near(world_position(followed.hero, "hips"), world_position(fixed.hero, "hips"), 1e-3F))
        << frame;
  }
  EXPECT_NEAR(followed.hero.transform().position.x, fallen[0].position.x, 1e-3);
}

TEST(Ragdoll, AGetUpUnderAMirrorLinesUpItsMirrorImage) {
  const Graph graph = must(parse_graph(R"({ "format": 1, "model": "hero.glb", "animations": ["get_up.glb"],
    "only_clips": ["Get_Up_Face_Down"], "output": "physics",
    "nodes": { "rest": { "type": "rest" }, "slot": { "type": "slot", "slot": "body", "input": "rest" },
               "left": { "type": "mirror", "input": "slot" }, "physics": { "type": "ragdoll", "input": "left" } } })",
                                       "demo/mirrored.json"));
  // On one knee she is not her own mirror image.
  const PlayOptions half_up{.rate = 0, .start = 1.7F, .blend_in = 0};
  Dummy model(graph), dummy(graph);
  must(model.hero.set_transform({{3, 0, -2}, turn(y_axis, 155)}));
  must(model.hero.play("Get_Up_Face_Down", half_up));
  model.tick();
  knock_down(dummy, model.bodies);
  must(get_up(dummy.hero, "Get_Up_Face_Down", 0, 0.3F, half_up));
  EXPECT_TRUE(near(dummy.hero.transform().rotation, turn(y_axis, 155), 0.1F));
  EXPECT_TRUE(near(in_floats(dummy.hero.transform().position), {3, 0, -2}, 1e-3F));
}

TEST(Ragdoll, ARemoteCopyWithNoBodiesBlendsIntoAGetUp) {
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Up", 155, {1, 0, 0});
  for (const bool transform : {false, true}) {
    Dummy dummy;
    Character remote = must(Character::create(dummy_graph()));
    must(start_sending(dummy.hero, {.transform = transform}));
    must(start_receiving(remote));
    must(drive_ragdoll(dummy.hero, {}, limp));
    std::vector<std::byte> packet(8192);
    std::uint32_t acknowledged = 0;
    Vec3 head;
    float longest_step = 0;
    for (int frame = 0; frame < 100; ++frame) {
      if (frame == 40) must(get_up(dummy.hero, "Get_Up_Face_Up", 0, 0.3F, {.rate = 0}));
      dummy.tick([&] { dummy.bodies = fallen; });
      const std::size_t size = must(write_packet(dummy.hero, acknowledged, packet));
      acknowledged = must(read_packet(remote, std::span(packet).first(size)));
      must(remote.tick(frame_time));
      const Vec3 before = std::exchange(head, world_position(remote, "head"));
      if (frame > 30) longest_step = std::max(longest_step, length(head - before));
    }
    // A cut would take her head over a metre down in one frame.
    EXPECT_LT(longest_step, 0.4F) << transform;
    EXPECT_NEAR(head.y, world_position(dummy.hero, "head").y, 0.01F) << transform;
  }
}

TEST(Ragdoll, ABodyThatTheLodDropsRidesOnItsParent) {
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Down", 20, {1, 0, 0});
  Dummy dummy;
  dummy.hero.set_lod(1);
  knock_down(dummy, fallen);
  const std::size_t hand = dummy.body("hand_l"), forearm = dummy.body("forearm_l");
  EXPECT_TRUE(near(shown_body(dummy.hero, dummy.description.bodies[forearm]).position,
                   in_floats(fallen[forearm].position)));
  EXPECT_TRUE(near(to_transform(world_matrix(dummy.hero, dummy.bone("hand_l"))).rotation,
                   to_transform(world_matrix(dummy.hero, dummy.bone("forearm_l"))).rotation));
  EXPECT_LT(length(in_floats(dummy.targets[hand].transform.position) -
                   in_floats(dummy.targets[forearm].transform.position)),
            0.3);
  dummy.hero.set_lod(0);
  dummy.tick([&] { dummy.bodies = fallen; });
  expect_shows(dummy, fallen);
}

TEST(Ragdoll, ResumesExactlyFromASnapshotTakenMidBlendAndFromAPack) {
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Up", 0, {});
  Dummy dummy, packed(must(Graph::load_pack(make_pack(dummy_graph()))));
  must(drive_ragdoll(dummy.hero, {}, limp, 0.4F));
  dummy.tick_for(0.1F, [&] { dummy.bodies = fallen; });
  std::vector<std::byte> snapshot(dummy.hero.snapshot_size());
  must(dummy.hero.save(snapshot));
  must(packed.hero.restore(snapshot));
  must(packed.hero.compute_pose());
  for (int frame = 0; frame < 30; ++frame) {
    ASSERT_EQ(packed.hero.hash(), dummy.hero.hash());
    for (Dummy* each : {&dummy, &packed}) each->tick([&] { each->bodies = fallen; });
    ASSERT_EQ(std::memcmp(packed.targets.data(), dummy.targets.data(), std::span(dummy.targets).size_bytes()),
              0);
  }
}

TEST(Ragdoll, StaysDownThroughAReloadThatEditsItsBodies) {
  Dummy dummy;
  knock_down(dummy, lying("Get_Up_Face_Up", 40, {2, 0, 0}));
  const Vec3 head = world_position(dummy.hero, "head"), foot = world_position(dummy.hero, "foot_r");
  must(dummy.hero.reload(
      must(parse_dummy(R"(, "bodies": { "hand_l": false, "hips": { "a": [0, 0, 0.1] } })"))));
  must(dummy.crowd.tick(frame_time));
  EXPECT_TRUE(near(world_position(dummy.hero, "head"), head));
  EXPECT_TRUE(near(world_position(dummy.hero, "foot_r"), foot));
}

TEST(Ragdoll, WorksInAPostProcessGraph) {
  const Model model = must(import_model("demo/hero.glb", {.meshes = false}));
  GraphFileOptions options;
  options.import.read = [](const std::string&) -> Result<std::vector<std::byte>> {
    const std::string_view text = R"({ "format": 1, "output": "physics", "nodes": {
      "main": { "type": "input", "name": "main" }, "physics": { "type": "ragdoll", "input": "main" } } })";
    const auto bytes = std::as_bytes(std::span(text));
    return std::vector(bytes.begin(), bytes.end());
  };
  Dummy dummy(
      must(parse_graph(R"({ "format": 1, "only_clips": ["Run"], "post_process": "post.json", "output": "run",
                                    "nodes": { "run": { "type": "clip", "clip": "Run" } } })",
                       model, options)));
  Dummy twin;
  dummy.tick();
  twin.tick();
  const std::size_t foot = dummy.body("foot_l");
  EXPECT_TRUE(near(in_floats(dummy.targets[foot].transform.position),
                   in_floats(twin.targets[foot].transform.position)));
  const std::vector<BodyTransform> fallen = lying("Get_Up_Face_Up", 0, {});
  knock_down(dummy, fallen);
  expect_shows(dummy, fallen);
}

TEST(Ragdoll, BadCallsNameTheirCause) {
  Dummy dummy;
  EXPECT_TRUE(fails_with(ragdoll_of(Graph()), "no ragdoll node"));
  EXPECT_TRUE(
      fails_with(drive_ragdoll(dummy.hero, dummy.bone("hair_1"), limp), "no body is at or below bone"));
  EXPECT_TRUE(fails_with(drive_ragdoll(dummy.hero, BoneIndex(999), limp), "no bone 999"));
  EXPECT_TRUE(fails_with(drive_ragdoll(dummy.hero, {}, {.weight = NAN}), "a weight from 0 to 1"));
  EXPECT_TRUE(fails_with(ragdoll_targets(dummy.hero, {}), "has 16 bodies, not 0"));
  EXPECT_TRUE(fails_with(ragdoll_posture(dummy.hero), "needs a simulated body"));
  knock_down(dummy, lying("Get_Up_Face_Up", 0, {}));
  EXPECT_TRUE(fails_with(get_up(dummy.hero, "Get_Up", 0), "Get_Up"));
  EXPECT_TRUE(fails_with(get_up(dummy.hero, "Run", NAN), "height must be finite"));
  dummy.bodies[3].position.y = INFINITY;
  EXPECT_TRUE(fails_with(set_ragdoll_pose(dummy.hero, dummy.bodies), "body 3 needs finite numbers"));
  must(dummy.crowd.begin(frame_time));
  EXPECT_TRUE(fails_with(ragdoll_targets(dummy.hero, dummy.targets), "ragdoll_targets"));
}

}  // namespace
}  // namespace lissom::test

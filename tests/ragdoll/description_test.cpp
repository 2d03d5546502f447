// Expected values come from the demo character's bones, from the graph's text, and from anatomy: the rigs'
// own walks and runs must lie within the joints' limits, and a knee bent backwards must not.
#include <fmt/format.h>

#include "ragdoll/dummy.hpp"

namespace lissom::test {
namespace {

float mass_of(const RagdollDescription& description) {
  float total = 0;
  for (const RagdollBody& body : description.bodies) total += body.mass;
  return total;
}

bool ignores(const Dummy& dummy, std::size_t a, std::size_t b) {
  return std::ranges::any_of(dummy.description.ignored_pairs, [&](BodyPair pair) {
    return std::minmax<std::size_t>(a, b) == std::minmax<std::size_t>(pair.a, pair.b);
  });
}

/// Before the first frame, the targets are the rest pose.
void expect_sound(Dummy& dummy) {
  must(ragdoll_targets(dummy.hero, dummy.targets));
  const auto point = [&](std::size_t body, Vec3 local) {
    return in_floats(dummy.targets[body].transform.position) +
           rotate(dummy.targets[body].transform.rotation, local);
  };
  const float total = mass_of(dummy.description);
  for (std::size_t i = 1; i < dummy.targets.size(); ++i) {
    const RagdollBody& body = dummy.description.bodies[i];
    const Vec3 bone = column(dummy.hero.graph().skeleton().rest_matrices()[body.bone.value], 3);
    EXPECT_TRUE(near(point(i, body.joint.in_child.position), bone));
    EXPECT_TRUE(near(point(body.parent, body.joint.in_parent.position), bone));
    EXPECT_TRUE(ignores(dummy, body.parent, i));
    EXPECT_GT(body.mass, total / 100);
    EXPECT_GT(body.joint.max_torque, 0);
  }
}

TEST(RagdollDescription, AHumanoidNeedsNoSettings) {
  Dummy dummy;
  expect_sound(dummy);
  EXPECT_EQ(dummy.description.bodies.size(), 16U);
  EXPECT_EQ(dummy.body("hips"), 0U);
  EXPECT_EQ(dummy.description.bodies[dummy.body("upper_arm_r")].parent, dummy.body("chest"));
  EXPECT_NEAR(mass_of(dummy.description), 65, 15);
  EXPECT_FALSE(ignores(dummy, dummy.body("hand_l"), dummy.body("head")));
  const std::size_t foot = dummy.body("foot_r");
  EXPECT_NEAR(dummy.targets[foot].transform.position.y, dummy.description.bodies[foot].radius, 0.005);
}

TEST(RagdollDescription, TheFileChangesAddsAndRemovesBodies) {
  Dummy dummy(must(
      parse_dummy(R"(, "mass": 90, "ignore": [["hand_l", "head"]], "bodies": { "spine": false, "hair_2": {},
    "head": { "a": [0, 0.1, 0], "b": [0, 0.3, 0], "radius": 0.05, "mass": 4, "max_torque": 7 },
    "shin_l": { "bend": [0, 90], "side": [0, 0] } })")));
  expect_sound(dummy);
  const std::span<const RagdollBody> bodies = dummy.description.bodies;
  const RagdollBody& head = bodies[dummy.body("head")];
  EXPECT_NEAR(mass_of(dummy.description), 90, 1e-3);
  EXPECT_EQ(bodies[dummy.body("chest")].parent, dummy.body("hips"));
  EXPECT_EQ(bodies[dummy.body("hair_2")].parent, dummy.body("head"));
  EXPECT_TRUE(near(head.offset.position, {0, 0.2F, 0}));
  EXPECT_TRUE(near(Vec3{head.radius, head.half_height, head.mass}, {0.05F, 0.1F, 4}));
  EXPECT_EQ(head.joint.max_torque, 7);
  EXPECT_TRUE(ignores(dummy, dummy.body("hand_l"), dummy.body("head")));
  EXPECT_TRUE(near(bodies[dummy.body("shin_l")].joint.limits, {math::radians(10), 0, math::radians(45)}));
  // A straight knee is at the start of its range.
  EXPECT_NEAR(math::degrees(twist_and_swing(dummy.targets[dummy.body("shin_l")].joint_rotation).z), -45, 4);
  EXPECT_EQ(
      must(ragdoll_of(must(parse_dummy(R"(, "only_listed": true, "bodies": { "hips": {}, "head": true })"))))
          .bodies.size(),
      2U);
}

TEST(RagdollDescription, KneesAndElbowsBendOneWay) {
  Dummy dummy;
  must(ragdoll_targets(dummy.hero, dummy.targets));
  // In her T-pose, a knee bends about +X and the left elbow about -Y.
  for (const auto& [bone, axis] : {std::pair("shin_l", Vec3{1, 0, 0}),
                                   {"shin_r", {1, 0, 0}},
                                   {"forearm_l", {0, -1, 0}},
                                   {"forearm_r", {0, 1, 0}}}) {
    const std::size_t index = dummy.body(bone);
    const RagdollJoint& joint = dummy.description.bodies[index].joint;
    const Quat in_parent =
        dummy.targets[dummy.description.bodies[index].parent].transform.rotation * joint.in_parent.rotation;
    const Quat in_child = dummy.targets[index].transform.rotation * joint.in_child.rotation;
    EXPECT_LT(std::fabs(twist_and_swing(conjugate(in_parent) * turn(axis, 140) * in_child).z), joint.limits.z)
        << bone;
    EXPECT_GT(std::fabs(twist_and_swing(conjugate(in_parent) * turn(axis, -15) * in_child).z), joint.limits.z)
        << bone;
  }
}

TEST(RagdollDescription, BadEditsNameTheirCause) {
  EXPECT_TRUE(fails_with(parse_dummy(R"(, "bodies": { "haed": {} })"), "head"));
  EXPECT_TRUE(fails_with(parse_dummy(R"(, "bodies": { "head": { "radius": -1 } })"), "radius"));
  EXPECT_TRUE(
      fails_with(parse_dummy(R"(, "bodies": { "head": { "bend": [10, -10] } })"), "starts with the lesser"));
  EXPECT_TRUE(fails_with(parse_dummy(R"(, "ignore": [["head", "neck"]])"), "has no body"));
  EXPECT_TRUE(fails_with(parse_dummy(R"(, "only_listed": true)"), "leaves it no body"));
  EXPECT_TRUE(fails_with(parse_dummy(R"(, "mass": 5, "bodies": { "head": { "mass": 6 } })"), "mass"));
}

Graph ragdoll_on(const Model& model, const std::string& clip) {
  const std::string player =
      clip.empty() ? R"("type": "rest")" : fmt::format(R"("type": "clip", "clip": "{}")", clip);
  return must(parse_graph(fmt::format(R"({{ "format": 1, "only_clips": [{}], "output": "physics", "nodes": {{
    "play": {{ {} }}, "physics": {{ "type": "ragdoll", "input": "play" }} }} }})",
                                      clip.empty() ? "" : '"' + clip + '"', player),
                          model));
}

/// The furthest that the clip takes any joint past a limit, in degrees.
float worst_excess(Dummy& dummy) {
  float worst = 0;
  for (int frame = 0; frame < 60; ++frame) {
    dummy.tick();
    for (std::size_t i = 1; i < dummy.targets.size(); ++i) {
      const Vec3 angles = twist_and_swing(dummy.targets[i].joint_rotation),
                 limits = dummy.description.bodies[i].joint.limits;
      for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z})
        worst = std::max(worst, math::degrees(std::fabs(angles.*axis) - limits.*axis));
    }
  }
  return worst;
}

void expect_shows_its_bodies(Dummy& dummy) {
  dummy.tick();
  must(drive_ragdoll(dummy.hero, {}, {RagdollMode::powered}, 0));
  Character twin = must(Character::create(dummy.hero.graph()));
  std::vector<std::byte> snapshot(dummy.hero.snapshot_size());
  must(dummy.hero.save(snapshot));
  must(twin.restore(snapshot));
  must(twin.tick(frame_time));
  const Quat fall = turn(normalized(Vec3{1, 0.3F, 0.5F}), 100);
  dummy.tick([&] { dummy.move_bodies(fall, {1, 2, 3}); });
  for (const RagdollBody& body : dummy.description.bodies) {
    const Vec3 point{0.01F, 0.02F, 0.03F};
    EXPECT_TRUE(near(transform_point(world_matrix(dummy.hero, body.bone), point),
                     rotate(fall, transform_point(world_matrix(twin, body.bone), point)) + Vec3{1, 2, 3},
                     2e-3F));
  }
}

TEST(RagdollDescription, IsTheSameWhateverTheUnitsTheFacingAndTheHandedness) {
  const Model model = must(import_model("demo/hero.glb", {.meshes = false}));
  const float mass = mass_of(must(ragdoll_of(dummy_graph())));
  for (const float mirror : {1.0F, -1.0F}) {
    Model odd = model;
    odd.forward = {};
    odd.bones[0].rest = {{}, turn({0, 1, 0}, 90), Vec3{0.01F, 0.01F, 0.01F * mirror}};
    for (ModelBone& bone : odd.bones) {
      bone.rest.translation = bone.rest.translation * 100;
      if (!bone.bounds.empty()) bone.bounds = {bone.bounds.min * 100, bone.bounds.max * 100};
    }
    for (RawClip& clip : odd.clips) {
      for (BoneTrack& track : clip.tracks) track.translation = {};
    }
    Dummy dummy(ragdoll_on(odd, "Walk"));
    expect_sound(dummy);
    EXPECT_NEAR(mass_of(dummy.description), mass, 0.05 * mass);
    if (mirror > 0) {
      EXPECT_EQ(worst_excess(dummy), 0);
    }
    expect_shows_its_bodies(dummy);
  }
}

struct RealRig {
  const char *name, *file, *clip;
  bool is_humanoid = true;
};

class RagdollOnRealRig : public ::testing::TestWithParam<RealRig> {};

TEST_P(RagdollOnRealRig, HasSoundBodiesThatItCanShow) {
  NEED_DATA(path, GetParam().file);
  Dummy dummy(ragdoll_on(must(import_model(path, {.meshes = false})), GetParam().clip));
  expect_sound(dummy);
  EXPECT_GE(dummy.description.bodies.size(), 10U);
  EXPECT_LT(worst_excess(dummy), 5);
  if (GetParam().is_humanoid) {
    // A wrong joint frame would have to be widened far past a hinge.
    const auto is_hinge = [](const RagdollBody& body) {
      return body.joint.limits.z > math::radians(70) && body.joint.limits.y < math::radians(30);
    };
    EXPECT_EQ(std::ranges::count_if(dummy.description.bodies, is_hinge), 4);
  }
  expect_shows_its_bodies(dummy);
}

INSTANTIATE_TEST_SUITE_P(
    Rigs, RagdollOnRealRig,
    ::testing::Values(RealRig{"Knight", "characters/KayKit_Knight.glb", "Walking_A"},
                      RealRig{"Library",
                              "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf",
                              "Walk_Loop"},
                      RealRig{"Godette", "vrm/Godette.vrm", ""},
                      RealRig{"Platformer", "characters/Platformer_Character.gltf", "Walk"},
                      RealRig{"PlatformerFbx", "fbx/Platformer_Character.fbx", ""},
                      RealRig{"CesiumMan", "gltf/CesiumMan.gltf", ""},
                      RealRig{"Fox", "characters/Fox.glb", "Walk", false},
                      RealRig{"Wolf", "characters/Quaternius_Wolf.glb", "AnimalArmature|Walk", false}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace lissom::test

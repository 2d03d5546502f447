// The example on Bullet. Expected values come from the animation, the level, and free fall.
#include <fmt/core.h>

#include "ragdoll/dummy.hpp"

#if defined(LISSOM_HAS_BULLET)
#include "../../examples/ragdoll/fall.hpp"

namespace lissom::test {
namespace {

const Graph& demo_graph() {
  static const Graph graph = must(load_graph("demo/ragdoll.json"));
  return graph;
}

const Bounds floor_only[] = {{{-50, -1, -50}, {50, 0, 50}}};

void travel(Character& character, float speed) {
  must(character.set("speed", speed));
  must(character.set_transform(moved(character.transform(), {{0, 0, speed * frame_time}})));
}

/// The furthest that the bone of any body gets from the animation, over a second and a half of a walk.
float walking_error(std::span<const Bounds> level, const std::function<void(Character&)>& drive,
                    const Graph& graph = demo_graph(), float speed = 1.4F) {
  stairs::Simulation simulation(graph, level);
  Character twin = must(Character::create(graph));
  float worst = 0;
  for (int frame = 0; frame < 120; ++frame) {
    if (frame == 30) drive(simulation.hero);
    for (Character* each : {&simulation.hero, &twin}) travel(*each, speed);
    simulation.tick(frame_time);
    must(twin.tick(frame_time));
    for (const RagdollBody& body : simulation.description.bodies) {
      worst = std::max(worst, length(column(world_matrix(simulation.hero, body.bone), 3) -
                                     column(world_matrix(twin, body.bone), 3)));
    }
  }
  return worst;
}

TEST(RagdollInBullet, APoweredRagdollFollowsAWalkWithinThreeCentimetres) {
  const float pinned = walking_error(
      floor_only, [](Character& hero) { must(drive_ragdoll(hero, {}, {RagdollMode::powered})); });
  // This checks the joints' targets alone. Her legs swing harder than motors of the usual strength can.
  const float by_motors = walking_error({}, [](Character& hero) {
    for (const char* bone : {"spine", "thigh_l", "thigh_r"})
      must(drive_ragdoll(hero, must(hero.graph().skeleton().find(bone)),
                         {.mode = RagdollMode::powered, .strength = 10, .pin = 0}));
  });
  std::printf("Pinned: %.1f mm. By strong motors alone, in the air: %.1f mm.\n", 1000 * pinned,
              1000 * by_motors);
  EXPECT_GT(pinned, 0);
  EXPECT_LT(pinned, 0.03);
  EXPECT_LT(by_motors, 0.03);
}

struct Walker {
  const char *name, *file, *clip;
  float speed;
};

class PoweredRealRig : public ::testing::TestWithParam<Walker> {};
// The first moves its collar bones. The limbs of the next two pass through each other, and the last one's
// feet do not hang from its legs.
INSTANTIATE_TEST_SUITE_P(
    InBullet, PoweredRealRig,
    ::testing::Values(Walker{"Library",
                             "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf",
                             "Walk_Loop", 1.08F},
                      Walker{"CesiumMan", "gltf/CesiumMan.gltf", "#0", 0.89F},
                      Walker{"Knight", "characters/KayKit_Knight.glb", "Walking_A", 0.73F},
                      Walker{"Platformer", "characters/Platformer_Character.gltf", "Walk", 2.18F}),
    [](const auto& each) { return each.param.name; });

TEST_P(PoweredRealRig, FollowsItsWalkWithinThreeCentimetres) {
  const Walker& walker = GetParam();
  NEED_DATA(path, walker.file);
  const std::string text =
      fmt::format(R"({{"format": 1, "only_clips": ["{0}"], "parameters": {{"speed": 0}}, "output": "physics",
      "nodes": {{"walk": {{"type": "clip", "clip": "{0}"}}, "physics": {{"type": "ragdoll", "input": "walk"}}}}}})",
                  walker.clip);
  const auto power = [](Character& hero) { must(drive_ragdoll(hero, {}, {RagdollMode::powered})); };
  const Graph graph = must(parse_graph(text, must(import_model(path, {.meshes = false}))));
  const float on_floor = walking_error(floor_only, power, graph, walker.speed),
              in_air = walking_error({}, power, graph, walker.speed);
  std::printf("On a floor: %.1f mm. In the air: %.1f mm.\n", 1000 * on_floor, 1000 * in_air);
  EXPECT_LT(on_floor, 0.03);
  EXPECT_LT(on_floor, in_air + 0.005);
}

TEST(RagdollInBullet, ALimpBodyFliesOnWithTheAnimationsVelocity) {
  stairs::Simulation simulation(demo_graph(), {});
  Character twin = must(Character::create(demo_graph()));
  const auto centre_of_mass = [&](const Character& character) {
    Vec3 sum;
    float mass = 0;
    for (const RagdollBody& body : simulation.description.bodies) {
      sum = sum + shown_body(character, body).position * body.mass;
      mass += body.mass;
    }
    return sum * (1 / mass);
  };
  Vec3 start;
  for (int frame = 0; frame <= 30; ++frame) {
    start = centre_of_mass(twin);
    if (frame == 30) must(drive_ragdoll(simulation.hero, {}, {RagdollMode::limp}));
    for (Character* each : {&simulation.hero, &twin}) travel(*each, 4);
    simulation.tick(frame_time);
    must(twin.tick(frame_time));
  }
  const Vec3 velocity = (centre_of_mass(twin) - start) * (1 / frame_time);
  EXPECT_GT(velocity.z, 3);
  for (int frame = 1; frame < 30; ++frame) simulation.tick(frame_time);
  EXPECT_TRUE(near(centre_of_mass(simulation.hero), start + velocity * 0.5F - Vec3{0, 9.81F / 8, 0}, 0.03F));
}

TEST(RagdollInBullet, SheIsHitFallsDownTheStairsAndGetsUpWithNoPop) {
  stairs::Fall fall(demo_graph());
  const std::span<const RagdollBody> bodies = fall.simulation.description.bodies;
  std::vector<Vec3> places(bodies.size()), steps(bodies.size());
  float jolts[5] = {}, skate = 0, lean = 0, nearest = 1e9F;
  Vec3 lay_at;
  for (int frame = 0; frame < 1200 && !(fall.phase == stairs::Fall::standing && fall.seconds > 0.3F);
       ++frame) {
    fall.tick(frame_time);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const Vec3 place = column(world_matrix(fall.hero(), bodies[i].bone), 3),
                 step = place - std::exchange(places[i], place);
      const float jolt = length(step - std::exchange(steps[i], step));
      if (fall.phase >= stairs::Fall::getting_up) nearest = std::min(nearest, place.z);
      if (frame > 30) jolts[fall.phase] = std::max(jolts[fall.phase], jolt);
    }
    if (fall.phase == stairs::Fall::staggering)
      lean = std::max(lean, length(places[3] - in_floats(fall.simulation.targets[3].transform.position)));
    if (fall.phase == stairs::Fall::falling) lay_at = places[0];
    if (fall.phase == stairs::Fall::getting_up && fall.seconds < 0.5F)
      skate = std::max(skate, length((places[0] - lay_at) * Vec3{1, 0, 1}));
  }
  std::printf(
      "The most that a bone's step changes in a frame, in mm: %.0f running, %.0f staggering, %.0f falling, "
      "%.0f getting up. The hips move %.0f mm in the blend.\n",
      1000 * jolts[0], 1000 * jolts[1], 1000 * jolts[2], 1000 * jolts[3], 1000 * skate);
  ASSERT_EQ(fall.phase, stairs::Fall::standing);
  EXPECT_GT(lean, 0.15);
  EXPECT_GT(nearest, (stairs::step_count - 1) * stairs::tread) << "she gets up inside the stairs";
  EXPECT_NEAR(world_position(fall.hero(), "toe_l").y, 0, 0.02);
  EXPECT_NEAR(places[0].y, 0.89, 0.03);
  // Her own run is the measure of a smooth motion. In the fall, a bone may be stopped dead from 7 m/s.
  EXPECT_LT(jolts[stairs::Fall::staggering], 1.5F * jolts[stairs::Fall::running]);
  EXPECT_LT(jolts[stairs::Fall::falling], 7 * frame_time);
  EXPECT_LT(jolts[stairs::Fall::getting_up], jolts[stairs::Fall::running] / 2);
  EXPECT_LT(skate, 0.04);
}

TEST(RagdollInBullet, AReplayOfTheRecordedPhysicsIsBitForBit) {
  const auto script = [](Character& hero, int frame) {
    if (frame < 40) travel(hero, 4);
    if (frame == 20) must(drive_ragdoll(hero, {}, {.mode = RagdollMode::powered, .pin = 5}));
    if (frame == 35) must(drive_ragdoll(hero, {}, {RagdollMode::limp}));
    if (frame == 120) must(get_up(hero, "face_down", must(ragdoll_posture(hero)).root.position.y));
  };
  stairs::Simulation simulation(demo_graph(), floor_only);
  std::vector<std::vector<BodyTransform>> recording;
  std::vector<std::uint64_t> hashes;
  std::vector<std::byte> snapshot(demo_graph().max_snapshot_size());
  for (int frame = 0; frame < 160; ++frame) {
    if (frame == 38) must(simulation.hero.save(snapshot));
    script(simulation.hero, frame);
    simulation.tick(frame_time);
    const std::span<const BodyTransform> bodies = simulation.ragdoll.transforms();
    recording.emplace_back(bodies.begin(), bodies.end());
    hashes.push_back(simulation.hero.hash());
  }
  // A replay needs no engine, and no pause at the barrier.
  for (const int first : {0, 38}) {
    Character replayed = must(Character::create(demo_graph()));
    if (first > 0) must(replayed.restore(snapshot));
    for (int frame = first; frame < 160; ++frame) {
      script(replayed, frame);
      must(set_ragdoll_pose(replayed, recording[frame]));
      must(replayed.tick(frame_time));
      ASSERT_EQ(replayed.hash(), hashes[frame]) << frame;
    }
  }
}

}  // namespace
}  // namespace lissom::test
#else
TEST(RagdollInBullet, IsLeftOut) { GTEST_SKIP() << "Bullet is not installed"; }
#endif

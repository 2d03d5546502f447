#include <random>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// Walk goes 1.5 m a second and Stroll 1 m; Turn turns 90 degrees; Arc does both; Corner turns, then walks.
Rig travels() {
  Rig rig;
  rig.walks("Walk", {{}, {0, 0, 1.5F}})
      .walks("Stroll", {{}, {0, 0, 1}})
      .turns("Turn", "root", 0, 90, 1, y_axis);
  rig.walks("Arc", {{}, {0.2F, 0, 0.8F}, {1, 0, 1}}).turns("Arc", "root", 0, 90, 1, y_axis);
  return rig.walks("Corner", {{}, {}, {1, 0, 0}, {2, 0, 0}}, 3).turns("Corner", "root", 0, 90, 1, y_axis);
}

const std::string settings =
    R"("parameters": {"rate": 1, "w": 0}, "motion_bone": "root", "clips": {"Walk": {"root_motion": true},
    "Stroll": {"root_motion": true}, "Turn": {"root_motion": true}, "Arc": {"root_motion": true}, "Corner": {"root_motion": true}},)";

std::string playing(const std::string& clip, const std::string& keys = "") {
  return settings + R"("output": "slot", "nodes": {"slot": {"type": "slot", "slot": "s", "input": "a"},
                       "a": {"type": "clip", "rate": "rate", "clip": ")" +
         clip + '"' + keys + "}}";
}

Character mover(const std::string& keys) {
  return must(Character::create(travels().graph(keys), {.apply_root_motion = true}));
}

Vec3 position(const Character& character) {
  const auto [x, y, z] = character.transform().position;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Vec3 in_world(const Character& character, std::string_view bone) {
  return position(character) + rotate(character.transform().rotation, column(matrix(character, bone), 3));
}

TEST(RootMotion, R1AWholeTurnIncludesTheLastPartialStep) {
  for (const bool as_montage : {false, true}) {
    Character character = mover(playing("Turn", R"(, "loop": false)"));
    if (as_montage) {
      must(character.set("rate", 0));
      must(character.play("Turn", {.blend_in = 0, .blend_out = 0}));
    }
    double yaw = 0;
    for (int i = 0; i < 20; ++i) {
      run(character, 1, 0.07F);
      yaw += character.root_motion().yaw;
    }
    EXPECT_NEAR(yaw * 180 / math::pi, 90, 0.01);
  }
}

TEST(RootMotion, R2AFadeAfterATurnGoesStraight) {
  Character character = mover(
      settings +
      R"("output": "out", "nodes": {"a": {"type": "clip", "clip": "Corner"}, "b": {"type": "clip", "clip": "Stroll"},
                                            "out": {"type": "blend", "a": "a", "b": "b", "weight": "w"}})");
  run(character, 70);
  for (int i = 1; i <= 60; ++i) {
    must(character.set("w", static_cast<float>(i) / 30));
    run(character, 1);
    ASSERT_TRUE(near(character.root_motion().translation, z_axis * frame, 1e-4F));
  }
  EXPECT_TRUE(near(position(character), {70.0F / 60, 0, 0}));
}

TEST(RootMotion, R3APlantedFootDoesNotSlide) {
  Rig rig = travels();
  rig.model.clips[0].tracks.push_back(
      {"knee", {.times = {0, 0.5F, 1}, .values = {0, -1, 0, 0, -1, -0.75F, 0, -1, 0}}});
  Character character = must(Character::create(rig.graph(playing("Walk")), {.apply_root_motion = true}));
  for (int i = 0; i < 600; ++i) {
    run(character, 1);
    ASSERT_TRUE(near(character.root_motion().translation, {0, 0, 0.025F}, 1e-5F));
    const int lap = i / 60;
    if (i % 60 < 30) {
      ASSERT_TRUE(near(in_world(character, "knee"), {0, 0, 1.5F * static_cast<float>(lap)}));
    }
  }
  EXPECT_TRUE(near(position(character), {0, 0, 15}));
}

TEST(RootMotion, AFadingMontageGoesAsFarAtAnyFrameRate) {
  for (const int fps : {4, 30, 144}) {
    const float dt = 1.0F / static_cast<float>(fps);
    Character character = mover(playing("Stroll"));
    must(character.set("rate", 0));
    must(character.play("Walk"));
    run(character, 2 * fps, dt);
    // Each fade of 0.2 s loses half of its part.
    EXPECT_TRUE(near(position(character), z_axis * (1.5F * 0.8F))) << fps;
    must(character.play("Walk"));
    run(character, fps / 2, dt);
    must(character.stop("Walk", 0.3F));
    run(character, fps, dt);
    EXPECT_TRUE(near(position(character), z_axis * (1.5F * (0.8F + 0.4F + 0.15F)))) << fps;
  }
}

TEST(RootMotion, AFadingStateGoesNearlyAsFarAtAnyFrameRate) {
  for (const int fps : {30, 60, 240}) {
    Character character = mover(
        settings + R"("output": "m", "nodes": {"a": {"type": "rest"}, "b": {"type": "clip", "clip": "Walk"},
        "m": {"type": "state_machine", "initial": "a", "states": {"a": "a", "b": "b"}, "transitions": [{"from": "a", "to": "b", "duration": 0.5}]}})");
    run(character, fps, 1.0F / static_cast<float>(fps));
    // The fade's last step counts in full, which at 30 frames a second adds 1.7 mm.
    EXPECT_TRUE(near(position(character), z_axis * (1.5F * 0.75F), 2e-3F)) << fps;
  }
}

TEST(RootMotion, HasFourModes) {
  const std::tuple<RootMotionMode, float, float> modes[] = {{RootMotionMode::everything, 0.75F + 0.5F, 0},
                                                            {RootMotionMode::montages, 0.5F, 0},
                                                            {RootMotionMode::discard, 0, 0},
                                                            {RootMotionMode::off, 0, 0.5F}};
  for (const auto& [mode, travelled, in_pose] : modes) {
    Character character = mover(playing("Walk"));
    character.set_root_motion_mode(mode);
    run(character, 30);
    must(character.play("Stroll", {.blend_in = 0}));
    run(character, 30);
    EXPECT_TRUE(near(position(character), z_axis * travelled));
    EXPECT_TRUE(near(character.root_translation(), z_axis * in_pose));
  }
}

TEST(RootMotion, FollowsTheRootBonesWeightInALayer) {
  for (const auto& [bone, speed] : {std::pair{"spine1", 1.5F}, {"root", 1.25F}}) {
    Character character = mover(
        settings +
        R"("output": "out", "nodes": {"a": {"type": "clip", "clip": "Walk"}, "b": {"type": "clip", "clip": "Stroll"},
        "out": {"type": "layered_blend", "base": "a", "layers": [{"pose": "b", "weight": 0.5, "filters": [{"bone": ")" +
        bone + "\"}]}]}}");
    run(character, 60);
    EXPECT_TRUE(near(position(character), z_axis * speed));
  }
}

/// Plays at random steps, rates and update rates until that many seconds of the clip have gone by.
void wander(Character& character, unsigned seed, double seconds) {
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return static_cast<float>(low + (high - low) * (static_cast<double>(random()) / 0x1p32));
  };
  double played = 0;
  for (int leg = 0; leg < 6; ++leg) {
    const float rate = uniform(-2, 3);
    must(character.set("rate", rate));
    must(character.set_update_rate(
        {1 + static_cast<int>(random() % 5), UpdateRate::spread, random() % 2 == 0}));
    for (int i = 0; i < 10; ++i) {
      if (i == 9) must(character.set_update_rate({}));
      const float dt = random() % 10 == 0 ? uniform(0, 2) : uniform(0, 0.05);
      played += double{rate} * dt;
      run(character, 1, dt);
    }
  }
  run(character, 1, 0);  // It ends any delay that is left.
  must(character.set("rate", static_cast<float>(seconds - played)));
  run(character, 1, 1);
}

TEST(RootMotion, SumsToTheClipsWhateverTheStepsRatesAndUpdateRates) {
  const Graph graph = travels().graph(playing("Arc"));
  for (unsigned seed = 0; seed < 100; ++seed) {
    Character character = must(Character::create(graph, {.apply_root_motion = true}));
    wander(character, seed, 2.5);
    // Two quarter circles reach (2, 0, 0), facing back; half of a third adds its first leg, turned round.
    ASSERT_TRUE(near(position(character), {1.8F, 0, -0.8F})) << seed;
    ASSERT_TRUE(near(character.transform().rotation, turn(y_axis, 225))) << seed;
  }
}

TEST(RootMotion, TransformTimesPoseIsTheRollAsAuthored) {
  NEED_DATA(path, "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf");
  Rig rig;
  rig.model = must(import_model(path, {.meshes = false}));
  rig.options = {};
  const std::string keys =
      R"("parameters": {"rate": 1}, "only_clips": ["Roll_RM"], "output": "a", "nodes": {"a": {"type": "clip", "clip": "Roll_RM", "rate": "rate"}})";
  Character authored = rig.character(keys);
  const Graph graph = rig.graph(keys + R"(, "clips": {"Roll_RM": {"root_motion": true}})");
  const float duration = must(graph.find_clip("Roll_RM")).duration();
  Character character = must(Character::create(graph, {.apply_root_motion = true}));
  for (int i = 0; i < 40; ++i) {
    run(character, 1, duration / 41);
    run(authored, 1, duration / 41);
    ASSERT_TRUE(near(in_world(character, "DEF-head"), column(matrix(authored, "DEF-head"), 3))) << i;
  }
  run(character, 1, duration / 41);
  const Vec3 lap = position(character);
  EXPECT_GT(length(lap), 1);
  for (unsigned seed = 0; seed < 20; ++seed) {
    Character wanderer = must(Character::create(graph, {.apply_root_motion = true}));
    wander(wanderer, seed, 3.0 * duration);
    ASSERT_TRUE(near(position(wanderer), lap * 3, 3e-3F)) << seed;
  }
}

}  // namespace
}  // namespace lissom::test

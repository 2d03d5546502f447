// Loops that are cut from a capture: `center`, `root_motion` and `close_loop` together.
#include <fmt/format.h>

#include "lissom/clip_edit.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/retarget.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

/// One second of hips that travel 2 m, on a course of 70 degrees at first. All angles are degrees.
struct Stride {
  double turn = 0;    ///< Of the path and the body.
  double swing = 12;  ///< Of the hips, to each side.
  double drift = 0;   ///< Of the hips alone, by the end.
  double crab = 0;    ///< From the body's heading to its course.
};

Character striding(const Stride& stride, Vec3 forward = z_axis) {
  const double rest_yaw = std::atan2(forward.x, forward.z) * 180 / math::pi;
  std::vector<Vec3> places{{3, 1, -2}};
  std::vector<Quat> turns;
  for (int i = 0; i <= 60; ++i) {
    const double t = i / 60.0, swing = stride.swing * std::cos(2 * math::pi * t);
    turns.push_back(turn(y_axis, 70 - rest_yaw - stride.crab + (stride.turn + stride.drift) * t + swing));
    if (i > 0)
      places.push_back(places.back() +
                       rotate(turn(y_axis, 70 + stride.turn * (t - 1.0 / 120)), z_axis) * (2.0F / 60));
  }
  const Model model{
      .bones = {{"hips", {}, {{0, 1, 0}}}},
      .clips = {{.name = "Run", .duration = 1, .tracks = {{"hips", spread(places), spread(turns)}}}},
      .forward = forward};
  const Graph graph =
      must(parse_graph(R"({"format": 1, "output": "run", "nodes": {"run": {"type": "clip", "clip": "Run"}},
      "clips": {"Run": {"center": true, "root_motion": true, "close_loop": true}}})",
                       model, {}));
  return must(Character::create(graph, {.apply_root_motion = true}));
}

double bearing_of(Vec3 way) { return std::atan2(way.x, way.z) * 180 / math::pi; }
double yaw_of(const Character& character) {
  return bearing_of(rotate(character.transform().rotation, z_axis));
}
Vec3 place_of(const Character& character) {
  const auto [x, y, z] = character.transform().position;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

TEST(Stride, ThatEndsOffItsStartRunsStraightAndKeepsItsSwingInThePose) {
  for (const double drift : {0, 6, -14, 25}) {
    SCOPED_TRACE(drift);
    Character runner = striding({.drift = drift, .crab = 5});
    double least = 180, most = -180;
    for (int i = 0; i < 200; ++i) {
      must(runner.tick(0.05F));
      ASSERT_NEAR(yaw_of(runner), 0, 1e-3);
      const double hips = bearing_of(column(runner.model_pose()[0], 2));
      least = std::min(least, hips);
      most = std::max(most, hips);
    }
    EXPECT_TRUE(near(place_of(runner), {0, 0, 20}, 0.01F));
    EXPECT_NEAR(most - least, 24, 0.2);
  }
}

TEST(Stride, RoundABendKeepsItsTurnAtASteadyRate) {
  for (const double bend : {8, -30, 80}) {
    Character runner = striding({.turn = bend});
    for (int i = 1; i <= 40; ++i) {
      must(runner.tick(0.05F));
      ASSERT_NEAR(yaw_of(runner), bend * i / 20, 0.02) << bend;
    }
    EXPECT_NEAR(bearing_of(place_of(runner)), bend, 0.1);
  }
}

TEST(Stride, KeepsItsCourseAgainstTheWayThatTheSkeletonFaces) {
  for (const double facing : {0, 180, 30}) {
    for (const auto& [crab, course] : {std::pair{7, 0}, {84, 90}, {-170, 180}, {-41, -45}, {28, 28}}) {
      Character runner = striding({.crab = static_cast<double>(crab)}, rotate(turn(y_axis, facing), z_axis));
      must(runner.tick(1));
      EXPECT_TRUE(near(place_of(runner), rotate(turn(y_axis, facing + course), {0, 0, 2}), 2e-3F))
          << facing << " " << crab;
    }
  }
}

TEST(Stride, LeavesATurnThereAndBackInTheRootMotion) {
  Character looker = striding({.swing = 50});
  must(looker.tick(0.5F));
  EXPECT_NEAR(yaw_of(looker), -100, 0.05);
}

TEST(Stride, OfARealRunGoesStraightAheadOnAnotherBody) {
  NEED_DATA(body, "characters/KayKit_Knight.glb");
  NEED_DATA(take, "locomotion/Male1_C03_Run.bvh");
  const std::string text = fmt::format(
      R"({{"format": 1, "model": "{}", "only_clips": [], "animations": [{{"file": "{}", "name": "take"}}],
          "clips": {{"Run": {{"from": "take", "range": [0.57, 1.2], "center": true, "root_motion": true, "close_loop": true}}}},
          "output": "run", "nodes": {{"run": {{"type": "clip", "clip": "Run"}}}}}})",
      body, take);
  Character runner =
      must(Character::create(must(parse_graph(text, "run.json", {.import = {.allow_outside_files = true}})),
                             {.apply_root_motion = true}));
  for (int i = 0; i < 210; ++i) {
    must(runner.tick(0.03F));
    ASSERT_NEAR(yaw_of(runner), 0, 0.01);
  }
  EXPECT_GT(place_of(runner).z, 5);
  EXPECT_NEAR(bearing_of(place_of(runner)), 0, 0.1);
}

TEST(LateFirstKey, OfEveryMesh2MotionClipIsItsLoopStart) {
  NEED_DATA(path, "characters/Mesh2Motion_Fox.glb");
  const Model fox = must(import_model(path));
  for (const RawClip& clip : fox.clips) EXPECT_NEAR(loop_start_of(clip), 1.0 / 30, 1e-6) << clip.name;
}

TEST(LateFirstKey, StaysTheLoopStartOnAnotherBody) {
  NEED_DATA(body, "characters/KayKit_Knight.glb");
  NEED_DATA(take, "locomotion/Male1_C03_Run.bvh");
  constexpr float one_frame = 1.0F / 32;
  Model source = must(import_model(take));
  source.clips.at(0).duration += one_frame;
  for (BoneTrack& track : source.clips[0].tracks) {
    for (Keys* keys : {&track.translation, &track.rotation}) {
      for (float& time : keys->times) time += one_frame;
    }
  }
  const Retargeted posed = must(retarget(source, must(import_model(body, {.meshes = false}))));
  EXPECT_EQ(posed.method, RetargetMethod::by_pose);
  EXPECT_EQ(loop_start_of(posed.clips.at(0)), one_frame);
  const Retargeted named = must(retarget(source, source, {.translation = {{"*", TranslationMode::scaled}}}));
  EXPECT_EQ(loop_start_of(named.clips.at(0)), one_frame);
}

}  // namespace
}  // namespace lissom::test

#include "graph/controls/foot_markers.hpp"

#include <algorithm>

#include "graph/controls/legs.hpp"
#include "nodes/puppet.hpp"

namespace lissom::test {
namespace {

using Footfalls = OnEveryRig;
ON_EVERY_RIG(Footfalls);

/// A foot that lands at `landing` of the cycle, keeps pace with the ground for 0.6 of it, and swings forward.
Move stride(const std::string& foot, float landing) {
  Move move{foot};
  for (int key = 0; key <= 50; ++key) {
    const float phase = std::fmod(static_cast<float>(key) / 50 - landing + 1, 1.0F);
    const float swing = std::max(0.0F, (phase - 0.6F) / 0.4F);
    move.shifts.push_back({0, 0.4F * swing * (1 - swing), 0.3F - phase + swing});
  }
  return move;
}

class Finder {
 public:
  FootMarkers operator()(const Model& model, std::string_view clip) { return must(attempt(model, clip)); }
  Result<FootMarkers> attempt(const Model& model, std::string_view clip) {
    const RawClip& raw = *std::ranges::find(model.clips, clip, &RawClip::name);
    return find_foot_markers(must(compress(raw, must(make_skeleton(model)))), arena_);
  }

 private:
  Arena arena_;
};

void expect_landings(const FootMarkers& found, float left_at, float right_at) {
  ASSERT_EQ(found.left.size(), 1);
  ASSERT_EQ(found.right.size(), 1);
  EXPECT_NEAR(found.left[0], left_at, 0.025F);
  EXPECT_NEAR(found.right[0], right_at, 0.025F);
}

TEST_P(Footfalls, AreFoundInPlaceAndOnTheMove) {
  body.add_clip("in_place", 2, {stride("foot_l", 0.2F), stride("foot_r", 0.7F)});
  body.add_clip("moving", 2, {stride("foot_l", 0.2F), stride("foot_r", 0.7F), {"root", {}, {{}, ahead}}});
  Finder find;
  expect_landings(find(body, "in_place"), 0.4F, 1.4F);
  expect_landings(find(body, "moving"), 0.4F, 1.4F);
}

TEST_P(Footfalls, AreFoundWhereNamesSayNothing) {
  body.add_clip("walk", 1, {stride("foot_l", 0.9F), stride("foot_r", 0.4F)});
  for (BoneTrack& track : body.clips[0].tracks)
    track.bone = "joint" + std::to_string(body.find(track.bone).value);
  for (std::size_t i = 0; i < body.bones.size(); ++i) body.bones[i].name = "joint" + std::to_string(i);
  expect_landings(Finder()(body, "walk"), 0.9F, 0.4F);
}

TEST_P(Footfalls, AreFoundAllTheWayUpASlope) {
  Move left_foot{"foot_l"}, right_foot{"foot_r"}, root{"root"};
  constexpr int strides = 5;
  constexpr float rise = 0.05F;
  for (int key = 0; key <= 50 * strides; ++key) {
    const auto in_stride = static_cast<std::size_t>(key % 50);
    left_foot.shifts.push_back(stride("foot_l", 0.2F).shifts[in_stride]);
    right_foot.shifts.push_back(stride("foot_r", 0.7F).shifts[in_stride]);
    root.shifts.push_back((ahead + up * rise) * (static_cast<float>(key) / 50));
  }
  body.add_clip("climb", strides, {left_foot, right_foot, root});
  Finder find;
  const FootMarkers found = find(body, "climb");
  ASSERT_EQ(found.left.size(), strides);
  ASSERT_EQ(found.right.size(), strides);
  for (std::size_t i = 0; i < strides; ++i) {
    EXPECT_NEAR(found.left[i], static_cast<float>(i) + 0.2F, 0.025F);
    EXPECT_NEAR(found.right[i], static_cast<float>(i) + 0.7F, 0.025F);
  }
}

TEST(AutoMarkers, AreFoundOnARigWithNoKnees) {
  Humanoid body;
  body.add_clip("walk", 1, {stride("foot_l", 0.9F), stride("foot_r", 0.4F)});
  for (const std::string side : {"_l", "_r"})
    body.bones[body.find("foot" + side).value].parent = body.find("thigh" + side);
  ASSERT_EQ(must(find_legs(must(make_skeleton(body)), {})).count, 0);
  expect_landings(Finder()(body, "walk"), 0.9F, 0.4F);
}

/// The floor of these captures is not level.
TEST(AutoMarkers, FeetTakeTurnsThroughTheWholeOfACapturedWalk) {
  for (const std::string take : {"B3_Walk", "B6_WalkBackwards", "B10_WalkTurnLeft45"}) {
    NEED_DATA(path, "locomotion/Male1_" + take + ".bvh");
    const Model model = must(import_model(path));
    Finder find;
    const FootMarkers found = find(model, model.clips[0].name);
    for (const std::span<const float> times : {found.left, found.right}) {
      // A stride lasts from 1.1 to 1.35 s, and the performer sets off within the first 2 s.
      ASSERT_GE(times.size(), 5) << take;
      EXPECT_LT(times.front(), 2) << take;
      EXPECT_GT(times.back(), model.clips[0].duration - 1.35F) << take;
      for (std::size_t i = 1; i < times.size(); ++i) EXPECT_NEAR(times[i] - times[i - 1], 1.2, 0.15) << take;
    }
  }
}

TEST(AutoMarkers, KeepTwoClipsOnTheSameFoot) {
  Humanoid body;
  body.add_clip("walk", 1, {stride("foot_l", 0.2F), stride("foot_r", 0.7F), {"prop", {}, {{}, left}}});
  body.add_clip("jog", 0.8F, {stride("foot_l", 0.6F), stride("foot_r", 0.1F), {"prop", {}, {{}, up}}});
  Puppet puppet(body, R"("out": {"type": "blend_space", "x": 0.5,
                                 "samples": [{"clip": "walk", "at": 0}, {"clip": "jog", "at": 1}]})",
                R"("clips": {"walk": {"markers": "auto"}, "jog": {"markers": "auto"}})");
  for (int frame = 0; frame < 100; ++frame) {
    const Vec3 phases = puppet.step(0.02F).at("prop") * 2;
    ASSERT_NEAR(std::remainder(phases.y - phases.x - 0.4F, 1), 0, 0.02) << frame;
  }
}

TEST(AutoMarkers, AClipWithoutStepsGetsAWarningAndARigWithoutFeetAnError) {
  Humanoid body;
  body.add_clip("idle", 1, {{"spine", {Quat{}, turn(up, 10)}}});
  std::string warnings;
  const auto load = [&] {
    return graph_of(body, R"("out": {"type": "clip", "clip": "idle"})",
                    R"("clips": {"idle": {"markers": "auto"}})", &warnings);
  };
  EXPECT_TRUE(load().ok());
  EXPECT_TRUE(contains(warnings, "no foot lands"));
  body.bones.resize(body.find("thigh_l").value);
  EXPECT_TRUE(fails_with(load(), "no pair of feet"));
}

TEST(AutoMarkers, RealCyclesHaveEachFootLandOnceAndInFront) {
  constexpr const char* library =
      "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf";
  struct Case {
    const char *file, *left, *right;
    std::vector<std::string> clips;
  };
  for (const Case& rig :
       {Case{library,
             "DEF-foot.L",
             "DEF-foot.R",
             {"Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop"}},
        Case{"characters/KayKit_Knight.glb", "foot.l", "foot.r", {"Walking_A", "Walking_B", "Running_A"}},
        Case{"characters/Platformer_Character.gltf", "Foot.L", "Foot.R", {"Run", "Run_Gun", "Walk_Gun"}}}) {
    NEED_DATA(path, rig.file);
    const Model model = must(import_model(path, {.meshes = false}));
    const Skeleton skeleton = must(make_skeleton(model));
    const Pose pose = must(Pose::create(skeleton));
    for (const std::string& clip : rig.clips) {
      const auto lead_of_left = [&](float time) {
        sample(*std::ranges::find(model.clips, clip, &RawClip::name), skeleton, time, pose);
        const auto z_of = [&](const char* bone) {
          return column(model_matrix(skeleton, pose, skeleton.compact(must(skeleton.find(bone)))), 3).z;
        };
        return z_of(rig.left) - z_of(rig.right);
      };
      Finder find;
      const FootMarkers found = find(model, clip);
      ASSERT_EQ(found.left.size(), 1) << clip;
      ASSERT_EQ(found.right.size(), 1) << clip;
      EXPECT_GT(lead_of_left(found.left[0]), 0) << clip;
      EXPECT_LT(lead_of_left(found.right[0]), 0) << clip;
    }
  }
}

}  // namespace
}  // namespace lissom::test

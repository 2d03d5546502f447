#include "lissom/clip_edit.hpp"

#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

std::vector<ModelBone> rig(const Transform& armature = {}) {
  return {{"armature", {}, armature},
          {"hips", BoneIndex(0), {{0, 1, 0}}},
          {"hand", BoneIndex(1), {{0.5F, 0.5F, 0.2F}}},
          {"foot", BoneIndex(0), {{0.1F, 0, 0}}}};
}
constexpr BoneIndex hip_bone(1);

RawClip clip_of(Keys translation, Keys rotation = {}) {
  return {.name = "move", .duration = 1, .tracks = {{"hips", std::move(translation), std::move(rotation)}}};
}

float yaw_at(const RawClip& clip, double time) {
  return clip.root_yaw.empty() ? 0 : math::degrees(sample_number(clip.root_yaw, time));
}

void expect_as_authored(Bones bones, const RawClip& authored, const RawClip& split,
                        const char* bone = "hand") {
  must(validate(split));
  for (int i = 0; i <= 97; ++i) {
    const double time = i / 97.0;
    const Vec3 placed = sample_vector(split.root_translation, time) +
                        rotate(turn(y_axis, yaw_at(split, time)), position_at(bones, split, bone, time));
    ASSERT_TRUE(near(placed, position_at(bones, authored, bone, time), 1e-4F)) << time;
    const Vec3 drift = position_at(bones, split, "hips", time) - position_at(bones, authored, "hips", 0);
    ASSERT_TRUE(near(Vec3{drift.x, 0, drift.z}, {}, 1e-4F)) << time;
  }
}

TEST(Center, StartsTheClipOverTheRestPoseFacingItsWay) {
  const RawClip east = clip_of(spread<Vec3>({{5, 0.9F, 2}, {7, 1, 2}}), spread<Quat>({turn(y_axis, 90)}));
  const RawClip centred = must(center(east, rig(), hip_bone));
  EXPECT_TRUE(near(position_at(rig(), centred, "hand", 0), {0.5F, 1.4F, 0.2F}, 1e-5F));
  EXPECT_TRUE(near(position_at(rig(), centred, "hips", 1), {0, 1, 2}, 1e-5F));
}

TEST(RootMotion, TakesTravelAndKeepsTheBounce) {
  const RawClip walk = clip_of(spread<Vec3>({{0, 1, 0}, {0, 1.1F, 0.75F}, {0, 1, 1.5F}}));
  const RawClip split = must(extract_root_motion(walk, rig(), hip_bone));
  EXPECT_TRUE(near(sample_vector(split.root_translation, 0.5), {0, 0, 0.75F}, 1e-6F));
  EXPECT_TRUE(near(position_at(rig(), split, "hips", 0.5), {0, 1.1F, 0}, 1e-6F));
  const RawClip lifted = must(extract_root_motion(walk, rig(), hip_bone, {.vertical = true}));
  EXPECT_TRUE(near(sample_vector(lifted.root_translation, 0.5), {0, 0.1F, 0.75F}, 1e-6F));
  EXPECT_TRUE(fails_with(extract_root_motion(split, rig(), hip_bone), "already"));
  EXPECT_TRUE(fails_with(extract_root_motion(walk, rig(), {}), "motion_bone"));
  const RawClip still = must(make_in_place(walk, rig(), hip_bone));
  EXPECT_TRUE(still.root_translation.empty());
  EXPECT_TRUE(near(position_at(rig(), still, "hips", 1), {0, 1, 0}));
}

TEST(RootMotion, CountsWholeTurnsOffTheOrigin) {
  const RawClip spin =
      clip_of(spread<Vec3>({{1, 1, 2}, {3, 1, 0}}),
              spread<Quat>({turn(y_axis, 30), turn(y_axis, 180), turn(y_axis, 330), turn(y_axis, 480)}));
  const RawClip split = must(extract_root_motion(spin, rig(), hip_bone));
  EXPECT_NEAR(yaw_at(split, 1), 450, 0.01);
  expect_as_authored(rig(), spin, split);
  EXPECT_TRUE(must(extract_root_motion(spin, rig(), hip_bone, {.turn = false})).root_yaw.empty());
}

TEST(RootMotion, CopesWithTurnedScaledAndMirroredAncestors) {
  const RawClip clip = clip_of(spread<Vec3>({{0.2F, 0, 1}, {1, 1, 1.2F}}),
                               spread<Quat>({turn(x_axis, 20), turn(z_axis, 80) * turn(y_axis, 25)}));
  for (const Vec3 scale : {Vec3{0.5F, 0.5F, 0.5F}, Vec3{-1, 1, 1}, Vec3{1.5F, 1, 0.7F}}) {
    const auto bones = rig({{1, 0, 0}, turn(x_axis, -90), scale});
    const RawClip split = must(extract_root_motion(clip, bones, hip_bone));
    EXPECT_GT(yaw_at(split, 1) * scale.x, 20);
    expect_as_authored(bones, clip, split);
  }
}

TEST(RootMotion, KeepsItsHeadingThroughASomersault) {
  for (const Vec3 axis : {x_axis, normalized(Vec3{1, 0.1F, 0})}) {
    const RawClip roll = clip_of(spread<Vec3>({{0, 1, 0}, {0, 1, 2}}),
                                 spread<Quat>({{}, turn(axis, 120), turn(axis, 240), turn(axis, 360)}));
    const RawClip split = must(extract_root_motion(roll, rig(), hip_bone));
    for (int i = 0; i <= 50; ++i) EXPECT_NEAR(yaw_at(split, i / 50.0), 0, 6);
    EXPECT_NEAR(yaw_at(split, 1), 0, 0.01);
    expect_as_authored(rig(), roll, split);
  }
}

TEST(RootMotion, FollowsStepsCubicsAndFeetBesideTheHips) {
  RawClip clip =
      clip_of({Interpolation::cubic, {0, 1}, {0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0, 3, 0, 1, 1, 0, 0, 0}},
              spread<Quat>({{}, turn(y_axis, 40), turn(y_axis, 90)}));
  clip.tracks[0].rotation.interpolation = Interpolation::step;
  clip.tracks.push_back({"foot", spread<Vec3>({{0.1F, 0, 0}})});
  const RawClip split = must(extract_root_motion(clip, rig(), hip_bone));
  expect_as_authored(rig(), clip, split);
  expect_as_authored(rig(), clip, split, "foot");
}

TEST(RootMotion, FindsTheTopmostBoneThatReallyMoves) {
  const Keys moving = spread<Vec3>({{}, {0, 0, 1}}), noise = spread<Vec3>({{}, {0, 0, 1e-6F}});
  std::vector<RawClip> clips{{.duration = 1, .tracks = {{"armature", noise}}}};
  EXPECT_FALSE(find_motion_bone(rig(), clips));
  clips.push_back({.duration = 1, .tracks = {{"hand", moving}, {"foot", moving}}});
  EXPECT_EQ(find_motion_bone(rig(), clips), BoneIndex(3));
  clips.push_back(clip_of(moving));
  EXPECT_EQ(find_motion_bone(rig(), clips), hip_bone);
}

TEST(Cut, KeepsTheShapeOfEveryKindOfKey) {
  RawClip clip =
      clip_of({Interpolation::cubic, {0.2F, 0.8F}, {9, 9, 9, 0, 1, 0, 2, 0, 0, 0, 0, 3, 0, 1, 1, 9, 9, 9}},
              spread<Quat>({{}, turn(y_axis, 100), turn(x_axis, 90)}));
  clip.curves.push_back({"blink", {Interpolation::step, {0, 0.45F, 0.75F}, {1, 2, 3}}});
  for (const auto& [from, to] :
       {std::pair{0.0F, 0.1F}, {0.1F, 0.6F}, {0.3F, 0.7F}, {0.5F, 1.0F}, {0.9F, 1.0F}}) {
    const RawClip part = must(cut(clip, from, to));
    must(validate(part));
    EXPECT_FLOAT_EQ(part.duration, to - from);
    for (int i = 0; i <= 7; ++i) {
      const double time = part.duration * i / 7;
      EXPECT_TRUE(
          near(position_at(rig(), part, "hand", time), position_at(rig(), clip, "hand", from + time), 1e-5F));
      EXPECT_EQ(sample_number(part.curves[0].keys, time), sample_number(clip.curves[0].keys, from + time));
    }
  }
  EXPECT_TRUE(fails_with(cut(clip, 2, 3), "runs from 0 to 1 s"));
  EXPECT_TRUE(fails_with(cut(clip, 0.5F, 0.2F), "before the start"));
}

TEST(Cut, StartsRootMotionAfresh) {
  RawClip clip{.duration = 1};
  clip.root_translation = spread<Vec3>({{}, {0, 0, 1}, {1, 0, 1}});
  clip.root_yaw = spread<float>({0, math::radians(90), math::radians(90)});
  const RawClip part = must(cut(clip, 0.5F, 1));
  EXPECT_TRUE(near(sample_vector(part.root_translation, 0.5), {0, 0, 1}));
  EXPECT_NEAR(yaw_at(part, 0.5), 0, 1e-4);
}

TEST(CloseLoop, SpreadsTheSeam) {
  const RawClip clip = clip_of(spread<Vec3>({{0, 1, 0}, {0, 2, 0}, {0, 1.2F, 0}}),
                               spread<Quat>({{}, turn(x_axis, 50), turn(x_axis, 10)}));
  const BoneTrack whole = close_loop(clip).tracks[0], tail = close_loop(clip, 0.25F).tracks[0];
  EXPECT_TRUE(near(sample_vector(whole.translation, 0.5), {0, 1.9F, 0}));
  EXPECT_TRUE(near(sample_rotation(whole.rotation, 0.5), turn(x_axis, 45)));
  EXPECT_TRUE(near(sample_rotation(tail.rotation, 0.75), turn(x_axis, 30)));
  for (const BoneTrack& track : {whole, tail}) EXPECT_EQ(sample(track, {}, 1), sample(track, {}, 0));
}

}  // namespace
}  // namespace lissom::test

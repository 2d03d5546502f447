#include "authoring/contacts/contacts.hpp"

#include "lissom/clip_edit.hpp"
#include "mocap/anatomy.hpp"

namespace lissom::test {
namespace {

std::vector<contacts::FootContact> contacts_of(const Model& model, const RawClip& clip) {
  return contacts::find_contacts(clip, model.bones, contacts::find_feet(model.bones, guess_humanoid(model)));
}

/// The part of the clip for which the keys are 1.
double share_down(const Keys& keys, float duration) {
  double sum = 0;
  for (int i = 0; i < 100; ++i) sum += sample_number(keys, duration * (i + 0.5) / 100);
  return sum / 100;
}

void expect_walk(const Model& model, const RawClip& clip) {
  const std::vector<contacts::FootContact> found = contacts_of(model, clip);
  ASSERT_EQ(found.size(), 2);
  for (int i = 0; i < 40; ++i) {
    for (std::size_t side = 0; side < 2; ++side) {
      const int phase = (i + (side == 0 ? 0 : 10)) % 20;
      if (phase == 0 || phase == 12) continue;
      EXPECT_EQ(sample_number(found[side].foot, i / 20.0), phase < 12 ? 1 : 0) << side << " at " << i / 20.0;
    }
  }
}

TEST(Contacts, AreTheSameTravellingInPlaceAndWithRootMotionAtAnySize) {
  for (const Anatomy& anatomy : {Anatomy{}, Anatomy{.thigh = 2, .shin = 2, .yaw = 90, .axes = 4}}) {
    const Model model = build(anatomy, walking(anatomy), 2);
    expect_walk(model, model.clips[0]);
    expect_walk(model, build(anatomy, walking(anatomy, true), 2).clips[0]);
    expect_walk(model, must(extract_root_motion(model.clips[0], model.bones, BoneIndex(1))));
  }
}

TEST(Contacts, ThePauseBeforeTheFirstKeyIsNoStep) {
  const Anatomy anatomy;
  Model model = build(anatomy, [&](float time) { return walking(anatomy, true)(time + 0.2F); });
  RawClip& clip = model.clips[0];
  clip.duration += 0.08F;
  for (BoneTrack& track : clip.tracks) {
    for (Keys* keys : {&track.translation, &track.rotation, &track.scale}) {
      for (float& time : keys->times) time += 0.08F;
    }
  }
  const Keys left = contacts_of(model, clip)[0].foot;
  for (const double time : {0.0, 0.05, 0.08, 0.43, 0.93}) EXPECT_EQ(sample_number(left, time), 1) << time;
  for (const double time : {0.53, 0.83}) EXPECT_EQ(sample_number(left, time), 0) << time;
}

TEST(Contacts, AreFoundOnStairsAndOnAFloorThatIsNotAtZero) {
  const Anatomy anatomy;
  const Motion climbing = [&](float time) {
    Stand stand = walking(anatomy)(time);
    stand.seat.y += 0.2F * time - 0.1F;
    for (const std::string side : {"_l", "_r"}) {
      const Vec3 out = rotate(stand.turns["thigh" + side], -y_axis * anatomy.thigh) +
                       rotate(stand.turns["calf" + side], -y_axis * anatomy.shin);
      const float hip = rotate(stand.turns["pelvis"], x_axis * (side == "_l" ? 0.1F : -0.1F)).z;
      // The floor rises with the distance walked.
      reach(anatomy, "thigh" + side, out + y_axis * (0.08F + (out.z + hip) * 0.2F / (0.8F * anatomy.leg())),
            stand);
    }
    return stand;
  };
  const Model model = build(anatomy, climbing, 2);
  for (const double time : {0.3, 1.3})
    EXPECT_EQ(sample_number(contacts_of(model, model.clips[0])[0].foot, time), 1);
  for (const double time : {0.8, 1.8})
    EXPECT_EQ(sample_number(contacts_of(model, model.clips[0])[0].foot, time), 0);
}

TEST(Contacts, AFootHeldInTheAirOrSlidingAlongIsNotPlanted) {
  const Model stork = build({}, holding({}, {{"calf_l", turn(x_axis, 90)}}));
  EXPECT_EQ(share_down(contacts_of(stork, stork.clips[0])[0].foot, 1), 0);
  EXPECT_EQ(share_down(contacts_of(stork, stork.clips[0])[1].foot, 1), 1);
  const Model skater = build({}, [](float time) { return Stand{{0, 0.94F, 2 * time}}; });
  EXPECT_EQ(share_down(contacts_of(skater, skater.clips[0])[0].foot, 1), 0);
  const Model hanging = build({}, [](float) { return Stand{{0, 2, 0}}; });
  EXPECT_EQ(share_down(contacts_of(hanging, hanging.clips[0])[0].foot, 1), 0);
}

/// A walk has each foot planted for about half of the time, and a run for much less.
TEST(Contacts, RealWalksAndRunsHaveTheirGaitsShareOnTwoLegsAndFour) {
  struct Gait {
    const char *file, *clip;
    std::size_t feet;
    double least, most;
  };
  constexpr const char* library =
      "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf";
  for (const Gait& gait : {Gait{"locomotion/Male1_B3_Walk.bvh", "#0", 2, 0.4, 0.75},
                           {"locomotion/Male1_C03_Run.bvh", "#0", 2, 0.1, 0.45},
                           {library, "Idle_Loop", 2, 1, 1},
                           {library, "Walk_Loop", 2, 0.45, 0.75},
                           {library, "Jog_Fwd_Loop", 2, 0.1, 0.45},
                           {library, "Sprint_Loop", 2, 0.05, 0.4},
                           {"characters/Mesh2Motion_Fox.glb", "Walk", 4, 0.35, 0.8},
                           {"characters/Mesh2Motion_Fox.glb", "Run", 4, 0.04, 0.35},
                           {"characters/Quaternius_Wolf.glb", "AnimalArmature|Walk", 4, 0.35, 0.8}}) {
    NEED_DATA(path, gait.file);
    const Model model = must(import_model(path, {.meshes = false}));
    const RawClip& clip = *std::ranges::find(model.clips, gait.clip, &RawClip::name);
    const std::vector<contacts::FootContact> found = contacts_of(model, clip);
    EXPECT_EQ(found.size(), gait.feet) << gait.file;
    for (const contacts::FootContact& foot : found) {
      EXPECT_GE(share_down(foot.foot, clip.duration), gait.least) << gait.file << gait.clip;
      EXPECT_LE(share_down(foot.foot, clip.duration), gait.most) << gait.file << gait.clip;
    }
  }
}

}  // namespace
}  // namespace lissom::test

// Planted feet on real rigs: very large ones, and those of animals.
#include "authoring/contacts/contacts.hpp"
#include "mocap/anatomy.hpp"

namespace lissom::test {
namespace {

Vec3 part_at(const Model& model, std::span<const HumanoidBone> parts, const std::string& part, double time) {
  return position_at(model, model.bones[std::ranges::find(parts, part, &HumanoidBone::part)->bone.value].name,
                     time);
}

/// The way that it points in each frame.
std::vector<Vec3> shin_of(const Model& model, const std::string& side) {
  const std::vector<HumanoidBone> parts = guess_humanoid(model);
  std::vector<Vec3> shin;
  for (int frame = 0; frame <= static_cast<int>(model.clips[0].duration * 30); ++frame) {
    shin.push_back(normalized(part_at(model, parts, side + "Foot", frame / 30.0) -
                              part_at(model, parts, side + "LowerLeg", frame / 30.0)));
  }
  return shin;
}

float degrees_between(Vec3 a, Vec3 b) { return math::degrees(2 * std::asin(length(a - b) / 2)); }

TEST(RealFeet, LongToesPushOffWithoutFlickingTheShin) {
  NEED_DATA(path, "characters/KayKit_Knight.glb");
  const Model knight = must(import_model(path, {.meshes = false}));
  for (const char* file : {"locomotion/Male1_C03_Run.bvh", "locomotion/Male1_C11_RunTurnLeft90.bvh"}) {
    const Model source = must(import_model(data_file(file))), model = playing(source, knight);
    for (const std::string side : {"left", "right"}) {
      const std::vector<Vec3> theirs = shin_of(source, side), ours = shin_of(model, side);
      for (std::size_t i = 1; i < theirs.size(); ++i) {
        // A shin that is about level is in the middle of its swing, far from the ground.
        if (degrees_between(theirs[i - 1], -y_axis) > 75) continue;
        EXPECT_LT(degrees_between(ours.at(i), ours[i - 1]), degrees_between(theirs[i], theirs[i - 1]) + 20)
            << file << side << i;
      }
    }
  }
}

/// A planted paw goes as far as the source's does, to the scale of the hind legs.
TEST(RealFeet, AllFourStayPlantedOnAnotherAnimal) {
  NEED_DATA(path, "characters/Mesh2Motion_Fox.glb");
  Model source = must(import_model(path, {.meshes = false}));
  std::erase_if(source.clips, [](const RawClip& clip) { return clip.name != "Walk"; });
  const Model model = playing(source, must(import_model(data_file("characters/Fox.glb"), {.meshes = false})));
  const auto theirs = contacts::find_feet(source.bones, guess_humanoid(source)),
             ours = contacts::find_feet(model.bones, guess_humanoid(model));
  ASSERT_EQ(theirs.size(), 4);
  ASSERT_EQ(ours.size(), 4);
  const auto found = contacts::find_contacts(source.clips[0], source.bones, theirs);
  const auto step = [](const Model& rig, BoneIndex bone, double time) {
    const std::string& name = rig.bones[bone.value].name;
    return (position_at(rig, name, time + 1 / 24.0) - position_at(rig, name, time)) * Vec3{1, 0, 1};
  };
  for (std::size_t foot = 0; foot < 4; ++foot) {
    int planted = 0;
    for (int frame = 1; frame < 24; ++frame) {
      const double time = frame / 24.0;
      if (sample_number(found[foot].foot, time) == 0 || sample_number(found[foot].foot, time + 1 / 24.0) == 0)
        continue;
      ++planted;
      const auto slip = [&](BoneIndex contacts::Foot::* joint) {
        if (!(ours[foot].*joint)) return INFINITY;
        return length(step(model, ours[foot].*joint, time) * (1 / ours[0].leg_length) -
                      step(source, theirs[foot].*joint, time) * (1 / theirs[0].leg_length));
      };
      EXPECT_LT(std::min(slip(&contacts::Foot::ankle), slip(&contacts::Foot::toe)), 0.01)
          << foot << " in frame " << frame;
    }
    EXPECT_GE(planted, 6) << foot;
  }
}

/// The demo's vault has the left wrist 4 cm above a ledge of 0.9 m and 3 cm beyond its edge, from 0.7 to 0.9
/// s. It ends on the ledge, 0.5 m beyond the edge.
void expect_hand_and_feet_on_one_ledge(const Model& target) {
  Model source = must(import_model("demo/moves.glb", {.meshes = false}));
  std::erase_if(source.clips, [](const RawClip& clip) { return clip.name != "Vault"; });
  const Model model = playing(source, target);
  const std::vector<HumanoidBone> parts = guess_humanoid(model);
  const Vec3 travel = part_at(model, parts, "hips", 1.8) - part_at(model, parts, "hips", 0);
  const float scale = travel.y / 0.9F;
  const Vec3 first = part_at(model, parts, "leftHand", 0.7);
  // The knight's ankles are so high that its floor is taken to be 3 cm up.
  EXPECT_NEAR(first.y, 0.94F * scale, 0.035F);
  EXPECT_NEAR(std::fabs(travel.z - first.z), 0.47F * scale, 0.02F);
  for (const double time : {0.8, 0.9})
    EXPECT_LT(length(part_at(model, parts, "leftHand", time) - first), 0.003F) << time;
  // The source's hips rise at over 1 m/s from the jump until the hand is down.
  for (int frame = 33; frame < 42; ++frame) {
    EXPECT_GT(part_at(model, parts, "hips", (frame + 1) / 60.0).y,
              part_at(model, parts, "hips", frame / 60.0).y)
        << frame;
  }
}

TEST(Handholds, AVaultOnOtherProportionsLandsOnTheLedgeThatItsHandIsOn) {
  expect_hand_and_feet_on_one_ledge(build({.upper_arm = 0.24F, .forearm = 0.22F, .trunk = 0.62F}));
}

TEST(Handholds, SoDoesOneOnRealCharacters) {
  for (const char* file : {"vrm/Godette.vrm", "characters/KayKit_Knight.glb",
                           "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf"}) {
    SCOPED_TRACE(file);
    NEED_DATA(path, file);
    expect_hand_and_feet_on_one_ledge(must(import_model(path, {.meshes = false})));
  }
}

}  // namespace
}  // namespace lissom::test

// Seeded targets on seeded humanoids.
#include "body_ik/figure.hpp"

namespace lissom::test {
namespace {

/// A pose that a person can stand in: a squat, a bow and a turn with the weight over the feet, and both hands
/// somewhere in front or to their own side.
Stand random_stand(const Anatomy& anatomy, Random& random) {
  const float bow = random.number(-8, 65), twist = random.number(-35, 35), lean = random.number(-12, 12);
  const Quat chest = turn(x_axis, bow) * turn(z_axis, lean) * turn(y_axis, twist);
  const Vec3 overhang = rotate(chest, y_axis * anatomy.trunk) * Vec3{1, 0, 1};
  Stand stand{y_axis * (ankle_height + anatomy.leg() * random.number(0.55F, 0.95F)) - overhang * 0.42F};
  stand.turns = {{"pelvis", turn(x_axis, bow / 2)}, {"spine_01", chest}};
  for (const auto& [side, out] : {std::pair{std::string("_l"), 1.0F}, {"_r", -1.0F}}) {
    const Vec3 direction =
        normalized(Vec3{out * random.number(-0.3F, 1), random.number(-1, 1), random.number(0, 1)});
    const float distance = (anatomy.upper_arm + anatomy.forearm) * random.number(0.4F, 0.99F);
    reach(anatomy, "upperarm" + side, rotate(chest, direction) * distance, stand);
  }
  return stand;
}

TEST(RandomTargets, ThoseThatAPersonCanReachAreMetWithin5mmAtOnce) {
  float worst = 0, feet = 0;
  for (std::uint64_t seed = 1; seed <= 15; ++seed) {
    const Anatomy anatomy = random_anatomy(seed);
    Random random(seed + 100);
    const Model model = build(anatomy, [&](float) { return random_stand(anatomy, random); }, 2);
    Puppet shown(model, fmt::format(R"("out": {{"type": "clip", "clip": "{}"}})", model.clips[0].name));
    Puppet one = reaching(model, effectors({"hand_l"})),
           two = reaching(model, effectors({"hand_l", "hand_r"}));
    for (int i = 0; i < 59; ++i) {
      shown.step(1.0F / 30);
      for (Puppet* puppet : {&one, &two}) {
        // A frame with no weight makes the node forget its last pose.
        puppet->with("w", 0.0F).step(tick).with("w", 1.0F);
        puppet->with("a", shown.at("hand_l")).with("b", shown.at("hand_r")).step(tick);
        float miss = length(puppet->at("hand_l") - shown.at("hand_l"));
        if (puppet == &two) miss = std::max(miss, length(puppet->at("hand_r") - shown.at("hand_r")));
        EXPECT_LT(miss, 0.005F) << "seed " << seed << ", pose " << i
                                << (puppet == &two ? ", both hands" : "");
        worst = std::max(worst, miss);
        for (const char* foot : {"foot_l", "foot_r", "ball_l", "ball_r"})
          feet = std::max(feet, length(puppet->at(foot) - rest_of(*puppet, foot)));
      }
    }
  }
  EXPECT_LT(feet, 0.001F);
  RecordProperty("worst_miss", std::to_string(worst));
  RecordProperty("feet", std::to_string(feet));
}

TEST(RandomTargets, ThoseThatMoveThroughAPersonsReachAreFollowedWithin5mm) {
  float worst = 0, fastest = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const Anatomy anatomy = random_anatomy(seed);
    Random random(seed + 300);
    const Model model = build(anatomy, [&](float) { return random_stand(anatomy, random); }, 0.2F);
    Puppet shown(model, R"("out": {"type": "clip", "clip": "move"})");
    Puppet puppet = reaching(model, effectors({"hand_l", "hand_r"}));
    puppet.with("w", 0.0F).step(tick).with("w", 1.0F);
    Tracker tracker;
    // Each pose passes into the next in a second.
    for (int frame = 0; frame < 350; ++frame) {
      shown.step(tick / 30);
      puppet.with("a", shown.at("hand_l")).with("b", shown.at("hand_r")).step(tick);
      const float miss = std::max(length(puppet.at("hand_l") - shown.at("hand_l")),
                                  length(puppet.at("hand_r") - shown.at("hand_r")));
      EXPECT_LT(miss, 0.005F) << "seed " << seed << ", frame " << frame;
      worst = std::max(worst, miss);
      fastest = std::max(fastest, tracker.step(puppet));
    }
  }
  EXPECT_LT(fastest, 0.08F);
  RecordProperty("worst_miss", std::to_string(worst));
  RecordProperty("fastest", std::to_string(fastest));
}

/// Goes in straight lines between random points of a box, a centimetre in each frame.
struct Wanderer {
  Vec3 step(Random& random) {
    if (length(goal - at) < 0.01F) goal = centre + random.vector(-1, 1) * extent;
    return at = at + normalized(goal - at) * 0.01F;
  }
  Vec3 centre, extent, at = centre, goal = centre;
};

class Wandering : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Effectors, Wandering, ::testing::Values(1, 2, 3, 4));

TEST_P(Wandering, TargetsNeverBendAJointBackwardsStretchABoneOrGiveAJump) {
  const int count = GetParam();
  const std::string keys = count == 1   ? effectors({"hand_l"})
                           : count == 2 ? effectors({"hand_l", "hand_r"})
                           : count == 3 ? effectors({"hand_l", "hand_r", "foot_l"})
                                        : effectors({"hand_l", "hand_r", "foot_l", "head"});
  float fastest = 0, stretch = 0, least_bend = 0, most_bend = 0, slide = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Puppet puppet = reaching(build(random_anatomy(seed)), keys);
    Random random(seed + 200);
    // The boxes hold the body itself, the space behind it, and much that is out of reach.
    Wanderer targets[] = {{{0, 1.1F, 0}, {1.2F, 1.1F, 1.2F}},
                          {{0, 1.2F, 0}, {0.6F, 0.6F, 0.6F}},
                          {{0.2F, 0.5F, 0}, {0.6F, 0.45F, 0.7F}},
                          {{0, 1.3F, 0.1F}, {0.4F, 0.4F, 0.4F}}};
    Tracker tracker;
    for (int frame = 0; frame < 1200; ++frame) {
      for (int i = 0; i < count; ++i)
        puppet.with(std::string(1, static_cast<char>('a' + i)), targets[i].step(random));
      const float moved = tracker.step(puppet.step(tick));
      EXPECT_LT(moved, 0.07F) << "seed " << seed << ", frame " << frame << ", " << tracker.fastest;
      fastest = std::max(fastest, moved);
      slide = std::max(slide, length(puppet.at("ball_r") - rest_of(puppet, "ball_r")));
      if (frame % 4 != 0) continue;
      stretch = std::max(stretch, stretch_of(puppet));
      for (const std::string side : {"_l", "_r"}) {
        for (const float bend :
             {bend_of(puppet, "thigh" + side, "calf" + side, "foot" + side, -z_axis),
              bend_of(puppet, "upperarm" + side, "lowerarm" + side, "hand" + side, z_axis)}) {
          least_bend = std::min(least_bend, bend);
          most_bend = std::max(most_bend, bend);
        }
      }
    }
    EXPECT_TRUE(puppet.is_finite());
  }
  EXPECT_LT(stretch, 1e-5F);
  EXPECT_GT(least_bend, -0.1F);
  EXPECT_LT(most_bend, 150.1F);
  EXPECT_LT(slide, 0.001F);
  RecordProperty("fastest", std::to_string(fastest));
}

}  // namespace
}  // namespace lissom::test

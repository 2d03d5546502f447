#include <algorithm>

#include "rig.hpp"

namespace lissom::test {
namespace {

using math::degrees;
using math::radians;

constexpr float thickness = 0.01F;  // A bone of 10 cm has a box 2 cm across.
const BoneIndex anchor(0);

LimitSettings plane(Vec3 point, Vec3 normal) {
  return {LimitShape::plane, anchor, point, normalized(normal)};
}
LimitSettings sphere(Vec3 center, float radius, bool inside = false) {
  return {LimitShape::sphere, anchor, center, center, radius, inside};
}
LimitSettings capsule(Vec3 a, Vec3 b, float radius, bool inside = false) {
  return {LimitShape::capsule, anchor, a, b, radius, inside};
}

float depth_of(Vec3 point, const LimitSettings& collider) {
  if (collider.shape == LimitShape::plane) return dot(collider.a - point, collider.b);
  const Vec3 axis = collider.b - collider.a;
  const float t =
      axis == Vec3{} ? 0 : std::clamp(dot(point - collider.a, axis) / dot(axis, axis), 0.0F, 1.0F);
  return (collider.radius.value - length(point - collider.a - axis * t)) * (collider.inside ? -1.0F : 1.0F);
}

float deepest(const Rig& rig, const std::vector<LimitSettings>& colliders,
              Collision collision = Collision::capsule) {
  const float radius =
      collision == Collision::center ? 0 : (collision == Collision::outer_sphere ? 0.05196F : thickness);
  const int samples = collision == Collision::capsule ? 8 : 0;
  float most = -1;
  Vec3 start = rig.at(1);
  for (std::size_t bone = 1; bone <= 5; ++bone) {
    const Vec3 end = rig.at(bone + 1);
    for (int i = 0; i <= samples; ++i) {
      const Vec3 point = lerp(start, end, samples > 0 ? static_cast<float>(i) / 8 : 0.5F);
      for (const LimitSettings& collider : colliders)
        most = std::max(most, depth_of(point, collider) + radius);
    }
    start = end;
  }
  return most;
}

const std::vector<std::vector<LimitSettings>> arrangements = {
    {plane({0.06F, 0, 0}, {-1, 0, 0})},
    {plane({0, -0.35F, 0}, {0.1F, 1, 0})},
    {sphere({0.1F, -0.25F, 0.01F}, 0.12F)},
    {sphere({0.08F, -0.15F, 0}, 0.08F), sphere({-0.07F, -0.38F, 0.03F}, 0.1F)},
    {sphere({0, -0.2F, 0}, 0.32F, true)},
    {sphere({0.02F, -0.1F, 0}, 0.25F, true)},
    {capsule({0.05F, -0.3F, -0.3F}, {0.05F, -0.3F, 0.3F}, 0.08F)},
    {capsule({0.1F, -0.12F, 0}, {0.1F, -0.6F, 0}, 0.1F)},
    {capsule({0, 0, 0}, {0, -0.5F, 0}, 0.1F, true)},
    {plane({0, -0.4F, 0}, {0, 1, 0}), plane({0.1F, 0, 0}, {-1, 0, 0}), sphere({-0.1F, -0.3F, 0}, 0.1F)},
};

void shake(Rig& rig, double seconds, const std::function<void()>& after, double fps = 60) {
  const double start = rig.time;
  rig.run(seconds, [&](double t) { rig.frame.transform.position = shaken(t - start); }, after, fps);
}

class Shaken : public ::testing::TestWithParam<Collision> {};

TEST_P(Shaken, At4gNoBodyIsMoreThan2MillimetresIntoACollider) {
  for (std::size_t i = 0; i < arrangements.size(); ++i) {
    for (const double fps : {30, 144}) {
      Rig rig({.collision = GetParam()}, arrangements[i]);
      rig.run(1);
      float worst = -1;
      shake(rig, 4, [&] { worst = std::max(worst, deepest(rig, arrangements[i], GetParam())); }, fps);
      EXPECT_LT(worst, 0.002F) << "arrangement " << i << " at " << fps;
      EXPECT_GT(worst, -0.002F) << "arrangement " << i << " was never touched";
    }
  }
}

TEST_P(Shaken, ComesToRestAgainstACollider) {
  for (std::size_t i = 0; i < arrangements.size(); ++i) {
    Rig rig({.collision = GetParam()}, arrangements[i], {.sleep = false});
    shake(rig, 1, {});
    rig.run(20);
    EXPECT_LT(rig.restlessness(), 1e-4F) << "arrangement " << i;
    EXPECT_LT(deepest(rig, arrangements[i], GetParam()), 2e-4F) << "arrangement " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Colliders, Shaken,
                         ::testing::Values(Collision::capsule, Collision::center, Collision::inner_sphere,
                                           Collision::outer_sphere));

TEST(JointLimits, ConeAndTwistHoldAndTheChainKeepsItsLength) {
  for (const float cone : {0.0F, 3.0F, 20.0F, 60.0F}) {
    Rig rig({.cone = radians(cone), .twist = radians(10)});
    float widest = 0, most_twist = 0;
    rig.run(
        5,
        [&](double t) {
          rig.frame.transform.position = shaken(t);
          rig.frame.transform.rotation = turn({0, 1, 0}, 90 * std::sin(9 * t));
        },
        [&] {
          for (std::size_t bone = 1; bone <= 5; ++bone) {
            const Quat q = rig.rotation(bone);
            widest = std::max(widest, degrees(2 * std::asin(std::hypot(q.x, q.z))));
            most_twist = std::max(most_twist, degrees(2 * std::atan(std::fabs(q.y / q.w))));
            ASSERT_NEAR(length(rig.at(bone + 1) - rig.at(bone)), 0.1F, 1e-6F);
          }
        });
    EXPECT_NEAR(widest, cone, 0.1F);
    EXPECT_NEAR(most_twist, 10, 0.1F);
  }
}

TEST(JointLimits, EulerAnglesHoldWithTheNarrowestInTheMiddle) {
  const AxisRanges ranges{
      {radians(-10), radians(50)}, {radians(-5), radians(5)}, {radians(-30), radians(20)}};
  Rig rig({.angular = ranges});
  Bounds seen;
  shake(rig, 6, [&] {
    const Matrix m = to_matrix({.rotation = rig.rotation(3)});
    seen =
        including(seen, {degrees(std::atan2(-m.rows[1][2], m.rows[2][2])), degrees(std::asin(m.rows[0][2])),
                         degrees(std::atan2(-m.rows[0][1], m.rows[0][0]))});
  });
  EXPECT_TRUE(near(seen.min, {-10, -5, -30}, 0.1F));
  EXPECT_TRUE(near(seen.max, {50, 5, 20}, 0.1F));
}

TEST(JointLimits, AHingeTurnsAboutItsAxisAlone) {
  Rig rig({.angular = AxisRanges{.x = AxisRange::free()}});
  float furthest = 0;
  shake(rig, 4, [&] {
    ASSERT_NEAR(rig.tip().x, 0, 1e-5F);
    furthest = std::max(furthest, std::fabs(rig.tip().z));
  });
  EXPECT_GT(furthest, 0.1F);
}

TEST(JointLimits, ALongChainHangsOnItsCones) {
  const ChainSettings chain = strand_chain({.cone = radians(2)}, 20);
  Rig rig(strand_skeleton(20, {0.02F, 0, 0}), {.chains = {&chain, 1}, .sleep = false});
  rig.run(10);
  Vec3 expected;
  for (int i = 1; i <= 20; ++i) expected = expected + rotate(turn({0, 0, 1}, -2 * i), {0.02F, 0, 0});
  EXPECT_TRUE(near(rig.tip(), expected));
  EXPECT_LT(rig.restlessness(), 1e-5F);
}

TEST(JointLimits, LinearAxesAreFreeLimitedOrLocked) {
  Rig rig({.linear = AxisRanges{{-0.02F, 0.03F}, {-0.01F, 0}, {}}});
  Bounds seen;
  shake(rig, 4, [&] { seen = including(seen, rig.at(1)); });
  EXPECT_TRUE(near(seen.min, {-0.02F, -0.01F, 0}, 1e-5F));
  EXPECT_TRUE(near(seen.max, {0.03F, 0, 0}, 1e-5F));
}

TEST(Colliders, AFreeBodyComesToLieOnAPlane) {
  const AxisRange free = AxisRange::free();
  const ChainSettings chain = strand_chain({.linear = AxisRanges{free, free, free}}, 1);
  const LimitSettings floor = plane({0, -1, 0}, {0, 1, 0});
  Rig rig(strand_skeleton(1, {0.06F, -0.08F, 0}), {.chains = {&chain, 1}, .limits = {&floor, 1}});
  rig.run(10, {}, [&] { ASSERT_GT(std::min(rig.at(1).y, rig.tip().y), -1 + thickness - 0.002F); });
  EXPECT_NEAR(rig.at(1).y, -1 + thickness, 1e-4F);
  EXPECT_NEAR(rig.tip().y, -1 + thickness, 1e-4F);
}

TEST(Colliders, BeatAnglesAndSpringsButNotALinearLock) {
  const std::vector colliders{sphere({0.03F, -0.3F, 0}, 0.1F)};
  for (const BodySettings& body : {BodySettings{.cone = radians(1)}, BodySettings{.angular_spring = 500}}) {
    Rig rig(body, colliders);
    rig.run(3);
    EXPECT_LT(deepest(rig, colliders), 0.002F);
    EXPECT_LT(rig.restlessness(), 1e-4F);
  }
  Rig buried({}, {sphere({0, -0.02F, 0.01F}, 0.1F)});
  buried.run(15);
  EXPECT_EQ(buried.at(1), Vec3{});
  EXPECT_GT(length(buried.at(2) - Vec3{0, -0.02F, 0.01F}), 0.108F);
  EXPECT_LT(buried.restlessness(), 1e-4F);
}

TEST(Colliders, AFastSpherePushesAStrandInsteadOfPassingThrough) {
  for (const float speed : {6.0F, 20.0F}) {
    for (const float start : {1.0F, 1.03F, 1.07F, 1.12F, 1.16F}) {
      auto bones = strand_bones(5, {0, -0.1F, 0});
      bones.push_back({"ball"});
      const ChainSettings chain = strand_chain();
      const LimitSettings ball{LimitShape::sphere, BoneIndex(7), {}, {}, 0.05F};
      Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}, .limits = {&ball, 1}});
      float pushed = 0;
      rig.run(
          0.5,
          [&](double t) {
            rig.animated.set_translation(rig.compact(7), {speed * static_cast<float>(t) - start, -0.33F, 0});
          },
          [&] {
            pushed = std::max(pushed, rig.at(4).x);
            ASSERT_LT(deepest(rig, {sphere(rig.at(7), 0.05F)}), 0.002F);
          },
          30);
      EXPECT_GT(pushed, 0.15F) << speed << " m/s from " << start;
    }
  }
}

TEST(Colliders, AStrandIsShownInFrontOfTheFastSphereThatHitsIt) {
  for (const int fps : {30, 60, 144}) {
    for (const float start : {0.7F, 0.676F, 0.652F, 0.604F, 0.556F}) {
      auto bones = strand_bones(5, {0, -0.1F, 0});
      bones.push_back({"ball"});
      const ChainSettings chain = strand_chain();
      const LimitSettings ball{LimitShape::sphere, BoneIndex(7), {}, {}, 0.05F};
      Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}, .limits = {&ball, 1}});
      rig.run((start + 0.12) / 6,
              [&](double t) {
                rig.animated.set_translation(rig.compact(7), {6 * static_cast<float>(t) - start, -0.35F, 0});
              },
              [&] { EXPECT_GT(rig.at(5).x, rig.at(7).x) << fps << " frames a second, from " << start; }, fps);
    }
  }
}

TEST(Colliders, OneThatOutrunsItsRadiusIsNeverShownPastAStrand) {
  for (const float speed : {8.0F, 12.0F, 20.0F, 50.0F}) {
    for (const int fps : {30, 60, 144, 500}) {
      for (const float start : {0.7F, 0.676F, 0.652F, 0.604F, 0.556F}) {
        auto bones = strand_bones(5, {0, -0.1F, 0});
        bones.push_back({"ball"});
        const ChainSettings chain = strand_chain();
        const LimitSettings ball{LimitShape::sphere, BoneIndex(7), {}, {}, 0.03F};
        Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}, .limits = {&ball, 1}});
        // Beyond 15 cm, the strand has slipped over it.
        for (int frame = 0; speed * static_cast<float>(frame) < (start + 0.15F) * static_cast<float>(fps);
             ++frame) {
          const float x = speed * static_cast<float>(frame) / static_cast<float>(fps) - start;
          rig.animated.set_translation(rig.compact(7), {x, -0.35F, 0});
          rig.tick(1 / static_cast<float>(fps));
          EXPECT_GT(std::max(rig.at(4).x, rig.at(5).x), x)
              << speed << " m/s, " << fps << " frames a second, from " << start;
        }
      }
    }
  }
}

TEST(Colliders, AStrandThatStartsBetweenTwoThatOverlapIsShownClearOfBoth) {
  for (const float apart : {0.04F, 0.065F, 0.078F}) {
    for (const float half_length : {0.0F, 0.2F}) {
      const std::vector colliders{
          capsule({-apart, -0.3F, -half_length}, {-apart, -0.3F, half_length}, 0.08F),
          capsule({apart, -0.29F, -half_length}, {apart, -0.29F, half_length}, 0.08F)};
      Rig rig({}, colliders);
      float worst = -1;
      const auto look = [&] { worst = std::max(worst, deepest(rig, colliders)); };
      rig.run(1, {}, look);
      shake(rig, 2, look);
      EXPECT_NEAR(worst, 0, 0.002F) << apart << ", " << half_length;
    }
  }
}

TEST(Colliders, HoldOnlyTheChainsOfTheirGroups) {
  ChainSettings chain = strand_chain();
  LimitSettings floor = plane({0, -0.2F, 0}, {0.1F, 1, 0});
  floor.groups = 2;
  for (const std::uint64_t groups : {1, 3}) {
    chain.groups = groups;
    Rig rig(strand_skeleton(), {.chains = {&chain, 1}, .limits = {&floor, 1}});
    rig.run(2);
    EXPECT_EQ(rig.tip().y < -0.49F, groups == 1);
  }
}

/// Three strands side by side, 10 cm apart. The wind does not move the first.
Rig curtain(bool linked) {
  std::vector<Bone> bones{{"anchor"}};
  std::vector<ChainSettings> chains;
  std::vector<LinkSettings> links;
  static const std::string names = "abcdefghijklmno";
  for (std::size_t i = 0; i < 15; ++i) {
    const std::size_t row = i % 5, strand = i / 5;
    const Vec3 place = row == 0 ? Vec3{0.1F * static_cast<float>(strand), 0, 0} : Vec3{0, -0.1F, 0};
    bones.push_back({std::string_view(names).substr(i, 1), BoneIndex(row == 0 ? 0 : i), {place}});
    if (row == 0) chains.push_back({.bone = BoneIndex(i + 1), .branch = true});
    if (linked && strand > 0) links.push_back({BoneIndex(i - 4), BoneIndex(i + 1)});
  }
  chains[0].body.wind_scale = 0;
  return {must(Skeleton::create(bones)), {.chains = chains, .links = links, .sleep = false}};
}

TEST(Links, KeepNeighbouringChainsTogetherAndComeToRest) {
  for (const bool linked : {false, true}) {
    Rig rig = curtain(linked);
    rig.frame.wind = {4, 0, 2};
    rig.frame.tuning.gust = 0;
    float widest = 0;
    shake(rig, 3, [&] { widest = std::max(widest, length(rig.at(5) - rig.at(10))); });
    rig.run(15);
    EXPECT_LT(rig.restlessness(), 1e-4F);
    const float apart = length(rig.at(5) - rig.at(10));
    if (linked) {
      EXPECT_LT(widest, 0.125F);
      EXPECT_LT(apart, 0.112F);
    } else {
      EXPECT_GT(apart, 0.25F);
    }
  }
}

}  // namespace
}  // namespace lissom::test

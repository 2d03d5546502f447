// The motion against its formulas.
#include "rig.hpp"

namespace lissom::test {
namespace {

Rig one_body(const BodySettings& body, float damping = 0) {
  const ChainSettings chain = strand_chain(body, 1);
  Rig rig(strand_skeleton(1, {0, -0.5F, 0}), {.chains = {&chain, 1}});
  rig.frame.tuning.linear_damping = rig.frame.tuning.angular_damping = damping;
  return rig;
}

/// Releases the body from a turn, about which the animation then knows nothing.
void release(Rig& rig, Vec3 axis, double degrees) {
  rig.animated.set_rotation(rig.compact(1), turn(axis, degrees));
  rig.tick(0);
  rig.animated.set_rotation(rig.compact(1), {});
}

TEST(Physics, APresetHangsALoneBoneWhereItsMeshIs) {
  std::vector<Bone> bones = strand_bones(1, {});
  bones.resize(2);
  bones[1].rest.translation = {0, 0.3F, 0};
  bones[1].bounds = {{-0.2F, -0.8F, -0.02F}, {0.2F, 0, 0.02F}};
  const ChainSettings cape{.bone = BoneIndex(1), .preset = ChainPreset::cape};
  Rig rig(must(Skeleton::create(bones)), {.chains = {&cape, 1}});
  release(rig, {1, 0, 0}, 20);
  rig.run(5);
  EXPECT_TRUE(near(rotate(rig.rotation(1), {0, -1, 0}), {0, -1, 0}, 0.01F));
}

struct Swing {
  double period;
  double first_peak, last_peak, between_peaks;
};

Swing watch(Rig& rig, double seconds, const std::function<double()>& value) {
  constexpr double fps = 120;
  std::vector<double> samples;
  rig.run(seconds, {}, [&] { samples.push_back(value()); }, fps);
  std::vector<double> crossings;
  std::vector<std::size_t> peaks;
  for (std::size_t i = 3; i + 1 < samples.size(); ++i) {
    const double now = samples[i], next = samples[i + 1];
    if (now < 0 && next >= 0) crossings.push_back((static_cast<double>(i) + now / (now - next)) / fps);
    if (now > 0 && now > samples[i - 1] && now >= next) peaks.push_back(i);
  }
  if (crossings.size() < 2 || peaks.size() < 2) return {};
  return {(crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1),
          samples[peaks.front()], samples[peaks.back()],
          static_cast<double>(peaks.back() - peaks.front()) / fps};
}

double angle_about_z(const Rig& rig) { return std::atan2(rig.tip().x, -rig.tip().y); }

TEST(Pendulum, HasThePeriodOfItsBox) {
  for (const auto& [box, arm] : {std::pair{Vec3{0.1F, 0.5F, 0.1F}, 0.25F},
                                 {Vec3{0.001F, 0.001F, 0.001F}, 0.1F},
                                 {Vec3{0.6F, 0.3F, 0.01F}, 0.1F},
                                 {Vec3{0.02F, 0.06F, 0.02F}, 0.03F},
                                 {Vec3{0.2F, 0.2F, 0.2F}, 1.0F}}) {
    Rig rig = one_body({.box = box, .offset = Vec3{0, -arm, 0}});
    release(rig, {0, 0, 1}, 4);
    const double expected =
        2 * pi * std::sqrt((arm * arm + (box.x * box.x + box.y * box.y) / 12) / (gravity * arm));
    const Swing swing = watch(rig, 10, [&] { return angle_about_z(rig); });
    EXPECT_NEAR(swing.period / expected, 1, 0.005) << "arm " << arm;
    EXPECT_NEAR(swing.last_peak / swing.first_peak, 1, 0.01) << "arm " << arm;
  }
}

TEST(Pendulum, KeepsAWideSwing) {
  Rig rig = one_body({});
  release(rig, {0, 0, 1}, 90);
  EXPECT_NEAR(watch(rig, 10, [&] { return angle_about_z(rig) * 180 / pi; }).last_peak, 90, 2);
}

TEST(Pendulum, UndampedChainKeepsItsEnergy) {
  for (const double degrees : {10, 45, 90}) {
    Rig rig;
    rig.frame.tuning.linear_damping = rig.frame.tuning.angular_damping = 0;
    release(rig, {0, 0, 1}, degrees);
    const auto height = [&] {
      float sum = 0;
      for (std::size_t i = 1; i <= 5; ++i) sum += (rig.at(i).y + rig.at(i + 1).y) / 10;
      return sum + 0.25F;
    };
    const float start = height();
    float highest = 0;
    rig.run(30, {}, [&] { highest = std::max(highest, height()); });
    EXPECT_LT(highest, start * 1.02F) << degrees;

    // Each bone is a box of 10 by 2 cm. Energy is over the chain's weight, as a height.
    const auto bone = [&](std::size_t i) {
      return std::pair((rig.at(i) + rig.at(i + 1)) * 0.5F, rig.at(i + 1) - rig.at(i));
    };
    double energy = 0;
    for (int frame = 0; frame < 120; ++frame) {
      std::pair<Vec3, Vec3> before[5];
      for (std::size_t i = 0; i < 5; ++i) before[i] = bone(i + 1);
      rig.tick(1.0F / 120);
      energy += height() / 120;
      for (std::size_t i = 0; i < 5; ++i) {
        const Vec3 velocity = (bone(i + 1).first - before[i].first) * 120,
                   swing = (bone(i + 1).second - before[i].second) * 120;
        energy += (dot(velocity, velocity) + dot(swing, swing) * 1.04 / 12) / (2 * gravity) / 5 / 120;
      }
    }
    EXPECT_NEAR(energy / start, 1, 0.15) << degrees;
  }
}

// The energy is half kinetic on average, so the swing shrinks with the square root of what velocity keeps.
TEST(Damping, LosesItsFractionOfVelocityEachSecond) {
  for (const float damping : {0.3F, 0.7F}) {
    Rig rig = one_body({}, damping);
    release(rig, {0, 0, 1}, 5);
    const Swing swing = watch(rig, 5, [&] { return angle_about_z(rig); });
    EXPECT_NEAR(swing.last_peak / swing.first_peak / std::pow(1 - damping, swing.between_peaks / 2), 1, 0.02);
  }
}

TEST(Damping, SlowsAFreeBodyExponentially) {
  const AxisRange free = AxisRange::free();
  Rig rig = one_body({.linear = AxisRanges{free, free, free}}, 0.7F);
  rig.frame.tuning.gravity_scale = 0;
  rig.tick(0);
  rig.frame.transform.position.x = 2 * frame_time;
  rig.tick();
  const auto speed_after_a_second = [&] {
    rig.run(1 - frame_time);
    const float before = rig.at(1).x;
    rig.tick();
    return (rig.at(1).x - before) / frame_time;
  };
  EXPECT_NEAR(speed_after_a_second(), 2 * 0.3, 0.01);
  EXPECT_NEAR(speed_after_a_second(), 2 * 0.09, 0.003);
}

TEST(Spring, AngularHasItsFrequencyAboutEveryAxisAndAddsNoDamping) {
  for (const float hertz : {0.5F, 2.0F, 5.0F, 8.0F, 12.0F, 15.0F}) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      Rig rig = one_body({.box = Vec3{0.3F, 0.5F, 0.05F}, .angular_spring = hertz});
      rig.frame.tuning.gravity_scale = 0;
      release(rig, axis, 20);
      const Swing swing =
          watch(rig, 8 / hertz, [&] { return dot(to_rotation_vector(rig.rotation(1)), axis); });
      EXPECT_NEAR(swing.period * hertz, 1, 0.01) << hertz;
      EXPECT_NEAR(swing.last_peak / swing.first_peak, 1, 0.04) << hertz;
    }
  }
}

TEST(Spring, LinearHasItsFrequencyAndSag) {
  for (const float hertz : {1.0F, 3.0F, 6.0F}) {
    Rig rig = one_body({.linear = AxisRanges{.y = AxisRange::free()}, .linear_spring = hertz});
    const double sag = gravity / std::pow(2 * pi * hertz, 2);
    rig.tick(0);
    const Swing swing = watch(rig, 8 / hertz, [&] { return rig.at(1).y + sag; });
    EXPECT_NEAR(swing.period * hertz, 1, 0.01);
    EXPECT_NEAR(swing.last_peak / sag, 1, 0.05);
    rig.frame.tuning.linear_damping = 0.99F;
    rig.run(5);
    EXPECT_NEAR(-rig.at(1).y / sag, 1, 0.03);
  }
}

TEST(Spring, PullsToItsTargets) {
  const AxisRange wide{-1, 1};
  Rig rig = one_body({.linear = AxisRanges{wide, wide, wide},
                      .linear_spring = 2,
                      .angular_spring = 2,
                      .spring_damping = 1,
                      .linear_target = Vec3{0.1F, 0.2F, -0.3F},
                      .angular_target = turn({1, 0, 0}, 70)});
  rig.frame.tuning.gravity_scale = 0;
  rig.run(8);
  EXPECT_TRUE(near(rig.at(1), {0.1F, 0.2F, -0.3F}));
  EXPECT_TRUE(near(rig.rotation(1), turn({1, 0, 0}, 70)));
}

TEST(Spring, DampingRatioSetsTheDecay) {
  Rig rig = one_body({.angular_spring = 2, .spring_damping = 0.05F});
  rig.frame.tuning.gravity_scale = 0;
  release(rig, {0, 0, 1}, 10);
  const Swing swing = watch(rig, 3, [&] { return angle_about_z(rig); });
  EXPECT_NEAR(swing.last_peak / swing.first_peak / std::exp(-0.05 * 4 * pi * swing.between_peaks), 1, 0.03);
}

TEST(Spring, AQuickOneHasThePeriodAndTheDecayOfItsDamping) {
  constexpr double hertz = 15, ratio = 0.03;
  Rig rig =
      one_body({.angular_spring = static_cast<float>(hertz), .spring_damping = static_cast<float>(ratio)});
  rig.frame.tuning.gravity_scale = 0;
  release(rig, {0, 0, 1}, 5);
  const Swing swing = watch(rig, 0.5, [&] { return angle_about_z(rig); });
  EXPECT_NEAR(swing.period * hertz, 1, 0.01);
  EXPECT_NEAR(swing.last_peak / swing.first_peak / std::exp(-ratio * 2 * pi * hertz * swing.between_peaks), 1,
              0.05);
}

TEST(Spring, StiffnessIsTheFrequencyOfTheWholeBranch) {
  const BodyOverride root{BoneIndex(1), {.cone = 4.0F, .stiffness = 1}};
  ChainSettings chain = strand_chain({.cone = 0.0F});
  chain.bodies = {&root, 1};
  Rig rig(strand_skeleton(), {.chains = {&chain, 1}});
  rig.frame.tuning = {.gravity_scale = 0, .linear_damping = 0, .angular_damping = 0};
  release(rig, {0, 0, 1}, 10);
  EXPECT_NEAR(watch(rig, 6, [&] { return angle_about_z(rig); }).period, 1, 0.02);
}

/// Without linear damping, which would add drag.
double lean(const DynamicsTuning& tuning, double acceleration, Vec3 wind = {}) {
  Rig rig({.angular_spring = 0.01F, .spring_damping = 10});
  rig.frame.tuning = tuning;
  rig.frame.tuning.linear_damping = 0;
  rig.frame.tuning.angular_damping = 1;
  rig.frame.wind = wind;
  rig.tick(0);
  rig.run(12, [&](double t) { rig.frame.transform.position.x = acceleration * t * t / 2; });
  return angle_about_z(rig);
}

TEST(Lean, UnderSteadyAccelerationIsItsArctangentOverGravity) {
  EXPECT_NEAR(lean({}, 3), -std::atan(3 / gravity), 0.002);
  EXPECT_NEAR(lean({}, 9.81), -pi / 4, 0.002);
  EXPECT_NEAR(lean({.gravity_scale = 2}, 3), -std::atan(1.5 / gravity), 0.002);
  EXPECT_NEAR(lean({.gravity = {3, -4, 0}}, 0), std::atan(0.75), 0.002);
  EXPECT_NEAR(lean({.force = {2, 0, 0}}, 0), std::atan(2 / gravity), 0.002);
}

TEST(Lean, FollowsScaledAndCappedMovement) {
  EXPECT_NEAR(lean({.movement_scale = 0.5F}, 6), -std::atan(3 / gravity), 0.002);
  EXPECT_NEAR(lean({.max_acceleration = 2}, 6), -std::atan(2 / gravity), 0.002);
  EXPECT_NEAR(lean({.max_speed = 1}, 6), 0, 0.002);
}

TEST(Lean, InSteadyWindGrowsWithItsSquare) {
  EXPECT_NEAR(lean({.gust = 0}, 0, {3, 0, 0}), std::atan(0.3 * 9 / gravity), 0.002);
  EXPECT_NEAR(lean({.wind_scale = 0.5F, .gust = 0}, 0, {6, 0, 0}), std::atan(0.15 * 36 / gravity), 0.002);
}

TEST(Lean, TrailsBehindARunnerByItsDrag) {
  Rig rig;
  rig.tick(0);
  rig.run(15, [&](double t) { rig.frame.transform.position.x = 4 * t; });
  EXPECT_NEAR(angle_about_z(rig), -std::atan(-std::log(0.3) * 4 / gravity), 0.005);
}

TEST(Lean, UnderDragIsThatManyTimesTheSpeedOverGravity) {
  Rig rig({.drag = 25});
  rig.tick(0);
  rig.run(8, [&](double t) { rig.frame.transform.position.x = 0.3 * t; });
  EXPECT_NEAR(angle_about_z(rig), -std::atan(25 * 0.3 / gravity), 0.005);
}

TEST(Joint, WhoseParentDominatesLeavesItSwingingAsIfAlone) {
  const ChainSettings first = strand_chain({}, 1);
  Rig alone(strand_skeleton(), {.chains = {&first, 1}}), rig({.parent_dominates = true});
  for (Rig* each : {&alone, &rig}) {
    release(*each, {0, 0, 1}, 10);
    each->run(1);
  }
  EXPECT_TRUE(near(rig.at(2), alone.at(2), 2e-4F));
}

TEST(Gravity, IsInTheWorldHoweverTheCharacterIsTurned) {
  for (const auto kind : {DynamicsSpace::world, DynamicsSpace::model, DynamicsSpace::root}) {
    const DynamicsSpace space{kind};
    Rig rig({}, {}, {.spaces = {&space, 1}});
    rig.frame.transform.rotation = turn({0, 0, 1}, 90);
    rig.run(15);
    EXPECT_TRUE(near(rig.tip(), {-0.5F, 0, 0}));
  }
}

}  // namespace
}  // namespace lissom::test

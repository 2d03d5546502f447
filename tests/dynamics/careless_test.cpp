// No settings, inputs or saved bytes make the pose flail or stop being finite.
#include <cstring>

#include "rig.hpp"

namespace lissom::test {
namespace {

bool is_sound(const Rig& rig) {
  for (std::size_t bone = 0; bone < rig.pose.size(); ++bone) {
    const Transform local = rig.pose.get(CompactIndex(bone));
    if (!is_finite(local) || std::fabs(dot(local.rotation, local.rotation) - 1) > 1e-4F) return false;
  }
  return true;
}

TEST(Careless, SettingsStayFiniteAndComeToRest) {
  // Try hundreds after a change to the solver.
  const char* more = std::getenv("LISSOM_CARELESS_SEEDS");
  const auto seeds = static_cast<std::uint32_t>(more != nullptr ? std::strtoul(more, nullptr, 10) : 40);
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    Rig rig = careless_rig(seed);
    rig.run(
        1, [&](double t) { rig.frame.transform.position = shaken(t); },
        [&] { ASSERT_TRUE(is_sound(rig)) << seed; });
    rig.tick(10);
    ASSERT_TRUE(is_sound(rig)) << seed;
    rig.run(30, {}, {}, 4);
    EXPECT_LT(rig.restlessness(), 1e-4F) << "seed " << seed;
  }
}

TEST(Careless, ASleepingStrandShowsOnePoseAtUnevenFrames) {
  int sleepers = 0;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    Rig rig = careless_rig(seed);
    rig.run(25, {}, {}, 4);
    if (!rig.dynamics.asleep(rig.state)) continue;
    ++sleepers;
    const std::uint64_t pose = rig.pose_hash();
    rig.run(0.2, {}, [&] { ASSERT_EQ(rig.pose_hash(), pose) << seed; }, 47);
  }
  EXPECT_GT(sleepers, 10);
}

TEST(Careless, InputsNeverReachThePose) {
  const float bad[] = {NAN, INFINITY, -INFINITY, 3e38F, -1e20F, 1e-42F, 0};
  const std::function<void(DynamicsFrame&, float)> spoilers[] = {
      [](DynamicsFrame& frame, float x) { frame.transform.position.x = x; },
      [](DynamicsFrame& frame, float x) { frame.transform.rotation = {x, 0, 0, x}; },
      [](DynamicsFrame& frame, float x) { frame.transform.scale = {x, x, x}; },
      [](DynamicsFrame& frame, float x) { frame.wind.x = x; },
      [](DynamicsFrame& frame, float x) { frame.shift.y = x; },
      [](DynamicsFrame& frame, float x) {
        frame.tuning = {x, {x, x, x}, x, {x, x, x}, x, x, x, x, x, x, x, x, x, 7};
      }};
  for (const float x : bad) {
    for (const auto& spoil : spoilers) {
      Rig rig({.linear = AxisRanges{.x = {0, 0.01F}}, .angular_spring = Tunable(1, 0)},
              {{LimitShape::sphere, {}, {0.3F, -0.3F, 0}, {}, 0.1F}});
      rig.run(0.1);
      spoil(rig.frame, x);
      rig.frame.dials = {&x, 1};
      for (const float dt : {frame_time, x, frame_time}) {
        rig.tick(dt);
        ASSERT_TRUE(is_sound(rig)) << x;
      }
      rig.frame = {.tuning = {.force = {-2, 0, 0}}};
      rig.run(20, {}, {}, 4);
      EXPECT_LT(rig.tip().x, -0.05F) << "it did not recover from " << x;
    }
  }
}

TEST(Careless, StateBytesStartAfresh) {
  Random random(1);
  const float bad[] = {NAN, INFINITY, 1e30F, -1e6F, 1, -1, 1e-40F};
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Rig rig = careless_rig(seed % 20);
    rig.run(0.05);
    for (std::size_t count = seed % 4 == 0 ? rig.state.size() : 2; count > 0; --count) {
      std::byte* place = &rig.state[random.below(rig.state.size() / 4) * 4];
      std::memcpy(place, &bad[random.below(std::size(bad))], 4);
      if (random.chance(0.5F)) place[3] = static_cast<std::byte>(random.below(256));
    }
    rig.run(0.05, {}, [&] { ASSERT_TRUE(is_sound(rig)) << seed; });
  }
}

TEST(Careless, ShortBuffersAreRefused) {
  Rig rig;
  EXPECT_FALSE(
      rig.dynamics.step(rig.pose, std::span(rig.state).first(rig.state.size() - 1), rig.frame, rig.scratch));
  EXPECT_FALSE(rig.dynamics.step(rig.pose, rig.state, rig.frame, std::span(rig.scratch).subspan(1)));
  EXPECT_EQ(rig.state, std::vector<std::byte>(rig.state.size()));
}

}  // namespace
}  // namespace lissom::test

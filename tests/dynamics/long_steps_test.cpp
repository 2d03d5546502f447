// At a reduced update rate a tick covers several frames, and takes longer steps.
#include <algorithm>

#include "rig.hpp"

namespace lissom::test {
namespace {

void tick_frames(Rig& rig, std::uint32_t frames, const std::function<WorldPoint(double)>& path = {}) {
  rig.time += frames / 60.0;
  if (path) rig.frame.transform.position = path(rig.time);
  rig.frame.frames = frames;
  rig.tick(static_cast<float>(frames) * frame_time);
}

Rig preset_rig(ChainPreset preset, std::span<const LimitSettings> colliders = {}) {
  ChainSettings chain = strand_chain();
  chain.preset = preset;
  return {strand_skeleton(), {.chains = {&chain, 1}, .limits = colliders}};
}

const ChainPreset all_presets[] = {ChainPreset::none, ChainPreset::hair, ChainPreset::tail, ChainPreset::cape,
                                   ChainPreset::pendant};

TEST(LongSteps, SwingMuchAsShortOnesDo) {
  const auto path = [](double t) { return shaken(std::max(t - 0.5, 0.0), 0.2, 0.5); };
  for (const ChainPreset preset : all_presets) {
    for (const std::uint32_t frames : {2, 3, 4, 8}) {
      Rig slow = preset_rig(preset), full = preset_rig(preset);
      float widest = 0, furthest = 0;
      while (slow.time < 5) {
        tick_frames(slow, frames, path);
        for (std::uint32_t i = 0; i < frames; ++i) tick_frames(full, 1, path);
        widest = std::max(widest, length(slow.tip() - full.tip()));
        furthest = std::max(furthest, length(full.tip() - Vec3{0, -0.5F, 0}));
      }
      EXPECT_LT(widest, 0.35F * furthest) << static_cast<int>(preset) << ", every " << frames;
      EXPECT_GT(widest, 0);
    }
  }
}

TEST(LongSteps, FeelTheSameDragWindAndGravity) {
  for (const std::uint32_t frames : {3, 4, 16}) {
    Rig runner({.linear_damping = 0.5F}), blown;
    blown.frame.wind = {3, 0, 0};
    blown.frame.tuning = {.linear_damping = 0, .gust = 0};
    while (runner.time < 25) {
      tick_frames(runner, frames, [](double t) { return WorldPoint{4 * t, 0, 0}; });
      tick_frames(blown, frames);
    }
    EXPECT_NEAR(runner.tip().x / runner.tip().y, -std::log(0.5) * 4 / gravity, 0.01) << frames;
    EXPECT_NEAR(blown.tip().x / -blown.tip().y, 0.3 * 9 / gravity, 0.01) << frames;
  }
}

TEST(LongSteps, ChangeTheirLengthWithoutAJolt) {
  Rig rig;
  rig.frame.tuning.linear_damping = 0;
  rig.tick(0);
  Random random(3);
  while (rig.time < 5) {
    tick_frames(rig, 1 + random.below(8), [](double t) { return WorldPoint{6 * t, 0, 0}; });
    ASSERT_TRUE(near(rig.tip(), {0, -0.5F, 0}, 1e-3F)) << rig.time;
  }
}

TEST(LongSteps, KeepOutOfCollidersAndComeToRest) {
  const LimitSettings ball{LimitShape::sphere, BoneIndex(0), {0.1F, -0.3F, 0.01F}, {}, 0.12F};
  for (const ChainPreset preset : all_presets) {
    Rig rig = preset_rig(preset, {&ball, 1});
    while (rig.time < 4) {
      tick_frames(rig, 4, [](double t) { return shaken(t); });
      for (std::size_t bone = 2; bone <= 6; ++bone) ASSERT_GT(length(rig.at(bone) - ball.a), 0.128F);
    }
    while (rig.time < 30) tick_frames(rig, 4);
    EXPECT_TRUE(rig.dynamics.asleep(rig.state)) << static_cast<int>(preset);
  }
}

TEST(LongSteps, BringCarelessSettingsToRest) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    Rig rig = careless_rig(seed);
    while (rig.time < 1) tick_frames(rig, 4, [](double t) { return shaken(t); });
    while (rig.time < 45) tick_frames(rig, 15);
    EXPECT_LT(rig.restlessness(), 1e-4F) << "seed " << seed;
  }
}

}  // namespace
}  // namespace lissom::test

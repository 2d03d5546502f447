#include "base/hash.hpp"
#include "lissom/simd.hpp"
#include "rig.hpp"

namespace lissom::test {
namespace {

void move(Rig& rig, std::size_t character, int frame) {
  const double t = frame / 60.0 + static_cast<double>(character);
  rig.frame.transform = {shaken(t, 2), axis_angle({0, 1, 0}, static_cast<float>(math::sin(3 * t)))};
  rig.frame.transform.scale.x = character % 5 == 4 ? -1 : 1;
  rig.frame.wind = {character % 3 == 1 ? 4.0F : 0, 0, 0};
  rig.frame.frames = character % 4 == 3 ? 1 + frame % 5 : 1;
  if (character % 7 == 2) rig.frame.tuning.gravity_scale = 2;
  if (character % 6 == 1) rig.animated.set_scale(rig.compact(0), {1, 1.2F, 0.9F});
  if (character % 3 == 2)
    rig.animated.set_rotation(rig.compact(2), axis_angle({1, 0, 0}, 0.03F * static_cast<float>(frame % 9)));
  rig.frame.reset = frame == static_cast<int>(character) + 5;
}

float step_of(std::size_t character) { return 1 / (30 + 7 * static_cast<float>(character)); }

std::uint64_t hash_of(const Rig& rig, std::uint64_t hash) {
  return hash_items(std::span(rig.state), hash_mix(hash, rig.pose_hash()));
}

/// Every pose and state of some characters, which are stepped `together` at a time.
std::uint64_t crowd_hash(std::uint32_t seed, std::size_t together) {
  std::vector<Rig> rigs;
  while (rigs.size() < 19) rigs.push_back(careless_rig(seed));
  std::uint64_t hash = 0;
  for (int frame = 0; frame < 20; ++frame) {
    std::vector<DynamicsJob> jobs;
    for (std::size_t i = 0; i < rigs.size(); ++i) {
      move(rigs[i], i, frame);
      jobs.push_back(rigs[i].job(step_of(i)));
    }
    for (std::size_t i = 0; i < jobs.size(); i += together) {
      EXPECT_TRUE(rigs[0].dynamics.step(std::span(jobs).subspan(i, std::min(together, jobs.size() - i)),
                                        rigs[0].scratch));
    }
    for (const Rig& rig : rigs) hash = hash_of(rig, hash);
  }
  return hash;
}

TEST(DynamicsDeterminism, SameBitsInAnyBatchOnEveryInstructionSet) {
  const Simd usual = active_simd();
  std::uint64_t all = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    must(use_simd(Simd::scalar));
    const std::uint64_t alone = crowd_hash(seed, 1);
    all = hash_mix(all, alone);
    for (const Simd simd : all_simd) {
      if (!use_simd(simd)) continue;
      EXPECT_EQ(crowd_hash(seed, seed % 2 == 0 ? 19 : 3), alone) << simd_name(simd) << ", seed " << seed;
    }
  }
  must(use_simd(usual));
  EXPECT_EQ(all, 8559666162579601290U);
}

TEST(DynamicsDeterminism, AVeryLongChainHasTheSameBitsAloneAsInAPair) {
  constexpr std::size_t count = 300;
  const ChainSettings chain = strand_chain({.cone = 0.3F}, count);
  const auto make = [&] { return Rig(strand_skeleton(count, {0.01F, 0, 0}), {.chains = {&chain, 1}}); };
  Rig alone = make(), first = make(), second = make();
  for (int frame = 0; frame < 10; ++frame) {
    alone.tick();
    const DynamicsJob jobs[] = {first.job(frame_time), second.job(frame_time)};
    ASSERT_TRUE(first.dynamics.step(jobs, first.scratch));
    ASSERT_EQ(hash_of(alone, 0), hash_of(second, 0));
  }
  EXPECT_LT(alone.tip().y, -0.01F);
}

TEST(DynamicsDeterminism, AChainAmongOthersHasTheBitsThatItHasAlone) {
  // Eleven strands of two bodies, each with other settings.
  auto bones = strand_bones(32, {0.03F, -0.1F, 0});
  std::vector<ChainSettings> chains;
  for (std::size_t i = 1; i < bones.size(); i += 3) {
    const float part = static_cast<float>(i) / 32;
    bones[i].parent = BoneIndex(0);
    bones[i].rest.translation = {part / 4, 0, 0};
    BodySettings body{.angular_spring = i % 2 == 0 ? 0 : 3 * part};
    if (i % 4 == 0) body.cone = part;
    if (i % 5 == 0) body.angular = AxisRanges{{-part, part}, {}, AxisRange::free()};
    chains.push_back({.bone = BoneIndex(i), .end = BoneIndex(i + 1), .body = body});
  }
  const Skeleton skeleton = must(Skeleton::create(bones));
  const LimitSettings ball{LimitShape::sphere, {}, {0.1F, -0.2F, 0}, {}, 0.06F};
  const auto run = [&](std::span<const ChainSettings> some) {
    Rig rig(skeleton, {.chains = some, .limits = {&ball, 1}});
    rig.run(1, [&](double t) { rig.frame.transform.position = shaken(t); });
    return rig;
  };
  const Rig all = run(chains);
  for (const ChainSettings& chain : chains) {
    EXPECT_EQ(run({&chain, 1}).rotation(chain.end.value), all.rotation(chain.end.value));
  }
}

}  // namespace
}  // namespace lissom::test

// Frame rates, teleports, spaces, LODs and all else that a game does to a character.
#include <algorithm>

#include "rig.hpp"

namespace lissom::test {
namespace {

using Path = std::function<WorldPoint(double)>;

WorldPoint dash(double time) {
  const double t = std::clamp(time - 0.5, 0.0, 1.0);
  return {0.6 * t * t * (3 - 2 * t), 0, 0};
}

/// The tip every hundredth of a second, between frames of the given lengths, which repeat.
std::vector<Vec3> tip_path(const BodySettings& body, const Path& path, const std::vector<double>& steps) {
  Rig rig(body);
  rig.tick(0);
  std::vector<Vec3> tips;
  for (std::size_t i = 0; tips.size() < 400; ++i) {
    const double step = steps[i % steps.size()];
    const Vec3 before = rig.tip();
    rig.frame.transform.position = path(rig.time += step);
    rig.tick(static_cast<float>(step));
    for (double t = 0; (t = static_cast<double>(tips.size()) / 100) <= rig.time;) {
      tips.push_back(lerp(rig.tip(), before, static_cast<float>((rig.time - t) / step)));
    }
  }
  return tips;
}

float widest_disagreement(const BodySettings& body, const Path& path,
                          const std::vector<std::vector<double>>& rates) {
  std::vector<std::vector<Vec3>> paths;
  float widest = 0, furthest = 0;
  for (const auto& steps : rates) {
    const std::vector<Vec3> tips = tip_path(body, path, steps);
    for (std::size_t i = 0; i < 400; ++i) {
      for (const auto& other : paths) widest = std::max(widest, length(tips[i] - other[i]));
      furthest = std::max(furthest, std::fabs(tips[i].x));
    }
    paths.push_back(tips);
  }
  EXPECT_GT(furthest, 0.03F) << "it hardly moved";
  return widest;
}

const BodySettings usual_bodies[] = {{},
                                     {.cone = math::radians(20)},
                                     {.cone = math::radians(10)},
                                     {.cone = math::radians(5)},
                                     {.stiffness = 1, .spring_damping = 0.3F}};

TEST(FrameRate, ADashLooksTheSameAtAny) {
  for (const BodySettings& body : usual_bodies) {
    const float widest = widest_disagreement(
        body, dash,
        {{1.0 / 24}, {1.0 / 30}, {1.0 / 60}, {1.0 / 144}, {1.0 / 240}, {0.004, 0.031, 0.011, 0.04, 0.002}});
    EXPECT_LT(widest, 0.02F * 0.5F);
    RecordProperty("widest_mm", std::to_string(widest * 1000));
  }
}

TEST(FrameRate, AShakeLooksTheSameAtAny) {
  const Path path = [](double t) { return shaken(std::max(t - 0.5, 0.0), 0.25, 1.2); };
  for (const BodySettings& body : usual_bodies) {
    EXPECT_LT(widest_disagreement(body, path, {{1.0 / 30}, {1.0 / 60}, {1.0 / 165}}), 0.02F * 0.5F);
  }
}

TEST(FrameRate, ALimpChainWhipsAlikeAtAny) {
  const Path path = [](double t) {
    return WorldPoint{0.05 - 0.05 * std::cos(4 * pi * std::max(t - 0.5, 0.0)), 0, 0};
  };
  std::vector<std::vector<Vec3>> paths;
  for (const double fps : {30, 60, 144, 165}) {
    Rig rig;
    rig.tick(0);
    std::vector<Vec3> tips;
    for (std::size_t third = 0; third < 10; ++third) {
      rig.run(1.0 / 3, [&](double t) { rig.frame.transform.position = path(t); }, {}, fps);
      tips.push_back(rig.tip());
      for (const auto& other : paths) EXPECT_TRUE(near(tips[third], other[third], 0.01F)) << fps;
    }
    paths.push_back(tips);
  }
}

TEST(FrameRate, UnevenFramesDoNotShakeATraveller) {
  Rig rig;
  Bounds seen;
  for (int i = 0; rig.time < 16; ++i) {
    const double dt = i % 2 == 0 ? 0.008 : 0.025;
    rig.frame.transform.position.z = 3 * (rig.time += dt);
    rig.tick(static_cast<float>(dt));
    if (rig.time > 14) seen = including(seen, rig.tip());
  }
  EXPECT_LT(length(seen.max - seen.min), 2e-4F);
  EXPECT_LT(seen.max.z, -0.1F);
}

TEST(FrameRate, ALowStepRateStillMovesSmoothlyEveryFrame) {
  Rig rig({}, {}, {.rate = 30});
  std::vector<float> xs;
  rig.run(
      2, [&](double t) { rig.frame.transform.position = dash(t); }, [&] { xs.push_back(rig.tip().x); }, 120);
  for (std::size_t i = 66; i + 1 < xs.size(); ++i) {
    ASSERT_NE(xs[i + 1], xs[i]);
    ASSERT_LT(std::fabs(xs[i + 1] - 2 * xs[i] + xs[i - 1]), 0.002F);
  }
}

/// Runs two rigs through the same shake, and returns the furthest apart that their tips come after `change`.
float twins_differ(Rig& one, Rig& other, const std::function<void(int)>& change) {
  float widest = 0;
  for (int i = 0; i < 180; ++i) {
    one.frame.transform.position = other.frame.transform.position = shaken(i / 60.0, 0.7, 1.2);
    change(i);
    one.tick();
    other.tick();
    widest = std::max(widest, length(one.tip() - other.tip()));
  }
  return widest;
}

TEST(Teleport, ByAKnownShiftChangesNothing) {
  Rig rig, twin;
  const auto change = [&](int i) {
    if (i == 70) rig.frame.shift = {100, 0, -1e4};
    if (i >= 70) rig.frame.transform.position.x += 100;
    if (i >= 70) rig.frame.transform.position.z -= 1e4;
  };
  EXPECT_LT(twins_differ(rig, twin, change), 1e-5F);
}

TEST(Teleport, FlaggedOrFarCarriesASwingingRunnerAlong) {
  for (const double distance : {0.5, 100.0}) {
    Rig rig, twin;
    for (int i = 0; i < 120; ++i) {
      const double run = 3 * std::max(i - 10, 0) / 60.0;
      twin.frame.transform.position = {0, 0, run};
      rig.frame.transform.position = i < 40 ? WorldPoint{0, 0, run} : WorldPoint{distance + run, 0, 0};
      if (i == 40) rig.frame.transform.rotation = turn({0, 1, 0}, 90);
      rig.frame.teleport = i == 40 && distance < 3;
      rig.tick();
      twin.tick();
      ASSERT_TRUE(near(rig.tip(), twin.tip(), 1e-4F)) << "frame " << i;
    }
  }
}

TEST(Teleport, TakesASnapTurnOrASuddenScaleAsOne) {
  auto bones = strand_bones(5, {0, -0.1F, 0});
  bones[0].rest.translation = {0.3F, 1.5F, 0.2F};
  const ChainSettings chain = strand_chain();
  for (const WorldTransform& after : {WorldTransform{.rotation = turn({0, 1, 0}, 180)},
                                      {.rotation = turn({0, 1, 0}, 45)},
                                      {.scale = {2, 2, 2}},
                                      {.scale = {-1, 1, 1}}}) {
    Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}});
    rig.run(0.2);
    rig.frame.transform = after;
    rig.run(0.5, {}, [&] { ASSERT_TRUE(near(rig.tip(), {0.3F, 1, 0.2F})); });
  }
}

TEST(Reset, RestoresTheAnimatedPoseAtRest) {
  Rig rig;
  rig.run(0.7, [&](double t) { rig.frame.transform.position = shaken(t); });
  rig.frame.reset = true;
  rig.run(1, {}, [&] { ASSERT_TRUE(near(rig.tip(), {0, -0.5F, 0}, 1e-5F)); });
}

TEST(Start, TakesTheCharactersFirstVelocity) {
  Rig rig;
  rig.frame.tuning.linear_damping = 0;
  rig.tick(0);
  rig.run(
      1, [&](double t) { rig.frame.transform.position.x = 8 * t; },
      [&] { ASSERT_TRUE(near(rig.tip(), {0, -0.5F, 0}, 1e-4F)); });
}

TEST(Start, WarmUpSettlesBeforeTheFirstFrame) {
  const ChainSettings chain = strand_chain();
  Rig rig(strand_skeleton(5, {0.1F, 0, 0}), {.chains = {&chain, 1}, .warm_up = 3});
  rig.tick(0);
  EXPECT_TRUE(near(rig.tip(), {0, -0.5F, 0}));
  EXPECT_LT(rig.restlessness(), 1e-4F);
}

TEST(Start, WarmUpSettlesWhereverAndHoweverTheCharacterStands) {
  const ChainSettings chain = strand_chain();
  for (const Quat facing : {Quat{}, turn({0, 1, 0}, 130), turn({1, 0, 0}, 8), turn({0.6F, 0, 0.8F}, 70)}) {
    for (const float seconds : {1.0F, 3.0F}) {
      Rig rig(strand_skeleton(5, {0.1F, 0, 0}), {.chains = {&chain, 1}, .warm_up = seconds});
      rig.frame.transform = {{5000, 3, -70}, facing};
      rig.tick(0);
      rig.run(1, {}, [&] {
        ASSERT_TRUE(near(rotate(facing, rig.tip()), {0, -0.5F, 0}, seconds > 1 ? 1e-3F : 0.025F));
      });
    }
  }
}

TEST(Travel, IsNoDifferentFarFromTheOrigin) {
  Rig rig, twin;
  EXPECT_LT(twins_differ(rig, twin, [&](int) { rig.frame.transform.position.x += 1e4; }), 1e-5F);
}

TEST(ZeroStep, ShowsTheSamePoseAndLeavesTheStateAlone) {
  Rig rig({.cone = 0.5F}, {{LimitShape::sphere, {}, {0.1F, -0.3F, 0}, {}, 0.1F}});
  const auto move = [&](double t) {
    rig.frame.transform.position = shaken(t);
    rig.frame.transform.rotation = turn({0, 1, 0}, 100 * t);
  };
  const auto check = [&] {
    const auto state = rig.state;
    const auto hash = rig.pose_hash();
    for (const float dt : {0.0F, -1.0F, NAN}) {
      rig.tick(dt);
      ASSERT_EQ(rig.pose_hash(), hash);
      ASSERT_EQ(rig.state, state);
    }
  };
  rig.run(1, move, check, 47);
}

TEST(LiveSettings, TakeEffectWithoutAJump) {
  Rig rig({.stiffness = Tunable(1, 0)}), twin({.stiffness = 0.5F});
  float parameter = 0.5F;
  rig.frame.dials = {&parameter, 1};
  EXPECT_EQ(twins_differ(rig, twin, [](int) {}), 0);
  rig.frame.tuning.gravity_scale = 2;
  parameter = 1;
  // Twice the acceleration parts them as the square of time, from the same place and velocity.
  for (int frames = 1; frames <= 3; ++frames) {
    rig.tick();
    twin.tick();
    EXPECT_LT(length(rig.tip() - twin.tip()), 2 * gravity * std::pow(frames * frame_time, 2) / 2);
  }
  EXPECT_NE(rig.tip(), twin.tip());
}

TEST(LiveSettings, MoveConesAndRadii) {
  const float parameters[] = {0.25F, 0.2F};
  Rig cone({.cone = Tunable(1, 0)}),
      ball({}, {{LimitShape::sphere, {}, {0.1F, -0.3F, 0}, {}, Tunable(1, 1)}});
  cone.frame.tuning.force = {100, 0, 0};
  cone.frame.dials = ball.frame.dials = parameters;
  cone.run(2);
  ball.run(2);
  EXPECT_TRUE(near(cone.rotation(1), turn({0, 0, 1}, math::degrees(0.25F))));
  float nearest = 1;
  for (std::size_t bone = 1; bone <= 5; ++bone) {
    for (int i = 0; i < 20; ++i) {
      const Vec3 point = lerp(ball.at(bone), ball.at(bone + 1), static_cast<float>(i) / 20);
      nearest = std::min(nearest, length(point - Vec3{0.1F, -0.3F, 0}));
    }
  }
  EXPECT_NEAR(nearest, 0.21F, 5e-4F);
}

TEST(Weight, BlendsFromTheAnimation) {
  Rig rig;
  rig.frame.tuning.force = {gravity, 0, 0};
  rig.run(15);
  for (const float weight : {1.0F, 0.5F, 0.0F}) {
    rig.frame.tuning.weight = weight;
    rig.tick();
    EXPECT_TRUE(near(rig.rotation(1), turn({0, 0, 1}, 45 * weight)));
  }
}

TEST(Space, OnlyMovementRelativeToItSwingsTheBodies) {
  auto bones = strand_bones(5, {0, -0.1F, 0});
  bones.insert(bones.end(), {{"root"}, {"hips", BoneIndex(7)}});
  bones[0].parent = BoneIndex(8);
  const DynamicsSpace spaces[] = {{DynamicsSpace::world},
                                  {DynamicsSpace::model},
                                  {DynamicsSpace::root},
                                  {DynamicsSpace::of_bone, BoneIndex(8)}};
  const ChainSettings chain = strand_chain();
  // The movers, from the outside in: the character, the root, the hips and the anchor.
  const std::size_t movers[] = {SIZE_MAX, 7, 8, 0};
  for (std::uint32_t space = 0; space < 4; ++space) {
    for (std::uint32_t mover = 0; mover < 4; ++mover) {
      Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}, .spaces = spaces});
      rig.frame.tuning.space = space;
      rig.run(1, [&](double t) {
        const Quat yaw = turn({0, 1, 0}, 90 * dash(t).x);
        if (mover == 0) rig.frame.transform = {dash(t), yaw};
        if (mover > 0)
          rig.animated.set(rig.compact(movers[mover]), {{static_cast<float>(dash(t).x), 0, 0}, yaw});
      });
      const float swing = length(rig.at(6) - rig.at(1) - Vec3{0, -0.5F, 0});
      EXPECT_TRUE(mover >= space ? swing > 0.1F : swing < 1e-4F) << space << ", " << mover << ": " << swing;
    }
  }
}

TEST(Space, ThatIsAlreadyMovingDoesNotKickBodiesThatStartInIt) {
  const DynamicsSpace space{DynamicsSpace::of_bone, BoneIndex(0)};
  Rig rig({}, {}, {.spaces = {&space, 1}});
  for (int i = 0; i < 180; ++i) {
    rig.animated.set(rig.compact(0), {{2 * frame_time * static_cast<float>(i), 0, 0}, turn({0, 1, 0}, i)});
    rig.frame.reset = i == 60;
    rig.frame.resume = i == 120;
    rig.tick();
    ASSERT_TRUE(near(rig.tip() - rig.at(1), {0, -0.5F, 0}, 1e-3F)) << i;
  }
}

TEST(Space, SwitchesWithoutAJolt) {
  const DynamicsSpace spaces[] = {{DynamicsSpace::world}, {DynamicsSpace::model}};
  Rig rig({}, {}, {.spaces = spaces});
  rig.frame.tuning.linear_damping = 0;
  rig.tick(0);
  const auto move = [&](double t) {
    rig.frame.transform.position.x = 5 * t;
    rig.frame.tuning.space = static_cast<std::uint32_t>(t * 2) % 2;
  };
  rig.run(3, move, [&] { ASSERT_TRUE(near(rig.tip(), {0, -0.5F, 0}, 1e-4F)); });
}

TEST(Scale, OfACharacterScalesItsLengthsAndAMirrorMirrorsTheMotion) {
  const BodySettings body{.linear = AxisRanges{.x = {0, 0.02F}}, .cone = 0.6F, .stiffness = 0.5F};
  const std::vector<LimitSettings> colliders{
      {LimitShape::sphere, BoneIndex(0), {0.1F, -0.3F, 0.02F}, {}, 0.08F},
      {LimitShape::plane, BoneIndex(0), {0, 0, 0.05F}, {0.2F, 0, -1}}};
  for (const Vec3 scale : {Vec3{2, 2, 2}, Vec3{-1, 1, 1}, Vec3{-1, 1, -1}}) {
    Rig rig(body, colliders), twin(body, colliders);
    rig.frame.transform.scale = scale;
    rig.frame.tuning.gravity_scale = scale.y;
    for (int i = 0; i < 60; ++i) {
      const WorldPoint p = twin.frame.transform.position = shaken(i / 60.0, 0.5, 1.2);
      rig.frame.transform.position = {p.x * scale.x, p.y * scale.y, p.z * scale.z};
      rig.tick();
      twin.tick();
      ASSERT_TRUE(near(rig.tip(), twin.tip(), 2e-3F)) << scale.x << " " << scale.z << " frame " << i;
    }
  }
}

TEST(Scale, OfGravityKeepsASaggingChainsShape) {
  const ChainSettings chain = strand_chain({.stiffness = 2, .spring_damping = 1});
  const auto tip = [&](float scale) {
    Rig rig(strand_skeleton(5, {0.1F, 0, 0}), {.chains = {&chain, 1}, .scale_gravity = true});
    rig.frame.transform.scale = {scale, scale, scale};
    rig.run(4);
    return rig.tip();
  };
  EXPECT_LT(tip(1).y, -0.1F);
  for (const float scale : {0.2F, 10.0F}) EXPECT_TRUE(near(tip(scale), tip(1), 0.01F)) << scale;
}

TEST(Scale, BakedIntoTheRigChangesNoLength) {
  const LimitSettings ball{LimitShape::sphere, BoneIndex(0), {0.1F, -0.3F, 0}, {}, 0.08F};
  const ChainSettings chain =
      strand_chain({.box = Vec3{0.05F, 0.1F, 0.05F}, .linear = AxisRanges{.y = {-0.01F, 0}}});
  const DynamicsSettings settings{.chains = {&chain, 1}, .limits = {&ball, 1}};
  auto bones = strand_bones(5, {0, -0.001F, 0});
  bones[0].rest.scale = {100, 100, 100};
  Rig rig(must(Skeleton::create(bones)), settings), twin(strand_skeleton(), settings);
  EXPECT_LT(twins_differ(rig, twin, [](int) {}), 1e-3F);
}

TEST(Scale, AMirroredBoneInAChainStillHangsDown) {
  auto bones = strand_bones(5, {0.1F, 0, 0});
  bones[3].rest.scale = {1, -1, 1};
  bones[4].rest.scale = {-1, 1, -1};
  const ChainSettings chain = strand_chain();
  Rig rig(must(Skeleton::create(bones)), {.chains = {&chain, 1}});
  rig.run(20);
  EXPECT_TRUE(near(rig.tip(), {0, -0.5F, 0}));
}

TEST(Wind, GustsAreSeeded) {
  Rig rig, twin, other;
  rig.frame.wind = twin.frame.wind = other.frame.wind = {3, 0, 0};
  other.frame.seed = 1;
  for (Rig* each : {&rig, &twin, &other}) each->run(10);
  EXPECT_EQ(rig.tip(), twin.tip());
  EXPECT_GT(length(rig.tip() - other.tip()), 1e-3F);
  EXPECT_GT(rig.restlessness(), 2e-4F);
}

TEST(Sleep, ComesWhenStillAndEndsWithAnyChange) {
  const std::function<void(Rig&)> changes[] = {
      [](Rig& rig) { rig.frame.transform.position.x += 0.01; },
      [](Rig& rig) { rig.frame.tuning.force = {1, 0, 0}; }, [](Rig& rig) { rig.frame.wind = {2, 0, 0}; },
      [](Rig& rig) { rig.animated.set_translation(rig.compact(0), {0.01F, 0, 0}); },
      [](Rig& rig) { rig.animated.set_translation(rig.compact(1), {0.01F, 0, 0}); }};
  const std::vector<LimitSettings> colliders{{LimitShape::plane, BoneIndex(0), {}, {1, 0.1F, 0}}};
  for (const auto& change : changes) {
    Rig rig({}, colliders), twin({}, colliders, {.sleep = false});
    for (Rig* each : {&rig, &twin}) each->run(15);
    EXPECT_TRUE(rig.dynamics.asleep(rig.state));
    EXPECT_FALSE(twin.dynamics.asleep(twin.state));
    for (Rig* each : {&rig, &twin}) {
      change(*each);
      each->run(0.25);
    }
    EXPECT_FALSE(rig.dynamics.asleep(rig.state));
    EXPECT_TRUE(near(rig.tip(), twin.tip(), 1e-4F));
  }
}

TEST(Lod, CollidersFollowTheRightBonesWhileOthersAreDropped) {
  // 20 bones, and at the finer level 40 more that carry a collider of their own.
  auto bones = strand_bones(58, {});
  for (std::size_t i = 2; i <= 6; ++i) bones[i].rest.translation = {0, -0.1F, 0};
  bones[7].parent = bones[20].parent = BoneIndex(0);
  bones[59].rest.translation = {-0.3F, -0.3F, 0};
  const LodCut cut{BoneIndex(20)};
  const ChainSettings chain = strand_chain();
  const LimitSettings colliders[] = {{LimitShape::sphere, BoneIndex(59), {}, {}, 0.1F},
                                     {LimitShape::sphere, BoneIndex(19), {}, {}, 0.1F}};
  Rig rig(must(Skeleton::create(bones, {}, {&cut, 1})), {.chains = {&chain, 1}, .limits = colliders});
  rig.animated.set_translation(rig.compact(19), {0.05F, -0.3F, 0});
  rig.animated.set_translation(rig.compact(59), {-0.25F, -0.3F, 0});
  for (int i = 0; i < 200; ++i) {
    rig.bones_in_use = rig.skeleton.bones_at_lod(i / 10 % 2);
    rig.frame.transform.position = shaken(i / 60.0, 2);
    rig.tick();
    for (std::size_t bone = 2; bone <= 6; ++bone) {
      ASSERT_GT(length(rig.at(bone) - rig.at(19)), 0.108F);
      ASSERT_GT(length(rig.at(bone) - rig.at(59)), 0.108F);
    }
  }
}

TEST(Lod, DroppedBonesComeBackWithoutAPop) {
  for (const std::size_t first_dropped : {1, 3}) {
    const LodCut cut{BoneIndex(first_dropped)};
    const ChainSettings chain = strand_chain({.cone = 0.4F});
    Rig rig(must(Skeleton::create(strand_bones(5, {0.1F, 0, 0}), {}, {&cut, 1})), {.chains = {&chain, 1}});
    rig.run(1);
    rig.bones_in_use = rig.skeleton.bones_at_lod(1);
    rig.run(5);
    const Vec3 before = rig.tip();
    rig.bones_in_use = rig.skeleton.bone_count();
    rig.tick();
    EXPECT_TRUE(near(rig.tip(), before, 0.02F));
    rig.run(3);
    EXPECT_LT(rig.tip().y, before.y - 0.05F);
  }
}

TEST(Resume, KeepsEachBendOnThePoseAsItIsNow) {
  Rig rig;
  rig.frame.tuning.force = {3, 0, 0};
  rig.run(10);
  const Quat bend = rig.rotation(1);
  rig.animated.set(rig.compact(0), {{1, 0, 0}, turn({0, 1, 0}, 120)});
  rig.frame.transform.position.x = 2;
  rig.frame.resume = true;
  rig.tick();
  EXPECT_TRUE(near(rig.rotation(1), bend));
  const Vec3 before = rig.tip();
  rig.tick();
  EXPECT_TRUE(near(rig.tip(), before, 0.003F));
}

}  // namespace
}  // namespace lissom::test

// Cuts, impulses and changes of LOD, through a graph.
#include <algorithm>

#include "lissom/model.hpp"
#include "player.hpp"

namespace lissom::test {
namespace {

/// The usual strand. "Travel" moves it 1.4 m in a second, "Stride" does so for four, and "Aside" holds it
/// turned and out of place.
Model cut_model() {
  Model model;
  for (const Bone& bone : strand_bones(5, {0, -0.1F, 0}))
    model.bones.push_back({std::string(bone.name), bone.parent, bone.rest});
  model.bones.push_back({"leg", {}, {{-0.3F, -0.35F, 0}}});
  const auto keys = [](std::vector<float> times, std::vector<float> values) {
    return Keys{Interpolation::linear, std::move(times), std::move(values)};
  };
  model.clips = {{"Travel", 1, 0, {{"bone0", keys({0, 1}, {0, 0, 0, 0, 0, 1.4F})}}},
                 {"Stride", 4, 0, {{"bone0", keys({0, 4}, {0, 0, 0, 0, 0, 5.6F})}}},
                 {"Aside", 1, 0, {{"bone0", keys({0}, {0.5F, 0.2F, 0}), keys({0}, {0, 0.6F, 0, 0.8F})}}},
                 {"Kick", 1, 0, {{"leg", keys({0}, {0.03F, -0.35F, 0})}}}};
  return model;
}

Player cut_player(const std::string& body, const std::string& fields = "", const std::string& more = "") {
  return Player(must(parse_graph(R"({"format": 1, "output": "hair", )" + more + R"("nodes": {)" + body +
                                     R"(, "hair": {"type": "dynamics", "input": "body", )" +
                                     Player::strand(R"(, "preset": "hair")") + fields + "}}}",
                                 cut_model())));
}

Vec3 hanging(const Player& player) { return player.tip() - player.at("bone1"); }

TEST(Cut, ALoopThatSnapsBackSwingsAsIfItWentOn) {
  for (const double fps : {30, 60, 144}) {
    for (const bool has_root_motion : {false, true}) {
      Player looping = cut_player(
          R"("body": {"type": "clip", "clip": "Travel"})", "",
          has_root_motion ? R"("motion_bone": "bone0", "clips": {"Travel": {"root_motion": true}},)" : "");
      Player steady = cut_player(R"("body": {"type": "clip", "clip": "Stride"})");
      looping.character.set_root_motion_mode(RootMotionMode::off);
      steady.tick();
      looping.run(
          3.5,
          [&] {
            steady.tick(1 / fps);
            ASSERT_TRUE(near(hanging(looping), hanging(steady), 0.003F)) << fps << " at " << looping.time;
          },
          fps);
      EXPECT_LT(hanging(steady).z, -0.01F);
    }
  }
}

TEST(Cut, AStateOrAMontageWithNoBlendDoesNotShakeTheStrand) {
  const std::string nodes = R"("rest": {"type": "rest"}, "aside": {"type": "clip", "clip": "Aside"},
      "move": {"type": "state_machine", "initial": "rest", "states": {"rest": "rest", "aside": "aside"}},
      "body": {"type": "slot", "slot": "s", "input": "move"})";
  for (const char* step :
       {R"("state": {"move": "aside"})", R"("play": {"montage": "Aside", "blend_in": 0, "blend_out": 0})"}) {
    for (const int every : {1, 3}) {
      Player player = cut_player(nodes);
      must(player.character.set_update_rate({.every = every, .interpolate = false}));
      player.play(std::string(R"({"steps": [{"at": 0.7, )") + step + "}]}");
      float furthest = 0;
      player.run(2.5, [&] {
        furthest = std::max(furthest, player.at("bone1").x);
        ASSERT_TRUE(near(hanging(player), {0, -0.5F, 0})) << step << " at " << player.time;
      });
      EXPECT_NEAR(furthest, 0.5F, 1e-3F);
    }
  }
}

TEST(Cut, AColliderThatJumpsPushesAStrandAsideWithoutFlingingIt) {
  Player player =
      cut_player(R"("rest": {"type": "rest"}, "body": {"type": "slot", "slot": "s", "input": "rest"})",
                 R"(, "spheres": [{"bone": "leg", "radius": 0.08}])");
  player.play(R"({"steps": [{"at": 0.2, "play": {"montage": "Kick", "blend_in": 0}}]})");
  player.run(0.25);
  player.run(0.6, [&] {
    ASSERT_GT(player.at("bone4").x, 0.06F);
    ASSERT_LT(player.tip().x, 0.25F);
  });
}

TEST(Cut, ThatMovesNothingChangesNothing) {
  const std::string nodes =
      R"("rest": {"type": "rest"}, "body": {"type": "slot", "slot": "s", "input": "rest"})";
  Player player = cut_player(nodes), twin = cut_player(nodes);
  player.play(R"({"steps": [{"at": 0.5, "play": {"montage": "Kick", "blend_in": 0}}]})");
  for (Player* each : {&player, &twin}) {
    each->path = [](double time) { return shaken(time, 0.5, 1.2); };
    each->run(1);
  }
  EXPECT_TRUE(near(player.tip(), twin.tip(), 1e-5F));
}

TEST(LodFade, EasesBodiesBackBeforeTheyAreDropped) {
  // The node's own limit, the whole strand, and its last three bones.
  for (const std::size_t first_dropped : {0, 1, 3}) {
    const LodCut cut{BoneIndex(first_dropped)};
    const Skeleton skeleton =
        must(Skeleton::create(strand_bones(5, {0, -0.1F, 0}), {}, {&cut, first_dropped > 0 ? 1U : 0U}));
    Player player(
        must(Player::load(Player::strand(R"(, "stiffness": 1, "spring_damping": 1)") +
                              R"(, "force": [8, 0, 0])" + (first_dropped == 0 ? R"(, "max_lod": 0)" : ""),
                          "", skeleton)));
    player.run(4);
    const Vec3 before = player.tip();
    Vec3 last = before;
    float longest = 0;
    player.character.set_lod(1);
    player.run(
        0.3, [&] { longest = std::max(longest, length(player.tip() - std::exchange(last, player.tip()))); });
    const Vec3 along = player.at("bone3") - player.at("bone2");
    EXPECT_TRUE(near(player.tip(), player.at("bone3") + along * 3, 1e-5F)) << "the dropped bones are at rest";
    EXPECT_EQ(along.x > 0.01F, first_dropped == 3);
    EXPECT_LT(longest, length(player.tip() - before) / 10) << first_dropped;
  }
}

TEST(LodFade, TurnsBackHalfWayAndDoesNotDelayASpawn) {
  const std::string fields = Player::strand() + R"(, "force": [8, 0, 0], "max_lod": 0, "warm_up": 3)";
  Player player(fields), far_off(fields);
  far_off.character.set_lod(1);
  far_off.run(0.1, [&] { ASSERT_TRUE(near(far_off.tip(), {0, -0.5F, 0}, 1e-6F)); });
  player.run(0.5);
  const Vec3 before = player.tip();
  Vec3 last = before;
  for (const std::size_t lod : {1, 0, 1, 0, 0}) {
    player.character.set_lod(lod);
    player.run(0.15, [&] { ASSERT_LT(length(player.tip() - std::exchange(last, player.tip())), 0.05F); });
  }
  EXPECT_TRUE(near(player.tip(), before));
}

/// Two strands of one free body each, whose centres are at X of -1 and 1.
Player pellets() {
  const std::vector<Bone> bones{{"root"},
                                {"left", BoneIndex(0), {{-1, 0.05F, 0}}},
                                {"right", BoneIndex(0), {{1, 0.05F, 0}}},
                                {"handle", BoneIndex(2), {{0, -0.1F, 0}}}};
  std::vector<std::string> warnings;
  return Player(must(Player::load(R"("gravity_scale": 0, "linear_damping": 0, "chains": [
      {"bone": "left", "linear": "free", "offset": [0, -0.05, 0]}, {"bone": "right", "linear": "free"}])",
                                  "", must(Skeleton::create(bones)), &warnings)));
}

/// Of the two, in the model's axes.
std::pair<Vec3, Vec3> velocities(Player& player) {
  player.run(0.2);
  const Vec3 left = player.at("left"), right = player.at("right");
  player.run(0.4);
  return {(player.at("left") - left) * 2.5F, (player.at("right") - right) * 2.5F};
}

TEST(Impulse, GivesItsVelocityInTheWorldToSleepingBodiesAtAnyUpdateRate) {
  for (const int every : {1, 3}) {
    Player player = pellets();
    must(player.character.set_transform({{5000, 0, 0}, turn({0, 1, 0}, 90)}));
    must(player.character.set_update_rate({.every = every, .interpolate = false}));
    player.run(1 + 1.0 / 60);
    must(player.character.add_impulse({.velocity = {2, 0, 0}}));
    const auto [left, right] = velocities(player);
    EXPECT_TRUE(near(left, {0, 0, 2})) << every;
    EXPECT_TRUE(near(right, {0, 0, 2})) << every;
  }
}

TEST(Impulse, ABlastPushesOutwardsAndFadesWithDistance) {
  Player player = pellets();
  player.play(R"({"path": [{"at": 0, "position": [10, 0, 0]}],
                  "steps": [{"at": 0.1, "impulse": {"position": [10.5, 0, 0], "outward": 4, "radius": 2}}]})");
  const auto [left, right] = velocities(player);
  EXPECT_TRUE(near(left, {-4 * (1 - 1.5F / 2), 0, 0}, 0.01F));
  EXPECT_TRUE(near(right, {4 * (1 - 0.5F / 2), 0, 0}, 0.01F));
}

TEST(Impulse, AHitOnABonePushesTheNearestBodyAboveIt) {
  Player player = pellets();
  player.play(R"({"steps": [{"at": 0.1, "impulse": [{"bone": "handle", "velocity": [0, 1, 0]},
                                                    {"bone": "right", "velocity": [0, 0, 1]}, {"bone": "root", "velocity": [1, 0, 0]}]}]})");
  const auto [left, right] = velocities(player);
  EXPECT_TRUE(near(left, {}));
  EXPECT_TRUE(near(right, {0, 1, 1}));
}

TEST(Impulse, SwingsASpringySpineAsFarAsItsFormulaSays) {
  const ChainSettings spine = strand_chain({.angular_spring = 2}, 1);
  Rig rig(strand_skeleton(1, {0, 0.5F, 0}), {.chains = {&spine, 1}});
  rig.frame.tuning = {.gravity_scale = 0, .linear_damping = 0, .angular_damping = 0};
  rig.run(1);
  const Impulse hit{.velocity = {1, 0, 0}};
  rig.frame.impulses = {&hit, 1};
  rig.tick();
  rig.frame.impulses = {};
  float widest = 0;
  rig.run(0.4, {}, [&] { widest = std::max(widest, std::asin(rig.tip().x / 0.5F)); }, 120);
  const double spin = 0.25 / (0.25 * 0.25 + (0.5 * 0.5 + 0.1 * 0.1) / 12);
  EXPECT_NEAR(widest / (spin / (4 * pi)), 1, 0.02);
}

TEST(Impulse, WaitsInASnapshotAndThroughAReloadAndStrikesOnce) {
  Player player = pellets();
  player.run(0.1);
  must(player.character.add_impulse({.velocity = {0, 1, 0}}));
  std::vector<std::byte> snapshot(player.character.snapshot_size());
  must(player.character.save(snapshot));
  player.run(0.1);
  must(player.character.restore(snapshot));
  must(player.character.reload(player.character.graph()));
  player.tick();
  must(player.character.compute_pose());
  EXPECT_TRUE(near(velocities(player).first, {0, 1, 0}));
}

TEST(Impulse, IsRefusedOutOfRangeOrBeyondTheLimit) {
  Player player;
  Character& character = player.character;
  for (const Impulse& bad :
       {Impulse{.velocity = {NAN, 0, 0}}, {.outward = 2000}, {.radius = -1}, {.position = {INFINITY}}})
    EXPECT_TRUE(fails_with(character.add_impulse(bad), "an impulse needs finite numbers"));
  EXPECT_TRUE(fails_with(character.add_impulse({.bone = BoneIndex(7)}), "not one of the skeleton's 7"));
  EXPECT_TRUE(fails_with(
      Script::parse(R"({"steps": [{"at": 0, "impulse": {"bone": "bnoe1"}}]})", "script", character.graph()),
      "bnoe1"));
  for (int frame = 0; frame < 2; ++frame) {
    for (std::size_t i = 0; i < max_impulses; ++i) must(character.add_impulse({.outward = 1000}));
    EXPECT_TRUE(fails_with(character.add_impulse({}), "more than 8 impulses"));
    player.tick();
  }
  player.run(0.5, [&] { ASSERT_LT(length(player.tip()), 0.501F); });
}

}  // namespace
}  // namespace lissom::test

// What the game can ask of a `motion_matching` node.
#include <algorithm>
#include <numeric>
#include <set>

#include "matching/performer.hpp"

namespace lissom::test {
namespace {

std::set<std::string> clips_played(Performer& performer, float seconds) {
  std::set<std::string> clips;
  performer.run(seconds, [&] { clips.insert(performer.trace().texts["clip"]); });
  return clips;
}

TEST(Matching, StartsTurnsAndStopsAtAnyFrameRate) {
  const Graph graph = must(MatchingGraph{}.load());
  for (const float fps : {30.0F, 75.0F}) {
    Performer performer(graph);
    performer.fps = fps;
    for (const Vec3 wanted :
         {Vec3{0, 0, 1.4F}, Vec3{-4, 0, 0}, Vec3{4, 0, 0}, Vec3{0, 0, -2.2F}, Vec3{0.3F, 0, 0}}) {
      EXPECT_TRUE(
          near(performer.wish(wanted).run(1.6F).velocity_over(2), wanted, 0.06F * length(wanted) + 0.02F))
          << fps;
      EXPECT_TRUE(near(performer.facing(), normalized(wanted), 0.1F)) << fps;
    }
    EXPECT_TRUE(near(performer.wish({}).run(1.6F).velocity_over(4), {}, 0.02F));
  }
}

TEST(Matching, TurnsToItsFacingOnTheSpot) {
  Performer performer(MatchingGraph{walking_takes});
  EXPECT_TRUE(near(performer.wish({}, {-1, 0, 0}).run(2.5F).facing(), {-1, 0, 0}, 0.15F));
  EXPECT_TRUE(near(performer.position(), {}, 0.2F));
}

TEST(Matching, TakesItsWishInTheWorldWhateverItsTransform) {
  Performer performer(MatchingGraph{});
  must(performer.teleport({{50, 0, 9}, turn({0, 1, 0}, 140), {2, 2, 2}}));
  const Vec3 before = performer.wish({0, 0, 2.8F}).run(2).position();
  EXPECT_TRUE(near(performer.run(2).position() - before, {0, 0, 5.6F}, 0.25F));
  EXPECT_TRUE(performer.trace().texts["clip"].starts_with("Take_Walk")) << "a giant walks at that speed";
}

TEST(Matching, GoesWhereItIsAskedUnderAMirrorThatSwitches) {
  Performer performer(
      MatchingGraph{.nodes = R"("out": {"type": "mirror", "input": "match", "when": "facing.y > 0"})"});
  const Vec3 mirrored{0, 1, 0};
  for (const Vec3 wanted : {Vec3{1.4F, 0, 0}, Vec3{0, 0, -1.4F}, Vec3{-2.8F, 0, 2.8F}}) {
    EXPECT_TRUE(
        near(performer.wish(wanted, mirrored).run(1.6F).velocity_over(2), wanted, 0.08F * length(wanted)));
    EXPECT_TRUE(near(performer.facing(), normalized(wanted), 0.1F));
  }
  // A switch half way through a left turn must not send it back to the right.
  for (const float side : {0.0F, 1.0F}) {
    performer.wish({0, 0, 1.4F}, mirrored * (1 - side)).run(3);
    performer.wish({1.4F, 0, 0}, mirrored * (1 - side)).run(0.2F);
    float last = performer.facing().x;
    performer.wish({1.4F, 0, 0}, mirrored * side).run(0.2F, [&] {
      EXPECT_GT(performer.facing().x, last) << side;
      last = performer.facing().x;
    });
  }
}

TEST(Matching, FollowsTheGamesOwnTrajectory) {
  Performer performer(MatchingGraph{R"("clips": ["Take_*"], "trajectory": {"positions": "path"})"});
  const Vec3 path[] = {{-1.4F / 3, 0, 0}, {-2.8F / 3, 0, 0}, {-1.4F, 0, 0}};
  performer.set_vectors(must(performer.graph().find_parameter("path")), path);
  EXPECT_TRUE(near(performer.run(2).velocity_over(2), {-1.4F, 0, 0}, 0.08F));
}

TEST(Matching, KeepsWithinItsOffsetOfACapsuleThatLeads) {
  for (const float offset : {0.0F, 0.3F}) {
    Performer performer(
        MatchingGraph{all_takes + R"(, "lead": "capsule", "max_offset": )" + std::to_string(offset)});
    float furthest = 0, stride = 0;
    const auto move = [&](float speed, float seconds) {
      performer.wish({0, 0, speed}).run(seconds, [&] {
        EXPECT_EQ(performer.root_motion().translation, Vec3{});
        must(performer.set_transform(moved(performer.transform(), {{0, 0, speed / 30}})));
        furthest = std::max(furthest, length(performer.in_model("hips") * Vec3{1, 0, 1}));
        stride = std::max(stride, performer.in_model("foot_l").z - performer.in_model("foot_r").z);
      });
    };
    move(4, 2);
    move(0, 2);
    // The hips sway about the root. A capsule that starts at once leaves the body as far behind as it may be.
    EXPECT_NEAR(furthest, offset, 0.2F);
    EXPECT_GT(stride, 0.5F);
  }
}

const std::string loose_capsule = walking_takes + R"(, "lead": "capsule", "max_offset": 0.3, "max_turn": 45)";

TEST(Matching, ATeleportOfItsCapsuleIsNoMovement) {
  const Graph graph = must(MatchingGraph{loose_capsule}.load());
  Performer still(graph), placed(graph), shifted(graph), server(graph);
  for (Performer* one : {&still, &placed, &shifted, &server}) one->run(0.5F);
  must(placed.teleport({{0.5, 0, 0}, turn({0, 1, 0}, 170)}));
  for (Performer* one : {&shifted, &server}) must(one->teleport_by({0.5F, 0, 0}));
  for (int frame = 0; frame < 10; ++frame) {
    const Vec3 foot = still.run(1.0F / 30).in_model("foot_l");
    for (Performer* one : {&placed, &shifted})
      ASSERT_TRUE(near(one->run(1.0F / 30).in_model("foot_l"), foot, 1e-3F)) << frame;
    must(server.tick(1.0F / 30, {.poses = false}));
  }
  // The jump counts once, with or without poses.
  for (Performer* one : {&shifted, &server}) must(one->set_transform({{0.7, 0, 0}}));
  must(server.tick(1.0F / 30));
  EXPECT_TRUE(near(server.in_model("hips"), shifted.run(1.0F / 30).in_model("hips"), 1e-3F));
  EXPECT_NEAR(shifted.in_model("hips").x - still.in_model("hips").x, -0.2F, 0.05F);
}

TEST(Matching, ABodyThatStandsReturnsToItsCapsule) {
  Performer performer(MatchingGraph{loose_capsule});
  const auto across = [&] {
    return normalized(performer.in_model("thigh_l") - performer.in_model("thigh_r"));
  };
  must(performer.run(0.5F).set_transform({{0.3, 0, 0}}));
  EXPECT_GT(length(performer.run(1.0F / 30).in_model("hips") * Vec3{1, 0, 1}), 0.2F);
  must(performer.set_transform({{0.3, 0, 0}, turn({0, 1, 0}, 90)}));
  EXPECT_LT(length(performer.run(3).in_model("hips") * Vec3{1, 0, 1}), 0.06F);
  EXPECT_TRUE(near(across(), {1, 0, 0}, 0.1F));
}

TEST(Matching, StandsForAWishFarUnderItsSlowestGait) {
  Performer performer(MatchingGraph{walking_takes});
  EXPECT_TRUE(near(performer.wish({0, 0, 0.05F}).run(1).velocity_over(4), {}, 0.02F));
}

TEST(Matching, SteersTheSameWhileASlowRateHoldsBackItsMotion) {
  const Graph graph = must(MatchingGraph{walking_takes}.load());
  Performer full(graph), slow(graph), server(graph);
  for (Performer* one : {&slow, &server}) must(one->set_update_rate({.every = 16, .interpolate = true}));
  for (int frame = 0; frame < 150; ++frame) {
    for (Performer* one : {&full, &slow, &server})
      must(one->wish(frame < 30 ? Vec3{0, 0, 1.4F} : Vec3{1.4F, 0, 0})
               .tick(1.0F / 30, {.poses = one != &server}));
    ASSERT_EQ(server.transform().position, slow.transform().position) << frame;
    if (frame > 90) {
      ASSERT_TRUE(near(slow.facing(), {1, 0, 0}, 0.1F)) << frame;
    }
  }
  EXPECT_EQ(slow.trace().numbers["jumps"], full.trace().numbers["jumps"]);
}

TEST(Matching, HoldsAShortCrouchAndDoesNotRepeatTheWayDown) {
  NEED_DATA(stand, "locomotion/Male1_A1_Stand.bvh");
  NEED_DATA(crouch, "locomotion/Male1_B24_WalkToCrouch.bvh");
  Performer performer(
      must(parse_graph(R"({"format": 1, "model": ")" + stand + R"(", "animations": [{"file": ")" + crouch +
                           R"(", "name": "WalkToCrouch"}],
      "parameters": {"crouching": false}, "output": "match",
      "nodes": {"match": {"type": "motion_matching", "clips": ["*"], "tags": {"crouch": "crouching"},
                          "ranges": [{"clips": "WalkToCrouch", "from": 5.4, "tag": "crouch"}]}}})",
                       "crouch.json")));
  const float upright = performer.run(1).in_model("Hips").y;
  must(performer.set("crouching", 1));
  float highest = 0;
  performer.run(2).run(8, [&] { highest = std::max(highest, performer.in_model("Hips").y); });
  // In the take, the hips go down to under 0.4 of their height.
  EXPECT_LT(highest, 0.45F * upright);
}

TEST(Matching, AnIdlePlaysOutAndIsNotRepeatedAtOnce) {
  NEED_DATA(stand, "locomotion/Male1_A1_Stand.bvh");
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "Male1_A1_Stand.bvh",
      "animations": ["*_A4_*", "*_B1_*"], "output": "action",
      "nodes": {"match": {"type": "motion_matching", "clips": ["Male1*"]},
                "action": {"type": "slot", "slot": "action", "input": "match"}}})",
                                       stand + ".json"));
  for (const float start : {0.0F, 3.0F, 7.0F, 9.0F}) {
    Performer performer(graph);
    must(performer.play("Male1_A4_LookAround", {.start = start}));
    performer.run(1);
    must(performer.stop("Male1_A4_LookAround"));
    // When each tenth of a second of each take was last shown.
    std::map<std::pair<std::string, int>, float> shown_at;
    float now = 0, soonest = 100;
    performer.run(1).run(20, [&] {
      now += 1 / performer.fps;
      Trace trace = performer.trace();
      float& last = shown_at[{trace.texts["clip"], static_cast<int>(trace.numbers["time"] * 10)}];
      if (last > 0 && now - last > 0.15F) soonest = std::min(soonest, now - last);
      last = now;
    });
    EXPECT_GT(soonest, 3) << start;
  }
}

TEST(Matching, HandsOutNoMotionWhereOnlyMontagesMay) {
  Performer performer(MatchingGraph{walking_takes});
  performer.set_root_motion_mode(RootMotionMode::montages);
  EXPECT_EQ(performer.wish({0, 0, 1.4F}).run(1).position(), Vec3{});
}

TEST(Matching, PlaysOnlyTheFramesWithTheTagsThatAreTrue) {
  Performer performer(MatchingGraph{
      all_takes + R"(, "tags": {"sneak": "flag"}, "ranges": [{"clips": "*_Walk", "tag": "sneak"}])"});
  EXPECT_FALSE(clips_played(performer.wish({0, 0, 1.4F}), 4).contains("Take_Walk"));
  must(performer.set("flag", 1));
  EXPECT_EQ(clips_played(performer.wish({0, 0, 4}), 4), std::set<std::string>{"Take_Walk"});
  must(performer.set("flag", 0));
  EXPECT_FALSE(clips_played(performer.wish({}), 2).contains("Take_Walk"));
}

TEST(Matching, NeverPlaysAnExcludedRange) {
  Performer performer(MatchingGraph{
      walking_takes + R"(, "ranges": [{"clips": "Take_Walk", "from": 2.5, "to": 9, "exclude": true},
                                                                    {"clips": "*", "mirror": false}])"});
  double latest = 0;
  performer.wish({0, 0, 1.4F}).run(8, [&] {
    Trace trace = performer.trace();
    const double time = trace.texts["clip"] == "Take_Walk" ? trace.numbers["time"] : 0;
    EXPECT_TRUE(time < 2.5 || time > 9) << time;
    EXPECT_EQ(trace.numbers["mirrored"], 0);
    if (time < 2.5) latest = std::max(latest, time);
  });
  EXPECT_GT(latest, 1.5);
}

TEST(Matching, ABiasFavoursOrAvoidsAClip) {
  for (const int bias : {-50, 50}) {
    Performer performer(MatchingGraph{all_takes + R"(, "ranges": [{"clips": "Take_Walk", "bias": )" +
                                      std::to_string(bias) + "}]"});
    const std::set<std::string> clips = clips_played(performer.wish({0, 0, 1.4F}).run(1), 5);
    EXPECT_EQ(clips.contains("Take_Walk"), bias < 0);
    EXPECT_TRUE(bias > 0 || clips.size() == 1);
  }
}

TEST(Matching, TheTraceGivesTheCostOfEachFeatureAndTheRunnersUp) {
  Performer performer(MatchingGraph{all_takes + R"(, "times": [0.2, 0.8], "weights": {"foot_velocity": 0},
                                                     "bones": [{"bone": "hand_r", "velocity": 0}])"});
  Trace trace = performer.run(0.5F).wish({4, 0, 0}).run(1.0F / 30).trace();
  EXPECT_EQ(trace.texts["cause"], "input");
  EXPECT_EQ(trace.texts["chosen/clip"], trace.texts["clip"]);
  std::set<std::string> features;
  double sum = 0;
  for (const auto& [key, cost] : trace.numbers) {
    if (!key.starts_with("cost/")) continue;
    features.insert(key.substr(5));
    sum += cost;
  }
  EXPECT_EQ(features, (std::set<std::string>{"trajectory", "facing", "foot_l/position", "foot_r/position",
                                             "hips/velocity", "hand_r/position", "bias"}));
  EXPECT_NEAR(sum, trace.numbers["chosen/cost"], 1e-3);
  EXPECT_LT(trace.numbers["chosen/cost"], trace.numbers["previous/cost"]);
  EXPECT_LE(trace.numbers["chosen/cost"], trace.numbers["second/cost"]);
  EXPECT_LE(trace.numbers["second/cost"], trace.numbers["third/cost"]);
}

TEST(Matching, SearchesOnItsTimerAndSeedsOrPlacesSpreadThatOverFrames) {
  const Graph graph = must(MatchingGraph{walking_takes + R"(, "interval": 0.2)"}.load());
  for (const bool by_seed : {true, false}) {
    std::vector<int> searches(6);
    for (std::uint32_t i = 0; i < 60; ++i) {
      Performer performer(graph);
      // A Performer has had its first frame already.
      static_cast<Character&>(performer) =
          must(Character::create(graph, {.seed = by_seed ? i : 0, .trace = true}));
      if (!by_seed) must(performer.teleport({{i % 8 * 1.0, 0, std::floor(i / 8.0)}}));
      double count = performer.run(0.4F).trace().numbers["searches"];
      std::size_t frame = 0;
      performer.run(0.2F, [&] {
        const double now = performer.trace().numbers["searches"];
        searches[frame++] += static_cast<int>(now - std::exchange(count, now));
      });
    }
    EXPECT_EQ(std::accumulate(searches.begin(), searches.end(), 0), 60);
    EXPECT_LE(std::ranges::max(searches), 20) << by_seed;
  }
}

TEST(Matching, NamesWhatIsWrongWithItsKeys) {
  const auto load = [](const std::string& keys) { return MatchingGraph{walking_takes + ", " + keys}.load(); };
  EXPECT_TRUE(fails_with(MatchingGraph{R"("clips": ["Take_Wlak"])"}.load(), R"(did you mean "Take_Walk"?)"));
  EXPECT_TRUE(fails_with(MatchingGraph{R"("clips": ["Tkae*"])"}.load(), R"(no clip matches "Tkae*")"));
  EXPECT_TRUE(fails_with(MatchingGraph{R"("clips": [])"}.load(), "at least one clip"));
  EXPECT_TRUE(fails_with(load(R"("tags": {"low": "flag"}, "ranges": [{"clips": "*", "tag": "lwo"}])"),
                         R"(no tag "lwo")"));
  EXPECT_TRUE(fails_with(load(R"("ranges": [{"clips": "*", "exclude": true}])"), "no frames are left"));
  EXPECT_TRUE(fails_with(load(R"("times": [1, 0.5])"), "rising order"));
  EXPECT_TRUE(fails_with(load(R"("times": [1, 1, 1, 1, 1, 1, 1])"), "the limit is 6"));
  EXPECT_TRUE(
      fails_with(load(R"("times": [1], "trajectory": {"positions": "path"})"), "3 vectors, for 1 times"));
  std::string warnings;
  must(
      MatchingGraph{R"("clips": ["Walk"], "velocity": "velocity", "tags": {"low": "flag"})"}.load(&warnings));
  EXPECT_TRUE(contains(warnings, "none of its clips travels"));
  EXPECT_TRUE(contains(warnings, R"(no frame has the tag "low")"));
}

}  // namespace
}  // namespace lissom::test

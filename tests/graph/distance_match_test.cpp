#include <algorithm>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// Each clip lasts two seconds. Start stands for half a second, and is then (t - 0.5)^2 m along. Stop walks 2
/// m in a second, brakes at 4 m/s^2 over 0.5 m, and stands. Pivot is 2 (t - 1)^2 m short of where it turns
/// back.
Rig distance_rig() {
  const auto sampled = [](auto metres_at) {
    std::vector<Vec3> points;
    for (int i = 0; i <= 240; ++i) points.push_back(z_axis * metres_at(static_cast<float>(i) / 120));
    return points;
  };
  const auto square = [](float value) { return value * value; };
  const auto stop =
      sampled([&](float t) { return t < 1 ? 2 * t : 2.5F - 2 * square(std::max(1.5F - t, 0.0F)); });
  Rig rig;
  rig.walks("Start", sampled([&](float t) { return square(std::max(t - 0.5F, 0.0F)); }), 2);
  rig.walks("Stop", stop, 2).walks("OtherStop", stop, 2).curve("Stop", "clock", 0, 2, 2);
  rig.walks("Pivot", sampled([&](float t) { return 2 - 2 * square(t - 1); }), 2);
  return rig.walks("Walk", {{}, {0, 0, 2}}).holds("Still", "arm", 10);
}

/// The node "match" has `keys`, and takes over from a walk when `go` is set.
std::string distance_graph(const std::string& keys, const std::string& fade = "0") {
  return R"("parameters": {"d": 0, "v": 0, "b": 4, "go": true}, "motion_bone": "root", "clips": {
      "Start": {"root_motion": true, "markers": {"left": [1], "right": [1.5]}}, "Pivot": {"root_motion": true},
      "Walk": {"root_motion": true, "markers": {"left": [0], "right": [0.5]}},
      "Stop": {"root_motion": true, "markers": {"left": [0.1, 1.1], "right": [0.6]},
               "events": [{"name": "plant", "at": 1.1}, {"name": "settle", "at": 1.8}]},
      "OtherStop": {"root_motion": true, "markers": {"right": [0.1, 1.1], "left": [0.6]}}},
    "output": "out", "nodes": {"walk": {"type": "clip", "clip": "Walk", "sync": "feet"},
      "out": {"type": "select", "by": "go", "poses": ["walk", "match"], "restart": false, "duration": )" +
         fade + R"(}, "match": {"type": "distance_match", )" + keys + "}}";
}

Character matcher(const std::string& keys) { return distance_rig().character(distance_graph(keys)); }
float matched_time(const Character& character) { return must(character.time(node(character, "match"))); }
float step_with(Character& character, std::string_view parameter, float value, float dt = frame) {
  must(character.set(parameter, value));
  must(character.tick(dt));
  return matched_time(character);
}

/// Has walked for that many frames, and is about to stop.
Character walker_of(const std::string& keys, int frames) {
  Character character = matcher(keys);
  must(character.set("go", 0));
  run(character, frames);
  must(character.set("go", 1));
  return character;
}

TEST(DistanceMatch, AStartIsTimedByTheDistanceCoveredAtAnyFrameRateAndScale) {
  for (const float fps : {20.0F, 144.0F}) {
    for (const float size : {1.0F, 0.5F}) {
      Character character = matcher(R"("move": "start", "clips": ["Start"], "distance": "d")");
      must(character.set_transform({.scale = {size, size, size}}));
      // Four times the clip's acceleration plays it twice as fast.
      for (int i = 1; i <= static_cast<int>(fps / 2); ++i) {
        const float t = static_cast<float>(i) / fps,
                    time = step_with(character, "d", 4 * t * t * size, 1 / fps);
        EXPECT_NEAR(time, 0.5F + 2 * t, t < 0.1F ? 0.02F : 2e-3F) << fps << " " << t;
      }
    }
  }
}

TEST(DistanceMatch, AStartAddsUpASpeedAndWaitsWhileItIsBlocked) {
  Character character = matcher(R"("move": "start", "clips": ["Start"], "speed": "v")");
  for (int i = 0; i < 60; ++i) step_with(character, "v", 1);
  EXPECT_NEAR(matched_time(character), 1.5F, 2e-3F);
  EXPECT_NEAR(step_with(character, "v", 0, 0.5F), 1.5F, 2e-3F);
  EXPECT_NEAR(step_with(character, "v", 100), 1.5F + 3 * frame, 2e-3F);
}

TEST(DistanceMatch, AStopCoversThePredictedDistanceWithItsEventsAndCurvesAndThenSettles) {
  Character character = matcher(R"("move": "stop", "clips": ["Stop"], "speed": "v", "braking": 2)");
  // From 2 m/s it needs 1 m, which the clip has left at 0.75 s.
  EXPECT_NEAR(step_with(character, "v", 2, 0), 0.75F, 2e-3F);
  float travelled = 0;
  Names heard;
  for (int i = 1; i <= 100; ++i) {
    const float speed = std::max(2 - 2 * frame * static_cast<float>(i), 0.0F),
                time = step_with(character, "v", speed);
    travelled += character.root_motion().translation.z;
    EXPECT_NEAR(travelled, 1 - speed * speed / 4, 2e-3F) << i;
    EXPECT_NEAR(curve(character, "clock"), time, 1e-3F);
    for (const std::string& name : event_names(character)) heard.push_back(name);
    if (i == 72) {
      EXPECT_NEAR(time, 1.7F, 0.04F);
    }
  }
  EXPECT_EQ(heard, (Names{"plant", "settle"}));
}

TEST(DistanceMatch, ThePredictionWithFrictionIsThatOfASimulation) {
  for (const auto& [braking, friction] : {std::pair{3.0, 2.0}, {0.0, 4.0}, {5.0, 1e-6}}) {
    Character character = matcher(R"("move": "stop", "clips": ["Stop"], "speed": 2, "braking": )" +
                                  std::to_string(braking) + R"(, "friction": )" + std::to_string(friction));
    run(character, 1);
    double metres = 0;
    for (double speed = 2; speed > 1e-5; speed -= (braking + friction * speed) * 1e-5) metres += speed * 1e-5;
    EXPECT_NEAR(facts(character, "match")["distance"], -metres, 1e-4);
  }
}

TEST(DistanceMatch, APivotPassesItsTurningPointAsTheCharacterDoes) {
  Character character = matcher(R"("move": "pivot", "clips": ["Pivot"], "distance": "d")");
  for (int i = -40; i <= 40; ++i) {
    const float t = frame * static_cast<float>(i);
    EXPECT_NEAR(step_with(character, "d", 0.5F * t * std::fabs(t)), 1 + t / 2, 0.01F) << i;
  }
}

TEST(DistanceMatch, AStopBeginsOnTheFootThatIsDown) {
  const std::string keys =
      R"("move": "stop", "sync": "feet", "distance": "d", "clips": ["Stop", "OtherStop"])";
  // The walk is 0.2 s past the landing of its left foot, or of its right. With 0.9 m to go, that step is the
  // one at 0.6 s, and with 2 m the one at 0.1 s.
  for (const auto& [frames, metres, landing, is_stop] :
       {std::tuple{12, 0.9F, 0.6F, false}, {42, 0.9F, 0.6F, true}, {12, 2.0F, 0.1F, true}}) {
    Character character = walker_of(keys, frames);
    EXPECT_NEAR(step_with(character, "d", metres), landing + 0.2F + frame, 2e-3F);
    EXPECT_EQ(curve(character, "clock") > 0, is_stop);
    // What is left of the clip is spread over what is left of the way.
    const float left = 2.5F - 2 * matched_time(character);
    EXPECT_NEAR(step_with(character, "d", metres * 0.98F), (2.5F - left * 0.98F) / 2, 2e-3F);
  }
}

TEST(DistanceMatch, ByTheClockAStopTakesTheLastFullStepThatIsInStep) {
  Character character = walker_of(R"("move": "stop", "sync": "feet", "clips": ["Stop", "OtherStop"])", 12);
  run(character, 30);
  EXPECT_NEAR(matched_time(character), 0.6F + 0.2F + 0.5F, 1e-3F);
  EXPECT_EQ(curve(character, "clock"), 0);
}

TEST(DistanceMatch, AGameThatBrakesToTheEventsDistancePlaysTheClipAsAuthored) {
  Character character = walker_of(
      R"("move": "stop", "sync": "feet", "clips": ["Stop"], "speed": "v", "braking": "b", "event": "stops")",
      42);
  const float time = step_with(character, "v", 2), metres = 2.5F - 2 * time;
  ASSERT_EQ(event_names(character), Names{"stops"});
  EXPECT_NEAR(character.events()[0].value, metres, 2e-3F);
  EXPECT_EQ(character.events()[0].text, "Stop");
  must(character.set("b", 2 / metres));
  step_with(character, "v", 1.95F);
  EXPECT_NEAR(character.root_motion().translation.z, metres * (1 - 1.95F * 1.95F / 4), 1e-3F);
}

TEST(DistanceMatch, TheStrideAfterAStartPicksUpItsStepAndTheNextStartBeginsAfresh) {
  Character character = matcher(R"("move": "start", "clips": ["Start"], "distance": "d", "sync": "feet")");
  step_with(character, "d", 0.75F * 0.75F);
  step_with(character, "go", 0);
  EXPECT_NEAR(must(character.time(node(character, "walk"))), 0.25F + frame, 3e-3F);
  must(character.set("d", 0));
  EXPECT_NEAR(step_with(character, "go", 1), 0.5F, 0.04F);
}

TEST(DistanceMatch, IsTheSameAtASlowRateWithoutPosesAndAfterARollbackOrAnEdit) {
  const std::string keys =
      R"("move": "stop", "sync": "feet", "clips": ["Stop", "OtherStop"], "speed": "v", "braking": 3)";
  Character full = distance_rig().character(distance_graph(keys, "0.2"));
  Character slow = must(Character::create(full.graph()));
  must(slow.set_update_rate({.every = 5}));
  for (int i = 0; i < 90; ++i) {
    if (i == 30) must(slow.restore(snapshot(slow)));
    if (i == 40)
      must(slow.reload(distance_rig().graph(distance_graph(keys + R"(, "event": "stops")", "0.2"))));
    for (Character* character : {&full, &slow}) {
      must(character->set("go", i < 17 ? 0 : 1));
      must(character->set("v", std::clamp(2 - 3 * frame * static_cast<float>(i - 17), 0.0F, 2.0F)));
      must(character->tick(frame, {.poses = character == &full}));
    }
    ASSERT_NEAR(matched_time(slow), matched_time(full), 1e-5F) << i;
  }
}

TEST(DistanceMatch, AClipThatDoesNotMakeItsMoveIsWarnedOf) {
  const auto warns = [](const std::string& keys) {
    Rig rig = distance_rig();
    rig.graph(distance_graph(R"("distance": "d", )" + keys));
    return rig.messages.find(" is no ") != std::string::npos;
  };
  EXPECT_TRUE(warns(R"("move": "stop", "clips": ["Walk"])"));
  EXPECT_TRUE(warns(R"("move": "stop", "clips": ["Start"])"));
  EXPECT_TRUE(warns(R"("move": "pivot", "clips": ["Walk"])"));
  EXPECT_TRUE(warns(R"("move": "pivot", "clips": ["Stop"])"));
  EXPECT_FALSE(warns(R"("move": "stop", "clips": ["Stop"])"));
  EXPECT_FALSE(warns(R"("move": "pivot", "clips": ["Pivot"])"));
}

TEST(DistanceMatch, MistakesAreNamed) {
  const std::pair<std::string, std::string> mistakes[] = {
      {R"("move": "stop", "clips": ["Still"])", R"(needs "root_motion")"},
      {R"("move": "stop", "clips": [])", "from 1 to 32"},
      {R"("move": "stop", "clips": ["Stop"], "speed": "v")", R"(needs "braking")"},
      {R"("move": "stop", "clips": ["Stop"], "braking": 1)", R"(with "speed")"},
      {R"("move": "start", "clips": ["Start"], "speed": "v", "distance": "d")", "not both"},
      {R"("move": "start", "clips": ["Start", "Walk"])", "one clip"}};
  for (const auto& [keys, message] : mistakes)
    EXPECT_TRUE(fails_with(distance_rig().parse(distance_graph(keys)), message));
}

}  // namespace
}  // namespace lissom::test

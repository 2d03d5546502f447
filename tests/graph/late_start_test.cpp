// A clip whose keys start at frame 1 must loop just as the same keys do when they start at time 0.
#include <fmt/format.h>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

constexpr float late = 1.0F / 32;

void delay(RawClip& clip, float seconds) {
  clip.duration += seconds;
  for (BoneTrack& track : clip.tracks) {
    for (Keys* keys : {&track.translation, &track.rotation}) {
      for (float& time : keys->times) time += seconds;
    }
  }
}

/// Walk lasts a second from its first key, and Run half of one. Events at 0 stay there, and so does a marker.
Character walker(float walk_delay, float run_delay, const std::string& nodes, bool markers = false) {
  Rig rig;
  rig.turns("Walk", "arm", 0, 60).walks("Walk", {{}, {0, 0, 0.5F}, {0, 0, 2}});
  rig.turns("Run", "arm", 10, 90, 0.5F).walks("Run", {{}, {0, 0, 3}}, 0.5F);
  delay(rig.model.clips[0], walk_delay);
  delay(rig.model.clips[1], run_delay);
  const std::string clips = fmt::format(
      R"("clips": {{"Walk": {{"root_motion": true, "markers": {{{0}}}, "events": [{{"name": "zero", "at": 0}},
           {{"name": "first", "at": {2}}}, {{"name": "span", "at": 0, "until": {3}}}, {{"name": "mid", "at": {4}}}]}},
         "Run": {{"root_motion": true, "markers": {{{1}}}}}}}, )",
      markers ? fmt::format(R"("l": [0], "r": [{}])", 0.7F + walk_delay) : "",
      markers ? fmt::format(R"("l": [{}], "r": [{}])", 0.3F + run_delay, 0.1F + run_delay) : "", walk_delay,
      0.21F + walk_delay, 0.51F + walk_delay);
  return must(Character::create(rig.graph(clips + R"("parameters": {"t": 0}, "output": "out", )" + nodes),
                                {.local_pose = true, .apply_root_motion = true}));
}

Names sorted(Names names) {
  std::ranges::sort(names);
  return names;
}

/// `lead` is the seconds that `delayed` needs to reach its first key.
void expect_same_laps(Character& prompt, Character& delayed, float lead, float t_speed = 0) {
  EXPECT_EQ(sorted(run(delayed, 1, lead + 0.01F)), sorted(run(prompt, 1, 0.01F)));
  for (int i = 1; i <= 200; ++i) {
    SCOPED_TRACE(i);
    const float dt = i % 50 == 0 ? 2.3713F : 0.0371F;
    for (Character* character : {&prompt, &delayed}) {
      must(character->set("t", t_speed * 0.0371F * static_cast<float>(i)));
      must(character->tick(dt));
    }
    ASSERT_NEAR(angle(delayed, "arm"), angle(prompt, "arm"), 0.02);
    ASSERT_NEAR(delayed.transform().position.z, prompt.transform().position.z, 2e-3);
    ASSERT_EQ(sorted(event_names(delayed, true)), sorted(event_names(prompt, true)));
    for (std::size_t k = 0; k < prompt.events().size(); ++k)
      ASSERT_NEAR(delayed.events()[k].time, prompt.events()[k].time, 1e-4);
  }
}

TEST(LateFirstKey, KeepsItsTimesInTheFirstLapAndIsPassedOverInLaterOnes) {
  Character character = walker(late, 0, R"("nodes": {"out": {"type": "clip", "clip": "Walk"}})");
  EXPECT_EQ(run(character, 1, 0), (Names{"zero", "span<"}));
  run(character, 1, late + 0.5F);
  EXPECT_NEAR(angle(character, "arm"), 30, 0.02);
  EXPECT_EQ(count(run(character, 100, 0.1F), "mid"), 10);
  EXPECT_NEAR(angle(character, "arm"), 30, 0.02);
  EXPECT_NEAR(must(character.time(node(character, "out"))), late + 0.5, 1e-5);
  EXPECT_NEAR(character.transform().position.z, 20.5, 1e-3);
}

TEST(LateFirstKey, LoopsInEveryKindOfPlayer) {
  const std::pair<std::string, float> players[] = {
      {R"("type": "clip", "clip": "Walk")", late},
      {R"("type": "clip", "clip": "Walk", "rate": -1)", 0},
      {R"("type": "clip", "clip": "Walk", "ping_pong": true)", late},
      {R"("type": "clip", "clip": "Walk", "ping_pong": true, "rate": -1)", 0},
      {R"("type": "clip", "clip": "Walk", "start": -0.25)", 0},
      {R"("type": "blend_space", "x": 0.3, "phase": 0.4, "samples": [{"clip": "Walk", "at": 0}, {"clip": "Run", "at": 1}])",
       0}};
  for (const auto& [keys, lead] : players) {
    SCOPED_TRACE(keys);
    const std::string nodes = R"("nodes": {"out": {)" + keys + "}}";
    Character prompt = walker(0, 0, nodes), delayed = walker(late, 2 * late, nodes);
    expect_same_laps(prompt, delayed, lead);
  }
}

TEST(LateFirstKey, LoopsInAClipAtAPhase) {
  const std::string nodes =
      R"("nodes": {"out": {"type": "clip_at", "clip": "Walk", "time": "t", "normalized": true,
                                                 "loop": true, "play": true}})";
  for (const float speed : {1.0F, -1.0F}) {
    Character prompt = walker(0, 0, nodes), delayed = walker(late, 0, nodes);
    expect_same_laps(prompt, delayed, 0, speed);
  }
}

TEST(LateFirstKey, DoesNotPauseARandomPlayerBetweenClips) {
  Character character =
      walker(late, 0, R"("nodes": {"out": {"type": "random", "clips": ["Walk"], "duration": 0}})");
  run(character, 1, late);
  EXPECT_EQ(count(run(character, 50, 0.07F), "zero"), 3);
  EXPECT_NEAR(angle(character, "arm"), 30, 0.02);
}

TEST(LateFirstKey, KeepsASyncGroupInStepWhicheverClipHasOne) {
  for (const std::string rate : {"1", "-1"}) {
    const std::string nodes = R"("nodes": {"out": {"type": "blend", "a": "walk", "b": "run", "weight": 0.4},
        "run": {"type": "clip", "clip": "Run", "sync": "feet"},
        "walk": {"type": "clip", "clip": "Walk", "sync": "feet", "rate": )" +
                              rate + "}}";
    for (const bool markers : {false, true}) {
      for (const auto& [walk, running] : {std::pair{late, 0.0F}, {0.0F, late}, {late, 2 * late}}) {
        SCOPED_TRACE(fmt::format("rate {}, markers {}, delays {} and {}", rate, markers, walk, running));
        Character prompt = walker(0, 0, nodes, markers), delayed = walker(walk, running, nodes, markers);
        expect_same_laps(prompt, delayed, rate == "1" ? walk : 0);
      }
    }
  }
}

TEST(LateFirstKey, LoopsInAMontageSection) {
  const std::string keys =
      R"("nodes": {"rest": {"type": "rest"}, "out": {"type": "slot", "slot": "s", "input": "rest"}},
      "montages": {"m": {"slot": "s", "clip": "Walk", "blend_in": 0, "sections": [{"name": "loop", "at": 0, "next": "loop"}]}})";
  for (const float rate : {1.0F, -1.0F}) {
    Character prompt = walker(0, 0, keys), delayed = walker(late, 0, keys);
    for (Character* character : {&prompt, &delayed}) must(character->play("m", {.rate = rate}));
    expect_same_laps(prompt, delayed, rate > 0 ? late : 0);
  }
}

TEST(LateFirstKey, IsToldFromAWaitThatIsPartOfTheLoop) {
  Rig rig;
  rig.turns("Baked", "arm", 0, 60).walks("Blink", {{}, {0, 1, 0}, {}}, 0.2F).walks("Sparse", {{}, {0, 1, 0}});
  delay(rig.model.clips[0], 4);
  delay(rig.model.clips[1], 2);
  delay(rig.model.clips[2], 1.0F / 12);
  EXPECT_EQ(loop_start_of(rig.model.clips[0]), 4);
  EXPECT_EQ(loop_start_of(rig.model.clips[1]), 0);
  EXPECT_EQ(loop_start_of(rig.model.clips[2]), 1.0F / 12);

  const std::string nodes = R"("output": "out", "nodes": {"out": {"type": "clip", "clip": "Baked"}})";
  Character waiting = rig.character(R"("clips": {"Baked": {"loop_start": 0}}, )" + nodes);
  run(waiting, 1, 9.5F);
  EXPECT_NEAR(must(waiting.time(node(waiting, "out"))), 4.5, 1e-5);
  run(waiting, 1, 1);
  EXPECT_NEAR(must(waiting.time(node(waiting, "out"))), 0.5, 1e-5);
  EXPECT_TRUE(
      fails_with(rig.parse(R"("clips": {"Baked": {"loop_start": 5}}, )" + nodes), "before the clip ends"));
}

TEST(LateFirstKey, SurvivesEditsAndAPack) {
  Rig rig;
  rig.turns("Walk", "arm", 0, 60).walks("Walk", {{1, 0, 0}, {1, 0, 2}});
  delay(rig.model.clips[0], late);
  const Graph graph =
      rig.graph(R"("clips": {"Walk": {"range": [0.01, 0.6], "center": true, "root_motion": true,
      "close_loop": true}}, "output": "out", "nodes": {"out": {"type": "clip", "clip": "Walk"}})");
  EXPECT_NEAR(must(Graph::load_pack(make_pack(graph))).clip_sets()[0].clips()[0].loop_start(), late - 0.01,
              1e-7);
}

}  // namespace
}  // namespace lissom::test

// Curves from the graph file, and expressions that read what is playing.
#include "support/rig.hpp"

namespace lissom::test {
namespace {

Rig reading_rig() {
  return Rig()
      .holds("Walk", "arm", 0, 1)
      .holds("Run", "arm", 0, 0.5F)
      .holds("Reload", "arm", 0, 2)
      .walks("Ahead", {{0, 0, 0}, {0, 0, 1}});
}

TEST(AuthoredCurves, FollowTheirKeysAndBlendLikeAClips) {
  Character character = reading_rig().curve("Run", "ik", 9, 9, 0.5F).character(R"("parameters": {"w": 0},
      "clips": {"Walk": {"curves": {"ik": [[0.2, 0], [0.6, 1], [0.8, 1], [0.8, 5]]}}, "Run": {"curves": {"ik": 3}}},
      "output": "out", "nodes": {"walk": {"type": "clip", "clip": "Walk"}, "run": {"type": "clip", "clip": "Run"},
        "out": {"type": "blend", "a": "walk", "b": "run", "weight": "w"}})");
  for (const double expected : {0.0, 0.25, 0.625, 1.0, 1.0, 5.0}) {
    run(character, 1, 0.15F);
    EXPECT_NEAR(curve(character, "ik"), expected, 1e-5);
  }
  must(character.set("w", 0.25F));
  run(character, 1, 0);
  EXPECT_NEAR(curve(character, "ik"), 0.75 * 5 + 0.25 * 3, 1e-5);
}

TEST(AuthoredCurves, OfAMontageRunOnItsClockAndFadeWithIt) {
  for (const std::string additive : {"false", "true"}) {
    Character character =
        reading_rig().character(R"("curves": {"ik": 1, "read": 0}, "montages": {"reload": {"slot": "arms",
        "clips": ["Run", "Reload"], "blend_in": 0.4, "curves": {"ik": [[1, 0], [2, 1]]}, "additive": )" +
                                additive + R"(}},
        "output": "out", "nodes": {"walk": {"type": "clip", "clip": "Walk"}, "arms": {"type": "slot", "slot": "arms", "input": "walk"},
          "out": {"type": "set_curves", "input": "arms", "curves": {"read": "1 * curve('ik') + 0"}}})");
    must(character.play("reload"));
    run(character, 1, 0.1F);
    EXPECT_NEAR(curve(character, "ik"), 0.75, 1e-5);
    EXPECT_EQ(curve(character, "read"), 1);
    run(character, 12, 0.1F);
    EXPECT_NEAR(curve(character, "ik"), 0.3, 1e-5);
    EXPECT_NEAR(curve(character, "read"), 0.2, 1e-5);
  }
}

TEST(AuthoredCurves, RunOnWhileNoInputChanges) {
  Character character =
      must(Character::create(reading_rig().graph(R"("clips": {"Walk": {"curves": {"ik": [[0, 0], [1, 1]]}}},
      "output": "walk", "nodes": {"walk": {"type": "clip", "clip": "Walk"}})")));
  run(character, 30);
  EXPECT_NEAR(curve(character, "ik"), 0.5, 1e-5);
}

TEST(AuthoredCurves, NeedKeysInOrder) {
  const auto parse = [](const std::string& keys) {
    return reading_rig().parse(R"("clips": {"Walk": {"curves": {"ik": )" + keys +
                               R"(}}}, "output": "r", "nodes": {"r": {"type": "rest"}})");
  };
  EXPECT_TRUE(fails_with(parse("[[1, 0], [0.5, 1]]"), "in order"));
  EXPECT_TRUE(fails_with(parse("[]"), "needs a key"));
}

/// The formula gives the curve "read", and the rate of a clip that travels.
std::string reading(const std::string& formula) {
  return R"("parameters": {"go": false}, "montages": {"reload": {"slot": "arms", "clip": "Reload", "blend_in": 0.4}},
      "clips": {"Ahead": {"root_motion": true}, "Run": {"markers": {"right": [0.1], "left": [0.35]}},
        "Walk": {"events": [{"name": "plant", "at": 0.25, "until": 0.45}], "curves": {"ramp": [[0, 0], [1, 1]]},
                 "markers": {"left": [0.1], "right": [0.7]}}},
      "output": "out", "nodes": {
        "walk": {"type": "clip", "clip": "Walk", "sync": "feet"}, "run": {"type": "clip", "clip": "Run", "sync": "feet"},
        "move": {"type": "state_machine", "initial": "walk", "states": {"walk": "walk", "run": "run"},
                 "transitions": [{"from": "walk", "to": "run", "when": "go or state.time > 1.51", "duration": 0}]},
        "arms": {"type": "slot", "slot": "arms", "input": "move", "keep_running": true},
        "ahead": {"type": "clip", "clip": "Ahead", "rate": ")" +
         formula + R"("},
        "mix": {"type": "blend", "a": "arms", "b": "ahead", "weight": 0.5},
        "out": {"type": "set_curves", "input": "mix", "curves": {"read": ")" +
         formula + "\"}}}";
}

/// What is read in each of the next updates, a tenth of a second apart.
void expect_readings(Character& character, std::initializer_list<double> expected) {
  for (int update = 0; const double value : expected) {
    run(character, 1, 0.1F);
    EXPECT_NEAR(curve(character, "read"), value, 1e-4) << "update " << update++;
  }
}

TEST(Readings, GiveWhatTheLastUpdateLeft) {
  Character span = reading_rig().character(reading("in_span('plant') "));
  expect_readings(span, {0, 0, 0, 1, 1, 0});

  Character weight = reading_rig().character(reading("montage_weight('reload') "));
  must(weight.play("reload"));
  expect_readings(weight, {0, 0.25, 0.5, 0.75, 1, 1});

  Character machine =
      reading_rig().character(reading("in_state('move', 'walk') + 2 * in_state('move', 'run') "));
  expect_readings(machine, {1, 1});
  must(machine.set("go", 1));
  expect_readings(machine, {1, 2});
}

TEST(Readings, APhaseRunsFromOneLeftFootfallToTheNextWhicheverClipLeads) {
  Character character = reading_rig().character(reading("sync_phase('feet') "));
  run(character, 2, 0.1F);
  expect_readings(character, {0.5 / 6, 1.0 / 6});
  must(character.set("go", 1));
  expect_readings(character, {0.25, 0.25 + 0.2, 0.25 + 0.4});
}

TEST(Readings, LoseNothingAtASlowUpdateRate) {
  for (const char* formula : {"in_span('plant') ", "sync_phase('feet') ", "curve('ramp') ",
                              "in_state('move', 'run') ", "montage_weight('reload') "}) {
    double travelled[2] = {};
    for (const int every : {1, 16}) {
      Character character =
          must(Character::create(reading_rig().graph(reading(formula)), {.apply_root_motion = true}));
      must(character.set_update_rate({every, 0}));
      for (int i = 0; i < 200; ++i) {
        if (i == 21 && formula[0] == 'm') must(character.play("reload"));
        must(character.tick(frame, {.poses = every == 1}));
      }
      must(character.set_update_rate({1}));
      run(character, 2, 0);
      travelled[every / 16] = character.transform().position.z;
    }
    EXPECT_GT(travelled[0], 0.05) << formula;
    EXPECT_NEAR(travelled[1], travelled[0], 1e-3) << formula;
  }
}

TEST(Readings, AreRightInTheFirstUpdateAfterAReload) {
  Rig rig = reading_rig();
  Character character = rig.character(reading("in_span('plant') "));
  run(character, 3, 0.1F);
  must(character.reload(rig.graph(reading("in_span('plant') + 2 * sync_phase('feet') "))));
  expect_readings(character, {1 + 2.0 / 6});
}

TEST(Readings, AGraphThatIsLinkedLaterReadsItsHost) {
  Rig rig = reading_rig().file("part.json", R"("output": "r", "nodes": {"r": {"type": "rest"}})");
  Character character = rig.character(
      R"("output": "move", "nodes": {"part": {"type": "linked", "graph": "part.json", "duration": 0},
      "move": {"type": "state_machine", "initial": "a", "states": {"a": "part"}}})");
  const auto part = [&](const std::string& machine) {
    return must(rig.parse(R"("output": "out", "nodes": {"r": {"type": "rest"},
        "out": {"type": "set_curves", "input": "r", "curves": {"read": "in_state(')" +
                              machine + R"(', 'a') "}}})",
                          &character.graph()));
  };
  EXPECT_TRUE(fails_with(character.link("part", part("mvoe")), R"(did you mean "move")"));
  must(character.link("part", part("move")));
  expect_readings(character, {1, 1});
}

TEST(Readings, MistakesAreNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"in_span('plnat') ", R"(did you mean "plant")"},
      {"montage_weight('relaod') ", R"(did you mean "reload")"},
      {"sync_phase('feat') ", R"(did you mean "feet")"},
      {"in_state('move', 'rnu') ", R"(did you mean "run")"},
      {"in_state('walk', 'a') ", "not a state machine"},
      {"in_state('move') ", R"(expected ",")"}};
  for (const auto& [formula, cause] : cases)
    EXPECT_TRUE(fails_with(reading_rig().parse(reading(formula)), cause)) << formula;
}

}  // namespace
}  // namespace lissom::test

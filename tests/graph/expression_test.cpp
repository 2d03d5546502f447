#include "support/rig.hpp"

namespace lissom::test {
namespace {

std::string with_rate(const std::string& formula) {
  return R"("parameters": {"two": 2, "zero": 0, "yes": true, "go": "trigger", "v": [1, 2, 3]}, "output": "a",
            "nodes": {"a": {"type": "clip", "clip": "A", "loop": false, "start": 50, "rate": ")" +
         formula + "\"}}";
}

Rig long_clip() { return Rig().holds("A", "arm", 0, 100).curve("A", "ramp", 0, 100, 100); }

TEST(Expression, FollowsTheUsualRules) {
  const std::pair<std::string, float> cases[] = {
      {"1 + two * 3", 7},        {"(1 + two) * 3", 9},    {"8 / two / 2", 2},
      {"5 - two - 1", 2},        {"-two * -3", 6},        {"two > 1 and yes", 1},
      {"not two > 3", 1},        {"zero or two == 2", 1}, {"yes or yes and zero", 1},
      {"two != 2", 0},           {"min(two, 1.5)", 1.5},  {"max(two, 1e1)", 10},
      {"clamp(9, 0, two)", 2},   {"abs(zero - two)", 2},  {"two <= 2 and two >= 2", 1},
      {"v.z - v.x", 2},          {"zero / zero", 0},      {"min(1 / zero, 4)", 4},
      {"true + false + .5", 1.5}};
  Rig rig = long_clip();
  for (const auto& [formula, value] : cases) {
    Character character = rig.character(with_rate(formula));
    run(character, 1, 1);
    EXPECT_EQ(must(character.time(node(character, "a"))) - 50, value) << formula;
  }
}

TEST(Expression, MistakesAreNamed) {
  const std::pair<std::string, std::string> cases[] = {{"twoo + 1", R"(did you mean "two")"},
                                                       {"mni(1, 2)", R"("min")"},
                                                       {"curve('rmap')", R"(did you mean "ramp")"},
                                                       {"state.time", "transition"},
                                                       {"v + 1", "vector"},
                                                       {"(1 + 2", ")"},
                                                       {"1 +", "1 +"},
                                                       {"min(1)", "min"},
                                                       {std::string(500, '(') + "1", "deep"}};
  for (const auto& [formula, message] : cases)
    EXPECT_TRUE(fails_with(long_clip().parse(with_rate(formula)), message));
}

TEST(Expression, ATriggerLastsForOneUpdate) {
  Character character = long_clip().character(with_rate("go"));
  must(character.set("go", 5));
  run(character, 3, 1);
  EXPECT_EQ(must(character.time(node(character, "a"))), 51);
}

TEST(Expression, ATriggerCountsForOneFrameAtASlowUpdateRateToo) {
  Character character = long_clip().character(with_rate("go"));
  must(character.set_update_rate({.every = 3, .offset = 0, .interpolate = false}));
  for (int i = 0; i < 7; ++i) {
    must(character.set("go", i == 1 ? 1 : 0));
    must(character.tick(0.125F));
  }
  EXPECT_EQ(must(character.time(node(character, "a"))), 50.125F);
}

TEST(Expression, ACurveIsThePreviousUpdatesWithOrWithoutAPose) {
  for (const bool poses : {true, false}) {
    Character character = long_clip().character(with_rate("curve('ramp') / 10"));
    for (int i = 0; i < 3; ++i) must(character.tick(1, {.poses = poses}));
    EXPECT_NEAR(must(character.time(node(character, "a"))), 50 * 1.1 * 1.1, 0.01);
  }
}

TEST(Parameters, WhatIsNotFiniteOrOfTheWrongTypeIsRefused) {
  Character character = long_clip().character(with_rate("two"));
  EXPECT_TRUE(fails_with(character.set("two", NAN), "not finite"));
  EXPECT_TRUE(fails_with(character.set("v", Vec3{0, INFINITY, 0}), "not finite"));
  EXPECT_TRUE(fails_with(character.set("v", 1), "is a vector"));
  EXPECT_TRUE(fails_with(character.set("tow", 1), R"(did you mean "two")"));
  EXPECT_TRUE(fails_with(character.set_transform({.position = {NAN}}), "finite"));
  for (const float dt : {NAN, -1.0F, INFINITY}) EXPECT_TRUE(fails_with(character.tick(dt), "time step"));
  run(character, 1, 1);
  EXPECT_EQ(must(character.time(node(character, "a"))), 52);
}

TEST(Warnings, NameWhatIsUnusedOrUnreachable) {
  Rig rig = long_clip();
  rig.graph(
      R"("parameters": {"idle": 0}, "montages": {"wave": {"slot": "arms", "clip": "A"}}, "output": "m", "nodes": {
      "a": {"type": "rest"}, "spare": {"type": "rest"}, "m": {"type": "state_machine", "initial": "one", "states": {"one": "a", "two": "a"}}})");
  for (const char* part : {R"(parameter "idle" is unused)", R"(node "spare" is unused)",
                           R"(state "two" is unreachable)", R"(montage "wave" will not show)"}) {
    EXPECT_TRUE(contains(rig.messages, part));
  }
}

}  // namespace
}  // namespace lissom::test

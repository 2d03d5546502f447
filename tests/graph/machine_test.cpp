#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// A, B and C hold the arm and the knee at 0, 90 and 40 degrees; Swing turns the arm at 60 degrees a second.
Rig poses() {
  Rig rig;
  for (const auto& [clip, degrees] : {std::pair{"A", 0}, {"B", 90}, {"C", 40}}) {
    rig.holds(clip, "arm", degrees)
        .holds(clip, "knee", degrees)
        .curve(clip, "c", static_cast<float>(degrees), static_cast<float>(degrees));
  }
  return rig.turns("Swing", "arm", 0, 120, 2);
}

std::string machine(const std::string& transitions, const std::string& more_states = "") {
  return R"("parameters": {"go": 0, "open": false}, "output": "m", "nodes": {
      "a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "B"}, "c": {"type": "clip", "clip": "C"},
      "swing": {"type": "clip", "clip": "Swing", "loop": false},
      "m": {"type": "state_machine", "initial": "A", "states": {"A": "a", "B": "b", "C": "c", "S": "swing")" +
         more_states + R"(}, "transitions": [)" + transitions + "]}}";
}

/// `go` names the state, by its place.
std::string anywhere(const std::string& keys) {
  std::string text;
  for (int i = 0; i < 4; ++i)
    text += R"({"from": "*", "to": ")" + std::string(1, "ABCS"[i]) + R"(", "when": "go == )" +
            std::to_string(i) + "\", " + keys + "},";
  return machine(text);
}

Names go(Character& character, float where, int frames, float dt = frame) {
  must(character.set("go", where));
  return run(character, frames, dt, true);
}

TEST(StateMachine, InterruptionsStack) {
  Character character = poses().character(anywhere(R"("duration": 1)"));
  go(character, 1, 1, 0.25F);
  go(character, 2, 1, 0.25F);
  auto shares = facts(character, "m");
  EXPECT_FLOAT_EQ(shares["A"], 0.375);
  EXPECT_FLOAT_EQ(shares["B"], 0.375);
  EXPECT_FLOAT_EQ(shares["C"], 0.25);
  EXPECT_NEAR(curve(character, "c"), 0.375 * 90 + 0.25 * 40, 0.01);
  go(character, 2, 3, 0.25F);
  EXPECT_EQ(facts(character, "m").count("B"), 0U);
}

TEST(StateMachine, S1AnInterruptedFadeGoesOnFromWhereItIs) {
  Character character = poses().character(anywhere(R"("duration": 1)"));
  go(character, 1, 30);
  EXPECT_NEAR(angle(character, "arm"), 45, 0.1);
  for (int i = 0; i < 60; ++i) {
    const double before = angle(character, "arm");
    go(character, 0, 1);
    ASSERT_NEAR(angle(character, "arm"), before, 3);
  }
  EXPECT_NEAR(angle(character, "arm"), 0, 0.1);
}

TEST(StateMachine, S2ANestedMachineNeverShowsTheRestPose) {
  Character character =
      Rig().holds("H", "arm", 60).character(R"("parameters": {"go": 0}, "output": "outer", "nodes": {
      "a": {"type": "clip", "clip": "H"}, "b": {"type": "clip", "clip": "H"}, "c": {"type": "clip", "clip": "H"},
      "inner": {"type": "state_machine", "initial": "b", "states": {"b": "b", "c": "c"}, "transitions": [{"from": "b", "to": "c", "when": "state.time > 0.1"}]},
      "outer": {"type": "state_machine", "initial": "a", "states": {"a": "a", "in": "inner"},
                "transitions": [{"from": "a", "to": "in", "when": "go"}, {"from": "in", "to": "a", "when": "not go"}]}})");
  for (int i = 0; i < 120; ++i) {
    go(character, static_cast<float>(i / 20 % 2), 1);  // NOLINT(bugprone-integer-division)
    ASSERT_NEAR(angle(character, "arm"), 60, 0.1);
    if (i == 60 || i == 79) {
      EXPECT_EQ(state(character, "inner"), i == 60 ? "b" : "c");
    }
  }
}

TEST(StateMachine, AStateRestartsOnlyIfItHadNoWeight) {
  Character character = poses().character(anywhere(R"("duration": 0.2)"));
  const auto time = [&] { return must(character.time(node(character, "swing"))); };
  go(character, 3, 5, 0.1F);
  EXPECT_NEAR(time(), 0.5, 1e-5);
  go(character, 0, 1, 0.1F);
  go(character, 3, 1, 0.1F);
  EXPECT_NEAR(time(), 0.7, 1e-5);
  go(character, 0, 3, 0.1F);
  go(character, 3, 1, 0.1F);
  EXPECT_NEAR(time(), 0.1, 1e-5);
}

TEST(StateMachine, ATransitionCanForceARestart) {
  Character character = poses().character(
      machine(R"({"from": ["A", "S"], "to": "S", "when": "go and state.time > 0", "restart": true})"));
  go(character, 0, 1);
  go(character, 1, 1);
  go(character, 0, 30);
  go(character, 1, 1, 0.1F);
  EXPECT_NEAR(must(character.time(node(character, "swing"))), 0.1, 1e-5);
}

TEST(StateMachine, TakesTheFirstOpenWayAndAtMostThree) {
  Character character = poses().character(
      machine(R"({"from": "A", "to": "B"}, {"from": "A", "to": "S"}, {"from": "B", "to": "C"},
                                                     {"from": "C", "to": "S"}, {"from": "S", "to": "A"})"));
  EXPECT_EQ(go(character, 0, 1),
            (Names{"@state_entered:m:A", "@state_exited:m:A", "@state_entered:m:B", "@state_exited:m:B",
                   "@state_entered:m:C", "@state_exited:m:C", "@state_entered:m:S"}));
}

TEST(StateMachine, AWildcardNeverReentersTheCurrentState) {
  Character character = poses().character(
      machine(R"({"from": "*", "to": "D", "when": "go"})", R"(, "D": {"pose": "b", "enter": "hello"})"));
  EXPECT_EQ(count(go(character, 1, 20), "hello"), 1);
}

TEST(StateMachine, AConduitIsPassedOnlyIfAWayOutIsOpen) {
  Character character =
      poses().character(machine(R"({"from": "A", "to": "gate", "when": "go"}, {"from": "gate", "to": "gate"},
                                                     {"from": "gate", "to": "B", "when": "open", "duration": 0})",
                                R"(, "gate": null)"));
  go(character, 1, 5);
  EXPECT_EQ(state(character, "m"), "A");
  must(character.set("open", 1));
  EXPECT_EQ(go(character, 1, 1), (Names{"@state_exited:m:A", "@state_entered:m:B"}));
  EXPECT_NEAR(angle(character, "arm"), 90, 0.1);
}

TEST(StateMachine, RemainingIsTheTimeLeftInTheHeaviestClip) {
  Character character = poses().character(R"("output": "m", "nodes": {
      "a": {"type": "clip", "clip": "A"}, "long": {"type": "clip", "clip": "Swing", "loop": false},
      "mix": {"type": "blend", "a": "a", "b": "long", "weight": 0.6}, "end": {"type": "rest"},
      "m": {"type": "state_machine", "initial": "mix", "states": {"mix": "mix", "end": "end"}, "transitions": [{"from": "mix", "to": "end", "when": "state.remaining < 0.25"}]}})");
  run(character, 18, 0.1F);
  EXPECT_EQ(state(character, "m"), "mix");
  run(character, 1, 0.1F);
  EXPECT_EQ(state(character, "m"), "end");
}

TEST(StateMachine, NoStepIsLongEnoughToMissTheEndOfALap) {
  for (const std::string rate : {"1", "-1"}) {
    Character character = poses().character(R"("output": "m", "nodes": {
        "lap": {"type": "clip", "clip": "Swing", "rate": )" +
                                            rate + R"(}, "end": {"type": "rest"},
        "m": {"type": "state_machine", "initial": "lap", "states": {"lap": "lap", "end": "end"},
              "transitions": [{"from": "lap", "to": "end", "when": "state.remaining < 0.1"}]}})");
    run(character, 7, 0.3F);  // From 0.2 s before the end to 0.1 s after it.
    EXPECT_EQ(state(character, "m"), "lap") << rate;
    run(character, 1, 0.3F);
    EXPECT_EQ(state(character, "m"), "end") << rate;
  }
}

TEST(StateMachine, AStateEntersItselfOnceInAnUpdate) {
  Character character = poses().character(machine(R"({"from": "A", "to": "A", "when": "go"})"));
  go(character, 0, 1);
  EXPECT_EQ(count(go(character, 1, 1), "@state_entered:m:A"), 1);
}

TEST(StateMachine, CurvesShapeTheFade) {
  for (const auto& [name, share] :
       {std::pair{"linear", 0.25}, {"smooth", 0.15625}, {"ease_in", 0.0625}, {"ease_out", 0.4375}}) {
    Character character =
        poses().character(anywhere(R"("duration": 1, "curve": ")" + std::string(name) + '"'));
    go(character, 1, 1, 0.25F);
    EXPECT_FLOAT_EQ(facts(character, "m")["B"], share) << name;
  }
}

TEST(StateMachine, BonesCanHaveTimesOfTheirOwn) {
  Character character = poses().character(anywhere(R"("duration": 0.5, "bones": {"spine1": 1})"));
  go(character, 1, 1, 0.25F);
  EXPECT_NEAR(angle(character, "knee"), 45, 0.1);
  go(character, 1, 1, 0.25F);
  EXPECT_NEAR(angle(character, "knee"), 90, 0.1);
  EXPECT_NEAR(angle(character, "arm"), 45, 0.1);
  go(character, 2, 1, 0.5F);
  EXPECT_NEAR(angle(character, "knee"), 40, 0.1);
  EXPECT_NEAR(angle(character, "arm"), 65, 0.1);
}

TEST(StateMachine, AnInertialTransitionKeepsPoseAndVelocity) {
  Character character = poses().character(anywhere(R"("duration": 0.5, "blend": "inertial")"));
  constexpr float dt = 1e-3F;
  go(character, 3, 1000, dt);
  double last = angle(character, "arm"), speed = 60;
  EXPECT_NEAR(last, 60, 0.1);
  for (int i = 0; i < 100; ++i) {
    go(character, 2, 1, 5 * dt);
    const double now = angle(character, "arm"), new_speed = (now - last) / (5 * dt);
    ASSERT_NEAR(new_speed, speed, 6) << i;
    ASSERT_TRUE(facts(character, "swing").empty());
    if (i == 49) {
      EXPECT_NEAR(curve(character, "c"), 20, 0.01);
    }
    last = now;
    speed = new_speed;
  }
  EXPECT_NEAR(last, 40, 0.01);
}

TEST(StateMachine, ATransitionEveryFrameNeitherGrowsNorPops) {
  for (const char* blend : {"crossfade", "inertial"}) {
    Character character =
        poses().character(anywhere(R"("duration": 0.5, "blend": ")" + std::string(blend) + '"'));
    go(character, 0, 2);
    const std::size_t size = character.size_in_memory();
    for (int i = 0; i < 600; ++i) {
      const double before = angle(character, "arm");
      go(character, static_cast<float>(i % 3), 1);
      // Each of four fades moves a thirtieth of the way.
      ASSERT_NEAR(angle(character, "arm"), before, 4 * 90 / 30.0);
      auto shares = facts(character, "m");
      ASSERT_NEAR(shares["A"] + shares["B"] + shares["C"], 1, 1e-5);
    }
    EXPECT_EQ(character.size_in_memory(), size);
  }
}

TEST(StateMachine, CodeCanSetTheState) {
  Character character = poses().character(machine(""));
  EXPECT_TRUE(fails_with(character.set_state(node(character, "m"), "b"), R"(did you mean "B")"));
  EXPECT_TRUE(fails_with(character.set_state(node(character, "a"), "B"), "not a state machine"));
  must(character.set_state(node(character, "m"), "B", 1));
  run(character, 1, 0.5F);
  EXPECT_EQ(state(character, "m"), "B");
  EXPECT_NEAR(angle(character, "arm"), 45, 0.1);
}

TEST(StateMachine, MistakesAreNamed) {
  EXPECT_TRUE(
      fails_with(poses().parse(machine(R"({"from": "A", "to": "Bee"})")), R"(node "m": no state "Bee")"));
  EXPECT_TRUE(fails_with(poses().parse(machine(R"({"from": ["A", "Z"], "to": "B"})")), R"(no state "Z")"));
  EXPECT_TRUE(
      fails_with(poses().parse(machine(R"({"from": "A", "to": "B", "duration": -1})")), "at least 0"));
  EXPECT_TRUE(fails_with(poses().parse(machine("", R"(, "Loop": "m")")), "cycle"));
}

}  // namespace
}  // namespace lissom::test

// How machines and sync groups take up what gains weight.
#include <fmt/core.h>

#include "support/rig.hpp"

namespace lissom::test {
namespace {

Character machine_with(const std::string& keys) {
  return Rig()
      .turns("A", "arm", 0, 10)
      .holds("B", "arm", 60)
      .character(R"("parameters": {"go": true, "shown": 1},
      "output": "out", "nodes": {"rest": {"type": "rest"}, "a": {"type": "clip", "clip": "A"}, "b": {"type": "clip", "clip": "B"},
        "out": {"type": "blend", "a": "rest", "b": "move", "weight": "shown"},
        "move": {"type": "state_machine", "initial": "a", "states": {"a": "a", "b": "b"}, )" +
                 keys + R"(
                 "transitions": [{"from": "a", "to": "b", "when": "go", "duration": 1}]}})");
}

void hide_for_an_update(Character& character) {
  must(character.set("shown", 0));
  run(character, 1, 0.1F);
  must(character.set("shown", 1));
}

TEST(Joining, AMachineCanSkipTheBlendOfItsFirstUpdateAlone) {
  Character plain = machine_with(""), prompt = machine_with(R"("skip_first_blend": true,)"),
            late = machine_with(R"("skip_first_blend": true,)");
  must(late.set("go", 0));
  for (Character* character : {&plain, &prompt, &late}) run(*character, 1, 0.25F);
  EXPECT_NEAR(facts(plain, "move")["b"], 0.25, 1e-5);
  EXPECT_NEAR(angle(prompt, "arm"), 60, 0.01);
  must(late.set("go", 1));
  run(late, 1, 0.25F);
  EXPECT_NEAR(facts(late, "move")["b"], 0.25, 1e-5);
}

TEST(Joining, AMachineCanRestartWhenItGainsWeight) {
  Character plain = machine_with(""), fresh = machine_with(R"("restart": true, "skip_first_blend": true,)");
  for (Character* character : {&plain, &fresh}) {
    run(*character, 3, 0.1F);
    must(character->set("go", 0));
    hide_for_an_update(*character);
    run(*character, 1, 0.1F);
  }
  EXPECT_EQ(state(plain, "move"), "b");
  EXPECT_EQ(event_names(fresh, true), (Names{"@state_exited:move:b", "@state_entered:move:a"}));
  run(fresh, 2, 0.1F);
  EXPECT_NEAR(angle(fresh, "arm"), 3, 0.01);
  hide_for_an_update(fresh);
  run(fresh, 1, 0.1F);
  EXPECT_NEAR(angle(fresh, "arm"), 1, 0.01);
  hide_for_an_update(fresh);
  must(fresh.set("go", 1));
  run(fresh, 1, 0.1F);
  EXPECT_NEAR(angle(fresh, "arm"), 60, 0.01);
}

TEST(Joining, ATransitionRoleStaysOutOfItsGroupUntilItHasHadFullWeight) {
  for (
      const std::string player :
      {R"("type": "clip", "clip": "Start")",
       R"("type": "blend_space", "x": 0, "samples": [{"clip": "Start", "at": 0}, {"clip": "Loop", "at": 1}])"}) {
    for (const std::string role : {"transition_leader", "transition_follower"}) {
      Character character =
          Rig()
              .holds("Loop", "arm", 0, 1)
              .holds("Start", "arm", 0, 2)
              .character(fmt::format(
                  R"("parameters": {{"w": 0}}, "output": "out", "nodes": {{"loop": {{"type": "clip", "clip": "Loop", "sync": "feet"}},
            "out": {{"type": "blend", "a": "loop", "b": "start", "weight": "w"}},
            "start": {{"sync": "feet", "role": "{}", {}}}}})",
                  role, player));
      const auto step = [&](float weight, double loop, double start) {
        must(character.set("w", weight));
        run(character, 1, 0.1F);
        EXPECT_NEAR(must(character.time(node(character, "loop"))), loop, 1e-5) << role << " " << weight;
        EXPECT_NEAR(must(character.time(node(character, "start"))), start, 1e-5) << role << " " << weight;
      };
      run(character, 5, 0.1F);
      step(0.9F, 0.6, 0.1);
      step(1, 0.6, 0.2);
      // The loop takes the group's phase as it comes back, and then leads only a follower.
      role == "transition_leader" ? step(0.25F, 0.15, 0.3) : step(0.75F, 0.2, 0.4);
    }
  }
}

}  // namespace
}  // namespace lissom::test

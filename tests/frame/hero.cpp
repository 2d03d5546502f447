#include "hero.hpp"

#include <fmt/format.h>

#include <thread>

namespace lissom::test {

Rig hero_rig() {
  Rig rig;
  rig.turns("Idle", "spine1", 0, 10, 2).curve("Idle", "calm", 0, 1, 2);
  rig.turns("Walk", "knee", -30, 30).turns("Walk", "pelvis", 0, 40).walks("Walk", {{}, {0, 0, 1.5F}});
  rig.turns("Run", "knee", -60, 60, 0.6F)
      .walks("Run", {{}, {0.2F, 0, 2.4F}}, 0.6F)
      .turns("Run", "root", 0, 20, 0.6F, y_axis);
  rig.turns("Chop", "arm", 0, 120, 0.7F).turns("Chop", "hand", 0, 30, 0.7F);
  rig.file("post.json", R"("output": "tail", "nodes": {"in": {"type": "input", "name": "pose"},
      "tail": {"type": "dynamics", "input": "in", "max_lod": 1, "chains": [{"bone": "tail1", "end": "tail3"}]}})");
  return rig.file(
      "upper.json",
      R"("output": "slot", "nodes": {"in": {"type": "input", "name": "body"}, "slot": {"type": "slot", "slot": "arms", "input": "in"}})");
}

std::string hero_keys() {
  return R"("parameters": {"speed": 0, "stop": "trigger"}, "post_process": "post.json", "lods": [["hand"], ["tail1", "arm"]],
      "clips": {"Walk": {"root_motion": true, "events": [{"name": "step", "at": 0.3}, {"name": "down", "at": 0.5, "until": 0.9}]},
                "Run": {"root_motion": true, "events": [{"name": "step", "at": 0.1}]}},
      "montages": {"chop": {"slot": "arms", "clip": "Chop", "events": [{"name": "hit", "at": 0.2, "until": 0.5}]}},
      "output": "body", "nodes": {
        "idle": {"type": "clip", "clip": "Idle"},
        "walk": {"type": "clip", "clip": "Walk", "sync": "feet"}, "run": {"type": "clip", "clip": "Run", "sync": "feet"},
        "gait": {"type": "blend", "a": "walk", "b": "run", "weight": "speed - 1"},
        "move": {"type": "state_machine", "initial": "idle", "states": {"idle": "idle", "go": "gait"}, "transitions": [
          {"from": "idle", "to": "go", "when": "speed > 0.5 and curve('calm') > 0.05", "duration": 0.3},
          {"from": "go", "to": "idle", "when": "stop", "blend": "inertial"}]},
        "upper": {"type": "linked", "graph": "upper.json", "inputs": {"body": "move"}},
        "body": {"type": "layered_blend", "base": "move", "layers": [{"pose": "upper", "filters": [{"bone": "spine1", "depth": 2}]}]}})";
}

void stir(Character& character, std::mt19937& random) {
  if (random() % 10 == 0) must(character.set("speed", static_cast<float>(random() % 25) / 10));
  if (random() % 40 == 0) must(character.set("stop", 1));
  if (random() % 30 == 0) must(character.play("chop"));
  if (random() % 90 == 0) must(character.teleport_by({50, 0, 0}));
}

std::string gameplay_of(const Character& character) {
  const RootMotion motion = character.root_motion();
  std::string text = fmt::format("{} {} {} {}", state(character, "move"), motion.translation.x,
                                 motion.translation.z, motion.yaw);
  for (const Event& event : character.events()) {
    text += fmt::format(" [{} {} {} {} {}]", event.name, event.source, static_cast<int>(event.phase),
                        event.weight, event.time);
  }
  return text;
}

ParallelFor on_threads(std::size_t count) {
  const auto run = [](void*, std::size_t jobs, void (*job)(void*, std::size_t), void* context) {
    std::vector<std::jthread> threads;
    threads.reserve(jobs);
    for (std::size_t i = 0; i < jobs; ++i) threads.emplace_back(job, context, i);
  };
  return {run, nullptr, count};
}

}  // namespace lissom::test

// What a foot lock adds to a walk-run blend that the game moves.
#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

/// Each character has its own speed between a walk and a run, and its own phase.
class WalkingCrowd {
 public:
  WalkingCrowd(bool locks, std::size_t count) : crowd_(must(Crowd::create())) {
    const std::string text =
        std::string(R"({"format": 1, "model": "hero.glb", "only_clips": [], "output": "out",
      "parameters": {"speed": 0}, "clips": {"Walk": {"markers": "auto"}, "Run": {"markers": "auto"}}, "nodes": {)") +
        (locks ? R"("out": {"type": "foot_lock", "input": "gait"}, "gait")" : R"("out")") +
        R"(: {"type": "blend_space", "x": "speed",
      "samples": [{"clip": "Walk", "at": 1.4}, {"clip": "Run", "at": 4}]}}})";
    const Graph graph = must(parse_graph(text, LISSOM_ROOT "/demo/feet.json"));
    for (std::size_t i = 0; i < count; ++i) {
      Walker walker{must(crowd_.spawn(graph)), 1.5F + static_cast<float>((i * 7 + 12) % 25) / 10};
      must(walker.character.set("speed", walker.speed));
      must(walker.character.tick(static_cast<float>(i % 60) * frame_seconds));
      walkers_.push_back(std::move(walker));
    }
    for (int frame = 0; frame < 60; ++frame) step();
  }

  void step() {
    for (Walker& walker : walkers_) {
      walker.transform.position.z += walker.speed * frame_seconds;
      must(walker.character.set_transform(walker.transform));
    }
    must(crowd_.tick(frame_seconds));
  }

 private:
  struct Walker {
    Character character;
    float speed = 0;
    WorldTransform transform;
  };

  Crowd crowd_;
  std::vector<Walker> walkers_;
};

}  // namespace

void run_walk(const Bench& bench) {
  for (const std::size_t count : bench.sizes({1000})) {
    WalkingCrowd crowd(false, count);
    bench.measure({"walk", "demo", count}, [&] { crowd.step(); });
  }
}

void run_feet(const Bench& bench) {
  for (const std::size_t count : bench.sizes({1000})) {
    WalkingCrowd locked(true, count), sliding(false, count);
    bench.measure({"feet", "demo", count, "no lock"}, [&] { locked.step(); }, [&] { sliding.step(); });
  }
}

}  // namespace lissom::bench

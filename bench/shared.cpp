// A far crowd that shares poses, against the `frame` workload for as many characters.
#include <fmt/core.h>

#include "frame_crowd.hpp"
#include "lissom/graph_file.hpp"
#include "workloads.hpp"

namespace lissom::bench {

/// Each character has its own phase, and its own blend of two clips that keep in step.
void run_shared(const Bench& bench) {
  const Rig& rig = rigs(bench.options).front();
  const std::vector<Playback> playbacks =
      make_playbacks(rig, bench.sizes({100'000})[0], ClipChoice::usual_clips);
  const Clip &one = rig.clips[rig.usual[1]], &other = rig.clips[rig.usual[2]];
  const Graph graph = must(
      parse_graph(fmt::format(R"({{"format": 1, "parameters": {{"pace": 0}}, "output": "gait", "nodes": {{
          "one": {{"type": "clip", "clip": "{}"}}, "other": {{"type": "clip", "clip": "{}", "rate": {}}},
          "gait": {{"type": "blend", "a": "one", "b": "other", "weight": "pace"}}}}}})",
                              one.name(), other.name(), other.duration() / one.duration()),
                  rig.skeleton, rig.clips));
  Crowd crowd = must(Crowd::create());
  std::vector<Character> characters(playbacks.size());
  Random random;
  for (Character& character : characters) {
    character = must(crowd.spawn(graph));
    const float phase = random.next();
    must(character.set("pace", random.next()));
    must(character.seek(must(graph.find_node("one")), phase * one.duration()));
    must(character.seek(must(graph.find_node("other")), phase * other.duration()));
    must(character.set_pose_sharing());
  }
  FrameCrowd full(rig, bench.wants_peers() ? playbacks : std::vector<Playback>());
  bench.measure(
      {"shared", rig.name, characters.size(), "a full frame"}, [&] { must(crowd.tick(frame_seconds)); },
      bench.wants_peers() ? full.step() : Step());
}

}  // namespace lissom::bench

#pragma once
// The demo character with its takes, under a graph that the test writes.
#include <functional>
#include <map>

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "support/support.hpp"

namespace lissom::test {

/// The keys of a node that matches all the takes to the parameters `velocity` and `facing`.
inline const std::string all_takes = R"("clips": ["Take_*"], "velocity": "velocity", "facing": "facing")";
/// The same with only the takes that stand and walk straight, which load faster.
inline const std::string walking_takes =
    R"("clips": ["Take_Stand", "Take_Walk"], "velocity": "velocity", "facing": "facing")";

struct MatchingGraph {
  std::string match = all_takes;  ///< The keys of the node "match".
  std::string nodes;              ///< More nodes; the output is then "out".
  std::string more;               ///< More keys of the file.

  Result<Graph> load(std::string* warnings = nullptr) const;
};

/// What the trace says of one node.
struct Trace {
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> texts;
};

class Performer : public Character {
 public:
  explicit Performer(const Graph& graph, CharacterOptions options = {.apply_root_motion = true});
  explicit Performer(const MatchingGraph& graph) : Performer(must(graph.load())) {}

  Performer& wish(Vec3 velocity, Vec3 facing = {});
  /// Calls `after_frame` after each frame.
  Performer& run(float seconds, const std::function<void()>& after_frame = {});
  /// Runs, and returns the hips' mean velocity over the ground.
  Vec3 velocity_over(float seconds);

  Vec3 position() const;
  Vec3 facing() const { return rotate(transform().rotation, {0, 0, 1}); }
  Vec3 in_model(std::string_view bone) const;
  Vec3 in_world(std::string_view bone) const {
    return position() + rotate(transform().rotation, in_model(bone));
  }
  float curve(std::string_view name) const { return curves()[must(graph().find_curve(name)).value]; }
  Trace trace(std::string_view node = "match") const;
  std::vector<std::byte> snapshot() const;

  float fps = 30;
};

}  // namespace lissom::test

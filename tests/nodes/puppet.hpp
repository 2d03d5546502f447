#pragma once
#include <map>

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "nodes/humanoid.hpp"

namespace lissom::test {

Reporter warnings_into(std::string& text);
std::vector<std::byte> snapshot_of(const Character& character);

/// A graph whose output is the node "out". `more` has further keys of the file.
Result<Graph> graph_of(const Model& model, const std::string& nodes, const std::string& more = "",
                       std::string* warnings = nullptr);

struct NodeFacts {
  std::string type;
  float weight = 0;
  std::vector<std::pair<std::string, float>> links;
  std::map<std::string, float> shares;
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> texts;
};
std::map<std::string, NodeFacts> facts_of(const Character& character);

/// A character that is asked about by name, in model space.
class Puppet : public Character {
 public:
  explicit Puppet(const Graph& graph, CharacterOptions options = {});
  /// Has had a first tick, of no length.
  Puppet(const Model& model, const std::string& nodes, const std::string& more = "");

  /// Ticks at `fps`, and adds to `heard` and `travelled`.
  Puppet& run(float seconds, float fps = 60);
  Puppet& step(float dt = 0);
  template <class Value>
  Puppet& with(std::string_view parameter, Value value) {
    must(set(parameter, value));
    return *this;
  }

  Matrix matrix(std::string_view bone) const;
  Vec3 at(std::string_view bone) const { return column(matrix(bone), 3); }
  /// Since the rest pose.
  Quat turn_of(std::string_view bone) const;
  float curve(std::string_view name) const { return curves()[must(graph().find_curve(name)).value]; }
  NodeFacts facts(const std::string& node = "out") const { return facts_of(*this)[node]; }
  bool is_finite() const;

  std::vector<std::string> heard;  ///< The graph's own events.
  WorldTransform travelled;
};

/// One control, of the weight `w`, over a clip of `moves`. The vectors `target` and `pole` are parameters
/// too. LOD 1 drops the right foot and the tail's tip, and LOD 2 all of that leg and the tail.
Puppet controlled(Humanoid& body, const std::string& keys, const std::vector<Move>& moves = {});

float degrees_between(Vec3 a, Vec3 b);

}  // namespace lissom::test

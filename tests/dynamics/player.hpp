#pragma once
#include <functional>

#include "lissom/script.hpp"
#include "rig.hpp"

namespace lissom::test {

/// A character whose graph is one dynamics node, "hair", on the rest pose or on the node "pose".
class Player {
 public:
  /// `fields` are the node's; `more` are further keys of the graph, each before a comma.
  static Result<Graph> load(const std::string& fields, const std::string& more = "",
                            const Skeleton& skeleton = strand_skeleton(),
                            std::vector<std::string>* warnings = nullptr);
  /// The field "chains", for the usual strand. `body` is further fields, each after a comma.
  static std::string strand(const std::string& body = "");

  explicit Player(const Graph& graph);
  explicit Player(const std::string& fields = strand(), const std::string& more = "")
      : Player(must(load(fields, more))) {}

  void play(const std::string& json) { script = must(Script::parse(json, "script", character.graph())); }
  /// The first frame has no length, as in `lissom run`.
  void tick(double dt = 1.0 / 60);
  void run(double seconds, const std::function<void()>& after = {}, double fps = 60);

  Vec3 at(std::string_view bone) const;
  Vec3 tip() const { return at("bone6"); }
  std::vector<DebugShape> shapes() const;

  Character character;
  Script script;
  std::function<WorldPoint(double)> path;  ///< Instead of the script's.
  double time = -1;
};

}  // namespace lissom::test

#pragma once
// Plays a script, as `lissom run` does. Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include <memory>
#include <string>

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"

namespace lissom {

struct ScriptData;

/// Timed inputs for a character; see docs/scripts.md. Its numbers are in lissom's own convention, whatever
/// the graph's. Immutable and cheap to copy, for any thread.
class LISSOM_API Script {
 public:
  /// Every name in it is checked against `graph`, and the graphs that it links are loaded. An error names the
  /// line.
  static Result<Script> load(const std::string& path, const Graph& graph,
                             const GraphFileOptions& options = {});
  static Result<Script> parse(std::string_view json, const std::string& path, const Graph& graph,
                              const GraphFileOptions& options = {});

  /// An empty script gives no inputs.
  Script() = default;

  /// Without a path, root motion should move the character: see CharacterOptions::apply_root_motion.
  bool has_path() const noexcept;
  /// Call before the frame at `time`: gives the character the steps after `previous_time` and up to `time`,
  /// and its position on the path. For the first frame, `previous_time` is below 0.
  Status apply(Character& character, double previous_time, double time) const;

 private:
  std::shared_ptr<const ScriptData> data_;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

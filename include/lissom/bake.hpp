#pragma once
// Plays a graph into frames for export_glb, as `lissom bake` does. Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include "lissom/export.hpp"
#include "lissom/script.hpp"

namespace lissom {

struct BakeOptions {
  std::string name;    ///< Of the animation.
  double fps = 60;     ///< From 0.001 to 100,000.
  double seconds = 1;  ///< The time of the last frame.
  std::uint32_t seed = 0;
  Script script;                                  ///< Unless it has a path, root motion moves the character.
  std::function<void(double fraction)> progress;  ///< May be empty.
};

/// Records the bones of `model`, which are found in the graph's skeleton by name. Any thread. Fails if one is
/// not there or has another parent, or beyond 16 million transforms and curve values.
LISSOM_API Result<Recording> bake(const Graph& graph, const Model& model, const BakeOptions& options = {});

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

#pragma once
// Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include "lissom/model.hpp"

namespace lissom {

/// A file of clips, on any rig.
struct StarterFile {
  std::string_view path;  ///< As the graph's "animations" will have it.
  const Model* model = nullptr;
};

/// The text of a commented graph that runs as it is: it plays the model's idle clip, changes to a walk and a
/// run by the parameter "speed" if there are such, and simulates its VRM spring bones, or else the hair,
/// clothes and tail that it finds. `model` is as import_model gave it, with these `options`. `model_path` is
/// written as the graph's "model", and so is relative to where the graph will be; if it is empty, the graph
/// is for parse_graph with a Model. A `tolerance` above 0 is written as the graph's. The clips of
/// `files` are added, and count as the model's own. Any thread.
LISSOM_API std::string starter_graph(const Model& model, std::string_view model_path,
                                     const ImportOptions& options = {}, float tolerance = 0,
                                     std::span<const StarterFile> files = {});

/// Raw takes for motion matching.
struct StarterTakes {
  std::string_view path;  ///< A file, a folder or a pattern, as the graph's "animations" will have it.
  std::span<const std::string> names;  ///< Those of its clips. Any with "crouch" in its name is excluded.
};

/// Like starter_graph, but it matches the takes to the parameters "velocity" and "facing", and locks the
/// feet.
LISSOM_API std::string matching_starter_graph(const Model& model, std::string_view model_path,
                                              const StarterTakes& takes, const ImportOptions& options = {},
                                              float tolerance = 0);

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

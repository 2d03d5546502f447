#pragma once
// What the commands that take a GRAPH share: loading it with a script, and playing that frame by frame.
#include <functional>

#include "authoring/script/frame_clock.hpp"
#include "command.hpp"
#include "lissom/script.hpp"

namespace lissom::cli {

Option script_option();
Option fps_option();
Option seconds_option();
Option seed_option();
/// GRAPH, then `own`, then the options that say how its files are read.
std::vector<Option> with_graph_options(std::vector<Option> own);

struct Scene {
  Graph graph;
  ClipSet clips;                   ///< In place of the graph, with --clips.
  Script script;                   ///< Does nothing, without --script.
  std::vector<std::string> files;  ///< All that were read.
  std::size_t warnings = 0;
  float load_milliseconds = 0;  ///< For the graph alone.
};

/// Loads GRAPH and the script, showing progress. It prints every message, so its error has none.
Result<Scene> read_scene(const Arguments& arguments);

/// From --fps and --seconds; frame 0 counts.
std::uint64_t frame_count(const Arguments& arguments);

using FrameHandler = std::function<Status(const Character& character, std::uint64_t frame, double time)>;

/// Plays one character through those frames, and hands it over after each. Root motion moves it unless the
/// script has a path.
Status play_scene(const Scene& scene, const Arguments& arguments, CharacterOptions options,
                  const FrameHandler& handle);

}  // namespace lissom::cli

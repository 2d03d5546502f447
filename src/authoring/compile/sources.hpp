#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// What the caller has in place of the file's `model`: a model, a skeleton with clips, or nothing.
struct GivenModel {
  const Model* model = nullptr;
  Skeleton skeleton;
  std::span<const Clip> clips;
};

/// What the runtime compiles. It points into the files and the load that it was made from.
struct Sources {
  Skeleton skeleton;
  std::vector<GraphSource> sources;
  std::vector<std::vector<Clip>> clips;  ///< By source.
};

/// Imports, edits and compresses all that the files name. It fails only if nothing can be compiled; lesser
/// errors are reported, so that the compiler can go on to find those of the nodes.
Result<Sources> make_sources(Loading& loading, SourceFiles& files, const GivenModel& given,
                             std::span<const ClipSet> borrowed, bool is_set = false);
/// The same from a graph's text, with the files that it links.
Result<Sources> read_sources(Loading& loading, std::string_view json, const std::string& path,
                             SourceFiles& files);

}  // namespace lissom

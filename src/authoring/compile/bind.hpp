#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// One entry of a graph's `animations`, or a linked graph's `model`.
struct Binding {
  const SourceFile& graph;
  const AnimationFile& settings;
  Place place;
  const std::string& path;  ///< Where the file was found.
  const Model& model;
};

/// The file's clips, with their names and in their order, on the bones of `target`. The caller puts the place
/// before an error.
Result<std::vector<RawClip>> bind_clips(Loading& loading, const Binding& from, const Model& target);

}  // namespace lissom

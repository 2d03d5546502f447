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

struct BoundFile {
  std::vector<RawClip> clips;
  BoneIndex travels_by;  ///< Of clips from an unlike rig, which may have had no root to travel by.
  std::shared_ptr<const RetargetedFile> retargeted_from;
};

/// The file's clips, with their names and in their order, on the bones of `target`. Errors have their place.
Result<BoundFile> bind_clips(Loading& loading, const Binding& from, const Model& target);

}  // namespace lissom

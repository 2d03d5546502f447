#pragma once
#include "authoring/compile/source_file.hpp"

namespace lissom {

/// Of all of a graph's clips together, since a few lines can ask for many copies of a long one.
inline constexpr std::uint64_t max_graph_keys = 200'000'000;

/// What the clips are made for.
struct ClipTarget {
  const Skeleton& skeleton;
  std::span<const ModelBone> bones;
  BoneIndex motion_bone;  ///< Among `bones`; may be none.
};

/// Edits and compresses the clip of every recipe that is kept. One that fails is reported, and stays empty.
Status make_clips(Loading& loading, SourceFiles& files, const ClipTarget& target);

/// The graph's, unless the clip leaves that still and travels by a bone below it.
BoneIndex motion_bone_of(const Recipe& recipe, const ClipTarget& target);

}  // namespace lissom

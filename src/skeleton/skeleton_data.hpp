#pragma once
#include "base/arena.hpp"
#include "base/names.hpp"
#include "lissom/pose.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

struct SkeletonData : Definition {
  using Definition::Definition;

  std::span<Bone> bones;
  std::span<Skin> skins;
  std::span<LodCut> lod_cuts;
  NameTable names;
  std::span<Matrix> rest_matrices;
  std::span<CompactIndex> compact_of_bone;

  // By CompactIndex.
  std::span<BoneIndex> bone_of_compact;
  std::span<CompactIndex> parents;
  std::span<BoneGroup> rest;  ///< Lanes past the last bone hold the identity.

  std::span<std::uint16_t> bones_at_lod;
  std::uint64_t fingerprint = 0;
};

}  // namespace lissom

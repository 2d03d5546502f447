#pragma once
#include "base/arena.hpp"
#include "base/names.hpp"
#include "lissom/pose.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

/// One bone of a walk that takes parents first, and otherwise keeps to the skeleton's own order.
struct WalkStep {
  BoneIndex bone;
  CompactIndex compact, parent;
  bool unit_scale = false;  ///< At rest.
};

struct Link {
  BoneIndex bone, parent;
};

/// Eight bones' bounds, by BoneIndex. An empty one is the bone's origin.
struct alignas(32) BoxGroup {
  float min[3][BoneGroup::width], max[3][BoneGroup::width];
};

struct SkeletonData : Definition {
  using Definition::Definition;

  std::span<Bone> bones;
  std::span<Skin> skins;
  std::span<LodCut> lod_cuts;
  NameTable names;
  std::span<Matrix> rest_matrices;
  std::span<BoxGroup> boxes;
  std::span<CompactIndex> compact_of_bone;

  // By CompactIndex.
  std::span<BoneIndex> bone_of_compact;
  std::span<CompactIndex> parents;
  std::span<BoneGroup> rest;  ///< Lanes past the last bone hold the identity.
  std::span<BoneGroup> identity;

  std::span<WalkStep> walk;
  bool walk_is_in_order = true;
  std::span<Link> links;  ///< Every bone that has a parent, in the compact order.

  std::span<std::uint16_t> bones_at_lod;
  std::uint64_t fingerprint = 0;
};

}  // namespace lissom

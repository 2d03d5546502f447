#pragma once
#include "base/arena.hpp"
#include "base/names.hpp"
#include "lissom/pose.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

/// Products of components this small would be denormal, which many processors take many times as long over.
inline Quat without_dust(Quat q) noexcept {
  const auto clean = [](float value) { return std::fabs(value) < 1e-8F ? 0 : value; };
  return {clean(q.x), clean(q.y), clean(q.z), clean(q.w)};
}

struct Link {
  BoneIndex bone, parent;
  bool scaled_at_rest = false;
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
  std::span<Link> links;

  std::span<std::uint16_t> bones_at_lod;
  std::uint64_t fingerprint = 0;
};

}  // namespace lissom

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

inline constexpr std::size_t matrix_floats = sizeof(Matrix) / sizeof(float);

/// Where a bone's and its parent's matrices start among the floats of a model-space pose.
struct Link {
  static constexpr std::uint16_t none = UINT16_MAX;
  static_assert(max_bones * matrix_floats < none);
  std::uint16_t bone = 0, parent = none;
  bool scaled_at_rest = false;
};

/// The bounds of eight bones; spare lanes repeat the last.
struct alignas(32) BoxGroup {
  float min[3][BoneGroup::width], max[3][BoneGroup::width];
  BoneIndex bones[BoneGroup::width];
};

struct SkeletonData : Definition {
  using Definition::Definition;

  std::span<Bone> bones;
  std::span<Skin> skins;
  std::span<LodCut> lod_cuts;
  NameTable names;
  std::span<Matrix> rest_matrices;
  std::span<BoxGroup> boxes;  ///< Of the bones that have bounds; if none has, each is a point.
  std::span<CompactIndex> compact_of_bone;

  // By CompactIndex.
  std::span<BoneIndex> bone_of_compact;
  std::span<CompactIndex> parents;  ///< Padded to whole groups, past its end.
  std::span<BoneGroup> rest;        ///< Lanes past the last bone hold the identity.
  std::span<BoneGroup> identity;
  std::span<Link> links;

  std::span<std::uint16_t> bones_at_lod;
  Vec3 forward;
  std::uint64_t fingerprint = 0;
};

}  // namespace lissom

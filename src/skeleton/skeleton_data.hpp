#pragma once
#include "base/arena.hpp"
#include "base/names.hpp"
#include "lissom/pose.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

/// Products of components this small would be denormal, which many processors take many times as long over.
inline Quat flush_tiny_parts(Quat q) noexcept {
  const auto clean = [](float value) { return std::fabs(value) < 1e-8F ? 0 : value; };
  return {clean(q.x), clean(q.y), clean(q.z), clean(q.w)};
}

inline constexpr std::size_t matrix_floats = sizeof(Matrix) / sizeof(float);

/// What the matrix kernels need to know of a bone.
struct Link {
  /// Where its own and its parent's matrices start among the floats of a model-space pose. The parent of a
  /// root is just past the end.
  std::uint32_t bone = 0, parent = 0;
  Vec3 rest_translation, rest_scale;
  bool scaled_at_rest = false;
};

/// Names, for some bones of a group, an ancestor that is in `group`. A round of picks names at most one
/// ancestor for each bone, and a group's first round names the parents.
struct AncestorPick {
  std::uint16_t group = 0;
  bool ends_round = false;
  std::int8_t lanes[BoneGroup::width] = {};  ///< The ancestor's lane, or -1.
};

/// The bounds of eight bones; spare lanes repeat the last.
struct alignas(32) BoxGroup {
  float min[3][BoneGroup::width], max[3][BoneGroup::width];
  BoneIndex bones[BoneGroup::width];
};

/// Makes three rows of a pose from those of another convention: row `i` is row `source[i]` times `factor[i]`.
struct RowMap {
  std::uint32_t source[3] = {};
  float factor[3] = {};
};

/// A Converter, as the kernels apply it to local poses.
struct PoseMap {
  RowMap rotation, translation, scale;
};

struct SkeletonData : Definition {
  using Definition::Definition;

  /// These two are for poses that are computed in lissom's own convention, and shown in this skeleton's.
  const SkeletonData* own = this;
  const PoseMap* from_own = nullptr;  ///< Null if the two are the same.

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

  std::span<AncestorPick> picks;
  std::span<std::uint16_t> first_picks;  ///< Where each group's picks start, and where the last group's end.
  std::span<const AncestorPick> picks_of(std::size_t group) const noexcept {
    return {picks.data() + first_picks[group], picks.data() + first_picks[group + 1]};
  }

  std::span<std::uint16_t> bones_at_lod;
  Vec3 forward;
  std::uint64_t fingerprint = 0;

  Convention convention;
  Converter to_host, from_host;
  Skeleton original;  ///< Keeps `own` alive; empty in lissom's own convention.
};

/// The skeleton in lissom's own convention, in which clips and graphs are compiled and played.
inline const Skeleton& in_own_convention(const Skeleton& skeleton) noexcept {
  return skeleton && skeleton.data().original ? skeleton.data().original : skeleton;
}

Status derive_ancestor_picks(SkeletonData& data) noexcept;

}  // namespace lissom

#pragma once
#include "lissom/detail/push_macros.hpp"

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>

#include "lissom/allocator.hpp"
#include "lissom/convention.hpp"
#include "lissom/detail/shared.hpp"
#include "lissom/math.hpp"
#include "lissom/result.hpp"

namespace lissom {

inline constexpr std::size_t max_bones = 4096;
inline constexpr std::size_t max_lods = 16;

/// A number that means something in one numbering only. By default it is none, and false.
template <class Numbering>
struct Index {
  std::uint16_t value = UINT16_MAX;

  Index() = default;
  explicit constexpr Index(std::size_t number) noexcept : value(static_cast<std::uint16_t>(number)) {}
  explicit constexpr operator bool() const noexcept { return value != UINT16_MAX; }
  friend auto operator<=>(Index, Index) = default;
};

/// The skeleton's numbering: the order in which the bones were given. Model-space matrices are in it.
using BoneIndex = Index<struct SkeletonNumbering>;
/// One skin's numbering: what the mesh's joint indices mean. Skin matrices are in it.
using JointIndex = Index<struct SkinNumbering>;
/// The numbering within a Pose: parents come before children, and each LOD is a prefix.
using CompactIndex = Index<struct CompactNumbering>;

struct Bone {
  std::string_view name;  ///< Unique in the skeleton.
  BoneIndex parent;       ///< None for a root. It may come after its children.
  Transform rest;
  Bounds bounds;  ///< Around the vertices that the bone moves, in its own space; may be empty.
};

struct Skin {
  std::string_view name;
  std::span<const BoneIndex> joints;
  std::span<const Matrix> inverse_binds;  ///< One for each joint.

  BoneIndex bone(JointIndex joint) const noexcept { return joints[joint.value]; }
};

/// From level `lod` (1 or more) on, `bone` and all below it ride at their rest transforms.
struct LodCut {
  BoneIndex bone;
  std::uint16_t lod = 1;
};

struct SkeletonData;

/// Bones, rest pose, skins and LODs. An immutable shared handle: any thread may copy it and call it, and the
/// views that it returns last as long as any copy does. Indices passed in must be in range.
class LISSOM_API Skeleton : public detail::Shared<SkeletonData> {
 public:
  using Shared::Shared;

  /// Copies all that it is given. Fails on a cycle, a repeated name, an index out of range or a number that
  /// is not finite. `forward` is the way that the rest pose faces, and must not be vertical. Zeros find it
  /// from the bones that are named left and right, and take +Z if there are none.
  static Result<Skeleton> create(std::span<const Bone> bones, std::span<const Skin> skins = {},
                                 std::span<const LodCut> lods = {}, const Allocator& allocator = {},
                                 Vec3 forward = {}) noexcept;

  /// The same skeleton with its rest pose, skins, bounds and forward in another convention. The two share
  /// clips and graphs. Poses and matrices that are used with a skeleton are in its convention.
  Result<Skeleton> in(const Convention& convention) const noexcept;
  const Convention& convention() const noexcept;

  std::size_t bone_count() const noexcept;
  std::span<const Bone> bones() const noexcept;
  std::span<const Skin> skins() const noexcept;
  /// The error names the nearest bone, or the candidates if the file used the name more than once.
  Result<BoneIndex> find(std::string_view name) const noexcept;
  /// The rest pose in model space, by BoneIndex.
  std::span<const Matrix> rest_matrices() const noexcept;
  /// The way that the rest pose faces: a unit vector on the ground, in model space. In lissom's own
  /// convention, its left is Y cross this.
  Vec3 forward() const noexcept;

  CompactIndex compact(BoneIndex bone) const noexcept;
  BoneIndex bone(CompactIndex compact) const noexcept;
  /// None for a root.
  CompactIndex parent(CompactIndex compact) const noexcept;

  /// 1 if no bones are ever dropped.
  std::size_t lod_count() const noexcept;
  /// Levels beyond the last have the last one's bones.
  std::size_t bones_at_lod(std::size_t lod) const noexcept;

  /// Equal for skeletons that can share clips and graphs: the same names, hierarchy, rest pose and LODs.
  std::uint64_t fingerprint() const noexcept;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

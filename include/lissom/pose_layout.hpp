#pragma once
// Local poses in the host's own bone order and structs; see docs/own-assets.md. No call allocates, and one
// that fails has written nothing.
#include "lissom/detail/push_macros.hpp"

#include <span>

#include "lissom/character.hpp"
#include "lissom/convention.hpp"

namespace lissom {

/// Where translations, rotations or scales go in a buffer, in bytes. Nothing needs to be aligned.
struct PoseChannel {
  std::size_t offset = 0;       ///< Of the first character's first bone.
  std::size_t bone_stride = 0;  ///< From one bone to the next; 0 leaves the channel out.
  /// From one character to the next; 0 means `bone_stride` times the number of bones.
  std::size_t character_stride = 0;
};

/// By default, an array of Transforms in the skeleton's order.
struct PoseLayout {
  PoseChannel translation{offsetof(Transform, translation), sizeof(Transform)};
  PoseChannel rotation{offsetof(Transform, rotation), sizeof(Transform)};
  PoseChannel scale{offsetof(Transform, scale), sizeof(Transform)};
  /// The skeleton's bone for each of the host's; where there is none, the buffer is left as it is. Empty
  /// means all the skeleton's bones, in their order.
  std::span<const BoneIndex> bones;
  bool doubles = false;  ///< Numbers are doubles, not floats.
  bool w_first = false;  ///< A rotation is w, x, y, z, not x, y, z, w.
};

/// Writes each bone's transform on its parent. The characters need CharacterOptions::local_pose and one
/// skeleton. It only reads them, so several threads may each write a part of a crowd.
LISSOM_API Status write_local_poses(std::span<const Character> characters, const PoseLayout& layout,
                                    std::span<std::byte> out) noexcept;
LISSOM_API Status write_local_poses(std::span<const Character* const> characters, const PoseLayout& layout,
                                    std::span<std::byte> out) noexcept;

/// The same for one pose. Bones that it lacks, being a LOD's, are at
/// rest.
LISSOM_API Status write_local_pose(const Skeleton& skeleton, ConstPoseView pose, const PoseLayout& layout,
                                   std::span<std::byte> out) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

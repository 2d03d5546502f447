#pragma once
// Turns a pose of a raw take, which may be anywhere on its stage, into one of a character at the origin.
#include "graph/controls/mirror_table.hpp"
#include "graph/matching/body.hpp"
#include "lissom/root_motion.hpp"

namespace lissom::matching {

/// What the takes do to a bone.
enum BoneUse : std::uint32_t {
  turned = 1,  ///< Its rotation is not always that of the rest pose.
  moves = 2,   ///< Nor is its translation or its scale.
  turns = 4,   ///< Its rotation changes within a take.
};

class Poser {
 public:
  /// `uses` has the BoneUse bits of each bone. False if memory is refused.
  bool prepare(const Body& body, std::span<const std::uint32_t> uses, NodeBuilder& builder);
  /// `even` is a pose at the origin that is about symmetrical.
  bool prepare_mirror(const Body& body, std::span<const std::uint32_t> uses, ConstPoseView even,
                      NodeBuilder& builder);

  /// Moves the whole body as a root goes from one place to another. That goes into the hips and not into the
  /// bones above them, which are put at rest, so the pose can be blended with that of any clip.
  void place(const Skeleton& skeleton, PoseView pose, const RootMotion& from,
             const RootMotion& to = {}) const;
  void mirror(const Skeleton& skeleton, PoseView pose) const;

 private:
  /// The hips, or a branch beside them that moves with the body, such as a foot that hangs from the root.
  struct Carrier {
    CompactIndex bone;
    BonePath above;
    bool has_moving_parent = false;
    Matrix parent, to_parent;  ///< The parent's matrix at rest, and its inverse.
    Vec3 up;                   ///< Model Y in the parent's axes.
  };

  std::span<Carrier> carriers_;
  std::span<CompactIndex> moving_ancestors_, turning_, moving_;
  MirrorTable table_;
};

}  // namespace lissom::matching

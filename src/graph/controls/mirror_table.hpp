#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

/// Mirrors local poses. All that depends on the rig's bone axes is worked out once.
class MirrorTable {
 public:
  /// `twins` has each bone's opposite, or the bone itself; `axis` is 0 for X, 2 for Z or any_axis.
  static MirrorTable create(std::span<const CompactIndex> twins, int axis, NodeBuilder& builder);
  /// The same from a pose that the caller knows to be about symmetrical.
  static MirrorTable create(std::span<const CompactIndex> twins, int axis, ConstPoseView even,
                            NodeBuilder& builder);
  void apply(PoseView pose, ConstPoseView rest) const;
  /// Mirrors only the rotations of `bones` and their twins. Each comes before its twin, and they are in
  /// order.
  void apply_to_rotations(std::span<const CompactIndex> bones, PoseView pose, ConstPoseView rest) const;
  /// The same for translations and scales.
  void apply_to_vectors(std::span<const CompactIndex> bones, PoseView pose, ConstPoseView rest) const;
  /// None for a bone that stays as it is.
  CompactIndex twin(CompactIndex bone) const { return entries_[bone.value].twin; }
  int axis() const { return axis_; }
  /// It is empty if memory was refused.
  bool is_empty() const { return entries_.empty(); }

 private:
  /// How a bone's transform follows from its twin's.
  struct Entry {
    Transform from(const Transform& local, int axis) const;

    CompactIndex twin;  ///< None for a bone that stays as it is, such as a sword in one hand.
    std::uint8_t scale_axes[3] = {0, 1, 2};
    Quat before, after;
    Matrix translation;
    Vec3 scale_ratio;
  };

  std::span<Entry> entries_;
  int axis_ = 0;
};

/// The curves that change places in a mirror.
class MirroredCurves {
 public:
  /// Of the curves that the graph has so far.
  static MirroredCurves create(NodeBuilder& builder);
  void swap(CurvePass& pass) const {
    for (const Pair& pair : pairs_) pass.swap_curves(pair.one, pair.other);
  }

 private:
  struct Pair {
    CurveRef one, other;
  };
  std::span<Pair> pairs_;
};

}  // namespace lissom

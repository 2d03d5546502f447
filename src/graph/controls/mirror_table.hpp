#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

/// Mirrors local poses. All that depends on the rig's bone axes is worked out once.
class MirrorTable {
 public:
  /// `twins` has each bone's opposite, or the bone itself; `axis` is 0 for X, 2 for Z or any_axis.
  static MirrorTable create(std::span<const CompactIndex> twins, int axis, NodeBuilder& builder);
  void apply(PoseView pose, ConstPoseView rest) const;
  int axis() const { return axis_; }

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

}  // namespace lissom

#pragma once
// Brings the legs of any rig to the plain form that the lanes work on, and takes the results back to its
// bones. Each bone's scale is taken to be even, with the signs that it has at rest.
#include "graph/controls/bone_path.hpp"
#include "graph/controls/legs.hpp"
#include "graph/feet/leg_lanes.hpp"

namespace lissom {

class LegSolver {
 public:
  /// For up to `leg_lanes` legs. False if memory is refused.
  bool prepare(std::span<const RigLeg> legs, NodeBuilder& builder);
  /// Whether `write` changes translations too.
  bool moves_bones() const;

  /// Gives every lane what is the same in all poses, and harmless numbers for the rest.
  void clear(LegLanes& lanes) const { clear_legs(lanes, shape_); }
  /// A character's legs have the lanes from `first` on, which is a multiple of their number.
  void read(const PosePass& pass, LegLanes& lanes, std::size_t first) const;
  void write(const PosePass& pass, const LegLanes& lanes, std::size_t first) const;

 private:
  /// A turn and a move, after an even scale.
  struct Frame {
    LISSOM_INLINE Frame then(const Frame& next) const {
      return {rotation * next.rotation, position + rotate(rotation, next.position * size), size * next.size};
    }

    Quat rotation;
    Vec3 position;
    float size = 1;
  };
  /// A bone, and the signs of the scales above it.
  struct Link {
    CompactIndex bone;
    bool is_mirrored = false;
    std::uint32_t place = 0;  ///< In floats from the start of a pose.
    Vec3 signs{1, 1, 1};
  };
  struct Chain {
    RigLeg leg;
    std::uint32_t places[4] = {};             ///< Of a plain leg's joints: floats from the start of a pose.
    std::span<const Link> joints[4];          ///< The bones down to each joint from the one before.
    bool is_loose = false;                    ///< Its ankle is not under its knee.
    std::span<const Link> to_knee, to_ankle;  ///< From the root, if it is loose.
    BonePath above_loose_ankle;
  };

  static std::span<const Link> links(CompactIndex above, CompactIndex bone, NodeBuilder& builder);
  static Frame local(const Link& link, ConstPoseView pose);
  static Frame fold(std::span<const Link> path, ConstPoseView pose, ConstPoseView rest);
  static Frame fold_plain(std::span<const Link> path, const float* pose);
  static void store(const Frame& frame, LegLanes::Joint& joint, std::size_t lane);
  void read_folded(ConstPoseView pose, ConstPoseView rest, LegLanes& lanes, std::size_t first) const;
  void write_folded(const PosePass& pass, const LegLanes& lanes, std::size_t first) const;
  void find_shape(const Skeleton& skeleton);

  std::span<const Link> trunk_;  ///< From the root to the lowest bone above all the legs.
  std::span<Chain> chains_;
  /// None unless the legs are plain: four bones in a row each, with no mirroring.
  CompactIndex last_bone_;
  LegLanes::Shape shape_ = {};
};

}  // namespace lissom

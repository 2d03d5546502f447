#pragma once
// Brings the legs of any rig to the plain form that the lanes work on, and takes the results back to its
// bones. Each bone's scale is taken to be even, with the signs that it has at rest.
#include "graph/controls/bone_path.hpp"
#include "graph/controls/legs.hpp"
#include "graph/feet/leg_lanes.hpp"

namespace lissom {

class LegSolver {
 public:
  /// One pose's working memory.
  struct Work {
    LegLanes lanes;
    RigidFrame above_pelvis, pelvis;
    bool is_plain;
  };

  /// For up to `leg_lanes` legs. False if memory is refused.
  bool prepare(std::span<const RigLeg> legs, NodeBuilder& builder);

  void measure(const PosePass& pass, Work& work) const;
  /// Lowers the pelvis by `drop` metres, and gives each leg in the bits of `moved` its lane's shift and
  /// twist.
  void bend(const PosePass& pass, Work& work, float drop, unsigned moved) const;

  /// Whether the LOD has enough of the leg to bend it.
  bool can_bend(std::size_t leg, ConstPoseView pose) const { return pose.has(limbs_[leg].leg.knee); }

 private:
  /// A bone, and the signs of the scales above it.
  struct Link {
    CompactIndex bone;
    bool is_mirrored = false;
    Vec3 signs{1, 1, 1};
  };
  struct Chain {
    RigLeg leg;
    std::span<const Link> joints[4];  ///< The bones down to each joint from the one before.
    Vec3 loose_ankle;                 ///< For an ankle that is not under the knee: where it rests from that.
    BonePath above_loose_ankle;
    bool is_loose = false, rides_pelvis = false;
  };

  static std::span<const Link> links(CompactIndex above, CompactIndex bone, NodeBuilder& builder);
  static void descend(RigidFrame& frame, const Link& link, ConstPoseView pose);
  void find_pelvis(ConstPoseView pose, ConstPoseView rest, Work& work) const;
  void measure_folded(ConstPoseView pose, ConstPoseView rest, Work& work) const;
  void write_folded(const PosePass& pass, const Work& work, std::size_t leg) const;

  LegPlaces places_, folded_places_;
  std::span<const Link> trunk_;  ///< From the root to the lowest bone above all the legs.
  std::span<Chain> limbs_;
  CompactIndex last_bone_;  ///< None unless the legs are plain: four bones in a row each, with no mirroring.
};

}  // namespace lissom

#pragma once
// A leg whose foot is stood on the ground.
#include "graph/controls/legs.hpp"
#include "graph/controls/limb.hpp"
#include "graph/feet/ground_frame.hpp"

namespace lissom {

inline constexpr Vec3 upward{0, 1, 0};

struct PlacedLeg {
  /// Completes `limb` and `toe`, and measures the rest pose. False, with an error, if they make no leg.
  bool prepare(const RigLegs& found, NodeBuilder& builder);

  /// How far an ankle that is at `reach` from its hip may rise.
  float headroom(Vec3 reach) const;
  /// How far the ankle sinks as its foot rocks onto a slope.
  float dip(Vec3 normal) const { return (1 - normal.y) * ankle_height; }

  /// `pelvis` is how far the pelvis has already been raised, and `height` the ground's.
  void place(const ControlledPose& pose, float pelvis, float height, Vec3 normal, Flat lag) const;
  /// Gives a loose foot its knee for a parent, or its own parent again, and keeps its place.
  void hang_loose_foot(const ControlledPose& pose, bool from_knee) const;

  Limb limb;
  CompactIndex toe;
  float ankle_height = 0;
  float standing_height = 0;  ///< From the ankle to the hip.
  float full_length = 0;      ///< Of the thigh and the shin.
  float least_reach = 0;      ///< The nearest that the ground brings its ankle to its hip.
  /// A foot that is its own IK handle is hung from its knee while it is placed. These are the two parents.
  BonePath own_parent, knee;
  bool is_loose = false;

 private:
  bool find_limb(const RigLegs& found, NodeBuilder& builder);
};

}  // namespace lissom

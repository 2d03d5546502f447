#pragma once
// What stride warping and orientation warping share: a body whose feet are taken to new places on the ground.
#include "graph/feet/leg_solver.hpp"

namespace lissom {

/// All is in model space.
class WarpedLegs {
 public:
  /// One pose's working memory.
  struct Work {
    LegLanes lanes;
    // As animated.
    Vec3 middle;  ///< Between the hip joints, on the ground.
    Vec3 hips[leg_lanes], ankles[leg_lanes], toes[leg_lanes];
    Transform loose_ankles[leg_lanes];
    // For the node to fill in.
    Vec3 middle_goal, toe_goals[leg_lanes];
    float foot_angle = 0;  ///< Radians by which the feet turn about Y.
    /// How much the square of a foot's level distance from its hip typically grows as it lands, in legs.
    float spread = 0;
    float hip_angle = 0;  ///< What `turn_hips` was given.
  };
  struct Leg {
    RigLeg bones;
    Vec3 home;  ///< On the ground, under its toe when the leg hangs straight.
    BonePath above_loose_ankle;
    bool is_loose = false;  ///< Its foot does not hang from its knee.
  };

  /// The key `feet`.
  void describe(Fields& fields);
  /// False, with an error, if there are no legs. `chest` is the bone that a turn of the hips leaves alone.
  bool prepare(NodeBuilder& builder, CompactIndex chest = {});

  std::span<const Leg> legs() const { return legs_; }
  Vec3 rest_middle() const { return rest_middle_; }
  float leg_length() const { return leg_length_; }
  /// From 0 for an input that stands to 1 for one that walks fast enough to have a direction.
  float walks(Vec3 velocity) const { return math::saturate(length(velocity) / (0.05F * leg_length_) - 1); }
  /// The bones below the one that carries the legs and the chest, down to the chest.
  std::span<const CompactIndex> spine() const { return spine_.bones; }

  /// False if the LOD has dropped a leg.
  bool measure(const PosePass& pass, Work& work) const;
  /// Turns the hips about Y, and the spine back, so that the chest keeps its orientation.
  void turn_hips(const PosePass& pass, Work& work, float angle) const;
  /// Takes the hips and the toes to their goals. The hips go down, and a foot that is still out of reach goes
  /// up, so that it lands later or leaves sooner and does not slide.
  void reach(const PosePass& pass, Work& work) const;
  void show(InspectPass& pass) const;

 private:
  bool choose_legs(NodeBuilder& builder);
  void find_spine(NodeBuilder& builder, CompactIndex chest);
  Vec3 middle_of(const LegLanes& lanes) const;
  float drop(const Work& work, std::span<const Vec3> to_ankles) const;

  std::span<Leg> legs_;
  LegSolver solver_;
  CompactIndex body_;
  BonePath above_body_, spine_;
  Vec3 rest_middle_;
  float leg_length_ = 1;
};

}  // namespace lissom

#pragma once
// One foot's part in a foot lock: when it is held, when it steps, and how far it is from its animation.
#include "graph/feet/ground_frame.hpp"
#include "graph/feet/leg_lanes.hpp"

namespace lissom {

/// What the feet of one node share in one pose. Lengths are in legs.
struct HoldRules {
  GroundStep ground;
  float dt = 0;
  float max_distance = 0, step_height = 0, step_time = 0;
  float max_twist = 0;     ///< The tangent of half the angle.
  float floor_weight = 0;  ///< How far the floor at height 0 counts; it does not for a swimmer.
};

/// What the rest pose says of a foot, in legs.
struct FootShape {
  float toe_floor = 0;  ///< The lowest that its toe joint goes.
  float arch = 0;       ///< How far its ankle is above its toe when it is flat.
};

struct FootHold {
  enum class Phase : std::uint32_t {
    swinging,  ///< On its way back to the animation.
    planted,
    lifting,  ///< Let go, but held in place until it is clear of the ground.
  };

  /// Starts where the animation has the foot.
  void start(const LegLanes& legs, std::size_t lane, const FootShape& shape);
  /// Returns how many metres lower it would have the pelvis, which is `drop` lower already. `may_step` says
  /// that another foot can bear the weight.
  float follow(const LegLanes& legs, std::size_t lane, const FootShape& shape, const HoldRules& rules,
               float contact, bool may_step, float drop);
  bool is_valid() const;

  Flat offset;              ///< From the animated foot, in model space.
  float lift = 0;           ///< The same, upwards.
  float twist = 0;          ///< The tangent of half its turn about Y.
  Flat speed;               ///< Of the offset.
  Flat ankle, toe;          ///< As the last pose's animation had them.
  float ground = 0;         ///< The height of its sole when it was last planted.
  float clearance = 0;      ///< From 0 to 1: how far it is kept off the ground.
  float seconds = 0;        ///< In this phase.
  float excess = 0;         ///< How much further from the hip its ankle was wanted than it easily goes.
  float least_contact = 0;  ///< Since it was let go.
  Phase phase = Phase::swinging;
};

}  // namespace lissom

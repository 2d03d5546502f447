#pragma once
// When each foot of a foot lock is held, when it steps, and how far it is from its animation.
#include "graph/controls/legs.hpp"
#include "graph/feet/ground_frame.hpp"
#include "graph/feet/leg_lanes.hpp"

namespace lissom {

/// One foot of a lock. Lengths are in legs.
struct LockedFoot {
  RigLeg leg;
  CurveRef contact;
  float toe_floor = 0;      ///< The lowest that its toe joint goes.
  float arch = 0;           ///< How far its ankle is above its toe when it is flat.
  std::size_t partner = 0;  ///< The foot that bears the weight while this one steps.
};

/// A lock's settings. Lengths are in legs.
struct HoldRules {
  std::span<LockedFoot> feet;
  MovingPlatform platform;
  float max_distance = 0.3F, step_height = 0.06F, step_time = 0.22F;
  float max_twist = 0;  ///< The tangent of half the angle.
};

struct FootHold {
  enum class Phase : std::uint32_t {
    swinging,  ///< On its way back to the animation.
    planted,
    lifting,  ///< Let go, but held in place until it is clear of the ground.
  };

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
  float least_contact = 0;  ///< In this phase.
  float aloft = 0;          ///< The seconds since its clips last had any contact.
  Phase phase = Phase::swinging;
};

/// What a character's feet share.
struct Stance {
  /// Moves `holds` on to this pose, whose legs are in the lanes from `first` on, and asks there for `weight`
  /// of their offsets. With `lets_go` it starts afresh.
  void follow(const HoldRules& rules, std::span<FootHold> holds, const PosePass& pass, LegLanes& legs,
              std::size_t first, float weight, bool lets_go);

  WorldTransform transform;  ///< Of the last pose.
  Continuity continuity;
  float floor_weight = 0;  ///< The floor at height 0 counts fully from 1 up, and not for a swimmer.
  float rested = 0;        ///< The seconds since the character last moved or turned, up to a limit.
  float carried = 0;  ///< Seconds, up to a limit, for which it has travelled fast on feet that keep still.
};

}  // namespace lissom

#pragma once
// A foot on ground that the game samples at its heel, its toe and the place where it will land.
#include "graph/controls/limb.hpp"
#include "graph/feet/ground_frame.hpp"
#include "graph/spaces/smoothing.hpp"

namespace lissom {

/// The places under a foot at which the game is asked for the ground's height.
enum Probe : std::uint8_t { heel_probe, toe_probe, landing_probe, probe_count };

/// A foot in one pose, in model space.
struct Footprint {
  Vec3 hip, ankle;
  Flat ball, heel, tip;  ///< The last two are where they would be with the foot flat.
  Flat heading;          ///< Of unit length.
  float lift = 0;        ///< Of the sole's lowest point. Only a joint under the floor makes it negative.
  float leg = 0;
};

/// A foot's sole, as the rest pose has it.
struct Sole {
  /// `toe` may be none.
  void prepare(const Limb& limb, CompactIndex toe, const Skeleton& skeleton);
  Footprint in(const Limb& limb, const PosePass& pass) const;

  CompactIndex front_bone;
  Vec3 heel, ball, side;        ///< In the ankle's frame.
  Vec3 tip;                     ///< In the front bone's.
  float ahead = 0, behind = 0;  ///< From the ball to the tip and to the heel, along the ground.
};

struct StairFoot {
  /// Heights in model space.
  struct Goals {
    float foot = 0;     ///< For the ground that the foot is lifted from.
    float least = 0;    ///< Any lower, and the sole would be inside the ground.
    float support = 0;  ///< For the pelvis, were this its only leg.
  };

  /// Forgets its steps.
  void start(const Footprint& print);
  /// Follows the foot to this pose. `slope` is the ground's rise in a metre along X and along Z.
  Goals read(const Footprint& print, Flat slope, bool has_landing, const GroundStep& ground, float dt);
  /// Raises `height` towards `least`, and holds the foot back from the riser until it is there.
  void climb(Smoothed& height, float least, const Footprint& print, float dt);
  /// Chooses the probes for the next pose.
  void aim_probes(const Footprint& print, const GroundStep& ground, float dt, bool is_interpolated);
  /// How far the pelvis may be raised above the foot's ground before the leg is too short.
  float slack(const Footprint& print) const;
  /// How much further than that it may go by taking a swinging foot with it.
  float give(const Footprint& print) const;
  bool is_valid() const;

  Flat probes[probe_count];
  Flat ankle, ball;                 ///< In the last pose.
  Flat move;                        ///< Over the ground, since the pose before.
  Flat lag;                         ///< How far it is held back from its animation.
  Flat landed;                      ///< Where its ball last came down, in the model space of that time.
  float swung = 0;                  ///< The seconds for which it has been moving; 0 while it stands.
  float swing = 0;                  ///< The seconds that its last step took; 0 if it has taken none.
  float heights[probe_count] = {};  ///< What the game found at the probes, in model space.
  float reserved = 0;
};

}  // namespace lissom

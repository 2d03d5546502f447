#pragma once
// From the ground that the game has found to smooth heights for the feet and the pelvis.
#include "graph/controls/space.hpp"
#include "graph/feet/placed_leg.hpp"
#include "graph/feet/stair_foot.hpp"

namespace lissom {

inline constexpr std::size_t max_placed_feet = 16;

struct PlacedFoot : PlacedLeg {
  Expression height, toe_height, landing_height, weight = 1;
  bool has_toe_height = false, has_landing_height = false;
  VectorExpression normal = upward;
  Sole sole;
  CurveRef probes[probe_count][2];  ///< X and Z.
};

/// How the character has risen since the last pose, in model space.
struct Climb {
  float whole = 0, sudden = 0;
};

/// A height in model space that is smoothed in the world, so that it stays put as the character steps up.
/// It still rides a lift, where the ground rises too.
struct GroundHeight {
  /// Returns the part of the climb that its goal has made too.
  float follow(float new_goal, Climb climb, float seconds, float dt) {
    const float stayed = part_within(new_goal - std::exchange(goal, new_goal), -climb.whole);
    smoothed.value += std::fabs(climb.sudden) > std::fabs(stayed) ? -climb.sudden : stayed;
    smoothed.follow(goal, seconds, dt);
    return climb.whole + stayed;
  }
  bool is_valid() const { return smoothed.is_valid() && std::fabs(goal) < 1e12F; }

  Smoothed smoothed;
  float goal = 0, reserved = 0;
};

/// In model space; the normal is kept as its slopes along X and Z.
struct FootGround {
  Vec3 normal(float weight) const {
    return normalized(Vec3{lean_x.value * weight, 1, lean_z.value * weight});
  }

  GroundHeight height;
  Smoothed lean_x, lean_z;
};

/// What the feet share on stairs.
struct StairBody {
  WorldTransform transform;
  GroundHeight pelvis;
  Flat lead;                ///< From here to where the character will be when the pose is shown.
  std::uint32_t poses = 0;  ///< Since the probes were last void, up to 2.
  std::uint32_t reserved = 0;
};

/// A foot placement's settings. Its extra state is a FootGround for each foot. With probes a StairBody
/// follows, and then a StairFoot for each foot.
struct PlacementRules {
  std::span<FootGround> grounds(const NodePass& pass) const {
    return pass.extra_state<FootGround>().first(feet.size());
  }
  StairBody& stairs(const NodePass& pass) const {
    return *reinterpret_cast<StairBody*>(pass.extra_state<FootGround>().data() + feet.size());
  }
  std::span<StairFoot> stair_feet(const NodePass& pass) const {
    if (!has_probes) return {};
    return {reinterpret_cast<StairFoot*>(&stairs(pass) + 1), feet.size()};
  }

  NodeRef input;
  CompactIndex pelvis;
  std::span<PlacedFoot> feet;
  Space space;
  Expression weight = 1;
  float max_rise = 0.5F, max_drop = 0.5F, max_tilt = 35, smoothing = 0;
  MovingPlatform platform;
  Cone tilt;
  float least_pop = 0;  ///< A sudden rise or fall of the character by this much is a stair.
  float leg_length = 0;
  bool has_probes = false, has_max_rise = false;
  BonePath above;
};

/// These move the state on by a pose: the first with one height for each foot, and the second with probes.
/// They return the part of the climb that the ground under all the feet has made too.
float follow_ground(const PlacementRules& rules, const PosePass& pass, Climb climb, float smoothing);
float follow_stairs(const PlacementRules& rules, const PosePass& pass, Climb climb, bool jumps);

/// Writes the curves that say where to cast for the next pose.
void publish_probes(const PlacementRules& rules, PosePass& pass);

}  // namespace lissom

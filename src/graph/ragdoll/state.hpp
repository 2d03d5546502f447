#pragma once
// The `ragdoll` node's settings and state, which the calls of lissom/ragdoll.hpp share with it.
#include "graph/ragdoll/rig.hpp"

namespace lissom {

struct GraphData;

extern const NodeType ragdoll_node;

namespace ragdoll {

struct Settings {
  NodeRef input;
  Expression weight = 1;
  Rig rig;
};

/// Null if the graph has no `ragdoll` node.
const Rig* rig_of(const GraphData& graph) noexcept;

/// The animation of one body, at one pose.
struct Motion {
  RigidTransform in_model;
  Vec3 velocity, angular_velocity;  ///< In the world.
};

/// All zeros is a kinematic body.
struct BodyState {
  /// What its weight is now, on the way from `from` to `drive.weight`.
  float weight() const noexcept { return math::lerp(drive.weight, from, left * left * (3 - 2 * left)); }
  bool is_simulated() const noexcept { return drive.mode != RagdollMode::kinematic; }
  /// Its slack, eased.
  float relaxed() const noexcept { return slack * slack * (3 - 2 * slack); }
  void start(const RagdollDrive& wanted, float blend) noexcept;
  /// Returns whether it has more to do.
  bool advance(float dt) noexcept;

  BodyTransform simulated;  ///< As the host last gave it.
  Motion animated;          ///< At the last pose.
  RagdollDrive drive;
  float from, left, seconds;  ///< The blend of its weight; `left` runs from 1 to 0.
  /// From 0 to 1: how far the bones between it and its parent have gone to their rest pose, which is what its
  /// joint was made for. They would otherwise go on moving in a body that lies still.
  float slack;
  std::uint32_t ends_kinematic;
};

/// A BodyState for each body follows it.
struct State {
  BodyState* bodies() noexcept { return reinterpret_cast<BodyState*>(this + 1); }
  const BodyState* bodies() const noexcept { return reinterpret_cast<const BodyState*>(this + 1); }
  bool is_simulated(const Rig& rig) const noexcept;

  WorldTransform transform;  ///< The character's, at the last pose.
  Continuity continuity;
  std::uint8_t has_simulated_pose = 0;
  std::uint8_t has_jumped = 0;  ///< The last pose's targets did not follow on from those before.
  std::uint8_t will_jump = 0, reserved = 0;
};
static_assert(sizeof(BodyState) == 136 && sizeof(State) == 64);

/// From the last pose to a new one. Making it changes nothing, so the host can have its targets at the
/// barrier.
class Step {
 public:
  Step(const State& state, const PosePass& pass) noexcept;
  Motion motion(const Rig& rig, const ControlledPose& pose, std::size_t body) const noexcept;

  Continuity continuity;
  bool jumps = false;

 private:
  const State& state_;
  const PosePass& pass_;
  bool repeats_ = false;
};

/// Remembers the animation, for the velocities of the next pose.
void record(const Rig& rig, State& state, const PosePass& pass) noexcept;
/// Blends the simulated bodies into the pose, whose animation has been recorded.
void apply(const Rig& rig, const State& state, const PosePass& pass, float weight) noexcept;

}  // namespace ragdoll
}  // namespace lissom

#pragma once
// The few colliders of the world that are within a character's reach, in the simulation's axes.
#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {

/// A sphere is a capsule of no length.
enum class NearKind : std::uint8_t { plane, capsule, box };
inline constexpr std::size_t near_kinds = 3;

/// As the state keeps it from one tick to the next.
template <class T>
struct NearPlace {
  Xyz<T> a;  ///< A point of a plane, one end of a capsule or a box's centre.
  T radius;
  Xyz<T> b;  ///< A plane's normal, a capsule's other end or half of a box's edges.
  T kind;
  Xyzw<T> rotation;  ///< Of a box.
};

/// The end of a character's state.
struct NearState {
  std::uint32_t count, unused;
  NearPlace<float> places[max_near_colliders];

  static NearState& of(const DynamicsData& data, const DynamicsJob& job) {
    return *reinterpret_cast<NearState*>(job.state.data() + data.world_state * sizeof(float));
  }
};

template <class T>
struct NearCollider {
  NearPlace<T> now;
  Xyz<T> last_a;  ///< At the last step.
  T friction;
  Xyz<T> last_b;
  T present;  ///< 0 in a lane whose character has fewer.
  Xyzw<T> last_rotation;
};

struct NearWorld {
  std::uint8_t first[near_kinds + 1];  ///< Where each kind begins, and where the last ends.
  NearCollider<float> colliders[max_near_colliders];
};

/// All that hangs from one root stays within it. It is in model space, times the character's scale.
struct Reach {
  Vec3 center;
  float radius;
};

/// What one character's tick comes to.
struct NearTick {
  Quat heading;   ///< From the model's axes to the simulation's.
  Vec3 travel;    ///< Of the model's origin.
  float seconds;  ///< 0 if the state is only to be shown.
  float steps;    ///< From the last step to the end of this tick, in seconds.
  bool restarts;
};

/// Brings the job's state up to date, and returns whether anything has changed that should wake a strand.
bool find_near_world(const DynamicsData& data, const DynamicsJob& job, const NearTick& tick,
                     std::span<const Reach> reaches, NearWorld& near) noexcept;

}  // namespace lissom::dynamics

// What the kernel keeps in its scratch memory while it works on a vector of strands.
#if defined(LISSOM_DYNAMICS_WORK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_WORK_INL
#undef LISSOM_DYNAMICS_WORK_INL
#else
#define LISSOM_DYNAMICS_WORK_INL
#endif

#include "dynamics/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A bone's local transform, with a mirror taken as a half turn and a scale whose signs are all the same.
struct Local {
  Q rotation;
  V3 translation, scale;
};

/// A body's share of a step's cost, as a quadratic in its turn and its origin's travel, in the simulation's
/// axes: half of (turn' A turn + 2 turn' B travel + travel' C travel), less torque.turn and force.travel.
struct Quadratic {
  Sym a;
  Axes b;
  Sym c;
  V3 torque, force;
  V pressure;  ///< The sum of the contact forces in the subtree.
};

/// A joint's share, in the turn relative to the parent.
struct JointCost {
  Sym stiffness;
  V3 torque;
};

/// What a spring adds to a step, for each unit of inertia.
struct Spring {
  V pull;    ///< Against the displacement.
  V resist;  ///< Against this step's velocity.
  V assist;  ///< With the last step's, which cancels the damping that `resist` alone would add.
};

struct BodyWork {
  BodyRecord<V> record;  ///< With its lengths scaled.
  BodyState<V> state;

  // For the tick.
  V3 flip;               ///< The signs of the half turn that a mirror amounts to.
  Placement<V> input;    ///< The joint's frame on the parent body, or for a root in model space.
  V3 child_scale;        ///< From a child's local translation to metres.
  V size;                ///< Scales the record's lengths; negative for a mirror image.
  V present;             ///< 0 if the LOD drops the bone.
  V3 middle;             ///< Of the segment that colliders hold,
  V half_length;         ///< half of its length,
  V per_length_squared;  ///< and one over the square of all of it.
  V angle_penalty;       ///< For a locked axis.
  V stop_penalty;        ///< Softer, since a hard impact on a stop depends on where in a step it falls.
  Spring own_spring, branch_spring;
  const bool* held_by;  ///< For each collider.
  bool has_spring, has_cone, has_twist, has_euler;
  bool is_square;  ///< The same moment about two of the box's axes.

  // For a step, or for the output.
  Q next_frame;
  V3 next_joint;
  V frame_drift;  ///< At least half of the angle that the frame turns by.
  Axes axes;
  V3 origin, from_parent, to_center;
  V3 carried;       ///< How far the inputs alone move the origin. `travel` is the rest.
  V3 turn, travel;  ///< A guess, and then the solution.
  V3 flight;        ///< The centre's travel if nothing held it, less `carried`.
  Axes by_travel;
  V3 made_up;
  V shortfall;
  Q shown, shown_bend;

  // Not every body touches these, and the rest fits the cache better with them apart.
  bool is_slack;  ///< Its joint holds nothing in this step, and `by_parent` is not set.
  Axes by_parent;
  Quadratic gathered;  ///< From links, and from children that do not come right after it.
  EulerRecord<V> euler;
};

struct SlideWork {
  SlideRecord<V> record;  ///< With its lengths scaled.
  SlideState<V> state;
  Spring spring;
  Axes to_local;  ///< How a metre along each of the joint's axes changes the bone's translation.
  V3 axis[3];
  V stiffness[3], force[3];
  /// The travel along an axis is `base`, less these times the parent's turn and the joint's travel.
  V3 by_turn[3], by_travel[3];
  V base[3], travel[3], shown[3];
};

struct ColliderWork {
  ColliderPlace<V> now;  ///< In model space.
  ColliderPlace<V> target, last, next;
  V3 center;  ///< Of a sphere around all that an outside collider touches in this step.
  V bound;
  V sweep;  ///< The most that its surface moves.
};

/// One vector of strands of the same shape.
struct Pass {
  const DynamicsData& data;
  const Shape& shape;
  Tick<V>& tick;
  std::span<BodyWork> bodies;
  SlideWork* slides;
  std::span<ColliderWork> colliders;
  std::span<LinkRecord<V>> links;
  V gust_phase;
  StrandState<V>& strand;

  BodyWork* parent(std::size_t body) const {
    const std::size_t index = shape.joints[body].parent;
    return index != none ? &bodies[index] : nullptr;
  }
  SlideWork* slide(std::size_t body) const {
    const std::size_t index = shape.joints[body].slide;
    return index != none ? &slides[index] : nullptr;
  }
};

/// Relative to the masses that it holds. Much more, and floats lose the inertia beside it.
inline constexpr float penalty = 170;

/// Position correction. The Baumgarte factor of 0.2 is the share of a standing error that one step removes.
/// The correction stays in the velocity, so a factor of 1 would make bodies bounce off their limits.
HWY_INLINE V correction(V standing, V most) { return hn::Min(positive(standing) * all(0.2F), most); }

/// Whether a stop with a standing error still pushes, given how much the error grew in the last step.
HWY_INLINE Mask still_pushes(V standing, V growth, V most) {
  return hn::And(standing > zero(), correction(standing - growth, most) + growth > zero());
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

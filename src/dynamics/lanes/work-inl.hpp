// What the kernel keeps in its scratch memory while it works on a vector of strands.
#if defined(LISSOM_DYNAMICS_WORK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_WORK_INL
#undef LISSOM_DYNAMICS_WORK_INL
#else
#define LISSOM_DYNAMICS_WORK_INL
#endif

#include "dynamics/lanes/transposes-inl.hpp"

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

using Spring = SpringTerms<V>;

/// One tick of the characters in a vector. Velocities and forces are for one of the character's own steps.
struct Tick {
  Q heading;  ///< From the model's axes to the simulation's.
  V3 travel;  ///< Of the model's origin, in this tick.
  V3 pace;    ///< Of a body that starts.
  V3 boost;   ///< Added to every velocity, so that a change of pace is not felt.
  V3 gravity, force, wind, crosswind;
  V pull;  ///< The strength of gravity and force together, and at least the Earth's gravity.
  V wind_drag, gust, gust_clock;
  V keep_linear, keep_angular;
  V stride;    ///< How many steps of the definition's rate one step stands for.
  V stretch;   ///< The stride over the last tick's.
  V steps;     ///< To take.
  V fraction;  ///< Of a step, by which the tick ends after the last of them.
  V seconds;   ///< 0 if the state is only to be shown.
  V weight;
  V reset, resume, warm_up, disturbed, cut;  ///< 0 or 1.
  V fade_from;                               ///< A CompactIndex.
};

struct BodyWork {
  BodyWork* parent;
  BodyWork* carrier;  ///< Its parent, unless that does not feel it.
  struct SlideWork* slide;
  const bool* held_by;  ///< For each collider.
  Local* local;         ///< As it is in the pose.
  Needs needs;
  bool is_rod, is_mirrored;
  bool turns, shifts;  ///< Whether the joint's frame does, in any lane, in this tick's steps.
  bool is_aligned;     ///< The input has its parent's axes, in every lane.
  bool is_slack;       ///< Its joint holds nothing in this step, and `by_parent` is not set.
  bool has_gathered;
  bool keeps_inputs;  ///< Its state, from `frame` on, is still as it was loaded.

  BodyState<V> state;

  // For the tick.
  Placement<V> input;  ///< The joint's frame on the parent body, or for a root in the simulation's axes.
  V present;           ///< 0 if the LOD drops the bone, a half if it is about to, and otherwise 1.

  // For a step, or for the output.
  Axes axes;
  V3 axis;  ///< The twist axis.
  V3 origin, from_parent, to_center;
  V3 carried;       ///< How far the inputs alone move the origin. `travel` is the rest.
  V3 turn, travel;  ///< A guess, and then the solution.
  V3 flight;        ///< The centre's travel if nothing held it, less `carried`.
  V3 lower;         ///< Below the diagonal of the L in L D L': yx, zx and zy.
  Axes by_travel;
  V3 made_up;
  V shortfall;
  Q shown, shown_bend;
  BodyConstants<V> constants;

  // Not every body touches these, and the rest fits the cache better with them apart.
  Axes by_parent;
  V3 child_scale;  ///< From a child's local translation to metres.
  Q next_frame;
  Q frame_turn;  ///< Of the joint's frame in this step, in the simulation's axes.
  V3 next_joint;
  V3 flip;             ///< The signs of the half turn that a mirror amounts to.
  Quadratic gathered;  ///< From cloth, and from all its children but the last to be eliminated.
  EulerRecord<V> euler;
  Q tilt;
  V3 rest_origin;  ///< For the first body of linked strands that start: where the rest pose has it.
  V3 kept_turn, kept_travel;    ///< Set aside while further solves or steps overwrite them.
  V3 held_spin, held_velocity;  ///< Set aside while a fast collider pushes it.
  mutable Mask pressed;         ///< A collider or a link has acted on it since this was cleared.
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

/// Everything is in the simulation's axes.
struct ColliderWork {
  ColliderKind kind;
  V3 center;  ///< Of a sphere around all that an outside collider touches in this step.
  V bound;
  V sweep;  ///< The most that its surface moves, as the strand's anchor sees it.
  ColliderPlace<V> now, last;
  ColliderPlace<V> change;  ///< In this step.
  V3 axis;                  ///< Of a capsule,
  V per_axis;               ///< and one over its length squared.
  V3 rest[2];  ///< For linked strands that start: its `a` and `b`, if it were as in the rest pose.
};

/// One vector of strands of the same shape.
struct Pass {
  const DynamicsData& data;
  const Shape& shape;
  const Tick& tick;
  std::span<BodyWork> bodies;
  std::span<SlideWork> slides;
  std::span<ColliderWork> colliders;
  std::span<LinkRecord<V>> links;  ///< With their lengths scaled.
  V gust_phase;
  StrandState<V>& strand;
  const struct Cloth* cloth = nullptr;
};

/// A joint's `frame` on a parent whose rotation is `above`.
HWY_INLINE Q on_parent(bool is_aligned, const Q& above, const Q& frame) {
  return is_aligned ? copy(above) : above * frame;
}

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

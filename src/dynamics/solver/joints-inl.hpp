// Angular limits: what they add to a step, and how they clamp the output.
#if defined(LISSOM_DYNAMICS_JOINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_JOINTS_INL
#undef LISSOM_DYNAMICS_JOINTS_INL
#else
#define LISSOM_DYNAMICS_JOINTS_INL
#endif

#include "dynamics/lanes/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

HWY_INLINE Half operator*(const Half& a, const Half& b) {
  return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
}
HWY_INLINE Half inverse(const Half& a) { return {a.cos, neg(a.sin)}; }
HWY_INLINE Half pick(Mask mask, const Half& yes, const Half& no) {
  return {pick(mask, yes.cos, no.cos), pick(mask, yes.sin, no.sin)};
}
HWY_INLINE V squared(const Half& a) { return a.cos * a.cos + a.sin * a.sin; }
HWY_INLINE Half scaled(const Half& a, V s) { return {a.cos * s, a.sin * s}; }
HWY_INLINE Half unit(const Half& a) { return scaled(a, inverse_root(squared(a))); }
HWY_INLINE Mask is_bounded(const Half& reach) { return reach.cos > zero(); }
/// Narrower than this, an angle would cross its whole range in a step.
HWY_INLINE Mask is_locked(const Half& reach) { return reach.sin < all(0.003F); }

/// How far an angle is beyond plus or minus `reach`, as twice the sine of half of it, and on which side.
struct Excess {
  V error, side;
};

HWY_INLINE Excess excess(const Half& angle, const Half& reach) {
  const V half = hn::Abs(angle.sin) * reach.cos - hn::Abs(angle.cos) * reach.sin;
  return {half + half, sign(angle.sin * angle.cos)};
}

HWY_INLINE Half clamped(const Half& angle, const Half& reach) {
  const Excess over = excess(angle, reach);
  return pick(over.error > zero(), Half{reach.cos, reach.sin * over.side}, angle);
}

/// How far a bend is from its joint's limits, without a square root.
struct Nearness {
  V turn;        ///< The bend's vector part along the twist axis.
  V swing_sine;  ///< Of half of the swing, squared.

  HWY_INLINE Nearness(const Q& bend, const V3& axis)
      : turn(dot(vec(bend), axis)), swing_sine(dot(vec(bend), vec(bend)) - turn * turn) {}

  /// The lanes that a turn by twice `play` could take to the cone.
  HWY_INLINE Mask to_cone(const Half& cone, V play) const {
    const V room = cone.sin - play;
    return hn::And(is_bounded(cone), swing_sine > room * hn::Abs(room));
  }
  HWY_INLINE Mask to_twist(const Half& twist, V bend_w, V play) const {
    return hn::And(is_bounded(twist), hn::Abs(turn) * twist.cos + play > hn::Abs(bend_w) * twist.sin);
  }
};

/// A bend as a twist about an axis, and a swing of that axis.
struct SwingTwist {
  Half twist;
  V swing_cos;
  V3 across, ahead;  ///< With the twist's cosine and sine, these make the swing's vector part.

  HWY_INLINE SwingTwist(const Q& bend, const V3& axis) {
    const V turn = dot(vec(bend), axis);
    const Half raw{bend.w + all(1e-9F), turn};  // A swing of half a turn leaves no twist to speak of.
    const V per_length = inverse_root(squared(raw));
    across = vec(bend) - axis * turn;
    ahead = cross(axis, across);
    twist = scaled(raw, per_length);
    swing_cos = squared(raw) * per_length;
  }
  HWY_INLINE Half swing() const { return {swing_cos, hn::Sqrt(dot(across, across))}; }
  HWY_INLINE V3 swing_in_body() const { return across * twist.cos - ahead * twist.sin; }
  HWY_INLINE V3 swing_in_frame() const { return across * twist.cos + ahead * twist.sin; }
};

/// A bend as turns about three axes, each carried by those before it.
struct Euler {
  V3 axis[3];
  Half angle[3];

  HWY_INLINE Euler(const Q& bend, const BodyWork& body)
      : axis{copy(body.constants.axis), copy(body.euler.middle_axis),
             cross(body.constants.axis, body.euler.middle_axis)} {
    const V x = dot(vec(bend), axis[0]), y = dot(vec(bend), axis[1]), z = dot(vec(bend), axis[2]);
    // These have the sum and the difference of the outer angles, and the middle one sets their lengths.
    const Half plus{bend.w + y, x + z}, minus{bend.w - y, x - z};
    const V per_plus = inverse_root(squared(plus)), per_minus = inverse_root(squared(minus));
    const V p = squared(plus) * per_plus * all(0.5F), m = squared(minus) * per_minus * all(0.5F);
    const Half sum = scaled(plus, per_plus), difference = scaled(minus, per_minus);
    const Half between{sum.cos + difference.cos, sum.sin + difference.sin};
    const Half opposite{sum.sin - difference.sin, difference.cos - sum.cos};
    angle[0] = unit(pick(squared(between) > squared(opposite), between, opposite));
    angle[1] = {p + m, p - m};
    const Half one = sum * inverse(angle[0]), other = angle[0] * inverse(difference);
    angle[2] = unit({one.cos + other.cos, one.sin + other.sin});
  }
};

inline HWY_NOINLINE Q clamp_euler(const BodyWork& body, const Q& bend) {
  const Euler euler(bend, body);
  Q result = no_turn();
  for (int i = 0; i < 3; ++i) {
    const Arc<V>& arc = body.euler.arcs[i];
    const Half angle = clamped(euler.angle[i] * inverse(arc.middle), arc.reach) * arc.middle;
    result = result * quat(euler.axis[i] * angle.sin, angle.cos);
  }
  return pick(is_set(body.euler.in_use), result, bend);
}

/// Brings `body.shown_bend` within the joint's limits.
HWY_INLINE void clamp_angles(BodyWork& body) {
  Q& bend = body.shown_bend;
  if (body.needs.euler) bend = copy(clamp_euler(body, bend));
  if (!body.needs.cone && !body.needs.twist) return;
  const BodyConstants<V>& own = body.constants;
  const Nearness nearness(bend, own.axis);
  const Mask near = nearness.to_cone(own.cone, all(1e-3F)),
             twisted = body.needs.twist ? nearness.to_twist(own.twist, bend.w, zero()) : no_lanes();
  if (!any(hn::Or(near, twisted))) return;
  const SwingTwist parts(bend, own.axis);
  const Half given = parts.swing();
  const Mask wide = hn::And(near, excess(given, own.cone).error > zero());
  const V shorten = pick(wide, own.cone.sin / hn::Max(given.sin, all(1e-10F)), all(1));
  const Q swing = quat(parts.swing_in_frame() * shorten, pick(wide, own.cone.cos, given.cos));
  const Half twist = clamped(parts.twist, own.twist);
  bend = pick(hn::Or(wide, twisted), swing * quat(own.axis * twist.sin, twist.cos), bend);
}

/// Adds the penalties of one joint's angular limits. Everything is in the simulation's axes.
struct AngleStops {
  const BodyWork& body;
  JointCost& joint;
  const V3& slip;      ///< How far the inputs have turned the joint's frame in this step.
  const V3& relative;  ///< The guess at the body's turn from its parent.

  /// An error that was there before the step is corrected by at most this, so nothing is flung.
  static constexpr float max_correction = 0.02F;

  struct Stop {
    V weight;
    V load;  ///< The penalty times the standing error: the torque that the stop has been giving.
  };

  /// Adds the stop's torque, and leaves its stiffness to the caller. Returns false if it holds in no lane.
  HWY_INLINE bool push(const V3& direction, V error, const Half& reach, Mask wanted, Stop& stop) const {
    const V predicted = error + dot(direction, relative);
    const V before = body.turns ? error + dot(direction, slip) : error;
    const Mask hit = hn::AndNot(before > zero(), predicted > zero());
    const Mask held = still_pushes(before, predicted - before, all(max_correction));
    const Mask active = hn::And(wanted, hn::Or(hn::Or(hit, held), is_locked(reach)));
    if (!any(active)) return false;
    stop.weight =
        only(active, pick(is_locked(reach), body.constants.lock_penalty, body.constants.stop_penalty));
    stop.load = stop.weight * correction(before, all(max_correction));
    joint.torque = joint.torque - direction * (stop.weight * (error - positive(before)) + stop.load);
    return true;
  }

  HWY_INLINE void add(const V3& direction, V error, const Half& reach, Mask wanted) const {
    if (Stop stop; push(direction, error, reach, wanted, stop))
      joint.stiffness = joint.stiffness + along(direction, stop.weight) + stop.load;
  }

  HWY_INLINE void add_cone(const SwingTwist& parts, Mask near) const {
    const BodyConstants<V>& own = body.constants;
    const Half swing = parts.swing();
    const V per_sine = all(1) / hn::Max(swing.sin, all(1e-10F));
    // So small a swing is mostly rounding, which need not be across the axis.
    const V3 direction = parts.swing_in_body() * only(swing.sin > all(1e-7F), per_sine);
    Stop stop;
    if (!push(direction, excess(swing, own.cone).error, own.cone, near, stop)) return;
    // A narrow cone curves sharply, and without a stiffness sideways a body would rattle in it. Sideways is
    // what is neither along the axis nor along the swing.
    const V sideways =
        pick(is_locked(own.cone), stop.weight, hn::Min(stop.load * per_sine, own.lock_penalty));
    joint.stiffness = joint.stiffness + along(direction, stop.weight - sideways) -
                      along(body.axis, sideways) + (stop.load + sideways);
    if (!body.turns) return;
    joint.torque = joint.torque +
                   (slip - body.axis * dot(body.axis, slip) - direction * dot(direction, slip)) * sideways;
  }

  HWY_INLINE void add_twist(const SwingTwist& parts, Mask near) const {
    const Excess over = excess(parts.twist, body.constants.twist);
    const V3 halfway =
        body.axis * parts.swing_cos + parts.ahead * parts.twist.cos + parts.across * parts.twist.sin;
    add(halfway * over.side, over.error * parts.swing_cos, body.constants.twist, near);
  }

  HWY_NOINLINE void add_euler(const Q& bend) const {
    const Euler euler(quat(transposed_times(body.axes, vec(bend)), bend.w), body);
    const Half middle = euler.angle[1] * euler.angle[1], last = euler.angle[2] * euler.angle[2];
    const V3 first = euler.axis[0] * last.cos - euler.axis[1] * last.sin;
    const V3 directions[3] = {first, euler.axis[0] * last.sin + euler.axis[1] * last.cos,
                              euler.axis[2] * middle.cos - first * middle.sin};
    for (int i = 0; i < 3; ++i) {
      const Arc<V>& arc = body.euler.arcs[i];
      const Excess over = excess(euler.angle[i] * inverse(arc.middle), arc.reach);
      add(body.axes * (directions[i] * over.side), i == 1 ? over.error : over.error * middle.cos, arc.reach,
          is_bounded(arc.reach));
    }
  }
};

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

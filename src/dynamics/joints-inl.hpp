// Angular LIMs, sliding axes and springs: what they add to a step, and how they clamp the output.
#if defined(LISSOM_DYNAMICS_JOINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_JOINTS_INL
#undef LISSOM_DYNAMICS_JOINTS_INL
#else
#define LISSOM_DYNAMICS_JOINTS_INL
#endif

#include "dynamics/work-inl.hpp"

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

/// Of half of the swing.
HWY_INLINE V swing_sine_squared(const Q& bend, const V3& axis) {
  const V turn = dot(vec(bend), axis);
  return dot(vec(bend), vec(bend)) - turn * turn;
}

/// A bend as a twist about an axis, and a swing of that axis.
struct SwingTwist {
  Half twist, swing;
  V3 across, ahead;  ///< With the twist's cosine and sine, these make the swing's vector part.

  HWY_INLINE SwingTwist(const Q& bend, const V3& axis) {
    const V turn = dot(vec(bend), axis);
    const Half raw{bend.w + all(1e-9F), turn};  // A swing of half a turn leaves no twist to speak of.
    const V per_length = inverse_root(squared(raw));
    across = vec(bend) - axis * turn;
    ahead = cross(axis, across);
    twist = scaled(raw, per_length);
    swing = {squared(raw) * per_length, hn::Sqrt(dot(across, across))};
  }
  HWY_INLINE V3 swing_in_body() const { return across * twist.cos - ahead * twist.sin; }
  HWY_INLINE V3 swing_in_frame() const { return across * twist.cos + ahead * twist.sin; }
};

/// A bend as turns about three axes, each carried by those before it.
struct Euler {
  V3 axis[3];
  Half angle[3];

  HWY_INLINE Euler(const Q& bend, const BodyWork& body)
      : axis{copy(body.record.axis), copy(body.euler.middle_axis),
             cross(body.record.axis, body.euler.middle_axis)} {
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

HWY_INLINE Q clamp_angles(const BodyWork& body, Q bend) {
  if (body.has_euler) bend = clamp_euler(body, bend);
  const BodyRecord<V>& record = body.record;
  const Mask near = swing_sine_squared(bend, record.axis) > record.cone.sin * record.cone.sin - all(1e-5F);
  if (!body.has_twist && !any(hn::And(near, is_bounded(record.cone)))) return bend;
  const SwingTwist parts(bend, record.axis);
  const Mask wide =
      hn::And(hn::And(near, is_bounded(record.cone)), excess(parts.swing, record.cone).error > zero());
  const Mask over = hn::Or(wide, excess(parts.twist, record.twist).error > zero());
  if (!any(over)) return bend;
  const V shorten = pick(wide, record.cone.sin / hn::Max(parts.swing.sin, all(1e-10F)), all(1));
  const Q swing = quat(parts.swing_in_frame() * shorten, pick(wide, record.cone.cos, parts.swing.cos));
  const Half twist = clamped(parts.twist, record.twist);
  return pick(over, swing * quat(record.axis * twist.sin, twist.cos), bend);
}

/// The lanes whose swing could reach the cone in this step. `relative` is the guess at the turn from the
/// parent.
HWY_INLINE Mask near_cone(const BodyWork& body, const V3& relative) {
  const V room = body.record.cone.sin - taxicab(relative) * all(0.5F) - body.frame_drift - all(0.004F);
  return hn::And(is_bounded(body.record.cone),
                 swing_sine_squared(body.state.bend, body.record.axis) > room * hn::Abs(room));
}

/// Adds the penalties of one joint's angular LIMs. Directions are in the body's axes.
struct AngleStops {
  const BodyWork& body;
  JointCost& joint;
  V3 slip;      ///< How far the inputs have turned the joint's frame in this step.
  V3 relative;  ///< The guess at the body's turn from its parent.

  /// An error that was there before the step is corrected by at most this, so nothing is flung.
  static constexpr float max_correction = 0.02F;

  /// Returns the penalty times the standing error: the torque that the stop has been giving.
  HWY_INLINE V add(const V3& direction, V error, const Half& reach, Mask wanted) const {
    const V predicted = error + dot(direction, relative);
    const V before = error + dot(direction, slip);
    const Mask hit = hn::AndNot(before > zero(), predicted > zero());
    const Mask held = still_pushes(before, predicted - before, all(max_correction));
    const Mask active = hn::And(wanted, hn::Or(hn::Or(hit, held), is_locked(reach)));
    if (!any(active)) return zero();
    const V weight = only(active, pick(is_locked(reach), body.angle_penalty, body.stop_penalty)),
            load = weight * correction(before, all(max_correction));
    const V3 outer = body.axes * direction;
    joint.stiffness = joint.stiffness + along(outer, weight) + load;
    joint.torque = joint.torque - outer * (weight * (error - positive(before)) + load);
    return load;
  }

  HWY_INLINE void add_cone(const SwingTwist& parts, Mask near) const {
    const BodyRecord<V>& record = body.record;

    const V per_sine = all(1) / hn::Max(parts.swing.sin, all(1e-10F));
    const V3 direction = parts.swing_in_body() * per_sine;
    const V load = add(direction, excess(parts.swing, record.cone).error, record.cone, near);
    const Mask locked = is_locked(record.cone);
    if (any(hn::Or(load > zero(), locked))) {
      // A narrow cone curves sharply, and without this a body would rattle from side to side in it.
      const V sideways = pick(locked, body.angle_penalty, hn::Min(load * per_sine, body.angle_penalty));
      Sym around = along(body.axes * cross(record.axis, direction), sideways);
      if (any(locked)) {
        // With no swing there is no direction, and both ways across the axis are sideways.
        const V both = only(hn::And(locked, parts.swing.sin < all(1e-10F)), sideways);
        around = around + both - along(body.axes * record.axis, both);
      }
      joint.stiffness = joint.stiffness + around;
      joint.torque = joint.torque + around * (body.axes * slip);
    }
  }

  HWY_INLINE void add_twist(const SwingTwist& parts) const {
    const BodyRecord<V>& record = body.record;
    const Excess over = excess(parts.twist, record.twist);
    const V3 halfway = record.axis * parts.swing.cos - cross(parts.swing_in_body(), record.axis);
    add(halfway * over.side, over.error * parts.swing.cos, record.twist, is_bounded(record.twist));
  }

  HWY_NOINLINE void add_euler(const Q& bend) const {
    const Euler euler(bend, body);
    const Half middle = euler.angle[1] * euler.angle[1], last = euler.angle[2] * euler.angle[2];
    const V3 first = euler.axis[0] * last.cos - euler.axis[1] * last.sin;
    const V3 directions[3] = {first, euler.axis[0] * last.sin + euler.axis[1] * last.cos,
                              euler.axis[2] * middle.cos - first * middle.sin};
    for (int i = 0; i < 3; ++i) {
      const Arc<V>& arc = body.euler.arcs[i];
      const Excess over = excess(euler.angle[i] * inverse(arc.middle), arc.reach);
      add(directions[i] * over.side, i == 1 ? over.error : over.error * middle.cos, arc.reach,
          is_bounded(arc.reach));
    }
  }
};

/// A Newmark step. For a spring that the rate can follow it keeps the frequency and loses no energy; as the
/// spring stiffens it becomes backward Euler, which stays put. `frequency` is in radians a step.
HWY_INLINE Spring spring_of(V frequency, V damping_ratio, V keep) {
  const V x = frequency * frequency, one = all(1);
  const V implicit = all(0.3F) + all(0.7F) * x / (x + one);
  const V pull = x * (one + (implicit - all(1.0F / 12)) * hn::Min(x, one));
  const V damping = all(2) * damping_ratio * frequency;
  return {pull, pull * implicit + damping, pull * implicit * keep / (one + x * x * x)};
}

/// `inertia` is the body's about its joint.
HWY_INLINE void add_angular_springs(const BodyWork& body, JointCost& joint, const Sym& inertia,
                                    const V3& slip) {
  const BodyRecord<V>& record = body.record;
  const Q away = shorter_way(between(record.angular_target, body.state.bend));
  const V3 error = body.axes * (vec(away) * (all(6) / (all(2) + away.w)));  // Near enough twice the arcsine.
  const V3 last = body.axes * small_turn(between(body.state.earlier_bend, body.state.bend));
  const V3 moved = body.axes * slip;
  const auto drive = [&](const Spring& spring)
                         HWY_ATTR { return moved * spring.resist + last * spring.assist; };
  // A bone that carries others is as stiff in twist as in swing, or a curled tail would fall over sideways.
  const Sym own = inertia + along(body.to_center, record.mass * record.has_children);
  const V3 branch = drive(body.branch_spring) - error * body.branch_spring.pull;
  // The slope of the spring's energy is not along its pull, unless it is as stiff about every axis. Leaving
  // the rest out would feed a bent chain with energy.
  const V3 pull = own * (error * (body.own_spring.pull + body.branch_spring.pull));
  const V3 aside = cross(error, pull) * all(0.5F);
  joint.stiffness = own * (body.own_spring.resist + body.branch_spring.resist) +
                    (record.inertia_below * body.branch_spring.resist + taxicab(aside) * all(4));
  joint.torque = own * (drive(body.own_spring) + drive(body.branch_spring)) + branch * record.inertia_below -
                 pull + aside - cross(error, aside) * all(1.0F / 6);
}

/// `guess` is the travel of the bone's origin from the joint. A standing error is corrected by at most
/// `max_correction`.
inline HWY_NOINLINE void add_slide_costs(const BodyWork& body, SlideWork& slide, const V3& guess,
                                         V max_correction) {
  for (int i = 0; i < 3; ++i) {
    const V at = slide.state.along[i], low = slide.record.low[i], high = slide.record.high[i];
    const V predicted = at + dot(slide.axis[i], guess), margin = max_correction * all(0.5F);
    const Mask above = hn::Or(predicted > high, hn::And(at > high, predicted > high - margin));
    const Mask below = hn::Or(predicted < low, hn::And(at < low, predicted < low + margin));
    const V weight = only(hn::Or(above, below), all(penalty) * body.record.heaviest);
    const V stop = pick(above, positive(high - at) - correction(at - high, max_correction),
                        correction(low - at, max_correction) - positive(at - low));
    const V drive = slide.spring.assist * (at - slide.state.earlier[i]) -
                    slide.spring.pull * (at - slide.record.target[i]);
    slide.stiffness[i] = body.record.mass * slide.spring.resist + weight;
    slide.force[i] = body.record.mass * drive + weight * stop;
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

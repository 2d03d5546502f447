// Springs and sliding axes: what they add to a step.
#if defined(LISSOM_DYNAMICS_SPRINGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_SPRINGS_INL
#undef LISSOM_DYNAMICS_SPRINGS_INL
#else
#define LISSOM_DYNAMICS_SPRINGS_INL
#endif

#include "dynamics/lanes/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A Newmark step. Up to an eighth of the step rate, a spring keeps its frequency and loses only what its
/// damping takes. Beyond that it becomes backward Euler, which stays put. `frequency` is in radians a step.
/// `assist` is still to be multiplied by what the damping keeps.
HWY_INLINE Spring spring_of(V frequency, V damping_ratio) {
  const V x = frequency * frequency, one = all(1);
  const V implicit = all(0.3F) + all(0.7F) * x / (x + one);
  const V pull = x * (one + (implicit - all(1.0F / 12)) * hn::Min(x, one));
  const V damping = all(2) * damping_ratio * frequency;
  const Spring stiff{pull, pull * implicit + damping, pull * implicit / (one + x * x * x)};

  // `chord` is 2 - 2 cos(frequency). With a beta under a quarter, a chain's quickest modes would be unstable.
  const V slow = hn::Min(x, all(1.35F)), beta = all(0.3F);
  const V chord = slow * (one - slow * (all(1.0F / 12) - slow * all(1.0F / 360)));
  const V inertia = one / (one - beta * chord), added = beta * chord * inertia;
  // Damping of the new velocity alone would slow the ringing, so the last one takes up to half of it.
  const V lagging = hn::Min(damping * inertia * all(0.5F), added);
  const Spring ringing{chord * inertia, added + damping * inertia - lagging, added - lagging};
  const V part = saturate((x - all(0.65F)) * all(1 / 0.7F));
  const auto mix = [&](V from, V to) HWY_ATTR { return from + (to - from) * part; };
  return {mix(ringing.pull, stiff.pull), mix(ringing.resist, stiff.resist),
          mix(ringing.assist, stiff.assist)};
}

/// `inertia` is the body's about its joint, and `bent` the vector part of its bend. Both are in the
/// simulation's axes, as is `slip`, the turn of the joint's frame in this step.
HWY_INLINE void set_angular_springs(const BodyWork& body, JointCost& joint, const Sym& inertia,
                                    const V3& bent, const V3& slip) {
  const BodyConstants<V>& own = body.constants;
  const V3 last = body.axes * small_turn(between(body.state.earlier_bend, body.state.bend));
  V3 drive = last * own.spring.assist, torque = last * own.branch_spring.assist;
  if (body.turns) {
    drive = drive + slip * own.spring.resist;
    torque = torque + slip * own.branch_spring.resist;
  }
  // A bone that carries others is as stiff in twist as in swing, or a curled tail would fall over sideways.
  const Sym felt = inertia + along(body.to_center, own.carrying_mass);
  joint.torque = torque + felt * drive;

  Q away = quat(bent, body.state.bend.w);
  if (body.needs.target) {
    away = shorter_way(between(own.angular_target, body.state.bend));
    away = quat(body.axes * vec(away), away.w);
  }
  const V3 error = vec(away) * (all(6) / (all(2) + away.w));  // Near enough twice the arcsine.
  const V3 pull = felt * error * own.spring.pull;
  // The slope of the spring's energy is not along its pull, unless it is as stiff about every axis. Leaving
  // the rest out would feed a bent chain with energy.
  const V3 aside = cross(error, pull) * all(0.5F);
  joint.stiffness = felt * own.spring.resist + (own.branch_spring.resist + taxicab(aside) * all(4));
  joint.torque =
      joint.torque - error * own.branch_spring.pull - pull + aside - cross(error, aside) * all(1.0F / 6);
}

HWY_INLINE V3 slide_offset(const SlideWork& slide, const V (&along)[3]) {
  return slide.axis[0] * along[0] + slide.axis[1] * along[1] + slide.axis[2] * along[2];
}

HWY_INLINE void aim_slide(const BodyWork& body, const Q& frame) {
  const Axes axes = axes_of(frame);
  const V side = sign(body.constants.size);
  body.slide->axis[0] = axes.x * side;
  body.slide->axis[1] = axes.y * side;
  body.slide->axis[2] = axes.z * side;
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
    const V weight = only(hn::Or(above, below), body.constants.contact_penalty);
    const V stop = pick(above, positive(high - at) - correction(at - high, max_correction),
                        correction(low - at, max_correction) - positive(at - low));
    const V drive = slide.spring.assist * (at - slide.state.earlier[i]) -
                    slide.spring.pull * (at - slide.record.target[i]);
    slide.stiffness[i] = body.constants.mass * slide.spring.resist + weight;
    slide.force[i] = body.constants.mass * drive + weight * stop;
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

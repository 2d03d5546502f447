// One tick of a vector of strands that is already in scratch memory: start, steps, sleep and output.
#if defined(LISSOM_DYNAMICS_STRAND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STRAND_INL
#undef LISSOM_DYNAMICS_STRAND_INL
#else
#define LISSOM_DYNAMICS_STRAND_INL
#endif

#include "dynamics/output/cuts-inl.hpp"
#include "dynamics/output/wedges-inl.hpp"
#include "dynamics/solver/energy-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// The lanes in which every body is slower than `speed` metres, and ten times as many radians, a second.
HWY_INLINE Mask slower_than(const Pass& pass, float speed) {
  V most = zero();
  for (const BodyWork& body : pass.bodies) {
    const BodyState<V>& state = body.state;
    most = hn::Max(most, dot(state.velocity, state.velocity) + dot(state.spin, state.spin) * all(0.01F));
  }
  const V slow = all(speed * pass.data.step) * pass.tick.stride;
  return most < slow * slow;
}

/// Settles the bodies under heavy damping, with the inputs held still, until they are calm.
inline HWY_NOINLINE void warm_up(const Pass& pass, Mask warming) {
  // Fewer steps than this do not show how far a strand is from rest.
  constexpr std::uint32_t fewest = 2;
  const WarmUp& plan = pass.data.warm_up;
  Step step = plain_step(pass);
  step.active = warming;
  step.keep = all(1 / (1 + warm_up_damping * pass.data.step * plan.stride));
  find_moving_joints(pass, warming);
  for (std::uint32_t i = 1; i <= plan.steps && any(step.active); ++i) {
    take_step(pass, step);
    if (i >= fewest) step.active = hn::AndNot(slower_than(pass, plan.calm_speed), step.active);
  }
  // The output lags by up to a step, and must not show where the bodies were a long step ago.
  stop_interpolating(pass, warming);
}

/// Linked strands that are put on raised legs may be on the wrong side of them. So in the `restarting` lanes,
/// the colliders come in from where the rest pose has them.
HWY_INLINE void bring_colliders_in(const Pass& pass, Mask restarting) {
  Mask far = no_lanes();
  for (const ColliderWork& collider : pass.colliders) {
    if (!is_convex(collider.kind)) continue;
    V way = distance_squared(collider.rest[0], collider.now.a);
    if (collider.kind.shape == LimitShape::capsule)
      way = hn::Max(way, distance_squared(collider.rest[1], collider.now.b));
    far = hn::Or(far, hn::And(restarting, way > collider.now.radius * collider.now.radius));
  }
  if (!any(far)) return;
  place_linked(pass, zero());
  rest_as_shown(pass, far);
  for (ColliderWork& collider : pass.colliders) {
    if (!is_convex(collider.kind)) continue;
    collider.last.a = pick(far, collider.rest[0], collider.last.a);
    if (collider.kind.shape == LimitShape::capsule)
      collider.last.b = pick(far, collider.rest[1], collider.last.b);
  }
  push_aside(pass, far, pass.bodies[0].input.position - pass.bodies[0].rest_origin);
}

/// Sets the bodies of the `starting` lanes on this tick's pose with the bends that they have, clear of their
/// colliders and moving with the character.
inline HWY_NOINLINE void start(const Pass& pass, Mask starting, Mask restarting) {
  const Tick& tick = pass.tick;
  if (!pass.shape.solid_links.empty() && any(restarting)) bring_colliders_in(pass, restarting);
  show(pass, true);
  free_from_seams(pass, starting);
  rest_as_shown(pass, starting);
  const Mask warming = hn::And(starting, is_set(tick.warm_up));
  if (pass.data.warm_up.steps > 0 && any(warming)) warm_up(pass, warming);
  for (BodyWork& body : pass.bodies) {
    body.state.spin = pick(starting, zero3(), body.state.spin);
    body.state.velocity = pick(starting, tick.pace, body.state.velocity);
  }
  pass.strand.anchor_velocity = pick(starting, tick.pace, pass.strand.anchor_velocity);
  pass.strand.anchor_acceleration = only(hn::Not(starting), pass.strand.anchor_acceleration);
  pass.bodies[0].state.outrun = only(hn::Not(starting), pass.bodies[0].state.outrun);
  shift_inputs(pass, only(starting, tick.pace * tick.fraction));
}

/// Velocities are per step, so they change with its length.
inline HWY_NOINLINE void stretch_velocities(const Pass& pass, Mask stretched) {
  const V ratio = pass.tick.stretch;
  pass.strand.anchor_velocity = pass.strand.anchor_velocity * ratio;
  for (BodyWork& body : pass.bodies) {
    BodyState<V>& state = body.state;
    state.spin = state.spin * ratio;
    state.velocity = state.velocity * ratio;
    state.earlier_bend = pick(stretched, nlerp(state.bend, state.earlier_bend, ratio), state.earlier_bend);
    for (int axis = 0; body.slide != nullptr && axis < 3; ++axis) {
      SlideState<V>& own = body.slide->state;
      own.earlier[axis] =
          pick(stretched, own.along[axis] + (own.earlier[axis] - own.along[axis]) * ratio, own.earlier[axis]);
    }
  }
}

/// The lanes whose inputs are what they were at the last step.
HWY_INLINE Mask inputs_still(const Pass& pass) {
  const V tolerance = all(1e-11F);
  Mask still = hn::Not(is_set(pass.tick.disturbed));
  for (const BodyWork& body : pass.bodies) {
    if (!any(still)) return still;
    const V3 turn = vec(between(body.state.frame, body.input.rotation));
    still =
        hn::And(still, dot(turn, turn) + distance_squared(body.input.position, body.state.joint) < tolerance);
  }
  for (const ColliderWork& collider : pass.colliders) {
    if (!any(still)) return still;
    const V growth = collider.now.radius - collider.last.radius;
    V change = distance_squared(collider.now.a, collider.last.a) + growth * growth;
    if (collider.kind.shape != LimitShape::sphere)
      change = change + distance_squared(collider.now.b, collider.last.b);
    still = hn::And(still, change < tolerance);
  }
  return still;
}

/// Finds the lanes whose inputs have been still for so long that damping leaves a quarter of a percent of any
/// swing.
HWY_INLINE void find_overdue(const Pass& pass, Step& step) {
  const V quiet = pass.strand.quiet;
  step.overdue = step.stuck = quiet > all(4);
  if (!any(step.overdue)) return;
  V keep = zero();
  for (const BodyWork& body : pass.bodies) {
    keep = hn::Max(keep, hn::Max(body.constants.keep_linear, body.constants.keep_angular));
  }
  const V loss = (all(1) - keep) * all(pass.data.rate) / pass.tick.stride;
  step.overdue = hn::And(step.overdue, quiet * loss > all(12));
  // Heavy damping makes creeping slow, and a body that slides may be falling.
  step.stuck =
      pass.shape.slides > 0 ? no_lanes() : hn::And(quiet * loss > all(15), quiet > all(8) + loss * all(0.2F));
}

/// The lanes in which the animation, not the character, has jumped as far as a teleport.
HWY_INLINE Mask has_jumped(const Pass& pass) {
  const BodyWork& root = pass.bodies[0];
  const V most = all(pass.data.teleport_distance);
  return hn::And(distance_squared(root.state.joint, root.input.position) > most * most,
                 distance_squared(root.state.joint + pass.tick.travel, root.input.position) > most * most);
}

/// The lanes that have a joint with narrow limits.
inline HWY_NOINLINE Mask has_narrow_limits(const Pass& pass) {
  Mask narrow = no_lanes();
  for (const BodyWork& body : pass.bodies) {
    const V sprung = body.needs.spring ? body.constants.spring.pull : zero();
    const V widest = pick(is_set(sprung), all(narrow_sprung_limit), all(narrow_limit));
    const auto include = [&](const Half& reach) HWY_ATTR {
      narrow = hn::Or(narrow, hn::AndNot(is_locked(reach), reach.sin < widest));
    };
    include(body.constants.cone);
    for (int axis = 0; body.needs.euler && axis < 3; ++axis) include(body.euler.arcs[axis].reach);
  }
  return narrow;
}

/// The anchor's acceleration in this tick's `steps`, from the parabola through its last three places. Along
/// straight lines it would jerk once a frame, and so shake a strand differently at each frame rate.
HWY_INLINE V3 follow_anchor(const Pass& pass, V steps) {
  StrandState<V>& strand = pass.strand;
  const Mask stepping = is_set(steps);
  const V ahead = hn::Max(steps + pass.tick.fraction, all(1));
  const V3 mean = (pass.bodies[0].input.position - pass.bodies[0].state.joint) * (all(1) / ahead);
  const V3 change = (mean - strand.anchor_velocity) * (all(2) / (ahead + steps));
  // An acceleration that comes out of nothing is a corner in the path, which a parabola would overshoot.
  const V strength = taxicab(change);
  const V trusted = saturate(strand.anchor_acceleration * all(3) / hn::Max(strength, all(1e-12F)));
  const V3 acceleration = change * only(hn::And(stepping, taxicab(mean) > zero()), trusted);
  strand.anchor_velocity =
      pick(stepping, mean - acceleration * ((ahead - steps) * all(0.5F)), strand.anchor_velocity);
  strand.anchor_acceleration =
      pick(stepping, snapped(hn::Max(strength, strand.anchor_acceleration * all(0.4F))),
           strand.anchor_acceleration);
  return acceleration;
}

HWY_INLINE void take_steps(const Pass& pass, Step& step, V steps, Mask still) {
  find_moving_joints(pass, is_set(steps));
  const V3 acceleration = follow_anchor(pass, steps);
  if (pass.shape.may_be_narrow) step.narrow = has_narrow_limits(pass);
  Mask free = hn::AndNot(step.overdue, hn::And(still, is_hardly_damped(pass, pass.bodies[0])));
  if (any(free)) free = swings_freely(pass, free);
  for (std::uint32_t i = 0; any(all(float(i)) < steps); ++i) {
    const V left = hn::Max(steps - all(float(i)) + pass.tick.fraction, all(1));
    step.active = all(float(i)) < steps;
    step.advance = all(1) / left;
    step.lag = acceleration * ((left - all(1)) * all(0.5F));
    if (step.has_wind) step.air = air_at(pass, float(i));
    any(free) ? take_step_keeping_energy(pass, step, free) : take_step(pass, step);
  }
}

inline HWY_NOINLINE void fade(BodyWork& body, V seconds) {
  body.keeps_inputs = false;
  const V change = pick(body.present == all(1), all(-4), all(4)) * seconds;
  const V hidden = pick(is_set(body.present), saturate(body.state.hidden + change), all(1));
  body.state.hidden = pick(is_set(seconds), hidden, body.state.hidden);
}

/// The joints of the `fresh` lanes have been reset, and the rest of their state is still to be set.
inline HWY_NOINLINE void run_tick(const Pass& pass, Mask fresh) {
  StrandState<V>& strand = pass.strand;
  const Tick& tick = pass.tick;
  if (const Mask stretched = hn::Not(hn::Or(fresh, tick.stretch == all(1))); any(stretched))
    stretch_velocities(pass, stretched);
  if (any(taxicab(tick.boost) > zero())) {
    for (BodyWork& body : pass.bodies) body.state.velocity = body.state.velocity + tick.boost;
    strand.anchor_velocity = strand.anchor_velocity + tick.boost;
  }
  shift_inputs(pass, tick.travel);

  const Mask ticking = is_set(tick.seconds);
  const Mask restarts = hn::Or(fresh, is_set(tick.resume));
  Mask carried = hn::AndNot(restarts, is_set(tick.cut));
  if (any(carried)) carried = carry_through_cut(pass, carried);
  const Mask starting = hn::Or(restarts, hn::And(ticking, has_jumped(pass)));
  if (any(starting)) start(pass, starting, restarts);

  const Mask still = hn::AndNot(hn::Or(starting, carried), inputs_still(pass));
  const Mask counts = hn::Or(ticking, hn::Or(starting, carried));
  strand.quiet =
      pick(counts, only(still, hn::Min(strand.quiet + tick.seconds, all(longest_quiet))), strand.quiet);
  Step step = plain_step(pass);
  find_overdue(pass, step);
  strand.brake = only(step.overdue, strand.brake);
  const Mask asleep = hn::And(still, strand.calm > all(calm_to_sleep));
  const V steps = only(hn::Not(hn::Or(starting, asleep)), tick.steps);
  if (any(is_set(steps))) take_steps(pass, step, steps, still);
  const Mask calm =
      pass.data.sleep && any(still) ? hn::And(still, slower_than(pass, still_speed)) : no_lanes();
  strand.calm = pick(counts, only(calm, hn::Min(strand.calm + tick.seconds, all(1))), strand.calm);
  for (BodyWork& body : pass.bodies) {
    if (!every(hn::And(body.state.hidden == zero(), body.present == all(1)))) fade(body, tick.seconds);
  }
}

/// Bends between the last two steps are a step older than the colliders, and in that time a fast one can be
/// past the strand. The `outrun` lanes take what is left of the tick as one more step, and are shown as it
/// ends.
inline HWY_NOINLINE void catch_up(const Pass& pass, Mask outrun) {
  Step step = plain_step(pass);
  step.active = hn::And(outrun, is_set(pass.tick.fraction));
  step.keep = pass.tick.fraction;
  step.has_wind = false;
  if (any(step.active)) {
    find_moving_joints(pass, step.active);
    take_step(pass, step);
  }
  stop_interpolating(pass, outrun);
}

/// Comes after the state has been stored, since it may change it.
HWY_INLINE void show_tick(const Pass& pass) {
  if (const Mask outrun = is_set(pass.bodies[0].state.outrun); any(outrun)) catch_up(pass, outrun);
  show(pass, false);
  if (pass.shape.is_rope) unroll(pass);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

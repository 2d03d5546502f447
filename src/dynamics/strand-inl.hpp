// One tick of a vector of strands that is already in scratch memory: start, steps, sleep and output.
#if defined(LISSOM_DYNAMICS_STRAND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STRAND_INL
#undef LISSOM_DYNAMICS_STRAND_INL
#else
#define LISSOM_DYNAMICS_STRAND_INL
#endif

#include "dynamics/cloth_output-inl.hpp"
#include "dynamics/cloth_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A step for no lanes yet, with the inputs held still.
HWY_INLINE Step plain_step(const Pass& pass) {
  const Tick& tick = pass.tick;
  return {no_lanes(),
          all(1),
          all(1),
          copy(tick.wind),
          all(0.5F * pass.data.step) * tick.stride,
          any(is_set(tick.wind_drag)),
          no_lanes(),
          no_lanes()};
}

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
  for (BodyWork& body : pass.bodies)
    body.state.earlier_bend = pick(warming, body.state.bend, body.state.earlier_bend);
}

/// Moves all that is remembered of the inputs, as the origin moves under them.
HWY_INLINE void shift_inputs(const Pass& pass, const V3& travel) {
  for (BodyWork& body : pass.bodies) {
    if (body.parent == nullptr) body.state.joint = body.state.joint - travel;
  }
  for (ColliderWork& collider : pass.colliders) {
    collider.last.a = collider.last.a - travel;
    if (collider.kind.shape == LimitShape::capsule) collider.last.b = collider.last.b - travel;
  }
}

/// Gives the `fresh` lanes of a body a bend and a slide, at rest.
HWY_INLINE void reset_joint(BodyWork& body, Mask fresh, const Q& bend, const V3& slide) {
  BodyState<V>& state = body.state;
  state.bend = pick(fresh, bend, state.bend);
  state.earlier_bend = pick(fresh, bend, state.earlier_bend);
  const V along[3] = {slide.x, slide.y, slide.z};
  for (int axis = 0; body.slide != nullptr && axis < 3; ++axis) {
    SlideState<V>& own = body.slide->state;
    own.along[axis] = pick(fresh, along[axis], own.along[axis]);
    own.earlier[axis] = pick(fresh, along[axis], own.earlier[axis]);
  }
}

/// Sets the bodies of the `starting` lanes on this tick's pose with the bends that they have, clear of their
/// colliders and moving with the character.
inline HWY_NOINLINE void start(const Pass& pass, Mask starting) {
  const Tick& tick = pass.tick;
  show(pass, true);
  for (BodyWork& body : pass.bodies) {
    BodyState<V>& state = body.state;
    const SlideWork* slide = body.slide;
    reset_joint(body, starting, shorter_way(body.shown_bend),
                slide != nullptr ? V3{slide->shown[0], slide->shown[1], slide->shown[2]} : zero3());
    state.rotation = pick(starting, normalized(body.shown), state.rotation);
    state.spin = pick(starting, zero3(), state.spin);
    state.velocity = pick(starting, zero3(), state.velocity);
    body.keeps_inputs = false;
    state.frame = pick(starting, body.input.rotation, state.frame);
    state.joint = pick(starting, body.input.position, state.joint);
  }
  for (ColliderWork& collider : pass.colliders) {
    for (std::size_t i = 0; i < collider.kind.state_floats(); ++i)
      rows_of(collider.last)[i] = pick(starting, rows_of(collider.now)[i], rows_of(collider.last)[i]);
  }
  const Mask warming = hn::And(starting, is_set(tick.warm_up));
  if (pass.data.warm_up.steps > 0 && any(warming)) warm_up(pass, warming);
  for (BodyWork& body : pass.bodies) {
    body.state.spin = pick(starting, zero3(), body.state.spin);
    body.state.velocity = pick(starting, tick.pace, body.state.velocity);
  }
  shift_inputs(pass, only(starting, tick.pace * tick.fraction));
}

/// Velocities are per step, so they change with its length.
inline HWY_NOINLINE void stretch_velocities(const Pass& pass, Mask stretched) {
  const V ratio = pass.tick.stretch;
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

HWY_INLINE V distance_squared(const V3& a, const V3& b) { return dot(a - b, a - b); }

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

/// The joints of the `fresh` lanes have been reset, and the rest of their state is still to be set.
inline HWY_NOINLINE void run_tick(const Pass& pass, Mask fresh) {
  StrandState<V>& strand = pass.strand;
  const Tick& tick = pass.tick;
  if (const Mask stretched = hn::Not(hn::Or(fresh, tick.stretch == all(1))); any(stretched))
    stretch_velocities(pass, stretched);
  if (any(taxicab(tick.boost) > zero())) {
    for (BodyWork& body : pass.bodies) body.state.velocity = body.state.velocity + tick.boost;
  }
  shift_inputs(pass, tick.travel);

  const Mask ticking = is_set(tick.seconds);
  const Mask starting = hn::Or(hn::Or(fresh, is_set(tick.resume)), hn::And(ticking, has_jumped(pass)));
  if (any(starting)) start(pass, starting);

  const Mask still = hn::AndNot(starting, inputs_still(pass));
  const Mask counts = hn::Or(ticking, starting);
  strand.quiet =
      pick(counts, only(still, hn::Min(strand.quiet + tick.seconds, all(longest_quiet))), strand.quiet);
  Step step = plain_step(pass);
  find_overdue(pass, step);
  strand.brake = only(step.overdue, strand.brake);
  const Mask asleep = hn::And(still, strand.calm > all(calm_to_sleep));
  const V steps = only(hn::Not(hn::Or(starting, asleep)), tick.steps);
  if (any(is_set(steps))) find_moving_joints(pass, is_set(steps));
  for (std::uint32_t i = 0; any(all(float(i)) < steps); ++i) {
    step.active = all(float(i)) < steps;
    step.advance = all(1) / hn::Max(steps - all(float(i)) + tick.fraction, all(1));
    if (step.has_wind) step.air = air_at(pass, float(i));
    take_step(pass, step);
  }
  const Mask calm =
      pass.data.sleep && any(still) ? hn::And(still, slower_than(pass, still_speed)) : no_lanes();
  strand.calm = pick(counts, only(calm, hn::Min(strand.calm + tick.seconds, all(1))), strand.calm);
  for (BodyWork& body : pass.bodies) {
    if (every(hn::And(body.state.hidden == zero(), is_set(body.present)))) continue;
    body.keeps_inputs = false;
    const V fading = pick(is_set(body.present), positive(body.state.hidden - tick.seconds * all(4)), all(1));
    body.state.hidden = pick(ticking, fading, body.state.hidden);
  }
  show(pass, false);
  if (pass.shape.is_rope) unroll(pass);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

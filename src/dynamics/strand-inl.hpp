// One tick of a vector of strands that is already in scratch memory: start, steps, sleep and output.
#if defined(LISSOM_DYNAMICS_STRAND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STRAND_INL
#undef LISSOM_DYNAMICS_STRAND_INL
#else
#define LISSOM_DYNAMICS_STRAND_INL
#endif

#include "dynamics/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// Scales the body's lengths, and works out what depends on its size, the tuning and the rate.
HWY_INLINE void prepare(const Pass& pass, BodyWork& body, SlideWork* slide, V weight_of_unit) {
  BodyRecord<V>& record = body.record;
  const V signed_size = body.input.scale * record.per_rest_scale;
  const V size = clamp(hn::Abs(signed_size), all(1e-3F), all(1e3F)), area = size * size;
  body.size = size * sign(signed_size);
  record.offset = record.offset * body.size;
  record.start = record.start * body.size;
  record.end = record.end * body.size;
  record.radius = record.radius * size;
  body.middle = (record.start + record.end) * all(0.5F);
  body.per_length_squared = per_square(record.end - record.start);
  body.half_length = hn::Sqrt(dot(record.end - body.middle, record.end - body.middle));
  record.arm = record.arm * size;
  record.inertia_below = record.inertia_below * area;
  record.keep_linear = pick(record.keep_linear < zero(), pass.tick.keep_linear, record.keep_linear);
  record.keep_angular = pick(record.keep_angular < zero(), pass.tick.keep_angular, record.keep_angular);

  // With less inertia than this, the weight that hangs on a body would shake it faster than steps can follow.
  const V weight = weight_of_unit * hn::Max(hn::Abs(record.gravity_scale), all(1)),
          needed = weight * record.arm;
  const V own =
      (weight * hn::Sqrt(dot(record.offset, record.offset)) + record.arm * record.arm * all(1e-3F)) *
      record.mass;
  const auto floored = [&](V moment, V lever_squared) HWY_ATTR {
    return hn::Max(moment * area,
                   needed * record.mass_below + positive(own - lever_squared * area * record.mass));
  };
  const V3 moment{floored(record.moment.x, record.lever_squared.x),
                  floored(record.moment.y, record.lever_squared.y),
                  floored(record.moment.z, record.lever_squared.z)};
  record.moment = {moment.x, moment.y - moment.x, moment.z - moment.x};
  const V largest = hn::Max(hn::Max(moment.x, moment.y), moment.z);
  body.angle_penalty =
      all(penalty) * hn::Max(record.heaviest * record.arm * record.arm, largest) + record.inertia_below;
  body.stop_penalty = (body.angle_penalty - record.inertia_below) * all(0.1F) + record.inertia_below;

  body.is_square = !any(hn::Abs(record.moment.z) > zero());
  body.has_cone = any(is_bounded(record.cone));
  body.has_twist = any(is_bounded(record.twist));
  body.has_spring = any(is_set(record.angular_spring + record.stiffness));
  if (body.has_spring) {
    body.own_spring = spring_of(record.angular_spring, record.spring_damping, record.keep_angular);
    body.branch_spring = spring_of(record.stiffness, record.spring_damping, record.keep_angular);
  }
  if (slide == nullptr) return;
  slide->spring = spring_of(slide->record.spring, record.spring_damping, record.keep_linear);
  for (int i = 0; i < 3; ++i) {
    slide->record.low[i] = slide->record.low[i] * size;
    slide->record.high[i] = slide->record.high[i] * size;
    slide->record.target[i] = slide->record.target[i] * size;
  }
}

/// Makes the output in model space, on a copy of the state: each joint is interpolated between its last two
/// steps, put on this tick's pose, clamped and turned out of the colliders, root first. Returns the lanes
/// that a collider had overrun.
inline HWY_NOINLINE Mask show_at(const Pass& pass, V fraction) {
  Mask overrun = no_lanes();
  for (ColliderWork& collider : pass.colliders) enclose(collider, collider.now, collider.now);
  for (BodyWork& body : pass.bodies) {
    body.shown_bend = clamp_angles(body, nlerp(body.state.earlier_bend, body.state.bend, fraction));
  }
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    const BodyWork* parent = pass.parent(i);
    const Q frame = parent != nullptr ? parent->shown * body.input.rotation : copy(body.input.rotation);
    body.origin = parent != nullptr ? parent->origin + rotate(parent->shown, body.input.position)
                                    : copy(body.input.position);
    body.shown = frame * body.shown_bend;
    SlideWork* slide = pass.slide(i);
    if (slide != nullptr) {
      aim_slide(*slide, body, frame);
      for (int axis = 0; axis < 3; ++axis) {
        const V earlier = slide->state.earlier[axis];
        slide->shown[axis] = clamp(earlier + (slide->state.along[axis] - earlier) * fraction,
                                   slide->record.low[axis], slide->record.high[axis]);
      }
      body.origin = body.origin + slide_offset(*slide, slide->shown);
    }
    if (pass.colliders.empty()) continue;
    const Mask moved = push_out(pass, body, slide, overrun);
    if (any(moved)) body.shown_bend = pick(moved, between(frame, body.shown), body.shown_bend);
  }
  return overrun;
}

/// Interpolated bends are a step older than the colliders. In that time a fast collider gets so far into a
/// bone that the nearest way out may be behind it, so such a strand is shown a step on, level with the
/// collider.
HWY_INLINE void show(const Pass& pass) {
  const V fraction = pass.tick.fraction;
  const Mask overrun = show_at(pass, fraction);
  if (any(overrun)) show_at(pass, pick(overrun, fraction + all(1), fraction));
}

/// Nothing ever turns a rope's round body about its bone, so it would wring the skin as the character turns.
/// The bone is shown pointing the same way, with the roll of its joint.
inline HWY_NOINLINE void unroll(const Pass& pass) {
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    const BodyWork* parent = pass.parent(i);
    const Q frame = parent != nullptr ? parent->shown * body.input.rotation : copy(body.input.rotation);
    body.shown_bend = shorter_way(between(frame, body.shown));
    if (!pass.shape.joints[i].unrolled) continue;
    Half roll{body.shown_bend.w, dot(vec(body.shown_bend), body.record.axis)};
    // A bone that is folded right back has no roll to speak of, and keeps its body's.
    roll.cos = roll.cos + positive(all(1) - squared(roll) * all(16));
    roll = unit(roll);
    body.shown_bend = body.shown_bend * quat(body.record.axis * neg(roll.sin), roll.cos);
    body.shown = frame * body.shown_bend;
  }
}

HWY_INLINE V correction_in_step(const Pass& pass) { return all(0.5F * pass.data.step); }

/// Settles the bodies under heavy damping, with the inputs held still.
inline HWY_NOINLINE void warm_up(const Pass& pass, Mask lanes_to_warm) {
  const Step step{
      lanes_to_warm, all(1),    all(1 / (1 + 8 * pass.data.step)), pass.tick.wind, correction_in_step(pass),
      no_lanes(),    no_lanes()};
  for (std::uint32_t i = 0; i < pass.data.warm_up_steps; ++i) take_step(pass, step);
}

/// Moves all that is remembered of the inputs, as the origin moves under them.
HWY_INLINE void shift_inputs(const Pass& pass, const V3& travel) {
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    if (pass.parent(i) == nullptr) pass.bodies[i].state.joint = pass.bodies[i].state.joint - travel;
  }
  for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
    ColliderPlace<V>& last = pass.colliders[i].last;
    last.a = last.a - travel;
    if (pass.shape.colliders[i].shape != LimitShape::plane) last.b = last.b - travel;
  }
}

/// Sets the bodies of the `starting` lanes on this tick's pose, clear of their colliders and moving with the
/// character. Those that are not `fresh` keep their bends.
inline HWY_NOINLINE void start(const Pass& pass, Mask starting, Mask fresh) {
  const Tick<V>& tick = pass.tick;
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyState<V>& state = pass.bodies[i].state;
    state.bend = pick(fresh, no_turn(), state.bend);
    state.earlier_bend = pick(fresh, no_turn(), state.earlier_bend);
    state.hidden = pick(fresh, all(1) - pass.bodies[i].present, state.hidden);
    for (int axis = 0; pass.slide(i) != nullptr && axis < 3; ++axis) {
      SlideState<V>& slide = pass.slide(i)->state;
      slide.along[axis] = pick(fresh, zero(), slide.along[axis]);
      slide.earlier[axis] = pick(fresh, zero(), slide.earlier[axis]);
    }
  }
  show(pass);
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    BodyState<V>& state = body.state;
    const Placement<V> target = target_of(pass, body, pass.parent(i));
    state.rotation = pick(starting, normalized(tick.heading * body.shown), state.rotation);
    state.spin = pick(starting, zero3(), state.spin);
    state.velocity = pick(starting, zero3(), state.velocity);
    state.bend = pick(starting, body.shown_bend, state.bend);
    state.earlier_bend = pick(starting, body.shown_bend, state.earlier_bend);
    state.frame = pick(starting, target.rotation, state.frame);
    state.joint = pick(starting, target.position, state.joint);
    for (int axis = 0; pass.slide(i) != nullptr && axis < 3; ++axis) {
      SlideWork& slide = *pass.slide(i);
      slide.state.along[axis] = pick(starting, slide.shown[axis], slide.state.along[axis]);
      slide.state.earlier[axis] = pick(starting, slide.shown[axis], slide.state.earlier[axis]);
    }
  }
  for (ColliderWork& collider : pass.colliders) {
    collider.last = {pick(starting, collider.target.a, collider.last.a),
                     pick(starting, collider.target.b, collider.last.b),
                     pick(starting, collider.target.radius, collider.last.radius), zero()};
  }

  const Mask warming = hn::And(starting, is_set(tick.warm_up));
  if (any(warming)) warm_up(pass, warming);
  for (BodyWork& body : pass.bodies) {
    body.state.spin = pick(starting, zero3(), body.state.spin);
    body.state.velocity = pick(starting, tick.pace, body.state.velocity);
  }
  shift_inputs(pass, pick(starting, tick.pace * tick.fraction, zero3()));
}

HWY_INLINE V distance_squared(const V3& a, const V3& b) { return dot(a - b, a - b); }

/// The lanes whose inputs are what they were at the last step.
inline HWY_NOINLINE Mask inputs_still(const Pass& pass) {
  const V tolerance = all(1e-11F);
  Mask still = hn::Not(is_set(pass.tick.disturbed));
  for (std::size_t i = 0; i < pass.bodies.size() && any(still); ++i) {
    const BodyState<V>& state = pass.bodies[i].state;
    const Placement<V> target = target_of(pass, pass.bodies[i], pass.parent(i));
    const V3 turn = vec(between(state.frame, target.rotation));
    still = hn::And(still, dot(turn, turn) + distance_squared(target.position, state.joint) < tolerance);
  }
  for (std::size_t i = 0; i < pass.colliders.size() && any(still); ++i) {
    const ColliderPlace<V>& last = pass.colliders[i].last;
    const ColliderPlace<V>& target = pass.colliders[i].target;
    const V growth = target.radius - last.radius;
    const V change =
        distance_squared(target.a, last.a) + distance_squared(target.b, last.b) + growth * growth;
    still = hn::And(still, change < tolerance);
  }
  return still;
}

/// Slower than 0.2 mm and 2 thousandths of a radian a second.
HWY_INLINE Mask bodies_still(const Pass& pass) {
  V most = zero();
  for (const BodyWork& body : pass.bodies) {
    const BodyState<V>& state = body.state;
    most = hn::Max(most, dot(state.velocity, state.velocity) + dot(state.spin, state.spin) * all(0.01F));
  }
  const float slow = 2e-4F * pass.data.step;
  return most < all(slow * slow);
}

/// Finds the lanes whose inputs have been still for so long that damping leaves a quarter of a percent of any
/// swing.
HWY_INLINE void find_overdue(const Pass& pass, Step& step) {
  const V quiet = pass.strand.quiet;
  step.overdue = step.stuck = quiet > all(4);
  if (!any(step.overdue)) return;
  V keep = zero();
  for (const BodyWork& body : pass.bodies) {
    keep = hn::Max(keep, hn::Max(body.record.keep_linear, body.record.keep_angular));
  }
  const V loss = (all(1) - keep) * all(pass.data.rate);
  step.overdue = hn::And(step.overdue, quiet * loss > all(12));
  // Heavy damping makes creeping slow, and a body that slides may be falling.
  step.stuck =
      pass.shape.slides > 0 ? no_lanes() : hn::And(quiet * loss > all(15), quiet > all(8) + loss * all(0.2F));
}

/// The lanes in which the animation, not the character, has jumped as far as a teleport.
HWY_INLINE Mask has_jumped(const Pass& pass) {
  const BodyWork& root = pass.bodies[0];
  const V3 before = root.state.joint + pass.tick.travel, now = rotate(pass.tick.heading, root.input.position);
  const V most = all(pass.data.teleport_distance);
  return hn::And(distance_squared(root.state.joint, now) > most * most,
                 distance_squared(before, now) > most * most);
}

/// `sound` lanes have a state that can be carried on.
HWY_INLINE void run_tick(const Pass& pass, Mask sound) {
  StrandState<V>& strand = pass.strand;
  const Tick<V>& tick = pass.tick;
  const V3 pull = tick.gravity + tick.force;
  const V weight_of_unit =
      all(4) * hn::Max(hn::Sqrt(dot(pull, pull)), all(9.81F * pass.data.step * pass.data.step));
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    prepare(pass, pass.bodies[i], pass.slide(i), weight_of_unit);
    pass.bodies[i].state.velocity = pass.bodies[i].state.velocity + tick.boost;
  }
  for (std::size_t i = 0; i < pass.links.size(); ++i) {
    LinkRecord<V>& link = pass.links[i];
    const V a = pass.bodies[pass.shape.links[i].a].size, b = pass.bodies[pass.shape.links[i].b].size;
    link = {link.on_a * a, link.on_b * b, link.shortest * hn::Abs(a), link.longest * hn::Abs(a)};
  }
  for (ColliderWork& collider : pass.colliders) {
    collider.target = {rotate(tick.heading, collider.now.a), rotate(tick.heading, collider.now.b),
                       collider.now.radius, zero()};
  }
  shift_inputs(pass, tick.travel);

  const Mask fresh = hn::Or(hn::Not(sound), is_set(tick.reset));
  const Mask ticking = is_set(tick.seconds);
  const Mask starting = hn::Or(hn::Or(fresh, is_set(tick.resume)), hn::And(ticking, has_jumped(pass)));
  if (any(starting)) start(pass, starting, fresh);

  const Mask still = hn::AndNot(starting, inputs_still(pass));
  const Mask counts = hn::Or(ticking, starting);
  strand.quiet =
      pick(counts, only(still, hn::Min(strand.quiet + tick.seconds, all(longest_quiet))), strand.quiet);
  Step step{no_lanes(), zero(), all(1), zero3(), correction_in_step(pass), no_lanes(), no_lanes()};
  find_overdue(pass, step);
  strand.brake = only(step.overdue, strand.brake);
  const Mask asleep = hn::And(still, strand.calm > all(calm_to_sleep));
  const V steps = only(hn::Not(hn::Or(starting, asleep)), tick.steps);
  for (std::uint32_t i = 0; any(all(float(i)) < steps); ++i) {
    step.active = all(float(i)) < steps;
    step.advance = all(1) / hn::Max(steps - all(float(i)) + tick.fraction, all(1));
    step.air = air_at(pass, float(i));
    take_step(pass, step);
  }
  const Mask calm = pass.data.sleep && any(still) ? hn::And(still, bodies_still(pass)) : no_lanes();
  strand.calm = pick(counts, only(calm, hn::Min(strand.calm + tick.seconds, all(1))), strand.calm);
  for (BodyWork& body : pass.bodies) {
    const V fading = pick(is_set(body.present), positive(body.state.hidden - tick.seconds * all(4)), all(1));
    body.state.hidden = pick(ticking, fading, body.state.hidden);
  }
  show(pass);
  if (pass.shape.is_rope) unroll(pass);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

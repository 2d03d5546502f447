// One fixed step. It is linearised at the old rotations and the new inputs, and finds the velocities that
// are nearest to those of free flight, weighted by inertia, with penalties for colliders and springs.
// Positions are rebuilt from the anchors each time, so joints cannot open.
#if defined(LISSOM_DYNAMICS_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STEP_INL
#undef LISSOM_DYNAMICS_STEP_INL
#else
#define LISSOM_DYNAMICS_STEP_INL
#endif

#include "dynamics/joints-inl.hpp"
#include "dynamics/solve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

struct Step {
  Mask active;
  V advance;         ///< How much of the way from the last step's inputs to the tick's.
  V keep;            ///< Multiplies what the damping keeps.
  V3 air;            ///< The wind's travel.
  V max_correction;  ///< How far a body that is already in a collider is moved out: half a metre a second.
  Mask overdue;      ///< The damping should have brought the strand to rest by now.
  Mask stuck;        ///< So should any creeping: what still moves is going round in circles.
};

/// Smooth noise between -1 and 1 that repeats whenever `time` gains a whole number.
HWY_INLINE V gust_at(V time, V phase) {
  V sum = zero();
  for (const float cycles : {37.0F, 89.0F, 211.0F}) {
    const V turns = time * all(cycles) + phase * all(cycles / 100);
    const V x = (turns - hn::Floor(turns)) * all(2) - all(1);
    sum = sum + x * (all(1) - hn::Abs(x));
  }
  return sum * all(4.0F / 3);
}

HWY_INLINE V3 air_at(const Pass& pass, float steps_on) {
  const Tick<V>& tick = pass.tick;
  if (!any(is_set(tick.wind_drag))) return zero3();
  const V time = (tick.gust_clock + all(steps_on)) * all(1 / float(gust_period_steps(pass.data)));
  return tick.wind * (all(1) + tick.gust * gust_at(time, pass.gust_phase)) +
         tick.crosswind * (tick.gust * gust_at(time + all(0.37F), pass.gust_phase));
}

HWY_INLINE V3 slide_offset(const SlideWork& slide, const V (&along)[3]) {
  return slide.axis[0] * along[0] + slide.axis[1] * along[1] + slide.axis[2] * along[2];
}

HWY_INLINE void aim_slide(SlideWork& slide, const BodyWork& body, const Q& frame) {
  const Axes axes = axes_of(frame);
  slide.axis[0] = axes.x * sign(body.size);
  slide.axis[1] = axes.y * sign(body.size);
  slide.axis[2] = axes.z * sign(body.size);
}

/// A root's inputs are in model space; the others' are on their parents.
HWY_INLINE Placement<V> target_of(const Pass& pass, const BodyWork& body, const BodyWork* parent) {
  if (parent != nullptr) return {copy(body.input.rotation), copy(body.input.position), zero()};
  return {pass.tick.heading * body.input.rotation, rotate(pass.tick.heading, body.input.position), zero()};
}

HWY_INLINE Q next_frame(const BodyWork& body, const BodyWork* parent) {
  return parent != nullptr ? parent->state.rotation * body.next_frame : copy(body.next_frame);
}

/// Finds where the body was, and how the inputs move it.
HWY_INLINE void locate(const Pass& pass, std::size_t index, V advance) {
  BodyWork& body = pass.bodies[index];
  const BodyWork* parent = pass.parent(index);
  const BodyState<V>& state = body.state;
  const Placement<V> target = target_of(pass, body, parent);
  // Most hair has no animation of its own.
  const Q near = target.rotation * sign(dot(target.rotation, state.frame));
  const V drift = taxicab(vec(near) - vec(state.frame)) + hn::Abs(near.w - state.frame.w);
  body.frame_drift = drift;
  const Mask turning = drift * (all(1) - advance) > all(1e-7F);
  body.next_frame = copy(target.rotation);
  if (any(turning))
    body.next_frame = pick(turning, nlerp(state.frame, target.rotation, advance), target.rotation);
  const V3 moved = (target.position - state.joint) * advance;
  body.next_joint = state.joint + moved;
  body.axes = axes_of(state.rotation);
  body.to_center = body.axes * body.record.offset;

  body.from_parent = parent != nullptr ? parent->axes * state.joint : copy(state.joint);
  body.carried = parent != nullptr ? parent->carried + parent->axes * moved : copy(moved);
  if (SlideWork* slide = pass.slide(index)) {
    aim_slide(*slide, body, state.rotation * conjugate(state.bend));
    const V3 before = slide_offset(*slide, slide->state.along);
    aim_slide(*slide, body, next_frame(body, parent));
    body.from_parent = body.from_parent + before;
    body.carried = body.carried + (slide_offset(*slide, slide->state.along) - before);
  }
  body.origin = parent != nullptr ? parent->origin + body.from_parent : copy(body.from_parent);
}

HWY_INLINE V3 free_spin(const BodyWork& body, const Step& step) {
  return body.state.spin * (body.record.keep_angular * step.keep);
}

/// The first guess at the solution is free flight.
HWY_INLINE void guess(const Pass& pass, BodyWork& body, const Step& step) {
  const BodyRecord<V>& record = body.record;
  const Tick<V>& tick = pass.tick;
  V3 velocity = body.state.velocity * (record.keep_linear * step.keep);
  if (any(is_set(tick.wind_drag))) {
    velocity = lerp(velocity, step.air, saturate(tick.wind_drag * record.wind_scale));
  }
  body.flight = velocity - body.carried + (tick.gravity * record.gravity_scale + tick.force);
  body.turn = free_spin(body, step);
  body.travel = body.flight - cross(body.turn, body.to_center);
}

/// Of leaving free flight.
HWY_INLINE Quadratic inertial_cost(const BodyWork& body, const Step& step) {
  const BodyRecord<V>& record = body.record;
  Sym inertia = along(body.axes * record.edge_y, record.moment.y) + record.moment.x;
  if (!body.is_square) inertia = inertia + along(body.axes * record.edge_z, record.moment.z);
  Quadratic cost = point_mass(body.to_center, record.mass, body.flight);
  cost.a = cost.a + inertia;
  cost.torque = cost.torque + inertia * free_spin(body, step);
  return cost;
}

/// `inertia` is the body's about its joint. Returns false, and sets nothing, if the joint holds nothing.
HWY_INLINE bool find_joint_cost(const Pass& pass, std::size_t index, const Step& step, const Sym& inertia,
                                JointCost& joint) {
  const BodyWork& body = pass.bodies[index];
  const BodyWork* parent = pass.parent(index);
  SlideWork* slide = pass.slide(index);
  const V3 relative = parent != nullptr ? body.turn - parent->turn : body.turn;
  const Mask near = body.has_cone ? near_cone(body, relative) : no_lanes();
  if (!(body.has_spring || body.has_twist || body.has_euler || any(near) || slide != nullptr)) return false;

  const Q bend = shorter_way(between(next_frame(body, parent), body.state.rotation));
  const V3 slip = small_turn(between(bend, body.state.bend));
  joint = {diagonal(zero()), zero3()};
  if (body.has_spring) add_angular_springs(body, joint, inertia, slip);
  const AngleStops stops{body, joint, copy(slip), transposed_times(body.axes, relative)};
  if (body.has_twist || any(near)) {
    const SwingTwist parts(bend, body.record.axis);
    if (any(near)) stops.add_cone(parts, near);
    if (body.has_twist) stops.add_twist(parts);
  }
  if (body.has_euler) stops.add_euler(bend);
  if (slide != nullptr) {
    const V3 anchor = parent != nullptr ? parent->travel + cross(parent->turn, body.from_parent) : zero3();
    add_slide_costs(body, *slide, body.travel - anchor, step.max_correction);
  }
  return true;
}

/// Turns the guess into the solution. Each body's cost is made just before it is eliminated, leaves first,
/// since keeping them all would overflow the cache.
inline HWY_NOINLINE void solve(const Pass& pass, const Step& step) {
  const std::span<const JointShape> joints = pass.shape.joints;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (joints[i].gathers) pass.bodies[i].gathered = point_mass(zero3(), zero(), zero3());
  }
  for (std::size_t i = 0; i < pass.links.size(); ++i) {
    add_link(pass.links[i], pass.bodies[pass.shape.links[i].a], pass.bodies[pass.shape.links[i].b],
             step.max_correction);
  }
  Quadratic handed;
  for (std::size_t i = joints.size(); i-- > 0;) {
    BodyWork& body = pass.bodies[i];
    BodyWork* parent = pass.parent(i);
    Quadratic cost = inertial_cost(body, step);
    JointCost joint;
    body.is_slack = !find_joint_cost(pass, i, step, cost.a, joint);
    if (!pass.colliders.empty()) add_contacts(pass, body, cost, step.max_correction);
    if (joints[i].gathers) add(cost, body.gathered);
    if (i + 1 < joints.size() && joints[i + 1].parent == i) add(cost, handed);
    if (body.is_slack) {
      eliminate_slack(body, cost, parent != nullptr ? &handed : nullptr);
    } else {
      eliminate(body, pass.slide(i), cost, joint, parent != nullptr ? &handed : nullptr);
    }
    if (parent != nullptr && joints[i].parent + 1U != i) add(parent->gathered, handed);
  }
  for (std::size_t i = 0; i < joints.size(); ++i) substitute(pass.bodies[i], pass.parent(i), pass.slide(i));
}

/// The next step sees this velocity from a body that has turned, and so a little short. Making up for that
/// keeps the energy of a swing; it is given up at speeds where losing energy is the safer thing.
HWY_INLINE V shortfall(const V3& turn) {
  const V square = dot(turn, turn);
  return square * positive(all(0.5F) - square * all(4));
}

HWY_INLINE void advance(const Pass& pass, std::size_t index, Mask active) {
  BodyWork& body = pass.bodies[index];
  const BodyWork* parent = pass.parent(index);
  BodyState<V>& state = body.state;
  // In a chain, making up all of it would add energy.
  body.shortfall = shortfall(body.turn) * all(pass.bodies.size() == 1 ? 1 : 0.5F);
  body.made_up = parent != nullptr
                     ? parent->made_up + cross(parent->turn, body.from_parent) * parent->shortfall
                     : zero3();
  const V3 velocity = body.travel + body.made_up +
                      cross(body.turn, body.to_center) * (all(1) + body.shortfall) + body.carried;
  const Q rotation = snapped(turned(state.rotation, body.turn));
  const Q frame = next_frame(body, parent);

  state.rotation = pick(active, rotation, state.rotation);
  state.spin = pick(active, snapped(body.turn), state.spin);
  state.velocity = pick(active, snapped(velocity), state.velocity);
  state.earlier_bend = pick(active, state.bend, state.earlier_bend);
  state.bend = pick(active, snapped(between(frame, rotation)), state.bend);
  state.frame = pick(active, snapped(body.next_frame), state.frame);
  state.joint = pick(active, snapped(body.next_joint), state.joint);
  if (SlideWork* slide = pass.slide(index)) {
    for (int i = 0; i < 3; ++i) {
      V& along = slide->state.along[i];
      slide->state.earlier[i] = pick(active, along, slide->state.earlier[i]);
      along = pick(active, snapped(clamp(along + slide->travel[i], all(-farthest), all(farthest))), along);
    }
  }
}

/// Limits and springs that fight can keep a strand trembling. Each time that an overdue one turns back, it
/// loses more of its motion for good; one that is only creeping to its place is left to get there.
inline HWY_NOINLINE void brake(const Pass& pass, const Step& step) {
  V reversal = zero();
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    const BodyWork& body = pass.bodies[i];
    reversal = hn::Min(reversal, dot(body.turn, body.state.spin));
    for (int axis = 0; pass.slide(i) != nullptr && axis < 3; ++axis) {
      const SlideWork& slide = *pass.slide(i);
      reversal =
          hn::Min(reversal, slide.travel[axis] * (slide.state.along[axis] - slide.state.earlier[axis]));
    }
  }
  V& force = pass.strand.brake;
  const Mask trembles = hn::Or(step.stuck, hn::And(step.overdue, reversal < all(-1e-13F)));
  force = pick(hn::And(step.active, trembles), force * all(0.97F) + all(0.03F), force);
  const V kept = all(1) - force;
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    body.turn = body.turn * kept;
    body.travel = body.travel * kept;
    for (int axis = 0; pass.slide(i) != nullptr && axis < 3; ++axis) {
      pass.slide(i)->travel[axis] = pass.slide(i)->travel[axis] * kept;
    }
  }
}

inline HWY_NOINLINE void take_step(const Pass& pass, const Step& step) {
  for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
    ColliderWork& collider = pass.colliders[i];
    collider.next = {lerp(collider.last.a, collider.target.a, step.advance),
                     lerp(collider.last.b, collider.target.b, step.advance),
                     collider.last.radius + (collider.target.radius - collider.last.radius) * step.advance,
                     zero()};
    if (pass.shape.colliders[i].shape == LimitShape::plane) {
      collider.next.b = collider.next.b * inverse_root(dot(collider.next.b, collider.next.b));
    } else {
      enclose(collider, collider.last, collider.next);
    }
  }
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    locate(pass, i, step.advance);
    guess(pass, pass.bodies[i], step);
  }
  for (std::uint32_t round = 0; round < pass.data.iterations; ++round) solve(pass, step);
  if (any(step.overdue)) brake(pass, step);
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) advance(pass, i, step.active);
  for (ColliderWork& collider : pass.colliders) {
    collider.last = {pick(step.active, snapped(collider.next.a), collider.last.a),
                     pick(step.active, snapped(collider.next.b), collider.last.b),
                     pick(step.active, snapped(collider.next.radius), collider.last.radius), zero()};
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

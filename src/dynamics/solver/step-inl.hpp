// One fixed step. It is linearised at the old rotations and the new inputs, and finds the velocities that
// are nearest to those of free flight, weighted by inertia, with penalties for colliders and springs.
// Positions are rebuilt from the anchors each time, so joints cannot open.
#if defined(LISSOM_DYNAMICS_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STEP_INL
#undef LISSOM_DYNAMICS_STEP_INL
#else
#define LISSOM_DYNAMICS_STEP_INL
#endif

#include "dynamics/solver/joints-inl.hpp"
#include "dynamics/solver/solve-inl.hpp"
#include "dynamics/solver/springs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

struct Step {
  Mask active;
  V advance;         ///< How much of the way from the last step's inputs to the tick's.
  V keep;            ///< Multiplies what the damping keeps.
  V3 air;            ///< The wind's travel.
  V max_correction;  ///< How far a body that is already in a collider is moved out: half a metre a second.
  bool has_wind;
  Mask overdue;  ///< The damping should have brought the strand to rest by now.
  Mask stuck;    ///< So should any creeping: what still moves is going round in circles.
  Mask narrow;   ///< Some joint has narrow limits, and needs more solves.
  /// How far the anchors and the colliders fall short of an even share of their way, as they gather speed.
  V3 lag;
  /// It only brings in a collider that has jumped. A leg then has to take a whole skirt with it, so links are
  /// firmer, and no friction holds them back.
  bool only_pushes = false;
};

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
          no_lanes(),
          no_lanes(),
          zero3()};
}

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
  const Tick& tick = pass.tick;
  const V time =
      (tick.gust_clock + all(steps_on) * tick.stride) * all(1 / float(gust_period_steps(pass.data)));
  return tick.wind * (all(1) + tick.gust * gust_at(time, pass.gust_phase)) +
         tick.crosswind * (tick.gust * gust_at(time + all(0.37F), pass.gust_phase));
}

HWY_INLINE V difference(const Q& a, const Q& b) { return taxicab(vec(a) - vec(b)) + hn::Abs(a.w - b.w); }

/// Most hair has no animation of its own. Finds the joints that have, in the `stepping` lanes, and puts those
/// that differ from their inputs only by rounding on them at once.
HWY_INLINE void find_moving_joints(const Pass& pass, Mask stepping) {
  const V rounding = all(1e-6F);
  for (BodyWork& body : pass.bodies) {
    BodyState<V>& state = body.state;
    body.turns = body.shifts = false;
    if (const V drift = difference(state.frame, body.input.rotation);
        any(hn::And(stepping, drift > zero()))) {
      body.keeps_inputs = false;
      const Q frame = state.frame * pick(stepping, sign(dot(state.frame, body.input.rotation)), all(1));
      state.frame = pick(hn::And(stepping, drift < rounding), body.input.rotation, frame);
      body.turns = any(hn::AndNot(drift < rounding, stepping));
    }
    if (const V drift = taxicab(state.joint - body.input.position); any(hn::And(stepping, drift > zero()))) {
      body.keeps_inputs = false;
      state.joint = pick(hn::And(stepping, drift < rounding), body.input.position, state.joint);
      body.shifts = any(hn::AndNot(drift < rounding, stepping));
    }
  }
}

/// Lanes whose frames are on their inputs get exactly no turn.
HWY_INLINE void turn_frame(BodyWork& body, V advance) {
  const Q& frame = body.state.frame;
  const Q& target = body.input.rotation;
  const Mask still = hn::And(hn::And(frame.x == target.x, frame.y == target.y),
                             hn::And(frame.z == target.z, frame.w == target.w));
  const Q part =
      normalized(quat(lerp(vec(frame), vec(target), advance), frame.w + (target.w - frame.w) * advance));
  body.next_frame = pick(hn::Or(still, advance == all(1)), target, part);
  const Q turn = over(body.next_frame, frame);
  body.frame_turn =
      quat(body.parent != nullptr ? body.parent->axes * vec(turn) : vec(turn), pick(still, all(1), turn.w));
}

inline HWY_NOINLINE void locate_slide(BodyWork& body) {
  const SlideWork& slide = *body.slide;
  aim_slide(body, over(body.state.rotation, body.state.bend));
  const V3 before = slide_offset(slide, slide.state.along);
  const Q& frame = body.turns ? body.next_frame : body.state.frame;
  aim_slide(body, body.parent != nullptr ? body.parent->state.rotation * frame : copy(frame));
  body.from_parent = body.from_parent + before;
  body.origin = body.origin + before;
  body.carried = body.carried + (slide_offset(slide, slide.state.along) - before);
}

/// Finds where the body was, and how the inputs move it.
HWY_INLINE void locate(BodyWork& body, const Step& step) {
  const BodyWork* parent = body.parent;
  const BodyState<V>& state = body.state;
  if (body.turns) turn_frame(body, step.advance);
  if (parent != nullptr) {
    body.from_parent = parent->axes * state.joint;
    body.origin = parent->origin + body.from_parent;
    body.carried = copy(parent->carried);
  } else {
    body.origin = copy(state.joint);
    body.from_parent = copy(state.joint);
    body.carried = zero3();
  }
  if (body.shifts) {
    V3 moved = (body.input.position - state.joint) * step.advance;
    if (parent == nullptr) moved = moved - only(taxicab(moved) > zero(), step.lag);
    body.next_joint = state.joint + moved;
    body.carried = body.carried + (parent != nullptr ? parent->axes * moved : moved);
  }
  if (body.slide != nullptr) locate_slide(body);
  const Axes axes = axes_of(state.rotation);
  set(body.axes, axes);
  body.axis = body.needs.oblique ? axes * body.constants.axis : axes.y * body.constants.axis.y;
  body.to_center = body.is_rod ? body.axis * body.constants.center_at : axes * body.constants.offset;
}

HWY_INLINE V3 free_spin(const BodyWork& body, const Step& step) {
  return body.state.spin * (body.constants.keep_angular * step.keep);
}

/// The first guess at the solution is free flight.
HWY_INLINE void guess(const Tick& tick, BodyWork& body, const Step& step) {
  const BodyConstants<V>& own = body.constants;
  V3 velocity = body.state.velocity * (own.keep_linear * step.keep);
  if (step.has_wind) velocity = lerp(velocity, step.air, saturate(tick.wind_drag * own.wind_scale));
  body.flight = velocity - body.carried + (tick.gravity * own.gravity_scale + tick.force);
  body.turn = free_spin(body, step);
  body.travel = body.flight - cross(body.turn, body.to_center);
}

HWY_INLINE void set_inertia(const BodyWork& body, const Step& step, Inertia& inertia) {
  const BodyConstants<V>& own = body.constants;
  const V3 spin = free_spin(body, step), torque = cross(body.to_center, body.flight) * own.mass;
  if (body.is_rod) {
    inertia.torque = torque + spin * own.moment.x + body.axis * (dot(body.axis, spin) * own.moment.y);
    inertia.about_joint =
        along(body.axis, own.moment.y - own.point_inertia) + (own.moment.x + own.point_inertia);
    return;
  }
  const Sym about_center = along(body.axes * own.edge_y, own.moment.y) +
                           along(body.axes * own.edge_z, own.moment.z) + own.moment.x;
  inertia.torque = torque + about_center * spin;
  inertia.about_joint = about_center - along(body.to_center, own.mass) + own.point_inertia;
}

/// The lanes in which a joint could reach its cone, or its twist limit, in this step.
struct NearStops {
  Mask cone, twist;
};

HWY_INLINE V3 relative_turn(const BodyWork& body) {
  return body.parent != nullptr ? body.turn - body.parent->turn : copy(body.turn);
}

HWY_INLINE NearStops find_near_stops(const BodyWork& body) {
  if (!body.needs.cone && !body.needs.twist) return {no_lanes(), no_lanes()};
  const BodyConstants<V>& own = body.constants;
  const V3 relative = relative_turn(body);
  V play = hn::Sqrt(dot(relative, relative)) * all(0.5F) + all(0.004F);
  if (body.turns) play = play + taxicab(vec(body.frame_turn));
  const Nearness nearness(body.state.bend, own.axis);
  return {nearness.to_cone(own.cone, play),
          body.needs.twist ? nearness.to_twist(own.twist, body.state.bend.w, play) : no_lanes()};
}

/// `inertia` is the body's about its joint.
HWY_INLINE void set_joint_cost(const BodyWork& body, const Step& step, const NearStops& near,
                               const Sym& inertia, JointCost& joint) {
  const BodyWork* parent = body.parent;
  const Needs needs = body.needs;
  const bool is_near = any(hn::Or(near.cone, near.twist));
  const V3 slip = body.turns ? vec(body.frame_turn) * all(2) : zero3();
  Q bend = quat(body.axes * vec(body.state.bend), body.state.bend.w);
  if (needs.spring) {
    set_angular_springs(body, joint, inertia, vec(bend), slip);
  } else {
    joint = {diagonal(zero()), zero3()};
  }
  forget_registers();
  if (is_near || needs.euler) {
    const V3 relative = relative_turn(body);
    if (body.turns) bend = shorter_way(over(bend, body.frame_turn));
    if (is_near) {
      const AngleStops stops{body, joint, slip, relative};
      const SwingTwist parts(bend, body.axis);
      if (any(near.cone)) stops.add_cone(parts, near.cone);
      if (any(near.twist)) stops.add_twist(parts, near.twist);
    }
    if (needs.euler) AngleStops{body, joint, copy(slip), copy(relative)}.add_euler(copy(bend));
  }
  if (body.slide != nullptr) {
    const V3 anchor = parent != nullptr ? parent->travel + cross(parent->turn, body.from_parent) : zero3();
    add_slide_costs(body, *body.slide, body.travel - anchor, step.max_correction);
  }
}

HWY_INLINE void eliminate_held(BodyWork& body, const Step& step, const NearStops& near, Quadratic& cost) {
  Inertia inertia;
  set_inertia(body, step, inertia);
  JointCost joint;
  set_joint_cost(body, step, near, inertia.about_joint, joint);
  eliminate<false>(body, cost, inertia, &joint);
}

/// Keeps what a child leaves for a parent that has others still to come.
HWY_INLINE void set_aside(BodyWork& parent, const Quadratic& cost) {
  if (!std::exchange(parent.has_gathered, true)) clear(parent.gathered);
  add(parent.gathered, cost);
}

/// Turns the guess into the solution. Each body's cost is made just before it is eliminated, leaves first,
/// since keeping them all would overflow the cache. `is_flying` says that the guess is free flight.
inline HWY_NOINLINE void solve(const Pass& pass, const Step& step, bool is_flying) {
  Quadratic cost;
  BodyWork* heir = nullptr;  // The body that `cost` is for.
  for (const std::size_t index : pass.shape.leaves_first) {
    BodyWork& body = pass.bodies[index];
    if (heir != &body) {
      if (heir != nullptr) set_aside(*heir, cost);
      clear(cost);
    }
    heir = body.carrier;
    if (std::exchange(body.has_gathered, false)) add(cost, body.gathered);
    if (!pass.colliders.empty()) add_contacts(pass, body, cost, is_flying, step.max_correction);
    const NearStops near = find_near_stops(body);
    body.is_slack = !(body.needs.spring || body.needs.euler || body.slide != nullptr ||
                      any(hn::Or(near.cone, near.twist)));
    if (body.is_slack) {
      Inertia inertia;
      set_inertia(body, step, inertia);
      eliminate<true>(body, cost, inertia, nullptr);
    } else {
      eliminate_held(body, step, near, cost);
    }
  }
  for (BodyWork& body : pass.bodies) substitute(body);
}

/// Solves the `narrow` lanes again with `solve_again`, each time with the limits that the last solution ran
/// into.
template <class Solve>
HWY_INLINE void solve_narrow(const Pass& pass, const Step& step, const Solve& solve_again) {
  constexpr std::uint32_t rounds = 4;
  for (BodyWork& body : pass.bodies) {
    body.kept_turn = copy(body.turn);
    body.kept_travel = copy(body.travel);
  }
  for (SlideWork& slide : pass.slides) {
    for (int axis = 0; axis < 3; ++axis) slide.shown[axis] = slide.travel[axis];
  }
  for (std::uint32_t round = pass.data.iterations; round < rounds; ++round) solve_again();
  for (BodyWork& body : pass.bodies) {
    body.turn = pick(step.narrow, body.turn, body.kept_turn);
    body.travel = pick(step.narrow, body.travel, body.kept_travel);
  }
  for (SlideWork& slide : pass.slides) {
    for (int axis = 0; axis < 3; ++axis)
      slide.travel[axis] = pick(step.narrow, slide.travel[axis], slide.shown[axis]);
  }
}

/// The next step sees this velocity from a body that has turned, and so a little short. Making up for that
/// keeps the energy of a swing; it is given up at speeds where losing energy is the safer thing.
HWY_INLINE V shortfall(const V3& turn, V headroom) {
  const V square = dot(turn, turn);
  return square * clamp(headroom - square * all(4), zero(), all(0.5F));
}

/// `Every` says that all lanes are `active`.
template <bool Every>
HWY_INLINE void advance(BodyWork& body, V share, V headroom, Mask active) {
  const BodyWork* parent = body.parent;
  BodyState<V>& state = body.state;
  const auto update = [active](auto& value, const auto& next)
                          HWY_ATTR { value = Every ? copy(next) : pick(active, next, value); };
  body.shortfall = shortfall(body.turn, headroom) * share;
  body.made_up = parent != nullptr
                     ? parent->made_up + cross(parent->turn, body.from_parent) * parent->shortfall
                     : zero3();
  update(state.velocity,
         snapped(body.travel + body.made_up + cross(body.turn, body.to_center) * (all(1) + body.shortfall) +
                 body.carried));
  update(state.spin, snapped(body.turn));
  if (body.turns) update(state.frame, body.next_frame);
  if (body.shifts) update(state.joint, body.next_joint);
  update(state.earlier_bend, state.bend);
  const Q rotation = snapped(turned(state.rotation, body.turn));
  update(state.rotation, rotation);
  const Q frame = parent != nullptr
                      ? on_parent(body.is_aligned && !body.turns, parent->state.rotation, state.frame)
                      : copy(state.frame);
  update(state.bend, shorter_way(between(frame, rotation)));
  for (int i = 0; body.slide != nullptr && i < 3; ++i) {
    SlideWork& slide = *body.slide;
    V& along = slide.state.along[i];
    slide.state.earlier[i] = pick(active, along, slide.state.earlier[i]);
    along = pick(active, snapped(clamp(along + slide.travel[i], all(-farthest), all(farthest))), along);
  }
}

/// Limits and springs that fight can keep a strand trembling. Each time that an overdue one turns back, it
/// loses more of its motion for good; one that is only creeping to its place is left to get there.
inline HWY_NOINLINE void brake(const Pass& pass, const Step& step) {
  V reversal = zero();
  for (const BodyWork& body : pass.bodies) {
    reversal = hn::Min(reversal, dot(body.turn, body.state.spin));
    for (int axis = 0; body.slide != nullptr && axis < 3; ++axis) {
      const SlideWork& slide = *body.slide;
      reversal =
          hn::Min(reversal, slide.travel[axis] * (slide.state.along[axis] - slide.state.earlier[axis]));
    }
  }
  V& force = pass.strand.brake;
  const Mask trembles = hn::Or(step.stuck, hn::And(step.overdue, reversal < all(-1e-13F)));
  force = pick(hn::And(step.active, trembles), force * all(0.97F) + all(0.03F), force);
  const V kept = all(1) - force;
  for (BodyWork& body : pass.bodies) {
    body.turn = body.turn * kept;
    body.travel = body.travel * kept;
    for (int axis = 0; body.slide != nullptr && axis < 3; ++axis) {
      body.slide->travel[axis] = body.slide->travel[axis] * kept;
    }
  }
}

/// Sets the room that the collider's `change` takes, in a step in which the strand's anchor moves by
/// `carried`.
HWY_INLINE void measure_move(ColliderWork& collider, const V3& carried) {
  const ColliderPlace<V>& change = collider.change;
  V sweep = dot(change.a - carried, change.a - carried);
  if (collider.kind.shape == LimitShape::capsule)
    sweep = hn::Max(sweep, dot(change.b - carried, change.b - carried));
  collider.sweep = hn::Sqrt(sweep) + positive(change.radius);
  if (collider.kind.shape != LimitShape::plane) enclose(collider, collider.last);
  if (!is_convex(collider.kind)) enclose_everything(collider);
}

/// Sets how the collider moves in this step. `lag` is the step's for a collider on the character, and zero
/// for any other.
HWY_INLINE void begin_move(ColliderWork& collider, V advance, const V3& lag) {
  const ColliderPlace<V>& last = collider.last;
  ColliderPlace<V>& change = collider.change;
  change.a = (collider.now.a - last.a) * advance - lag;
  change.radius = (collider.now.radius - last.radius) * advance;
  if (collider.kind.shape == LimitShape::capsule) {
    change.b = (collider.now.b - last.b) * advance - lag;
  } else if (collider.kind.shape == LimitShape::plane) {
    const V3 normal = lerp(last.b, collider.now.b, advance);
    change.b = normal * inverse_root(dot(normal, normal)) - last.b;
  }
}

HWY_INLINE void end_move(ColliderWork& collider, Mask active) {
  ColliderPlace<V>& last = collider.last;
  last.a = pick(active, snapped(last.a + collider.change.a), last.a);
  last.radius = pick(active, snapped(last.radius + collider.change.radius), last.radius);
  if (collider.kind.shape != LimitShape::sphere)
    last.b = pick(active, snapped(last.b + collider.change.b), last.b);
}

inline void solve_cloth(const Pass& pass, const Step& step);

inline HWY_NOINLINE void solve_plain_narrow(const Pass& pass, const Step& step) {
  solve_narrow(pass, step, [&]() HWY_ATTR { solve(pass, step, false); });
}

inline HWY_NOINLINE void begin_step(const Pass& pass, const Step& step) {
  for (BodyWork& body : pass.bodies) {
    locate(body, step);
    guess(pass.tick, body, step);
  }
}

/// Comes after the colliders' moves have been measured.
inline HWY_NOINLINE void finish_step(const Pass& pass, const Step& step) {
  if (pass.cloth != nullptr) {
    solve_cloth(pass, step);
  } else {
    for (std::uint32_t round = 0; round < pass.data.iterations; ++round) solve(pass, step, round == 0);
    if (any(step.narrow)) solve_plain_narrow(pass, step);
  }
  if (any(step.overdue)) brake(pass, step);
  // In a chain, making up all of the shortfall would add energy.
  const V share = all(pass.bodies.size() == 1 ? 1 : 0.5F),
          headroom = all(pass.bodies.size() == 1 ? 0.9F : 0.5F);
  if (every(step.active)) {
    for (BodyWork& body : pass.bodies) advance<true>(body, share, headroom, step.active);
  } else {
    for (BodyWork& body : pass.bodies) advance<false>(body, share, headroom, step.active);
  }
  for (ColliderWork& collider : pass.colliders) end_move(collider, step.active);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

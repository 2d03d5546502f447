// Carries a strand through a jump of the animation, which is no movement.
#if defined(LISSOM_DYNAMICS_CUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CUTS_INL
#undef LISSOM_DYNAMICS_CUTS_INL
#else
#define LISSOM_DYNAMICS_CUTS_INL
#endif

#include "dynamics/output/cloth_output-inl.hpp"
#include "dynamics/solver/sweeps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

HWY_INLINE V distance_squared(const V3& a, const V3& b) { return dot(a - b, a - b); }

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

/// Has those lanes shown as their last step left them.
inline HWY_NOINLINE void stop_interpolating(const Pass& pass, Mask stopped) {
  for (BodyWork& body : pass.bodies)
    body.state.earlier_bend = pick(stopped, body.state.bend, body.state.earlier_bend);
  for (SlideWork& slide : pass.slides) {
    for (int axis = 0; axis < 3; ++axis)
      slide.state.earlier[axis] = pick(stopped, slide.state.along[axis], slide.state.earlier[axis]);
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

/// Makes the pose that is shown the state of those lanes, at rest on this tick's inputs.
inline HWY_NOINLINE void rest_as_shown(const Pass& pass, Mask taken) {
  for (BodyWork& body : pass.bodies) {
    BodyState<V>& state = body.state;
    const SlideWork* slide = body.slide;
    reset_joint(body, taken, shorter_way(body.shown_bend),
                slide != nullptr ? V3{slide->shown[0], slide->shown[1], slide->shown[2]} : zero3());
    state.rotation = pick(taken, normalized(body.shown), state.rotation);
    state.spin = pick(taken, zero3(), state.spin);
    state.velocity = pick(taken, zero3(), state.velocity);
    body.keeps_inputs = false;
    state.frame = pick(taken, body.input.rotation, state.frame);
    state.joint = pick(taken, body.input.position, state.joint);
  }
  for (ColliderWork& collider : pass.colliders) {
    for (std::size_t i = 0; i < collider.kind.state_floats(); ++i)
      rows_of(collider.last)[i] = pick(taken, rows_of(collider.now)[i], rows_of(collider.last)[i]);
  }
}

/// Where a collider would be if it had jumped with the strand's anchor, which has turned by `turn`.
inline HWY_NOINLINE void jump_with_anchor(const ColliderWork& collider, const BodyWork& root, const Q& turn,
                                          ColliderPlace<V>& place) {
  place.a = root.input.position + rotate(turn, collider.last.a - root.state.joint);
  place.radius = collider.last.radius;
  place.unused = zero();
  if (collider.kind.shape == LimitShape::sphere) return;
  place.b = collider.kind.shape == LimitShape::plane
                ? rotate(turn, collider.last.b)
                : root.input.position + rotate(turn, collider.last.b - root.state.joint);
}

/// The lanes in which a collider is over 3 cm from where the anchor's jump takes it.
HWY_INLINE Mask colliders_jumped(const Pass& pass, const Q& turn) {
  V furthest = zero();
  for (const ColliderWork& collider : pass.colliders) {
    ColliderPlace<V> place;
    jump_with_anchor(collider, pass.bodies[0], turn, place);
    furthest = hn::Max(furthest, distance_squared(place.a, collider.now.a));
    if (collider.kind.shape != LimitShape::sphere)
      furthest = hn::Max(furthest, distance_squared(place.b, collider.now.b));
  }
  return furthest > all(0.03F * 0.03F);
}

/// The lanes in which a joint is over 1 cm or 5 degrees from where it was heading.
HWY_INLINE Mask joints_jumped(const Pass& pass, const V3& expected) {
  Mask jumped = no_lanes();
  for (const BodyWork& body : pass.bodies) {
    const V3 joint = body.parent == nullptr ? body.state.joint + expected : copy(body.state.joint);
    jumped = hn::Or(jumped, hn::Or(distance_squared(joint, body.input.position) > all(0.01F * 0.01F),
                                   hn::Abs(dot(body.state.frame, body.input.rotation)) < all(0.999F)));
  }
  return jumped;
}

/// Brings the colliders to their places in steps that keep no velocity. A leg that jumps thus takes a skirt
/// with it, and neither flings it nor ends up on its other side. The anchor has already made its `jump`, and
/// the world comes up by as much as that went down, so that a seat meets the skirt from below.
inline HWY_NOINLINE void push_aside(const Pass& pass, Mask pushed, const V3& jump) {
  // Links are soft, and a knee would get through them in fewer steps.
  const int steps = pass.shape.solid_links.empty() ? 8 : 24;
  const V3& down = pass.tick.gravity;
  const V3 drop = down * (positive(dot(jump, down)) * per_square(down));
  for (WorldWork& world : world_of(pass)) {
    ColliderWork& collider = world.collider;
    collider.last.a = pick(pushed, collider.now.a + drop, collider.last.a);
    if (collider.kind.shape == LimitShape::capsule)
      collider.last.b = pick(pushed, collider.now.b + drop, collider.last.b);
  }
  Step step = plain_step(pass);
  step.active = pushed;
  step.keep = zero();
  step.only_pushes = true;
  step.has_wind = false;
  find_moving_joints(pass, pushed);
  for (int left = steps; left > 0; --left) {
    step.advance = all(1 / static_cast<float>(left));
    take_step(pass, step);
  }
  stop_interpolating(pass, pushed);
}

/// Gives the bodies their `kept_turn` as their spin, and the velocities that go with it.
HWY_INLINE void swing_on(const Pass& pass, Mask lanes_to_set) {
  for (BodyWork& body : pass.bodies) {
    const BodyWork* parent = body.parent;
    const BodyConstants<V>& own = body.constants;
    BodyState<V>& state = body.state;
    body.travel = parent != nullptr
                      ? parent->travel + cross(parent->kept_turn, rotate(parent->state.rotation, state.joint))
                      : copy(pass.strand.anchor_velocity);
    if (const SlideWork* slide = body.slide) {
      aim_slide(body, over(state.rotation, state.bend));
      body.travel =
          body.travel + slide_offset(*slide, slide->state.along) - slide_offset(*slide, slide->state.earlier);
    }
    const V3 to_center = rotate(state.rotation, body.is_rod ? own.axis * own.center_at : copy(own.offset));
    state.spin = pick(lanes_to_set, body.kept_turn, state.spin);
    state.velocity = pick(lanes_to_set, body.travel + cross(body.kept_turn, to_center), state.velocity);
  }
}

/// Puts the joints of the `cut` lanes on this tick's pose with the bends and the swing that they have, as if
/// the anchor had gone on as before. Returns the lanes that had jumped, and leaves the others alone.
inline HWY_NOINLINE Mask carry_through_cut(const Pass& pass, Mask cut) {
  const Tick& tick = pass.tick;
  StrandState<V>& strand = pass.strand;
  const BodyWork& root = pass.bodies[0];
  const V ahead = tick.steps + tick.fraction;
  const Q turn = over(root.input.rotation, root.state.frame);
  const V3 jump = root.input.position - root.state.joint;
  const Mask pushed = hn::And(cut, colliders_jumped(pass, turn));
  const Mask jumped = hn::Or(pushed, hn::And(cut, joints_jumped(pass, strand.anchor_velocity * ahead)));
  if (!any(jumped)) return jumped;

  for (ColliderWork& collider : pass.colliders) {
    ColliderPlace<V> place;
    jump_with_anchor(collider, root, turn, place);
    for (std::size_t i = 0; i < collider.kind.state_floats(); ++i)
      rows_of(collider.last)[i] = pick(jumped, rows_of(place)[i], rows_of(collider.last)[i]);
  }
  // The character's own travel does not turn with its pose.
  strand.anchor_velocity =
      pick(jumped, tick.pace + rotate(turn, strand.anchor_velocity - tick.pace), strand.anchor_velocity);
  for (BodyWork& body : pass.bodies) {
    BodyState<V>& state = body.state;
    const Q frame = body.parent != nullptr ? body.parent->state.rotation * body.input.rotation
                                           : copy(body.input.rotation);
    const Q rotation = normalized(frame * state.bend);
    body.kept_turn = rotate(over(rotation, state.rotation), state.spin);
    body.keeps_inputs = false;
    state.rotation = pick(jumped, rotation, state.rotation);
    state.frame = pick(jumped, body.input.rotation, state.frame);
    state.joint = pick(jumped, body.input.position, state.joint);
  }
  if (any(pushed)) push_aside(pass, pushed, jump);
  swing_on(pass, jumped);
  shift_inputs(pass, only(jumped, strand.anchor_velocity * ahead));
  return jumped;
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

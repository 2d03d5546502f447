// Contacts with the world's colliders, and friction: what they add to a step.
#if defined(LISSOM_DYNAMICS_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_FRICTION_INL
#undef LISSOM_DYNAMICS_FRICTION_INL
#else
#define LISSOM_DYNAMICS_FRICTION_INL
#endif

#include "dynamics/solver/segments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// The solver adds this to the body's cost.
HWY_INLINE Quadratic& gathered_by(BodyWork& body) {
  if (!std::exchange(body.has_gathered, true)) clear(body.gathered);
  return body.gathered;
}

inline HWY_NOINLINE void push_body(BodyWork& body, const V3& about, const V3& direction, V weight, V wanted,
                                   V pressure) {
  Quadratic& cost = gathered_by(body);
  add_push(cost, about, direction, weight, wanted);
  cost.pressure = cost.pressure + pressure;
}

/// How far a box's `point` moves in this step, or another collider's centre or its axis at the contact.
HWY_INLINE V3 approach_of(const Obstacle& obstacle, const Contact& contact, const V3& point) {
  const ColliderWork& collider = obstacle.collider;
  const ColliderPlace<V>& change = collider.change;
  if (obstacle.is_box()) return change.a + cross(obstacle.world->spin, point - collider.last.a);
  return collider.kind.shape == LimitShape::capsule ? lerp(change.a, change.b, contact.place)
                                                    : copy(change.a);
}

/// The lanes in which a point on `path` only crosses a round collider's tangent plane, well to the side.
HWY_INLINE Mask goes_by(const ColliderWork& collider, const Contact& contact, V radius, const V3& path) {
  const V wide = (collider.last.radius + collider.change.radius + radius) * all(1.25F);
  const V3 gap = contact.normal * contact.distance;
  const V3 closest = gap + path * saturate(neg(dot(gap, path) * per_square(path)));
  return dot(closest, closest) > wide * wide;
}

HWY_INLINE V friction_of(const Obstacle& obstacle, V own) {
  return obstacle.world != nullptr ? hn::Max(own, obstacle.world->friction) : own;
}

/// The velocity of a collider's surface near `point`. A collider does not say how it spins about its own
/// axis, so the character's are taken to turn with the strand's anchor, as a head does with its hair.
inline HWY_NOINLINE V3 surface_velocity(const Pass& pass, const Obstacle& obstacle, const Contact& contact,
                                        const V3& point) {
  const ColliderWork& collider = obstacle.collider;
  const BodyWork& root = pass.bodies[0];
  const V3 approach = approach_of(obstacle, contact, point);
  if (obstacle.world != nullptr || !root.turns) return approach;
  V3 spin = small_turn(root.frame_turn), from = point - collider.last.a;
  if (collider.kind.shape == LimitShape::capsule) {
    from = from - collider.axis * contact.place;
    spin = pick(collider.per_axis < all(1e8F), collider.axis * (dot(spin, collider.axis) * collider.per_axis),
                spin);
  }
  return approach + cross(spin, from);
}

/// Coulomb friction of at most `force`, as a drag that would give just that at the last step's slip. It grows
/// as the slip dies away, until the point sticks.
inline HWY_NOINLINE V drag_of(const BodyWork& body, const V3& lever, const V3& normal, const V3& surface,
                              V force) {
  const V3 relative = body.state.velocity + cross(body.state.spin, lever - body.to_center) - surface;
  const V3 slip = relative - normal * dot(relative, normal);
  // Of a contact's penalty. With less, a strand that its cones press on a collider creeps for half a minute.
  constexpr float stickiest = 32;
  return hn::Min(force * inverse_root(dot(slip, slip)), body.constants.contact_penalty * all(stickiest));
}

/// A contact as a penalty on the body's travel along its normal.
struct Press {
  Contact contact;
  V3 about;
  V weight, wanted, out;
};

/// Decides as add_contact does. Returns false if no lane is pressed.
inline HWY_NOINLINE bool find_press(const BodyWork& body, const Probe& probe, const Obstacle& obstacle,
                                    int side, Mask near, V sweep, V max_correction, Press& press) {
  const ColliderWork& collider = obstacle.collider;
  const ColliderPlace<V>& change = collider.change;
  Contact& contact = press.contact;
  if (!touch_bone(body, probe, obstacle, collider.last, sweep + collider.sweep, side, near, contact))
    return false;
  const V3 approach = approach_of(obstacle, contact, body.origin + contact.lever) - body.carried;
  V closing = collider.kind.inside ? neg(change.radius) : change.radius;
  if (collider.kind.shape == LimitShape::plane)
    closing = dot(collider.last.a + change.a - body.origin - contact.lever, change.b);
  const V3 path = body.travel + cross(body.turn, contact.lever) - approach;
  const V predicted = contact.depth + closing - dot(path, contact.normal);
  const Mask held = hn::And(contact.depth > zero(), predicted > max_correction * all(-0.5F));
  Mask active = hn::And(near, hn::Or(predicted > zero(), held));
  if (is_convex(collider.kind) && !obstacle.is_box())
    active = hn::AndNot(goes_by(collider, contact, body.constants.radius, path), active);
  if (!any(active)) return false;
  body.pressed = hn::Or(body.pressed, active);
  press.about = cross(contact.lever, contact.normal);
  press.weight = contact_weight(body, active, contact.depth, predicted, max_correction);
  press.out = correction(contact.depth, max_correction);
  press.wanted = hn::Min(contact.depth, press.out) + closing + dot(approach, contact.normal);
  return true;
}

/// A box's faces are flat, so a bone that is in line with a push turns aside as it does on a plane.
HWY_INLINE ColliderKind kind_for_turning(const Obstacle& obstacle) {
  return obstacle.is_box() ? ColliderKind{LimitShape::plane} : obstacle.collider.kind;
}

HWY_INLINE V reach_of(const BodyWork& body, const ClothBody& own) {
  return body.constants.half_length + body.constants.radius + own.sweep + all(reach_margin);
}

/// Returns whether any contact has friction.
inline HWY_NOINLINE bool add_world_contacts(const Pass& pass, BodyWork& body, const ClothBody& own,
                                            V max_correction) {
  bool rubs = false;
  Probe start;
  for (int part = 0; part < (body.needs.start ? 2 : 1); ++part) {
    if (part == 1) start = {copy(own.probe.lever), copy(own.probe.start), zero3(), copy(own.probe.start)};
    const Probe& probe = part == 1 ? start : own.probe;
    for (const WorldWork& world : pass.cloth->world) {
      const Obstacle obstacle{world.collider, &world};
      const Mask near = near_to(obstacle, world.collider.last, is_solid(body, part == 1), probe.middle,
                                reach_of(body, own));
      for (int side = 0; any(near) && side < obstacle.tries(); ++side) {
        Press press;
        if (!find_press(body, probe, obstacle, side, near, own.sweep, max_correction, press)) continue;
        push_body(body, off_centre(press.about, press.contact, kind_for_turning(obstacle), 1e-3F),
                  press.contact.normal, press.weight, press.wanted, press.weight * press.out);
        rubs = rubs || any(is_set(press.weight * world.friction));
      }
    }
  }
  return rubs;
}

/// The solution without friction says how hard each contact presses. Returns whether any does.
inline HWY_NOINLINE bool add_friction(const Pass& pass, BodyWork& body, const ClothBody& own,
                                      V max_correction) {
  const std::size_t count = pass.colliders.size();
  bool rubs = false;
  for (std::size_t i = any(is_set(own.record.friction)) ? 0 : count; i < count + pass.cloth->world.size();
       ++i) {
    if (i < count && !body.held_by[i]) continue;
    const Obstacle obstacle = obstacle_at(pass, i);
    const Mask near = near_to(obstacle, obstacle.collider.last, is_solid(body, false), own.probe.middle,
                              reach_of(body, own));
    for (int side = 0; any(near) && side < obstacle.tries(); ++side) {
      Press press;
      if (!find_press(body, own.probe, obstacle, side, near, own.sweep, max_correction, press)) continue;
      const V3 &normal = press.contact.normal, &lever = press.contact.lever;
      const V short_by = press.wanted - dot(own.other_travel, normal) - dot(own.other_turn, press.about);
      // What a contact that cannot be obeyed presses with is no weight, and would lock the strand.
      const V load = press.weight * clamp(short_by, zero(), max_correction * all(0.1F));
      const V force = friction_of(obstacle, own.record.friction) * load;
      if (!any(is_set(force))) continue;
      rubs = true;
      const V3 surface = surface_velocity(pass, obstacle, press.contact, body.origin + lever);
      const V drag = drag_of(body, lever, normal, surface, force);
      const V3 aside = pick(hn::Abs(normal.z) < all(0.9F), V3{normal.y, neg(normal.x), zero()},
                            V3{normal.z, zero(), neg(normal.x)});
      V3 tangent = aside * inverse_root(dot(aside, aside));
      // A bone that is pushed end first would otherwise stay exactly in line with the push.
      const V3 off_line = lever + cross(normal, lever) * all(2e-3F);
      for (int turn = 0; turn < 2; ++turn, tangent = cross(normal, tangent))
        push_body(body, cross(off_line, tangent), tangent, drag, dot(surface - body.carried, tangent),
                  zero());
    }
  }
  return rubs;
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

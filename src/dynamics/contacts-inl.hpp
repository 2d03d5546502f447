// Planes, spheres, capsules and links: what they add to a step, and how they turn the output away.
#if defined(LISSOM_DYNAMICS_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CONTACTS_INL
#undef LISSOM_DYNAMICS_CONTACTS_INL
#else
#define LISSOM_DYNAMICS_CONTACTS_INL
#endif

#include "dynamics/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// The shape that colliders hold: all within `radius` of a segment.
struct Probe {
  V3 start, along;
  V radius, per_length_squared;
};

struct Contact {
  V3 point, normal;  ///< On the probe's segment, and the way out.
  V depth;
  V distance;  ///< From a round collider's axis,
  V place;     ///< and how far along that axis the nearest point is.
};

HWY_INLINE bool is_convex(ColliderKind kind) { return kind.shape != LimitShape::plane && !kind.inside; }

HWY_INLINE V nearest(const V3& start, const V3& along, V per_length_squared, const V3& point) {
  return saturate(dot(point - start, along) * per_length_squared);
}
HWY_INLINE V per_square(const V3& v) { return all(1) / hn::Max(dot(v, v), all(1e-12F)); }

/// Where along the probe an outside collider should push. A start that is inside cannot be helped from here,
/// so the deeper it is, the further out the push must be.
HWY_INLINE V pushed_at(const Probe& probe, const ColliderPlace<V>& collider, V per_axis, bool capsule) {
  const V per_probe = probe.per_length_squared;
  V3 aim = collider.a, by_start = collider.a;
  if (capsule) {
    const V3 axis = collider.b - collider.a, gap = collider.a - probe.start;
    const V shared = dot(probe.along, axis) * per_axis;
    const V3 across = probe.along - axis * shared;
    // Leaning towards the far end keeps the answer steady when the two are parallel.
    const V lean = all(0.02F);
    const V t = saturate((dot(gap, across) * per_probe + lean) / (dot(across, across) * per_probe + lean));
    aim = collider.a + axis * nearest(collider.a, axis, per_axis, probe.start + probe.along * t);
    by_start = collider.a + axis * nearest(collider.a, axis, per_axis, probe.start);
  }
  const V t = nearest(probe.start, probe.along, per_probe, aim);
  const V3 gap = probe.start - by_start;
  const V clear = collider.radius + probe.radius;
  const Mask buried = dot(gap, gap) < clear * clear;
  if (!any(buried)) return t;
  const V least = saturate((clear - hn::Sqrt(dot(gap, gap))) * all(4) * hn::Sqrt(per_probe));
  return pick(buried, hn::Max(t, least), t);
}

/// Planes and inside colliders hold the probe's far end, since the parent holds its start. Takes the lanes
/// that are more than `room` clear of an outside collider out of `near`, and returns false if that leaves
/// none.
HWY_INLINE bool touch(const Probe& probe, const ColliderPlace<V>& collider, ColliderKind kind, V room,
                      Mask& near, Contact& contact) {
  const bool capsule = kind.shape == LimitShape::capsule;
  if (kind.shape == LimitShape::plane) {
    const V3 end = probe.start + probe.along;
    contact = {end, collider.b, probe.radius - dot(end - collider.a, collider.b), zero(), zero()};
    return true;
  }
  const V3 axis = collider.b - collider.a;
  const V per_axis = capsule ? per_square(axis) : zero();
  const V3 point =
      probe.start + probe.along * (kind.inside ? all(1) : pushed_at(probe, collider, per_axis, capsule));
  V place = zero();
  V3 gap = point - collider.a;
  if (capsule) {
    place = nearest(collider.a, axis, per_axis, point);
    gap = gap - axis * place;
  }
  if (!kind.inside) {
    const V clear = collider.radius + probe.radius + room;
    near = hn::And(near, dot(gap, gap) < clear * clear);
    if (!any(near)) return false;
  }
  // A bone through the very centre still needs a way out.
  gap = pick(dot(gap, gap) > all(1e-14F), gap, all(Vec3{6e-8F, 5e-8F, 7e-8F}));
  const V distance = hn::Sqrt(dot(gap, gap));
  const V3 normal = gap * (all(kind.inside ? -1 : 1) / distance);
  const V depth = kind.inside ? distance - positive(collider.radius - probe.radius)
                              : collider.radius + probe.radius - distance;
  contact = {point, normal, depth, distance, place};
  return true;
}

/// Sets the sphere around an outside collider on its way between two places.
HWY_INLINE void enclose(ColliderWork& collider, const ColliderPlace<V>& from, const ColliderPlace<V>& to) {
  const V3 half = (from.b - from.a) * all(0.5F);
  collider.center = from.a + half;
  collider.sweep =
      hn::Max(taxicab(to.a - from.a), taxicab(to.b - from.b)) + positive(to.radius - from.radius);
  collider.bound = hn::Sqrt(dot(half, half)) + from.radius + collider.sweep;
}

/// The lanes in which a collider could matter to what is within `reach` of `middle`.
HWY_INLINE Mask within_reach(const ColliderWork& collider, ColliderKind kind, Mask solid, const V3& middle,
                             V reach) {
  if (!is_convex(kind)) return solid;
  const V3 gap = middle - collider.center;
  const V most = collider.bound + reach;
  return hn::And(solid, dot(gap, gap) < most * most);
}

/// Adds a penalty on the travel along `direction` of the point `lever` from the body's origin.
HWY_INLINE void add_push(Quadratic& cost, const V3& lever, const V3& direction, V weight, V wanted) {
  const V3 about = cross(lever, direction);
  cost.a = cost.a + along(about, weight);
  cost.b = cost.b + outer(about * weight, direction);
  cost.c = cost.c + along(direction, weight);
  cost.torque = cost.torque + about * (weight * wanted);
  cost.force = cost.force + direction * (weight * wanted);
}

/// The same in every direction, which is what a point mass amounts to.
HWY_INLINE Quadratic point_mass(const V3& lever, V mass, const V3& wanted) {
  const V3 moment = lever * mass, force = wanted * mass;
  const V none = zero();
  return {along(lever, neg(mass)) + dot(lever, moment),
          {{none, moment.z, neg(moment.y)}, {neg(moment.z), none, moment.x}, {moment.y, neg(moment.x), none}},
          diagonal(mass),
          cross(lever, force),
          force,
          none};
}

HWY_INLINE void add(Quadratic& cost, const Quadratic& more) {
  cost = {cost.a + more.a,           cost.b + more.b,         cost.c + more.c,
          cost.torque + more.torque, cost.force + more.force, cost.pressure + more.pressure};
}

/// A bone that is exactly in line with a push would never turn aside, so where that balance is unstable, the
/// push is put at least `least` of the lever to one side.
HWY_INLINE V3 off_centre(const V3& lever, const Contact& contact, ColliderKind kind, float least) {
  const V3& normal = contact.normal;
  const V toward = dot(lever, normal);
  const V3 aside = lever - normal * toward;
  const V square = dot(aside, aside), wanted = hn::Abs(toward) * all(least);
  const Mask unstable = is_convex(kind) ? hn::Or(toward<zero(), toward> contact.distance) : toward < zero();
  const Mask in_line = hn::And(unstable, square < wanted * wanted);
  if (!any(in_line)) return lever;
  const V3 any_side = pick(hn::Abs(normal.z) < all(0.9F), V3{normal.y, neg(normal.x), zero()},
                           V3{normal.z, zero(), neg(normal.x)});
  const V3 side = pick(square > toward * toward * all(1e-10F), aside, any_side);
  return pick(in_line, normal * toward + side * (wanted * inverse_root(dot(side, side))), lever);
}

/// The contact is found where both were before the step, so that no speed can take one through the other.
HWY_INLINE void add_contact(const BodyWork& body, Quadratic& cost, const Probe& probe,
                            const ColliderWork& collider, ColliderKind kind, Mask near, V sweep,
                            V max_correction) {
  Contact contact;
  if (!touch(probe, collider.last, kind, sweep + collider.sweep, near, contact)) return;
  const V3 lever = contact.point - body.origin;
  const V3 guess = body.travel + cross(body.turn, lever);
  V3 approach = zero3() - body.carried;  // Of the collider, as the unknown travel sees it.
  V closing = zero();
  if (kind.shape == LimitShape::plane) {
    closing = probe.radius - dot(contact.point - collider.next.a, collider.next.b) - contact.depth;
  } else {
    approach =
        approach + lerp(collider.next.a - collider.last.a, collider.next.b - collider.last.b, contact.place);
    closing = (collider.next.radius - collider.last.radius) * all(kind.inside ? -1 : 1);
  }
  const V needed = contact.depth + closing + dot(approach, contact.normal);
  const V predicted = needed - dot(guess, contact.normal);
  const Mask held = hn::And(contact.depth > zero(), predicted > max_correction * all(-0.5F));
  Mask active = hn::And(near, hn::Or(predicted > zero(), held));
  if (!any(active)) return;

  if (is_convex(kind)) {
    // What only crosses the tangent plane, well to the side, goes by.
    const V3 gap = contact.normal * contact.distance, path = guess - approach;
    const V3 closest = gap + path * nearest(gap, path, per_square(path), zero3());
    const V wide = (collider.next.radius + probe.radius) * all(1.25F);
    active = hn::And(active, hn::Or(held, dot(closest, closest) < wide * wide));
  }
  const V weight = only(active, all(penalty) * body.record.heaviest);
  const V out = correction(contact.depth, max_correction), pressure = weight * out;
  add_push(cost, off_centre(lever, contact, kind, 1e-3F), contact.normal, weight,
           needed - positive(contact.depth) + out);
  cost.pressure = cost.pressure + pressure;
  // A hollow curves against the push, and would otherwise send the body from side to side.
  if (kind.inside) add(cost, point_mass(lever, hn::Min(pressure / contact.distance, weight), approach));
}

/// `lever` runs from the body's origin to the middle of its segment.
HWY_INLINE Probe probe_of(const BodyWork& body, const V3& lever, const V3& half) {
  return {body.origin + lever - half, half + half, body.record.radius, body.per_length_squared};
}

/// A body has two parts: its segment, and the ball at its start, for the lanes in which no parent holds that.
HWY_INLINE Mask is_solid(const BodyWork& body, bool start_alone) {
  const Mask solid = body.record.radius > all(-1e-9F);
  return start_alone ? hn::And(solid, is_set(body.record.holds_start)) : solid;
}

inline HWY_NOINLINE void add_contacts(const Pass& pass, const BodyWork& body, Quadratic& cost,
                                      V max_correction) {
  const V3 lever = body.axes * body.middle, middle = body.origin + lever;
  const V3 moved = body.carried + body.travel + cross(body.turn, lever);
  const V sweep = taxicab(moved) + taxicab(body.turn) * body.half_length;
  const V reach = body.half_length + body.record.radius + sweep;
  for (const bool start_alone : {false, true}) {
    const Mask solid = is_solid(body, start_alone);
    if (!any(solid)) return;
    for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
      if (!body.held_by[i]) continue;
      const ColliderKind kind = pass.shape.colliders[i];
      const Mask near = within_reach(pass.colliders[i], kind, solid, middle, reach);
      if (!any(near)) continue;
      Probe probe = probe_of(body, lever, body.axes * (body.record.end - body.middle));
      if (start_alone) probe.along = zero3();
      add_contact(body, cost, probe, pass.colliders[i], kind, near, sweep, max_correction);
    }
  }
}

/// A link is no joint of the tree. Each end goes half of the way, taking the other's guess on trust.
inline HWY_NOINLINE void add_link(const LinkRecord<V>& link, BodyWork& a, BodyWork& b, V max_correction) {
  const V3 on_a = a.axes * link.on_a, on_b = b.axes * link.on_b;
  const V3 guess_a = a.travel + cross(a.turn, on_a), guess_b = b.travel + cross(b.turn, on_b);
  const V3 before = (b.origin + on_b) - (a.origin + on_a);
  const V per_length = inverse_root(dot(before, before));
  const V3 direction = before * per_length;
  const V length = dot(before, direction);
  const V predicted = length + dot(direction, (b.carried + guess_b) - (a.carried + guess_a));
  const V standing = length - clamp(length, link.shortest, link.longest);
  const V error = predicted - clamp(predicted, link.shortest, link.longest);
  const Mask active = hn::Abs(error) > zero();
  if (!any(active)) return;
  const V most = max_correction * all(4);
  const V half =
      clamp(error, hn::Min(neg(most), error - standing), hn::Max(most, error - standing)) * all(0.5F);
  // It fades in, since it also adds to the inertia, and switching that on and off would never settle.
  const V weight =
      hn::Min(a.record.mass, b.record.mass) * all(4) * saturate(hn::Abs(error) * all(4) / max_correction);
  add_push(a.gathered, on_a, direction, weight, dot(guess_a, direction) + half);
  add_push(b.gathered, on_b, direction, weight, dot(guess_b, direction) - half);
  const V pressure = weight * hn::Abs(half);
  a.gathered.pressure = a.gathered.pressure + pressure;
  b.gathered.pressure = b.gathered.pressure + pressure;
}

/// After one pass, the output is left alone where it is less than this many metres into a collider.
inline constexpr float deep_enough = 3e-4F;

/// One Newton step of the output body's turn and slide, out of one collider. Returns the lanes that it moved.
HWY_INLINE Mask turn_out(BodyWork& body, SlideWork* slide, const Contact& contact, ColliderKind kind,
                         Mask near, bool first) {
  const Mask deep = hn::And(near, contact.depth > all(first ? 0 : deep_enough));
  if (!any(deep)) return deep;
  const V3 lever = contact.point - body.origin;
  const V3 about = cross(first ? lever : off_centre(lever, contact, kind, 0.2F), contact.normal);
  const V per_lever =
      inverse_root(hn::Max(dot(lever, lever), body.record.arm * body.record.arm * all(0.01F)));
  const V depth = only(deep, contact.depth);
  // The last two terms keep the turn small where turning does not help.
  V ease = dot(about, about) * per_lever * per_lever + all(0.004F);
  V share[3];
  for (int i = 0; slide != nullptr && i < 3; ++i) {
    const V toward = dot(slide->axis[i], contact.normal), at = slide->shown[i];
    const V room = pick(toward < zero(), at - slide->record.low[i], slide->record.high[i] - at);
    share[i] = toward * saturate(room / hn::Max(depth, all(1e-9F))) * all(100);
    ease = ease + share[i] * toward;
  }
  const V push = depth / (ease + depth * per_lever * all(0.5F));
  body.shown = pick(deep, turned(body.shown, about * (push * per_lever * per_lever)), body.shown);
  for (int i = 0; slide != nullptr && i < 3; ++i) {
    const V moved = clamp(slide->shown[i] + share[i] * push, slide->record.low[i], slide->record.high[i]);
    body.origin = body.origin + slide->axis[i] * (moved - slide->shown[i]);
    slide->shown[i] = moved;
  }
  return deep;
}

/// Takes one output body out of the colliders, leaving its parent as it is. Returns the lanes that it moved,
/// and adds to `overrun` those in which it was over half way to the middle of an outside collider.
inline HWY_NOINLINE Mask push_out(const Pass& pass, BodyWork& body, SlideWork* slide, Mask& overrun) {
  const V reach = body.half_length + body.record.radius;
  V3 lever = rotate(body.shown, body.middle);
  Mask moved = no_lanes();
  for (std::uint32_t round = 0; round < pass.data.pose_iterations; ++round) {
    bool again = false;
    for (int part = 0; part < (slide != nullptr ? 2 : 1); ++part) {
      for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
        if (!body.held_by[i]) continue;
        const ColliderKind kind = pass.shape.colliders[i];
        Mask near =
            within_reach(pass.colliders[i], kind, is_solid(body, part == 1), body.origin + lever, reach);
        if (!any(near)) continue;
        Probe probe = probe_of(body, lever, rotate(body.shown, body.record.end - body.middle));
        if (part == 1) probe.along = zero3();
        Contact contact;
        if (!touch(probe, pass.colliders[i].now, kind, all(round == 0 ? 0 : -deep_enough), near, contact))
          continue;
        const Mask deep = turn_out(body, slide, contact, kind, near, round == 0);
        if (!any(deep)) continue;
        if (is_convex(kind)) overrun = hn::Or(overrun, hn::And(deep, contact.depth > contact.distance));
        moved = hn::Or(moved, deep);
        again = true;
        lever = rotate(body.shown, body.middle);
      }
    }
    if (!again) break;
  }
  return moved;
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

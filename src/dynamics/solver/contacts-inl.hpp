// Planes, spheres and capsules: what they add to a step.
#if defined(LISSOM_DYNAMICS_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CONTACTS_INL
#undef LISSOM_DYNAMICS_CONTACTS_INL
#else
#define LISSOM_DYNAMICS_CONTACTS_INL
#endif

#include "dynamics/lanes/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// The shape that colliders hold: all within the body's radius of a segment.
struct Probe {
  V3 lever;  ///< From the body's origin to the segment's start.
  V3 start, along, middle;
};

struct Contact {
  V3 lever;   ///< From the body's origin to the point of the segment that is pushed.
  V3 normal;  ///< The way out.
  V depth;
  V distance;  ///< From a round collider's axis,
  V place;     ///< and how far along that axis the nearest point is.
};

HWY_INLINE bool is_convex(ColliderKind kind) { return kind.shape != LimitShape::plane && !kind.inside; }

/// The commonest kind of collider gets code of its own, except on the web, where size counts for more.
inline constexpr ColliderKind solid_sphere{LimitShape::sphere, false};
HWY_INLINE bool has_own_code(ColliderKind kind) {
  return !HWY_ARCH_WASM && kind.shape == LimitShape::sphere && !kind.inside;
}

/// `end` runs from the body's origin to the end of its segment.
HWY_INLINE void set_probe(Probe& probe, const BodyWork& body, const V3& end) {
  probe.along = end * body.constants.extent;
  probe.lever = end - probe.along;
  probe.start = body.origin + probe.lever;
  probe.middle = probe.start + probe.along * all(0.5F);
}

HWY_INLINE void keep_start_alone(Probe& probe) {
  probe.along = zero3();
  probe.middle = copy(probe.start);
}

/// A body has two parts: its segment, and the ball at its start, for the lanes in which no parent holds that.
HWY_INLINE Mask is_solid(const BodyWork& body, bool start_alone) {
  const Mask solid = body.constants.radius > all(-1e-9F);
  return start_alone ? hn::And(solid, is_set(body.constants.holds_start)) : solid;
}

/// Sets a round collider's axis and the sphere around it, at `place`, with room for its `sweep`.
HWY_INLINE void enclose(ColliderWork& collider, const ColliderPlace<V>& place) {
  if (collider.kind.shape == LimitShape::sphere) {
    collider.center = copy(place.a);
    collider.bound = place.radius + collider.sweep;
    return;
  }
  collider.axis = place.b - place.a;
  collider.per_axis = per_square(collider.axis);
  collider.center = place.a + collider.axis * all(0.5F);
  collider.bound = hn::Sqrt(dot(collider.axis, collider.axis)) * all(0.5F) + place.radius + collider.sweep;
}

/// The lanes in which a collider could matter to what is within `reach` of `middle`.
HWY_INLINE Mask within_reach(const ColliderWork& collider, Mask solid, const V3& middle, V reach) {
  const V3 gap = middle - collider.center;
  const V most = collider.bound + reach;
  return hn::And(solid, dot(gap, gap) < most * most);
}

/// In metres. With this much to spare, rounding cannot put a collider that a body touches out of its reach,
/// so which colliders the other lanes reach makes no difference to it.
inline constexpr float reach_margin = 1e-4F;

/// The first collider from `next` on that is within reach in any lane, or `end`.
HWY_INLINE const ColliderWork* next_within_reach(const ColliderWork* next, const ColliderWork* end,
                                                 Mask solid, const V3 middle, V reach) {
  while (next != end && !any(within_reach(*next, solid, middle, reach))) ++next;
  return next;
}

/// A bone that lies beside a long capsule is well within the sphere around it. This takes the lanes out of
/// `near` in which a plane between the two leaves them more than `room` apart, and returns whether any are
/// left.
HWY_INLINE bool may_touch(const Probe& probe, const ColliderWork& collider, const ColliderPlace<V>& place,
                          V room, Mask& near) {
  if (collider.kind.shape != LimitShape::capsule || collider.kind.inside) return true;
  const V3 from = probe.middle - place.a;
  const V3 gap = from - collider.axis * saturate(dot(from, collider.axis) * collider.per_axis);
  const V square = dot(gap, gap), apart = square - hn::Abs(dot(gap, probe.along)) * all(0.5F),
          clear = place.radius + collider.sweep + room;
  near = hn::AndNot(apart * hn::Abs(apart) > clear * clear * square, near);
  return any(near);
}

/// A plane or an inside collider is within reach of everything.
HWY_INLINE void enclose_everything(ColliderWork& collider) {
  collider.center = zero3();
  collider.bound = all(1e18F);
}

/// A start that is inside an outside collider cannot be helped from here, so the deeper it is, the further
/// along the probe the push must be. `gap` runs from the collider's axis to the start.
HWY_INLINE V beyond_buried(V along, const V3& gap, V clear, V per_length_squared) {
  const V square = dot(gap, gap);
  const Mask buried = square < clear * clear;
  if (!any(buried)) return along;
  const V least = saturate((clear - hn::Sqrt(square)) * all(4) * hn::Sqrt(per_length_squared));
  return pick(buried, hn::Max(along, least), along);
}

/// Planes and inside colliders hold the probe's far end, since the parent holds its start. Takes the lanes
/// that are more than `room` clear of an outside collider out of `near`, and returns false if that leaves
/// none.
HWY_INLINE bool touch(const BodyConstants<V>& own, const Probe& probe, const ColliderWork& collider,
                      ColliderKind kind, const ColliderPlace<V>& place, V room, Mask& near,
                      Contact& contact) {
  const V3 from = probe.start - place.a;
  contact.place = zero();
  if (kind.shape == LimitShape::plane) {
    contact = {probe.lever + probe.along, copy(place.b), own.radius - dot(from + probe.along, place.b),
               zero(), zero()};
    return true;
  }
  const V clear = place.radius + own.radius, per_probe = own.per_length_squared;
  V along = all(1);
  V3 gap;
  if (kind.shape == LimitShape::sphere) {
    if (!kind.inside)
      along = beyond_buried(saturate(neg(dot(from, probe.along) * per_probe)), from, clear, per_probe);
    gap = from + probe.along * along;
  } else {
    const V3& axis = collider.axis;
    const V from_axis = dot(from, axis), both = dot(probe.along, axis);
    const V first = from_axis * collider.per_axis, shared = both * collider.per_axis;
    if (!kind.inside) {
      // Leaning towards the far end keeps the answer steady when the two are parallel.
      const V lean = all(0.02F), from_probe = dot(from, probe.along);
      const V guess = saturate(((from_axis * shared - from_probe) * per_probe + lean) /
                               (all(1) + lean - both * shared * per_probe));
      along = saturate((saturate(first + shared * guess) * both - from_probe) * per_probe);
      along = beyond_buried(along, from - axis * saturate(first), clear, per_probe);
    }
    contact.place = saturate(first + shared * along);
    gap = from + probe.along * along - axis * contact.place;
  }
  V square = dot(gap, gap);
  if (!kind.inside) {
    near = hn::And(near, square < (clear + room) * (clear + room));
    if (!any(near)) return false;
  }
  // A bone through the very centre still needs a way out.
  if (const Mask central = square < all(1e-14F); any(central)) {
    gap = pick(central, all(Vec3{6e-8F, 5e-8F, 7e-8F}), gap);
    square = dot(gap, gap);
  }
  contact.distance = hn::Sqrt(square);
  contact.lever = probe.lever + probe.along * along;
  contact.normal = gap * (all(kind.inside ? -1 : 1) / contact.distance);
  contact.depth =
      kind.inside ? contact.distance - positive(place.radius - own.radius) : clear - contact.distance;
  return true;
}

/// Adds a penalty on a point's travel along `direction`. `about` is the point's lever across that direction.
HWY_INLINE void add_push(Quadratic& cost, const V3& about, const V3& direction, V weight, V wanted) {
  const V3 turning = about * weight, pushing = direction * weight;
  cost.torque = cost.torque + turning * wanted;
  cost.force = cost.force + pushing * wanted;
  cost.a = cost.a + upper(outer(turning, about));
  cost.b.x = cost.b.x + turning * direction.x;
  cost.b.y = cost.b.y + turning * direction.y;
  cost.b.z = cost.b.z + turning * direction.z;
  cost.c = cost.c + upper(outer(pushing, direction));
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

inline HWY_NOINLINE void add(Quadratic& HWY_RESTRICT cost, const Quadratic& HWY_RESTRICT more) {
  HWY_UNROLL(28)
  for (std::size_t i = 0; i < numbers_in<Quadratic, V>; ++i)
    rows_of(cost)[i] = rows_of(cost)[i] + rows_of(more)[i];
}

HWY_INLINE void clear(Quadratic& cost) {
  cost = {diagonal(zero()), {zero3(), zero3(), zero3()}, diagonal(zero()), zero3(), zero3(), zero()};
}

/// A bone that is exactly in line with a push would never turn aside, so where that balance is unstable, the
/// push is put at least `least` of the lever to one side. `about` is the lever across the normal, before and
/// after.
HWY_INLINE V3 off_centre(const V3& about, const Contact& contact, ColliderKind kind, float least) {
  const V3& normal = contact.normal;
  const V toward = dot(contact.lever, normal);
  const V square = dot(about, about), wanted = hn::Abs(toward) * all(least);
  Mask in_line = square < wanted * wanted;
  if (!any(in_line)) return copy(about);
  in_line = hn::And(in_line,
                    is_convex(kind) ? hn::Or(zero() > toward, toward > contact.distance) : zero() > toward);
  const V3 any_side = pick(hn::Abs(normal.z) < all(0.9F), V3{normal.y, neg(normal.x), zero()},
                           V3{normal.z, zero(), neg(normal.x)});
  const V3 side = pick(square > toward * toward * all(1e-10F), about, cross(any_side, normal));
  return pick(in_line, side * (wanted * inverse_root(dot(side, side))), about);
}

/// The first guess leaves out links and friction, which may hold a body just clear of a collider. A contact
/// that came on at full weight would then pull it across the gap, again and again, so it fades in.
HWY_INLINE V contact_weight(const BodyWork& body, Mask active, V depth, V predicted, V max_correction) {
  const V weight = only(active, body.constants.contact_penalty);
  if (!body.needs.fading) return weight;
  const V gap = clamp(neg(depth), all(1e-9F), max_correction * all(0.25F));
  const V share = pick(depth > zero(), all(1), saturate(predicted / gap));
  return weight * share * share;
}

/// The contact is found where both were before the step, so that no speed can take one through the other.
HWY_INLINE void add_contact(const BodyWork& body, Quadratic& cost, const Probe& probe,
                            const ColliderWork& collider, ColliderKind kind, Mask near, V sweep,
                            V max_correction) {
  const BodyConstants<V>& own = body.constants;
  const ColliderPlace<V>& change = collider.change;
  Contact contact;
  if (!touch(own, probe, collider, kind, collider.last, sweep + collider.sweep, near, contact)) return;
  V3 approach = change.a - body.carried;  // Of the collider, as the unknown travel sees it.
  V closing = kind.inside ? neg(change.radius) : change.radius;
  if (kind.shape == LimitShape::plane) {
    closing = dot(collider.last.a + change.a - body.origin - contact.lever, change.b);
  } else if (kind.shape == LimitShape::capsule) {
    approach = approach + (change.b - change.a) * contact.place;
  }
  const V3 about = cross(contact.lever, contact.normal);
  const V needed = contact.depth + closing + dot(approach, contact.normal);
  const V predicted = needed - dot(body.travel, contact.normal) - dot(body.turn, about);
  const Mask held = hn::And(contact.depth > zero(), predicted > max_correction * all(-0.5F));
  Mask active = hn::And(near, hn::Or(predicted > zero(), held));
  if (!any(active)) return;

  if (is_convex(kind)) {
    // What only crosses the tangent plane, well to the side, goes by.
    const V wide = (collider.last.radius + change.radius + own.radius) * all(1.25F);
    if (const Mask apart = hn::AndNot(held, hn::And(active, contact.distance > wide)); any(apart)) {
      const V3 gap = contact.normal * contact.distance,
               path = body.travel + cross(body.turn, contact.lever) - approach;
      const V3 closest = gap + path * saturate(neg(dot(gap, path) * per_square(path)));
      active = hn::AndNot(hn::And(apart, dot(closest, closest) > wide * wide), active);
    }
  }
  body.pressed = hn::Or(body.pressed, active);
  const V weight = contact_weight(body, active, contact.depth, predicted, max_correction);
  const V out = correction(contact.depth, max_correction), pressure = weight * out;
  cost.pressure = cost.pressure + pressure;
  add_push(cost, off_centre(about, contact, kind, 1e-3F), contact.normal, weight,
           needed - positive(contact.depth) + out);
  // A hollow curves against the push, and would otherwise send the body from side to side.
  if (kind.inside)
    add(cost, point_mass(contact.lever, hn::Min(pressure / contact.distance, weight), approach));
}

/// `first` is the first collider that is within reach. The body's middle moves by at most `sweep`.
inline HWY_NOINLINE void add_near_contacts(const Pass& pass, const BodyWork& body, Quadratic& cost,
                                           const ColliderWork* first, V sweep, V max_correction) {
  const BodyConstants<V>& own = body.constants;
  const ColliderWork* const all_colliders = pass.colliders.data();
  const ColliderWork* const end = all_colliders + pass.colliders.size();
  const V reach = own.half_length + own.radius + sweep + all(reach_margin);
  Probe probe;
  set_probe(probe, body, body.is_rod ? body.axis * own.end_at : body.axes * own.end);
  Mask solid = is_solid(body, false);
  const ColliderWork* next = first;
  for (bool start_alone = false;; start_alone = true) {
    for (; next != end; next = next_within_reach(next + 1, end, solid, copy(probe.middle), reach)) {
      Mask near = solid;
      if (!body.held_by[next - all_colliders]) continue;
      if (has_own_code(next->kind)) {
        add_contact(body, cost, probe, *next, solid_sphere, near, sweep, max_correction);
      } else if (may_touch(probe, *next, next->last, own.radius + sweep, near)) {
        add_contact(body, cost, probe, *next, next->kind, near, sweep, max_correction);
      }
    }
    if (start_alone || !body.needs.start) return;
    solid = is_solid(body, true);
    keep_start_alone(probe);
    next = next_within_reach(all_colliders, end, solid, copy(probe.middle), reach);
  }
}

/// `is_flying` says that the body's turn and travel are still the first guess.
HWY_INLINE void add_contacts(const Pass& pass, const BodyWork& body, Quadratic& cost, bool is_flying,
                             V max_correction) {
  const BodyConstants<V>& own = body.constants;
  const V3 lever =
      body.is_rod ? copy(body.to_center) : body.axes * own.end * (all(1) - own.extent * all(0.5F));
  const V3 travel = body.is_rod && is_flying ? copy(body.flight) : body.travel + cross(body.turn, lever);
  // Movement is measured from the anchor's, so that a runner's speed does not bring every collider within
  // reach.
  const V3 moved = body.carried - pass.bodies[0].carried + travel;
  const V sweep = hn::Sqrt(dot(moved, moved)) + taxicab(body.turn) * own.half_length;
  const ColliderWork* const end = pass.colliders.data() + pass.colliders.size();
  const V reach = own.half_length + own.radius + sweep + all(reach_margin);
  const ColliderWork* first =
      next_within_reach(pass.colliders.data(), end, is_solid(body, false), body.origin + lever, reach);
  if (first != end) add_near_contacts(pass, body, cost, first, sweep, max_correction);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

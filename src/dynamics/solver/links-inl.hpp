// What links add to a step. They are no joints of the tree, so each end is held to where the other is
// expected to go. That is as steady as an implicit spring, at the price of some inertia while it acts.
#if defined(LISSOM_DYNAMICS_LINKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_LINKS_INL
#undef LISSOM_DYNAMICS_LINKS_INL
#else
#define LISSOM_DYNAMICS_LINKS_INL
#endif

#include "dynamics/solver/friction-inl.hpp"
#include "dynamics/solver/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A one-sided constraint that fades in, since switching its stiffness on and off would never settle.
struct SoftStop {
  V push;   ///< By how much it changes the velocity that is expected.
  V share;  ///< Of its full weight. It is 1 before there is any push.

  /// `error` is what would be left after the step.
  HWY_INLINE SoftStop(V error, V max_correction) {
    const V width = max_correction * all(0.125F), part = error / width, ramp = saturate(part);
    push = ramp * (error - ramp * width * all(0.5F));
    share = saturate(part + all(1));
  }
};

/// All of a gap may be closed in one step, but only `rate` of a standing error is removed.
HWY_INLINE V to_correct(V standing, float rate, V most) {
  return hn::Min(standing, hn::Min(positive(standing) * all(rate), most));
}

HWY_INLINE void pull_tip(ClothBody& end, const Sym& stiffness, const V3& force, V pressure) {
  if (std::exchange(end.is_pulled, true)) {
    end.stiffness = end.stiffness + stiffness;
    end.force = end.force + force;
    end.pressure = end.pressure + pressure;
  } else {
    end.stiffness = upper(full(stiffness));
    end.force = copy(force);
    end.pressure = pressure;
  }
}

/// A link's two bodies, and the line between their tips.
struct Span {
  const BodyWork &a, &b;
  ClothBody &first, &second;
  V3 along;
  V length, per_length;
};

HWY_INLINE Span span_of(const Pass& pass, LinkShape link) {
  ClothBody &first = pass.cloth->bodies[link.a], &second = pass.cloth->bodies[link.b];
  const V3 along = second.tip - first.tip;
  const V square = dot(along, along), per_length = inverse_root(square);
  return {pass.bodies[link.a], pass.bodies[link.b], first, second, along, square * per_length, per_length};
}

HWY_INLINE Mask is_solid(const Span& span) {
  return hn::And(is_solid(span.a, false), is_solid(span.b, false));
}
HWY_INLINE V radius_of(const Span& span) {
  return (span.a.constants.radius + span.b.constants.radius) * all(0.5F);
}

/// Keeps the link's length in its range. Each end goes half of the way.
HWY_INLINE void tie(const Span& span, const LinkRecord<V>& link, V max_correction) {
  const V3 direction = span.along * span.per_length;
  const V first = dot(span.first.tip_pace, direction), second = dot(span.second.tip_pace, direction);
  const V most = max_correction * all(4);
  const V too_long = to_correct(span.length - link.longest, 0.5F, most) + (second - first),
          too_short = to_correct(link.shortest - span.length, 0.5F, most) - (second - first);
  if (!any(hn::Max(too_long, too_short) > max_correction * all(-0.13F))) return;
  const SoftStop taut(too_long, max_correction), squeezed(too_short, max_correction);
  const V half = (taut.push - squeezed.push) * all(0.5F);
  const V weight =
      hn::Min(span.a.constants.mass, span.b.constants.mass) * all(4) * hn::Max(taut.share, squeezed.share);
  span.a.pressed = hn::Or(span.a.pressed, is_set(weight));
  // The pull turns with the link, and the more quickly the shorter that is.
  const V pressure = weight * hn::Min(hn::Abs(half), most) *
                     clamp(span.a.constants.arm * all(2) * span.per_length, all(1), all(16));
  const Sym stiffness = along(direction, weight);
  pull_tip(span.first, stiffness, direction * (weight * (first + half)), pressure);
  pull_tip(span.second, stiffness, direction * (weight * (second - half)), pressure);
}

/// Keeps the link out of an obstacle. Each end takes as much of the push as it is near the contact.
inline HWY_NOINLINE void hold_link(const Pass& pass, const Span& span, const Obstacle& obstacle,
                                   const Contact& contact, V at, Mask near, const Step& step) {
  const V max_correction = step.max_correction;
  // Of a contact's penalty. A firm link is slow to rock on a collider, so it is firm only while it is pushed
  // along, or once it has sunk in: a soft one that is pulled taut round a leg would creep through.
  constexpr float soft = 0.18F, firm = 1.44F;
  const V sunk = saturate((contact.depth / max_correction - all(3)) * all(0.25F));
  const V firmness = step.only_pushes ? all(firm) : all(soft) + sunk * all(firm - soft);
  constexpr float rocking_damping = 0.05F;
  const ColliderWork& collider = obstacle.collider;
  const V3& normal = contact.normal;
  const V3 approach = approach_of(obstacle, contact, span.first.tip + span.along * at);
  const V3 path = lerp(span.first.tip_pace, span.second.tip_pace, at) - approach;
  const V standing = to_correct(contact.depth, 0.2F, max_correction);
  const SoftStop stop(standing + collider.change.radius - dot(path, normal), max_correction);
  Mask active = hn::And(near, is_set(stop.share));
  if (!any(active)) return;
  if (!obstacle.is_box()) active = hn::AndNot(goes_by(collider, contact, radius_of(span), path), active);
  const V weight = only(active, hn::Min(span.a.constants.contact_penalty, span.b.constants.contact_penalty) *
                                    firmness * stop.share);
  span.a.pressed = hn::Or(span.a.pressed, active);
  const V load = weight * SoftStop(standing, max_correction).push;
  const V mean = dot(path + approach, normal);
  const V friction =
      friction_of(obstacle, (span.first.record.friction + span.second.record.friction) * all(0.5F));
  for (const bool is_second : {false, true}) {
    ClothBody& end = is_second ? span.second : span.first;
    const V share = is_second ? at : all(1) - at, own = dot(end.tip_pace, normal);
    const V wanted = own + (mean - own) * all(rocking_damping) + stop.push;
    pull_tip(end, along(normal, weight * share), normal * (weight * share * wanted), load * share);
    if (step.only_pushes || !any(is_set(friction * load))) continue;
    const BodyWork& body = is_second ? span.b : span.a;
    const V3 surface = surface_velocity(pass, obstacle, contact, end.tip);
    const V drag = drag_of(body, end.lever, normal, surface, friction * load * share);
    pull_tip(end, along(normal, neg(drag)) + drag, (surface - normal * dot(surface, normal)) * drag, zero());
  }
}

HWY_INLINE void collide_link(const Pass& pass, const Span& span, const Step& step) {
  const V radius = radius_of(span);
  const V room = hn::Max(span.first.tip_sweep, span.second.tip_sweep) + step.max_correction;
  const V3 middle = span.first.tip + span.along * all(0.5F);
  const V reach = span.length * all(0.5F) + radius + room;
  const Mask solid = is_solid(span);
  each_link_obstacle(pass, span.a, span.b, [&](const Obstacle& obstacle) HWY_ATTR {
    const ColliderWork& collider = obstacle.collider;
    const Mask within = near_to(obstacle, collider.last, solid, middle, reach);
    for (int side = 0; any(within) && side < obstacle.tries(); ++side) {
      Mask near = within;
      Contact contact;
      if (V at; touch_link(span.first.tip, span.along, span.per_length * span.per_length, radius, obstacle,
                           collider.last, room + collider.sweep, side, near, contact, at))
        hold_link(pass, span, obstacle, contact, at, near, step);
    }
  });
}

/// Keeps two bodies `clear` of each other. Each goes half of the way.
inline HWY_NOINLINE void keep_apart(const Pass& pass, LinkShape pair, V clear, Mask near, V max_correction) {
  BodyWork &a = pass.bodies[pair.a], &b = pass.bodies[pair.b];
  const ClothBody &first = pass.cloth->bodies[pair.a], &second = pass.cloth->bodies[pair.b];
  const V3 from = first.probe.start - second.probe.start;
  const Nearest nearest = nearest_between(from, first.probe.along, a.constants.per_length_squared,
                                          second.probe.along, b.constants.per_length_squared, 1, 0.2F);
  const V3 on_a = first.probe.along * nearest.first, on_b = second.probe.along * nearest.second;
  Contact contact;
  set_gap(contact, from + on_a - on_b);
  const V3& normal = contact.normal;
  const V3 about_a = cross(first.probe.lever + on_a, normal),
           about_b = cross(second.probe.lever + on_b, normal);
  const V pace_a = dot(first.pace, normal) + dot(first.spin, about_a),
          pace_b = dot(second.pace, normal) + dot(second.spin, about_b);
  const SoftStop stop(to_correct(clear - contact.distance, 0.4F, max_correction) + pace_b - pace_a,
                      max_correction);
  const V weight = only(near, hn::Min(a.constants.mass, b.constants.mass) * all(6) * stop.share);
  if (!any(is_set(weight))) return;
  a.pressed = hn::Or(a.pressed, is_set(weight));
  const V half = stop.push * all(0.5F), pressure = weight * hn::Min(half, max_correction);
  // The weight is inertia too, and would keep the two swinging together.
  const V damping = ((pace_a + pace_b) * all(0.5F) - dot(pass.bodies[0].carried, normal)) * all(0.02F);
  push_body(a, about_a, normal, weight, pace_a - damping + half - dot(a.carried, normal), pressure);
  push_body(b, about_b, normal, weight, pace_b - damping - half - dot(b.carried, normal), pressure);
}

/// Leaves what links and pairs ask of each body with what it has gathered.
inline HWY_NOINLINE void add_links(const Pass& pass, const Step& step) {
  const V max_correction = step.max_correction;
  const std::span<ClothBody> bodies = pass.cloth->bodies;
  for (std::size_t i = 0; i < pass.links.size(); ++i) {
    const LinkShape link = pass.shape.links[i];
    if (link.kind == LinkKind::pair) {
      const ClothBody &first = bodies[link.a], &second = bodies[link.b];
      const V3 gap = first.probe.middle - second.probe.middle;
      const V clear = pass.links[i].shortest;
      const V most = pass.bodies[link.a].constants.half_length + pass.bodies[link.b].constants.half_length +
                     clear + first.sweep + second.sweep;
      if (const Mask near = dot(gap, gap) < most * most; any(near))
        keep_apart(pass, link, clear, near, max_correction);
      continue;
    }
    const Span span = span_of(pass, link);
    tie(span, pass.links[i], max_correction);
    if (link.kind == LinkKind::solid) collide_link(pass, span, step);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    ClothBody& end = bodies[i];
    if (!std::exchange(end.is_pulled, false)) continue;
    BodyWork& body = pass.bodies[i];
    Quadratic cost;
    cost.c = upper(full(end.stiffness));
    cost.force = end.force - end.stiffness * body.carried;
    cost.pressure = end.pressure;
    shift_to_parent<true>(cost, end.lever);
    add(gathered_by(body), cost);
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

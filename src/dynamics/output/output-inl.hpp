// Makes the output on a copy of the state: each joint is interpolated between its last two steps, put on this
// tick's pose, clamped and turned out of the colliders, root first.
#if defined(LISSOM_DYNAMICS_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_OUTPUT_INL
#undef LISSOM_DYNAMICS_OUTPUT_INL
#else
#define LISSOM_DYNAMICS_OUTPUT_INL
#endif

#include "dynamics/solver/contacts-inl.hpp"
#include "dynamics/solver/joints-inl.hpp"
#include "dynamics/solver/springs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// After one pass, the output is left alone where it is less than this many metres into a collider.
inline constexpr float deep_enough = 3e-4F;

/// One Newton step of the output body's turn and slide, out of one collider.
HWY_INLINE void turn_out(BodyWork& body, const Contact& contact, ColliderKind kind, Mask deep, bool first) {
  SlideWork* slide = body.slide;
  const V3& lever = contact.lever;
  V3 about = cross(lever, contact.normal);
  if (!first) about = off_centre(about, contact, kind, 0.2F);
  const V per_lever =
      inverse_root(hn::Max(dot(lever, lever), body.constants.arm * body.constants.arm * all(0.01F)));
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
}

HWY_INLINE Q shown_frame(const BodyWork& body) {
  return body.parent != nullptr ? on_parent(body.is_aligned, body.parent->shown, body.input.rotation)
                                : copy(body.input.rotation);
}

/// Returns how deep the lanes that it moved were, and 0 for the others. Adds to `overrun` those that were
/// over half way to the middle of an outside collider.
HWY_INLINE V push_out_of(BodyWork& body, const Probe& probe, const ColliderWork& collider, ColliderKind kind,
                         Mask near, bool first, Mask& overrun) {
  const V allowed = all(first ? 0 : deep_enough);
  Contact contact;
  if (!touch(body.constants, probe, collider, kind, collider.now, neg(allowed), near, contact)) return zero();
  const Mask deep = hn::And(near, contact.depth > allowed);
  if (!any(deep)) return zero();
  if (is_convex(kind)) overrun = hn::Or(overrun, hn::And(deep, contact.depth > contact.distance));
  turn_out(body, contact, kind, deep, first);
  return only(deep, contact.depth);
}

inline HWY_NOINLINE V push_out_of(BodyWork& body, const Probe& probe, const ColliderWork& collider, Mask near,
                                  bool first, Mask& overrun) {
  return has_own_code(collider.kind)
             ? push_out_of(body, probe, collider, solid_sphere, near, first, overrun)
             : push_out_of(body, probe, collider, collider.kind, near, first, overrun);
}

HWY_INLINE void set_shown_probe(Probe& probe, const BodyWork& body, bool start_alone) {
  set_probe(probe, body, rotate(body.shown, body.constants.end));
  if (start_alone) keep_start_alone(probe);
}

/// One pass over the colliders. Returns the greatest depth that it found, and 0 where it moved nothing.
HWY_INLINE V push_out_once(const Pass& pass, BodyWork& body, bool first, Mask& overrun) {
  const BodyConstants<V>& own = body.constants;
  const V reach = own.half_length + own.radius + all(reach_margin);
  const ColliderWork* const all_colliders = pass.colliders.data();
  const ColliderWork* const end = all_colliders + pass.colliders.size();
  V deepest = zero();
  for (int part = 0; part < (body.slide != nullptr ? 2 : 1); ++part) {
    const Mask solid = is_solid(body, part == 1);
    Probe probe;
    set_shown_probe(probe, body, part == 1);
    for (const ColliderWork* next = all_colliders;
         (next = next_within_reach(next, end, solid, copy(probe.middle), reach)) != end; ++next) {
      Mask near = solid;
      if (!body.held_by[next - all_colliders] || !may_touch(probe, *next, next->now, own.radius, near))
        continue;
      const V depth = push_out_of(body, probe, *next, near, first, overrun);
      deepest = hn::Max(deepest, depth);
      if (next + 1 != end && any(is_set(depth))) set_shown_probe(probe, body, part == 1);
    }
  }
  return deepest;
}

/// Further passes, for a body that the first has moved. One that is wedged between two colliders is pushed to
/// and fro, and only creeps along the crease, so after a few passes it keeps its momentum.
inline HWY_NOINLINE void push_out_again(const Pass& pass, BodyWork& body, Mask& overrun) {
  constexpr std::uint32_t wedged_after = 4;
  V3 momentum = zero3();
  for (std::uint32_t round = 1; round < pass.data.pose_iterations; ++round) {
    const Q before = copy(body.shown);
    if (round > wedged_after) body.shown = pick(taxicab(momentum) > zero(), turned(before, momentum), before);
    const V depth = push_out_once(pass, body, false, overrun);
    if (!any(is_set(depth))) return;
    if (round < wedged_after) continue;
    // A body that is still a centimetre deep has no way out nearby, and momentum would only throw it about.
    const V kept = only(is_set(depth), all(0.9F) * saturate(all(2) - depth * all(200)));
    momentum = small_turn(over(body.shown, before)) * kept;
  }
}

inline HWY_NOINLINE void show_slide(BodyWork& body, V fraction) {
  SlideWork& slide = *body.slide;
  aim_slide(body, shown_frame(body));
  for (int axis = 0; axis < 3; ++axis) {
    const V earlier = slide.state.earlier[axis];
    slide.shown[axis] = clamp(earlier + (slide.state.along[axis] - earlier) * fraction,
                              slide.record.low[axis], slide.record.high[axis]);
  }
  body.origin = body.origin + slide_offset(slide, slide.shown);
}

/// Returns the lanes that a collider had overrun. Sets `shown` only if colliders or a rope need it, or if
/// `whole`.
inline HWY_NOINLINE Mask show_at(const Pass& pass, V fraction, bool whole) {
  const Mask between_steps = is_set(fraction);
  for (BodyWork& body : pass.bodies) {
    const Q& earlier = body.state.earlier_bend;
    body.shown_bend = copy(earlier);
    if (any(between_steps))
      body.shown_bend = pick(between_steps, nlerp(earlier, body.state.bend, fraction), earlier);
    clamp_angles(body);
  }
  Mask overrun = no_lanes();
  if (!whole && pass.colliders.empty() && pass.shape.slides == 0 && !pass.shape.is_rope) return overrun;
  for (ColliderWork& collider : pass.colliders) {
    collider.sweep = zero();
    if (collider.kind.shape != LimitShape::plane) enclose(collider, collider.now);
    if (!is_convex(collider.kind)) enclose_everything(collider);
  }
  for (BodyWork& body : pass.bodies) {
    const BodyWork* parent = body.parent;
    body.origin = parent != nullptr ? parent->origin + rotate(parent->shown, body.input.position)
                                    : copy(body.input.position);
    body.shown = shown_frame(body) * body.shown_bend;
    if (body.slide != nullptr) show_slide(body, fraction);
    if (pass.colliders.empty() || pass.data.pose_iterations == 0) continue;
    const Mask moved = is_set(push_out_once(pass, body, true, overrun));
    if (!any(moved)) continue;
    push_out_again(pass, body, overrun);
    body.shown_bend = pick(moved, between(shown_frame(body), body.shown), body.shown_bend);
  }
  return overrun;
}

inline Mask show_cloth_at(const Pass& pass, V fraction, bool whole);

/// Interpolated bends are a step older than the colliders. In that time a fast collider gets so far into a
/// bone that the nearest way out may be behind it, so such a strand is shown a step on, level with the
/// collider.
HWY_INLINE void show(const Pass& pass, bool whole) {
  // The last two steps of a sleeping strand differ a little, and going to and fro between them would show.
  const V fraction = only(hn::Not(pass.strand.calm > all(calm_to_sleep)), pass.tick.fraction);
  const auto show_all = [&](V at) HWY_ATTR {
    return pass.cloth != nullptr ? show_cloth_at(pass, at, whole) : show_at(pass, at, whole);
  };
  const Mask overrun = show_all(fraction);
  if (any(overrun)) show_all(pick(overrun, fraction + all(1), fraction));
}

/// Nothing ever turns a rope's round body about its bone, so it would wring the skin as the character turns.
/// The bone is shown pointing the same way, with the roll of its joint.
inline HWY_NOINLINE void unroll(const Pass& pass) {
  for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
    BodyWork& body = pass.bodies[i];
    const Q frame = shown_frame(body);
    body.shown_bend = shorter_way(between(frame, body.shown));
    if (!pass.shape.joints[i].unrolled) continue;
    Half roll{body.shown_bend.w, dot(vec(body.shown_bend), body.constants.axis)};
    // A bone that is folded right back has no roll to speak of, and keeps its body's.
    roll.cos = roll.cos + positive(all(1) - squared(roll) * all(16));
    roll = unit(roll);
    body.shown_bend = body.shown_bend * quat(body.constants.axis * neg(roll.sin), roll.cos);
    body.shown = frame * body.shown_bend;
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

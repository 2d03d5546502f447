// Turns the output's links out of the colliders, and its bones out of the world's, one row of bones at a
// time.
#if defined(LISSOM_DYNAMICS_CLOTH_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_CLOTH_OUTPUT_INL
#undef LISSOM_DYNAMICS_CLOTH_OUTPUT_INL
#else
#define LISSOM_DYNAMICS_CLOTH_OUTPUT_INL
#endif

#include "dynamics/output/output-inl.hpp"
#include "dynamics/solver/links-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

HWY_INLINE void set_shown_tip(const BodyWork& body, ClothBody& own) {
  own.lever = rotate(body.shown, own.record.tip);
  own.tip = body.origin + own.lever;
}

/// Places linked strands as they are simulated. Their links and colliders often hold them past their joints'
/// limits, and clamping that away would put them somewhere else, so only a little of it is.
inline HWY_NOINLINE void place_linked(const Pass& pass, V fraction) {
  constexpr float most_clamped = 0.01F;  // Half of an angle, in radians.
  const Mask between_steps = is_set(fraction);
  for (BodyWork& body : pass.bodies) {
    const Q& earlier = body.state.earlier_bend;
    const Q bend = any(between_steps)
                       ? pick(between_steps, nlerp(earlier, body.state.bend, fraction), earlier)
                       : copy(earlier);
    body.shown_bend = copy(bend);
    clamp_angles(body);
    const V cosine = dot(bend, body.shown_bend),
            square = dot(bend, bend) * dot(body.shown_bend, body.shown_bend) - cosine * cosine;
    if (const Mask far = square > all(most_clamped * most_clamped); any(far))
      body.shown_bend =
          pick(far, nlerp(bend, body.shown_bend, all(most_clamped) * inverse_root(square)), body.shown_bend);
    const BodyWork* parent = body.parent;
    body.origin = parent != nullptr ? parent->origin + rotate(parent->shown, body.input.position)
                                    : copy(body.input.position);
    body.shown = shown_frame(body) * body.shown_bend;
    if (body.slide != nullptr) show_slide(body, fraction);
  }
}

/// Puts the `moved` lanes of a body back on its parent. Unless it is `rigid`, it points at where its tip was:
/// turning with the parent would swing a whole strand for the sake of its first bone.
inline HWY_NOINLINE void follow_parent(BodyWork& body, ClothBody& own, bool rigid) {
  V3 origin = body.parent->origin + rotate(body.parent->shown, body.input.position);
  if (body.slide != nullptr) {
    aim_slide(body, shown_frame(body));
    origin = origin + slide_offset(*body.slide, body.slide->shown);
  }
  const V3 wanted = own.tip - origin;
  const V3 turn = cross(own.lever, wanted) * inverse_root(dot(own.lever, own.lever) * dot(wanted, wanted));
  body.origin = pick(own.moved, origin, body.origin);
  body.shown =
      pick(own.moved, rigid ? shown_frame(body) * body.shown_bend : turned(body.shown, turn), body.shown);
  set_shown_tip(body, own);
}

/// One Newton step out of one collider, of the line that joins two bodies at `height` of the way to their
/// tips. A body in an earlier row stays where it is.
inline HWY_NOINLINE void turn_link_out(const Pass& pass, LinkShape link, V height, const Contact& contact,
                                       V at, Mask deep) {
  const std::size_t ends[] = {link.a, link.b};
  const std::size_t row = pass.shape.row_of(link);
  V3 turns[2];
  V ease = all(0.06F);
  for (int i = 0; i < 2; ++i) {
    const V3 lever = pass.cloth->bodies[ends[i]].lever * height;
    const V share = pass.shape.joints[ends[i]].row != row ? zero() : (i == 1 ? at : all(1) - at);
    const V3 about = cross(lever, contact.normal) * share;
    const V per_lever = per_square(lever);
    turns[i] = about * per_lever;
    // The second term keeps the turn small where turning does not help.
    ease = ease + dot(about, turns[i]) + only(deep, contact.depth) * hn::Sqrt(per_lever) * share * all(0.5F);
  }
  for (int i = 0; i < 2; ++i) {
    if (pass.shape.joints[ends[i]].row != row) continue;
    BodyWork& body = pass.bodies[ends[i]];
    ClothBody& own = pass.cloth->bodies[ends[i]];
    body.shown = pick(deep, turned(body.shown, turns[i] * (contact.depth / ease)), body.shown);
    own.linked = hn::Or(own.linked, deep);
    set_shown_tip(body, own);
  }
}

/// Tries the link, and the line across the middles of its bodies, which keeps a knee from poking through
/// between two rows.
HWY_INLINE void push_link_out(const Pass& pass, LinkShape link, Mask& overrun) {
  const Mask stirred = hn::Or(pass.cloth->bodies[link.a].stirred, pass.cloth->bodies[link.b].stirred);
  if (!any(stirred)) return;
  const Span span = span_of(pass, link);
  const V radius = radius_of(span);
  const V3 middle = span.first.tip + span.along * all(0.5F);
  const V reach =
      span.length * all(0.5F) + radius + hn::Max(span.a.constants.arm, span.b.constants.arm) * all(0.5F);
  const Mask solid = hn::And(stirred, is_solid(span));
  each_link_obstacle(pass, span.a, span.b, [&](const Obstacle& obstacle) HWY_ATTR {
    const ColliderPlace<V>& place = obstacle.collider.now;
    const Mask within = near_to(obstacle, place, solid, middle, reach);
    for (int line = 0; any(within) && line < 2 * obstacle.tries(); ++line) {
      const bool is_link = line >= obstacle.tries();
      const V height = all(is_link ? 1 : 0.5F);
      // Links are soft, and rest a little way in. The other line may use half of its thickness.
      const V allowed = all(3 * deep_enough) + radius * (all(1) - height);
      const V3 start = span.a.origin + span.first.lever * height;
      const V3 along = span.b.origin + span.second.lever * height - start;
      Mask deep = within;
      Contact contact;
      V at;
      if (!touch_link(start, along, per_square(along), radius, obstacle, place, neg(allowed),
                      line % obstacle.tries(), deep, contact, at))
        continue;
      if (is_link && !obstacle.is_box())
        overrun = hn::Or(overrun, hn::And(deep, contact.depth > contact.distance));
      contact.depth = contact.depth - allowed;
      turn_link_out(pass, link, height, contact, at, deep);
    }
  });
}

/// One round of a row's.
struct Round {
  bool is_first;
  /// A bone that is nearly in line with a push is left as it is simulated. Cloth that is sat on has no way
  /// out, and turning it aside would magnify its every movement.
  bool is_gentle;
};

/// Returns the lanes that it moved.
inline HWY_NOINLINE Mask push_bone_out_of(BodyWork& body, Probe& probe, bool start_alone,
                                          const Obstacle& obstacle, Mask near, Round round, Mask& overrun) {
  const V allowed = all(round.is_first ? 0 : deep_enough);
  Mask moved = no_lanes();
  for (int side = 0; side < obstacle.tries(); ++side) {
    Mask deep = near;
    Contact contact;
    if (!touch_bone(body, probe, obstacle, obstacle.collider.now, neg(allowed), side, deep, contact))
      continue;
    // Turning does not help near the start, which the parent holds.
    if (side == 1 && body.slide == nullptr) contact.depth = contact.depth * saturate(contact.place * all(4));
    deep = hn::And(deep, contact.depth > allowed);
    if (!any(deep)) continue;
    if (is_convex(obstacle.collider.kind) && !obstacle.is_box())
      overrun = hn::Or(overrun, hn::And(deep, contact.depth > contact.distance));
    contact.depth = contact.depth - allowed * all(0.9F);
    if (round.is_gentle && body.slide == nullptr) {
      const V3 about = cross(contact.lever, contact.normal);
      const V square = dot(about, about);
      contact.depth = contact.depth * square / (square + body.constants.arm * body.constants.arm * all(0.1F));
    }
    turn_out(body, contact, kind_for_turning(obstacle), deep, round.is_first || round.is_gentle);
    set_shown_probe(probe, body, start_alone);
    moved = hn::Or(moved, deep);
  }
  return moved;
}

/// One pass over the character's colliders, and then the world's. It tries only the `unchecked` lanes, except
/// on the world in the first round. Returns the lanes that it moved.
HWY_INLINE Mask push_bone_out(const Pass& pass, BodyWork& body, Mask unchecked, Round round, Mask& overrun) {
  if (!round.is_first && !any(unchecked)) return no_lanes();
  const V reach = body.constants.half_length + body.constants.radius + all(reach_margin);
  const std::size_t own = pass.colliders.size(), count = own + pass.cloth->world.size();
  const std::size_t begin = any(unchecked) ? 0 : own;
  Mask moved = no_lanes();
  for (int part = 0; begin < count && part < (body.slide != nullptr ? 2 : 1); ++part) {
    const Mask solid = is_solid(body, part == 1);
    Probe probe;
    set_shown_probe(probe, body, part == 1);
    for (std::size_t i = begin; i < count; ++i) {
      if (i < own && !body.held_by[i]) continue;
      const Obstacle obstacle = obstacle_at(pass, i);
      const ColliderWork& collider = obstacle.collider;
      Mask near =
          near_to(obstacle, collider.now, i < own || !round.is_first ? hn::And(solid, unchecked) : solid,
                  probe.middle, reach);
      if (any(near) && may_touch(probe, collider, collider.now, body.constants.radius, near))
        moved = hn::Or(moved, push_bone_out_of(body, probe, part == 1, obstacle, near, round, overrun));
    }
  }
  return moved;
}

/// Links give way to the character's colliders, and those to the world's. There are few rounds, so that cloth
/// which is caught between two stays near where it is simulated.
inline HWY_NOINLINE void push_row_out(const Pass& pass, std::span<const std::uint16_t> row,
                                      std::span<const std::uint16_t> links, bool is_gentle, Mask& overrun) {
  const std::uint32_t rounds = math::min(pass.data.pose_iterations, is_gentle ? 3U : 12U);
  bool is_moving = true;
  for (std::uint32_t round = 0; is_moving && round < rounds; ++round) {
    for (const std::size_t link : links) push_link_out(pass, pass.shape.links[link], overrun);
    is_moving = false;
    for (const std::size_t index : row) {
      BodyWork& body = pass.bodies[index];
      ClothBody& own = pass.cloth->bodies[index];
      own.unchecked =
          push_bone_out(pass, body, hn::Or(own.unchecked, own.linked), {round == 0, is_gentle}, overrun);
      own.stirred = hn::Or(own.unchecked, own.linked);
      own.linked = no_lanes();
      if (!any(own.stirred)) continue;
      is_moving = true;
      own.moved = hn::Or(own.moved, own.stirred);
      set_shown_tip(body, own);
    }
  }
}

/// show_at, for a strand that has a Cloth.
inline Mask show_cloth_at(const Pass& pass, V fraction, bool whole) {
  const Shape& shape = pass.shape;
  const Cloth& cloth = *pass.cloth;
  const bool is_linked = !shape.solid_links.empty();
  Mask overrun = no_lanes();
  if (is_linked) {
    place_linked(pass, fraction);
  } else {
    overrun = show_at(pass, fraction, whole || !cloth.world.empty());
  }
  if (cloth.world.empty() && (pass.colliders.empty() || !is_linked)) return overrun;
  for (std::size_t i = 0; i < obstacle_count(pass); ++i) {
    ColliderWork& collider = collider_at(pass, i);
    collider.sweep = zero();
    if (collider.kind.shape != LimitShape::plane) enclose(collider, collider.now);
    if (!is_convex(collider.kind)) enclose_everything(collider);
  }
  for (WorldWork& world : cloth.world) {
    if (world.is_box) set(world.axes, axes_of(world.final_rotation));
  }
  for (std::span<const std::uint16_t> bodies = shape.by_row, links = shape.solid_links; !bodies.empty();) {
    const std::size_t row = shape.joints[bodies[0]].row;
    std::size_t count = 0, link_count = 0;
    for (; count < bodies.size() && shape.joints[bodies[count]].row == row; ++count) {
      const std::size_t index = bodies[count], parent = shape.joints[index].parent;
      ClothBody& own = cloth.bodies[index];
      set_shown_tip(pass.bodies[index], own);
      own.moved = parent != none ? cloth.bodies[parent].moved : no_lanes();
      own.stirred = hn::Not(no_lanes());
      own.unchecked = is_linked ? own.stirred : own.moved;
      own.linked = no_lanes();
      if (any(own.moved)) follow_parent(pass.bodies[index], own, whole);
    }
    while (link_count < links.size() && shape.row_of(shape.links[links[link_count]]) == row) ++link_count;
    push_row_out(pass, bodies.first(count), links.first(link_count), is_linked && !whole, overrun);
    for (const std::size_t index : bodies.first(count)) {
      BodyWork& body = pass.bodies[index];
      cloth.bodies[index].stirred = no_lanes();
      if (const Mask moved = cloth.bodies[index].moved; any(moved))
        body.shown_bend = pick(moved, between(shown_frame(body), body.shown), body.shown_bend);
    }
    bodies = bodies.subspan(count);
    links = links.subspan(link_count);
  }
  return overrun;
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

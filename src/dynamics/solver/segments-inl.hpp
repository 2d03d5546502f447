// Finds where a segment, be it a bone or a link, is nearest to another segment or to a box.
#if defined(LISSOM_DYNAMICS_SEGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_SEGMENTS_INL
#undef LISSOM_DYNAMICS_SEGMENTS_INL
#else
#define LISSOM_DYNAMICS_SEGMENTS_INL
#endif

#include "dynamics/solver/contacts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A collider of the world.
struct WorldWork {
  ColliderWork collider;  ///< For a box, the sphere around it.
  Mask present;
  bool is_box;
  Axes axes;                   ///< A box's, where the step or the output takes it to be.
  Q rotation, final_rotation;  ///< At the last step, and at the end of the tick.
  V3 spin;                     ///< In this step.
  V3 half;
  V outrun_by;  ///< How much further it moves in this step than it is thick.
  V friction;
};

/// A collider of the character's or of the world's.
struct Obstacle {
  const ColliderWork& collider;
  const WorldWork* world;

  HWY_INLINE bool is_box() const { return world != nullptr && world->is_box; }
  /// A box is tried twice, leaning to either end of a segment, which may lie on a face and across an edge.
  HWY_INLINE int tries() const { return is_box() ? 2 : 1; }
};

/// What links, friction, self-collision and the world keep for a body. Velocities here include the anchor's.
struct ClothBody {
  ClothRecord<V> record;  ///< With its lengths scaled.
  V3 lever, tip;          ///< The end that links tie, from the body's origin and from the simulation's.
  V3 pace, spin;          ///< Of its origin, as its neighbours expect them in this step.
  V3 tip_pace;
  V tip_sweep;  ///< The most that the tip moves, as the anchor sees it.

  // What links ask of the tip's velocity.
  bool is_pulled;
  Sym stiffness;
  V3 force;
  V pressure;

  Probe probe;
  V sweep;
  V3 other_turn, other_travel;  ///< Keeps the first guess, and then the solution without friction.

  // For the output, the lanes that have been moved:
  Mask moved;      ///< at all,
  Mask unchecked;  ///< since its colliders were last tried,
  Mask stirred;    ///< in the last round,
  Mask linked;     ///< and by its links in this one.
};

/// Only strands that have links, friction, self-collision or a collider of the world nearby have one.
struct Cloth {
  std::span<ClothBody> bodies;
  std::span<WorldWork> world;
};

HWY_INLINE std::span<WorldWork> world_of(const Pass& pass) {
  return pass.cloth != nullptr ? pass.cloth->world : std::span<WorldWork>();
}

HWY_INLINE std::size_t obstacle_count(const Pass& pass) {
  return pass.colliders.size() + world_of(pass).size();
}

/// The character's colliders are numbered first, and then the world's.
HWY_INLINE Obstacle obstacle_at(const Pass& pass, std::size_t index) {
  if (index < pass.colliders.size()) return {pass.colliders[index], nullptr};
  const WorldWork& world = pass.cloth->world[index - pass.colliders.size()];
  return {world.collider, &world};
}

HWY_INLINE ColliderWork& collider_at(const Pass& pass, std::size_t index) {
  const std::size_t own = pass.colliders.size();
  return index < own ? pass.colliders[index] : pass.cloth->world[index - own].collider;
}

/// How far along two segments their nearest points are.
struct Nearest {
  V first, second;
};

/// `from` runs from the second's start to the first's. Segments that are parallel meet at `parallel` of the
/// first, and `lean` is how strongly those that are nearly so are drawn there, which keeps the answer steady.
HWY_INLINE Nearest nearest_between(const V3& from, const V3& first, V per_first, const V3& second,
                                   V per_second, float parallel, float lean) {
  const V from_second = dot(from, second), from_first = dot(from, first), both = dot(first, second);
  const V start = from_second * per_second, shared = both * per_second;
  const V guess = saturate(((from_second * shared - from_first) * per_first + all(lean * parallel)) /
                           (all(1 + lean) - both * shared * per_first));
  const V along = saturate((saturate(start + shared * guess) * both - from_first) * per_first);
  return {along, saturate(start + shared * along)};
}

/// Sets the contact's normal and distance. A segment through the very centre still needs a way out.
HWY_INLINE void set_gap(Contact& contact, const V3& given) {
  const V3 gap = pick(dot(given, given) < all(1e-14F), all(Vec3{6e-8F, 5e-8F, 7e-8F}), given);
  contact.distance = hn::Sqrt(dot(gap, gap));
  contact.normal = gap * (all(1) / contact.distance);
}

HWY_INLINE V3 magnitudes(const V3& v) { return {hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)}; }

/// Returns the signed distance of a point in a box's axes, and gives the way out.
inline HWY_NOINLINE V box_distance(const V3& point, const V3& half, V3& normal) {
  const V3 beyond = magnitudes(point) - half;
  const V3 out{positive(beyond.x), positive(beyond.y), positive(beyond.z)};
  const V most = hn::Max(hn::Max(beyond.x, beyond.y), beyond.z), square = dot(out, out);
  const Mask y = beyond.y == most, x = hn::AndNot(y, beyond.x == most), inside = most < all(1e-7F);
  const V3 face{only(x, all(1)), only(y, all(1)), only(hn::Not(hn::Or(x, y)), all(1))};
  const V per_length = inverse_root(square);
  normal = pick(inside, face, out * per_length) * V3{sign(point.x), sign(point.y), sign(point.z)};
  return pick(inside, most, square * per_length);
}

/// The distance is convex along the segment, so bisection finds its least. A spring towards the segment's end
/// (`side` 0) or its start (1) keeps the contact from jumping as the segment rocks on a face. Returns how far
/// along it the contact is, which is also its `place`, and sets all of it but its lever.
inline HWY_NOINLINE V touch_box(const WorldWork& box, const V3& from_center, const V3& segment, V radius,
                                int side, Contact& contact) {
  const V3 start = transposed_times(box.axes, from_center), along = transposed_times(box.axes, segment);
  const V lean = hn::Sqrt(dot(along, along)) * all(0.2F), home = all(side == 0 ? 1 : 0);
  V low = zero(), high = all(1);
  V3 at_low, at_high, normal;
  box_distance(start, box.half, at_low);
  box_distance(start + along, box.half, at_high);
  for (int round = 0; round < 8; ++round) {
    const V middle = (low + high) * all(0.5F);
    box_distance(start + along * middle, box.half, normal);
    const Mask falls = dot(normal, along) < lean * (home - middle);
    low = pick(falls, middle, low);
    at_low = pick(falls, normal, at_low);
    high = pick(falls, high, middle);
    at_high = pick(falls, at_high, normal);
  }
  const V first = dot(at_low, along) - lean * (home - low), last = dot(at_high, along) - lean * (home - high);
  const V share = saturate(neg(first) / hn::Max(last - first, all(1e-12F)));
  // Inside the box, the slope jumps where two faces are equally near. Without that exact place, the contact
  // would move in jerks as the segment creeps.
  const V3 change = at_high - at_low;
  const V kink = (dot(magnitudes(at_high) - magnitudes(at_low), box.half) - dot(change, start)) /
                 hn::Max(dot(change, along), all(1e-12F));
  const V at = pick(dot(change, change) > all(1.9F), clamp(kink, low, high), low + (high - low) * share);
  contact.distance = box_distance(start + along * at, box.half, normal);
  // Inside an edge, the way out is between those of its faces. Through a slab, it is back to the start's
  // side.
  normal = lerp(at_low, at_high, share);
  normal = pick(dot(normal, normal) < all(0.25F), at_low, normal);
  contact.normal = box.axes * (normal * inverse_root(dot(normal, normal)));
  contact.depth = radius - contact.distance;
  contact.place = at;
  return at;
}

/// The lanes of `solid` in which the obstacle, at `place`, could matter to what is within `reach` of
/// `middle`.
HWY_INLINE Mask near_to(const Obstacle& obstacle, const ColliderPlace<V>& place, Mask solid, const V3& middle,
                        V reach) {
  const WorldWork* world = obstacle.world;
  const ColliderWork& collider = obstacle.collider;
  const Mask near =
      within_reach(collider, world != nullptr ? hn::And(solid, world->present) : solid, middle, reach);
  if (world == nullptr || !any(near)) return near;
  if (collider.kind.shape == LimitShape::plane)
    return hn::And(near, dot(middle - place.a, place.b) < reach + collider.sweep);
  if (!world->is_box) return near;
  V3 normal;
  return hn::And(near, box_distance(transposed_times(world->axes, middle - place.a), world->half, normal) <
                           reach + collider.sweep);
}

/// `touch`, for any obstacle.
inline HWY_NOINLINE bool touch_bone(const BodyWork& body, const Probe& probe, const Obstacle& obstacle,
                                    const ColliderPlace<V>& place, V room, int side, Mask& near,
                                    Contact& contact) {
  if (!obstacle.is_box())
    return touch(body.constants, probe, obstacle.collider, obstacle.collider.kind, place, room, near,
                 contact);
  const V at =
      touch_box(*obstacle.world, probe.start - place.a, probe.along, body.constants.radius, side, contact);
  contact.lever = probe.lever + probe.along * at;
  near = hn::And(near, contact.depth > neg(room));
  return any(near);
}

/// The same for the link from `start`, and an outside collider. Its ends are enough to keep it on one side of
/// a plane, or inside a collider. Gives how far along it the contact is, instead of a lever.
HWY_INLINE bool touch_link(const V3& start, const V3& along, V per_along, V radius, const Obstacle& obstacle,
                           const ColliderPlace<V>& place, V room, int side, Mask& near, Contact& contact,
                           V& at) {
  const ColliderWork& collider = obstacle.collider;
  const V3 from = start - place.a;
  if (obstacle.is_box()) {
    at = touch_box(*obstacle.world, from, along, radius, side, contact);
    near = hn::And(near, contact.depth > neg(room));
    return any(near);
  }
  V3 gap;
  if (collider.kind.shape == LimitShape::sphere) {
    at = saturate(neg(dot(from, along) * per_along));
    contact.place = zero();
    gap = from + along * at;
  } else {
    const Nearest nearest =
        nearest_between(from, along, per_along, collider.axis, collider.per_axis, 0.5F, 0.05F);
    at = nearest.first;
    contact.place = nearest.second;
    gap = from + along * at - collider.axis * nearest.second;
  }
  const V clear = place.radius + radius;
  near = hn::And(near, dot(gap, gap) < (clear + room) * (clear + room));
  if (!any(near)) return false;
  set_gap(contact, gap);
  contact.depth = clear - contact.distance;
  return true;
}

/// Calls `visit` with each obstacle that could hold the link between two bodies.
template <class Visit>
HWY_INLINE void each_link_obstacle(const Pass& pass, const BodyWork& a, const BodyWork& b,
                                   const Visit& visit) {
  const std::size_t own = pass.colliders.size(), count = own + pass.cloth->world.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Obstacle obstacle = obstacle_at(pass, i);
    if (is_convex(obstacle.collider.kind) && (i >= own || (a.held_by[i] && b.held_by[i]))) visit(obstacle);
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

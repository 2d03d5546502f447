// Frees a strand that starts in the seam of two colliders that overlap. Each pushes it towards the other, so
// it would never get out by itself.
#if defined(LISSOM_DYNAMICS_WEDGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_WEDGES_INL
#undef LISSOM_DYNAMICS_WEDGES_INL
#else
#define LISSOM_DYNAMICS_WEDGES_INL
#endif

#include "dynamics/output/cloth_output-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

struct Overlaps {
  Mask deep;  ///< The bone is over 2 mm into some collider.
  V touched;  ///< How many outside colliders it is within 2 mm of.
};

/// For the body at its shown origin, with that `rotation`.
inline HWY_NOINLINE Overlaps overlaps_of(const Pass& pass, const BodyWork& body, const Q& rotation) {
  const V margin = all(0.002F), reach = body.constants.half_length + body.constants.radius + margin;
  Probe probe;
  set_probe(probe, body, rotate(rotation, body.constants.end));
  Overlaps found{no_lanes(), zero()};
  for (std::size_t i = 0; i < obstacle_count(pass); ++i) {
    if (i < pass.colliders.size() && !body.held_by[i]) continue;
    const Obstacle obstacle = obstacle_at(pass, i);
    const ColliderPlace<V>& place = obstacle.collider.now;
    Mask near = near_to(obstacle, place, is_solid(body, false), probe.middle, reach);
    Contact contact;
    if (!any(near) || !touch_bone(body, probe, obstacle, place, margin, 0, near, contact)) continue;
    found.deep = hn::Or(found.deep, hn::And(near, contact.depth > margin));
    if (is_convex(obstacle.collider.kind)) found.touched = found.touched + only(near, all(1));
  }
  return found;
}

/// Gives the `wedged` lanes the least bend that is clear, of a fan of them. Returns those that have one.
inline HWY_NOINLINE Mask bend_clear(const Pass& pass, BodyWork& body, Mask wedged) {
  constexpr int ways = 12, rings = 8;
  // Each way is a twelfth of a turn on from the last.
  const V cosine = all(0.8660254F), sine = all(0.5F);
  const V3 end = rotate(body.shown, body.constants.end), along = end * inverse_root(dot(end, end));
  V3 axis = pick(hn::Abs(along.z) < all(0.9F), V3{along.y, neg(along.x), zero()},
                 V3{along.z, zero(), neg(along.x)});
  axis = axis * inverse_root(dot(axis, axis));
  Mask left = wedged;
  for (int i = 0; i < ways * rings && any(left); ++i) {
    const int ring = 1 + i / ways;
    const Q rotation = turned(body.shown, axis * all(static_cast<float>(ring * (ring + 6)) * 0.04F));
    const Mask clear = hn::AndNot(overlaps_of(pass, body, rotation).deep, left);
    body.state.bend = pick(clear, shorter_way(between(shown_frame(body), rotation)), body.state.bend);
    body.state.earlier_bend = pick(clear, body.state.bend, body.state.earlier_bend);
    left = hn::AndNot(clear, left);
    axis = axis * cosine + cross(along, axis) * sine;
  }
  return hn::AndNot(left, wedged);
}

/// Comes after the whole strand has been shown, and leaves it so.
HWY_INLINE void free_from_seams(const Pass& pass, Mask starting) {
  // Each bone that is freed has the strand shown again, so this keeps a long one linear.
  constexpr float most_freed = 16;
  if (obstacle_count(pass) < 2 || pass.data.pose_iterations == 0) return;
  V freed = zero();
  for (BodyWork& body : pass.bodies) {
    const Overlaps overlaps = overlaps_of(pass, body, body.shown);
    const Mask wedged = hn::And(hn::And(starting, freed < all(most_freed)),
                                hn::And(overlaps.deep, overlaps.touched > all(1)));
    if (!any(wedged)) continue;
    const Mask bent = bend_clear(pass, body, wedged);
    freed = freed + only(bent, all(1));
    if (any(bent)) show(pass, true);
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

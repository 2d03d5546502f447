// Links between neighbouring chains: what they add to a step.
#if defined(LISSOM_DYNAMICS_LINKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_LINKS_INL
#undef LISSOM_DYNAMICS_LINKS_INL
#else
#define LISSOM_DYNAMICS_LINKS_INL
#endif

#include "dynamics/contacts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A link is no joint of the tree. Each end goes half of the way, taking the other's guess on trust.
inline HWY_NOINLINE void pull_link(LinkWork& work, BodyWork& a, BodyWork& b, V max_correction) {
  const LinkRecord<V>& link = work.record;
  const V3 on_a = a.axes * link.on_a, on_b = b.axes * link.on_b;
  const V3 before = (b.origin + on_b) - (a.origin + on_a);
  const V per_length = inverse_root(dot(before, before));
  const V3 direction = before * per_length;
  const V length = dot(before, direction);
  const V3 about_a = cross(on_a, direction), about_b = cross(on_b, direction);
  const V guess_a = dot(a.travel, direction) + dot(a.turn, about_a),
          guess_b = dot(b.travel, direction) + dot(b.turn, about_b);
  const V predicted = length + dot(direction, b.carried - a.carried) + (guess_b - guess_a);
  const V standing = length - clamp(length, link.shortest, link.longest);
  const V error = predicted - clamp(predicted, link.shortest, link.longest);
  const Mask active = hn::Abs(error) > zero();
  if (!any(active)) return;
  const V most = max_correction * all(4);
  const V half =
      clamp(error, hn::Min(neg(most), error - standing), hn::Max(most, error - standing)) * all(0.5F);
  // It fades in, since it also adds to the inertia, and switching that on and off would never settle.
  const V weight = hn::Min(a.constants.mass, b.constants.mass) * all(4) *
                   saturate(hn::Abs(error) * all(4) / max_correction);
  const V pressure = weight * hn::Abs(half);
  work.ends[0] = {a.pulls, about_a, direction, weight, guess_a + half, pressure};
  work.ends[1] = {b.pulls, about_b, direction, weight, guess_b - half, pressure};
  a.pulls = &work.ends[0];
  b.pulls = &work.ends[1];
}

/// Adds what links have left for the body, and empties its list.
inline HWY_NOINLINE void add_pulls(BodyWork& body, Quadratic& cost) {
  for (const LinkPull* pull = std::exchange(body.pulls, nullptr); pull != nullptr; pull = pull->next) {
    add_push(cost, pull->about, pull->direction, pull->weight, pull->wanted);
    cost.pressure = cost.pressure + pull->pressure;
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

// Loads the state of a vector of strands, checks it, and stores it again.
#if defined(LISSOM_DYNAMICS_STATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_STATE_INL
#undef LISSOM_DYNAMICS_STATE_INL
#else
#define LISSOM_DYNAMICS_STATE_INL
#endif

#include <cstddef>
#include <cstring>

#include "dynamics/lanes/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// NaN fails too.
HWY_INLINE Mask is_sane(V off_units, V bulk) { return hn::And(off_units < all(0.1F), bulk < all(1e7F)); }
HWY_INLINE V bulk_of(const ColliderPlace<V>& place, ColliderKind kind) {
  const V sum = taxicab(place.a) + hn::Abs(place.radius);
  return kind.shape == LimitShape::sphere ? sum : sum + taxicab(place.b);
}

/// Calls `visit` with the rows of each part of the state, their number and BodyWork::keeps_inputs, in the
/// order of the state.
template <class Visit>
HWY_INLINE void each_part(const Pass& pass, const Visit& visit) {
  visit(rows_of(pass.strand), numbers_in<StrandState<float>>, false);
  for (BodyWork& body : pass.bodies)
    visit(rows_of(body.state), numbers_in<BodyState<float>>, body.keeps_inputs);
  for (SlideWork& slide : pass.slides) visit(rows_of(slide.state), numbers_in<SlideState<float>>, false);
  for (ColliderWork& collider : pass.colliders)
    visit(rows_of(collider.last), collider.kind.state_floats(), false);
}

HWY_INLINE V bulk_of_slides(const Pass& pass) {
  V sum = zero();
  for (const SlideWork& slide : pass.slides) {
    for (int axis = 0; axis < 3; ++axis)
      sum = sum + hn::Abs(slide.state.along[axis]) + hn::Abs(slide.state.earlier[axis]);
  }
  return sum;
}

/// Returns the lanes that have started and whose state makes sense. `is_alone` says that all lanes have the
/// same state.
inline HWY_NOINLINE Mask load_state(const Pass& pass, const float* const* states, bool is_alone) {
  if (is_alone) {
    const float* next = states[0];
    each_part(pass, [&](V* rows, std::size_t count, bool /*keeps_inputs*/) HWY_ATTR {
      HWY_UNROLL(28)
      for (std::size_t i = 0; i < count; ++i) rows[i] = all(next[i]);
      next += count;
    });
  } else {
    LaneCursor<const float> cursor(states);
    each_part(pass,
              [&](V* rows, std::size_t count, bool /*keeps_inputs*/) HWY_ATTR { cursor.read(rows, count); });
  }
  StrandState<V>& strand = pass.strand;
  strand.calm = only(hn::Abs(strand.calm) < all(2), strand.calm);
  strand.quiet = only(hn::Abs(strand.quiet) < all(2 * longest_quiet), strand.quiet);
  strand.brake = only(hn::Abs(strand.brake - all(0.5F)) < all(0.501F), strand.brake);
  V off_units = zero();
  V sum = bulk_of_slides(pass) + taxicab(strand.anchor_velocity) + hn::Abs(strand.anchor_acceleration);
  for (const BodyWork& body : pass.bodies) {
    const BodyState<V>& state = body.state;
    const V squares = dot(state.rotation, state.rotation) + dot(state.bend, state.bend) +
                      dot(state.earlier_bend, state.earlier_bend) + dot(state.frame, state.frame);
    off_units = off_units + hn::Abs(squares - all(4)) + hn::Abs(state.hidden - saturate(state.hidden));
    sum = sum + dot(state.spin, state.spin) + dot(state.velocity, state.velocity) + taxicab(state.joint);
  }
  for (const ColliderWork& collider : pass.colliders) sum = sum + bulk_of(collider.last, collider.kind);
  return hn::And(is_set(strand.started), is_sane(off_units, sum));
}

/// Whatever goes wrong in a step ends up in a velocity or a bend.
HWY_INLINE Mask stayed_finite(const Pass& pass) {
  V sum = bulk_of_slides(pass);
  for (const BodyWork& body : pass.bodies)
    sum = sum + dot(body.state.velocity, body.state.velocity) + hn::Abs(body.state.bend.w);
  return sum < all(1e7F);
}

inline HWY_NOINLINE void store_state(const Pass& pass, float* const* states, bool is_alone) {
  // Most joints have no animation, and what is remembered of it need not be written again.
  constexpr std::size_t inputs = 8;
  static_assert(offsetof(BodyState<float>, frame) <= sizeof(BodyState<float>) - inputs * sizeof(float));
  if (is_alone) {
    float* next = states[0];
    each_part(pass, [&](const V* rows, std::size_t count, bool /*keeps_inputs*/) HWY_ATTR {
      HWY_UNROLL(28)
      for (std::size_t i = 0; i < count; ++i) next[i] = hn::GetLane(rows[i] + zero());
      next += count;
    });
  } else {
    LaneCursor<float> cursor(states);
    each_part(pass, [&](const V* rows, std::size_t count, bool keeps_inputs) HWY_ATTR {
      const std::size_t unchanged = keeps_inputs ? inputs : 0;
      cursor.write(rows, count - unchanged);
      cursor.skip(unchanged);
    });
  }
  if (every(is_set(pass.strand.started))) return;
  // NaN has other bits on other processors, so none is kept.
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (!(lanes_of(pass.strand.started)[lane] > 0))
      std::memset(states[lane], 0, pass.shape.state_floats() * sizeof(float));
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

// Slerp between two keyframes, with a bone in each lane. Included once for each instruction set.
#if defined(LISSOM_POSE_ARCS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_ARCS_INL
#undef LISSOM_POSE_ARCS_INL
#else
#define LISSOM_POSE_ARCS_INL
#endif

#include "clip/interval.hpp"
#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

// The series in clip/format.hpp splits into two terms that depend only on the keys, `major` and `minor`. With
// m = t (1 - t), the later key weighs t + m (1 + t) (major / 3 - t^2 minor), and the two keys together weigh
// 1 + m (major + (5 m - 2) minor).

/// The part of a slerp that does not depend on the time.
struct Arc {
  Quats<RowVector> start, change;
  RowVector major_term, minor_term;
};

HWY_INLINE Arc arc_between(const Quats<RowVector>& from, const Quats<RowVector>& to) {
  const Quats<RowVector> change{to.x - from.x, to.y - from.y, to.z - from.z, to.w - from.w};
  // The chord's squared length is twice the series' g.
  const RowVector chord = inner(change, change);
  const RowVector minor_term = chord * chord * (splat(arc[1] / 4) + chord * splat(arc[1] * arc[2] / 8));
  return {from, change, chord * splat(1.5F * arc[0]) + minor_term * splat(12), minor_term};
}

HWY_INLINE Arc load_arc(const Row* rows, std::size_t lane) {
  return {load_quats(rows, lane), load_quats(rows + arc_change_row, lane),
          hn::Load(RowTag(), rows[arc_terms_row] + lane), hn::Load(RowTag(), rows[arc_terms_row + 1] + lane)};
}

HWY_INLINE void store(const Arc& value, Row* rows, std::size_t lane) {
  store(value.start, rows, lane);
  store(value.change, rows + arc_change_row, lane);
  hn::Store(value.major_term, RowTag(), rows[arc_terms_row] + lane);
  hn::Store(value.minor_term, RowTag(), rows[arc_terms_row + 1] + lane);
}

/// The part of a slerp that depends only on the time. An arc's change has the later key's weight, and its
/// start has the sum of both keys' weights. An arc with no change therefore gives its start exactly.
struct Slerp {
  HWY_INLINE explicit Slerp(float t) : fraction(splat(t)) {
    const RowVector square = fraction * fraction;
    start_factor = fraction - square;
    start_minor = start_factor * splat(5) - splat(2);
    change_factor = (fraction - square * fraction) * splat(1.0F / 3);
    change_minor = square * splat(-3);
  }

  HWY_INLINE Quats<RowVector> along(const Arc& way) const {
    return sum(
        times(way.start, splat(1) + start_factor * (way.major_term + start_minor * way.minor_term)),
        times(way.change, fraction + change_factor * (way.major_term + change_minor * way.minor_term)));
  }

  RowVector fraction, start_factor, start_minor, change_factor, change_minor;
};

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

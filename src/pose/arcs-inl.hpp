// Slerp between two keyframes, with a bone in each lane. Included once for each instruction set.
#if defined(LISSOM_POSE_ARCS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_ARCS_INL
#undef LISSOM_POSE_ARCS_INL
#else
#define LISSOM_POSE_ARCS_INL
#endif

#include "clip/interval.hpp"
#include "pose/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

// The series in clip/format.hpp splits into two terms that depend only on the keys, `major` and `minor`. With
// m = t (1 - t), the later key weighs t + m (1 + t) (major / 3 - t^2 minor), and the two keys together weigh
// 1 + m (major + (5 m - 2) minor).

/// The part of a slerp that does not depend on the time.
template <class V>
struct Arcs {
  Quats<V> start, change;
  V major_term, minor_term;
};
using Arc = Arcs<RowVector>;

HWY_INLINE Arc arc_between(const Quats<RowVector>& from, const Quats<RowVector>& to) {
  const Quats<RowVector> change{to.x - from.x, to.y - from.y, to.z - from.z, to.w - from.w};
  // The chord's squared length is twice the series' g.
  const RowVector chord = inner(change, change);
  const RowVector minor_term = chord * chord * (splat(arc[1] / 4) + chord * splat(arc[1] * arc[2] / 8));
  return {from, change, chord * splat(1.5F * arc[0]) + minor_term * splat(12), minor_term};
}

template <class D>
HWY_INLINE Arcs<hn::Vec<D>> load_arcs(BoneLanes<D> at, const Row* rows, const Row* next) {
  return {load_quats(at, rows, next), load_quats(at, rows + arc_change_row, next + arc_change_row),
          load_row(at, rows[arc_terms_row], next[arc_terms_row]),
          load_row(at, rows[arc_terms_row + 1], next[arc_terms_row + 1])};
}

HWY_INLINE void store(const Arc& value, Row* rows, std::size_t lane) {
  store(value.start, rows, lane);
  store(value.change, rows + arc_change_row, lane);
  hn::Store(value.major_term, RowTag(), rows[arc_terms_row] + lane);
  hn::Store(value.minor_term, RowTag(), rows[arc_terms_row + 1] + lane);
}

/// The part of a slerp that depends only on the time. An arc's change has the later key's weight, and its
/// start has the sum of both keys' weights. An arc with no change therefore gives its start exactly.
template <class Widest>
struct Slerps {
  HWY_INLINE explicit Slerps(float t) : fraction(hn::Set(Widest(), t)) {
    const Widest d;
    const auto square = fraction * fraction;
    start_factor = fraction - square;
    start_minor = start_factor * hn::Set(d, 5.0F) - hn::Set(d, 2.0F);
    change_factor = (fraction - square * fraction) * hn::Set(d, 1.0F / 3);
    change_minor = square * hn::Set(d, -3.0F);
  }

  template <class V>
  HWY_INLINE Quats<V> along(const Arcs<V>& way) const {
    using D = hn::DFromV<V>;
    const V start = narrowed<D>(start_factor) * (way.major_term + narrowed<D>(start_minor) * way.minor_term);
    const V change =
        narrowed<D>(change_factor) * (way.major_term + narrowed<D>(change_minor) * way.minor_term);
    return sum(times(way.start, hn::Set(D(), 1.0F) + start),
               times(way.change, narrowed<D>(fraction) + change));
  }

  hn::Vec<Widest> fraction, start_factor, start_minor, change_factor, change_minor;
};
using Slerp = Slerps<RowTag>;

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

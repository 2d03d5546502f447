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

/// The part of a slerp that does not depend on the time.
struct Arc {
  Quats<RowVector> start, change;
  /// The squared length of `change`, which is twice the g of the series in clip/format.hpp, and the series'
  /// higher terms in it.
  RowVector chord, higher;
};

HWY_INLINE Arc arc_between(const Quats<RowVector>& from, const Quats<RowVector>& to) {
  const Quats<RowVector> change{to.x - from.x, to.y - from.y, to.z - from.z, to.w - from.w};
  const RowVector chord = inner(change, change);
  return {from, change, chord, chord * chord * (splat(1) + chord * splat(arc[2] / 2))};
}

HWY_INLINE Arc load_arc(const Row* rows, std::size_t lane) {
  return {load_quats(rows, lane), load_quats(rows + arc_change_row, lane),
          hn::Load(RowTag(), rows[arc_terms_row] + lane), hn::Load(RowTag(), rows[arc_terms_row + 1] + lane)};
}

HWY_INLINE void store(const Arc& value, Row* rows, std::size_t lane) {
  store(value.start, rows, lane);
  store(value.change, rows + arc_change_row, lane);
  hn::Store(value.chord, RowTag(), rows[arc_terms_row] + lane);
  hn::Store(value.higher, RowTag(), rows[arc_terms_row + 1] + lane);
}

/// The part of a slerp that depends only on the time. An arc's change has the later key's weight, and its
/// start has the sum of both keys' weights. An arc with no change therefore gives its start exactly.
struct Slerp {
  HWY_INLINE explicit Slerp(float t) : fraction(splat(t)) {
    const float square = t * t, product = t - square, cubic = t - square * t;
    start_linear = splat(product * (1.5F * arc[0]));
    start_higher = splat(product * (2.5F * arc[1] + product * (1.25F * arc[1])));
    change_linear = splat(cubic * (arc[0] / 2));
    change_higher = splat(cubic * (arc[1] - square * (arc[1] / 4)));
  }

  HWY_INLINE Quats<RowVector> along(const Arc& way) const {
    return sum(times(way.start, (splat(1) + start_linear * way.chord) + start_higher * way.higher),
               times(way.change, (fraction + change_linear * way.chord) + change_higher * way.higher));
  }

  RowVector fraction, start_linear, start_higher, change_linear, change_higher;
};

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

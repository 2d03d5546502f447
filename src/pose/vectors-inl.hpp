// Quaternions and vectors with a bone or a character in each lane. Included once for each instruction set.
#if defined(LISSOM_POSE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_VECTORS_INL
#undef LISSOM_POSE_VECTORS_INL
#else
#define LISSOM_POSE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "lissom/pose.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// As much of a group's row as one register holds.
using RowTag = hn::CappedTag<float, BoneGroup::width>;
using RowVector = hn::Vec<RowTag>;
inline constexpr std::size_t row_step = hn::MaxLanes(RowTag());

using Row = float[BoneGroup::width];

template <class V>
struct Quats {
  V x, y, z, w;
};

template <class V>
struct Triples {
  V x, y, z;
};

HWY_INLINE RowVector splat(float value) { return hn::Set(RowTag(), value); }

HWY_INLINE Quats<RowVector> load_quats(const Row* rows, std::size_t lane) {
  const RowTag d;
  return {hn::Load(d, rows[0] + lane), hn::Load(d, rows[1] + lane), hn::Load(d, rows[2] + lane),
          hn::Load(d, rows[3] + lane)};
}

HWY_INLINE Triples<RowVector> load_triples(const Row* rows, std::size_t lane) {
  const RowTag d;
  return {hn::Load(d, rows[0] + lane), hn::Load(d, rows[1] + lane), hn::Load(d, rows[2] + lane)};
}

HWY_INLINE void store(const Triples<RowVector>& v, Row* rows, std::size_t lane) {
  hn::Store(v.x, RowTag(), rows[0] + lane);
  hn::Store(v.y, RowTag(), rows[1] + lane);
  hn::Store(v.z, RowTag(), rows[2] + lane);
}

HWY_INLINE void store(const Quats<RowVector>& q, Row* rows, std::size_t lane) {
  store(Triples<RowVector>{q.x, q.y, q.z}, rows, lane);
  hn::Store(q.w, RowTag(), rows[3] + lane);
}

template <std::size_t Count>
HWY_INLINE void copy_rows(const Row* from, Row* to) {
  for (std::size_t lane = 0; lane < BoneGroup::width; lane += row_step) {
    if constexpr (Count == 4) store(load_quats(from, lane), to, lane);
    if constexpr (Count == 3) store(load_triples(from, lane), to, lane);
    if constexpr (Count == 1) hn::Store(hn::Load(RowTag(), *from + lane), RowTag(), *to + lane);
  }
}

template <class V>
HWY_INLINE Triples<V> sum(const Triples<V>& a, const Triples<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class V>
HWY_INLINE Triples<V> minus(const Triples<V>& a, const Triples<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class V>
HWY_INLINE Triples<V> times(const Triples<V>& a, V factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
template <class V>
HWY_INLINE V inner(const Triples<V>& a, const Triples<V>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class V>
HWY_INLINE Triples<V> outer(const Triples<V>& a, const Triples<V>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class V>
HWY_INLINE V square(const Triples<V>& a) {
  return inner(a, a);
}
template <class M, class V>
HWY_INLINE Triples<V> choose(M mask, const Triples<V>& yes, const Triples<V>& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

template <class V>
HWY_INLINE Quats<V> sum(const Quats<V>& a, const Quats<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
template <class V>
HWY_INLINE Quats<V> times(const Quats<V>& a, V factor) {
  return {a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}
template <class V>
HWY_INLINE V inner(const Quats<V>& a, const Quats<V>& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}
template <class M, class V>
HWY_INLINE Quats<V> choose(M mask, const Quats<V>& yes, const Quats<V>& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z), hn::IfThenElse(mask, yes.w, no.w)};
}
/// The quaternion product, which rotates by `b` and then by `a`.
template <class V>
HWY_INLINE Quats<V> product(const Quats<V>& a, const Quats<V>& b) {
  return {
      (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
      (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}
template <class V>
HWY_INLINE Quats<V> opposite(const Quats<V>& a) {
  return {hn::Neg(a.x), hn::Neg(a.y), hn::Neg(a.z), a.w};
}

/// Returns `value`, negated wherever `sign` is negative.
template <class V>
HWY_INLINE V flipped_by(V value, V sign) {
  return hn::Xor(value, hn::And(sign, hn::SignBit(hn::DFromV<V>())));
}

/// The epsilon is too small to change a real length, and keeps a length of zero from giving NaN.
template <class V>
HWY_INLINE V inverse_length(const Quats<V>& q) {
  const hn::DFromV<V> d;
  return hn::Set(d, 1.0F) / hn::Sqrt(inner(q, q) + hn::Set(d, 1e-30F));
}
template <class V>
HWY_INLINE Quats<V> unit(const Quats<V>& q) {
  return times(q, inverse_length(q));
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

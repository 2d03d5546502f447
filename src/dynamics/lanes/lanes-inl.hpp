// Geometry with a strand in each SIMD lane. Compiled once for each instruction set.
// Only exact operations are used, so every lane gives the bits that it would alone.
#if defined(LISSOM_DYNAMICS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_LANES_INL
#undef LISSOM_DYNAMICS_LANES_INL
#else
#define LISSOM_DYNAMICS_LANES_INL
#endif

#include <hwy/highway.h>

#include <atomic>

#include "dynamics/definition/data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, max_lanes>;
using V = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using V3 = Xyz<V>;
using Q = Xyzw<V>;
using Sym = Symmetric<V>;
using Half = HalfAngle<V>;
inline constexpr std::size_t lanes = sizeof(V) / sizeof(float);

HWY_INLINE V all(float x) { return hn::Set(Tag(), x); }
HWY_INLINE V zero() { return hn::Zero(Tag()); }
HWY_INLINE V3 all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE V3 zero3() { return {zero(), zero(), zero()}; }
HWY_INLINE Q no_turn() { return {zero(), zero(), zero(), all(1)}; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE bool every(Mask mask) { return hn::AllTrue(Tag(), mask); }
HWY_INLINE Mask no_lanes() { return hn::FirstN(Tag(), 0); }
HWY_INLINE Mask is_set(V flag) { return flag > zero(); }
HWY_INLINE V neg(V x) { return zero() - x; }
HWY_INLINE V clamp(V x, V low, V high) { return hn::Min(hn::Max(x, low), high); }
HWY_INLINE V saturate(V x) { return clamp(x, zero(), all(1)); }
HWY_INLINE V positive(V x) { return hn::Max(x, zero()); }
HWY_INLINE V pick(Mask mask, V yes, V no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE V only(Mask mask, V x) { return hn::IfThenElseZero(mask, x); }
/// 1 for either zero: the sign of a zero may depend on which idle terms the other lanes let us skip.
HWY_INLINE V sign(V x) { return pick(x < zero(), all(-1), all(1)); }
/// One over a length, given its square.
HWY_INLINE V inverse_root(V square) { return all(1) / hn::Sqrt(hn::Max(square, all(1e-20F))); }
/// Rounds what is far too small to see to zero, before it can decay into a denormal.
HWY_INLINE V snapped(V x) { return (x + all(0x1p-12F)) - all(0x1p-12F); }
HWY_INLINE float* lanes_of(V& v) { return reinterpret_cast<float*>(&v); }
HWY_INLINE const float* lanes_of(const V& v) { return reinterpret_cast<const float*>(&v); }
/// Makes the compiler read what was stored from where it is, instead of keeping a second copy on the stack.
HWY_INLINE void forget_registers() { std::atomic_signal_fence(std::memory_order_seq_cst); }

/// `base` to the power of a small whole number that is at least 1.
HWY_INLINE V power(V base, V exponent) {
  V result = base;
  for (int i = 1; any(all(static_cast<float>(i)) < exponent); ++i)
    result = pick(all(static_cast<float>(i)) < exponent, result * base, result);
  return result;
}

HWY_INLINE V3 operator+(const V3& a, const V3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE V3 operator-(const V3& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 operator*(const V3& a, V s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE V3 operator*(const V3& a, const V3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE V dot(const V3& a, const V3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE V3 cross(const V3& a, const V3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE V taxicab(const V3& v) { return hn::Abs(v.x) + hn::Abs(v.y) + hn::Abs(v.z); }
HWY_INLINE V3 lerp(const V3& a, const V3& b, V t) { return a + (b - a) * t; }
HWY_INLINE V3 pick(Mask mask, const V3& yes, const V3& no) {
  return {pick(mask, yes.x, no.x), pick(mask, yes.y, no.y), pick(mask, yes.z, no.z)};
}
HWY_INLINE V3 only(Mask mask, const V3& v) { return {only(mask, v.x), only(mask, v.y), only(mask, v.z)}; }
HWY_INLINE V per_square(const V3& v) { return all(1) / hn::Max(dot(v, v), all(1e-12F)); }
HWY_INLINE V3 snapped(const V3& v) { return {snapped(v.x), snapped(v.y), snapped(v.z)}; }
HWY_INLINE V3 no_longer_than(const V3& v, V most) {
  const V square = dot(v, v);
  const Mask over = square > most * most;
  return any(over) ? pick(over, v * (most * inverse_root(square)), v) : v;
}

/// GCC copies a struct 16 bytes at a time, and the wider loads that follow then stall.
HWY_INLINE V3 copy(const V3& v) { return {v.x, v.y, v.z}; }
HWY_INLINE Q copy(const Q& q) { return {q.x, q.y, q.z, q.w}; }

HWY_INLINE V3 vec(const Q& q) { return {q.x, q.y, q.z}; }
HWY_INLINE Q quat(const V3& v, V w) { return {v.x, v.y, v.z, w}; }
HWY_INLINE V dot(const Q& a, const Q& b) { return dot(vec(a), vec(b)) + a.w * b.w; }
HWY_INLINE Q operator*(const Q& a, V s) { return quat(vec(a) * s, a.w * s); }
HWY_INLINE Q operator*(const Q& a, const Q& b) {
  return quat(vec(b) * a.w + vec(a) * b.w + cross(vec(a), vec(b)), a.w * b.w - dot(vec(a), vec(b)));
}
/// The inverse of `a`, times `b`.
HWY_INLINE Q between(const Q& a, const Q& b) {
  return quat(vec(b) * a.w - vec(a) * b.w - cross(vec(a), vec(b)), dot(a, b));
}
/// `a` times the inverse of `b`.
HWY_INLINE Q over(const Q& a, const Q& b) {
  return quat(vec(a) * b.w - vec(b) * a.w - cross(vec(a), vec(b)), dot(a, b));
}
HWY_INLINE Q conjugate(const Q& q) { return quat(zero3() - vec(q), q.w); }
HWY_INLINE Q normalized(const Q& q) { return q * inverse_root(dot(q, q)); }
HWY_INLINE V off_unit(const Q& q) { return hn::Abs(dot(q, q) - all(1)); }
HWY_INLINE Q shorter_way(const Q& q) { return q * sign(q.w); }
HWY_INLINE Q pick(Mask mask, const Q& yes, const Q& no) {
  return quat(pick(mask, vec(yes), vec(no)), pick(mask, yes.w, no.w));
}
HWY_INLINE Q snapped(const Q& q) { return quat(snapped(vec(q)), snapped(q.w)); }
HWY_INLINE Q nlerp(const Q& a, const Q& b, V t) {
  const Q near = b * sign(dot(a, b));
  return normalized(quat(lerp(vec(a), vec(near), t), a.w + (near.w - a.w) * t));
}
HWY_INLINE V3 rotate(const Q& q, const V3& v) {
  const V3 twice = cross(vec(q), v + v);
  return v + twice * q.w + cross(vec(q), twice);
}
/// `q` after a small turn about the outer axes.
HWY_INLINE Q turned(const Q& q, const V3& turn) {
  const V3 half = turn * all(0.5F);
  return normalized(quat(vec(q) + half * q.w + cross(half, vec(q)), q.w - dot(half, vec(q))));
}
/// The axis times the angle, for a small turn.
HWY_INLINE V3 small_turn(const Q& q) { return vec(q) * pick(q.w < zero(), all(-2), all(2)); }

/// A 3x3 matrix, by columns.
struct Axes {
  V3 x, y, z;
};

/// GCC would store a whole matrix with a string instruction, which is slow to start.
HWY_INLINE void set(Axes& m, const Axes& values) {
  m.x = copy(values.x);
  m.y = copy(values.y);
  m.z = copy(values.z);
}
HWY_INLINE V3 operator*(const Axes& m, const V3& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
HWY_INLINE Axes operator+(const Axes& a, const Axes& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Axes operator-(const Axes& a, const Axes& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 transposed_times(const Axes& m, const V3& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
HWY_INLINE Axes transposed(const Axes& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
HWY_INLINE Axes outer(const V3& a, const V3& b) { return {a * b.x, a * b.y, a * b.z}; }
HWY_INLINE Axes cross(const V3& a, const Axes& m) { return {cross(a, m.x), cross(a, m.y), cross(a, m.z)}; }
HWY_INLINE Axes axes_of(const Q& q) {
  const V3 twice = vec(q) + vec(q), squares = vec(q) * twice, w = twice * q.w;
  const V xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z, one = all(1);
  return {{one - squares.y - squares.z, xy + w.z, xz - w.y},
          {xy - w.z, one - squares.x - squares.z, yz + w.x},
          {xz + w.y, yz - w.x, one - squares.x - squares.y}};
}

HWY_INLINE Sym diagonal(V x) { return {x, x, x, zero(), zero(), zero()}; }
HWY_INLINE Axes full(const Sym& m) { return {{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}; }
HWY_INLINE Sym upper(const Axes& m) { return {m.x.x, m.y.y, m.z.z, m.y.x, m.z.x, m.z.y}; }
HWY_INLINE Sym operator+(const Sym& a, const Sym& b) { return upper(full(a) + full(b)); }
HWY_INLINE Sym operator-(const Sym& a, const Sym& b) { return upper(full(a) - full(b)); }
HWY_INLINE Sym operator+(const Sym& m, V d) { return {m.xx + d, m.yy + d, m.zz + d, m.xy, m.xz, m.yz}; }
HWY_INLINE Sym operator*(const Sym& m, V s) {
  return {m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}
HWY_INLINE V3 operator*(const Sym& m, const V3& v) { return full(m) * v; }
/// A stiffness along `direction` alone.
HWY_INLINE Sym along(const V3& direction, V stiffness) {
  return upper(outer(direction * stiffness, direction));
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

// Geometry with a strand in each SIMD lane, and the transposes to and from it. Compiled once for each
// instruction set. Only exact operations are used, so every lane gives the bits that it would alone.
#if defined(LISSOM_DYNAMICS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_LANES_INL
#undef LISSOM_DYNAMICS_LANES_INL
#else
#define LISSOM_DYNAMICS_LANES_INL
#endif

#include <hwy/highway.h>

#include "dynamics/data.hpp"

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
HWY_INLINE Q conjugate(const Q& q) { return quat(zero3() - vec(q), q.w); }
HWY_INLINE Q normalized(const Q& q) { return q * inverse_root(dot(q, q)); }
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

#if HWY_TARGET != HWY_SCALAR
/// Four floats from every fourth source, each in a 128-bit block.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const float* const* sources, std::size_t at) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, sources[0] + at);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, sources + hn::MaxLanes(half), at),
                       load_blocks(half, sources, at));
  }
}

template <class D>
HWY_INLINE void store_blocks(D d, hn::Vec<D> v, float* const* targets, std::size_t at) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(v, d, targets[0] + at);
  } else {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, v), targets, at);
    store_blocks(half, hn::UpperHalf(half, v), targets + hn::MaxLanes(half), at);
  }
}

/// Transposes each 128-bit block of four vectors.
HWY_INLINE Q transposed(const Q& rows) {
  const Tag d;
  const hn::Repartition<std::uint64_t, Tag> pairs;
  const auto a = hn::BitCast(pairs, hn::InterleaveLower(d, rows.x, rows.y));
  const auto b = hn::BitCast(pairs, hn::InterleaveLower(d, rows.z, rows.w));
  const auto c = hn::BitCast(pairs, hn::InterleaveUpper(d, rows.x, rows.y));
  const auto e = hn::BitCast(pairs, hn::InterleaveUpper(d, rows.z, rows.w));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, a, b)), hn::BitCast(d, hn::InterleaveUpper(pairs, a, b)),
          hn::BitCast(d, hn::InterleaveLower(pairs, c, e)), hn::BitCast(d, hn::InterleaveUpper(pairs, c, e))};
}

/// Four floats of each lane's source.
HWY_INLINE Q load_four(const float* const* sources, std::size_t at) {
  const Tag d;
  return transposed(Q{load_blocks(d, sources, at), load_blocks(d, sources + 1, at),
                      load_blocks(d, sources + 2, at), load_blocks(d, sources + 3, at)});
}
#endif

/// Each lane of `rows` gets `count` floats from its own source.
inline HWY_NOINLINE void load_rows(const float* const* sources, std::size_t count, V* HWY_RESTRICT rows) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < count; ++i) rows[i] = all(sources[0][i]);
#else
  for (std::size_t i = 0; i < count; i += 4) {
    const Q four = load_four(sources, i);
    rows[i] = four.x;
    rows[i + 1] = four.y;
    rows[i + 2] = four.z;
    rows[i + 3] = four.w;
  }
#endif
}

/// The reverse. Adding zero gives every zero the same sign.
inline HWY_NOINLINE void store_rows(const V* HWY_RESTRICT rows, std::size_t count, float* const* targets) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < count; ++i) targets[0][i] = hn::GetLane(rows[i] + zero());
#else
  const Tag d;
  for (std::size_t i = 0; i < count; i += 4) {
    const Q four =
        transposed(Q{rows[i] + zero(), rows[i + 1] + zero(), rows[i + 2] + zero(), rows[i + 3] + zero()});
    store_blocks(d, four.x, targets, i);
    store_blocks(d, four.y, targets + 1, i);
    store_blocks(d, four.z, targets + 2, i);
    store_blocks(d, four.w, targets + 3, i);
  }
#endif
}

/// Gives every lane the same record of floats.
template <class Record, class Source>
HWY_INLINE void broadcast(Record& record, const Source& source) {
  static_assert(numbers_in<Record, V> == numbers_in<Source>);
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < numbers_in<Source>; ++i) {
    reinterpret_cast<V*>(&record)[i] = all(reinterpret_cast<const float*>(&source)[i]);
  }
}

/// `source(lane)` points to that lane's record of floats.
template <class Record, class Source>
HWY_INLINE void load(Record& record, const Source& source) {
  static_assert(numbers_in<Record, V> % 4 == 0);
  const float* sources[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane)
    sources[lane] = reinterpret_cast<const float*>(source(lane));
  load_rows(sources, numbers_in<Record, V>, reinterpret_cast<V*>(&record));
}

template <class Record, class Target>
HWY_INLINE void store(const Record& record, const Target& target) {
  float* targets[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) targets[lane] = reinterpret_cast<float*>(target(lane));
  store_rows(reinterpret_cast<const V*>(&record), numbers_in<Record, V>, targets);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

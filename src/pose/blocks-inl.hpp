// Moves groups of four floats between memory and the 128-bit blocks of a register. Included once for each
// instruction set; the scalar one has no blocks.
#if defined(LISSOM_POSE_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_BLOCKS_INL
#undef LISSOM_POSE_BLOCKS_INL
#else
#define LISSOM_POSE_BLOCKS_INL
#endif

#include "pose/vectors-inl.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

using BlockTag = hn::FixedTag<float, 4>;

/// Transposes each block's 4 x 4 numbers.
template <class V>
HWY_INLINE Quats<V> transposed(const Quats<V>& in) {
  const hn::DFromV<V> d;
  const hn::Repartition<std::uint64_t, decltype(d)> pairs;
  const auto a = hn::BitCast(pairs, hn::InterleaveLower(d, in.x, in.y));
  const auto b = hn::BitCast(pairs, hn::InterleaveLower(d, in.z, in.w));
  const auto c = hn::BitCast(pairs, hn::InterleaveUpper(d, in.x, in.y));
  const auto e = hn::BitCast(pairs, hn::InterleaveUpper(d, in.z, in.w));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, a, b)), hn::BitCast(d, hn::InterleaveUpper(pairs, a, b)),
          hn::BitCast(d, hn::InterleaveLower(pairs, c, e)), hn::BitCast(d, hn::InterleaveUpper(pairs, c, e))};
}

/// Block k comes from `source(first + 4 * k)`.
template <class D, class Source>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Source& source, std::size_t first) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, source(first));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, source, first + hn::MaxLanes(half)),
                       load_blocks(half, source, first));
  }
}

/// Block k goes to `target(first + 4 * k)`.
template <class D, class Target>
HWY_INLINE void store_blocks(D d, hn::Vec<D> v, const Target& target, std::size_t first) {
  if constexpr (hn::MaxLanes(D()) > 4) {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, v), target, first);
    store_blocks(half, hn::UpperHalf(half, v), target, first + hn::MaxLanes(half));
  } else {
    hn::StoreU(v, d, target(first));
  }
}

/// Lane k of four vectors goes to the four floats at `target(k)`.
template <class V, class Target>
HWY_INLINE void scatter(const Quats<V>& lanes, const Target& target) {
  const hn::DFromV<V> d;
  const Quats<V> blocks = transposed(lanes);
  store_blocks(d, blocks.x, target, 0);
  store_blocks(d, blocks.y, target, 1);
  store_blocks(d, blocks.z, target, 2);
  store_blocks(d, blocks.w, target, 3);
}

/// The reverse of scatter: lane k comes from the four floats at `source(k)`.
template <class D, class Source>
HWY_INLINE Quats<hn::Vec<D>> gather(D d, const Source& source) {
  return transposed(Quats<hn::Vec<D>>{load_blocks(d, source, 0), load_blocks(d, source, 1),
                                      load_blocks(d, source, 2), load_blocks(d, source, 3)});
}

/// Multiplies matrix rows, one in each block, by a matrix that is in every block. The bits are operator*'s.
template <class V>
HWY_INLINE V rows_times(V rows, const Triples<V>& right) {
  const hn::DFromV<V> d;
  // Adding -0 changes nothing, where adding 0 would change a -0.
  alignas(16) static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0U};
  const auto is_last =
      hn::MaskFromVec(hn::BitCast(d, hn::LoadDup128(hn::RebindToUnsigned<decltype(d)>(), last_lane)));
  return (hn::Broadcast<0>(rows) * right.x + hn::Broadcast<1>(rows) * right.y +
          hn::Broadcast<2>(rows) * right.z) +
         hn::IfThenElse(is_last, rows, hn::Set(d, -0.0F));
}

template <class V>
HWY_INLINE hn::Vec<BlockTag> first_block(V v) {
  if constexpr (sizeof(V) == sizeof(float[4])) {
    return v;
  } else {
    return hn::LowerHalf(v);
  }
}

/// `out` may be either input.
HWY_INLINE void multiply(const Matrix& left, const Matrix& right, Matrix& out) {
  const RowTag d;
  const BlockTag one_row;
  const Triples<RowVector> wide{hn::LoadDup128(d, right.rows[0]), hn::LoadDup128(d, right.rows[1]),
                                hn::LoadDup128(d, right.rows[2])};
  const Triples<hn::Vec<BlockTag>> narrow{first_block(wide.x), first_block(wide.y), first_block(wide.z)};
  hn::StoreU(rows_times(hn::LoadU(d, left.rows[0]), wide), d, out.rows[0]);
  for (std::size_t row = row_step / 4; row < 3; ++row)
    hn::StoreU(rows_times(hn::LoadU(one_row, left.rows[row]), narrow), one_row, out.rows[row]);
}

/// Multiplies two bones in place by their parents, with a bone in each block where a vector has two.
HWY_INLINE void multiply_pair(const Matrix& left_a, Matrix& a, const Matrix& left_b, Matrix& b) {
  if constexpr (row_step < BoneGroup::width) {
    multiply(left_a, a, a);
    multiply(left_b, b, b);
  } else {
    const auto load = [](const Matrix& low, const Matrix& high, std::size_t row) HWY_ATTR {
      return load_blocks(RowTag(), [&](std::size_t lane) { return (lane == 0 ? low : high).rows[row]; }, 0);
    };
    const Triples<RowVector> right{load(a, b, 0), load(a, b, 1), load(a, b, 2)};
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
      store_blocks(
          RowTag(), rows_times(load(left_a, left_b, row), right),
          [&](std::size_t lane) { return (lane == 0 ? a : b).rows[row]; }, 0);
    }
  }
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#else
namespace lissom::HWY_NAMESPACE {
template <class V, class Target>
HWY_INLINE void scatter(const Quats<V>& lanes, const Target& target) {
  float* four = target(0);
  for (const V value : {lanes.x, lanes.y, lanes.z, lanes.w}) *four++ = hn::GetLane(value);
}
template <class D, class Source>
HWY_INLINE Quats<hn::Vec<D>> gather(D d, const Source& source) {
  const float* four = source(0);
  return {hn::Set(d, four[0]), hn::Set(d, four[1]), hn::Set(d, four[2]), hn::Set(d, four[3])};
}
inline void multiply(const Matrix& left, const Matrix& right, Matrix& out) { out = left * right; }
inline void multiply_pair(const Matrix& left_a, Matrix& a, const Matrix& left_b, Matrix& b) {
  a = left_a * a;
  b = left_b * b;
}
}  // namespace lissom::HWY_NAMESPACE
#endif

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

/// Writes one character's skin matrices.
inline void write_palette(const Skin& skin, const Matrix* model, Matrix* out) noexcept {
  const Matrix* inverse_bind = skin.inverse_binds.data();
  for (const BoneIndex bone : skin.joints) multiply(model[bone.value], *inverse_bind++, *out++);
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

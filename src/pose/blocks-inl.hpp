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

template <bool Streaming, class V>
HWY_INLINE void write(V v, float* to) {
  Streaming ? hn::Stream(v, hn::DFromV<V>(), to) : hn::StoreU(v, hn::DFromV<V>(), to);
}

/// Block k goes to `to[4 * k] + at`.
template <class D>
HWY_INLINE void store_blocks(D d, hn::Vec<D> v, float* const* to, std::size_t at) {
  if constexpr (hn::MaxLanes(D()) > 4) {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, v), to, at);
    store_blocks(half, hn::UpperHalf(half, v), to + hn::MaxLanes(half), at);
  } else {
    hn::StoreU(v, d, *to + at);
  }
}

/// Lane k of four vectors goes to the four floats at `to[k] + at`.
template <class V>
HWY_INLINE void scatter(const Quats<V>& lanes, float* const* to, std::size_t at) {
  const hn::DFromV<V> d;
  const Quats<V> blocks = transposed(lanes);
  store_blocks(d, blocks.x, to, at);
  store_blocks(d, blocks.y, to + 1, at);
  store_blocks(d, blocks.z, to + 2, at);
  store_blocks(d, blocks.w, to + 3, at);
}

/// The reverse of scatter: lane k comes from the four floats at `source(k)`.
template <class D, class Source>
HWY_INLINE Quats<hn::Vec<D>> gather(D d, const Source& source) {
  return transposed(Quats<hn::Vec<D>>{load_blocks(d, source, 0), load_blocks(d, source, 1),
                                      load_blocks(d, source, 2), load_blocks(d, source, 3)});
}

/// Rows of a matrix, one to a block, times the matrix `right`: the same bits as operator* gives.
template <class D>
HWY_INLINE hn::Vec<D> rows_times(D d, hn::Vec<D> rows, const Matrix& right) {
  // Adding -0 changes nothing, where adding 0 would change a -0.
  alignas(16) static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0U};
  const auto is_last = hn::MaskFromVec(hn::BitCast(d, hn::LoadDup128(hn::RebindToUnsigned<D>(), last_lane)));
  return hn::Broadcast<0>(rows) * hn::LoadDup128(d, right.rows[0]) +
         hn::Broadcast<1>(rows) * hn::LoadDup128(d, right.rows[1]) +
         hn::Broadcast<2>(rows) * hn::LoadDup128(d, right.rows[2]) +
         hn::IfThenElse(is_last, rows, hn::Set(d, -0.0F));
}

/// `out` may be either input.
HWY_INLINE void multiply(const Matrix& left, const Matrix& right, Matrix& out) {
  const BlockTag one_row;
  const auto last = rows_times(one_row, hn::LoadU(one_row, left.rows[2]), right);
  const auto first = rows_times(RowTag(), hn::LoadU(RowTag(), left.rows[0]), right);
  if constexpr (row_step == 4)
    hn::StoreU(rows_times(one_row, hn::LoadU(one_row, left.rows[1]), right), one_row, out.rows[1]);
  hn::StoreU(first, RowTag(), out.rows[0]);
  hn::StoreU(last, one_row, out.rows[2]);
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#else
namespace lissom::HWY_NAMESPACE {
template <class V>
HWY_INLINE void scatter(const Quats<V>& lanes, float* const* to, std::size_t at) {
  float* four = *to + at;
  for (const V value : {lanes.x, lanes.y, lanes.z, lanes.w}) *four++ = hn::GetLane(value);
}
template <class D, class Source>
HWY_INLINE Quats<hn::Vec<D>> gather(D d, const Source& source) {
  const float* four = source(0);
  return {hn::Set(d, four[0]), hn::Set(d, four[1]), hn::Set(d, four[2]), hn::Set(d, four[3])};
}
inline void multiply(const Matrix& left, const Matrix& right, Matrix& out) { out = left * right; }
}  // namespace lissom::HWY_NAMESPACE
#endif

#endif

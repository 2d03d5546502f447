// Moves records of floats into SIMD lanes and back.
#if defined(LISSOM_DYNAMICS_TRANSPOSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_TRANSPOSES_INL
#undef LISSOM_DYNAMICS_TRANSPOSES_INL
#else
#define LISSOM_DYNAMICS_TRANSPOSES_INL
#endif

#include "dynamics/lanes/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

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

// GCC keeps a copy on the stack of each vector that it casts from integers to floats.
using Pair = std::conditional_t<HWY_ARCH_X86, double, std::uint64_t>;

/// Transposes each 128-bit block of four vectors.
HWY_INLINE Q transposed(const Q& rows) {
  const Tag d;
  const hn::Repartition<Pair, Tag> pairs;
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

HWY_INLINE void store_four(const Q& rows, float* const* targets, std::size_t at) {
  const Tag d;
  const Q four = transposed(rows);
  store_blocks(d, four.x, targets, at);
  store_blocks(d, four.y, targets + 1, at);
  store_blocks(d, four.z, targets + 2, at);
  store_blocks(d, four.w, targets + 3, at);
}
#else
HWY_INLINE Q load_four(const float* const* sources, std::size_t at) {
  return {all(sources[0][at]), all(sources[0][at + 1]), all(sources[0][at + 2]), all(sources[0][at + 3])};
}

HWY_INLINE void store_four(const Q& rows, float* const* targets, std::size_t at) {
  for (const V row : {rows.x, rows.y, rows.z, rows.w}) targets[0][at++] = hn::GetLane(row);
}
#endif

template <class Record>
HWY_INLINE V* rows_of(Record& record) {
  return reinterpret_cast<V*>(&record);
}
template <class Record>
HWY_INLINE const V* rows_of(const Record& record) {
  return reinterpret_cast<const V*>(&record);
}

/// Walks through floats that each lane has somewhere else, with the pointers in registers.
template <class Float>
class LaneCursor {
 public:
  HWY_INLINE explicit LaneCursor(Float* const* starts) {
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < lanes; ++lane) starts_[lane] = starts[lane];
  }

  /// `count` is a multiple of four.
  HWY_INLINE void read(V* rows, std::size_t count) {
#if !HWY_ARCH_WASM
    HWY_UNROLL(7)
#endif
    for (const V* end = rows + count; rows != end; rows += 4, at_ += 4) {
      const Q four = load_four(starts_, at_);
      rows[0] = four.x;
      rows[1] = four.y;
      rows[2] = four.z;
      rows[3] = four.w;
    }
  }
  /// Adding zero gives every zero the same sign.
  HWY_INLINE void write(const V* rows, std::size_t count) {
#if !HWY_ARCH_WASM
    HWY_UNROLL(5)
#endif
    for (const V* end = rows + count; rows != end; rows += 4, at_ += 4)
      store_four({rows[0] + zero(), rows[1] + zero(), rows[2] + zero(), rows[3] + zero()}, starts_, at_);
  }
  HWY_INLINE void skip(std::size_t count) { at_ += count; }

 private:
  Float* starts_[lanes];
  std::size_t at_ = 0;
};

/// Each lane of `rows` gets `count` floats from its own source.
inline HWY_NOINLINE void load_rows(const float* const* sources, std::size_t count, V* rows) {
  LaneCursor<const float>(sources).read(rows, count);
}

/// Gives every lane the same floats of a record, from `First` up to `Last`.
template <std::size_t First, std::size_t Last, class Record, class Source>
HWY_INLINE void broadcast_part(Record& record, const Source& source) {
  static_assert(numbers_in<Record, V> == numbers_in<Source> && Last <= numbers_in<Source>);
  HWY_UNROLL(48)
  for (std::size_t i = First; i < Last; ++i)
    rows_of(record)[i] = all(reinterpret_cast<const float*>(&source)[i]);
}
template <class Record, class Source>
HWY_INLINE void broadcast(Record& record, const Source& source) {
  broadcast_part<0, numbers_in<Source>>(record, source);
}

/// `source(lane)` points to that lane's record of floats.
template <class Record, class Source>
HWY_INLINE void load(Record& record, const Source& source, std::size_t count = numbers_in<Record, V>) {
  static_assert(numbers_in<Record, V> % 4 == 0);
  const float* sources[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane)
    sources[lane] = reinterpret_cast<const float*>(source(lane));
  load_rows(sources, count, rows_of(record));
}

/// One lane of a record of vectors.
template <class Floats, class Record>
HWY_INLINE Floats lane_of(const Record& record, std::size_t lane) {
  static_assert(numbers_in<Record, V> == numbers_in<Floats>);
  Floats floats;
  for (std::size_t i = 0; i < numbers_in<Floats>; ++i)
    reinterpret_cast<float*>(&floats)[i] = lanes_of(rows_of(record)[i])[lane];
  return floats;
}

/// Sets the `chosen` lanes of a record.
template <class Record>
HWY_INLINE void assign(Mask chosen, Record& record, const Record& values) {
  for (std::size_t i = 0; i < numbers_in<Record, V>; ++i)
    rows_of(record)[i] = pick(chosen, rows_of(values)[i], rows_of(record)[i]);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

// Walks a pose's groups a vector at a time, and two groups at a time where a vector holds both. Lanes never
// mix, so the bits do not depend on the width. Included once for each instruction set.
#if defined(LISSOM_POSE_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_PAIRS_INL
#undef LISSOM_POSE_PAIRS_INL
#else
#define LISSOM_POSE_PAIRS_INL
#endif

#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

/// As much of two groups' rows as one register holds.
using PairTag = hn::CappedTag<float, 2 * BoneGroup::width>;
using PairVector = hn::Vec<PairTag>;

/// The bones in one vector: those from `lane` on in `group`, and the next group's too if `D` is that wide.
template <class D>
struct BoneLanes {
  using Single = BoneLanes<RowTag>;
  static constexpr bool is_pair = hn::MaxLanes(D()) > BoneGroup::width;
  HWY_INLINE std::size_t last_group() const { return is_pair ? group + 1 : group; }
  std::size_t group, lane;
};

/// Calls `work` with the BoneLanes of each vector in the groups from `first` up to `end`.
template <class Work>
HWY_INLINE void for_each_vector(std::size_t first, std::size_t end, const Work& work) {
  if constexpr (BoneLanes<PairTag>::is_pair) {
    for (; first + 1 < end; first += 2) work(BoneLanes<PairTag>{first, 0});
    if (first < end) work(BoneLanes<RowTag>{first, 0});
  } else {
    for (; first < end; ++first) {
      for (std::size_t lane = 0; lane < BoneGroup::width; lane += row_step)
        work(BoneLanes<RowTag>{first, lane});
    }
  }
}

/// The first lanes of `v`, as many as `D` has.
template <class D, class V>
HWY_INLINE hn::Vec<D> narrowed(V v) {
  if constexpr (sizeof(V) == sizeof(hn::Vec<D>)) {
    return v;
  } else {
    return hn::LowerHalf(v);
  }
}

/// Reads a group's row. A pair also reads the `next` group's.
HWY_INLINE RowVector load_row(BoneLanes<RowTag> at, const float* row, const float* /*next*/) {
  return hn::LoadU(RowTag(), row + at.lane);
}

HWY_INLINE void store_rotations(const Quats<RowVector>& q, BoneGroup* pose, BoneLanes<RowTag> at) {
  store(q, pose[at.group].rotation, at.lane);
}

#if HWY_MAX_BYTES > 32

HWY_INLINE Quats<PairVector> paired(const Quats<RowVector>& first, const Quats<RowVector>& next) {
  const PairTag d;
  return {hn::Combine(d, next.x, first.x), hn::Combine(d, next.y, first.y), hn::Combine(d, next.z, first.z),
          hn::Combine(d, next.w, first.w)};
}

HWY_INLINE PairVector load_row(BoneLanes<PairTag> /*at*/, const float* row, const float* next) {
  return hn::Combine(PairTag(), hn::LoadU(RowTag(), next), hn::LoadU(RowTag(), row));
}

/// Two rows of a group are neighbours in memory, so they take one store.
HWY_INLINE void store_rotations(const Quats<PairVector>& q, BoneGroup* pose, BoneLanes<PairTag> at) {
  const PairTag d;
  Row *first = pose[at.group].rotation, *next = pose[at.group + 1].rotation;
  hn::StoreU(hn::ConcatLowerLower(d, q.y, q.x), d, first[0]);
  hn::StoreU(hn::ConcatLowerLower(d, q.w, q.z), d, first[2]);
  hn::StoreU(hn::ConcatUpperUpper(d, q.y, q.x), d, next[0]);
  hn::StoreU(hn::ConcatUpperUpper(d, q.w, q.z), d, next[2]);
}

#endif

template <class D>
HWY_INLINE Quats<hn::Vec<D>> load_quats(BoneLanes<D> at, const Row* rows, const Row* next) {
  return {load_row(at, rows[0], next[0]), load_row(at, rows[1], next[1]), load_row(at, rows[2], next[2]),
          load_row(at, rows[3], next[3])};
}

template <class D>
HWY_INLINE Quats<hn::Vec<D>> load_rotations(const BoneGroup* pose, BoneLanes<D> at) {
  return load_quats(at, pose[at.group].rotation, pose[at.last_group()].rotation);
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

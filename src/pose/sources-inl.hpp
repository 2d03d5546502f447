// The two kinds of pose that a kernel can read. A kernel is compiled for each, so a clip is interpolated in
// registers while it is blended. Included once for each instruction set.
#if defined(LISSOM_POSE_SOURCES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_SOURCES_INL
#undef LISSOM_POSE_SOURCES_INL
#else
#define LISSOM_POSE_SOURCES_INL
#endif

#include "pose/arcs-inl.hpp"
#include "pose/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

// Sources copy the fields that they need. The compiler must assume that a vector store changes any memory,
// and would otherwise load the fields again for each group.

/// The rotations of a pose in memory.
class StoredSource {
 public:
  HWY_INLINE explicit StoredSource(const SparsePose& pose) : groups_(pose.groups) {}

  template <class D>
  HWY_INLINE Quats<hn::Vec<D>> rotations(BoneLanes<D> at) const {
    return load_rotations(groups_, at);
  }

 private:
  const BoneGroup* groups_;
};

/// The rotations of a clip, at a time within an unpacked interval.
class IntervalSource {
 public:
  HWY_INLINE explicit IntervalSource(const Operand& sample)
      : slerp_(sample.fraction),
        interval_(reinterpret_cast<const std::byte*>(sample.interval)),
        groups_(sample.rotations) {}

  template <class D>
  HWY_INLINE Quats<hn::Vec<D>> rotations(BoneLanes<D> at) const {
    const GroupRotations &group = groups_[at.group], &next = groups_[at.last_group()];
    if (group.constant == nullptr && next.constant == nullptr)
      return slerp_.along(load_arcs(at, arc_of(group), arc_of(next)));
    if constexpr (BoneLanes<D>::is_pair) {
      using Single = typename BoneLanes<D>::Single;
      return paired(rotations(Single{at.group, 0}), rotations(Single{at.group + 1, 0}));
    } else {
      return load_quats(&group.constant->lanes, at.lane);
    }
  }

 private:
  HWY_INLINE const Row* arc_of(const GroupRotations& group) const {
    return reinterpret_cast<const Row*>(interval_ + group.arc_at);
  }

  Slerps<PairTag> slerp_;
  const std::byte* interval_;
  const GroupRotations* groups_;
};

/// Reads translations or scales, of either kind of pose. Few groups have any, so one branch for each is
/// cheap.
template <class Part>
HWY_INLINE Triples<RowVector> read_vectors(const Operand& pose, std::size_t group, std::size_t lane) {
  if (group >= Part::in(pose.own)) return load_triples(Part::rows(pose.background[group]), lane);
  if (pose.groups != nullptr) return load_triples(Part::rows(pose.groups[group]), lane);
  const Row* rows = &pose.interval[Part::first_row(pose.own) + group * lerp_rows].lanes;
  return sum(load_triples(rows, lane), times(load_triples(rows + lerp_rows / 2, lane), splat(pose.fraction)));
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

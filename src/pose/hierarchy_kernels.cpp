// Takes rotations to model space and back, with a bone in each lane. The skeleton's picks bring each bone's
// ancestor into the bone's own lane.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/hierarchy_kernels.cpp"
#include <hwy/foreach_target.h>

#include "pose/kernels.hpp"
#include "pose/picks-inl.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = BoneGroup::width;

/// The ancestors that one round of picks names, or the identity. Moves `next` past the round.
HWY_INLINE Quats<RowVector> pick_rotations(const AncestorPick*& next, const BoneGroup* pose,
                                           std::size_t lane) {
  Quats<RowVector> ancestors{splat(0), splat(0), splat(0), splat(1)};
  do {
    ancestors = Picker(next->lanes + lane).pick(pose[next->group].rotation, ancestors);
  } while (!(next++)->ends_round);
  return ancestors;
}

/// The mask's weights for the parents of a group's bones. A root keeps its weight in `own`.
HWY_INLINE RowVector pick_weights(std::span<const AncestorPick> picks, const float* mask, std::size_t lane,
                                  RowVector own) {
  for (const AncestorPick& pick : picks) {
    own = Picker(pick.lanes + lane).pick(reinterpret_cast<const Row*>(mask)[pick.group], own);
    if (pick.ends_round) break;
  }
  return own;
}

// These loops take a group's last lanes first, since the ancestors of those lanes must not have changed yet.

void accumulate(const SkeletonData& skeleton, const BoneGroup* local, std::size_t groups,
                BoneGroup* out) noexcept {
  const AncestorPick* const picks = skeleton.picks.data();
  const std::uint16_t* ends = skeleton.first_picks.data() + 1;
  const AncestorPick* next = picks;
  for (std::size_t g = 0; g < groups; ++g) {
    copy_rows<4>(local[g].rotation, out[g].rotation);
    for (const AncestorPick* end = picks + ends[g]; next != end;) {
      const AncestorPick* round = next;
      for (std::size_t lane = width; lane > 0;) {
        lane -= row_step;
        next = round;
        store(product(pick_rotations(next, out, lane), load_quats(out[g].rotation, lane)), out[g].rotation,
              lane);
      }
    }
  }
}

void separate(const SkeletonData& skeleton, const BoneGroup* model, const float* mask, std::size_t groups,
              BoneGroup* out) noexcept {
  for (std::size_t first = groups * width; first > 0;) {
    first -= row_step;
    const std::size_t g = first / width, lane = first % width;
    const std::span<const AncestorPick> picks = skeleton.picks_of(g);
    auto local = load_quats(model[g].rotation, lane);
    if (const AncestorPick* next = picks.data(); !picks.empty())
      local = unit(product(opposite(pick_rotations(next, model, lane)), local));
    if (mask != nullptr) {
      const RowVector own = hn::LoadU(RowTag(), mask + first);
      local = choose(own + pick_weights(picks, mask, lane, own) == splat(0),
                     load_quats(out[g].rotation, lane), local);
    }
    store(local, out[g].rotation, lane);
  }
}

std::size_t groups_affected(const SkeletonData& skeleton, const float* mask, float weight,
                            std::size_t groups) noexcept {
  if (mask == nullptr) return weight == 1 ? 0 : groups;
  for (std::size_t first = groups * width; first > 0;) {
    first -= row_step;
    const RowVector own = hn::LoadU(RowTag(), mask + first);
    const RowVector both =
        (own + pick_weights(skeleton.picks_of(first / width), mask, first % width, own)) * splat(weight);
    if (!hn::AllTrue(RowTag(), hn::Or(both == splat(0), both == splat(2)))) return first / width + 1;
  }
  return 0;
}

constexpr HierarchyKernels table{accumulate, separate, groups_affected};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::HierarchyKernels& lissom::hierarchy_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif

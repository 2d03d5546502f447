// Plans a prefix product over the hierarchy by pointer jumping. In each round, every bone of a group is
// multiplied by the nearest ancestor that its product lacks. An ancestor in an earlier group is complete, and
// one in the same group has doubled its reach, so a group takes four rounds at most.
#include <algorithm>
#include <array>

#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

using Ancestors = std::array<CompactIndex, BoneGroup::width>;

/// Adds one pick for each group that holds some of `ancestors`.
void add_round(Arena& arena, Ancestors ancestors, ArenaList<AncestorPick>& picks) {
  for (std::size_t first = 0; first < ancestors.size(); ++first) {
    if (!ancestors[first]) continue;
    AncestorPick pick{static_cast<std::uint16_t>(ancestors[first].value / BoneGroup::width)};
    pick.ends_round = true;
    for (std::size_t lane = 0; lane < ancestors.size(); ++lane) {
      CompactIndex& ancestor = ancestors[lane];
      const bool is_there = ancestor && ancestor.value / BoneGroup::width == pick.group;
      pick.lanes[lane] = is_there ? static_cast<std::int8_t>(ancestor.value % BoneGroup::width) : -1;
      if (is_there) ancestor = {};
      if (ancestor) pick.ends_round = false;
    }
    picks.push(arena, pick);
  }
}

}  // namespace

Status derive_ancestor_picks(SkeletonData& data) noexcept {
  ArenaList<AncestorPick> picks;
  data.first_picks = data.arena.array<std::uint16_t>(data.rest.size() + 1);
  if (data.arena.failed()) return out_of_memory();
  for (std::size_t group = 0; group < data.rest.size(); ++group) {
    const std::size_t first = group * BoneGroup::width;
    Ancestors ancestors;
    std::copy_n(&data.parents[first], math::min(ancestors.size(), data.parents.size() - first),
                ancestors.begin());
    while (ancestors != Ancestors()) {
      add_round(data.arena, ancestors, picks);
      const Ancestors before = ancestors;
      for (CompactIndex& ancestor : ancestors)
        ancestor = ancestor && ancestor.value >= first ? before[ancestor.value - first] : CompactIndex();
    }
    data.first_picks[group + 1] = static_cast<std::uint16_t>(picks.size());
  }
  data.picks = picks.items();
  return data.arena.failed() ? out_of_memory() : Status();
}

}  // namespace lissom

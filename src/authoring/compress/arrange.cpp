#include <algorithm>
#include <cstring>
#include <map>

#include "authoring/compress/plan.hpp"

namespace lissom::compression {
namespace {

/// The bones of one group that rotate.
struct Movers {
  std::size_t group = 0;
  std::vector<std::size_t> bones;
};

class Arranger {
 public:
  explicit Arranger(Plan& plan)
      : plan_(plan),
        constant_(group_count(plan.rig.size())),
        rest_(constant_.size()),
        bone_at_(plan.rig.size()) {
    const PoseView constant(constant_.data(), constant_.size() * row_lanes),
        rest(rest_.data(), constant.size());
    for (std::size_t i = plan.rig.size(); i < constant.size(); ++i) {
      constant.set(CompactIndex(i), {});
      rest.set(CompactIndex(i), {});
    }
    for (std::size_t bone = 0; bone < plan.rig.size(); ++bone) {
      const Rig::Joint& joint = plan.rig.joints[bone];
      const BonePlan& parts = plan.bones[bone];
      Transform held = parts.constant;
      if (parts.rotates) held.rotation = joint.rest.rotation;
      for (std::size_t i = 0; i < vector_components; ++i) {
        if (parts.moves[i]) component(held, i) = component(joint.rest, i);
      }
      constant.set(joint.compact, held);
      rest.set(joint.compact, joint.rest);
      bone_at_[joint.compact.value] = bone;
    }
  }

  void arrange_vectors() {
    std::vector<Lane> lanes;
    for (std::size_t row = 0; row < constant_.size() * group_rows; ++row) {
      if (row % group_rows < translation_row) continue;
      if (const Copy copy = copy_of(row, 1); copy.constant_row != Copy::at_rest)
        plan_.vector_copies.push_back(copy);
      const std::size_t index = row % group_rows - translation_row;
      for (const std::size_t bone : bones_in(row / group_rows)) {
        if (!plan_.bones[bone].moves[index]) continue;
        if (lanes.size() % row_lanes == 0) plan_.vector_blocks.emplace_back();
        VectorBlock& block = plan_.vector_blocks.back();
        std::fill(block.targets + block.lanes++, std::end(block.targets),
                  static_cast<std::uint16_t>(row * row_lanes + lane_of(bone)));
        lanes.push_back({bone, false, index});
      }
    }
    std::span<const Lane> left = lanes;
    for (VectorBlock& block : plan_.vector_blocks) {
      const int unit = unit_for(left.first(block.lanes));
      block.unit = static_cast<std::int8_t>(unit);
      for (const Lane& lane : left.first(block.lanes))
        plan_.lanes.push_back({lane.bone, false, lane.index, unit});
      left = left.subspan(block.lanes);
    }
  }

  void arrange_rotations(Compression compression) {
    std::vector<Movers> groups;
    for (std::size_t group = 0; group < constant_.size(); ++group) {
      groups.push_back({group});
      for (const std::size_t bone : bones_in(group)) {
        if (plan_.bones[bone].rotates) groups.back().bones.push_back(bone);
      }
      if (groups.back().bones.empty()) plan_.rotation_copies.push_back(copy_of(group * group_rows, 4));
    }
    std::vector<Lane> lanes;
    for (std::vector<Movers*>& members : pack(groups)) {
      if (members.size() == 1 && compression == Compression::fastest) fill_up(*members[0]);
      std::ranges::sort(members, std::greater<>(), &Movers::group);
      add_block(members, lanes);
    }
    plan_.lanes.insert(plan_.lanes.begin(), lanes.begin(), lanes.end());
  }

 private:
  std::span<const std::size_t> bones_in(std::size_t group) const {
    return std::span(bone_at_).subspan(group * row_lanes,
                                       std::min(row_lanes, bone_at_.size() - group * row_lanes));
  }
  std::size_t lane_of(std::size_t bone) const { return plan_.rig.joints[bone].compact.value % row_lanes; }

  /// Stores the rows, unless they are at rest.
  Copy copy_of(std::size_t row, std::size_t count) {
    const auto* constant = reinterpret_cast<const PoseRow*>(constant_.data()) + row;
    const auto same = [](const PoseRow& a, const PoseRow& b) { return std::ranges::equal(a.lanes, b.lanes); };
    Copy copy{static_cast<std::uint16_t>(row)};
    if (std::equal(constant, constant + count, reinterpret_cast<const PoseRow*>(rest_.data()) + row, same))
      return copy;
    copy.constant_row = static_cast<std::uint16_t>(plan_.constants.size());
    plan_.constants.insert(plan_.constants.end(), constant, constant + count);
    return copy;
  }

  /// A group that has a block nearly to itself needs no patch if its still bones take the spare lanes.
  void fill_up(Movers& movers) {
    const std::span<const std::size_t> all = bones_in(movers.group);
    if (all.size() < row_lanes || movers.bones.size() <= row_lanes / 2) return;
    movers.bones.assign(all.begin(), all.end());
    for (const std::size_t bone : all) set_rotating(plan_, bone);
  }

  /// Best fit, fullest groups first. A group is never split, so one permutation puts it in place.
  static std::vector<std::vector<Movers*>> pack(std::vector<Movers>& groups) {
    std::vector<std::vector<Movers*>> blocks;
    std::multimap<std::size_t, std::size_t> by_room;
    for (std::size_t lanes = row_lanes; lanes > 0; --lanes) {
      for (Movers& movers : groups) {
        if (movers.bones.size() != lanes) continue;
        auto fit = by_room.lower_bound(lanes);
        if (fit == by_room.end()) {
          fit = by_room.emplace(row_lanes, blocks.size());
          blocks.emplace_back();
        }
        blocks[fit->second].push_back(&movers);
        by_room.emplace(fit->first - lanes, fit->second);
        by_room.erase(fit);
      }
    }
    return blocks;
  }

  int unit_for(std::span<const Lane> lanes) const {
    float most = 0;
    for (const Lane& lane : lanes) {
      for (std::size_t frame = 0; frame < plan_.frames.size(); ++frame)
        most = math::max(most, std::fabs(plan_.value(lane, frame)));
    }
    int unit = min_unit;
    while (LaneWord::power_of_two(unit) < most * 1.01F) ++unit;
    return unit;
  }

  void add_block(const std::vector<Movers*>& members, std::vector<Lane>& lanes) {
    RotationBlock block{static_cast<std::uint16_t>(members.back()->group * group_rows)};
    std::vector<std::size_t> bones;
    for (const Movers* movers : members) {
      Patch patch{copy_of(movers->group * group_rows, movers->bones.size() < row_lanes ? 4 : 0), block.row};
      std::ranges::fill(patch.sources, Patch::constant);
      for (const std::size_t bone : movers->bones) {
        patch.sources[lane_of(bone)] = static_cast<std::int8_t>(block.lanes++);
        if (plan_.bones[bone].far_apart) block.far_apart = 1;
        bones.push_back(bone);
      }
      if (movers->bones.size() < row_lanes) plan_.patches.push_back(patch);
    }
    plan_.rotation_blocks.push_back(block);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const std::size_t bone : bones) lanes.push_back({bone, true, axis, rotation_unit});
    }
  }

  Plan& plan_;
  std::vector<BoneGroup> constant_, rest_;
  std::vector<std::size_t> bone_at_;  ///< By CompactIndex.
};

}  // namespace

void arrange(Plan& plan, Compression compression) {
  plan.lanes.clear();
  Arranger arranger(plan);
  arranger.arrange_vectors();
  arranger.arrange_rotations(compression);
}

}  // namespace lissom::compression

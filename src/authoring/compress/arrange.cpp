#include <algorithm>
#include <cstring>
#include <map>

#include "authoring/compress/plan.hpp"

namespace lissom::compression {
namespace {

/// A row of the pose, or a rotation's four, that differs from rest.
struct Changed {
  Patch patch;
  std::vector<std::size_t> bones;  ///< Those that move, by lane.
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

  void arrange(bool rotation, std::vector<Block>& blocks, std::vector<Patch>& patches) {
    std::vector<Changed> changed = changed_rows(rotation);
    for (std::vector<Changed*>& members : pack(changed)) {
      // The block is decoded into its lowest row, which every LOD that needs the block has.
      std::ranges::sort(members, {}, [](const Changed* row) { return row->patch.row; });
      blocks.push_back(add_block(members, rotation));
      for (std::size_t i = members.size(); i-- > 0;) {
        if (members[i]->bones.size() < row_lanes) patches.push_back(members[i]->patch);
      }
    }
    for (const Changed& row : changed) {
      if (row.bones.empty()) patches.push_back(row.patch);
    }
  }

 private:
  std::vector<Changed> changed_rows(bool rotation) {
    const auto* constant = reinterpret_cast<const PoseRow*>(constant_.data());
    const auto* rest = reinterpret_cast<const PoseRow*>(rest_.data());
    const std::size_t height = rotation ? 4 : 1;
    std::vector<Changed> changed;
    for (std::size_t row = 0; row < constant_.size() * group_rows; ++row) {
      const std::size_t part = row % group_rows, first = row / group_rows * row_lanes;
      if (rotation ? part != 0 : part < translation_row) continue;
      Changed here{{static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(row)}, {}};
      for (std::size_t lane = 0; lane < row_lanes && first + lane < bone_at_.size(); ++lane) {
        const BonePlan& parts = plan_.bones[bone_at_[first + lane]];
        if (!(rotation ? parts.rotates : parts.moves[part - translation_row])) continue;
        here.patch.moving |= 1U << lane;
        here.bones.push_back(bone_at_[first + lane]);
      }
      const auto same = [](const PoseRow& a, const PoseRow& b) {
        return std::ranges::equal(a.lanes, b.lanes);
      };
      if (!std::equal(constant + row, constant + row + height, rest + row, same)) {
        here.patch.constant_row = static_cast<std::uint16_t>(plan_.constants.size());
        plan_.constants.insert(plan_.constants.end(), constant + row, constant + row + height);
      }
      if (!here.bones.empty() || here.patch.constant_row != Patch::at_rest)
        changed.push_back(std::move(here));
    }
    return changed;
  }

  /// Best fit, fullest rows first. A row is never split, so one permutation puts it in place.
  static std::vector<std::vector<Changed*>> pack(std::vector<Changed>& changed) {
    std::vector<std::vector<Changed*>> blocks;
    std::multimap<std::size_t, std::size_t> by_room;
    for (std::size_t lanes = row_lanes; lanes > 0; --lanes) {
      for (Changed& row : changed) {
        if (row.bones.size() != lanes) continue;
        auto fit = by_room.lower_bound(lanes);
        if (fit == by_room.end()) {
          fit = by_room.emplace(row_lanes, blocks.size());
          blocks.emplace_back();
        }
        blocks[fit->second].push_back(&row);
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

  Block add_block(std::span<Changed* const> members, bool rotation) {
    Block block{members[0]->patch.row};
    std::vector<Lane> lanes;
    for (Changed* row : members) {
      row->patch.block_row = block.row;
      row->patch.first_lane = static_cast<std::uint8_t>(lanes.size());
      for (const std::size_t bone : row->bones) {
        lanes.push_back({bone, rotation, rotation ? 0 : row->patch.row % group_rows - translation_row});
        if (rotation && plan_.bones[bone].far_apart) block.detail = 1;
      }
    }
    block.lanes = static_cast<std::uint8_t>(lanes.size());
    const int unit = rotation ? rotation_unit : unit_for(lanes);
    if (!rotation) block.detail = static_cast<std::int8_t>(unit);
    for (std::size_t axis = 0; axis < (rotation ? 3U : 1U); ++axis) {
      for (const Lane& lane : lanes) plan_.lanes.push_back({lane.bone, rotation, lane.index + axis, unit});
    }
    return block;
  }

  Plan& plan_;
  std::vector<BoneGroup> constant_, rest_;
  std::vector<std::size_t> bone_at_;  ///< By CompactIndex.
};

}  // namespace

void arrange(Plan& plan) {
  plan.lanes.clear();
  Arranger arranger(plan);
  arranger.arrange(true, plan.rotation_blocks, plan.rotation_patches);
  arranger.arrange(false, plan.vector_blocks, plan.vector_patches);
}

}  // namespace lissom::compression

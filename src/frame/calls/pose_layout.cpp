#include "lissom/pose_layout.hpp"

#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/calls/character_list.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

/// Fills in the stride between characters, and fails unless the last item ends within `size` bytes.
Status fit_channel(PoseChannel& channel, std::string_view name, std::size_t item, std::size_t bones,
                   std::size_t count, std::size_t size) {
  if (channel.bone_stride == 0) {
    channel = {};
    return {};
  }
  if (channel.bone_stride < item || (channel.character_stride != 0 && channel.character_stride < item))
    return Error(ErrorCode::bad_argument, "a ", name, " takes ", item,
                 " bytes, which is more than its stride");
  // Doubles cannot overflow here, and are exact for any buffer that can exist.
  const auto wide = [](std::size_t number) { return static_cast<double>(number); };
  const double each = channel.character_stride != 0 ? wide(channel.character_stride)
                                                    : wide(channel.bone_stride) * wide(bones);
  const double end = wide(channel.offset) + wide(channel.bone_stride) * wide(bones - 1) +
                     each * wide(count - 1) + wide(item);
  if (end > wide(size)) {
    return Error(ErrorCode::bad_argument, "the buffer holds ", size, " bytes, and the last ", name,
                 " ends at ", static_cast<std::int64_t>(math::min(end, 1e18)));
  }
  if (channel.character_stride == 0) channel.character_stride = channel.bone_stride * bones;
  return {};
}

std::size_t slot_count(const PoseLayout& layout, const Skeleton& skeleton) {
  return layout.bones.empty() ? skeleton.bone_count() : layout.bones.size();
}

Result<PoseLayout> fit_layout(PoseLayout layout, const Skeleton& skeleton, std::size_t count,
                              std::size_t size) {
  for (const BoneIndex bone : layout.bones) {
    if (bone && bone.value >= skeleton.bone_count()) {
      return Error(ErrorCode::bad_argument, "the layout has bone ", bone.value, "; there are ",
                   skeleton.bone_count());
    }
  }
  if (layout.translation.bone_stride == 0 && layout.rotation.bone_stride == 0 &&
      layout.scale.bone_stride == 0)
    return Error(ErrorCode::bad_argument, "the layout has no channel with a bone_stride");
  const std::size_t number = layout.doubles ? sizeof(double) : sizeof(float);
  const std::size_t bones = slot_count(layout, skeleton);
  LISSOM_TRY(fit_channel(layout.translation, "translation", 3 * number, bones, count, size));
  LISSOM_TRY(fit_channel(layout.rotation, "rotation", 4 * number, bones, count, size));
  LISSOM_TRY(fit_channel(layout.scale, "scale", 3 * number, bones, count, size));
  return layout;
}

template <class Number, class... Parts>
LISSOM_INLINE void store_numbers(std::byte* to, Parts... parts) {
  const auto store = [&to](Number number) {
    std::memcpy(to, &number, sizeof number);
    to += sizeof number;
  };
  (store(parts), ...);
}

/// Writes the pose at `index` in the buffer. `get` gives the transform for a CompactIndex.
template <class Number, class Get>
void write_slots(const Skeleton& skeleton, const PoseLayout layout, std::size_t index, std::byte* out,
                 const Get get) {
  const CompactIndex* compact = skeleton.data().compact_of_bone.data();
  const auto start = [&](const PoseChannel& channel) {
    return channel.offset + index * channel.character_stride;
  };
  std::size_t translation = start(layout.translation), rotation = start(layout.rotation),
              scale = start(layout.scale);
  for (std::size_t slot = 0, slots = slot_count(layout, skeleton); slot < slots; ++slot) {
    if (const BoneIndex bone = layout.bones.empty() ? BoneIndex(slot) : layout.bones[slot]) {
      const auto [t, q, s] = get(compact[bone.value]);
      if (layout.translation.bone_stride != 0) store_numbers<Number>(out + translation, t.x, t.y, t.z);
      if (layout.rotation.bone_stride != 0) {
        layout.w_first ? store_numbers<Number>(out + rotation, q.w, q.x, q.y, q.z)
                       : store_numbers<Number>(out + rotation, q.x, q.y, q.z, q.w);
      }
      if (layout.scale.bone_stride != 0) store_numbers<Number>(out + scale, s.x, s.y, s.z);
    }
    translation += layout.translation.bone_stride;
    rotation += layout.rotation.bone_stride;
    scale += layout.scale.bone_stride;
  }
}

template <class Get>
void write_pose_at(const Skeleton& skeleton, const PoseLayout& layout, std::size_t index, std::byte* out,
                   const Get& get) {
  layout.doubles ? write_slots<double>(skeleton, layout, index, out, get)
                 : write_slots<float>(skeleton, layout, index, out, get);
}

Status check_for_local_poses(const Character* character, const Character* first) {
  if (character == nullptr || !*character) return Error(ErrorCode::bad_argument, "there is no character");
  if (character->local_pose().size() == 0)
    return Error(ErrorCode::bad_argument, "it was made without the `local_pose` option");
  if (character->graph().skeleton().fingerprint() != first->graph().skeleton().fingerprint())
    return Error(ErrorCode::bad_argument, "its skeleton is not that of the first");
  return {};
}

}  // namespace

Status write_local_poses(const CharacterList& characters, const PoseLayout& layout,
                         std::span<std::byte> out) noexcept {
  if (characters.count == 0) return {};
  const Character* first = characters.at(characters.user, 0);
  for (std::size_t i = 0; i < characters.count; ++i) {
    if (const Status usable = check_for_local_poses(characters.at(characters.user, i), first); !usable)
      return usable.error().in("characters[", i, "]");
  }
  const StandardFloatMode mode;
  const Skeleton& skeleton = first->graph().skeleton();
  LISSOM_LET(fitted, fit_layout(layout, skeleton, characters.count, out.size()));
  for (std::size_t i = 0; i < characters.count; ++i) {
    const ConstPoseView pose = characters.at(characters.user, i)->local_pose();
    write_pose_at(skeleton, fitted, i, out.data(), [pose](CompactIndex bone) { return pose.get(bone); });
  }
  return {};
}

Status write_local_poses(std::span<const Character> characters, const PoseLayout& layout,
                         std::span<std::byte> out) noexcept {
  const auto at = [](const void* first, std::size_t i) { return static_cast<const Character*>(first) + i; };
  return write_local_poses(CharacterList{at, characters.data(), characters.size()}, layout, out);
}

Status write_local_poses(std::span<const Character* const> characters, const PoseLayout& layout,
                         std::span<std::byte> out) noexcept {
  const auto at = [](const void* all, std::size_t i) {
    return (*static_cast<const std::span<const Character* const>*>(all))[i];
  };
  return write_local_poses(CharacterList{at, &characters, characters.size()}, layout, out);
}

Status write_local_pose(const Skeleton& skeleton, ConstPoseView pose, const PoseLayout& layout,
                        std::span<std::byte> out) noexcept {
  const StandardFloatMode mode;
  LISSOM_LET(fitted, fit_layout(layout, skeleton, 1, out.size()));
  const ConstPoseView rest = rest_pose(skeleton);
  write_pose_at(skeleton, fitted, 0, out.data(),
                [&](CompactIndex bone) { return (pose.has(bone) ? pose : rest).get(bone); });
  return {};
}

}  // namespace lissom

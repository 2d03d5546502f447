#pragma once
#include "lissom/detail/push_macros.hpp"

#include <cstddef>

#include "lissom/skeleton.hpp"

namespace lissom {

/// Eight bones' local transforms, a component to a row. The width is the same on every instruction set.
struct alignas(32) BoneGroup {
  static constexpr std::size_t width = 8;
  float rotation[4][width];
  float translation[3][width];
  float scale[3][width];
};

constexpr std::size_t group_count(std::size_t bones) noexcept {
  return (bones + BoneGroup::width - 1) / BoneGroup::width;
}

/// Reads a local-space pose that someone else owns. Bones are by CompactIndex, below size().
class ConstPoseView {
 public:
  ConstPoseView() = default;
  ConstPoseView(const BoneGroup* groups, std::size_t bones) noexcept : groups_(groups), size_(bones) {}

  std::size_t size() const noexcept { return size_; }
  bool has(CompactIndex bone) const noexcept { return bone.value < size_; }
  const BoneGroup* groups() const noexcept { return groups_; }

  Quat rotation(CompactIndex bone) const noexcept {
    const auto& rows = group(bone).rotation;
    return {rows[0][lane(bone)], rows[1][lane(bone)], rows[2][lane(bone)], rows[3][lane(bone)]};
  }
  Vec3 translation(CompactIndex bone) const noexcept { return read(group(bone).translation, lane(bone)); }
  Vec3 scale(CompactIndex bone) const noexcept { return read(group(bone).scale, lane(bone)); }
  Transform get(CompactIndex bone) const noexcept { return {translation(bone), rotation(bone), scale(bone)}; }

 protected:
  using Rows = float[3][BoneGroup::width];
  const BoneGroup& group(CompactIndex bone) const noexcept { return groups_[bone.value / BoneGroup::width]; }
  static std::size_t lane(CompactIndex bone) noexcept { return bone.value % BoneGroup::width; }

 private:
  static Vec3 read(const Rows& rows, std::size_t at) noexcept {
    return {rows[0][at], rows[1][at], rows[2][at]};
  }

  const BoneGroup* groups_ = nullptr;
  std::size_t size_ = 0;
};

/// Reads and writes a local-space pose that someone else owns. Rotations are kept at unit length.
class PoseView : public ConstPoseView {
 public:
  PoseView() = default;
  PoseView(BoneGroup* groups, std::size_t bones) noexcept : ConstPoseView(groups, bones) {}

  BoneGroup* groups() const noexcept { return const_cast<BoneGroup*>(ConstPoseView::groups()); }

  void set_rotation(CompactIndex bone, Quat value) const noexcept {
    auto& rows = writable(bone).rotation;
    rows[0][lane(bone)] = value.x;
    rows[1][lane(bone)] = value.y;
    rows[2][lane(bone)] = value.z;
    rows[3][lane(bone)] = value.w;
  }
  void set_translation(CompactIndex bone, Vec3 value) const noexcept {
    write(writable(bone).translation, lane(bone), value);
  }
  void set_scale(CompactIndex bone, Vec3 value) const noexcept {
    write(writable(bone).scale, lane(bone), value);
  }
  void set(CompactIndex bone, const Transform& value) const noexcept {
    set_rotation(bone, value.rotation);
    set_translation(bone, value.translation);
    set_scale(bone, value.scale);
  }

 private:
  BoneGroup& writable(CompactIndex bone) const noexcept { return const_cast<BoneGroup&>(group(bone)); }
  static void write(Rows& rows, std::size_t at, Vec3 value) noexcept {
    rows[0][at] = value.x;
    rows[1][at] = value.y;
    rows[2][at] = value.z;
  }
};

/// Owns the memory of one pose, and is a view of it.
class LISSOM_API Pose : public PoseView {
 public:
  /// Starts as the rest pose. Fails only for want of memory.
  static Result<Pose> create(const Skeleton& skeleton, const Allocator& allocator = {}) noexcept;

  Pose() = default;
  Pose(Pose&& other) noexcept { *this = std::move(other); }
  Pose& operator=(Pose&& other) noexcept;
  ~Pose();

 private:
  Allocator allocator_;
};

/// Lasts as long as the skeleton does.
LISSOM_API ConstPoseView rest_pose(const Skeleton& skeleton) noexcept;

/// One bone's model-space matrix, from its chain of parents. A bone beyond the pose's LOD is at rest on its
/// parent, and no bone gives the identity. For all the bones at once, to_model_space is much faster.
LISSOM_API Matrix model_matrix(const Skeleton& skeleton, ConstPoseView pose, CompactIndex bone) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

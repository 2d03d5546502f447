// Reads bones of local poses into lanes, and writes them back.
#if defined(LISSOM_DYNAMICS_POSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_POSES_INL
#undef LISSOM_DYNAMICS_POSES_INL
#else
#define LISSOM_DYNAMICS_POSES_INL
#endif

#include "dynamics/lanes/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// `source(lane)` points to the first float of that lane's bone in a BoneGroup.
template <class Source>
HWY_INLINE void gather(Local& local, const Source& source) {
  static_assert(sizeof(BoneGroup) == numbers_in<Local, V> * BoneGroup::width * sizeof(float));
  const float* bones[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) bones[lane] = source(lane);
  auto* rows = reinterpret_cast<float*>(&local);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < numbers_in<Local, V>; ++row) {
      rows[row * lanes + lane] = bones[lane][row * BoneGroup::width];
    }
  }
}

/// Where the bone's first float is in a pose.
HWY_INLINE std::size_t bone_offset(CompactIndex bone) {
  return bone.value / BoneGroup::width * numbers_in<BoneGroup> + bone.value % BoneGroup::width;
}

HWY_INLINE const float* find_bone(ConstPoseView pose, ConstPoseView rest, CompactIndex bone) {
  return reinterpret_cast<const float*>((pose.has(bone) ? pose : rest).groups()) + bone_offset(bone);
}

/// Four neighbours in a BoneGroup, which are transposed together.
struct Quad {
  Local bones[4];
};

/// The pose of each lane.
struct LanePoses {
  float* floats[lanes];
  V sizes;
  std::size_t shortest;
  bool is_one;  ///< All lanes have the same pose, as for a character alone.

  HWY_INLINE void set(std::size_t lane, PoseView pose) {
    floats[lane] = reinterpret_cast<float*>(pose.groups());
    lanes_of(sizes)[lane] = static_cast<float>(static_cast<std::int32_t>(pose.size()));
    shortest = lane == 0 ? pose.size() : math::min(shortest, pose.size());
  }
  HWY_INLINE PoseView view(std::size_t lane) const {
    return {reinterpret_cast<BoneGroup*>(floats[lane]),
            static_cast<std::size_t>(static_cast<std::int32_t>(lanes_of(sizes)[lane]))};
  }
};

/// Where the bone's quad begins in a pose, in floats.
HWY_INLINE std::size_t quad_offset(CompactIndex bone) { return bone_offset(bone) / 4 * 4; }

inline HWY_NOINLINE void load_quad(const LanePoses& poses, CompactIndex bone, Quad& quad) {
  const float* sources[lanes];
  const std::size_t at = quad_offset(bone);
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < lanes; ++lane) sources[lane] = poses.floats[lane] + at;
  HWY_UNROLL(10)
  for (std::size_t row = 0; row < numbers_in<Local, V>; ++row) {
    const Q values = load_four(sources, row * BoneGroup::width);
    rows_of(quad.bones[0])[row] = values.x;
    rows_of(quad.bones[1])[row] = values.y;
    rows_of(quad.bones[2])[row] = values.z;
    rows_of(quad.bones[3])[row] = values.w;
  }
}

/// A bone without its neighbours takes half the shuffles. The four floats that are loaded for it stay within
/// its group's row.
inline HWY_NOINLINE void load_bone(const LanePoses& poses, CompactIndex bone, Local& local) {
  const bool is_last = bone.value % BoneGroup::width > BoneGroup::width - 4;
  const float* sources[lanes];
  const std::size_t at = bone_offset(bone) - (is_last ? 3 : 0);
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < lanes; ++lane) sources[lane] = poses.floats[lane] + at;
  if (is_last) {
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < numbers_in<Local, V>; ++row)
      rows_of(local)[row] = load_four(sources, row * BoneGroup::width).w;
  } else {
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < numbers_in<Local, V>; ++row)
      rows_of(local)[row] = load_four(sources, row * BoneGroup::width).x;
  }
}

/// Writes the first `rows` components of all four bones.
HWY_INLINE void store_quad(const Quad& quad, std::size_t rows, const LanePoses& poses, CompactIndex bone) {
  float* targets[lanes];
  const std::size_t at = quad_offset(bone);
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < lanes; ++lane) targets[lane] = poses.floats[lane] + at;
  for (std::size_t row = 0; row < rows; ++row) {
    store_four({rows_of(quad.bones[0])[row], rows_of(quad.bones[1])[row], rows_of(quad.bones[2])[row],
                rows_of(quad.bones[3])[row]},
               targets, row * BoneGroup::width);
  }
}

/// Reads bones that are the same in every lane, into as many quads as `count_quads` says. A bone that a LOD
/// drops is at rest.
class QuadReader {
 public:
  QuadReader(const LanePoses& poses, const Skeleton& skeleton, Quad* quads)
      : poses_(poses), skeleton_(skeleton), next_(quads) {}

  /// `is_alone` promises that the rest of the bone's quad is neither read next nor stored.
  HWY_INLINE Local& read(CompactIndex bone, bool is_alone = false) {
    if (bone.value / 4U != current_) {
      current_ = bone.value / 4U;
      if (!poses_.is_one && current_ * 4 < poses_.shortest)
        is_alone ? load_bone(poses_, bone, next_->bones[bone.value % 4]) : load_quad(poses_, bone, *next_);
      ++next_;
    }
    Local& local = (next_ - 1)->bones[bone.value % 4];
    if (bone.value >= poses_.shortest) {
      read_dropped(bone, local);
    } else if (poses_.is_one) {
      const float* own = poses_.floats[0] + bone_offset(bone);
      HWY_UNROLL(10)
      for (std::size_t row = 0; row < numbers_in<Local, V>; ++row)
        rows_of(local)[row] = all(own[row * BoneGroup::width]);
    }
    return local;
  }

 private:
  HWY_NOINLINE void read_dropped(CompactIndex bone, Local& local) const {
    const ConstPoseView rest = rest_pose(skeleton_);
    gather(local, [&](std::size_t lane) HWY_ATTR { return find_bone(poses_.view(lane), rest, bone); });
  }

  const LanePoses& poses_;
  const Skeleton& skeleton_;
  Quad* next_;
  std::size_t current_ = SIZE_MAX;
};

HWY_INLINE bool has_mirror(const Local& local) {
  return any(hn::Or(hn::Or(local.scale.x < zero(), local.scale.y < zero()), local.scale.z < zero()));
}

/// Any mirror is a half turn and a reflection through a point, and the latter commutes with all rotations.
/// Moves the half turn into the rotation, and gives its signs.
inline HWY_NOINLINE void unmirror(const Local& local, Local& result, V3& signs) {
  const V3 scale = local.scale;
  const V one = all(1);
  const V3 f{sign(scale.y) * sign(scale.z), sign(scale.x) * sign(scale.z), sign(scale.x) * sign(scale.y)};
  const Q half_turn{one + f.x - f.y - f.z, one + f.y - f.x - f.z, one + f.z - f.x - f.y,
                    one + f.x + f.y + f.z};
  result = {local.rotation * (half_turn * all(0.25F)), copy(local.translation), scale * f};
  signs = f;
}

HWY_INLINE V mean(const V3& v) { return (v.x + v.y + v.z) * all(1.0F / 3); }

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

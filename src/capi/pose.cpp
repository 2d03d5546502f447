#include "lissom/c/pose.h"

#include "base/float_mode.hpp"
#include "capi/objects.hpp"
#include "lissom/blend.hpp"
#include "lissom/model_space.hpp"
#include "lissom/skinning.hpp"

namespace lissom::capi {
namespace {

constexpr std::size_t max_blend_inputs = 16;

std::uint32_t lods_with(const Skeleton& skeleton, BoneIndex bone) {
  std::uint32_t lods = 0;
  while (lods < skeleton.lod_count() && skeleton.compact(bone).value < skeleton.bones_at_lod(lods)) ++lods;
  return lods;
}

Status set_transforms(const SkeletonPose& out, std::span<const lissom_transform> bones) {
  const StandardFloatMode mode;
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    if (!is_finite(from_c(bones[bone])))
      return Error(ErrorCode::bad_argument, "the transform of bone ", bone, " is not finite");
  }
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    Transform transform = from_c(bones[bone]);
    transform.rotation = normalized(transform.rotation);
    out.pose.set(out.skeleton.compact(BoneIndex(bone)), transform);
  }
  return {};
}

}  // namespace

Result<PoseView> find_pose(const lissom_context* context, lissom_pose pose,
                           const Skeleton& skeleton) noexcept {
  LISSOM_LET(found, find(context, pose));
  if (found->skeleton.fingerprint() != skeleton.fingerprint())
    return Error(ErrorCode::bad_argument, "the pose is of another skeleton");
  return PoseView(found->pose.groups(), found->pose.size());
}

Status write_transforms(const Skeleton& skeleton, ConstPoseView pose, lissom_transform* out,
                        std::size_t capacity) noexcept {
  LISSOM_TRY(check_capacity(out, capacity, skeleton.bone_count(), "transforms"));
  for (std::size_t bone = 0; bone < skeleton.bone_count(); ++bone) {
    const CompactIndex compact = skeleton.compact(BoneIndex(bone));
    out[bone] = to_c((pose.has(compact) ? pose : rest_pose(skeleton)).get(compact));
  }
  return {};
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_skeleton_destroy(lissom_context* context, lissom_skeleton skeleton) {
  return destroy(context, skeleton);
}

lissom_status lissom_skeleton_describe(lissom_context* context, lissom_skeleton skeleton,
                                       lissom_skeleton_info* out) {
  return with(context, skeleton, {out}, [&](const Skeleton& self) {
    *out = {self.fingerprint(), count_of(self.bone_count()), count_of(self.skins().size()),
            count_of(self.lod_count()), to_c(self.forward())};
  });
}

lissom_status lissom_skeleton_bone(lissom_context* context, lissom_skeleton skeleton, uint32_t bone,
                                   lissom_bone_info* out) {
  return with(context, skeleton, {out}, [&](const Skeleton& self) -> Status {
    LISSOM_TRY(check_index("bone", bone, self.bone_count()));
    const Bone& found = self.bones()[bone];
    *out = {to_c(found.name), to_c(found.parent), lods_with(self, BoneIndex(bone)), to_c(found.rest),
            to_c(found.bounds)};
    return {};
  });
}

lissom_status lissom_skeleton_skin(lissom_context* context, lissom_skeleton skeleton, uint32_t skin,
                                   lissom_skin_info* out) {
  return with(context, skeleton, {out}, [&](const Skeleton& self) -> Status {
    LISSOM_TRY(check_index("skin", skin, self.skins().size()));
    const Skin& found = self.skins()[skin];
    *out = {to_c(found.name), to_c(found.joints), to_c(found.inverse_binds), count_of(found.joints.size())};
    return {};
  });
}

lissom_status lissom_skeleton_find(lissom_context* context, lissom_skeleton skeleton, const char* name,
                                   uint32_t* bone) {
  return with(context, skeleton, {name, bone},
              [&](const Skeleton& self) { return give(self.find(name), bone); });
}

lissom_status lissom_clip_destroy(lissom_context* context, lissom_clip clip) {
  return destroy(context, clip);
}

lissom_status lissom_clip_describe(lissom_context* context, lissom_clip clip, lissom_clip_info* out) {
  return with(context, clip, {out}, [&](const Clip& self) {
    *out = {to_c(self.name()), self.size_in_memory(),        self.duration(),
            self.error(),      count_of(self.curve_count()), self.has_root_motion(),
            self.loop_start()};
  });
}

lissom_status lissom_clip_sample(lissom_context* context, lissom_clip clip, float time, lissom_pose out) {
  return with(context, clip, [&](const Clip& self) -> Status {
    LISSOM_LET(pose, find_pose(context, out, self.skeleton()));
    self.sample(time, pose);
    return {};
  });
}

lissom_status lissom_clip_curve_name(lissom_context* context, lissom_clip clip, uint32_t curve,
                                     const char** name) {
  return with(context, clip, {name}, [&](const Clip& self) -> Status {
    LISSOM_TRY(check_index("curve", curve, self.curve_count()));
    *name = to_c(self.curve_name(curve));
    return {};
  });
}

lissom_status lissom_clip_sample_curve(lissom_context* context, lissom_clip clip, uint32_t curve, float time,
                                       float* value) {
  return with(context, clip, {value}, [&](const Clip& self) -> Status {
    LISSOM_TRY(check_index("curve", curve, self.curve_count()));
    *value = self.sample_curve(curve, time);
    return {};
  });
}

lissom_status lissom_clip_sample_root(lissom_context* context, lissom_clip clip, float time,
                                      lissom_root_motion* out) {
  return with(context, clip, {out}, [&](const Clip& self) {
    const RootMotion root = self.sample_root(time);
    *out = {to_c(root.translation), root.yaw};
  });
}

lissom_status lissom_pose_create(lissom_context* context, lissom_skeleton skeleton, lissom_pose* out) {
  return with(context, skeleton, {out}, [&](const Skeleton& self) -> Status {
    LISSOM_LET(pose, Pose::create(self, context->handles.allocator()));
    return add(context, SkeletonPose{self, std::move(pose)}, out);
  });
}

lissom_status lissom_pose_destroy(lissom_context* context, lissom_pose pose) {
  return destroy(context, pose);
}

lissom_status lissom_pose_get(lissom_context* context, lissom_pose pose, lissom_transform* out,
                              size_t capacity) {
  return with(context, pose, [&](const SkeletonPose& self) {
    return write_transforms(self.skeleton, self.pose, out, capacity);
  });
}

lissom_status lissom_pose_set(lissom_context* context, lissom_pose pose, const lissom_transform* bones,
                              size_t count) {
  return with(context, pose, [&](const SkeletonPose& self) -> Status {
    LISSOM_TRY(check_capacity(bones, count, self.skeleton.bone_count(), "transforms"));
    return set_transforms(self, {bones, self.skeleton.bone_count()});
  });
}

lissom_status lissom_blend(lissom_context* context, const lissom_pose* poses, const float* weights,
                           size_t count, lissom_pose out) {
  return with(context, out, {poses, weights}, [&](const SkeletonPose& result) -> Status {
    if (count > max_blend_inputs)
      return Error(ErrorCode::over_limit, "a blend takes at most ", max_blend_inputs, " poses");
    BlendInput inputs[max_blend_inputs];
    for (std::size_t i = 0; i < count; ++i) {
      LISSOM_LET(input, find_pose(context, poses[i], result.skeleton));
      inputs[i] = {input, weights[i]};
    }
    if (!blend({inputs, count}, result.pose)) return Error(ErrorCode::bad_argument, "no weight is above 0");
    return {};
  });
}

lissom_status lissom_blend_layer(lissom_context* context, lissom_pose base, lissom_pose layer, float weight,
                                 const float* mask, size_t mask_count) {
  return with(context, base, [&](const SkeletonPose& result) -> Status {
    LISSOM_LET(over, find_pose(context, layer, result.skeleton));
    const std::size_t masked = mask != nullptr ? result.skeleton.bone_count() : 0;
    LISSOM_TRY(check_capacity(mask, mask_count, masked, "weights"));
    float compact_mask[max_bones];
    for (std::size_t bone = 0; bone < masked; ++bone)
      compact_mask[result.skeleton.compact(BoneIndex(bone)).value] = math::saturate(mask[bone]);
    const Layer layers[] = {{over, weight, {compact_mask, masked}}};
    blend_layers(result.pose, layers, result.pose);
    return {};
  });
}

lissom_status lissom_to_model_space(lissom_context* context, lissom_pose pose, lissom_matrix* out,
                                    size_t capacity) {
  return with(context, pose, [&](const SkeletonPose& self) -> Status {
    LISSOM_TRY(check_capacity(out, capacity, self.skeleton.bone_count(), "matrices"));
    to_model_space(self.skeleton, self.pose, matrices_of(out, capacity));
    return {};
  });
}

lissom_status lissom_skin_matrices(lissom_context* context, lissom_skeleton skeleton, uint32_t skin,
                                   const lissom_matrix* model, size_t count, lissom_matrix* out,
                                   size_t capacity) {
  return with(context, skeleton, {model, out}, [&](const Skeleton& self) {
    return skin_matrices(self, skin, matrices_of(model, count), matrices_of(out, capacity));
  });
}

lissom_status lissom_leader_pose_create(lissom_context* context, lissom_skeleton leader,
                                        lissom_skeleton follower, lissom_leader_pose* out) {
  return with(context, leader, {out}, [&](const Skeleton& leading) -> Status {
    LISSOM_LET(following, find(context, follower));
    return add(context, LeaderPose::create(leading, *following, context->handles.allocator()), out);
  });
}

lissom_status lissom_leader_pose_destroy(lissom_context* context, lissom_leader_pose leader_pose) {
  return destroy(context, leader_pose);
}

lissom_status lissom_leader_pose_follow(lissom_context* context, lissom_leader_pose leader_pose,
                                        const lissom_matrix* leader, size_t count, lissom_matrix* out,
                                        size_t capacity) {
  return with(context, leader_pose, {leader, out}, [&](const LeaderPose& self) {
    return self.follow(matrices_of(leader, count), matrices_of(out, capacity));
  });
}

#include "lissom/c/assets.h"

#include "base/float_mode.hpp"
#include "capi/objects.hpp"
#include "frame/calls/character_list.hpp"
#include "lissom/blend.hpp"
#include "lissom/own_assets.hpp"
#include "lissom/skinning.hpp"

namespace lissom::capi {
namespace {

Status read_bones(const lissom_skeleton_arrays& arrays, std::span<Bone> bones) {
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (arrays.names[i] == nullptr) return Error(ErrorCode::bad_argument, "the name of bone ", i, " is null");
    const std::uint32_t parent = arrays.parents[i];
    if (parent != LISSOM_NONE && parent >= bones.size()) {
      return Error(ErrorCode::bad_input, "bone ", Quoted{arrays.names[i]}, ": parent ", parent,
                   " is out of range");
    }
    bones[i] = {arrays.names[i], id_of<BoneIndex>(parent), from_c(arrays.rest[i])};
    if (arrays.bounds == nullptr) continue;
    const auto bounds = std::bit_cast<Bounds>(arrays.bounds[i]);
    if (bounds.min != Vec3{} || bounds.max != Vec3{}) bones[i].bounds = bounds;
  }
  return {};
}

Result<Skeleton> skeleton_of(const lissom_context* context, const lissom_skeleton_arrays& arrays) {
  const std::size_t count = arrays.bone_count;
  if (count > max_bones) return Error(ErrorCode::over_limit, count, " bones; the limit is ", max_bones);
  LISSOM_TRY(check_capacity(static_cast<const void*>(arrays.names), count, count, "names"));
  LISSOM_TRY(check_capacity(arrays.parents, count, count, "parents"));
  LISSOM_TRY(check_capacity(arrays.rest, count, count, "rest transforms"));
  LISSOM_TRY(check_capacity(arrays.skins, arrays.skin_count, arrays.skin_count, "skins"));

  Arena arena(context->handles.allocator());
  const auto bones = arena.array<Bone>(count);
  LISSOM_TRY(read_bones(arrays, bones));
  ArenaList<LodCut> cuts;
  for (std::size_t i = 0; i < count && arrays.dropped_at_lod != nullptr; ++i) {
    const auto lod = static_cast<std::uint16_t>(math::min<std::size_t>(arrays.dropped_at_lod[i], max_lods));
    if (lod != 0) cuts.push(arena, {BoneIndex(i), lod});
  }
  const auto skins = arena.array<Skin>(arrays.skin_count);
  for (std::size_t i = 0; i < skins.size(); ++i) {
    const lissom_skin_arrays& skin = arrays.skins[i];
    LISSOM_TRY(check_capacity(skin.joints, skin.joint_count, skin.joint_count, "joints"));
    LISSOM_TRY(check_capacity(skin.inverse_binds, skin.joint_count, skin.joint_count, "inverse binds"));
    skins[i] = {text_of(skin.name),
                {reinterpret_cast<const BoneIndex*>(skin.joints), skin.joint_count},
                matrices_of(skin.inverse_binds, skin.joint_count)};
  }
  if (arena.failed()) return out_of_memory();
  return create_skeleton(context->convention, bones, skins, cuts.items(), arena.allocator(),
                         from_c(arrays.forward));
}

/// `room` holds the bones of the layout that is returned.
Result<PoseLayout> layout_of(const lissom_pose_layout* given, std::span<BoneIndex> room) {
  if (given == nullptr) return PoseLayout();
  LISSOM_LET(host, options_of(given));
  if (host.bone_count > room.size())
    return Error(ErrorCode::over_limit, "a layout has at most ", room.size(), " bones");
  LISSOM_TRY(check_capacity(host.bones, host.bone_count, host.bone_count, "bones"));
  for (std::size_t i = 0; i < host.bone_count; ++i) {
    if (host.bones[i] != LISSOM_NONE && host.bones[i] >= max_bones)
      return Error(ErrorCode::bad_argument, "the layout has bone ", host.bones[i], ", which is out of range");
    room[i] = id_of<BoneIndex>(host.bones[i]);
  }
  return PoseLayout{std::bit_cast<PoseChannel>(host.translation),
                    std::bit_cast<PoseChannel>(host.rotation),
                    std::bit_cast<PoseChannel>(host.scale),
                    room.first(host.bone_count),
                    host.doubles,
                    host.w_first};
}

struct CharacterHandles {
  const lissom_context* context;
  const lissom_character* first;

  static const Character* at(const void* handles, std::size_t index) {
    const auto& self = *static_cast<const CharacterHandles*>(handles);
    return lookup(self.context, self.first[index]);
  }
};

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_skeleton_create(lissom_context* context, const lissom_skeleton_arrays* arrays,
                                     lissom_skeleton* out) {
  return checked(context, {arrays, out}, [&]() -> Status {
    LISSOM_TRY(options_of(arrays));
    return add(context, skeleton_of(context, *arrays), out);
  });
}

lissom_status lissom_clip_bytes(lissom_context* context, lissom_clip clip, const void** data, size_t* size) {
  return with(context, clip, {data, size}, [&](const Clip& self) {
    *data = self.bytes().data();
    *size = self.bytes().size();
  });
}

lissom_status lissom_clip_load(lissom_context* context, lissom_skeleton skeleton, const void* data,
                               size_t size, lissom_clip* out) {
  return with(context, skeleton, {data, out}, [&](const Skeleton& self) {
    return add(context, Clip::load(self, bytes_of(data, size), context->handles.allocator()), out);
  });
}

lissom_status lissom_clip_set_create(lissom_context* context, const lissom_clip* clips, size_t count,
                                     lissom_clip_set* out) {
  return checked(context, {clips, out}, [&]() -> Status {
    Arena arena(context->handles.allocator());
    const auto found = arena.array<Clip>(count);
    if (arena.failed()) return out_of_memory();
    for (std::size_t i = 0; i < count; ++i) {
      LISSOM_LET(clip, find(context, clips[i]));
      found[i] = *clip;
    }
    return add(context, ClipSet::create(found, arena.allocator()), out);
  });
}

lissom_status lissom_characters_write_local_poses(lissom_context* context, const lissom_character* characters,
                                                  size_t count, const lissom_pose_layout* layout, void* out,
                                                  size_t size) {
  if (count == 0) return Call(context).check({});
  return checked(context, {characters, out}, [&]() -> Status {
    for (std::size_t i = 0; i < count; ++i) {
      if (lookup(context, characters[i]) == nullptr)
        return find(context, characters[i]).error().in("characters[", i, "]");
    }
    BoneIndex room[max_bones];
    LISSOM_LET(converted, layout_of(layout, room));
    const CharacterHandles handles{context, characters};
    return write_local_poses(CharacterList{CharacterHandles::at, &handles, count}, converted,
                             {static_cast<std::byte*>(out), size});
  });
}

lissom_status lissom_pose_write(lissom_context* context, lissom_pose pose, const lissom_pose_layout* layout,
                                void* out, size_t size) {
  return with(context, pose, {out}, [&](const SkeletonPose& self) -> Status {
    BoneIndex room[max_bones];
    LISSOM_LET(converted, layout_of(layout, room));
    return write_local_pose(self.skeleton, self.pose, converted, {static_cast<std::byte*>(out), size});
  });
}

lissom_status lissom_difference(lissom_context* context, lissom_pose pose, lissom_pose base,
                                lissom_pose out) {
  return with(context, out, [&](const SkeletonPose& result) -> Status {
    LISSOM_LET(wanted, find_pose(context, pose, result.skeleton));
    LISSOM_LET(from, find_pose(context, base, result.skeleton));
    difference(wanted, from, result.pose);
    return {};
  });
}

lissom_status lissom_add_layer(lissom_context* context, lissom_pose base, lissom_pose difference,
                               float weight) {
  return with(context, base, [&](const SkeletonPose& result) -> Status {
    if (!std::isfinite(weight)) return Error(ErrorCode::bad_argument, "the weight is not finite");
    LISSOM_LET(added, find_pose(context, difference, result.skeleton));
    const Layer layers[] = {{added, weight}};
    add_layers(result.pose, layers, result.pose);
    return {};
  });
}

lissom_status lissom_skin_vertices(lissom_context* context, const lissom_matrix* matrices,
                                   size_t matrix_count, const uint16_t* joints, const float* weights,
                                   size_t weight_count, lissom_vec3* positions, size_t count) {
  if (count == 0) return Call(context).check({});
  return checked(context, {matrices, joints, weights, positions}, [&] {
    const std::span<Vec3> points(reinterpret_cast<Vec3*>(positions), count);
    const BindVertices mesh{.positions = points,
                            .joints = {reinterpret_cast<const JointIndex*>(joints), weight_count},
                            .weights = {weights, weight_count},
                            .influences = weight_count / count};
    return skin_vertices(matrices_of(matrices, matrix_count), mesh, points);
  });
}

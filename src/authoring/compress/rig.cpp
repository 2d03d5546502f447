#include "authoring/compress/rig.hpp"

#include <algorithm>

#include "skeleton/skeleton_data.hpp"

namespace lissom::compression {
namespace {

constexpr float default_tolerance = 1e-4F, default_shell = 0.03F, usual_size = 2;

float diagonal_of(const Bounds& bounds) { return bounds.empty() ? 0 : length(bounds.max - bounds.min); }

/// Of the skin with the most joints, counting only those that move vertices where that is known.
float size_of_skin(const Skeleton& skeleton) {
  if (skeleton.skins().empty()) return 0;
  const Skin& skin =
      *std::ranges::max_element(skeleton.skins(), {}, [](const Skin& one) { return one.joints.size(); });
  Bounds deforming;
  for (const BoneIndex joint : skin.joints) {
    if (!skeleton.bones()[joint.value].bounds.empty())
      deforming = including(deforming, column(skeleton.rest_matrices()[joint.value], 3));
  }
  return diagonal_of(deforming);
}

/// Of the branch in which most bones are animated, so that a camera flying about beside it does not count.
float size_of_motion(const Skeleton& skeleton, std::span<const Rig::Joint> joints) {
  float size = 0;
  std::size_t most = 0;
  for (std::size_t top = 0; top < joints.size(); top = joints[top].varies ? joints[top].end : top + 1) {
    if (!joints[top].varies) continue;
    Bounds bounds;
    std::size_t animated = 0;
    for (const Rig::Joint& joint : joints.subspan(top, joints[top].end - top)) {
      if (!joint.varies) continue;
      bounds = including(bounds, column(skeleton.rest_matrices()[skeleton.bone(joint.compact).value], 3));
      ++animated;
    }
    if (animated <= most) continue;
    most = animated;
    size = diagonal_of(bounds);
  }
  return size;
}

/// Each bone's place in a depth-first order, by CompactIndex, and the size of its subtree.
std::vector<std::pair<std::size_t, std::size_t>> depth_first(std::span<const CompactIndex> parents) {
  std::vector<std::pair<std::size_t, std::size_t>> places(parents.size(), {0, 1});
  for (std::size_t i = parents.size(); i-- > 0;) {
    if (parents[i]) places[parents[i].value].second += places[i].second;
  }
  std::vector<std::size_t> next_child(parents.size());
  std::size_t next_root = 0;
  for (std::size_t i = 0; i < parents.size(); ++i) {
    std::size_t& next = parents[i] ? next_child[parents[i].value] : next_root;
    places[i].first = std::exchange(next, next + places[i].second);
    next_child[i] = places[i].first + 1;
  }
  return places;
}

}  // namespace

bool varies(const Keys& keys) {
  if (keys.times.size() < 2) return false;
  const std::size_t stride = keys.values.size() / keys.times.size();
  for (std::size_t i = 0; i < keys.values.size(); ++i) {
    const bool tangent = keys.interpolation == Interpolation::cubic && i % stride / (stride / 3) != 1;
    if (keys.values[i] != (tangent ? 0 : keys.values[i % stride])) return true;
  }
  return false;
}

Transform Rig::Joint::at(double time) const {
  return {translation != nullptr ? sample_vector(*translation, time) : rest.translation,
          rotation != nullptr ? sample_rotation(*rotation, time) : rest.rotation,
          scale != nullptr ? sample_vector(*scale, time) : rest.scale};
}

Rig::Rig(const RawClip& clip, const Skeleton& skeleton, float wanted) : joints(skeleton.bone_count()) {
  const SkeletonData& data = skeleton.data();
  const auto places = depth_first(data.parents);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    Joint& joint = joints[places[i].first];
    const BoneIndex bone = data.bone_of_compact[i];
    const Matrix& model = data.rest_matrices[bone.value];
    joint.compact = CompactIndex(i);
    if (data.parents[i]) joint.parent = places[data.parents[i].value].first;
    joint.end = places[i].first + places[i].second;
    joint.rest = data.bones[bone.value].rest;
    joint.rest_size = {length(column(model, 0)), length(column(model, 1)), length(column(model, 2))};
  }
  for (const BoneTrack& track : clip.tracks) {
    const std::uint32_t bone = data.names.find(track.bone);
    if (bone == NameTable::absent) continue;
    Joint& joint = joints[places[data.compact_of_bone[bone].value].first];
    if (!track.translation.empty()) joint.translation = &track.translation;
    if (!track.rotation.empty()) joint.rotation = &track.rotation;
    if (!track.scale.empty()) joint.scale = &track.scale;
    joint.varies |= varies(track.translation) || varies(track.rotation) || varies(track.scale);
  }
  for (Joint& joint : joints)
    joint.moves = joint.varies || (joint.parent != no_parent && joints[joint.parent].moves);

  const float skinned = size_of_skin(skeleton);
  const float growth =
      math::max((skinned > 0 ? skinned : size_of_motion(skeleton, joints)) / usual_size, 1.0F);
  tolerance = wanted > 0 ? wanted : default_tolerance * growth;
  shell = default_shell * growth;
}

}  // namespace lissom::compression

#include "authoring/edit/posing.hpp"

#include <algorithm>

namespace lissom {

BoneNames index_names(Bones bones) {
  BoneNames names;
  for (std::size_t i = 0; i < bones.size(); ++i) names.emplace(bones[i].name, BoneIndex(i));
  return names;
}

std::vector<Matrix> rest_matrices(Bones bones) {
  std::vector<Matrix> matrices;
  matrices.reserve(bones.size());
  for (const ModelBone& bone : bones) {
    matrices.push_back(bone.parent ? matrices[bone.parent.value] * to_matrix(bone.rest)
                                   : to_matrix(bone.rest));
  }
  return matrices;
}

bool descends_from(Bones bones, BoneIndex bone, BoneIndex ancestor) {
  while (bone && bone > ancestor) bone = bones[bone.value].parent;
  return bone && bone == ancestor;
}

BoneIndex bone_playing(std::span<const HumanoidBone> parts, std::string_view part) {
  const auto found = std::ranges::find(parts, part, &HumanoidBone::part);
  return found != parts.end() ? found->bone : BoneIndex();
}

Quat orientation(const Matrix& m) {
  const float sign = determinant(m) < 0 ? -1.0F : 1.0F;
  return to_transform(m * to_matrix({.scale = {sign, sign, sign}})).rotation;
}

float largest_scale(const Matrix& m) {
  return std::max({length(column(m, 0)), length(column(m, 1)), length(column(m, 2))});
}

BoundClip::BoundClip(const RawClip& clip, Bones bones, const BoneNames& names)
    : bones_(bones), duration_(clip.duration), tracks_(bones.size()) {
  for (const BoneTrack& bone_track : clip.tracks) {
    if (const auto found = names.find(bone_track.bone); found != names.end()) {
      tracks_[found->second.value] = &bone_track;
    }
  }
}

Transform BoundClip::local(BoneIndex bone, double time) const {
  const Transform& rest = bones_[bone.value].rest;
  return track(bone) ? sample(*track(bone), rest, time) : rest;
}

Matrix BoundClip::model(BoneIndex bone, double time) const {
  Matrix matrix;
  for (; bone; bone = bones_[bone.value].parent) matrix = to_matrix(local(bone, time)) * matrix;
  return matrix;
}

Timeline BoundClip::timeline(BoneIndex bone) const {
  Timeline times(duration_);
  for (; bone; bone = bones_[bone.value].parent) {
    if (track(bone)) times.add(*track(bone));
  }
  return times;
}

}  // namespace lissom

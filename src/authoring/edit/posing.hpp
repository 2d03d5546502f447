#pragma once
// Uncompressed clips on a model's bones, in model space.
#include <span>
#include <unordered_map>

#include "authoring/edit/keys.hpp"
#include "lissom/model.hpp"

namespace lissom {

using Bones = std::span<const ModelBone>;
using BoneNames = std::unordered_map<std::string_view, BoneIndex>;

/// Holds views of the bones' names.
BoneNames index_names(Bones bones);
std::vector<Matrix> rest_matrices(Bones bones);
/// Whether `bone` is `ancestor` or anywhere below it.
bool descends_from(Bones bones, BoneIndex bone, BoneIndex ancestor);
/// None if no bone plays that part.
BoneIndex bone_playing(std::span<const HumanoidBone> parts, std::string_view part);

/// The rotation in a matrix. A mirror counts as a scale of -1 on all axes, which no rotation disturbs.
Quat orientation(const Matrix& m);
/// The length of the longest axis.
float largest_scale(const Matrix& m);

/// A clip's tracks by bone. The clip and the bones must outlast it.
class BoundClip {
 public:
  BoundClip(const RawClip& clip, Bones bones, const BoneNames& names);

  /// Null if the bone has none.
  const BoneTrack* track(BoneIndex bone) const { return tracks_[bone.value]; }
  Transform local(BoneIndex bone, double time) const;
  /// The identity for no bone.
  Matrix model(BoneIndex bone, double time) const;
  /// Where the bone or any ancestor has keys.
  Timeline timeline(BoneIndex bone) const;

 private:
  Bones bones_;
  float duration_;
  std::vector<const BoneTrack*> tracks_;
};

}  // namespace lissom

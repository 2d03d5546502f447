#include "authoring/compile/bind.hpp"

#include "authoring/edit/posing.hpp"
#include "base/names.hpp"

namespace lissom {

Result<std::vector<RawClip>> bind_clips(Loading& /*loading*/, const Binding& from, const Model& target) {
  const BoneNames bones = index_names(target.bones);
  std::vector<RawClip> clips = from.model.clips;
  std::string stranger;
  bool matched = false;
  for (RawClip& clip : clips) {
    std::erase_if(clip.tracks, [&](const BoneTrack& track) {
      if (!bones.contains(track.bone) && stranger.empty()) stranger = track.bone;
      return !bones.contains(track.bone);
    });
    matched |= !clip.tracks.empty();
  }
  if (matched || stranger.empty()) return clips;
  Suggestion nearest(stranger);
  for (const ModelBone& bone : target.bones) nearest.consider(bone.name);
  return nearest.not_found("bone").in(from.path, ": its clips move none of the model's bones");
}

}  // namespace lissom

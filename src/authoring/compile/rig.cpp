#include "authoring/compile/rig.hpp"

#include <algorithm>

#include "authoring/edit/posing.hpp"
#include "base/try.hpp"
#include "lissom/clip_edit.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

std::size_t depth_of(Bones bones, BoneIndex bone) {
  std::size_t depth = 0;
  for (; bone; bone = bones[bone.value].parent) ++depth;
  return depth;
}

bool turns(const BoneTrack& track) {
  constexpr float same = 1 - 1e-6F;
  return std::ranges::any_of(track.rotation.times, [&](float time) {
    return std::fabs(dot(sample_rotation(track.rotation, time), sample_rotation(track.rotation, 0))) < same;
  });
}

/// For clips that only turn on the spot: the bone that turns and carries all others that do.
BoneIndex find_turning_bone(Bones bones, std::span<const RawClip* const> clips) {
  const BoneNames names = index_names(bones);
  std::vector<BoneIndex> turning;
  for (const RawClip* clip : clips) {
    for (const BoneTrack& track : clip->tracks) {
      if (names.contains(track.bone) && turns(track)) turning.push_back(names.at(track.bone));
    }
  }
  if (turning.empty()) return {};
  const BoneIndex top = std::ranges::min(turning);
  const auto is_carried = [&](BoneIndex bone) { return descends_from(bones, bone, top); };
  return std::ranges::all_of(turning, is_carried) ? top : BoneIndex();
}

BoneIndex find_moving_bone(const SourceFiles& files, const Model& model) {
  BoneIndex top = find_motion_bone(model.bones, model.clips);
  std::vector<const RawClip*> with_root_motion;
  for (const SourceFile& file : files) {
    for (const std::vector<RawClip>& clips : file.bound_clips) {
      const BoneIndex bone = find_motion_bone(model.bones, clips);
      if (bone && (!top || depth_of(model.bones, bone) < depth_of(model.bones, top))) top = bone;
    }
    for (const Recipe& recipe : file.recipes) {
      if (recipe.edits != nullptr && recipe.edits->root_motion.on) with_root_motion.push_back(recipe.raw);
    }
  }
  return top ? top : find_turning_bone(model.bones, with_root_motion);
}

BoneIndex motion_bone_of(const Graph& host) {
  for (const ClipSet& set : host.clip_sets()) {
    if (set.data().source.motion_bone) return set.data().source.motion_bone;
  }
  return {};
}

}  // namespace

Result<Skeleton> build_skeleton(Loading& loading, const SourceFile& file, const Model& imported) {
  const Allocator& allocator = loading.options.graph.allocator;
  const Vec3 choices[] = {imported.forward, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
  const Model model{
      .bones = imported.bones, .skins = imported.skins, .forward = choices[file.settings.model.forward]};
  const auto make = [&](std::vector<LodCut> cuts) {
    const Skeleton& own = imported.skeleton;
    if (!own) return make_skeleton(model, cuts, allocator);
    cuts.insert(cuts.begin(), own.data().lod_cuts.begin(), own.data().lod_cuts.end());
    return Skeleton::create(own.bones(), own.skins(), cuts, allocator, model.forward);
  };
  Result<Skeleton> whole = make({});
  if (!whole) return file.place()["model"].locate(whole.error());
  const Place place = file.place()["lods"];
  std::vector<LodCut> cuts;
  for (std::size_t level = 0; level < file.settings.lods.size(); ++level) {
    const std::span<const std::string_view> names = file.settings.lods[level];
    for (std::size_t i = 0; i < names.size() && !loading.diagnostics.has_had_enough(); ++i) {
      const Result<BoneIndex> bone = whole->find(names[i]);
      if (bone) cuts.push_back({*bone, static_cast<std::uint16_t>(math::min(level + 1, max_lods))});
      if (!bone) loading.error(place.at(level).at(i), bone.error().in("lods"));
    }
  }
  if (cuts.empty()) return whole;
  Result<Skeleton> cut = make(cuts);
  if (cut) return cut;
  loading.error(place, cut.error());
  return whole;
}

std::string_view choose_motion_bone(Loading& loading, const SourceFiles& files, const Model& model,
                                    const Skeleton& skeleton) {
  const Graph* host = loading.options.graph.host;
  BoneIndex chosen = host != nullptr ? motion_bone_of(*host) : BoneIndex();
  for (const SourceFile& file : files) {
    if (file.settings.motion_bone.empty()) continue;
    const Place place = file.place()["motion_bone"];
    const Result<BoneIndex> stated = skeleton.find(file.settings.motion_bone);
    if (!stated) {
      loading.error(place, stated.error().in("motion_bone"));
    } else if (chosen && chosen != *stated) {
      loading.error(place, Error(ErrorCode::bad_input, "the graph that links this one has the motion bone ",
                                 Quoted{skeleton.bones()[chosen.value].name}));
    } else {
      chosen = *stated;
    }
  }
  if (chosen) return skeleton.bones()[chosen.value].name;
  const BoneIndex found = find_moving_bone(files, model);
  return found ? std::string_view(model.bones[found.value].name) : "";
}

}  // namespace lissom

#include "authoring/compile/sources.hpp"

#include <algorithm>

#include "authoring/compile/curve_use.hpp"
#include "authoring/compile/make_clips.hpp"
#include "authoring/compile/mirror_use.hpp"
#include "authoring/compile/model_defaults.hpp"
#include "authoring/compile/ragdolls.hpp"
#include "authoring/compile/recipes.hpp"
#include "authoring/compile/rig.hpp"
#include "authoring/edit/posing.hpp"
#include "authoring/raw/checks.hpp"
#include "base/try.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

constexpr double importing_share = 0.3;  ///< Of the progress; compression has the rest.

Result<double> share_of_each_import(const SourceFiles& files) {
  std::size_t count = 0;
  for (const SourceFile& file : files) {
    count += file.settings.animations.size() + (file.settings.model.file.empty() ? 0 : 1);
    if (count > max_animation_files) {
      return file.place()["animations"].locate(
          Error(ErrorCode::over_limit, "a graph is limited to ", max_animation_files, " files of clips"));
    }
  }
  return count == 0 ? 0 : importing_share / static_cast<double>(count);
}

/// The importers promise this of theirs.
Status check_given(const Model& model) {
  LISSOM_TRY(check_bones(model));
  for (const ModelConstraint& constraint : model.constraints) {
    if (math::max(constraint.bone.value, constraint.source.value) >= model.bones.size())
      return Error(ErrorCode::bad_argument, "a constraint has a bone out of range");
  }
  for (const RawClip& clip : model.clips) LISSOM_TRY(validate(clip));
  for (const ModelCurve& curve : model.curves) {
    if (!std::isfinite(curve.rest))
      return Error(ErrorCode::bad_argument, "curve ", Quoted{curve.name},
                   " has a rest value that is not finite");
  }
  return {};
}

/// Compression passes over such a track, which would hide a misspelt name.
void warn_of_stray_tracks(Loading& loading, const SourceFile& main, const Model& model) {
  const BoneNames names = index_names(model.bones);
  for (const RawClip& clip : model.clips) {
    const auto stray = std::ranges::find_if(
        clip.tracks, [&](const BoneTrack& track) { return !names.contains(track.bone); });
    if (stray == clip.tracks.end()) continue;
    loading.warn(main.place(), Error(ErrorCode::not_found, "clip ", Quoted{clip.name}, " has a track for ",
                                     Quoted{stray->bone}, ", which is no bone of the model"));
  }
}

Result<const Model*> main_model(Loading& loading, const SourceFile& main, const GivenModel& given) {
  if (given.model != nullptr) {
    if (const Status valid = check_given(*given.model); !valid) return valid.error().in(main.path);
    warn_of_stray_tracks(loading, main, *given.model);
    return given.model;
  }
  if (main.settings.model.file.empty()) {
    LISSOM_TRY(loading.diagnostics.status());
    return main.place()["model"].locate(Error(
        ErrorCode::bad_input, R"(no "model" is named; only a graph that another links can do without)"));
  }
  std::string path;
  return import_named(loading, main, main.settings.model, main.place()["model"], path);
}

/// For a graph that has a host's skeleton, which says nothing of a face. Any error has been reported with the
/// model's clips.
const Model* model_named_by(Loading& loading, const SourceFile& main, const Model& bare) {
  if (main.settings.model.file.empty()) return &bare;
  std::string path;
  const Result<const Model*> model =
      import_named(loading, main, main.settings.model, main.place()["model"], path);
  const bool is_same_rig =
      model && std::ranges::equal((*model)->bones, bare.bones, {}, &ModelBone::name, &ModelBone::name);
  return is_same_rig ? *model : &bare;
}

void refuse_unused_lods(Loading& loading, const SourceFiles& files, const GivenModel& given) {
  for (const SourceFile& file : files) {
    if (file.settings.lods.empty()) continue;
    if (file.above == nullptr && given.skeleton) {
      loading.error(file.place()["lods"],
                    Error(ErrorCode::bad_input, "the skeleton was given, and has its own LODs"));
    } else if ((file.above != nullptr || loading.options.graph.host != nullptr) &&
               file.settings.model.file.empty()) {
      loading.warn(file.place()["lods"], Error(ErrorCode::bad_input, "only the main graph's LODs count"));
    }
  }
}

std::vector<ClipSet> sets_on_offer(const Loading& loading, std::span<const ClipSet> borrowed) {
  std::vector<ClipSet> sets(borrowed.begin(), borrowed.end());
  if (const Graph* host = loading.options.graph.host)
    sets.insert(sets.end(), host->clip_sets().begin(), host->clip_sets().end());
  return sets;
}

/// Takes the place of a clip that has been reported, so that what names it is not blamed as well.
Result<Clip> stand_in(const std::string& name, const Skeleton& skeleton) {
  constexpr float longer_than_its_events = 3600;
  return compress({name, longer_than_its_events}, skeleton);
}

Result<Sources> collect(const SourceFiles& files, const Skeleton& skeleton, BoneIndex motion_bone) {
  Sources result{skeleton};
  result.clips.reserve(files.size());
  for (const SourceFile& file : files) {
    std::vector<Clip>& clips = result.clips.emplace_back();
    for (const Recipe& recipe : file.recipes) {
      if (!recipe.kept) continue;
      LISSOM_LET(clip, recipe.clip ? recipe.clip : stand_in(recipe.name, skeleton));
      clips.push_back(clip);
    }
    result.sources.push_back(
        {file.path, file.final_document().block(), clips, file.curves, file.links, motion_bone, file.baked});
  }
  return result;
}

}  // namespace

Result<Sources> make_sources(Loading& loading, SourceFiles& files, const GivenModel& given,
                             std::span<const ClipSet> borrowed, bool is_set) {
  LISSOM_LET(share, share_of_each_import(files));
  const Graph* host = loading.options.graph.host;
  Skeleton skeleton = in_own_convention(
      given.skeleton || given.model != nullptr || host == nullptr ? given.skeleton : host->skeleton());
  const bool has_own_model = !skeleton;
  const Model bare = skeleton ? model_of(skeleton) : Model();
  const Model* model = &bare;
  if (has_own_model) {
    loading.start_stage(share);
    LISSOM_LET(imported, main_model(loading, files[0], given));
    LISSOM_LET(built, build_skeleton(loading, files[0], *imported));
    model = imported;
    skeleton = built;
  }
  refuse_unused_lods(loading, files, given);

  const std::vector<ClipSet> sets = sets_on_offer(loading, borrowed);
  const ClipSupply supply{*model, given.clips, sets, has_own_model || given.skeleton};
  for (const SourceFile& file : files) check_mirrors(loading, file);
  const CurveUse curves(files, is_set);
  for (SourceFile& file : files) {
    file.wants_contacts = curves.wants_contacts();
    write_recipes(loading, file, supply, share);
  }
  loading.say_file_notes();
  add_model_defaults(loading, files, has_own_model ? *model : *model_named_by(loading, files[0], bare),
                     has_own_model);
  // A skeleton does not say which morphs there are.
  if (has_own_model) curves.check(loading, files, *model);
  if (curves.wants_contacts()) curves.add_contacts(loading, files, *model, !sets.empty());

  const std::string_view motion_bone = choose_motion_bone(loading, files, *model, skeleton);
  const bool moves = !motion_bone.empty();
  loading.start_stage(share > 0 ? 1 - importing_share : 1);
  LISSOM_TRY(
      make_clips(loading, files,
                 {skeleton, model->bones, moves ? index_names(model->bones).at(motion_bone) : BoneIndex()}));
  for (SourceFile& file : files) fit_ragdolls(loading, files, file, *model, skeleton);
  loading.start_stage(1);
  loading.show_progress(1);
  return collect(files, skeleton, moves ? *skeleton.find(motion_bone) : BoneIndex());
}

}  // namespace lissom

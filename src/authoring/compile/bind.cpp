#include "authoring/compile/bind.hpp"

#include <algorithm>

#include "authoring/compile/recipes.hpp"
#include "authoring/json/writer.hpp"
#include "base/hash.hpp"
#include "base/names.hpp"
#include "base/try.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/retarget.hpp"

namespace lissom {
namespace {

/// In the form that a graph takes, so that a pair can be copied there and corrected.
std::string describe(const Retargeted& result) {
  std::string pairs;
  for (const BonePair& pair : result.pairs) {
    pairs += (pairs.empty() ? "" : ", ") + JsonWriter().value(pair.target).text() + ": " +
             JsonWriter().value(pair.source).text();
  }
  const std::string method = result.method == RetargetMethod::by_pose ? "pose" : "name";
  return "retargeted by " + method + ", with \"map\": {" + pairs + "}";
}

Quat turn_of_degrees(Vec3 angles) {
  return axis_angle({0, 0, 1}, math::radians(angles.z)) * axis_angle({0, 1, 0}, math::radians(angles.y)) *
         axis_angle({1, 0, 0}, math::radians(angles.x));
}

/// A file that goes with an entry's, and so has its unit and up axis.
Result<const Model*> import_companion(Loading& loading, const Binding& from, std::string_view file,
                                      std::string_view key) {
  std::string path;
  const AnimationFile named{.file = file, .unit = from.settings.unit, .up = from.settings.up};
  return import_named(loading, from.graph, named, from.place[key], path);
}

Result<const RawClip*> find_reference(Loading& loading, const Binding& from) {
  std::string_view file = from.settings.reference.file, name = from.settings.reference.clip;
  Suggestion nearest(name);
  const bool is_own = std::ranges::count(from.model.clips, name, &RawClip::name) > 0;
  for (const AnimationFile& entry : from.graph.settings.animations) {
    if (!file.empty() || is_own || entry.name.empty()) continue;
    nearest.consider(entry.name);
    if (entry.name != name) continue;
    file = entry.file;
    name = {};
  }
  LISSOM_LET(model, file.empty() ? Result<const Model*>(&from.model)
                                 : import_companion(loading, from, file, "reference"));
  for (const RawClip& clip : model->clips) {
    if (name.empty() ? !clip.tracks.empty() : clip.name == name) return &clip;
    nearest.consider(clip.name);
  }
  const Error missing = name.empty() ? Error(ErrorCode::not_found, "its file has no clip that moves bones")
                                     : nearest.not_found("clip");
  return from.place["reference"].locate(missing.in("\"reference\""));
}

Result<RetargetOptions> read_options(Loading& loading, const Binding& from) {
  const AnimationFile& settings = from.settings;
  RetargetOptions options{.reference_time = settings.reference.time, .contacts = from.graph.wants_contacts};
  for (const auto& [bone, partner] : settings.map) options.map.emplace(bone, partner);
  for (const auto& [bone, mode] : settings.translation)
    options.translation.emplace(bone, static_cast<TranslationMode>(mode));
  for (const auto& [bone, degrees] : settings.offsets)
    options.offsets.emplace(bone, turn_of_degrees(degrees));
  for (const auto& [curve, partner] : settings.curves) options.curves.emplace(curve, partner);
  if (!settings.source.empty()) {
    LISSOM_LET(source, import_companion(loading, from, settings.source, "source"));
    options.source = source;
  }
  if (settings.reference.given) {
    LISSOM_LET(reference, find_reference(loading, from));
    options.reference = reference;
  }
  return options;
}

}  // namespace

Result<Retargeted> Loading::retarget(const Model& from, const Model& target, const RetargetOptions& how,
                                     std::uint64_t settings) {
  // A reference clip may come from a file that the entry does not name.
  if (options.cache == nullptr || how.reference != nullptr) return lissom::retarget(from, target, how);
  const std::uint64_t models[] = {hash_of_import(from), hash_of_import(target),
                                  hash_of_import(how.source != nullptr ? *how.source : from)};
  if (std::ranges::count(models, 0) > 0) return lissom::retarget(from, target, how);
  const std::uint64_t key = hash_items(std::span(models), hash_mix(settings, how.contacts ? 1 : 0));
  if (earlier() != nullptr && earlier()->retargeted.contains(key))
    return *(made_.retargeted[key] = earlier()->retargeted.at(key));
  Result<Retargeted> result = lissom::retarget(from, target, how);
  if (result && result->method != RetargetMethod::same_rig)
    made_.retargeted[key] = std::make_shared<const Retargeted>(*result);
  return result;
}

Result<BoundFile> bind_clips(Loading& loading, const Binding& from, const Model& target) {
  const AnimationFile& settings = from.settings;
  LISSOM_LET(options, read_options(loading, from));
  Result<Retargeted> result = loading.retarget(from.model, target, options, from.place.value.hash());
  if (!result) return from.place.locate(result.error().in(from.path));
  if (result->method != RetargetMethod::same_rig)
    loading.file_notes.add_outcome(std::string(from.place.locate({}).message()), from.path,
                                   describe(*result));
  for (const std::string& warning : result->warnings)
    loading.warn(from.place, Error(ErrorCode::bad_input, warning).in(from.path));
  if (settings.reference.given && result->method != RetargetMethod::by_pose) {
    loading.warn(from.place["reference"], Error(ErrorCode::bad_input, R"("reference" is unused: )", from.path,
                                                " is not retargeted by pose"));
  }

  BoundFile bound{std::move(result->clips)};
  if (result->method != RetargetMethod::same_rig)
    bound.retargeted_from =
        std::make_shared<RetargetedFile>(RetargetedFile{from.path, &from.model, result->pairs});
  if (result->method == RetargetMethod::by_pose)
    bound.travels_by = find_motion_bone(target.bones, bound.clips);
  // Mixamo puts an empty take beside the one that it exports.
  const auto moves = [](const RawClip& clip) { return !clip.tracks.empty() || !clip.curves.empty(); };
  if (!settings.name.empty() && std::ranges::any_of(bound.clips, moves))
    std::erase_if(bound.clips, std::not_fn(moves));
  return bound;
}

}  // namespace lissom

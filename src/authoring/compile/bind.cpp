#include "authoring/compile/bind.hpp"

#include <algorithm>

#include "authoring/compile/recipes.hpp"
#include "authoring/json/writer.hpp"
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

}  // namespace

Result<BoundFile> bind_clips(Loading& loading, const Binding& from, const Model& target) {
  const AnimationFile& settings = from.settings;
  RetargetOptions options;
  for (const auto& [bone, partner] : settings.map) options.map.emplace(bone, partner);
  for (const auto& [bone, mode] : settings.translation)
    options.translation.emplace(bone, static_cast<TranslationMode>(mode));
  if (!settings.source.empty()) {
    std::string path;
    const AnimationFile rig{.file = settings.source, .unit = settings.unit, .up = settings.up};
    LISSOM_LET(source, import_named(loading, from.graph, rig, from.place["source"], path));
    options.source = source;
  }
  Result<Retargeted> result = retarget(from.model, target, options);
  if (!result) return from.place.locate(result.error().in(from.path));
  if (result->method != RetargetMethod::same_rig) {
    const Error start = from.place.locate(Error(ErrorCode::none, from.path));
    loading.note(std::string(start.message()) + " is " + describe(*result));
  }

  BoundFile bound{std::move(result->clips)};
  if (result->method == RetargetMethod::by_pose)
    bound.travels_by = find_motion_bone(target.bones, bound.clips);
  // Mixamo puts an empty take beside the one that it exports.
  const auto moves = [](const RawClip& clip) { return !clip.tracks.empty() || !clip.curves.empty(); };
  if (!settings.name.empty() && std::ranges::any_of(bound.clips, moves))
    std::erase_if(bound.clips, std::not_fn(moves));
  return bound;
}

}  // namespace lissom

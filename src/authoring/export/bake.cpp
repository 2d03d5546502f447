#include "lissom/bake.hpp"

#include <algorithm>

#include "authoring/io/guarded.hpp"
#include "authoring/script/frame_clock.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

/// A value is a bone's transform or a curve, in one frame. Keep docs/limits.md in step.
constexpr std::uint64_t max_baked_values = 16'000'000;

Result<std::uint64_t> count_baked_frames(const Graph& graph, const BakeOptions& options) {
  if (!(options.fps >= 0.001 && options.fps <= 100'000 && options.seconds >= 0 && options.seconds <= 1e6))
    return Error(ErrorCode::bad_argument, "fps must be from 0.001 to 100000, and seconds from 0 to 1000000");
  const std::uint64_t frames = FrameClock{options.fps}.count(options.seconds);
  const std::uint64_t most = max_baked_values / (1 + graph.skeleton().bone_count() + graph.curves().size());
  if (frames <= most) return frames;
  return Error(ErrorCode::over_limit, frames, " frames are too many to bake; the limit for this model is ",
               most);
}

/// Where each of the model's bones is in a pose.
Result<std::vector<CompactIndex>> find_baked_bones(const Model& model, const Skeleton& skeleton) {
  std::vector<CompactIndex> sources;
  for (const ModelBone& bone : model.bones) {
    LISSOM_LET(index, skeleton.find(bone.name));
    sources.push_back(skeleton.compact(index));
    const bool has_parent = bone.parent.value < sources.size();
    if (skeleton.parent(sources.back()) != (has_parent ? sources[bone.parent.value] : CompactIndex()))
      return Error(ErrorCode::bad_argument, "bone ", Quoted{bone.name}, " has another parent in the graph");
  }
  return sources;
}

void record_frame(Recording& recording, const Character& character, std::span<const CompactIndex> bones) {
  // A recording goes with a Model, which is in lissom's own convention.
  const Converter in = Converter::from_host(character.graph().convention());
  const WorldTransform place = in.world_transform(character.transform());
  const auto [x, y, z] = place.position;
  recording.placements.push_back(
      {{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}, place.rotation, place.scale});
  const ConstPoseView pose = character.local_pose();
  for (const CompactIndex bone : bones) recording.poses.push_back(in.transform(pose.get(bone)));
  // A script may link a graph that brings curves of its own.
  const std::span<const std::string_view> names = character.graph().curves();
  for (std::size_t i = 0; i < recording.curve_names.size(); ++i) {
    const std::string& name = recording.curve_names[i];
    const auto at = i < names.size() && names[i] == name
                        ? i
                        : static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    recording.curves.push_back(at < names.size() ? character.curves()[at] : 0);
  }
}

}  // namespace

Result<Recording> bake(const Graph& graph, const Model& model, const BakeOptions& options) {
  if (!graph) return Error(ErrorCode::bad_argument, "the graph is an empty handle");
  const StandardFloatMode mode;
  return guarded("baking", [&]() -> Result<Recording> {
    LISSOM_LET(frames, count_baked_frames(graph, options));
    LISSOM_LET(bones, find_baked_bones(model, graph.skeleton()));
    LISSOM_LET(character, Character::create(graph, {.seed = options.seed,
                                                    .local_pose = true,
                                                    .apply_root_motion = !options.script.has_path()}));
    Recording recording{.name = options.name,
                        .fps = options.fps,
                        .curve_names = {graph.curves().begin(), graph.curves().end()}};
    recording.poses.reserve(frames * bones.size());
    const FrameClock clock{options.fps};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      LISSOM_TRY(options.script.apply(character, clock.time_before(frame), clock.time(frame)));
      LISSOM_TRY(character.tick(clock.step(frame)));
      record_frame(recording, character, bones);
      if (options.progress) options.progress(static_cast<double>(frame + 1) / static_cast<double>(frames));
    }
    return recording;
  });
}

}  // namespace lissom

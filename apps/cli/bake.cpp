#include <algorithm>

#include "authoring/compile/rig.hpp"
#include "authoring/io/paths.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/export.hpp"
#include "model_options.hpp"
#include "output.hpp"

namespace lissom::cli {
namespace {

/// A value is a bone's transform or a curve, in one frame. Keep docs/limits.md in step.
constexpr std::uint64_t max_baked_values = 16'000'000;

Status check_length(const Graph& graph, const Arguments& arguments) {
  const std::uint64_t most = max_baked_values / (1 + graph.skeleton().bone_count() + graph.curves().size());
  if (frame_count(arguments) <= most) return {};
  return Error(ErrorCode::over_limit, arguments.text("GRAPH"), ": ", frame_count(arguments),
               " frames are too many to bake; the limit for this model is ", most,
               ". Lower --seconds or --fps");
}

bool has_bones_of(const Model& model, const Skeleton& skeleton) {
  return std::ranges::equal(model.bones, skeleton.bones(), [](const ModelBone& ours, const Bone& theirs) {
    return ours.name == theirs.name && ours.parent == theirs.parent;
  });
}

/// A pack holds no meshes, and the model that it was made from may be gone or changed.
Result<Model> model_to_bake(Scene& scene, const Arguments& arguments) {
  const Skeleton& skeleton = scene.graph.skeleton();
  const std::string& path = arguments.text("GRAPH");
  ProgressBar bar("reading meshes");
  GraphFileOptions options{.import = import_options(arguments), .files = &scene.files};
  options.import.progress = [&](double fraction) { bar.show(fraction); };
  Result<Model> model = load_model_of(path, options);
  if (model ? has_bones_of(*model, skeleton) : model.error().code() != ErrorCode::not_found) return model;
  // The output may be that model, where the pack has been moved away from it.
  if (const std::string& output = arguments.text("--output"); !is_special_file(output)) {
    if (const Result<Model> earlier = import_model(output); earlier && !earlier->meshes.empty()) {
      return Error(ErrorCode::bad_argument, output,
                   ": that file has meshes, and the pack's model is gone or changed, so this bake would have "
                   "none; name another output");
    }
  }
  report("warning: " + path + ": baking the skeleton without meshes: " +
         std::string(model ? "its model now has other bones" : model.error().message()));
  return model_of(skeleton);
}

Result<Recording> record(const Scene& scene, const Model& model, const Arguments& arguments) {
  const Skeleton& skeleton = scene.graph.skeleton();
  std::vector<CompactIndex> sources;
  for (const ModelBone& bone : model.bones) {
    LISSOM_LET(index, skeleton.find(bone.name));
    sources.push_back(skeleton.compact(index));
  }
  const std::string& named_after = arguments.text(arguments.has("--script") ? "--script" : "GRAPH");
  Recording recording{.name = std::string(stem_of(named_after)),
                      .fps = arguments.number("--fps"),
                      .curve_names = {scene.graph.curves().begin(), scene.graph.curves().end()}};
  recording.poses.reserve(frame_count(arguments) * sources.size());

  const auto add_frame = [&](const Character& character, std::uint64_t, double) -> Status {
    const WorldTransform& place = character.transform();
    const auto [x, y, z] = place.position;
    recording.placements.push_back(
        {{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}, place.rotation, place.scale});
    const ConstPoseView pose = character.local_pose(), rest = rest_pose(skeleton);
    for (const CompactIndex bone : sources)
      recording.poses.push_back((bone.value < pose.size() ? pose : rest).get(bone));
    // A script may link a graph that brings curves of its own.
    const std::span<const std::string_view> names = character.graph().curves();
    for (std::size_t i = 0; i < recording.curve_names.size(); ++i) {
      const std::string& name = recording.curve_names[i];
      const auto at = i < names.size() && names[i] == name
                          ? i
                          : static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      recording.curves.push_back(at < names.size() ? character.curves()[at] : 0);
    }
    return {};
  };
  const auto seed = static_cast<std::uint32_t>(arguments.number("--seed"));
  LISSOM_TRY(play_scene(scene, arguments, {.seed = seed, .local_pose = true}, add_frame));
  return recording;
}

Status do_bake(const Arguments& arguments) {
  const std::string& output = arguments.text("--output");
  LISSOM_LET(scene, read_scene(arguments));
  LISSOM_TRY(check_length(scene.graph, arguments));
  LISSOM_LET(model, model_to_bake(scene, arguments));
  LISSOM_TRY(check_output(scene, arguments, Content::glb));
  LISSOM_LET(recording, record(scene, model, arguments));
  const Result<ExportedGlb> glb = export_glb(model, &recording);
  return glb ? write_file(output, glb->bytes) : glb.error().in(arguments.text("GRAPH"));
}

}  // namespace

Command bake_command() {
  return {"bake", "Play a graph, and write its model as a GLB with that run as the one animation",
          "lissom bake hero.json -o idle.glb\n"
          "lissom bake hero.json --script fight.json --seconds 5 --fps 30 -o fight.glb",
          with_graph_options({script_option(),
                              fps_option(),
                              seconds_option(),
                              seed_option(),
                              {.names = "-o,--output",
                               .help = "The file to write",
                               .takes = Takes::text,
                               .value_name = "OUT.glb",
                               .required = true}}),
          do_bake};
}

}  // namespace lissom::cli

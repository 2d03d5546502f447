#include "lissom/bake.hpp"

#include <algorithm>

#include "authoring/io/paths.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "model_options.hpp"
#include "output.hpp"

namespace lissom::cli {
namespace {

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
  const std::string& named_after = arguments.text(arguments.has("--script") ? "--script" : "GRAPH");
  ProgressBar bar("playing");
  Result<Recording> recording = bake(scene.graph, model,
                                     {.name = std::string(stem_of(named_after)),
                                      .fps = arguments.number("--fps"),
                                      .seconds = arguments.number("--seconds"),
                                      .seed = static_cast<std::uint32_t>(arguments.number("--seed")),
                                      .script = scene.script,
                                      .progress = [&](double fraction) { bar.show(fraction); }});
  if (recording.error().code() != ErrorCode::over_limit) return recording;
  return recording.error().in(arguments.text("GRAPH")).add(". Lower --seconds or --fps");
}

Status do_bake(const Arguments& arguments) {
  const std::string& output = arguments.text("--output");
  LISSOM_LET(scene, read_scene(arguments));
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

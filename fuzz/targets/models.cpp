#include "lissom/export.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/starter.hpp"
#include "targets/targets.hpp"

namespace lissom::fuzz {
namespace {

/// Compression takes time in proportion to bones times frames, which a few bytes can make large.
void shorten(Model& model) {
  constexpr std::size_t most_clips = 2;
  if (model.clips.size() > most_clips) model.clips.resize(most_clips);
  for (RawClip& clip : model.clips) clip.duration = math::min(clip.duration, 0.5F);
}

bool run_model(Input input, const std::string& path) {
  ImportOptions options;
  // Any buffer or texture that the input refers to is the input again, so that no disk is touched.
  options.read = [&](const std::string&) -> Result<Bytes> { return Bytes(input.begin(), input.end()); };
  Result<Model> model = import_model(input, path, options);
  if (!model) return false;
  if (const Result<ExportedGlb> exported = export_glb(*model)) (void)import_model(exported->bytes, "out.glb");
  shorten(*model);
  if (const Result<Graph> graph = parse_graph(starter_graph(*model, ""), *model)) exercise(*graph);
  return true;
}

}  // namespace

bool run_gltf(Input input) { return run_model(input, "input.gltf"); }
bool run_fbx(Input input) { return run_model(input, "input.fbx"); }
bool run_bvh(Input input) { return run_model(input, "input.bvh"); }

}  // namespace lissom::fuzz

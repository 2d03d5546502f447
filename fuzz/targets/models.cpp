#include "lissom/export.hpp"
#include "targets/targets.hpp"

namespace lissom::fuzz {
namespace {

bool run_model(Input input, const std::string& path) {
  ImportOptions options;
  // Any buffer or texture that the input refers to is the input again, so that no disk is touched.
  options.read = [&](const std::string&) -> Result<Bytes> { return Bytes(input.begin(), input.end()); };
  const Result<Model> model = import_model(input, path, options);
  if (!model) return false;
  if (const Result<ExportedGlb> exported = export_glb(*model)) (void)import_model(exported->bytes, "out.glb");
  const Skeleton skeleton = expect(make_skeleton(*model));
  const Pose pose = expect(Pose::create(skeleton));
  for (const RawClip& clip : model->clips) sample(clip, skeleton, clip.duration / 3, pose);
  return true;
}

}  // namespace

bool run_gltf(Input input) { return run_model(input, "input.gltf"); }
bool run_fbx(Input input) { return run_model(input, "input.fbx"); }
bool run_bvh(Input input) { return run_model(input, "input.bvh"); }

}  // namespace lissom::fuzz

#include "authoring/io/paths.hpp"
#include "base/float_mode.hpp"
#include "capi/authoring/model_object.hpp"
#include "lissom/bake.hpp"

namespace lissom::capi {
namespace {

Result<Recording> recording_of(const ModelObject& owner, const lissom_recording& host,
                               const Converter& converter) {
  LISSOM_TRY(options_of(&host));
  LISSOM_LET(placements, span_of(host.placements, host.frame_count, "placements"));
  LISSOM_LET(poses, span_of(host.poses, host.transform_count, "poses"));
  LISSOM_LET(names, span_of(host.curve_names, host.curve_count, "names"));
  LISSOM_LET(values, span_of(host.curve_values, host.value_count, "values"));
  const std::size_t bones = owner.model().bones.size();
  if (poses.size() != placements.size() * bones) {
    return Error(ErrorCode::bad_argument, placements.size(), " frames need ", placements.size() * bones,
                 " transforms, not ", poses.size());
  }
  const StandardFloatMode mode;
  Recording recording{.name = std::string(text_of(host.name)),
                      .fps = host.fps,
                      .poses = std::vector<Transform>(poses.size()),
                      .curves = {values.begin(), values.end()}};
  for (const lissom_transform& place : placements)
    recording.placements.push_back(converter.transform(from_c(place)));
  for (const char* name : names) recording.curve_names.emplace_back(text_of(name));
  for (std::size_t bone = 0; bone < bones; ++bone) {
    const std::size_t theirs = owner.host_bone(BoneIndex(bone)).value;
    for (std::size_t frame = 0; frame < poses.size(); frame += bones)
      recording.poses[frame + bone] = converter.transform(from_c(poses[frame + theirs]));
  }
  return recording;
}

Status add_glb(lissom_context* context, const Model& model, const Recording* recording, lissom_buffer* out) {
  LISSOM_LET(glb, export_glb(model, recording));
  return add(context, std::string(as_text(glb.bytes)), out);
}

Status add_baked(lissom_context* context, const Graph& graph, const lissom_bake_options& host,
                 lissom_buffer* out) {
  BakeOptions options{.name = std::string(text_of(host.name)), .seed = host.seed};
  if (host.fps != 0) options.fps = host.fps;
  if (host.seconds != 0) options.seconds = host.seconds;
  if (host.script.id != 0) {
    LISSOM_LET(script, find(context, host.script));
    options.script = *script;
  }
  std::shared_ptr<const Model> model;
  if (host.model.id != 0) {
    LISSOM_LET(owner, find(context, host.model));
    model = owner->hold();
  } else {
    model = std::make_shared<Model>(model_of(graph.skeleton()));
  }
  LISSOM_LET(recording, bake(graph, *model, options));
  return add_glb(context, *model, &recording, out);
}

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_model_export_glb(lissom_context* context, lissom_model model,
                                      const lissom_recording* recording, lissom_buffer* out) {
  return with_model(context, model, {out}, [&](const ModelObject& self) -> Status {
    if (recording == nullptr) return add_glb(context, self.model(), nullptr, out);
    LISSOM_LET(frames, recording_of(self, *recording, Converter::from_host(context->convention)));
    return add_glb(context, self.model(), &frames, out);
  });
}

lissom_status lissom_bake(lissom_context* context, lissom_graph graph, const lissom_bake_options* options,
                          lissom_buffer* out) {
  return with(context, graph, {out}, [&](const Graph& self) -> Status {
    LISSOM_LET(host, options_of(options));
    return guarded("baking", [&] { return add_baked(context, self, host, out); });
  });
}

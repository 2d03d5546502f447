// Making models, reading them, and building graphs on them.
#include "lissom/c/model.h"

#include <algorithm>
#include <unordered_set>

#include "authoring/import/limits.hpp"
#include "base/float_mode.hpp"
#include "base/names.hpp"
#include "capi/authoring/model_object.hpp"
#include "lissom/starter.hpp"

namespace lissom::capi {
namespace {

template <class Import>
Status add_imported(lissom_context* context, const char* path, const lissom_file_options* options,
                    lissom_model* out, const Import& read) {
  return add_loaded(context, path, options, out, [&](const GraphFileOptions& how) -> Result<ModelObject> {
    LISSOM_LET(model, read(how));
    const Reporter& reporter = how.graph.reporter;
    for (const std::string& note : model.notes) {
      if (reporter.report != nullptr) reporter.report(reporter.user, Severity::note, note);
    }
    return ModelObject::create(std::move(model), how.graph.allocator);
  });
}

template <class Item>
std::vector<const char*> names_of(const std::vector<Item>& items) {
  std::vector<const char*> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name.c_str());
  return names;
}

struct NamesView {
  std::vector<const char*> clips, curves, expressions;
};

struct MeshView {
  std::vector<lissom_vec3> positions, normals;
  std::vector<std::uint32_t> indices;
};

}  // namespace

Result<ModelObject> ModelObject::create(Model model, const Allocator& allocator) {
  LISSOM_LET(skeleton, model.skeleton ? model.skeleton : make_skeleton(model, {}, allocator));
  ModelObject object;
  object.skeleton_ = skeleton;
  object.model_ = std::make_shared<Model>(std::move(model));
  return object;
}

Model& ModelObject::edit() {
  if (model_.use_count() > 1) model_ = std::make_shared<Model>(*model_);
  return *model_;
}

BoneIndex ModelObject::host_bone(BoneIndex bone) const {
  return bone ? *skeleton_.find(model_->bones[bone.value].name) : bone;
}

Result<const RawClip*> ModelObject::clip(std::uint32_t index) const {
  LISSOM_TRY(check_index("clip", index, model_->clips.size()));
  return &model_->clips[index];
}

Status ModelObject::add_clips(std::vector<RawClip> clips) {
  if (model_->clips.size() + clips.size() > max_file_clips)
    return Error(ErrorCode::over_limit, "a model is limited to ", max_file_clips, " clips");
  std::unordered_set<std::string_view> taken;
  for (const RawClip& old : model_->clips) taken.insert(old.name);
  for (const RawClip& added : clips) {
    LISSOM_TRY(validate(added));
    if (added.duration > max_import_seconds) {
      return Error(ErrorCode::over_limit, "clip ", Quoted{added.name}, " lasts ", added.duration,
                   " seconds; the limit is ", max_import_seconds);
    }
    if (!taken.insert(added.name).second)
      return Error(ErrorCode::bad_argument, "the model has a clip ", Quoted{added.name}, " already");
  }
  std::vector<RawClip>& all = edit().clips;
  all.insert(all.end(), std::make_move_iterator(clips.begin()), std::make_move_iterator(clips.end()));
  return {};
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_model_create(lissom_context* context, lissom_skeleton skeleton, lissom_model* out) {
  return with(context, skeleton, {out}, [&](const Skeleton& self) {
    return guarded("the model", [&] { return add(context, ModelObject::create(model_of(self), {}), out); });
  });
}

lissom_status lissom_import_model(lissom_context* context, const char* path,
                                  const lissom_file_options* options, lissom_model* out) {
  return checked(context, {path, out}, [&] {
    return add_imported(context, path, options, out,
                        [&](const GraphFileOptions& how) { return import_model(path, how.import); });
  });
}

lissom_status lissom_load_model_of(lissom_context* context, const char* graph_path,
                                   const lissom_file_options* options, lissom_model* out) {
  return checked(context, {graph_path, out}, [&] {
    return add_imported(context, graph_path, options, out,
                        [&](const GraphFileOptions& how) { return load_model_of(graph_path, how); });
  });
}

lissom_status lissom_model_destroy(lissom_context* context, lissom_model model) {
  return destroy(context, model);
}

lissom_status lissom_model_skeleton(lissom_context* context, lissom_model model, lissom_skeleton* out) {
  return with(context, model, {out}, [&](const ModelObject& self) {
    return add(context, self.skeleton().in(context->convention), out);
  });
}

lissom_status lissom_model_describe(lissom_context* context, lissom_model model, lissom_model_info* out) {
  return with_model(context, model, {out}, [&](ModelObject& self) -> Status {
    const Model& found = self.model();
    auto& view = self.new_view<NamesView>();
    view = {names_of(found.clips), names_of(found.curves), names_of(found.expressions)};
    *out = {.format = found.format.c_str(),
            .clip_names = view.clips.data(),
            .clip_count = view.clips.size(),
            .curve_names = view.curves.data(),
            .curve_count = view.curves.size(),
            .expression_names = view.expressions.data(),
            .expression_count = view.expressions.size(),
            .bone_count = count_of(found.bones.size()),
            .mesh_count = count_of(found.meshes.size())};
    return {};
  });
}

lissom_status lissom_model_find_clip(lissom_context* context, lissom_model model, const char* name,
                                     uint32_t* clip) {
  return with(context, model, {name, clip}, [&](const ModelObject& self) -> Status {
    const std::vector<RawClip>& clips = self.model().clips;
    const auto found = std::ranges::find(clips, std::string_view(name), &RawClip::name);
    if (found != clips.end()) {
      *clip = count_of(found - clips.begin());
      return {};
    }
    Suggestion nearest(name);
    for (const RawClip& other : clips) nearest.consider(other.name);
    return nearest.not_found("clip");
  });
}

lissom_status lissom_model_mesh(lissom_context* context, lissom_model model, uint32_t mesh,
                                lissom_mesh_info* out) {
  return with_model(context, model, {out}, [&](ModelObject& self) -> Status {
    LISSOM_TRY(check_index("mesh", mesh, self.model().meshes.size()));
    const Mesh& found = self.model().meshes[mesh];
    const StandardFloatMode mode;
    const Converter converter = Converter::to_host(context->convention);
    auto& view = self.new_view<MeshView>();
    for (const Vec3 position : found.positions) view.positions.push_back(to_c(converter.point(position)));
    for (const Vec3 normal : found.normals) view.normals.push_back(to_c(converter.direction(normal)));
    view.indices = found.indices;
    for (std::size_t i = 0; converter.mirrors() && i + 2 < view.indices.size(); i += 3)
      std::swap(view.indices[i + 1], view.indices[i + 2]);
    const BindVertices bound = bind_vertices(found);
    *out = {.name = found.name.c_str(),
            .bone = to_c(self.host_bone(found.bone)),
            .skin = found.skin < 0 ? LISSOM_NONE : count_of(found.skin),
            .positions = view.positions.data(),
            .vertex_count = view.positions.size(),
            .normals = view.normals.data(),
            .normal_count = view.normals.size(),
            .indices = view.indices.data(),
            .index_count = view.indices.size(),
            .joints = to_c(bound.joints),
            .weights = bound.weights.data(),
            .weight_count = bound.weights.size()};
    return {};
  });
}

lissom_status lissom_model_parse_graph(lissom_context* context, lissom_model model, const char* json,
                                       const lissom_file_options* options, lissom_graph* out) {
  return with(context, model, {json, out}, [&](const ModelObject& self) {
    return add_loaded(context, "graph", options, out,
                      [&, held = self.hold()](const auto& how) { return parse_graph(json, *held, how); });
  });
}

lissom_status lissom_skeleton_parse_graph(lissom_context* context, lissom_skeleton skeleton, const char* json,
                                          const lissom_file_options* options, lissom_graph* out) {
  return with(context, skeleton, {json, out}, [&](const Skeleton& self) {
    return add_loaded(context, "graph", options, out,
                      [&, self](const auto& how) { return parse_graph(json, self, {}, how); });
  });
}

lissom_status lissom_model_starter_graph(lissom_context* context, lissom_model model, const char* model_path,
                                         const char* takes, const char* const* take_names, size_t take_count,
                                         lissom_buffer* out) {
  return with_model(context, model, {out}, [&](const ModelObject& self) -> Status {
    if (takes == nullptr) return add(context, starter_graph(self.model(), text_of(model_path)), out);
    LISSOM_LET(given, span_of(take_names, take_count, "names"));
    std::vector<std::string> names;
    for (const char* name : given) names.emplace_back(text_of(name));
    return add(context, matching_starter_graph(self.model(), text_of(model_path), {takes, names}), out);
  });
}

#include "models.h"

#include <deque>

#include "authoring/io/paths.hpp"
#include "authoring/json/parse.hpp"
#include "capi/authoring/loading.hpp"
#include "lissom/export.hpp"
#include "lissom/starter.hpp"

using namespace lissom;
using namespace lissom::capi;

namespace {

void report_notes(const Model& model, const Reporter& reporter) {
  for (const std::string& note : model.notes) {
    if (reporter.report != nullptr) reporter.report(reporter.user, Severity::note, note);
  }
}

Result<std::string> glb_of(Result<Model> model, const GraphFileOptions& options) {
  LISSOM_TRY(model);
  report_notes(*model, options.graph.reporter);
  LISSOM_LET(glb, export_glb(*model));
  return std::string(as_text(glb.bytes));
}

template <class Load>
lissom_status add_buffer(lissom_context* context, const char* path, const lissom_file_options* options,
                         lissom_buffer* out, const Load& load) {
  return checked(context, {path, out}, [&] { return add_loaded(context, path, options, out, load); });
}

}  // namespace

lissom_status lissom_web_export_glb(lissom_context* context, const char* path,
                                    const lissom_file_options* options, lissom_buffer* out) {
  return add_buffer(context, path, options, out,
                    [&](const GraphFileOptions& how) { return glb_of(import_model(path, how.import), how); });
}

lissom_status lissom_web_export_glb_of(lissom_context* context, const char* graph_path,
                                       const lissom_file_options* options, lissom_buffer* out) {
  return add_buffer(context, graph_path, options, out,
                    [&](const GraphFileOptions& how) { return glb_of(load_model_of(graph_path, how), how); });
}

lissom_status lissom_web_starter_graph(lissom_context* context, const char* animations, const char* path,
                                       const lissom_file_options* options, lissom_buffer* out) {
  return add_buffer(context, path, options, out, [&](const GraphFileOptions& how) -> Result<std::string> {
    LISSOM_LET(model, import_model(path, how.import));
    report_notes(model, how.graph.reporter);
    LISSOM_LET(names, Document::parse(animations, "animations"));
    std::deque<Model> models;
    std::vector<StarterFile> files;
    for (const Json name : names.root()) {
      LISSOM_LET(clips,
                 import_model(resolve_path(path, name.string()), {.meshes = false, .read = how.import.read}));
      files.push_back({name.string(), &models.emplace_back(std::move(clips))});
    }
    return starter_graph(model, file_name_of(path), how.import, 0, files);
  });
}

lissom_status lissom_web_model_path_of(lissom_context* context, const char* graph_path,
                                       const lissom_file_options* options, lissom_buffer* out) {
  return add_buffer(context, graph_path, options, out,
                    [&](const GraphFileOptions& how) { return model_path_of(graph_path, how); });
}

#include "editor.h"

#include "authoring/editor/draft.hpp"
#include "authoring/editor/facts.hpp"
#include "authoring/editor/stand_ins.hpp"
#include "capi/authoring/loading.hpp"

using namespace lissom;
using namespace lissom::capi;
using namespace lissom::editor;

namespace {

Result<std::string> facts_on(lissom_context* context, std::string_view topic, std::uint32_t handle,
                             std::string_view subject) {
  if (topic == "expression") return expression_facts(subject);
  if (topic == "preset") return preset_facts();
  if (topic == "warp") {
    LISSOM_LET(character, find(context, lissom_character{handle}));
    return warp_facts(*character);
  }
  LISSOM_LET(graph, find(context, lissom_graph{handle}));
  if (topic == "mask") return mask_facts(*graph, subject);
  if (topic == "space") return space_facts(*graph, subject);
  if (topic == "body") return body_facts(*graph);
  if (topic == "face") return face_facts(*graph);
  if (topic == "montage") return montage_facts(*graph, subject);
  if (topic == "clip") return clip_facts(*graph, subject);
  return Error(ErrorCode::bad_argument, "there are no facts on ", Quoted{topic});
}

}  // namespace

lissom_status lissom_web_open_graph(lissom_context* context, const char* json, const char* schema,
                                    const char* path, const lissom_file_options* options, lissom_graph* graph,
                                    lissom_buffer* problems) {
  const auto open = [&](GraphFileOptions how) -> Result<std::string> {
    LISSOM_LET(stand_ins,
               *schema != '\0' ? StandIns::from_schema(schema, "schema") : Result<StandIns>(StandIns()));
    how.graph.node_types = stand_ins.types();
    const Draft draft = open_draft(json, path, how);
    *graph = {};
    if (draft.graph) LISSOM_TRY(add(context, draft.graph, graph));
    return to_json(draft.problems);
  };
  return checked(context, {json, schema, path, graph, problems},
                 [&] { return add_loaded(context, path, options, problems, open); });
}

lissom_status lissom_web_load_take(lissom_context* context, const char* json, const char* name,
                                   float shortest, float longest, const char* path,
                                   const lissom_file_options* options, lissom_clip* clip,
                                   lissom_skeleton* source_skeleton, lissom_clip* source_clip,
                                   lissom_buffer* facts) {
  const auto load = [&](const GraphFileOptions& how) -> Result<std::string> {
    LISSOM_LET(take, load_take(json, path, name, shortest, longest, how));
    LISSOM_LET(shown, take.clip.skeleton().in(how.graph.convention));
    LISSOM_TRY(add(context, take.clip.on(shown), clip));
    *source_skeleton = {};
    *source_clip = {};
    if (!take.source) return take.facts;
    LISSOM_LET(source, take.source.skeleton().in(how.graph.convention));
    LISSOM_TRY(add(context, source, source_skeleton));
    LISSOM_TRY(add(context, take.source.on(source), source_clip));
    return take.facts;
  };
  return checked(context, {json, name, path, clip, source_skeleton, source_clip, facts},
                 [&] { return add_loaded(context, path, options, facts, load); });
}

lissom_status lissom_web_facts(lissom_context* context, const char* topic, uint32_t handle,
                               const char* subject, lissom_buffer* out) {
  return checked(context, {topic, subject, out},
                 [&] { return add(context, facts_on(context, topic, handle, subject), out); });
}

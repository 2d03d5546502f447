#include "lissom/c/authoring.h"

#include "capi/authoring/loading.hpp"

namespace lissom::capi {
namespace {

template <class Source>
Status add_pack(lissom_context* context, const Source& source, lissom_buffer* out) {
  return guarded("the pack", [&] {
    const std::vector<std::byte> pack = make_pack(source);
    return add(context, std::string(reinterpret_cast<const char*>(pack.data()), pack.size()), out);
  });
}

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_load_cache_create(lissom_context* context, lissom_load_cache* out) {
  return checked(context, {out}, [&] { return add(context, LoadCache(), out); });
}

lissom_status lissom_load_cache_destroy(lissom_context* context, lissom_load_cache cache) {
  return destroy(context, cache);
}

lissom_status lissom_buffer_data(lissom_context* context, lissom_buffer buffer, const void** data,
                                 size_t* size) {
  return with(context, buffer, {data, size}, [&](const std::string& self) {
    *data = self.c_str();
    *size = self.size();
  });
}

lissom_status lissom_buffer_destroy(lissom_context* context, lissom_buffer buffer) {
  return destroy(context, buffer);
}

lissom_status lissom_load_graph(lissom_context* context, const char* path, const lissom_file_options* options,
                                lissom_graph* out) {
  return checked(context, {path, out}, [&] {
    return add_loaded(context, path, options, out, [&](const auto& how) { return load_graph(path, how); });
  });
}

lissom_status lissom_parse_graph(lissom_context* context, const char* json, const char* path,
                                 const lissom_file_options* options, lissom_graph* out) {
  return checked(context, {json, path, out}, [&] {
    return add_loaded(context, path, options, out,
                      [&](const auto& how) { return parse_graph(json, path, how); });
  });
}

lissom_status lissom_load_clip_set(lissom_context* context, const char* path,
                                   const lissom_file_options* options, lissom_clip_set* out) {
  return checked(context, {path, out}, [&] {
    return add_loaded(context, path, options, out, [&](const auto& how) { return load_clip_set(path, how); });
  });
}

lissom_status lissom_make_pack(lissom_context* context, lissom_graph graph, lissom_buffer* out) {
  return with(context, graph, {out}, [&](const Graph& self) { return add_pack(context, self, out); });
}

lissom_status lissom_make_clip_set_pack(lissom_context* context, lissom_clip_set clips, lissom_buffer* out) {
  return with(context, clips, {out}, [&](const ClipSet& self) { return add_pack(context, self, out); });
}

lissom_status lissom_graph_schema(lissom_context* context, lissom_buffer* out) {
  return checked(context, {out}, [&] {
    return guarded("the schema", [&] { return add(context, graph_schema(context->node_types), out); });
  });
}

lissom_status lissom_script_load(lissom_context* context, const char* path, lissom_graph graph,
                                 const lissom_file_options* options, lissom_script* out) {
  return with(context, graph, {path, out}, [&](const Graph& found) {
    // The graph is copied, as one of the host's callbacks might destroy its handle.
    return add_loaded(context, path, options, out,
                      [&, found](const auto& how) { return Script::load(path, found, how); });
  });
}

lissom_status lissom_script_parse(lissom_context* context, const char* json, const char* path,
                                  lissom_graph graph, const lissom_file_options* options,
                                  lissom_script* out) {
  return with(context, graph, {json, path, out}, [&](const Graph& found) {
    return add_loaded(context, path, options, out,
                      [&, found](const auto& how) { return Script::parse(json, path, found, how); });
  });
}

lissom_status lissom_script_destroy(lissom_context* context, lissom_script script) {
  return destroy(context, script);
}

lissom_status lissom_script_has_path(lissom_context* context, lissom_script script, bool* out) {
  return with(context, script, {out}, [&](const Script& self) { *out = self.has_path(); });
}

lissom_status lissom_script_apply(lissom_context* context, lissom_script script, lissom_character character,
                                  double previous_time, double time) {
  return with(context, script, [&](const Script& self) -> Status {
    LISSOM_LET(actor, find(context, character));
    LISSOM_TRY(check_between_frames(context, actor->crowd));
    return guarded("the script", [&] { return self.apply(*actor, previous_time, time); });
  });
}

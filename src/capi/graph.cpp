#include "lissom/c/graph.h"

#include "capi/objects.hpp"

namespace lissom::capi {
namespace {

static_assert(static_cast<int>(Severity::error) == LISSOM_SEVERITY_ERROR);
static_assert(static_cast<int>(ParameterType::vectors) == LISSOM_PARAMETER_VECTORS);

void report(void* options, Severity severity, std::string_view message) {
  const auto& host = *static_cast<const lissom_graph_options*>(options);
  host.report(host.user, static_cast<lissom_severity>(severity), NullTerminated(message).c_str());
}

Status give_name(std::string_view kind, std::span<const std::string_view> names, std::uint32_t index,
                 const char** out) {
  LISSOM_TRY(check_index(kind, index, names.size()));
  *out = to_c(names[index]);
  return {};
}

std::size_t clip_count(const Graph& graph) {
  std::size_t count = 0;
  for (const ClipSet& set : graph.clip_sets()) count += set.clips().size();
  return count;
}

/// Clips are numbered consecutively across all the graph's clip sets.
Result<Clip> clip_at(const Graph& graph, std::uint32_t index) {
  LISSOM_TRY(check_index("clip", index, clip_count(graph)));
  const ClipSet* set = graph.clip_sets().data();
  for (; index >= set->clips().size(); ++set) index -= count_of(set->clips().size());
  return set->clips()[index].on(graph.skeleton());
}

}  // namespace

Result<GraphOptions> HeldGraphOptions::convert(const lissom_graph_options* given) noexcept {
  LISSOM_LET(chosen, options_of(given));
  given_ = chosen;
  GraphOptions options{.allocator = arena_.allocator(),
                       .node_types = context_->node_types,
                       .convention = context_->convention};
  if (given_.report != nullptr) options.reporter = {report, &given_};

  if (given_.host.id != 0) {
    LISSOM_LET(host, find(context_, given_.host));
    host_ = *host;
    options.host = &host_;
  }

  LISSOM_TRY(check_capacity(given_.clip_sets, given_.clip_set_count, given_.clip_set_count, "clip sets"));
  const std::span<ClipSet> sets = arena_.array<ClipSet>(given_.clip_set_count);
  if (arena_.failed()) return out_of_memory();
  for (std::size_t i = 0; i < sets.size(); ++i) {
    LISSOM_LET(set, find(context_, given_.clip_sets[i]));
    sets[i] = *set;
  }
  options.clip_sets = sets;
  return options;
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_graph_load_pack(lissom_context* context, const void* pack, size_t size,
                                     const lissom_graph_options* options, lissom_graph* out) {
  return checked(context, {pack, out}, [&]() -> Status {
    HeldGraphOptions held(context);
    LISSOM_LET(converted, held.convert(options));
    return add(context, Graph::load_pack(bytes_of(pack, size), converted), out);
  });
}

lissom_status lissom_graph_destroy(lissom_context* context, lissom_graph graph) {
  return destroy(context, graph);
}

lissom_status lissom_graph_share(lissom_context* context, lissom_context* from, lissom_graph graph,
                                 lissom_graph* out) {
  return checked(context, {from, out}, [&]() -> Status {
    LISSOM_LET(shared, find(from, graph));
    if (shared->convention() != context->convention)
      return Error(ErrorCode::bad_argument, "the two contexts have different conventions");
    return add(context, *shared, out);
  });
}

lissom_status lissom_graph_describe(lissom_context* context, lissom_graph graph, lissom_graph_info* out) {
  return with(context, graph, {out}, [&](const Graph& self) {
    *out = {.fingerprint = self.fingerprint(),
            .parameter_count = count_of(self.parameters().size()),
            .montage_count = count_of(self.montages().size()),
            .slot_count = count_of(self.slots().size()),
            .curve_count = count_of(self.curves().size()),
            .socket_count = count_of(self.sockets().size()),
            .node_count = count_of(self.nodes().size()),
            .clip_count = count_of(clip_count(self)),
            .bone_count = count_of(self.skeleton().bone_count()),
            .motion_bone = to_c(self.motion_bone()),
            .output = to_c(self.output()),
            .max_snapshot_size = count_of(self.max_snapshot_size())};
  });
}

lissom_status lissom_graph_parameter(lissom_context* context, lissom_graph graph, uint32_t parameter,
                                     lissom_parameter_info* out) {
  return with(context, graph, {out}, [&](const Graph& self) -> Status {
    LISSOM_TRY(check_index("parameter", parameter, self.parameters().size()));
    const ParameterInfo& found = self.parameters()[parameter];
    *out = {to_c(found.name), static_cast<lissom_parameter_type>(found.type), to_c(found.initial),
            static_cast<lissom_quantity>(found.quantity)};
    return {};
  });
}

lissom_status lissom_graph_parameter_values(lissom_context* context, lissom_graph graph, uint32_t parameter,
                                            const float** values, size_t* count) {
  return with(context, graph, {values, count}, [&](const Graph& self) -> Status {
    LISSOM_TRY(check_index("parameter", parameter, self.parameters().size()));
    *values = self.parameters()[parameter].initial_values.data();
    *count = self.parameters()[parameter].initial_values.size();
    return {};
  });
}

lissom_status lissom_graph_node(lissom_context* context, lissom_graph graph, uint32_t node,
                                lissom_node_info* out) {
  return with(context, graph, {out}, [&](const Graph& self) -> Status {
    LISSOM_TRY(check_index("node", node, self.nodes().size()));
    const NodeInfo& found = self.nodes()[node];
    *out = {to_c(found.name), to_c(found.type), to_c(found.inputs), count_of(found.inputs.size()),
            found.is_state_machine};
    return {};
  });
}

lissom_status lissom_graph_montage(lissom_context* context, lissom_graph graph, uint32_t montage,
                                   const char** name) {
  return with(context, graph, {name},
              [&](const Graph& self) { return give_name("montage", self.montages(), montage, name); });
}

lissom_status lissom_graph_slot(lissom_context* context, lissom_graph graph, uint32_t slot,
                                const char** name) {
  return with(context, graph, {name},
              [&](const Graph& self) { return give_name("slot", self.slots(), slot, name); });
}

lissom_status lissom_graph_curve(lissom_context* context, lissom_graph graph, uint32_t curve,
                                 const char** name) {
  return with(context, graph, {name},
              [&](const Graph& self) { return give_name("curve", self.curves(), curve, name); });
}

lissom_status lissom_graph_socket(lissom_context* context, lissom_graph graph, uint32_t socket,
                                  const char** name) {
  return with(context, graph, {name},
              [&](const Graph& self) { return give_name("socket", self.sockets(), socket, name); });
}

lissom_status lissom_graph_find_parameter(lissom_context* context, lissom_graph graph, const char* name,
                                          uint32_t* parameter) {
  return with(context, graph, {name, parameter},
              [&](const Graph& self) { return give(self.find_parameter(name), parameter); });
}

lissom_status lissom_graph_find_curve(lissom_context* context, lissom_graph graph, const char* name,
                                      uint32_t* curve) {
  return with(context, graph, {name, curve},
              [&](const Graph& self) { return give(self.find_curve(name), curve); });
}

lissom_status lissom_graph_find_socket(lissom_context* context, lissom_graph graph, const char* name,
                                       uint32_t* socket) {
  return with(context, graph, {name, socket},
              [&](const Graph& self) { return give(self.find_socket(name), socket); });
}

lissom_status lissom_graph_find_node(lissom_context* context, lissom_graph graph, const char* name,
                                     uint32_t* node) {
  return with(context, graph, {name, node},
              [&](const Graph& self) { return give(self.find_node(name), node); });
}

lissom_status lissom_graph_skeleton(lissom_context* context, lissom_graph graph, lissom_skeleton* out) {
  return with(context, graph, {out}, [&](const Graph& self) { return add(context, self.skeleton(), out); });
}

lissom_status lissom_graph_clip(lissom_context* context, lissom_graph graph, uint32_t clip,
                                lissom_clip* out) {
  return with(context, graph, {out},
              [&](const Graph& self) { return add(context, clip_at(self, clip), out); });
}

lissom_status lissom_graph_find_clip(lissom_context* context, lissom_graph graph, const char* name,
                                     lissom_clip* out) {
  return with(context, graph, {name, out},
              [&](const Graph& self) { return add(context, self.find_clip(name), out); });
}

lissom_status lissom_graph_with_link(lissom_context* context, lissom_graph graph, const char* node,
                                     lissom_graph linked, lissom_graph* out) {
  return with(context, graph, {node, out}, [&](const Graph& self) -> Status {
    LISSOM_LET(other, find(context, linked));
    return add(context, self.with_link(node, *other), out);
  });
}

lissom_status lissom_graph_with_clips(lissom_context* context, lissom_graph graph, lissom_clip_set clips,
                                      lissom_graph* out) {
  return with(context, graph, {out}, [&](const Graph& self) -> Status {
    LISSOM_LET(set, find(context, clips));
    return add(context, self.with_clips(*set), out);
  });
}

lissom_status lissom_graph_without_clips(lissom_context* context, lissom_graph graph, lissom_clip_set clips,
                                         lissom_graph* out) {
  return with(context, graph, {out}, [&](const Graph& self) -> Status {
    LISSOM_LET(set, find(context, clips));
    return add(context, self.without_clips(*set), out);
  });
}

lissom_status lissom_clip_set_load_pack(lissom_context* context, const void* pack, size_t size,
                                        lissom_clip_set* out) {
  return checked(context, {pack, out}, [&] {
    return add(context, ClipSet::load_pack(bytes_of(pack, size), context->handles.allocator()), out);
  });
}

lissom_status lissom_clip_set_destroy(lissom_context* context, lissom_clip_set clips) {
  return destroy(context, clips);
}

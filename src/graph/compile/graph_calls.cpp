#include "base/try.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom {
namespace {

template <class Id>
Result<Id> find_in(const NameTable& names, std::string_view kind, std::string_view name) {
  const std::uint32_t index = names.find(name);
  if (index == NameTable::absent) return names.not_found(kind, name);
  return Id(index);
}

Status check_skeleton(const Graph& graph, const auto& other, std::string_view what) {
  if (!other) return Error(ErrorCode::bad_argument, what, " is an empty handle");
  if (other.skeleton().fingerprint() == graph.skeleton().fingerprint()) return {};
  return Error(ErrorCode::bad_argument, what, " has another skeleton, or other LODs");
}

/// The graph again, with `set` attached or not.
Result<Graph> reassemble(const GraphData& graph, const ClipSet& set, bool attach) {
  Arena scratch(graph.arena.allocator());
  ArenaList<ClipSet> sets;
  for (const ClipSet& other : graph.attached) {
    if (&other.data() != &set.data()) sets.push(scratch, other);
  }
  if (!attach && sets.size() == graph.attached.size())
    return Error(ErrorCode::not_found, "the clip set is not attached");
  if (attach) sets.push(scratch, set);
  if (scratch.failed()) return out_of_memory();
  return assemble({graph.main->handle, graph.overrides, sets.items(), false, graph.host_skeleton, &graph},
                  graph.arena.allocator());
}

}  // namespace

const Instance& GraphData::instance_of(NodeId node) const noexcept {
  for (const Instance* instance : instances) {
    if (node.value >= instance->first_node &&
        node.value - instance->first_node < instance->program->nodes.size())
      return *instance;
  }
  return *main;
}

const Convention& Graph::convention() const noexcept { return skeleton().convention(); }
const Skeleton& Graph::skeleton() const noexcept { return data().host_skeleton; }
BoneIndex Graph::motion_bone() const noexcept { return data().motion_bone; }
std::span<const ParameterInfo> Graph::parameters() const noexcept { return data().host_parameters; }
std::span<const std::string_view> Graph::montages() const noexcept {
  return data().montage_names.names().first(data().declared_montages);
}
std::span<const std::string_view> Graph::slots() const noexcept { return data().slot_names.names(); }
std::span<const std::string_view> Graph::curves() const noexcept { return data().curve_names.names(); }
std::span<const std::string_view> Graph::sockets() const noexcept { return data().socket_names.names(); }
std::span<const NodeInfo> Graph::nodes() const noexcept { return data().nodes; }
NodeId Graph::output() const noexcept {
  return NodeId(data().main->first_node + data().main->program->output.value);
}
std::span<const ClipSet> Graph::clip_sets() const noexcept { return data().clip_sets.items(); }
std::uint64_t Graph::fingerprint() const noexcept { return data().fingerprint; }

Result<ParameterId> Graph::find_parameter(std::string_view name) const noexcept {
  return find_in<ParameterId>(data().parameter_names, "parameter", name);
}
Result<CurveId> Graph::find_curve(std::string_view name) const noexcept {
  return find_in<CurveId>(data().curve_names, "curve", name);
}
Result<SocketId> Graph::find_socket(std::string_view name) const noexcept {
  return find_in<SocketId>(data().socket_names, "socket", name);
}
Result<NodeId> Graph::find_node(std::string_view name) const noexcept {
  return find_in<NodeId>(data().node_names, "node", name);
}

Result<MontageId> Graph::find_montage(std::string_view name) const noexcept {
  if (data().group_count == 0)
    return Error(ErrorCode::not_found, "no montage ", Quoted{name}, ": the graph has no slot to play one in");
  return find_in<MontageId>(data().montage_names, "montage", name);
}

Result<Clip> Graph::find_clip(std::string_view name) const noexcept {
  for (const ClipSet& set : clip_sets()) {
    if (const std::uint32_t index = set.data().names.find(name); index != NameTable::absent)
      return set.clips()[index].on(skeleton());
  }
  Suggestion suggestion(name);
  for (const ClipSet& set : clip_sets()) {
    for (const Clip& clip : set.clips()) suggestion.consider(clip.name());
  }
  return suggestion.not_found("clip");
}

Result<Graph> Graph::with_link(std::string_view node, const Graph& linked) const noexcept {
  LISSOM_TRY(check_skeleton(*this, linked, "the graph to link"));
  Suggestion suggestion(node);
  bool found = false;
  for (const Instance* instance : data().instances) {
    if (instance->kind != InstanceKind::linked) continue;
    suggestion.consider(instance->path);
    found |= instance->path == node;
  }
  if (!found) return suggestion.not_found("linked node");

  Arena scratch(data().arena.allocator());
  ArenaList<LinkOverride> overrides;
  for (const LinkOverride& other : data().overrides) {
    const bool replaced =
        other.path.starts_with(node) && (other.path == node || other.path[node.size()] == '/');
    if (!replaced) overrides.push(scratch, other);
  }
  overrides.push(scratch, {node, linked.data().main->handle});
  if (scratch.failed()) return out_of_memory();
  return assemble({data().main->handle, overrides.items(), data().attached, false, skeleton(), &data()},
                  data().arena.allocator());
}

Result<Graph> Graph::with_clips(const ClipSet& set) const noexcept {
  LISSOM_TRY(check_skeleton(*this, set, "the clip set"));
  return reassemble(data(), set, true);
}

Result<Graph> Graph::without_clips(const ClipSet& set) const noexcept {
  LISSOM_TRY(check_skeleton(*this, set, "the clip set"));
  return reassemble(data(), set, false);
}

}  // namespace lissom

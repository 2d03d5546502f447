// Puts programs together as instances, and numbers their nodes.
#include <algorithm>

#include "base/try.hpp"
#include "graph/compile/assembler.hpp"
#include "graph/compile/host_view.hpp"
#include "graph/compile/reading_names.hpp"
#include "graph/montage/montage_state.hpp"
#include "graph/state/inertial_state.hpp"

namespace lissom {

Status Assembler::run(const Assembly& parts) {
  graph_.skeleton = parts.main.data().own().skeleton;
  graph_.attached = arena_.copy(parts.attached);
  graph_.overrides = arena_.copy(parts.overrides);
  for (LinkOverride& link : graph_.overrides) link.path = arena_.copy(link.path);
  graph_.main = add_instance(parts.main, InstanceKind::main, "", nullptr, {});
  if (const ProgramHandle& post = parts.main.data().post_process) {
    graph_.post_process = add_instance(post, InstanceKind::post_process, "post_process", nullptr, {});
  }
  for (const auto step :
       {&Assembler::check_instances, &Assembler::add_clip_sets, &Assembler::add_curves,
        &Assembler::add_parameters, &Assembler::add_slots, &Assembler::add_montages, &Assembler::add_nodes,
        &Assembler::add_mirrors, &Assembler::add_treadmills, &Assembler::add_snapping_clips,
        &Assembler::add_blends, &Assembler::add_events, &Assembler::lay_out, &Assembler::order_instances}) {
    const Status status = arena_.failed() ? Status() : (this->*step)();
    if (arena_.failed()) return out_of_memory();
    // Only the parameters' errors know their own file and line.
    if (!status)
      return step == &Assembler::add_parameters ? status
                                                : status.error().in(parts.main.data().own().source.file);
  }
  return resolve_readings(graph_, parts.is_for_a_host);
}

std::string_view Assembler::joined(std::string_view path, std::string_view name) {
  if (path.empty()) return name;
  const auto text = arena_.array<char>(path.size() + name.size() + 2);
  if (text.empty()) return "";
  *std::copy(path.begin(), path.end(), text.begin()) = '/';
  std::copy(name.begin(), name.end(), text.begin() + static_cast<std::ptrdiff_t>(path.size() + 1));
  return {text.data(), text.size() - 1};
}

const Instance* Assembler::add_instance(const ProgramHandle& handle, InstanceKind kind, std::string_view path,
                                        const Instance* above, std::span<const NamedInput> given) {
  Instance* instance = instances_.size() > max_instances ? nullptr : arena_.make<Instance>();
  if (instance == nullptr) return nullptr;
  const Program& program = handle.data();
  *instance = {.program = &program,
               .nodes = program.nodes.data(),
               .handle = handle,
               .kind = kind,
               .path = path,
               .above = above};
  instances_.push(arena_, instance);

  instance->inputs = arena_.array<InputBinding>(program.inputs.size());
  for (std::size_t i = 0; i < instance->inputs.size(); ++i)
    instance->inputs[i] = bind(program.inputs.items()[i], kind, given);
  instance->links = arena_.array<const Instance*>(program.links.size());
  for (std::size_t i = 0; i < instance->links.size(); ++i) {
    const ProgramLink& link = program.links.items()[i];
    const std::string_view link_path = joined(path, program.nodes[link.node.value].name);
    const ProgramHandle* linked = &link.program;
    for (const LinkOverride& other : graph_.overrides)
      linked = other.path == link_path ? &other.program : linked;
    instance->links[i] = add_instance(*linked, InstanceKind::linked, link_path, instance, link.inputs);
  }
  return instance;
}

InputBinding Assembler::bind(std::string_view name, InstanceKind kind, std::span<const NamedInput> given) {
  if (kind == InstanceKind::post_process) return {InputBinding::main_pose};
  for (const NamedInput& input : given) {
    if (input.name == name) return {InputBinding::node_above, input.node.value};
  }
  return {InputBinding::host, static_cast<std::uint16_t>(graph_.host_inputs.add(arena_, name))};
}

Status Assembler::check_instances() {
  if (instances_.size() > max_instances)
    return Error(ErrorCode::over_limit, "more than ", max_instances, " graphs are linked");
  std::size_t nodes = 0;
  for (const Instance* instance : instances()) nodes += instance->program->nodes.size();
  if (nodes > max_nodes)
    return Error(ErrorCode::over_limit, nodes, " nodes with those of the linked graphs; the limit is ",
                 max_nodes);
  graph_.nodes = arena_.array<NodeInfo>(nodes);
  graph_.event_threshold = graph_.main->program->declarations.event_threshold;
  return {};
}

Status Assembler::add_nodes() {
  constexpr std::size_t max_tasks = 60000;
  std::uint32_t count = 0;
  Demands& total = graph_.demands;
  for (Instance* instance : instances()) {
    const Program& program = *instance->program;
    instance->first_node = count;
    instance->first_word =
        std::exchange(graph_.word_count, graph_.word_count + static_cast<std::uint32_t>(program.word_count));
    instance->first_shared = static_cast<std::uint32_t>(total.shared_nodes);
    for (const CompiledNode& node : program.nodes) {
      const auto inputs = arena_.array<NodeId>(node.inputs.size());
      for (std::size_t i = 0; i < inputs.size(); ++i)
        inputs[i] = NodeId(instance->first_node + node.inputs[i].value);
      const std::string_view name = joined(instance->path, node.name);
      if (graph_.node_names.add(arena_, name) != count)
        return Error(ErrorCode::bad_input, "two nodes are called ", Quoted{name});
      graph_.nodes[count++] = {name, node.type->name, inputs, node.type->current_state != nullptr};
    }
    if (program.barrier && graph_.barrier)
      return Error(ErrorCode::bad_input, "a graph and those that it links have one barrier at most");
    if (program.barrier) graph_.barrier = NodeId(instance->first_node + program.barrier.value);
    has_authored_curves_ |= program.has_authored_curves;
    graph_.tracks_remaining |= program.tracks_remaining;
    graph_.simulates |= program.simulates;
    graph_.hears_cuts |= program.hears_cuts || program.simulates;
    graph_.simulated_lods |= program.simulated_lods;
    graph_.tracks_ground |= program.tracks_ground;
    graph_.nodes_have_root_motion |= program.makes_root_motion;
    for (const ClipRef clip : program.clips.items()) graph_.nodes_have_root_motion |= clip->has_root_motion;
    graph_.has_root_motion |= graph_.nodes_have_root_motion;
    for (const ClipSet& set : program.clip_sets) add_to_cache_size(set);
    const Demands& own = program.demands;
    total = {total.tasks + own.tasks,
             total.edges + own.edges,
             total.players + own.players,
             total.poses + own.poses,
             total.shared_nodes + own.shared_nodes,
             std::max(total.scratch, own.scratch)};
    // An additive play takes a base, a difference and an addition, where the others share one blend.
    if (has_additive_montage_) total.tasks += program.slots.size() * 4 * (MontageGroup::max_fading + 1);
  }
  // A clip's two tasks may be followed by one for its own curves and one for its montage's.
  if (has_authored_curves_) total.tasks *= 2;
  // Any character may be given a correction to blend.
  total.tasks += inertial_blend_tasks;
  total.poses += 2;
  if (total.tasks > max_tasks)
    return Error(ErrorCode::over_limit, "the nodes may ask for more than ", max_tasks, " poses");
  total.poses = std::min(total.poses, total.tasks) + 1;
  return {};
}

/// Marks the node and all that it takes poses from, in any instance.
void Assembler::mark_sources(const Instance& instance, NodeRef node, std::span<bool> marks) const {
  if (std::exchange(marks[instance.first_node + node.value], true)) return;
  for (const NodeRef input : instance.nodes[node.value].inputs) mark_sources(instance, input, marks);
  for (std::size_t i = 0; i < instance.links.size(); ++i) {
    if (instance.program->links.items()[i].node == node)
      mark_sources(*instance.links[i], instance.links[i]->program->output, marks);
  }
  const InputRef outside = instance.nodes[node.value].outside_input;
  const InputBinding binding = outside ? instance.inputs[outside.value] : InputBinding();
  if (binding.kind == InputBinding::node_above) mark_sources(*instance.above, NodeRef(binding.index), marks);
  if (binding.kind == InputBinding::main_pose)
    mark_sources(*graph_.main, graph_.main->program->output, marks);
}

Status Assembler::add_mirrors() {
  for (const Instance* instance : instances()) {
    for (const CompiledNode& node : instance->program->nodes) {
      if (node.type->name != "mirror") continue;
      const auto is_above = arena_.array<bool>(graph_.nodes.size());
      if (is_above.empty()) return {};
      mark_sources(*instance, node.input, is_above);
      graph_.mirrors.push(arena_, {instance, &node, is_above});
    }
  }
  return {};
}

Status Assembler::order_instances() {
  ArenaList<Instance*> ordered;
  for (const InstanceKind kind : {InstanceKind::linked, InstanceKind::main, InstanceKind::post_process}) {
    for (Instance* instance : instances()) {
      if (instance->kind == kind) ordered.push(arena_, instance);
    }
  }
  graph_.instances = ordered.items();
  return {};
}

Result<Graph> assemble(const Assembly& parts, const Allocator& allocator) noexcept {
  auto* data = new_definition<GraphData>(allocator);
  if (data == nullptr) return out_of_memory();
  Graph graph(data);
  LISSOM_TRY(Assembler(*data).run(parts));
  LISSOM_TRY(derive_host_view(*data, parts));
  return graph;
}

}  // namespace lissom

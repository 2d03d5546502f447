// Reads a file's declarations and nodes, and lays out their state.
#include "graph/compile/compiler.hpp"
#include "graph/controls/legs.hpp"

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "graph/compile/event_demand.hpp"
#include "graph/montage/warp_tables.hpp"
#include "graph/update/sync.hpp"
#include "lissom/simd.hpp"

namespace lissom {
namespace {

std::uint64_t hash_playback(const ClipEntry& clip, std::uint64_t hash) {
  const float numbers[] = {clip.duration, clip.loop_start, clip.has_root_motion ? 1.0F : 0.0F};
  hash = hash_items(clip.markers, hash_items(std::span(numbers), hash_mix(hash, clip.key)));
  for (const EventDefinition& event : clip.events) {
    const float times[] = {event.at, event.until, event.min_weight};
    hash = hash_items(std::span(times), hash_mix(hash_mix(hash, event.key), event.payload_key));
  }
  return hash;
}

Error too_deep() {
  return Error(ErrorCode::over_limit, "nodes are nested more than ", max_node_depth, " deep");
}

}  // namespace

Compiler::Compiler(Compilation& compilation, Program& program, std::uint32_t source, Compiler* above) noexcept
    : compilation_(compilation),
      program_(program),
      source_(source),
      above_(above),
      context_{program.arena, compilation.scratch, compilation.diagnostics, compilation.sources[source].file,
               this} {}

ProgramHandle Compiler::compile(Compilation& compilation, std::uint32_t source, Compiler* above) noexcept {
  if (compilation.compiled[source]) return compilation.compiled[source];
  auto* program = new_definition<Program>(compilation.options.allocator);
  ProgramHandle handle(program);
  if (program != nullptr) Compiler(compilation, *program, source, above).run();
  if (program == nullptr || program->arena.failed()) compilation.diagnostics.fail(out_of_memory());
  return compilation.compiled[source] = handle;
}

void Compiler::report_at(Severity severity, Json at, const Error& cause) noexcept {
  FieldReader(context_, root_, current_ != nullptr ? "node" : "",
              current_ != nullptr ? current_->node.name : "")
      .report(severity, at, cause);
}

void Compiler::report(Severity severity, std::string_view key, const Error& cause) noexcept {
  report_at(severity, current_->json[key] ? current_->json[key] : current_->json, cause);
}

bool Compiler::gather_clip_sets() noexcept {
  const GraphOptions& options = compilation_.options;
  const Result<ClipSet> own = compile_clip_set(skeleton(), compilation_.sources[source_], options.allocator,
                                               compilation_.diagnostics);
  if (!own) return false;
  ArenaList<ClipSet> sets;
  sets.push(program_.arena, *own);
  const auto borrow = [&](std::span<const ClipSet> others) {
    for (const ClipSet& set : others) sets.push(program_.arena, set);
  };
  borrow(above_ != nullptr ? above_->program_.clip_sets : options.clip_sets);
  if (above_ == nullptr && options.host != nullptr) borrow(options.host->clip_sets());
  program_.clip_sets = sets.items();
  return !program_.arena.failed();
}

void Compiler::run() noexcept {
  if (!gather_clip_sets()) return;
  const Result<Json> root = Json::open(program_.own().source.document);
  if (!root)
    return compilation_.diagnostics.report(
        Severity::error, Error(ErrorCode::bad_input, context_.file, ": it holds clips, not a graph"));
  root_ = *root;

  FieldReader reader(context_, root_);
  SourceSettings sources;
  describe_sources(reader, sources);
  reader.raw(clips_field, Shape::object);
  describe_parameters(reader, program_.declarations);
  declare_parameters();
  describe_declarations(reader, program_.declarations);
  const Json nodes = reader.raw(nodes_field, Shape::object), output = reader.raw(output_field, Shape::text);
  reader.finish();
  declare();
  if (nodes && output) read_nodes(nodes, output);
  if (!sources.post_process.empty()) {
    if (above_ != nullptr)
      report_at(Severity::error, root_["post_process"],
                Error(ErrorCode::bad_input, "only the main graph has a post-process graph"));
    program_.post_process = compile_linked(sources.post_process, root_["post_process"]);
  }
  lay_out();
}

void Compiler::declare_parameters() noexcept {
  const Declarations& declarations = program_.declarations;
  for (std::size_t i = 0; i < declarations.parameters.size(); ++i) {
    const Json json = root_["parameters"].at(i);
    const auto added = add_parameter({.info = declarations.parameters[i], .line = json.line()});
    if (!added) return report_at(Severity::error, json, added.error());
  }
}

void Compiler::declare() noexcept {
  const Declarations& declarations = program_.declarations;
  for (std::size_t i = 0; i < declarations.montages.size(); ++i) {
    declarations.montages[i].line = root_["montages"].at(i).line();
    if (compilation_.diagnostics.errors() > 0 || program_.arena.failed()) continue;
    if (const Status measured = measure_warps(declarations.montages[i], skeleton(), program_.arena);
        !measured)
      compilation_.diagnostics.fail(measured.error());
  }
  for (const ClipSet& set : program_.clip_sets) {
    for (const CurveRest& rest : set.data().source.curves) curve(rest.name);
    for (const Clip& clip : set.clips()) {
      for (std::size_t i = 0; i < clip.curve_count(); ++i) {
        if (&set.data() == &program_.own() || !is_found_contact(clip.curve_name(i)))
          curve(clip.curve_name(i));
      }
    }
    for (const ClipEntry& entry : set.data().entries) declare_curves(entry.curves);
  }
  for (const CurveRest& rest : declarations.curves) curve(rest.name);
  for (const FaceExpression& expression : declarations.expressions) {
    curve(expression.name);
    for (const FaceExpression::Bind& bind : expression.binds) curve(bind.curve);
  }
  for (const Montage& montage : declarations.montages) declare_curves(montage.curves);
}

void Compiler::declare_curves(std::span<const AuthoredCurve> curves) noexcept {
  for (const AuthoredCurve& authored : curves) curve(authored.name);
  program_.has_authored_curves |= !curves.empty();
}

void Compiler::read_nodes(Json nodes, Json output) noexcept {
  if (nodes.size() > max_nodes)
    return report_at(Severity::error, nodes,
                     Error(ErrorCode::over_limit, nodes.size(), " nodes; the limit is ", max_nodes));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (node_names_.add(context_.scratch, nodes.at(i).key()) != i) {
      return report_at(Severity::error, nodes.at(i),
                       Error(ErrorCode::bad_input, "node ", Quoted{nodes.at(i).key()}, " is there twice"));
    }
  }
  nodes_ = nodes;
  declared_ = context_.scratch.array<Declared>(nodes.size());
  program_.nodes = program_.arena.array<CompiledNode>(nodes.size());
  if (context_.scratch.failed() || program_.arena.failed()) return;

  const Result<NodeRef> found = find_node(output.string());
  if (!found) report_at(Severity::error, output, found.error().in("output"));
  if (found) program_.output = *found;
  const std::size_t used = node_count_;
  const bool trustworthy = compilation_.diagnostics.errors() == 0;
  for (std::size_t i = 0; i < declared_.size(); ++i) {
    if (!declared_[i].started) read_node(i);
    if (trustworthy && declared_[i].id.value >= used) {
      report_at(Severity::warning, nodes.at(i),
                Error(ErrorCode::bad_input, "node ", Quoted{node_names_[i]},
                      " is unused: nothing leads from it to the output"));
    }
  }
}

Result<NodeRef> Compiler::find_node(std::string_view name) noexcept {
  const std::uint32_t index = node_names_.find(name);
  if (index == NameTable::absent || index >= declared_.size()) return node_names_.not_found("node", name);
  if (declared_[index].started && !declared_[index].id) {
    return Error(ErrorCode::bad_input, "a cycle of nodes: ", Quoted{name}, " is among its own inputs");
  }
  if (compilation_.node_depth >= max_node_depth) return too_deep();
  const NodeRef id = declared_[index].started ? declared_[index].id : read_node(index);
  if (current_ != nullptr) current_->inputs.push(program_.arena, id);
  return id;
}

const NodeType* Compiler::find_type(FieldReader& reader) noexcept {
  const Json name = reader.raw(required("type", ""), Shape::text);
  if (const NodeType* type =
          name ? find_node_type(name.string(), compilation_.options.node_types) : nullptr) {
    if (type == find_node_type(name.string(), {})) return type;
    // The user's list need not outlive the load.
    NodeType* copy = program_.arena.copy(std::span(type, 1)).data();
    if (copy != nullptr) {
      copy->name = name.string();
      copy->graph_key = program_.arena.copy(type->graph_key);
    }
    return copy;
  }
  Suggestion suggestion(name.string());
  for (const NodeType* type : built_in_node_types()) suggestion.consider(type->name);
  for (const NodeType& type : compilation_.options.node_types) suggestion.consider(type.name);
  error("type", name ? suggestion.not_found("node type")
                     : Error(ErrorCode::bad_input, R"(a node is an object with a "type", such as "clip")"));
  return nullptr;
}

NodeRef Compiler::read_node(std::size_t index) noexcept {
  declared_[index].started = true;
  ++compilation_.node_depth;
  Draft draft{nodes_.at(index)};
  Draft* const reader_of_this = std::exchange(current_, &draft);
  CompiledNode& node = draft.node;
  node.name = draft.json.key();
  const std::size_t errors = compilation_.diagnostics.errors();

  FieldReader reader(context_, draft.json, "node", node.name);
  node.type = find_type(reader);
  if (void* settings = node.type != nullptr ? node.type->describe(reader, node.type->user) : nullptr) {
    reader.finish();
    node.settings = settings;
    node.id = NodeRef(node_count_);
    const bool sound = compilation_.diagnostics.errors() == errors &&
                       !compilation_.diagnostics.has_had_enough() && !program_.arena.failed() &&
                       !context_.scratch.failed();
    if (sound && node.type->prepare != nullptr) node.type->prepare(settings, *this);
    if (sound && node.type->emit == nullptr && !node.input) {
      error("", Error(ErrorCode::bad_argument, "a kind of node without `emit` needs an input"));
    }
  } else if (node.type != nullptr && !program_.arena.failed()) {
    // The web's runtime has stand-ins for the nodes that it fetches on demand.
    error("type", Error(ErrorCode::unsupported, "the code of this kind of node is not loaded"));
  }
  add_node(draft);
  current_ = reader_of_this;
  --compilation_.node_depth;
  return declared_[index].id = node.id;
}

void Compiler::add_node(Draft& draft) noexcept {
  CompiledNode& node = draft.node;
  node.id = NodeRef(node_count_++);
  node.inputs = draft.inputs.items();
  node.extra_size = static_cast<std::uint32_t>(draft.extra_size);
  node.settings_hash = draft.json.hash();
  if (node.type != nullptr) {
    node.weigh = node.type->weigh;
    node.emit = node.type->emit;
    node.has_second_pass = node.type->advance != nullptr || node.type->change_motion != nullptr;
    node.allows_replay |= node.weigh == nullptr && node.emit == nullptr && !node.has_second_pass;
    // A slot only hands on what its montages' clips have.
    program_.makes_root_motion |= node.type->change_motion != nullptr && !draft.has_slot;
  }
  // A clip may take a second task, to put its root motion back.
  const std::size_t own_poses =
      draft.poses + (draft.poses > 2 ? draft.poses : math::min<std::size_t>(draft.clips.size(), 2)) +
      (node.blend != CompiledNode::no_blend ? inertial_blend_tasks : 0);
  std::size_t deepest = 0;
  for (const NodeRef input : node.inputs) {
    deepest = math::max<std::size_t>(deepest, program_.nodes[input.value].poses);
    node.depth = math::max(node.depth, program_.nodes[input.value].depth + 1);
  }
  if (node.depth == max_node_depth) error("", too_deep());
  node.poses =
      static_cast<std::uint32_t>(deepest + math::min(node.inputs.size(), draft.active_inputs) + own_poses);
  program_.demands.tasks += own_poses;
  program_.demands.edges += node.inputs.size() + 1;
  program_.demands.players += math::max(draft.clips.size(), draft.poses);
  for (const ClipRef clip : draft.clips.items()) node.clips_hash = hash_playback(*clip, node.clips_hash);
  add_event_demand(draft);
  if (draft.drifts) program_.drifting_nodes.push(program_.arena, node.id);
  program_.nodes[node.id.value] = node;
}

void Compiler::add_event_demand(Draft& draft) noexcept {
  // A frame may have a second update, for the frames that were skipped before it.
  EventDemand own{2 * draft.events}, sum, largest;
  for (const ClipRef clip : draft.clips.items()) own = own + demand_of(*clip, draft.rate);
  for (const NodeRef input : draft.node.inputs) {
    sum = sum + program_.nodes[input.value].events;
    largest = most_of(largest, program_.nodes[input.value].events);
  }
  all_events_ = all_events_ + own;
  const std::size_t active = math::min(draft.active_inputs, draft.node.inputs.size());
  draft.node.events =
      least_of(own + least_of(sum, {largest.events * active, largest.spans * active}), all_events_);
}

ProgramHandle Compiler::compile_linked(std::string_view path, Json at) noexcept {
  Error cause(ErrorCode::not_found, "the graph ", Quoted{path}, " was not loaded");
  for (const SourceLink& link : program_.own().source.links) {
    if (link.path != path || link.source >= compilation_.sources.size()) continue;
    std::size_t depth = 0;
    const Compiler* ancestor = this;
    for (; ancestor != nullptr && ancestor->source_ != link.source; ancestor = ancestor->above_) ++depth;
    if (ancestor == nullptr && depth < max_instances) return compile(compilation_, link.source, this);
    cause = ancestor != nullptr
                ? Error(ErrorCode::bad_input, "a cycle of graphs: ", Quoted{path}, " links itself")
                : Error(ErrorCode::over_limit, "more than ", max_instances, " graphs are linked");
  }
  report_at(Severity::error, at, cause);
  return {};
}

void Compiler::lay_out() noexcept {
  if (compilation_.diagnostics.errors() > 0 || program_.arena.failed() || context_.scratch.failed()) return;
  const auto readers = context_.scratch.array<std::uint32_t>(program_.nodes.size());
  if (readers.empty()) return;
  // An open span names a sync group by a node's number.
  if (program_.sync_groups.size() > program_.nodes.size()) {
    return report_at(
        Severity::error, nodes_,
        Error(ErrorCode::over_limit,
              "there are more sync groups than nodes; a blend space with a transition role has two"));
  }
  program_.word_count = (program_.nodes.size() + 63) / 64;
  std::size_t size = 2 * program_.word_count * sizeof(std::uint64_t);
  for (CompiledNode& node : program_.nodes) {
    for (const NodeRef input : node.inputs) {
      if (++readers[input.value] == 2)
        program_.nodes[input.value].shared_index =
            static_cast<std::uint16_t>(program_.demands.shared_nodes++);
    }
    node.state_offset = static_cast<std::uint32_t>(size);
    node.extra_offset = static_cast<std::uint32_t>(size + round_up(node.type->state_size, 8));
    size = round_up(node.extra_offset + node.extra_size, 8);
    if (size > max_state_size)
      return report_at(
          Severity::error, nodes_,
          Error(ErrorCode::over_limit, "a character's state is limited to ", max_state_size >> 20, " MiB"));
  }
  // A linked graph may ask for one input from several of its own nodes.
  for (const ProgramLink& link : program_.links.items()) {
    for (const NamedInput& input : link.inputs) {
      std::uint16_t& shared = program_.nodes[input.node.value].shared_index;
      if (shared == CompiledNode::unshared)
        shared = static_cast<std::uint16_t>(program_.demands.shared_nodes++);
    }
  }
  // The inputs that lose their weight in one update still have their spans open when the new ones begin
  // theirs.
  const EventDemand events = program_.nodes[program_.output.value].events;
  program_.events = least_of({events.events, 2 * events.spans}, all_events_);
  program_.sync_offset = size;
  program_.state_size = size + program_.sync_groups.size() * sizeof(SyncState);
  program_.demands.poses = program_.nodes[program_.output.value].poses + program_.demands.shared_nodes;
}

Result<Graph> compile_graph(const Skeleton& skeleton, std::span<const GraphSource> sources,
                            const GraphOptions& options) noexcept {
  const StandardFloatMode mode;
  Compilation compilation{skeleton, sources, options, Diagnostics(options.reporter),
                          Arena(options.allocator)};
  Diagnostics& diagnostics = compilation.diagnostics;
  if (const Status exact = check_arithmetic(); !exact) return diagnostics.fail(exact.error());
  const auto differs = [&](const auto& handle) {
    return !handle || handle.skeleton().fingerprint() != skeleton.fingerprint();
  };
  for (const ClipSet& set : options.clip_sets) {
    if (differs(set))
      return diagnostics.fail(Error(ErrorCode::bad_argument, sources[0].file,
                                    ": a clip set has another skeleton, or other LODs"));
  }
  if (options.host != nullptr && differs(*options.host)) {
    return diagnostics.fail(Error(ErrorCode::bad_argument, sources[0].file,
                                  ": the host graph has another skeleton, or other LODs"));
  }
  compilation.compiled = compilation.scratch.array<ProgramHandle>(sources.size());
  const ProgramHandle main =
      compilation.compiled.empty() ? ProgramHandle() : Compiler::compile(compilation, 0, nullptr);
  if (compilation.scratch.failed()) diagnostics.fail(out_of_memory());
  LISSOM_TRY(diagnostics.status());

  const Result<Skeleton> shown = skeleton.in(options.convention);
  if (!shown) return diagnostics.fail(shown.error());
  Result<Graph> graph = assemble(
      {.main = main, .is_for_a_host = options.host != nullptr, .host_skeleton = *shown}, options.allocator);
  if (!graph) return diagnostics.fail(graph.error());
  if (options.host == nullptr) warn_of_loose_ends(graph->data(), diagnostics);
  return graph;
}

}  // namespace lissom

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/hash.hpp"
#include "base/sort.hpp"
#include "base/try.hpp"
#include "graph/clips/seams.hpp"
#include "graph/compile/compile.hpp"
#include "graph/compile/event_demand.hpp"
#include "graph/compile/host_view.hpp"
#include "graph/compile/reading_names.hpp"
#include "graph/controls/gait.hpp"
#include "graph/controls/legs.hpp"
#include "graph/montage/warp_state.hpp"
#include "graph/state/events.hpp"
#include "graph/state/graph_data.hpp"
#include "graph/state/host_inputs.hpp"
#include "graph/state/inertial_state.hpp"
#include "graph/state/simulation_state.hpp"
#include "lissom/version.h"
#include "pose/interval_cache.hpp"

namespace lissom {
namespace {

constexpr std::size_t max_tasks = 60000;
/// Leaves a small graph room for a frame that is far longer than usual.
constexpr std::size_t fewest_frame_events = 48;

/// Fills a GraphData step by step. Each step may assume that memory was not refused in those before it.
class Assembler {
 public:
  explicit Assembler(GraphData& graph) : graph_(graph), arena_(graph.arena) {}

  Status run(const Assembly& parts) {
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

 private:
  std::span<Instance*> instances() const { return instances_.items(); }

  std::string_view joined(std::string_view path, std::string_view name) {
    if (path.empty()) return name;
    const auto text = arena_.array<char>(path.size() + name.size() + 2);
    if (text.empty()) return "";
    *std::copy(path.begin(), path.end(), text.begin()) = '/';
    std::copy(name.begin(), name.end(), text.begin() + static_cast<std::ptrdiff_t>(path.size() + 1));
    return {text.data(), text.size() - 1};
  }

  const Instance* add_instance(const ProgramHandle& handle, InstanceKind kind, std::string_view path,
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

  InputBinding bind(std::string_view name, InstanceKind kind, std::span<const NamedInput> given) {
    if (kind == InstanceKind::post_process) return {InputBinding::main_pose};
    for (const NamedInput& input : given) {
      if (input.name == name) return {InputBinding::node_above, input.node.value};
    }
    return {InputBinding::host, static_cast<std::uint16_t>(graph_.host_inputs.add(arena_, name))};
  }

  Status check_instances() {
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

  void add_clip_set(const ClipSet& set) {
    for (const ClipSet& known : graph_.clip_sets.items()) {
      if (&known.data() == &set.data()) return;
    }
    graph_.clip_sets.push(arena_, set);
    if (!graph_.motion_bone) graph_.motion_bone = set.data().source.motion_bone;
  }

  Status add_clip_sets() {
    for (const Instance* instance : instances()) {
      for (const ClipSet& set : instance->program->clip_sets) add_clip_set(set);
      for (const Socket& socket : instance->program->declarations.sockets) {
        if (graph_.socket_names.add(arena_, socket.name) == graph_.sockets.size())
          graph_.sockets.push(arena_, socket);
      }
    }
    for (const ClipSet& set : graph_.attached) add_clip_set(set);
    if (!graph_.motion_bone) graph_.motion_bone = graph_.skeleton.bone(CompactIndex(0));
    return {};
  }

  void add_to_cache_size(const ClipSet& set) {
    for (const Clip& clip : set.clips()) graph_.interval_cache_size += IntervalCache::size_for(clip.data());
  }

  Status add_curves() {
    NameTable& names = graph_.curve_names;
    for (const Instance* instance : instances()) {
      for (const std::string_view name : instance->program->curves.names()) names.add(arena_, name);
    }
    for (const ClipSet& set : graph_.attached) {
      add_to_cache_size(set);
      for (const Clip& clip : set.clips()) {
        for (std::size_t i = 0; i < clip.curve_count(); ++i) {
          if (names.find(clip.curve_name(i)) == NameTable::absent && !is_found_contact(clip.curve_name(i)))
            names.add(arena_, arena_.copy(clip.curve_name(i)));
        }
      }
      for (const ClipEntry& entry : set.data().entries) {
        for (const AuthoredCurve& curve : entry.curves) names.add(arena_, curve.name);
        has_authored_curves_ |= !entry.curves.empty();
      }
    }
    if (names.size() > max_curves)
      return Error(ErrorCode::over_limit, names.size(), " curves; the limit is ", max_curves);
    graph_.curve_rests = arena_.array<float>(names.size());
    graph_.curve_keys = arena_.array<std::uint64_t>(names.size());
    graph_.curve_buckets = arena_.array<std::uint16_t>(std::bit_ceil(2 * names.size() + 1));
    if (arena_.failed()) return {};
    for (std::size_t i = 0; i < names.size(); ++i) {
      auto at = static_cast<std::size_t>(graph_.curve_keys[i] = hash_text(names[i]));
      while (graph_.curve_buckets[at &= graph_.curve_buckets.size() - 1] != 0) ++at;
      graph_.curve_buckets[at] = static_cast<std::uint16_t>(i + 1);
    }
    for (std::size_t i = instances_.size(); i-- > 0;) {
      const Program& program = *instances()[i]->program;
      for (const CurveRest& curve : program.own().source.curves)
        graph_.curve_rests[names.find(curve.name)] = curve.value;
      for (const CurveRest& curve : program.declarations.curves)
        graph_.curve_rests[names.find(curve.name)] = curve.value;
    }
    add_expressions();
    return find_contact_ankles();
  }

  void add_expressions() {
    NameTable names;
    for (const Instance* instance : instances()) {
      for (const FaceExpression& expression : instance->program->declarations.expressions) {
        if (names.add(arena_, expression.name) == graph_.expressions.size())
          graph_.expressions.push(arena_, {&expression, CurveId(graph_.curve_names.find(expression.name))});
      }
    }
  }

  Status find_contact_ankles() {
    const NameTable& names = graph_.curve_names;
    if (names.find("contact/leftFoot") == NameTable::absent) return {};
    LISSOM_LET(legs, find_legs(graph_.skeleton, arena_.allocator()));
    graph_.contact_ankles = arena_.array<CompactIndex>(names.size());
    for (std::size_t i = 0; i < graph_.contact_ankles.size(); ++i)
      graph_.contact_ankles[i] = ankle_of_contact(legs, names[i]);
    return {};
  }

  Result<std::uint16_t> slot_of(const ProgramParameter& parameter, const Instance& instance) {
    const Program& program = *instance.program;
    const ParameterInfo& info = parameter.info;
    const auto fresh = static_cast<std::uint16_t>(graph_.value_count);
    if (parameter.reading.kind != Reading::none) {
      graph_.readings.push(arena_, {parameter.reading, fresh, parameter.line, &instance});
    } else if (const std::uint32_t known = graph_.parameter_names.add(arena_, info.name);
               known < graph_.parameters.size()) {
      const ParameterInfo& other = graph_.parameters.items()[known];
      if (other.type == info.type && other.value_count() == info.value_count())
        return graph_.parameter_slots.items()[known];
      return Error(ErrorCode::bad_input, program.own().source.file, ":", parameter.line, ": parameter ",
                   Quoted{info.name}, " has another ", other.type == info.type ? "length" : "type",
                   " in the graph that links this one");
    } else {
      graph_.parameters.push(arena_, info);
      graph_.parameter_slots.push(arena_, fresh);
      if (info.type == ParameterType::trigger) graph_.trigger_slots.push(arena_, fresh);
      if (arena_.failed()) return out_of_memory();
    }
    graph_.value_count += static_cast<std::uint32_t>(info.value_count());
    if (graph_.value_count > max_values)
      return Error(ErrorCode::over_limit, "parameters are limited to ", max_values, " numbers");
    return fresh;
  }

  Status add_parameters() {
    for (Instance* instance : instances()) {
      const auto slots = arena_.array<std::uint16_t>(instance->program->value_count + 1);
      if (slots.empty()) return {};
      instance->value_slots = slots.data();
      for (const ProgramParameter& parameter : instance->program->parameters.items()) {
        LISSOM_LET(slot, slot_of(parameter, *instance));
        for (std::size_t i = 0; i < parameter.info.value_count(); ++i)
          slots[parameter.slot + i] = static_cast<std::uint16_t>(slot + i);
      }
    }
    return {};
  }

  Status add_slots() {
    NameTable& names = graph_.slot_names;
    for (const Instance* instance : instances()) {
      for (const std::string_view slot : instance->program->slots.items()) names.add(arena_, slot);
      for (const Montage& montage : instance->program->declarations.montages) {
        for (const MontageTrack& track : montage.tracks) names.add(arena_, track.slot);
      }
    }
    if (names.size() > max_slots)
      return Error(ErrorCode::over_limit, names.size(), " slots; the limit is ", max_slots);
    graph_.slots = arena_.array<GraphSlot>(names.size());
    const auto group_of_slot = arena_.array<std::string_view>(names.size());
    if (arena_.failed()) return {};
    for (Instance* instance : instances()) {
      instance->slots = arena_.array<std::uint16_t>(instance->program->slots.size());
      for (std::size_t i = 0; i < instance->slots.size(); ++i) {
        instance->slots[i] = static_cast<std::uint16_t>(names.find(instance->program->slots.items()[i]));
        graph_.slots[instance->slots[i]].has_node = true;
      }
      for (const SlotGroup& group : instance->program->declarations.slot_groups) {
        for (const std::string_view name : group.slots) {
          if (names.find(name) == NameTable::absent)
            return names.not_found("slot", name).in("slot group ", Quoted{group.name});
          group_of_slot[names.find(name)] = group.name;
        }
      }
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto first = static_cast<std::size_t>(
          std::find(group_of_slot.begin(), group_of_slot.end(), group_of_slot[i]) - group_of_slot.begin());
      graph_.slots[i].group = group_of_slot[i].empty() || first == i
                                  ? static_cast<std::uint8_t>(graph_.group_count++)
                                  : graph_.slots[first].group;
    }
    return {};
  }

  void add_montage(const Montage& montage, const Instance* instance) {
    if (graph_.montage_names.add(arena_, montage.name) != graph_.montages.size()) return;
    GraphMontage entry{&montage, instance};
    for (std::size_t i = 0; i < montage.tracks.size(); ++i)
      entry.slots[i] = static_cast<std::uint8_t>(graph_.slot_names.find(montage.tracks[i].slot));
    graph_.montages.push(arena_, entry);
    has_additive_montage_ |= montage.is_additive;
    has_warps_ |= !montage.warps.empty();
    graph_.has_root_motion |= has_warps_;
    for (const MontageTrack& track : montage.tracks) {
      for (const MontageSegment& segment : track.segments)
        graph_.has_root_motion |= segment.clip->has_root_motion;
    }
    most_tracks_ = std::max(most_tracks_, montage.tracks.size());
  }

  Status add_montages() {
    for (const Instance* instance : instances()) {
      for (const Montage& montage : instance->program->declarations.montages) add_montage(montage, instance);
    }
    graph_.declared_montages = graph_.montages.size();
    // With no slot to play them in, a crowd's many small graphs need not each list every clip.
    for (const ClipSet& set :
         graph_.clip_sets.items().first(graph_.group_count > 0 ? graph_.clip_sets.size() : 0)) {
      for (const ClipEntry& entry : set.data().entries) add_montage(entry.montage, graph_.main);
    }
    if (graph_.montages.size() > max_clips)
      return Error(ErrorCode::over_limit, "more than ", max_clips, " montages and clips");
    graph_.most_plays =
        static_cast<std::uint32_t>(graph_.group_count * (MontageGroup::max_fading + 1) * most_tracks_);
    return {};
  }

  Status add_nodes() {
    std::uint32_t count = 0;
    Demands& total = graph_.demands;
    for (Instance* instance : instances()) {
      const Program& program = *instance->program;
      instance->first_node = count;
      instance->first_word = std::exchange(
          graph_.word_count, graph_.word_count + static_cast<std::uint32_t>(program.word_count));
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
  void mark_sources(const Instance& instance, NodeRef node, std::span<bool> marks) const {
    if (std::exchange(marks[instance.first_node + node.value], true)) return;
    for (const NodeRef input : instance.nodes[node.value].inputs) mark_sources(instance, input, marks);
    for (std::size_t i = 0; i < instance.links.size(); ++i) {
      if (instance.program->links.items()[i].node == node)
        mark_sources(*instance.links[i], instance.links[i]->program->output, marks);
    }
    const InputRef outside = instance.nodes[node.value].outside_input;
    const InputBinding binding = outside ? instance.inputs[outside.value] : InputBinding();
    if (binding.kind == InputBinding::node_above)
      mark_sources(*instance.above, NodeRef(binding.index), marks);
    if (binding.kind == InputBinding::main_pose)
      mark_sources(*graph_.main, graph_.main->program->output, marks);
  }

  Status add_mirrors() {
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

  Status add_treadmills() {
    if (!graph_.tracks_ground) return {};
    graph_.tracks_remaining = true;  // The same step of update serves both.
    LISSOM_LET(legs, find_legs(graph_.skeleton, arena_.allocator()));
    for (const Instance* instance : instances()) {
      for (const ClipRef clip : instance->program->clips.items()) {
        LISSOM_LET(gait, measure_gait(clip->clip, legs, clip->loop_start, arena_.allocator()));
        if (gait.in_place != Vec3{}) graph_.treadmills.push(arena_, {clip, gait.in_place});
      }
    }
    return {};
  }

  Status add_snapping_clips() {
    if (!graph_.simulates) return {};
    LISSOM_LET(first, Pose::create(graph_.skeleton, arena_.allocator()));
    LISSOM_LET(late, Pose::create(graph_.skeleton, arena_.allocator()));
    LISSOM_LET(last, Pose::create(graph_.skeleton, arena_.allocator()));
    for (const Instance* instance : instances()) {
      for (const ClipRef clip : instance->program->clips.items()) {
        if (snaps_at_seam(*clip, first, late, last)) graph_.snapping_clips.push(arena_, clip);
      }
    }
    return {};
  }

  Status add_blends() {
    // A montage that cuts in also cuts the others of its group out.
    for (const GraphMontage& entry : graph_.montages.items().first(graph_.declared_montages)) {
      if (!entry.montage->needs_inertial_blend()) continue;
      for (std::size_t track = 0; track < entry.montage->tracks.size(); ++track) {
        for (GraphSlot& slot : graph_.slots)
          slot.needs_inertial_blend |= slot.group == graph_.slots[entry.slots[track]].group;
      }
    }
    ArenaList<GraphBlend> blends;
    for (Instance* instance : instances()) {
      instance->blends = arena_.array<std::uint16_t>(instance->program->blends.size());
      for (std::size_t i = 0; i < instance->blends.size(); ++i) {
        const ProgramBlend& blend = instance->program->blends.items()[i];
        const bool is_needed =
            !blend.slot || graph_.slots[instance->slots[blend.slot.value]].needs_inertial_blend;
        instance->blends[i] = is_needed ? static_cast<std::uint16_t>(blends.size()) : CompiledNode::no_blend;
        if (is_needed) blends.push(arena_, {instance, &blend});
        graph_.catches_cuts |= blend.catches_cuts;
        // An old pose that is taken there has to find the main graph's clips where they were.
        if (is_needed && instance->path.starts_with("post_process")) graph_.moves_early = false;
      }
    }
    graph_.blends = blends.items();
    graph_.moves_early &= !graph_.catches_cuts && !graph_.tracks_remaining;
    return {};
  }

  Status add_events() {
    ArenaList<const EventDefinition*> spans;
    const auto add = [&](std::span<const EventDefinition> events) {
      for (const EventDefinition& event : events) {
        if (event.is_span()) spans.push(arena_, &event);
      }
    };
    for (const ClipSet& set : graph_.clip_sets.items()) {
      for (const ClipEntry& entry : set.data().entries) add(entry.events);
    }
    EventDemand total, of_a_group;
    for (const GraphMontage& entry : graph_.montages.items()) {
      add(entry.montage->events);
      of_a_group = most_of(of_a_group, demand_of(*entry.montage));
    }
    for (std::size_t i = 0; i < graph_.group_count; ++i) total = total + of_a_group;
    for (const Instance* instance : instances()) total = total + instance->program->events;
    graph_.spans = spans.items();
    heap_sort(graph_.spans.begin(), graph_.spans.end(),
              [](const EventDefinition* a, const EventDefinition* b) { return a->key < b->key; });
    graph_.has_events = total.events > 0;
    graph_.has_spans = total.spans > 0;
    graph_.events_wanted = total.events;
    graph_.most_events =
        static_cast<std::uint32_t>(math::clamp(total.events, fewest_frame_events, max_frame_events));
    graph_.most_spans = static_cast<std::uint32_t>(math::min(total.spans, max_open_spans));
    return {};
  }

  Status lay_out() {
    std::uint64_t size = 0;
    const auto take = [&](std::uint64_t bytes) {
      return static_cast<std::uint32_t>(std::exchange(size, size + (bytes + 7) / 8 * 8));
    };
    StateLayout& layout = graph_.layout;
    // PoseProbe::copy_state relies on this order.
    layout.change_runs = take(graph_.parameters.size() * sizeof(std::uint32_t));
    if (graph_.simulates) layout.simulation_inputs = take(sizeof(SimulationInputs));
    layout.pending_values = take(graph_.value_count * sizeof(float));
    layout.values = take(graph_.value_count * sizeof(float));
    if (graph_.hears_cuts) layout.simulation = take(SimulationState::size(graph_.simulates));
    for (Instance* instance : instances()) instance->state_offset = take(instance->program->state_size);
    layout.montages = take(MontageState::size(graph_.group_count));
    if (has_warps_) layout.warps = take(WarpState::size(graph_.group_count));
    layout.blends = take(InertialClocks::size(graph_.blends.size()));
    layout.spans = take(OpenSpans::size(graph_));
    if (graph_.host_inputs.size() > 0) size = round_up(size, alignof(BoneGroup));
    layout.host_inputs =
        take(std::uint64_t{graph_.host_inputs.size()} * HostInput::size(graph_.skeleton.bone_count()));
    if (size + std::uint64_t{graph_.blends.size()} * InertialBlend::size(graph_) > max_state_size)
      return Error(ErrorCode::over_limit, "a character's state is limited to ", max_state_size >> 20, " MiB");
    layout.size = static_cast<std::uint32_t>(size);

    graph_.initial_state = arena_.array<std::byte>(layout.size, 8);
    if (arena_.failed()) return {};
    for (std::size_t i = 0; i < graph_.parameters.size(); ++i) {
      const ParameterInfo& info = graph_.parameters.items()[i];
      const void* first =
          info.initial_values.empty() ? static_cast<const void*>(&info.initial) : info.initial_values.data();
      for (const std::uint32_t values : {layout.values, layout.pending_values}) {
        std::memcpy(&graph_.initial_state[values + graph_.parameter_slots.items()[i] * sizeof(float)], first,
                    info.value_count() * sizeof(float));
      }
    }
    for (const Instance* instance : instances()) {
      for (const CompiledNode& node : instance->program->nodes) {
        if (node.type->reset != nullptr)
          node.type->reset(&graph_.initial_state[instance->state_offset + node.state_offset]);
      }
      graph_.fingerprint =
          hash_mix(hash_text(instance->path, graph_.fingerprint), instance->program->own().fingerprint);
      // The order of a file's nodes and parameters moves their state, though it leaves the file's meaning
      // alone.
      for (const CompiledNode& node : instance->program->nodes)
        graph_.fingerprint = hash_text(node.name, graph_.fingerprint);
    }
    for (const NameTable* table : {&graph_.parameter_names, &graph_.montage_names, &graph_.curve_names}) {
      for (const std::string_view name : table->names())
        graph_.fingerprint = hash_text(name, graph_.fingerprint);
    }
    for (const ClipSet& set : graph_.clip_sets.items())
      graph_.fingerprint = hash_mix(graph_.fingerprint, set.data().fingerprint);
    // Another version may give the same bytes another meaning.
    graph_.fingerprint =
        hash_items(graph_.initial_state, hash_text(LISSOM_VERSION_STRING, graph_.fingerprint));
    return {};
  }

  Status order_instances() {
    ArenaList<Instance*> ordered;
    for (const InstanceKind kind : {InstanceKind::linked, InstanceKind::main, InstanceKind::post_process}) {
      for (Instance* instance : instances()) {
        if (instance->kind == kind) ordered.push(arena_, instance);
      }
    }
    graph_.instances = ordered.items();
    return {};
  }

  GraphData& graph_;
  Arena& arena_;
  /// The main one first, so that its parameters and montages keep their ids whatever is linked.
  ArenaList<Instance*> instances_;
  std::size_t most_tracks_ = 1;
  bool has_additive_montage_ = false, has_authored_curves_ = false, has_warps_ = false;
};

}  // namespace

Result<Graph> assemble(const Assembly& parts, const Allocator& allocator) noexcept {
  auto* data = new_definition<GraphData>(allocator);
  if (data == nullptr) return out_of_memory();
  Graph graph(data);
  LISSOM_TRY(Assembler(*data).run(parts));
  LISSOM_TRY(derive_host_view(*data, parts));
  return graph;
}

void warn_of_loose_ends(const GraphData& graph, Diagnostics& diagnostics) noexcept {
  const auto is_used = [&](std::string_view name) {
    return std::any_of(graph.instances.begin(), graph.instances.end(), [&](const Instance* instance) {
      const auto all = instance->program->parameters.items();
      return std::any_of(all.begin(), all.end(), [&](const ProgramParameter& other) {
        return other.used && other.info.name == name;
      });
    });
  };
  if (graph.events_wanted > max_frame_events || graph.most_spans == max_open_spans) {
    diagnostics.report(Severity::warning,
                       Error(ErrorCode::over_limit, graph.main->program->own().source.file,
                             ": a long frame may lose events: its clips can fire ", graph.events_wanted,
                             " in two seconds, and a frame holds ", max_frame_events, ", with ",
                             max_open_spans, " spans open at once"));
  }
  for (const Instance* instance : graph.instances) {
    const auto warn = [&](std::uint32_t line, const auto&... cause) {
      diagnostics.report(Severity::warning, Error(ErrorCode::bad_input, instance->program->own().source.file,
                                                  ":", line, ": ", cause...));
    };
    for (const ProgramParameter& parameter : instance->program->parameters.items()) {
      if (!parameter.used && !is_used(parameter.info.name))
        warn(parameter.line, "parameter ", Quoted{parameter.info.name}, " is unused");
    }
    for (const Montage& montage : instance->program->declarations.montages) {
      for (const MontageTrack& track : montage.tracks) {
        if (graph.slots[graph.slot_names.find(track.slot)].has_node) continue;
        Suggestion suggestion(track.slot);
        for (std::size_t i = 0; i < graph.slots.size(); ++i) {
          if (graph.slots[i].has_node) suggestion.consider(graph.slot_names[i]);
        }
        warn(montage.line, "montage ", Quoted{montage.name},
             " will not show: ", suggestion.not_found("slot node for").message());
      }
    }
  }
}

}  // namespace lissom

#include "graph/emit/mirrors.hpp"

#include "graph/controls/symmetry.hpp"

namespace lissom {
namespace {

/// These nodes name the bones and curves that the game sees: its rays, impulses, rigid bodies and morphs.
bool acts_on_shown_pose(const NodeType& type) {
  constexpr std::string_view names[] = {"dynamics", "foot_lock",   "foot_placement",
                                        "gaze",     "pose_driver", "ragdoll"};
  bool is_listed = false;
  for (const std::string_view name : names) is_listed |= name == type.name;
  return is_listed;
}

bool is_above(const GraphMirror& mirror, const Instance& instance, const CompiledNode& node) {
  return mirror.is_above[instance.first_node + node.id.value];
}

const MirrorSettings& settings_of(const GraphMirror& mirror) {
  return *static_cast<const MirrorSettings*>(mirror.node->settings);
}

const MirrorTable* find_mirror(const GraphData& graph, const Instance& instance, const CompiledNode& node,
                               const auto& is_on) {
  const GraphMirror* found = nullptr;
  for (const GraphMirror& mirror : graph.mirrors.items()) {
    if (!is_above(mirror, instance, node) || !is_on(mirror)) continue;
    // Two mirrors side by side, as in a fade between two states, do not cancel out.
    const bool cancels = found != nullptr && (is_above(mirror, *found->instance, *found->node) ||
                                              is_above(*found, *mirror.instance, *mirror.node));
    found = cancels ? nullptr : &mirror;
  }
  return found != nullptr ? &settings_of(*found).table : nullptr;
}

void mirror_poses(std::span<PosePass> passes) {
  for (const PosePass& pass : passes) {
    if (const MirrorTable* mirror = mirror_above(pass)) mirror->apply(pass.pose, rest_pose(pass.skeleton()));
  }
}

}  // namespace

const MirrorTable* mirror_above(const NodePass& pass) noexcept {
  const Tick& tick = tick_of(pass);
  return find_mirror(*tick.graph, instance_of(pass), node_of(pass), [&](const GraphMirror& mirror) {
    return tick.lod <= mirror.node->max_lod && has_bit(tick.visited(*mirror.instance), mirror.node->id) &&
           static_cast<const MirrorState*>(tick.state_of(*mirror.instance, *mirror.node))->mirrored != 0;
  });
}

const MirrorTable* mirror_above_slot(const Tick& tick, const float* values, std::size_t slot) noexcept {
  if (tick.graph->mirrors.size() == 0) return nullptr;
  const MirrorTable* found = nullptr;
  for (const Instance* instance : tick.graph->instances) {
    for (const ProgramBlend& entry : instance->program->blends.items()) {
      if (!entry.slot || instance->slots[entry.slot.value] != slot) continue;
      // If the slot has no weight yet, nothing tells which of the mirrors above it will have.
      const bool has_weight = has_bit(tick.visited(*instance), entry.node);
      found = find_mirror(
          *tick.graph, *instance, instance->nodes[entry.node.value], [&](const GraphMirror& mirror) {
            return (!has_weight || has_bit(tick.visited(*mirror.instance), mirror.node->id)) &&
                   Parameters(values, mirror.instance->value_slots).get(settings_of(mirror).when) != 0;
          });
      if (has_weight) return found;
    }
  }
  return found;
}

void evaluate_under_mirror(std::span<PosePass> passes, std::span<std::byte> scratch) noexcept {
  const CompiledNode& node = node_of(passes[0]);
  if (acts_on_shown_pose(*node.type)) {
    mirror_poses(passes);
    node.type->evaluate(passes, scratch);
    return mirror_poses(passes);
  }
  // Any other node sees the world reflected, so the opposite hand reaches its target.
  for (const PosePass& pass : passes) {
    Tick tick = tick_of(pass);
    Surroundings reflected = pass.surroundings();
    tick.surroundings = &reflected;
    if (const MirrorTable* mirror = mirror_above(pass))
      reflected.transform.scale = reflected.transform.scale * reflection(mirror->axis());
    PosePass seen(pass_at(tick, instance_of(pass), node), pass.pose, pass.other);
    node.type->evaluate({&seen, 1}, scratch);
  }
}

}  // namespace lissom

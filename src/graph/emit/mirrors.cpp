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

void mirror_poses(std::span<PosePass> passes) {
  for (const PosePass& pass : passes) {
    if (const MirrorTable* mirror = mirror_above(pass)) mirror->apply(pass.pose, rest_pose(pass.skeleton()));
  }
}

}  // namespace

const MirrorTable* mirror_above(const NodePass& pass) noexcept {
  const Tick& tick = tick_of(pass);
  const GraphMirror* found = nullptr;
  for (const GraphMirror& mirror : tick.graph->mirrors.items()) {
    const Instance& instance = *mirror.instance;
    const CompiledNode& node = *mirror.node;
    if (!is_above(mirror, instance_of(pass), node_of(pass)) || tick.lod > node.max_lod ||
        !has_bit(tick.visited(instance), node.id) ||
        static_cast<const MirrorState*>(tick.state_of(instance, node))->mirrored == 0)
      continue;
    // Two mirrors side by side, as in a fade between two states, do not cancel out.
    const bool cancels = found != nullptr && (is_above(mirror, *found->instance, *found->node) ||
                                              is_above(*found, instance, node));
    found = cancels ? nullptr : &mirror;
  }
  return found != nullptr ? &static_cast<const MirrorSettings*>(found->node->settings)->table : nullptr;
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

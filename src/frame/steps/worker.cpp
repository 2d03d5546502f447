#include "frame/steps/worker.hpp"

#include <algorithm>

namespace lissom {

WorkerNeeds WorkerNeeds::with(const GraphData& graph) const noexcept {
  const Demands &a = demands, &b = graph.demands;
  return {
      {std::max(a.tasks, b.tasks), std::max(a.edges, b.edges), std::max(a.players, b.players),
       std::max(a.poses, b.poses), std::max(a.shared_nodes, b.shared_nodes), std::max(a.scratch, b.scratch)},
      std::max(nodes, graph.nodes.size()),
      std::max<std::size_t>(words, graph.word_count),
      std::max(curves, graph.curve_rests.size()),
      std::max(bones, graph.skeleton.bone_count()),
      std::max<std::size_t>(state, graph.layout.size),
      std::max(snapshot, graph.layout.size + graph.blends.size() * InertialBlend::size(graph) +
                             KeptPoses::size(graph))};
}

Worker::Worker(const Allocator& allocator, const WorkerNeeds& needs, std::size_t batch) noexcept
    : arena_(allocator),
      limits_{needs.bones, needs.demands.tasks, needs.demands.poses, needs.demands.scratch},
      batch_(batch),
      workspace_(allocator, std::max(workspace_size(limits_, batch), needs.snapshot)),
      cache_memory_(needs.interval_cache > 0 ? Buffer(allocator, needs.interval_cache) : Buffer()),
      interval_cache_({cache_memory_.at(), cache_memory_.size()}),
      lacks_cache_(cache_memory_.size() != needs.interval_cache),
      model_cache_(arena_, needs.bones),
      // Queued poses take no workspace until `flush`, so the probe can share it.
      probe_(arena_, needs.demands, limits_, needs.curves, needs.state, {workspace_.at(), workspace_.size()}),
      updater_(arena_, needs.demands, needs.nodes, needs.words, probe_),
      tasks_(arena_, needs.demands, batch),
      curves_(arena_, needs.demands, needs.curves),
      posed_(arena_.array<Posed>(batch > 1 ? 4 * batch : 1)),
      eases_(arena_.array<EaseJob>(posed_.size())),
      skins_(arena_.array<SkinJob>(posed_.size() * std::extent_v<decltype(CharacterData::skin_targets)>)) {}

}  // namespace lissom

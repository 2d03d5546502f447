#include "frame/network/gameplay_state.hpp"

#include <cstring>

#include "base/hash.hpp"
#include "frame/data/replica.hpp"
#include "graph/inertial/blending.hpp"

namespace lissom::network {
namespace {

/// Goes through the parts of a graph's state that decide the game, and does one thing with each.
struct Walk {
  enum Job : std::uint8_t { count, gather, scatter, hash };

  void visit(std::size_t offset, std::size_t bytes) { visit(tick.state + offset, bytes); }
  /// Null memory stands for zeros.
  void visit(void* memory, std::size_t bytes) {
    bytes = round_up(bytes, sizeof(Word));
    if (memory == nullptr) {
      if (job == gather) std::memset(words + size, 0, bytes);
    } else if (job == gather) {
      std::memcpy(words + size, memory, bytes);
    } else if (job == scatter) {
      std::memcpy(memory, words + size, bytes);
    } else if (job == hash && bytes > 0) {
      sum = hash_bytes(memory, bytes, sum);
    }
    size += bytes / sizeof(Word);
  }

  /// A blend's clock decides the game, and so do its curves if expressions read any. Its poses only show.
  void visit_blends(const GraphData& graph) {
    if (graph.blends.empty()) return;
    bool reads_curves = false;
    for (const GraphReading& reading : graph.readings.items())
      reads_curves |= reading.what.kind == Reading::curve;
    visit(graph.layout.blends, sizeof(InertialClocks));
    for (std::size_t i = 0; i < graph.blends.size(); ++i) {
      const InertialBlend blend = InertialBlend::at(tick, i);
      const bool was_idle = blend.clock->phase == InertialClock::idle;
      visit(blend.clock, sizeof(InertialClock));
      const bool is_idle = blend.clock->phase == InertialClock::idle;
      if (was_idle && !is_idle) clear_blend(graph, blend);
      if (reads_curves)
        visit(is_idle ? nullptr : blend.curves(graph), graph.curve_rests.size() * sizeof(float));
    }
  }

  void run() {
    const GraphData& graph = *tick.graph;
    const StateLayout& layout = graph.layout;
    visit(layout.pending_values, graph.value_count * sizeof(float));
    size += head_words;
    visit(layout.values, graph.value_count * sizeof(float));
    for (const Instance* instance : graph.instances) {
      const Program& program = *instance->program;
      visit(instance->state_offset, 2 * program.word_count * sizeof(std::uint64_t));
      for (const CompiledNode& node : program.nodes) {
        const std::size_t bytes = node.type->history_bytes != nullptr
                                      ? node.state_size() - node.type->history_bytes(node.settings)
                                      : node.type->gameplay_bytes;
        if (bytes == NodeType::undeclared && node.state_size() > 0) undeclared = node.type;
        visit(instance->state_offset + node.state_offset, math::min(bytes, node.state_size()));
      }
      visit(instance->state_offset + program.sync_offset, program.state_size - program.sync_offset);
    }
    visit(layout.montages, layout.blends - layout.montages);
    visit_blends(graph);
    visit(layout.spans, OpenSpans::size(graph));
  }

  Job job = count;
  Tick tick;
  Word* words = nullptr;
  std::uint64_t sum = 0;
  std::size_t size = 0;
  const NodeType* undeclared = nullptr;
};

}  // namespace

Result<std::size_t> count_words(const CharacterData& character) noexcept {
  Walk walk{Walk::count, character.tick()};
  walk.run();
  if (walk.undeclared == nullptr) return walk.size;
  return Error(ErrorCode::unsupported, "node type ", Quoted{walk.undeclared->name},
               " may change its state in `evaluate` too: make that take a const State&, or declare "
               "`gameplay_bytes`");
}

bool reads_transform(const GraphData& graph) noexcept {
  bool reads = graph.layout.warps != 0;
  for (const Instance* instance : graph.instances) {
    for (const CompiledNode& node : instance->program->nodes)
      reads |= node.type->reads_transform != nullptr && node.type->reads_transform(node.settings);
  }
  return reads;
}

Head head_in(const GraphData& graph, const Word* words) noexcept {
  Head head;
  std::memcpy(static_cast<void*>(&head), words + graph.value_count, sizeof head);
  return head;
}

void gather(const CharacterData& character, bool with_transform, float dt, Word* words) noexcept {
  Walk{Walk::gather, character.tick(), words}.run();
  const auto& [schedule, presentation, inputs, update] = character.state;
  Head head{.dt = dt,
            .root_motion = inputs.root_motion,
            .transform = {.scale = inputs.surroundings.transform.scale},
            .frames = schedule.frames,
            .updates = update.count,
            .seed = update.seed,
            .gets_up = character.replica != nullptr && character.replica->has_got_up ? 1U : 0U};
  if (with_transform) {
    head.has_transform = 1;
    head.applies_root_motion = character.uses.root_motion ? 1 : 0;
    head.just_teleported = inputs.surroundings.just_teleported;
    head.transform = inputs.surroundings.transform;
  }
  std::memcpy(words + character.graph().value_count, &head, sizeof head);
}

void scatter(const Word* words, CharacterData& character) noexcept {
  Walk{Walk::scatter, character.tick(), const_cast<Word*>(words)}.run();
  auto& [schedule, presentation, inputs, update] = character.state;
  const Head head = head_in(character.graph(), words);
  schedule.skipped = 0;
  schedule.frames = head.frames;
  update.count = head.updates;
  update.seed = head.seed;
  inputs.root_motion = head.root_motion;
  inputs.parameters_changed = inputs.is_urgent = 1;
  character.memory.cached_plan.discard();
  if (head.has_transform == 0) return;
  character.uses.root_motion = head.applies_root_motion != 0;
  inputs.change_surroundings().transform = head.transform;
  inputs.surroundings.just_teleported = head.just_teleported;
}

std::uint64_t hash_of(const CharacterData& character) noexcept {
  const auto& [schedule, presentation, inputs, update] = character.state;
  const Word head[] = {schedule.frames, update.count, update.seed, static_cast<Word>(inputs.root_motion)};
  Walk walk{Walk::hash, character.tick(), nullptr, hash_bytes(head, sizeof head)};
  walk.run();
  return walk.sum;
}

}  // namespace lissom::network

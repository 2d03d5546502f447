// Takes a run of characters through the steps of a frame, with their memory fetched ahead.
#include <bit>

#include "base/prefetch.hpp"
#include "frame/steps/steps.hpp"

namespace lissom {
namespace {

/// Inlined by force, here and below: GCC drops a call that does nothing but prefetch.
LISSOM_INLINE void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__GNUC__)
  for (std::size_t at = 0; at < bytes; at += cache_line) prefetch_line(static_cast<const char*>(start) + at);
#endif
}

/// Of a large state, an update mostly reads what the last one did.
LISSOM_INLINE void prefetch_visited(const CharacterData& character) {
  constexpr std::size_t most_of_a_node = 16 * cache_line;
  const GraphData& graph = character.graph();
  const Instance& main = *graph.main;
  const std::byte* state = character.memory.state + main.state_offset;
  const auto* visited = reinterpret_cast<const std::uint64_t*>(state);
  for (std::size_t word = 0; word < main.program->word_count; ++word) {
    for (std::uint64_t bits = visited[word]; bits != 0; bits &= bits - 1) {
      const std::size_t index = word * 64 + std::countr_zero(bits);
      if (index >= main.program->nodes.size()) return;
      const CompiledNode& node = main.nodes[index];
      const std::size_t lead = (main.state_offset + node.state_offset) % cache_line;
      prefetch(state + node.state_offset - lead, math::min(lead + node.state_size(), most_of_a_node));
    }
  }
}

}  // namespace

void work_through(Worker& worker, std::span<CharacterData* const> characters, Steps steps, float dt,
                  const FrameOptions& options) noexcept {
  constexpr std::size_t ahead = 4, hot_header = 8 * cache_line, hot_state = 6 * cache_line;
  // A small crowd is still in cache from the last frame.
  const std::size_t far_end = characters.size() > 128 || worker.streaming ? characters.size() : 0;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    if (i + 2 * ahead < far_end) prefetch(characters[i + 2 * ahead], hot_header);
    if (i + ahead < far_end) {
      const CharacterData& soon = *characters[i + ahead];
      const std::size_t state_size = soon.graph().layout.size;
      prefetch(soon.memory.state, math::min(state_size, hot_state));
      prefetch(soon.memory.state + state_size, soon.memory.cached_plan.size_in_use());
    }
    if (worker.streaming && i + 2 < characters.size() && characters[i + 2]->graph().layout.size > hot_state)
      prefetch_visited(*characters[i + 2]);
    CharacterData& character = *characters[i];
    if (steps.begin) begin_frame(character, worker, dt, options);
    worker.update(character);
    if (steps.pose) {
      worker.pose(character, !steps.finish);
    } else {
      character.memory.outputs.motion = character.memory.outputs.next_motion;
      if (steps.barrier) worker.pose_to_barrier(character);
    }
    if (steps.finish) finish_frame(character);
  }
  worker.flush();
}

}  // namespace lissom

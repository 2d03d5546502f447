#pragma once
#include <atomic>

#include "frame/data/budget.hpp"
#include "frame/data/character_data.hpp"

namespace lissom {

enum class FramePhase : std::uint8_t {
  closed,
  beginning,  ///< Update callbacks run.
  open,
  evaluating,
  evaluated,
  finishing,  ///< Event callbacks run.
};

/// The most that any of a crowd's graphs asks of a worker.
struct WorkerNeeds {
  WorkerNeeds with(const GraphData& graph) const noexcept;
  bool operator==(const WorkerNeeds&) const = default;

  Demands demands;
  std::size_t nodes = 0, words = 0, curves = 0, bones = 0, state = 0, snapshot = 0, interval_cache = 0;
};

class Worker;

/// The characters that share working memory and frames. One on its own has a crowd to itself.
struct CrowdData {
  static constexpr std::size_t max_workers = 256;

  /// With one reference, the caller's. Each member holds another.
  static Result<CrowdData*> create(const CrowdOptions& options) noexcept;
  void release() noexcept;
  ~CrowdData();

  /// In the order of work.
  std::span<CharacterData*> members() const noexcept { return {places.at<CharacterData*>(), size}; }
  std::span<Worker*> workers() const noexcept {
    return {worker_list.at<Worker*>(), worker_list ? parallel_for.workers : 0};
  }
  /// Gives the workers enough memory for characters of `graph`. Fails if that is in another convention.
  Status make_room(const GraphData& graph) noexcept;
  Status add(CharacterData& character, const Graph& graph) noexcept;
  void remove(CharacterData& character) noexcept;
  /// A member has come, or has another graph.
  void note_graph(const Graph& graph) noexcept;
  /// Puts characters of one skeleton side by side, once enough have come and gone, as they share SIMD lanes.
  void sort_by_skeleton() noexcept;
  /// In how many frames a character that now takes this rate should update, to even out the work.
  int next_turn(int every) noexcept;

  /// For calls that add, drop or replace.
  Status check_between_frames(std::string_view call) const noexcept;
  /// For calls that touch what workers do: these may also come from a callback.
  Status check_workers_idle(std::string_view call) const noexcept;

  std::atomic<FramePhase> phase{FramePhase::closed};
  std::uint32_t frame = 0;
  float dt = 0;
  FrameOptions options;
  CharacterData* alone = nullptr;        ///< The character that has this frame to itself, if any.
  CharacterData* in_callback = nullptr;  ///< The character whose update callbacks are being called.
  std::size_t size = 0, update_callbacks = 0, event_callbacks = 0, tie_count = 0;
  Buffer places, worker_list;
  CharacterData *first = nullptr, *last = nullptr;

  Allocator allocator;
  ParallelFor parallel_for;
  WorkerNeeds needs;
  BudgetKeeper budget;
  World world;
  Buffer world_memory;
  SharedPoses* shared_poses = nullptr;
  /// Changes whenever a graph comes, since it may have the addresses of one that has gone.
  std::uint32_t graph_generation = 0;
  std::size_t references = 1, changes_since_sort = 0;
  std::uint64_t skeleton = 0;  ///< The first member's fingerprint.
  bool mixes_skeletons = false;
  bool is_private = false;  ///< It belongs to a character from Character::create, and gets no other member.
  std::uint8_t turns[256] = {};
  Convention convention;  ///< That of all its graphs, and of the world that it is given.
};

}  // namespace lissom

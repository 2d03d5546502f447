#pragma once
// Update's two passes: weights go down from the output, then the clocks move and root motion comes back up.
#include "graph/inertial/probe.hpp"
#include "graph/state/cached_plan.hpp"
#include "graph/update/sync.hpp"
#include "graph/update/trace.hpp"

namespace lissom {

/// Works for one character after another, on one thread.
class Updater {
 public:
  struct Outcome {
    RootMotion motion;
    bool keeps_updating = false;  ///< Weights are changing, so the next frame cannot be skipped.
  };

  /// For graphs of up to that many nodes and words of bits.
  Updater(Arena& arena, const Demands& demands, std::size_t nodes, std::size_t words,
          PoseProbe& probe) noexcept;

  /// `previous_plays` are the montages as the last update left them, for the old pose of an inertial blend.
  Outcome run(const Tick& tick, EventList& events, std::span<const MontagePlay> previous_plays, Trace* trace,
              CachedPlan* plan) noexcept;
  /// Whether `replay` can stand in for `run`.
  static bool can_replay(const CachedPlan& plan, float seconds) noexcept {
    constexpr float margin = 1e-2F;  // For the rounding of `seconds_left`.
    return plan.has_update() && seconds + margin < plan.seconds_left;
  }
  Outcome replay(const Tick& tick, EventList& events, CachedPlan& plan) noexcept;
  /// All that `replay` does where no player has events, root motion or a sync group.
  static void replay_clocks(CachedPlan& plan, float dt, std::uint32_t update) noexcept;
  /// After `run`: the axis along which the slot's root motion was reflected, X (0) or Z (2), or else -1.
  int mirror_axis(const Tick& tick, std::size_t slot) const noexcept;

 private:
  friend class WeightPass;
  struct Visit {
    const Instance* instance = nullptr;
    const CompiledNode* node = nullptr;
  };
  /// The heaviest clip under a node.
  struct Lead {
    float weight = -1, remaining = 0;
  };
  /// What an update that keeps its edges knows of a node.
  struct NodeNotes {
    Lead lead;
    RootMotion motion;
    Visit changes_motion;      ///< Set until its `change_motion` has been called.
    float catch_seconds = -1;  ///< At least 0 if it smooths the cuts under it.
    bool is_marked = false;    ///< For walks along the edges.
  };

  /// How fast a node's pose walks.
  struct Ground {
    Vec3 velocity;
    bool is_set = false;  ///< By the node, in place of its inputs'.
  };

  // The first pass, in weigh.cpp.
  void reach(const Instance& instance, NodeRef node, const Weights& weights, float share,
             float motion_share) noexcept;
  void restart(const Instance& instance, NodeRef node) const noexcept;
  /// Lets a restart reach `node` and all under it, though the last update visited them.
  void forget(const Instance& instance, NodeRef node) const noexcept;
  void start_afresh(const Instance& instance, const CompiledNode& node) const noexcept;
  void weigh_from_output(const Instance& instance) noexcept;
  void weigh(const Instance& instance) noexcept;
  /// The usual step, in the middle of a clip that nothing else depends on, needs no second pass. False for
  /// any other.
  bool move_at_once(const Playback& playback, Playhead& playhead) const noexcept;

  // Jumps in the pose, in cuts.cpp.
  void start_blend(const Instance& instance, const CompiledNode& node, float seconds) noexcept;
  void report_cut() noexcept;
  /// Whether the simulations have to be told when the player loops.
  bool snaps(const Player& player) const noexcept;

  // The second pass, in updater.cpp.
  void move_players() noexcept;
  void move_group(std::span<Player> players, EventWriter& events) noexcept;
  Travel move(Player& player, const Move& move) noexcept;
  void add_motion(std::size_t node, const RootMotion& motion, float share) noexcept;
  const RootMotion& finished_motion(std::uint16_t node) noexcept;
  RootMotion hand_motion_up(std::span<const WeightEdge> edges) noexcept;
  std::uint16_t output_node() const noexcept {
    return static_cast<std::uint16_t>(tick_->graph->main->first_node +
                                      tick_->graph->main->program->output.value);
  }
  void find_leads() noexcept;
  WeightPass pass_for(const Visit& visit) noexcept;
  void advance_nodes() noexcept;
  void keep_trace(Trace& trace) const noexcept;

  // In ground.cpp.
  void forget_ground() noexcept;
  Vec3 find_ground_velocity() noexcept;

  // Cached plans, in replay.cpp.
  bool record(CachedPlan& plan) noexcept;
  Outcome replay_players(const Tick& tick, EventList& events, std::span<const Player> players,
                         std::span<const WeightEdge> edges) noexcept;

  PoseProbe& probe_;
  std::span<Weights> weights_;
  std::span<std::uint64_t> reached_;
  std::span<Player> players_;
  std::span<Playhead> sought_;  ///< By player, while catching up.
  std::span<WeightEdge> edges_;
  std::span<Visit> advancing_;
  std::span<NodeNotes> notes_;

  const Tick* tick_ = nullptr;
  EventList* events_ = nullptr;
  std::span<const MontagePlay> previous_plays_;
  Weights here_;
  std::uint16_t current_ = 0;
  std::int8_t mirror_axis_ = 0;  ///< Of the last mirror that gave weight.
  std::size_t player_count_ = 0, edge_count_ = 0, advancing_count_ = 0;
  bool keeps_edges_ = false, keeps_updating_ = false, blends_turns_ = false;
  bool moves_early_ = false, tracks_remaining_ = false, allows_replay_ = false, needs_altitude_ = false;
  float replay_seconds_ = 0;
  std::size_t clock_count_ = 0;
  double* clocks_[16];
  std::span<Ground> ground_;
};

}  // namespace lissom

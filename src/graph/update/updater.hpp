#pragma once
// Update's first two passes: weights go down from the output, then the clocks move.
#include "graph/update/sync.hpp"

namespace lissom {

/// Weight that one node handed to another, by NodeId.
struct WeightEdge {
  std::uint16_t from = 0, to = 0;
  float share = 0, motion_share = 0;
};

/// What an update leaves for Character::inspect.
struct Trace {
  float* weights = nullptr;  ///< By NodeId.
  WeightEdge* edges = nullptr;
  std::size_t edge_count = 0;
};

/// Works for one character after another, on one thread.
class Updater {
 public:
  /// For graphs of up to that many nodes and words of bits.
  Updater(Arena& arena, const Demands& demands, std::size_t nodes, std::size_t words) noexcept;

  RootMotion run(const Tick& tick, EventList& events, Trace* trace) noexcept;

  // For the nodes that tie graphs together or play montages.
  const Weights& weights() const noexcept { return here_; }
  /// Hands all of the current node's weight to a node of any instance.
  void give_all(const Instance& instance, NodeRef node) noexcept;
  /// Gives the current node's weight to another instance's output, and weighs that instance.
  void weigh_linked(const Instance& instance, bool afresh) noexcept;
  /// Adds movement that the current node is the source of.
  void add_motion(const RootMotion& motion, const Weights& weights) noexcept;
  /// Lets a restart reach `node` and all under it, though the last update visited them.
  void forget(const Instance& instance, NodeRef node) const noexcept;

 private:
  friend class WeightPass;
  struct Visit {
    const Instance* instance;
    const CompiledNode* node;
  };
  /// The heaviest clip under a node.
  struct Lead {
    float weight, remaining;
  };

  void reach(const Instance& instance, NodeRef node, const Weights& weights, float share,
             float motion_share) noexcept;
  void restart(const Instance& instance, NodeRef node) const noexcept;
  void start_afresh(const Instance& instance, const CompiledNode& node) const noexcept;
  void weigh_from_output(const Instance& instance, const Weights& weights) noexcept;
  void weigh(const Instance& instance) noexcept;
  /// The usual step, in the middle of a clip that nothing else depends on, needs no second pass. False for
  /// any other.
  bool move_at_once(const Playback& playback, Playhead& playhead) const noexcept;
  void move_players() noexcept;
  void move_group(std::span<Player> players, EventWriter& events) noexcept;
  Travel move(Player& player, const Move& move) noexcept;
  void find_leads() noexcept;
  void advance_nodes() noexcept;
  void keep_trace(Trace& trace) const noexcept;

  std::span<Weights> weights_;
  std::span<std::uint64_t> reached_;
  std::span<Player> players_;
  std::span<WeightEdge> edges_;
  std::span<Visit> advancing_;
  std::span<Lead> leads_;

  const Tick* tick_ = nullptr;
  EventList* events_ = nullptr;
  Weights here_;
  std::uint16_t current_ = 0;
  std::size_t player_count_ = 0, edge_count_ = 0, advancing_count_ = 0;
  bool keeps_edges_ = false;
  int mirror_axis_ = 0;
  RootMotion motion_;
};

}  // namespace lissom

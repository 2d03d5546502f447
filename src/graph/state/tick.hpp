#pragma once
#include "graph/state/graph_data.hpp"

namespace lissom {

/// One track of one montage, frozen for an update; or, with no clip, a cut in a group that is to be smoothed.
struct SlotPlay {
  ClipRef clip = nullptr;
  const Montage* montage = nullptr;
  float time = 0;         ///< In the clip; for a cut, the seconds that its difference takes to decay.
  float weight = 0;       ///< In the pose.
  float mean_weight = 0;  ///< Over the update.
  RootMotion motion;      ///< Weighted already.
  std::uint8_t slot = 0;  ///< For a cut, the group.
  bool is_first_track = true;
};

/// One character at one update, as its nodes see it.
struct Tick {
  const GraphData* graph = nullptr;
  std::byte* state = nullptr;
  const Surroundings* surroundings = nullptr;
  std::span<const SlotPlay> plays;
  float dt = 0;
  std::uint32_t number = 0, seed = 0;
  RootMotionMode root_motion = RootMotionMode::everything;

  template <class T>
  T* at(std::size_t offset) const noexcept {
    return reinterpret_cast<T*>(state + offset);
  }
  std::uint64_t* visited(const Instance& instance) const noexcept {
    return at<std::uint64_t>(instance.state_offset);
  }
  std::uint64_t* restarting(const Instance& instance) const noexcept {
    return visited(instance) + instance.program->word_count;
  }
  void* state_of(const Instance& instance, const CompiledNode& node) const noexcept {
    return state + instance.state_offset + node.state_offset;
  }
};

inline bool has_bit(const std::uint64_t* words, NodeRef node) noexcept {
  return (words[node.value / 64] >> node.value % 64 & 1) != 0;
}
inline void set_bit(std::uint64_t* words, NodeRef node) noexcept {
  words[node.value / 64] |= std::uint64_t{1} << node.value % 64;
}
inline void clear_bit(std::uint64_t* words, NodeRef node) noexcept {
  words[node.value / 64] &= ~(std::uint64_t{1} << node.value % 64);
}

struct detail::PassInternals {
  static const Tick& tick(const NodePass& pass) noexcept { return *pass.tick_; }
  static const Instance& instance(const NodePass& pass) noexcept { return *pass.instance_; }
  static auto& node(auto& pass) noexcept { return pass.node_; }
  static Updater& updater(const WeightPass& pass) noexcept { return *pass.updater_; }
  static TaskList& list(const TaskPass& pass) noexcept { return *pass.list_; }
};

// What our own nodes may see of a pass, and a user's may not.
inline const Tick& tick_of(const NodePass& pass) noexcept { return detail::PassInternals::tick(pass); }
inline const Instance& instance_of(const NodePass& pass) noexcept {
  return detail::PassInternals::instance(pass);
}
inline const CompiledNode& node_of(const NodePass& pass) noexcept {
  return *detail::PassInternals::node(pass);
}
inline Updater& updater_of(const WeightPass& pass) noexcept { return detail::PassInternals::updater(pass); }
inline TaskList& task_list_of(const TaskPass& pass) noexcept { return detail::PassInternals::list(pass); }
inline void stand_at(NodePass& pass, const CompiledNode& node) noexcept {
  detail::PassInternals::node(pass) = &node;
}

/// A pass that stands at `node`.
inline NodePass pass_at(const Tick& tick, const Instance& instance, const CompiledNode& node) noexcept {
  NodePass pass(tick, instance);
  stand_at(pass, node);
  return pass;
}

}  // namespace lissom

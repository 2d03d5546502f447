#pragma once
#include "graph/state/graph_data.hpp"

namespace lissom {

struct PreviousInputs;

enum class TickPurpose : std::uint8_t {
  ordinary,
  catching_up,  ///< It plays skipped frames, from before the host's latest commands.
  forecast,     ///< It plays frames to come, on a copy of the state.
  probe,        ///< It measures a pose, on a copy of the state.
};

/// How the poses that a slow update rate keeps stand on the ground. A node that places feet says so, and the
/// frames up to its next pose keep them there.
struct Foothold {
  double altitude = 0;  ///< The character's world Y in the last frame.
  float weight = 0;     ///< At 0 the poses rise and fall with the character.
  float lift_rate = 0;  ///< How fast the ground itself rises, in the world.
  float last_rate = 0;  ///< What the last pose alone made of that.
  float lateness = 0;   ///< How late a pose is shown, in intervals between poses.
};

/// One character at one update or pose, as its nodes see it.
struct Tick {
  const GraphData* graph = nullptr;
  std::byte* state = nullptr;
  const Surroundings* surroundings = nullptr;
  std::span<const MontagePlay> plays;
  std::byte* blend_poses = nullptr;  ///< Null leaves inertial blends out.
  float dt = 0;
  std::uint32_t number = 0, seed = 0, pose_number = 0;
  RootMotionMode root_motion = RootMotionMode::everything;
  std::uint8_t lod = 0;
  TickPurpose purpose = TickPurpose::ordinary;
  std::uint8_t frames = 1;
  bool uses_previous_inputs = false;  ///< For a probe.
  float lookahead = 0, time_offset = 0;
  std::uint32_t frame_number = 0;  ///< In update only, like `frame_dt`.
  float frame_dt = 0;              ///< The last of the frames that `dt` covers.
  float* output_curves = nullptr;
  ModelCache* model_cache = nullptr;
  const RootMotion* held_back = nullptr;            ///< Null at the full rate.
  Foothold* foothold = nullptr;                     ///< Likewise.
  const PreviousInputs* previous_inputs = nullptr;  ///< Set for an update.
  const World* world = nullptr;                     ///< Set for a pose.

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
};

// For the code that runs nodes. The nodes themselves use only what a pass shows in public.
inline const Tick& tick_of(const NodePass& pass) noexcept { return detail::PassInternals::tick(pass); }
inline const Instance& instance_of(const NodePass& pass) noexcept {
  return detail::PassInternals::instance(pass);
}
inline const CompiledNode& node_of(const NodePass& pass) noexcept {
  return *detail::PassInternals::node(pass);
}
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

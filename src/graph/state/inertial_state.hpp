#pragma once
// An inertial blend lets the difference between an old pose and a new one decay. Its clock is in the graph's
// state. Its poses are apart from that, so that a snapshot holds them only while the blend is in use.
#include "graph/state/tick.hpp"

namespace lissom {

struct InertialClock {
  enum Phase : std::uint32_t {
    idle,
    captured,  ///< The old pose has been taken, and stands in for the new one until that is known.
    running,
  };
  /// The velocity is stored as the change that it makes in this part of the duration, which is the peak of
  /// its weight's curve.
  static constexpr float velocity_peak = 4.0F / 27;

  void advance(float dt) noexcept {
    elapsed += dt;
    if (!(elapsed + 1e-6 < duration)) *this = {};
  }
  // The two weights are the cubic Hermite basis, so offset and velocity both fall to 0 at the end.
  float offset_weight(float ahead = 0) const noexcept {
    const float part = progress(ahead);
    return 1 - part * part * (3 - 2 * part);
  }
  float velocity_weight(float ahead) const noexcept {
    const float part = progress(ahead);
    return part * (1 - part) * (1 - part) / velocity_peak;
  }
  bool is_valid() const noexcept {
    return phase == idle || (phase <= running && duration > 0 && duration <= largest_value && elapsed >= 0);
  }

  double elapsed = 0;
  float duration = 0;
  Phase phase = idle;

 private:
  float progress(float ahead) const noexcept {
    return phase == idle ? 1 : math::min(static_cast<float>((elapsed + ahead) / duration), 1.0F);
  }
};

/// The graph's clocks follow it in the state.
struct InertialClocks {
  static std::size_t size(std::size_t blends) noexcept {
    return blends == 0 ? 0 : sizeof(InertialClocks) + blends * sizeof(InertialClock);
  }
  static InertialClocks& of(const Tick& tick) noexcept {
    return *tick.at<InertialClocks>(tick.graph->layout.blends);
  }
  InertialClock& operator[](std::size_t index) noexcept {
    return reinterpret_cast<InertialClock*>(this + 1)[index];
  }

  std::uint32_t any_in_use, reserved;
};

/// A view of one blend; false if there is none.
struct InertialBlend {
  /// Of its poses and curves.
  static std::size_t size(const GraphData& graph) noexcept {
    return round_up(2 * group_count(graph.skeleton.bone_count()) * sizeof(BoneGroup) +
                        graph.curve_rests.size() * sizeof(float),
                    cache_line);
  }
  /// The graph's blend of that number.
  static InertialBlend at(const Tick& tick, std::size_t index) noexcept {
    return {&InertialClocks::of(tick)[index], tick.blend_poses + index * size(*tick.graph)};
  }
  explicit operator bool() const noexcept { return clock != nullptr; }

  /// While it runs, pose 0 is the old pose's difference from the new, and pose 1 that of their velocities.
  /// While it is captured, they are the old pose and the same a moment later.
  PoseView pose(const GraphData& graph, std::size_t which) const noexcept {
    const std::size_t bones = graph.skeleton.bone_count();
    return {reinterpret_cast<BoneGroup*>(memory) + which * group_count(bones), bones};
  }
  /// The old values, and while it runs their differences from the new.
  float* curves(const GraphData& graph) const noexcept {
    return reinterpret_cast<float*>(pose(graph, 2).groups());
  }

  InertialClock* clock = nullptr;
  std::byte* memory = nullptr;
};

inline InertialBlend blend_of(const Tick& tick, const Instance& instance, const CompiledNode& node) noexcept {
  const std::uint16_t index = node.blend != CompiledNode::no_blend ? instance.blends[node.blend] : node.blend;
  return index != CompiledNode::no_blend && tick.blend_poses != nullptr ? InertialBlend::at(tick, index)
                                                                        : InertialBlend();
}

}  // namespace lissom

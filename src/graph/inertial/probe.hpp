#pragma once
#include "graph/emit/curves.hpp"
#include "graph/emit/model_cache.hpp"
#include "graph/emit/task_list.hpp"
#include "pose/executor.hpp"

namespace lissom {

/// Computes a node's pose or curves at once, from state alone, and changes nothing of the character.
class PoseProbe {
 public:
  /// The workspace is used only inside a call.
  PoseProbe(Arena& arena, const Demands& demands, const TaskLimits& limits, std::size_t curves,
            std::size_t state, std::span<std::byte> workspace) noexcept;

  /// The pose `ahead` seconds on, of the whole skeleton. It lasts until `which`, 0 or 1, is used again.
  ConstPoseView pose(const Tick& tick, const PoseRequest& request, float ahead, std::size_t which) noexcept;
  /// A clip's pose, in the place of pose 0.
  ConstPoseView sample(const Clip& clip, float time) noexcept {
    const PoseView pose(poses_.data(), clip.skeleton().bone_count());
    clip.sample(time, pose);
    return pose;
  }
  /// They last until the next call.
  std::span<const float> curves(const Tick& tick, const PoseRequest& request, std::size_t lod) noexcept;
  /// Whether a blend that is still captured goes into that pose.
  bool meets_captured_blend(const Tick& tick, const PoseRequest& request) noexcept;

  /// A copy of the graph's state, which lasts until the next call of this, `pose` or `curves`. It leaves out
  /// what the caller's thread may be writing: pending parameters, the montages and pending host poses.
  std::byte* copy_state(const Tick& tick) noexcept;

 private:
  TaskLimits limits_;
  std::span<std::byte> workspace_;
  TaskList tasks_;
  CurveMixer curves_;
  ModelCache model_cache_;
  std::span<BoneGroup> poses_;
  std::span<std::byte> state_;
};

}  // namespace lissom

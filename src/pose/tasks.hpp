#pragma once
// Evaluation runs a short flat list of tasks, each of which makes one pose from earlier ones.
#include <cstdint>
#include <span>

#include "lissom/clip.hpp"

namespace lissom {

/// A task's place in its list.
using TaskIndex = std::uint16_t;

enum class TaskKind : std::uint8_t {
  pose,        ///< `groups`, as they are: the rest pose, a stored one or the host's. It has no curves.
  clip,        ///< `clip` at `time`.
  blend,       ///< The normalised weighted sum of the inputs, whose weights are above 0 and add up to 1.
  layer,       ///< Input 0, blended towards each later input by its weight times its mask.
  difference,  ///< What `add` must apply to input 1 to get input 0.
  add,         ///< Input 0, with the difference that input 1 holds applied by that input's weight.
  custom,      ///< Input 0, changed by `custom`, which may also read an input 1.
};

/// A layer's weight for each bone. The masks of one task never share a bone.
struct BoneMask {
  /// The weights are by CompactIndex, padded with zeros to a multiple of 16 and aligned to 64 bytes.
  const float* weights = nullptr;
  std::uint16_t first_group = 0, end_group = 0;  ///< All weights outside these groups are 0.
};

struct TaskInput {
  TaskIndex task = 0;
  float weight = 0;
  const BoneMask* mask = nullptr;  ///< Only a layer has one.
};

/// Where the matrices of one of a character's skins go.
struct SkinJob {
  const Skin* skin = nullptr;
  Matrix* out = nullptr;
};

struct CustomTask;

/// One character's arguments to a custom task.
struct CustomCall {
  const CustomTask* task = nullptr;
  PoseView pose;        ///< Input 0 has unit rotations, and is changed in place.
  ConstPoseView other;  ///< Input 1, if there is one.
};

struct CurveValues;

struct CustomTask {
  /// Null leaves the pose alone. `scratch` is aligned to 64 bytes, and as large as the workspace was asked
  /// for.
  void (*run)(std::span<const CustomCall> calls, std::span<std::byte> scratch) = nullptr;
  /// Null leaves the curves of input 0 alone.
  void (*change_curves)(const CustomTask& task, CurveValues& curves) = nullptr;
  /// A batched task waits for the other characters of its batch, so that all those with the same `run` and
  /// `settings` come in one call and can share SIMD lanes. Any other gets one call at a time.
  bool batched = false;
  bool only_rotates = false;  ///< `run` changes no translation and no scale.
  /// Only so many bone groups need their translations and scales in place, for a task that only rotates.
  std::uint16_t groups_read = UINT16_MAX;
  const void* settings = nullptr;
  void* state = nullptr;
  const void* arguments = nullptr;
};

struct Task {
  TaskKind kind = TaskKind::pose;
  bool model_rotation = false;  ///< A layer, difference or add takes rotations in model space.
  bool model_scale = false;     ///< A layer takes scales in model space.
  std::uint8_t curve_mode = 0;  ///< A layer's CurveMode, which only the graph reads.
  std::uint16_t readers = 0;    ///< How many inputs name this task; the list's output counts as one.
  std::uint16_t input_count = 0;
  float time = 0;
  const TaskInput* inputs = nullptr;
  union {
    const BoneGroup* groups = nullptr;
    const ClipData* clip;
    const CustomTask* custom;
  };
};

}  // namespace lissom

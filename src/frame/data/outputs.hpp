#pragma once
#include <cstring>

#include "frame/data/shared_poses.hpp"
#include "graph/state/events.hpp"
#include "pose/easing.hpp"

namespace lissom {

inline std::size_t max_events_of(const GraphData& graph, const CharacterOptions& options) noexcept {
  return options.max_events > 0 ? options.max_events : graph.most_events;
}

inline bool is_moving(const RootMotion& motion) noexcept {
  return motion.translation != Vec3{} || motion.yaw != 0;
}

struct PoseResults {
  void share(SharedPose* pose) noexcept {
    if (pose == shared) return;
    if (pose != nullptr) pose->references.fetch_add(1, std::memory_order_relaxed);
    if (SharedPose* old = std::exchange(shared, pose)) old->release();
  }

  Matrix* model = nullptr;
  float* curves = nullptr;
  BoneGroup* local = nullptr;
  SharedPose* shared = nullptr;  ///< Stands in for `model`.
};

/// What the host reads. While a frame is open it reads `front` and `motion`, and the workers write the rest.
struct Outputs {
  bool has_pose_target() const noexcept { return front.model == back.model; }

  RootMotion motion, next_motion;
  EventList events;
  PoseResults front, back;
};

/// A view of the poses that a slow update rate keeps: the one shown, and after it the newest.
struct KeptPoses {
  /// The bytes that the first `poses` of the two take.
  static std::size_t size(const GraphData& graph, std::size_t poses = 2) noexcept {
    return poses *
           round_up(group_count(graph.skeleton.bone_count()) * sizeof(BoneGroup) +
                        graph.curve_rests.size() * sizeof(float) + sizeof(EasedExtents) + sizeof(Foothold),
                    cache_line);
  }
  KeptPoses(const GraphData& graph, std::byte* memory) noexcept
      : shown(reinterpret_cast<BoneGroup*>(memory)),
        newest(reinterpret_cast<BoneGroup*>(memory + size(graph, 1))),
        foothold(reinterpret_cast<Foothold*>(shown + group_count(graph.skeleton.bone_count()))),
        shown_curves(reinterpret_cast<float*>(foothold + 1)),
        newest_curves(reinterpret_cast<float*>(newest + group_count(graph.skeleton.bone_count()))),
        extents(reinterpret_cast<EasedExtents*>(shown_curves + graph.curve_rests.size())) {}

  BoneGroup *shown, *newest;
  Foothold* foothold;
  float *shown_curves, *newest_curves;
  EasedExtents* extents;
};

/// The host's memory for the model pose, and the character's own two buffers that it stands in for.
struct PoseTarget {
  /// Moves the pose that is shown into `out`, and has all later ones written there.
  void attach(Outputs& outputs, std::size_t bones) noexcept {
    front = std::exchange(outputs.front.model, out.data());
    back = std::exchange(outputs.back.model, out.data());
    std::memcpy(out.data(), front, bones * sizeof(Matrix));
  }
  void detach(Outputs& outputs, std::size_t bones) const noexcept {
    std::memcpy(front, out.data(), bones * sizeof(Matrix));
    outputs.front.model = front;
    outputs.back.model = back;
  }

  std::span<Matrix> out;
  Matrix *front = nullptr, *back = nullptr;
};

struct SkinTarget {
  std::span<Matrix> out;
  std::size_t skin = 0;
};

}  // namespace lissom

#pragma once
// Finds the glitches, a smooth root and the floor in one raw take.
#include "base/arena.hpp"
#include "graph/matching/database.hpp"

namespace lissom::matching {

/// Samples clips, with working memory from an arena.
class TakeSampler {
 public:
  TakeSampler(const Skeleton& rig, Arena& arena);
  void sample(ClipRef clip, std::size_t frame) const;
  void update_model() const;
  Vec3 at(CompactIndex bone) const { return place_of(skeleton, model, bone); }

  const Skeleton& skeleton;
  PoseView pose;
  std::span<Matrix> model;  ///< By BoneIndex, as of `update_model`.
};

struct TakeFrame {
  Vec3 hips;
  float yaw = 0;     ///< Of the body's facing from Body::forward.
  float lowest = 0;  ///< The height of the lowest joint of the feet.
  /// The largest second differences among the bones: of a place in legs, and of a unit axis.
  float jolt = 0, twitch = 0;
  bool is_glitch = false;
  RootMotion root;  ///< Smooth, and at the height at which the feet are planted.
};

struct Take {
  static std::size_t frame_count(ClipRef clip);
  /// Adds what the clip does to each bone to `uses`. It has no frames if the arena fails.
  static Take analyse(ClipRef clip, const Body& body, const TakeSampler& sampler,
                      std::span<std::uint32_t> uses, Arena& arena);

  /// The frames around one that no glitch parts from it, from the first up to the end.
  std::pair<std::size_t, std::size_t> run_around(std::size_t frame) const;

  ClipRef clip = nullptr;
  std::span<TakeFrame> frames;
};

/// Where a root is that many seconds after frame `from`. Past the last frame it goes straight on, since
/// holding it there would look like a stop.
RootMotion root_after(std::span<const TakeFrame> run, std::size_t from, float seconds);

}  // namespace lissom::matching

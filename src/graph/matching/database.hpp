#pragma once
// What is known of each frame of the takes. It is one block without pointers, which packs store.
#include "graph/matching/features.hpp"
#include "graph/matching/index.hpp"
#include "graph/matching/poser.hpp"

namespace lissom::matching {

inline constexpr float frames_a_second = 30;
inline constexpr float pace_seconds = 0.5F;
inline constexpr std::size_t max_frames = 1 << 20;  ///< Mirror images included.
inline constexpr std::size_t tag_sets = 1 << max_tags;

/// Frames of one clip that play on from each other: no glitch is among them, and they have the same tags.
struct Stretch {
  std::uint32_t end() const { return first + count; }
  /// Seconds into the clip.
  double time_of(std::uint32_t frame) const { return (start + (frame - first)) / double{frames_a_second}; }

  std::uint32_t clip = 0;   ///< Among Settings::clips.
  std::uint32_t start = 0;  ///< Its first frame, counted within the clip.
  std::uint32_t first = 0, count = 0;
  std::uint32_t tags = 0;
  std::uint32_t mirrored = 0;
  std::uint32_t twin = 0;  ///< A stretch with the same start on the other side of the mirror, or itself.
};

struct Frame {
  /// Where the root is on the take's stage, unmirrored. Its height is that of the floor.
  RootMotion root;
  /// Where the root is in the clip's pose. It differs from `root` in a clip whose own root motion is taken
  /// out.
  RootMotion stage;
  float pace = 0;  ///< The root's mean speed over the next `pace_seconds`, in metres a second.
  std::uint32_t stretch = 0;
};

struct DatabaseHeader {
  std::uint32_t frames = 0, stretches = 0, features = 0, bones = 0;
  std::uint32_t glitches = 0;
  float scale = 1;  ///< From a feature to its integer.
  /// The range of speeds at which the takes travel, in metres a second. Both are 0 if none does.
  float slowest = 0, fastest = 0;
  std::uint32_t searched[tag_sets] = {};  ///< The frames in the tree of each set of tags.
};

class Database {
 public:
  /// Analyses the node's clips, or takes what a pack has stored. False after an error.
  bool prepare(const Settings& settings, NodeBuilder& builder);

  /// The tree of the frames whose tags differ from these in the fewest places.
  const SearchTree& tree_for(std::uint32_t tags) const { return trees[nearest_tags[tags]]; }
  /// Turns the features from `first` up to `end` into integers.
  void quantize(const float* values, std::size_t first, std::size_t end, std::int16_t* out) const;
  float cost_of(std::int32_t integer) const {
    return static_cast<float>(integer) / (header->scale * header->scale);
  }
  std::int32_t integer_of(float cost) const {
    return static_cast<std::int32_t>(
        math::clamp(cost * header->scale * header->scale, 0.0F, float{most_bias}));
  }
  /// The frame at or before a time of the stretch's clip, short of its last, and how far on the time is.
  std::pair<std::uint32_t, float> locate(const Stretch& stretch, double time) const;
  /// Frame::root or Frame::stage between frames.
  RootMotion sample(RootMotion Frame::* part, const Stretch& stretch, double time) const;

  Body body;
  Features features;
  Poser poser;

  const DatabaseHeader* header = nullptr;
  std::span<const std::uint32_t> uses;  ///< The BoneUse bits of each bone.
  std::span<const Transform> even;      ///< The pose that the mirror is made from.
  std::span<const Stretch> stretches;
  std::span<const Frame> frames;
  FeatureTable table;
  std::span<SearchTree> trees;  ///< By set of tags.
  std::uint8_t nearest_tags[tag_sets] = {};

  /// Points the views above into a block that starts with `counts`, and returns its size. `memory` may be
  /// null.
  std::size_t lay_out(const DatabaseHeader& counts, const std::byte* memory);
  /// The largest integer that a feature may have.
  static float most_for(std::size_t features) {
    return std::floor(std::sqrt(float{most_feature_cost} / static_cast<float>(features)) / 2) - 1;
  }

 private:
  bool open(std::span<const std::byte> block, const Settings& settings, NodeBuilder& builder);
  bool has_sound_indices(const Settings& settings) const;
};

}  // namespace lissom::matching

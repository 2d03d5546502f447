#pragma once
// The keys of a `motion_matching` node.
#include "lissom/node.hpp"

namespace lissom::matching {

inline constexpr std::size_t max_times = 6, max_extra_bones = 8, max_tags = 6;

enum class Lead : std::uint8_t { animation, capsule };

struct Tag {
  std::string_view name;
  Expression when;
};

/// Settings for a part of some clips.
struct ClipRange {
  std::string_view pattern, tag;
  float from = 0, to = largest_value, bias = 0;
  bool exclude = false, mirror = true;

  std::span<const ClipRef> clips;
  std::uint32_t tags = 0;  ///< A bit for each of Settings::tags.
};

struct BoneWeights {
  CompactIndex bone;
  float position = 1, velocity = 1;
};

struct Weights {
  float trajectory = 1, facing = 1, foot_position = 1, foot_velocity = 1, hips_velocity = 1;
};

struct Settings {
  void describe(Fields& fields);
  /// Finds the clips and the tags by their names, and checks what one key alone cannot tell. False after an
  /// error.
  bool resolve(NodeBuilder& builder);

  std::span<std::string_view> patterns;
  VectorExpression velocity, facing;
  ArrayParameter<Vec3> path, facings;
  Lead lead = Lead::animation;
  float max_offset = 0, max_turn = 0;
  float halflife = 0.16F, turn_halflife = 0.22F;
  float steering = 0.7F, turn_in_place = 90;
  float rates[2] = {0.8F, 1.25F};
  float interval = 0.1F, duration = 0.3F, jump_cost = 2;
  bool mirror = true;
  std::span<Tag> tags;
  std::span<ClipRange> ranges;
  std::span<float> given_times;
  Weights weights;
  std::span<BoneWeights> bones;
  CompactIndex hips, feet[2];
  std::string_view sync;

  std::span<const ClipRef> clips;
  std::span<const float> times;  ///< Of the trajectory's points, in seconds from now.
};

}  // namespace lissom::matching

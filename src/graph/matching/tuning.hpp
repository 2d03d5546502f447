#pragma once
// The matcher's constants. Lengths are in legs and speeds in legs a second, so they suit a rig of any size.
namespace lissom::matching::tuning {

// What a difference of 1 in a feature adds to the square root of the cost, at a weight of 1. The path's
// weight rises with time, from `path_weight_at_once` to `path_weight` a second ahead.
inline constexpr float path_weight = 5, path_weight_at_once = 0.5F;
inline constexpr float facing_weight = 4;
inline constexpr float bone_position_weight = 4, bone_velocity_weight = 1.2F;
/// Above this speed, differences in velocity count for less and less.
inline constexpr float fine_speed = 1.3F;

// The standard deviations, in seconds, of the filters that make a root and a floor.
inline constexpr float sway_smoothing = 0.25F, path_smoothing = 0.08F;
inline constexpr float facing_smoothing = 0.4F, floor_smoothing = 0.3F;

/// No jump lands within these seconds of a stretch's end.
inline constexpr float end_margin = 0.25F;
/// A frame's bias rises to `end_cost` over a stretch's last `end_warning` seconds.
inline constexpr float end_warning = 0.6F, end_cost = 4.5F;
/// The same for a frame that stands, over the last seconds before it moves on.
inline constexpr float rest_warning = 4, rest_cost = 8;
/// To begin a turn of this many radians a second is to move on.
inline constexpr float rest_turn = 0.2F;
/// How much of `rest_cost` the playing frame is spared at rest, so that an idle plays out.
inline constexpr float rest_grace = 4;
/// A character at rest pays `repeat_cost` rather than jump back into the last `repeat_seconds` of its take.
inline constexpr float repeat_seconds = 6, repeat_cost = 1;
/// No jump lands within these seconds of the playing frame, or of its mirror image.
inline constexpr float near_before = 0.45F, near_after = 0.55F, near_mirror = 0.6F;

/// Under this speed a clip stands, and its root is left alone.
inline constexpr float standing_speed = 0.1F;
/// Radians that steering may add for each leg of travel.
inline constexpr float turn_by_travel = 3.3F;
/// The share of a difference in speed that goes into the rate of play.
inline constexpr float rate_share = 0.4F;
/// The seconds in which a step in the root's velocity decays by a factor of e.
inline constexpr float root_blend = 0.1F;

}  // namespace lissom::matching::tuning

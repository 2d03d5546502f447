#pragma once
// Finds how any model's eyes move, and plays a recorded gaze on them.
#include "lissom/model.hpp"

namespace lissom::face {

/// A .vrma's gaze, in degrees to the left and downwards, until it is retargeted.
inline constexpr std::string_view yaw_curve = "gaze/yaw", pitch_curve = "gaze/pitch";

struct Eyes {
  BoneIndex head;                  ///< May be none, as each of `bones` may.
  std::array<BoneIndex, 2> bones;  ///< The left and the right.
  ModelGaze gaze;
};

/// As the model states them, or else from its bones' names. Without eye bones the gaze is by expressions.
Eyes find_eyes(const Model& model);
/// Whether it has a head, and eye bones or look expressions.
bool can_look(const Model& model);
/// A person's, for a model that states none.
std::array<std::array<float, 2>, 4> usual_ranges(bool by_expressions);

/// Replaces the clips' gaze curves with tracks for the model's eye bones, or with its look expressions.
void apply_gaze(std::span<RawClip> clips, const Model& model);

}  // namespace lissom::face

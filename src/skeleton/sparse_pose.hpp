#pragma once
// Most clips move few translations and no scales, and those few are near the root, which comes first. So the
// kernels stop where the rest of a pose's translations or scales are still at rest.
#include <cstdint>

#include "lissom/pose.hpp"

namespace lissom {

/// How many of a pose's first groups have their own translations, and their own scales.
struct PoseParts {
  std::uint32_t translated = 0, scaled = 0;

  static constexpr PoseParts first(std::size_t groups) noexcept {
    return {static_cast<std::uint32_t>(groups), static_cast<std::uint32_t>(groups)};
  }
  static constexpr PoseParts all() noexcept { return first(group_count(max_bones)); }
  constexpr PoseParts operator|(PoseParts other) const noexcept {
    return {math::max(translated, other.translated), math::max(scaled, other.scaled)};
  }
  constexpr PoseParts operator&(PoseParts other) const noexcept {
    return {math::min(translated, other.translated), math::min(scaled, other.scaled)};
  }
};

/// A pose whose `groups` hold all its rotations, but only the translations and scales in `own`. The others
/// are read from `background`: the rest pose or, for a difference, the identity.
struct SparsePose {
  BoneGroup* groups = nullptr;
  const BoneGroup* background = nullptr;
  PoseParts own;

  /// Kernels write only to the pose that they are given as their output.
  static SparsePose whole(const BoneGroup* groups) noexcept {
    return {const_cast<BoneGroup*>(groups), groups, PoseParts::all()};
  }

  const auto& translation(std::size_t group) const noexcept {
    return (group < own.translated ? groups : background)[group].translation;
  }
  const auto& scale(std::size_t group) const noexcept {
    return (group < own.scaled ? groups : background)[group].scale;
  }
};

}  // namespace lissom

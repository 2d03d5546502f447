#pragma once
#include "graph/clips/clip_entry.hpp"
#include "graph/clips/travel.hpp"
#include "lissom/event.hpp"

namespace lissom {

/// One movement, then another from where that one ends.
RootMotion then(const RootMotion& first, const RootMotion& second) noexcept;
/// What is still to come of `whole` after `done`.
RootMotion remainder_of(const RootMotion& whole, const RootMotion& done) noexcept;
/// Along X (0) or Z (2).
RootMotion reflected(RootMotion motion, int axis) noexcept;

inline RootMotion operator*(const RootMotion& motion, float share) noexcept {
  return {motion.translation * share, motion.yaw * share};
}
inline RootMotion operator+(const RootMotion& a, const RootMotion& b) noexcept {
  return {a.translation + b.translation, a.yaw + b.yaw};
}

RootMotion motion_between(const ClipEntry& clip, double from, double to) noexcept;
/// Over loop seams too.
RootMotion motion_over(const ClipEntry& clip, const Travel& travel) noexcept;

}  // namespace lissom

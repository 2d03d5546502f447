#pragma once
#include <algorithm>

#include "lissom/pose.hpp"

namespace lissom {

/// A pose that the host hands in. Two copies follow it in the state, so that one can be set while workers
/// read the other.
struct alignas(BoneGroup) HostInput {
  static std::size_t size(std::size_t bones) noexcept {
    return sizeof(HostInput) + 2 * group_count(bones) * sizeof(BoneGroup);
  }
  static HostInput& in(std::byte* first, std::size_t index, std::size_t bones) noexcept {
    return *reinterpret_cast<HostInput*>(first + index * size(bones));
  }

  PoseView frozen(std::size_t bones) noexcept { return copy(front, bones); }
  PoseView pending(std::size_t bones) noexcept { return copy(front + 1, bones); }
  /// Returns whether there was a new pose.
  bool freeze() noexcept {
    if (std::exchange(has_pending, 0) == 0) return false;
    front ^= 1;
    has_frozen = 1;
    return true;
  }
  /// Reads nothing that the host may be setting.
  void copy_frozen_to(HostInput& other, std::size_t bones) noexcept {
    other.front = front;
    other.has_frozen = has_frozen;
    std::copy_n(frozen(bones).groups(), group_count(bones), other.frozen(bones).groups());
  }

  std::uint32_t front, has_frozen, has_pending, reserved[5];

 private:
  PoseView copy(std::uint32_t which, std::size_t bones) noexcept {
    return {reinterpret_cast<BoneGroup*>(this + 1) + which % 2 * group_count(bones), bones};
  }
};

}  // namespace lissom

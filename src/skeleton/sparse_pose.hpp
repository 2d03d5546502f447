#pragma once
// Most clips move few translations and no scales, so the kernels skip whatever is still at rest.
#include <bit>
#include <cstdint>

#include "lissom/pose.hpp"

namespace lissom {

/// A set of bone groups. Its last member stands for itself and all the groups after it.
class GroupSet {
 public:
  static constexpr std::size_t last = 63;

  GroupSet() = default;
  static constexpr GroupSet all() noexcept { return GroupSet(~std::uint64_t{0}); }
  static constexpr GroupSet below(std::size_t end) noexcept {
    return end > last ? all() : GroupSet((std::uint64_t{1} << end) - 1);
  }
  static constexpr GroupSet from(std::size_t first) noexcept { return ~below(math::min(first, last)); }
  static constexpr GroupSet of(std::size_t group) noexcept {
    return GroupSet(std::uint64_t{1} << math::min(group, last));
  }

  constexpr bool empty() const noexcept { return bits_ == 0; }
  constexpr bool has(std::size_t group) const noexcept { return (bits_ >> math::min(group, last) & 1) != 0; }
  constexpr GroupSet operator|(GroupSet other) const noexcept { return GroupSet(bits_ | other.bits_); }
  constexpr GroupSet operator&(GroupSet other) const noexcept { return GroupSet(bits_ & other.bits_); }
  constexpr GroupSet operator~() const noexcept { return GroupSet(~bits_); }

  /// For a range-based loop over the members below `end`.
  class Range;
  constexpr Range until(std::size_t end) const noexcept;

 private:
  explicit constexpr GroupSet(std::uint64_t bits) noexcept : bits_(bits) {}
  std::uint64_t bits_ = 0;
};

class GroupSet::Range {
 public:
  constexpr Range(std::uint64_t bits, std::size_t end) noexcept : bits_(bits), end_(end) { settle(); }
  constexpr Range begin() const noexcept { return *this; }
  constexpr std::size_t end() const noexcept { return end_; }
  constexpr bool operator!=(std::size_t end) const noexcept { return group_ < end; }
  constexpr std::size_t operator*() const noexcept { return group_; }
  constexpr void operator++() noexcept {
    if (group_ >= last) [[unlikely]] {
      ++group_;
    } else {
      bits_ &= bits_ - 1;
      settle();
    }
  }

 private:
  constexpr void settle() noexcept { group_ = bits_ != 0 ? std::countr_zero(bits_) : end_; }
  std::uint64_t bits_;
  std::size_t end_, group_ = 0;
};

constexpr GroupSet::Range GroupSet::until(std::size_t end) const noexcept { return {bits_, end}; }

/// Which groups have their own rotations, translations and scales.
struct PoseParts {
  GroupSet rotated, translated, scaled;

  static constexpr PoseParts in(GroupSet groups) noexcept { return {groups, groups, groups}; }
  static constexpr PoseParts all() noexcept { return in(GroupSet::all()); }
  constexpr PoseParts operator|(const PoseParts& other) const noexcept {
    return {rotated | other.rotated, translated | other.translated, scaled | other.scaled};
  }
  constexpr PoseParts operator&(const PoseParts& other) const noexcept {
    return {rotated & other.rotated, translated & other.translated, scaled & other.scaled};
  }
  constexpr PoseParts operator~() const noexcept { return {~rotated, ~translated, ~scaled}; }
};

/// A pose whose `groups` hold only the parts in `own`. The others were never written, and are read from
/// `background`: the rest pose or, for a difference, the identity.
struct SparsePose {
  BoneGroup* groups = nullptr;
  const BoneGroup* background = nullptr;
  PoseParts own;

  /// Kernels write only to the pose that they are given as their output.
  static SparsePose whole(const BoneGroup* groups) noexcept {
    return {const_cast<BoneGroup*>(groups), groups, PoseParts::all()};
  }

  const BoneGroup& holder(GroupSet part, std::size_t group) const noexcept {
    return (part.has(group) ? groups : background)[group];
  }
  const auto& rotation(std::size_t group) const noexcept { return holder(own.rotated, group).rotation; }
  const auto& translation(std::size_t group) const noexcept {
    return holder(own.translated, group).translation;
  }
  const auto& scale(std::size_t group) const noexcept { return holder(own.scaled, group).scale; }
};

}  // namespace lissom

#pragma once
#include "frame/data/buffer.hpp"
#include "lissom/world.hpp"

namespace lissom {

/// The colliders that a host has given one character. A snapshot holds as much of it as is in use.
struct ColliderList {
  /// A `mark` is 0 for no list, and otherwise one more than the number of colliders.
  static constexpr std::size_t bytes(std::size_t mark) noexcept {
    return mark == 0 ? 0 : 2 * sizeof(std::uint32_t) + (mark - 1) * sizeof(WorldCollider);
  }

  std::uint32_t owner, reserved;
  WorldCollider colliders[max_character_colliders];
};

/// A character's two lists, whose marks are in its Inputs and its UpdateState. Their memory is allocated when
/// the host first gives it one.
struct WorldInput {
  ColliderList* pending() const noexcept { return lists.at<ColliderList>(); }
  ColliderList* frozen() const noexcept { return lists.at<ColliderList>() + 1; }

  Status allocate(const Allocator& allocator) noexcept {
    if (!lists) lists = Buffer(allocator, 2 * sizeof(ColliderList));
    return lists ? Status() : Status(out_of_memory());
  }
  /// Shows the frozen list to the nodes.
  void show(std::size_t mark) noexcept {
    view.colliders = mark > 0 ? std::span(frozen()->colliders, mark - 1) : std::span<WorldCollider>();
    view.owner = mark > 0 ? frozen()->owner : 0;
  }

  World view;
  Buffer lists;
};

}  // namespace lissom

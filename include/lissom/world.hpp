#pragma once
// The game's own shapes, which simulated bodies stay out of. docs/dynamics.md explains them.
#include "lissom/detail/push_macros.hpp"

#include <cstdint>
#include <span>

#include "lissom/convention.hpp"

namespace lissom {

/// The most colliders that one character can be given, and that a crowd can be given for all its characters.
inline constexpr std::size_t max_character_colliders = 64, max_crowd_colliders = 4096;

enum class WorldShape : std::uint32_t { plane, sphere, capsule, box };

/// A solid shape in world space, in metres or the convention's unit. Make one with the functions below.
struct WorldCollider {
  WorldPoint position;  ///< A point of a plane, or the centre of any other shape.
  WorldShape shape = WorldShape::sphere;
  /// If not 0, the character that has this number passes through it: give it to that character's capsules.
  std::uint32_t owner = 0;
  /// A plane's normal, which points to where bodies stay; from a capsule's centre to one end of its axis; or
  /// half of each of a box's edges.
  Vec3 extent;
  float radius = 0;       ///< Of a sphere or a capsule.
  Quat rotation;          ///< Of a box.
  float friction = 0.5F;  ///< The coefficient, from 0 to 10.
  float reserved = 0;     ///< Explicit padding, so that every byte is defined.

  static WorldCollider plane(const WorldPoint& point, Vec3 normal) noexcept {
    return {point, WorldShape::plane, 0, normal};
  }
  static WorldCollider sphere(const WorldPoint& center, float radius) noexcept {
    return {center, WorldShape::sphere, 0, {}, radius};
  }
  static WorldCollider capsule(const WorldPoint& a, const WorldPoint& b, float radius) noexcept {
    const auto half = [](double from, double to) { return static_cast<float>((to - from) / 2); };
    return {{(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2},
            WorldShape::capsule,
            0,
            {half(a.x, b.x), half(a.y, b.y), half(a.z, b.z)},
            radius};
  }
  /// `size` is the full edge lengths.
  static WorldCollider box(const WorldPoint& center, Vec3 size, Quat rotation = {}) noexcept {
    return {center, WorldShape::box, 0, size * 0.5F, 0, rotation};
  }
};

/// The colliders that one character meets. It owns none of them.
struct World {
  std::span<const WorldCollider> colliders;
  /// What sort_world returned for them, or 0.
  std::size_t sorted = 0;
  const World* shared = nullptr;  ///< More colliders, such as a crowd's.
  std::uint32_t owner = 0;        ///< This character's number, for WorldCollider::owner.
};

/// Fails, naming the collider, if there are over `most` or if a number is out of range.
LISSOM_API Status check_world(std::span<const WorldCollider> colliders, std::size_t most,
                              const Convention& convention = {}) noexcept;

/// Reorders a long list, so that each character looks only at the part of it that is nearby. Returns the
/// value for World::sorted.
LISSOM_API std::size_t sort_world(std::span<WorldCollider> colliders) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

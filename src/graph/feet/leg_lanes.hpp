#pragma once
// Measures and bends up to four legs at once, a leg in each SIMD lane.
#include "lissom/pose.hpp"

namespace lissom {

inline constexpr std::size_t leg_lanes = 4;

/// A leg straightens freely up to this share of its length, or as far as its animation has it.
inline constexpr float easy_extension = 0.96F;
/// The share of the rest of its length that it may also use. A knee that straightened fully would snap.
inline constexpr float spare_extension = 0.75F;

/// How far the cosine of the angle at the toe, between the ankle and the hip, may grow as the heel lifts: by
/// this much, and by this share of what it lacks.
inline constexpr float heel_gain = 0.6F, heel_share = 0.85F;

/// A turn and a move, after an even scale.
struct RigidFrame {
  Quat rotation;
  Vec3 position;
  float size = 1;
};

/// Where four legs are in a pose. Each is a hip, a knee, an ankle and a toe, each the child of the one
/// before.
struct alignas(16) LegPlaces {
  std::int32_t joints[4][leg_lanes] = {};  ///< In floats from the pose's start to the bone's first.
  float hinge[3][leg_lanes] = {};          ///< The axis about which the knee bends, in the thigh's frame.
};

struct alignas(16) LegLanes {
  using Numbers = float[leg_lanes];

  // What `measure_legs` finds. Points are in model space.
  Numbers hip[3], ankle[3], toe[3];
  Numbers length;    ///< Of the thigh and the shin.
  Numbers easy;      ///< The distance from the hip up to which the ankle goes freely.
  Numbers furthest;  ///< The distance past which it never goes.

  // What it leaves for `bend_legs`. These are in the thigh's frame, but for the thigh's own rotation.
  Numbers thigh_rotation[4], foot_rotation[4], thigh[3], shin[3], foot[3], thigh_length, shin_length;

  // What `bend_legs` is asked for.
  Numbers shift[3];  ///< Of the toe, in model space.
  Numbers twist;     ///< The tangent of half the leg's turn about Y.

  Numbers rotations[4][4];  ///< The joints' local ones, before and then after `bend_legs`.
};

void measure_legs(const BoneGroup* pose, const LegPlaces& places, const RigidFrame& pelvis,
                  LegLanes& legs) noexcept;
/// Takes each toe to its goal. The foot keeps its orientation while the leg reaches easily, and then its heel
/// lifts while the toes stay flat.
void bend_legs(const LegPlaces& places, const RigidFrame& pelvis, LegLanes& legs) noexcept;

}  // namespace lissom

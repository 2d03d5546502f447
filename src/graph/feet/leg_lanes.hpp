#pragma once
// Measures and bends several legs at once, a leg in each SIMD lane.
#include "lissom/pose.hpp"

namespace lissom {

inline constexpr std::size_t leg_lanes = BoneGroup::width;

/// A leg is extended at this share of its length, or as far as its animation has it.
inline constexpr float easy_extension = 0.96F;
/// It straightens freely by this share of the way there, and then its heel lifts. A knee that was kept
/// straight while its animation bends would snap forward as the foot is let go.
inline constexpr float easy_share = 0.6F;
/// The share of the rest of its length that an extended leg may also use. A knee that straightened fully
/// would snap.
inline constexpr float spare_extension = 0.75F;

/// How far the cosine of the angle at the toe, between the ankle and the hip, may grow as the heel lifts: by
/// this much, and by this share of what it lacks.
inline constexpr float heel_gain = 0.6F, heel_share = 0.85F;

struct alignas(32) LegLanes {
  using Numbers = float[leg_lanes];
  /// A local transform with an even scale.
  struct Joint {
    Numbers rotation[4], offset[3], size;
  };

  /// The pelvis in model space; then the hip, the knee, the ankle and the toe, each on the one before.
  /// `bend_legs` changes the rotations of those four.
  Joint pelvis, joints[4];
  /// What is the same in all poses.
  struct Shape {
    Numbers hinge[3];  ///< The axis about which the knee bends, in the thigh's frame.
    Numbers heel[3];   ///< From the ankle, in the foot's frame and in leg lengths.
  } shape;

  // What `bend_legs` is asked for. A leg with zeros keeps its bits.
  Numbers shift[3];  ///< Of the toe, in model space.
  Numbers twist;     ///< The tangent of half the leg's turn about Y.

  // What `measure_legs` finds. Points are in model space.
  Numbers hip[3], ankle[3], toe[3];
  Numbers heel;      ///< Its height. With the foot flat, that is the toe joint's or more.
  Numbers length;    ///< Of the thigh and the shin; 0 for a leg that is scaled to nothing or beyond measure.
  Numbers easy;      ///< The distance from the hip up to which the ankle goes freely.
  Numbers furthest;  ///< The distance past which it never goes.

  // What it leaves for `bend_legs`. These are in the thigh's frame, but for the thigh's own rotation.
  Numbers thigh_rotation[4], foot_rotation[4], thigh[3], shin[3], foot[3], thigh_length, shin_length;
};

/// Gives every lane a harmless leg that is asked for nothing, and its shape.
void clear_legs(LegLanes& legs, const LegLanes::Shape& shape) noexcept;

/// These work on the first `count` lanes, and may read and write the others.
void measure_legs(LegLanes& legs, std::size_t count) noexcept;
/// Takes each toe to its goal. The foot keeps its orientation while the leg reaches easily, and then its heel
/// lifts while the toes stay flat.
void bend_legs(LegLanes& legs, std::size_t count) noexcept;

}  // namespace lissom

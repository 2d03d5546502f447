#pragma once
#include <array>

#include "authoring/compress/frames.hpp"
#include "clip/format.hpp"

namespace lissom::compression {

/// What is stored of each bone, in the rig's order.
struct BonePlan {
  Transform constant;  ///< For the parts that do not move.
  bool rotates = false, far_apart = false;
  std::array<bool, vector_components> moves{};
  /// For each frame, if it rotates: the quaternion's stereographic projection.
  std::vector<Vec3> points;
};

/// One number that is stored for every frame.
struct Lane {
  std::size_t bone = 0;
  bool rotation = false;
  std::size_t index = 0;  ///< Into the point, or of the vector component.
  int unit = 0;
};

/// All that is decided about a clip before its numbers are quantised.
struct Plan {
  Plan(const Rig& rig, const Frames& frames, Compression compression);

  float value(const Lane& lane, std::size_t frame) const;
  /// Roughly how many metres of error a unit of the lane's error makes.
  float lever(const Lane& lane) const;

  const Rig& rig;
  const Frames& frames;
  std::vector<BonePlan> bones;
  std::vector<Lane> lanes;  ///< In the order of their rows, once arranged.
  std::size_t segment_span = 1;

  std::vector<PoseRow> constants;

  std::vector<RotationBlock> rotation_blocks;
  std::vector<VectorBlock> vector_blocks;
  std::vector<Patch> patches;
  std::vector<Copy> rotation_copies, vector_copies;
};

/// Stores a bone's rotation for every frame, whether or not it moves.
void set_rotating(Plan& plan, std::size_t bone);

/// Packs the moving lanes into blocks, and writes the patches that spread them out again.
void arrange(Plan& plan, Compression compression);

}  // namespace lissom::compression

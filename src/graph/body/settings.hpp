#pragma once
// What a graph file says about a `body_ik` node.
#include "graph/controls/limb.hpp"
#include "graph/controls/space.hpp"

namespace lissom::body_ik {

enum class EndRotation : std::uint8_t { local, model, target };

struct Effector {
  CompactIndex bone;
  Vec3 offset;
  Space space;
  ControlPoint target;
  EndRotation rotation = EndRotation::local;
  RotationExpression rotation_offset;
  Expression strength = 1, pull = 1;
};

struct NamedLimb {
  Limb bones;
  bool planted = false;
};

struct Limit {
  CompactIndex bone;
  float ranges[4][2] = {};  ///< Pitch, yaw, roll and bend.
  bool has_range[4] = {};
  float cone = -1, stiffness = 0;
};

struct Settings {
  void describe(Fields& fields);

  NodeRef input;
  Space space;
  std::span<Effector> effectors;
  Expression weight = 1, balance = 1;
  CompactIndex root;
  std::span<NamedLimb> limbs;
  bool has_limbs = false;
  std::span<Limit> limits;
};

}  // namespace lissom::body_ik

#pragma once
#include "graph/controls/bone_path.hpp"

namespace lissom {

inline constexpr Field control_weight{"weight", "From the input pose at 0 to the full effect at 1."};

/// The frame that a control's numbers are in. Along a bone's axes they are metres at the rest pose, whatever
/// scale the rig has baked in.
struct Space {
  enum class Kind : std::uint8_t { model, world, bone };

  /// The key `space`.
  void describe(Fields& fields, std::string_view doc);
  void prepare(NodeBuilder& builder);

  // Each gives model space.
  Vec3 point(Vec3 given, const NodePass& pass, const ControlledPose& pose) const;
  Vec3 vector(Vec3 given, const NodePass& pass, const ControlledPose& pose) const;
  Orientation orientation(const NodePass& pass, const ControlledPose& pose) const;

  Kind kind = Kind::model;
  CompactIndex bone;
  BonePath path;
  Vec3 units{1, 1, 1};  ///< The bone's own to a metre.
};

/// A point in the node's space, or on a bone or a socket of this same frame.
struct ControlPoint {
  bool describe(Fields& fields, const Field& field);
  void prepare(const Space& of_node, NodeBuilder& builder);

  /// In model space.
  Vec3 get(const NodePass& pass, const ControlledPose& pose) const {
    return space.point(in_space(pass), pass, pose);
  }
  /// Of its socket, its bone or its space.
  Orientation orientation(const NodePass& pass, const ControlledPose& pose) const {
    const Orientation axes = space.orientation(pass, pose);
    return socket.bone ? axes.then({{}, socket.rotation}) : axes;
  }
  Vec3 in_space(const NodePass& pass) const {
    return socket.bone ? socket.position + rotate(socket.rotation, pass.get(position)) : pass.get(position);
  }
  /// Draws it, and returns where it is in the pose shown.
  Vec3 show(InspectPass& pass, std::string_view role) const;

  VectorExpression position;
  Space space;
  SocketPlace socket;
};

/// Draws the line through the bones of `path`.
void show_bones(InspectPass& pass, std::span<const CompactIndex> path, int index = 0);

}  // namespace lissom

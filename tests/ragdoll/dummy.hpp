#pragma once
// The demo character with a ragdoll, and a stand-in for a physics engine.
#include <algorithm>
#include <functional>

#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/ragdoll.hpp"
#include "support/support.hpp"

namespace lissom::test {

inline constexpr float frame_time = 1.0F / 60;

/// `keys` are added to the ragdoll node, and start with a comma. She runs, and has the two get-ups as clips.
Result<Graph> parse_dummy(const std::string& keys = "");
const Graph& dummy_graph();

Vec3 in_floats(const WorldPoint& point);
/// Of a bone, in the world.
Matrix world_matrix(const Character& character, BoneIndex bone);
Vec3 world_position(const Character& character, std::string_view bone);
/// Where the pose shown has a body, worked out from the model-space matrices.
RigidTransform shown_body(const Character& character, const RagdollBody& body);
/// A joint's twist about X, and its swing about Y and Z, in radians.
Vec3 twist_and_swing(Quat joint_rotation);

struct Dummy {
  explicit Dummy(const Graph& graph = dummy_graph());

  /// `physics` changes `bodies`, which start at the targets.
  void tick(const std::function<void()>& physics = {});
  void tick_for(float seconds, const std::function<void()>& physics = {});
  BoneIndex bone(std::string_view name) const { return must(hero.graph().skeleton().find(name)); }
  std::size_t body(std::string_view bone_name) const;
  /// Turns and moves all the bodies together: about the origin, and then by `shift`.
  void move_bodies(Quat rotation, Vec3 shift);

  Crowd crowd = must(Crowd::create());
  Character hero;
  RagdollDescription description;
  std::vector<RagdollTarget> targets;
  std::vector<BodyTransform> bodies;
};

}  // namespace lissom::test

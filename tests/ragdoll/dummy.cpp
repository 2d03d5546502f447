#include "ragdoll/dummy.hpp"

namespace lissom::test {

Result<Graph> parse_dummy(const std::string& keys) {
  static LoadCache cache;
  return parse_graph(
      R"({ "format": 1, "model": "hero.glb", "animations": ["get_up.glb"], "only_clips": ["Run", "Get_Up_Face_Up", "Get_Up_Face_Down"],
    "lods": [["hand_l", "hair_1"]],
    "nodes": { "run": { "type": "clip", "clip": "Run" }, "slot": { "type": "slot", "slot": "body", "input": "run" },
               "physics": { "type": "ragdoll", "input": "slot")" +
          keys + R"( } }, "output": "physics" })",
      "demo/dummy.json", {.cache = &cache});
}

const Graph& dummy_graph() {
  static const Graph graph = must(parse_dummy());
  return graph;
}

Vec3 in_floats(const WorldPoint& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

Matrix world_matrix(const Character& character, BoneIndex bone) {
  const WorldTransform& place = character.transform();
  return to_matrix({in_floats(place.position), place.rotation, place.scale}) *
         character.model_pose()[bone.value];
}

Vec3 world_position(const Character& character, std::string_view bone) {
  return column(world_matrix(character, must(character.graph().skeleton().find(bone))), 3);
}

RigidTransform shown_body(const Character& character, const RagdollBody& body) {
  const Transform bone = to_transform(world_matrix(character, body.bone));
  return {bone.translation + rotate(bone.rotation, body.offset.position * character.transform().scale),
          bone.rotation * body.offset.rotation};
}

Vec3 twist_and_swing(Quat joint_rotation) {
  const Quat twist = normalized(Quat{joint_rotation.x, 0, 0, joint_rotation.w});
  const Vec3 swing = to_rotation_vector(joint_rotation * conjugate(twist));
  return {to_rotation_vector(twist).x, swing.y, swing.z};
}

Dummy::Dummy(const Graph& graph)
    : hero(must(crowd.spawn(graph))),
      description(must(ragdoll_of(graph))),
      targets(description.bodies.size()),
      bodies(description.bodies.size()) {}

void Dummy::tick(const std::function<void()>& physics) {
  must(crowd.begin(frame_time));
  must(crowd.evaluate_to_barrier());
  must(ragdoll_targets(hero, targets));
  for (std::size_t i = 0; i < bodies.size(); ++i) bodies[i] = targets[i].transform;
  if (physics) physics();
  must(set_ragdoll_pose(hero, bodies));
  must(crowd.evaluate());
  must(crowd.finish());
}

void Dummy::tick_for(float seconds, const std::function<void()>& physics) {
  for (long frame = std::lround(seconds / frame_time); frame > 0; --frame) tick(physics);
}

std::size_t Dummy::body(std::string_view bone_name) const {
  const auto found = std::ranges::find(description.bodies, bone(bone_name), &RagdollBody::bone);
  if (found == description.bodies.end()) fail(Error(ErrorCode::not_found, "no body at ", bone_name));
  return static_cast<std::size_t>(found - description.bodies.begin());
}

void Dummy::move_bodies(Quat rotation, Vec3 shift) {
  for (BodyTransform& each : bodies) {
    const Vec3 to = rotate(rotation, in_floats(each.position)) + shift;
    each = {{to.x, to.y, to.z}, rotation * each.rotation};
  }
}

}  // namespace lissom::test

// VRM 0.x ("VRM"), VRM 1.0 (VRMC_vrm, VRMC_springBone) and .vrma (VRMC_vrm_animation).
#include <algorithm>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using ColliderGroups = std::vector<std::vector<std::uint32_t>>;

/// Exporters leave behind springs and colliders whose node was deleted; those have no bone.
BoneIndex bone_at(const GltfImport& import, Json node) {
  const double index = node.number(-1);
  const bool in_range = index >= 0 && index < static_cast<double>(import.bone_of_node.size());
  return in_range ? import.bone_of_node[static_cast<std::size_t>(index)] : BoneIndex();
}

void mark_within(Json value, bool names_node, std::vector<bool>& marks) {
  const double index = value.number(-1);
  if (names_node && index >= 0 && index < static_cast<double>(marks.size()))
    marks[static_cast<std::size_t>(index)] = true;
  for (const Json part : value) {
    const std::string_view key = part.key();
    mark_within(part,
                value.is(JsonKind::array) ? names_node : key == "node" || key == "bones" || key == "center",
                marks);
  }
}

Status add_part(GltfImport& import, const GltfItem& humanoid, std::string part, Json node) {
  if (node.number(-1) < 0) return {};
  LISSOM_LET(index, humanoid.as_index(node, import.file.nodes));
  import.model.humanoid.push_back({std::move(part), import.bone_of_node[index]});
  return {};
}

Status add_colliders(GltfImport& import, const GltfItem& spring, const ColliderGroups& groups,
                     SpringChain& chain) {
  for (const Json group : spring["colliderGroups"]) {
    const double index = group.number(-1);
    if (index < 0 || index >= static_cast<double>(groups.size())) continue;
    const std::vector<std::uint32_t>& members = groups[static_cast<std::size_t>(index)];
    LISSOM_TRY(spring.check(import.budget.take_bytes(members.size(), 64, "its colliders")));
    chain.colliders.insert(chain.colliders.end(), members.begin(), members.end());
  }
  std::sort(chain.colliders.begin(), chain.colliders.end());
  chain.colliders.erase(std::unique(chain.colliders.begin(), chain.colliders.end()), chain.colliders.end());
  return {};
}

Result<SpringJoint> read_settings(const GltfItem& item, std::string_view stiffness_key, Vec3 direction,
                                  float usual_drag) {
  LISSOM_LET(radius, item.number("hitRadius", 0));
  LISSOM_LET(stiffness, item.number(stiffness_key, 1));
  LISSOM_LET(drag, item.number("dragForce", usual_drag));
  LISSOM_LET(power, item.number("gravityPower", 0));
  return SpringJoint{{}, radius, stiffness, drag, direction * power};
}

Result<Vec3> old_vector(const GltfItem& item, Vec3 fallback) {
  LISSOM_LET(x, item.number("x", fallback.x));
  LISSOM_LET(y, item.number("y", fallback.y));
  LISSOM_LET(z, item.number("z", fallback.z));
  return Vec3{x, y, z};
}

Result<ColliderGroups> read_old_colliders(GltfImport& import, const GltfItem& secondary) {
  LISSOM_LET(list, secondary.list("colliderGroups", "collider group"));
  ColliderGroups groups(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    const GltfItem group = secondary.item(list, i);
    const BoneIndex bone = bone_at(import, group["node"]);
    LISSOM_LET(spheres, group.list("colliders", "collider"));
    for (std::size_t j = 0; bone && j < spheres.size(); ++j) {
      LISSOM_LET(offset, old_vector(group.item(spheres, j).member("offset"), {}));
      LISSOM_LET(radius, group.item(spheres, j).number("radius", 0));
      groups[i].push_back(static_cast<std::uint32_t>(import.model.colliders.size()));
      // These offsets are in Unity's axes, where Z runs the other way.
      import.model.colliders.push_back({.bone = bone, .offset = offset * Vec3{1, 1, -1}, .radius = radius});
    }
  }
  return groups;
}

Status read_old_vrm(GltfImport& import, const GltfItem& vrm) {
  for (const Json entry : vrm["humanoid"]["humanBones"]) {
    // 1.0 moved the thumb's names one joint outwards.
    std::string part(entry["bone"].string());
    if (part.ends_with("ThumbProximal")) part.replace(part.rfind('P'), part.size(), "Metacarpal");
    if (part.ends_with("ThumbIntermediate")) part.replace(part.rfind('I'), part.size(), "Proximal");
    LISSOM_TRY(add_part(import, vrm.member("humanoid"), part, entry["node"]));
  }
  const GltfItem secondary = vrm.member("secondaryAnimation");
  LISSOM_LET(groups, read_old_colliders(import, secondary));
  LISSOM_LET(springs, secondary.list("boneGroups", "bone group"));
  for (std::size_t i = 0; i < springs.size(); ++i) {
    const GltfItem spring = secondary.item(springs, i);
    LISSOM_LET(direction, old_vector(spring.member("gravityDir"), {0, -1, 0}));
    // So the schema spells it. The direction is in Unity's axes too.
    LISSOM_LET(joint, read_settings(spring, "stiffiness", direction * Vec3{1, 1, -1}, 0.4F));
    SpringChain chain{.name = std::string(spring["comment"].string()),
                      .branch = true,
                      .center = bone_at(import, spring["center"])};
    LISSOM_TRY(add_colliders(import, spring, groups, chain));
    for (const Json root : spring["bones"]) {
      joint.bone = bone_at(import, root);
      if (!joint.bone) continue;
      LISSOM_TRY(spring.check(import.budget.take_bytes(
          1, sizeof chain + chain.name.size() + 64 * chain.colliders.size(), "its chains")));
      import.model.springs.emplace_back(chain).joints = {joint};
    }
  }
  return {};
}

/// No bone if it has no node, or a shape that we do not know.
Result<SpringCollider> read_collider(const GltfImport& import, const GltfItem& item) {
  const GltfItem extended = item.extension("VRMC_springBone_extended_collider");
  const GltfItem shapes = (extended["shape"] ? extended : item).member("shape");
  constexpr std::string_view kinds[] = {"sphere", "capsule", "plane"};
  for (std::size_t kind = 0; kind < std::size(kinds); ++kind) {
    const GltfItem shape = shapes.member(kinds[kind]);
    if (!shape.json()) continue;
    LISSOM_LET(offset, shape.vector("offset"));
    LISSOM_LET(tail, shape.vector("tail"));
    LISSOM_LET(normal, shape.vector("normal", {0, 0, 1}));
    LISSOM_LET(radius, shape.number("radius", 0));
    return SpringCollider{static_cast<SpringCollider::Shape>(kind),
                          bone_at(import, item["node"]),
                          offset,
                          tail,
                          normal,
                          radius,
                          shape["inside"].boolean()};
  }
  return SpringCollider{};
}

Result<ColliderGroups> read_colliders(GltfImport& import, const GltfItem& extension) {
  LISSOM_LET(colliders, extension.list("colliders", "collider"));
  std::vector<std::size_t> kept_at(colliders.size(), no_index);
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    LISSOM_LET(collider, read_collider(import, extension.item(colliders, i)));
    if (!collider.bone) continue;
    kept_at[i] = import.model.colliders.size();
    import.model.colliders.push_back(collider);
  }
  ColliderGroups groups;
  for (const Json group : extension["colliderGroups"]) {
    groups.emplace_back();
    for (const Json member : group["colliders"]) {
      const Result<std::size_t> index = extension.as_index(member, colliders);
      if (index && kept_at[*index] != no_index)
        groups.back().push_back(static_cast<std::uint32_t>(kept_at[*index]));
    }
  }
  return groups;
}

/// No limit if the joint has none, or a shape that we do not know.
Result<SpringLimit> read_limit(const GltfItem& joint) {
  const GltfItem shapes = joint.extension("VRMC_springBone_limit").member("limit");
  for (const std::string_view kind : {"cone", "hinge", "spherical"}) {
    const GltfItem shape = shapes.member(kind);
    if (!shape.json()) continue;
    constexpr auto half_turn = static_cast<float>(math::pi);
    LISSOM_LET(angle, shape.number(kind == "spherical" ? "pitch" : "angle", half_turn));
    LISSOM_LET(yaw, shape.number("yaw", half_turn));
    float turn[4] = {0, 0, 0, 1};
    LISSOM_TRY(shape.numbers("rotation", turn));
    return SpringLimit{kind == "cone" ? SpringLimit::Shape::cone : SpringLimit::Shape::spherical,
                       math::clamp(angle, 0.0F, half_turn),
                       kind == "spherical" ? math::clamp(yaw, 0.0F, half_turn / 2) : 0,
                       normalized(Quat{turn[0], turn[1], turn[2], turn[3]})};
  }
  return SpringLimit{};
}

Status read_springs(GltfImport& import, const GltfItem& extension) {
  LISSOM_LET(groups, read_colliders(import, extension));
  LISSOM_LET(springs, extension.list("springs", "spring"));
  for (std::size_t i = 0; i < springs.size(); ++i) {
    const GltfItem spring = extension.item(springs, i);
    SpringChain chain{.name = std::string(spring["name"].string()),
                      .center = bone_at(import, spring["center"])};
    LISSOM_TRY(add_colliders(import, spring, groups, chain));
    LISSOM_LET(joints, spring.list("joints", "joint"));
    for (std::size_t j = 0; j < joints.size(); ++j) {
      const GltfItem item = spring.item(joints, j);
      LISSOM_LET(direction, item.vector("gravityDir", {0, -1, 0}));
      LISSOM_LET(joint, read_settings(item, "stiffness", direction, 0.5F));
      LISSOM_LET(limit, read_limit(item));
      joint.limit = limit;
      joint.bone = bone_at(import, item["node"]);
      if (joint.bone) chain.joints.push_back(joint);
    }
    if (!chain.joints.empty()) import.model.springs.push_back(std::move(chain));
  }
  return {};
}

}  // namespace

void mark_vrm_nodes(const GltfFile& file, std::vector<bool>& marks) {
  const Json extensions = file.root()["extensions"];
  for (const Json part : {extensions["VRM"]["humanoid"], extensions["VRM"]["secondaryAnimation"],
                          extensions["VRMC_vrm"]["humanoid"], extensions["VRMC_vrm_animation"]["humanoid"],
                          extensions["VRMC_springBone"]}) {
    mark_within(part, false, marks);
  }
}

Status read_vrm(GltfImport& import) {
  const GltfItem top = import.top(), avatar = top.extension("VRMC_vrm"),
                 motion = top.extension("VRMC_vrm_animation");
  if (const GltfItem old = top.extension("VRM"); old.json() && !avatar.json()) {
    import.model.format = "VRM 0.x";
    return read_old_vrm(import, old);
  }
  if (avatar.json() || motion.json()) {
    import.model.format = avatar.json() ? "VRM 1.0" : "VRM animation";
    const GltfItem humanoid = (avatar.json() ? avatar : motion).member("humanoid");
    for (const Json entry : humanoid["humanBones"])
      LISSOM_TRY(add_part(import, humanoid, std::string(entry.key()), entry["node"]));
  }
  return read_springs(import, top.extension("VRMC_springBone"));
}

}  // namespace lissom

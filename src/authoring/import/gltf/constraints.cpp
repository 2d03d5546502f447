// VRMC_node_constraint, which any glTF file may have.
#include <algorithm>

#include "authoring/import/gltf/file.hpp"

namespace lissom {
namespace {

constexpr std::string_view kind_keys[] = {"roll", "aim", "rotation"};

Json constraint_of(Json node) { return node["extensions"]["VRMC_node_constraint"]["constraint"]; }

std::size_t source_of(const GltfFile& file, Json settings) {
  const double index = settings["source"].number(-1);
  return index >= 0 && index < static_cast<double>(file.nodes.size()) ? static_cast<std::size_t>(index)
                                                                      : no_index;
}

/// From "X" or "NegativeY"; zeros for anything else.
Vec3 axis_named(std::string_view name) {
  const float sign = name.starts_with("Negative") ? -1 : 1;
  if (sign < 0 || name.starts_with("Positive")) name.remove_prefix(8);
  return {name == "X" ? sign : 0, name == "Y" ? sign : 0, name == "Z" ? sign : 0};
}

/// It has no source if it cannot be applied.
ModelConstraint read_constraint(const GltfImport& import, std::size_t node) {
  for (std::size_t kind = 0; kind < std::size(kind_keys); ++kind) {
    const Json settings = constraint_of(import.file.nodes[node])[kind_keys[kind]];
    const std::size_t source = source_of(import.file, settings);
    if (source == no_index || source == node) continue;
    const ModelConstraint constraint{static_cast<ModelConstraint::Kind>(kind), import.bone_of_node[node],
                                     import.bone_of_node[source],
                                     axis_named(settings[std::string(kind_keys[kind]) + "Axis"].string()),
                                     static_cast<float>(math::clamp(settings["weight"].number(1), 0.0, 1.0))};
    if (constraint.axis != Vec3{} || constraint.kind == ModelConstraint::Kind::rotation) return constraint;
  }
  return {};
}

/// The bones whose rotations a constraint reads.
std::vector<BoneIndex> bones_read_by(const ModelConstraint& constraint, const Model& model) {
  if (constraint.kind != ModelConstraint::Kind::aim) return {constraint.source};
  std::vector<BoneIndex> bones;
  for (BoneIndex bone : {constraint.bone, constraint.source}) {
    while ((bone = model.bones[bone.value].parent)) {
      if (bone != constraint.bone) bones.push_back(bone);
    }
  }
  return bones;
}

/// Adds each after those of the bones that it reads. `by_bone` has one for every bone.
void add_in_order(GltfImport& import, std::span<const ModelConstraint> by_bone) {
  enum class Mark : std::uint8_t { unseen, open, added };
  std::vector<Mark> marks(by_bone.size());
  std::vector<BoneIndex> path;
  const auto enter = [&](BoneIndex bone) {
    if (marks[bone.value] == Mark::open) {
      import.note(Error(ErrorCode::none, "the constraint of ", Quoted{import.model.bones[bone.value].name},
                        " depends on itself through others; each applies once"));
    }
    if (marks[bone.value] != Mark::unseen || !by_bone[bone.value].source) return false;
    marks[bone.value] = Mark::open;
    path.push_back(bone);
    return true;
  };
  for (std::size_t start = 0; start < by_bone.size(); ++start) {
    for (enter(BoneIndex(start)); !path.empty();) {
      const ModelConstraint& last = by_bone[path.back().value];
      if (std::ranges::any_of(bones_read_by(last, import.model), enter)) continue;
      import.model.constraints.push_back(last);
      marks[last.bone.value] = Mark::added;
      path.pop_back();
    }
  }
}

}  // namespace

void mark_constraint_nodes(const GltfFile& file, std::vector<bool>& marks) {
  for (std::size_t node = 0; node < file.nodes.size(); ++node) {
    for (const std::string_view kind : kind_keys) {
      const std::size_t source = source_of(file, constraint_of(file.nodes[node])[kind]);
      if (source != no_index) marks[node] = marks[source] = true;
    }
  }
}

Status read_constraints(GltfImport& import) {
  std::vector<ModelConstraint> by_bone(import.model.bones.size());
  for (std::size_t node = 0; node < import.file.nodes.size(); ++node) {
    if (!import.file.nodes[node]["extensions"]["VRMC_node_constraint"]) continue;
    if (const ModelConstraint constraint = read_constraint(import, node); constraint.source) {
      by_bone[constraint.bone.value] = constraint;
    } else {
      import.note(Error(ErrorCode::none, "the constraint of ", Quoted{import.file.node_names[node]},
                        " is not read: it needs a roll, an aim or a rotation, with an axis and another node "
                        "as its source"));
    }
  }
  add_in_order(import, by_bone);
  return {};
}

}  // namespace lissom

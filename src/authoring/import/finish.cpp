#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "authoring/edit/posing.hpp"
#include "authoring/import/importers.hpp"
#include "authoring/shape/shape.hpp"
#include "base/try.hpp"
#include "skeleton/facing.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

/// Calls `visit` with every BoneIndex that the model holds, the bones' parents aside.
template <class Visit>
void each_bone_reference(Model& model, const Visit& visit) {
  for (ModelSkin& skin : model.skins) std::for_each(skin.joints.begin(), skin.joints.end(), visit);
  for (Mesh& mesh : model.meshes) visit(mesh.bone);
  for (HumanoidBone& part : model.humanoid) visit(part.bone);
  for (SpringCollider& collider : model.colliders) visit(collider.bone);
  for (ModelConstraint& constraint : model.constraints) {
    visit(constraint.bone);
    visit(constraint.source);
  }
  for (SpringChain& chain : model.springs) {
    visit(chain.center);
    for (SpringJoint& joint : chain.joints) visit(joint.bone);
  }
}

/// Keeps the file's order as far as it can. The hierarchy is known to be sound.
void put_parents_first(Model& model) {
  std::vector<BoneIndex> moved_to(model.bones.size()), path;
  std::vector<ModelBone> ordered;
  ordered.reserve(model.bones.size());
  const auto renumber = [&](BoneIndex& bone) { bone = bone ? moved_to[bone.value] : bone; };
  for (std::size_t start = 0; start < moved_to.size(); ++start) {
    for (BoneIndex bone(start); bone && !moved_to[bone.value]; bone = model.bones[bone.value].parent)
      path.push_back(bone);
    for (; !path.empty(); path.pop_back()) {
      moved_to[path.back().value] = BoneIndex(ordered.size());
      renumber(ordered.emplace_back(std::move(model.bones[path.back().value])).parent);
    }
  }
  model.bones = std::move(ordered);
  each_bone_reference(model, renumber);
}

/// A VRM states which bones are its legs, which tells more than their names do.
Vec3 forward_of(const Model& model, const Skeleton& skeleton) {
  const auto left = std::ranges::find(model.humanoid, "leftUpperLeg", &HumanoidBone::part),
             right = std::ranges::find(model.humanoid, "rightUpperLeg", &HumanoidBone::part);
  if (left != model.humanoid.end() && right != model.humanoid.end() && left->bone && right->bone) {
    const std::span<const Matrix> rest = skeleton.rest_matrices();
    const Vec3 apart = column(rest[left->bone.value], 3) - column(rest[right->bone.value], 3);
    if (apart.x != 0 || apart.z != 0) return forward_of_left(apart);
  }
  return model.format == "VRM 0.x" ? Vec3{0, 0, -1} : skeleton.forward();
}

/// A humanoid that says nothing of left and right faces the way that its toes point.
void face_by_shape(Model& model) {
  char buffer[longest_sided_name];
  const auto has_side = [&](const ModelBone& bone) { return other_side(bone.name, buffer) != bone.name; };
  if (!model.humanoid.empty() || std::ranges::any_of(model.bones, has_side)) return;
  const std::vector<retargeting::Meaning> meanings = retargeting::read_shape(model);
  const std::vector<Matrix> rest = rest_matrices(model.bones);
  Vec3 leftward;
  for (std::size_t i = 0; i < meanings.size(); ++i) {
    if (meanings[i].word == retargeting::Word::thigh)
      leftward = leftward + column(rest[i], 3) * (meanings[i].side == retargeting::left ? 1.0F : -1.0F);
  }
  if (leftward != Vec3{}) model.forward = forward_of_left(leftward);
}

Status check_mesh(const Model& model, const Mesh& mesh) {
  const auto fault = [&](auto... cause) {
    return Error(ErrorCode::bad_input, "mesh ", Quoted{mesh.name}, ": ", cause...);
  };
  const std::size_t vertices = mesh.positions.size();
  const auto fits = [&](const auto& items) { return items.empty() || items.size() == vertices; };
  if (!fits(mesh.normals) || !fits(mesh.uvs) || !fits(mesh.colors) || !fits(mesh.joints) ||
      mesh.weights.size() != mesh.joints.size())
    return fault("its attributes are not all of one length");
  if (mesh.skin >= std::ssize(model.skins) || mesh.material >= std::ssize(model.materials))
    return fault("its skin or material is out of range");
  for (const std::uint32_t index : mesh.indices) {
    if (index >= vertices)
      return fault("index ", index, " is out of range; there are ", vertices, " vertices");
  }
  const auto all_finite = [](const std::vector<Vec3>& points) {
    return std::all_of(points.begin(), points.end(), [](Vec3 point) { return is_finite(point); });
  };
  if (!all_finite(mesh.positions)) return fault("a position is NaN or infinite");
  for (const MorphTarget& morph : mesh.morphs) {
    if (!fits(morph.offsets)) return fault("morph target ", Quoted{morph.curve}, " is of another length");
    if (!all_finite(morph.offsets) || !std::isfinite(morph.weight))
      return fault("morph target ", Quoted{morph.curve}, " has a number that is NaN or infinite");
  }
  if (mesh.skin < 0) return {};
  const std::size_t joints = model.skins[mesh.skin].joints.size();
  const BindVertices bound = bind_vertices(mesh);
  for (std::size_t i = 0; i < bound.joints.size(); ++i) {
    const std::size_t vertex = i / bound.influences, joint = bound.joints[i].value;
    if (!std::isfinite(bound.weights[i])) return fault("a weight of vertex ", vertex, " is NaN or infinite");
    if (bound.weights[i] != 0 && joint >= joints)
      return fault("joint ", joint, " of vertex ", vertex, " is out of range; its skin has ", joints);
  }
  return {};
}

Vec3 absolute(Vec3 v) { return {std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)}; }

void grow_bounds(Model& model, const Mesh& mesh) {
  const BindVertices bound = bind_vertices(mesh);
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    // The box that the vertex stays in while each morph weight is between 0 and 1.
    const auto cover = [&](BoneIndex bone, const Matrix& to_bone) {
      Vec3 center = transform_point(to_bone, mesh.positions[vertex]), reach;
      for (const MorphTarget& morph : mesh.morphs) {
        if (morph.offsets.empty()) continue;
        const Vec3 half = transform_vector(to_bone, morph.offsets[vertex]) * 0.5F;
        center = center + half;
        reach = reach + absolute(half);
      }
      Bounds& bounds = model.bones[bone.value].bounds;
      if (is_finite(absolute(center) + reach))
        bounds = including(including(bounds, center - reach), center + reach);
    };
    if (mesh.skin < 0 || mesh.joints.empty()) {
      if (mesh.bone) cover(mesh.bone, {});
      continue;
    }
    const ModelSkin& skin = model.skins[mesh.skin];
    for (std::size_t i = vertex * bound.influences; i < (vertex + 1) * bound.influences; ++i) {
      const std::size_t joint = bound.joints[i].value;
      if (bound.weights[i] != 0) cover(skin.joints[joint], skin.inverse_binds[joint]);
    }
  }
}

Status finish_clips(Model& model) {
  if (model.clips.size() > max_file_clips)
    return Error(ErrorCode::over_limit, model.clips.size(), " clips; the limit is ", max_file_clips);
  std::vector<std::string> names;
  names.reserve(model.clips.size());
  for (const RawClip& clip : model.clips) names.push_back(clip.name);
  make_names_unique(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    RawClip& clip = model.clips[i];
    clip.name = names[i];
    LISSOM_TRY(validate(clip));
    if (clip.duration > max_import_seconds) {
      return Error(ErrorCode::over_limit, "clip ", Quoted{clip.name}, " lasts ", clip.duration,
                   " seconds; the limit is ", max_import_seconds);
    }
  }
  return {};
}

Status list_curves(Model& model) {
  std::unordered_set<std::string> listed;
  for (const ModelCurve& curve : model.curves) listed.insert(curve.name);
  const auto list = [&](const std::string& name, float rest) {
    if (listed.insert(name).second) model.curves.push_back({name, rest});
  };
  for (const Mesh& mesh : model.meshes) {
    for (const MorphTarget& morph : mesh.morphs) list(morph.curve, morph.weight);
  }
  for (const RawClip& clip : model.clips) {
    for (const CurveTrack& curve : clip.curves) list(curve.name, 0);
  }
  if (model.curves.size() <= max_file_curves) return {};
  return Error(ErrorCode::over_limit, model.curves.size(), " curves; the limit is ", max_file_curves);
}

}  // namespace

void make_names_unique(std::vector<std::string>& names, const std::vector<bool>& favoured) {
  struct Uses {
    std::size_t all = 0, favoured = 0;
  };
  const auto is_favoured = [&](std::size_t i) { return i < favoured.size() && favoured[i]; };
  std::unordered_map<std::string, Uses> uses;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Uses& use = uses[names[i]];
    ++use.all;
    use.favoured += is_favoured(i) ? 1 : 0;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Uses use = uses[names[i]];
    if (!names[i].empty() && (use.all == 1 || (use.favoured == 1 && is_favoured(i)))) continue;
    // Again, should the file itself have a name of that form.
    do {
      names[i] += '#' + std::to_string(i);
    } while (!uses.try_emplace(names[i]).second);
  }
}

Status finish_model(Model& model) {
  LISSOM_LET(skeleton, make_skeleton(model));
  bool in_range = true;
  each_bone_reference(model, [&](BoneIndex bone) { in_range &= !bone || bone.value < model.bones.size(); });
  if (!in_range) return Error(ErrorCode::bad_input, "a mesh, body part or spring has a bone out of range");
  model.forward = forward_of(model, skeleton);
  put_parents_first(model);
  face_by_shape(model);
  for (const Mesh& mesh : model.meshes) {
    LISSOM_TRY(check_mesh(model, mesh));
    grow_bounds(model, mesh);
  }
  LISSOM_TRY(finish_clips(model));
  return list_curves(model);
}

}  // namespace lissom

#include "lissom/model.hpp"

#include <algorithm>

#include "authoring/raw/checks.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

template <class Item, std::size_t Width>
std::span<const Item> end_to_end(const std::vector<std::array<Item, Width>>& rows) {
  static_assert(sizeof(std::array<Item, Width>) == Width * sizeof(Item));
  return {reinterpret_cast<const Item*>(rows.data()), Width * rows.size()};
}

}  // namespace

BindVertices bind_vertices(const Mesh& mesh) noexcept {
  if (mesh.wide_joints.empty())
    return {mesh.positions, mesh.normals, end_to_end(mesh.joints), end_to_end(mesh.weights), 4};
  return {mesh.positions, mesh.normals, end_to_end(mesh.wide_joints), end_to_end(mesh.wide_weights), 8};
}

Model model_of(const Skeleton& given) {
  const Skeleton& skeleton = in_own_convention(given);
  const std::span<const Bone> bones = skeleton.bones();
  const bool ordered = std::ranges::all_of(
      bones, [&](const Bone& bone) { return !bone.parent || &bones[bone.parent.value] < &bone; });
  const auto renumbered = [&](BoneIndex bone) {
    return ordered || !bone ? bone : BoneIndex(skeleton.compact(bone).value);
  };
  Model model;
  model.skeleton = skeleton;
  model.forward = skeleton.forward();
  model.bones.resize(bones.size());
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const Bone& bone = bones[i];
    model.bones[renumbered(BoneIndex(i)).value] = {std::string(bone.name), renumbered(bone.parent), bone.rest,
                                                   bone.bounds};
  }
  for (const Skin& skin : skeleton.skins()) {
    model.skins.push_back(
        {std::string(skin.name), {}, {skin.inverse_binds.begin(), skin.inverse_binds.end()}});
    for (const BoneIndex joint : skin.joints) model.skins.back().joints.push_back(renumbered(joint));
  }
  return model;
}

Status check_bones(const Model& model) {
  for (std::size_t i = 0; i < model.bones.size(); ++i) {
    if (const BoneIndex parent = model.bones[i].parent; parent && parent.value >= i) {
      return Error(ErrorCode::bad_argument, "bone ", Quoted{model.bones[i].name},
                   " must come after its parent; model_of takes a skeleton in any order");
    }
  }
  const auto is_known = [&](const ModelBone& bone) { return model.skeleton.find(bone.name).ok(); };
  if (!model.skeleton ||
      (model.bones.size() == model.skeleton.bone_count() && std::ranges::all_of(model.bones, is_known)))
    return {};
  return Error(ErrorCode::bad_argument,
               "the model's bones are no longer those of its skeleton; clear Model::skeleton");
}

Result<Skeleton> make_skeleton(const Model& model, std::span<const LodCut> lods, const Allocator& allocator) {
  std::vector<Bone> bones;
  bones.reserve(model.bones.size());
  for (const ModelBone& bone : model.bones) bones.push_back({bone.name, bone.parent, bone.rest, bone.bounds});
  std::vector<Skin> skins;
  skins.reserve(model.skins.size());
  for (const ModelSkin& skin : model.skins) skins.push_back({skin.name, skin.joints, skin.inverse_binds});
  return Skeleton::create(bones, skins, lods, allocator, model.forward);
}

}  // namespace lissom

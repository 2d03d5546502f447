#include "lissom/model.hpp"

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

#include "lissom/model.hpp"

namespace lissom {

Result<Skeleton> make_skeleton(const Model& model, std::span<const LodCut> lods, const Allocator& allocator) {
  std::vector<Bone> bones;
  bones.reserve(model.bones.size());
  for (const ModelBone& bone : model.bones) bones.push_back({bone.name, bone.parent, bone.rest, bone.bounds});
  std::vector<Skin> skins;
  skins.reserve(model.skins.size());
  for (const ModelSkin& skin : model.skins) skins.push_back({skin.name, skin.joints, skin.inverse_binds});
  return Skeleton::create(bones, skins, lods, allocator);
}

}  // namespace lissom

#pragma once
#include "authoring/starter/text.hpp"
#include "lissom/model.hpp"

namespace lissom::starter {

/// A model's bones in model space, in the rest pose.
class RestRig {
 public:
  explicit RestRig(const Model& model) : model_(model), children_(model.bones.size()) {
    for (const ModelBone& bone : model.bones) {
      if (bone.parent) children_[bone.parent.value].emplace_back(rest_.size());
      rest_.push_back(bone.parent ? rest_[bone.parent.value] * to_matrix(bone.rest) : to_matrix(bone.rest));
    }
  }

  const Model& model() const { return model_; }
  const std::vector<BoneIndex>& children(BoneIndex bone) const { return children_[bone.value]; }
  Vec3 origin(BoneIndex bone) const { return column(rest_[bone.value], 3); }
  Vec3 point(BoneIndex bone, Vec3 local) const { return transform_point(rest_[bone.value], local); }
  /// In quotes, for JSON.
  std::string name(BoneIndex bone) const { return quoted(model_.bones[bone.value].name); }

  /// Metres to a unit along each of the bone's axes.
  Vec3 scales(BoneIndex bone) const {
    const Matrix& matrix = rest_[bone.value];
    return {length(column(matrix, 0)), length(column(matrix, 1)), length(column(matrix, 2))};
  }
  /// A point of model space, in metres along the bone's axes.
  Vec3 on_bone(BoneIndex bone, Vec3 place) const {
    return transform_point(inverse(rest_[bone.value]), place) * scales(bone);
  }

 private:
  const Model& model_;
  std::vector<std::vector<BoneIndex>> children_;
  std::vector<Matrix> rest_;
};

}  // namespace lissom::starter

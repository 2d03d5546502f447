#include "authoring/retarget/poser.hpp"

#include <algorithm>

namespace lissom::retargeting {

Poser::Poser(const Stance& target, const Partners& partners, std::span<const Attachment> attachments)
    : target_(target) {
  const Bones bones = target.bones;
  std::vector<bool> added(bones.size());
  std::vector<BoneIndex> path;
  const auto add = [&](BoneIndex last) {
    for (BoneIndex bone = last; bone && !added[bone.value]; bone = bones[bone.value].parent)
      path.push_back(bone);
    for (; !path.empty(); path.pop_back()) {
      const BoneIndex bone = path.back();
      const auto own = std::ranges::find(attachments, bone, &Attachment::bone);
      steps_.push_back(own != attachments.end() && added[own->anchor.value]
                           ? Step{bone, partners[bone.value], own->anchor, Placing::by_anchor, own->offset}
                           : make_step(bone, partners, added));
      added[bone.value] = true;
    }
  };
  for (Part i = 0; i < part_count; ++i) {
    if (!is_finger(i)) add(target.body[i]);
  }
  body_steps_ = steps_.size();
  for (const BoneIndex bone : target.body) add(bone);
  for (std::size_t i = 0; i < bones.size(); ++i) add(BoneIndex(i));
}

Poser::Step Poser::make_step(BoneIndex bone, const Partners& partners, const std::vector<bool>& added) const {
  const Bones bones = target_.bones;
  Step step{bone, partners[bone.value], bones[bone.value].parent};
  while (step.anchor && !partners[step.anchor.value]) step.anchor = bones[step.anchor.value].parent;
  const Part own = target_.body.part_of(bone);
  const Part above = own == no_part ? no_part : target_.body.above(own);
  if (above != no_part) {
    step.anchor = target_.body[above];
    if (added[step.anchor.value] && !descends_from(bones, bone, step.anchor)) {
      step.placing = Placing::by_anchor;
      step.offset = target_.offset(step.anchor, bone);
    }
  } else if (step.partner) {
    step.placing = step.anchor && own != hips ? Placing::sliding : Placing::free;
  }
  return step;
}

Transform Poser::place(const Step& step, const Posture& posture, ModelPose& pose) const {
  const ModelBone& bone = target_.bones[step.bone.value];
  const Matrix parent = bone.parent ? pose[bone.parent.value] : Matrix{};
  Transform local = bone.rest;
  std::optional<Quat> turn = posture.turns[step.bone.value];
  const Vec3 shift = posture.shifts[step.bone.value];
  if (step.placing == Placing::free) {
    local.translation = transform_point(inverse(parent), shift);
  } else if (step.placing == Placing::sliding) {
    const Vec3 slide = rotate(target_.turn(pose, step.anchor), shift);
    local.translation = local.translation + transform_vector(inverse(parent), slide);
  } else if (step.placing == Placing::by_anchor) {
    const Quat carried = target_.turn(pose, step.anchor);
    local.translation =
        transform_point(inverse(parent), position(pose, step.anchor) + rotate(carried, step.offset));
    turn = turn.value_or(carried);
  }
  if (turn) {
    const bool mirrors = std::min({local.scale.x, local.scale.y, local.scale.z}) < 0;
    const Quat mirror = mirrors ? orientation(to_matrix({.scale = local.scale})) : Quat{};
    local.rotation = normalized(conjugate(orientation(parent)) * *turn * target_.t_pose[step.bone.value] *
                                conjugate(mirror));
  }
  pose[step.bone.value] = parent * to_matrix(local);
  return local;
}

void Poser::place_body(const Posture& posture, ModelPose& pose) const {
  for (const Step& step : steps().first(body_steps_)) place(step, posture, pose);
}

void Poser::place_all(const Posture& posture, ModelPose& pose, std::span<Transform> locals) const {
  for (const Step& step : steps_) locals[step.bone.value] = place(step, posture, pose);
}

}  // namespace lissom::retargeting

#include "skeleton/facing.hpp"

#include <bitset>

#include "skeleton/sides.hpp"

namespace lissom {
namespace {

constexpr Vec3 on_ground{1, 0, 1};

Vec3 rest_place(const SkeletonData& skeleton, BoneIndex bone) {
  return bone ? column(skeleton.rest_matrices[bone.value], 3) : Vec3{};
}

/// None unless the name is a left one that has an opposite.
BoneIndex right_twin_of(const SkeletonData& skeleton, std::string_view name) {
  char buffer[longest_sided_name];
  const std::string_view other = other_side(name, buffer);
  // Of two names that differ only in their side, the left one sorts first.
  if (name >= other) return {};
  if (const std::uint32_t exact = skeleton.names.find(other); exact != NameTable::absent)
    return BoneIndex(exact);
  for (const Bone& bone : skeleton.bones) {
    if (bone.name.size() < longest_sided_name && have_same_letters(bone.name, other))
      return BoneIndex(&bone - skeleton.bones.data());
  }
  return {};
}

/// False for IK handles, which a posed rig has anywhere. Bones of the body are equally long on both sides.
bool is_fixed_pair(const SkeletonData& skeleton, BoneIndex one, BoneIndex other) {
  for (const std::string_view word : {"ik", "ctrl", "pole", "target"}) {
    if (has_word(skeleton.bones[one.value].name, word)) return false;
  }
  const auto length_of = [&](BoneIndex bone) {
    return length(rest_place(skeleton, bone) - rest_place(skeleton, skeleton.bones[bone.value].parent));
  };
  return std::fabs(length_of(one) - length_of(other)) <= 0.25F * length_of(one);
}

/// Sums the pairs at which the two sides part, such as hips and shoulders. Unlike hands and feet, those stay
/// side by side in any pose.
Vec3 leftward_of(const SkeletonData& skeleton) {
  std::bitset<max_bones> has_children;
  for (const Bone& bone : skeleton.bones) {
    if (bone.parent) has_children[bone.parent.value] = true;
  }
  Vec3 sum;
  for (std::size_t i = 0; i < skeleton.bones.size(); ++i) {
    const BoneIndex twin = right_twin_of(skeleton, skeleton.bones[i].name);
    if (!twin) continue;
    const BoneIndex parent = skeleton.bones[i].parent, twin_parent = skeleton.bones[twin.value].parent;
    const Vec3 apart = rest_place(skeleton, BoneIndex(i)) - rest_place(skeleton, twin);
    if (length(rest_place(skeleton, parent) - rest_place(skeleton, twin_parent)) > 0.1F * length(apart))
      continue;
    // A mirrored body has its left limbs on its right.
    const bool mirrored = parent && determinant(skeleton.rest_matrices[parent.value]) < 0 && twin_parent &&
                          determinant(skeleton.rest_matrices[twin_parent.value]) < 0;
    const float trust = has_children[i] && is_fixed_pair(skeleton, BoneIndex(i), twin) ? 1 : 1e-4F;
    // The hips count for more than the shoulders, which a twisted spine may have turned.
    float depth = 1;
    for (BoneIndex above = parent; above; above = skeleton.bones[above.value].parent) ++depth;
    sum = sum + apart * ((mirrored ? -trust : trust) / (depth * depth));
  }
  return sum * on_ground;
}

/// The mean direction from their parents to the toes and the eyes, less its vertical part.
Vec3 toes_and_eyes_of(const SkeletonData& skeleton) {
  Vec3 sum;
  float count = 0;
  for (std::size_t i = 0; i < skeleton.bones.size(); ++i) {
    const Bone& bone = skeleton.bones[i];
    char buffer[longest_sided_name];
    const bool leads =
        mentions(bone.name, "toe") || has_word(bone.name, "ball") || has_word(bone.name, "eye");
    if (!leads || !bone.parent || other_side(bone.name, buffer) == bone.name) continue;
    sum = sum + normalized(rest_place(skeleton, BoneIndex(i)) - rest_place(skeleton, bone.parent), {});
    ++count;
  }
  return sum * on_ground * (1 / math::max(count, 1.0F));
}

}  // namespace

Vec3 forward_of_left(Vec3 left) noexcept {
  constexpr float near_an_axis = 0.94F;
  if (!is_finite(left)) return {0, 0, 1};
  const Vec3 forward = normalized(Vec3{-left.z, 0, left.x}, {0, 0, 1});
  if (std::fabs(forward.z) > near_an_axis) return {0, 0, std::copysign(1.0F, forward.z)};
  if (std::fabs(forward.x) > near_an_axis) return {std::copysign(1.0F, forward.x), 0, 0};
  return forward;
}

Vec3 guess_forward(const SkeletonData& skeleton) noexcept {
  const Vec3 left = leftward_of(skeleton), forward = forward_of_left(left);
  // Some riggers name the sides as they see them from the front.
  const bool swapped = left != Vec3{} && dot(forward, toes_and_eyes_of(skeleton)) < -0.3F;
  return swapped ? forward_of_left(left * -1) : forward;
}

}  // namespace lissom

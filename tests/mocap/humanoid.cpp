#include "mocap/humanoid.hpp"

namespace lissom::test {

std::vector<std::string> humanoid_parts() {
  std::vector<std::string> parts{"hips", "spine", "chest", "neck", "head"};
  for (const std::string side : {"left", "right"}) {
    for (const char* limb :
         {"UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"})
      parts.push_back(side + limb);
  }
  return parts;
}

Model humanoid(const Convention& names, const Build& build) {
  Model model{.format = "glTF", .bones = {{"Armature", {}, build.armature}}};
  std::vector<Matrix> placed{to_matrix(build.armature)};
  const auto add = [&](const std::string& name, std::size_t parent, Vec3 at) {
    const Quat axes = build.odd_axes ? turn(normalized(Vec3{1, 2, 3}), 47.0 * placed.size()) : Quat{};
    const Quat yaw = turn(y_axis, build.yaw);
    placed.push_back(to_matrix({rotate(yaw, at * build.size), yaw * axes, build.armature.scale}));
    model.bones.push_back({name, BoneIndex(parent), to_transform(inverse(placed[parent]) * placed.back())});
  };
  const float heights[] = {1, 1.1F, 1.3F, 1.5F, 1.6F};
  for (std::size_t i = 0; i < 5; ++i) add(names.trunk[i], i, {0, heights[i], 0});
  for (std::size_t side = 0; side < 2; ++side) {
    const Vec3 shoulder{0.2F, 1.45F, 0},
        arm = rotate(turn(z_axis, -build.arm_drop), {0.3F * build.arms, 0, 0});
    const Vec3 joints[] = {{0.1F, 1, 0},      {0.1F, 0.55F, 0}, {0.1F, 0.1F, 0}, {0.1F, 0.02F, 0.12F},
                           {0.05F, 1.45F, 0}, shoulder,         shoulder + arm,  shoulder + arm * 2};
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t parent = i == 0 ? 1 : i == 4 ? 3 : placed.size() - 1;
      add(replaced(names.limbs[i], "@", names.sides[side]), parent,
          joints[i] * Vec3{side == 0 ? 1.0F : -1.0F, 1, 1});
    }
  }
  return model;
}

const std::string& bone_of(const Model& humanoid, std::string_view part) {
  const std::vector<std::string> parts = humanoid_parts();
  return humanoid.bones.at(std::ranges::find(parts, part) - parts.begin() + 1).name;
}

BoneTrack bend(const Model& humanoid, std::string_view part, Quat by) {
  const std::string& name = bone_of(humanoid, part);
  const Quat rest = std::ranges::find(humanoid.bones, name, &ModelBone::name)->rest.rotation;
  const Quat axes = orientation(matrix_at(humanoid.bones, {}, name, 0));
  return {.bone = name, .rotation = spread<Quat>({rest, rest * conjugate(axes) * by * axes})};
}

Model playing(const Model& from, Model target, const RetargetOptions& options) {
  target.clips = must(retarget(from, target, options)).clips;
  return target;
}

}  // namespace lissom::test

#include "graph/controls/symmetry.hpp"

#include <algorithm>
#include <array>

#include "graph/controls/bone_path.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

/// The model axes that may run from side to side, the likelier one first.
std::array<int, 2> side_axes(const Skeleton& skeleton) {
  const Vec3 forward = skeleton.forward();
  return std::fabs(forward.x) > std::fabs(forward.z) ? std::array{2, 0} : std::array{0, 2};
}

class Pairing {
 public:
  Pairing(const Skeleton& skeleton, std::span<CompactIndex> twins) : skeleton_(skeleton), twins_(twins) {}

  void by_name() const {
    for (std::size_t i = 0; i < twins_.size(); ++i) {
      char buffer[longest_sided_name];
      const std::string_view name = name_of(skeleton_, CompactIndex(i)).text,
                             other = other_side(name, buffer);
      if (other == name) continue;
      if (const Result<BoneIndex> twin = skeleton_.find(other))
        join(CompactIndex(i), skeleton_.compact(*twin));
    }
    among_cousins(0, [&](CompactIndex bone, CompactIndex cousin, float /*miss*/) {
      char buffer[longest_sided_name];
      const std::string_view name = name_of(skeleton_, bone).text, other = other_side(name, buffer);
      return other != name && have_same_letters(other, name_of(skeleton_, cousin).text);
    });
  }

  void by_place(int axis) const {
    among_cousins(axis, [&](CompactIndex bone, CompactIndex cousin, float miss) {
      return miss < 0.2F * length(at(bone) - at(cousin));
    });
  }

  bool has_pairs() const {
    return std::any_of(twins_.begin(), twins_.end(),
                       [](CompactIndex twin) { return static_cast<bool>(twin); });
  }

  CompactIndex twin_of(CompactIndex bone) const {
    return bone && twins_[bone.value] ? twins_[bone.value] : bone;
  }

 private:
  Vec3 at(CompactIndex bone) const { return column(rest_matrix(skeleton_, bone), 3); }

  void join(CompactIndex one, CompactIndex other) const {
    if (!other || twins_[one.value] || twins_[other.value]) return;
    twins_[one.value] = other;
    twins_[other.value] = one;
  }

  /// Joins each free bone to the child of its parent's twin that fits, and lies nearest to its mirror image.
  template <class Fits>
  void among_cousins(int axis, Fits fits) const {
    for (std::size_t i = 0; i < twins_.size(); ++i) {
      const CompactIndex bone(i), aunt = twin_of(skeleton_.parent(bone));
      CompactIndex best;
      float least = largest_value;
      for (std::size_t k = 0; k < twins_.size() && !twins_[i]; ++k) {
        const CompactIndex cousin(k);
        if (k == i || twins_[k] || skeleton_.parent(cousin) != aunt) continue;
        const float miss = length(at(cousin) - at(bone) * reflection(axis));
        if (miss >= least || !fits(bone, cousin, miss)) continue;
        least = miss;
        best = cousin;
      }
      join(bone, best);
    }
  }

  const Skeleton& skeleton_;
  std::span<CompactIndex> twins_;
};

/// From the space that a skin was bound in to model space. The two differ by a change of units and of axes;
/// anything more is the pose of the joint that tells them.
Matrix bind_to_model(const Skeleton& skeleton, const Skin& skin) {
  const auto bone = [&](std::size_t joint) { return skeleton.compact(skin.joints[joint]); };
  // The hips, not an IK handle: the topmost joint on the way to the last one, which is among the deepest.
  std::size_t top = 0;
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
    top = bone(joint) > bone(top) ? joint : top;
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
    top = is_above(skeleton, bone(joint), bone(top)) ? joint : top;
  const Matrix posed = rest_matrix(skeleton, bone(top)) * skin.inverse_binds[top];
  Matrix snapped{{}};
  for (int row = 0; row < 3; ++row) {
    const float* parts = posed.rows[row];
    const float* most =
        std::max_element(parts, parts + 3, [](float a, float b) { return std::fabs(a) < std::fabs(b); });
    snapped.rows[row][most - parts] = std::copysign(length({parts[0], parts[1], parts[2]}), *most);
  }
  return snapped;
}

/// With no skin, the rest pose. Each bone keeps its rest scale, whose signs its clips go by.
void pose_as_bound(const Skeleton& skeleton, const Skin* skin, PoseView pose, std::span<Matrix> model) {
  std::fill(model.begin(), model.end(), Matrix{{}});
  if (skin != nullptr) {
    const Matrix to_model = bind_to_model(skeleton, *skin);
    for (std::size_t joint = 0; joint < skin->joints.size(); ++joint)
      model[skeleton.compact(skin->joints[joint]).value] = to_model * inverse(skin->inverse_binds[joint]);
  }
  for (std::size_t i = 0; i < model.size(); ++i) {
    const CompactIndex bone(i), parent = skeleton.parent(bone);
    const Matrix above = parent ? model[parent.value] : Matrix{};
    Transform local = rest_pose(skeleton).get(bone);
    const Matrix unscaled = inverse(above) * model[i] * to_matrix({{}, {}, reciprocal(local.scale)});
    if (is_finite(unscaled) && determinant(unscaled) > 0) {
      const Transform bound = to_transform(unscaled);
      local = {bound.translation, bound.rotation, local.scale};
    }
    pose.set(bone, local);
    model[i] = above * to_matrix(local);
  }
}

/// How far the skin's bones, or all, are from the mirror images of their twins, wherever the body stands.
float unevenness_of(const Skeleton& skeleton, const Skin* skin, std::span<const CompactIndex> twins,
                    std::span<const Matrix> model, int axis) {
  const auto offset = [&](CompactIndex bone) {
    const CompactIndex parent = skeleton.parent(bone);
    return parent ? column(model[bone.value], 3) - column(model[parent.value], 3) : Vec3{};
  };
  float sum = 0;
  for (std::size_t i = 0; i < (skin != nullptr ? skin->joints.size() : twins.size()); ++i) {
    const CompactIndex bone = skin != nullptr ? skeleton.compact(skin->joints[i]) : CompactIndex(i);
    sum += length(offset(bone) * reflection(axis) - offset(twins[bone.value]));
  }
  return sum;
}

}  // namespace

void find_twins(const Skeleton& skeleton, int axis, std::span<CompactIndex> twins) {
  const Pairing pairing(skeleton, twins);
  pairing.by_name();
  for (const int across : side_axes(skeleton)) {
    if ((axis == any_axis || axis == across) && !pairing.has_pairs()) pairing.by_place(across);
  }
  for (std::size_t i = 0; i < twins.size(); ++i) twins[i] = pairing.twin_of(CompactIndex(i));
}

int find_even_pose(const Skeleton& skeleton, int axis, std::span<const CompactIndex> twins, PoseView pose,
                   std::span<Matrix> model) {
  const Skin* largest = nullptr;
  for (const Skin& skin : skeleton.skins()) {
    if (skin.joints.size() > (largest != nullptr ? largest->joints.size() : 0)) largest = &skin;
  }
  const Skin* best_skin = nullptr;
  int best_axis = axis == any_axis ? side_axes(skeleton)[0] : axis;
  float to_beat = largest_value;
  for (const Skin* skin : {best_skin, largest}) {
    pose_as_bound(skeleton, skin, pose, model);
    for (const int across : side_axes(skeleton)) {
      const float unevenness = unevenness_of(skeleton, largest, twins, model, across);
      if ((axis != any_axis && axis != across) || !(unevenness < to_beat)) continue;
      best_skin = skin;
      best_axis = across;
      to_beat = unevenness / 2;
    }
  }
  pose_as_bound(skeleton, best_skin, pose, model);
  return best_axis;
}

}  // namespace lissom

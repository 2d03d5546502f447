#include "authoring/contacts/feet.hpp"

#include <algorithm>

namespace lissom::contacts {
namespace {

class FootFinder {
 public:
  FootFinder(Bones bones, std::span<const HumanoidBone> parts)
      : bones_(bones), parts_(parts), rest_(rest_matrices(bones)) {}

  std::vector<Foot> run() {
    for (const std::string side : {"left", "right"}) {
      add({.curve = std::string(curve_prefix) + side + "Foot",
           .toe_curve = bone(side + "Toes") ? std::string(curve_prefix) + side + "Toes" : "",
           .top = bone(side + "UpperLeg"),
           .ankle = bone(side + "Foot"),
           .toe = bone(side + "Toes")},
          bone(side + "LowerLeg"));
    }
    if (!on_all_fours()) return feet_;
    for (const std::string side : {"left", "right"}) {
      add({.curve = std::string(curve_prefix) + side + "Hand",
           .top = bone(side + "UpperArm"),
           .ankle = bone(side + "Hand"),
           .toe = first_child(bone(side + "Hand")),
           .is_front = true},
          bone(side + "LowerArm"));
    }
    return feet_;
  }

 private:
  BoneIndex bone(std::string_view part) const {
    const auto found = std::ranges::find(parts_, part, &HumanoidBone::part);
    return found == parts_.end() ? BoneIndex() : found->bone;
  }
  BoneIndex first_child(BoneIndex parent) const {
    const auto found = std::ranges::find(bones_, parent, &ModelBone::parent);
    return found == bones_.end() ? BoneIndex() : BoneIndex(static_cast<std::size_t>(found - bones_.begin()));
  }
  Vec3 at(BoneIndex joint) const { return column(rest_[joint.value], 3); }

  /// Along the bones between them, which a rest pose need not have in line.
  float distance(BoneIndex upper, BoneIndex lower) const {
    if (!descends_from(bones_, lower, upper)) return length(at(lower) - at(upper));
    float total = 0;
    for (; lower != upper; lower = bones_[lower.value].parent)
      total += length(at(lower) - at(bones_[lower.value].parent));
    return total;
  }

  void add(Foot foot, BoneIndex knee) {
    if (!foot.top || !foot.ankle) return;
    foot.leg_length =
        knee ? distance(foot.top, knee) + distance(knee, foot.ankle) : distance(foot.top, foot.ankle);
    if (foot.leg_length > 0) feet_.push_back(std::move(foot));
  }

  /// The back is nearer level than upright, and the hands are about as low as the feet.
  bool on_all_fours() const {
    const BoneIndex withers = bone("leftUpperArm"), paw = bone("leftHand");
    if (feet_.empty() || !withers || !paw) return false;
    const Vec3 hip = at(feet_[0].top);
    const float floor = at(feet_[0].toe ? feet_[0].toe : feet_[0].ankle).y;
    return normalized(at(withers) - hip).y < 0.7F && hip.y - floor > 0.5F * feet_[0].leg_length &&
           at(paw).y - floor < 0.5F * (std::min(hip.y, at(withers).y) - floor);
  }

  Bones bones_;
  std::span<const HumanoidBone> parts_;
  std::vector<Matrix> rest_;
  std::vector<Foot> feet_;
};

}  // namespace

std::vector<Foot> find_feet(Bones bones, std::span<const HumanoidBone> parts) {
  return FootFinder(bones, parts).run();
}

}  // namespace lissom::contacts

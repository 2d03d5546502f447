#include "graph/controls/legs.hpp"

#include <algorithm>

#include "base/arena.hpp"
#include "graph/controls/limb.hpp"
#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return mentions(name, word); });
}

class LegFinder {
 public:
  LegFinder(const Skeleton& skeleton, std::span<const CompactIndex> twins)
      : skeleton_(skeleton), twins_(twins) {}

  RigLegs find() const {
    RigLegs found;
    RigLeg hind = best_leg([&](const RigLeg& leg) { return !is_named_as_an_arm(leg); });
    if (const RigLeg loose = leg_over_a_loose_foot(); loose.ankle && !(hind.ankle && is_foot(hind.ankle)))
      hind = loose;
    if (!hind.ankle) return found;
    RigLeg front = best_leg([&](const RigLeg& leg) { return stands_beside(leg, hind); });
    if (front.ankle && dot(at(front.hip) - at(hind.hip), skeleton_.forward()) < 0) std::swap(front, hind);
    add_pair(hind, found);
    if (front.ankle) add_pair(front, found);
    return found;
  }

 private:
  Vec3 at(CompactIndex bone) const { return column(rest_matrix(skeleton_, bone), 3); }
  std::string_view name(CompactIndex bone) const { return name_of(skeleton_, bone).text; }
  CompactIndex twin(CompactIndex bone) const { return twins_[bone.value]; }
  bool is_sided(CompactIndex bone) const { return bone && twin(bone) != bone; }
  bool moves_skin(CompactIndex bone) const {
    return skeleton_.skins().empty() || !skeleton_.bones()[skeleton_.bone(bone).value].bounds.empty();
  }
  float length_of(const RigLeg& leg) const { return rest_length(skeleton_, leg); }
  bool is_foot(CompactIndex bone) const { return is_named_as_a_foot(name(bone)); }
  bool is_hand(CompactIndex bone) const { return mentions_any(name(bone), {"hand", "wrist", "fist"}); }
  bool is_helper(CompactIndex bone) const {
    return has_word(name(bone), "ik") || has_word(name(bone), "mch") ||
           mentions_any(name(bone), {"ctrl", "control", "pole", "target"});
  }
  bool is_named_as_an_arm(const RigLeg& leg) const {
    return is_hand(leg.ankle) || is_hand(leg.knee) || is_hand(leg.hip) || has_word(name(leg.hip), "front");
  }

  /// None unless the bone hangs from two bones of its own side, well below the upper one.
  RigLeg leg_to(CompactIndex ankle) const {
    RigLeg leg{.knee = joint_above(skeleton_, ankle), .ankle = ankle};
    leg.hip = joint_above(skeleton_, leg.knee);
    if (!is_sided(ankle) || !is_sided(leg.knee) || !is_sided(leg.hip) || is_helper(leg.knee)) return {};
    const bool is_named = is_foot(ankle) || is_hand(ankle);
    // The first of a foot's several bones is its ankle.
    if (is_foot(leg.knee) || is_foot(leg.hip) || is_hand(leg.knee) || is_hand(leg.hip)) return {};
    return is_named || at(leg.hip).y - at(ankle).y > 0.5F * length_of(leg) ? leg : RigLeg{};
  }

  /// One that is named beats one that is not. Among equals, it takes long bones that end low.
  template <class Fits>
  RigLeg best_leg(Fits fits) const {
    RigLeg best;
    std::pair<int, float> best_score;
    for (std::size_t i = 0; i < twins_.size(); ++i) {
      const RigLeg leg = leg_to(CompactIndex(i));
      if (!leg.ankle || !fits(leg)) continue;
      const float shorter =
          math::min(length(at(leg.hip) - at(leg.knee)), length(at(leg.knee) - at(leg.ankle)));
      const int rank = is_foot(leg.ankle) || is_hand(leg.ankle) ? 2 : mentions(name(leg.knee), "leg") ? 1 : 0;
      const std::pair score{2 * rank + (moves_skin(leg.knee) ? 1 : 0), 3 * shorter - at(leg.ankle).y};
      if (!(shorter > 0) || (best.ankle && !(score > best_score))) continue;
      best = leg;
      best_score = score;
    }
    return best;
  }

  /// Whether the two are ends of a back that is nearer level than upright, and are about as low.
  bool stands_beside(const RigLeg& leg, const RigLeg& other) const {
    for (const CompactIndex hip : {other.hip, twin(other.hip)}) {
      if (leg.hip == hip || is_above(skeleton_, hip, leg.hip) || is_above(skeleton_, leg.hip, hip))
        return false;
    }
    const Vec3 back = at(leg.hip) - at(other.hip);
    const CompactIndex toe = toe_under(skeleton_, other.ankle);
    const float floor = at(toe ? toe : other.ankle).y, rise = at(other.hip).y - floor;
    return std::fabs(dot(back, skeleton_.forward())) >
               math::max(std::fabs(back.y), 0.3F * length_of(other)) &&
           rise > 0.5F * length_of(other) &&
           at(leg.ankle).y - floor < 0.5F * math::min(rise, at(leg.hip).y - floor);
  }

  /// A bone of the skin that hangs from the trunk or the root, as a foot that is its own IK handle does.
  bool is_loose(CompactIndex bone) const {
    return is_sided(bone) && !is_sided(skeleton_.parent(bone)) && moves_skin(bone);
  }

  /// For a rig whose shins end in no bone.
  RigLeg leg_over_a_loose_foot() const {
    RigLeg best;
    float nearest = largest_value;
    for (std::size_t i = 0; i < twins_.size(); ++i) {
      const CompactIndex foot(i);
      if (!is_loose(foot) || !is_foot(foot) || is_helper(foot)) continue;
      for (std::size_t k = 0; k < twins_.size(); ++k) {
        const CompactIndex knee(k);
        const CompactIndex hip = skeleton_.parent(knee);
        const float gap = length(at(knee) - at(foot));
        if (gap >= nearest || !is_sided(knee) || !is_sided(hip) || !moves_skin(knee) || is_helper(knee) ||
            is_above(skeleton_, foot, knee) || at(knee).y <= at(foot).y)
          continue;
        nearest = gap;
        best = {hip, knee, foot};
      }
    }
    return best;
  }

  /// A shin may end in a bone that only marks its tip, while a loose bone there carries the foot's skin.
  void finish(RigLeg& leg) const {
    if (!toe_under(skeleton_, leg.ankle) && !moves_skin(leg.ankle)) {
      const Vec3 tip = at(leg.ankle);
      float nearest = 0.2F * length_of(leg);
      for (std::size_t i = 0; i < twins_.size(); ++i) {
        const CompactIndex bone(i);
        if (!is_loose(bone) || length(at(bone) - tip) >= nearest) continue;
        nearest = length(at(bone) - tip);
        leg.ankle = bone;
      }
    }
    if (!has_loose_foot(skeleton_, leg)) leg.toe = toe_under(skeleton_, leg.ankle);
  }

  void add_pair(const RigLeg& leg, RigLegs& found) const {
    RigLeg pair[] = {leg, {twin(leg.hip), twin(leg.knee), twin(leg.ankle)}};
    if (!is_above(skeleton_, pair[1].hip, pair[1].knee)) return;
    char buffer[longest_sided_name];
    const std::string_view own = name(leg.hip), swapped = other_side(own, buffer);
    // Of two names that differ only in their side, the left one sorts first.
    const bool is_left = swapped != own
                             ? own < swapped
                             : dot(at(leg.hip) - at(pair[1].hip), cross({0, 1, 0}, skeleton_.forward())) > 0;
    if (!is_left) std::swap(pair[0], pair[1]);
    for (RigLeg& side : pair) {
      finish(side);
      side.contact = contact_curves[found.count];
      found.legs[found.count++] = side;
    }
  }

  const Skeleton& skeleton_;
  std::span<const CompactIndex> twins_;
};

}  // namespace

Result<RigLegs> find_legs(const Skeleton& skeleton, const Allocator& allocator) noexcept {
  Arena scratch(allocator);
  const auto twins = scratch.array<CompactIndex>(skeleton.bone_count());
  if (scratch.failed()) return out_of_memory();
  find_twins(skeleton, any_axis, twins);
  return LegFinder(skeleton, twins).find();
}

Status complete_leg(RigLeg& leg, const RigLegs& found, const Skeleton& skeleton) noexcept {
  for (const RigLeg& known : found.all()) {
    if (!leg.knee && known.ankle == leg.ankle) leg.knee = known.knee;
  }
  if (!leg.knee) leg.knee = joint_above(skeleton, leg.ankle);
  if (!leg.hip) leg.hip = joint_above(skeleton, leg.knee);
  if (!leg.hip)
    return Error(ErrorCode::bad_input, "bone ", name_of(skeleton, leg.ankle),
                 " needs two bones above it; name the foot");
  if (!leg.toe && !has_loose_foot(skeleton, leg)) leg.toe = toe_under(skeleton, leg.ankle);
  return {};
}

bool is_named_as_a_foot(std::string_view name) noexcept {
  return mentions_any(name, {"foot", "ankle", "hoof"}) || has_word(name, "paw");
}

bool has_loose_foot(const Skeleton& skeleton, const RigLeg& leg) noexcept {
  return !is_above(skeleton, leg.knee, leg.ankle);
}

float rest_length(const Skeleton& skeleton, const RigLeg& leg) noexcept {
  const auto at = [&](CompactIndex bone) { return column(rest_matrix(skeleton, bone), 3); };
  return length(at(leg.hip) - at(leg.knee)) + length(at(leg.knee) - at(leg.ankle));
}

CompactIndex toe_under(const Skeleton& skeleton, CompactIndex ankle) noexcept {
  CompactIndex first;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    const CompactIndex bone(i);
    if (skeleton.parent(bone) != ankle || rest_pose(skeleton).translation(bone) == Vec3{}) continue;
    if (mentions_any(name_of(skeleton, bone).text, {"toe", "ball"})) return bone;
    if (!first && !mentions(name_of(skeleton, bone).text, "heel")) first = bone;
  }
  return first;
}

bool is_found_contact(std::string_view curve) noexcept {
  return std::find(std::begin(contact_curves), std::end(contact_curves), curve) != std::end(contact_curves);
}

CompactIndex ankle_of_contact(const RigLegs& legs, std::string_view curve) noexcept {
  if (curve == contact_curves[4]) curve = contact_curves[0];
  if (curve == contact_curves[5]) curve = contact_curves[1];
  for (const RigLeg& leg : legs.all()) {
    if (leg.contact == curve) return leg.ankle;
  }
  return {};
}

}  // namespace lissom

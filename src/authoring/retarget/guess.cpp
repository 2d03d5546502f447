// Names find the limbs, and the hierarchy settles the trunk and whatever the names leave open.
#include <algorithm>

#include "authoring/shape/shape.hpp"
#include "lissom/retarget.hpp"

namespace lissom::retargeting {
namespace {

std::vector<Meaning> read_names(const Model& model) {
  std::vector<bool> is_joint(model.bones.size());
  for (const ModelSkin& skin : model.skins) {
    for (const BoneIndex joint : skin.joints) is_joint[joint.value] = true;
  }
  std::vector<Meaning> meanings;
  for (const ModelBone& bone : model.bones) {
    // A bone that moves the skin beats one that moves none of it, then a control, and last a mesh.
    const int doubt =
        is_joint[meanings.size()] ? (bone.bounds.empty() ? 1 : 0) : (bone.bounds.empty() ? 2 : 3);
    meanings.emplace_back(read_name(bone.name)).doubt += doubt;
  }
  return meanings;
}

class Guesser {
 public:
  Guesser(Bones bones, std::vector<Meaning> meanings)
      : bones_(bones), rest_(rest_matrices(bones)), meanings_(std::move(meanings)) {}

  Body guess() {
    for (const Side side : sides) {
      find_leg(side);
      find_arm(side);
    }
    find_trunk();
    return body_;
  }

 private:
  BoneIndex parent(BoneIndex bone) const { return bone ? bones_[bone.value].parent : bone; }
  Word word(BoneIndex bone) const { return bone ? meanings_[bone.value].word : Word::none; }
  Vec3 position(BoneIndex bone) const { return column(rest_[bone.value], 3); }

  /// The surest bone of that name, and of those the first; only below `top`, if there is one.
  BoneIndex named(Word wanted, std::optional<Side> side, BoneIndex top = {}) const {
    BoneIndex best;
    for (std::size_t i = 0; i < bones_.size(); ++i) {
      const Meaning& meaning = meanings_[i];
      if (meaning.word != wanted || (best && meaning.doubt >= meanings_[best.value].doubt)) continue;
      if (top ? descends_from(bones_, bones_[i].parent, top) : meaning.side == side) best = BoneIndex(i);
    }
    return best;
  }
  /// The first child, with preference to one named like its parent; `alike` takes no other.
  BoneIndex child(BoneIndex bone, bool alike = false) const {
    BoneIndex first;
    for (std::size_t i = 0; bone && i < bones_.size(); ++i) {
      if (bones_[i].parent != bone) continue;
      if (meanings_[i].word == word(bone)) return BoneIndex(i);
      if (!first && !alike) first = BoneIndex(i);
    }
    return first;
  }
  BoneIndex common_ancestor(BoneIndex a, BoneIndex b) const {
    if (!a || !b) return a ? a : b;
    while (a && b && a != b) (a > b ? a : b) = parent(std::max(a, b));
    return a == b ? a : BoneIndex();
  }
  /// Where a pair of limbs meets the trunk.
  BoneIndex fork(Limb first, Limb otherwise) const {
    const auto top = [&](Side side) {
      return parent(body_[part(side, body_[part(side, first)] ? first : otherwise)]);
    };
    return common_ancestor(top(left), top(right));
  }

  /// Completes three bones in a row, and keeps them from `first` on.
  void set_limb(Part first, BoneIndex upper, BoneIndex lower, BoneIndex end) {
    if (!lower && upper)
      lower =
          end && parent(end) != upper && descends_from(bones_, end, upper) ? parent(end) : child(upper, true);
    if (!lower && end && !upper && parent(parent(parent(end)))) lower = parent(end);
    if (!upper) upper = parent(lower);
    if (!end) end = child(lower);
    body_[first] = upper;
    body_[first + 1] = lower;
    body_[first + 2] = end;
  }

  void find_leg(Side side) {
    BoneIndex upper = named(Word::thigh, side), lower = named(Word::shin, side);
    const BoneIndex leg = named(Word::leg, side), end = named(Word::foot, side);
    // "Leg" is the shin beside "UpLeg", and the thigh beside "Knee". "Hip" is the thigh only for want of
    // another.
    if (!lower && (upper || (parent(end) == leg && word(parent(leg)) == Word::hip))) lower = leg;
    if (!upper && lower != leg) upper = leg;
    if (!upper && !lower) upper = named(Word::hip, side);
    set_limb(part(side, upper_leg), upper, lower, end);
    const BoneIndex ankle = body_[part(side, foot)];
    if (!ankle) return;
    // Some call the ball of the foot its "Foot", below an "Ankle".
    const BoneIndex toe = named(Word::toe, side, ankle);
    body_[part(side, toes)] = toe ? toe : child(ankle);
  }

  void find_arm(Side side) {
    BoneIndex upper = named(Word::arm, side), collar = named(Word::collar, side);
    // "Shoulder" is the collar bone beside "Arm", and the upper arm beside "Elbow".
    BoneIndex& shoulder_is = upper ? collar : upper;
    if (!shoulder_is) shoulder_is = named(Word::shoulder, side);
    set_limb(part(side, upper_arm), upper, named(Word::forearm, side), named(Word::hand, side));
    body_[part(side, shoulder)] = collar;
    const BoneIndex wrist = body_[part(side, hand)];
    for (std::size_t finger = 0; wrist && finger < 5; ++finger) {
      BoneIndex bone = named(static_cast<Word>(static_cast<std::size_t>(Word::thumb) + finger), side, wrist);
      // A finger of one bone is a marker on a glove, and tells nothing of the grip.
      if (!child(bone, true)) continue;
      for (std::size_t i = 0; i < 3; ++i, bone = child(bone, true))
        body_[part(side, thumb + 3 * finger + i)] = bone;
    }
  }

  BoneIndex find_head() const {
    if (const BoneIndex skull = named(Word::head, {})) return skull;
    // Rigify numbers the whole column from the hips to the head as its spine.
    const BoneIndex nape = named(Word::neck, {});
    BoneIndex last = nape ? nape : named(Word::torso, {});
    int count = 1;
    for (; child(last, true); last = child(last, true)) ++count;
    return count >= (nape ? 2 : 6) ? last : BoneIndex();
  }

  BoneIndex find_hips(BoneIndex top) const {
    const BoneIndex legs = fork(upper_leg, upper_leg), meeting = common_ancestor(legs, top);
    if (!legs) return named(Word::pelvis, {});
    for (BoneIndex bone = meeting; bone; bone = parent(bone)) {
      if (word(bone) == Word::pelvis) return bone;
    }
    // Where the legs hang from a root on the floor, the hips are the bone of the trunk that is nearest to
    // them.
    const BoneIndex thigh = body_[part(body_[part(left, upper_leg)] ? left : right, upper_leg)];
    const auto gap = [&](BoneIndex bone) {
      return bone ? std::fabs(position(bone).y - position(thigh).y) : INFINITY;
    };
    if (meeting && gap(meeting) < 0.7F * std::fabs(position(thigh).y) && parent(meeting)) return meeting;
    BoneIndex best = meeting;
    for (BoneIndex bone = top; bone && bone != meeting; bone = parent(bone)) {
      const bool on_floor =
          !meeting || word(meeting) == Word::root || position(meeting).y < 0.3F * position(thigh).y;
      if (on_floor && gap(bone) <= gap(best)) best = bone;
    }
    return best;
  }

  void find_trunk() {
    body_[head] = find_head();
    BoneIndex top = fork(shoulder, upper_arm);
    // Biped hangs its collar bones from the neck.
    while (word(top) == Word::neck) top = parent(top);
    const bool arms_on_trunk =
        top &&
        (!body_[head] || word(top) == Word::torso ||
         (descends_from(bones_, body_[head], top) && top != fork(upper_leg, upper_leg) && parent(top)));
    if (!arms_on_trunk && body_[head]) {
      top = parent(body_[head]);
      if (word(body_[head]) == Word::torso) top = parent(parent(top));
      while (word(top) == Word::neck) top = parent(top);
    }
    if (!top) top = named(Word::torso, {});
    const BoneIndex pelvis = body_[hips] = find_hips(top);
    std::vector<BoneIndex> back;
    for (BoneIndex bone = top; bone && bone != pelvis; bone = parent(bone)) {
      if (descends_from(bones_, bone, pelvis) ? word(bone) != Word::pelvis : word(bone) == Word::torso)
        back.push_back(bone);
    }
    if (!back.empty()) body_[spine] = back.back();
    if (back.size() > 1) body_[chest] = back[(back.size() - 1) / 2];
    if (back.size() > 2) body_[upper_chest] = back.front();
    for (BoneIndex bone = parent(body_[head]); bone && bone != top && descends_from(bones_, bone, top);
         bone = parent(bone)) {
      body_[neck] = bone;
    }
  }

  Bones bones_;
  std::vector<Matrix> rest_;
  std::vector<Meaning> meanings_;
  Body body_;
};

}  // namespace

Body guess_body(const Model& model) {
  Body stated;
  for (const auto& [name, bone] : model.humanoid) {
    if (const Part found = find_part(name); found != no_part) stated[found] = bone;
  }
  Body body = model.humanoid.empty() ? Guesser(model.bones, read_names(model)).guess() : stated;
  if (model.humanoid.empty() && !body.has_limb()) {
    if (const Body shaped = Guesser(model.bones, read_shape(model)).guess(); shaped.has_limb()) body = shaped;
  }
  for (Part i = 0; i < part_count; ++i) {
    if (body.part_of(body[i]) != i) body[i] = {};
  }
  return body;
}

}  // namespace lissom::retargeting

std::vector<lissom::HumanoidBone> lissom::guess_humanoid(const Model& model) {
  if (!model.humanoid.empty()) return model.humanoid;
  const retargeting::Body body = retargeting::guess_body(model);
  return body.has_limb() ? body.listed() : std::vector<HumanoidBone>();
}

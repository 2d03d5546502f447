#include "authoring/shape/shape.hpp"

#include <algorithm>

namespace lissom::retargeting {
namespace {

using Chain = std::vector<BoneIndex>;

/// Two chains from one bone, of the same build and ending at the same height.
struct Twins {
  BoneIndex fork;
  std::array<Chain, 2> chains;
  float length = 0;
};

class ShapeReader {
 public:
  explicit ShapeReader(const Model& model)
      : rest_(rest_matrices(model.bones)),
        children_(rest_.size()),
        reach_(rest_.size()),
        meanings_(rest_.size()) {
    std::vector<bool> counts(rest_.size(), model.skins.empty());
    for (const ModelSkin& skin : model.skins) {
      for (const BoneIndex joint : skin.joints) counts[joint.value] = true;
    }
    for (std::size_t i = rest_.size(); i-- > 0;) {
      const BoneIndex bone(i), parent = model.bones[i].parent;
      if (!parent || (!counts[i] && children_[i].empty())) continue;
      children_[parent.value].push_back(bone);
      reach_[parent.value] = std::max(reach_[parent.value], reach_through(parent, bone));
    }
  }

  std::vector<Meaning> read() {
    const std::vector<Twins> twins = find_twins();
    Twins legs, arms;
    for (const Twins& pair : twins) {
      const bool hangs = at(pair.chains[0].front()).y - end_height(pair) > 0.6F * pair.length;
      if (hangs && (!legs.fork || end_height(pair) < end_height(legs))) legs = pair;
    }
    if (!legs.fork) return meanings_;
    const Vec3 seat = (at(legs.chains[0][0]) + at(legs.chains[1][0])) * 0.5F;
    for (const Twins& pair : twins) {
      const Vec3 back = at(pair.fork) - seat;
      const bool on_chest = back.y > 0.15F * legs.length && normalized(back).y > 0.8F;
      if (on_chest && pair.length > std::max(arms.length, 0.4F * legs.length)) arms = pair;
    }
    if (!arms.fork) return meanings_;

    // Toes point ahead. Without any, the body faces +Z as glTF asks.
    Vec3 ahead;
    for (const Chain& leg : legs.chains) ahead = ahead + at(leg.back()) - at(leg[limb_start(leg) + 2]);
    const Vec3 leftward =
        cross({0, 1, 0}, length(ahead * Vec3{1, 0, 1}) > 0.02F * legs.length ? ahead : Vec3{0, 0, 1});
    name_limbs(legs, leftward, {Word::none, Word::thigh, Word::shin, Word::foot});
    name_limbs(arms, leftward, {Word::collar, Word::arm, Word::forearm, Word::hand});
    name_head(arms);
    return meanings_;
  }

 private:
  Vec3 at(BoneIndex bone) const { return column(rest_[bone.value], 3); }
  float reach_through(BoneIndex parent, BoneIndex child) const {
    return length(at(child) - at(parent)) + reach_[child.value];
  }
  float end_height(const Twins& pair) const { return at(pair.chains[0].back()).y; }

  /// The longest way down from a bone.
  Chain chain_from(BoneIndex bone) const {
    Chain chain{bone};
    while (!children_[bone.value].empty()) {
      bone = std::ranges::max(children_[bone.value], {},
                              [&](BoneIndex child) { return reach_through(chain.back(), child); });
      chain.push_back(bone);
    }
    return chain;
  }

  std::vector<Twins> find_twins() const {
    std::vector<Twins> twins;
    for (std::size_t i = 0; i < children_.size(); ++i) {
      Chain tops = children_[i];
      std::ranges::stable_sort(tops, {}, [&](BoneIndex top) { return reach_[top.value]; });
      for (std::size_t k = 1; k < tops.size(); ++k) {
        const float reach = reach_[tops[k].value];
        if (!(reach_[tops[k - 1].value] > 0.95F * reach)) continue;
        Twins pair{BoneIndex(i), {chain_from(tops[k - 1]), chain_from(tops[k])}, reach};
        const auto& [one, other] = pair.chains;
        const Vec3 apart = at(one.back()) - at(other.back());
        if (one.size() >= 3 && other.size() >= 3 && std::fabs(apart.y) < 0.3F * length(apart))
          twins.push_back(std::move(pair));
      }
    }
    return twins;
  }

  /// A limb's two segments are the longest two in a row.
  std::size_t limb_start(const Chain& chain) const {
    const auto size = [&](std::size_t i) {
      return length(at(chain[i + 1]) - at(chain[i])) * length(at(chain[i + 2]) - at(chain[i + 1]));
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i + 2 < chain.size(); ++i) best = size(i) > size(best) ? i : best;
    return best;
  }

  /// `words` are for the bone before the limb, if there is one, and for the limb's three joints.
  void name_limbs(const Twins& pair, Vec3 leftward, const std::array<Word, 4>& words) {
    const bool first_is_left = dot(at(pair.chains[0].back()) - at(pair.chains[1].back()), leftward) > 0;
    for (const Side side : sides) {
      const Chain& chain = pair.chains[(side == left) == first_is_left ? 0 : 1];
      const std::size_t start = limb_start(chain);
      for (std::size_t i = start > 0 ? 0 : 1; i < words.size(); ++i)
        meanings_[chain[start + i - 1].value] = {words[i], side};
    }
  }

  /// The head is the second bone of whatever rises highest between the arms, or the first if there is no
  /// neck.
  void name_head(const Twins& arms) {
    BoneIndex top;
    for (const BoneIndex child : children_[arms.fork.value]) {
      if (child != arms.chains[0][0] && child != arms.chains[1][0] &&
          at(child).y > at(top ? top : arms.fork).y)
        top = child;
    }
    if (!top) return;
    const std::vector<BoneIndex>& above = children_[top.value];
    meanings_[(above.size() == 1 ? above[0] : top).value].word = Word::head;
  }

  std::vector<Matrix> rest_;
  std::vector<Chain> children_;
  std::vector<float> reach_;  ///< The length of the longest way down from each bone.
  std::vector<Meaning> meanings_;
};

}  // namespace

std::vector<Meaning> read_shape(const Model& model) { return ShapeReader(model).read(); }

}  // namespace lissom::retargeting

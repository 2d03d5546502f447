#include "authoring/starter/loose_parts.hpp"

#include <algorithm>
#include <optional>

#include "authoring/names/bone_names.hpp"

namespace lissom::starter {
namespace {

struct LooseWord {
  std::string_view word;
  LooseKind kind{};
};

/// The first that a name has counts, so a "hair_tail" is hair and a "coat_tail" is part of a coat.
constexpr LooseWord loose_words[] = {
    {"ribbon", LooseKind::pendant},   {"earring", LooseKind::pendant}, {"pendant", LooseKind::pendant},
    {"necklace", LooseKind::pendant}, {"tassel", LooseKind::pendant},  {"scarf", LooseKind::pendant},
    {"hair", LooseKind::hair},        {"ponytail", LooseKind::hair},   {"pigtail", LooseKind::hair},
    {"twintail", LooseKind::hair},    {"braid", LooseKind::hair},      {"bang", LooseKind::hair},
    {"fringe", LooseKind::hair},      {"ahoge", LooseKind::hair},      {"beard", LooseKind::hair},
    {"髪", LooseKind::hair},          {"coattail", LooseKind::skirt},  {"coat", LooseKind::skirt},
    {"skirt", LooseKind::skirt},      {"dress", LooseKind::skirt},     {"robe", LooseKind::skirt},
    {"kilt", LooseKind::skirt},       {"apron", LooseKind::skirt},     {"loincloth", LooseKind::skirt},
    {"スカート", LooseKind::skirt},   {"裙", LooseKind::skirt},        {"cape", LooseKind::cape},
    {"cloak", LooseKind::cape},       {"mantle", LooseKind::cape},     {"マント", LooseKind::cape},
    {"tail", LooseKind::tail},        {"尻尾", LooseKind::tail},       {"しっぽ", LooseKind::tail}};

/// Bones that move no skin of their own.
constexpr std::string_view control_words[] = {"ik",      "pole", "target",   "ctrl",
                                              "control", "mch",  "collider", "socket"};
/// Chains that may hang as hair or a tail does, and are neither.
constexpr std::string_view rigid_words[] = {"jaw",    "tongue",   "chin",     "lip",    "nose",   "ear",
                                            "eye",    "brow",     "cheek",    "horn",   "wing",   "breast",
                                            "bust",   "sword",    "scabbard", "sheath", "weapon", "holster",
                                            "quiver", "backpack", "prop"};
constexpr std::string_view end_words[] = {"end", "nub"};

/// A name in lower case, with a space on each side of each word: "FrontHair_01" gives " front hair ".
std::string spaced_words(std::string_view name) {
  std::string words = " ";
  bool after_lower = false;
  for (const char letter : retargeting::without_namespace(name)) {
    const bool is_upper = letter >= 'A' && letter <= 'Z', is_lower = letter >= 'a' && letter <= 'z';
    const bool is_letter = is_upper || is_lower || static_cast<unsigned char>(letter) > 127;
    if ((!is_letter || (is_upper && after_lower)) && words.back() != ' ') words += ' ';
    if (is_letter) words += is_upper ? static_cast<char>(letter - 'A' + 'a') : letter;
    after_lower = is_lower;
  }
  return words + ' ';
}

/// A long word may be run together with others, as in "skirtback"; a short one would turn up in "escape".
bool has_word(const std::string& words, std::string_view word) {
  const auto has = [&](const std::string& part) { return words.find(part) != std::string::npos; };
  if (word.size() > 4 || static_cast<unsigned char>(word[0]) > 127) return has(std::string(word));
  if (word == "hair") return has("hair") && !has("chair");
  return has(fmt::format(" {} ", word)) || has(fmt::format(" {}s ", word));
}

bool has_any(const std::string& words, std::span<const std::string_view> list) {
  return std::ranges::any_of(list, [&](std::string_view word) { return has_word(words, word); });
}

class LooseFinder {
 public:
  LooseFinder(const RestRig& rig, const BodyParts& body)
      : rig_(rig),
        bones_(rig.model().bones),
        body_(body),
        height_(body_height(rig, body)),
        notes_(bones_.size()) {
    for (const auto& [part, bone] : body) {
      notes_[bone.value].part = part;
      for (BoneIndex above = bone; above; above = bones_[above.value].parent)
        notes_[above.value].is_body = true;
    }
    for (const ModelSkin& skin : rig.model().skins) {
      for (const BoneIndex joint : skin.joints) notes_[joint.value].is_joint = true;
    }
  }

  std::vector<LoosePart> find() {
    for (std::size_t i = 0; i < bones_.size(); ++i) consider(BoneIndex(i));
    // One or two chains that hang from the hips are as likely to be a scabbard as a skirt.
    const auto is_guessed_skirt = [](const LoosePart& part) {
      return part.kind == LooseKind::skirt && part.word.empty();
    };
    if (std::ranges::count_if(found_, is_guessed_skirt) < 3) std::erase_if(found_, is_guessed_skirt);
    return std::move(found_);
  }

 private:
  struct Notes {
    std::string_view part;            ///< Of the body: its own, or that of the nearest bone above it.
    const LooseWord* word = nullptr;  ///< Its own, or that of the bone that it hangs from.
    bool is_body = false, is_joint = false;
    bool is_taken = false;  ///< It, or a bone above it, starts a chain or is a control.
    bool is_rigid = false;
  };

  /// Its parent has been considered.
  void consider(BoneIndex bone) {
    Notes& own = notes_[bone.value];
    const BoneIndex parent = bones_[bone.value].parent;
    if (!parent) return;
    const Notes& above = notes_[parent.value];
    if (own.part.empty()) own.part = above.part;
    own.is_taken = above.is_taken;
    if (own.is_body || own.is_taken) return;
    const std::string& name = bones_[bone.value].name;
    const std::string words = spaced_words(name);
    own.is_taken = has_any(words, control_words);
    own.is_rigid = above.is_rigid || has_any(words, rigid_words) || retargeting::is_named_as_twist(name) ||
                   retargeting::read_name(name).word != retargeting::Word::none;
    const auto* word =
        std::ranges::find_if(loose_words, [&](const LooseWord& each) { return has_word(words, each.word); });
    if (word != std::end(loose_words)) own.is_rigid = false;
    own.word = word != std::end(loose_words) ? word : own.is_rigid ? nullptr : above.word;
    // A bone that several strands hang from is their root, and stays on the animation.
    const std::vector<BoneIndex>& children = rig_.children(bone);
    const bool is_root =
        children.size() > 1 ||
        (children.size() == 1 && length(rig_.origin(children[0]) - rig_.origin(bone)) < 1e-4F);
    if (own.is_taken || is_root || (own.word == nullptr && (own.is_rigid || is_mid_chain(parent)))) return;

    LoosePart part = trace(bone);
    const std::optional<LooseKind> kind = own.word != nullptr ? kind_by_name(part) : kind_by_shape(part);
    if (!kind) return;
    part.kind = *kind;
    part.word = own.word != nullptr ? own.word->word : "";
    found_.push_back(std::move(part));
    own.is_taken = true;
  }

  /// Whether the bone was the top of the same line of bones, which was not taken.
  bool is_mid_chain(BoneIndex bone) const {
    const std::vector<BoneIndex>& children = rig_.children(bone);
    return !notes_[bone.value].is_body && children.size() == 1 &&
           length(rig_.origin(children[0]) - rig_.origin(bone)) >= 1e-4F;
  }

  LoosePart trace(BoneIndex top) const {
    LoosePart part{.top = top, .end = top};
    BoneIndex last = top;
    bool forks = false;
    while (!rig_.children(last).empty()) {
      forks = forks || rig_.children(last).size() > 1;
      part.end = std::exchange(last, rig_.children(last)[0]);
      part.points.push_back(rig_.origin(last));
    }
    // A last bone that moves nothing only marks where the chain ends.
    const ModelBone& leaf = bones_[last.value];
    if (!leaf.bounds.empty() && (last == top || !has_any(spaced_words(leaf.name), end_words))) {
      part.end = last;
      part.points.push_back(rig_.point(last, leaf.bounds.min + leaf.bounds.max));
    }
    if (forks) part.end = {};
    return part;
  }

  std::optional<LooseKind> kind_by_name(const LoosePart& part) const {
    const Notes& own = notes_[part.top.value];
    LooseKind kind = own.word->kind;
    if (own.part == "head" && kind != LooseKind::pendant) kind = LooseKind::hair;
    if (part.points.empty() || !(length(part.points.back() - rig_.origin(part.top)) > 1e-3F))
      return std::nullopt;
    // A lone bone with hair on it is a whole hairdo, and a lone mesh on the hips is a whole skirt.
    const bool is_lone = rig_.children(part.top).empty();
    if (is_lone && (kind == LooseKind::hair || (kind != LooseKind::cape && !own.is_joint)))
      return std::nullopt;
    return kind;
  }

  std::optional<LooseKind> kind_by_shape(const LoosePart& part) const {
    const std::string_view on = notes_[part.top.value].part;
    if (height_ == 0 || part.points.size() < 2 || !part.end || on.empty()) return std::nullopt;
    const Vec3 forward = normalized(rig_.model().forward, {0, 0, 1});
    const Vec3 reach = part.points.back() - rig_.origin(part.top), way = normalized(reach, {});
    const float behind = dot(rig_.origin(body_.find(on)->second) - part.points.back(), forward) / height_;
    if (!(length(reach) > 0.08F * height_)) return std::nullopt;
    if (on == "head")
      return way.y < 0.3F && dot(way, forward) < 0.3F ? std::optional(LooseKind::hair) : std::nullopt;
    const bool hangs = way.y < -0.7F;
    if (on == "hips" || on == "spine") {
      if (hangs) return LooseKind::skirt;
      return dot(way, forward) < -0.5F && behind > 0.1F ? std::optional(LooseKind::tail) : std::nullopt;
    }
    const bool is_on_back = on == "chest" || on == "upperChest" || on == "neck" || on.ends_with("Shoulder");
    return is_on_back && hangs && behind > 0.02F ? std::optional(LooseKind::cape) : std::nullopt;
  }

  const RestRig& rig_;
  const std::vector<ModelBone>& bones_;
  const BodyParts& body_;
  float height_;
  std::vector<Notes> notes_;
  std::vector<LoosePart> found_;
};

}  // namespace

float body_height(const RestRig& rig, const BodyParts& body) {
  const auto head = body.find("head"), hips = body.find("hips");
  if (head == body.end() || hips == body.end()) return 0;
  float lowest = rig.origin(hips->second).y;
  for (const auto& [part, bone] : body) lowest = math::min(lowest, rig.origin(bone).y);
  const Vec3 trunk = rig.origin(head->second) - rig.origin(hips->second);
  return 1.12F * (rig.origin(hips->second).y - lowest + length(trunk));
}

std::vector<LoosePart> find_loose_parts(const RestRig& rig, const BodyParts& body) {
  return LooseFinder(rig, body).find();
}

}  // namespace lissom::starter

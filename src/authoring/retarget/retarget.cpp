// Choosing how two rigs are matched, and which bone follows which.
#include "lissom/retarget.hpp"

#include <algorithm>

#include "authoring/face/eyes.hpp"
#include "authoring/names/bone_names.hpp"
#include "authoring/raw/checks.hpp"
#include "authoring/retarget/by_name.hpp"
#include "authoring/retarget/curves.hpp"
#include "authoring/retarget/fidelity.hpp"
#include "authoring/retarget/transfer.hpp"
#include "base/float_mode.hpp"
#include "base/names.hpp"
#include "base/try.hpp"
#include "lissom/clip_edit.hpp"

namespace lissom {
namespace retargeting {
namespace {

/// `parts` are suggested too, where a part's name would do.
Result<BoneIndex> find_bone(Bones bones, std::string_view name, std::string_view where,
                            const Body& parts = {}) {
  Suggestion suggestion(name);
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (bones[i].name == name) return BoneIndex(i);
  }
  for (const ModelBone& bone : bones) suggestion.consider(bone.name);
  const std::vector<HumanoidBone> listed = parts.listed();
  for (const HumanoidBone& played : listed) suggestion.consider(played.part);
  return suggestion.not_found("bone").in(where);
}

/// In a mirrored model the bones named left are on the right.
Body as_seen(const Model& model) {
  Body body = guess_body(model);
  if (body[hips] && determinant(rest_matrices(model.bones)[body[hips].value]) < 0) {
    std::swap_ranges(&body[part(left, 0)], &body[part(right, 0)], &body[part(right, 0)]);
  }
  return body;
}

class Matcher {
 public:
  Matcher(const Model& from, const Model& target, const RetargetOptions& options)
      : source_(options.source ? *options.source : from),
        target_(target),
        clips_(from.clips),
        options_(options),
        source_body_(as_seen(source_)),
        target_body_(as_seen(target)),
        named_(match_names(source_.bones, target.bones)),
        chosen_(target.bones.size()),
        animated_(source_.bones.size()) {
    const BoneNames names = index_names(source_.bones);
    for (const RawClip& clip : clips_) {
      for (const BoneTrack& track : clip.tracks) {
        has_tracks_ = true;
        if (const auto found = names.find(track.bone); found != names.end())
          animated_[found->second.value] = true;
      }
    }
  }

  Result<Retargeted> run() {
    const Body guessed = source_body_;
    LISSOM_TRY(read_corrections());
    LISSOM_TRY(read_offsets());
    LISSOM_LET(reference, read_reference());
    LISSOM_LET(result, move_bones(reference));
    for (RawClip& clip : result.clips) {
      for (const TurnOffset& offset : offsets_) {
        if (result.method != RetargetMethod::by_pose || !is_on_body(offset))
          apply_offset(clip, target_.bones, offset);
      }
    }
    if (result.method != RetargetMethod::same_rig) {
      result.warnings = find_faults({source_.bones, witness(guessed), clips_},
                                    {target_.bones, unaltered_body(), result.clips});
    }
    face::apply_gaze(result.clips, target_);
    LISSOM_TRY(bind_curves(result.clips, target_, options_.curves));
    return std::move(result);
  }

 private:
  Result<Retargeted> move_bones(const ModelPose& reference) {
    const bool humanoid = source_body_.has_limb() && target_body_.has_limb();
    Partners by_name = corrected(named_);
    // Humanoids of different makes often share "Hips", "Neck" and "Head", so it is the limbs that must agree.
    bool same_names = true;
    for (Part i = trunk_parts; humanoid && i < part_count; ++i) {
      if (source_body_[i] && target_body_[i] && limb_of(i) < thumb)
        same_names &= std::ranges::find(named_, source_body_[i]) != named_.end();
    }
    if (!options_.translation.empty()) return copy(by_name, RetargetMethod::by_name);
    if (!has_tracks_) return copy(by_name, RetargetMethod::same_rig);
    const Likeness likeness =
        same_names ? compare_rigs(source_.bones, target_.bones, by_name, animated_) : Likeness::unlike;
    if (likeness == Likeness::same_rig && !(humanoid && legs_differ()))
      return copy(by_name, RetargetMethod::same_rig);
    if (!humanoid) source_body_ = target_body_ = {};
    Stance from(source_, source_body_, clips_, reference), to(target_, target_body_, target_.clips);
    if (likeness != Likeness::unlike && !(humanoid && to.upright))
      return copy(by_name, RetargetMethod::by_name);
    if (from.on_all_fours() && to.on_all_fours()) {
      from.stand_at_rest();
      to.stand_at_rest();
    }
    return transfer(from, to, humanoid ? corrected(match_bodies()) : by_name);
  }

  /// Two rigs that are alike in all else still need their feet planted anew.
  bool legs_differ() const {
    for (const Part joint :
         {part(left, lower_leg), part(left, foot), part(right, lower_leg), part(right, foot)}) {
      const BoneIndex theirs = source_body_[joint], ours = target_body_[joint];
      if (!theirs || !descends_from(target_.bones, ours, target_body_[joint - 1])) continue;
      const float from = length(source_.bones[theirs.value].rest.translation),
                  to = length(target_.bones[ours.value].rest.translation);
      if (from > 0 && std::fabs(from - to) > 0.03F * to) return true;
    }
    return false;
  }

  Status read_corrections() {
    for (const auto& [key, value] : options_.map) {
      BoneIndex partner;
      if (!value.empty()) {
        LISSOM_LET(found, find_bone(source_.bones, value, "\"map\": in the animation's file"));
        partner = found;
      }
      const Result<BoneIndex> bone = find_bone(target_.bones, key, "\"map\": in the model", target_body_);
      const Part played = bone ? target_body_.part_of(*bone) : find_part(key);
      if (!bone && played == no_part) return bone.error();
      const bool is_news = !partner || played == no_part || source_body_[played] != partner;
      if (played != no_part && partner) {
        std::ranges::replace(source_body_, partner, BoneIndex());
        source_body_[played] = partner;
      }
      // Where only the source was recognised, the map tells which of the target's bones plays what.
      if (const Part given = source_body_.part_of(partner);
          played == no_part && given != no_part && !target_body_[given])
        target_body_[given] = *bone;
      if (const BoneIndex own = bone ? *bone : target_body_[played]) {
        corrections_.emplace_back(own, partner);
        chosen_[own.value] = is_news;
      }
    }
    return {};
  }

  Status read_offsets() {
    for (const auto& [key, turn] : options_.offsets) {
      const Result<BoneIndex> bone = find_bone(target_.bones, key, "\"offsets\"", target_body_);
      const Part played = find_part(key);
      if (!bone && (played == no_part || !target_body_[played])) return bone.error();
      if (!is_finite(turn))
        return Error(ErrorCode::bad_argument, "the offset of ", Quoted{key}, " is not finite");
      offsets_.push_back({bone ? *bone : target_body_[played], normalized(turn)});
    }
    return {};
  }

  /// Whether IK has to know of it.
  bool is_on_body(const TurnOffset& offset) const {
    const Part played = target_body_.part_of(offset.bone);
    return played != no_part && !is_finger(played);
  }

  /// Empty if none is given.
  Result<ModelPose> read_reference() const {
    if (options_.reference == nullptr) return ModelPose();
    const RawClip& clip = *options_.reference;
    LISSOM_TRY(validate(clip));
    const BoneNames names = index_names(source_.bones);
    if (std::ranges::none_of(clip.tracks,
                             [&](const BoneTrack& track) { return names.contains(track.bone); })) {
      return Error(ErrorCode::bad_input, "\"reference\": clip ", Quoted{clip.name},
                   " moves none of this rig's bones");
    }
    if (!(options_.reference_time >= 0 && options_.reference_time <= clip.duration + 1e-3F)) {
      return Error(ErrorCode::bad_input, "\"reference\": ", options_.reference_time, " s is outside clip ",
                   Quoted{clip.name}, ", which ends at ", clip.duration, " s");
    }
    return model_pose(source_.bones, BoundClip(clip, source_.bones, names), options_.reference_time);
  }

  /// The source's body to measure against. A map that takes a bone from another limb is likelier to be wrong
  /// than the guess is.
  Body witness(const Body& guessed) const {
    const auto region = [](Part played) {
      return is_limb(played) ? part(side_of(played), limb_of(played) < shoulder ? upper_leg : shoulder)
                             : Part{hips};
    };
    Body body = source_body_;
    for (Part i = 0; i < part_count; ++i) {
      const Part was = guessed.part_of(body[i]);
      if (guessed[i] && (!body[i] || (was != no_part && region(was) != region(i)))) body[i] = guessed[i];
    }
    return body;
  }

  /// The target's body without the parts that the user holds at rest or turns further, and those below them.
  Body unaltered_body() const {
    Body body = target_body_;
    const auto leave_out = [&](BoneIndex top) {
      std::ranges::replace_if(
          body, [&](BoneIndex bone) { return descends_from(target_.bones, bone, top); }, BoneIndex());
    };
    for (const auto& [bone, partner] : corrections_) {
      if (!partner) leave_out(bone);
    }
    for (const TurnOffset& offset : offsets_) leave_out(offset.bone);
    return body;
  }

  Partners corrected(Partners partners) const {
    for (const auto& [bone, partner] : corrections_) partners[bone.value] = partner;
    return partners;
  }

  /// The bone above the hips that travels in a rig's clips, or else one named as a root.
  static BoneIndex root_of(Bones bones, const Body& body, std::span<const RawClip> clips) {
    if (!body[hips]) return {};
    const BoneIndex above = bones[body[hips].value].parent, moving = find_motion_bone(bones, clips);
    if (descends_from(bones, above, moving)) return moving;
    BoneIndex root = above;
    while (root && read_name(bones[root.value].name).word != Word::root) root = bones[root.value].parent;
    return root;
  }

  Partners match_bodies() const {
    Partners partners(target_.bones.size());
    // Bones that carry no part, such as hair, tails and sockets, follow their namesakes.
    for (std::size_t i = 0; i < partners.size(); ++i) {
      if (named_[i] && animated_[named_[i].value] && !target_body_.carries(target_.bones, BoneIndex(i)) &&
          !source_body_.carries(source_.bones, named_[i])) {
        partners[i] = named_[i];
      }
    }
    for (Part i = 0; i < part_count; ++i) {
      if (target_body_[i]) partners[target_body_[i].value] = source_body_[i];
    }
    // However many bones each back has, the one that carries the arms follows the one that carries the arms.
    const Part top = target_body_.above(neck), source_top = source_body_.above(neck);
    if (top != no_part && top != hips && source_top != no_part)
      partners[target_body_[top].value] = source_body_[source_top];
    const BoneIndex root = root_of(target_.bones, target_body_, target_.clips),
                    source_root = root_of(source_.bones, source_body_, clips_);
    if (root && source_root && source_root == find_motion_bone(source_.bones, clips_) &&
        on_floor(source_, source_root, source_body_) && on_floor(target_, root, target_body_)) {
      partners[root.value] = source_root;
    }
    return partners;
  }

  static bool on_floor(const Model& model, BoneIndex root, const Body& body) {
    const ModelPose rest = rest_matrices(model.bones);
    return position(rest, root).y < 0.3F * position(rest, body[hips]).y;
  }

  Result<Retargeted> start(const Partners& partners, RetargetMethod method) const {
    Retargeted result{method};
    bool moves = false;
    for (std::size_t i = 0; i < partners.size(); ++i) {
      if (!partners[i]) continue;
      const Part played = method == RetargetMethod::by_pose ? target_body_.part_of(BoneIndex(i)) : no_part;
      result.pairs.push_back({target_.bones[i].name, source_.bones[partners[i].value].name,
                              played == no_part ? "" : part_name(played)});
      moves = moves || animated_[partners[i].value] || method == RetargetMethod::by_pose;
    }
    if (moves || !has_tracks_) return result;
    const auto first = static_cast<std::size_t>(std::ranges::find(animated_, true) - animated_.begin());
    return Error(ErrorCode::bad_input,
                 "none of the bones that it moves is the model's, by name or as a part of a humanoid; pair "
                 "them with \"map\", as in {",
                 Quoted{target_.bones.back().name}, ": ",
                 Quoted{source_.bones[first % animated_.size()].name}, "}");
  }

  Result<Retargeted> copy(const Partners& partners, RetargetMethod method) const {
    const auto others = options_.translation.find("*");
    const bool adapts = method == RetargetMethod::by_name && options_.translation.empty();
    std::vector modes(partners.size(), others != options_.translation.end() ? others->second
                                       : adapts ? TranslationMode::orient_and_scale
                                                : TranslationMode::animation);
    for (const auto& [name, mode] : options_.translation) {
      if (name == "*") continue;
      LISSOM_LET(bone, find_bone(target_.bones, name, "\"translation\""));
      modes[bone.value] = mode;
    }
    LISSOM_LET(result, start(partners, method));
    // An FBX take leaves out the bones that hold still, in whatever pose the file was saved with.
    const bool from_source_rest = options_.source || source_.format == "FBX";
    for (const RawClip& clip : clips_)
      result.clips.push_back(
          copy_tracks(clip, source_.bones, target_.bones, partners, modes, from_source_rest));
    return std::move(result);
  }

  Result<Retargeted> transfer(const Stance& from, const Stance& to, const Partners& partners) const {
    LISSOM_LET(result, start(partners, RetargetMethod::by_pose));
    Pairing pairing{from, to, partners, chosen_, offsets_};
    std::erase_if(pairing.offsets, [&](const TurnOffset& offset) { return !is_on_body(offset); });
    const Transfer mover(pairing);
    ImportBudget budget;
    for (const RawClip& clip : clips_) {
      LISSOM_LET(moved, mover.apply(clip, options_.contacts, budget));
      result.clips.push_back(std::move(moved));
    }
    return std::move(result);
  }

  const Model &source_, &target_;
  std::span<const RawClip> clips_;
  const RetargetOptions& options_;
  Body source_body_, target_body_;
  Partners named_;
  std::vector<std::pair<BoneIndex, BoneIndex>> corrections_;
  std::vector<TurnOffset> offsets_;
  std::vector<bool> chosen_, animated_;
  bool has_tracks_ = false;
};

}  // namespace
}  // namespace retargeting

Result<Retargeted> retarget(const Model& from, const Model& target, const RetargetOptions& options) {
  if (target.bones.empty() || (options.source ? *options.source : from).bones.empty())
    return Error(ErrorCode::bad_argument, "a rig to retarget has no bones");
  LISSOM_TRY(check_bones(target));
  LISSOM_TRY(check_bones(options.source ? *options.source : from));
  const StandardFloatMode float_mode;
  try {
    return retargeting::Matcher(from, target, options).run();
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, "out of memory");
  }
}

}  // namespace lissom

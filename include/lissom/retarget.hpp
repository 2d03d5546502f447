#pragma once
// Clips from one rig on another; see docs/retargeting.md. Part of lissom::authoring. The calls keep nothing,
// and may be made on any thread with models from import_model.
#include "lissom/detail/push_macros.hpp"

#include <map>
#include <optional>

#include "lissom/model.hpp"

namespace lissom {

/// Where a bone's translation comes from, when rigs are matched by name.
enum class TranslationMode : std::uint8_t {
  animation,         ///< The clip's, as it is.
  skeleton,          ///< The target's rest pose.
  scaled,            ///< The clip's, times the ratio of the bone's two rest lengths.
  relative,          ///< The target's rest, plus the clip's offset from the source's rest.
  orient_and_scale,  ///< Scaled, and turned as the bone's two rest directions differ.
};

struct RetargetOptions {
  /// Corrections to the guessed map. A key is a bone of the target or a part of the body ("leftHand"); its
  /// value is the source's bone, or empty to leave that bone at rest.
  std::map<std::string, std::string> map;
  /// By the target's bones; "*" stands for the others. Any entry makes the rigs be matched by name.
  std::map<std::string, TranslationMode> translation;
  /// The rig that the clips were made on, if their own file lacks its rest pose. Not owned; may be null.
  const Model* source = nullptr;
  /// A clip on the source's bones that at `reference_time` stands upright with its feet flat. That frame then
  /// takes the place of the source's rest pose, where rigs are matched by pose. Not owned; may be null.
  const RawClip* reference = nullptr;
  float reference_time = 0;
  /// Further turns of the target's bones or parts, each about the bone's own axes.
  std::map<std::string, Quat> offsets;
  /// The target's curves to the clips', where their names do not tell.
  std::map<std::string, std::string> curves;
  /// Gives clips that are matched by pose the source's foot contacts, as curves such as "contact/leftFoot".
  bool contacts = false;
};

enum class RetargetMethod : std::uint8_t {
  same_rig,  ///< The keys are unchanged.
  by_name,   ///< Rotations are unchanged, and translations follow their modes.
  by_pose,   ///< Each bone turns in model space as its partner does, from a pose that both rigs are put in.
};

struct BonePair {
  std::string target, source;
  std::string part;  ///< VRM's name for the part of the body, if it is one.
};

struct Retargeted {
  RetargetMethod method = RetargetMethod::same_rig;
  std::vector<BonePair> pairs;  ///< In the order of the target's bones.
  std::vector<RawClip> clips;   ///< In the source's order, with their names and curves.
  /// Where the result is far from the source in posture, or its planted feet slide.
  std::vector<std::string> warnings;
};

/// Brings all of `from`'s clips onto `target`'s bones. Fails if `options` names a bone, a curve or a time
/// that is not there, or if the clips move bones and none of those has a partner.
LISSOM_API Result<Retargeted> retarget(const Model& from, const Model& target,
                                       const RetargetOptions& options = {});

/// The parts that the file states, or else those guessed from its bones' names and hierarchy. May be empty.
LISSOM_API std::vector<HumanoidBone> guess_humanoid(const Model& model);

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

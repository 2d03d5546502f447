#pragma once
#include "authoring/retarget/poser.hpp"

namespace lissom::retargeting {

struct TurnOffset {
  BoneIndex bone;
  Quat turn;  ///< About the bone's own axes.
};

/// Two rigs, and all that is settled about how one follows the other. The stances must outlast it.
struct Pairing {
  const Stance &source, &target;
  Partners partners;
  std::vector<bool> chosen;  ///< By the target's bones: whether the user's map overrules the guess.
  std::vector<TurnOffset> offsets;

  /// Whether both rigs have the part, and the one follows the other.
  bool follows(Part part) const {
    return target.body[part] && source.body[part] && partners[target.body[part].value] == source.body[part];
  }
  /// The same for a limb's three joints, from `top` on.
  bool follows_limb(Part top) const { return follows(top) && follows(top + 1) && follows(top + 2); }
  /// Takes the source's model space to the target's.
  Quat about_face() const { return target.facing * conjugate(source.facing); }
};

}  // namespace lissom::retargeting

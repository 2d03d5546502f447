#pragma once
#include "authoring/retarget/pairing.hpp"

namespace lissom::retargeting {

/// Makes a back and a neck of any number of bones curve and lean as the source's do.
class TrunkFit {
 public:
  /// The pairing must outlast it.
  explicit TrunkFit(const Pairing& pairing);

  /// Gives each bone within the back or the neck the turn that the source has as far along its own.
  void bend(const ModelPose& from, Posture& posture) const;
  /// Tilts the whole trunk until its line from the hip joints to the shoulders is near the source's. Returns
  /// whether it did.
  bool lean(const ModelPose& from, const ModelPose& to, Posture& posture) const;

 private:
  struct Blend {
    BoneIndex bone, lower, upper;  ///< The last two are the source's.
    float share = 0;               ///< Of the upper one.
  };

  void add_blends(std::span<const BoneIndex> source, std::span<const BoneIndex> target);

  const Pairing& pairing_;
  std::vector<Blend> blends_;
  std::vector<BoneIndex> leaning_;
  Quat own_lean_;  ///< From the source's line to the target's, where the user says that the two stand alike.
};

}  // namespace lissom::retargeting

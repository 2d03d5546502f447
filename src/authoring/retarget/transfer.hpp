#pragma once
#include "authoring/contacts/contacts.hpp"
#include "authoring/import/limits.hpp"
#include "authoring/retarget/arm_clearance.hpp"
#include "authoring/retarget/grounding.hpp"
#include "authoring/retarget/trunk.hpp"
#include "authoring/retarget/twist.hpp"

namespace lissom::retargeting {

/// Turns each of the target's bones away from the T as its partner is turned, and then bends the limbs so
/// that planted feet stay planted and hands that meet still meet.
class Transfer {
 public:
  /// The source's stance must outlast it. Offsets are applied only to the trunk and the limbs.
  explicit Transfer(const Pairing& pairing);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  Result<RawClip> apply(const RawClip& clip, bool with_contacts, ImportBudget& budget) const;

 private:
  using Step = Poser::Step;

  std::vector<Attachment> attach_extra_bones();
  void match_directions();
  float measure_scale() const;
  Vec3 shift_of(const Step& step, const ModelPose& from) const;
  void aim_limbs(const ModelPose& from, Posture& posture) const;
  Posture follow(const ModelPose& from, ModelPose& to) const;
  void plant(const Planting& planting, std::size_t frame, Posture& posture, ModelPose& to) const;
  void add_keys(float time, Posture posture, ModelPose& to, RawClip& clip) const;

  const Stance& source_;
  Stance target_;
  Pairing pairing_;
  TwistBones twists_;
  Poser poser_;
  TrunkFit trunk_;
  ArmClearance arms_;
  std::optional<Grounding> grounding_;  ///< If both rigs walk.
  std::vector<contacts::Foot> feet_;    ///< The source's.
  float scale_ = 1;
};

}  // namespace lissom::retargeting

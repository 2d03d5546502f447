#pragma once
#include "authoring/retarget/pairing.hpp"

namespace lissom::retargeting {

/// The target's twist bones, which spread the roll of a shoulder, a wrist, a hip or an ankle along the limb.
class TwistBones {
 public:
  /// `chosen` bones are left to the user's map. The stance must outlast it.
  TwistBones(const Stance& target, const std::vector<bool>& chosen);

  bool has(BoneIndex bone) const;
  /// Keeps the joints where they are while the bones between them roll, and the twist bones on their limbs.
  std::span<const Attachment> attachments() const { return attachments_; }
  /// `pose` is the posture's. No joint of the body moves.
  void spread(const ModelPose& pose, Posture& posture) const;

 private:
  struct Share {
    BoneIndex bone;
    float roll = 0;  ///< As a part of the joint's, on top of the turn of the segment's own bone.
    Quat rest;       ///< Its turn from the T, relative to that bone's, with no roll.
  };
  struct Segment {
    Part part = 0;
    Vec3 axis;
    std::vector<Share> shares;
  };

  float fraction(Part segment, BoneIndex bone) const;
  Part segment_of(BoneIndex bone) const;
  void add(Segment& segment, BoneIndex bone, float place) const;
  void add_within(Segment& segment, const std::vector<bool>& chosen);

  const Stance& target_;
  std::vector<Segment> segments_;
  std::vector<Attachment> attachments_;
};

}  // namespace lissom::retargeting

#pragma once
// From turns in model space to a pose of the target, whatever its hierarchy.
#include <optional>

#include "authoring/retarget/stance.hpp"

namespace lissom::retargeting {

/// For each of the target's bones, the source's bone that it follows, or none.
using Partners = std::vector<BoneIndex>;

/// A bone that rides on another that is not its parent.
struct Attachment {
  BoneIndex bone, anchor;
  Vec3 offset;  ///< From the anchor, in the T.
};

/// One frame of the target, by bone.
struct Posture {
  std::vector<std::optional<Quat>> turns;  ///< From the T. A bone with none is carried along.
  std::vector<Vec3> shifts;                ///< What each means depends on the bone's Placing.
};

enum class Placing : std::uint8_t {
  by_parent,  ///< At its rest translation.
  by_anchor,  ///< Joined to the part that it belongs to, which the rig does not make its parent.
  sliding,    ///< At its rest translation, plus its shift as the anchor carries that from the T.
  free,       ///< At its shift, in model space.
};

class Poser {
 public:
  struct Step {
    BoneIndex bone, partner, anchor;
    Placing placing = Placing::by_parent;
    Vec3 offset;
  };

  /// The stance must outlast it.
  Poser(const Stance& target, const Partners& partners, std::span<const Attachment> attachments);

  /// One for each bone, after those of its parent and its anchor.
  std::span<const Step> steps() const { return steps_; }

  /// Places the trunk, the legs and the arms down to the hands.
  void place_body(const Posture& posture, ModelPose& pose) const;
  void place_all(const Posture& posture, ModelPose& pose, std::span<Transform> locals) const;

 private:
  Step make_step(BoneIndex bone, const Partners& partners, const std::vector<bool>& added) const;
  Transform place(const Step& step, const Posture& posture, ModelPose& pose) const;

  const Stance& target_;
  std::vector<Step> steps_;
  std::size_t body_steps_ = 0;
};

}  // namespace lissom::retargeting

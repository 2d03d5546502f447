#pragma once
#include "authoring/import/limits.hpp"
#include "authoring/retarget/stance.hpp"

namespace lissom::retargeting {

/// For each of the target's bones, the source's bone that it follows, or none.
using Partners = std::vector<BoneIndex>;

/// Turns each of the target's bones away from the T as its partner is turned, and keeps the feet on the
/// ground.
class Transfer {
 public:
  /// The stances must outlast it.
  Transfer(const Stance& source, const Stance& target, const Partners& partners);

  Result<RawClip> apply(const RawClip& clip, ImportBudget& budget) const;

 private:
  enum class Placing : std::uint8_t {
    by_parent,  ///< At its rest translation.
    by_anchor,  ///< Joined to the part that it belongs to, which the rig does not make its parent.
    sliding,    ///< As by_anchor, plus however its partner moves on the anchor's partner.
    free,       ///< Where its partner goes in model space.
    seated,     ///< The hips of a body with legs.
  };
  struct Step {
    BoneIndex bone, partner, anchor;
    Placing placing = Placing::by_parent;
    bool turns = false;
  };

  void add_steps(const Partners& partners);
  void match_directions();
  float measure_scale() const;
  Vec3 place(const Step& step, const ModelPose& from, const ModelPose& to, Vec3 hips_at) const;
  Quat lifted(BoneIndex bone, const Matrix& placed, float ground) const;
  void pose(const ModelPose& from, Vec3 hips_at, float ground, ModelPose& to,
            std::span<Transform> locals) const;
  void pose_on_ground(const ModelPose& from, ModelPose& to, std::span<Transform> locals) const;

  const Stance& source_;
  Stance target_;
  Partners partners_;
  std::vector<Step> steps_;  ///< One for each bone, after those of its parent and its anchor.
  Quat about_face_;
  float scale_ = 1;
  bool walks_;
};

}  // namespace lissom::retargeting

#pragma once
// What `lissom info` says of how a clip moves.
#include "authoring/contacts/feet.hpp"
#include "lissom/clip.hpp"

namespace lissom::contacts {

struct ClipSurvey {
  struct Footfalls {
    std::string foot;          ///< A part of the body, such as "leftFoot".
    std::vector<float> times;  ///< Seconds, rising.
  };
  /// Over the ground, in metres a second. The speed is along the path, and the velocity from its start to its
  /// end, in model space.
  float speed = 0;
  Vec3 velocity;
  bool in_place = false;  ///< The speed is that of the planted feet, under a body that stays where it is.
  float turn = 0;         ///< Radians about Y, not wrapped.
  std::vector<Footfalls> footfalls;
};

class Surveyor {
 public:
  /// The model must outlast it.
  explicit Surveyor(const Model& model);

  /// `compressed` is `clip` on the model's skeleton.
  Result<ClipSurvey> survey(const RawClip& clip, const Clip& compressed) const;
  /// The bone that carries the body in that clip; none if the rig has neither hips nor a bone that moves.
  BoneIndex body_of(const RawClip& clip) const;

 private:
  Bones bones_;
  BoneNames names_;
  std::vector<Foot> feet_;
  BoneIndex hips_;
};

}  // namespace lissom::contacts

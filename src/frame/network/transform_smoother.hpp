#pragma once
// Places a remote character between the transforms that the sender had, and hides jumps between them.
#include "frame/network/gameplay_state.hpp"

namespace lissom::network {

/// How the game moved the sender from one frame to the next. Root motion is no part of it.
struct Movement {
  /// `before` is where one frame left the sender, and `after` the state that went into the next.
  static Movement between(const WorldTransform& before, const Head& after) noexcept;

  Vec3 velocity, spin;  ///< In the world, in metres and radians a second.
  float seconds = 0;
  bool is_teleport = false;
};

class TransformSmoother {
 public:
  /// Comes first in each frame.
  void begin(const CharacterData& character) noexcept;
  /// Notes how the sender came to the frame that is being played.
  void arrive(const Movement& movement) noexcept;
  /// Notes the transform that the character has taken from the sender.
  void take(const WorldTransform& sent) noexcept;
  /// Sets the character's transform for a frame that ends `lead` seconds after the sender's. `next` is the
  /// sender's next movement, or null if that has not arrived.
  void place(CharacterData& character, const Movement* next, float lead, float dt, float blend) noexcept;

 private:
  WorldTransform at(float lead, const Movement& next) const noexcept;

  WorldTransform sent_, shown_;
  Movement last_;
  Vec3 shift_, turn_;       ///< From where the sender is to where the character is shown.
  float seconds_left_ = 0;  ///< Until both have faded.
  bool is_placed_ = false;  ///< It has taken a transform.
  bool snaps_ = false;      ///< This frame hides nothing.
};

}  // namespace lissom::network

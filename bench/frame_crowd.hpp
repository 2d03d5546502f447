#pragma once
// A crowd that plays the `frame` graph, or a variation of it.
#include "lissom/crowd.hpp"
#include "rig.hpp"

namespace lissom::bench {

struct FrameOptions {
  ClipChoice choice = ClipChoice::usual_clips;
  bool slot = false;            ///< Adds a slot at the output, with no montage playing.
  bool machine = false;         ///< Adds a state machine at the output.
  std::size_t idle_states = 0;  ///< How many more states the machine has, which are never entered.
  /// Adds a `body_ik` node at the output, which takes these bones to the parameters `target0` and on.
  std::vector<std::string> effectors;
  ParallelFor threads;
  Convention convention = {};
};

struct FrameCrowd {
  FrameCrowd(const Rig& rig, const std::vector<Playback>& playbacks, const FrameOptions& options = {});
  void tick() { must(crowd.tick(frame_seconds)); }
  Step step() {
    return [this] { tick(); };
  }

  Crowd crowd;
  std::vector<Character> characters;
};

}  // namespace lissom::bench

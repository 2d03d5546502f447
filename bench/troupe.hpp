#pragma once
// A crowd that plays the `frame` graph, or a variation of it.
#include "lissom/crowd.hpp"
#include "rig.hpp"

namespace lissom::bench {

struct Staging {
  Casting casting = Casting::usual_clips;
  bool slot = false;            ///< A slot on top, with no montage playing.
  bool machine = false;         ///< A state machine on top.
  std::size_t idle_states = 0;  ///< More states of that machine, each with a clip, that are never entered.
  ParallelFor threads;
};

struct Troupe {
  Troupe(const Rig& rig, const std::vector<Part>& parts, const Staging& staging = {});
  void tick() { must(crowd.tick(frame_seconds)); }
  Step step() {
    return [this] { tick(); };
  }

  Crowd crowd;
  std::vector<Character> characters;
};

}  // namespace lissom::bench

#pragma once
// The characters that the workloads play.
#include <array>

#include "harness.hpp"
#include "lissom/clip.hpp"
#include "lissom/model.hpp"

namespace lissom::bench {

/// Three clips are blended, and a fourth is layered over them.
inline constexpr std::size_t blended_clips = 3, frame_clips = 4;

struct Rig {
  std::string name, path;
  Model model;
  Skeleton skeleton;
  std::vector<Clip> clips;  ///< Every clip in the file, compressed with the default settings.
  std::array<std::size_t, frame_clips> usual{};  ///< The indices of the clips that `frame` plays.
  std::string spine;                             ///< The bone at which the upper-body layer starts.
};

/// Returns the rigs in the data folder, or the demo character if it has none. They are loaded once.
const std::vector<Rig>& rigs(const Options& options);

/// What one character plays.
struct Playback {
  std::array<std::size_t, frame_clips> clips{};
  std::array<float, frame_clips> times{};    ///< The start time of each clip, in seconds.
  std::array<float, frame_clips> weights{};  ///< Never 0 or 1; the first three add up to 1.
};

enum class ClipChoice : std::uint8_t { usual_clips, any_clips };

/// Gives each character random start times and weights, which are the same in every run.
std::vector<Playback> make_playbacks(const Rig& rig, std::size_t characters, ClipChoice choice);

/// A linear congruential generator of numbers in [0, 1), cheap enough to call inside a timed loop.
class Random {
 public:
  float next() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<float>(state_ >> 40) * 0x1p-24F;
  }

 private:
  std::uint64_t state_ = 1;
};

enum class Playing : std::uint8_t { forward, at_random };

/// The next time at which a looping clip is sampled.
inline float next_time(float time, float duration, Playing playing, Random& random) {
  if (playing == Playing::at_random) return random.next() * duration;
  time += frame_seconds;
  return time < duration ? time : math::min(time - duration, duration);
}

}  // namespace lissom::bench

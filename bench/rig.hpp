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
  std::vector<Clip> clips;  ///< All the file's, at the default settings.
  std::array<std::size_t, frame_clips> usual{};
  std::string spine;  ///< Where the layer starts.
};

/// Those of the data folder, or our demo character if it has none. Loaded once.
const std::vector<Rig>& rigs(const Options& options);

/// What one character plays.
struct Part {
  std::array<std::size_t, frame_clips> clips{};
  std::array<float, frame_clips> times{};    ///< Where each starts.
  std::array<float, frame_clips> weights{};  ///< Never 0 or 1; the first three add up to 1.
};

enum class Casting : std::uint8_t { usual_clips, any_clips };

/// Each with its own phases and weights, the same in every run.
std::vector<Part> cast(const Rig& rig, std::size_t characters, Casting casting);

/// Seeded numbers from 0 up to 1, cheap enough to draw inside a timed loop.
class Dice {
 public:
  float roll() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<float>(state_ >> 40) * 0x1p-24F;
  }

 private:
  std::uint64_t state_ = 1;
};

enum class Playing : std::uint8_t { forward, at_random };

/// The next time at which a looping clip is sampled.
inline float next_time(float time, float duration, Playing playing, Dice& dice) {
  if (playing == Playing::at_random) return dice.roll() * duration;
  time += frame_seconds;
  return time < duration ? time : math::min(time - duration, duration);
}

}  // namespace lissom::bench

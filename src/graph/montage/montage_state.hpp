#pragma once
// The montages' part of a character's state. All zeros means that none plays.
#include "graph/clips/clip_entry.hpp"

namespace lissom {

struct MontageClock {
  double time = 0;
  float rate = 0;
  std::uint16_t montage = 0;
  std::uint8_t slot = 0;  ///< For a clip.
  std::uint8_t section = 0;
};

/// An interrupted montage, on its way out.
struct MontageFade {
  MontageClock clock;
  float weight = 0;
  float left = 0;  ///< Seconds.
};

/// What an interrupted montage still played after the last update, whose events the next frame fires.
struct LastStretch {
  MontageClock clock;
  float seconds = 0, weight = 0;
};

/// Slots that play one montage at a time.
struct MontageGroup {
  static constexpr std::size_t max_fading = 7;

  bool is_idle() const noexcept { return is_playing == 0 && fade_count == 0 && cut == 0; }
  std::span<MontageFade> fading() noexcept { return {fades, fade_count}; }
  std::span<const MontageFade> fading() const noexcept { return {fades, fade_count}; }

  std::uint8_t is_playing = 0, fade_count = 0;
  std::uint8_t is_fresh = 0;  ///< The events at its very time have yet to fire.
  std::uint8_t is_inertial = 0;
  std::uint8_t was_interrupted = 0;  ///< Its spans have yet to be ended.
  std::uint8_t has_jumped = 0;       ///< Its section has yet to be announced.
  std::uint8_t was_fresh = 0;        ///< When `last` began.
  std::uint8_t reserved = 0;
  float cut = 0;            ///< The seconds of an inertial blend that the next update starts.
  std::uint32_t frame = 0;  ///< The character's, when it last advanced.

  MontageClock clock;
  float weight = 0, blend_in = 0, blend_out = 0;
  float skip = 0;                        ///< Seconds to play on top of the next step.
  std::uint8_t next[max_sections] = {};  ///< For each section.

  // At a slow update rate, calls come part of the way through the next update's step.
  float wait = 0;  ///< Seconds into it at which the playing montage starts.
  float hold = 0;  ///< And at which the newest fade begins to fall.
  LastStretch last;

  MontageFade fades[max_fading];
};

/// The groups follow it.
struct MontageState {
  static constexpr std::size_t max_unreported = 32;
  static std::size_t size(std::size_t groups) noexcept {
    return groups == 0 ? 0 : sizeof(MontageState) + groups * sizeof(MontageGroup);
  }

  std::uint16_t unreported[max_unreported];  ///< Interruptions that the next frame reports.
  std::uint32_t reserved, unreported_count;
};

}  // namespace lissom

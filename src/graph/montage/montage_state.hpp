#pragma once
// The montages' part of a character's state. All zeros means that none plays.
#include "graph/state/events.hpp"

namespace lissom {

struct MontageClock {
  double time = 0;
  float rate = 0;
  std::uint16_t montage = 0;
  std::uint8_t slot = 0;  ///< For a clip.
  std::uint8_t section = 0;
};

/// A montage that has ended or been interrupted, on its way out.
struct MontageFade {
  MontageClock clock;
  float weight = 0;
  /// Seconds. At 0 or below it is cut in the next update, and an inertial blend of that long takes over.
  float left = 0;
};

/// Slots that play one montage at a time.
struct MontageGroup {
  static constexpr std::size_t max_fading = 7;
  enum Stage : std::uint8_t {
    none,
    playing,
    going_out,  ///< It is past its blend-out trigger.
    held,       ///< It has reached its end, and keeps its last pose.
    resting,    ///< It is held, and nothing changes until the host steps in.
  };

  bool is_playing() const noexcept { return stage != none; }
  bool is_idle() const noexcept { return stage == none && fade_count == 0; }
  bool moves() const noexcept { return (stage != none && stage != resting) || fade_count > 0; }
  /// Has the next frame look at a montage that is resting.
  void rouse() noexcept { stage = stage == resting ? held : stage; }
  /// The next update smooths a jump in the playing montage's pose over that many seconds, or reports it if 0.
  void add_cut(float seconds) noexcept {
    cut = math::max(cut, seconds);
    has_cut = 1;
  }
  MontageClock shown_clock() const noexcept {
    return {shown_time, clock.rate, clock.montage, clock.slot, clock.section};
  }
  /// One too many hands the lightest fade's weight to the others, which shows least.
  void add_fade(const MontageFade& fade) noexcept;
  std::span<MontageFade> fading() noexcept { return {fades, fade_count}; }
  std::span<const MontageFade> fading() const noexcept { return {fades, fade_count}; }

  Stage stage = none;
  std::uint8_t fade_count = 0;
  std::uint8_t is_fresh = 0;         ///< The events at its very time have yet to fire.
  std::uint8_t was_interrupted = 0;  ///< Its spans have yet to be ended.
  std::uint8_t has_jumped = 0;       ///< Its section has yet to be announced.
  std::uint8_t has_cut = 0;
  std::uint16_t play = 0;
  float cut = 0;
  std::uint32_t frame = 0;  ///< The character's, when it last advanced.

  MontageClock clock;
  double shown_time = 0;  ///< Of the last pose. The clock may have jumped since.
  float weight = 0, blend_in = 0, blend_out = 0;
  float skip = 0;                        ///< Seconds to play on top of the next step.
  std::uint8_t next[max_sections] = {};  ///< For each section.

  MontageFade fades[max_fading];
};

struct Interruption {
  std::uint16_t montage, play;
};

/// The groups follow it.
struct MontageState {
  static std::size_t size(std::size_t groups) noexcept {
    return groups == 0 ? 0 : sizeof(MontageState) + groups * sizeof(MontageGroup);
  }

  Interruption unreported[max_unreported_montages];  ///< The next frame tells of them.
  std::uint32_t last_play, unreported_count;
};

}  // namespace lissom

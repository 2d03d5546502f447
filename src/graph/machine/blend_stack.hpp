#pragma once
#include "graph/machine/chart.hpp"

namespace lissom {

struct StateShare {
  std::uint32_t state = 0;
  float weight = 0;
};

/// Each state that is in play, once. One that is fading in or out bone by bone may have no weight.
struct Mixture {
  static constexpr std::size_t capacity = 12;

  std::span<const StateShare> shares() const noexcept { return {items, count}; }
  /// `count` if it is not there.
  std::size_t place_of(std::uint32_t state) const noexcept;
  void blend_towards(std::uint32_t state, float part) noexcept;

  StateShare items[capacity];
  std::size_t count = 0;
};

/// The crossfades that a machine has under way, each on top of the one before.
struct BlendStack {
  static constexpr std::size_t max_fades = 4, max_base = Mixture::capacity - max_fades;
  struct Fade {
    static constexpr std::uint16_t by_host = UINT16_MAX;
    double elapsed = 0;
    float duration = 0;
    std::uint16_t to = 0, transition = by_host;

    const Transition* settings(const Chart& chart) const noexcept {
      return transition == by_host ? nullptr : &chart.transitions[transition];
    }
    /// From 0 to 1; `seconds` below 0 is the fade's own duration.
    float progress(const Chart& chart, float seconds = -1) const noexcept;
  };

  std::span<const Fade> active() const noexcept { return {fades, fade_count}; }
  bool is_settled() const noexcept { return fade_count == 0; }
  /// Of the base and that many fades.
  Mixture mixture(const Chart& chart, std::size_t fades = max_fades) const noexcept;

  void settle(std::uint16_t state) noexcept;
  /// One fade too many freezes the oldest where it is, as part of the base.
  void push(const Chart& chart, const Fade& fade) noexcept;
  void advance(const Chart& chart, float dt) noexcept;

  PoseId emit(const Chart& chart, TaskPass& pass) const noexcept;
  bool is_valid(const Chart& chart) const noexcept;

  std::uint32_t fade_count = 0, base_count = 0;
  StateShare base[max_base];
  Fade fades[max_fades];
};

}  // namespace lissom

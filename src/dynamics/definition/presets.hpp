#pragma once
#include "lissom/dynamics.hpp"

namespace lissom::dynamics {

/// The settings for a chain's first body and for its last.
struct Preset {
  BodySettings body, tip;
};

Preset preset_of(ChainPreset preset) noexcept;

}  // namespace lissom::dynamics

#include "dynamics/definition/presets.hpp"

namespace lissom::dynamics {

Preset preset_of(ChainPreset preset) noexcept {
  using math::radians;
  switch (preset) {
    case ChainPreset::hair:  // Keeps its style at the scalp, and falls freely at the ends.
      return {
          {.mass = 1, .cone = radians(40), .twist = radians(15), .stiffness = 1.4F, .spring_damping = 0.4F},
          {.mass = 0.5F, .cone = radians(55), .stiffness = 1.8F}};
    case ChainPreset::tail:  // Carries its own weight, and follows the animation a little late.
      return {{.mass = 1,
               .cone = radians(35),
               .twist = radians(10),
               .stiffness = 2.2F,
               .spring_damping = 0.4F,
               .gravity_scale = 0.4F},
              {.mass = 0.4F, .stiffness = 5.0F}};
    case ChainPreset::cape:  // Hangs, and catches the air.
      return {{.cone = radians(70),
               .twist = radians(10),
               .stiffness = 0.5F,
               .spring_damping = 0.6F,
               .linear_damping = 0.85F,
               .angular_damping = 0.95F,
               .wind_scale = 1.5F},
              {.cone = radians(40), .stiffness = 1.2F}};
    case ChainPreset::pendant:  // A small heavy thing that swings for a while.
      return {{.cone = radians(80),
               .twist = radians(30),
               .stiffness = 0.3F,
               .spring_damping = 0.7F,
               .linear_damping = 0.4F,
               .wind_scale = 0.2F},
              {}};
    case ChainPreset::none: break;
  }
  return {};
}

}  // namespace lissom::dynamics

#pragma once
// What editors read of some nodes' settings. No frame calls these.
#include "graph/spaces/sample_space.hpp"

namespace lissom {

/// Null beyond the last layer.
const BoneMask* layered_blend_mask(const void* settings, std::size_t layer) noexcept;
const SampleSpace& blend_space_samples(const void* settings) noexcept;
const SampleSpace& aim_offset_samples(const void* settings) noexcept;

}  // namespace lissom

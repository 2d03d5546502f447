#pragma once
#include "authoring/ragdoll/body_plan.hpp"

namespace lissom::ragdoll {

/// Trims the underside of the capsules that the clips press into the floor while the figure is on its feet.
/// The floor would push such a body off its target whenever it is powered.
Status keep_off_floor(const Figure& figure, std::span<BodyPlan> plans);

}  // namespace lissom::ragdoll

#pragma once
// From a file's own units, axes and angles to ours.
#include "lissom/model.hpp"

namespace lissom {

/// A turn about axis 0, 1 or 2.
Quat turn_about(int axis, double degrees);

/// Multiplies every length by `unit`, and turns the roots so that the axis `up` becomes +Y and the axis
/// `front`, if there is one, +Z. Bones keep their own axes and scales. Their names must be unique.
void convert_space(Model& model, double unit, Vec3 up, Vec3 front = {});

/// Negates X in every bone's space, which makes a left-handed file right-handed with no negative scale.
void mirror_x(Model& model);

}  // namespace lissom

#pragma once
#include "lissom/math.hpp"

namespace lissom {

LISSOM_INLINE Vec3 no_longer_than(Vec3 vector, float most) {
  const float size = length(vector);
  return size > most ? vector * (most / size) : vector;
}

}  // namespace lissom

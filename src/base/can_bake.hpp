#pragma once
#include "lissom/result.hpp"

namespace lissom {

#if defined(LISSOM_OPTIONAL_BAKING)
/// The program defines it. If it is false, link-time optimisation drops the code with which nodes bake, and
/// only packs that hold their blobs can be loaded.
extern const bool can_bake;  // NOLINT(bugprone-dynamic-static-initializers): it is a constant
#else
inline constexpr bool can_bake = true;
#endif

inline Error not_baked() {
  return Error(ErrorCode::unsupported, "the pack lacks what this node bakes; make the pack again");
}

}  // namespace lissom

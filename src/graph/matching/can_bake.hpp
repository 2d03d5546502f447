#pragma once

namespace lissom::matching {

#if defined(LISSOM_OPTIONAL_BAKING)
/// The program defines it. If it is false, link-time optimisation drops the code that builds an index, and
/// only packs that hold one can be loaded.
extern const bool can_bake;  // NOLINT(bugprone-dynamic-static-initializers): it is a constant
#else
inline constexpr bool can_bake = true;
#endif

}  // namespace lissom::matching

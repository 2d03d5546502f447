#pragma once
// Skeletons from arrays that are in the host's axes and unit; see docs/own-assets.md.
#include "lissom/detail/push_macros.hpp"

#include "lissom/convention.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

/// Skeleton::create, for rest transforms, bounds, inverse binds and a `forward` that are in `convention`.
/// Where no bone is named left or right, zeros for `forward` mean the convention's. The skeleton is in that
/// convention too, as from Skeleton::in.
LISSOM_API Result<Skeleton> create_skeleton(const Convention& convention, std::span<const Bone> bones,
                                            std::span<const Skin> skins = {},
                                            std::span<const LodCut> lods = {},
                                            const Allocator& allocator = {}, Vec3 forward = {}) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

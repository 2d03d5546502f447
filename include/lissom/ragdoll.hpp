#pragma once
// Ragdolls on the game's own physics engine, for a graph with a `ragdoll` node. See docs/ragdolls.md.
#include "lissom/detail/push_macros.hpp"

#include "lissom/character.hpp"
#include "lissom/ragdoll_types.hpp"

namespace lissom {

/// Fails if the graph has no `ragdoll` node, as do all the calls below.
LISSOM_API Result<RagdollDescription> ragdoll_of(const Graph& graph) noexcept;

// These three are called between frames, in a callback, or after Crowd::evaluate_to_barrier. They count at
// once.

/// Sets how the bodies of `bone` and of all below it are simulated; no bone means all bodies. Their weights
/// change over `blend` seconds. A body that is made kinematic is simulated on until its weight is 0.
LISSOM_API Status drive_ragdoll(Character& character, BoneIndex bone, const RagdollDrive& drive,
                                float blend = 0.1F) noexcept;
/// Writes one target for each body: this frame's at the barrier, and otherwise those of the last pose.
LISSOM_API Status ragdoll_targets(const Character& character, std::span<RagdollTarget> out) noexcept;
/// Takes the transforms of all the bodies after the engine's step. They hold until the next call.
LISSOM_API Status set_ragdoll_pose(Character& character, std::span<const BodyTransform> bodies) noexcept;

// These two are called between frames, and fail unless a body is simulated and has been given a transform.

LISSOM_API Result<RagdollPosture> ragdoll_posture(const Character& character) noexcept;
/// Plays a montage or a clip that starts by lying down. The character is moved and turned, at the world
/// height `ground`, so that its first frame lies where the ragdoll does. All bodies then become kinematic
/// over `blend` seconds.
LISSOM_API Status get_up(Character& character, std::string_view montage, double ground, float blend = 0.5F,
                         const PlayOptions& options = {}) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

#pragma once
// Where motion warping comes into a frame: after the graph has blended the root motion, and before it is
// held back for a slow update rate.
#include "frame/data/character_data.hpp"
#include "graph/montage/warping.hpp"
#include "graph/update/updater.hpp"

namespace lissom {

/// For that montage, with what the host has set so far. So it is for the caller's thread.
WarpScene pending_warp_scene(const CharacterData& character, const MontageClock& clock) noexcept;
/// For the worker that has just run the update.
RootMotion warp_update(const CharacterData& character, const Updater& updater, RootMotion motion) noexcept;
/// For `begin`, where the graph is paused and no input is frozen. Adds up, mirrors and warps the montages'
/// motion, and leaves it in the first play.
void gather_paused_motion(CharacterData& character) noexcept;
/// What that has left, for a worker.
RootMotion paused_motion(const CharacterData& character) noexcept;

}  // namespace lissom

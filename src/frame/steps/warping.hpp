#pragma once
// Where motion warping comes into a frame: after the graph has blended the root motion, and before it is
// held back for a slow update rate.
#include "frame/data/character_data.hpp"
#include "graph/montage/warping.hpp"
#include "graph/update/updater.hpp"

namespace lissom {

/// With what the host has set so far, so it is for the caller's thread.
WarpScene pending_warp_scene(const CharacterData& character) noexcept;
/// For the worker that has just run the update.
RootMotion warp_update(const CharacterData& character, const Updater& updater, RootMotion motion) noexcept;
/// For `begin`, where the graph is paused and no input is frozen. It changes the plays' motion.
void warp_paused_montages(CharacterData& character) noexcept;
/// With the graph paused there are no weights but the montages' own.
RootMotion motion_of_montages(const Tick& tick) noexcept;

}  // namespace lissom

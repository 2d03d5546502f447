#pragma once
// The steps of one character's frame that need no working memory. The others are in worker.hpp.
#include "frame/data/character_data.hpp"

namespace lissom {

/// Plans the frame, advances montages, calls the update callback and freezes the inputs.
void begin_frame(CharacterData& character, float dt, const FrameOptions& options) noexcept;
/// In an update callback, before a command changes a group that has yet to have its turn.
void advance_group_once(CharacterData& character, MontageGroup& group) noexcept;
/// Makes what the host has set count, as far as a pose goes.
void freeze_surroundings(CharacterData& character) noexcept;
/// Takes an update's movement, or none, and works out this frame's.
void pay_root_motion(CharacterData& character, const RootMotion* fresh) noexcept;
void finish_frame(CharacterData& character) noexcept;

}  // namespace lissom

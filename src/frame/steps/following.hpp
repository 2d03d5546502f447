#pragma once
// Montages that follow another's clock.
#include "frame/data/character_data.hpp"

namespace lissom {

Status tie(CharacterData& follower, MontageId montage, CharacterData& leader,
           MontageId leader_montage) noexcept;
void untie(Tie& tie) noexcept;
/// The tie of one of its own montages, if there is one.
void untie(CharacterData& follower, MontageId montage) noexcept;
/// As a follower and as a leader.
void untie_all(CharacterData& character) noexcept;
void untie_ended(CharacterData& follower) noexcept;
/// Readies a group so that advancing it ends where its leader will be after this frame.
void keep_in_step(CharacterData& follower, MontageGroup& group) noexcept;

}  // namespace lissom

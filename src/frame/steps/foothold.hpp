#pragma once
#include "frame/data/character_data.hpp"

namespace lissom {

/// For a frame at a slow update rate. Takes the kept poses down as far as the character has stepped up, so
/// that feet which were placed on the ground stay on it.
void keep_foothold(CharacterData& character) noexcept;

}  // namespace lissom

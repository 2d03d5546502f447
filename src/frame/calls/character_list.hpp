#pragma once
#include "lissom/pose_layout.hpp"

namespace lissom {

/// Characters, however the caller holds them.
struct CharacterList {
  const Character* (*at)(const void* user, std::size_t index) = nullptr;  ///< May give null.
  const void* user = nullptr;
  std::size_t count = 0;
};

Status write_local_poses(const CharacterList& characters, const PoseLayout& layout,
                         std::span<std::byte> out) noexcept;

}  // namespace lissom

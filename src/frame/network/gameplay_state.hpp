#pragma once
// The part of a character's state that decides the game, as an array of words: the pending parameters, a
// Head, the frozen parameters, then nodes, sync groups, montages, warps, inertial clocks and open spans.
#include "frame/data/character_data.hpp"
#include "frame/network/bits.hpp"

namespace lissom::network {

/// What is not in the graph's state.
struct Head {
  float dt = 0;  ///< Of the frame that the state goes into, or came out of.
  RootMotionMode root_motion = RootMotionMode::everything;
  std::uint8_t has_transform = 0;  ///< Without it, only the scale is here.
  std::uint8_t applies_root_motion = 0, just_teleported = 0;
  WorldTransform transform;
  std::uint32_t frames = 0, updates = 0, seed = 0;
  std::uint32_t gets_up = 0;  ///< `get_up` has cut to a montage, which the sender's ragdoll hides.
};
inline constexpr std::size_t head_words = sizeof(Head) / sizeof(Word);

/// Fails if a node does not say which of its state decides the game.
Result<std::size_t> count_words(const CharacterData& character) noexcept;
bool reads_transform(const GraphData& graph) noexcept;

Head head_in(const GraphData& graph, const Word* words) noexcept;
void gather(const CharacterData& character, bool with_transform, float dt, Word* words) noexcept;
/// Leaves all that only shows as it is.
void scatter(const Word* words, CharacterData& character) noexcept;
std::uint64_t hash_of(const CharacterData& character) noexcept;

}  // namespace lissom::network

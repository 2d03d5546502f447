#pragma once
// A character's gameplay state, as a hash and as small packets. See docs/networking.md.
// Every call is for between frames. The transport is the game's: packets may be lost, repeated or reordered.
#include "lissom/detail/push_macros.hpp"

#include "lissom/character.hpp"

namespace lissom {

/// Covers what decides the game: parameters, machines, clocks, montages, warps and open spans. Poses, LOD and
/// dynamics make no difference to it. Fails if a custom node does not say which of its state decides.
LISSOM_API Result<std::uint64_t> state_hash(const Character& character) noexcept;

struct SendOptions {
  /// Sends the transform too. It is always sent if the graph's update reads it, as motion matching does.
  bool transform = false;
};

/// Records each of the character's frames from now on, until `stop_replicating`.
LISSOM_API Status start_sending(Character& character, const SendOptions& options = {}) noexcept;
/// Writes the state as a delta from the frame that a peer has acknowledged, and returns its size. For 0, or a
/// frame that is too old, the packet stands alone. ReplicationStatus::max_packet_size bytes are always
/// enough.
LISSOM_API Result<std::size_t> write_packet(Character& character, std::uint32_t acknowledged,
                                            std::span<std::byte> out) noexcept;

struct ReceiveOptions {
  float delay = 0.15F;  ///< Seconds by which it plays behind the newest packet, to ride out jitter and loss.
  float blend = 0.2F;   ///< Seconds over which a correction is hidden.
  /// For the player's own character: packets change nothing until `restore_received`, and events are its own.
  bool predicted = false;
};

/// From now on the character's frames play the sender's, and its events are the sender's, each at most once.
/// That lasts until `stop_replicating`.
LISSOM_API Status start_receiving(Character& character, const ReceiveOptions& options = {}) noexcept;
/// Leaves a parameter to this side, such as a ground height that only clients work out.
LISSOM_API Status keep_local(Character& character, ParameterId parameter) noexcept;
/// Returns the frame to acknowledge. A packet that is damaged, or is for another graph, is refused and
/// changes nothing. One that brings nothing new is no error.
LISSOM_API Result<std::uint32_t> read_packet(Character& character,
                                             std::span<const std::byte> packet) noexcept;
/// For a predicted character: takes the newest state that was read, as Character::restore takes a snapshot.
LISSOM_API Status restore_received(Character& character, float blend = 0) noexcept;

/// The character plays on by itself.
LISSOM_API Status stop_replicating(Character& character) noexcept;

/// Frames are numbered by the sender's count of its own.
struct ReplicationStatus {
  std::uint64_t hash = 0;    ///< The sender's `state_hash` after the frame `newest`.
  std::uint32_t newest = 0;  ///< The last frame that was recorded or read; 0 before the first packet.
  std::uint32_t played = 0;  ///< The last of the sender's frames that a remote character has begun.
  std::uint32_t max_packet_size = 0;
  float buffered = 0;  ///< Seconds that it has yet to play. Below 0, it has run out and is extrapolating.
};

/// Fails unless the character is sending or receiving.
LISSOM_API Result<ReplicationStatus> replication_status(Character& character) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

// A character's gameplay state, as a hash and as small packets; see docs/networking.md. Every call is for
// between frames. Include lissom/lissom.h.
#ifndef LISSOM_C_NETWORK_H
#define LISSOM_C_NETWORK_H

#include "lissom/c/character.h"

/// Frames are numbered by the sender's count of its own.
typedef struct lissom_replication_status {
  uint64_t hash;             ///< The sender's state hash after the frame `newest`.
  uint32_t newest;           ///< The last frame that was recorded or read; 0 before the first packet.
  uint32_t played;           ///< The last of the sender's frames that a remote character has begun.
  uint32_t max_packet_size;  ///< Bytes.
  float buffered;  ///< Seconds that it has yet to play. Below 0, it has run out and is extrapolating.
} lissom_replication_status;

/// Covers what decides the game. Poses, LOD and dynamics make no difference to it.
LISSOM_C_API lissom_status
lissom_character_state_hash(lissom_context* context, lissom_character character, LISSOM_OUT uint64_t* hash);

/// Records each frame from now on, until it is stopped or reloaded. The transform is sent if `transform` is
/// true, or if the graph's update reads it.
LISSOM_C_API lissom_status
lissom_character_start_sending(lissom_context* context, lissom_character character, bool transform);
/// Writes the state as a delta from the frame that a peer has acknowledged, or from nothing for 0. A capacity
/// of `max_packet_size` is always enough.
LISSOM_C_API lissom_status lissom_character_write_packet(
    lissom_context* context, lissom_character character, uint32_t acknowledged,
    LISSOM_OUT_ARRAY(capacity) void* packet, size_t capacity, LISSOM_OUT size_t* size);

/// From now on its frames and events are the sender's, `delay` seconds behind the newest packet, and
/// corrections blend over `blend` seconds; 0.15 and 0.2 suit most games. A `predicted` character plays its
/// own frames, and takes a state only in lissom_character_restore_received.
LISSOM_C_API lissom_status lissom_character_start_receiving(
    lissom_context* context, lissom_character character, float delay, float blend, bool predicted);
/// Leaves a parameter to this side, such as a ground height that only clients work out.
LISSOM_C_API lissom_status
lissom_character_keep_local(lissom_context* context, lissom_character character, uint32_t parameter);
/// Gives the frame to acknowledge. A packet that is damaged, or is for another graph, is refused.
LISSOM_C_API lissom_status lissom_character_read_packet(
    lissom_context* context, lissom_character character, LISSOM_IN_ARRAY(size) const void* packet,
    size_t size, LISSOM_OUT uint32_t* acknowledge);
/// For a predicted character: takes the newest state that was read, blending over `blend` seconds.
LISSOM_C_API lissom_status
lissom_character_restore_received(lissom_context* context, lissom_character character, float blend);

LISSOM_C_API lissom_status
lissom_character_stop_replicating(lissom_context* context, lissom_character character);
/// Fails unless the character is sending or receiving.
LISSOM_C_API lissom_status lissom_character_replication_status(
    lissom_context* context, lissom_character character, LISSOM_OUT lissom_replication_status* out);

#endif

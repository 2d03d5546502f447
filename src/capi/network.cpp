// The calls for replication.
#include "lissom/network.hpp"

#include "capi/objects.hpp"
#include "lissom/c/network.h"

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_character_state_hash(lissom_context* context, lissom_character character,
                                          uint64_t* hash) {
  return with(context, character, {hash}, [&](const Character& self) -> Status {
    LISSOM_LET(value, state_hash(self));
    *hash = value;
    return {};
  });
}

lissom_status lissom_character_start_sending(lissom_context* context, lissom_character character,
                                             bool transform) {
  return with(context, character, [&](Character& self) { return start_sending(self, {transform}); });
}

lissom_status lissom_character_write_packet(lissom_context* context, lissom_character character,
                                            uint32_t acknowledged, void* packet, size_t capacity,
                                            size_t* size) {
  return with(context, character, {packet, size}, [&](Character& self) -> Status {
    LISSOM_LET(written, write_packet(self, acknowledged, {static_cast<std::byte*>(packet), capacity}));
    *size = written;
    return {};
  });
}

lissom_status lissom_character_start_receiving(lissom_context* context, lissom_character character,
                                               float delay, float blend, bool predicted) {
  return with(context, character,
              [&](Character& self) { return start_receiving(self, {delay, blend, predicted}); });
}

lissom_status lissom_character_keep_local(lissom_context* context, lissom_character character,
                                          uint32_t parameter) {
  return with(context, character,
              [&](Character& self) { return keep_local(self, id_of<ParameterId>(parameter)); });
}

lissom_status lissom_character_read_packet(lissom_context* context, lissom_character character,
                                           const void* packet, size_t size, uint32_t* acknowledge) {
  return with(context, character, {packet, acknowledge}, [&](Character& self) -> Status {
    LISSOM_LET(newest, read_packet(self, {static_cast<const std::byte*>(packet), size}));
    *acknowledge = newest;
    return {};
  });
}

lissom_status lissom_character_restore_received(lissom_context* context, lissom_character character,
                                                float blend) {
  return with(context, character, [&](Character& self) { return restore_received(self, blend); });
}

lissom_status lissom_character_stop_replicating(lissom_context* context, lissom_character character) {
  return with(context, character, [](Character& self) { return stop_replicating(self); });
}

lissom_status lissom_character_replication_status(lissom_context* context, lissom_character character,
                                                  lissom_replication_status* out) {
  return with(context, character, {out}, [&](Character& self) -> Status {
    LISSOM_LET(status, replication_status(self));
    *out = std::bit_cast<lissom_replication_status>(status);
    return {};
  });
}

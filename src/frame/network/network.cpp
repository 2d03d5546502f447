// The calls that are for a sender and a receiver alike.
#include "lissom/network.hpp"

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/network/stream.hpp"

namespace lissom {

Result<std::uint64_t> state_hash(const Character& character) noexcept {
  const CharacterData& data = CharacterData::of(character);
  LISSOM_TRY(data.crowd().check_between_frames("state_hash"));
  LISSOM_TRY(network::count_words(data));
  return network::hash_of(data);
}

Status stop_replicating(Character& character) noexcept {
  CharacterData& data = CharacterData::of(character);
  LISSOM_TRY(data.crowd().check_between_frames("stop_replicating"));
  if (data.replica != nullptr) static_cast<network::Stream*>(data.replica)->detach(data);
  data.set_replica(nullptr);
  return {};
}

Result<ReplicationStatus> replication_status(Character& character) noexcept {
  const StandardFloatMode mode;
  LISSOM_LET(stream, network::Stream::of(character, network::Stream::Role::any, "replication_status"));
  return stream->status(CharacterData::of(character));
}

}  // namespace lissom

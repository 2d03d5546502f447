// Packets, for a remote character that has already read one.
#include "frame/network/stream.hpp"
#include "targets/targets.hpp"

namespace lissom::fuzz {
namespace {

constexpr float packet_frame_time = 0.05F;
constexpr std::uint32_t frames_known = 4;

Bytes packet_from(Character& sender, std::uint32_t acknowledged) {
  Bytes packet(expect(replication_status(sender)).max_packet_size);
  packet.resize(expect(write_packet(sender, acknowledged, packet)));
  return packet;
}

/// The first is what the remote character has read. The others follow it, as deltas and standing alone.
const std::vector<Bytes>& true_packets() {
  static const std::vector<Bytes> once = [] {
    Character sender = expect(Character::create(figure_graph(), {.apply_root_motion = true}));
    expect(start_sending(sender, {.transform = true}));
    std::vector<Bytes> packets;
    for (std::uint32_t frame = 1; frame <= 6 * frames_known; ++frame) {
      expect(sender.set("speed", 0.1F * static_cast<float>(frame)));
      expect(sender.set("side", frame % 8 < 4 ? 0 : 1));
      if (frame % 7 == 6) expect(sender.play("hello"));
      if (frame % 9 == 1) expect(sender.set("jump", 1));
      expect(sender.tick(packet_frame_time, {.poses = false}));
      if (frame % frames_known != 0) continue;
      packets.push_back(packet_from(sender, 0));
      if (frame > frames_known) packets.push_back(packet_from(sender, frames_known));
    }
    return packets;
  }();
  return once;
}

/// Mends both checks, as a forger would. Otherwise every mutated input would be rejected at once.
Bytes sealed_packet(Input input, std::uint32_t state_check) {
  using namespace network;
  Bytes packet(input.begin(), input.end());
  if (packet.size() <= state_check_size + packet_check_size) return packet;
  Bits bits{packet.data(), 0, 8 * packet.size()};
  const std::uint32_t first = bits.get(1) != 0 ? bits.get(32) : bits.get(8);
  bits.at = bits.end - 8 * (state_check_size + packet_check_size);
  bits.put(state_check, 8 * state_check_size);
  bits.put(packet_check(figure_graph().data(), first, Input(packet).first(bits.at / 8)),
           8 * packet_check_size);
  return packet;
}

}  // namespace

bool run_packet(Input input) {
  Character remote = expect(Character::create(figure_graph()));
  expect(start_receiving(remote));
  expect(read_packet(remote, true_packets()[0]));
  expect(remote.tick(packet_frame_time));
  const auto& stream = *static_cast<network::Stream*>(CharacterData::of(remote).replica);

  const ReplicationStatus before = expect(replication_status(remote));
  // The second try leaves the state that the packet leads to, for the third to vouch for.
  const bool is_read = read_packet(remote, input) || read_packet(remote, sealed_packet(input, 0)) ||
                       read_packet(remote, sealed_packet(input, stream.state_check()));
  const ReplicationStatus after = expect(replication_status(remote));
  if (!is_read &&
      (after.hash != before.hash || after.newest != before.newest || after.buffered != before.buffered))
    broken(Error(ErrorCode::bad_input, "a refused packet has changed the character"));
  if (!is_read) return false;

  for (const float dt : {packet_frame_time, packet_frame_time, 0.07F, 0.4F}) {
    expect(remote.tick(dt));
    for (const Matrix& bone : remote.model_pose()) {
      if (!std::isfinite(length(column(bone, 3))))
        broken(Error(ErrorCode::bad_input, "a packet has given a pose that is not finite"));
    }
  }
  expect(stop_replicating(remote));
  exercise(remote, true);
  return true;
}

std::vector<Bytes> packet_seeds() { return true_packets(); }

}  // namespace lissom::fuzz

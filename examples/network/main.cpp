// A server that computes no poses, and two clients that show its character, over UDP on the loopback
// interface. Both links delay, reorder and lose packets, and go down for a while. The second client joins
// late. It fails unless hit-boxes agree, nothing pops, and each event comes once. `network 0` shows it
// without blends.
#include <cstring>

#include "link.hpp"
#include "lissom/graph_file.hpp"
#include "referee.hpp"

namespace {

constexpr float dt = 1.0F / 60;
constexpr int frames = 30 * 60, frames_a_packet = 3;

/// Stands in for the player whose character this is.
void give_inputs(lissom::Character& hero, std::minstd_rand& random) {
  constexpr float speeds[] = {0, 1.4F, 3, 4};
  if (random() % 30 == 0) must(hero.set("speed", speeds[random() % 4]));
  if (random() % 200 == 0) must(hero.set("jump", 1));
  if (random() % 150 == 0) must(hero.play(random() % 2 == 0 ? "attack" : "switch_weapon"));
}

/// A client, and the server's end of its connection.
struct Peer {
  Peer(const lissom::Graph& graph, int joins, const Conditions& conditions, float blend)
      : joins_at(joins),
        down(server_socket, client_socket, conditions, joins + 1),
        up(client_socket, server_socket, conditions, joins + 2),
        remote(must(lissom::Character::create(graph))) {
    must(start_receiving(remote, {.blend = blend}));
  }

  /// The server's part of a frame.
  void serve(lissom::Character& hero, int frame) {
    for (const Datagram& datagram : up.receive(frame)) {
      std::uint32_t number = 0;
      if (datagram.size() == sizeof number) std::memcpy(&number, datagram.data(), sizeof number);
      acknowledged = std::max(acknowledged, number);
    }
    if (frame % frames_a_packet != 0) return;
    Datagram packet(1200);
    packet.resize(must(write_packet(hero, acknowledged, packet)));
    bytes += packet.size();
    ++packets;
    down.send(frame, std::move(packet));
  }

  /// The client's part.
  void play(int frame) {
    for (const Datagram& packet : down.receive(frame)) {
      const lissom::Result<std::uint32_t> newest = read_packet(remote, packet);
      if (!newest) continue;  // A refused packet counts as a lost one.
      Datagram reply(sizeof *newest);
      std::memcpy(reply.data(), &*newest, reply.size());
      up.send(frame, std::move(reply));
    }
    must(remote.tick(dt));
  }

  int joins_at;
  Socket server_socket, client_socket;
  Link down, up;
  std::uint32_t acknowledged = 0;
  std::size_t bytes = 0, packets = 0;
  lissom::Character remote;
  Referee referee;
};

/// The server gets hit-boxes as it would for a shot: it poses a snapshot on a spare character.
Truth truth_of(const lissom::Character& hero, lissom::Character& spare) {
  std::vector<std::byte> snapshot(hero.snapshot_size());
  must(hero.save(snapshot));
  must(spare.restore(snapshot));
  must(spare.compute_pose());
  return {hit_boxes_of(spare), must(state_hash(hero)), event_names(hero)};
}

}  // namespace

int main(int argc, char** argv) {
  const float blend = argc > 1 ? std::strtof(argv[1], nullptr) : lissom::ReceiveOptions().blend;
  const lissom::Graph graph = must(lissom::load_graph("demo/hero.json"));
  lissom::Character hero = must(lissom::Character::create(graph)),
                    spare = must(lissom::Character::create(graph));
  hero.set_lod(1);  // The server has no use for hair.
  must(start_sending(hero));

  Peer peers[] = {
      {graph, 0, {.delay = 3, .jitter = 2, .percent_lost = 5, .down_from = 600, .down_until = 650}, blend},
      {graph,
       427,
       {.delay = 6, .jitter = 4, .percent_lost = 10, .down_from = 1200, .down_until = 1260},
       blend}};
  std::vector<Truth> truth{truth_of(hero, spare)};
  std::minstd_rand random(1);
  for (int frame = 1; frame <= frames; ++frame) {
    give_inputs(hero, random);
    must(hero.tick(dt, {.poses = false}));
    truth.push_back(truth_of(hero, spare));
    for (Peer& peer : peers) {
      if (frame < peer.joins_at) continue;
      peer.serve(hero, frame);
      peer.play(frame);
      peer.referee.watch(peer.remote, truth);
    }
  }

  bool is_well = true;
  for (const Peer& peer : peers) {
    is_well &= peer.referee.report(peer.joins_at == 0 ? "the first client" : "the late client", truth);
    std::printf("  %.1f bytes a packet\n",
                static_cast<double>(peer.bytes) / static_cast<double>(peer.packets));
  }
  return is_well ? 0 : 1;
}

#include "network/session.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lissom::test {

Packet packet_of(Character& sender, std::uint32_t acknowledged) {
  Packet packet(must(replication_status(sender)).max_packet_size);
  packet.resize(must(write_packet(sender, acknowledged, packet)));
  return packet;
}

std::vector<std::string> events_of(const Character& character) {
  std::vector<std::string> texts;
  for (const Event& event : character.events())
    texts.push_back(
        fmt::format("{} {} from {} {}", event.name, static_cast<int>(event.phase), event.source, event.play));
  return texts;
}

float distance_between(std::span<const Matrix> a, std::span<const Matrix> b, std::size_t bones) {
  float most = 0;
  for (std::size_t i = 0; i < std::min({a.size(), b.size(), bones}); ++i)
    most = std::max(most, length(column(a[i], 3) - column(b[i], 3)));
  return most;
}

Session::Session(const Graph& graph, const Link& chosen, const ReceiveOptions& options,
                 const CharacterOptions& server_options)
    : server(must(Character::create(graph, server_options))),
      remote(must(Character::create(graph))),
      link(chosen) {
  must(start_sending(server));
  must(start_receiving(remote, options));
}

int Session::arrival() {
  if (is_down || (link.loses_one_in > 0 && dice_.one_in(link.loses_one_in))) return -1;
  return frame_ + link.latency + static_cast<int>(dice_.below(link.jitter + 1));
}

void Session::tick_server(float dt, bool with_poses) {
  must(server.tick(dt, {.poses = with_poses}));
  hashes.push_back(must(state_hash(server)));
  poses.emplace_back(server.model_pose().begin(), server.model_pose().end());
  std::ranges::copy(events_of(server), std::back_inserter(fired));
  events_by.push_back(fired.size());
  ++frame_;

  const auto [first_ack, last_ack] = acknowledgements_.equal_range(frame_);
  for (auto at = first_ack; at != last_ack; ++at) acknowledged_ = std::max(acknowledged_, at->second);
  if (frame_ % 3 == 0) {
    const Packet& packet = packets_in_flight_.emplace(arrival(), packet_of(server, acknowledged_))->second;
    bytes_ += packet.size();
    ++packets_;
  }
  const auto [first, last] = packets_in_flight_.equal_range(frame_);
  for (auto at = first; at != last; ++at) {
    Result<std::uint32_t> read = read_packet(remote, at->second);
    if (!read && may_refuse) continue;
    const std::uint32_t newest = must(std::move(read));
    EXPECT_EQ(must(replication_status(remote)).hash, hashes[newest]);
    acknowledgements_.emplace(arrival(), newest);
  }
}

void Session::tick_remote(float dt) {
  must(remote.tick(dt));
  std::ranges::copy(events_of(remote), std::back_inserter(heard));
}

bool is_subsequence(const std::vector<std::string>& part, const std::vector<std::string>& whole) {
  auto at = whole.begin();
  for (const std::string& item : part) {
    at = std::find(at, whole.end(), item);
    if (at == whole.end()) return false;
    ++at;
  }
  return true;
}

}  // namespace lissom::test

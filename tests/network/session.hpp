#pragma once
// A sender and a remote character, with a seeded link between them.
#include <map>

#include "lissom/network.hpp"
#include "nodes/random_graph.hpp"

namespace lissom::test {

inline constexpr float frame_time = 1.0F / 60;
using Packet = std::vector<std::byte>;

Packet packet_of(Character& sender, std::uint32_t acknowledged);
/// Each of the last frame's events, without its time.
std::vector<std::string> events_of(const Character& character);
inline const std::string overflow_text = "@overflow 0 from  0";
/// The farthest that any of the first `bones` is from its place in the other pose.
float distance_between(std::span<const Matrix> a, std::span<const Matrix> b, std::size_t bones = SIZE_MAX);

/// In the server's frames.
struct Link {
  int latency = 3;  ///< Each way.
  int jitter = 1;
  std::size_t loses_one_in = 20;  ///< 0 loses none.
};

class Session {
 public:
  explicit Session(const Graph& graph, const Link& chosen = {}, const ReceiveOptions& options = {},
                   const CharacterOptions& server_options = {});

  /// Ticks the server, sends a packet in every third frame, and delivers what has arrived.
  void tick_server(float dt = frame_time, bool poses = false);
  void tick_remote(float dt = frame_time);
  double mean_packet_size() const { return static_cast<double>(bytes_) / packets_; }
  std::uint32_t played() { return must(replication_status(remote)).played; }

  Character server, remote;
  Link link;
  bool is_down = false;
  bool may_refuse = false;  ///< The two sides may have different graphs.
  // By the server's frame.
  std::vector<std::uint64_t> hashes{0};
  std::vector<std::vector<Matrix>> poses{{}};
  std::vector<std::size_t> events_by{0};  ///< How many of `fired` had been.
  std::vector<std::string> fired, heard;

 private:
  /// Below 0 if it is lost.
  int arrival();

  Dice dice_{7};
  int frame_ = 0, packets_ = 0;
  std::size_t bytes_ = 0;
  std::uint32_t acknowledged_ = 0;
  std::multimap<int, Packet> packets_in_flight_;
  std::multimap<int, std::uint32_t> acknowledgements_;
};

/// Whether `part` is `whole` with some items left out.
bool is_subsequence(const std::vector<std::string>& part, const std::vector<std::string>& whole);

}  // namespace lissom::test

#pragma once
// A bad network, made of two UDP sockets on the loopback interface. Delay and loss are seeded, and time is
// counted in frames, so every run is the same.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <vector>

using Datagram = std::vector<std::byte>;

/// On 127.0.0.1, at a port that the system picks.
class Socket {
 public:
  Socket() : descriptor_(socket(AF_INET, SOCK_DGRAM, 0)) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    const timeval patience{.tv_sec = 30};
    check(descriptor_ >= 0 && bind(descriptor_, address(), size) == 0 &&
          getsockname(descriptor_, address(), &size) == 0 &&
          setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
  }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() { close(descriptor_); }

  /// It then sends to that socket, and hears no other.
  void connect_to(Socket& peer) const { check(connect(descriptor_, peer.address(), sizeof address_) == 0); }
  void send(const Datagram& datagram) const {
    check(::send(descriptor_, datagram.data(), datagram.size(), 0) >= 0);
  }
  Datagram receive() const {
    Datagram datagram(65536);
    const ssize_t size = recv(descriptor_, datagram.data(), datagram.size(), 0);
    check(size >= 0);
    datagram.resize(static_cast<std::size_t>(size));
    return datagram;
  }

 private:
  static void check(bool worked) {
    if (worked) return;
    std::perror("a loopback socket");
    std::exit(1);
  }
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  int descriptor_;
  sockaddr_in address_{};
};

struct Conditions {
  int delay = 0, jitter = 0;  ///< Frames.
  unsigned percent_lost = 0;
  int down_from = 0, down_until = 0;  ///< All is lost between these frames.
};

/// One direction between two sockets.
class Link {
 public:
  Link(Socket& from, Socket& to, const Conditions& conditions, std::uint32_t seed)
      : from_(from), to_(to), conditions_(conditions), random_(seed) {
    from.connect_to(to);
  }

  void send(int frame, Datagram datagram) {
    const bool is_down = frame >= conditions_.down_from && frame < conditions_.down_until;
    if (is_down || random_() % 100 < conditions_.percent_lost) return;
    const auto jitter = static_cast<int>(random_() % static_cast<unsigned>(conditions_.jitter + 1));
    held_.emplace(frame + conditions_.delay + jitter, std::move(datagram));
  }

  /// Passes all whose time has come through the sockets.
  std::vector<Datagram> receive(int frame) {
    std::vector<Datagram> arrived;
    for (; !held_.empty() && held_.begin()->first <= frame; held_.erase(held_.begin())) {
      from_.send(held_.begin()->second);
      arrived.push_back(to_.receive());
    }
    return arrived;
  }

 private:
  Socket &from_, &to_;
  Conditions conditions_;
  std::minstd_rand random_;
  std::multimap<int, Datagram> held_;
};

#pragma once
#include <array>
#include <cstring>

#include "base/hash.hpp"

namespace lissom {

struct SnapshotHeader {
  static constexpr std::uint32_t version_1 = 0x31534C7F;  // "\x7FLS1"
  std::uint32_t magic = version_1, size = 0;
  std::uint64_t fingerprint = 0, checksum = 0;
};

/// Copies, and sums in four lanes as Fletcher does, which keeps up with the copy.
class SummingCopier {
 public:
  /// `size` is a multiple of 8.
  void copy(const void* from, void* to, std::size_t size) {
    const auto* source = static_cast<const std::byte*>(from);
    auto* target = static_cast<std::byte*>(to);
    Lanes sums = sums_, running = running_;
    const auto take = [&](std::size_t at, std::size_t lane) {
      std::uint64_t word = 0;
      std::memcpy(&word, source + at, sizeof word);
      std::memcpy(target + at, &word, sizeof word);
      // Folding keeps damage to the top bits from cancelling out.
      running[lane] += sums[lane] += word ^ word >> 32;
    };
    std::size_t at = 0;
    for (; at + sizeof(Lanes) <= size; at += sizeof(Lanes)) {
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < 4; ++lane) take(at + 8 * lane, lane);
    }
    for (; at < size; at += 8) take(at, 0);
    sums_ = sums;
    running_ = running;
  }

  std::uint64_t checksum() const {
    std::uint64_t total = 0;
    for (std::size_t lane = 0; lane < 4; ++lane)
      total += sums_[lane] * hash_mix(0, lane) * 2 + running_[lane] * (hash_mix(1, lane) | 1);
    return total;
  }

 private:
  using Lanes = std::array<std::uint64_t, 4>;
  Lanes sums_ = {1, 1, 1, 1}, running_ = {};
};

}  // namespace lissom

#pragma once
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
  static constexpr std::size_t lanes = 4;

  /// `size` is a multiple of 8.
  void copy(const void* from, void* to, std::size_t size) noexcept;

  std::uint64_t checksum() const {
    std::uint64_t total = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      total += sums_[lane] * hash_mix(0, lane) * 2 + running_[lane] * (hash_mix(1, lane) | 1);
    return total;
  }

 private:
  std::uint64_t sums_[lanes] = {1, 1, 1, 1}, running_[lanes] = {};
};

}  // namespace lissom

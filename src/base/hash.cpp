#include "base/hash.hpp"

#include <bit>
#include <cstring>

namespace lissom {
namespace {

static_assert(std::endian::native == std::endian::little, "packs and snapshots are read in place");

std::uint64_t word_at(const std::byte* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// This step is a bijection in each argument, so corruption within a single word always changes the hash.
std::uint64_t absorb(std::uint64_t lane, std::uint64_t word) {
  return std::rotl((lane ^ word) * 0x9E3779B185EBCA87ULL, 29);
}

}  // namespace

std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed) noexcept {
  const auto* next = static_cast<const std::byte*>(bytes);
  // Four independent lanes hide the multiply's latency.
  std::uint64_t a = seed ^ 0x243F6A8885A308D3ULL, b = 0x13198A2E03707344ULL + size;
  std::uint64_t c = 0xA4093822299F31D0ULL, d = 0x082EFA98EC4E6C89ULL;
  for (; size >= 32; size -= 32, next += 32) {
    a = absorb(a, word_at(next));
    b = absorb(b, word_at(next + 8));
    c = absorb(c, word_at(next + 16));
    d = absorb(d, word_at(next + 24));
  }
  for (; size >= 8; size -= 8, next += 8) a = absorb(a, word_at(next));
  std::uint64_t tail = 0;
  for (std::size_t i = 0; i < size; ++i) tail |= static_cast<std::uint64_t>(next[i]) << (8 * i);
  return hash_mix(absorb(absorb(b, tail), a), absorb(absorb(c, 0), d));
}

}  // namespace lissom

#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace lissom {

/// A non-cryptographic hash that is the same on every platform. It detects corruption and identifies
/// definitions.
std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed = 0) noexcept;

inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) noexcept {
  return hash_bytes(text.data(), text.size(), seed);
}

/// `T` must have no padding.
template <class T, std::size_t Extent>
std::uint64_t hash_items(std::span<T, Extent> items, std::uint64_t seed = 0) noexcept {
  return hash_bytes(items.data(), items.size_bytes(), seed);
}

/// Combines a number with a hash. With a counter as `value`, it is also a seeded random number generator.
constexpr std::uint64_t hash_mix(std::uint64_t hash, std::uint64_t value) noexcept {
  hash = (hash ^ (hash >> 29)) * 0xD6E8FEB86659FD93ULL + (value + 1) * 0x9E3779B97F4A7C15ULL;
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9ULL;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EBULL;
  return hash ^ (hash >> 31);
}

}  // namespace lissom

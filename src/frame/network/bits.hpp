#pragma once
// Strings of bits, and the patches that are written in them.
#include <bit>
#include <cstddef>
#include <cstdint>

namespace lissom::network {

/// A state is an array of these. A patch knows nothing of their types, so it serves any node.
using Word = std::uint32_t;

/// A cursor that reads or writes, low bits first. Past `end` it fails, and reads 1.
struct Bits {
  void put(std::uint32_t value, int count) noexcept;
  std::uint32_t get(int count) noexcept;
  /// Elias gamma code: 1 bit for 0, 3 for up to 2, 5 for up to 6.
  void put_count(std::uint32_t value) noexcept;
  std::uint32_t get_count() noexcept;
  /// A difference between two words, without the place of its highest bit. That is `width` - 1.
  void put_difference(Word difference, int width) noexcept;
  Word get_difference(int width) noexcept;
  /// Appends all that is left in `from`.
  void put_rest(Bits from) noexcept;

  std::byte* bytes = nullptr;
  std::uint64_t at = 0, end = UINT64_MAX;
  std::size_t byte_mask = SIZE_MAX;  ///< For a ring, its size less one.
  bool failed = false;
};

/// The most bytes that a patch takes.
constexpr std::size_t max_patch_size(std::size_t words) noexcept { return 6 * words + 1; }
/// Writes what turns `from` into `to`: for each word that differs, how many were passed over and by how much
/// it differs.
void write_patch(Bits& bits, const Word* from, const Word* to, std::size_t count) noexcept;
/// Null words only pass over the patch. Sets `bits.failed` if it leads out of them.
void read_patch(Bits& bits, Word* words, std::size_t count) noexcept;

/// The size of a difference between two words, whichever is larger, and how many bits that takes.
constexpr Word magnitude(Word difference) noexcept {
  return difference >> 31 != 0 ? 0 - difference : difference;
}
constexpr int width_of(Word difference) noexcept { return 32 - std::countl_zero(magnitude(difference)); }

}  // namespace lissom::network

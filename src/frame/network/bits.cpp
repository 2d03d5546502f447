#include "frame/network/bits.hpp"

namespace lissom::network {

void Bits::put(std::uint32_t value, int count) noexcept {
  for (; count > 0; --count, value >>= 1, ++at) {
    if (at == end) {
      failed = true;
      return;
    }
    std::byte& byte = bytes[static_cast<std::size_t>(at / 8) & byte_mask];
    byte = (at % 8 == 0 ? std::byte{0} : byte) | static_cast<std::byte>((value & 1) << at % 8);
  }
}

std::uint32_t Bits::get(int count) noexcept {
  std::uint32_t value = 0;
  for (int i = 0; i < count; ++i, ++at) {
    if (at == end) {
      failed = true;
      return 1;
    }
    value |= (static_cast<std::uint32_t>(bytes[static_cast<std::size_t>(at / 8) & byte_mask]) >> at % 8 & 1)
             << i;
  }
  return value;
}

void Bits::put_count(std::uint32_t value) noexcept {
  const int width = 31 - std::countl_zero(value + 1);
  put(1U << width, width + 1);
  put(value + 1, width);
}

std::uint32_t Bits::get_count() noexcept {
  int width = 0;
  while (width < 31 && get(1) == 0) ++width;
  return (1U << width) + get(width) - 1;
}

void Bits::put_rest(Bits from) noexcept {
  while (from.at != from.end) put(from.get(1), 1);
}

// A difference is its sign, and the bits below its highest. If only the first few of those are set, as
// between numbers that a game has rounded, it says how many to keep.
constexpr int few_bits = 8;

void Bits::put_difference(Word difference, int width) noexcept {
  const Word size = magnitude(difference);
  const int needed = width - 1 - std::countr_zero(size);
  const bool is_round = width > few_bits + 1 && needed < few_bits;
  put(difference >> 31, 1);
  if (width > few_bits + 1) put(is_round ? 1 : 0, 1);
  if (is_round) put(needed, 3);
  const int kept = is_round ? needed : width - 1;
  put(size >> (width - 1 - kept), kept);
}

Word Bits::get_difference(int width) noexcept {
  const bool is_negative = get(1) != 0;
  const int kept = width > few_bits + 1 && get(1) != 0 ? static_cast<int>(get(3)) : width - 1;
  const Word size = (1U << kept | get(kept)) << (width - 1 - kept);
  return is_negative ? 0 - size : size;
}

void write_patch(Bits& bits, const Word* from, const Word* to, std::size_t count) noexcept {
  std::uint32_t passed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    ++passed;
    const int width = width_of(to[i] - from[i]);
    if (width == 0) continue;
    bits.put_count(passed);
    bits.put(width - 1, 5);
    bits.put_difference(to[i] - from[i], width);
    passed = 0;
  }
  bits.put_count(0);
}

void read_patch(Bits& bits, Word* words, std::size_t count) noexcept {
  std::size_t next = 0;
  while (const std::uint32_t passed = bits.get_count()) {
    bits.failed |= passed > count - next;
    if (bits.failed) return;
    next += passed;
    const Word difference = bits.get_difference(static_cast<int>(bits.get(5)) + 1);
    if (words != nullptr) words[next - 1] += difference;
  }
}

}  // namespace lissom::network

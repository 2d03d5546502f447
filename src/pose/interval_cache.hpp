#pragma once
#include "clip/clip_data.hpp"

namespace lissom {

/// Keeps the clip intervals that one thread has unpacked, for later frames and other characters. A pose has
/// the same bits with or without it. Entries are named by a clip's contents, so none outlives its meaning.
///
/// Once it is full, further intervals are decoded directly. When that has happened often enough to pay for
/// unpacking everything again, it is emptied, so that it follows what the characters play.
class IntervalCache {
 public:
  /// The bytes of cache that all of a clip's intervals take, with their share of the index.
  static std::uint64_t size_for(const ClipData& clip) noexcept;

  /// `memory` is aligned to 64 bytes. It may hold anything, and may be empty.
  explicit IntervalCache(std::span<std::byte> memory = {}) noexcept;

  /// The interval that starts at `frame`, or null if there is no room for it. It lasts until `start_batch`.
  const PoseRow* find(const ClipData& clip, std::uint32_t frame) noexcept {
    const std::uint64_t key = key_of(clip, frame);
    const Entry& entry = index_[key & mask_];
    if (entry.key == key && entry.size == clip.interval_size) [[likely]]
      return rows_at(entry.at);
    return search(clip, frame);
  }

  /// Empties the cache if it is due.
  void start_batch() noexcept {
    if (refusals_ > refusals_per_entry * count_) clear();
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t size = unused, at = 0;  ///< In bytes.
  };
  static constexpr std::uint32_t unused = UINT32_MAX;
  static constexpr std::size_t refusals_per_entry = 64;
  /// The index has room for one entry for each so many bytes of memory.
  static constexpr std::size_t least_entry_size = 1024;

  /// The odd factor spreads a clip's consecutive frames over the index.
  static std::uint64_t key_of(const ClipData& clip, std::uint32_t frame) noexcept {
    return clip.hash + frame * std::uint64_t{0x3C6EF373};
  }
  PoseRow* rows_at(std::uint32_t at) const noexcept { return reinterpret_cast<PoseRow*>(rows_.data() + at); }
  const PoseRow* search(const ClipData& clip, std::uint32_t frame) noexcept;
  void clear() noexcept;

  static const Entry no_entry;
  const Entry* index_ = &no_entry;  ///< A hash table with linear probing, at most half full.
  std::size_t mask_ = 0;
  std::span<std::byte> rows_;
  std::size_t used_ = 0, count_ = 0, refusals_ = 0;
};

}  // namespace lissom

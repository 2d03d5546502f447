#pragma once
// Finds the frame of least cost, exactly. Features are 16-bit integers, so a cost has the same bits in
// whatever order it is summed. Frames that are alike share a leaf of 16, and a tree of bounding boxes with 16
// children to a node rules out most leaves.
#include <cstdint>
#include <span>

namespace lissom::matching {

inline constexpr std::size_t fan_out = 16;
/// A cost fits 31 bits: the features give at most the first of these, and a bias the second.
inline constexpr std::int32_t most_feature_cost = 1 << 30, most_bias = 1 << 29;

/// Two features of each of 16 frames or boxes, side by side.
struct alignas(64) PairRow {
  std::int16_t values[2 * fan_out];
};
struct alignas(64) NumberRow {
  std::int32_t values[fan_out];
};

/// The features of all frames, a frame after a frame.
struct FeatureTable {
  const std::int16_t* of(std::size_t frame) const { return values + frame * size; }

  const std::int16_t* values = nullptr;
  const std::int32_t* biases = nullptr;  ///< By frame; from 0 to `most_bias`.
  std::size_t size = 0;                  ///< Of one frame's features; it is even.
};

struct FrameRange {
  bool has(std::uint32_t frame) const { return frame - first < count; }
  std::uint32_t first = 0, count = 0;
};

struct Query {
  const std::int16_t* values = nullptr;
  std::size_t size = 0;            ///< Only this many of the first features count; it is even.
  std::int32_t below = INT32_MAX;  ///< Only a frame that costs less is found.
  FrameRange banned[2];
};

/// Of two frames of equal cost, the earlier is the match.
struct Match {
  static constexpr std::uint32_t none = UINT32_MAX;
  friend bool operator==(const Match&, const Match&) = default;

  std::uint32_t frame = none;
  std::int32_t cost = 0;  ///< The query's `below`, if there is no frame.
};

/// A view of the tree over some of a table's frames, which is laid out in one block.
class SearchTree {
 public:
  static constexpr std::size_t most_levels = 6;

  SearchTree() = default;
  /// `memory` is aligned to 64 bytes, and may be null to ask only for `bytes`.
  SearchTree(const std::byte* memory, std::size_t frame_count, std::size_t feature_count) noexcept;
  std::size_t bytes() const noexcept { return bytes_; }
  /// Fills the memory. It reorders `frames`, which are as many as it was made for.
  void build(const FeatureTable& table, std::span<std::uint32_t> frames) const noexcept;

  Match search(const Query& query) const noexcept;
  /// The frames that it holds, in no useful order.
  std::span<const std::int32_t> frames() const noexcept {
    return {reinterpret_cast<const std::int32_t*>(numbers), counts[0]};
  }

  std::size_t pairs = 0, levels = 0;
  /// A level is rows of 16 items. Level 0 has the frames, and each level above it a box for each row below.
  std::size_t counts[most_levels] = {};
  const NumberRow* numbers = nullptr;  ///< Those of the frames in level 0.
  /// For boxes, the least bias inside.
  const NumberRow* biases[most_levels] = {};
  /// A row of frames has a PairRow for each pair of features. A row of boxes has two: the lows, then the
  /// highs.
  const PairRow* values[most_levels] = {};

 private:
  std::size_t bytes_ = 0;
};

/// The sum of the squared differences of `count` features.
std::int32_t squared_distance(const std::int16_t* one, const std::int16_t* other, std::size_t count) noexcept;
/// What SearchTree::search gives, from trying every one of `frames` in turn.
Match scan(const FeatureTable& table, std::span<const std::int32_t> frames, const Query& query) noexcept;

}  // namespace lissom::matching

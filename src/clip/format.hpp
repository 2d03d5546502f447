#pragma once
// The bytes of a compressed clip, little-endian; docs/sampling.md explains the design. In order:
//
//   ClipHeader, constant rows, curves, segments, frame times, loop start, curve keys, rotation blocks, vector
//   blocks, patches, copies, text, each segment's lane words and frames, and `clip_padding` bytes that the
//   decoder may read past a frame or a lane word.
#include <bit>
#include <cstdint>

#include "lissom/pose.hpp"

namespace lissom {

inline constexpr std::uint32_t clip_magic = 0x31'50'4C'43;  // "CLP1"
inline constexpr std::size_t clip_padding = 28;
inline constexpr float max_clip_duration = 86400;
/// This limit keeps every sum and difference of stored numbers finite.
inline constexpr float max_clip_value = 0x1p60F;

// A pose is an array of rows of eight floats, ten rows to a BoneGroup.
inline constexpr std::size_t row_lanes = BoneGroup::width;
inline constexpr std::size_t group_rows = 10, translation_row = 4, scale_row = 7;
struct alignas(32) PoseRow {
  float lanes[row_lanes];
};
static_assert(sizeof(BoneGroup) == group_rows * sizeof(PoseRow));

struct ClipHeader {
  enum Flag : std::uint16_t {
    uneven = 1,       ///< Frame times are listed, rather than evenly spaced.
    root_motion = 2,  ///< Four more curves follow the named ones: x, y, z and yaw.
    unfolded = 4,     ///< Loading unfolds every segment's lane words; otherwise each sample unfolds its own.
    late_start = 8,   ///< A float before the curve keys is the time that a loop goes back to.
  };

  std::uint32_t magic = clip_magic;
  std::uint16_t flags = 0;
  std::uint16_t name_size = 0;  ///< The text starts with the clip's name. Each name has a zero after it.
  std::uint64_t skeleton = 0;   ///< The skeleton's fingerprint.
  float duration = 0, error = 0;
  float first_time = 0, last_time = 0;
  std::uint32_t frames = 0;        ///< There are at least two keyframes.
  std::uint32_t segment_span = 0;  ///< A segment has this many intervals, and shares its last frame.
  std::uint32_t curves = 0, curve_keys = 0, text_size = 0;
  std::uint16_t constant_rows = 0;
  std::uint16_t rotation_blocks = 0, vector_blocks = 0;
  std::uint16_t patches = 0;
  std::uint16_t rotation_copies = 0, vector_copies = 0;

  bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
  std::uint32_t segments() const noexcept { return (frames - 2) / segment_span + 1; }
  std::uint32_t frames_in(std::uint32_t segment) const noexcept {
    return math::min(segment_span, frames - 1 - segment * segment_span) + 1;
  }
  /// The number of rows of quantised values in a frame. A block of rotations has three.
  std::uint32_t rows() const noexcept { return 3U * rotation_blocks + vector_blocks; }
};
static_assert(sizeof(ClipHeader) == 64);

/// Up to eight animated rotations that are decoded side by side. They are a whole group in its order, or a
/// few bones from several groups.
struct RotationBlock {
  std::uint16_t row = 0;  ///< The row of the pose that they are decoded to.
  std::uint8_t lanes = 0;
  std::uint8_t far_apart = 0;  ///< Keys may be further apart than `near_gap`, or on opposite sides.
};

/// Up to eight moving components of translations and scales.
struct VectorBlock {
  /// The floats of the pose that the lanes are decoded to, in order. Spare lanes repeat the last.
  std::uint16_t targets[row_lanes] = {};
  std::uint8_t lanes = 0;
  std::int8_t unit = 0;  ///< Its lane words count in units of 2 to this power.
};
inline constexpr int rotation_unit = 1, max_unit = 60, min_unit = -40;

/// Slerp at t weighs the later key by t + t (1 - t^2) g (arc[0] + arc[1] (4 - t^2) g (1 + arc[2] g)), where g
/// is 1 - a.b: the start of a series, fitted to stand in for the rest. Up to `near_gap`, a turn of 83
/// degrees, it is good to 6e-6 and needs no normalising.
inline constexpr float arc[] = {1.0F / 3, 0.989F / 30, 0.514F}, near_gap = 0.25F;

/// Rows of the pose that do not move: four for a group's rotations, or one of translations or scales.
struct Copy {
  static constexpr std::uint16_t at_rest = UINT16_MAX;
  std::uint16_t row = 0;
  std::uint16_t constant_row = at_rest;
};

/// A group's rotations, of which some lanes come from a block. A block's own group is patched last.
struct Patch : Copy {
  static constexpr std::int8_t constant = -8;
  std::uint16_t block_row = 0;          ///< It is at most `row`, so every LOD that needs the block has it.
  std::int8_t sources[row_lanes] = {};  ///< For each lane, the block's lane or `constant`.
};

struct Segment {
  std::uint32_t at = 0;  ///< The offset from the start of the clip, which is a multiple of four.
  std::uint32_t frame_size = 0;
};

/// A curve is linear between its keys. Two keys at one time make a step.
struct CurveKey {
  float time = 0, value = 0;
};

struct Curve {
  std::uint64_t hash = 0;  ///< The hash_text of the curve's name.
  std::uint32_t name_at = 0, name_size = 0;
  std::uint32_t first_key = 0, keys = 0;
};
inline constexpr std::size_t root_curves = 4;

/// The quantisation of one value throughout a segment. A code of `width` bits means offset + code * step.
/// Bits 0-4 are the width and 5-14 the step, a tiny float. The whole word, as a fraction, is the offset.
struct LaneWord {
  static constexpr std::uint32_t max_width = 24, step_codes = 1024;
  std::uint32_t bits = 0;

  static constexpr float power_of_two(int exponent) noexcept {
    return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23);
  }
  constexpr std::uint32_t width() const noexcept { return bits & 31; }
  /// The step is between 2^-62 and almost 4 units.
  constexpr float step(int unit) const noexcept {
    return std::bit_cast<float>(((bits & 0x7FE0) << 14) + (static_cast<std::uint32_t>(unit + 65) << 23));
  }
  /// The offset is between -1 and 1 unit.
  constexpr float offset(int unit) const noexcept {
    return static_cast<float>(static_cast<std::int32_t>(bits)) * power_of_two(unit - 31);
  }
};

/// Eight lane words, unfolded into what the decoder applies to 32 bytes of a frame.
struct alignas(32) Unpacker {
  std::uint32_t shuffle[row_lanes];  ///< The four bytes that hold the code, within that half of the 32.
  std::uint32_t mask[row_lanes];
  float scale[row_lanes], offset[row_lanes];
};

/// Walks a segment's rows. Codes follow each other bit by bit, except that lane 4 starts on a byte: the
/// middle of the 32 that are loaded, since processors shuffle bytes only within halves.
class RowReader {
 public:
  explicit RowReader(const LaneWord* words) noexcept : words_(words) {}

  /// Returns the place in the frame of the row's middle byte.
  std::uint32_t unfold(std::size_t lanes, int unit, Unpacker& out) noexcept;
  std::uint32_t frame_size() const noexcept { return (bit_ + 7) / 8; }

 private:
  const LaneWord* words_;
  std::uint32_t bit_ = 0;
};

/// The offset of each part in bytes. The offsets have 64 bits, so that no damaged header overflows them.
struct ClipLayout {
  explicit ClipLayout(const ClipHeader& header) noexcept;
  std::uint64_t constants, curves, segments, times, keys, rotations, vectors, patches, copies, text, data;
};

}  // namespace lissom

// Decodes a clip's blocks of moving numbers, and patches them into place among the constant ones. The result
// is either a pose, or an interval that can be sampled many times.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/decode.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "base/float_mode.hpp"
#include "clip/clip_data.hpp"
#include "pose/arcs-inl.hpp"
#include "pose/kernels.hpp"
#include "pose/picks-inl.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using IntegerTag = hn::RebindToSigned<RowTag>;

/// Vectors that are narrower than a row can stop at the block's last lane.
constexpr std::size_t lane_end(std::size_t lanes) { return row_step == row_lanes ? 1 : lanes; }

/// The 32 bytes around `middle` hold a code for each lane.
HWY_INLINE RowVector unpack(const Unpacker& row, const std::uint8_t* middle, std::size_t lane) {
  const RowTag d;
  const hn::RebindToUnsigned<RowTag> words;
  const std::uint8_t* bytes = middle - 16 + lane / 4 * 16;
#if HWY_TARGET == HWY_SCALAR
  std::uint32_t word = 0;
  std::memcpy(&word, bytes + row.shuffle[lane] % 16, sizeof word);
  const auto spread = hn::Set(words, word);
#else
  const hn::Repartition<std::uint8_t, RowTag> octets;
  const auto shuffle = hn::BitCast(octets, hn::Load(words, row.shuffle + lane));
  const auto spread = hn::BitCast(words, hn::TableLookupBytes(hn::LoadU(octets, bytes), shuffle));
#endif
  const auto code = hn::BitCast(IntegerTag(), hn::And(spread, hn::Load(words, row.mask + lane)));
  return hn::ConvertTo(d, code) * hn::Load(d, row.scale + lane) + hn::Load(d, row.offset + lane);
}

/// Hands out the rows of a segment that was unfolded when the clip was loaded.
struct UnfoldedRows {
  HWY_INLINE std::pair<const Unpacker*, const std::uint32_t*> next(std::size_t count, std::size_t /*lanes*/,
                                                                   int /*unit*/) {
    return {std::exchange(unpackers, unpackers + count), std::exchange(middles, middles + count)};
  }
  const Unpacker* unpackers;
  const std::uint32_t* middles;
};

#if HWY_TARGET == HWY_SCALAR
using Unfolder = RowReader;
#else
/// Does RowReader's work a vector at a time.
class Unfolder {
 public:
  explicit Unfolder(const LaneWord* words) : words_(reinterpret_cast<const std::int32_t*>(words)) {}

  HWY_INLINE std::uint32_t unfold(std::size_t lanes, int unit, Unpacker& out) {
    const IntegerTag d;
    const hn::RebindToUnsigned<RowTag> bits;
    const auto all = [d](std::int32_t value) HWY_ATTR { return hn::Set(d, value); };
    std::int32_t low_end = bit_, middle = 0;
    alignas(32) std::int32_t ends[row_lanes] = {};
    for (std::size_t lane = 0; lane < lane_end(lanes); lane += row_step) {
      const auto index = hn::Iota(d, static_cast<std::int32_t>(lane));
      const auto word =
          hn::IfThenElseZero(index < all(static_cast<std::int32_t>(lanes)), hn::LoadU(d, words_ + lane));
      const auto width = hn::And(word, all(31)), pairs = width + hn::ShiftLeftLanes<1>(d, width);
      const auto end = pairs + hn::ShiftLeftLanes<2>(d, pairs);
      hn::Store(end, d, ends + lane);
      low_end = bit_ + ends[3];
      middle = (low_end + 7) >> 3;
      const auto start = end - width + hn::IfThenElseZero(index < all(4), all(bit_ - 8 * middle));
      const auto shift = hn::And(start, all(7));
      hn::Store(
          hn::BitCast(bits, hn::And(hn::ShiftRight<3>(start), all(15)) * all(0x01010101) + all(0x03020100)),
          bits, out.shuffle + lane);
      const auto one = hn::Set(bits, 1);
      hn::Store(((one << hn::BitCast(bits, width)) - one) << hn::BitCast(bits, shift), bits, out.mask + lane);
      const auto step =
          hn::ShiftLeft<14>(hn::And(word, all(0x7FE0))) + hn::ShiftLeft<23>(all(unit + 65) - shift);
      hn::Store(hn::BitCast(RowTag(), step), RowTag(), out.scale + lane);
      hn::Store(hn::ConvertTo(RowTag(), word) * splat(LaneWord::power_of_two(unit - 31)), RowTag(),
                out.offset + lane);
    }
    words_ += lanes;
    bit_ = lanes > row_lanes / 2 ? 8 * middle + ends[7] : low_end;
    return middle;
  }

 private:
  const std::int32_t* words_;
  std::int32_t bit_ = 0;
};
#endif

/// Hands out the rows of a segment that is unfolded for each sample.
struct FoldedRows {
  explicit FoldedRows(const LaneWord* words) : reader(words) {}
  HWY_INLINE std::pair<const Unpacker*, const std::uint32_t*> next(std::size_t count, std::size_t lanes,
                                                                   int unit) {
    for (std::size_t i = 0; i < count; ++i) middles[i] = reader.unfold(lanes, unit, unpackers[i]);
    return {unpackers, middles};
  }
  Unpacker unpackers[3];
  std::uint32_t middles[3];
  Unfolder reader;
};

/// A stored point p is the stereographic projection of the quaternion (k p, k - 1), where k is 2 / (1 + p.p).
HWY_INLINE Quats<RowVector> unpack_rotations(const Unpacker* rows, const std::uint32_t* middles,
                                             const std::uint8_t* frame, std::size_t lane) {
  const Triples<RowVector> p{unpack(rows[0], frame + middles[0], lane),
                             unpack(rows[1], frame + middles[1], lane),
                             unpack(rows[2], frame + middles[2], lane)};
  const RowVector k = splat(2) / ((splat(1) + p.x * p.x) + (p.y * p.y + p.z * p.z));
  return {p.x * k, p.y * k, p.z * k, k - splat(1)};
}

/// Unpacks every block at two keyframes, and hands both to `out`.
template <class Rows, class Writer>
HWY_INLINE void read_blocks(const ClipData& clip, const Keyframes& keys, Rows&& rows, const Writer& writer) {
  const Writer out = writer;
  const std::uint8_t *before = keys.before, *after = before + keys.frame_size;
  for (const RotationBlock& block : clip.rotation_blocks()) {
    const auto [row, middle] = rows.next(3, block.lanes, rotation_unit);
    if (!out.wants(block.row)) continue;
    for (std::size_t lane = 0; lane < lane_end(block.lanes); lane += row_step)
      out.write(block, lane, unpack_rotations(row, middle, before, lane),
                unpack_rotations(row, middle, after, lane));
  }
  for (const VectorBlock& block : clip.vector_blocks()) {
    const auto [row, middle] = rows.next(1, block.lanes, block.unit);
    for (std::size_t lane = 0; lane < lane_end(block.lanes); lane += row_step) {
      const RowVector start = unpack(*row, before + *middle, lane);
      out.write(block, lane, start, unpack(*row, after + *middle, lane) - start);
    }
  }
}

template <class Writer>
HWY_NOINLINE void read_folded_blocks(const ClipData& clip, const Keyframes& keys, const Writer& out) {
  read_blocks(clip, keys, FoldedRows(clip.at<LaneWord>(clip.segments()[keys.segment].at)), out);
}

template <class Writer>
HWY_INLINE void read_blocks(const ClipData& clip, const Keyframes& keys, const Writer& out) {
  if (!clip.header().has(ClipHeader::unfolded)) return read_folded_blocks(clip, keys, out);
  const std::size_t first_row = std::size_t{keys.segment} * clip.header().rows();
  read_blocks(clip, keys, UnfoldedRows{clip.unpackers() + first_row, clip.middles() + first_row}, out);
}

HWY_INLINE const Row* constant_rows(const ClipData& clip, const BoneGroup* rest, Copy copy) {
  return copy.constant_row == Copy::at_rest
             ? reinterpret_cast<const Row*>(rest) + copy.row
             : reinterpret_cast<const Row*>(clip.constants()) + copy.constant_row;
}

/// Interpolates blocks into the rows of a pose.
struct PoseWriter {
  HWY_INLINE bool wants(std::size_t row) const { return row < end; }

  HWY_INLINE void write(const RotationBlock& block, std::size_t lane, const Quats<RowVector>& from,
                        const Quats<RowVector>& to) const {
    if (block.far_apart == 0) [[likely]]
      return store(slerp.along(arc_between(from, to)), rows + block.row, lane);
    const Quats<RowVector> nearer = times(to, flipped_by(splat(1), inner(from, to)));
    store(unit(slerp.along(arc_between(from, nearer))), rows + block.row, lane);
  }

  HWY_INLINE void write(const VectorBlock& block, std::size_t lane, RowVector start, RowVector change) const {
    auto* floats = reinterpret_cast<float*>(rows);
    alignas(32) float values[row_step];
    hn::Store(start + change * slerp.fraction, RowTag(), values);
    const std::uint16_t* targets = block.targets + lane;
    // The loop runs backwards so that the last real lane overwrites the spare ones.
    if (targets[row_step - 1] < end * row_lanes) [[likely]] {
      HWY_UNROLL(8)
      for (std::size_t i = 1; i <= row_step; ++i) floats[targets[row_step - i]] = values[row_step - i];
    } else {
      for (std::size_t i = 0; targets[i] < end * row_lanes; ++i) floats[targets[i]] = values[i];
    }
  }

  Row* rows;
  std::size_t end;  ///< The number of rows, which a LOD may cut short.
  Slerp slerp;
};

void decode(const ClipData& clip, FramePosition position, const BoneGroup* rest, std::size_t groups,
            PoseParts parts, BoneGroup* pose) noexcept {
  Row* const rows = reinterpret_cast<Row*>(pose);
  const std::size_t end = groups * group_rows;
  for (std::size_t g = 0; g < parts.translated; ++g) copy_rows<3>(rest[g].translation, pose[g].translation);
  for (std::size_t g = 0; g < parts.scaled; ++g) copy_rows<3>(rest[g].scale, pose[g].scale);
  for (const Copy copy : clip.vector_copies()) {
    if (copy.row < end) copy_rows<1>(&clip.constants()[copy.constant_row].lanes, rows + copy.row);
  }
  read_blocks(clip, clip.locate(position), PoseWriter{rows, end, Slerp(position.fraction)});
  for (const Patch& patch : clip.patches()) {
    if (patch.row < end)
      pick_rows<4>(patch.sources, rows + patch.block_row, constant_rows(clip, rest, patch), rows + patch.row);
  }
  const GroupRotations* rotations = clip.group_rotations;
  for (std::size_t g = 0; g < groups; ++g) {
    if (const PoseRow* constant = rotations[g].constant) copy_rows<4>(&constant->lanes, pose[g].rotation);
  }
}

/// Stores blocks in the rows of an interval, as clip/interval.hpp lays them out.
struct IntervalWriter {
  static bool wants(std::size_t /*row*/) { return true; }

  /// These two take a row of a pose.
  HWY_INLINE Row* arc_of(std::size_t row) const {
    return rows + rotations[row / group_rows].arc_at / sizeof(Row);
  }
  HWY_INLINE Row* start_of(std::size_t row) const {
    const std::size_t part = row % group_rows;
    return rows + row / group_rows * lerp_rows +
           (part < scale_row ? part - translation_row : part - scale_row + scales);
  }

  HWY_INLINE void write(const RotationBlock& block, std::size_t lane, const Quats<RowVector>& from,
                        const Quats<RowVector>& to) const {
    store(arc_between(from, to), arc_of(block.row), lane);
  }

  HWY_INLINE void write(const VectorBlock& block, std::size_t lane, RowVector start, RowVector change) const {
    alignas(32) float starts[row_step], changes[row_step];
    hn::Store(start, RowTag(), starts);
    hn::Store(change, RowTag(), changes);
    for (std::size_t i = math::min(row_step, block.lanes - lane); i-- > 0;) {
      const std::size_t target = block.targets[lane + i];
      Row* row = start_of(target / row_lanes);
      row[0][target % row_lanes] = starts[i];
      row[lerp_rows / 2][target % row_lanes] = changes[i];
    }
  }

  Row* rows;
  const GroupRotations* rotations;
  std::size_t scales;  ///< The first row of scales.
};

void unpack_interval(const ClipData& clip, std::uint32_t frame, const BoneGroup* rest,
                     PoseRow* interval) noexcept {
  static constexpr float z = -0.0F;
  alignas(32) static constexpr Row unchanging[4] = {
      {z, z, z, z, z, z, z, z}, {z, z, z, z, z, z, z, z}, {z, z, z, z, z, z, z, z}, {z, z, z, z, z, z, z, z}};
  const PoseParts parts = clip.parts;
  const IntervalWriter out{&interval->lanes, clip.group_rotations, first_scale_row(parts)};
  const auto hold = [](const Row* values, Row* rows) HWY_ATTR {
    copy_rows<3>(values, rows);
    copy_rows<3>(unchanging, rows + lerp_rows / 2);
  };
  for (std::size_t g = 0; g < parts.translated; ++g) hold(rest[g].translation, out.rows + g * lerp_rows);
  for (std::size_t g = 0; g < parts.scaled; ++g) hold(rest[g].scale, out.rows + out.scales + g * lerp_rows);
  for (const Copy copy : clip.vector_copies())
    copy_rows<1>(&clip.constants()[copy.constant_row].lanes, out.start_of(copy.row));
  read_blocks(clip, clip.locate({frame, 0}), out);
  for (const Patch& patch : clip.patches()) {
    const Row* block = out.arc_of(patch.block_row);
    Row* own = out.arc_of(patch.row);
    pick_rows<4>(patch.sources, block, constant_rows(clip, rest, patch), own);
    pick_rows<4>(patch.sources, block + arc_change_row, unchanging, own + arc_change_row);
    pick_rows<2>(patch.sources, block + arc_terms_row, unchanging, own + arc_terms_row);
  }
}

constexpr DecodeKernels table{decode, unpack_interval};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

const DecodeKernels& decode_kernels() noexcept { return *LISSOM_DISPATCH(table); }

void Clip::sample(float time, PoseView out) const noexcept {
  const StandardFloatMode mode;
  const std::span<const BoneGroup> rest = data().skeleton.data().rest;
  const std::size_t groups = math::min(group_count(out.size()), rest.size());
  decode_kernels().decode(data(), data().position_at(time), rest.data(), groups, PoseParts::first(groups),
                          out.groups());
  if (converted_) model_kernels().convert(*converted_.data().from_own, {out.groups(), groups});
}

}  // namespace lissom
#endif

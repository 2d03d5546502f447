// Samples a clip: decodes its blocks of moving numbers, then patches them into place among the constant ones.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/decode.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "base/float_mode.hpp"
#include "clip/clip_data.hpp"
#include "pose/kernels.hpp"
#include "pose/vectors-inl.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using IntegerTag = hn::RebindToSigned<RowTag>;

/// Narrower vectors than a row can stop at the block's last lane.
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
/// RowReader, a vector at a time.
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

/// One key's weight in a slerp, from twice the gap between the keys and the series' higher terms in that.
struct ArcShare {
  HWY_INLINE explicit ArcShare(RowVector t) : constant(t) {
    const RowVector bulge = t * (splat(1) - t * t);
    linear = bulge * splat(arc[0] / 2);
    higher = bulge * (splat(arc[1]) - t * t * splat(arc[1] / 4));
  }
  HWY_INLINE RowVector at(RowVector twice_gap, RowVector terms) const {
    return (constant + linear * twice_gap) + higher * terms;
  }
  RowVector constant, linear, higher;
};

/// A stored point p is the stereographic projection of the quaternion (k p, k - 1), where k is 2 / (1 + p.p).
template <bool FarApart>
HWY_INLINE Quats<RowVector> slerp_points(const Triples<RowVector>& a, const Triples<RowVector>& b,
                                         const ArcShare& earlier, const ArcShare& later) {
  const RowVector one = splat(1), two = splat(2);
  const RowVector a_k = two / ((one + a.x * a.x) + (a.y * a.y + a.z * a.z));
  const RowVector b_k = two / ((one + b.x * b.x) + (b.y * b.y + b.z * b.z));
  RowVector twice_gap = square(minus(a, b)) * a_k * b_k;
  const RowVector twice_cosine = two - twice_gap;
  if constexpr (FarApart) twice_gap = two - hn::Abs(twice_cosine);
  const RowVector terms = twice_gap * twice_gap * (one + twice_gap * splat(arc[2] / 2));
  const RowVector a_share = earlier.at(twice_gap, terms), b_size = later.at(twice_gap, terms);
  const RowVector b_share = FarApart ? flipped_by(b_size, twice_cosine) : b_size;
  const RowVector of_a = a_share * a_k, of_b = b_share * b_k;
  const auto axis = sum(times(a, of_a), times(b, of_b));
  const Quats<RowVector> turn{axis.x, axis.y, axis.z, (of_a - a_share) + (of_b - b_share)};
  return FarApart ? unit(turn) : turn;
}

/// The rows of a pose, which a LOD may cut short.
struct Output {
  Row* rows;
  std::size_t end;
};

template <class Rows>
HWY_INLINE void decode_rotations(std::span<const RotationBlock> blocks, Keyframes keys, Rows& rows,
                                 Output out) {
  const ArcShare earlier(splat(1 - keys.fraction)), later(splat(keys.fraction));
  const std::uint8_t *before = keys.before, *after = before + keys.frame_size;
  for (const RotationBlock block : blocks) {
    const auto [row, middle] = rows.next(3, block.lanes, rotation_unit);
    if (block.row >= out.end) continue;
    for (std::size_t lane = 0; lane < lane_end(block.lanes); lane += row_step) {
      const Triples<RowVector> a{unpack(row[0], before + middle[0], lane),
                                 unpack(row[1], before + middle[1], lane),
                                 unpack(row[2], before + middle[2], lane)};
      const Triples<RowVector> b{unpack(row[0], after + middle[0], lane),
                                 unpack(row[1], after + middle[1], lane),
                                 unpack(row[2], after + middle[2], lane)};
      if (block.far_apart == 0) [[likely]] {
        store(slerp_points<false>(a, b, earlier, later), out.rows + block.row, lane);
      } else {
        store(slerp_points<true>(a, b, earlier, later), out.rows + block.row, lane);
      }
    }
  }
}

template <class Rows>
HWY_INLINE void decode_vectors(std::span<const VectorBlock> blocks, Keyframes keys, Rows& rows, Output out) {
  auto* floats = reinterpret_cast<float*>(out.rows);
  const std::size_t end = out.end * row_lanes;
  for (const VectorBlock& block : blocks) {
    const auto [row, middle] = rows.next(1, block.lanes, block.unit);
    for (std::size_t lane = 0; lane < lane_end(block.lanes); lane += row_step) {
      const RowVector a = unpack(*row, keys.before + *middle, lane),
                      b = unpack(*row, keys.before + keys.frame_size + *middle, lane);
      alignas(32) float values[row_step];
      hn::Store(a + (b - a) * splat(keys.fraction), RowTag(), values);
      const std::uint16_t* targets = block.targets + lane;
      // Backwards, so that the last real lane overwrites the spare ones.
      if (targets[row_step - 1] < end) [[likely]] {
        HWY_UNROLL(8)
        for (std::size_t i = 1; i <= row_step; ++i) floats[targets[row_step - i]] = values[row_step - i];
      } else {
        for (std::size_t i = 0; targets[i] < end; ++i) floats[targets[i]] = values[i];
      }
    }
  }
}

HWY_NOINLINE void decode_folded(const ClipData& clip, const Keyframes& keys, Output out) {
  FoldedRows rows(clip.at<LaneWord>(clip.segments()[keys.segment].at));
  decode_rotations(clip.rotation_blocks(), keys, rows, out);
  decode_vectors(clip.vector_blocks(), keys, rows, out);
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void spread(const Patch& patch, const Row* block, const Row* constant, Row* out) {
  float rows[4][row_lanes];
  for (std::size_t row = 0; row < 4; ++row) {
    for (std::size_t i = 0; i < row_lanes; ++i)
      rows[row][i] = patch.sources[i] < 0 ? constant[row][i] : block[row][patch.sources[i]];
  }
  std::memcpy(out, rows, sizeof rows);
}

#else

HWY_INLINE Quats<RowVector> picked(const Row* block, std::size_t lane, hn::Vec<IntegerTag> sources) {
  const auto indices = hn::IndicesFromVec(RowTag(), hn::And(sources, hn::Set(IntegerTag(), row_step - 1)));
  const auto q = load_quats(block, lane);
  return {hn::TableLookupLanes(q.x, indices), hn::TableLookupLanes(q.y, indices),
          hn::TableLookupLanes(q.z, indices), hn::TableLookupLanes(q.w, indices)};
}

HWY_INLINE Quats<RowVector> patched(const Patch& patch, const Row* block, const Row* constant,
                                    std::size_t lane) {
  const IntegerTag integers;
  const auto sources =
      hn::PromoteTo(integers, hn::LoadU(hn::Rebind<std::int8_t, RowTag>(), patch.sources + lane));
  auto moving = picked(block, 0, sources);
  if constexpr (row_step < row_lanes) {
    moving = choose(hn::RebindMask(RowTag(), sources > hn::Set(integers, row_step - 1)),
                    picked(block, row_step, sources), moving);
  }
  return choose(hn::RebindMask(RowTag(), sources < hn::Zero(integers)), load_quats(constant, lane), moving);
}

/// `out` may be `block`.
HWY_INLINE void spread(const Patch& patch, const Row* block, const Row* constant, Row* out) {
  const auto low = patched(patch, block, constant, 0);
  if constexpr (row_step < row_lanes) store(patched(patch, block, constant, row_step), out, row_step);
  store(low, out, 0);
}

#endif

HWY_INLINE void write_constant_vectors(const ClipData& clip, PoseParts parts, const BoneGroup* rest,
                                       Output out) {
  auto* groups = reinterpret_cast<BoneGroup*>(out.rows);
  for (std::size_t g = 0; g < parts.translated; ++g) copy_rows<3>(rest[g].translation, groups[g].translation);
  for (std::size_t g = 0; g < parts.scaled; ++g) copy_rows<3>(rest[g].scale, groups[g].scale);
  for (const Copy copy : clip.vector_copies()) {
    if (copy.row < out.end) copy_rows<1>(&clip.constants()[copy.constant_row].lanes, out.rows + copy.row);
  }
}

HWY_INLINE void write_constant_rotations(const ClipData& clip, const Row* rest, Output out) {
  const Row* constants = reinterpret_cast<const Row*>(clip.constants());
  const auto source = [&](Copy copy) {
    return copy.constant_row == Copy::at_rest ? rest + copy.row : constants + copy.constant_row;
  };
  for (const Patch& patch : clip.patches()) {
    if (patch.row < out.end) spread(patch, out.rows + patch.block_row, source(patch), out.rows + patch.row);
  }
  for (const Copy copy : clip.rotation_copies()) {
    if (copy.row < out.end) copy_rows<4>(source(copy), out.rows + copy.row);
  }
}

void decode(const ClipData& clip, const Keyframes& where, const BoneGroup* rest, std::size_t groups,
            PoseParts parts, BoneGroup* pose) noexcept {
  const Output out{reinterpret_cast<Row*>(pose), groups * group_rows};
  write_constant_vectors(clip, parts, rest, out);
  if (clip.header().has(ClipHeader::unfolded)) [[likely]] {
    const Keyframes keys = where;
    const std::size_t first_row = std::size_t{keys.segment} * clip.header().rows();
    UnfoldedRows rows{clip.unpackers() + first_row, clip.middles() + first_row};
    decode_rotations(clip.rotation_blocks(), keys, rows, out);
    decode_vectors(clip.vector_blocks(), keys, rows, out);
  } else {
    decode_folded(clip, where, out);
  }
  write_constant_rotations(clip, reinterpret_cast<const Row*>(rest), out);
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

Decoder decoder() noexcept { return LISSOM_DISPATCH(decode); }

void Clip::sample(float time, PoseView out) const noexcept {
  const StandardFloatMode mode;
  const std::span<const BoneGroup> rest = data().skeleton.data().rest;
  const std::size_t groups = math::min(group_count(out.size()), rest.size());
  decoder()(data(), data().locate(time), rest.data(), groups, PoseParts::first(groups), out.groups());
}

}  // namespace lissom
#endif

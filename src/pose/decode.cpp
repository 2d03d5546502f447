// Samples a clip: decodes its blocks of moving numbers, then patches them into place among the constant ones.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/decode.cpp"
#include <hwy/foreach_target.h>

#include <array>
#include <cstring>

#include "base/float_mode.hpp"
#include "clip/clip_data.hpp"
#include "pose/kernels.hpp"
#include "pose/vectors-inl.hpp"
#include "skeleton/skeleton_data.hpp"

#ifndef LISSOM_DECODE_TABLES
#define LISSOM_DECODE_TABLES
namespace lissom {
namespace {

/// For each set of moving lanes, how many come before each lane; very negative for a lane that is constant.
constexpr auto lane_ranks = [] {
  std::array<std::array<std::int8_t, row_lanes>, 256> table{};
  for (unsigned moving = 0; moving < table.size(); ++moving) {
    std::int8_t rank = 0;
    for (unsigned lane = 0; lane < row_lanes; ++lane)
      table[moving][lane] = (moving >> lane & 1) != 0 ? rank++ : -64;
  }
  return table;
}();

}  // namespace
}  // namespace lissom
#endif

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using IntegerTag = hn::RebindToSigned<RowTag>;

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

/// The two frames around the time, and the rows that are still to be read from them.
struct Cursor {
  const std::uint8_t *before, *after;
  const Unpacker* rows;
  const std::uint32_t* middles;
  RowVector fraction;
};

HWY_INLINE Triples<RowVector> unpack_point(const Cursor& at, const std::uint8_t* frame, std::size_t lane) {
  return {unpack(at.rows[0], frame + at.middles[0], lane), unpack(at.rows[1], frame + at.middles[1], lane),
          unpack(at.rows[2], frame + at.middles[2], lane)};
}

/// A stored point p is the stereographic projection of the quaternion (2p, 1 - p.p) / (1 + p.p). Weighting
/// each key by the other's denominator leaves the normalisation as the only division.
HWY_INLINE Quats<RowVector> decode_rotations(const Cursor& at, bool far_apart, std::size_t lane) {
  const RowVector one = splat(1);
  const auto a = unpack_point(at, at.before, lane), b = unpack_point(at, at.after, lane);
  const RowVector a_square = square(a), b_square = square(b);
  RowVector a_length = one + a_square, t = at.fraction;
  const RowVector b_length = one + b_square;
  if (far_apart) {
    // Takes the shorter arc, and bends the fraction so that it is swept at an even speed, as slerp does.
    const RowVector chord = square(minus(a, b));
    const RowVector cosine = one - (chord + chord) / (a_length * b_length);
    const RowVector gap = one - hn::Abs(cosine);
    t = t + t * (t - splat(0.5F)) * (t - one) * (gap * (splat(arc_bend[0]) + gap * splat(arc_bend[1])));
    a_length = flipped_by(a_length, cosine);
  }
  const RowVector of_a = (one - t) * b_length, of_b = t * a_length;
  const auto axis = sum(times(a, of_a), times(b, of_b));
  const RowVector half_w = ((one - a_square) * of_a + (one - b_square) * of_b) * splat(0.5F);
  return unit(Quats<RowVector>{axis.x, axis.y, axis.z, half_w});
}

template <bool Unfolded>
HWY_INLINE void decode_blocks(const ClipData& clip, Cursor at, RowReader reader, std::size_t row_end,
                              Row* out) {
  Unpacker rows[3];
  std::uint32_t middles[3];
  const Block* block = clip.blocks();
  const Block* const vectors = block + clip.header().rotation_blocks;
  const Block* const end = vectors + clip.header().vector_blocks;
  if constexpr (!Unfolded) {
    at.rows = rows;
    at.middles = middles;
  }
  for (; block != vectors; ++block, at.rows += Unfolded ? 3 : 0, at.middles += Unfolded ? 3 : 0) {
    const Block here = *block;
    if constexpr (!Unfolded) {
      for (int i = 0; i < 3; ++i) middles[i] = reader.unfold(here.lanes, rotation_unit, rows[i]);
    }
    if (here.row >= row_end) continue;
    for (std::size_t lane = 0; lane < (row_step == row_lanes ? 1 : here.lanes); lane += row_step) {
      store(decode_rotations(at, here.detail != 0, lane), out + here.row, lane);
    }
  }
  for (; block != end; ++block, at.rows += Unfolded ? 1 : 0, at.middles += Unfolded ? 1 : 0) {
    const Block here = *block;
    if constexpr (!Unfolded) middles[0] = reader.unfold(here.lanes, here.detail, rows[0]);
    if (here.row >= row_end) continue;
    for (std::size_t lane = 0; lane < (row_step == row_lanes ? 1 : here.lanes); lane += row_step) {
      const RowVector a = unpack(*at.rows, at.before + *at.middles, lane);
      const RowVector b = unpack(*at.rows, at.after + *at.middles, lane);
      hn::Store(a + (b - a) * at.fraction, RowTag(), out[here.row] + lane);
    }
  }
}

HWY_NOINLINE void decode_folded_blocks(const ClipData& clip, const Cursor& at, RowReader reader,
                                       std::size_t row_end, Row* out) {
  decode_blocks<false>(clip, at, reader, row_end, out);
}

/// Spreads a block's lanes over a row, which may be the block's own.
class Spreader {
 public:
#if HWY_TARGET == HWY_SCALAR
  explicit Spreader(const Patch& patch) : ranks_(lane_ranks[patch.moving].data()), first_(patch.first_lane) {}
  void operator()(const float* block, const float* constant, float* out) const {
    float row[row_lanes];
    for (std::size_t i = 0; i < row_lanes; ++i)
      row[i] = ranks_[i] < 0 ? constant[i] : block[first_ + ranks_[i]];
    std::memcpy(out, row, sizeof row);
  }

 private:
  const std::int8_t* ranks_;
  int first_;
#else
  HWY_INLINE explicit Spreader(const Patch& patch)
      : low_(sources(patch, 0)), high_(sources(patch, row_lanes - row_step)) {}
  HWY_INLINE void operator()(const float* block, const float* constant, float* out) const {
    const RowVector low = pick(low_, block, constant);
    if constexpr (row_step < row_lanes)
      hn::Store(pick(high_, block, constant + row_step), RowTag(), out + row_step);
    hn::Store(low, RowTag(), out);
  }

 private:
  using Sources = hn::Vec<IntegerTag>;

  static HWY_INLINE Sources sources(const Patch& patch, std::size_t lane) {
    const auto ranks = hn::LoadU(hn::Rebind<std::int8_t, RowTag>(), lane_ranks[patch.moving].data() + lane);
    return hn::PromoteTo(IntegerTag(), ranks) + hn::Set(IntegerTag(), patch.first_lane);
  }

  static HWY_INLINE RowVector pick(Sources from, const float* block, const float* constant) {
    const RowTag d;
    const IntegerTag integers;
    const auto indices = hn::IndicesFromVec(d, hn::And(from, hn::Set(integers, row_step - 1)));
    RowVector moving = hn::TableLookupLanes(hn::Load(d, block), indices);
    if constexpr (row_step < row_lanes) {
      const auto upper = hn::RebindMask(d, from > hn::Set(integers, row_step - 1));
      moving = hn::IfThenElse(upper, hn::TableLookupLanes(hn::Load(d, block + row_step), indices), moving);
    }
    return hn::IfThenElse(hn::RebindMask(d, from < hn::Zero(integers)), hn::Load(d, constant), moving);
  }

  Sources low_, high_;
#endif
};

template <std::size_t Rows>
HWY_INLINE void apply_patches(std::span<const Patch> patches, const Row* constants, const Row* rest,
                              std::size_t row_end, Row* out) {
  for (const Patch patch : patches) {
    if (patch.row >= row_end) continue;
    const Row* constant =
        patch.constant_row == Patch::at_rest ? rest + patch.row : constants + patch.constant_row;
    Row* to = out + patch.row;
    if (patch.moving == 0) {
      copy_rows<Rows>(constant, to);
      continue;
    }
    const Spreader spread(patch);
    const Row* block = out + patch.block_row;
    spread(block[0], constant[0], to[0]);
    if constexpr (Rows == 4) {
      spread(block[1], constant[1], to[1]);
      spread(block[2], constant[2], to[2]);
      spread(block[3], constant[3], to[3]);
    }
  }
}

void decode(const ClipData& clip, float time, const BoneGroup* rest, std::size_t groups,
            BoneGroup* out) noexcept {
  const ClipHeader& header = clip.header();
  const auto [frame, fraction] = clip.locate(time);
  const std::uint32_t index = frame < header.segment_span ? 0 : frame / header.segment_span;
  const Segment segment = clip.segments()[index];
  const LaneWord* words = clip.at<LaneWord>(segment.at);
  const std::uint8_t* before = reinterpret_cast<const std::uint8_t*>(words + clip.lane_words) +
                               std::size_t{frame - index * header.segment_span} * segment.frame_size;
  Cursor at{before, before + segment.frame_size, nullptr, nullptr, splat(fraction)};

  // A clip lists only the rows that differ from rest, but a pose owns whole parts.
  for (const std::size_t g : clip.parts.translated.until(groups))
    copy_rows<3>(rest[g].translation, out[g].translation);
  for (const std::size_t g : clip.parts.scaled.until(groups)) copy_rows<3>(rest[g].scale, out[g].scale);
  for (std::size_t g = GroupSet::last; g < groups; ++g) copy_rows<4>(rest[g].rotation, out[g].rotation);

  Row* rows = reinterpret_cast<Row*>(out);
  const std::size_t row_end = groups * group_rows;
  if (header.has(ClipHeader::unfolded)) {
    at.rows = clip.unpackers() + std::size_t{index} * header.rows();
    at.middles = clip.middles() + std::size_t{index} * header.rows();
    decode_blocks<true>(clip, at, RowReader(words), row_end, rows);
  } else {
    decode_folded_blocks(clip, Cursor(at), RowReader(words), row_end, rows);
  }
  const Row* constants = reinterpret_cast<const Row*>(clip.constants());
  const Row* rest_rows = reinterpret_cast<const Row*>(rest);
  const Patch* patches = clip.patches();
  apply_patches<4>({patches, header.rotation_patches}, constants, rest_rows, row_end, rows);
  apply_patches<1>({patches + header.rotation_patches, header.vector_patches}, constants, rest_rows, row_end,
                   rows);
}

void sample_whole(const ClipData& clip, float time, std::size_t groups, BoneGroup* out) noexcept {
  const BoneGroup* rest = clip.skeleton.data().rest.data();
  const GroupSet rotated = clip.parts.rotated, translated = clip.parts.translated, scaled = clip.parts.scaled;
  for (std::size_t g = 0; g < groups; ++g) {
    if (!rotated.has(g)) copy_rows<4>(rest[g].rotation, out[g].rotation);
    if (!translated.has(g)) copy_rows<3>(rest[g].translation, out[g].translation);
    if (!scaled.has(g)) copy_rows<3>(rest[g].scale, out[g].scale);
  }
  decode(clip, time, rest, groups, out);
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {

Decoder decoder() noexcept { return LISSOM_DISPATCH(decode); }

void Clip::sample(float time, PoseView out) const noexcept {
  const StandardFloatMode mode;
  const std::size_t groups = math::min(group_count(out.size()), data().skeleton.data().rest.size());
  LISSOM_DISPATCH(sample_whole)(data(), time, groups, out.groups());
}

}  // namespace lissom
#endif

#include "clip/format.hpp"

namespace lissom {

std::uint32_t RowReader::unfold(std::size_t lanes, int unit, Unpacker& out) noexcept {
  constexpr std::size_t half = row_lanes / 2;
  std::uint32_t bit = bit_, low_end = bit_;
  for (std::size_t lane = 0; lane < half && lane < lanes; ++lane) low_end += words_[lane].width();
  const std::uint32_t middle = (low_end + 7) / 8;
  if (lanes < row_lanes) out = {};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (lane == half) bit = middle * 8;
    const LaneWord word = words_[lane];
    const std::uint32_t shift = bit % 8;
    out.shuffle[lane] = (bit / 8 - middle) % 16 * 0x01010101 + 0x03020100;
    out.mask[lane] = ((1U << word.width()) - 1) << shift;
    out.scale[lane] = word.step(unit - static_cast<int>(shift));
    out.offset[lane] = word.offset(unit);
    bit += word.width();
  }
  words_ += lanes;
  bit_ = bit;
  return middle;
}

ClipLayout::ClipLayout(const ClipHeader& header) noexcept {
  using Size = std::uint64_t;
  constants = sizeof header;
  curves = constants + Size{header.constant_rows} * sizeof(PoseRow);
  segments = curves +
             (Size{header.curves} + (header.has(ClipHeader::root_motion) ? root_curves : 0)) * sizeof(Curve);
  times = segments + Size{header.segments()} * sizeof(Segment);
  keys = times + (header.has(ClipHeader::uneven) ? Size{header.frames} * sizeof(float) : 0);
  if (header.has(ClipHeader::late_start)) keys += sizeof(float);
  rotations = keys + Size{header.curve_keys} * sizeof(CurveKey);
  vectors = rotations + Size{header.rotation_blocks} * sizeof(RotationBlock);
  patches = vectors + Size{header.vector_blocks} * sizeof(VectorBlock);
  copies = patches + Size{header.patches} * sizeof(Patch);
  text = copies + (Size{header.rotation_copies} + header.vector_copies) * sizeof(Copy);
  data = (text + header.text_size + 3) / 4 * 4;
}

}  // namespace lissom

// Whatever passes these checks decodes to finite numbers without touching memory that is not its own.
#include <array>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "clip/clip_data.hpp"

namespace lissom {
namespace {

constexpr std::uint64_t max_memory = std::uint64_t{1} << 31;

Error damaged(std::string_view part) { return Error(ErrorCode::bad_input, "a clip is damaged: bad ", part); }
bool in_range(float value) { return std::fabs(value) <= max_clip_value; }

Status check_header(const ClipHeader& header, const Skeleton& skeleton, std::size_t size) {
  if (header.magic != clip_magic)
    return Error(ErrorCode::unsupported, "not a clip, or one of another version");
  if (header.skeleton != skeleton.fingerprint())
    return Error(ErrorCode::bad_input, "the clip was compressed for another skeleton");
  const bool ordered = header.first_time >= 0 && header.first_time <= header.last_time &&
                       header.last_time <= header.duration && header.duration <= max_clip_duration;
  if (!ordered || header.frames < 2 || header.segment_span == 0) return damaged("times");
  if (header.flags >= 2 * ClipHeader::unfolded || !(header.error >= 0) || !std::isfinite(header.error) ||
      header.name_size > header.text_size) {
    return damaged("header");
  }
  return ClipLayout(header).data + clip_padding <= size ? Status() : damaged("size");
}

Status check_times(const ClipData& clip) {
  const ClipHeader& header = clip.header();
  if (!header.has(ClipHeader::uneven)) return {};
  const std::span times(clip.at<float>(clip.times_at), header.frames);
  bool good = times.front() == header.first_time && times.back() == header.last_time;
  for (std::size_t i = 1; i < times.size(); ++i) good &= times[i] >= times[i - 1];
  return good ? Status() : damaged("frame times");
}

Status check_curves(const ClipData& clip) {
  const ClipHeader& header = clip.header();
  const CurveKey* keys = clip.at<CurveKey>(clip.keys_at);
  std::uint64_t next_key = 0, next_letter = header.name_size;
  for (std::size_t i = 0; i < header.curves + (clip.has_root_motion() ? root_curves : 0); ++i) {
    const Curve& curve = clip.curves()[i];
    if (curve.first_key != next_key || curve.name_at != next_letter || curve.keys == 0)
      return damaged("curve");
    next_key += curve.keys;
    next_letter += curve.name_size;
    if (next_key > header.curve_keys || next_letter > header.text_size) return damaged("curve");
    if (curve.hash != hash_text(clip.curve_name(i))) return damaged("curve name");
    float time = 0;
    for (const CurveKey key : std::span(keys + curve.first_key, curve.keys)) {
      if (!(key.time >= time && key.time <= header.duration && in_range(key.value)))
        return damaged("curve key");
      time = key.time;
    }
  }
  return {};
}

/// Plays the blocks and patches through, noting what each row of the pose would hold.
class RowChecker {
 public:
  explicit RowChecker(ClipData& clip)
      : clip_(clip), rows_(group_count(clip.skeleton.bone_count()) * group_rows) {}

  bool place(const Block& block, bool rotation) {
    const bool detail_fits = rotation ? block.detail == 0 || block.detail == 1
                                      : block.detail >= min_unit && block.detail <= max_unit;
    if (!claim(block.row, rotation) || lanes_[block.row] != 0) return false;
    lanes_[block.row] = block.lanes;
    clip_.lane_words += block.lanes * (rotation ? 3U : 1U);
    return detail_fits && block.lanes >= 1 && block.lanes <= row_lanes;
  }

  bool apply(const Patch& patch, bool rotation) {
    if (!claim(patch.row, rotation) || lanes_[patch.row] == patched) return false;
    // A LOD skips rows from some group on, so a patch must not need a later row than its own.
    if (patch.block_row > patch.row || !is_kind(patch.block_row, rotation)) return false;
    const int held = lanes_[patch.block_row];
    if (patch.moving != 0 && (held == patched || patch.first_lane + std::popcount(patch.moving) > held))
      return false;
    lanes_[patch.row] = patched;
    return patch.constant_row == Patch::at_rest || constants_fit(patch.constant_row, rotation);
  }

  /// A block that no patch covers must fill its row.
  bool complete() const {
    for (std::size_t row = 0; row < rows_; ++row) {
      if (lanes_[row] != 0 && lanes_[row] < row_lanes) return false;
    }
    return true;
  }

 private:
  static constexpr std::uint8_t patched = UINT8_MAX;

  static bool is_kind(std::size_t row, bool rotation) {
    return rotation ? row % group_rows == 0 : row % group_rows >= translation_row;
  }

  bool claim(std::size_t row, bool rotation) {
    PoseParts& parts = clip_.parts;
    GroupSet& part = rotation                       ? parts.rotated
                     : row % group_rows < scale_row ? parts.translated
                                                    : parts.scaled;
    part = part | GroupSet::of(row / group_rows);
    return row < rows_ && is_kind(row, rotation);
  }

  bool constants_fit(std::size_t first, bool rotation) const {
    if (first + (rotation ? 4 : 1) > clip_.header().constant_rows) return false;
    const PoseRow* rows = clip_.constants() + first;
    for (std::size_t i = 0; i < row_lanes; ++i) {
      if (!in_range(rows[0].lanes[i])) return false;
      if (!rotation) continue;
      const Quat turn{rows[0].lanes[i], rows[1].lanes[i], rows[2].lanes[i], rows[3].lanes[i]};
      if (!(std::fabs(dot(turn, turn) - 1) < 1e-4F)) return false;
    }
    return true;
  }

  ClipData& clip_;
  std::size_t rows_;
  std::array<std::uint8_t, group_count(max_bones) * group_rows> lanes_{};
};

Status check_rows(ClipData& clip) {
  const ClipHeader& header = clip.header();
  RowChecker checker(clip);
  for (int i = 0; i < header.rotation_blocks + header.vector_blocks; ++i) {
    if (!checker.place(clip.blocks()[i], i < header.rotation_blocks)) return damaged("block");
  }
  for (int i = 0; i < header.rotation_patches + header.vector_patches; ++i) {
    if (!checker.apply(clip.patches()[i], i < header.rotation_patches)) return damaged("patch");
  }
  return checker.complete() ? Status() : damaged("block");
}

/// Checks the segments, and keeps their unfolded lane words if the clip asks for that.
Status unfold_segments(ClipData& clip) {
  const ClipHeader& header = clip.header();
  const bool keep = header.has(ClipHeader::unfolded);
  auto* unpacker = const_cast<Unpacker*>(clip.unpackers());
  auto* middle = const_cast<std::uint32_t*>(clip.middles());
  std::uint64_t end = ClipLayout(header).data;
  for (std::uint32_t index = 0; index < header.segments(); ++index) {
    const Segment segment = clip.segments()[index];
    if (segment.at != end) return damaged("segment");
    end += clip.lane_words * sizeof(LaneWord) + std::uint64_t{segment.frame_size} * header.frames_in(index);
    end = (end + 3) / 4 * 4;
    if (end + clip_padding > clip.size) return damaged("size");
    for (const LaneWord word : std::span(clip.at<LaneWord>(segment.at), clip.lane_words)) {
      if (word.width() > LaneWord::max_width) return damaged("bit width");
    }
    RowReader reader(clip.at<LaneWord>(segment.at));
    for (std::uint32_t row = 0; row < header.rows(); ++row) {
      const bool rotation = row < 3U * header.rotation_blocks;
      const Block block = clip.blocks()[rotation ? row / 3 : row - 2 * header.rotation_blocks];
      const int unit = rotation ? rotation_unit : block.detail;
      Unpacker unfolded;
      const std::uint32_t place = reader.unfold(block.lanes, unit, unfolded);
      for (std::size_t lane = 0; lane < block.lanes; ++lane) {
        const float reach = static_cast<float>(unfolded.mask[lane]) * unfolded.scale[lane];
        if (!(reach <= LaneWord::power_of_two(unit + 3))) return damaged("range");
      }
      if (!keep) continue;
      *unpacker++ = unfolded;
      *middle++ = place;
    }
    if (reader.frame_size() != segment.frame_size) return damaged("frame size");
  }
  return end + clip_padding == clip.size ? Status() : damaged("size");
}

void destroy(const detail::Counted* object) {
  auto* dying = const_cast<ClipData*>(static_cast<const ClipData*>(object));
  const Allocator owner = dying->allocator;
  const std::size_t memory = dying->memory;
  dying->~ClipData();
  deallocate(owner, dying, memory);
}

}  // namespace

Result<Clip> Clip::load(const Skeleton& skeleton, std::span<const std::byte> bytes,
                        const Allocator& allocator) noexcept {
  const StandardFloatMode mode;
  ClipHeader header;
  if (bytes.size() < sizeof header) return damaged("size");
  std::memcpy(&header, bytes.data(), sizeof header);
  LISSOM_TRY(check_header(header, skeleton, bytes.size()));

  const std::uint64_t all_rows = std::uint64_t{header.rows()} * header.segments();
  if (all_rows > bytes.size() / sizeof(LaneWord)) return damaged("size");
  const std::uint64_t rows = header.has(ClipHeader::unfolded) ? all_rows : 0;
  const std::uint64_t middles_at = bytes.size(), middles_end = middles_at + rows * sizeof(std::uint32_t);
  const std::uint64_t unpackers_at = rows == 0 ? middles_end : (middles_end + 31) / 32 * 32;
  const std::uint64_t memory = sizeof(ClipData) + unpackers_at + rows * sizeof(Unpacker);
  if (memory >= max_memory) return Error(ErrorCode::over_limit, "a clip may take 2 GB at most");
  if (bytes.size() % 4 != 0) return damaged("size");
  void* block = allocate(allocator, static_cast<std::size_t>(memory));
  if (block == nullptr) return out_of_memory();

  auto* data = new (block) ClipData;
  std::memcpy(static_cast<std::byte*>(block) + sizeof(ClipData), bytes.data(), bytes.size());
  const ClipLayout layout(header);
  const auto narrow = [](std::uint64_t size) { return static_cast<std::uint32_t>(size); };
  data->destroy = destroy;
  data->skeleton = skeleton;
  data->allocator = allocator;
  data->size = narrow(bytes.size());
  data->memory = narrow(memory);
  data->patches_at = narrow(layout.patches);
  data->blocks_at = narrow(layout.blocks);
  data->segments_at = narrow(layout.segments);
  data->times_at = narrow(layout.times);
  data->keys_at = narrow(layout.keys);
  data->text_at = narrow(layout.text);
  data->unpackers_at = narrow(unpackers_at);
  data->middles_at = narrow(middles_at);
  const double seconds = double{header.last_time} - header.first_time;
  data->frame_rate = seconds > 0 ? (header.frames - 1) / seconds : 0;
  Clip clip(data);
  LISSOM_TRY(check_times(*data));
  LISSOM_TRY(check_curves(*data));
  LISSOM_TRY(check_rows(*data));
  LISSOM_TRY(unfold_segments(*data));
  return clip;
}

}  // namespace lissom

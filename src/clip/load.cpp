// Whatever passes these checks decodes to finite numbers without touching memory that is not its own.
#include <algorithm>
#include <array>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "clip/clip_data.hpp"
#include "skeleton/skeleton_data.hpp"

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
  if (header.flags >= 2 * ClipHeader::late_start || !(header.error >= 0) || !std::isfinite(header.error) ||
      header.name_size >= header.text_size) {
    return damaged("header");
  }
  return ClipLayout(header).data + clip_padding <= size ? Status() : damaged("size");
}

Status check_times(const ClipData& clip) {
  const ClipHeader& header = clip.header();
  if (header.has(ClipHeader::late_start) && !(clip.loop_start() > 0 && clip.loop_start() < header.duration))
    return damaged("loop start");
  if (!header.has(ClipHeader::uneven)) return {};
  const std::span times(clip.at<float>(clip.times_at), header.frames);
  bool good = times.front() == header.first_time && times.back() == header.last_time;
  for (std::size_t i = 1; i < times.size(); ++i) good &= times[i] >= times[i - 1];
  return good ? Status() : damaged("frame times");
}

Status check_curves(const ClipData& clip) {
  const ClipHeader& header = clip.header();
  const CurveKey* keys = clip.at<CurveKey>(clip.keys_at);
  std::uint64_t next_key = 0, next_letter = header.name_size + 1U;
  const char* text = clip.at<char>(clip.text_at);
  if (text[header.name_size] != 0) return damaged("name");
  for (std::size_t i = 0; i < header.curves + (clip.has_root_motion() ? root_curves : 0); ++i) {
    const Curve& curve = clip.curves()[i];
    if (curve.first_key != next_key || curve.name_at != next_letter || curve.keys == 0)
      return damaged("curve");
    next_key += curve.keys;
    next_letter += curve.name_size + std::uint64_t{1};
    if (next_key > header.curve_keys || next_letter > header.text_size) return damaged("curve");
    if (curve.hash != hash_text(clip.curve_name(i)) || text[next_letter - 1] != 0)
      return damaged("curve name");
    float time = 0;
    for (const CurveKey key : std::span(keys + curve.first_key, curve.keys)) {
      if (!(key.time >= time && key.time <= header.duration && in_range(key.value)))
        return damaged("curve key");
      time = key.time;
    }
  }
  return {};
}

bool are_rotations(const PoseRow* rows) {
  for (std::size_t i = 0; i < row_lanes; ++i) {
    const Quat turn{rows[0].lanes[i], rows[1].lanes[i], rows[2].lanes[i], rows[3].lanes[i]};
    if (!(std::fabs(dot(turn, turn) - 1) < 1e-4F)) return false;
  }
  return true;
}

std::size_t pose_rows(const ClipData& clip) { return group_count(clip.skeleton.bone_count()) * group_rows; }

/// Checks that the blocks, patches and copies together write every rotation of every group.
Status check_rotations(ClipData& clip) {
  constexpr std::uint8_t finished = UINT8_MAX;
  std::array<std::uint8_t, group_count(max_bones)> all_lanes{};
  const std::span lanes_in(all_lanes.data(), pose_rows(clip) / group_rows);
  const auto starts_group = [&](std::size_t row) { return row < pose_rows(clip) && row % group_rows == 0; };
  const auto finish = [&](Copy copy) {
    if (!starts_group(copy.row) || std::exchange(lanes_in[copy.row / group_rows], finished) == finished)
      return false;
    return copy.constant_row == Copy::at_rest || (copy.constant_row + 4 <= clip.header().constant_rows &&
                                                  are_rotations(clip.constants() + copy.constant_row));
  };
  for (const RotationBlock block : clip.rotation_blocks()) {
    if (!starts_group(block.row) || block.lanes == 0 || block.lanes > row_lanes ||
        std::exchange(lanes_in[block.row / group_rows], block.lanes) != 0)
      return damaged("block");
    clip.lane_words += 3U * block.lanes;
  }
  for (const Patch& patch : clip.patches()) {
    if (!starts_group(patch.block_row) || patch.block_row > patch.row) return damaged("patch");
    const int lanes = lanes_in[patch.block_row / group_rows];
    const auto is_there = [&](int source) {
      return source == Patch::constant || (source >= 0 && source < lanes);
    };
    if (lanes == finished || !std::ranges::all_of(patch.sources, is_there) || !finish(patch))
      return damaged("patch");
  }
  if (!std::ranges::all_of(clip.rotation_copies(), finish)) return damaged("constant");
  return std::ranges::min(lanes_in) >= row_lanes ? Status() : damaged("block");
}

/// Notes that the clip writes to a row of translations or scales. Returns false for any other row.
bool claim_vector_row(ClipData& clip, std::uint32_t row) {
  const std::uint32_t part = row % group_rows;
  std::uint32_t& owned = part < scale_row ? clip.parts.translated : clip.parts.scaled;
  owned = math::max(owned, static_cast<std::uint32_t>(row / group_rows + 1));
  return row < pose_rows(clip) && part >= translation_row;
}

Status check_vectors(ClipData& clip) {
  for (const VectorBlock& block : clip.vector_blocks()) {
    if (block.lanes == 0 || block.lanes > row_lanes || block.unit < min_unit || block.unit > max_unit ||
        !std::ranges::is_sorted(block.targets))
      return damaged("block");
    for (const std::uint16_t target : block.targets) {
      if (!claim_vector_row(clip, target / row_lanes) || target > block.targets[block.lanes - 1])
        return damaged("block");
    }
    clip.lane_words += block.lanes;
  }
  for (const Copy copy : clip.vector_copies()) {
    if (!claim_vector_row(clip, copy.row) || copy.constant_row >= clip.header().constant_rows ||
        !std::ranges::all_of(clip.constants()[copy.constant_row].lanes, in_range))
      return damaged("constant");
  }
  return {};
}

/// Returns the number of lanes in a row of quantised values, and their unit.
std::pair<std::size_t, int> shape_of_row(const ClipData& clip, std::size_t row) {
  const std::size_t rotation_rows = 3 * clip.rotation_blocks().size();
  if (row < rotation_rows) return {clip.rotation_blocks()[row / 3].lanes, rotation_unit};
  const VectorBlock& block = clip.vector_blocks()[row - rotation_rows];
  return {block.lanes, block.unit};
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
      const auto [lanes, unit] = shape_of_row(clip, row);
      Unpacker unfolded;
      const std::uint32_t place = reader.unfold(lanes, unit, unfolded);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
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

/// Finds each group's rotations, and the size of an interval.
void lay_out_intervals(ClipData& clip, std::span<GroupRotations> groups) {
  const auto* rest = reinterpret_cast<const PoseRow*>(clip.skeleton.data().rest.data());
  std::ranges::fill(groups, GroupRotations());
  for (const Copy copy : clip.rotation_copies()) {
    groups[copy.row / group_rows].constant =
        copy.constant_row == Copy::at_rest ? rest + copy.row : clip.constants() + copy.constant_row;
  }
  std::size_t rows = first_arc_row(clip.parts);
  for (GroupRotations& group : groups) {
    if (group.constant != nullptr) continue;
    group.arc_at = static_cast<std::uint32_t>(std::exchange(rows, rows + arc_rows) * sizeof(PoseRow));
  }
  // An arc cannot hold keys that are far apart, and a block is unpacked in the place of its group's arc.
  const bool has_arcs = std::ranges::all_of(clip.rotation_blocks(), [&](RotationBlock block) {
    return block.far_apart == 0 && groups[block.row / group_rows].constant == nullptr;
  });
  clip.group_rotations = groups.data();
  clip.interval_size =
      has_arcs ? static_cast<std::uint32_t>(math::max(rows * sizeof(PoseRow), cache_line)) : 0;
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
  const std::uint64_t groups = group_count(skeleton.bone_count());
  const std::uint64_t groups_at = (unpackers_at + rows * sizeof(Unpacker) + 7) / 8 * 8;
  const std::uint64_t memory = sizeof(ClipData) + groups_at + groups * sizeof(GroupRotations);
  if (memory >= max_memory) return Error(ErrorCode::over_limit, "a clip may take 2 GB at most");
  if (bytes.size() % 4 != 0) return damaged("size");
  void* block = allocate(allocator, static_cast<std::size_t>(memory));
  if (block == nullptr) return out_of_memory();

  auto* data = new (block) ClipData;
  std::memcpy(static_cast<std::byte*>(block) + sizeof(ClipData), bytes.data(), bytes.size());
  const ClipLayout layout(header);
  const auto narrow = [](std::uint64_t size) { return static_cast<std::uint32_t>(size); };
  data->destroy = destroy;
  data->skeleton = in_own_convention(skeleton);
  data->allocator = allocator;
  data->size = narrow(bytes.size());
  data->memory = narrow(memory);
  data->patches_at = narrow(layout.patches);
  data->rotations_at = narrow(layout.rotations);
  data->vectors_at = narrow(layout.vectors);
  data->copies_at = narrow(layout.copies);
  data->segments_at = narrow(layout.segments);
  data->times_at = narrow(layout.times);
  data->keys_at = narrow(layout.keys);
  data->text_at = narrow(layout.text);
  data->unpackers_at = narrow(unpackers_at);
  data->middles_at = narrow(middles_at);
  const double seconds = double{header.last_time} - header.first_time;
  data->frame_rate = seconds > 0 ? (header.frames - 1) / seconds : 0;
  data->last_place = std::bit_cast<double>(std::bit_cast<std::uint64_t>(header.frames - 1.0) - 1);
  Clip clip(data);
  LISSOM_TRY(check_times(*data));
  LISSOM_TRY(check_curves(*data));
  LISSOM_TRY(check_rotations(*data));
  LISSOM_TRY(check_vectors(*data));
  LISSOM_TRY(unfold_segments(*data));
  lay_out_intervals(
      *data, {const_cast<GroupRotations*>(data->at<GroupRotations>(narrow(groups_at))), narrow(groups)});
  data->hash = hash_items(bytes);
  return clip.on(skeleton);
}

}  // namespace lissom

#include "graph/matching/database.hpp"

#include <algorithm>
#include <bit>

#include "base/arena.hpp"
#include "base/can_bake.hpp"
#include "graph/matching/baking.hpp"

namespace lissom::matching {

std::size_t Database::lay_out(const DatabaseHeader& counts, const std::byte* memory) {
  std::size_t size = 0;
  const auto take = [&](std::size_t bytes) {
    const std::size_t at = std::exchange(size, size + round_up(bytes, cache_line));
    return memory != nullptr ? memory + at : nullptr;
  };
  const auto view = [&]<class T>(std::span<const T>& items, std::size_t count) {
    items = {reinterpret_cast<const T*>(take(count * sizeof(T))), memory != nullptr ? count : 0};
  };
  header = reinterpret_cast<const DatabaseHeader*>(take(sizeof counts));
  view(uses, counts.bones);
  view(even, counts.bones);
  view(stretches, counts.stretches);
  view(frames, counts.frames);
  table.size = counts.features;
  table.values =
      reinterpret_cast<const std::int16_t*>(take(counts.frames * table.size * sizeof(std::int16_t)));
  table.biases = reinterpret_cast<const std::int32_t*>(take(counts.frames * sizeof(std::int32_t)));
  for (std::size_t tags = 0; tags < trees.size(); ++tags) {
    const std::size_t count = counts.searched[tags];
    trees[tags] = SearchTree(take(SearchTree(nullptr, count, table.size).bytes()), count, table.size);
  }
  return size;
}

bool Database::has_sound_indices(const Settings& settings) const {
  const auto is_near = [](const RootMotion& motion) {
    return length(motion.translation) + std::fabs(motion.yaw) < largest_value;
  };
  bool sound = header->scale > 1e-12F && header->scale < largest_value && header->slowest >= 0 &&
               header->slowest <= header->fastest && header->fastest < largest_value;
  for (const Stretch& stretch : stretches) {
    sound = sound && stretch.clip < settings.clips.size() && stretch.count >= 2 &&
            stretch.count <= frames.size() && stretch.first <= frames.size() - stretch.count &&
            stretch.twin < stretches.size() && stretch.tags < trees.size() &&
            stretch.mirrored <= (settings.mirror ? 1U : 0U);
  }
  for (std::size_t i = 0; sound && i < frames.size(); ++i) {
    const Frame& frame = frames[i];
    sound = frame.stretch < stretches.size() &&
            i - stretches[frame.stretch].first < stretches[frame.stretch].count && is_near(frame.root) &&
            is_near(frame.stage) && frame.pace >= 0 && table.biases[i] >= 0 && table.biases[i] <= most_bias;
  }
  for (const SearchTree& tree : trees) {
    for (const std::uint32_t frame : tree.frames()) sound = sound && frame < frames.size();
  }
  return sound &&
         std::all_of(even.begin(), even.end(), [](const Transform& bone) { return is_finite(bone); });
}

/// A pack may be forged. Whatever does not fit is baked again.
bool Database::open(std::span<const std::byte> block, const Settings& settings, NodeBuilder& builder) {
  if (block.size() < sizeof(DatabaseHeader)) return false;
  const auto& counts = *reinterpret_cast<const DatabaseHeader*>(block.data());
  std::uint64_t searched = 0;
  for (std::size_t tags = 0; tags < trees.size(); ++tags) searched += counts.searched[tags];
  if (counts.frames > max_frames || counts.stretches > counts.frames || searched == 0 ||
      searched > counts.frames || counts.features != features.size() ||
      counts.bones != builder.skeleton().bone_count() || lay_out(counts, nullptr) != block.size())
    return false;
  lay_out(counts, block.data());
  if (!has_sound_indices(settings)) return false;
  const auto groups = builder.array<BoneGroup>(group_count(even.size()));
  const PoseView pose(groups.data(), even.size());
  for (std::size_t i = 0; !groups.empty() && i < even.size(); ++i) pose.set(CompactIndex(i), even[i]);
  return !groups.empty() && poser.prepare(body, uses, builder) &&
         (!settings.mirror || poser.prepare_mirror(body, uses, pose, builder));
}

bool Database::prepare(const Settings& settings, NodeBuilder& builder) {
  body = Body::find(settings, builder);
  features = Features(settings, body);
  trees = builder.array<SearchTree>(std::size_t{1} << settings.tags.size());
  if (body.twins.empty() || trees.empty()) {
    builder.error("", out_of_memory());
    return false;
  }
  if (!open(builder.find_baked(baked_version), settings, builder)) {
    if (!can_bake) {
      builder.error("", not_baked());
      return false;
    }
    if (!bake(settings, *this, builder)) return false;
  }
  for (std::uint32_t tags = 0; tags < trees.size(); ++tags) {
    int fewest = INT32_MAX;
    for (std::uint32_t other = 0; other < trees.size(); ++other) {
      // A frame that lacks a wanted tag is better than one with a tag that is not wanted.
      const int misses = std::popcount(tags & ~other) + 8 * std::popcount(other & ~tags);
      if (header->searched[other] == 0 || misses >= fewest) continue;
      fewest = misses;
      nearest_tags[tags] = static_cast<std::uint8_t>(other);
    }
  }
  for (std::size_t i = 0; i < settings.tags.size(); ++i) {
    if (std::none_of(stretches.begin(), stretches.end(),
                     [&](const Stretch& one) { return (one.tags >> i & 1) != 0; }))
      builder.warn("tags", Error(ErrorCode::bad_input, "no frame has the tag ", Quoted{settings.tags[i].name},
                                 R"(; give it to some under "ranges")"));
  }
  if (header->fastest == 0)
    builder.warn("clips", Error(ErrorCode::bad_input,
                                "none of its clips travels; matching needs clips that are not in place"));
  return true;
}

void Database::quantize(const float* values, std::size_t first, std::size_t end, std::int16_t* out) const {
  const float most = most_for(table.size), scale = header->scale;
  for (std::size_t i = first; i < end; ++i) {
    const float value = math::clamp(values[i] * scale, -most, most);
    out[i] = static_cast<std::int16_t>(value + (value < 0 ? -0.5F : 0.5F));
  }
}

std::pair<std::uint32_t, float> Database::locate(const Stretch& stretch, double time) const {
  const double place = math::clamp<double>(time * frames_a_second - stretch.start, 0, stretch.count - 1);
  const std::uint32_t before = math::min(static_cast<std::uint32_t>(place), stretch.count - 2);
  return {stretch.first + before, static_cast<float>(place - before)};
}

RootMotion Database::sample(RootMotion Frame::* part, const Stretch& stretch, double time) const {
  const auto [frame, fraction] = locate(stretch, time);
  const RootMotion &before = frames[frame].*part, &after = frames[frame + 1].*part;
  return {lerp(before.translation, after.translation, fraction), math::lerp(before.yaw, after.yaw, fraction)};
}

}  // namespace lissom::matching

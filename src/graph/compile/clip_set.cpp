#include <algorithm>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/sort.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"
#include "graph/controls/foot_markers.hpp"
#include "graph/settings/file_settings.hpp"
#include "graph/settings/reader.hpp"
#include "skeleton/sides.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {
namespace {

GraphSource copy_source(Arena& arena, const GraphSource& source) {
  const auto curves = arena.copy(source.curves);
  for (CurveRest& curve : curves) curve.name = arena.copy(curve.name);
  const auto links = arena.copy(source.links);
  for (SourceLink& link : links) link.path = arena.copy(link.path);
  return {arena.copy(source.file),
          arena.copy(source.document, alignof(DocumentEntry)),
          arena.copy(source.clips),
          curves,
          links,
          source.motion_bone};
}

Status add_entries(ClipSetData& set) {
  if (set.source.clips.size() > max_clips)
    return Error(ErrorCode::over_limit, set.source.clips.size(), " clips; the limit is ", max_clips);
  set.entries = set.arena.array<ClipEntry>(set.source.clips.size());
  for (std::size_t i = 0; i < set.entries.size(); ++i) {
    const Clip& clip = set.source.clips[i];
    if (!clip) return Error(ErrorCode::bad_argument, "clip ", i, " is an empty handle");
    if (clip.skeleton().fingerprint() != set.skeleton.fingerprint()) {
      return Error(ErrorCode::bad_argument, "clip ", Quoted{clip.name()},
                   " was compressed for another skeleton");
    }
    // The set has its own copy of the handle.
    const_cast<Clip&>(clip) = clip.on(set.skeleton);
    const auto segment = set.arena.array<MontageSegment>(1);
    const auto track = set.arena.array<MontageTrack>(1);
    const auto section = set.arena.array<Section>(1);
    const std::string_view name = set.arena.copy(clip.name());
    const std::uint32_t number = set.names.add(set.arena, name);
    if (set.arena.failed()) break;
    if (number != i) return Error(ErrorCode::bad_argument, "two clips are called ", Quoted{name});

    ClipEntry& entry = set.entries[i];
    entry = {clip, clip.duration(), clip.has_root_motion(), static_cast<std::uint32_t>(hash_text(name)) | 1};
    entry.loop_start = clip.loop_start();
    segment[0] = {.clip = &entry, .to = entry.duration, .end = entry.duration};
    track[0].segments = segment;
    section[0] = {.name = "", .end = entry.duration};
    entry.montage = {.name = name, .tracks = track, .sections = section, .duration = entry.duration};
    set.fingerprint = hash_items(clip.bytes(), set.fingerprint);
  }
  return set.arena.failed() ? out_of_memory() : Status();
}

void index_markers(ClipEntry& entry) {
  heap_sort(entry.markers.begin(), entry.markers.end(), [](const Marker& a, const Marker& b) {
    return a.time != b.time ? a.time < b.time : a.name < b.name;
  });
  for (const Marker& marker : entry.markers) {
    const auto is_namesake = [&](const Marker& other) { return other.name == marker.name; };
    if (std::any_of(static_cast<const Marker*>(entry.markers.data()), &marker, is_namesake)) continue;
    entry.marker_sets[0] += hash_mix(1, marker.name);
    entry.marker_sets[1] += hash_mix(1, marker.mirrored_name);
  }
}

void push_footfalls(Arena& arena, const FootMarkers& found, ArenaList<Marker>& markers) {
  for (const float time : found.left) markers.push(arena, make_marker("left", time));
  for (const float time : found.right) markers.push(arena, make_marker("right", time));
}

void add_footfalls(FieldReader& reader, Arena& arena, const ClipEntry& entry, ArenaList<Marker>& markers) {
  const Result<FootMarkers> found = find_foot_markers(entry.clip, arena, entry.loop_start);
  if (!found) return reader.error("markers", found.error());
  push_footfalls(arena, *found, markers);
  if (found->left.empty() && found->right.empty())
    reader.warn("markers", Error(ErrorCode::bad_input, "no foot lands in it, so it has no markers"));
}

void set_markers(FieldReader& reader, Arena& arena, const ClipSettings& settings, ClipEntry& entry) {
  ArenaList<Marker> markers;
  if (settings.auto_markers) add_footfalls(reader, arena, entry, markers);
  for (const MarkerTimes& marker : settings.markers) {
    for (const float time : marker.times) {
      if (time > entry.duration + 1e-3F) {
        reader.error("markers", Error(ErrorCode::bad_input, "marker ", Quoted{marker.name}, " at ", time,
                                      " s is past the clip's end at ", entry.duration, " s"));
      }
      markers.push(arena, make_marker(marker.name, math::min(time, entry.duration)));
    }
  }
  entry.markers = markers.items();
  if (entry.markers.size() > max_markers) {
    reader.error("markers",
                 Error(ErrorCode::over_limit, entry.markers.size(), " markers; the limit is ", max_markers));
  }
  index_markers(entry);
}

/// A clip whose lap or speed is measured, or a take that is to lead a sync group, gets its footfalls as
/// markers, unless the file gives it others. Nobody has lined such clips up, so without markers one's left
/// foot may be blended with another's right.
void mark_measured_clips(ClipSetData& set, Json root, Diagnostics& diagnostics) {
  const auto mark = [&](std::string_view name) {
    const std::uint32_t index = set.names.find(name);
    if (index == NameTable::absent || root[clips_field.key][name]["markers"]) return;
    ClipEntry& entry = set.entries[index];
    if (!entry.markers.empty()) return;
    const Result<FootMarkers> found = find_foot_markers(entry.clip, set.arena, entry.loop_start);
    if (!found && found.error().code() == ErrorCode::out_of_memory) diagnostics.fail(found.error());
    if (!found || found->left.empty() || found->right.empty() ||
        found->left.size() + found->right.size() > max_markers)
      return;
    ArenaList<Marker> markers;
    push_footfalls(set.arena, *found, markers);
    entry.markers = markers.items();
    index_markers(entry);
  };
  for (const Json clip : root[clips_field.key]) {
    if (clip["find_loop"] && clip["find_loop"].boolean(true)) mark(clip.key());
  }
  for (const Json node : root[nodes_field.key]) {
    for (const Json sample : node["samples"]) {
      if (sample["at"].string() == "auto") mark(sample["clip"].string());
    }
    if (node["type"].string() != "motion_matching" || !node["sync"]) continue;
    for (const Json pattern : node["clips"]) {
      for (const std::string_view name : set.names.names()) {
        if (matches_pattern(name, pattern.string())) mark(name);
      }
    }
  }
}

void apply_settings(ClipSetData& set, Json root, Diagnostics& diagnostics) {
  Arena scratch(set.arena.allocator());
  const ReadContext context{set.arena, scratch, diagnostics, set.source.file};
  std::span<ClipSettings> all;
  FieldReader file(context, root);
  describe_clips(file, all);
  for (std::size_t i = 0; i < all.size() && !diagnostics.has_had_enough(); ++i) {
    const ClipSettings& settings = all[i];
    const Json json = root[clips_field.key].at(i);
    const std::uint32_t index = set.names.find(settings.name);
    if (index == NameTable::absent) {
      file.report(Severity::error, json, set.names.not_found("clip", settings.name));
      continue;
    }
    ClipEntry& entry = set.entries[index];
    FieldReader reader(context, json, "clip", settings.name);
    if (settings.loop_start > 0 && settings.loop_start >= entry.duration) {
      reader.error("loop_start", Error(ErrorCode::bad_input, "the loop must start before the clip ends at ",
                                       entry.duration, " s"));
    } else if (settings.loop_start >= 0) {
      entry.loop_start = settings.loop_start;
    }
    set_markers(reader, set.arena, settings, entry);
    entry.curves = settings.curves;
    entry.events = settings.events;
    if (const EventDefinition* late = settle_events(entry.events, entry.duration)) {
      reader.warn("events", Error(ErrorCode::bad_input, "event ", Quoted{late->name},
                                  " never fires: the clip ends at ", entry.duration, " s"));
      entry.events = entry.events.first(late - entry.events.data());
    }
  }
  mark_measured_clips(set, root, diagnostics);
  set.fingerprint = hash_mix(set.fingerprint, root.hash());
  if (scratch.failed() || set.arena.failed()) diagnostics.fail(out_of_memory());
}

}  // namespace

Marker make_marker(std::string_view name, float time) noexcept {
  char buffer[128];
  return {time, static_cast<std::uint32_t>(hash_text(name)),
          static_cast<std::uint32_t>(hash_text(other_side(name, buffer)))};
}

Result<ClipSet> compile_clip_set(const Skeleton& skeleton, const GraphSource& source,
                                 const Allocator& allocator, Diagnostics& diagnostics) noexcept {
  auto* data = new_definition<ClipSetData>(allocator);
  if (data == nullptr) return diagnostics.fail(out_of_memory());
  ClipSet set(data);
  data->skeleton = in_own_convention(skeleton);
  data->source = copy_source(data->arena, source);
  data->fingerprint = hash_mix(skeleton.fingerprint(), source.motion_bone.value);
  if (const Status added = add_entries(*data); !added) return diagnostics.fail(added.error());
  if (source.document.empty()) return set;
  const Result<Json> root = Json::open(data->source.document);
  if (!root) return diagnostics.fail(root.error().in(source.file));
  apply_settings(*data, *root, diagnostics);
  return set;
}

Result<ClipSet> ClipSet::create(std::span<const Clip> clips, const Allocator& allocator) noexcept {
  if (clips.empty() || !clips[0]) return Error(ErrorCode::bad_argument, "a clip set needs at least one clip");
  Diagnostics diagnostics;
  return compile_clip_set(clips[0].skeleton(), {.clips = clips}, allocator, diagnostics);
}

const Skeleton& ClipSet::skeleton() const noexcept { return data().skeleton; }
std::span<const Clip> ClipSet::clips() const noexcept { return data().source.clips; }

}  // namespace lissom

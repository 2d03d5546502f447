#pragma once
// Clips and montages as a graph knows them: with their events, markers and sections.
#include "base/arena.hpp"
#include "base/names.hpp"
#include "graph/clips/authored_curve.hpp"
#include "graph/clips/warp_window.hpp"
#include "lissom/fields.hpp"
#include "lissom/graph.hpp"

namespace lissom {

inline constexpr std::size_t max_markers = 128, max_sections = 32, max_tracks = 8;

struct EventDefinition {
  std::string_view name;
  float at = 0;
  float until = -1;  ///< Below 0 for an instant event.
  float min_weight = 0;
  /// The same for spans of one name in clips that share a sync group, so that one can carry on the other's.
  std::uint32_t key = 0;
  std::uint32_t payload_key = 0;  ///< A hash of `value` and `text`.
  float value = 0;
  std::string_view text = "";

  bool is_span() const noexcept { return until >= 0; }
};

struct Marker {
  float time = 0;
  std::uint32_t name = 0, mirrored_name = 0;  ///< Hashes.
};

Marker make_marker(std::string_view name, float time) noexcept;

/// A stretch of a clip within a montage.
struct MontageSegment {
  ClipRef clip = nullptr;
  float from = 0, to = -1, rate = 1;
  float start = 0, end = 0;  ///< On the montage's clock.
  std::string_view name;     ///< Of its section, where each clip has one.

  double clip_time(double montage_time) const noexcept {
    return math::clamp<double>(from + (montage_time - start) * rate, from, to);
  }
};

struct MontageTrack {
  std::string_view slot;  ///< Empty for a clip played as a montage, whose caller chooses.
  std::span<MontageSegment> segments;
};

struct Section {
  static constexpr std::uint8_t none = UINT8_MAX;
  std::string_view name;
  float at = 0, end = 0;
  std::uint8_t next = none;
  float lead_in = 0;  ///< The seconds before its clip's loop start, which a loop back to it passes over.
};

enum class BlendKind : std::uint8_t { crossfade, inertial };

struct Montage {
  std::string_view name;
  std::span<MontageTrack> tracks;
  std::span<Section> sections;  ///< In order, the first at 0; never empty.
  std::span<EventDefinition> events;
  float rate = 1, blend_in = 0.2F, blend_out = 0.2F, duration = 0;
  BlendKind blend = BlendKind::crossfade;
  std::uint32_t line = 0;
  float blend_between = 0.2F;
  float blend_out_trigger = -1;  ///< Seconds before its end; below 0, the fade ends as the montage does.
  std::string_view blend_out_event;
  bool holds = false;
  bool is_additive = false, model_rotation = false;
  bool has_base = false;  ///< Without one, each track is measured from its own first frame.
  ClipRef base = nullptr;
  float base_time = 0;
  std::span<AuthoredCurve> curves;
  std::span<WarpWindow> warps;
  std::uint8_t motion_track = 0;  ///< The first whose clips have root motion.

  /// Whether it may cut in a way that its slots smooth.
  bool needs_inertial_blend() const noexcept {
    bool has_parts = sections.size() > 1 || !sections[0].name.empty();
    for (const MontageTrack& track : tracks) has_parts |= track.segments.size() > 1;
    return blend == BlendKind::inertial || (has_parts && blend_between > 0);
  }
};

struct ClipEntry {
  Clip clip;
  float duration = 0;
  bool has_root_motion = false;
  std::uint32_t key = 0;              ///< A hash of its name, by which state refers to it; never 0.
  std::span<EventDefinition> events;  ///< By time.
  std::span<Marker> markers;          ///< By time.
  Montage montage;                    ///< The clip alone.
  /// Where a loop goes back to. The time before it, the lead-in, is played once; its events fire at each
  /// seam.
  float loop_start = 0;
  /// Hashes of the set of its markers' names, as they are and through a mirror.
  std::uint64_t marker_sets[2] = {};
  std::span<AuthoredCurve> curves;

  double lap() const noexcept { return double{duration} - loop_start; }
};

/// A curve, and its value where a pose lacks it.
struct CurveRest {
  std::string_view name;
  float value = 0;
};

/// Which of a pack's files a path in one of them means.
struct SourceLink {
  std::string_view path;
  std::uint32_t source = 0;
};

/// What a node has baked.
struct BakedBlob {
  std::uint64_t key = 0;  ///< A hash of the node, of its version and of all that it was baked from.
  std::span<const std::byte> bytes;
};

/// One graph file, with the clips that its model and animations gave.
struct GraphSource {
  std::string_view file;
  std::span<const std::byte> document;  ///< Aligned to 4 bytes; empty for a bare set of clips.
  std::span<const Clip> clips;
  std::span<const CurveRest> curves;
  std::span<const SourceLink> links;
  BoneIndex motion_bone;
  std::span<const BakedBlob> baked;  ///< Only on the way into a pack or out of one.
};

/// Keeps a copy of its source, which a graph's settings point into and a pack is written from.
struct ClipSetData : Definition {
  using Definition::Definition;

  Skeleton skeleton;
  GraphSource source;
  std::span<ClipEntry> entries;
  NameTable names;
  std::uint64_t fingerprint = 0;
};

}  // namespace lissom

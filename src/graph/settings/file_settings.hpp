#pragma once
// The keys of a graph file other than its nodes. The runtime reads all of them, so that an unknown key is an
// error in a pack too; those about source files mean something only to the authoring library.
#include "graph/clips/clip_entry.hpp"
#include "graph/settings/face_expression.hpp"

namespace lissom {

struct MappedBone {
  std::string_view bone, partner;
};

struct BoneTranslation {
  std::string_view bone;
  int mode = 0;  ///< As TranslationMode.
};

struct BoneOffset {
  std::string_view bone;
  Vec3 degrees;
};

struct MappedCurve {
  std::string_view curve, partner;
};

struct ReferencePose {
  bool given = false;
  std::string_view file, clip;
  float time = 0;
};

struct AnimationFile {
  std::string_view file;
  std::string_view name, prefix;
  float unit = 0;
  int up = 0;       ///< As UpAxis.
  int forward = 0;  ///< Guessed, +Z, -Z, +X or -X.
  std::span<MappedBone> map;
  std::span<BoneTranslation> translation;
  std::string_view source;
  ReferencePose reference;
  std::span<BoneOffset> offsets;
  std::span<MappedCurve> curves;
};

/// Where the skeleton and the clips come from.
struct SourceSettings {
  AnimationFile model;
  std::span<AnimationFile> animations;
  std::span<std::string_view> clip_sets, only_clips;
  bool has_only_clips = false;
  std::span<std::span<std::string_view>> lods;
  std::string_view motion_bone, post_process;
  float tolerance = 0;
  int compression = -1;  ///< As Compression, if it is given.
};

struct MarkerTimes {
  std::string_view name;
  std::span<float> times;
};

struct MotionSettings {
  bool on = false, turn = true, vertical = false;
};

struct ClipSettings {
  std::string_view name;
  std::span<EventDefinition> events;
  std::span<MarkerTimes> markers;
  bool auto_markers = false;
  float loop_start = -1;
  std::span<AuthoredCurve> curves;

  std::string_view from;
  float range[2] = {0, -1};
  bool finds_loop = false;
  float loop_seconds[2] = {0.4F, 4};  ///< The shortest lap to look for, and the longest.
  MotionSettings root_motion, in_place{.turn = false};
  bool center = false, close_loop = false;
  float close_loop_seconds = 0, tolerance = 0;

  bool changes_keys() const noexcept {
    return !from.empty() || range[1] >= 0 || root_motion.on || in_place.on || center || close_loop ||
           finds_loop || tolerance > 0;
  }
};

struct SlotGroup {
  std::string_view name;
  std::span<std::string_view> slots;
};

struct Socket {
  std::string_view name;
  CompactIndex bone;
  Transform offset;
};

/// What a graph declares for its nodes and its host to use.
struct Declarations {
  std::span<ParameterInfo> parameters;
  std::span<CurveRest> curves;
  std::span<Montage> montages;
  std::span<SlotGroup> slot_groups;
  std::span<Socket> sockets;
  std::span<FaceExpression> expressions;
  float event_threshold = 0;
};

inline constexpr int graph_format = 1;

void describe_sources(Fields& fields, SourceSettings& settings) noexcept;
void describe_clips(Fields& fields, std::span<ClipSettings>& clips) noexcept;
/// Whether a vector, or else a number, can be of that quantity.
inline bool suits(Quantity quantity, bool is_vector) noexcept {
  return is_vector ? quantity != Quantity::angle
                   : quantity != Quantity::direction && quantity != Quantity::scale;
}

/// Comes before the other declarations, which may name parameters.
void describe_parameters(Fields& fields, Declarations& declarations) noexcept;
void describe_declarations(Fields& fields, Declarations& declarations) noexcept;
void describe_montage(Fields& fields, Montage& montage) noexcept;
void describe_warps(Fields& fields, std::span<WarpWindow>& warps) noexcept;
/// Fits the windows to the montage, once its duration is known, and checks them.
void settle_warps(Fields& fields, Montage& montage) noexcept;
void describe_events(Fields& fields, std::span<EventDefinition>& events) noexcept;
void describe_curves(Fields& fields, std::span<AuthoredCurve>& curves) noexcept;
bool describe_texts(Fields& fields, const Field& field, std::span<std::string_view>& texts) noexcept;

inline constexpr Field clips_field{"clips", "Settings for clips, by name."};
inline constexpr Field nodes_field = required("nodes", "The nodes, by name.");
inline constexpr Field output_field = required("output", "The node whose pose is the graph's.");

/// Sorts events by time, gives spans their keys and fits them to `duration`. Returns one that is past it, if
/// any.
const EventDefinition* settle_events(std::span<EventDefinition> events, float duration) noexcept;

}  // namespace lissom

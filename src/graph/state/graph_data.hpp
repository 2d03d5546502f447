#pragma once
// A Graph: programs put together as instances, with one table each of parameters, curves, slots and montages,
// and the layout of a character's state.
#include "graph/settings/diagnostics.hpp"
#include "graph/state/program.hpp"
#include "lissom/character.hpp"
#include "lissom/ragdoll_types.hpp"

namespace lissom {

/// Where an `input` node's pose comes from.
struct InputBinding {
  enum Kind : std::uint8_t { host, node_above, main_pose };
  Kind kind = host;
  std::uint16_t index = 0;  ///< Among the host's inputs, or the NodeRef in the instance above.
};

/// One use of a program.
struct Instance {
  const Program* program = nullptr;
  const CompiledNode* nodes = nullptr;
  const std::uint16_t* value_slots = nullptr;  ///< From the program's numbering to the graph's.
  std::uint32_t state_offset = 0;
  std::uint32_t first_node = 0, first_word = 0, first_shared = 0;  ///< In arrays that cover all instances.

  ProgramHandle handle;
  InstanceKind kind = InstanceKind::main;
  std::string_view path;  ///< Empty for the main one.
  const Instance* above = nullptr;
  std::span<const Instance*> links;
  std::span<std::uint16_t> slots;
  std::span<InputBinding> inputs;
  std::span<std::uint16_t> blends;  ///< Each one's place among the graph's, or CompiledNode::no_blend.
};

struct GraphBlend {
  const Instance* instance = nullptr;
  const ProgramBlend* settings = nullptr;
};

struct GraphMirror {
  const Instance* instance = nullptr;
  const CompiledNode* node = nullptr;
  std::span<bool> is_above;  ///< By NodeId: whether that node's pose may pass through this one.
};

struct GraphMontage {
  const Montage* montage = nullptr;
  const Instance* instance = nullptr;
  std::uint8_t slots[max_tracks] = {};  ///< For each track; unused for a clip.

  bool is_clip() const noexcept { return montage->tracks[0].slot.empty(); }
};

struct GraphSlot {
  std::uint8_t group = 0;
  bool has_node = false;
  bool needs_inertial_blend = false;
};

struct GraphReading {
  Reading what;
  std::uint16_t slot = 0;
  std::uint32_t line = 0;
  const Instance* reader = nullptr;
  /// Whose node or sync group it is. Null while a graph that is to be linked cannot see what it names.
  const Instance* owner = nullptr;
  std::uint32_t index = 0;  ///< Of the graph's curve or montage, or of the owner's node or sync group.
};

struct GraphExpression {
  const FaceExpression* expression = nullptr;
  CurveId curve;
};

/// A linked node's graph, where it is not the one that its file names.
struct LinkOverride {
  std::string_view path;
  ProgramHandle program;
};

/// Byte offsets within the graph's part of a character's state.
struct StateLayout {
  std::uint32_t values = 0;          ///< The parameters, frozen for this update.
  std::uint32_t pending_values = 0;  ///< As they have been set since.
  std::uint32_t change_runs = 0;     ///< A word for each parameter.
  std::uint32_t spans = 0, montages = 0, blends = 0, host_inputs = 0;
  std::uint32_t size = 0;
  std::uint32_t warps = 0;  ///< 0 if no montage has any.
  std::uint32_t simulation_inputs = 0, simulation = 0;
};

inline constexpr std::size_t max_frame_events = 16384, max_open_spans = 4096;
/// At a slow update rate, no more seconds than this pass without an update. There is room for the events of
/// twice as long.
inline constexpr float longest_skip = 1;

/// A clip that walks in place, and how fast.
struct Treadmill {
  ClipRef clip = nullptr;
  Vec3 velocity;
};

/// The two curves that say where to cast a ray for a foot.
struct ProbeCurves {
  CurveId x, z;
};

struct GraphData : Definition {
  using Definition::Definition;

  // What every frame reads comes first.
  const Instance* main = nullptr;
  const Instance* post_process = nullptr;
  StateLayout layout;
  std::uint32_t value_count = 0, group_count = 0, word_count = 0;
  std::uint32_t most_plays = 0, most_events = 0, most_spans = 0;
  std::uint64_t interval_cache_size = 0;  ///< The bytes of cache that would hold all its clips.
  bool has_events = false, has_spans = false, has_root_motion = false, tracks_remaining = false;
  bool nodes_have_root_motion = false;  ///< Not only its montages.
  bool catches_cuts = false, simulates = false;
  bool hears_cuts = false;  ///< See Program. A graph that simulates does too.
  /// Nothing looks at a playhead between the first pass and the second, so the first may move it.
  bool moves_early = true;
  NodeId barrier;
  std::span<GraphBlend> blends;
  float event_threshold = 0;
  ArenaList<std::uint16_t> trigger_slots;
  ArenaList<GraphReading> readings;
  std::span<float> curve_rests;
  NameTable host_inputs;
  Demands demands;
  Skeleton skeleton;       ///< In lissom's own convention, as is all that is not named for the host.
  Skeleton host_skeleton;  ///< In the graph's convention, whose converters it holds.

  /// In the order of a frame: linked, main, post-process.
  std::span<Instance*> instances;
  NameTable parameter_names;
  ArenaList<ParameterInfo> parameters;
  ArenaList<std::uint16_t> parameter_slots;
  NameTable curve_names;
  std::span<std::uint64_t> curve_keys;     ///< By CurveId.
  std::span<std::uint16_t> curve_buckets;  ///< A CurveId plus one, by open addressing.
  /// By CurveId: the ankle whose contact the curve is, or none. Empty if the graph has no contact curves.
  std::span<CompactIndex> contact_ankles;
  ArenaList<GraphExpression> expressions;  ///< Of two with one name, the one nearer the main graph.
  NameTable slot_names;
  std::span<GraphSlot> slots;
  NameTable montage_names;  ///< The declared ones, then the clips.
  ArenaList<GraphMontage> montages;
  std::size_t declared_montages = 0;
  NameTable socket_names;
  ArenaList<Socket> sockets;
  NameTable node_names;
  std::span<NodeInfo> nodes;
  std::span<const EventDefinition*> spans;  ///< By key.
  std::size_t events_wanted = 0;            ///< What `most_events` would be, were it not limited.
  ArenaList<ClipSet> clip_sets;
  std::span<ClipSet> attached;
  std::span<LinkOverride> overrides;
  BoneIndex motion_bone;
  bool tracks_ground = false;        ///< A node asks how fast its input walks.
  ArenaList<Treadmill> treadmills;   ///< Measured only then.
  std::uint16_t simulated_lods = 0;  ///< See Program.
  /// Those whose last frame is far from the one that a loop goes back to. Measured only if the graph
  /// simulates.
  ArenaList<ClipRef> snapping_clips;
  ArenaList<GraphMirror> mirrors;
  std::span<ParameterInfo> host_parameters;
  /// These two are empty in lissom's own convention.
  std::span<RagdollBody> host_bodies;
  ArenaList<ProbeCurves> host_probes;
  std::span<std::byte> initial_state;
  std::uint64_t fingerprint = 0;

  /// None if the graph lacks the curve.
  CurveId find_curve(std::uint64_t key) const noexcept {
    for (auto at = static_cast<std::size_t>(key);; ++at) {
      const std::uint16_t entry = curve_buckets[at & (curve_buckets.size() - 1)];
      if (entry == 0) return {};
      if (curve_keys[entry - 1] == key) return CurveId(entry - 1);
    }
  }
  const Instance& instance_of(NodeId node) const noexcept;
  const CompiledNode& node(NodeId index) const noexcept {
    const Instance& instance = instance_of(index);
    return instance.nodes[index.value - instance.first_node];
  }
};

struct Assembly {
  ProgramHandle main;
  std::span<const LinkOverride> overrides;
  std::span<const ClipSet> attached;
  bool is_for_a_host = false;  ///< Its expressions may name what only the host has.
  Skeleton host_skeleton;
  /// The graph that this is a variant of. Its parameters keep their quantities, which the host relies on.
  const GraphData* earlier = nullptr;
};

Result<Graph> assemble(const Assembly& parts, const Allocator& allocator) noexcept;
/// Of what only the whole graph shows: parameters that nothing reads, montages that nothing plays.
void warn_of_loose_ends(const GraphData& graph, Diagnostics& diagnostics) noexcept;

}  // namespace lissom

#pragma once
// One graph file, compiled. A Graph puts several together: see graph_data.hpp.
#include "graph/expressions/reading.hpp"
#include "graph/settings/file_settings.hpp"
#include "lissom/node.hpp"

namespace lissom {

/// The most events that one frame can bring, and the most spans that can be open at once.
struct EventDemand {
  std::size_t events = 0, spans = 0;
};

struct CompiledNode {
  static constexpr std::uint16_t unshared = UINT16_MAX, no_blend = UINT16_MAX;

  // Copies of the type's hooks, to save the frame a load.
  decltype(NodeType::weigh) weigh = nullptr;
  decltype(NodeType::emit) emit = nullptr;
  const void* settings = nullptr;
  const Playback* steady = nullptr;  ///< See NodeBuilder::play_steadily.
  const NodeType* type = nullptr;
  std::uint32_t state_offset = 0;  ///< Within its instance's state.
  std::uint32_t extra_offset = 0, extra_size = 0;
  NodeRef id;
  NodeRef input;  ///< What it passes through beyond `max_lod`.
  std::uint8_t max_lod = UINT8_MAX;
  bool has_second_pass = false;           ///< It has `advance` or `change_motion`.
  std::uint16_t shared_index = unshared;  ///< Among the nodes that feed several others.
  std::uint16_t blend = no_blend;         ///< Among its program's inertial blends.
  bool feeds_barrier = false;
  bool allows_replay = false, only_rotates = false;
  std::uint16_t groups_read = UINT16_MAX;  ///< See CustomTask.
  InputRef outside_input;                  ///< The pose that it takes from outside its file, if any.

  std::span<const NodeRef> inputs;
  std::string_view name;
  std::uint64_t settings_hash = 0;
  std::uint64_t clips_hash = 0;  ///< Of what update reads of its clips: their lengths, events and markers.
  EventDemand events;            ///< Its inputs' included.
  std::uint32_t depth = 0;       ///< Of the longest chain of inputs under it.
  std::uint32_t poses = 0;  ///< The most that are alive at once while it is evaluated, its inputs' included.

  std::size_t state_size() const noexcept { return extra_offset + extra_size - state_offset; }
};

struct Program;
using ProgramHandle = detail::Shared<Program>;

struct ProgramParameter {
  ParameterInfo info;
  std::uint16_t slot = 0;
  Reading reading;  ///< If it has a kind, the update sets it and the user cannot.
  bool used = false;
  std::uint8_t read_as = 0;  ///< A bit for the Quantity of each setting that takes it.
  std::uint32_t line = 0;    ///< 0 if it is only borrowed from the graph above.
};

/// A node that links a graph.
struct ProgramLink {
  NodeRef node;
  ProgramHandle program;
  std::span<const NamedInput> inputs;
};

/// A node's inertial blend.
struct ProgramBlend {
  NodeRef node;
  SlotRef slot;  ///< If it has one, the blend is there only where that slot's montages need it.
  LinkRef link;  ///< If it has one, swapping that graph starts the blend.
  float swap_seconds = 0;
  bool catches_cuts = false;
};

/// Two stored poses, two additions and the curves.
inline constexpr std::size_t inertial_blend_tasks = 5;

/// What running a graph may need at most.
struct Demands {
  std::size_t tasks = 0, edges = 0, players = 0, poses = 0, shared_nodes = 0, scratch = 0;

  bool operator==(const Demands&) const = default;
};

struct Program : Definition {
  using Definition::Definition;

  /// Its own first, which also holds its document, then all that it may borrow from.
  std::span<ClipSet> clip_sets;
  Declarations declarations;
  /// Every node comes after its inputs.
  std::span<CompiledNode> nodes;
  NodeRef output;

  ArenaList<ProgramParameter> parameters;
  std::size_t value_count = 0;
  ArenaList<NodeRef> drifting_nodes;  ///< Those with a setting that reads what drifts; see Reading.
  ArenaList<BakedBlob> baked;
  NameTable curves;
  NameTable sync_groups;  ///< Private ones have made-up names.
  ArenaList<ClipRef> clips;
  ArenaList<ProgramLink> links;
  ArenaList<ProgramBlend> blends;
  ArenaList<std::string_view> slots;
  ArenaList<std::string_view> inputs;  ///< The names of the poses from outside.
  ProgramHandle post_process;

  /// An instance's state: a bit for each node that the last update visited, a bit for each that is to
  /// restart, the nodes' states, the sync groups'.
  std::size_t word_count = 0, sync_offset = 0, state_size = 0;
  Demands demands;
  EventDemand events;
  NodeRef barrier;
  bool tracks_remaining = false, makes_root_motion = false, has_authored_curves = false;
  bool tracks_ground = false, simulates = false;
  bool hears_cuts = false;  ///< A node wants to know of cuts, though it simulates no bone.
  /// A bit for each LOD that drops a simulated bone or a node that simulates, where the one before it does
  /// not.
  std::uint16_t simulated_lods = 0;

  const ClipSetData& own() const noexcept { return clip_sets[0].data(); }
};

}  // namespace lissom

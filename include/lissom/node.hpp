#pragma once
// How a kind of node is defined: ours and yours alike. See docs/custom-nodes.md.
#include "lissom/detail/push_macros.hpp"

#include "lissom/passes.hpp"

namespace lissom {

/// The node that feeds a linked graph's `input` node of that name.
struct NamedInput {
  std::string_view name;
  NodeRef node;
};

/// What a node's `prepare` may ask for, once its fields are read without error and its inputs are prepared.
class NodeBuilder : public Storage {
 public:
  virtual const Skeleton& skeleton() const noexcept = 0;
  virtual const Allocator& allocator() const noexcept = 0;
  /// The bone that root motion is taken from.
  virtual CompactIndex motion_bone() const noexcept = 0;

  /// State beyond the node's State, whose size depends on its settings.
  virtual void reserve_state(std::size_t bytes) noexcept = 0;
  /// For a node that plays more than one clip or asks for more than two poses of its own.
  virtual void reserve_poses(std::size_t count) noexcept = 0;
  /// For a node with many inputs, of which at most this many have weight at once.
  virtual void limit_active_inputs(std::size_t count) noexcept = 0;
  /// Working memory for `evaluate_batch`, for up to 16 characters.
  virtual void reserve_scratch(std::size_t bytes) noexcept = 0;
  /// For a node that calls WeightPass::remaining.
  virtual void track_remaining() noexcept = 0;
  /// For a node that calls WeightPass::ground_velocity. The graph then measures its clips as it loads.
  virtual void track_ground_velocity() noexcept = 0;
  /// Promises that the State is a Playhead, and that once it has started `weigh` only plays `playback` and
  /// `emit` only shows its clip, so that most updates can skip both. `playback` must last as long as the
  /// graph.
  virtual void play_steadily(const Playback& playback) noexcept = 0;
  /// For a node that calls WeightPass::fire, up to `count` times in an update.
  virtual void reserve_events(std::size_t count = 8) noexcept = 0;
  /// For a node that may play its clips faster than authored, so that there is room for their events.
  virtual void expect_rate(float fastest) noexcept = 0;
  /// For a node that calls WeightPass::start_inertial_blend, and perhaps `catch_cuts`.
  virtual void reserve_inertial_blend(bool catches_cuts = false) noexcept = 0;
  /// Lets updates be replayed without calling this node. It promises that, while the parameters and the LOD
  /// stay the same and it has not called `keep_updating` or `limit_replay`, each update would give the same
  /// weights, playbacks and tasks, and would change only its playheads and what it passes to `run_clock`.
  virtual void allow_replay() noexcept = 0;
  /// Promises that `evaluate` changes no translation and no scale, which saves looking for those that it has.
  /// With `last_read`, it also promises to read no bone with a higher CompactIndex.
  virtual void change_only_rotations(CompactIndex last_read = {}) noexcept = 0;
  /// For a node that simulates bones up to `last`, and calls PosePass::disturbances or WeightPass::hold_lod.
  /// A LOD that drops any of them, or the node, then waits for at least one update.
  virtual void simulate(CompactIndex last) noexcept = 0;
  /// Lets Crowd::evaluate_to_barrier stop once this node's `input` is computed. A graph has one at most.
  virtual void make_barrier() noexcept = 0;

  /// What this node baked with that `version`, if the graph comes from a pack and neither its file nor the
  /// node's clips have changed; otherwise empty. A pack may be forged, so check what you index with.
  virtual std::span<const std::byte> find_baked(std::uint32_t version) noexcept = 0;
  /// Zeroed room for the node's one blob, which packs will store. It replaces what `find_baked` found. Both
  /// last as long as the graph and are aligned to 64 bytes. Empty if memory is refused.
  virtual std::span<std::byte> bake(std::uint32_t version, std::size_t size) noexcept = 0;

  /// Lets the node show the montages of that slot. It gets an inertial blend if one of them needs it.
  virtual SlotRef slot(std::string_view name) noexcept = 0;
  /// Links the graph that the node's `graph_key` names. A swap of it is smoothed over `blend_seconds`.
  virtual LinkRef link(std::span<const NamedInput> inputs, float blend_seconds) noexcept = 0;
  /// A pose from the graph that links this one, from the main graph, or from the host.
  virtual InputRef outside_input(std::string_view name) noexcept = 0;

  /// The clip of that name, or else all that match it as a pattern, where `*` stands for any text and `?` for
  /// one letter. Fails if there is none.
  virtual Result<std::span<const ClipRef>> find_clips(std::string_view pattern) noexcept = 0;
  /// The graph's group of that name; an empty name gives a new one.
  virtual SyncGroupId sync_group(std::string_view name) noexcept = 0;
  /// Adds the curve to the graph's if it is new. The name is copied.
  virtual CurveRef curve(std::string_view name) noexcept = 0;
  /// Those of the graph's clips, and those added so far.
  virtual std::span<const std::string_view> curve_names() const noexcept = 0;
  /// A mask from a weight for each CompactIndex; null if memory is refused.
  virtual const BoneMask* mask(std::span<const float> weights) noexcept = 0;

  /// Reports at the line of the node's `key`, or of the node.
  virtual void error(std::string_view key, const Error& cause) noexcept = 0;
  virtual void warn(std::string_view key, const Error& cause) noexcept = 0;

 protected:
  ~NodeBuilder() = default;
};

/// A kind of node with its types erased. Make one with node_type.
struct NodeType {
  /// For `gameplay_bytes`.
  static constexpr std::size_t all_state = SIZE_MAX - 1, undeclared = SIZE_MAX;

  std::string_view name, doc;
  std::size_t state_size = 0;
  bool batched = false;

  void* (*describe)(Fields&, const void* user) = nullptr;
  void (*prepare)(void* settings, NodeBuilder&) = nullptr;
  void (*reset)(void* state) = nullptr;
  void (*weigh)(const void* settings, void* state, WeightPass&) = nullptr;
  void (*advance)(const void* settings, void* state, WeightPass&) = nullptr;
  PoseId (*emit)(const void* settings, const void* state, TaskPass&) = nullptr;
  void (*evaluate)(std::span<PosePass>, std::span<std::byte> scratch) = nullptr;
  void (*change_curves)(const void* settings, const void* state, CurvePass&) = nullptr;
  void (*inspect)(const void* settings, const void* state, InspectPass&) = nullptr;
  bool (*is_valid)(const void* settings, const void* state, const NodePass&) = nullptr;
  Playhead* (*playhead)(const void* settings, void* state, const NodePass&) = nullptr;
  void (*change_motion)(const void* settings, void* state, MotionPass&) = nullptr;
  std::string_view (*current_state)(const void* settings, const void* state) = nullptr;
  Status (*request_state)(const void* settings, void* state, std::string_view name, float duration) = nullptr;
  void (*carry_over)(const void* settings, void* state, const void* old_settings,
                     const void* old_state) = nullptr;
  std::string_view graph_key;
  /// Passed to `describe`, for a kind of node that is defined at run time. It need only last for the load.
  const void* user = nullptr;
  std::size_t gameplay_bytes = all_state;
  /// For a kind that is defined at run time: how many of its last bytes only show, in place of the above.
  std::size_t (*history_bytes)(const void* settings) = nullptr;
  bool (*reads_transform)(const void* settings) = nullptr;
};

/// For a node that remembers nothing.
struct NoState {};

/// The State of one of the passes that `evaluate_batch` is given.
template <class State>
State& state_of(const NodePass& pass) noexcept {
  return *static_cast<State*>(detail::state_at(pass));
}

/// `Node` has a `name` and a `doc`; a `Settings` type; a `State` type of plain data, with no pointers, no
/// padding and no members whose size varies by platform; and these static functions, all but the first
/// optional:
///
///     void describe(Fields&, Settings&)
///     void prepare(Settings&, NodeBuilder&)
///     void weigh(const Settings&, State&, WeightPass&)       by default every input gets the node's weight
///     void advance(const Settings&, State&, WeightPass&)     after the playheads have moved
///     void change_motion(const Settings&, State&, MotionPass&)
///     PoseId emit(const Settings&, const State&, TaskPass&)  by default `modify` of its `input`
///     void evaluate(const Settings&, State&, PosePass&)
///     void evaluate_batch(const Settings&, std::span<PosePass>, std::span<std::byte> scratch)
///     void change_curves(const Settings&, const State&, CurvePass&)
///     void inspect(const Settings&, const State&, InspectPass&)
///     bool is_valid(const Settings&, const State&, const NodePass&)   guards indices in a restored snapshot
///     Playhead& playhead(const Settings&, State&, const NodePass&)    for Character::time and seek
///     std::string_view current_state(const Settings&, const State&)   for Character::state
///     Status request_state(const Settings&, State&, std::string_view name, float duration)
///     void carry_over(const Settings&, State&, const Settings& old, const State& old_state)   after an edit
///     bool reads_transform(const Settings&)   whether its update does, so that packets must hold the
///     transform
///
/// `evaluate` may take a const State. A node that changes its state both in update and in evaluation has
/// `gameplay_bytes`: how many of its first bytes only update changes. Only those are hashed and sent.
/// A node that links a graph also has `graph_key`, the key of its settings that holds the file's path.
template <class Node>
constexpr NodeType node_type() noexcept {
  using Settings = typename Node::Settings;
  using State = typename Node::State;
  static_assert(std::is_trivially_copyable_v<State> && alignof(State) <= 8);

  NodeType type{Node::name, detail::keeps_docs ? Node::doc : "", std::is_empty_v<State> ? 0 : sizeof(State)};
  type.describe = [](Fields& fields, const void*) -> void* {
    Settings* settings = fields.array<Settings>(1).data();
    if (settings != nullptr) Node::describe(fields, *settings);
    return settings;
  };
  if constexpr (!std::is_empty_v<State>) type.reset = [](void* state) { new (state) State(); };
  if constexpr (requires { Node::prepare; }) {
    type.prepare = [](void* settings, NodeBuilder& builder) {
      Node::prepare(*static_cast<Settings*>(settings), builder);
    };
  }
#define LISSOM_FORWARD(hook)                                                                        \
  if constexpr (requires { Node::hook; }) {                                                         \
    type.hook = [](const void* settings, auto* state, auto& pass) {                                 \
      using Seen = std::conditional_t<std::is_same_v<decltype(state), void*>, State, const State>;  \
      return Node::hook(*static_cast<const Settings*>(settings), *static_cast<Seen*>(state), pass); \
    };                                                                                              \
  }
  LISSOM_FORWARD(weigh)
  LISSOM_FORWARD(advance)
  LISSOM_FORWARD(change_motion)
  LISSOM_FORWARD(emit)
  LISSOM_FORWARD(change_curves)
  LISSOM_FORWARD(inspect)
  LISSOM_FORWARD(is_valid)
#undef LISSOM_FORWARD
  // A node may call its `emit` function `emit_tasks`, because Qt defines `emit` as a macro.
  if constexpr (requires { Node::emit_tasks; }) {
    type.emit = [](const void* settings, const void* state, auto& pass) {
      return Node::emit_tasks(*static_cast<const Settings*>(settings), *static_cast<const State*>(state),
                              pass);
    };
  }
  if constexpr (requires { Node::playhead; }) {
    type.playhead = [](const void* settings, void* state, const NodePass& pass) {
      return &Node::playhead(*static_cast<const Settings*>(settings), *static_cast<State*>(state), pass);
    };
  }
  if constexpr (requires { Node::current_state; }) {
    type.current_state = [](const void* settings, const void* state) {
      return Node::current_state(*static_cast<const Settings*>(settings), *static_cast<const State*>(state));
    };
  }
  if constexpr (requires { Node::request_state; }) {
    type.request_state = [](const void* settings, void* state, std::string_view name, float duration) {
      return Node::request_state(*static_cast<const Settings*>(settings), *static_cast<State*>(state), name,
                                 duration);
    };
  }
  if constexpr (requires { Node::carry_over; }) {
    type.carry_over = [](const void* settings, void* state, const void* old, const void* old_state) {
      Node::carry_over(*static_cast<const Settings*>(settings), *static_cast<State*>(state),
                       *static_cast<const Settings*>(old), *static_cast<const State*>(old_state));
    };
  }
  if constexpr (requires { Node::graph_key; }) type.graph_key = Node::graph_key;
  if constexpr (requires { Node::reads_transform; }) {
    type.reads_transform = [](const void* settings) {
      return Node::reads_transform(*static_cast<const Settings*>(settings));
    };
  }
  constexpr bool updates =
      requires { Node::weigh; } || requires { Node::advance; } || requires { Node::change_motion; };
  constexpr bool evaluates = requires { Node::evaluate; } || requires { Node::evaluate_batch; };
  constexpr bool only_reads = requires(const Settings& settings, const State& state, PosePass& pass) {
    Node::evaluate(settings, state, pass);
  };
  if constexpr (requires { Node::gameplay_bytes; }) {
    static_assert(Node::gameplay_bytes % 4 == 0 || Node::gameplay_bytes == NodeType::all_state);
    type.gameplay_bytes = Node::gameplay_bytes;
  } else if constexpr (evaluates && !(updates && only_reads)) {
    type.gameplay_bytes = updates ? NodeType::undeclared : 0;
  }
  if constexpr (requires { Node::evaluate_batch; }) {
    type.batched = true;
    type.evaluate = [](std::span<PosePass> passes, std::span<std::byte> scratch) {
      Node::evaluate_batch(*static_cast<const Settings*>(detail::settings_at(passes[0])), passes, scratch);
    };
  } else if constexpr (requires { Node::evaluate; }) {
    type.evaluate = [](std::span<PosePass> passes, std::span<std::byte>) {
      for (PosePass& pass : passes)
        Node::evaluate(*static_cast<const Settings*>(detail::settings_at(pass)), state_of<State>(pass), pass);
    };
  }
  return type;
}

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

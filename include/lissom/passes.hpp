#pragma once
// What a node sees of a character. A pass lasts for one call, on whichever thread has the character; no call
// on it allocates or fails.
#include "lissom/detail/push_macros.hpp"

#include <span>

#include "lissom/clip.hpp"
#include "lissom/fields.hpp"
#include "lissom/impulse.hpp"
#include "lissom/inspector.hpp"

namespace lissom {

struct BoneMask;
struct World;
struct CompiledNode;
struct Instance;
struct Montage;
class ModelCache;
struct Tick;
class TaskList;
class Updater;
class NodePass;
enum class RootMotionMode : std::uint8_t;

namespace detail {
struct PassInternals;
LISSOM_API const void* settings_at(const NodePass& pass) noexcept;
LISSOM_API void* state_at(const NodePass& pass) noexcept;
}  // namespace detail

LISSOM_API const Clip& clip_of(ClipRef clip) noexcept;
/// The clip's own, unless the graph gives it another.
LISSOM_API float loop_start_of(ClipRef clip) noexcept;

/// What the host has told a character, frozen for one update.
struct Surroundings {
  WorldTransform transform;
  Vec3 wind;  ///< The air's velocity in the world.
  /// As the host set it. WeightPass::hold_lod can keep the last one in use for a while.
  std::uint8_t lod = 0;
  std::uint8_t teleported = 0;  ///< The transform's change is not movement.
  std::uint8_t reset = 0;       ///< Simulated bodies go back on the animation.
  /// Since the last update, with or without poses: 1 for a `teleport`, plus 2 for a `teleport_by`.
  std::uint8_t just_teleported = 0;
  /// The part of the transform's change that was a jump. It adds up until a pose is computed, as `teleported`
  /// and `reset` do.
  double shift[3] = {};
};

/// What has happened suddenly since the last pose was due.
struct Disturbances {
  /// Not 0 if the animation may have jumped: a node has reported a cut, or a clip has snapped back at its
  /// loop.
  std::uint32_t cut = 0;
  std::uint32_t impulse_count = 0;
  Impulse impulses[max_impulses];
};

/// What NodeBuilder gives for a montage slot, a linked graph and a pose from outside the graph.
using SlotRef = Index<struct SlotRefNumbering>;
using LinkRef = Index<struct LinkNumbering>;
using InputRef = Index<struct InputNumbering>;

/// One track of one montage, as it stands in this update.
struct MontagePlay {
  std::string_view name;
  ClipRef clip = nullptr;
  ClipRef base = nullptr;         ///< What an additive montage is measured from; null for the rest pose.
  float time = 0, base_time = 0;  ///< Seconds into the two clips.
  float speed = 0;                ///< Seconds of `clip` in a second.
  float weight = 0;               ///< In the pose.
  float mean_weight = 0;          ///< Over the update, for root motion.
  /// At least 0 if the track's pose jumps in this update: the seconds over which to smooth that.
  float cut = -1;
  RootMotion motion;  ///< Weighted already.
  std::uint8_t slot = 0, track = 0;
  bool is_additive = false, model_rotation = false;
  float montage_time = 0;
  const Montage* montage = nullptr;
};

class LISSOM_API NodePass : public Parameters {
 public:
  NodePass(const Tick& tick, const Instance& instance) noexcept;

  /// The seconds that this update covers; in evaluation, those since the last pose was due.
  float dt() const noexcept { return dt_; }
  /// In evaluation, the frames since the last pose was due: more than 1 at a slow update rate.
  std::uint32_t frames() const noexcept;
  /// Counts the character's updates, from 1.
  std::uint32_t tick() const noexcept;
  /// The character's, for whatever is random.
  std::uint32_t seed() const noexcept;
  const Skeleton& skeleton() const noexcept;
  const Surroundings& surroundings() const noexcept;
  /// The host's colliders. Null if there are none, and in an update.
  const World* world() const noexcept;
  RootMotionMode root_motion_mode() const noexcept;
  /// Whether the character's LOD is beyond this node's `max_lod`, and whether any LOD can be.
  bool is_beyond_lod() const noexcept;
  bool has_lod_limit() const noexcept;
  /// How many bones this node can change at the LOD that the host has set: none beyond its `max_lod`.
  std::size_t bones_at_next_lod() const noexcept;

  /// Calls `visit(const MontagePlay&)` for each montage in the slot, the oldest first.
  template <class Visit>
  void each_play(SlotRef slot, Visit visit) const noexcept {
    for (const MontagePlay& play : plays()) {
      if (is_in(play, slot)) visit(play);
    }
  }
  /// The path of the file that a link now holds.
  std::string_view file_of(LinkRef link) const noexcept;
  /// How far this node's inertial blend has got, from 0 to 1. It is 1 while none runs.
  float inertial_progress() const noexcept;
  /// A probe for velocities wants the pose this many seconds ahead. TaskPass::clip sees to that; whatever
  /// else depends on time is the node's.
  float time_offset() const noexcept;

  /// The state that `prepare` reserved beyond the node's State; all zeros at the start, and aligned to 8
  /// bytes.
  template <class T = std::byte>
  std::span<T> extra_state() const noexcept {
    const std::span<std::byte> bytes = extra_bytes();
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

 protected:
  const Tick& context() const noexcept { return *tick_; }
  const Instance& instance() const noexcept { return *instance_; }
  const CompiledNode& node() const noexcept { return *node_; }
  const CompiledNode* current_node() const noexcept { return node_; }
  void visit(const CompiledNode& node) noexcept { node_ = &node; }

 private:
  friend struct detail::PassInternals;
  friend struct Continuity;
  std::span<std::byte> extra_bytes() const noexcept;
  std::span<const MontagePlay> plays() const noexcept;
  bool is_in(const MontagePlay& play, SlotRef slot) const noexcept;
  std::uint32_t pose_number() const noexcept;

  const Tick* tick_;
  const Instance* instance_;
  const CompiledNode* node_ = nullptr;
  float dt_;
};

enum class Looping : std::uint8_t { once, loop, ping_pong };
enum class SyncRole : std::uint8_t {
  any,
  leader,
  follower,
  joining_leader,  ///< A leader that takes over neither the phase nor the events of the last one.
};
using SyncGroupId = Index<struct SyncGroupNumbering>;

/// Where a player is in its clip. It lives in a node's state; zeros mean that it has yet to start.
struct Playhead {
  /// The `tick` of a playhead that Character::seek has placed, until it next plays.
  static constexpr std::uint32_t placed_by_host = UINT32_MAX;
  double time_before_seek() const noexcept { return tick == placed_by_host ? sought_from : time; }

  double time = 0;         ///< A ping-pong's way back runs from the clip's duration to twice that.
  std::uint32_t tick = 0;  ///< When it last played.
  float skip = 0;          ///< Seconds of the clip to play on top of the next step.
  float speed = 0;         ///< Seconds of the clip in a second, as it last played.
  float sought_from = 0;
};

struct Playback {
  ClipRef clip = nullptr;
  float rate = 1;
  float start = 0;  ///< Seconds; where a playhead that has yet to start begins.
  float share = 1;  ///< Of the node's weight.
  /// Among a group's players of one role, the one with the most node weight times this leads.
  float precedence = 1;
  Looping looping = Looping::loop;
  SyncRole role = SyncRole::any;
  SyncGroupId group;
};

/// Where a clip is between two of its sync markers.
struct MarkerPhase {
  std::uint32_t marker = 0;  ///< A hash of the name of the last that it passed; 0 if it has none.
  float part = 0;            ///< Of the way to the next, from 0 to 1.
};

/// Update's first pass, from the output down. A node is visited once, with all the weight that reaches it.
class LISSOM_API WeightPass : public NodePass {
 public:
  WeightPass(Updater& updater, const Tick& tick, const Instance& instance) noexcept
      : NodePass(tick, instance), updater_(&updater) {}

  float weight() const noexcept;
  /// Hands on a share of this node's weight. An input that gets none is not visited, and its clocks pause.
  void give(NodeRef input, float share) noexcept { give(input, share, share); }
  /// The same, where root motion has a share of its own.
  void give(NodeRef input, float share, float motion_share) noexcept;
  /// The input's root motion is reflected along X (0) or Z (2), and its markers change sides.
  void give_mirrored(NodeRef input, float share, int axis) noexcept;
  /// The scale by which the mirrors above this node reflect it: ones, or -1 along X or Z. A node that follows
  /// the world multiplies the transform's scale by it.
  Vec3 mirror_scale() const noexcept;
  /// Lets an input's clocks run though it has no weight in the pose. Root motion may still take a share.
  void keep_running(NodeRef input, float motion_share = 0) noexcept;
  /// Hands all of this node's weight to a linked graph, or to the node above that feeds an outside pose.
  void give(LinkRef link, bool afresh = false) noexcept;
  void give(InputRef input) noexcept;
  /// Starts an input afresh, with all that is under it. What the last update visited is left alone, unless
  /// `even_if_playing`.
  void restart(NodeRef input, bool even_if_playing = false) noexcept;
  /// Whether the last update visited that node, or this one.
  bool was_visited(NodeRef node) const noexcept;
  bool was_visited() const noexcept;

  /// Has the second pass move `playhead`, with the clip's events, root motion and sync.
  void play(Playhead& playhead, const Playback& playback) noexcept;
  /// The same for a clip that the node shows mirrored: its markers change sides.
  void play_mirrored(Playhead& playhead, const Playback& playback) noexcept;
  /// Whether the character hands out the root motion of nodes, and not only that of montages.
  bool takes_root_motion() const noexcept;
  /// What all slots played in the last update. It needs NodeBuilder::reserve_inertial_blend.
  std::span<const MontagePlay> previous_plays() const noexcept;
  /// A clip's whole pose, for a decision that depends on it. It lasts until the next call on this pass.
  ConstPoseView sample(ClipRef clip, float time) noexcept;
  /// Where the group's leader was after the last update, as a clip of this node would see it through any
  /// mirror between them. It has no marker if the group did not play then.
  MarkerPhase sync_phase(SyncGroupId group) const noexcept;
  /// An instant event from this node. The texts must last as long as the graph, and end in a zero byte.
  void fire(std::string_view name, std::string_view detail = "", float value = 0,
            std::string_view text = "") noexcept;
  /// In the second pass: the seconds left in the heaviest clip under `input`, for nodes that asked in
  /// `prepare`.
  float remaining(NodeRef input) const noexcept;
  /// In `change_motion`, after NodeBuilder::track_ground_velocity: how fast the clips under this node walk,
  /// in metres a second in model space. It is their mean over a stride, at their weights and rates, whether
  /// they have root motion or stay in place.
  Vec3 ground_velocity() const noexcept;
  /// In `change_motion`: what the nodes above are told in its place.
  void set_ground_velocity(Vec3 velocity) noexcept;

  // A jump in the pose. Call these before changing the state that `emit` reads, as they take the old pose
  // from it.

  /// Lets the difference between this node's old pose and its new one decay over `seconds`. It needs
  /// NodeBuilder::reserve_inertial_blend, and does nothing if the node had no weight in the last update.
  void start_inertial_blend(float seconds) noexcept;
  /// Says that this node's pose jumps with no blend, so that a node above that catches cuts can smooth it.
  void report_cut() noexcept;
  /// Smooths any cut that is reported under this node in this update, over `seconds`.
  void catch_cuts(float seconds) noexcept;

  /// After NodeBuilder::simulate: keeps a coarser LOD from taking effect in the next update, so that this
  /// node can fade out first.
  void hold_lod() noexcept;

  // At a slow update rate, frames in which nothing changes are merged into one long update.

  /// Has the next frame update too. Call it while this node's weights change with time, as they do in a fade.
  void keep_updating() noexcept;
  /// The most seconds that the next update may cover unless `keep_updating` is called; 0 at the full rate.
  float lookahead() const noexcept;
  /// Counts the character's frames. Unlike `tick`, it is the same at any update rate.
  std::uint32_t frame_number() const noexcept;
  /// Whether this update plays frames from before the host's latest commands, which have to wait for the
  /// next.
  bool is_catching_up() const noexcept;

  // For a node that has called NodeBuilder::allow_replay.

  /// Says that the node has something to decide in that many seconds, so it must be called again by then.
  void limit_replay(float seconds) noexcept;
  /// The same, for a node that has to see each change in the world Y of the character.
  void limit_replay_to_altitude() noexcept;
  /// Adds this update's step to a clock in the node's state, and has replayed updates add theirs.
  void run_clock(double& seconds) noexcept;

 private:
  Updater* updater_;
};

/// Root motion on its way up from the clips to the output.
class MotionPass : public WeightPass {
 public:
  MotionPass(const WeightPass& pass, RootMotion& handed_up) noexcept : WeightPass(pass), motion(handed_up) {}

  /// That of the node's own clips, plus its inputs' by their shares. The node may change it.
  RootMotion& motion;
};

/// A pose that evaluation will compute.
using PoseId = Index<struct PoseNumbering>;

struct WeightedPose {
  PoseId pose;
  float weight = 0;
  const BoneMask* mask = nullptr;  ///< For `layer` only.
};

/// How `layer` treats curves; see docs/graphs.md. `fade` blends towards the last layer by its weight.
enum class CurveMode : std::uint8_t { override, keep_base, base_only, weighted, normalized, max, min, fade };

struct Layering {
  bool model_rotation = false, model_scale = false;
  CurveMode curves = CurveMode::override;
};

/// Update's last pass, which says how to make the pose and computes nothing. It may run any number of times
/// for one update, or never, so it only reads state. Ask only for the inputs that `weigh` gave weight to.
class LISSOM_API TaskPass : public NodePass {
 public:
  TaskPass(TaskList& list, const Tick& tick, const Instance& instance) noexcept
      : NodePass(tick, instance), list_(&list) {}

  PoseId pose_of(NodeRef input) noexcept;
  PoseId pose_of(LinkRef link) noexcept;
  /// The rest pose, until the host gives one.
  PoseId pose_of(InputRef input) noexcept;
  PoseId rest() noexcept;
  /// A whole pose that lasts as long as the graph, in memory aligned as BoneGroup is.
  PoseId stored(ConstPoseView pose) noexcept;
  /// `speed` is in seconds of the clip a second. An inertial blend needs it to match velocities.
  PoseId clip(ClipRef clip, double time, float speed = 0) noexcept;
  PoseId clip(ClipRef clip, const Playhead& playhead) noexcept;
  /// The same, without its root motion even where RootMotionMode::off leaves that in the pose.
  PoseId clip_in_place(ClipRef clip, const Playhead& playhead) noexcept;
  /// The play's clip, with the curves of its montage.
  PoseId clip(const MontagePlay& play) noexcept;

  /// Whether the pose is wanted for a measurement, such as an inertial blend's. It is then evaluated on a
  /// copy of the state.
  bool is_probing() const noexcept;

  /// Weights are above 0 and add up to 1.
  PoseId blend(std::span<const WeightedPose> poses) noexcept;
  /// Asks only for the side that shows, if `weight` is 0 or 1.
  PoseId blend(NodeRef a, NodeRef b, float weight) noexcept;
  /// The masks share no bone.
  PoseId layer(PoseId base, std::span<const WeightedPose> layers, Layering layering) noexcept;
  /// What `add` must apply to `reference` to give `pose`.
  PoseId difference(PoseId pose, PoseId reference, bool model_rotation) noexcept;
  PoseId add(PoseId base, PoseId difference, float weight, bool model_rotation) noexcept;
  /// `pose` as this node's `evaluate` and `change_curves` leave it; `evaluate` may also read `other`.
  PoseId modify(PoseId pose, PoseId other = {}) noexcept;

  /// Room to gather one entry for each input or clip of this node, to pass to `blend` or `layer`.
  std::span<WeightedPose> gather(std::size_t count) noexcept;

 private:
  friend class TaskList;
  PoseId ask(const CompiledNode& asked) noexcept;

  TaskList* list_;
};

struct CurveRef {
  std::uint64_t key = 0;
};

/// Evaluation: changes a pose in place, and may keep history for later poses in the node's state. It may
/// never run for an update, so nothing that states, events or root motion depend on may be decided here.
class LISSOM_API PosePass : public NodePass {
 public:
  PosePass(const NodePass& pass, PoseView changed, ConstPoseView second) noexcept
      : NodePass(pass), pose(changed), other(second) {}

  /// The bone's model-space matrix in `pose` as it now is. Only what has changed since it was last asked for
  /// is computed again.
  Matrix model(CompactIndex bone) const noexcept;

  /// The character's final curves, which are mixed before its bones. A node that works out a curve from the
  /// pose writes it here; no blend above weighs it, and expressions do not see it.
  float output_curve(CurveRef id) const noexcept;
  void set_output_curve(CurveRef id, float value) noexcept;

  /// While a slow update rate interpolates, the root motion from the character's transform to where this pose
  /// will be shown. Otherwise null.
  const RootMotion* held_back_motion() const noexcept;
  /// After NodeBuilder::simulate. Null if there have been none.
  const Disturbances* disturbances() const noexcept;

  PoseView pose;  ///< Has only the bones of the current LOD.
  ConstPoseView other;
};

/// Tells a node that keeps history how this evaluation follows on from its last. It lives in the node's
/// state.
struct Continuity {
  enum Kind : std::uint8_t {
    first,
    repeat,  ///< The same moment is being posed again: give the same pose, and let no time pass.
    next,
    gap,  ///< A pose was due, and this node was not evaluated for it.
  };
  Kind step(const PosePass& pass) noexcept {
    const std::uint32_t last = std::exchange(tick, pass.pose_number() + 1);
    return last == 0 ? first : last == tick ? repeat : last + 1 == tick ? next : gap;
  }
  /// Whether the node was evaluated for the last pose that was due.
  bool is_current(const NodePass& pass) const noexcept { return tick == pass.pose_number() + 1; }

  std::uint32_t tick = 0;
};

struct CurveValues;

/// Changes a pose's curves. It runs whether or not the bones are computed, and only reads state.
class LISSOM_API CurvePass : public NodePass {
 public:
  CurvePass(const NodePass& pass, CurveValues& curves) noexcept : NodePass(pass), curves_(&curves) {}

  /// Its rest value, usually 0, where the pose lacks the curve.
  float curve(CurveRef id) const noexcept;
  void set_curve(CurveRef id, float value) noexcept;
  void swap_curves(CurveRef a, CurveRef b) noexcept;

 private:
  CurveValues* curves_;
};

class InspectPass : public NodePass {
 public:
  InspectPass(const NodePass& pass, Inspector& inspector, std::span<const Matrix> matrices) noexcept
      : NodePass(pass), out(inspector), model(matrices) {}

  Inspector& out;
  std::span<const Matrix> model;  ///< The pose shown, by BoneIndex.
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

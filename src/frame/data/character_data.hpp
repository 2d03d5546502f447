#pragma once
// A character, as parts that each have one job and one owner.
#include "frame/data/correction.hpp"
#include "frame/data/inputs.hpp"
#include "frame/data/outputs.hpp"
#include "frame/data/presentation.hpp"
#include "frame/data/world_input.hpp"
#include "graph/montage/montages.hpp"
#include "graph/state/cached_plan.hpp"
#include "graph/state/host_inputs.hpp"
#include "graph/state/inertial_state.hpp"
#include "graph/state/previous_inputs.hpp"
#include "graph/update/trace.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

/// What the last update ran with. `begin` and then the workers change it.
struct UpdateState {
  float dt = 0;
  float may_skip = 0;  ///< The seconds after it in which nothing needs an update of its own.
  std::uint32_t count = 0, seed = 0;
  RootMotionMode root_motion = RootMotionMode::everything;
  std::uint8_t lod = 0;  ///< In use. The one in `surroundings` may have to wait for simulations to fade out.
  std::uint8_t surroundings_were_seen = 0;  ///< A pose has taken account of their teleports and resets.
  std::uint8_t world_mark = 0;              ///< Of the frozen ColliderList.
  float skipped_dt = 0;                     ///< The length of the last frame that had no update.
  Surroundings surroundings;
};

/// What a snapshot holds beside the graph's state.
struct CharacterState {
  Schedule schedule;
  Presentation presentation;
  Inputs inputs;
  UpdateState update;
};

/// How far the workers have got with this frame.
struct FrameProgress {
  bool has_updated = false;
  bool has_paused = false;  ///< The pose at the barrier has been computed.
  bool wrote_back = false;  ///< The new results wait in the back buffers.
};

/// Room for what a call has to convert before it can give a view of it.
struct HostCopies {
  WorldTransform transform;
  float* values = nullptr;
  Matrix* own_model = nullptr;  ///< The pose shown, in lissom's own convention; only for `inspect`.
};

/// All of a character's memory whose size depends on its graph, in one allocation.
struct CharacterMemory {
  /// With the graph's first state, at rest. `pending_events` are those that a reload leaves for the next
  /// frame.
  static Result<CharacterMemory> create(const Graph& graph, const CharacterOptions& options,
                                        std::size_t pending_events, const Allocator& allocator) noexcept;

  Graph graph;
  std::byte* state = nullptr;
  CachedPlan cached_plan;
  MontagePlays plays, previous_plays;
  std::byte* blend_poses = nullptr;  ///< For each inertial blend; untouched while it is idle.
  Outputs outputs;
  Trace trace;
  PreviousInputs previous_inputs;  ///< Only for a graph with inertial blends.
  PoseResults barrier;
  Buffer buffer;
  HostCopies* host_copies = nullptr;  ///< Only under a convention.
};

/// Events that a reload has left for the next frame, with copies of their texts.
struct PendingEvents {
  explicit PendingEvents(const Allocator& allocator) noexcept : arena(allocator) {}
  void add(Event event) noexcept {
    for (std::string_view* text : {&event.name, &event.source, &event.detail, &event.text})
      *text = arena.copy(*text);
    event.time = 0;
    events.push(arena, event);
  }

  Arena arena;
  ArenaList<Event> events;
};

struct CharacterData;
struct CrowdData;
class Replica;

/// One montage's clock, tied to another's.
struct Tie {
  CharacterData *follower = nullptr, *leader = nullptr;
  Tie* next_of_leader = nullptr;
  MontageId montage, leader_montage;
};

struct Ties {
  Tie own[4];
  Tie* followers = nullptr;
  std::uint32_t begun_in = 0;  ///< The crowd's frame; kept only while some of its characters are tied.
};

/// A character's place in its crowd.
struct Membership {
  CrowdData* crowd = nullptr;
  Character* handle = nullptr;
  CharacterData *previous = nullptr, *next = nullptr;  ///< In the order of spawning.
  std::size_t place = 0;                               ///< In the order of work.
  float significance = 1;
  bool is_exempt = false, has_budget_rate = false;
};

/// Which of a character's rarer parts are in use, so that a frame need not look at them. Changed between
/// frames.
struct PartsInUse {
  bool root_motion = false;  ///< CharacterOptions::apply_root_motion.
  bool update_callback = false;
  /// It has pending events, a replica or a correction to start. One flag stands for all, so that other frames
  /// test only one.
  bool special_start = false;
  bool pending_events = false, correction = false, shared_poses = false;
  bool stale_results = false;  ///< The outputs are not those of the state.
  std::uint8_t skin_targets = 0, ties = 0;
  bool convention = false;      ///< Its calls convert what they take and give.
  bool sent_transform = false;  ///< Its updates read Replica::sent_transform, and its poses its own.
};

struct CharacterData {
  static Result<Character> create(CrowdData& crowd, const Graph& graph,
                                  const CharacterOptions& options) noexcept;
  static CharacterData& of(const Character& character) noexcept { return *character.data_; }
  ~CharacterData();

  const GraphData& graph() const noexcept { return memory.graph.data(); }
  CrowdData& crowd() const noexcept { return *member.crowd; }
  const Converter& to_host() const noexcept { return graph().host_skeleton.data().to_host; }
  const Converter& from_host() const noexcept { return graph().host_skeleton.data().from_host; }
  Montages montages() const noexcept { return {graph(), memory.state}; }
  /// As the last update saw it.
  Tick tick() const noexcept {
    const UpdateState& update = state.update;
    return {&graph(),           memory.state,       &update.surroundings,
            memory.plays.all(), memory.blend_poses, update.dt,
            update.count,       update.seed,        state.presentation.pose_count(),
            update.root_motion, update.lod};
  }
  float* pending_values() const noexcept {
    return reinterpret_cast<float*>(memory.state + graph().layout.pending_values);
  }
  float* values() const noexcept { return reinterpret_cast<float*>(memory.state + graph().layout.values); }
  HostInput& host_input(std::size_t index) const noexcept {
    return HostInput::in(memory.state + graph().layout.host_inputs, index, graph().skeleton.bone_count());
  }
  std::span<const Matrix> model() const noexcept {
    const PoseResults& front = memory.outputs.front;
    return {front.shared != nullptr ? front.shared->model : front.model, graph().skeleton.bone_count()};
  }
  InertialBlend correction_blend() noexcept { return {&correction.clock, correction.poses.at()}; }

  /// Copies any pose that it shares into its own results.
  void take_own_pose() noexcept;
  Status allocate_kept_poses() noexcept;
  /// Destroys the one that it had.
  void set_replica(Replica* next) noexcept;
  /// A rate slower than every frame needs `allocate_kept_poses` first.
  void set_rate(const UpdateRate& rate) noexcept;
  /// Brings `world_in_use` up to date with the frozen list and the crowd's.
  void show_world() noexcept;
  void show_world(bool crowd_has_one) noexcept;

  // What every frame touches comes first.
  FramePlan plan;
  FrameProgress progress;
  PartsInUse uses;
  PoseSharing sharing;
  CharacterMemory memory;
  CharacterState state;
  const World* world_in_use = nullptr;  ///< Null while it has no colliders.

  Membership member;
  CharacterOptions options;
  CharacterCallbacks callbacks;
  Buffer kept_poses;
  Correction correction;
  PendingEvents* pending_events = nullptr;
  SkinTarget skin_targets[4];
  PoseTarget pose_target;
  Ties ties;
  WorldInput world;
  Replica* replica = nullptr;
};

/// For its lifetime, a character's calls take inputs in lissom's own convention, and give its transform in
/// it.
class OwnConvention {
 public:
  explicit OwnConvention(const Character& character) noexcept
      : converts_(CharacterData::of(character).uses.convention), before_(std::exchange(converts_, false)) {}
  ~OwnConvention() { converts_ = before_; }
  OwnConvention(const OwnConvention&) = delete;
  OwnConvention& operator=(const OwnConvention&) = delete;

 private:
  bool& converts_;
  bool before_;
};

}  // namespace lissom

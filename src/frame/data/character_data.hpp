#pragma once
#include "frame/data/buffer.hpp"
#include "graph/montage/montages.hpp"
#include "graph/state/host_inputs.hpp"
#include "graph/update/updater.hpp"
#include "pose/easing.hpp"

namespace lissom {

/// What a snapshot holds beside the graph's state. While a frame is open, workers write only to `frozen`,
/// `owed` and the bytes from `is_posed` to `frames_to_pay`, and the caller to none of those.
struct CharacterState {
  double carried = 0;  ///< Seconds of the frames since the last update.
  float dt = 0;        ///< Of the last update.
  std::uint32_t frames = 0, ticks = 0, seed = 0;

  std::uint8_t every = 1, offset = 0;
  std::uint8_t interpolates = 0;
  std::uint8_t is_posed = 0;   ///< The last update's pose has been computed.
  std::uint8_t is_primed = 0;  ///< It has updated since it began to interpolate.
  std::uint8_t has_shown = 0;  ///< The poses that it interpolates between are there.
  std::uint8_t frames_to_pay = 0;
  std::uint8_t is_visible = 1;
  OutOfSight out_of_sight = OutOfSight::update_only;
  RootMotionMode root_motion = RootMotionMode::everything, pending_root_motion = RootMotionMode::everything;
  std::uint8_t surroundings_changed = 0;
  std::uint8_t lod = 0;  ///< A copy of the frozen one, in the cache line that every frame reads.
  std::uint8_t reserved[3] = {};

  RootMotion owed;  ///< Updated, but not yet shown.
  Surroundings frozen, pending;
};

/// What a character does in this frame.
struct FramePlan {
  bool plays = false;  ///< Its time passes, and it pays out root motion.
  bool advances_montages = false, updates = false, poses = false;
  bool has_updated = false;
  bool wrote_back = false;  ///< Its new results wait in the back buffers.
  float part = -1;          ///< How far the pose shown goes towards the newest; below 0 holds it.
};

struct PoseResults {
  Matrix* model = nullptr;
  float* curves = nullptr;
  BoneGroup* local = nullptr;
};

/// The pose shown and the newest one, each with its curves, for a character that interpolates.
struct InBetween {
  static std::size_t size(const GraphData& graph) noexcept {
    return 2 * (group_count(graph.skeleton.bone_count()) * sizeof(BoneGroup) +
                graph.curve_rests.size() * sizeof(float)) +
           sizeof(EasedExtents);
  }
  InBetween(const GraphData& graph, const Buffer& buffer) noexcept
      : shown(buffer.at<BoneGroup>()),
        target(shown + group_count(graph.skeleton.bone_count())),
        extents(reinterpret_cast<EasedExtents*>(target + (target - shown))),
        shown_curves(reinterpret_cast<float*>(extents + 1)),
        target_curves(shown_curves + graph.curve_rests.size()) {}

  BoneGroup *shown, *target;
  EasedExtents* extents;
  float *shown_curves, *target_curves;
};

/// All of a character that depends on its graph, in one allocation.
struct CharacterBody {
  /// With the graph's first state, at rest. `carried_events` are those that a reload leaves for the next
  /// frame.
  static Result<CharacterBody> create(const Graph& graph, const CharacterOptions& options,
                                      std::size_t carried_events, const Allocator& allocator) noexcept;

  Graph graph;
  std::byte* state = nullptr;
  SlotPlays plays;
  EventList events;
  PoseResults front, back;
  Trace trace;
  Buffer memory;
};

/// Events of what a reload dropped, with copies of their texts.
struct Farewells {
  explicit Farewells(const Allocator& allocator) noexcept : arena(allocator) {}
  Arena arena;
  ArenaList<Event> events;
};

/// One montage's clock, tied to another's.
struct Tie {
  CharacterData *follower = nullptr, *leader = nullptr;
  Tie* next_of_leader = nullptr;
  MontageId montage, leader_montage;
};

struct SkinTarget {
  std::span<Matrix> out;
  std::size_t skin = 0;
};

struct CrowdData;

struct CharacterData {
  static Result<Character> create(CrowdData& crowd, const Graph& graph,
                                  const CharacterOptions& options) noexcept;
  static CharacterData& of(const Character& character) noexcept { return *character.data_; }
  ~CharacterData();

  const GraphData& graph() const noexcept { return body.graph.data(); }
  Montages montages() const noexcept { return {graph(), body.state}; }
  Tick tick() const noexcept {
    return {&graph(), body.state,  &state.frozen, body.plays.all(),
            state.dt, state.ticks, state.seed,    state.root_motion};
  }
  float* pending_values() const noexcept {
    return reinterpret_cast<float*>(body.state + graph().layout.pending_values);
  }
  float* values() const noexcept { return reinterpret_cast<float*>(body.state + graph().layout.values); }
  HostInput& host_input(std::size_t index) const noexcept {
    return HostInput::in(body.state + graph().layout.host_inputs, index, graph().skeleton.bone_count());
  }
  /// To be changed.
  Surroundings& pending() noexcept {
    state.surroundings_changed = 1;
    return state.pending;
  }
  std::span<const Matrix> model() const noexcept { return {body.front.model, graph().skeleton.bone_count()}; }

  Status allocate_interpolation() noexcept;
  /// The interpolation has been allocated, if it is asked for.
  void set_rate(const UpdateRate& rate) noexcept;
  void write_skins(const Matrix* matrices) const noexcept;

  // What every frame touches comes first.
  FramePlan plan;
  bool has_stale_results = false;  ///< They are not those of its state.
  bool has_farewells = false;
  bool transform_was_set = false;  ///< Since its inputs were frozen.
  bool applies_root_motion = false, has_update_callback = false;
  std::uint8_t skin_target_count = 0, tie_count = 0;
  RootMotion motion, next_motion;
  CharacterBody body;
  CharacterState state;

  CrowdData* crowd = nullptr;
  Character* handle = nullptr;
  CharacterData *previous = nullptr, *next = nullptr;  ///< In the order of spawning.
  std::size_t place = 0;                               ///< In the crowd's schedule.
  std::uint32_t begun_in = 0;                          ///< The crowd's frame; kept only while some are tied.
  float significance = 1;
  bool is_exempt = false, has_budget_rate = false;
  CharacterOptions options;
  CharacterCallbacks callbacks;
  Buffer interpolation;
  Farewells* farewells = nullptr;
  SkinTarget skin_targets[4];
  Tie ties[4];
  Tie* followers = nullptr;
};

}  // namespace lissom

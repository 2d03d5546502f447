#pragma once
#include "lissom/detail/push_macros.hpp"

#include <span>
#include <string_view>

#include "lissom/event.hpp"
#include "lissom/graph.hpp"
#include "lissom/impulse.hpp"
#include "lissom/inspector.hpp"
#include "lissom/world.hpp"

namespace lissom {

enum class RootMotionMode : std::uint8_t {
  everything,  ///< From clips and montages alike.
  montages,    ///< From montages only; that of other clips is discarded.
  discard,     ///< Taken out of the pose and dropped.
  off,         ///< Left in the pose.
};

/// What a character does while it is not visible.
enum class OutOfSight : std::uint8_t { update_only, everything, montages_only, montages_with_pose, nothing };

struct UpdateRate {
  static constexpr int spread = -1;
  int every = 1;        ///< Computes a pose once in this many frames; at most 255.
  int offset = spread;  ///< Which of them, by the character's own frame count; `spread` evens out the crowd.
  bool interpolate = true;  ///< Blends towards the newest pose in between, where false holds it.
};

/// How coarsely a character's pose may be rounded, so that others in its crowd come to the same one.
struct PoseSharing {
  float time_step = 1.0F / 30;   ///< Seconds of a clip; 0 turns sharing off.
  float weight_step = 1.0F / 8;  ///< Rounded so that a whole number of steps makes 1.
};

struct CharacterOptions {
  /// The most events in one frame, up to 16,384. 0 makes room for all that the graph can fire in two seconds.
  std::size_t max_events = 0;
  std::uint32_t seed = 0;  ///< For random players and gusts.
  /// Keeps `local_pose`, at the cost of writing it out each frame.
  bool local_pose = false;
  /// Keeps the weights that `inspect` reports.
  bool trace = false;
  /// Updates inside `begin`, so that root_motion is ready when that returns.
  bool immediate_update = false;
  /// Moves its own transform by its root motion, before the pose is computed.
  bool apply_root_motion = false;
};

struct FrameOptions {
  bool poses = true;      ///< False only updates: states, events and root motion come out the same.
  bool replayed = false;  ///< Marks the frame's events.
};

struct PlayOptions {
  float rate = 1;                       ///< Times the montage's own.
  float start = 0;                      ///< Seconds into the montage.
  float blend_in = -1, blend_out = -1;  ///< Seconds; below 0 takes the montage's own.
  std::string_view section;             ///< Starts there instead, if given.
  std::string_view slot;                ///< For a clip; may be left out if the graph has just one slot.
};

struct MontageStatus {
  bool playing = false;  ///< False once it is interrupted, though it may still be fading.
  float time = 0, weight = 0;
  std::string_view section;
  /// Counts the character's plays of any montage from 1, and starts again after 65,535. Its events have it
  /// too.
  std::uint16_t play = 0;
};

/// Which part of a montage's root motion to measure.
struct MotionQuery {
  float until = -1;  ///< Seconds on the montage's clock; below 0, its end.
  bool warped =
      true;  ///< As its warps would bend it from here to their present targets. False is as authored.
};

enum class Seek : std::uint8_t {
  silently,
  playing,  ///< The next update covers the stretch, with its events and root motion.
};

enum class InstanceKind : std::uint8_t { linked, main, post_process };

class Character;
struct CharacterData;

/// Called on the thread that runs the frame. Either may be null. They may set inputs and play montages on any
/// character, but not create, destroy, reload or restore one.
struct CharacterCallbacks {
  /// In `begin`, once for each instance that will update, after its montages have advanced. Parameters set
  /// here count for this frame; a montage started here first shows in the next.
  void (*update)(void* user, Character& character, InstanceKind kind, std::string_view instance,
                 float dt) = nullptr;
  /// In `finish`, for each event in time order.
  void (*event)(void* user, Character& character, const Event& event) = nullptr;
  void* user = nullptr;
};

/// One playing copy of a graph. It owns its state, and leaves its crowd when it is destroyed.
///
/// Call it from the thread that runs its frames. While a frame is open, from `begin` to `finish`, inputs and
/// montage calls count from the next frame and results are those of the last; the calls marked "between
/// frames" fail. A call that fails changes nothing.
class LISSOM_API Character {
 public:
  /// A character on its own, with its own working memory. For many, Crowd::spawn is smaller and faster.
  static Result<Character> create(const Graph& graph, const CharacterOptions& options = {},
                                  const Allocator& allocator = {}) noexcept;

  Character() = default;
  Character(Character&& other) noexcept { *this = std::move(other); }
  Character& operator=(Character&& other) noexcept;
  /// Between frames.
  ~Character();
  /// False for a default-constructed character, on which nothing else may be called.
  explicit operator bool() const noexcept { return data_ != nullptr; }

  const Graph& graph() const noexcept;
  void set_callbacks(const CharacterCallbacks& callbacks) noexcept;

  /// One whole frame of this character alone; between frames. `dt` is from 0 to 3,600 seconds.
  Status tick(float dt, const FrameOptions& options = {}) noexcept;
  /// Computes the pose of the state as it is, advancing nothing; between frames. For after `restore`, or out
  /// of sight.
  Status compute_pose() noexcept;

  // Inputs. A value that is not finite, or is of the wrong type, is an error.

  /// A flag or a trigger takes any number but 0 as true. A trigger is true for the next update, and 0
  /// does not take that back.
  Status set(ParameterId parameter, float value) noexcept;
  Status set(ParameterId parameter, Vec3 value) noexcept;
  Status set(std::string_view parameter, float value) noexcept;
  Status set(std::string_view parameter, Vec3 value) noexcept;
  /// For a parameter of any type: all its numbers in a row, a rotation's as x, y, z, w.
  Status set_values(ParameterId parameter, std::span<const float> values) noexcept;
  Status set_values(std::string_view parameter, std::span<const float> values) noexcept;
  /// A number, a flag and a trigger use `x` alone. Fails for a rotation or an array.
  Result<Vec3> get(ParameterId parameter) const noexcept;
  /// A view of what `set_values` takes, until the next reload; empty for an id that the graph does not have.
  std::span<const float> values(ParameterId parameter) const noexcept;

  // These setters cannot fail. They change nothing for an id of another type, a number that is not finite, a
  // quaternion of zeros or an array of another length.
  void set_number(ParameterId parameter, float value) noexcept;
  /// For a flag or a trigger.
  void set_flag(ParameterId parameter, bool value = true) noexcept;
  void set_vector(ParameterId parameter, Vec3 value) noexcept;
  void set_rotation(ParameterId parameter, Quat value) noexcept;
  void set_numbers(ParameterId parameter, std::span<const float> values) noexcept;
  void set_vectors(ParameterId parameter, std::span<const Vec3> values) noexcept;

  Status set_transform(const WorldTransform& transform) noexcept;
  /// Under a convention, this and `values` convert as they are called: call them again after a change.
  const WorldTransform& transform() const noexcept;
  /// Like set_transform, but simulated bodies are carried along unchanged.
  Status teleport(const WorldTransform& transform) noexcept;
  /// Moves the transform by a jump in the world that simulated bodies do not feel; other movement in the same
  /// frame still swings them.
  Status teleport_by(Vec3 shift) noexcept;
  /// Pushes simulated bodies when the next pose is due. Fails on numbers or a bone that are out of range, and
  /// if max_impulses are waiting.
  Status add_impulse(const Impulse& impulse) noexcept;
  /// Puts simulated bodies back on the animation, at rest.
  void reset_dynamics() noexcept;
  Status set_wind(Vec3 velocity) noexcept;
  /// Replaces the colliders that simulated bodies meet, beside the crowd's, with a copy of at most
  /// max_character_colliders. It passes through those that have its `owner`. The first call allocates.
  Status set_world(std::span<const WorldCollider> colliders, std::uint32_t owner = 0) noexcept;
  /// Copies a whole pose for the `input` nodes of that name, which give the rest pose until then.
  Status set_input(std::string_view name, ConstPoseView pose) noexcept;
  /// Gives the `input` nodes of that name the pose that the character shows now, to hold or to blend from;
  /// between frames.
  Status snapshot_pose(std::string_view input) noexcept;
  /// After an early update and before `evaluate`: makes the transform and the parameters set since `begin`,
  /// such as IK targets and ground heights, count for this frame's pose. They do not change what update
  /// decided.
  Status apply_inputs_now() noexcept;

  void set_root_motion_mode(RootMotionMode mode) noexcept;
  /// Past the last LOD that the graph lists, the bones are that one's, and only `max_lod` makes a difference.
  void set_lod(std::size_t lod) noexcept;
  void set_visible(bool visible) noexcept;
  void set_out_of_sight(OutOfSight choice) noexcept;
  /// Between frames, as the first rate slower than every frame allocates two poses.
  Status set_update_rate(const UpdateRate& rate) noexcept;
  /// With the offset that is in force, so that a replay can repeat it.
  UpdateRate update_rate() const noexcept;
  /// Rounds its clips' times and weights, and takes one pose with all in its crowd that round to the same.
  /// They have the same `model_pose().data()`. Events, curves and root motion stay its own. Between frames.
  Status set_pose_sharing(const PoseSharing& sharing = {}) noexcept;
  /// From 0 to 1; a crowd's budget slows the least significant first, and never one that is exempt.
  void set_significance(float significance, bool exempt = false) noexcept;

  // Montages, each by its id or its name, or by those of a clip. The calls that steer one fail if it is not
  // playing.

  /// Interrupts the one playing in its group. Up to 32 montages can be interrupted between two frames.
  Status play(MontageId montage, const PlayOptions& options = {}) noexcept;
  Status play(std::string_view montage, const PlayOptions& options = {}) noexcept;
  /// Interrupts it, if it is playing. Below 0, `blend_out` is the montage's own.
  Status stop(MontageId montage, float blend_out = -1) noexcept;
  Status stop(std::string_view montage, float blend_out = -1) noexcept;
  Result<MontageStatus> montage(MontageId montage) const noexcept;
  Result<MontageStatus> montage(std::string_view montage) const noexcept;
  /// The root motion that it has yet to give, at full weight, in the character's
  /// frame; between frames, or in a callback. One that is not playing is measured from its start. A loop
  /// counts to the end of its lap.
  Result<RootMotion> remaining_motion(MontageId montage, const MotionQuery& query = {}) const noexcept;
  Result<RootMotion> remaining_motion(std::string_view montage, const MotionQuery& query = {}) const noexcept;
  Status set_montage_rate(MontageId montage, float rate) noexcept;
  Status set_montage_rate(std::string_view montage, float rate) noexcept;
  Status seek_montage(MontageId montage, float time, Seek how = Seek::silently) noexcept;
  Status seek_montage(std::string_view montage, float time, Seek how = Seek::silently) noexcept;
  /// The jump is smoothed over the montage's `blend_between`.
  Status jump_to_section(MontageId montage, std::string_view section) noexcept;
  Status jump_to_section(std::string_view montage, std::string_view section) noexcept;
  /// An empty `next` ends the montage after `section`.
  Status set_next_section(MontageId montage, std::string_view section, std::string_view next) noexcept;
  Status set_next_section(std::string_view montage, std::string_view section, std::string_view next) noexcept;
  /// Ties a montage's clock to another's, here or on another character, until either ends; between frames. Up
  /// to four on a character. A leader in another crowd must have its frame first. Snapshots do not hold the
  /// tie.
  Status follow_montage(MontageId montage, Character& leader, MontageId leader_montage) noexcept;
  Status follow_montage(std::string_view montage, Character& leader,
                        std::string_view leader_montage) noexcept;

  // Nodes; between frames, or in a callback.

  Result<std::string_view> state(NodeId machine) const noexcept;
  /// Takes the machine there in the next update, over `duration` seconds.
  Status set_state(NodeId machine, std::string_view state, float duration = 0) noexcept;
  /// Of a node that plays a clip.
  Result<float> time(NodeId player) const noexcept;
  Status seek(NodeId player, float time, Seek how = Seek::silently) noexcept;
  /// Reports on the last update. Fails without CharacterOptions::trace.
  Status inspect(Inspector& inspector) const noexcept;

  // Results. Views last until the next `finish` or `reload`. Before its first pose, a character is at rest.

  /// By BoneIndex.
  std::span<const Matrix> model_pose() const noexcept;
  /// The pose that goes into the graph's barrier, by BoneIndex, between Crowd::evaluate_to_barrier and
  /// `evaluate`. It is empty at other times, and if this frame computes no pose or gives the barrier no
  /// weight.
  std::span<const Matrix> barrier_pose() const noexcept;
  /// Empty without CharacterOptions::local_pose.
  ConstPoseView local_pose() const noexcept;
  /// By CurveId; morph weights are among them.
  std::span<const float> curves() const noexcept;
  /// In model space; the identity for an id that the graph does not have.
  Matrix socket(SocketId socket) const noexcept;
  /// In model space, around every vertex; or every bone, if there is no mesh.
  Bounds bounds() const noexcept;
  /// The motion bone's offset from its rest position, in model space.
  Vec3 root_translation() const noexcept;
  /// By JointIndex. Fails if there is no such skin or `out` is too short.
  Status write_skin_matrices(std::size_t skin, std::span<Matrix> out) const noexcept;
  /// Has the workers write them there with every pose, while it is still in cache, until `out` is set empty;
  /// between frames. `out` must stay alive, and is not to be read while a frame is open. Up to four skins.
  Status set_skin_target(std::size_t skin, std::span<Matrix> out) noexcept;
  /// Keeps `model_pose` in `out` from now on, so that poses are computed there and never copied, until `out`
  /// is set empty; between frames. `out` is aligned to 64 bytes and must stay alive. Neither it nor what is
  /// read from the pose, such as a socket, is to be read while a frame is open.
  Status set_pose_target(std::span<Matrix> out) noexcept;
  /// This frame's once an early or immediate update has run, and otherwise the last frame's.
  RootMotion root_motion() const noexcept;
  /// The last frame's, in time order; empty while a frame is open.
  std::span<const Event> events() const noexcept;
  /// Covers the exact bits of the pose, the curves and the transform.
  std::uint64_t hash() const noexcept;

  // Rollback and reloading; between frames.

  /// Grows at a slow update rate and while an inertial blend runs, up to Graph::max_snapshot_size.
  std::size_t snapshot_size() const noexcept;
  /// Writes snapshot_size bytes, which mean the same on every platform.
  Status save(std::span<std::byte> snapshot) const noexcept;
  /// Refuses one that is damaged or from another graph. The results stay until `compute_pose` or a frame.
  /// With `blend` seconds, the body blends to the restored pose and transform, from the first frame that is
  /// not marked as replayed. States, events and root motion are the same either way.
  Status restore(std::span<const std::byte> snapshot, float blend = 0) noexcept;
  /// Swaps in another graph, keeping parameters and montages by name and the state of nodes that are
  /// unchanged. What is lost ends properly, with its events in the next frame.
  Status reload(const Graph& graph) noexcept;
  /// Short for reloading with Graph::with_link, with_clips or without_clips.
  Status link(std::string_view node, const Graph& linked) noexcept;
  Status attach(const ClipSet& clips) noexcept;
  Status detach(const ClipSet& clips) noexcept;

  /// All that the character took from the allocator, outputs included.
  std::size_t size_in_memory() const noexcept;

 private:
  friend struct CharacterData;
  CharacterData* data_ = nullptr;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

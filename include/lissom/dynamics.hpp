#pragma once
// Light physics for hair, tails, straps and pendants. docs/dynamics.md explains the settings.
//
// Angles are radians. Lengths are metres at the rest pose of a character of scale 1, along the bone's own
// axes, whatever scale the rig has baked into its bones.
#include "lissom/detail/push_macros.hpp"

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "lissom/impulse.hpp"
#include "lissom/pose.hpp"
#include "lissom/world.hpp"

namespace lissom {

inline constexpr std::size_t max_dynamics_limits = 256;
inline constexpr std::size_t max_dynamics_links = 4096;
/// The most pairs of bodies that ChainSettings::self_collision may leave within reach of each other.
inline constexpr std::size_t max_dynamics_pairs = 8192;
/// Of the world's colliders that are within a character's reach, its bodies meet this many of the nearest.
inline constexpr std::size_t max_near_colliders = 12;
/// The most characters that Dynamics::step simulates side by side.
inline constexpr std::size_t dynamics_batch = 16;

/// A setting that may change while it runs: `value`, times the parameter DynamicsFrame::dials[dial] if it has
/// one.
struct Tunable {
  static constexpr std::uint16_t fixed = UINT16_MAX;
  float value = 0;
  std::uint16_t dial = fixed;

  constexpr Tunable(float amount = 0, std::uint16_t its_dial = fixed) noexcept
      : value(amount), dial(its_dial) {}
};

/// What one axis of a joint allows. By default it is locked.
struct AxisRange {
  float min = 0, max = 0;

  static constexpr AxisRange free() noexcept {
    return {-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::infinity()};
  }
};

struct AxisRanges {
  AxisRange x, y, z;
};

/// The shape of a body that colliders hold.
enum class Collision : std::uint8_t {
  capsule,       ///< Along the bone, as thick as the box's shortest edge unless `radius` is given.
  center,        ///< The box's centre alone.
  inner_sphere,  ///< The largest sphere inside the box.
  outer_sphere,  ///< The smallest sphere around the box.
  sphere,        ///< `radius` around the box's centre.
  none,
};

/// Whatever is left out comes from the chain, then from its preset, then from the defaults.
struct BodySettings {
  std::optional<Vec3> box;     ///< Full edge lengths. Default: the bone's length by a fifth of it.
  std::optional<Vec3> offset;  ///< From the bone's origin to the box's centre. Default: half the bone.
  std::optional<float> mass;   ///< Default 1. Only ratios within a chain matter.

  std::optional<AxisRanges> linear;  ///< Bounds the bone's origin. Default: locked.
  /// Euler angles, with the narrowest axis in the middle. Replaces `cone` and `twist`.
  std::optional<AxisRanges> angular;
  std::optional<Tunable> cone, twist;  ///< Half-angles. Default: free.
  std::optional<Vec3> twist_axis;      ///< Default: the direction of `offset`.

  /// Natural frequencies in Hz, of the body alone on its joint. Default 0.
  std::optional<Tunable> linear_spring, angular_spring;
  /// An angular spring whose frequency is that of the body with all that hangs from it, so that a chain keeps
  /// its shape however many bones it has. Default 0.
  std::optional<Tunable> stiffness;
  std::optional<float> spring_damping;  ///< The springs' damping ratio: 1 just stops a wobble. Default 0.
  std::optional<Vec3> linear_target;    ///< Where springs pull to, from the animated transform.
  std::optional<Quat> angular_target;

  std::optional<Collision> collision;
  std::optional<float> radius;

  std::optional<float> linear_damping, angular_damping;  ///< Default: DynamicsTuning's.
  std::optional<float> gravity_scale, wind_scale;        ///< Multiply DynamicsTuning's. Default 1.
  /// The coefficient against colliders, from 0 to 10; one of the world's may have a higher one. Default 0.
  std::optional<float> friction;
  /// Replaces `linear_damping` where that cannot be strong enough: a body is slowed by this many times its
  /// velocity, in a second. From 0 to 2,000; as much as the step rate stops it dead.
  std::optional<float> drag;
  /// The axes of the angular limits, in the bone's own. Their Y is the middle of the limits, and stands for
  /// the twist axis. By default they are the bone's axes, and a cone is around the twist axis.
  std::optional<Quat> limit_rotation;
  /// The body follows its parent, and never pulls on it. Default false.
  std::optional<bool> parent_dominates;
};

struct BodyOverride {
  BoneIndex bone;
  BodySettings settings;
};

enum class ChainPreset : std::uint8_t { none, hair, tail, cape, pendant };

/// One body for each bone from `bone` down to `end`; without `end`, one body. A chain that hangs from a bone
/// of another is joined to it.
struct ChainSettings {
  BoneIndex bone, end;
  bool branch = false;  ///< Takes the whole subtree.
  ChainPreset preset = ChainPreset::none;
  BodySettings body;  ///< For every body.
  BodySettings tip;   ///< For the last; the numbers of those before it are blended from `body` to this.
  std::span<const BodyOverride> bodies;
  /// The chain is held by the colliders that have one of these bits.
  std::uint64_t groups = UINT64_MAX;
  /// Its bodies keep out of those of its other branches, and of the other chains that set this.
  bool self_collision = false;
};

enum class LimitShape : std::uint8_t { plane, sphere, capsule };

/// A collider.
struct LimitSettings {
  LimitShape shape = LimitShape::sphere;
  BoneIndex bone;  ///< The collider follows its animation. None fixes it in model space.
  Vec3 a;          ///< A point of the plane, the sphere's centre or one end of the capsule.
  Vec3 b;          ///< The plane's normal, which points to where bodies stay, or the capsule's other end.
  Tunable radius;
  bool inside = false;  ///< Confines bodies instead of keeping them out.
  std::uint64_t groups = UINT64_MAX;
};

/// Keeps the far ends of two simulated bones about as far apart as they are in the rest pose.
struct LinkSettings {
  BoneIndex a, b;
  float stretch = 0.1F;  ///< The fraction by which the distance may grow.
  float squeeze = 0.5F;  ///< The fraction by which it may shrink.
  bool descend = false;  ///< Links their simulated children too, pair by pair, down to the ends.
  bool collide = true;   ///< Colliders hold the line between the ends too, as thick as the two bodies.
};

/// Only movement relative to the space swings the bodies.
struct DynamicsSpace {
  /// `root` is the topmost bone above the first chain that a skin uses, or else the topmost of all.
  enum Kind : std::uint8_t { world, model, root, of_bone };
  Kind kind = world;
  BoneIndex bone;
};

/// What may change from one tick to the next. A number that is not finite counts as its default.
struct DynamicsTuning {
  float weight = 1;  ///< Blends from the input pose to the simulated one.
  Vec3 gravity{0, -9.81F, 0};
  float gravity_scale = 1;
  Vec3 force;  ///< An acceleration in the world.
  /// The fraction of velocity lost in one second.
  float linear_damping = 0.7F, angular_damping = 0.7F;
  float wind_scale = 1;
  float gust = 0.5F;  ///< Gusts vary the wind by up to this fraction of it.
  /// How much of the character's movement through the world is felt, and of its turning besides.
  float movement_scale = 1, turn_scale = 1;
  /// Caps on what is felt, in metres, radians and seconds.
  float max_speed = 1e4F, max_acceleration = 1e7F, max_turn_rate = 1e4F;
  std::uint32_t space = 0;  ///< An index into DynamicsSettings::spaces.
};

struct DynamicsSettings {
  std::span<const ChainSettings> chains;
  std::span<const LimitSettings> limits;  ///< The colliders.
  std::span<const LinkSettings> links;
  std::span<const DynamicsSpace> spaces;  ///< DynamicsTuning::space picks one. Empty is the world.
  /// Bones that get a capsule from fit_capsule, thinned until the chains' rest pose is clear of it.
  std::span<const BoneIndex> fitted;
  bool fit_nearby = false;  ///< Does so for every sizeable bone of a skin that a chain can reach.

  float rate = 120;                    ///< Steps a second, from 20 to 2,000.
  std::uint32_t max_steps = 64;        ///< In one tick; the rest of a longer tick is dropped.
  std::uint32_t iterations = 1;        ///< Solves in a step. More catch colliders that a solve runs into.
  std::uint32_t pose_iterations = 24;  ///< The most passes that turn the output out of the colliders.
  float warm_up = 0;                   ///< Seconds of settling before the first pose, at most 10.
  float teleport_distance = 3;         ///< A longer move in one tick counts as a teleport.
  bool sleep = true;                   ///< Chains that are still take no steps until something moves.
  /// The tuning that most ticks will have. Those are quicker, and a warm-up starts from where it leaves the
  /// bodies.
  DynamicsTuning usual_tuning;
  bool world = true;  ///< The bodies meet DynamicsFrame::world.
  /// Gravity grows with the character's scale, so that a chain sags into the same shape at any size.
  bool scale_gravity = false;
};

/// One tick of one character.
struct DynamicsFrame {
  float dt = 0;  ///< 0 poses the bodies as they are. So does a negative number or NaN.
  WorldTransform transform;
  Vec3 wind;               ///< The air's velocity in the world.
  std::uint32_t seed = 0;  ///< Of the gusts.
  /// The transform has jumped: the bodies are carried along, as if the character had moved as it did before.
  bool teleport = false;
  /// A jump whose size is known, since the last tick. The rest of the movement is felt as usual.
  WorldPoint shift;
  bool reset = false;  ///< Puts the bodies back on the animation, at rest.
  /// Ticks were left out: each joint keeps the bend that it last showed, on the pose as it is now.
  bool resume = false;
  DynamicsTuning tuning;
  std::span<const float> dials;  ///< The parameters of Tunable settings. A missing one counts as 1.
  /// How many frames this tick covers, at a reduced update rate. Steps are that many times as long, up to a
  /// thirtieth of a second. A slow frame is still one frame, and is stepped as finely as any.
  std::uint32_t frames = 1;
  const World* world = nullptr;  ///< A collider that check_world would refuse is left out.
  /// The animation may have jumped since the last tick. Bodies are carried along with their joints, and keep
  /// swinging as they were.
  bool cut = false;
  /// The bodies from this bone on fade out over a quarter of a second, as before a LOD drops them.
  CompactIndex fade_from;
  /// They strike before the tick's steps. One that is not valid is left out.
  std::span<const Impulse> impulses;
};

struct DynamicsJob {
  PoseView pose;               ///< The animated pose, changed in place. It may be cut short by a LOD.
  std::span<std::byte> state;  ///< At least Dynamics::state_size() bytes, aligned to 8.
  const DynamicsFrame* frame = nullptr;
};

/// A body as it is in a pose, in model space, for drawing.
struct DebugBody {
  BoneIndex bone;
  Vec3 origin, center;
  Quat rotation;   ///< Of the box.
  Vec3 box;        ///< Full edge lengths.
  Vec3 a, b;       ///< The ends of the shape that colliders hold, which are the same for a sphere.
  float radius{};  ///< Negative if nothing holds it.
  Vec3 cone_axis;  ///< Where the animation points the twist axis.
  float cone = 0;  ///< A half-angle; pi if there is no cone.
};

struct DynamicsData;

/// Bodies, joints and colliders on a skeleton. An immutable shared handle: any thread may copy it and call
/// it.
///
/// Each character brings its own state: plain bytes, all zeros at first, which mean the same on every
/// platform. Copy them to save and restore. Bytes that make no sense start the simulation afresh.
class LISSOM_API Dynamics : public detail::Shared<DynamicsData> {
 public:
  using Shared::Shared;

  /// Copies what it needs. Fails, naming the bone or collider, on a setting that is out of range, an `end`
  /// that is not below its `bone`, or a bone in two chains.
  static Result<Dynamics> create(const Skeleton& skeleton, const DynamicsSettings& settings,
                                 const Allocator& allocator = {}) noexcept;

  /// About settings that contradict each other. They last as long as the definition.
  std::span<const std::string_view> warnings() const noexcept;
  std::size_t state_size() const noexcept;
  /// For one call to `step`, however many characters it has. Scratch needs no alignment.
  std::size_t scratch_size() const noexcept;

  /// Advances each character and writes its simulated bones into its pose. The bits do not depend on the
  /// other jobs or on the instruction set. Never allocates. Returns false, having done nothing, if a job has
  /// no frame, or a state or the scratch is too small. Calls at the same time each need their own scratch.
  bool step(std::span<const DynamicsJob> jobs, std::span<std::byte> scratch) const noexcept;
  bool step(PoseView pose, std::span<std::byte> state, const DynamicsFrame& frame,
            std::span<std::byte> scratch) const noexcept;

  /// Whether no chain took a step in the last tick because all were still.
  bool asleep(std::span<const std::byte> state) const noexcept;

  /// Whether any body slides. If none does, `step` changes only rotations.
  bool translates() const noexcept;
  /// `step` reads no bone after this one.
  CompactIndex last_bone_read() const noexcept;
  /// `step` changes no bone after this one.
  CompactIndex last_bone_changed() const noexcept;
  std::size_t body_count() const noexcept;
  std::size_t limit_count() const noexcept;
  std::size_t link_count() const noexcept;
  /// `model` is the simulated pose in model space, by BoneIndex. Without a state, the cone is drawn along the
  /// bone.
  DebugBody body(std::size_t index, std::span<const Matrix> model, std::span<const std::byte> state = {},
                 std::span<const float> dials = {}) const noexcept;
  /// With `a`, `b` and `radius` in model space. Fitted capsules come after the colliders that were given.
  LimitSettings limit(std::size_t index, std::span<const Matrix> model,
                      std::span<const float> dials = {}) const noexcept;
  /// The two points that it ties, in model space.
  std::pair<Vec3, Vec3> link(std::size_t index, std::span<const Matrix> model) const noexcept;
};

/// A capsule or sphere that fills Bone::bounds, the box around the skin that `bone` moves, with its radius
/// times `thickness`. Fails if the bone moves no vertices.
LISSOM_API Result<LimitSettings> fit_capsule(const Skeleton& skeleton, BoneIndex bone,
                                             float thickness = 1) noexcept;

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"

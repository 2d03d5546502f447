#pragma once
#include "base/arena.hpp"
#include "dynamics/records.hpp"
#include "lissom/dynamics.hpp"

namespace lissom {
namespace dynamics {

inline constexpr std::uint16_t none = UINT16_MAX;
inline constexpr std::size_t max_lanes = 16;
/// No length in the settings, and no slide along a free axis, is more than this many metres.
inline constexpr float farthest = 1e4F;
/// A strand that has been still for this many seconds sleeps.
inline constexpr float calm_to_sleep = 0.5F;
inline constexpr float longest_quiet = 1000;

inline Xyz<float> record_of(Vec3 v) { return {v.x, v.y, v.z}; }
inline Xyzw<float> record_of(Quat q) { return {q.x, q.y, q.z, q.w}; }
inline Vec3 vec3_of(const Xyz<float>& v) { return {v.x, v.y, v.z}; }
HalfAngle<float> half_angle(float radians) noexcept;

/// A number that depends on up to two parameters, as one that is blended along a chain may.
struct Blended {
  Tunable first, second;

  bool live() const noexcept { return first.dial != Tunable::fixed || second.dial != Tunable::fixed; }
  /// Never negative, always finite.
  float at(std::span<const float> parameters) const noexcept;
};

enum class LiveField : std::uint8_t { linear_spring, angular_spring, stiffness, cone, twist };

struct LiveSetting {
  std::uint16_t body = 0;  ///< Within its strand.
  LiveField field{};
  Blended value;
};

/// What a setting in Hz or radians comes to in the body's records.
float per_step(float hertz, float step) noexcept;

struct Body {
  BodyRecord<float> record{};
  EulerRecord<float> euler{};
  SlideRecord<float> slide{};
  CompactIndex bone;
  std::uint16_t parent = none;  ///< Among all bodies, where parents come first.
  /// The model-space places of the bone and of its parent body, if the local pose is not enough.
  std::uint16_t place = none, parent_place = none;
  bool slides = false;
  bool plain = false;  ///< No setting gives a meaning to its roll about the bone.
  bool forks = false;
  std::uint32_t state = 0;  ///< Where its own begins, in floats.
  std::uint64_t groups = 0;
  Vec3 tip, box;
  Quat box_rotation;
  Blended live[5];  ///< By LiveField.
};

struct Link {
  LinkRecord<float> record{};
  std::uint16_t a = 0, b = 0;  ///< Among all bodies.
};

struct Collider {
  LimitSettings settings;
  Vec3 a, b;  ///< In the bone's own units.
  float per_rest_scale = 1;
  std::uint16_t place = none;
};

/// Bodies that joints and links tie together. A strand takes one SIMD lane.
struct Strand {
  std::span<std::uint16_t> bodies, colliders, links;  ///< Indices into the definition's lists.
  std::span<LiveSetting> live;
  std::uint32_t state = 0;  ///< Where its own begins, in floats.
  CompactIndex top;         ///< Its first bone: a LOD that drops this drops them all.
  float gust_phase = 0;
};

struct JointShape {
  std::uint16_t parent = none;  ///< Within the strand.
  std::uint16_t slide = none;   ///< Among the strand's sliding bodies.
  bool placed = false;          ///< Whether Body::place is in use.
  bool gathers = false;         ///< Whether BodyWork::gathered is in use.
  bool unrolled = false;        ///< Whether the bone is shown without the body's roll.
  friend bool operator==(const JointShape&, const JointShape&) = default;
};

struct ColliderKind {
  LimitShape shape{};
  bool inside = false;
  friend bool operator==(const ColliderKind&, const ColliderKind&) = default;
};

struct LinkShape {
  std::uint16_t a = 0, b = 0;  ///< Within the strand.
  friend bool operator==(const LinkShape&, const LinkShape&) = default;
};

/// What strands must have in common to share a vector.
struct Shape {
  std::span<JointShape> joints;
  std::span<ColliderKind> colliders;
  std::span<LinkShape> links;
  std::span<bool> holds;  ///< For each body, whether each collider holds it.
  std::uint32_t slides = 0;
  bool is_rope = false;  ///< Several bodies, all plain.
  ArenaList<Strand> strands;

  /// These are in floats, from the start of a strand's state.
  static std::uint32_t body_state(std::size_t body) {
    return numbers_in<StrandState<float>> + body * numbers_in<BodyState<float>>;
  }
  std::uint32_t slide_state(std::size_t slide) const {
    return body_state(joints.size()) + slide * numbers_in<SlideState<float>>;
  }
  std::uint32_t collider_state(std::size_t collider) const {
    return slide_state(slides) + collider * numbers_in<ColliderPlace<float>>;
  }
  std::uint32_t state_floats() const { return collider_state(colliders.size()); }
};

/// A bone whose model-space transform is needed. Parents come first.
struct PlacedBone {
  CompactIndex bone;
  std::uint16_t parent = none;  ///< Among the placed bones.
  bool read = false;            ///< By a body or a space, and not only by its children and colliders.
};

struct Space {
  DynamicsSpace::Kind kind{};
  std::uint16_t place = none;
};

struct Kept {
  float damping = 0, kept = 1;
};

/// The start of a character's state; its strands' states follow.
struct Motion {
  /// The model's place in the simulation's space at the last tick.
  WorldPoint position;
  Quat rotation;
  Quat heading;    ///< From the model's axes to the simulation's.
  Vec3 velocity;   ///< As felt, in the simulation's axes.
  Vec3 turn_rate;  ///< As felt, in the model's axes.
  float fraction;  ///< Of a step, since the last one.
  std::uint32_t started;
  std::uint32_t awaits_velocity;  ///< The next tick's velocity is the bodies' own from the start.
  std::uint32_t space;
  std::uint32_t gust_clock;  ///< In steps.
  std::uint32_t tuning;      ///< A hash of the last, to wake strands when it changes.
};
static_assert(sizeof(Motion) == 104);

}  // namespace dynamics

struct DynamicsData : Definition {
  using Definition::Definition;

  Skeleton skeleton;
  std::span<dynamics::Body> bodies;
  std::span<dynamics::Collider> colliders;
  std::span<dynamics::Link> links;
  std::span<dynamics::PlacedBone> placed;
  std::span<dynamics::Space> spaces;
  ArenaList<dynamics::Shape> shapes;
  ArenaList<std::string_view> warnings;

  float step = 0, rate = 0, teleport_distance = 0;
  std::uint32_t max_steps = 0, iterations = 0, pose_iterations = 0, warm_up_steps = 0;
  bool sleep = false;
  dynamics::Kept usual_damping;
  struct {
    std::size_t bodies = 0, slides = 0, colliders = 0, links = 0;
  } most;  ///< In any one strand.
  std::size_t state_size = 0, scratch_size = 0;
};

namespace dynamics {

/// The gusts repeat after about four minutes.
inline std::uint32_t gust_period_steps(const DynamicsData& data) {
  return static_cast<std::uint32_t>(data.rate * 256);
}

/// The fraction of a velocity that one step keeps, if a second takes `damping` of it.
float kept_in_step(float damping, float step) noexcept;

/// The length of a bone's axes in the rest pose, in model space.
Vec3 rest_scales(const Skeleton& skeleton, BoneIndex bone) noexcept;
Vec3 in_bone_units(const Skeleton& skeleton, BoneIndex bone, Vec3 metres) noexcept;
/// A point of a body, in model space in the rest pose.
Vec3 rest_point(const Skeleton& skeleton, const Body& body, Vec3 point) noexcept;
/// One over the even scale that the kernel takes a bone to have in the rest pose.
float per_rest_scale(const Skeleton& skeleton, CompactIndex bone) noexcept;
/// `none` if the bone is not simulated.
std::uint16_t find_body(const DynamicsData& data, BoneIndex bone) noexcept;
inline Quoted name_of(const Skeleton& skeleton, BoneIndex bone) {
  return {skeleton.bones()[bone.value].name};
}

Status check_settings(const Skeleton& skeleton, const DynamicsSettings& settings) noexcept;
/// Fills `data.bodies` from the chains.
Status make_bodies(DynamicsData& data, const DynamicsSettings& settings, Arena& temporary) noexcept;
/// The colliders that were given, and then the fitted ones.
Result<std::span<const LimitSettings>> with_fitted_colliders(const DynamicsData& data,
                                                             const DynamicsSettings& settings,
                                                             Arena& temporary) noexcept;
/// Groups the bodies into strands and those into shapes, and lays out the state.
void make_strands(DynamicsData& data, Arena& temporary) noexcept;
/// How far a point is from where a collider allows it; negative if it has room.
float depth_in(const LimitSettings& collider, Vec3 point) noexcept;
void warn_of_contradictions(DynamicsData& data, const Dynamics& handle,
                            const DynamicsSettings& settings) noexcept;

/// A DynamicsTuning with every number in range, and its forces per step.
struct SafeTuning {
  DynamicsTuning values;
  float keep_linear = 1, keep_angular = 1;
};

/// Turns frames into ticks, and remembers the tuning, which neighbours in a batch tend to share.
class TickMaker {
 public:
  explicit TickMaker(const DynamicsData& data) noexcept
      : data_(data), linear_(data.usual_damping), angular_(data.usual_damping) {}
  /// Advances the Motion in the job's state. `places` are the character's placed bones.
  void make(const DynamicsJob& job, const Placement<float>* places, Tick<float>& tick) noexcept;

 private:
  float kept(Kept& last, float damping) const noexcept;
  void tune(const DynamicsTuning& tuning) noexcept;

  const DynamicsData& data_;
  Kept linear_, angular_;
  const DynamicsTuning* given_ = nullptr;
  SafeTuning safe_;
};

std::size_t kernel_scratch_size(const DynamicsData& data) noexcept;
/// At most `dynamics_batch` jobs.
void run_kernel(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* scratch) noexcept;

}  // namespace dynamics
}  // namespace lissom

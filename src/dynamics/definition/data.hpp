#pragma once
#include "base/arena.hpp"
#include "dynamics/definition/records.hpp"
#include "lissom/dynamics.hpp"

namespace lissom {
namespace dynamics {

inline constexpr std::uint16_t none = UINT16_MAX;
inline constexpr std::size_t max_lanes = 16;
/// No length in the settings, and no slide along a free axis, is more than this many metres.
inline constexpr float farthest = 1e4F;
/// A strand that has been still for this many seconds sleeps.
inline constexpr float calm_to_sleep = 0.5F;
/// Slower than this many metres a second is still.
inline constexpr float still_speed = 2e-4F;
/// The rate at which a warm-up takes velocity away, in a second.
inline constexpr float warm_up_damping = 8;
inline constexpr float longest_quiet = 1000;
/// A long step stands for at most this many steps of the definition's rate,
inline constexpr float longest_stride = 16;
/// and there are at least this many of them in a second.
inline constexpr float slowest_rate = 30;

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

/// In radians a step. A stiffer spring would look no different, and would be a match for the colliders.
inline constexpr float stiffest = 6;
/// What a setting in Hz or radians comes to in the body's records.
float per_step(float hertz, float step) noexcept;

/// Limits under 30 degrees each way are narrow, or under 15 with a spring; these are the sines of half of
/// that. A body that strikes one throws its neighbours into theirs, which one solve does not see coming.
inline constexpr float narrow_limit = 0.258F, narrow_sprung_limit = 0.13F;

/// What a body may need in a step. A vector of bodies does what any of them needs.
struct Needs {
  bool spring = false, target = false, cone = false, twist = false, euler = false;
  bool start = false;    ///< No parent keeps its segment's start out of the colliders.
  bool oblique = false;  ///< Its twist axis is not its Y axis, as it is on most rigs.
  bool fading = false;   ///< Its contacts fade in, since its strand has links, pairs or friction.

  void include(const Needs& more) noexcept {
    *this = {spring || more.spring, target || more.target, cone || more.cone,       twist || more.twist,
             euler || more.euler,   start || more.start,   oblique || more.oblique, fading || more.fading};
  }
};

struct Body {
  /// At size 1 and under the Earth's gravity: for the shortest step, and for the longest.
  BodyConstants<float> usual[2]{};
  Needs needs;
  BodyRecord<float> record{};
  EulerRecord<float> euler{};
  SlideRecord<float> slide{};
  ClothRecord<float> cloth{};
  CompactIndex bone;
  std::uint16_t parent = none;  ///< Among all bodies, where parents come first.
  /// The model-space places of the bone and of its parent body, if the local pose is not enough.
  std::uint16_t place = none, parent_place = none;
  std::uint16_t anchor = 0;  ///< The nearest body, itself or above it, that slides or has no parent.
  float from_anchor = 0;     ///< The length of the bones between their origins.
  bool slides = false;
  bool plain = false;  ///< No setting gives a meaning to its roll about the bone.
  bool forks = false;
  bool self_collision = false;
  bool parent_dominates = false;
  bool is_tilted = false;  ///< The middle of its limits is not where the animation points it.
  /// From the animated rotation to the joint's frame, from which bends and limits are measured.
  Xyzw<float> tilt{0, 0, 0, 1};
  bool is_rod = false;  ///< Its box, its centre, its segment and its twist axis are all along one line.
  SettledRecord<float> settled{{0, 0, 0, 1}, {}, 0};
  std::uint32_t state = 0;  ///< Where its own begins, in floats.
  std::uint64_t groups = 0;
  Vec3 tip, box;
  Quat box_rotation;
  Blended live[5];  ///< By LiveField.

  const Blended& setting(LiveField field) const noexcept { return live[static_cast<int>(field)]; }
};

enum class LinkKind : std::uint8_t {
  tie,    ///< Bounds the distance between two tips.
  solid,  ///< Colliders also hold the line between them.
  pair,   ///< Keeps two segments `shortest` apart.
};

struct Link {
  LinkRecord<float> record{};
  std::uint16_t a = 0, b = 0;  ///< Among all bodies.
  LinkKind kind{};
};

/// A body with no parent.
struct Root {
  std::uint16_t place = none;
  float reach = 0;  ///< How far all that hangs from it can get, over its bone's scale.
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
  bool is_live = false;                               ///< Some setting of a body depends on a parameter.
  std::uint32_t state = 0;                            ///< Where its own begins, in floats.
  CompactIndex top;  ///< Its first bone: a LOD that drops this drops them all.
  float gust_phase = 0;
};

struct JointShape {
  std::uint16_t parent = none;  ///< Within the strand.
  std::uint16_t slide = none;   ///< Among the strand's sliding bodies.
  std::uint16_t row = 0;        ///< How many bodies it hangs from.
  bool placed = false;          ///< Whether Body::place is in use.
  bool is_rod = false;
  bool unrolled = false;  ///< Whether the bone is shown without the body's roll.
  bool parent_dominates = false, is_tilted = false;
  friend bool operator==(const JointShape&, const JointShape&) = default;
};

struct ColliderKind {
  LimitShape shape{};
  bool inside = false;
  std::uint32_t state_floats() const {
    return numbers_in<ColliderPlace<float>> / (shape == LimitShape::sphere ? 2 : 1);
  }
  friend bool operator==(const ColliderKind&, const ColliderKind&) = default;
};

struct LinkShape {
  std::uint16_t a = 0, b = 0;  ///< Within the strand.
  LinkKind kind{};
  friend bool operator==(const LinkShape&, const LinkShape&) = default;
};

/// What strands must have in common to share a vector.
struct Shape {
  std::span<JointShape> joints;
  std::span<ColliderKind> colliders;
  std::span<LinkShape> links;
  /// The bodies depth first and backwards, so that as many as can be come right before their parents.
  std::span<std::uint16_t> leaves_first;
  std::span<Needs> needs;  ///< For each body, what it needs in any of the strands.
  std::span<bool> holds;   ///< For each body, whether each collider holds it.
  /// The bodies, and the links that collide, in the order of their rows.
  std::span<std::uint16_t> by_row, solid_links;
  std::uint32_t slides = 0;
  bool has_friction = false, has_pairs = false;
  bool is_cloth = false;       ///< It has links, pairs or friction.
  bool is_rope = false;        ///< Several bodies, all plain.
  bool may_be_narrow = false;  ///< Some joint of some strand may have narrow limits.
  ArenaList<Strand> strands;

  std::size_t row_of(LinkShape link) const { return math::max(joints[link.a].row, joints[link.b].row); }

  /// These are in floats, from the start of a strand's state.
  static std::uint32_t body_state(std::size_t body) {
    return numbers_in<StrandState<float>> + body * numbers_in<BodyState<float>>;
  }
  std::uint32_t slide_state(std::size_t slide) const {
    return body_state(joints.size()) + slide * numbers_in<SlideState<float>>;
  }
  std::uint32_t colliders_state() const { return slide_state(slides); }
  std::uint32_t state_floats() const {
    std::uint32_t floats = colliders_state();
    for (const ColliderKind kind : colliders) floats += kind.state_floats();
    return floats;
  }
};

/// A bone whose model-space transform is needed. Parents come first.
struct PlacedBone {
  CompactIndex bone;
  std::uint16_t parent = none;  ///< Among the placed bones.
};

struct Space {
  DynamicsSpace::Kind kind{};
  std::uint16_t place = none;
};

/// The start of a character's state; its strands' states follow.
struct StateHeader {
  WorldPoint position;       ///< The model's, in the simulation's space at the last tick.
  std::uint32_t parameters;  ///< A hash of the last tick's, to wake strands when they change.
  float size;                ///< The sum of the character's scales at the last tick.
  Motion<float> motion;
};
static_assert(sizeof(StateHeader) == 112);

/// A tuning as it was given, and as the kernel takes it.
struct Tuning {
  DynamicsTuning given;
  TuningRecord<float> record{};
};

/// How bodies settle before the first pose.
struct WarmUp {
  std::uint32_t steps = 0;  ///< At most.
  float stride = 1;
  float calm_speed = 0;  ///< A strand that is slower, in metres a second, has settled.
};

}  // namespace dynamics

struct DynamicsData : Definition {
  using Definition::Definition;

  Skeleton skeleton;
  std::span<dynamics::Body> bodies;
  std::span<dynamics::Collider> colliders;
  std::span<dynamics::Link>
      links;  ///< The first `tie_count` are those of the settings, and the rest are pairs.
  std::span<dynamics::Root> roots;  ///< Empty if the bodies do not meet the world.
  std::span<dynamics::PlacedBone> placed;
  std::span<dynamics::Space> spaces;
  ArenaList<dynamics::Shape> shapes;
  ArenaList<std::string_view> warnings;

  float step = 0, rate = 0, teleport_distance = 0;
  std::uint32_t max_steps = 0, iterations = 0, pose_iterations = 0;
  float most_stride = 1;
  dynamics::WarmUp warm_up;
  bool sleep = false, scale_gravity = false;
  dynamics::Tuning usual;
  struct {
    std::size_t bodies = 0, slides = 0, colliders = 0, links = 0, quads = 0;
  } most;                        ///< In any one strand.
  std::size_t most_strands = 0;  ///< Of any one shape.
  std::size_t tie_count = 0;
  std::uint32_t world_state = 0;  ///< Where the world's colliders are kept, in floats.
  std::size_t state_size = 0, scratch_size = 0;
};

namespace dynamics {

/// The gusts repeat after about four minutes.
inline std::uint32_t gust_period_steps(const DynamicsData& data) {
  return static_cast<std::uint32_t>(data.rate * 256);
}

inline constexpr float earth_gravity = 9.81F;
/// What the Earth's gravity adds to a velocity in a step.
inline float usual_pull(const DynamicsData& data) { return earth_gravity * data.step * data.step; }

/// The fraction of a velocity that one step keeps, if a second takes `damping` of it.
float kept_in_step(float damping, float step) noexcept;

/// The length of a bone's axes in the rest pose, in model space.
Vec3 rest_scales(const Skeleton& skeleton, BoneIndex bone) noexcept;
Vec3 in_bone_units(const Skeleton& skeleton, BoneIndex bone, Vec3 metres) noexcept;
/// A point of a body, in model space in the rest pose.
Vec3 rest_point(const Skeleton& skeleton, const Body& body, Vec3 point) noexcept;
/// A point of a collider in the rest pose, in the units of the bone that is placed at `place`.
Vec3 rest_point_on(const DynamicsData& data, std::size_t place, const Collider& collider,
                   Vec3 point) noexcept;
/// For each bone by CompactIndex, one over the even scale that the kernel takes it to have in the rest pose.
std::span<const float> per_rest_scales(const Skeleton& skeleton, Arena& arena) noexcept;
/// `none` if the bone is not simulated.
std::uint16_t find_body(const DynamicsData& data, BoneIndex bone) noexcept;
inline Quoted name_of(const Skeleton& skeleton, BoneIndex bone) {
  return {skeleton.bones()[bone.value].name};
}

Status check_settings(const Skeleton& skeleton, const DynamicsSettings& settings) noexcept;
/// Fills `data.bodies` from the chains.
Status make_bodies(DynamicsData& data, const DynamicsSettings& settings, Arena& temporary) noexcept;
/// Sets what hangs from each body, and what it hangs from.
Status measure_branches(DynamicsData& data, Arena& temporary) noexcept;
/// The colliders that were given, and then the fitted ones.
Result<std::span<const LimitSettings>> with_fitted_colliders(const DynamicsData& data,
                                                             const DynamicsSettings& settings,
                                                             Arena& temporary) noexcept;
/// Adds a link for each pair of bodies that have to keep out of each other.
Status add_pairs(DynamicsData& data, ArenaList<Link>& links, Arena& temporary) noexcept;
/// Sets `data.roots`, once the bones are placed.
void find_roots(DynamicsData& data, Arena& temporary) noexcept;
/// Groups the bodies into strands and those into shapes, and lays out the state.
void make_strands(DynamicsData& data, Arena& temporary) noexcept;
/// How far a point is from where a collider allows it; negative if it has room.
float depth_in(const LimitSettings& collider, Vec3 point) noexcept;
void warn_of_contradictions(DynamicsData& data, const Dynamics& handle,
                            const DynamicsSettings& settings) noexcept;

/// Takes the damping from `like` where it is the same, since that is slow to work out.
Tuning tuning_of(const DynamicsData& data, const DynamicsTuning& given, const Tuning* like) noexcept;
/// Where a character's gusts start, in steps.
float gust_offset(const DynamicsData& data, std::uint32_t seed) noexcept;
std::uint32_t hash_of_parameters(std::span<const float> parameters) noexcept;
/// Changes the velocities in the job's state. `scratch` has `data.scratch_size` bytes.
void apply_impulses(const DynamicsData& data, const DynamicsJob& job, std::byte* scratch) noexcept;
/// Sets `data.warm_up`, and each body's settled state if there is a warm-up.
Status prepare_warm_up(DynamicsData& data, float seconds, const Allocator& allocator) noexcept;

/// Poses are read four neighbouring bones at a time. This is how many such quads a list of bones takes.
template <class BoneAt>
std::size_t count_quads(std::size_t bones, const BoneAt& bone_at) noexcept {
  std::size_t quads = 0;
  for (std::size_t i = 0; i < bones; ++i)
    quads += i == 0 || bone_at(i).value / 4 != bone_at(i - 1).value / 4 ? 1 : 0;
  return quads;
}

/// Sets each Body::usual, with the kernel's own arithmetic.
void prepare_usual_constants(DynamicsData& data) noexcept;
std::size_t kernel_scratch_size(const DynamicsData& data) noexcept;
/// `scratch` has `data.scratch_size` bytes, and needs no alignment.
void run_kernel(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* scratch) noexcept;

}  // namespace dynamics
}  // namespace lissom

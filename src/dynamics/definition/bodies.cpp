// From chains of bones and their settings to bodies.
#include <algorithm>

#include "base/try.hpp"
#include "dynamics/definition/data.hpp"
#include "dynamics/definition/presets.hpp"

namespace lissom::dynamics {
namespace {

constexpr float half_turn = static_cast<float>(math::pi);
/// For a bone that has no length, and no parent to take one from.
constexpr Vec3 default_bone{0, -0.1F, 0};
constexpr float shortest = 1e-4F;

/// Where a bone's settings come from.
struct Member {
  const ChainSettings* chain = nullptr;
  const BodySettings* own = nullptr;
  std::uint16_t depth = 0, below = 0;  ///< In the chain: bodies above it, and in the longest line below it.
  std::uint16_t nearest_body = none;   ///< Its own, or the nearest above it.
  Vec3 children;                       ///< The sum of their local translations.
  std::uint16_t child_count = 0;
};

/// Finds each of a body's settings: its own, the chain's or the preset's.
class Layers {
 public:
  explicit Layers(const Member& member)
      : own_(member.own), chain_(*member.chain), preset_(preset_of(chain_.preset)) {
    if (member.depth > 0)
      along_ = static_cast<float>(member.depth) / static_cast<float>(member.depth + member.below);
  }

  /// The setting at the chain's first body and at its last.
  template <class T>
  std::pair<std::optional<T>, std::optional<T>> ends(std::optional<T> BodySettings::* field) const {
    if (own_ != nullptr && own_->*field) return {own_->*field, own_->*field};
    const bool given = (chain_.body.*field).has_value();
    const auto& first = given ? chain_.body.*field : preset_.body.*field;
    if (chain_.tip.*field) return {first, chain_.tip.*field};
    return {first, !given && preset_.tip.*field ? preset_.tip.*field : first};
  }
  /// For what cannot be blended, the tip's setting is the last body's alone.
  template <class T>
  std::optional<T> chosen(std::optional<T> BodySettings::* field) const {
    return along_ == 1 ? ends(field).second : ends(field).first;
  }
  template <class T>
  T blended(std::optional<T> BodySettings::* field, T fallback) const {
    const auto [first, last] = ends(field);
    return first.value_or(fallback) + (last.value_or(fallback) - first.value_or(fallback)) * along_;
  }
  Blended tunable(std::optional<Tunable> BodySettings::* field, float fallback) const {
    const auto [first, last] = ends(field);
    const Tunable a = first.value_or(fallback), b = last.value_or(fallback);
    if (a.dial == b.dial) return {{math::lerp(a.value, b.value, along_), a.dial}, {}};
    return {{a.value * (1 - along_), a.dial}, {b.value * along_, b.dial}};
  }
  template <class T>
  bool given(std::optional<T> BodySettings::* field) const {
    return ends(field).first || (along_ > 0 && ends(field).second);
  }

  /// The nearest layer that limits angles at all says whether by axes or by a cone.
  std::optional<AxisRanges> euler() const {
    for (const BodySettings* layer : {own_, along_ == 1 ? &chain_.tip : nullptr, &chain_.body}) {
      if (layer != nullptr && (layer->angular || layer->cone || layer->twist)) {
        return layer->angular ? ranges(&BodySettings::angular) : std::nullopt;
      }
    }
    return std::nullopt;
  }
  std::optional<AxisRanges> ranges(std::optional<AxisRanges> BodySettings::* field) const {
    const auto [first, last] = ends(field);
    if (!first || !last) return chosen(field);
    const auto mix = [&](float a, float b) {
      return std::isfinite(a) && std::isfinite(b) ? math::lerp(a, b, along_) : (along_ == 1 ? b : a);
    };
    const auto axis = [&](AxisRange a, AxisRange b) {
      return AxisRange{mix(a.min, b.min), mix(a.max, b.max)};
    };
    return AxisRanges{axis(first->x, last->x), axis(first->y, last->y), axis(first->z, last->z)};
  }

 private:
  const BodySettings* own_;
  const ChainSettings& chain_;
  Preset preset_;
  float along_ = 0;
};

Vec3 unit_axis(std::size_t index) {
  return {index == 0 ? 1.0F : 0, index == 1 ? 1.0F : 0, index == 2 ? 1.0F : 0};
}

/// A bone's length and direction in its own axes: to the mean of its children, or on from its parent.
Vec3 bone_vector(const Skeleton& skeleton, std::span<const Member> members, CompactIndex bone) {
  const Member& member = members[bone.value];
  const BoneIndex index = skeleton.bone(bone);
  if (member.child_count > 0) {
    const Vec3 mean = member.children * (1.0F / member.child_count) * rest_scales(skeleton, index);
    if (length(mean) >= shortest) return mean;
  }
  // A cape or a pendant of one bone hangs where its mesh is, wherever its parent may be.
  const Bounds& mesh = skeleton.bones()[index.value].bounds;
  if (member.chain->preset != ChainPreset::none && member.depth == 0 && !mesh.empty()) {
    const Vec3 across = (mesh.min + mesh.max) * rest_scales(skeleton, index);
    if (length(across) >= shortest) return across;
  }
  const Matrix& matrix = skeleton.rest_matrices()[index.value];
  for (CompactIndex above = skeleton.parent(bone); above; above = skeleton.parent(above)) {
    const Vec3 reach = column(matrix, 3) - column(skeleton.rest_matrices()[skeleton.bone(above).value], 3);
    if (length(reach) < shortest) continue;
    const Vec3 local = transform_vector(inverse(matrix), reach) * rest_scales(skeleton, index);
    return normalized(local, normalized(default_bone)) * length(reach);
  }
  return default_bone;
}

void set_box(Body& body, const Layers& layers, Vec3 bone, bool leaf) {
  BodyRecord<float>& record = body.record;
  const Vec3 offset = layers.blended(&BodySettings::offset, bone * 0.5F);
  body.tip = leaf && length(offset) >= shortest ? offset * 2 : bone;
  const float bone_length = length(body.tip);

  const Vec3 direction = normalized(body.tip);
  const Vec3 size{std::fabs(direction.x), std::fabs(direction.y), std::fabs(direction.z)};
  const Vec3 axis = unit_axis(size.y >= size.x && size.y >= size.z ? 1 : (size.x >= size.z ? 0 : 2));
  body.box = layers.blended(&BodySettings::box, (Vec3{0.2F, 0.2F, 0.2F} + axis * 0.8F) * bone_length);
  if (!layers.given(&BodySettings::box)) {
    body.box_rotation = rotation_between(axis, dot(axis, direction) < 0 ? -direction : direction);
  }

  record.mass = layers.blended(&BodySettings::mass, 1.0F);
  record.offset = record_of(offset);
  record.arm = math::max(math::max(bone_length, length(offset)), shortest);
  record.edge_y = record_of(rotate(body.box_rotation, {0, 1, 0}));
  record.edge_z = record_of(rotate(body.box_rotation, {0, 0, 1}));
  const auto about_axes = [](Vec3 v) {
    return Vec3{v.y * v.y + v.z * v.z, v.x * v.x + v.z * v.z, v.x * v.x + v.y * v.y};
  };
  record.moment = record_of(about_axes(body.box) * (record.mass / 12));
  record.lever_squared = record_of(about_axes(rotate(conjugate(body.box_rotation), offset)));
}

void set_collision(Body& body, const Layers& layers) {
  BodyRecord<float>& record = body.record;
  const float inner = std::min({body.box.x, body.box.y, body.box.z}) / 2;
  body.cloth = {record_of(body.tip), layers.blended(&BodySettings::friction, 0.0F)};
  record.start = record.end = record.offset;
  record.radius = layers.blended(&BodySettings::radius, inner);
  switch (layers.chosen(&BodySettings::collision).value_or(Collision::capsule)) {
    case Collision::capsule:
      record.start = {};
      record.end = record_of(body.tip);
      break;
    case Collision::center: record.radius = 0; break;
    case Collision::inner_sphere: record.radius = inner; break;
    case Collision::outer_sphere: record.radius = length(body.box) / 2; break;
    case Collision::sphere: break;
    case Collision::none: record.radius = -1; break;
  }
}

void set_euler(Body& body, const AxisRanges& given) {
  AxisRange ranges[3] = {given.x, given.y, given.z};
  std::size_t middle = 1;
  const auto width = [&](std::size_t axis) { return ranges[axis].max - ranges[axis].min; };
  for (AxisRange& range : ranges) {
    if (!std::isfinite(range.min)) range.min = -half_turn;
    if (!std::isfinite(range.max)) range.max = half_turn;
  }
  for (const std::size_t axis : {0, 2}) middle = width(axis) < width(middle) ? axis : middle;
  if (width(middle) >= 2 * half_turn) return;
  body.record.axis = record_of(unit_axis((middle + 2) % 3));
  body.euler.middle_axis = record_of(unit_axis(middle));
  body.euler.in_use = 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t axis = (middle + 2 + i) % 3;
    const double centre = (ranges[axis].min + ranges[axis].max) / 2;
    body.euler.arcs[i] = {
        {static_cast<float>(math::cos(centre / 2)), static_cast<float>(math::sin(centre / 2))},
        half_angle(width(axis) / 2)};
  }
}

/// Turns the limits to `rotation`, with `bone` as their Y axis. Returns the turn from the bone to their
/// middle.
Quat turn_limits(Body& body, Quat rotation, Vec3 bone) {
  const Vec3 middle = rotate(rotation, {0, 1, 0});
  const Quat tilt = length(middle - bone) > 1e-4F ? rotation_between(bone, middle) : Quat{};
  if (body.euler.in_use > 0) {
    const Quat axes = conjugate(tilt) * rotation;
    body.record.axis = record_of(rotate(axes, vec3_of(body.record.axis)));
    body.euler.middle_axis = record_of(rotate(axes, vec3_of(body.euler.middle_axis)));
  }
  body.is_tilted = tilt.x != 0 || tilt.y != 0 || tilt.z != 0;
  body.tilt = record_of(tilt);
  body.settled.bend = record_of(conjugate(tilt));
  return tilt;
}

void set_joint(Body& body, const Layers& layers, float step) {
  BodyRecord<float>& record = body.record;
  const Vec3 along_bone = normalized(vec3_of(record.offset), normalized(body.tip));
  record.axis =
      record_of(normalized(layers.chosen(&BodySettings::twist_axis).value_or(along_bone), along_bone));
  body.euler = {{0, 1, 0}, 0, {}};
  for (Arc<float>& arc : body.euler.arcs) arc = {{1, 0}, half_angle(half_turn)};
  const auto euler = layers.euler();
  const Vec3 twist_axis = vec3_of(record.axis);
  if (euler) set_euler(body, *euler);
  Quat target = normalized(layers.chosen(&BodySettings::angular_target).value_or(Quat{}));
  if (const auto rotation = layers.chosen(&BodySettings::limit_rotation))
    target = conjugate(turn_limits(body, normalized(*rotation), twist_axis)) * target;
  record.angular_target = record_of(target);
  body.parent_dominates = layers.chosen(&BodySettings::parent_dominates).value_or(false);

  const auto set = [&](LiveField field, Blended value) {
    body.live[static_cast<int>(field)] = value;
    return value.at({});
  };
  const auto frequency = [&](LiveField field, auto member) {
    return per_step(set(field, layers.tunable(member, 0)), step);
  };
  const auto angle = [&](LiveField field, auto member) {
    return half_angle(set(field, euler ? Blended{half_turn, {}} : layers.tunable(member, half_turn)));
  };
  record.cone = angle(LiveField::cone, &BodySettings::cone);
  record.twist = angle(LiveField::twist, &BodySettings::twist);
  record.angular_spring = frequency(LiveField::angular_spring, &BodySettings::angular_spring);
  record.stiffness = frequency(LiveField::stiffness, &BodySettings::stiffness);
  body.slide.spring = frequency(LiveField::linear_spring, &BodySettings::linear_spring);
  record.spring_damping = layers.blended(&BodySettings::spring_damping, 0.0F);

  const AxisRanges linear = layers.ranges(&BodySettings::linear).value_or(AxisRanges{});
  const Vec3 place = layers.blended(&BodySettings::linear_target, Vec3{});
  std::size_t axis = 0;
  for (const AxisRange range : {linear.x, linear.y, linear.z}) {
    body.slide.low[axis] = math::clamp(range.min, -farthest, farthest);
    body.slide.high[axis] = math::clamp(range.max, -farthest, farthest);
    body.slide.target[axis] = dot(place, unit_axis(axis));
    body.slides = body.slides || range.min != 0 || range.max != 0;
    ++axis;
  }
}

void set_forces(BodyRecord<float>& record, const Layers& layers, float step) {
  const auto kept = [&](auto member) {
    return layers.given(member) ? kept_in_step(layers.blended(member, DynamicsTuning().linear_damping), step)
                                : -1;
  };
  record.keep_linear = kept(&BodySettings::linear_damping);
  if (layers.given(&BodySettings::drag))
    record.keep_linear = math::saturate(1 - layers.blended(&BodySettings::drag, 0.0F) * step);
  record.keep_angular = kept(&BodySettings::angular_damping);
  record.gravity_scale = layers.blended(&BodySettings::gravity_scale, 1.0F);
  record.wind_scale = layers.blended(&BodySettings::wind_scale, 1.0F);
}

void set_needs(Body& body, const Layers& layers) {
  BodyRecord<float>& record = body.record;
  const auto is_live = [&](LiveField field) { return body.setting(field).live(); };
  const bool spring = record.angular_spring + record.stiffness > 0 || is_live(LiveField::angular_spring) ||
                      is_live(LiveField::stiffness);
  body.needs = {spring, spring && (layers.given(&BodySettings::angular_target) || body.is_tilted),
                record.cone.cos > 0 || is_live(LiveField::cone),
                record.twist.cos > 0 || is_live(LiveField::twist), body.euler.in_use > 0};
  body.needs.oblique = record.axis.x != 0 || record.axis.z != 0;
  body.is_rod = !(layers.given(&BodySettings::box) || layers.given(&BodySettings::offset) ||
                  layers.given(&BodySettings::twist_axis) || body.needs.euler);
  if (!body.is_rod) return;
  // The kernel takes a rod's second axis to be the long one, and the other two to be alike.
  const auto [along, across] = std::minmax({record.moment.x, record.moment.y, record.moment.z});
  const float lever_squared = dot(vec3_of(record.offset), vec3_of(record.offset));
  record.moment = {across, along, across};
  record.lever_squared = {lever_squared, 0, lever_squared};
}

bool is_plain(const Layers& layers) {
  const auto none_of = [&](auto... fields) { return !(layers.given(fields) || ...); };
  using Settings = BodySettings;
  return none_of(&Settings::box, &Settings::offset, &Settings::linear, &Settings::angular, &Settings::cone,
                 &Settings::twist, &Settings::twist_axis, &Settings::angular_spring, &Settings::stiffness,
                 &Settings::limit_rotation);
}

Status claim_bones(const Skeleton& skeleton, const ChainSettings& chain, std::span<Member> members) {
  const CompactIndex first = skeleton.compact(chain.bone);
  const auto claim = [&](CompactIndex bone) -> Status {
    if (members[bone.value].chain != nullptr) {
      return Error(ErrorCode::bad_argument, "bone ", name_of(skeleton, skeleton.bone(bone)),
                   " is in two chains; use \"bodies\" to give it settings of its own");
    }
    members[bone.value].chain = &chain;
    return {};
  };
  LISSOM_TRY(claim(first));
  if (chain.end) {
    CompactIndex above = skeleton.compact(chain.end);
    while (above && above != first) above = skeleton.parent(above);
    if (!above) {
      return Error(ErrorCode::bad_argument, "the chain's end ", name_of(skeleton, chain.end),
                   " is not below ", name_of(skeleton, chain.bone));
    }
    for (auto bone = skeleton.compact(chain.end); bone != first; bone = skeleton.parent(bone))
      LISSOM_TRY(claim(bone));
  }
  for (std::size_t i = first.value + 1; chain.branch && i < members.size(); ++i) {
    const CompactIndex parent = skeleton.parent(CompactIndex(i));
    if (parent && members[parent.value].chain == &chain && members[i].chain != &chain)
      LISSOM_TRY(claim(CompactIndex(i)));
  }
  for (const BodyOverride& own : chain.bodies) {
    Member& member = members[skeleton.compact(own.bone).value];
    if (member.chain != &chain) {
      return Error(ErrorCode::bad_argument, "body ", name_of(skeleton, own.bone),
                   " is not in the chain from ", name_of(skeleton, chain.bone));
    }
    member.own = &own.settings;
  }
  return {};
}

/// Returns the number of bodies.
std::size_t relate(const Skeleton& skeleton, std::span<Member> members) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    Member& member = members[i];
    if (const CompactIndex parent = skeleton.parent(CompactIndex(i))) {
      Member& above = members[parent.value];
      above.children = above.children + rest_pose(skeleton).translation(CompactIndex(i));
      ++above.child_count;
      member.nearest_body = above.nearest_body;
      if (above.chain == member.chain) member.depth = above.depth + 1;
    }
    if (member.chain != nullptr) member.nearest_body = static_cast<std::uint16_t>(count++);
  }
  for (std::size_t i = members.size(); i-- > 0;) {
    if (members[i].depth == 0) continue;
    Member& above = members[skeleton.parent(CompactIndex(i)).value];
    above.below = math::max<std::uint16_t>(above.below, members[i].below + 1);
  }
  return count;
}

}  // namespace

Status make_bodies(DynamicsData& data, const DynamicsSettings& settings, Arena& temporary) noexcept {
  const Skeleton& skeleton = data.skeleton;
  const auto members = temporary.array<Member>(skeleton.bone_count());
  const auto per_scales = per_rest_scales(skeleton, temporary);
  if (temporary.failed()) return out_of_memory();
  for (const ChainSettings& chain : settings.chains) LISSOM_TRY(claim_bones(skeleton, chain, members));
  data.bodies = data.arena.array<Body>(relate(skeleton, members));
  if (data.arena.failed()) return out_of_memory();

  for (std::size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    if (member.chain == nullptr) continue;
    Body& body = data.bodies[member.nearest_body];
    body.bone = CompactIndex(i);
    if (const CompactIndex parent = skeleton.parent(body.bone))
      body.parent = members[parent.value].nearest_body;
    body.groups = member.chain->groups;
    body.self_collision = member.chain->self_collision;
    body.record.per_rest_scale = per_scales[i];
    const Layers layers(member);
    set_box(body, layers, bone_vector(skeleton, members, body.bone), member.child_count == 0);
    set_collision(body, layers);
    set_joint(body, layers, data.step);
    set_forces(body.record, layers, data.step);
    set_needs(body, layers);
    body.plain = is_plain(layers);
    body.forks = member.child_count > 1;
  }
  return measure_branches(data, temporary);
}

}  // namespace lissom::dynamics

// Errors for settings that are out of range, and warnings for those that contradict each other.
#include "base/try.hpp"
#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {
namespace {

Status within(std::string_view name, float value, float low, float high, std::string_view unit = "") {
  if (value >= low && value <= high) return {};
  return Error(ErrorCode::bad_argument, Quoted{name}, " must be from ", low, " to ", high, unit, ", not ",
               value);
}
Status within(std::string_view name, Tunable value, float low, float high, std::string_view unit = "") {
  return within(name, value.value, low, high, unit);
}
Status within(std::string_view name, Vec3 value, float low, float high, std::string_view unit = "") {
  for (const float part : {value.x, value.y, value.z}) LISSOM_TRY(within(name, part, low, high, unit));
  return {};
}
template <class T>
Status within(std::string_view name, const std::optional<T>& value, float low, float high,
              std::string_view unit = "") {
  return value ? within(name, *value, low, high, unit) : Status();
}

Status ordered(std::string_view name, const std::optional<AxisRanges>& ranges) {
  if (!ranges) return {};
  char axis = 'x';
  for (const AxisRange range : {ranges->x, ranges->y, ranges->z}) {
    if (!(range.min <= range.max && range.min <= farthest && range.max >= -farthest)) {
      return Error(ErrorCode::bad_argument, Quoted{name}, ": ", Quoted{{&axis, 1}},
                   " must be a minimum and then a maximum that is no less");
    }
    ++axis;
  }
  return {};
}

Status check(const BodySettings& body) {
  constexpr float any = std::numeric_limits<float>::max();
  LISSOM_TRY(within("box", body.box, 0, farthest, " m"));
  LISSOM_TRY(within("offset", body.offset, -farthest, farthest, " m"));
  LISSOM_TRY(within("mass", body.mass, 1e-3F, 1e3F));
  LISSOM_TRY(ordered("linear", body.linear));
  LISSOM_TRY(ordered("angular", body.angular));
  for (const auto& [name, value] : {std::pair{"cone", body.cone},
                                    {"twist", body.twist},
                                    {"linear_spring", body.linear_spring},
                                    {"angular_spring", body.angular_spring},
                                    {"stiffness", body.stiffness}}) {
    if (!within(name, value, 0, any))
      return Error(ErrorCode::bad_argument, Quoted{name}, " must be 0 or more");
  }
  LISSOM_TRY(within("twist_axis", body.twist_axis, -farthest, farthest));
  if (body.twist_axis == Vec3{}) return Error(ErrorCode::bad_argument, "\"twist_axis\" has no direction");
  LISSOM_TRY(within("spring_damping", body.spring_damping, 0, 10));
  LISSOM_TRY(within("linear_target", body.linear_target, -farthest, farthest, " m"));
  if (body.angular_target && !(dot(*body.angular_target, *body.angular_target) < any)) {
    return Error(ErrorCode::bad_argument, "\"angular_target\" is not finite");
  }
  if (body.limit_rotation && !(dot(*body.limit_rotation, *body.limit_rotation) < any)) {
    return Error(ErrorCode::bad_argument, "\"limit_rotation\" is not finite");
  }
  LISSOM_TRY(within("drag", body.drag, 0, 2000));
  LISSOM_TRY(within("radius", body.radius, 0, farthest, " m"));
  LISSOM_TRY(within("friction", body.friction, 0, 10));
  LISSOM_TRY(within("linear_damping", body.linear_damping, 0, 1));
  LISSOM_TRY(within("angular_damping", body.angular_damping, 0, 1));
  LISSOM_TRY(within("gravity_scale", body.gravity_scale, -100, 100));
  return within("wind_scale", body.wind_scale, 0, 100);
}

Status check(const Skeleton& skeleton, std::string_view name, BoneIndex bone, bool needed) {
  if (bone ? bone.value < skeleton.bone_count() : !needed) return {};
  return Error(ErrorCode::bad_argument, Quoted{name}, " is not one of the skeleton's ", skeleton.bone_count(),
               " bones");
}

Status check(const Skeleton& skeleton, const ChainSettings& chain) {
  LISSOM_TRY(check(skeleton, "end", chain.end, false));
  LISSOM_TRY(check(chain.body));
  if (const Status status = check(chain.tip); !status) return status.error().in("tip");
  for (const BodyOverride& own : chain.bodies) {
    LISSOM_TRY(check(skeleton, "bodies", own.bone, true));
    if (const Status status = check(own.settings); !status) {
      return status.error().in("body ", name_of(skeleton, own.bone));
    }
  }
  return {};
}

Status check(const Skeleton& skeleton, const LimitSettings& collider) {
  const bool plane = collider.shape == LimitShape::plane, capsule = collider.shape == LimitShape::capsule;
  LISSOM_TRY(check(skeleton, "bone", collider.bone, false));
  LISSOM_TRY(within(plane ? "point" : (capsule ? "a" : "center"), collider.a, -farthest, farthest, " m"));
  LISSOM_TRY(within(plane ? "normal" : "b", collider.b, -farthest, farthest, " m"));
  if (plane && normalized(collider.b, {}) == Vec3{})
    return Error(ErrorCode::bad_argument, "\"normal\" has no direction");
  return within("radius", collider.radius, 0, farthest, " m");
}

Status check(const Skeleton& skeleton, const LinkSettings& link) {
  LISSOM_TRY(check(skeleton, "a", link.a, true));
  LISSOM_TRY(check(skeleton, "b", link.b, true));
  LISSOM_TRY(within("stretch", link.stretch, 0, 100));
  return within("squeeze", link.squeeze, 0, 1);
}

/// "sphere 2", counting from 1 among the colliders of its shape.
Error collider_name(std::span<const LimitSettings> colliders, std::size_t index) {
  std::size_t number = 0;
  for (const LimitSettings& collider : colliders.first(index + 1))
    number += collider.shape == colliders[index].shape ? 1 : 0;
  constexpr std::string_view names[] = {"plane ", "sphere ", "capsule "};
  return Error(ErrorCode::bad_argument, names[static_cast<int>(colliders[index].shape)], number);
}

/// Whether nothing inside the sphere `room` satisfies `other`.
bool excludes(const LimitSettings& room, const LimitSettings& other) {
  if (room.shape == LimitShape::sphere && room.inside) return depth_in(other, room.a) > room.radius.value;
  return room.shape == LimitShape::plane && other.shape == LimitShape::plane &&
         dot(room.b, other.b) < -0.9999F && depth_in(other, room.a) > 0;
}

template <class... Parts>
void warn(DynamicsData& data, const Parts&... parts) {
  constexpr std::size_t most = 32;
  if (data.warnings.size() == most) return;
  data.warnings.push(data.arena, data.arena.copy(Error(ErrorCode::bad_argument, parts...).message()));
}

void warn_of_joint(DynamicsData& data, const Body& body) {
  const Quoted name = name_of(data.skeleton, data.skeleton.bone(body.bone));
  const BodyRecord<float>& record = body.record;
  if (body.slide.spring > 0 && !body.slides) {
    warn(data, "bone ", name,
         " has a linear spring, which does nothing while its linear axes are all locked");
  }
  bool unbounded = false;
  for (int i = 0; i < 3; ++i)
    unbounded = unbounded || body.slide.low[i] <= -farthest || body.slide.high[i] >= farthest;
  if (unbounded && body.slide.spring == 0 && data.colliders.empty()) {
    warn(data, "bone ", name,
         " has a free linear axis, and no spring or collider to keep it from falling away");
  }
  const auto [x, y, z, w] = record.angular_target;
  const float twist = dot(Vec3{x, y, z}, vec3_of(record.axis));
  if (record.angular_spring + record.stiffness > 0 &&
      w * w + twist * twist < record.cone.cos * record.cone.cos - 1e-4F) {
    warn(data, "the spring of bone ", name, " pulls to a target outside its cone");
  }
}

/// Looks at the rest pose for a collider that the body cannot obey.
bool warn_of_reach(DynamicsData& data, const Dynamics& handle, std::size_t index,
                   const LimitSettings& collider, std::string_view collider_name) {
  const std::span<const Matrix> rest = data.skeleton.rest_matrices();
  const Body& body = data.bodies[index];
  if (body.record.radius < 0 || (body.groups & collider.groups) == 0) return false;
  const DebugBody shown = handle.body(index, rest);
  const Quoted name = name_of(data.skeleton, shown.bone);
  if (collider.inside && shown.radius > collider.radius.value) {
    warn(data, "bone ", name, " is too thick to fit inside ", collider_name);
    return true;
  }
  const float reach = length(shown.b - shown.origin) + body.from_anchor;
  const Body* top = &data.bodies[body.anchor];
  if (top->slides || depth_in(collider, rest_point(data.skeleton, *top, {})) + shown.radius <= reach + 1e-3F)
    return false;
  warn(data, "bone ", name, " cannot reach the side of ", collider_name,
       " that it must keep to; its joint wins");
  return true;
}

}  // namespace

float depth_in(const LimitSettings& collider, Vec3 point) noexcept {
  if (collider.shape == LimitShape::plane) return dot(collider.a - point, collider.b);
  const Vec3 axis = collider.b - collider.a;
  const float along = math::saturate(dot(point - collider.a, axis) / math::max(dot(axis, axis), 1e-12F));
  const float beyond = length(point - collider.a - axis * along) - collider.radius.value;
  return collider.inside ? beyond : -beyond;
}

Status check_settings(const Skeleton& skeleton, const DynamicsSettings& settings) noexcept {
  if (settings.limits.size() + settings.fitted.size() > max_dynamics_limits ||
      settings.links.size() > max_dynamics_links) {
    return Error(ErrorCode::over_limit, "dynamics can have at most ", max_dynamics_limits, " colliders and ",
                 max_dynamics_links, " links");
  }
  LISSOM_TRY(within("rate", settings.rate, 20, 2000));
  LISSOM_TRY(within("max_steps", static_cast<float>(settings.max_steps), 1, 1024));
  LISSOM_TRY(within("iterations", static_cast<float>(settings.iterations), 1, 32));
  LISSOM_TRY(within("pose_iterations", static_cast<float>(settings.pose_iterations), 0, 32));
  LISSOM_TRY(within("warm_up", settings.warm_up, 0, 10, " s"));
  LISSOM_TRY(within("teleport_distance", settings.teleport_distance, 0, farthest, " m"));
  for (const ChainSettings& chain : settings.chains) {
    if (const Status status = check(skeleton, "bone", chain.bone, true); !status)
      return status.error().in("a chain");
    if (const Status status = check(skeleton, chain); !status) {
      return status.error().in("chain ", name_of(skeleton, chain.bone));
    }
  }
  for (std::size_t i = 0; i < settings.limits.size(); ++i) {
    if (const Status status = check(skeleton, settings.limits[i]); !status) {
      return status.error().in(collider_name(settings.limits, i).message());
    }
  }
  for (std::size_t i = 0; i < settings.links.size(); ++i) {
    if (const Status status = check(skeleton, settings.links[i]); !status)
      return status.error().in("link ", i + 1);
  }
  for (const BoneIndex bone : settings.fitted) LISSOM_TRY(check(skeleton, "fitted", bone, true));
  for (const DynamicsSpace& space : settings.spaces) {
    LISSOM_TRY(check(skeleton, "space", space.bone, space.kind == DynamicsSpace::of_bone));
  }
  return {};
}

void warn_of_contradictions(DynamicsData& data, const Dynamics& handle,
                            const DynamicsSettings& settings) noexcept {
  const std::span<const Matrix> rest = data.skeleton.rest_matrices();
  for (const Body& body : data.bodies) warn_of_joint(data, body);
  for (std::size_t i = 0; i < data.colliders.size(); ++i) {
    const LimitSettings collider = handle.limit(i, rest);
    const Error name = collider_name(settings.limits, i);
    if (collider.bone && find_body(data, collider.bone) != none) {
      warn(data, name.message(), " is on the simulated bone ", name_of(data.skeleton, collider.bone),
           ", but follows its animation and not its body");
    }
    if (settings.limits[i].radius.dial != Tunable::fixed) continue;
    for (std::size_t body = 0; body < data.bodies.size(); ++body) {
      if (warn_of_reach(data, handle, body, collider, name.message())) break;
    }
    for (std::size_t j = 0; j < i; ++j) {
      const LimitSettings other = handle.limit(j, rest);
      if ((collider.groups & other.groups) == 0 || settings.limits[j].radius.dial != Tunable::fixed) continue;
      if (!excludes(collider, other) && !excludes(other, collider)) continue;
      warn(data, collider_name(settings.limits, j).message(), " and ", name.message(),
           " leave no room between them");
    }
  }
}

}  // namespace lissom::dynamics

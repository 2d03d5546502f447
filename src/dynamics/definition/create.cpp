#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "dynamics/definition/data.hpp"

namespace lissom {
namespace dynamics {
namespace {

CompactIndex root_above(const Skeleton& skeleton, CompactIndex bone) {
  CompactIndex top = bone, joint;
  for (CompactIndex above = skeleton.parent(bone); above; above = skeleton.parent(above)) {
    top = above;
    for (const Skin& skin : skeleton.skins()) {
      if (std::ranges::find(skin.joints, skeleton.bone(above)) != skin.joints.end()) joint = above;
    }
  }
  return joint ? joint : top;
}

/// Lists the bones whose model-space transforms are needed, with all above them.
class Placer {
 public:
  Placer(DynamicsData& data, Arena& temporary)
      : data_(data),
        places_(temporary.array<std::uint16_t>(data.skeleton.bone_count())),
        path_(temporary.array<CompactIndex>(data.skeleton.bone_count())) {
    placed_.push(data.arena, {});
  }

  /// No bone is model space itself.
  std::uint16_t place(CompactIndex bone) {
    if (path_.empty() || places_.empty()) return 0;
    std::size_t count = 0;
    for (; bone && places_[bone.value] == 0; bone = data_.skeleton.parent(bone)) path_[count++] = bone;
    std::uint16_t place = bone ? places_[bone.value] : 0;
    while (count-- > 0) {
      placed_.push(data_.arena, {path_[count], place});
      if (data_.arena.failed()) return 0;
      place = places_[path_[count].value] = static_cast<std::uint16_t>(placed_.size() - 1);
    }
    data_.placed = placed_.items();
    return place;
  }

 private:
  DynamicsData& data_;
  std::span<std::uint16_t> places_;
  std::span<CompactIndex> path_;
  ArenaList<PlacedBone> placed_;
};

CompactIndex compact_or_none(const Skeleton& skeleton, BoneIndex bone) {
  return bone ? skeleton.compact(bone) : CompactIndex();
}

Collider collider_of(const Skeleton& skeleton, const LimitSettings& settings,
                     std::span<const float> per_scales, Placer& placer) {
  Collider collider{settings};
  if (settings.shape == LimitShape::sphere) collider.settings.b = settings.a;
  if (settings.shape == LimitShape::plane) collider.settings.inside = false;
  collider.a = in_bone_units(skeleton, settings.bone, settings.a);
  collider.b = settings.shape == LimitShape::plane
                   ? normalized(settings.b)
                   : in_bone_units(skeleton, settings.bone, collider.settings.b);
  if (settings.bone) collider.per_rest_scale = per_scales[skeleton.compact(settings.bone).value];
  collider.place = placer.place(compact_or_none(skeleton, settings.bone));
  return collider;
}

void place_bones(DynamicsData& data, const DynamicsSettings& settings, Arena& temporary) {
  const Skeleton& skeleton = data.skeleton;
  const auto per_scales = per_rest_scales(skeleton, temporary);
  Placer placer(data, temporary);
  if (temporary.failed()) return;
  placer.place({});
  for (Body& body : data.bodies) {
    if (body.parent != none && data.bodies[body.parent].bone == skeleton.parent(body.bone)) continue;
    body.place = placer.place(body.bone);
    if (body.parent != none) body.parent_place = placer.place(data.bodies[body.parent].bone);
  }
  data.colliders = data.arena.array<Collider>(settings.limits.size());
  for (std::size_t i = 0; i < data.colliders.size(); ++i)
    data.colliders[i] = collider_of(skeleton, settings.limits[i], per_scales, placer);
  data.spaces = data.arena.array<Space>(math::max<std::size_t>(settings.spaces.size(), 1));
  for (std::size_t i = 0; i < settings.spaces.size() && i < data.spaces.size(); ++i) {
    const DynamicsSpace& space = settings.spaces[i];
    data.spaces[i].kind = space.kind;
    if (space.kind == DynamicsSpace::of_bone) {
      data.spaces[i].place = placer.place(skeleton.compact(space.bone));
    } else if (space.kind == DynamicsSpace::root) {
      data.spaces[i].place = placer.place(root_above(skeleton, skeleton.compact(settings.chains[0].bone)));
    }
  }
}

std::uint16_t first_child(const DynamicsData& data, std::uint16_t parent) {
  const auto found = std::ranges::find(data.bodies.subspan(parent), parent, &Body::parent);
  return found != data.bodies.end() ? static_cast<std::uint16_t>(found - data.bodies.begin()) : none;
}

Link link_of(const DynamicsData& data, const LinkSettings& link, std::uint16_t a, std::uint16_t b) {
  const Body& one = data.bodies[a];
  const Body& other = data.bodies[b];
  const float rest =
      length(rest_point(data.skeleton, one, one.tip) - rest_point(data.skeleton, other, other.tip));
  return {{rest * (1 - link.squeeze), rest * (1 + link.stretch)},
          a,
          b,
          link.collide ? LinkKind::solid : LinkKind::tie};
}

Status make_links(DynamicsData& data, std::span<const LinkSettings> links, Arena& temporary) {
  ArenaList<Link> made;
  for (const LinkSettings& link : links) {
    std::uint16_t a = find_body(data, link.a), b = find_body(data, link.b);
    if (a == none || b == none || a == b) {
      return Error(ErrorCode::bad_argument, "bone ", name_of(data.skeleton, a == none ? link.a : link.b),
                   a == b && a != none ? " is linked to itself" : " is linked, but is not in any chain");
    }
    for (; a != none && b != none; a = link.descend ? first_child(data, a) : none, b = first_child(data, b)) {
      if (made.size() == max_dynamics_links) {
        return Error(ErrorCode::over_limit, "dynamics can have at most ", max_dynamics_links, " links");
      }
      made.push(data.arena, link_of(data, link, a, b));
    }
  }
  data.tie_count = made.size();
  LISSOM_TRY(add_pairs(data, made, temporary));
  data.links = made.items();
  return {};
}

}  // namespace

HalfAngle<float> half_angle(float radians) noexcept {
  if (radians > 3.1415F) return {0, 1};
  return {static_cast<float>(math::cos(radians / 2)), static_cast<float>(math::sin(radians / 2))};
}

float per_step(float hertz, float step) noexcept {
  return math::min(hertz * step * static_cast<float>(2 * math::pi), stiffest);
}

float Blended::at(std::span<const float> parameters) const noexcept {
  const auto of = [&](Tunable part) {
    const bool is_given = part.dial < parameters.size() && std::isfinite(parameters[part.dial]);
    return math::clamp(is_given ? part.value * parameters[part.dial] : part.value, 0.0F, farthest);
  };
  return of(first) + of(second);
}

Vec3 rest_scales(const Skeleton& skeleton, BoneIndex bone) noexcept {
  if (!bone) return {1, 1, 1};
  const auto axis = [&](int index) {
    const float scale = length(column(skeleton.rest_matrices()[bone.value], index));
    return scale > 1e-12F ? scale : 1;
  };
  return {axis(0), axis(1), axis(2)};
}

Vec3 in_bone_units(const Skeleton& skeleton, BoneIndex bone, Vec3 metres) noexcept {
  const Vec3 scales = rest_scales(skeleton, bone);
  return {metres.x / scales.x, metres.y / scales.y, metres.z / scales.z};
}

Vec3 rest_point(const Skeleton& skeleton, const Body& body, Vec3 point) noexcept {
  const BoneIndex bone = skeleton.bone(body.bone);
  return transform_point(skeleton.rest_matrices()[bone.value], in_bone_units(skeleton, bone, point));
}

Vec3 rest_point_on(const DynamicsData& data, std::size_t place, const Collider& collider,
                   Vec3 point) noexcept {
  const std::span<const Matrix> rest = data.skeleton.rest_matrices();
  if (const BoneIndex bone = collider.settings.bone) point = transform_point(rest[bone.value], point);
  const CompactIndex above = data.placed[place].bone;
  return above ? transform_point(inverse(rest[data.skeleton.bone(above).value]), point) : point;
}

std::span<const float> per_rest_scales(const Skeleton& skeleton, Arena& arena) noexcept {
  const auto scales = arena.array<float>(skeleton.bone_count());
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const Vec3 scale = rest_pose(skeleton).scale(CompactIndex(i));
    const CompactIndex parent = skeleton.parent(CompactIndex(i));
    scales[i] = (parent ? scales[parent.value] : 1) *
                (std::fabs(scale.x) + std::fabs(scale.y) + std::fabs(scale.z)) / 3;
  }
  for (float& scale : scales) scale = scale > 1e-12F ? 1 / scale : 1;
  return scales;
}

std::uint16_t find_body(const DynamicsData& data, BoneIndex bone) noexcept {
  const CompactIndex wanted = data.skeleton.compact(bone);
  const auto found = std::ranges::lower_bound(data.bodies, wanted, {}, &Body::bone);
  return found != data.bodies.end() && found->bone == wanted
             ? static_cast<std::uint16_t>(found - data.bodies.begin())
             : none;
}

}  // namespace dynamics

Result<Dynamics> Dynamics::create(const Skeleton& skeleton, const DynamicsSettings& settings,
                                  const Allocator& allocator) noexcept {
  const StandardFloatMode float_mode;
  if (!skeleton) return Error(ErrorCode::bad_argument, "dynamics needs a skeleton");
  if (settings.chains.empty()) return Error(ErrorCode::bad_argument, "dynamics needs at least one chain");
  LISSOM_TRY(dynamics::check_settings(skeleton, settings));
  auto* data = new_definition<DynamicsData>(allocator);
  if (data == nullptr) return out_of_memory();
  Dynamics handle(data);
  data->skeleton = skeleton;
  data->rate = settings.rate;
  data->step = 1 / settings.rate;
  data->max_steps = settings.max_steps;
  data->iterations = settings.iterations;
  data->pose_iterations = settings.pose_iterations;
  data->most_stride =
      math::clamp(std::floor(settings.rate / dynamics::slowest_rate), 1.0F, dynamics::longest_stride);
  data->teleport_distance = settings.teleport_distance;
  data->sleep = settings.sleep;
  data->scale_gravity = settings.scale_gravity;

  Arena temporary(allocator);
  const auto starved = [&] { return data->arena.failed() || temporary.failed(); };
  LISSOM_TRY(dynamics::make_bodies(*data, settings, temporary));
  LISSOM_TRY(dynamics::make_links(*data, settings.links, temporary));
  const auto colliders = dynamics::with_fitted_colliders(*data, settings, temporary);
  if (!colliders) return colliders.error();
  DynamicsSettings complete = settings;
  complete.limits = *colliders;
  dynamics::place_bones(*data, complete, temporary);
  if (!starved() && settings.world) dynamics::find_roots(*data, temporary);
  if (!starved()) dynamics::make_strands(*data, temporary);
  if (!starved()) dynamics::warn_of_contradictions(*data, handle, complete);
  if (starved()) return out_of_memory();
  data->scratch_size = dynamics::kernel_scratch_size(*data) + cache_line;
  data->usual = dynamics::tuning_of(*data, settings.usual_tuning, nullptr);
  dynamics::prepare_usual_constants(*data);
  LISSOM_TRY(dynamics::prepare_warm_up(*data, settings.warm_up, allocator));
  return handle;
}

}  // namespace lissom

#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "dynamics/data.hpp"

namespace lissom {
namespace {

using dynamics::vec3_of;

/// A bone in a pose, for lengths that are metres at the rest pose.
class BoneSpace {
 public:
  BoneSpace(const Skeleton& skeleton, BoneIndex bone, const Matrix& matrix)
      : matrix_(matrix * to_matrix({.scale = dynamics::in_bone_units(skeleton, bone, {1, 1, 1})})) {}

  Vec3 point(Vec3 metres) const { return transform_point(matrix_, metres); }
  Vec3 direction(Vec3 axis) const { return normalized(transform_vector(matrix_, axis)); }
  Transform of(Quat rotation) const { return to_transform(matrix_ * to_matrix({.rotation = rotation})); }
  float size() const {
    return (length(column(matrix_, 0)) + length(column(matrix_, 1)) + length(column(matrix_, 2))) / 3;
  }

 private:
  Matrix matrix_;
};

}  // namespace

std::span<const std::string_view> Dynamics::warnings() const noexcept { return data().warnings.items(); }
std::size_t Dynamics::state_size() const noexcept { return data().state_size; }
std::size_t Dynamics::scratch_size() const noexcept { return data().scratch_size; }
std::size_t Dynamics::body_count() const noexcept { return data().bodies.size(); }
std::size_t Dynamics::limit_count() const noexcept { return data().limits.size(); }

bool Dynamics::step(std::span<const DynamicsJob> jobs, std::span<std::byte> scratch) const noexcept {
  const DynamicsData& own = data();
  const auto usable = [&](const DynamicsJob& job) {
    return job.frame != nullptr && job.state.size() >= own.state_size &&
           reinterpret_cast<std::uintptr_t>(job.state.data()) % alignof(float) == 0;
  };
  if (scratch.size() < own.scratch_size || !std::ranges::all_of(jobs, usable)) return false;
  const StandardFloatMode float_mode;
  const auto address = reinterpret_cast<std::uintptr_t>(scratch.data());
  std::byte* aligned = scratch.data() + (round_up(address, cache_line) - address);
  for (std::size_t first = 0; first < jobs.size(); first += dynamics_batch) {
    dynamics::run_kernel(own, jobs.subspan(first, math::min(dynamics_batch, jobs.size() - first)), aligned);
  }
  return true;
}

bool Dynamics::step(PoseView pose, std::span<std::byte> state, const DynamicsFrame& frame,
                    std::span<std::byte> scratch) const noexcept {
  const DynamicsJob job{pose, state, &frame};
  return step({&job, 1}, scratch);
}

bool Dynamics::asleep(std::span<const std::byte> state) const noexcept {
  if (state.size() < state_size()) return false;
  for (const dynamics::Shape& shape : data().shapes.items()) {
    for (const dynamics::Strand& strand : shape.strands.items()) {
      dynamics::StrandState<float> own{};
      std::memcpy(&own, state.data() + strand.state * sizeof(float), sizeof own);
      if (!(own.calm > dynamics::calm_to_sleep)) return false;
    }
  }
  return true;
}

DebugBody Dynamics::body(std::size_t index, ConstPoseView animated, ConstPoseView simulated,
                         std::span<const float> dials) const noexcept {
  const Skeleton& skeleton = data().skeleton;
  const dynamics::Body& body = data().bodies[index];
  const BoneIndex bone = skeleton.bone(body.bone);
  const Matrix parent = model_matrix(skeleton, simulated, skeleton.parent(body.bone));
  const auto space_in = [&](ConstPoseView pose) {
    const Transform local = (pose.has(body.bone) ? pose : rest_pose(skeleton)).get(body.bone);
    return BoneSpace(skeleton, bone, parent * to_matrix(local));
  };
  const BoneSpace space = space_in(simulated);
  const float cone = body.live[static_cast<int>(dynamics::LiveField::cone)].at(dials);
  return {bone,
          space.point({}),
          space.point(vec3_of(body.record.offset)),
          space.of(body.box_rotation).rotation,
          body.box * space.size(),
          space.point(vec3_of(body.record.start)),
          space.point(vec3_of(body.record.end)),
          body.record.radius * space.size(),
          space_in(animated).direction(vec3_of(body.record.axis)),
          math::min(cone, static_cast<float>(math::pi))};
}

LimitSettings Dynamics::limit(std::size_t index, ConstPoseView animated,
                              std::span<const float> dials) const noexcept {
  const Skeleton& skeleton = data().skeleton;
  LimitSettings limit = data().limits[index].settings;
  const CompactIndex bone = limit.bone ? skeleton.compact(limit.bone) : CompactIndex();
  const BoneSpace space(skeleton, limit.bone, model_matrix(skeleton, animated, bone));
  limit.a = space.point(limit.a);
  limit.b = limit.shape == LimitShape::plane ? space.direction(limit.b) : space.point(limit.b);
  limit.radius = dynamics::Blended{limit.radius, {}}.at(dials) * space.size();
  return limit;
}

Result<LimitSettings> fit_capsule(const Skeleton& skeleton, BoneIndex bone, float thickness) noexcept {
  if (bone.value >= skeleton.bone_count())
    return Error(ErrorCode::bad_argument, "no such bone to fit a capsule to");
  const Bounds& bounds = skeleton.bones()[bone.value].bounds;
  if (bounds.empty()) {
    return Error(ErrorCode::bad_argument, "bone ", dynamics::name_of(skeleton, bone),
                 " moves no vertices, so there is nothing to fit a capsule to");
  }
  const Vec3 scales = dynamics::rest_scales(skeleton, bone);
  const Vec3 centre = (bounds.min + bounds.max) * scales * 0.5F,
             half = (bounds.max - bounds.min) * scales * 0.5F;
  const float longest = std::max({half.x, half.y, half.z});
  const Vec3 axis = half.y == longest ? Vec3{0, 1, 0} : (half.x == longest ? Vec3{1, 0, 0} : Vec3{0, 0, 1});
  const float radius = (half.x + half.y + half.z - longest) / 2;
  const Vec3 reach = axis * (longest - radius);
  return LimitSettings{LimitShape::capsule, bone, centre - reach, centre + reach, radius * thickness};
}

}  // namespace lissom

#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "dynamics/definition/data.hpp"

namespace lissom {
namespace {

using dynamics::vec3_of;

/// A bone in a pose, for lengths that are metres at the rest pose.
class BoneSpace {
 public:
  BoneSpace(const Skeleton& skeleton, BoneIndex bone, std::span<const Matrix> model)
      : matrix_((bone ? model[bone.value] : Matrix()) *
                to_matrix({.scale = dynamics::in_bone_units(skeleton, bone, {1, 1, 1})})) {}

  Vec3 point(Vec3 metres) const { return transform_point(matrix_, metres); }
  Vec3 direction(Vec3 axis) const { return normalized(transform_vector(matrix_, axis)); }
  Transform of(Quat rotation) const { return to_transform(matrix_ * to_matrix({.rotation = rotation})); }
  float size() const {
    return (length(column(matrix_, 0)) + length(column(matrix_, 1)) + length(column(matrix_, 2))) / 3;
  }

 private:
  Matrix matrix_;
};

Quat bend_of(const dynamics::Body& body, std::span<const std::byte> state) {
  dynamics::StateHeader header{};
  dynamics::BodyState<float> own{};
  std::memcpy(&header, state.data(), sizeof header);
  std::memcpy(&own, state.data() + body.state * sizeof(float), sizeof own);
  const auto quat = [](dynamics::Xyzw<float> q) { return Quat{q.x, q.y, q.z, q.w}; };
  const Quat bend = nlerp(quat(own.earlier_bend), quat(own.bend), header.motion.fraction);
  return is_finite(bend) ? bend : Quat{};
}

}  // namespace

std::span<const std::string_view> Dynamics::warnings() const noexcept { return data().warnings.items(); }
std::size_t Dynamics::state_size() const noexcept { return data().state_size; }
std::size_t Dynamics::scratch_size() const noexcept { return data().scratch_size; }
CompactIndex Dynamics::last_bone_read() const noexcept {
  std::uint16_t last = 0;
  for (const dynamics::Body& body : data().bodies) last = math::max(last, body.bone.value);
  for (const dynamics::PlacedBone& placed : data().placed) {
    if (placed.bone) last = math::max(last, placed.bone.value);
  }
  return CompactIndex(last);
}
CompactIndex Dynamics::last_bone_changed() const noexcept { return data().bodies.back().bone; }
bool Dynamics::translates() const noexcept {
  const auto shapes = data().shapes.items();
  return std::any_of(shapes.begin(), shapes.end(),
                     [](const dynamics::Shape& shape) { return shape.slides > 0; });
}

std::size_t Dynamics::body_count() const noexcept { return data().bodies.size(); }
std::size_t Dynamics::limit_count() const noexcept { return data().colliders.size(); }
std::size_t Dynamics::link_count() const noexcept { return data().tie_count; }

bool Dynamics::step(std::span<const DynamicsJob> jobs, std::span<std::byte> scratch) const noexcept {
  const DynamicsData& own = data();
  if (scratch.size() < own.scratch_size) return false;
  std::size_t impulses = 0;
  for (const DynamicsJob& job : jobs) {
    if (job.frame == nullptr || job.state.size() < own.state_size ||
        reinterpret_cast<std::uintptr_t>(job.state.data()) % alignof(double) != 0)
      return false;
    impulses |= job.frame->impulses.size();
  }
  const StandardFloatMode float_mode;
  for (std::size_t i = 0; impulses != 0 && i < jobs.size(); ++i)
    dynamics::apply_impulses(own, jobs[i], scratch.data());
  dynamics::run_kernel(own, jobs, scratch.data());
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

DebugBody Dynamics::body(std::size_t index, std::span<const Matrix> model, std::span<const std::byte> state,
                         std::span<const float> parameters) const noexcept {
  const Skeleton& skeleton = data().skeleton;
  const dynamics::Body& body = data().bodies[index];
  const BoneIndex bone = skeleton.bone(body.bone);
  const BoneSpace space(skeleton, bone, model);
  const Quat bend = state.size() < state_size() ? Quat{} : bend_of(body, state);
  const float cone = body.setting(dynamics::LiveField::cone).at(parameters);
  return {bone,
          space.point({}),
          space.point(vec3_of(body.record.offset)),
          space.of(body.box_rotation).rotation,
          body.box * space.size(),
          space.point(vec3_of(body.record.start)),
          space.point(vec3_of(body.record.end)),
          body.record.radius * space.size(),
          space.direction(rotate(conjugate(bend), vec3_of(body.record.axis))),
          math::min(cone, static_cast<float>(math::pi))};
}

LimitSettings Dynamics::limit(std::size_t index, std::span<const Matrix> model,
                              std::span<const float> parameters) const noexcept {
  const Skeleton& skeleton = data().skeleton;
  LimitSettings collider = data().colliders[index].settings;
  const BoneSpace space(skeleton, collider.bone, model);
  collider.a = space.point(collider.a);
  collider.b = collider.shape == LimitShape::plane ? space.direction(collider.b) : space.point(collider.b);
  collider.radius = dynamics::Blended{collider.radius, {}}.at(parameters) * space.size();
  return collider;
}

std::pair<Vec3, Vec3> Dynamics::link(std::size_t index, std::span<const Matrix> model) const noexcept {
  const auto tip = [&](const dynamics::Body& body) {
    return BoneSpace(data().skeleton, data().skeleton.bone(body.bone), model).point(body.tip);
  };
  const dynamics::Link& link = data().links[index];
  return {tip(data().bodies[link.a]), tip(data().bodies[link.b])};
}

}  // namespace lissom

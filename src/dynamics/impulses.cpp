// Hits and blasts. They are rare, so they change one character's state before the kernel reads it.
#include <cstring>

#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {
namespace {

Quat quat_of(const Xyzw<float>& q) { return {q.x, q.y, q.z, q.w}; }

/// A body's bone, in the simulation's axes.
struct Segment {
  Vec3 origin;
  Quat rotation;
};

/// The body of that bone, or the nearest above it; `none` if there is neither.
std::uint16_t body_struck(const DynamicsData& data, BoneIndex bone) {
  for (; bone.value < data.skeleton.bone_count(); bone = data.skeleton.bones()[bone.value].parent) {
    if (const std::uint16_t body = find_body(data, bone); body != none) return body;
  }
  return none;
}

/// What a body gains from an impulse. The vectors are in the world's axes; `from` runs from the impulse to
/// the bone's origin, and `along` from there to its end.
Vec3 gain_from(const Impulse& impulse, Vec3 from, Vec3 along) {
  const float nearest = math::saturate(-dot(from, along) / math::max(dot(along, along), 1e-12F));
  const float share =
      impulse.radius > 0 ? math::saturate(1 - length(from + along * nearest) / impulse.radius) : 1;
  return (impulse.velocity + normalized(from + along * 0.5F, {}) * impulse.outward) * share;
}

}  // namespace

void apply_impulses(const DynamicsData& data, const DynamicsJob& job, std::byte* scratch) noexcept {
  const auto read = [](auto& record, const std::byte* place) { std::memcpy(&record, place, sizeof record); };
  const auto write = [](const auto& record, std::byte* place) { std::memcpy(place, &record, sizeof record); };
  StateHeader header{};
  read(header, job.state.data());
  const WorldTransform& transform = job.frame->transform;
  const Quat to_world = normalized(transform.rotation) * conjugate(quat_of(header.motion.heading));
  const Vec3 scale = transform.scale;
  const float size = (std::fabs(scale.x) + std::fabs(scale.y) + std::fabs(scale.z)) /
                     (scale.x * scale.y * scale.z < 0 ? -3.0F : 3.0F);
  for (const Impulse& impulse : job.frame->impulses) {
    if (!impulse.is_valid()) continue;
    const std::uint16_t struck = body_struck(data, impulse.bone);
    const Vec3 from{static_cast<float>(transform.position.x - impulse.position.x),
                    static_cast<float>(transform.position.y - impulse.position.y),
                    static_cast<float>(transform.position.z - impulse.position.z)};
    for (const Shape& shape : data.shapes.items()) {
      for (const Strand& strand : shape.strands.items()) {
        std::byte* const start = job.state.data() + strand.state * sizeof(float);
        StrandState<float> whole{};
        read(whole, start);
        for (std::size_t i = 0; whole.started > 0 && i < strand.bodies.size(); ++i) {
          const Body& body = data.bodies[strand.bodies[i]];
          std::byte* const place = job.state.data() + body.state * sizeof(float);
          BodyState<float> own{};
          read(own, place);
          Segment above;
          if (body.parent != none) read(above, scratch + shape.joints[i].parent * sizeof(Segment));
          Segment bone{above.origin + rotate(above.rotation, vec3_of(own.joint)), quat_of(own.rotation)};
          if (body.slides) {
            Vec3 slide;
            read(slide, start + shape.slide_state(shape.joints[i].slide) * sizeof(float));
            bone.origin =
                bone.origin + rotate(above.rotation * quat_of(own.frame), size < 0 ? -slide : slide);
          }
          write(bone, scratch + i * sizeof(Segment));
          if (impulse.bone && strand.bodies[i] != struck) continue;
          const Vec3 gain = gain_from(impulse, from + rotate(to_world, bone.origin),
                                      rotate(to_world * bone.rotation, body.tip * size));
          const Vec3 velocity =
              vec3_of(own.velocity) + rotate(conjugate(to_world), gain) * (data.step * header.motion.stride);
          if (gain == Vec3{} || !is_finite(velocity)) continue;
          own.velocity = record_of(velocity);
          write(own, place);
          whole.calm = whole.quiet = 0;
          write(whole, start);
        }
      }
    }
  }
}

}  // namespace lissom::dynamics

#pragma once
// A lissom ragdoll in Bullet. It knows nothing of the scene, so a game can take it as it is.
#include <btBulletDynamicsCommon.h>

#include <bitset>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "lissom/ragdoll.hpp"

namespace stairs {

inline btVector3 to_bullet(lissom::Vec3 v) { return {v.x, v.y, v.z}; }
inline btQuaternion to_bullet(lissom::Quat q) { return {q.x, q.y, q.z, q.w}; }
inline btTransform to_bullet(const lissom::RigidTransform& frame) {
  return btTransform(to_bullet(frame.rotation), to_bullet(frame.position));
}
inline btTransform to_bullet(const lissom::BodyTransform& body) {
  const auto [x, y, z] = body.position;
  return to_bullet(lissom::RigidTransform{
      {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}, body.rotation});
}

class BulletRagdoll {
 public:
  BulletRagdoll(btDynamicsWorld& world, const lissom::RagdollDescription& description)
      : world_(world), transforms_(description.bodies.size()) {
    for (const lissom::RagdollBody& body : description.bodies) {
      Part& part = parts_.emplace_back(body);
      add_to_world(part, lissom::RagdollMode::kinematic);
      if (body.parent == lissom::RagdollBody::no_parent) continue;
      // In this order of angles the twist is the innermost, as it is in the description.
      auto& joint = part.joint.emplace(parts_[body.parent].body, part.body, to_bullet(body.joint.in_parent),
                                       to_bullet(body.joint.in_child), RO_XYZ);
      joint.setAngularLowerLimit(-to_bullet(body.joint.limits));
      joint.setAngularUpperLimit(to_bullet(body.joint.limits));
      for (int axis = 3; axis < 6; ++axis) joint.enableMotor(axis, true);
      world.addConstraint(&joint);
    }
    for (const auto [a, b] : description.ignored_pairs) parts_[a].ignores[b] = parts_[b].ignores[a] = true;
    for (std::size_t i = 0; i < parts_.size(); ++i) choose_contacts(i);
  }
  BulletRagdoll(const BulletRagdoll&) = delete;
  BulletRagdoll& operator=(const BulletRagdoll&) = delete;
  ~BulletRagdoll() {
    for (Part& part : parts_) {
      if (part.joint) world_.removeConstraint(&*part.joint);
    }
    for (Part& part : parts_) world_.removeRigidBody(&part.body);
  }

  /// The impulse waits for the next step, since the body may be kinematic until then.
  void push(std::size_t body, const btVector3& impulse) { parts_[body].impulse += impulse; }

  /// Once a frame, before the world's steps.
  void set_targets(std::span<const lissom::RagdollTarget> targets, float dt) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      Part& part = parts_[i];
      const lissom::RagdollTarget& target = targets[i];
      const bool was_kinematic = part.target.mode == lissom::RagdollMode::kinematic;
      const bool was_held = part.is_held();
      part.target = target;
      if (was_kinematic) {
        // It starts the frame where the animation was, and with its velocity.
        part.body.setCenterOfMassTransform(target_at(target, dt));
        part.body.setInterpolationWorldTransform(part.body.getWorldTransform());
        part.body.setLinearVelocity(to_bullet(target.velocity));
        part.body.setAngularVelocity(to_bullet(target.angular_velocity));
      }
      if (was_kinematic != (target.mode == lissom::RagdollMode::kinematic) || was_held != part.is_held()) {
        world_.removeRigidBody(&part.body);
        choose_contacts(i);
        add_to_world(part, target.mode);
      }
      part.body.applyCentralImpulse(std::exchange(part.impulse, {0, 0, 0}));
      btVector3 angles;
      btGeneric6DofSpring2Constraint::matrixToEulerXYZ(btMatrix3x3(to_bullet(target.joint_rotation)), angles);
      part.angle_rates = target.has_jumped != 0 || dt == 0 ? btVector3(0, 0, 0) : (angles - part.angles) / dt;
      part.angles = angles;
    }
    for (Part& part : parts_) {
      if (!part.joint) continue;
      part.joint->setEnabled(!part.body.isKinematicObject() ||
                             !part.joint->getRigidBodyA().isKinematicObject());
      part.joint->getFrameOffsetA().setOrigin(to_bullet(part.target.joint_anchor));
    }
  }

  /// Before each of the world's steps. `left` is how much of the frame remains as the step starts.
  void drive(float step, float left) {
    for (Part& part : parts_) {
      const lissom::RagdollTarget& target = part.target;
      if (target.mode == lissom::RagdollMode::kinematic)
        part.body.setWorldTransform(target_at(target, left - step));
      // The velocity at which an implicit spring closes a gap of 1.
      const float omega = SIMD_2_PI * target.frequency;
      const float closing = omega > 0 ? omega / (2 * target.damping_ratio + omega * step) : 0;
      if (target.pin > 0) {
        const btVector3 gap = target_at(target, left).getOrigin() - part.body.getCenterOfMassPosition();
        const btVector3 change = to_bullet(target.velocity) + gap * closing - part.body.getLinearVelocity() -
                                 world_.getGravity() * step;
        part.body.applyCentralImpulse(
            change * (part.mass * btMin(1.0F, target.pin * step / (change.length() + 1e-9F))));
      }
      if (!part.joint) continue;
      part.joint->calculateTransforms();
      const bool is_powered = target.mode == lissom::RagdollMode::powered;
      for (int axis = 0; axis < 3; ++axis) {
        const float gap = part.angles[axis] - part.angle_rates[axis] * left - part.joint->getAngle(axis);
        part.joint->setTargetVelocity(3 + axis, is_powered ? part.angle_rates[axis] + gap * closing : 0);
        part.joint->setMaxMotorForce(3 + axis, is_powered ? target.max_torque : part.friction);
      }
    }
  }

  std::span<const lissom::BodyTransform> transforms() {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const btVector3 at = parts_[i].body.getCenterOfMassPosition();
      const btQuaternion turn = parts_[i].body.getOrientation();
      transforms_[i] = {{at.x(), at.y(), at.z()}, {turn.x(), turn.y(), turn.z(), turn.w()}};
    }
    return transforms_;
  }

  float fastest_speed() const {
    float fastest = 0;
    for (const Part& part : parts_) fastest = btMax(fastest, part.body.getLinearVelocity().length());
    return fastest;
  }

 private:
  struct Part {
    explicit Part(const lissom::RagdollBody& from)
        : shape(from.radius, 2 * from.half_height),
          body(0, nullptr, &shape),
          mass(from.mass),
          friction(0.01F * from.joint.max_torque) {
      body.setDamping(0, 0.3F);
    }
    bool is_held() const { return target.mode == lissom::RagdollMode::kinematic || target.pin > 0; }

    btCapsuleShape shape;
    btRigidBody body;
    std::optional<btGeneric6DofSpring2Constraint> joint;
    float mass, friction;  ///< A limp joint resists a little, so that it comes to rest.
    lissom::RagdollTarget target;
    std::bitset<lissom::max_ragdoll_bodies> ignores;
    btVector3 impulse{0, 0, 0}, angles{0, 0, 0}, angle_rates{0, 0, 0};
  };

  /// Where the animation has the body, `early` seconds before the end of the frame.
  static btTransform target_at(const lissom::RagdollTarget& target, float early) {
    btTransform at = to_bullet(target.transform);
    at.setOrigin(at.getOrigin() - to_bullet(target.velocity) * early);
    at.setRotation(to_bullet(from_rotation_vector(target.angular_velocity * -early)) * at.getRotation());
    return at;
  }

  /// Two bodies that are both held to the animation pass through each other, as they may in a clip.
  void choose_contacts(std::size_t body) {
    Part& part = parts_[body];
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      Part& other = parts_[i];
      const bool passes = part.ignores[i] || (part.is_held() && other.is_held());
      if (i == body || passes != part.body.checkCollideWith(&other.body)) continue;
      part.body.setIgnoreCollisionCheck(&other.body, passes);
      other.body.setIgnoreCollisionCheck(&part.body, passes);
    }
  }

  void add_to_world(Part& part, lissom::RagdollMode mode) {
    const bool is_kinematic = mode == lissom::RagdollMode::kinematic;
    btVector3 inertia;
    part.shape.calculateLocalInertia(part.mass, inertia);
    // A thin limb has so little inertia about its length that the solver would set it spinning.
    inertia.setY(btMax(inertia.y(), inertia.x()));
    part.body.setMassProps(is_kinematic ? 0 : part.mass, is_kinematic ? btVector3(0, 0, 0) : inertia);
    part.body.setCollisionFlags(is_kinematic ? btCollisionObject::CF_KINEMATIC_OBJECT : 0);
    part.body.updateInertiaTensor();
    // A clip may press a foot into the ground, where friction would hold it against its pin.
    part.body.setFriction(part.is_held() ? 0 : 0.6F);
    world_.addRigidBody(&part.body);
    part.body.forceActivationState(DISABLE_DEACTIVATION);
  }

  btDynamicsWorld& world_;
  std::deque<Part> parts_;
  std::vector<lissom::BodyTransform> transforms_;
};

}  // namespace stairs

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>

#include "chains.hpp"

namespace lissom::bench {
namespace {

using Scene = ChainScene;

btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }

/// A cone-twist joint twists about its X axis, which is to point down the chain.
btTransform joint_frame(float height) {
  return btTransform(btQuaternion({0, 0, 1}, -SIMD_HALF_PI), {0, height, 0});
}

class Chains {
 public:
  explicit Chains(std::size_t characters) : characters_(characters) {
    btVector3 inertia;
    box_.calculateLocalInertia(1, inertia);
    for (std::size_t character = 0; character < characters; ++character) {
      const btVector3 anchor = to_bullet(Scene::place(character, 0));
      btRigidBody* parent = &anchors_.emplace_back(0, nullptr, &box_);
      parent->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
      parent->getWorldTransform().setOrigin(anchor);
      for (std::size_t i = 0; i < Scene::links; ++i) {
        btRigidBody& body = bodies_.emplace_back(1, nullptr, &box_, inertia);
        const float depth = (static_cast<float>(i) + 0.5F) * Scene::link;
        body.setCenterOfMassTransform(
            btTransform(btQuaternion::getIdentity(), anchor - btVector3(0, depth, 0)));
        body.setLinearVelocity((to_bullet(Scene::place(character, 1)) - anchor) / frame_seconds);
        body.setDamping(Scene::damping, Scene::damping);
        body.setGravity({0, -9.81F, 0});
        body.setFlags(0);  // No gyroscopic forces.
        btConeTwistConstraint& joint = joints_.emplace_back(
            *parent, body, joint_frame(i == 0 ? 0 : -Scene::link / 2), joint_frame(Scene::link / 2));
        joint.setLimit(btRadians(Scene::cone_degrees), btRadians(Scene::cone_degrees),
                       -1);  // The twist is free.
        for (std::size_t ball = 0; ball < std::size(Scene::balls); ++ball) {
          manifolds_.emplace_back(&body, &anchors_.back(), 0, margin, margin);
        }
        objects_.push_back(&body);
        constraints_.push_back(&joint);
        parent = &body;
      }
    }
    info_.m_timeStep = frame_seconds;
    info_.m_numIterations = 10;
  }

  void step() {
    ++frame_;
    for (std::size_t character = 0; character < characters_; ++character) step(character);
  }

  Vec3 tip() const {
    const btVector3 tip = bodies_[Scene::links - 1].getWorldTransform() * btVector3(0, -Scene::link / 2, 0) -
                          anchors_[0].getWorldTransform().getOrigin();
    return {tip.x(), tip.y(), tip.z()};
  }

 private:
  static constexpr float margin = 0.02F;

  /// Keeps the last frame's impulse, for warm starting.
  static bool touch(btPersistentManifold& manifold, const btRigidBody& body, const btVector3& anchor,
                    const Scene::Ball& ball) {
    const btVector3 center = anchor + to_bullet(ball.center);
    const btVector3 axis = body.getWorldTransform().getBasis().getColumn(1),
                    middle = body.getWorldTransform().getOrigin();
    const btVector3 nearest =
        middle + axis * btClamped(axis.dot(center - middle), -Scene::link / 2, Scene::link / 2);
    const float distance = nearest.distance(center), gap = distance - ball.radius - Scene::thickness / 2;
    if (gap > margin) {
      manifold.setNumContacts(0);
      return false;
    }
    if (manifold.getNumContacts() == 0)
      manifold.addManifoldPoint(btManifoldPoint({0, 0, 0}, {0, 0, 0}, {0, 0, 0}, gap));
    btManifoldPoint& point = manifold.getContactPoint(0);
    point.m_normalWorldOnB = (nearest - center) / distance;
    point.m_positionWorldOnB = center + point.m_normalWorldOnB * ball.radius;
    point.m_positionWorldOnA = point.m_positionWorldOnB + point.m_normalWorldOnB * gap;
    point.m_distance1 = gap;
    return true;
  }

  /// Each chain is an island of its own, as it would be in Bullet's world.
  void step(std::size_t character) {
    const std::size_t first = character * Scene::links;
    btRigidBody& anchor = anchors_[character];
    const btVector3 from = anchor.getWorldTransform().getOrigin(),
                    to = to_bullet(Scene::place(character, frame_));
    anchor.setLinearVelocity((to - from) / frame_seconds);
    btPersistentManifold* touching[Scene::links * std::size(Scene::balls)];
    int count = 0;
    for (std::size_t i = first; i < first + Scene::links; ++i) {
      bodies_[i].applyGravity();
      bodies_[i].applyDamping(frame_seconds);
      for (std::size_t ball = 0; ball < std::size(Scene::balls); ++ball) {
        btPersistentManifold& manifold = manifolds_[i * std::size(Scene::balls) + ball];
        if (touch(manifold, bodies_[i], from, Scene::balls[ball])) touching[count++] = &manifold;
      }
    }
    solver_.solveGroup(&objects_[first], Scene::links, touching, count, &constraints_[first], Scene::links,
                       info_, nullptr, nullptr);
    anchor.getWorldTransform().setOrigin(to);
    for (std::size_t i = first; i < first + Scene::links; ++i) {
      btTransform next;
      bodies_[i].predictIntegratedTransform(frame_seconds, next);
      bodies_[i].proceedToTransform(next);
      bodies_[i].clearForces();
    }
  }

  std::size_t characters_, frame_ = 0;
  btBoxShape box_{btVector3(Scene::thickness, Scene::link, Scene::thickness) / 2};
  std::deque<btRigidBody> anchors_, bodies_;
  std::deque<btConeTwistConstraint> joints_;
  std::deque<btPersistentManifold> manifolds_;
  std::vector<btCollisionObject*> objects_;
  std::vector<btTypedConstraint*> constraints_;
  btSequentialImpulseConstraintSolver solver_;
  btContactSolverInfo info_;
};

}  // namespace

PeerChains bullet_chains(std::size_t characters) {
  const auto chains = std::make_shared<Chains>(characters);
  return {[chains] { chains->step(); }, [chains] { return chains->tip(); }};
}

}  // namespace lissom::bench

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>

#include "skirt.hpp"

namespace lissom::bench {
namespace {

btVector3 bullet_vector(Vec3 v) { return {v.x, v.y, v.z}; }
btTransform bullet_transform(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  return btTransform(btQuaternion(x, y, z, w), bullet_vector(transform.translation));
}

/// One character's, which is one island. A link is a contact between two tips, the cheapest constraint that
/// Bullet has. A thigh that touches a link pushes the nearer of its bodies.
class BulletSkirt {
 public:
  explicit BulletSkirt(std::size_t character) : character_(character) {
    constexpr float link = ChainScene::link;
    const btVector3 place = bullet_vector(ChainScene::place(character, 0));
    for (std::size_t i = 0; i < 3; ++i) {
      btRigidBody& mover = movers_.emplace_back(0, nullptr, &box_);
      mover.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
      mover.setWorldTransform(mover_at(i, 0));
    }
    btVector3 inertia;
    box_.calculateLocalInertia(1, inertia);
    // A cone-twist joint twists about its X axis, which is to point down the chain.
    const btQuaternion down({0, 0, 1}, -SIMD_HALF_PI);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = i % SkirtScene::rows;
      const btTransform root = bullet_transform(SkirtScene::root(i / SkirtScene::rows));
      const btTransform below(btQuaternion::getIdentity(), {0, -(static_cast<float>(row) + 0.5F) * link, 0});
      btRigidBody& body = bodies_.emplace_back(1, nullptr, &box_, inertia);
      body.setCenterOfMassTransform(mover_at(0, 0) * root * below);
      body.setLinearVelocity((bullet_vector(ChainScene::place(character, 1)) - place) / frame_seconds);
      body.setDamping(ChainScene::damping, ChainScene::damping);
      body.setGravity({0, -9.81F, 0});
      body.setFlags(0);  // No gyroscopic forces.
      btConeTwistConstraint& joint =
          joints_.emplace_back(row == 0 ? movers_[0] : bodies_[i - 1], body,
                               row == 0 ? root * btTransform(down) : btTransform(down, {0, -link / 2, 0}),
                               btTransform(down, {0, link / 2, 0}));
      joint.setLimit(btRadians(ChainScene::cone_degrees), btRadians(ChainScene::cone_degrees), -1);
      objects_.push_back(&body);
      constraints_.push_back(&joint);
    }
    for (std::size_t i = 0; i < count; ++i) {
      lengths_[i] = end_of(i, -1).distance(end_of(neighbour(i), -1));
      manifolds_.emplace_back(&bodies_[i], &bodies_[neighbour(i)], 0, margin, margin);
      for (std::size_t contact = 0; contact < 4; ++contact)
        manifolds_.emplace_back(&bodies_[i], &movers_[1 + contact / 2], 0, margin, margin);
    }
  }

  void step(btSequentialImpulseConstraintSolver& solver, const btContactSolverInfo& info, std::size_t frame) {
    btTransform next[3];
    for (std::size_t i = 0; i < 3; ++i) {
      next[i] = mover_at(i, frame);
      btVector3 velocity, spin;
      btTransformUtil::calculateVelocity(movers_[i].getWorldTransform(), next[i], frame_seconds, velocity,
                                         spin);
      movers_[i].setLinearVelocity(velocity);
      movers_[i].setAngularVelocity(spin);
    }
    touching_.clear();
    for (std::size_t i = 0; i < count; ++i) {
      bodies_[i].applyGravity();
      bodies_[i].applyDamping(frame_seconds);
      find_contacts(i);
    }
    solver.solveGroup(objects_.data(), count, touching_.data(), static_cast<int>(touching_.size()),
                      constraints_.data(), count, info, nullptr, nullptr);
    for (std::size_t i = 0; i < 3; ++i) movers_[i].setWorldTransform(next[i]);
    for (btRigidBody& body : bodies_) {
      btTransform moved;
      body.predictIntegratedTransform(frame_seconds, moved);
      body.proceedToTransform(moved);
      body.clearForces();
    }
  }

  Vec3 tip() const {
    const btVector3 tip = end_of(SkirtScene::rows - 1, -1) - movers_[0].getWorldTransform().getOrigin();
    return {tip.x(), tip.y(), tip.z()};
  }

 private:
  static constexpr std::size_t count = SkirtScene::strands * SkirtScene::rows;
  static constexpr float margin = 0.02F;

  static std::size_t neighbour(std::size_t body) { return (body + SkirtScene::rows) % count; }
  btVector3 end_of(std::size_t body, float side) const {
    return bodies_[body].getWorldTransform() * btVector3(0, side * ChainScene::link / 2, 0);
  }
  /// The hips, and then the thighs.
  btTransform mover_at(std::size_t index, std::size_t frame) const {
    const btTransform hips(btQuaternion::getIdentity(), bullet_vector(ChainScene::place(character_, frame)));
    return index == 0 ? hips : hips * bullet_transform(SkirtScene::thigh(index - 1, character_, frame));
  }

  /// Keeps the last frame's impulse, for warm starting.
  void set_contact(btPersistentManifold& manifold, float gap, const btVector3& on_a, const btVector3& on_b,
                   const btVector3& normal) {
    if (gap > margin) return manifold.setNumContacts(0);
    if (manifold.getNumContacts() == 0)
      manifold.addManifoldPoint(btManifoldPoint({0, 0, 0}, {0, 0, 0}, {0, 0, 0}, gap));
    btManifoldPoint& point = manifold.getContactPoint(0);
    point.m_normalWorldOnB = normal;
    point.m_positionWorldOnA = on_a;
    point.m_positionWorldOnB = on_b;
    point.m_distance1 = gap;
    touching_.push_back(&manifold);
  }

  void find_contacts(std::size_t body) {
    const btVector3 tip = end_of(body, -1), other = end_of(neighbour(body), -1);
    const float length = tip.distance(other);
    const float to_taut = lengths_[body] * (1 + SkirtScene::stretch) - length,
                to_squeezed = length - lengths_[body] * (1 - SkirtScene::squeeze);
    set_contact(manifolds_[5 * body], btMin(to_taut, to_squeezed), tip, other,
                (other - tip) / (to_taut < to_squeezed ? length : -length));
    for (std::size_t contact = 0; contact < 4; ++contact) {
      const bool is_link = contact % 2 == 1;
      const btRigidBody& thigh = movers_[1 + contact / 2];
      const btVector3 hip = thigh.getWorldTransform().getOrigin(),
                      axis = thigh.getWorldTransform().getBasis().getColumn(1) * -SkirtScene::thigh_length;
      const btVector3 along = (is_link ? other : end_of(body, 1)) - tip;
      const auto share = [](const btVector3& from, const btVector3& segment) {
        return btClamped(from.dot(segment) / segment.length2(), 0.0F, 1.0F);
      };
      const float at = share(hip + axis * share(tip + along / 2 - hip, axis) - tip, along);
      const btVector3 nearest = tip + along * at, center = hip + axis * share(nearest - hip, axis);
      const float distance = nearest.distance(center);
      const btVector3 normal = (nearest - center) / distance;
      btPersistentManifold& manifold = manifolds_[5 * body + 1 + contact];
      manifold.setBodies(&bodies_[is_link && at > 0.5F ? neighbour(body) : body], &thigh);
      set_contact(manifold, distance - SkirtScene::thigh_radius - ChainScene::thickness / 2,
                  is_link ? (at > 0.5F ? other : tip) : nearest, center + normal * SkirtScene::thigh_radius,
                  normal);
    }
  }

  std::size_t character_;
  btBoxShape box_{btVector3(ChainScene::thickness, ChainScene::link, ChainScene::thickness) / 2};
  std::deque<btRigidBody> movers_, bodies_;
  std::deque<btConeTwistConstraint> joints_;
  std::deque<btPersistentManifold>
      manifolds_;  ///< For each body: its link, and it and its link on each thigh.
  std::vector<btCollisionObject*> objects_;
  std::vector<btTypedConstraint*> constraints_;
  std::vector<btPersistentManifold*> touching_;
  float lengths_[count]{};
};

struct BulletSkirts {
  std::deque<BulletSkirt> skirts;
  btSequentialImpulseConstraintSolver solver;
  btContactSolverInfo info;
  std::size_t frame = 0;
};

}  // namespace

PeerChains bullet_skirts(std::size_t characters) {
  const auto all = std::make_shared<BulletSkirts>();
  for (std::size_t i = 0; i < characters; ++i) all->skirts.emplace_back(i);
  all->info.m_timeStep = frame_seconds;
  all->info.m_numIterations = 10;
  const auto step = [all] {
    ++all->frame;
    for (BulletSkirt& skirt : all->skirts) skirt.step(all->solver, all->info, all->frame);
  };
  return {step, [all] { return all->skirts[0].tip(); }};
}

}  // namespace lissom::bench

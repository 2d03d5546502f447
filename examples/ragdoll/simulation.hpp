#pragma once
// A Bullet world of boxes, with one character in it.
#include "../must.hpp"
#include "bullet_ragdoll.hpp"
#include "lissom/crowd.hpp"

namespace stairs {

class Level {
 public:
  explicit Level(std::span<const lissom::Bounds> boxes) {
    world.setGravity({0, -9.81F, 0});
    world.getSolverInfo().m_numIterations = 20;
    for (const lissom::Bounds& box : boxes) {
      btRigidBody& body =
          bodies_.emplace_back(0, nullptr, &shapes_.emplace_back(to_bullet((box.max - box.min) * 0.5F)));
      body.getWorldTransform().setOrigin(to_bullet((box.min + box.max) * 0.5F));
      body.setFriction(0.3F);  // Polished stone, so she slides clear of the stairs.
      world.addRigidBody(&body);
    }
  }

 private:
  std::deque<btBoxShape> shapes_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;

 public:
  btDiscreteDynamicsWorld world{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

struct Simulation {
  Simulation(const lissom::Graph& graph, std::span<const lissom::Bounds> boxes)
      : level(boxes),
        hero(must(crowd.spawn(graph))),
        description(must(lissom::ragdoll_of(graph))),
        ragdoll(level.world, description),
        targets(description.bodies.size()) {}

  /// The animation gives targets, Bullet steps, and its answer is in the same frame's pose.
  void tick(float dt) {
    constexpr int steps = 4;
    must(crowd.begin(dt));
    must(crowd.evaluate_to_barrier());
    must(lissom::ragdoll_targets(hero, targets));
    ragdoll.set_targets(targets, dt);
    for (int left = steps; left > 0; --left) {
      ragdoll.drive(dt / steps, dt * static_cast<float>(left) / steps);
      level.world.stepSimulation(dt / steps, 0);
    }
    must(lissom::set_ragdoll_pose(hero, ragdoll.transforms()));
    must(crowd.evaluate());
    must(crowd.finish());
  }

  Level level;
  lissom::Crowd crowd = must(lissom::Crowd::create());
  lissom::Character hero;
  lissom::RagdollDescription description;
  BulletRagdoll ragdoll;
  std::vector<lissom::RagdollTarget> targets;
};

}  // namespace stairs

#pragma once
// The game: she runs along a landing, is hit in the back, staggers, falls down the stairs and gets up.
#include "simulation.hpp"

namespace stairs {

inline constexpr int step_count = 8;
inline constexpr float rise = 0.2F, tread = 0.27F, landing_height = step_count * rise;

/// The floor, the landing, and the stairs that lead down from it at a Z of 0.
inline std::vector<lissom::Bounds> make_boxes() {
  std::vector<lissom::Bounds> boxes{{{-4, -1, -9}, {4, 0, 9}}, {{-2, 0, -9}, {2, landing_height, 0}}};
  for (int step = 1; step < step_count; ++step) {
    const auto down = static_cast<float>(step);
    boxes.push_back({{-2, 0, (down - 1) * tread}, {2, landing_height - down * rise, down * tread}});
  }
  return boxes;
}

class Fall {
 public:
  enum Phase : std::uint8_t { running, staggering, falling, getting_up, standing };
  static constexpr const char* phase_names[] = {"running", "staggering", "falling", "getting up", "standing"};

  /// `blow` is the change in velocity that the hit would give her whole mass.
  explicit Fall(const lissom::Graph& graph, lissom::Vec3 blow = {0.4F, 0, 1.2F})
      : simulation(graph, make_boxes()), blow_(blow) {
    std::vector<lissom::WorldCollider> colliders;
    for (const auto& [low, high] : make_boxes()) {
      const lissom::Vec3 centre = (low + high) * 0.5F;
      colliders.push_back(lissom::WorldCollider::box({centre.x, centre.y, centre.z}, high - low));
    }
    must(simulation.crowd.set_world(colliders));  // For her hair and her cape.
    must(hero().teleport({{0, landing_height, -8}}));
  }

  void tick(float dt) {
    seconds += dt;
    if (phase == running) {
      run(4, dt);
      if (hero().transform().position.z > -2.4F) take_hit();
    } else if (phase == staggering) {
      run(2.6F, dt);
      if (hero().transform().position.z > -0.5F) collapse();
    } else if (phase == falling) {
      fall(dt);
    } else if (phase == getting_up && !must(hero().montage(get_up_clip)).playing) {
      enter(standing);
    }
    simulation.tick(dt);
  }

  lissom::Character& hero() { return simulation.hero; }

  Simulation simulation;
  Phase phase = running;
  float seconds = 0;  ///< In this phase.
  std::string_view get_up_clip;

 private:
  void enter(Phase next) {
    phase = next;
    seconds = 0;
  }

  void run(float speed, float dt) {
    speed_ = lissom::math::clamp(speed, speed_ - 3 * dt, speed_ + 8 * dt);
    must(hero().set("speed", speed_));
    must(hero().set_transform(moved(hero().transform(), {{0, 0, speed_ * dt}})));
  }

  /// Weak pins keep her legs under her. Above the waist only the joints' motors hold her, and one arm flails.
  void take_hit() {
    using enum lissom::RagdollMode;
    const lissom::Skeleton& skeleton = hero().graph().skeleton();
    must(drive_ragdoll(hero(), {}, {.mode = powered, .frequency = 6, .pin = 60}, 0));
    must(drive_ragdoll(hero(), must(skeleton.find("spine")),
                       {.mode = powered, .frequency = 1, .strength = 0.25F, .pin = 0}, 0));
    must(drive_ragdoll(hero(), must(skeleton.find("upper_arm_r")), {.mode = limp}, 0));
    simulation.ragdoll.push(body_of(must(skeleton.find("chest"))), to_bullet(blow_) * total_mass());
    enter(staggering);
  }

  void collapse() {
    must(drive_ragdoll(hero(), {}, {.mode = lissom::RagdollMode::limp}));
    must(hero().set("speed", 0));
    enter(falling);
  }

  void fall(float dt) {
    const lissom::RagdollPosture posture = must(ragdoll_posture(hero()));
    must(hero().set_transform(posture.root));
    still_for_ = simulation.ragdoll.fastest_speed() < 0.15F ? still_for_ + dt : 0;
    if (still_for_ < 0.4F) return;
    get_up_clip = posture.face_up > 0 ? "face_up" : "face_down";
    must(get_up(hero(), get_up_clip, posture.root.position.y));
    enter(getting_up);
  }

  std::size_t body_of(lissom::BoneIndex bone) const {
    std::size_t body = 0;
    while (simulation.description.bodies[body].bone != bone) ++body;
    return body;
  }

  float total_mass() const {
    float total = 0;
    for (const lissom::RagdollBody& body : simulation.description.bodies) total += body.mass;
    return total;
  }

  lissom::Vec3 blow_;
  float speed_ = 0, still_for_ = 0;
};

}  // namespace stairs

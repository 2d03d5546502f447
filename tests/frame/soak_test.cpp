// Everything at once, at random. LISSOM_SOAK sets the number of character-frames.
#include <algorithm>

#include "counting_allocator.hpp"
#include "hero.hpp"
#include "lissom/network.hpp"
#include "lissom/ragdoll.hpp"

namespace lissom::test {
namespace {

/// By source and name: spans that are open and montages that have yet to end.
using Debts = std::map<std::string, int>;

struct Actor {
  Character character;
  Debts debts, saved_debts;
  std::vector<std::byte> saved;
  Graph saved_graph;
  Character remote;  ///< Some have a copy that plays their packets.
  std::uint32_t acknowledged = 0;
};

class Soak {
 public:
  explicit Soak(const Allocator& allocator) : crowd_(must(Crowd::create({on_threads(3), allocator}))) {
    std::string edited = hero_keys();
    edited.replace(edited.find("speed - 1"), 9, "speed / 3");
    graphs_ = {must(load_graph("tests/data/every_node.json")), hero_rig().graph(hero_keys()),
               hero_rig().graph(edited)};
    // The crowd keeps the room that these need.
    start_again();
    must(crowd_.set_world(colliders(most_colliders)));
    for (Actor& actor : actors_) must(actor.character.set_pose_sharing());
    start_again();
  }

  void start_again() {
    for (std::size_t i = 0; i < std::size(actors_); ++i)
      actors_[i] = {must(crowd_.spawn(graphs_[i % graphs_.size()], {.apply_root_motion = i % 2 == 0}))};
  }

  std::size_t frame() {
    for (Actor& actor : actors_) disturb(actor);
    if (one_in(30)) must(crowd_.set_world(colliders(random_() % most_colliders)));
    const float dt = one_in(50) ? uniform(0, 10) : one_in(20) ? 0 : uniform(0.001F, 0.05F);
    const FrameOptions options{.poses = !one_in(30)};
    if (one_in(2)) {
      must(crowd_.tick(dt, options));
    } else {
      must(crowd_.begin(dt, options));
      if (one_in(2)) must(crowd_.update());
      if (one_in(2)) {
        must(crowd_.evaluate_to_barrier());
        for (Actor& actor : actors_) throw_ragdoll(actor.character);
      }
      must(crowd_.evaluate());
      must(crowd_.finish());
    }
    for (Actor& actor : actors_) {
      check(actor);
      replicate(actor, dt);
    }
    return std::size(actors_);
  }

  /// With nothing left to play them, all spans and montages have to end.
  void settle_debts() {
    const Graph bare = Rig().graph(R"("output": "a", "nodes": {"a": {"type": "rest"}})");
    for (Actor& actor : actors_) {
      hang_up(actor);
      must(actor.character.reload(bare));
      run(actor.character, 1);
      check(actor);
      for (const auto& [name, owed] : actor.debts) ASSERT_EQ(owed, 0) << name;
    }
  }

 private:
  static constexpr std::size_t most_colliders = 20;

  bool one_in(unsigned odds) { return random_() % odds == 0; }
  float uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() % 10001) / 10000;
  }
  float number() { return one_in(40) ? uniform(-1e9F, 1e9F) : one_in(3) ? 0 : uniform(-1, 5); }
  Vec3 vector() { return {number(), number(), number()}; }

  std::vector<WorldCollider> colliders(std::size_t count) {
    std::vector<WorldCollider> list;
    while (list.size() < count) {
      const WorldPoint at{uniform(-1, 5), uniform(0, 2), uniform(-1, 5)};
      const float size = uniform(0.01F, 2);
      const WorldCollider shapes[] = {WorldCollider::plane({0, at.y - 1, 0}, y_axis),
                                      WorldCollider::sphere(at, size),
                                      WorldCollider::capsule(at, {0, 1, 0}, size / 4),
                                      WorldCollider::box(at, {size, 1, 1}, turn(y_axis, uniform(0, 360)))};
      list.push_back(shapes[random_() % std::size(shapes)]);
    }
    return list;
  }

  void disturb(Actor& actor) {
    Character& character = actor.character;
    if (one_in(20) && !actor.saved.empty() &&
        actor.saved_graph.fingerprint() == character.graph().fingerprint()) {
      must(character.restore(actor.saved, one_in(2) ? 0 : uniform(0, 0.5F)));
      actor.debts = actor.saved_debts;
      if (one_in(2)) must(character.compute_pose());
    }
    if (one_in(500))
      actor = {must(crowd_.spawn(graphs_[random_() % graphs_.size()], {.max_events = 1 + random_() % 8}))};
    if (one_in(100)) {
      hang_up(actor);
      must(character.reload(graphs_[random_() % graphs_.size()]));
    }

    const Graph& graph = character.graph();
    const ParameterId parameter(random_() % graph.parameters().size());
    if (one_in(3))
      must(graph.parameters()[parameter.value].type == ParameterType::vector
               ? character.set(parameter, vector())
               : character.set(parameter, number()));
    const std::string montage(graph.montages()[random_() % graph.montages().size()]);
    if (one_in(25)) {
      must(character.play(montage, {.rate = uniform(-2, 3), .blend_in = uniform(-0.2F, 0.5F)}));
      ++actor.debts[montage];
    }
    if (one_in(80)) must(character.stop(montage));
    if (one_in(40)) character.set_lod(random_() % 4);
    if (one_in(60)) character.set_visible(!one_in(3));
    if (one_in(200)) character.set_out_of_sight(static_cast<OutOfSight>(random_() % 5));
    if (one_in(200)) character.set_root_motion_mode(static_cast<RootMotionMode>(random_() % 4));
    if (one_in(90))
      must(character.set_update_rate({1 + static_cast<int>(random_() % 4), UpdateRate::spread, one_in(2)}));
    if (one_in(90)) must(character.teleport_by(vector()));
    if (one_in(90)) must(character.set_wind(vector()));
    if (one_in(90)) must(character.add_impulse({.velocity = {uniform(-50, 50)}, .outward = uniform(0, 50)}));
    if (one_in(90))
      must(character.set_transform({{number(), 0, number()},
                                    turn(y_axis, number()),
                                    Vec3{one_in(4) ? -1.0F : 1.0F, 1, 1} * uniform(0, 3)}));
    if (one_in(200)) must(character.set_world(colliders(random_() % most_colliders)));
    if (one_in(300)) must(character.set_pose_sharing({one_in(2) ? 0 : uniform(0.01F, 0.2F)}));
    if (one_in(60)) must(character.remaining_motion(montage));
    throw_ragdoll(character);
  }

  static void hang_up(Actor& actor) {
    if (actor.remote) must(stop_replicating(actor.character));
    actor.remote = {};
    actor.acknowledged = 0;
  }

  /// The link loses a third of what is sent.
  void replicate(Actor& actor, float dt) {
    if (!actor.remote) {
      if (!one_in(600)) return;
      actor.remote = must(Character::create(actor.character.graph()));
      must(start_sending(actor.character, {.transform = one_in(2)}));
      must(start_receiving(actor.remote));
      return;
    }
    std::vector<std::byte> packet(must(replication_status(actor.character)).max_packet_size);
    packet.resize(must(write_packet(actor.character, actor.acknowledged, packet)));
    if (!one_in(3)) actor.acknowledged = must(read_packet(actor.remote, packet));
    must(actor.remote.tick(dt));
    check_pose(actor.remote);
  }

  /// Stands in for a physics engine, with bodies that stray from their targets.
  void throw_ragdoll(Character& character) {
    const Result<RagdollDescription> found = ragdoll_of(character.graph());
    if (!found) return;
    const RagdollDescription& ragdoll = *found;
    if (one_in(30))
      must(drive_ragdoll(character, ragdoll.bodies[random_() % ragdoll.bodies.size()].bone,
                         {static_cast<RagdollMode>(random_() % 3), uniform(0, 1)}, uniform(0, 0.5F)));
    std::vector<RagdollTarget> targets(ragdoll.bodies.size());
    must(ragdoll_targets(character, targets));
    std::vector<BodyTransform> bodies;
    bodies.reserve(targets.size());
    for (const RagdollTarget& target : targets)
      bodies.push_back(
          {target.transform.position, turn(y_axis, uniform(0, 360)) * target.transform.rotation});
    must(set_ragdoll_pose(character, bodies));
  }

  static void check_pose(const Character& character) {
    if (!std::ranges::all_of(character.model_pose(), [](const Matrix& bone) { return is_finite(bone); }) ||
        !std::ranges::all_of(character.curves(), [](float value) { return std::isfinite(value); })) {
      throw std::runtime_error("a pose is not finite");
    }
  }

  void check(Actor& actor) {
    const Character& character = actor.character;
    check_pose(character);
    for (const Event& event : character.events()) {
      if (event.name.starts_with("@montage")) --actor.debts[std::string(event.source)];
      if (event.phase == EventPhase::instant) continue;
      int& open = actor.debts[std::string(event.source) + "/" + std::string(event.name)];
      open += event.phase == EventPhase::begin ? 1 : -1;
      if (open < 0) throw std::runtime_error("a span ended that had not begun");
    }
    if (!one_in(30)) return;
    actor.saved = snapshot(character);
    actor.saved_debts = actor.debts;
    actor.saved_graph = character.graph();
  }

  std::mt19937 random_{1};
  std::vector<Graph> graphs_;
  Crowd crowd_;
  Actor actors_[64];
};

TEST(Soak, PosesStayFiniteEverythingEndsAndMemoryIsFlat) {
  const char* wanted = std::getenv("LISSOM_SOAK");
  const std::size_t total = wanted != nullptr ? std::stoull(wanted) : 30'000;
  CountingAllocator counter;
  Soak soak(counter.get());
  const std::size_t at_first = counter.held;
  for (std::size_t done = 0; done < total;) {
    for (int i = 0; i < 2000 && done < total; ++i) done += soak.frame();
    soak.settle_debts();
    soak.start_again();
    // Spawning beside a full crowd has made its list of members longer.
    ASSERT_LE(counter.held, at_first + 1024) << done;
  }
}

}  // namespace
}  // namespace lissom::test

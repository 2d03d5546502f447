// The same game, played in each convention, gives the same state and the same motion, converted.
#include <random>

#include "convention/hosts.hpp"
#include "graph/compile/compile.hpp"
#include "lissom/pose_layout.hpp"
#include "lissom/script.hpp"

namespace lissom::test {
namespace {

struct Shapes final : Inspector {
  void shape(const DebugShape& one) override { all.push_back(one); }
  std::vector<DebugShape> all;
};

/// A crowd that fills the lanes of a vector and leaves one over, and a game that drives it in a host's terms.
class Game {
 public:
  Game(const Host& host, std::span<const std::byte> pack, bool moves_itself)
      : host_(host), graph(host.load(pack)) {
    for (std::vector<Matrix>& palette : palettes) {
      Character& character = characters.emplace_back(
          must(crowd_.spawn(graph, {.local_pose = true, .trace = true, .apply_root_motion = moves_itself})));
      palette.resize(graph.skeleton().skins()[0].joints.size());
      must(character.set_skin_target(0, palette));
    }
  }

  void improvise(int frame) {
    for (Character& character : characters) {
      const Vec3 place{0.25F, 0.125F, static_cast<float>(frame) / 32};
      const WorldTransform transform{host_.place(place),
                                     host_.rotation(turn(normalized(Vec3{0.1F, 1, 0.05F}), frame + 1)),
                                     host_.scale({1, 1.125F, 1.25F})};
      if (frame < 40) must(character.set_transform(transform));
      for (std::size_t i = 0; frame % 12 == 3 && i < graph.parameters().size(); ++i)
        set_at_random(character, ParameterId(i));
      if (frame == 5) surround(character);
      if (frame % 20 == 6 && !graph.montages().empty())
        must(character.play(graph.montages()[frame / 20 % graph.montages().size()]));
      if (frame == 45) must(character.teleport_by(host_.point({1, 0.5F, -2})));
      if (frame == 30)
        must(character.set_update_rate({.every = 3, .offset = 1, .interpolate = random_() % 2 == 0}));
      if (frame == 50) character.set_lod(1);
    }
    const WorldCollider floor[] = {
        WorldCollider::plane(host_.place({0, 1.25F, -0.25F}), host_.direction({0, 0.5F, 1}))};
    if (frame == 8) must(crowd_.set_world(floor));
  }

  void tick(bool in_steps) {
    if (!in_steps) return must(crowd_.tick(1.0F / 60));
    must(crowd_.begin(1.0F / 60));
    must(crowd_.evaluate_to_barrier());
    barrier.assign(characters[0].barrier_pose().begin(), characters[0].barrier_pose().end());
    must(crowd_.evaluate());
    must(crowd_.finish());
  }

 private:
  /// Multiples of a sixty-fourth are exact in centimetres too, so the state must come out with the same bits.
  float number() { return static_cast<float>(random_() % 128 + 1) / 64; }
  Vec3 vector() { return {number() - 1.125F, number(), number()}; }

  void set_at_random(Character& character, ParameterId id) {
    const ParameterInfo& info = graph.parameters()[id.value];
    if (info.type == ParameterType::rotation)
      return character.set_rotation(id, host_.rotation(turn(normalized(vector()), 40)));
    std::vector<float> values;
    while (values.size() < info.value_count()) {
      const Quantity quantity = info.quantity;
      if (info.type == ParameterType::vector || info.type == ParameterType::vectors) {
        const Vec3 own = vector();
        const Vec3 given = quantity == Quantity::length      ? host_.point(own)
                           : quantity == Quantity::direction ? host_.direction(own)
                           : quantity == Quantity::scale     ? host_.scale(own)
                                                             : own;
        values.insert(values.end(), {given.x, given.y, given.z});
      } else {
        values.push_back(number() * (quantity == Quantity::length  ? host_.unit
                                     : quantity == Quantity::angle ? host_.angle(1)
                                                                   : 1));
      }
    }
    must(character.set_values(id, values));
    if (info.type >= ParameterType::vector) {
      EXPECT_TRUE(std::ranges::equal(character.values(id), values)) << info.name;
    }
  }

  void surround(Character& character) {
    must(character.set_wind(host_.point(vector())));
    must(character.add_impulse({host_.place(vector()), host_.point(vector()), host_.unit, 4 * host_.unit}));
    const WorldCollider world[] = {
        WorldCollider::sphere(host_.place(vector()), host_.unit / 4),
        WorldCollider::capsule(host_.place(vector()), host_.place(vector()), host_.unit / 8),
        WorldCollider::box(host_.place(vector()), host_.scale({0.25F, 0.5F, 0.75F}) * host_.unit,
                           host_.rotation(turn(normalized(vector()), 30)))};
    must(character.set_world(world));
  }

  const Host& host_;
  Crowd crowd_ = must(Crowd::create());
  std::mt19937 random_{7};

 public:
  Graph graph;
  std::vector<Matrix> palettes[9], barrier;
  std::vector<Character> characters;
};

std::vector<std::byte> state_of(const Character& character) {
  std::vector<std::byte> snapshot(character.snapshot_size());
  must(character.save(snapshot));
  return snapshot;
}

void expect_shapes(const Host& host, const Character& actual, const Character& own) {
  Shapes found, expected;
  must(actual.inspect(found));
  must(own.inspect(expected));
  ASSERT_EQ(found.all.size(), expected.all.size());
  for (std::size_t i = 0; i < found.all.size(); ++i) {
    using Kind = DebugShape::Kind;
    const DebugShape &a = found.all[i], &b = expected.all[i];
    const float unit = b.kind == Kind::plane ? 1 : host.unit;
    ASSERT_TRUE(host.shows(a.a, b.a)) << b.role;
    ASSERT_TRUE(near(a.b * (1 / unit), b.kind == Kind::box ? host.scale(b.b) : host.direction(b.b)))
        << b.role;
    ASSERT_TRUE(near(a.rotation, host.rotation(b.rotation))) << b.role;
    ASSERT_NEAR(a.size / (b.kind == Kind::cone ? 1 : host.unit), b.size, 1e-4) << b.role;
  }
}

void expect_converted(const Host& host, const Game& game, const Game& own_game, std::size_t index) {
  const Character &actual = game.characters[index], &own = own_game.characters[index];
  ASSERT_TRUE(state_of(actual) == state_of(own));
  ASSERT_TRUE(host.shows(matrix_of(actual.transform()), matrix_of(own.transform())));
  std::vector<Transform> locals(own.model_pose().size());
  must(write_local_poses({&actual, 1}, {}, std::as_writable_bytes(std::span(locals))));
  for (std::size_t i = 0; i < locals.size(); ++i) {
    const Transform local = own.local_pose().get(own.graph().skeleton().compact(BoneIndex(i)));
    ASSERT_TRUE(host.shows(actual.model_pose()[i], own.model_pose()[i])) << "bone " << i;
    ASSERT_TRUE(host.shows(to_matrix(locals[i]), to_matrix(local))) << "bone " << i;
  }
  std::vector<Matrix> palette(game.palettes[index].size());
  must(actual.write_skin_matrices(0, palette));
  ASSERT_TRUE(palette == game.palettes[index]);
  for (std::size_t i = 0; i < palette.size(); ++i)
    ASSERT_TRUE(host.shows(palette[i], own_game.palettes[index][i]));
  ASSERT_EQ(game.barrier.size(), own_game.barrier.size());
  for (std::size_t i = 0; i < game.barrier.size(); ++i)
    ASSERT_TRUE(host.shows(game.barrier[i], own_game.barrier[i]));
  for (std::size_t i = 0; i < game.graph.sockets().size(); ++i)
    ASSERT_TRUE(host.shows(actual.socket(SocketId(i)), own.socket(SocketId(i))));
  for (std::size_t i = 0; i < own.curves().size(); ++i) {
    if (game.graph.curves()[i].starts_with("probe/")) continue;
    ASSERT_EQ(actual.curves()[i], own.curves()[i]);
  }
  const Bounds box = actual.bounds(), own_box = own.bounds();
  ASSERT_TRUE(host.shows(lerp(box.min, box.max, 0.5F), lerp(own_box.min, own_box.max, 0.5F)));
  ASSERT_TRUE(near((box.max - box.min) * (1 / host.unit), host.scale(own_box.max - own_box.min)));
  ASSERT_TRUE(host.shows(actual.root_translation(), own.root_translation()));
  ASSERT_TRUE(host.shows(actual.root_motion().translation, own.root_motion().translation));
  ASSERT_EQ(actual.root_motion().yaw, host.angle(own.root_motion().yaw));
  for (const std::string_view montage : game.graph.montages()) {
    ASSERT_TRUE(host.shows(must(actual.remaining_motion(montage)).translation,
                           must(own.remaining_motion(montage)).translation));
  }
  expect_shapes(host, actual, own);
}

/// Without a script, the game makes its inputs up.
void expect_same_motion(const std::string& path, const std::string& script_path = "") {
  const std::vector<std::byte> pack = make_pack(must(load_graph(path)));
  const Script script = script_path.empty() ? Script() : must(Script::load(script_path, own_host.load(pack)));
  const bool moves = !script.has_path();
  Game games[] = {
      {hosts[0], pack, moves}, {hosts[1], pack, moves}, {hosts[2], pack, moves}, {own_host, pack, moves}};
  for (int frame = 0; frame < (script_path.empty() ? 64 : 240); ++frame) {
    for (std::size_t i = 0; frame % 7 == 0 && i < std::size(hosts); ++i) {
      SCOPED_TRACE(std::string(hosts[i].name) + ", frame " + std::to_string(frame));
      ASSERT_NO_FATAL_FAILURE(expect_converted(hosts[i], games[i], games[3], 0));
      ASSERT_NO_FATAL_FAILURE(expect_converted(hosts[i], games[i], games[3], 8));
      if (script_path.empty()) continue;
      ASSERT_EQ(games[i].characters[0].hash(), games[i].characters[8].hash()) << "in lanes, and alone";
    }
    for (Game& game : games) {
      if (script_path.empty()) game.improvise(frame);
      for (Character& character : game.characters)
        must(script.apply(character, (frame - 1) / 60.0, frame / 60.0));
      game.tick(frame % 2 == 0);
    }
  }
}

class InEachConvention : public ::testing::TestWithParam<const NodeType*> {};
INSTANTIATE_TEST_SUITE_P(, InEachConvention,
                         ::testing::ValuesIn(built_in_node_types().begin(), built_in_node_types().end()),
                         [](const auto& type) { return std::string(type.param->name); });

TEST_P(InEachConvention, TheNodeGivesTheSameMotionConverted) {
  expect_same_motion("examples/nodes/" + std::string(GetParam()->name) + ".json");
}

TEST(InEveryConvention, AllNodesTogetherGiveTheSameMotionConverted) {
  expect_same_motion("tests/data/every_node.json");
}

TEST(InEveryConvention, TheDemoGivesTheSameMotionConverted) { expect_same_motion("demo/hero.json"); }

TEST(InEveryConvention, AScriptMeansTheSame) {
  expect_same_motion("tests/data/every_node.json", "tests/data/every_node.script.json");
}

}  // namespace
}  // namespace lissom::test

// The game's own colliders.
#include <cstring>

#include "cloth.hpp"
#include "lissom/crowd.hpp"
#include "player.hpp"

namespace lissom::test {
namespace {

Vec3 in_world(const Rig& rig, std::size_t bone) {
  const WorldTransform& transform = rig.frame.transform;
  const auto [x, y, z] = transform.position;
  return rotate(transform.rotation, rig.at(bone)) +
         Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

/// How near the usual strand's axis comes to a collider.
float clearance(const Rig& rig, const WorldCollider& collider) {
  float least = INFINITY;
  for (std::size_t bone = 1; bone < 6; ++bone) {
    for (int part = 1; part <= 8; ++part) {
      const Vec3 point = lerp(in_world(rig, bone), in_world(rig, bone + 1), static_cast<float>(part) / 8);
      least = std::min(least, distance_to(collider, point));
    }
  }
  return least;
}

constexpr float strand_radius = 0.01F;

TEST(World, EachShapeHoldsAStrandThatIsLoweredOntoItAndShaken) {
  const WorldCollider shapes[] = {
      WorldCollider::plane({5000, -0.6, 0}, {0, 3, 0}),
      WorldCollider::sphere({0.03, -0.8, 0}, 0.2F),
      WorldCollider::capsule({-1, -0.7, 0.02}, {1, -0.7, 0.02}, 0.1F),
      WorldCollider::box({0.2, -0.8, 0}, {0.5F, 0.4F, 2}),
      WorldCollider::box({0, -0.85, 0}, {0.3F, 0.3F, 2}, axis_angle({0, 0, 1}, 0.6F)),
      WorldCollider::box({0, -0.6, 0}, {40, 0.01F, 40})};
  for (const WorldCollider& shape : shapes) {
    SCOPED_TRACE(&shape - shapes);
    Rig rig;
    const World world{{&shape, 1}};
    rig.frame.world = &world;
    float least = 1;
    const auto lower = [&](double t) {
      const WorldPoint shake = shaken(std::min(t, 2.0), 1);
      rig.frame.transform = {{shake.x, -0.4 * std::min(t, 1.0), shake.z},
                             axis_angle({0, 1, 0}, static_cast<float>(std::min(t, 2.0)))};
    };
    rig.run(3, lower, [&] { least = std::min(least, clearance(rig, shape)); });
    EXPECT_NEAR(least, strand_radius, 0.002F);
    rig.run(10, {}, {}, 4);
    EXPECT_LT(rig.restlessness(), 1e-4F);
  }
}

TEST(World, AFastShapePushesAStrandWhateverTheOrderOfTheList) {
  for (const bool is_box : {false, true}) {
    for (const double speed : {0.5, 3.0, 8.0}) {
      Rig rig;
      WorldCollider shapes[2];
      const World world{shapes};
      rig.frame.world = &world;
      std::size_t moving = 0;
      float least = 1, furthest = 0;
      const auto move = [&](double t) {
        const double x = std::min(-1 + speed * t, 0.1);
        moving = 1 - moving;
        shapes[moving] = is_box ? WorldCollider::box({x, -0.4, 0}, {0.1F, 0.2F, 2})
                                : WorldCollider::capsule({x, -0.3, -1}, {x, -0.3, 1}, 0.05F);
        shapes[1 - moving] = WorldCollider::capsule({-0.2, 0.2, -1}, {-0.2, 0.2, 1}, 0.05F);
      };
      rig.run(1.1 / speed + 0.1, move, [&] {
        least = std::min(least, clearance(rig, shapes[moving]));
        furthest = std::max(furthest, std::max(rig.at(4).x, rig.tip().x));
      });
      EXPECT_GT(least, strand_radius - 0.002F) << is_box << " " << speed;
      EXPECT_GT(furthest, 0.15F) << is_box << " " << speed;
    }
  }
}

TEST(World, AThinFastShapeIsNeverShownPastAStrand) {
  for (const bool is_box : {false, true}) {
    for (const double speed : {12.0, 29.0}) {
      for (const double fps : {60, 144, 500}) {
        Rig rig;
        WorldCollider shape;
        const World world{{&shape, 1}};
        rig.frame.world = &world;
        float x = 0;
        const auto move = [&](double t) {
          x = static_cast<float>(speed * (t - 0.25) + 0.12);
          shape = is_box ? WorldCollider::box({x, -0.35, 0}, {0.02F, 0.1F, 1})
                         : WorldCollider::capsule({x, -0.3, -1}, {x, -0.3, 1}, 0.02F);
        };
        const auto look = [&] {
          EXPECT_GT(std::max(rig.at(4).x, rig.at(5).x), x) << is_box << " " << speed << " " << fps;
        };
        rig.run(0.25, move, look, fps);
      }
    }
  }
}

TEST(World, ATurningBoxSweepsAStrandAside) {
  for (const double rate : {2.0, 8.0, 20.0}) {
    for (const double fps : {30, 144}) {
      Rig rig;
      // A thin paddle, whose axle is 50 cm from the strand. Only its rotation changes.
      WorldCollider paddle;
      const World world{{&paddle, 1}};
      rig.frame.world = &world;
      const auto turn_it = [&](double t) {
        const auto angle = static_cast<float>(std::min(rate * t - 1.4, 0.25));
        paddle = WorldCollider::box({0, -0.4, -0.5}, {0.02F, 0.3F, 1.6F}, axis_angle({0, 1, 0}, angle));
      };
      float least = 1;
      rig.run(1.65 / rate + 0.04, turn_it, [&] { least = std::min(least, clearance(rig, paddle)); }, fps);
      EXPECT_GT(least, strand_radius - 0.002F) << rate << " " << fps;
      EXPECT_GT(rig.at(4).x, 0.1F) << rate << " " << fps;
    }
  }
}

TEST(World, AShapeThatIsNotTouchedChangesNoMovement) {
  const WorldCollider floor = WorldCollider::plane({0, -0.7, 0}, {0, 1, 0});
  const World world{{&floor, 1}};
  // Narrow cones take more solves, and an undamped chain is given back its energy.
  for (const BodySettings& body :
       {BodySettings{.cone = 0.1F}, BodySettings{.linear_damping = 0.0F, .angular_damping = 0.0F}}) {
    Rig with(body), without(body);
    with.frame.world = &world;
    for (Rig* rig : {&with, &without})
      rig->run(3, [&](double t) { rig->frame.transform.position = shaken(std::min(t, 0.4), 1); });
    EXPECT_EQ(with.pose_hash(), without.pose_hash());
  }
}

TEST(World, ATailDragsOnTheFloorAndStaysWhereItWasLeft) {
  float trails[2];
  for (const int rough : {0, 1}) {
    Rig rig;
    WorldCollider floor = WorldCollider::plane({0, -0.25, 0}, {0, 1, 0});
    if (rough == 0) floor.friction = 0;
    const World world{{&floor, 1}};
    rig.frame.world = &world;
    rig.run(6, [&](double t) { rig.frame.transform.position = {0.4 * std::min(t, 4.0), 0, 0}; });
    trails[rough] = -rig.tip().x;
  }
  // With 24 cm of it hanging straight, the other 26 would lie on the floor.
  EXPECT_GT(trails[1], 0.26F);
  EXPECT_GT(trails[1], trails[0] + 0.01F);
}

TEST(World, FarShapesAndOnesOwnChangeNoBit) {
  std::vector<WorldCollider> shapes{WorldCollider::plane({0, -5, 0}, {0, 1, 0}),
                                    WorldCollider::sphere({}, 0.4F)};
  shapes[1].owner = 7;
  for (int i = 0; i < 100; ++i) shapes.push_back(WorldCollider::box({3.0 + i, 0, 0}, {1, 1, 1}));
  const World world{shapes, sort_world(shapes), nullptr, 7};
  Rig with, without;
  with.frame.world = &world;
  for (Rig* rig : {&with, &without})
    rig->run(1, [&](double t) { rig->frame.transform.position = shaken(t); });
  EXPECT_EQ(with.state, without.state);
}

TEST(World, TheNearestOfALongSortedListAreMetFarFromTheOrigin) {
  Random random(3);
  std::vector<WorldCollider> shapes;
  shapes.reserve(2000);
  for (int i = 0; i < 2000; ++i)
    shapes.push_back(WorldCollider::sphere({1e6 + random.between(-30, 30), 0.4, 0}, 0.1F));
  shapes[700] = WorldCollider::sphere({1e6 + 0.05, -0.4, 0}, 0.15F);
  const World world{shapes, sort_world(shapes)};
  EXPECT_TRUE(
      std::ranges::is_sorted(shapes, {}, [](const WorldCollider& shape) { return shape.position.x; }));
  Rig rig;
  rig.frame = {.transform = {{1e6, 0, 0}}, .world = &world};
  rig.run(3);
  EXPECT_NEAR(distance_to_segment({0.05F, -0.4F, 0}, rig.at(4), rig.at(5)), 0.15F + strand_radius, 0.003F);
}

TEST(World, AStrandSleepsOnTheFloorAndWakesWhenItIsTakenAway) {
  Player player;
  player.play(R"({"steps": [{"at": 0, "world": {"planes": [{"point": [0, -0.3, 0], "normal": [0, 1, 0]}]}},
                            {"at": 12, "world": {}}]})");
  player.run(11.5, {}, 10);
  const std::uint64_t asleep = player.character.hash();
  player.run(0.3);
  EXPECT_EQ(player.character.hash(), asleep);
  EXPECT_NEAR(player.tip().y, -0.3F + strand_radius, 0.001F);
  player.run(5, {}, 10);
  EXPECT_LT(player.tip().y, -0.49F);
}

TEST(World, ANodeMayIgnoreIt) {
  Player player(Player::strand() + R"(, "world": false)");
  player.play(
      R"({"steps": [{"at": 0, "world": {"boxes": [{"center": [0, -0.5, 0], "size": [1, 0.4, 1]}]}}]})");
  player.run(1);
  EXPECT_LT(player.tip().y, -0.49F);
}

TEST(World, RollbackIsExact) {
  const Graph graph = must(Player::load(Player::strand()));
  const auto play = [](Character& character, int first, int last) {
    std::vector<std::uint64_t> hashes;
    for (int frame = first; frame < last; ++frame) {
      const WorldCollider shapes[] = {WorldCollider::plane({0, -0.45, 0}, {0, 1, 0}),
                                      WorldCollider::sphere({0.01 * frame - 0.4, -0.3, 0.02}, 0.1F)};
      if (frame % 3 == 0) must(character.set_world(shapes));
      must(character.tick(frame_time));
      hashes.push_back(character.hash());
    }
    return hashes;
  };
  Character character = must(Character::create(graph)), other = must(Character::create(graph));
  const std::size_t plain_size = character.snapshot_size();
  const std::uint64_t shown = play(character, 0, 40).back();
  const WorldCollider pending = WorldCollider::box({0, -0.5, 0}, {1, 0.3F, 1});
  must(character.set_world({&pending, 1}));
  std::vector<std::byte> saved(graph.max_snapshot_size());
  must(character.save(saved));
  EXPECT_EQ(character.snapshot_size(), plain_size + 16 + 3 * sizeof(WorldCollider));
  const auto first = play(character, 40, 70);
  for (Character* restored : {&character, &other}) {
    must(restored->restore(saved));
    must(restored->compute_pose());
    EXPECT_EQ(restored->hash(), shown);
    EXPECT_EQ(play(*restored, 40, 70), first);
  }
}

TEST(World, ACrowdSharesOneAndEachPassesThroughItsOwn) {
  const Graph graph = must(Player::load(Player::strand()));
  Crowd crowd = must(Crowd::create());
  Character early = must(crowd.spawn(graph));
  WorldCollider body = WorldCollider::sphere({0.02, -0.45, 0}, 0.2F);
  body.owner = 1;
  must(crowd.set_world({&body, 1}));
  Character late = must(crowd.spawn(graph)), owner = must(crowd.spawn(graph));
  must(owner.set_world({}, 1));
  const auto tip = [](const Character& character) { return column(character.model_pose().back(), 3); };
  for (int i = 0; i < 20; ++i) must(crowd.tick(0.1F));
  EXPECT_LT(tip(early).x, -0.15F);
  EXPECT_EQ(early.hash(), late.hash());
  EXPECT_NEAR(tip(owner).x, 0, 1e-4F);
  must(crowd.set_world({}));
  for (int i = 0; i < 80; ++i) must(crowd.tick(0.1F));
  EXPECT_NEAR(tip(early).x, 0, 0.01F);
}

TEST(World, AListSetWhileAFrameIsOpenCountsFromTheNext) {
  Crowd crowd = must(Crowd::create());
  Character character = must(crowd.spawn(must(Player::load(Player::strand()))));
  const WorldCollider floor = WorldCollider::plane({0, -0.3, 0}, {0, 1, 0});
  must(crowd.begin(frame_time));
  must(character.set_world({&floor, 1}));
  EXPECT_FALSE(crowd.set_world({&floor, 1}));
  must(crowd.evaluate());
  must(crowd.finish());
  EXPECT_LT(column(character.model_pose().back(), 3).y, -0.49F);
  must(crowd.tick(frame_time));
  EXPECT_GT(column(character.model_pose().back(), 3).y, -0.3F);
}

TEST(World, BadCollidersAreRefusedByNumberAndNeverReachThePose) {
  Player player;
  WorldCollider rough = WorldCollider::sphere({}, 1), unknown;
  rough.friction = 11;
  const std::uint32_t no_shape = 4;
  std::memcpy(&unknown.shape, &no_shape, sizeof no_shape);
  const std::pair<WorldCollider, std::string_view> cases[] = {
      {WorldCollider::plane({}, {}), "normal"},
      {WorldCollider::sphere({NAN, 0, 0}, 1), "position"},
      {WorldCollider::sphere({}, -1), "radius"},
      {WorldCollider::box({}, {1, -1, 1}), "negative"},
      {WorldCollider::box({}, {1, INFINITY, 1}), "size"},
      {WorldCollider::box({}, {1, 1, 1}, {NAN, 0, 0, 1}), "rotation"},
      {rough, "friction"},
      {unknown, "shape"}};
  for (const auto& [collider, cause] : cases) {
    const WorldCollider list[] = {WorldCollider::sphere({9, 9, 9}, 1), collider};
    const Status status = player.character.set_world(list);
    ASSERT_FALSE(status) << cause;
    EXPECT_NE(status.error().message().find("collider 1"), std::string_view::npos);
    EXPECT_NE(status.error().message().find(cause), std::string_view::npos) << cause;
    Rig rig;
    const World world{list};
    rig.frame.world = &world;
    rig.run(0.1);
    EXPECT_NEAR(rig.tip().y, -0.5F, 1e-4F) << cause;
  }
  const std::vector<WorldCollider> many(max_character_colliders + 1);
  EXPECT_EQ(player.character.set_world(many).error().code(), ErrorCode::over_limit);
}

TEST(World, StateBytesThatMakeNoSenseAreDropped) {
  Random random(2);
  const float bad[] = {NAN, INFINITY, 1e30F, -1e6F, 2, -1};
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    CarelessCloth cloth(seed % 10);
    Rig& rig = cloth.rig;
    rig.run(0.03);
    const std::size_t kept = max_near_colliders * 48;
    for (int i = 0; i < 4; ++i)
      std::memcpy(&rig.state[rig.state.size() - kept + 4 * random.below(36)],
                  &bad[random.below(std::size(bad))], 4);
    rig.tick(seed % 2 == 0 ? 0 : frame_time);
    EXPECT_TRUE(is_finite(rig.tip())) << seed;
  }
}

}  // namespace
}  // namespace lissom::test

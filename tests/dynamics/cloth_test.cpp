// Links that collide, friction, and strands that keep out of each other.
#include "cloth.hpp"

#include <fmt/format.h>

#include <cstring>
#include <deque>

#include "base/hash.hpp"
#include "dynamics/definition/data.hpp"
#include "lissom/simd.hpp"
#include "lissom/starter.hpp"
#include "player.hpp"

namespace lissom::test {
namespace {

/// From 0 at half a second to a right angle `seconds` later.
float eased_right_angle(double time, double seconds) {
  const double sine = math::sin(pi / 2 * math::clamp((time - 0.5) / seconds, 0.0, 1.0));
  return static_cast<float>(sine * sine * pi / 2);
}

/// The most that the hem moves in a frame, over half a second.
float hem_restlessness(Skirt& skirt) {
  float most = 0;
  std::vector<Vec3> last(skirt.strands);
  const auto remember = [&](double) {
    for (std::size_t i = 0; i < last.size(); ++i) last[i] = skirt.at(i, Skirt::rows);
  };
  skirt.rig.run(0.5, remember, [&] {
    for (std::size_t i = 0; i < last.size(); ++i)
      most = std::max(most, length(skirt.at(i, Skirt::rows) - last[i]));
  });
  return most;
}

/// How much of its motion the brake takes from the strand that it holds hardest.
float hardest_brake(const Rig& rig) {
  float hardest = 0;
  for (const dynamics::Shape& shape : rig.dynamics.data().shapes.items()) {
    for (const dynamics::Strand& strand : shape.strands.items()) {
      dynamics::StrandState<float> own{};
      std::memcpy(&own, rig.state.data() + strand.state * sizeof(float), sizeof own);
      hardest = std::max(hardest, own.brake);
    }
  }
  return hardest;
}

TEST(Skirts, StayOnTopOfARaisedThighAndLieStill) {
  struct Case {
    std::size_t strands, thighs;
    double seconds, fps;
  };
  for (const auto [strands, thighs, seconds, fps] :
       {Case{12, 1, 0.2, 60}, {12, 2, 0.8, 60}, {8, 1, 0.15, 30}, {6, 2, 0.4, 47}, {20, 1, 0.25, 144}}) {
    SCOPED_TRACE(strands);
    Skirt skirt(strands);
    float deepest = -1;
    const auto raise = [&, thighs = thighs, seconds = seconds](double time) {
      for (std::size_t side = 0; side < thighs; ++side) skirt.raise(side, eased_right_angle(time, seconds));
    };
    const auto look = [&] { deepest = std::max({deepest, skirt.deepest_link(), skirt.deepest_panel()}); };
    skirt.rig.run(1.5, raise, look, fps);
    EXPECT_LT(deepest, 0);
    // The brake does not act before the inputs have been still for four seconds.
    skirt.rig.run(2.6);
    EXPECT_LT(hem_restlessness(skirt), 3e-4F);
    EXPECT_EQ(hardest_brake(skirt.rig), 0);
    float highest_over_thigh = -1;
    for (std::size_t i = 0; i < strands; ++i) {
      const Vec3 a = skirt.at(i, 3), b = skirt.at(i + 1, 3);
      if (a.x <= 0.1F && b.x > 0.1F && a.z > 0)
        highest_over_thigh = std::max(highest_over_thigh, lerp(a, b, (0.1F - a.x) / (b.x - a.x)).y);
    }
    EXPECT_GT(highest_over_thigh, -0.04F + Skirt::thigh_radius * 0.9F);
  }
}

TEST(Skirts, LetAThighThroughIfTheirLinksDoNotCollide) {
  Skirt skirt(8, {.collide = false});
  float deepest = 0;
  skirt.rig.run(
      1.5, [&](double time) { skirt.raise(0, eased_right_angle(time, 0.3)); },
      [&] { deepest = std::max(deepest, skirt.deepest_link()); });
  EXPECT_GT(deepest, 0.03F);
}

TEST(Skirts, TheDemosStaysOutsideHerLegsAndAboveTheFloor) {
  Player player(must(load_graph("demo/skirt.json")));
  player.script = must(Script::load("demo/skirt.script.json", player.character.graph()));
  const auto at = [&](int strand, int row) {
    return player.at(fmt::format("skirt_{}_{}", strand % 12 + 1, row));
  };
  float nearest = 1, lowest = 1, seated_jolt = 0;
  std::vector<Vec3> hem(12);
  const auto look = [&] {
    for (int strand = 0; strand < 12; ++strand) {
      for (int row = 2; row <= 6; ++row) {
        const Vec3 middle = lerp(at(strand, row), at(strand + 1, row), 0.5F);
        lowest = std::min(lowest, middle.y);
        // What she sits on is squeezed between her and the seat.
        if (player.time > 6 && player.time < 8.5 && middle.y < 0.47F) continue;
        for (const auto& [top, end] : {std::pair{"thigh_l", "shin_l"}, {"thigh_r", "shin_r"}})
          nearest = std::min(nearest, distance_to_segment(middle, lerp(player.at(top), player.at(end), 0.2F),
                                                          lerp(player.at(top), player.at(end), 0.8F)));
      }
      const Vec3 before = std::exchange(hem[strand], at(strand, 6));
      if (player.time > 7.7 && player.time < 7.9)
        seated_jolt = std::max(seated_jolt, length(hem[strand] - before));
    }
  };
  player.run(13, look, 30);
  // The thick part of her thigh has a radius of 8.2 cm at most.
  EXPECT_GT(nearest, 0.082F);
  EXPECT_GT(lowest, 0.005F);
  EXPECT_LT(seated_jolt, 0.002F);
}

/// Whether the line from `from` to `to` goes through the triangle.
bool pierces(Vec3 from, Vec3 to, Vec3 a, Vec3 b, Vec3 c) {
  const auto side = [](Vec3 p, Vec3 q, Vec3 r, Vec3 s) { return dot(cross(q - p, r - p), s - p) > 0; };
  return side(a, b, c, from) != side(a, b, c, to) && side(from, to, a, b) == side(from, to, b, c) &&
         side(from, to, b, c) == side(from, to, c, a);
}

/// How many of the panels of the demo's skirt have a thigh or a shin through them.
int pierced_panels(const Player& player) {
  const auto at = [&](int strand, int row) {
    return player.at(fmt::format("skirt_{}_{}", strand % 12 + 1, row));
  };
  int count = 0;
  for (const auto& [top, end] :
       {std::pair{"thigh_l", "shin_l"}, {"thigh_r", "shin_r"}, {"shin_l", "foot_l"}, {"shin_r", "foot_r"}}) {
    const Vec3 to = player.at(end), from = lerp(player.at(top), to, 0.2F);
    for (int panel = 0; panel < 12 * 5; ++panel) {
      const int strand = panel / 5, row = panel % 5 + 1;
      const Vec3 b = at(strand + 1, row), c = at(strand, row + 1);
      if (pierces(from, to, at(strand, row), b, c) || pierces(from, to, b, c, at(strand + 1, row + 1)))
        ++count;
    }
  }
  return count;
}

TEST(Skirts, AreOverLegsThatAreRaisedAlreadyOrInACut) {
  const Graph graph = must(load_graph("demo/skirt.json"));
  const std::string_view seated =
                             R"("world": {"boxes": [{"center": [0, 0.2, -0.45], "size": [0.9, 0.4, 0.5]}]},
      "play": {"montage": "sit", "blend_in": 0, "start": 1.3})",
                         knees_up = R"("world": {"planes": [{"normal": [0, 1, 0]}]},
      "play": {"montage": "lie", "blend_in": 0, "start": 1.2, "rate": 0.01})";
  for (const std::string_view pose : {seated, knees_up}) {
    for (const std::string& steps :
         {fmt::format(R"({{"at": 0, {}}})", pose), fmt::format(R"({{"at": 0.3, {}}})", pose),
          fmt::format(R"({{"at": 0, {}}}, {{"at": 0.3, "reset_dynamics": true}})", pose),
          fmt::format(R"({{"at": 0.1, "visible": false}}, {{"at": 0.2, {}}}, {{"at": 0.4, "visible": true}})",
                      pose)}) {
      Player player(graph);
      player.play(R"({"steps": [)" + steps + "]}");
      player.run(1, {}, 30);
      EXPECT_EQ(pierced_panels(player), 0) << steps;
    }
  }
}

/// What `lissom new` writes in the skirt's node, from its chains on.
std::string starter_skirt_fields() {
  const std::string starter = starter_graph(must(import_model("demo/skirt.glb")), "");
  const std::size_t chains = starter.find(R"("chains")", starter.find(R"("skirt": {)"));
  return starter.substr(chains, starter.find("\n    }", chains) - chains);
}

/// The demo's clips and montages, with that node.
Graph starter_skirt() {
  const std::string_view rest = R"({"format": 1, "model": "skirt.glb", "animations": [{"file": "hero.glb"}],
      "only_clips": ["Idle", "Run", "Kick", "Sit", "Lie"], "parameters": {"running": false}, "output": "skirt",
      "montages": {"kick": {"slot": "body", "clip": "Kick"}, "sit": {"slot": "body", "clip": "Sit"},
                   "lie": {"slot": "body", "clip": "Lie"}},
      "nodes": {"idle": {"type": "clip", "clip": "Idle"}, "run": {"type": "clip", "clip": "Run"},
        "move": {"type": "state_machine", "initial": "idle", "states": {"idle": "idle", "run": "run"},
                 "transitions": [{"from": "idle", "to": "run", "when": "running", "duration": 0.4}]},
        "body": {"type": "slot", "slot": "body", "input": "move"},
        "skirt": {"type": "dynamics", "input": "body", "warm_up": 0.5, )";
  return must(parse_graph(std::string(rest) + starter_skirt_fields() + "}}}", "demo/starter.json"));
}

TEST(Skirts, OfAStarterGraphStayOverLegsThroughACutFromAnyStride) {
  const Graph graph = starter_skirt();
  const std::string_view seat = R"({"center": [0, 0.2, -0.45], "size": [0.9, 0.4, 0.5]})";
  for (const auto& [clip, start] : {std::pair{"sit", 0.7}, {"sit", 1.3}, {"lie", 1.2}, {"kick", 0.55}}) {
    // The last two leave the hem pulled taut round an ankle.
    for (const double at : {0.0, 0.3, 0.5, 0.67, 0.75, 1.05, 80 / 60.0, 84 / 60.0}) {
      Player player(graph);
      player.play(fmt::format(
          R"({{"steps": [{{"at": 0, "set": {{"running": {}}}}},
            {{"at": 0, "world": {{"planes": [{{"normal": [0, 1, 0]}}]}}}},
            {{"at": {}, "world": {{"planes": [{{"normal": [0, 1, 0]}}], "boxes": [{}]}},
             "play": {{"montage": "{}", "blend_in": 0, "start": {}, "rate": 0.01}}}}]}})",
          at > 0.4, at, std::string_view(clip) == "sit" ? seat : "", clip, start));
      player.run(at + 0.8, {}, at > 1.1 ? 60 : 20);
      EXPECT_EQ(pierced_panels(player), 0) << clip << " from " << start << ", at " << at;
    }
  }
}

TEST(Skirts, OfAStarterGraphStayBelowTheWaistInARunningPivot) {
  Player player(starter_skirt());
  player.play(R"({"steps": [{"at": 0, "set": {"running": true}}]})");
  player.run(1);
  // It runs at 4 m/s, and each second and a half it turns back within a third of a second.
  WorldTransform place;
  float highest = -1;
  for (int frame = 0; frame < 360; ++frame) {
    const int lap = frame / 90;
    const double turned = lap + math::clamp((frame % 90 - 70) / 20.0, 0.0, 1.0);
    place.position.z += 4 * math::cos(pi * turned) / 60;
    place.rotation = turn({0, 1, 0}, 180 * turned);
    must(player.character.set_transform(place));
    must(player.character.tick(1.0F / 60));
    for (int strand = 1; strand <= 12; ++strand)
      highest = std::max(highest, player.at(fmt::format("skirt_{}_6", strand)).y - player.at("thigh_l").y);
  }
  EXPECT_LT(highest, 0);
}

/// How many lines from an ankle to a corner of its boot's sole go through the two lowest rows of panels.
int pierced_by_boots(const Player& player) {
  const Skeleton& skeleton = player.character.graph().skeleton();
  Vec3 joints[12][3];
  for (int strand = 0; strand < 12; ++strand) {
    for (int row = 0; row < 3; ++row)
      joints[strand][row] = player.at(fmt::format("skirt_{}_{}", strand + 1, row + 4));
  }
  int count = 0;
  for (const char* name : {"foot_l", "foot_r"}) {
    const Matrix& foot = player.character.model_pose()[must(skeleton.find(name)).value];
    for (const Vec3 corner : {Vec3{-0.03F, -0.09F, -0.05F}, {0.03F, -0.09F, -0.05F}, {0, -0.09F, 0.19F}}) {
      for (int panel = 0; panel < 12 * 2; ++panel) {
        const Vec3 *one = joints[panel / 2] + panel % 2, *next = joints[(panel / 2 + 1) % 12] + panel % 2;
        const Vec3 ring[] = {one[0], next[0], next[1], one[1], one[0]};
        const Vec3 middle = (one[0] + next[0] + next[1] + one[1]) * 0.25F;
        for (int side = 0; side < 4; ++side)
          count += pierces(column(foot, 3), transform_point(foot, corner), middle, ring[side], ring[side + 1])
                       ? 1
                       : 0;
      }
    }
  }
  return count;
}

TEST(Skirts, OfAStarterGraphStayClearOfBootsInCapturedPivots) {
  NEED_DATA(take, "locomotion/Male1_C17_RunTurnAround.bvh");
  const std::string takes = take.substr(0, take.rfind('/')) + "/Male1_C1*.bvh";
  const Graph graph = must(parse_graph(R"({"format": 1, "model": "skirt.glb", "output": "skirt",
      "animations": [{"file": ")" + takes + R"(", "prefix": "takes/"}], "parameters": {"velocity": [0, 0, 0]},
      "nodes": {"match": {"type": "motion_matching", "clips": ["takes/*"], "velocity": "velocity"},
        "feet": {"type": "foot_lock", "input": "match"},
        "skirt": {"type": "dynamics", "input": "feet", "warm_up": 0.5, )" +
                                           starter_skirt_fields() + "}}}",
                                       "demo/starter.json"));
  Player player(graph);
  player.character = must(Character::create(graph, {.apply_root_motion = true}));
  int frames = 0;
  for (int lap = 0; lap < 14; ++lap) {
    must(player.character.set("velocity", Vec3{0, 0, lap % 2 == 0 ? 4.0F : -4.0F}));
    player.run(1 + lap / 14.0, [&] { frames += pierced_by_boots(player) > 0 ? 1 : 0; });
  }
  EXPECT_EQ(frames, 0);
}

TEST(Skirts, HaveCapsulesFittedAsFarAsTheKnee) {
  Player player(must(parse_graph(R"({"format": 1, "output": "hair", "nodes": {"rest": {"type": "rest"},
      "hair": {"type": "dynamics", "input": "rest",
      "chains": [{"bone": "skirt_1_1", "end": "skirt_1_5"}, {"bone": "skirt_2_1", "end": "skirt_2_5"}],
      "links": [{"bones": ["skirt_1_1", "skirt_2_1"]}], "fit_capsules": ["thigh_l", "shin_l"]}}})",
                                 must(import_model("demo/skirt.glb")))));
  player.tick();
  float nearest = 1;
  for (const DebugShape& shape : player.shapes()) {
    if (shape.role == "outside")
      nearest = std::min(nearest, distance_to_segment(player.at("shin_l"), shape.a, shape.b));
  }
  EXPECT_LT(nearest, 0.01F);
}

TEST(Skirts, KeepRunningLegsInside) {
  for (const float friction : {0.0F, 0.5F}) {
    Skirt skirt(12, {}, {.friction = friction});
    float deepest = -1;
    const auto stride = [&](double time) {
      const auto swing = static_cast<float>(std::min(time, 1.0) * math::sin(2 * pi * 1.5 * time));
      skirt.raise(0, 0.9F * swing);
      skirt.raise(1, -0.9F * swing);
      skirt.rig.frame.transform.position = {0, 0.03 * math::sin(2 * pi * 3 * time), 4 * time};
    };
    skirt.rig.run(3, stride, [&] { deepest = std::max(deepest, skirt.deepest_link()); });
    EXPECT_LT(deepest, 0.005F) << friction;
  }
}

/// One ball that is free to slide, on a level plane. Gravity is tilted, which makes that a slope.
Rig puck(float friction, double slope) {
  const AxisRanges free{AxisRange::free(), AxisRange::free(), AxisRange::free()};
  const ChainSettings chain = strand_chain({.linear = free,
                                            .angular = AxisRanges{},
                                            .collision = Collision::sphere,
                                            .radius = 0.05F,
                                            .linear_damping = 0.0F,
                                            .friction = friction},
                                           1);
  const LimitSettings floor{LimitShape::plane, {}, {0, -0.1F, 0}, {0, 1, 0}};
  Rig rig(strand_skeleton(1), {.chains = {&chain, 1}, .limits = {&floor, 1}});
  rig.run(0.5);
  rig.frame.tuning.gravity = {static_cast<float>(gravity * math::sin(slope)),
                              static_cast<float>(-gravity * math::cos(slope)), 0};
  return rig;
}

TEST(Friction, ABodySlidesOrSticksAsCoulombSays) {
  const double slope = math::radians(30);
  for (const float friction : {0.0F, 0.2F, 0.4F, 0.7F, 2.0F}) {
    Rig rig = puck(friction, slope);
    float places[3];
    for (float& place : places) {
      rig.run(0.5);
      place = rig.at(1).x;
    }
    const double expected = gravity * std::max(math::sin(slope) - friction * math::cos(slope), 0.0);
    EXPECT_NEAR((places[2] - 2 * places[1] + places[0]) / 0.25, expected, 0.03 * expected + 1e-3) << friction;
    if (expected == 0) {
      EXPECT_LT(places[2], 5e-4F) << friction;
    }
  }
}

TEST(Friction, KeepsAStrandOnAShoulderThatItWouldSlideOff) {
  for (const float friction : {0.0F, 1.0F}) {
    const ChainSettings chain = strand_chain({.friction = friction});
    const LimitSettings shoulder{LimitShape::sphere, BoneIndex(0), {0.22F, -0.17F, 0.02F}, {}, 0.15F};
    Rig rig(strand_skeleton(5, {0.07F, 0, 0}), {.chains = {&chain, 1}, .limits = {&shoulder, 1}});
    rig.run(4);
    // It also goes round with the shoulder.
    rig.run(4, [&](double time) {
      rig.frame.transform.rotation = axis_angle({0, 1, 0}, eased_right_angle(time - 4, 3));
    });
    EXPECT_EQ(rig.at(4).y > -0.03F, friction > 0) << rig.at(4).y;
  }
}

TEST(SelfCollision, KeepsStrandsThatAreThrownTogetherApart) {
  // Two strands start 45 degrees out, on either side of roots that are 5 cm apart.
  std::vector<Bone> bones = strand_bones(9, {});
  for (std::size_t i = 1; i <= 10; ++i) {
    const float side = i <= 5 ? 1 : -1;
    bones[i].rest.translation = i % 5 == 1 ? Vec3{0.025F * side, 0, 0} : Vec3{0.07F * side, -0.07F, 0};
  }
  bones[6].parent = BoneIndex(0);
  for (const bool apart : {false, true}) {
    const BodySettings thick{.radius = 0.02F};
    const ChainSettings chains[] = {
        {.bone = BoneIndex(1), .end = BoneIndex(4), .body = thick, .self_collision = apart},
        {.bone = BoneIndex(6), .end = BoneIndex(9), .body = thick, .self_collision = apart}};
    Rig rig(must(Skeleton::create(bones)), {.chains = chains});
    EXPECT_EQ(rig.dynamics.link_count(), 0U);
    float nearest = 1;
    rig.run(2, {}, [&] {
      for (std::size_t i = 2; i <= 5; ++i) {
        for (std::size_t j = 6; j < 10; ++j)
          nearest = std::min(nearest, distance_to_segment(rig.at(i), rig.at(j), rig.at(j + 1)));
      }
    });
    EXPECT_NEAR(nearest, apart ? 0.04F : 0, apart ? 0.008F : 0.02F);
  }
}

TEST(SelfCollision, TooManyPairsAreRefused) {
  std::vector<Bone> bones = strand_bones(200, {});
  for (std::size_t i = 1; i < bones.size(); ++i) {
    bones[i].parent = BoneIndex(0);
    bones[i].rest.translation = {0.001F * static_cast<float>(i), 0, 0};
  }
  const ChainSettings chain{
      .bone = BoneIndex(0), .branch = true, .body = {.offset = Vec3{0, -0.2F, 0}}, .self_collision = true};
  const auto dynamics = Dynamics::create(must(Skeleton::create(bones)), {.chains = {&chain, 1}});
  ASSERT_FALSE(dynamics);
  EXPECT_EQ(dynamics.error().code(), ErrorCode::over_limit);
}

/// Shakes the cloth, and leaves it for a long while.
void shake_and_leave(Rig& rig) {
  rig.run(1, [&](double t) { rig.frame.transform.position = shaken(t, 2); });
  // A force that changes by next to nothing keeps the brake off.
  const auto stir = [&](double t) {
    rig.frame.tuning.force.x = static_cast<int>(t * 4) % 2 == 0 ? 1e-5F : 0;
  };
  rig.run(25, stir, {}, 4);
}

TEST(Careless, ClothComesToRest) {
  const char* more = std::getenv("LISSOM_CARELESS_SEEDS");
  const auto seeds = static_cast<std::uint32_t>(more != nullptr ? std::strtoul(more, nullptr, 10) : 24);
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CarelessCloth cloth(seed);
    shake_and_leave(cloth.rig);
    EXPECT_LT(cloth.rig.restlessness(), 1e-4F) << "seed " << seed;
    EXPECT_EQ(hardest_brake(cloth.rig), 0) << "seed " << seed;
  }
}

/// Watches every bone of each seed's cloth.
void expect_all_at_rest(std::initializer_list<std::uint32_t> seeds) {
  for (const std::uint32_t seed : seeds) {
    CarelessCloth cloth(seed);
    Rig& rig = cloth.rig;
    shake_and_leave(rig);
    std::vector<Vec3> last(rig.skeleton.bone_count());
    const auto remember = [&](double) {
      for (std::size_t bone = 0; bone < last.size(); ++bone) last[bone] = rig.at(bone);
    };
    rig.run(1, remember, [&] {
      for (std::size_t bone = 0; bone < last.size(); ++bone)
        ASSERT_LT(length(rig.at(bone) - last[bone]), 1e-4F) << "seed " << seed;
    });
    EXPECT_EQ(hardest_brake(rig), 0) << "seed " << seed;
  }
}

TEST(Careless, LinksPumpNoSwing) {
  // Colliders squeeze the strands of the first two together. The others' links are taut for half of a swing.
  expect_all_at_rest({119, 148, 236, 409});
}

TEST(Careless, LinksThatCreepThroughTheEdgeOfABoxDoNotJerk) { expect_all_at_rest({308, 471}); }

TEST(Careless, ABoneThatFrictionHoldsJustClearOfAColliderDoesNotTremble) { expect_all_at_rest({407}); }

/// Every pose and state of characters that each meet another part of the world, and of some that meet none.
std::uint64_t cloth_hash(std::uint32_t seed, std::size_t together) {
  std::deque<CarelessCloth> all;
  for (std::size_t i = 0; i < 9; ++i) {
    CarelessCloth& cloth = all.emplace_back(seed);
    cloth.world.colliders = cloth.world.colliders.last(std::min(i % 4, cloth.colliders.size()));
  }
  std::uint64_t hash = 0;
  for (int frame = 0; frame < 20; ++frame) {
    std::vector<DynamicsJob> jobs;
    for (CarelessCloth& cloth : all) {
      const auto index = static_cast<float>(jobs.size());
      const double t = frame / 60.0 + index;
      cloth.rig.frame.transform = {shaken(t, 2),
                                   axis_angle({0, 1, 0}, jobs.size() % 2 == 0 ? 0 : static_cast<float>(t))};
      jobs.push_back(cloth.rig.job(1 / (30 + 7 * index)));
    }
    for (std::size_t i = 0; i < jobs.size(); i += together) {
      EXPECT_TRUE(all[0].rig.dynamics.step(std::span(jobs).subspan(i, std::min(together, jobs.size() - i)),
                                           all[0].rig.scratch));
    }
    for (const CarelessCloth& cloth : all)
      hash = hash_items(std::span(cloth.rig.state), hash_mix(hash, cloth.rig.pose_hash()));
  }
  return hash;
}

TEST(DynamicsDeterminism, ClothHasTheSameBitsInAnyBatchOnEveryInstructionSet) {
  const char* more = std::getenv("LISSOM_CARELESS_SEEDS");
  const auto seeds = static_cast<std::uint32_t>(more != nullptr ? std::strtoul(more, nullptr, 10) : 12);
  const Simd usual = active_simd();
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    must(use_simd(Simd::scalar));
    const std::uint64_t alone = cloth_hash(seed, 1);
    for (const Simd simd : all_simd) {
      if (!use_simd(simd)) continue;
      EXPECT_EQ(cloth_hash(seed, seed % 2 == 0 ? 9 : 4), alone) << simd_name(simd) << ", seed " << seed;
    }
  }
  must(use_simd(usual));
}

}  // namespace
}  // namespace lissom::test

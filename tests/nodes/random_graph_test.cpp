// Random graphs under random inputs. LISSOM_SEEDS=FIRST,COUNT tries others.
#include "nodes/random_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frame/data/character_data.hpp"
#include "graph/compile/compile.hpp"
#include "lissom/crowd.hpp"
#include "lissom/ragdoll.hpp"

namespace lissom::test {
namespace {

constexpr int frames = 80;

void for_each_graph(const std::function<void(const Graph&, std::uint32_t seed)>& check) {
  unsigned first = 0, count = 100;
  if (const char* seeds = std::getenv("LISSOM_SEEDS")) {
    ASSERT_EQ(std::sscanf(seeds, "%u,%u", &first, &count), 2);
  }
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const RandomGraph random(seed);
    check(random.graph, seed);
    ASSERT_FALSE(::testing::Test::HasFailure()) << "seed " << seed << random;
  }
}

/// Each of these may be refused, as when the montage is not playing.
void steer(Character& character, Dice& dice) {
  const std::string montage = "m" + std::to_string(dice.below(3));
  const NodeId node(dice.below(character.graph().nodes().size()));
  const Seek how = dice.of({Seek::silently, Seek::playing});
  switch (dice.below(40)) {
    case 0:
    case 1:
    case 2: std::ignore = character.play(montage, {.rate = dice.of({1.0F, 1.0F, 3.0F, -1.0F})}); break;
    case 3: std::ignore = character.play("wave", {.slot = "arms"}); break;
    case 4: std::ignore = character.stop(montage); break;
    case 5: std::ignore = character.jump_to_section(montage, "out"); break;
    case 6: std::ignore = character.seek_montage(montage, dice.between(0, 1), how); break;
    case 7: std::ignore = character.set_montage_rate(montage, dice.between(-2, 2)); break;
    case 8:
    case 9: std::ignore = character.seek(node, dice.between(0, 1), how); break;
    case 10:
    case 11: std::ignore = character.set_state(node, "c", dice.of({0.0F, 0.3F})); break;
    default: break;
  }
}

/// Stands in for a physics engine, with bodies that fly anywhere.
void throw_ragdoll(Character& character, Dice& dice) {
  const Result<RagdollDescription> ragdoll = ragdoll_of(character.graph());
  if (!ragdoll) return;
  if (dice.one_in(8)) {
    const RagdollDrive drive{dice.of({RagdollMode::kinematic, RagdollMode::powered, RagdollMode::limp}),
                             dice.of({1.0F, 0.5F})};
    const BoneIndex bone = ragdoll->bodies[dice.one_in(2) ? 0 : dice.below(ragdoll->bodies.size())].bone;
    must(drive_ragdoll(character, bone, drive, dice.of({0.0F, 0.2F})));
  }
  std::vector<BodyTransform> bodies(ragdoll->bodies.size());
  for (BodyTransform& body : bodies)
    body = {{dice.between(-2, 2), dice.between(0, 2), 0}, from_rotation_vector(dice.vector(2))};
  if (dice.one_in(2)) must(set_ragdoll_pose(character, bodies));
  if (dice.one_in(30)) std::ignore = get_up(character, "m0", 0);
}

/// Gives a frame's inputs, and returns its time step.
float drive(Character& character, std::uint32_t seed, int frame) {
  Dice dice(seed * 1000 + frame);
  const float size = dice.one_in(30) ? largest_value : 1.5F;
  for (const char* name : {"x", "y"}) {
    if (dice.one_in(5)) must(character.set(name, dice.one_in(6) ? 0 : dice.between(-size, size)));
  }
  if (dice.one_in(4)) must(character.set("w", math::saturate(dice.between(-0.5F, 1.5F))));
  if (dice.one_in(6)) must(character.set("on", static_cast<float>(dice.below(2))));
  if (dice.one_in(4)) must(character.set("go", 1));
  if (dice.one_in(4)) must(character.set("v", dice.vector(size)));
  if (dice.one_in(15)) character.set_lod(dice.below(3));
  if (dice.one_in(20)) character.set_visible(!dice.one_in(3));
  if (dice.one_in(40)) must(character.set_update_rate({dice.of({1, 1, 3}), 0, !dice.one_in(3)}));
  if (dice.one_in(40)) character.set_root_motion_mode(static_cast<RootMotionMode>(dice.below(4)));
  if (dice.one_in(20)) must(character.teleport({{dice.between(-99, 99)}, turn(up, dice.between(0, 360))}));
  steer(character, dice);
  throw_ragdoll(character, dice);
  return dice.one_in(6) ? dice.of({0.0F, 1e-6F, 0.1F, 0.25F, 1.0F, 7.3F}) : 1.0F / 30;
}

/// All that a server and its clients must agree on, to the bit.
std::string gameplay_of(const Character& character) {
  const RootMotion motion = character.root_motion();
  std::string text = fmt::format("{} {} {} {}\n", motion.translation.x, motion.translation.y,
                                 motion.translation.z, motion.yaw);
  for (const Event& event : character.events()) {
    text += fmt::format("{} {} from {} {} at {} weighing {}\n", event.name, static_cast<int>(event.phase),
                        event.source, event.detail, event.time, event.weight);
  }
  const std::span<const NodeInfo> nodes = character.graph().nodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_state_machine)
      text += fmt::format("{} in {}\n", nodes[i].name, must(character.state(NodeId(i))));
  }
  return text;
}

/// Takes a step. Out of sight, or between updates, a character keeps whatever pose it had.
bool moves(Puppet& puppet, float dt) {
  const std::vector<Matrix> before(puppet.model_pose().begin(), puppet.model_pose().end());
  return !std::ranges::equal(before, puppet.step(dt).model_pose());
}

void expect_weights_add_up(const std::map<std::string, NodeFacts>& nodes) {
  static const std::set<std::string> splits = {"blend", "multi_blend", "select", "state_machine"};
  static const std::set<std::string> shares = {"blend_space", "random", "state_machine"};
  for (const auto& [name, node] : nodes) {
    float handed_on = 0, shared = 0;
    for (const auto& link : node.links) handed_on += link.second;
    for (const auto& share : node.shares) shared += share.second;
    if (name == "out") {
      EXPECT_EQ(node.weight, 1);
    }
    if (splits.contains(node.type)) {
      EXPECT_NEAR(handed_on, node.weight, 1e-4F * (1 + node.weight)) << name;
    }
    if (shares.contains(node.type)) {
      EXPECT_NEAR(shared, 1, 1e-4F) << name;
    }
  }
}

TEST(RandomGraphs, PosesAreFiniteAndWeightsAddUpToOne) {
  std::set<std::string> types;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    Puppet puppet(graph, {.seed = seed, .apply_root_motion = true});
    for (int frame = 0; frame < frames && !HasFailure(); ++frame) {
      SCOPED_TRACE(frame);
      ASSERT_TRUE(puppet.step(drive(puppet, seed, frame)).is_finite());
      ASSERT_NEAR(length(puppet.at("anchor") - puppet.at("post")), 5, 1e-3F);
      const std::map<std::string, NodeFacts> nodes = facts_of(puppet);
      expect_weights_add_up(nodes);
      for (const auto& node : nodes) types.insert(node.second.type);
    }
  });
  if (HasFailure()) return;
  for (const NodeType* type : built_in_node_types())
    EXPECT_TRUE(types.contains(std::string(type->name))) << type->name << " never had weight";
}

TEST(RandomGraphs, EverySpanThatBeginsEndsAndEventsComeInOrder) {
  int spans = 0;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    Puppet puppet(graph, {.max_events = seed % 3 == 0 ? 2U : 48U});
    std::map<std::string, int> open;
    const auto step = [&](float dt) {
      float time = 0;
      for (const Event& event : puppet.step(dt).events()) {
        EXPECT_LE(std::exchange(time, event.time), event.time) << event.name;
        if (event.phase == EventPhase::begin) ++spans, ++open[std::string(event.name)];
        if (event.phase == EventPhase::end) {
          EXPECT_GE(--open[std::string(event.name)], 0) << event.name;
        }
      }
    };
    for (int frame = 0; frame < frames && !HasFailure(); ++frame) {
      SCOPED_TRACE(frame);
      if (frame == frames / 2 && seed % 4 < 2) must(puppet.reload(RandomGraph(seed + 2).graph));
      step(drive(puppet, seed, frame));
    }
    must(puppet.set_update_rate({}));
    puppet.with("off", 1.0F);
    for (const char* montage : {"m0", "m1", "m2", "wave"}) std::ignore = puppet.stop(montage);
    for (int frame = 0; frame < 4; ++frame) step(0);
    for (const auto& [name, count] : open) EXPECT_EQ(count, 0) << name;
  });
  EXPECT_GT(spans, 500);
}

TEST(RandomGraphs, ARestoredSnapshotReplaysExactly) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    const CharacterOptions options{.seed = seed, .apply_root_motion = true};
    Puppet original(graph, options), restored(graph, options);
    for (int frame = 0; frame < frames; ++frame) {
      if (frame % 16 == 0) {
        for (int astray = 0; astray < 3; ++astray) restored.step(drive(restored, seed + 1, frame + astray));
        must(restored.restore(snapshot_of(original)));
      }
      const bool posed_anew = moves(original, drive(original, seed, frame));
      restored.step(drive(restored, seed, frame));
      ASSERT_EQ(gameplay_of(restored), gameplay_of(original)) << frame;
      ASSERT_TRUE(snapshot_of(restored) == snapshot_of(original)) << frame;
      if (posed_anew) {
        ASSERT_EQ(restored.hash(), original.hash()) << frame;
      }
    }
  });
}

TEST(RandomGraphs, AReplayedPlanGivesTheSameBitsAsWalkingTheGraph) {
  int all = 0, replayed = 0;
  for_each_graph([&](const Graph& graph, std::uint32_t seed) {
    const CharacterOptions options{.seed = seed, .apply_root_motion = true};
    Puppet cached(graph, options), walked(graph, options);
    for (int frame = 0; frame < 3 * frames; ++frame, ++all) {
      // Inputs come in bursts, with time between them for fades to end.
      float dt = 0.03F + static_cast<float>(frame % 3) / 100;
      if (frame % 60 < 2) {
        dt = drive(cached, seed, frame);
        drive(walked, seed, frame);
      }
      // Between them the game pauses, and a lift moves.
      if (frame % 120 == 2 || frame % 120 == 3) dt = 0;
      for (Character* each : {&cached, &walked}) {
        WorldTransform lifted = each->transform();
        lifted.position.y += 0.01;
        if (frame % 120 / 4 == 12) must(each->set_transform(lifted));
      }
      CharacterData::of(walked).memory.cached_plan.discard();
      ASSERT_EQ(cached.step(dt).hash(), walked.step(dt).hash()) << frame;
      ASSERT_EQ(gameplay_of(cached), gameplay_of(walked)) << frame;
      ASSERT_TRUE(snapshot_of(cached) == snapshot_of(walked)) << frame;
      replayed += CharacterData::of(cached).memory.cached_plan.stage == CachedPlan::Stage::whole ? 1 : 0;
    }
  });
  EXPECT_GT(replayed, all / 5);
}

TEST(RandomGraphs, AServerWithoutPosesAgreesWithAClientAtAnyLod) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    Puppet client(graph, {.seed = seed}), server(graph, {.seed = seed});
    for (int frame = 0; frame < frames; ++frame) {
      client.step(drive(client, seed, frame));
      const float dt = drive(server, seed, frame);
      server.set_lod(seed % 3);
      must(server.tick(dt, {.poses = false}));
      ASSERT_EQ(gameplay_of(server), gameplay_of(client)) << frame;
    }
  });
}

TEST(RandomGraphs, ReloadingFromAPackChangesNothing) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    Puppet original(graph), reloaded(graph);
    for (int frame = 0; frame < frames; ++frame) {
      if (frame == frames / 2) must(reloaded.reload(must(Graph::load_pack(make_pack(graph)))));
      const bool posed_anew = moves(original, drive(original, seed, frame));
      reloaded.step(drive(reloaded, seed, frame));
      ASSERT_EQ(gameplay_of(reloaded), gameplay_of(original)) << frame;
      if (posed_anew) {
        ASSERT_EQ(reloaded.hash(), original.hash()) << frame;
      }
    }
  });
}

TEST(RandomGraphs, ACrowdGivesEachCharacterWhatItGetsAlone) {
  for_each_graph([](const Graph& graph, std::uint32_t seed) {
    Crowd crowd = must(Crowd::create());
    std::vector<Character> members(5);
    for (Character& member : members) member = must(crowd.spawn(graph));
    Puppet alone(graph);
    for (int frame = 0; frame < frames; ++frame) {
      for (std::uint32_t i = 0; i < members.size(); ++i) drive(members[i], seed + i, frame);
      const float dt = drive(alone, seed + 3, frame);
      must(crowd.tick(dt));
      ASSERT_EQ(members[3].hash(), alone.step(dt).hash()) << frame;
      ASSERT_EQ(gameplay_of(members[3]), gameplay_of(alone)) << frame;
    }
  });
}

}  // namespace
}  // namespace lissom::test
